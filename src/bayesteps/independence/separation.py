"""d-separation, on the graph whose nodes are cells.

An open walk among members passes through cells that are given exactly when its members are, so
cells that are separated are separated for every length.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bayesteps.assumptions import remembered
from bayesteps.assumptions.indices import Index, Span
from bayesteps.independence.cells import HERE, PLATE, Grid, Node, Part, cuts_of
from bayesteps.terms import Term


class Factor(NamedTuple):
    """A conditional density, perhaps one for each value of the index `HERE` in a `plate`."""

    targets: tuple[Part, ...]
    parents: tuple[Part, ...]
    plate: Span | None = None

    def swept(self, parts: Iterable[Part]) -> list[Part]:
        return [
            Part(
                name, span if span is None or self.plate is None else span.swept(PLATE, self.plate)
            )
            for name, span in parts
        ]


class Family(NamedTuple):
    """A variable, or each member in a span, with its parents."""

    child: Part
    parents: tuple[Part, ...]


def families_of(factors: Iterable[Factor], owner: Hashable) -> Iterator[Family]:
    """One family for each target. Several targets of one factor are copies of a hidden variable."""
    for number, factor in enumerate(factors):
        name, span = factor.targets[0]
        if len(factor.targets) == 1 and (span is None or span.first == span.last):
            yield _family(factor)
            continue
        hidden = Part(("hidden", owner, number), None if factor.plate is None else span)
        yield _family(factor._replace(targets=(hidden,)))
        yield from (
            _family(Factor((target,), (hidden,), factor.plate)) for target in factor.targets
        )


def _family(factor: Factor) -> Family:
    (target,), (child,) = factor.targets, factor.swept(factor.targets)
    if factor.plate is None or target.span is None:
        return Family(child, factor.parents)
    # The child's index is ±i + k. Solve for i.
    index = target.span.first
    solved = Index().added(HERE.added(index.at({PLATE: Index()}), -1), index.slope(PLATE))
    return Family(child, tuple(parent.at(PLATE, solved) for parent in factor.parents))


@dataclass(frozen=True, eq=False)
class Factorization:
    """A directed acyclic graph that the distribution of the `known` variables factorizes over.

    Nothing is known of the `context` among itself, so its variables share a hidden parent. So do
    the variables left of the bar in one factor.
    """

    distribution: str
    statements: tuple[Term, ...]
    families: tuple[Family, ...]
    known: tuple[Part, ...]
    context: tuple[Part, ...]
    observed: tuple[Part, ...] = ()  # hidden variables that are always given

    @cached_property
    def cuts(self) -> set[Index]:
        return cuts_of([*self.known, *self.context, *[family.child for family in self.families]])


class Graph:
    def __init__(self, grid: Grid, model: Factorization) -> None:
        self.known = dict.fromkeys(grid.nodes(model.known))
        self.observed = set(grid.nodes(model.observed))
        self.parents: dict[Node, list[Node]] = {}
        for child, parents in model.families:
            for node in grid.nodes([child]):
                self.parents.setdefault(node, []).extend(
                    (name, number)
                    for name, span in parents
                    for number in ((-1,) if span is None else grid.reached(node[1], span))
                )
        for node in grid.nodes(model.context):
            self.parents.setdefault(node, [(_CONTEXT, -1)])
        self.children: dict[Node, list[Node]] = {}
        for node, parents in self.parents.items():
            for parent in parents:
                self.children.setdefault(parent, []).append(node)

    def reached(self, sources: Iterable[Node], given: Collection[Node]) -> set[Node]:
        """Where the open walks from the sources lead, with the given nodes at which they stop."""
        rising, falling = set(sources), set()
        stack = [(node, True) for node in rising]
        while stack:
            node, from_child = stack.pop()
            observed = node in given or node in self.observed
            if from_child != observed:
                for parent in self.parents.get(node, ()):
                    if parent not in rising:
                        rising.add(parent)
                        stack.append((parent, True))
            if not observed:
                for child in self.children.get(node, ()):
                    if child not in falling:
                        falling.add(child)
                        stack.append((child, False))
        return rising | falling

    def separates(self, left: set[Node], right: set[Node], given: set[Node]) -> bool:
        known = self.known.keys() >= left | right | given
        return known and self.reached(left - given, given).isdisjoint(right - given)


_CONTEXT: Hashable = ("hidden", "context")


@remembered
def graph_of(grid: Grid, model: Factorization) -> Graph:
    """The grid must have the model's cuts."""
    return Graph(grid, model)
