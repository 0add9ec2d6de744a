"""A claim worked out in floats under one made-up distribution, to spare a search that would fail.

It decides nothing: a claim that fails here is only left unproved. Every rule that the planners of
this package use holds under that distribution. Where the assumptions do not, the search goes on.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from itertools import product
from typing import Any

from bayesteps.algebra.samples import MARGIN, NoValue, Point, arbitrary
from bayesteps.assumptions import Scope, core
from bayesteps.assumptions.laws import range_of
from bayesteps.independence.statements import listed
from bayesteps.rules.factors import without
from bayesteps.rules.named.dependence import assumes_independence
from bayesteps.rules.stated import about_events
from bayesteps.terms import (
    ZERO,
    Average,
    Density,
    Event,
    Every,
    Implies,
    Indexed,
    Member,
    Not,
    Proportional,
    Random,
    Relation,
    Takes,
    Term,
    Total,
    base_of,
    equal,
    proportional_readings,
)
from bayesteps.terms.abbreviations import has_abbreviation

_MOST_POINTS = 300
_SUPPORT = (0.3, 0.7)


def fails(claim: Term, scope: Scope, independent: bool = False) -> bool:
    """With `independent`, whether it fails even if all its variables are independent."""
    sides = claim.args[:2]
    # A value that an event names is not one of the two that a mean runs over.
    mixed = has_abbreviation(claim, Average) and any(
        isinstance(side, Density) and about_events(side.of(side.targets)) for side in sides
    )
    if isinstance(claim, Relation | Proportional) and not mixed:
        with suppress(ArithmeticError, ValueError):
            world = _World(scope, independent or assumes_independence(scope))
            world.meeting(_binding(claim, scope))
            return not world.may_hold(claim)
    return False


def _binding(claim: Term, scope: Scope) -> tuple[Term, ...]:
    """The facts to meet: those that the claim leads to, by the variables of a whole side."""
    facts = [_as_equation(fact, scope) for fact in scope.facts if not _is_nonzero(fact)]
    found, named = list[Term](), _named(claim)

    def bears(fact: Term) -> bool:
        if Density not in fact.kinds:
            return not named.isdisjoint(_named(core(fact)))
        sides = (side for side in core(fact).args if Density in side.kinds)
        return any(named.issuperset(side.find(Random, Event)) for side in sides)

    while more := [*filter(bears, without(facts, found))]:
        found, named = found + more, named.union(*map(_named, more))
    return tuple(found)


def _as_equation(fact: Term, scope: Scope) -> Term:
    both = fact.head == "≤" and fact.with_args(*fact.args[::-1]) in scope.facts
    return equal(*fact.args) if both else fact


def _is_nonzero(fact: Term) -> bool:
    """Whether it only says that a claim is defined, as it is here."""
    said = core(fact)
    if isinstance(said, Implies):
        return _is_nonzero(said.args[1])
    plain = said.head == "≠" or said.head == ">" and isinstance(said.args[0], Density)
    return plain and said.args[1] == ZERO and bool(said.args[0].args)


def _named(term: Term) -> set[Term]:
    return {*term.symbols, *term.find(Random, Event)}


class _World(Point):
    """Variables with two values each: independent ones, or a mixture of two such worlds."""

    def __init__(self, scope: Scope, independent: bool) -> None:
        super().__init__(scope, {})
        self.components = (1,) if independent else (1, 2)
        self.budget = iter(range(_MOST_POINTS))

    def may_hold(self, claim: Relation | Proportional) -> bool:
        if isinstance(claim, Proportional):
            return any(map(self._in_proportion, proportional_readings(claim)))
        left, right = map(self.value, claim.args)
        return math.isclose(left, right, rel_tol=MARGIN) or self.value(claim)

    def _in_proportion(self, claim: Proportional) -> bool:
        moved = {key: 0.9 * value for item in claim.varying for key, value in self._members(item)}
        if not self.whole.isdisjoint(moved) or not self.values.keys().isdisjoint(moved):
            raise NoValue  # the facts may not let it move
        here, there = [
            [at.value(side) for side in claim.args[:2]] for at in (self, self._with(moved))
        ]
        return math.isclose(here[0] * there[1], here[1] * there[0], rel_tol=MARGIN)

    def _at(self, symbol: Term, value: float) -> Point:
        return self._with({symbol: value})

    def _with(self, values: dict[Any, float]) -> "_World":
        if next(self.budget, None) is None:
            raise NoValue
        other = copy(self)
        other.values, other.found = self.values | values, {}
        return other

    def _keys(self, term: Term) -> list[Any]:
        """A symbol or a variable itself, or a pair for each of its members that is named."""
        if not isinstance(term, Indexed):
            return [term]
        if isinstance(term, Member):
            return [(term.base, self.value(term.index))]
        first, last = self._whole(term.first), self._whole(term.last)
        if not first - 1 <= last < first + _MOST_POINTS:
            raise NoValue
        return [(term.base, at) for at in range(first, last + 1)]

    def _members(self, term: Term) -> Iterator[tuple[Any, float]]:
        if not isinstance(term, Indexed):
            yield term, self.value(term)
            return
        for key in self._keys(term):
            base = self.value(term.base)  # where a fact has placed it, all its members stay
            own = base if base_of(term.base) in self.values else arbitrary("", base, key[1])
            yield key, self.values.get(key, own)

    def _value(self, term: Term) -> Any:
        if isinstance(term, Density):
            given = self._cases(term.given)
            joint = self._mass(term.head, given | self._cases(term.targets))
            return joint / self._mass(term.head, given)
        if isinstance(term, Indexed):
            return sum(value for _, value in self._members(term))
        if isinstance(term, Total):
            keys, within = (
                self._keys(term.takes.value),
                range_of(self.scope.assumptions, term.takes),
            )
            cases = product(_SUPPORT, repeat=len(keys))
            points = [self._with(dict(zip(keys, case, strict=True))) for case in cases]
            if not all(point.value(fact) for point in points for fact in within):
                raise NoValue
            return sum(point.value(term.body) for point in points)
        return self.value(term.body) if isinstance(term, Every) else super()._value(term)

    def _cases(self, items: Iterable[Term]) -> set[tuple[float, float]]:
        """A number for each variable, with its value. An event counts as a variable of its own."""
        found: set[tuple[float, float]] = set()
        for item in listed(items):
            if isinstance(item, Takes) and isinstance(base := base_of(item.variable), Random):
                names = [key[1] if type(key) is tuple else -9 for key in self._keys(item.variable)]
                values = [value for _, value in self._members(item.value)]
                found.update(zip([arbitrary(base.head, at) for at in names], values, strict=True))
            elif isinstance(event := item.operand if isinstance(item, Not) else item, Event):
                found.add((arbitrary(event.head), _SUPPORT[event is item]))
            else:
                raise NoValue
        return found

    def _mass(self, distribution: str, cases: set[tuple[float, float]]) -> float:
        """Under each component, the masses of a variable's two values add up to 1."""
        total, shift = 0.0, arbitrary(distribution)
        for part in self.components:
            tilts = [math.sin(99 * part * name + shift) * math.sin(4 * x - 2) for name, x in cases]
            total += math.prod([0.5 + 0.4 * tilt for tilt in tilts])
        return total / len(self.components)
