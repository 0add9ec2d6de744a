"""The value of any term, and the truth of any statement, in a finite world.

A continuous variable is a measure with its mass in a few narrow cells. Whatever would tell that
from a true density, such as the chance of an exact value, raises `Unsure`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from operator import eq
from typing import Any
from zlib import crc32

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions.definedness import is_likelihood
from bayesteps.semantics.arithmetic import (
    Undefined,
    Unsure,
    Value,
    is_exact,
    is_zero,
    rational,
    same,
    sign,
    whole,
)
from bayesteps.semantics.evaluator import Evaluator, Function, Key, Point, name_of
from bayesteps.semantics.tables.dependence import is_label, is_weighted
from bayesteps.semantics.tables.world import Outcome, Site, World, projection
from bayesteps.terms import Density, Takes, Term

Cells = dict[int, int]  # the position of a site, and of its state; -1 if it has no such state
Reader = Callable[[Point, Cells, list[Term]], None]
Slot = tuple[Key, Site]  # where a point keeps a bound value, and whose value it is

ZERO, ONE = fmpq(0), fmpq(1)
FEW = 64  # so many cases are sooner listed than pruned


class FiniteEvaluator(Evaluator):
    """Evaluates in its `world`, which may be replaced so that terms are compiled only once."""

    def __init__(self, world: World, budget: float = 1_000_000, lenient: bool = False) -> None:
        super().__init__(budget, lenient)
        self.world = world
        self.calls: dict[tuple[Key, tuple[Value, ...]], Value] = {}  # of arbitrary functions

    def span(self, first: Term, last: Term, point: Point) -> range:
        found = range(whole(self.value(first, point)), whole(self.value(last, point)) + 1)
        self.spend(len(found))
        return found

    def _expression(self, term: Term, summed: bool) -> Function:
        match term:
            case Density():
                return self._density(term)
            case terms.Total():
                return self._total(term)
            case terms.Event():
                return lambda point: point[name_of(term)]
            case terms.Block(terms.Event()):
                return lambda point: all(point[key] for key in self.keys(term, point))
            case Takes(variable, value):
                return lambda point: same(self.value(variable, point), self.value(value, point))
        return super()._expression(term, summed)

    def _statement(self, term: Term, _summed: bool) -> Function:
        match term:
            case terms.Relation("=") if len(both := [*filter(None, map(best_of, term.args))]) == 2:
                return lambda point: eq(*[self.best(side, point)[0] for side in both])
            case terms.Relation("∈", left, right) if (b := best_of(right)) is not None:
                return lambda point: self.value(left, point) in self.best(b, point)[0]
            case terms.Relation("≈", left, terms.Number() as number):
                return lambda point: _rounds_to(self.value(left, point), number.value)
        return super()._statement(term, _summed)

    def other(self, term: Term, point: Point) -> Any:
        match term:
            case terms.Integral():
                return self._integral(term, point)
            case terms.Independent():
                return self._independent(term, point)
            case terms.Every():
                return self.exception(term, point) is None
            case terms.Proportional():
                readings = terms.proportional_readings(term)
                if readings:
                    return any(self.disproportion(r, point) is None for r in readings)
        raise Unsure

    # Densities.

    def _density(self, term: Density) -> Function:
        given, targets = [*map(self._reader, term.given)], [*map(self._reader, term.targets)]
        exact = [
            item.variable
            for item in term.targets
            if isinstance(item, Takes) and item.style == "equation" and term.style in ("P", "Pr")
        ]

        def density(point: Point) -> Value:
            self.spend()
            cells: Cells = {}
            events: list[Term] = []
            for read in given:
                read(point, cells, events)
            if not (below := self._weight(term.head, point, cells, events)):
                if self.lenient:
                    return ZERO
                raise Undefined
            if exact and any(self._is_continuous(variable) for variable in exact):
                raise Unsure
            conditions = len(cells)
            for read in targets:
                read(point, cells, events)
            result = fmpq(self._weight(term.head, point, cells, events), below)
            if self.world.widened:
                for position in list(cells)[conditions:]:
                    result /= self.world.sites[position].width
            return result

        return density

    def _reader(self, item: Term) -> Reader:
        """The function that adds one argument of a density to the cells or to the events."""
        while isinstance(item, terms.Named):
            item = item.body
        value: Function
        if isinstance(item, Takes) and terms.Random not in item.value.kinds:
            variable, value = item.variable, self.function(item.value)
        elif isinstance(item, terms.Event):
            variable, value = item, lambda point: ONE
        elif isinstance(item, terms.Not) and isinstance(item.operand, terms.Event):
            variable, value = item.operand, lambda point: ZERO
        else:
            return lambda point, cells, events: events.append(item)
        keys = None if variable.args else [name_of(variable)]
        block = isinstance(variable, terms.Block)

        def read(point: Point, cells: Cells, _: list[Term]) -> None:
            found, places = value(point), keys or self.keys(variable, point)
            values = found if type(found) is tuple else (found,)
            if block != (values is found) or len(values) != len(places):
                raise Unsure
            for key, wanted in zip(places, values, strict=True):
                position = self.world.positions[key]
                states = self.world.sites[position].states
                if type(wanted) is not fmpq and type(wanted) is not str:
                    raise Unsure
                state = states.index(wanted) if wanted in states else -1
                if cells.setdefault(position, state) != state:
                    cells[position] = -1

        return read

    def _weight(self, distribution: str, point: Point, cells: Cells, events: list[Term]) -> int:
        if not events:
            return self.world.marginal(distribution, tuple(cells)).get(tuple(cells.values()), 0)
        rows = self.world.tables[distribution]
        return sum(w for outcome, w in rows.items() if self._happens(outcome, point, cells, events))

    def _happens(self, outcome: Outcome, point: Point, cells: Cells, events: list[Term]) -> bool:
        if any(outcome[position] != state for position, state in cells.items()):
            return False
        if not events:
            return True
        self.spend()
        point = {**point, **self.world.values(outcome)}
        if self.world.continuous:
            for node in (node for event in events for node in event.walk()):
                if isinstance(node, terms.Relation | Takes) and self._is_continuous(node):
                    left, right = (self.value(side, point) for side in node.args)
                    if same(left, right):
                        raise Unsure
        return all(self.holds(event, point) for event in events)

    def _is_continuous(self, term: Term) -> bool:
        names = (name_of(node) for node in term.walk() if isinstance(node, terms.Random))
        return not self.world.continuous.isdisjoint(names)

    def apply(self, term: terms.Apply, point: Point) -> Value:
        (name,) = self.keys(term.function, point)
        arguments = tuple(self.value(a, point) for group in term.args[1:] for a in group.args)
        if not is_exact(arguments):
            raise Unsure
        choices = (1, 2, 3, 4, 5) if self.world.seed % 3 < 2 else (-2, -1, 0, 1, 3)
        drawn = crc32(repr((self.world.seed, name, arguments)).encode()) % len(choices)
        value = self.calls[name, arguments] = fmpq(choices[drawn])
        return value

    # Binders.

    def slots(self, over: Sequence[Takes], point: Point) -> list[Slot]:
        found: list[Slot] = []
        for takes in over:
            values, variables = self.keys(takes.value, point), self.keys(takes.variable, point)
            if len(values) != len(variables):
                raise Unsure
            sites = [self.world.sites[self.world.positions[key]] for key in variables]
            found += zip(values, sites, strict=True)
        return found

    def points(self, slots: Sequence[Slot], point: Point) -> Iterator[Point]:
        """The point at every choice of states for the slots."""
        keys = [key for key, _ in slots]
        for states in product(*[site.states for _, site in slots]):
            self.spend()
            yield {**point, **dict(zip(keys, states, strict=True))}

    def _total(self, term: terms.Total) -> Function:
        body, strict = self.function(term.body, summed=True), self.function(term.body)
        if is_weighted(term.takes, term.body):
            covered = ("whole", "part", "unstated")
        else:
            covered = ("whole", "unstated") if is_label(term.takes, term.body) else ("whole",)

        def total(point: Point) -> Value:
            slots = self.slots(term.over, point)
            if any(site.extent not in covered for _, site in slots):
                raise Unsure
            result = sum(map(body, self.points(slots, point)), ZERO)
            # A sum in which every term is 0/0 has no value that a reader would grant.
            if is_zero(result) and not any(
                _has_value(strict, at) for at in self.points(slots, point)
            ):
                raise Undefined
            return result * prod(site.width for _, site in slots) if self.world.widened else result

        return total

    def _integral(self, term: terms.Integral, point: Point) -> Value:
        found = (node for node in terms.unfolded(term.body).walk() if isinstance(node, Takes))
        takes = next((item for item in found if item.value == term.index), None)
        if takes is None or not is_weighted(takes, term.body):
            raise Unsure
        ((key, site),) = self.slots([takes], point)
        first, last = self.value(term.first, point), self.value(term.last, point)
        if not site.continuous or first in site.states or last in site.states:
            raise Unsure
        body = self.function(term.body, summed=True)
        signs = [(state, (sign(state - first) + sign(last - state)) // 2) for state in site.states]
        return site.width * sum((s * body({**point, key: x}) for x, s in signs if s), ZERO)

    def optimum(self, term: terms.Optimum, point: Point) -> Value:
        places, value = self.best(term, point)
        if not term.head.startswith("arg"):
            return value
        if len(places) > 1:
            raise Unsure
        return places[0]

    def best(self, term: terms.Optimum, point: Point) -> tuple[list[Value], Value]:
        """The best points among the candidates, in a fixed order, and the value there."""
        slots = self.slots(term.over, point)
        labels = all(is_label(takes, term.body) for takes in term.over)
        if not labels and any(site.extent != "whole" for _, site in slots):
            raise Unsure
        densities = is_likelihood(term.body)
        strict = FiniteEvaluator(self.world, self.budget) if self.lenient else self
        direction = 1 if term.head.endswith("max") else -1
        places: list[Value] = []
        record = None
        for at in self.points(slots, point):
            try:
                if not all(strict.holds(constraint, at) for constraint in term.constraints):
                    continue
                value = strict.value(term.body, at)
            except Undefined:
                continue
            if densities and value == 0:
                if direction < 0:  # authors differ on whether a minimum counts such a point
                    raise Unsure
                continue
            gain = 1 if record is None else direction * sign(value - record)
            if gain > 0:
                places, record = [], value
            if gain >= 0:
                place = tuple(at[key] for key, _ in slots)
                places.append(place if len(place) != 1 else place[0])
        if record is None and not self.lenient:
            raise Undefined
        return sorted(places, key=repr), ZERO if record is None else record

    # Statements.

    def exception(self, statement: terms.Every, point: Point) -> Point | None:
        """A point at which the statement inside is defined and false."""
        slots, body = self.slots(statement.over, point), statement.body
        many = prod(len(site.states) for _, site in slots) > FEW
        if many and isinstance(body, terms.Relation) and body.head == "=":
            keys = {key for key, _ in slots}
            rest = {key: value for key, value in point.items() if key not in keys}
            points = self._unless_both_vanish(body, slots, rest)
        else:
            points = self.points(slots, point)
        for at in points:
            try:
                if not self.holds(body, at):
                    return at
            except Undefined:
                continue
        return None

    def _unless_both_vanish(
        self, equation: Term, slots: Sequence[Slot], point: Point
    ) -> Iterator[Point]:
        point = point | {key: site.states[0] for key, site in slots if len(site.states) == 1}
        slots = [slot for slot in slots if len(slot[1].states) > 1]
        if not slots:
            yield point
        elif not all(self._vanishes(side, point) for side in equation.args):
            for at in self.points(slots[:1], point):
                yield from self._unless_both_vanish(equation, slots[1:], at)

    def _vanishes(self, term: Term, point: Point) -> bool:
        """Whether it is zero or undefined, whatever the values that the point lacks."""
        if isinstance(term, terms.Times):
            return any(self._vanishes(factor, point) for factor in term.args)
        if isinstance(term, terms.Product):
            return any(self._vanishes(term.body, at) for at in self.each(term, point))
        if not isinstance(term, Density):
            return False
        self.spend()
        cells: Cells = {}
        for item in term.arguments:
            if isinstance(item, Takes) and isinstance(item.value, terms.Variable | terms.Indexed):
                for key, site in self.slots([item], point):
                    if point.get(key) in site.states:
                        cells[self.world.positions[site.key]] = site.states.index(point[key])
        return not self._weight(term.head, point, cells, [])

    def disproportion(self, claim: terms.Proportional, point: Point) -> tuple[Point, ...] | None:
        """One point where no positive factor links the sides, or two that need different ones."""
        found = [node for node in terms.unfolded(claim).walk() if isinstance(node, Takes)]
        named = {terms.base_of(item.value): terms.base_of(item.variable) for item in found}
        over = [
            Takes(
                terms.substitute(value, {terms.base_of(value): named[terms.base_of(value)]}), value
            )
            if terms.base_of(value) in named
            else Takes(terms.variable_of(value), value)
            for value in claim.varying
        ]
        first: tuple[Point, Value] | None = None
        for at in self.points(self.slots(over, point), point):
            try:
                left, right = self.value(claim.left, at), self.value(claim.right, at)
            except Undefined:
                continue
            if sign(left) != sign(right):
                return (at,)
            if sign(left) and first is None:
                first = at, left / right
            elif sign(left) and first and not same(first[1], left / right):
                return first[0], at
        return None

    def _independent(self, statement: terms.Independent, point: Point) -> bool:
        left, right, given = (self._view(group.args, point) for group in statement.args)
        totals: Counter[Outcome] = Counter()
        lefts: dict[Outcome, Counter[Outcome]] = {}
        rights: dict[Outcome, Counter[Outcome]] = {}
        both: Counter[tuple[Outcome | None, ...]] = Counter()
        rows = self.world.tables[statement.head]
        self.spend(len(rows) // 4 + 1)
        for outcome, weight in rows.items():
            if (c := given(outcome)) is not None:
                a, b = left(outcome), right(outcome)
                totals[c] += weight
                both[a, b, c] += weight
                for side, part in ((lefts, a), (rights, b)):
                    if part is not None:
                        side.setdefault(c, Counter())[part] += weight
        return all(
            both[a, b, c] * totals[c] == of_a * of_b
            for c in lefts
            for a, of_a in lefts[c].items()
            for b, of_b in rights.get(c, {}).items()
        )

    def _view(self, items: Sequence[Term], point: Point) -> Callable[[Outcome], Outcome | None]:
        """What an outcome gives the variables among the items, or None if it fails their events."""
        positions: list[int] = []
        cells: Cells = {}
        events: list[Term] = []
        for item in items:
            if isinstance(terms.base_of(item), terms.Random):
                positions += [self.world.positions[key] for key in self.keys(item, point)]
            else:
                self._reader(item)(point, cells, events)
        pick = projection(tuple(positions))
        if not cells and not events:
            return pick
        return lambda o: pick(o) if self._happens(o, point, cells, events) else None


def _rounds_to(value: Value, decimal: Fraction) -> bool:
    """No only if it is off by a unit in the last place and by a tenth, however authors round."""
    places = next((n for n in range(20) if (decimal * 10**n).denominator == 1), 0)
    gap, unit = abs(value - rational(decimal)), fmpq(1, 10**places)
    if gap > unit and 10 * gap > abs(value):
        return False
    if 2 * gap < unit:
        return True
    raise Unsure


def best_of(term: Term) -> terms.Optimum | None:
    """The argmax or argmin that a term is, under any name."""
    while isinstance(term, terms.Named):
        term = term.body
    return term if isinstance(term, terms.Optimum) and term.head.startswith("arg") else None


def _has_value(function: Function, point: Point) -> bool:
    try:
        function(point)
    except Undefined:
        return False
    return True
