"""Sequences of symbolic length, cut into finitely many cells.

A cut c parts the members before c from the rest. A cell is the members that lie on given sides of
every cut. The cuts need not be in a known order, and a cell may be empty; whatever the lengths
are, each member is in exactly one cell.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from bayesteps.assumptions import remembered
from bayesteps.assumptions.indices import Bounds, Index, Span
from bayesteps.terms import Block, Indexed, Member, Random, Term, base_of

PLATE = "#plate"  # in the span of a parent, the index of its child
HERE = Index.named(PLATE)


class Part(NamedTuple):
    """A random variable, or the members of a sequence in a span."""

    name: Hashable
    span: Span | None = None

    @classmethod
    def of(cls, variable: Term) -> Part | None:
        if not isinstance(base_of(variable), Random):
            return None
        if not isinstance(variable, Indexed):
            return cls(variable.head)
        span = Span.of(variable.first, variable.last)
        return None if span is None else cls(variable.base.head, span)

    @property
    def variable(self) -> Term:
        whole = Random(self.name)
        if self.span is None:
            return whole
        first, last = (end.term() for end in self.span)
        return Member(whole, first) if first == last else Block(whole, first, last)

    def at(self, name: str, value: Index) -> Part:
        return self if self.span is None else Part(self.name, self.span.at({name: value}))


def cuts_of(parts: Iterable[Part]) -> set[Index]:
    spans = [part.span for part in parts if part.span is not None]
    return {cut for span in spans for cut in (span.first, span.last.shifted(1))}


def covered(part: Part, others: Iterable[Part], bounds: Bounds) -> bool:
    if part.span is None:
        return part in others
    spans = [other.span for other in others if other.name == part.name and other.span is not None]
    return bounds.covered(part.span, spans)


class Cell(NamedTuple):
    """The members k with k ≥ c for each c in `starts`, and k < c for each c in `stops`."""

    starts: tuple[Index, ...] = ()
    stops: tuple[Index, ...] = ()
    passed: frozenset[Index] = frozenset()  # every cut that it lies after

    def meeting(self, span: Span) -> list[Index]:
        """The conditions under which a span that is not empty reaches it."""
        rows = [start.at_most(span.last) for start in self.starts]
        return rows + [span.first.below(stop) for stop in self.stops]


Node = tuple[Hashable, int]  # a sequence and the number of a cell, or a variable and -1


class Grid:
    """The cells that some cuts make, without those that are shown to be empty."""

    def __init__(self, bounds: Bounds, cuts: tuple[Index, ...]) -> None:
        self.bounds, self.cuts = bounds, set(cuts)
        self.memo: dict[Hashable, Any] = {}
        self.cells = [Cell()]
        for cut in cuts:
            self.cells = [half for cell in self.cells for half in self._halves(cell, cut)]

    def _halves(self, cell: Cell, cut: Index) -> Iterator[Cell]:
        at_most = self.bounds.at_most
        starts, stops, passed = cell
        if any(at_most(stop, cut) for stop in stops):
            yield cell
        elif any(at_most(cut, start) for start in starts):
            yield Cell(starts, stops, passed | {cut})
        else:
            before = Cell(starts, (*[s for s in stops if not at_most(cut, s)], cut), passed)
            after = Cell((*[s for s in starts if not at_most(s, cut)], cut), stops, passed | {cut})
            for half in before, after:
                simple = len(half.starts) * len(half.stops) <= 1
                if simple or self.bounds.possible(*half.meeting(Span(HERE, HERE))):
                    yield half

    def nodes(self, parts: Iterable[Part]) -> list[Node]:
        """The cells that make up some parts, whose ends must be among the cuts."""
        return [
            (name, number)
            for name, span in parts
            for number in ((-1,) if span is None else self._inside(span))
        ]

    @remembered
    def _inside(self, span: Span) -> tuple[int, ...]:
        start, stop = span.first, span.last.shifted(1)
        cells = enumerate(self.cells)
        return tuple(n for n, cell in cells if start in cell.passed and stop not in cell.passed)

    @remembered
    def reached(self, number: int, span: Span) -> tuple[int, ...]:
        """The cells that a span may meet, as the index `HERE` in it runs over one cell."""
        if span == (HERE, HERE):
            return (number,)
        own = self.cells[number].meeting(Span(HERE, HERE)) if number >= 0 else []
        own.append(span.first.at_most(span.last))
        cells = enumerate(self.cells)
        return tuple(n for n, cell in cells if self._may_hold(own + cell.meeting(span)))

    def _may_hold(self, rows: list[Index]) -> bool:
        """False only if the rows cannot all hold. Sums of two rows are the cheap first test."""
        lower = [row for row in rows if row.slope(PLATE) > 0]
        upper = [row for row in rows if row.slope(PLATE) < 0]
        for row in (low.added(high) for low in lower for high in upper):
            if not self.bounds.possible(row):
                return False
        return self.bounds.possible(*rows)


def grid_of(bounds: Bounds, cuts: Iterable[Index]) -> Grid:
    return _grid(bounds, tuple(sorted(cuts)))


@remembered
def _grid(bounds: Bounds, cuts: tuple[Index, ...]) -> Grid:
    return Grid(bounds, cuts)
