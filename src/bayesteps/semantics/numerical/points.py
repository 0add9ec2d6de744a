"""Small values of the free symbols that meet every assumption.

A symbol gets its value when an evaluation first asks for it, so a sequence has just the members
that the problem mentions.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple, TypeVar

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.assumptions.laws import StatedLaw
from bayesteps.assumptions.shapes import is_known
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Unmodelled, Unsure, Value, subtract
from bayesteps.semantics.evaluator import NO_VALUE, Key, Point, root_of
from bayesteps.semantics.numerical.model import Model
from bayesteps.semantics.unknowns import COUNTING, OPEN_SIZE, SHARES, matrices
from bayesteps.semantics.writing import named
from bayesteps.terms import Message, Term
from bayesteps.terms.names import is_value_name
from bayesteps.terms.term import cached_property

Result = TypeVar("Result")


def _numbers(text: str) -> list[fmpq]:
    return [fmpq(word) for word in text.split()]


SIMPLE, FRACTIONS = _numbers("1 2 3 4"), _numbers("1/2 1/3 2/3 1/4 3/4")
SIGNED, WIDE = _numbers("-1 -2 0 -1/2 -3"), _numbers("5 7 3/2 5/2 1/10 9/10 10")
POOLS = SHARES, [1 + 2 * x for x in SHARES], _numbers("2 3 4 5 6 7"), [-2 * x for x in SHARES]
_POWER_LAWS = ("Beta", "Gamma", "InvGamma")
COUNTS, INDICES = _numbers("3 2 2 1"), _numbers("2 1 3")


class Failure(NamedTuple):
    """A point at which a claim is false, with the two values that show it."""

    point: Point
    left: Value
    right: Value
    remarks: tuple[Message, ...] = ()
    pairs: tuple[tuple[Point, ...], ...] = ()  # for each reading of a ∝, where the ratio changes


class Sampler:
    """With `generic`, it is quick and avoids coincidences. Otherwise its values are simple."""

    def __init__(self, model: Model, scope: Scope, *claims: Term, generic: bool = False) -> None:
        self.model, self.scope, self.claims, self.generic = model, scope, claims, generic
        self.cautious = False  # to keep to values between 0 and 1, where most formulas have one
        self._needed: dict[Key, None] = {}  # by the tasks so far, beyond what the facts need
        # Evaluating a claim tests these as it goes.
        tested = {fact for fact in scope.assumptions.conditions if claims and _is_tested(fact)}
        facts = [f for f in scope.facts if f not in tested or f in scope.assumptions.constraints]
        facts += scope.assumptions.independences if model.laws else ()
        facts += [fact for law in model.laws for fact in self._of_law(law)]
        facts += self._lengths() if model.shapes.table else ()
        used = {symbol.head for term in (*facts, *claims) for symbol in term.symbols}
        facts += [_equation(d) for name, d in self._definitions.items() if name in used]
        self.facts = sorted(facts, key=self._rank)

    def _of_law(self, law: StatedLaw) -> Iterator[Term]:
        if law.multivariate and law.law is not None:
            yield law.for_each(law.formula > terms.ZERO)
        # The x of P(X > x) is a value of X, and so is in its support.
        for symbol in sorted({s for claim in self.claims for s in claim.symbols}, key=str):
            if is_value_name(symbol.name, str(law.takes.variable.head)) and not law.partial:
                yield from (terms.substitute(c, {law.takes.value: symbol}) for c in law.support)

    def _lengths(self) -> Iterator[Term]:
        """A sum over the entries of a vector whose size is left open runs over them all."""
        for span in self._find(terms.Sum, terms.Product):
            vectors = [x.base for x in span.find(terms.Member) if x.index == span.args[0]]
            sizes = [self.model.shapes.of(x).rows for x in vectors if self.model.is_array(x)]
            if span.args[2].symbols and not all(map(is_known, sizes)):
                yield terms.equal(span.args[2], OPEN_SIZE)

    def _rank(self, fact: Term) -> tuple[bool, int]:
        """Facts on few symbols are met first, and a defined symbol waits for the rest."""
        return any(s.head in self._definitions for s in fact.symbols), len(fact.symbols)

    def admits(self, point: Point) -> bool:
        try:
            return all(self.model.holds(fact, point) for fact in self.facts)
        except Unsure:
            return False

    def complete(self, point: Point, seed: int, task: Callable[[Point], Result]) -> Result:
        """Run a task, giving a value to each symbol that it or a fact needs. Raises `Unsure`."""
        chance, expected = Random(seed), iter([*self._needed] if self.generic else ())
        waiting = self._waiting(self.facts, point)
        while waiting is not None:
            self.model.spend(2 + len(point) ** 2 // 40)  # each new symbol starts the task again
            if waiting:
                key = waiting[0][1]
            elif (key := next((key for key in expected if key not in point), None)) is None:
                try:
                    return task(point)
                except KeyError as missing:
                    self._needed[key := self._whole(missing.args[0])] = None
            waiting = self._draw(key, point, waiting, chance, seed)
        raise Unsure

    def _waiting(self, facts: list[Term], point: Point) -> list[tuple[Term, Key]] | None:
        """The facts that lack a value, each with the symbol that it lacks. None if one fails."""
        waiting = []
        for fact in facts:
            try:
                if not self.model.holds(fact, point):
                    return None
            except KeyError as missing:
                waiting.append((fact, self._whole(missing.args[0])))
            except Unmodelled:
                raise
            except Unsure:
                return None
        return waiting

    def _draw(
        self, key: Key, point: Point, waiting: list[tuple[Term, Key]], chance: Random, seed: int
    ) -> list[tuple[Term, Key]] | None:
        if root_of(key).startswith("~"):
            raise Unmodelled  # a random variable with no law
        if key in point:
            raise Unsure
        facts = [fact for fact, lacked in waiting if lacked == key]
        try:
            for value in self._candidates(key, point, facts, chance, seed):
                self.model.spend(12 if arithmetic.is_matrix(value) else len(facts) / 2)
                rest = self._waiting(facts, {**point, key: value}) if facts else []
                if rest is not None:
                    point[key] = value
                    others = [pair for pair in waiting if pair[1] != key]
                    return sorted(others + rest, key=lambda p: self._rank(p[0])) if rest else others
        except KeyError as missing:  # its shape or its definition comes first
            if (first := self._whole(missing.args[0])) == key:
                raise Unsure from None
            return self._draw(first, point, waiting, chance, seed)
        return None

    def _candidates(
        self, key: Key, point: Point, facts: list[Term], chance: Random, seed: int
    ) -> Iterator[Value]:
        size = self.model.size(named(key), point) if self.model.shapes.table else (1, 1)
        if root_of(key) in self._definitions:
            yield self._by_definition(key, size, point)
        elif size != (1, 1):
            stated = [f.args[1] for f in facts if f.head == "=" and f.args[0] == named(key)]
            yield from (self.model.value(term, point) for term in stated)
            yield from matrices(root_of(key), size, chance, self.generic, self.cautious)
        else:
            if isinstance(key, tuple) and seed % 8 == 2 and len(point) > 8 and facts:
                yield from (fmpq(0), fmpq(1, 10))  # long data must fit a stated total
            if self.generic and root_of(key) not in self._dimensions:
                yield from self._generic(root_of(key), point, chance, seed)
                yield from (x for fact in facts for x in self._solutions(fact, key, point))
            yield from self._scalars(root_of(key), point, chance, seed)
            yield from self._named
            facts = [fact for fact in facts if not self.generic or fact.head != "="]
            switches = [s for fact in facts for s in self.model.switches(fact, point)]
            marks = self.model.landmarks(switches, point, lambda x: {**point, key: x})
            near = [x.floor() + step for x in marks for step in (fmpq(-1), fmpq(1), fmpq(2))]
            near += [(a + b) / 2 for a, b in pairwise(marks)]
            yield from chance.sample(near, len(near)) + marks

    def _generic(self, name: str, point: Point, chance: Random, seed: int) -> Iterator[fmpq]:
        """At first, what could be probabilities. Signs and zeros come from the fourth seed on."""
        if name in self._counts:
            turn = seed + len(self._counts & point.keys()) + bool(self.model.laws)
            yield COUNTS[turn % len(COUNTS)]
        elif name in self._indices:
            yield INDICES[(seed + len(self._indices & point.keys())) % len(INDICES)]
        else:
            first = 0 if self.cautious else (0, 1, 0)[seed] if seed < 3 else chance.randrange(4)
            if name in self._wholes or name in self._exponents and seed % 4 != 3:
                first = 2
            elif first == 3 and not self._may_be_negative(name):
                first = 1
            if seed % 6 == 5 and not self.cautious:
                yield from self._scalars(name, point, chance, seed)
            for pool in POOLS[first], *POOLS[:3]:
                x, other = chance.choice(pool), chance.choice(pool)
                yield other if x in point.values() else x
            yield from chance.sample([fmpq(0), fmpq(1)], 2)

    def _solutions(self, fact: Term, key: Key, point: Point) -> Iterator[fmpq]:
        """The value that meets an equation, if that is linear in it."""
        if fact.head == "=":
            with suppress(*NO_VALUE, ZeroDivisionError):
                at = [{**point, key: fmpq(x)} for x in (1, 2)]
                one, two = [subtract(*[self.model.value(s, p) for s in fact.args]) for p in at]
                yield from [1 - one / (two - one)] if type(one) is fmpq is type(two) else ()

    def _may_be_negative(self, name: str) -> bool:
        return name not in self._scales and not name.startswith("sigma")

    def _scalars(self, name: str, point: Point, chance: Random, seed: int) -> list[fmpq]:
        """The first seeds give distinct whole numbers; later ones, signs, zeros and fractions."""
        if name in self._dimensions:
            if seed % 4 == 2 and any("Wishart" in law.head for law in self._find(terms.Law)):
                return SIMPLE  # only in one dimension can a random matrix be integrated over
            taken = [point.get(other) for other in self._dimensions]
            return (
                sorted(SIMPLE[2:0:-1] if seed % 4 == 3 else SIMPLE[1:3], key=taken.count) + SIMPLE
            )
        if name in self._counts:
            tiers = [SIMPLE[1:2] if seed < 2 else SIMPLE[:3] + SIGNED[2:3] * (seed > 8), SIMPLE]
        else:
            signed = SIGNED * self._may_be_negative(name)
            tiers = [SIMPLE, FRACTIONS, WIDE, signed]
            if seed > 2:
                tiers[0] = SIMPLE + FRACTIONS + signed + (WIDE + self._named) * (seed > 12)
        taken = [x for x in islice(point.values(), 20) if type(x) is fmpq]
        shuffled = [chance.sample(tier, len(tier)) for tier in tiers]
        if seed < 6:
            shuffled = [sorted(tier, key=lambda x: x in taken) for tier in shuffled]
        return [x for tier in shuffled for x in tier]

    def _by_definition(self, key: Key, size: tuple[int, int], point: Point) -> Value:
        """A defined symbol that stands by itself, as c does after c_j := …, j = 1, …, K."""
        label, body = core(self._definitions[root_of(key)]).args
        if isinstance(label, terms.Variable) and isinstance(key, str):
            return self.model.value(body, point)
        if not isinstance(label, terms.Member) or not isinstance(label.index, terms.Variable):
            raise Unsure
        indices = range(1, size[0] + 1) if isinstance(key, str) else [key[1]]
        found = [self.model.value(body, {**point, label.index.head: fmpq(k)}) for k in indices]
        return arithmetic.blocks([[value] for value in found])

    def _whole(self, key: Key) -> Key:
        """The vector that an entry is in, or else the key itself."""
        arrays = isinstance(key, tuple) and self.model.shapes.table
        return key[0] if arrays and self.model.is_array(named(key[0])) else key

    # What the problem says of its symbols.

    def _find(self, *kinds: type[Term]) -> list[Term]:
        problem = (*self.scope.assumptions.statements, *self.claims)
        return [node for term in problem for node in term.find(*kinds)]

    @cached_property
    def _dimensions(self) -> set[str]:
        nodes = self._find(terms.Space, terms.Call)
        return _names(n for n in nodes if isinstance(n, terms.Space) or n.head == "identity")

    @cached_property
    def _counts(self) -> set[str]:
        spans = self._find(terms.Sum, terms.Product, terms.Extreme, terms.ForEach, terms.Block)
        return _names(end for span in spans for end in span.args[1:3])

    @cached_property
    def _indices(self) -> set[str]:
        entries = [use.args[1] for use in self._find(terms.Apply) if use.style == "indices"]
        return _names([*entries, *[member.args[1] for member in self._find(terms.Member)]])

    @cached_property
    def _wholes(self) -> set[str]:
        return _names(call for call in self._find(terms.Call) if call.head in COUNTING)

    @cached_property
    def _exponents(self) -> set[str]:
        """Whole powers are exact, and are quick to integrate."""
        powers = [p.args[1] for p in self._find(terms.Power) if p.args[0] != terms.EULER]
        return _names(powers + [law for law in self._find(terms.Law) if law.head in _POWER_LAWS])

    @cached_property
    def _scales(self) -> set[str]:
        """Whoever writes N(μ, σ²) takes σ to be positive, so no counterexample says otherwise."""
        laws = [law.statement for law in self.model.laws] + self._find(terms.Law)
        squares = [n.base for law in laws for n in law.find(terms.Power) if not n.exponent.symbols]
        return {base.head for base in squares if not self.model.has_law(base)}

    @cached_property
    def _named(self) -> list[fmpq]:
        """The numbers that the problem names, and beyond them, where a claim may start to fail."""
        found = {node.head for node in self._find(terms.Number)}
        return [arithmetic.rational(x) + step for x in sorted(found) if x > 4 for step in (0, 1)]

    @cached_property
    def _definitions(self) -> dict[str, Term]:
        found = self.scope.assumptions.definitions
        named = {terms.base_of(core(definition).args[0]).head: definition for definition in found}
        return {name: d for name, d in named.items() if f"~{name}" not in self.model.defined}


def _is_tested(condition: Term) -> bool:
    endless = any(span.last == terms.INFINITY for span in condition.find(terms.ForEach))
    return endless or terms.Density in condition.kinds


def _names(nodes: Iterable[Term]) -> set[str]:
    return {symbol.head for node in nodes for symbol in node.symbols}


def _equation(definition: Term) -> Term:
    if isinstance(definition, terms.Definition):
        return terms.equal(*definition.args)
    return definition.map(lambda arg: _equation(arg) if terms.Definition in arg.kinds else arg)
