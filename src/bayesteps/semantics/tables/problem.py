"""A claim and its assumptions, unrolled at one choice of the lengths and indices."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import TypeGuard

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.semantics.arithmetic import Unmodelled, Unsure, whole
from bayesteps.semantics.evaluator import NAMES, Key, Point, name_of, root_of
from bayesteps.semantics.tables.finite import FiniteEvaluator
from bayesteps.semantics.tables.world import World
from bayesteps.semantics.unknowns import Functions
from bayesteps.terms import Density, Takes, Term
from bayesteps.terms.names import is_value_name, stem
from bayesteps.terms.term import cached_property

LONGEST = 5  # the greatest length or index that is tried, beyond the numbers that bound them
MOST_CHOICES = 5000
MOST_KEYS = 1_000  # scalar variables and symbols


def is_random(key: Key) -> bool:
    return root_of(key).startswith("~")


def rerooted(key: Key, root: str) -> Key:
    return root if isinstance(key, str) else (rerooted(key[0], root), key[1])


@dataclass
class Instance:
    """A statement at particular indices, with what it mentions there."""

    statement: Term
    indices: Point
    keys: dict[Key, None] = field(default_factory=dict)  # free symbols and random variables
    densities: list[tuple[Density, Point]] = field(default_factory=list)


class Problem:
    """What does not depend on the lengths. With no claim, it is the problem of finding a world."""

    def __init__(
        self, claim: Term | None, scope: Scope, budget: int, generic: bool = False
    ) -> None:
        """A `generic` problem is to be tried, and its worlds are never shown."""
        self.claim, self.scope, self.generic = claim, scope, generic
        assumptions = scope.assumptions
        used = frozenset().union(*[t.symbols for t in (*scope.facts, claim) if t is not None])
        defined = [d for d in assumptions.definitions if type(d) is terms.Definition]
        self.assumed = tuple(
            dict.fromkeys(
                assumptions.independences
                + assumptions.constraints
                + assumptions.facts
                + tuple(terms.equal(*d.args) for d in defined if d.label in used)
                + tuple(
                    fact for fact in scope.facts if fact.kinds.isdisjoint((Density, terms.Apply))
                )
            )
        )
        # A trial tests that the claim is defined as it evaluates it.
        tested = (
            assumptions.conditions
            if generic and claim is not None and terms.Optimum not in claim.kinds
            else ()
        )
        self.conditions = tuple(f for f in scope.facts if f not in self.assumed and f not in tested)
        self.terms = (() if claim is None else (claim,)) + self.assumed + self.conditions
        self.nodes = [node for term in self.terms for node in term.walk()]
        self._general: dict[Term, list[str]] = {}
        self.evaluator = evaluator = FiniteEvaluator(World((), {}), budget)
        evaluator.slopes = generic and not (assumptions.independences + assumptions.constraints)
        evaluator.hasty, evaluator.shapes = generic, scope.shapes
        evaluator.functions = Functions.of(scope, generic)
        self.lenient = evaluator.twin(lenient=True)

    def allow(self, budget: int) -> None:
        self.evaluator.budget = self.lenient.budget = budget

    @cached_property
    def bases(self) -> dict[str, Term]:
        """Each symbol, random variable and event, by its key."""
        return {name_of(node): node for node in reversed(self.nodes) if type(node) in NAMES}

    @cached_property
    def distributions(self) -> list[str]:
        kinds = Density, terms.Independent
        return sorted({node.head for node in self.nodes if type(node) in kinds}) or ["p"]

    @cached_property
    def owners(self) -> dict[str, str]:
        """For each symbol that stands for a value of a random variable, that variable."""
        found = {
            name: "~" + stem(name)
            for name in self.bases
            if isinstance(self.bases.get("~" + stem(name)), terms.Random)
        }
        for node in self.nodes:
            if type(node) is Takes:
                variable, value = map(terms.base_of, node.args)
                if isinstance(value, terms.Variable) and is_value_name(value.name, variable.head):
                    found.setdefault(value.name, name_of(variable))
        # Whoever assumes x > 0, and has no other use for x, speaks of X.
        uses = [term for term in self.terms if term is self.claim or Density in term.kinds]
        idle = self.bases.keys() - {symbol.name for term in uses for symbol in term.symbols}
        for name in sorted(idle):
            if isinstance(self.bases.get(variable := "~" + name.capitalize()), terms.Random):
                found.setdefault(name, variable)
        return found

    @cached_property
    def listings(self) -> dict[str, list[str]]:
        """The limits of a sum over i that lists the values x_i, which say how many there are."""
        sums = [node for node in self.nodes if type(node) is terms.Total and ":" in node.style]
        return {name_of(terms.base_of(n.takes.variable)): n.style.split(":")[1:] for n in sums}

    @cached_property
    def _lowest(self) -> dict[str, int]:
        """Where each sequence starts, if the problem names a member before the first."""
        found: dict[str, int] = {}
        for node in self.nodes:
            parts, point = [node], {}
            if isinstance(node, terms.Counted) and not node.first.symbols:
                parts, point = node.body.walk(), {node.index.head: self._value(node.first, {})}
            for part in parts:
                if _is_sequence(part) and all(s.name in point for s in part.first.symbols):
                    name = self.owners.get(name_of(part.base), name_of(part.base))
                    found[name] = min(whole(self._value(part.first, point)), found.get(name, 1))
        return found

    def _value(self, term: Term, point: Point) -> fmpq:
        return self.evaluator.value(term, point)

    def lowest(self, name: str) -> int:
        return self._lowest.get(self.owners.get(name, name), 1)

    def general(self, statement: Term) -> list[str]:
        """The free indices of an assumption, which is meant for every value of them."""
        if (found := self._general.get(statement)) is None:
            free, inner = _symbols_in(terms.Indexed, statement), core(statement)
            if free and not isinstance(inner, terms.Independent) and not factors_of(inner):
                free -= _symbols_in(terms.Counted, statement)
            found = self._general[statement] = sorted(free)
        return found

    def unrollings(self) -> Iterator["Unrolling"]:
        """The problem at each choice of the indices that the facts allow, the smallest first."""
        names: set[str] = set()
        for term in self.terms:
            names |= _symbols_in(terms.Counted, term)
        if self.claim is not None:
            names |= _symbols_in(terms.Indexed, self.claim)
        free = {symbol.name for term in self.terms for symbol in term.symbols}
        names |= {limit for limits in self.listings.values() for limit in limits} & free
        general = {name for statement in self.assumed for name in self.general(statement)}
        plain = [f for f in self.assumed if f.kinds.isdisjoint(_NOT_ABOUT_INDICES)]
        names |= general & {symbol.name for fact in plain for symbol in fact.symbols}
        bounds = [f for f in plain if all(symbol.name in names for symbol in f.symbols)]
        stated = [f for f in bounds if f not in self.scope.assumptions.implied]
        numbers = [number.value for fact in bounds for number in fact.find(terms.Number)]
        last = LONGEST + min(int(max(numbers, default=0)), 30)
        # A length is 0 only where the author's own bounds allow it.
        bounded = {s.name for f in stated if terms.ZERO in f.walk() for s in f.symbols}
        ranges = [range(name not in bounded, last) for name in sorted(names)]
        for choice in islice(_choices(ranges, self.generic), MOST_CHOICES):
            point: Point = dict(zip(sorted(names), map(fmpq, choice), strict=True))
            if all(self.evaluator.holds(fact, point) for fact in bounds):
                unrolling = Unrolling(self, point, [f for f in self.assumed if f not in bounds])
                if all(map(unrolling.exists, unrolling.keys)):
                    yield unrolling


_SUBCLASSES = {kind: kind.__subclasses__() for kind in (terms.Indexed, terms.Counted)}
_PARTS = _SUBCLASSES[terms.Indexed]
_NOT_ABOUT_INDICES = (Density, terms.Random, terms.Event, terms.Member, terms.Block, terms.Apply)


def _choices(ranges: list[range], generic: bool) -> Iterator[tuple[int, ...]]:
    """The smallest first. But so much holds of one member alone that a trial starts from two."""
    tops = [*range(max([span.stop for span in ranges], default=1))]
    for top in sorted(tops, key=lambda top: generic and top != 2):
        spans = [
            range(span.start, top + 1)[:: -1 if generic and top == 2 else 1] for span in ranges
        ]
        yield from (choice for choice in product(*spans) if max(choice, default=0) == top)


def _is_sequence(term: Term) -> TypeGuard[terms.Indexed]:
    """Whether it is a member or a block with one index."""
    return isinstance(term, terms.Indexed) and not term.base.args


def _symbols_in(kind: type[terms.Indexed | terms.Counted], term: Term) -> set[str]:
    """The free symbols in the limits of the nodes of that kind."""
    if term.kinds.isdisjoint(_SUBCLASSES[kind]):
        return set()
    if isinstance(term, terms.Named):
        return _symbols_in(kind, term.body)
    found = set().union(*[_symbols_in(kind, arg) for arg in term.args])
    if isinstance(term, terms.Binder):
        found -= {target.head for target in term.bound}
    if isinstance(term, kind):
        found |= {symbol.name for symbol in term.first.symbols | term.last.symbols}
    return found


def factors_of(statement: Term) -> tuple[Density, Term] | None:
    """The density and the product of densities that an equation says are equal, if it does."""
    if isinstance(statement, terms.Relation) and statement.head == "=":
        sides = [terms.unfolded(side, terms.Named) for side in statement.args]
        for left, right in (sides, sides[::-1]):
            if isinstance(left, Density) and _is_product(right):
                return left, right
    return None


def _is_product(term: Term) -> bool:
    if isinstance(term, terms.Product):
        return _is_product(term.body)
    return all(map(_is_product, term.args)) if type(term) is terms.Times else type(term) is Density


class Unrolling:
    """The scalar variables and the instances of the assumptions, at one choice of the indices."""

    def __init__(self, problem: Problem, indices: Point, assumed: list[Term]) -> None:
        self.problem, self.indices = problem, indices
        self.claim = None if problem.claim is None else self._instance(problem.claim, indices)
        self.keys: dict[Key, None] = dict(self.claim.keys) if self.claim else {}
        fixed = [self._instance(statement, indices) for statement in assumed]
        for instance in fixed + [self._instance(c, indices) for c in problem.conditions]:
            self.keys |= instance.keys
        self._extend([statement for statement in assumed if problem.general(statement)])
        self.assumed = [part for instance in fixed for part in self._instances(instance)]
        if len(self.keys) > MOST_KEYS:
            raise Unmodelled
        roots = {root_of(key) for key in self.keys if isinstance(key, tuple)}
        for root in roots:
            beside = root in self.keys and not is_random(root)
            if beside or problem.evaluator.is_array(problem.bases[root]):
                raise Unmodelled  # its entries would be drawn apart from it
        self.variables = [key for key in self.keys if is_random(key)]
        symbols = [key for key in self.keys if not is_random(key)]
        owners = {k: rerooted(k, problem.owners.get(root_of(k), "~")) for k in symbols}
        self.owners = {key: owner for key, owner in owners.items() if owner in self.keys}
        self.parameters = [key for key in symbols if key not in self.owners]

    @property
    def runs_backwards(self) -> bool:
        """Whether a range of the claim is less than empty here, which its author does not mean."""
        claim, evaluator = self.problem.claim, self.problem.evaluator
        spans = () if claim is None else claim.find(terms.Sum, terms.Product, terms.Block)
        return any(
            evaluator.value(first, self.indices) > evaluator.value(last, self.indices) + 1
            for first, last in (span.args[1:3] for span in spans)
            if all(s.name in self.indices for s in first.symbols | last.symbols)
        )

    def exists(self, key: Key) -> bool:
        return isinstance(key, str) or key[1] >= self.problem.lowest(root_of(key))

    def _extend(self, general: list[Term]) -> None:
        """Run the sequences that are assumed of at every index as far as the longest sequence."""
        self.top = max((key[1] for key in self.keys if isinstance(key, tuple)), default=1)
        for node in (node for statement in general for node in statement.walk()):
            if _is_sequence(node) and (name := name_of(node.base)) not in self.problem.owners:
                span = range(self.problem.lowest(name), self.top + 1)
                self.keys |= dict.fromkeys((name, at) for at in span)

    def _instances(self, fixed: Instance) -> Iterator[Instance]:
        """The assumption at every index at which the members that it names exist."""
        general = self.problem.general(statement := fixed.statement)
        # A length is the model's own, unless the claim looks beyond it.
        lengths = _symbols_in(terms.Counted, statement) if general else ()
        least = [whole(self.indices[name]) if name in lengths else 0 for name in general]
        for choice in product(*[range(first, max(first, self.top) + 2) for first in least]):
            point = self.indices | dict(zip(general, map(fmpq, choice), strict=True))
            for part, at in self._parts(statement, point):
                instance = fixed if part is statement and not general else self._instance(part, at)
                if not general or self.keys.keys() >= instance.keys.keys():
                    yield instance

    def _parts(self, statement: Term, point: Point) -> Iterator[tuple[Term, Point]]:
        evaluator = self.problem.evaluator
        match statement:
            case terms.ForEach():
                for at in evaluator.each(statement, point):
                    yield from self._parts(statement.body, at)
            case terms.And() if terms.Event not in statement.kinds:
                for part in statement.args:
                    yield from self._parts(part, point)
            case terms.Where(inner, limit) if all(s.name in point for s in limit.symbols):
                if evaluator.holds(limit, point):
                    yield from self._parts(inner, point)
            case _:
                yield statement, point

    def _instance(self, statement: Term, point: Point) -> Instance:
        instance = Instance(statement, point)
        self._survey(statement, point, frozenset(), instance)
        return instance

    def _survey(self, term: Term, point: Point, bound: frozenset[Key], found: Instance) -> None:
        parts, kind = term.args, type(term)
        if kind in NAMES or kind in _PARTS and type(terms.base_of(parts[0])) in NAMES:
            for key in self._keys(term, point):
                if key not in bound and key not in point:
                    found.keys[key] = None
            return
        if kind is terms.Named or kind is terms.Apply:
            parts = parts[1:]
        elif type(term) is Density:
            found.densities.append((term, point))
        elif isinstance(term, terms.Counted):
            if all(s.name in point for s in term.first.symbols | term.last.symbols):
                for at in self.problem.evaluator.each(term, point):
                    self._survey(term.body, at, bound, found)
                return
            raise Unsure
        elif isinstance(term, terms.Binder):
            for position in term.outer:
                self._survey(parts[position], point, bound, found)
            bound = bound.union(*[self._keys(target, point) for target in term.bound])
        for part in parts:
            self._survey(part, point, bound, found)

    def _keys(self, term: Term, point: Point) -> list[Key]:
        try:
            return self.problem.evaluator.keys(term, point)
        except KeyError:  # an index that is meant for every value, and has none yet
            return []
