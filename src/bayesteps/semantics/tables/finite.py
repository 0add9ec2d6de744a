"""The truth of any statement, and the best points of any objective, in a finite world."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import prod
from operator import eq
from typing import Any

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions.definedness import is_likelihood
from bayesteps.semantics.arithmetic import (
    Undefined,
    Unmodelled,
    Unsure,
    Value,
    agree,
    rational,
    same,
    sign,
)
from bayesteps.semantics.evaluator import Function, Point
from bayesteps.semantics.tables.dependence import is_label
from bayesteps.semantics.tables.measure import ZERO, Cells, Measure, Slot
from bayesteps.semantics.tables.world import Outcome, projection
from bayesteps.terms import Density, Takes, Term
from bayesteps.terms.term import cached_property

Reading = tuple[Term, Term, list[Takes]]

FEW = 64  # so many cases are sooner listed than pruned


class FiniteEvaluator(Measure):
    def _statement(self, term: Term) -> Function:
        match term:
            case terms.Relation("=") if len(both := [*filter(None, map(best_of, term.args))]) == 2:
                return lambda point: eq(*[self.best(side, point)[0] for side in both])
            case terms.Relation("∈", left, right) if (b := best_of(right)) is not None:
                return lambda point: self.value(left, point) in self.best(b, point)[0]
            case terms.Relation("≈", left, terms.Number() as number):
                return lambda point: _rounds_to(self.value(left, point), number.value)
        return super()._statement(term)

    def passes(self, claim: Term, point: Point) -> bool:
        if isinstance(claim, terms.Proportional):
            return any(self._in_proportion(reading, point) for reading in self.readings(claim))
        return super().passes(claim, point)

    def other(self, term: Term, point: Point) -> Any:
        match term:
            case terms.Optimum():
                return self._optimum(term, point)
            case terms.Independent():
                return self._independent(term, point)
            case terms.Every():
                return self.exception(term, point) is None
            case terms.Proportional():
                return None in (self.disproportion(r, point) for r in self.readings(term))
        return super().other(term, point)

    def _optimum(self, term: terms.Optimum, point: Point) -> Value:
        places, value = self.best(term, point)
        if not term.head.startswith("arg"):
            return value
        if len(places) != 1:
            raise Unsure
        return places[0]

    def best(self, term: terms.Optimum, point: Point) -> tuple[list[Value], Value]:
        """The best points among the candidates, in a fixed order, and the value there."""
        slots = self.slots(term.over, point)
        labels = all(is_label(takes, term.body) for takes in term.over)
        if not labels and any(site.extent != "whole" for _, site in slots):
            raise Unmodelled
        densities = is_likelihood(term.body)
        strict = self.twin() if self.lenient else self
        direction = 1 if term.head.endswith("max") else -1
        places: list[Value] = []
        record = None
        beyond = {key: site.beyond for key, site in slots if site.extent == "part"}
        slots = [
            (k, s._replace(states=(*s.states, s.beyond)) if k in beyond else s) for k, s in slots
        ]
        for at in self.points(slots, point):
            left_out = any(at[key] == state for key, state in beyond.items())
            try:
                if not left_out and not all(strict.holds(c, at) for c in term.constraints):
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
                places.append(None if left_out else place if len(place) != 1 else place[0])
        if any(place is None for place in places):
            raise Unsure  # the best may be among the values that have no mass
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

    def _in_proportion(self, reading: Reading, point: Point) -> bool:
        """For a trial, in which one ratio alone is no test."""
        ratios: list[Value] = []
        passed = self.disproportion(reading, point, lambda a, b: ratios.append(b) or agree(a, b))
        if passed is None and not ratios:
            raise Undefined
        return passed is None

    def readings(self, claim: terms.Proportional) -> list[Reading]:
        """The sides of a ∝, with the variables that vary in each reading of it."""
        if claim not in self._readings:
            found = [item.args for item in terms.unfolded(claim).find(Takes)]
            owners = {terms.base_of(value): terms.base_of(variable) for variable, value in found}

            def takes(value: Term) -> Takes:
                if (base := terms.base_of(value)) not in owners:
                    return Takes(terms.variable_of(value), value)
                return Takes(terms.substitute(value, {base: owners[base]}), value)

            self._readings[claim] = [
                (reading.left, reading.right, [*map(takes, reading.varying)])
                for reading in terms.proportional_readings(claim)
            ]
        if not self._readings[claim]:
            raise Unmodelled
        return self._readings[claim]

    @cached_property
    def _readings(self) -> dict[Term, list[Reading]]:
        return {}

    def disproportion(
        self, reading: Reading, point: Point, alike: Callable[[Value, Value], bool] = same
    ) -> tuple[Point, ...] | None:
        """One point where no positive factor links the sides, or two that need different ones."""
        *sides, over = reading
        first: tuple[Point, Value] | None = None
        for at in self.points(self.slots(over, point), point):
            try:
                left, right = [self.value(side, at) for side in sides]
            except Undefined:
                continue
            if sign(left) != sign(right):
                return (at,)
            if sign(left) and first is None:
                first = at, left / right
            elif sign(left) and first and not alike(first[1], left / right):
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
