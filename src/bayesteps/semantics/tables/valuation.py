"""Drawing the parameters, the states of each variable, and the values of the free symbols."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from random import Random

from flint import fmpq

from bayesteps import terms
from bayesteps.semantics.arithmetic import Unsure, Value, rational
from bayesteps.semantics.evaluator import NO_VALUE, Key, Point, name_of, root_of
from bayesteps.semantics.gaussian import mentions
from bayesteps.semantics.tables.confirmation import is_fact, pinned, subjects
from bayesteps.semantics.tables.measure import STATES
from bayesteps.semantics.tables.problem import Instance, Unrolling, is_random
from bayesteps.semantics.tables.world import Extent, Site
from bayesteps.semantics.unknowns import COUNTING, SHARES, matrices
from bayesteps.semantics.writing import named
from bayesteps.terms.term import cached_property

WHOLE = [fmpq(n) for n in (0, 1, 2, 3, -1, 4, -2, 5, 6)]
FRACTIONS = [fmpq(*f) for f in ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (4, 5), (1, 10))]
NARROW = fmpq(1, 4)
MOST_STATES = 12
_ARITHMETIC = {terms.Plus, terms.Minus, terms.Times, terms.Over, terms.Power, terms.LawDensity}
_COUNTING = terms.Takes, terms.Space


class Valuation:
    """Every method may raise `Unsure`, when it finds nothing that the facts allow."""

    def __init__(self, unrolling: Unrolling) -> None:
        self.unrolling, self.problem = unrolling, unrolling.problem
        self.evaluator = self.problem.evaluator
        facts = [
            i for i in unrolling.assumed if is_fact(i) and terms.Apply not in i.statement.kinds
        ]
        self.facts = [fact for fact in facts if not any(map(is_random, fact.keys))]
        self.pins = [(*pin, fact) for fact in facts if (pin := pinned(fact, unrolling))]
        self.fixed = [*dict.fromkeys([*unrolling.parameters, *[key for key, _, _ in self.pins]])]
        self.domains: dict[Key, list[tuple[Key, Instance]]] = {}
        for fact in facts:
            if len(about := subjects(fact, unrolling)) == 1:
                ((key, variable),) = about.items()
                self.domains.setdefault(variable, []).append((key, fact))

    @cached_property
    def numbers(self) -> list[fmpq]:
        """The numbers of the problem, with some on each side of them and between them."""
        nodes = self.problem.nodes
        found = sorted({node.value for node in nodes if isinstance(node, terms.Number)} | {1})
        near = [n + step for n in found for step in (0, 1, -1)] + [-n for n in found]
        between = [(a + b) / 2 for a, b in pairwise(found)]
        return [*map(rational, dict.fromkeys(near + between))]

    def parameters(self, rng: Random, varied: bool) -> Point:
        point = dict(self.unrolling.indices)
        for key in sorted(self.fixed, key=self._is_array):  # sizes first
            point[key] = self._first_allowed(key, self._candidates(key, point, rng, varied), point)
        return point

    def _candidates(self, key: Key, point: Point, rng: Random, varied: bool) -> Iterator[Value]:
        yield from self._values([(v, f.indices) for k, v, f in self.pins if k == key], point)
        if self._is_array(key):
            yield from self._arrays(key, point, rng)
            return
        if self.problem.generic and not varied and root_of(key) not in self._wholes:
            yield rng.choice(SHARES)
        pool = WHOLE[1:4] + FRACTIONS + (WHOLE + self.numbers if varied else [])
        yield from rng.sample(pool, len(pool)) if varied else rng.sample(pool[:3], 3) + pool[3:]
        yield from WHOLE + self.numbers

    @cached_property
    def _wholes(self) -> set[str]:
        """Symbols that stand where a fraction is unlikely to be meant."""
        nodes = [n for n in self.problem.nodes if type(n) in _COUNTING or n.head in COUNTING]
        return {symbol.name for node in nodes for symbol in node.symbols}

    def generic_states(
        self, key: Key, size: int, point: Point, rng: Random, varied: bool
    ) -> list[Value]:
        """Numbers less special than 0 and 1, unless the variable may be a count."""
        if (integral := self._integrals.get(key)) is None:
            return rng.sample(SHARES, size) if root_of(key) in self._measured and not varied else []
        # Whoever writes ∫₀¹ p(θ) dθ, or ∫₀^∞, means that θ lies there.
        if integral.first == terms.ZERO and integral.last in (terms.ONE, terms.INFINITY):
            return [(1 if integral.last == terms.ONE else 4) * x for x in rng.sample(SHARES, size)]
        ends = [*self._values([(end, {}) for end in integral.args[1:3]], point)]
        inside = [ends[0] + (ends[1] - ends[0]) * rng.choice(SHARES)] if ends[1:] else []
        return inside + [6 * share - 3 for share in rng.sample(SHARES, size)]

    @cached_property
    def _measured(self) -> set[str]:
        """The variables whose values are calculated with, and are not compared or counted."""
        nodes, owners = self.problem.nodes, self.problem.owners
        used = {terms.base_of(x) for n in nodes if type(n) in _ARITHMETIC for x in n.args}
        used |= {terms.base_of(n.args[-1]) for n in nodes if isinstance(n, terms.Average)}
        if not (names := {x.head for x in used if x.head in owners}):
            return set()
        whole = [n.args[1] for n in nodes if type(n) is terms.Member]
        whole += [n for n in nodes if n.head in (*COUNTING, "indicator")]
        events = [x for n in nodes if type(n) is terms.Density for x in n.find(terms.Relation)]
        names -= {symbol.name for term in whole for symbol in term.symbols}
        numbered = any(terms.Number in event.kinds for event in events)
        return set() if numbered else {owners[name] for name in names}

    @cached_property
    def _integrals(self) -> dict[Key | None, terms.Integral]:
        integrals = [node for node in self.problem.nodes if type(node) is terms.Integral]
        return {self.problem.owners.get(node.index.name): node for node in integrals}

    def _is_array(self, key: Key) -> bool:
        return bool(self.evaluator.shapes.table) and self.evaluator.is_array(self._term(key))

    def _arrays(self, key: Key, point: Point, rng: Random) -> Iterator[Value]:
        size = self.evaluator.size(self._term(key), point)
        return matrices(root_of(key), size, rng, self.problem.generic)

    def _term(self, key: Key) -> terms.Term:
        return named(key, self.problem.bases)

    def values(self, sites: dict[Key, Site], point: Point, rng: Random) -> Point:
        """The point with a state for each free value."""
        point = dict(point)
        for key, variable in self.unrolling.owners.items():
            if key not in point:
                states = sites[variable].states
                point[key] = self._first_allowed(key, rng.sample(states, len(states)), point)
        return point

    def _first_allowed(self, key: Key, pool: Iterable[Value], point: Point) -> Value:
        ready = [f for f in self.facts if key in f.keys and f.keys.keys() <= {key, *point}]
        for value in pool:
            if all(self._holds(fact, {**point, key: value}) for fact in ready):
                return value
        raise Unsure

    def _holds(self, fact: Instance, point: Point) -> bool:
        try:
            return self.evaluator.holds(fact.statement, point | fact.indices)
        except NO_VALUE:
            return False

    def _values(self, found: Iterable[tuple[terms.Term, Point]], point: Point) -> Iterator[Value]:
        """The exact values of those terms that have one by now."""
        for term, indices in found:
            try:
                if type(value := self.evaluator.value(term, point | indices)) in STATES:
                    yield value
            except (Unsure, KeyError):
                continue

    @cached_property
    def _mentions(self) -> dict[Key, list[tuple[terms.Term, Point]]]:
        """The values that the problem names for each variable, as in P(X = m - 1) or P(X > 2)."""
        unrolling, found = self.unrolling, {}
        instances = unrolling.assumed + ([unrolling.claim] if unrolling.claim else [])
        for density, indices in (pair for instance in instances for pair in instance.densities):
            for node in density.find(terms.Takes, terms.Relation):
                if node.head in (None, "=", "≠"):
                    variable, value = node.args
                    if (
                        self._is_set(value, indices)
                        and type(terms.base_of(variable)) is terms.Random
                    ):
                        for key in self.evaluator.keys(variable, indices):
                            found.setdefault(key, []).append((value, indices))
        return found

    def named(self, key: Key, point: Point) -> list[Value]:
        """The states that a variable must have."""
        values = [*self._values(self._mentions.get(key, ()), point)]
        values += [point[k] for k, _, _ in self.pins if self.unrolling.owners.get(k) == key]
        return _distinct(values)

    def _is_set(self, value: terms.Term, indices: Point) -> bool:
        """Whether it is a particular value, and not a symbol for any value of a variable."""
        return all(s.name in indices or s.name not in self._open for s in value.symbols)

    @cached_property
    def _open(self) -> set[str]:
        return self.problem.owners.keys() - {*map(root_of, self.unrolling.parameters)}

    def site(
        self, key: Key, size: int, point: Point, wished: list[Value], rng: Random | None
    ) -> Site:
        """The variable with about that many states: those wished, then 0, 1, … or random ones."""
        base = self.problem.bases[root_of(key)]
        if isinstance(base, terms.Event):
            return Site(key, (fmpq(1), fmpq(0)), "whole", discrete=True)
        pool = wished + (rng.sample(WHOLE + self.numbers, len(WHOLE)) if rng else []) + WHOLE
        named, extent, discrete = self.named(key, point), "unstated", False
        if self._is_array(key):
            pool = [*islice(self._arrays(key, point, rng or Random(str(key))), 2 * size)]
        if key in self.domains:
            allowed, extent, discrete = self._domain(key, [*named, *pool], point)
            named, pool = [value for value in named if value in allowed], allowed
        count = len(pool) if extent == "whole" else max(size, len(named) + (size > 2))
        if limits := self.problem.listings.get(root_of(key)):
            first, last = (fmpq(int(n)) if n.isdigit() else point.get(n) for n in limits)
            if first is not None and last is not None:
                count, extent = int(last - first + 1), "whole"
        states = _distinct([*named, *pool], count)
        if not 0 < len(states) <= MOST_STATES or extent == "whole" and len(states) < count:
            raise Unsure
        states = sorted(x for x in states if type(x) is fmpq) + [
            x for x in states if type(x) is not fmpq
        ]
        kind = self._kinds.get(root_of(key))
        discrete = discrete or kind == "discrete"
        return Site(key, tuple(states), extent, discrete, kind == "continuous" and not discrete)

    def _domain(
        self, key: Key, pool: list[Value], point: Point
    ) -> tuple[list[Value], Extent, bool]:
        """The values that the facts allow, whether those are all, and whether they are discrete."""
        facts = self.domains[key]
        sets = [(f.statement.args[1], f.indices) for _, f in facts if f.statement.head == "∈"]
        listed = [(v, at) for s, at in sets if isinstance(s, terms.Listed) for v in s.args]
        integer = any(s.head in ("integers", "naturals") for s, _ in sets)
        exact = [*self._values(listed, point)]
        pool = _distinct([*exact, *pool, *FRACTIONS, *self.numbers])
        pool = _distinct(pool + [fmpq(n) for n in range(-3, MOST_STATES + 2)])
        allowed = [v for v in pool if all(self._holds(f, {**point, k: v}) for k, f in facts)]
        bounds = all(_is_interval(fact.statement, root_of(k)) for k, fact in facts)
        closed = integer and bounds and all(v + 1 in pool and v - 1 in pool for v in allowed)
        complete = 0 < len(exact) == len(listed)  # π is never a state
        return allowed, "whole" if complete or closed else "part", integer or bool(listed)

    @cached_property
    def _kinds(self) -> dict[str, str]:
        """A variable that is both summed and integrated is taken as continuous, which is safer."""
        kinds = sorted(self.problem.scope.assumptions.kinds, key=lambda k: k.head == "continuous")
        return {name_of(terms.base_of(kind.args[0])): kind.head for kind in kinds}

    def narrowed(self, site: Site, point: Point) -> Site:
        """The variable as a continuous one whose density can pass 1, if it may be one."""
        if site.discrete or not site.continuous and self.named(site.key, point):
            return site
        return Site(site.key, site.states, site.extent, continuous=True, width=NARROW)


def _is_interval(fact: terms.Term, name: str) -> bool:
    """Whether it only compares a variable with a bound, so that it allows no scattered values."""
    bare = [not terms.base_of(side).args for side in fact.args if mentions(side, [name])]
    return fact.head in ("∈", "<", "≤", ">", "≥") and bare == [True]


def _distinct(values: Iterable[Value], most: int | None = None) -> list[Value]:
    found: list[Value] = []
    for value in values:
        if len(found) == most:
            break
        if value not in found:
            found.append(value)
    return found
