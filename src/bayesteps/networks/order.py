"""Which variable to sum out next, and how large a table that makes."""

from collections.abc import Iterable
from contextlib import suppress
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

from bayesteps.errors import LimitError
from bayesteps.kernel.discrete.tables import Axes, Tables
from bayesteps.terms import Group, Term

LARGEST_TABLE = 1_000_000  # entries, at about a hundred bytes each
_SMALL = 5_000  # entries, below which a better order saves less than it costs to find
_WORTH_A_SECOND_TRY = 300  # entries a variable


class Plan(NamedTuple):
    axes: Axes
    sizes: tuple[int, ...]  # of the tables made on the way

    def order(self, tables: Tables) -> Term:
        return Group.build(None, tuple(tables.variables[axis] for axis in self.axes))


def plan(tables: Tables, kept: Axes, fixed: Iterable[int], last: Axes = ()) -> Plan:
    """A greedy order, with the variables in `last` at its end. It takes no memory for tables."""
    observed = set(fixed)
    links: dict[int, set[int]] = {}
    for at in tables.ancestral([*kept, *observed, *last]):
        free = set(tables.tables[at].axes) - observed
        for axis in free:
            links.setdefault(axis, set()).update(free)
    best = _greedy(tables.sizes, links, kept, last, fill=False)
    if sum(best.sizes) > _WORTH_A_SECOND_TRY * len(links):
        other = _greedy(tables.sizes, links, kept, last, fill=True)
        best = min(best, other, key=lambda found: sum(found.sizes))
    if (largest := max(best.sizes)) > LARGEST_TABLE:
        raise LimitError(
            f"this query needs a table of {largest:,} entries; the limit is {LARGEST_TABLE:,}"
        )
    return best


def standing_order(tables: Tables) -> Term | None:
    """One order for all queries of one variable, where no table is large enough to plan for."""
    with suppress(LimitError):
        found = plan(tables, (), (), tuple(range(len(tables.sizes))))
        if max(found.sizes) * max(tables.sizes) <= _SMALL:
            return found.order(tables)
    return None


def _greedy(
    sizes: list[int], graph: dict[int, set[int]], kept: Axes, last: Axes, fill: bool
) -> Plan:
    """The smallest table first or, with `fill`, the fewest new links. Each node links to itself."""
    links = {axis: set(near) for axis, near in graph.items()}

    def cost(axis: int) -> tuple[bool, int, int, int]:
        near = links[axis]
        missing = sum([len(near - links[other]) for other in near]) if fill else 0
        return axis in last, missing, prod(map(sizes.__getitem__, near)), axis

    costs = {axis: cost(axis) for axis in links if axis not in kept}
    queue = list(costs.values())
    heapify(queue)
    axes: list[int] = []
    made = [prod(sizes[axis] for axis in kept)]
    while costs:
        *_, size, axis = entry = heappop(queue)
        if costs.get(axis) is not entry:
            continue
        del costs[axis]
        axes.append(axis)
        made.append(size)
        near = links.pop(axis)
        near.discard(axis)
        for other in near:
            links[other] |= near
            links[other].discard(axis)
        for other in costs.keys() & near:
            costs[other] = cost(other)
            heappush(queue, costs[other])
    return Plan(tuple(axes), tuple(made))
