"""Densities, and the sums, integrals and slopes of them, in a finite world.

A continuous variable is a measure with its mass in a few narrow cells. Whatever would tell that
from a true density, such as the chance of an exact value, raises `Unsure`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import product
from math import prod
from typing import Any, cast

from flint import fmpq, fmpq_mat

from bayesteps import terms
from bayesteps.semantics import quadrature
from bayesteps.semantics.arithmetic import (
    Undefined,
    Unmodelled,
    Unsure,
    Value,
    add,
    divide,
    is_zero,
    multiply,
    same,
    sign,
    whole,
)
from bayesteps.semantics.evaluator import Function, Key, Point, name_of
from bayesteps.semantics.tables.dependence import is_label, is_weighted
from bayesteps.semantics.tables.world import Outcome, Site, World
from bayesteps.semantics.unknowns import Interpretation
from bayesteps.terms import Density, Takes, Term
from bayesteps.terms.names import is_value_name

Cells = dict[int, int]  # the position of a site, and of its state; -1 if it has no such state
Reader = Callable[[Point, Cells, list[Term]], None]
Slot = tuple[Key, Site]  # where a point keeps a bound value, and whose value it is

ZERO, ONE = fmpq(0), fmpq(1)
_SUMS = (terms.Expectation, terms.Divergence, terms.Entropy, terms.Information)
STATES = (fmpq, str, fmpq_mat)


class Measure(Interpretation):
    """Evaluates in its `world`, which may be replaced so that terms are compiled only once."""

    slopes = False  # whether a density may have a derivative in one of its arguments

    def __init__(self, world: World, budget: float = 1_000_000, lenient: bool = False) -> None:
        super().__init__(budget, lenient)
        self.world = world

    @property
    def seed(self) -> int:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.world.seed

    def span(self, first: Term, last: Term, point: Point) -> range:
        found = range(whole(self.value(first, point)), whole(self.value(last, point)) + 1)
        self.spend(len(found))
        return found

    def _expression(self, term: Term, summed: bool) -> Function:
        if (kind := type(term)) is Density:
            return self._density(cast(Density, term))
        if kind is terms.Total:
            return self._total(cast(terms.Total, term))
        if kind is terms.Block and isinstance(term.args[0], terms.Event):
            return lambda point: all(point[key] for key in self.keys(term, point))
        if kind is Takes:
            return self._call(same, *term.args)
        function = super()._expression(term, summed)
        if kind is terms.Call and term.head == "indicator":
            return lambda point: self._require_off_edges(term.args, point) or function(point)
        if isinstance(term, _SUMS) and len({terms.base_of(x.value) for x in term.over}) < len(
            term.over
        ):
            return partial(self._without_repeats, term.over, function)
        return function

    def _without_repeats(self, over: Sequence[Takes], average: Function, point: Point) -> Value:
        """An average over X_{1:n} and X_1 is nested sums, and one of those only counts states."""
        slots = self.slots(over, point)
        repeats = [site for at, (key, site) in enumerate(slots) if key in dict(slots[:at])]
        return divide(average(point), prod([len(s.states) * s.width for s in repeats], start=ONE))

    def other(self, term: Term, point: Point) -> Any:
        if Density not in term.kinds:
            return super().other(term, point)
        if isinstance(term, terms.Integral):
            return self._integral(term, point)
        if isinstance(term, terms.Derivative):
            return self._slope(term, point)
        if isinstance(term, terms.LawDensity):
            return super().other(term, point)
        raise Unmodelled

    # Densities.

    def _density(self, term: Density) -> Function:
        given, targets = [*map(self._reader, term.given)], [*map(self._reader, term.targets)]
        head, masses = term.head, term.targets if term.style in ("P", "Pr") else ()
        exact = [
            item.args[0] for item in masses if type(item) is Takes and item.style == "equation"
        ]

        def density(point: Point) -> Value:
            self.spend()
            cells: Cells = {}
            events: list[Term] = []
            for read in given:
                read(point, cells, events)
            if not (below := self._weight(head, point, cells, events)):
                if self.lenient:
                    return ZERO
                raise Undefined
            if exact and self.world.continuous and any(map(self._is_continuous, exact)):
                raise Unsure
            conditions = len(cells)
            for read in targets:
                read(point, cells, events)
            result = fmpq(self._weight(head, point, cells, events), below)
            if self.world.widened:
                own: Cells = {}
                for read in targets:
                    read(point, own, [])
                if any(
                    self.world.sites[at].continuous for at in [*cells][:conditions] if at in own
                ):
                    raise Unsure  # it is a point mass, and has no density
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
        if terms.Block in (type(variable), type(terms.base_of(variable))):

            def read_block(point: Point, cells: Cells, _: list[Term]) -> None:
                values, keys = value(point), self.keys(variable, point)
                if type(values) is not tuple or len(values) != len(keys):
                    raise Unsure
                for key, wanted in zip(keys, values, strict=True):
                    self._mark(cells, key, wanted)

            return read_block
        if variable.args:
            return lambda at, cells, _: self._mark(cells, self.keys(variable, at)[0], value(at))
        name = name_of(variable)
        return lambda point, cells, _: self._mark(cells, name, value(point))

    def _mark(self, cells: Cells, key: Key, wanted: Value) -> None:
        position, states = self.world.places[key]
        if type(wanted) not in STATES:
            raise Unsure
        state = states.index(wanted) if wanted in states else -1
        if cells.setdefault(position, state) != state:
            cells[position] = -1

    def _weight(self, distribution: str, point: Point, cells: Cells, events: list[Term]) -> int:
        if not events:
            return self.world.marginal(distribution, tuple(cells)).get(tuple(cells.values()), 0)
        rows = self.world.rows(distribution, cells)
        return sum(w for outcome, w in rows.items() if self._happens(outcome, point, cells, events))

    def _happens(self, outcome: Outcome, point: Point, cells: Cells, events: list[Term]) -> bool:
        if any(outcome[position] != state for position, state in cells.items()):
            return False
        if not events:
            return True
        self.spend()
        point = {**point, **self.world.values(outcome)}
        self._require_off_edges(events, point)
        return all(self.holds(event, point) for event in events)

    def _require_off_edges(self, events: Sequence[Term], point: Point) -> None:
        """Only part of a cell at the edge of an event is inside it."""
        for event in events if self.world.continuous else ():
            for node in event.find(terms.Relation, Takes):
                if self._is_continuous(node) and same(*[self.value(x, point) for x in node.args]):
                    raise Unsure

    def _is_continuous(self, term: Term) -> bool:
        """Whether it has a continuous variable, or a value of one."""
        names = [node.head for node in term.find(terms.Random, terms.Variable)]
        return any(is_value_name(x, key[1:]) for x in names for key in self.world.continuous)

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
        if len(slots) == 1:
            ((key, site),) = slots
            self.spend(len(site.states))
            yield from ({**point, key: state} for state in site.states)
            return
        keys = [key for key, _ in slots]
        for states in product(*[site.states for _, site in slots]):
            self.spend()
            yield {**point, **dict(zip(keys, states, strict=True))}

    def _total(self, term: terms.Total) -> Function:
        body, over = self.function(term.body, summed=True), term.over
        block = terms.Block in term.takes.kinds
        if is_weighted(term.takes, term.body):
            covered = ("whole", "part", "unstated")
        else:
            covered = ("whole", "unstated") if is_label(term.takes, term.body) else ("whole",)

        def total(point: Point) -> Value:
            slots = self.slots(over, point)
            if any(site.extent not in covered for _, site in slots):
                raise Unmodelled
            for key, site in slots if block else ():  # a weight may miss some members
                outside = (at | {key: site.beyond} for at in self.points(slots, point))
                if site.extent == "part" and not all(is_zero(body(at)) for at in outside):
                    raise Unmodelled
            result = reduce(add, map(body, self.points(slots, point)), ZERO)
            # A sum in which every term is 0/0 has no value that a reader would grant.
            if is_zero(result) and not any(
                _has_value(self.function(term.body), at) for at in self.points(slots, point)
            ):
                raise Undefined
            return (
                multiply(result, prod(s.width for _, s in slots)) if self.world.widened else result
            )

        return total

    def _integral(self, term: terms.Integral, point: Point) -> Value:
        found = terms.unfolded(term.body).find(Takes)
        takes = next((item for item in found if item.value == term.index), None)
        if takes is None or not is_weighted(takes, term.body):
            raise Unmodelled
        ((key, site),) = self.slots([takes], point)
        first, last = self.value(term.first, point), self.value(term.last, point)
        if not site.continuous or first in site.states or last in site.states:
            raise Unsure
        body = self.function(term.body, summed=True)
        signs = [(state, (sign(state - first) + sign(last - state)) // 2) for state in site.states]
        return site.width * sum((s * body({**point, key: x}) for x, s in signs if s), ZERO)

    def _slope(self, term: terms.Derivative, point: Point) -> Value:
        """The derivative in an argument of densities, along which the table is tilted."""
        self.require_smooth(term)
        body, world = terms.unfolded(term.body), self.world
        found = {x for d in body.find(Density) for x in d.arguments if term.symbol in x.symbols}
        takes = found.pop() if len(found) == 1 else None
        if (
            not self.slopes
            or world.tilted
            or type(takes) is not Takes
            or takes.value != term.symbol
        ):
            raise Unmodelled
        if any(total.takes.variable == takes.variable for total in body.find(terms.Total)):
            raise Unmodelled
        ((key, site),), centre = self.slots([takes], point), self.value(term.at, point)
        if type(centre) is not fmpq or centre not in site.states or site.extent == "whole":
            raise Unmodelled

        def curve(x: fmpq) -> Value:
            self.world = world.beside(site, centre, x - centre)
            self.spend(sum(map(len, world.tables.values())))
            return self.value(term.body, {**point, key: x})

        try:
            return quadrature.slope(curve, centre)
        finally:
            self.world = world


def _has_value(function: Function, point: Point) -> bool:
    try:
        function(point)
    except Undefined:
        return False
    return True
