"""Making a counterexample small enough to check by hand."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from bayesteps.semantics.evaluator import Point
from bayesteps.semantics.factors import reduced
from bayesteps.semantics.search import Search
from bayesteps.semantics.world import Outcome, World

FEW_ROWS = 16

# A point near the one given at which the world still refutes the claim, if there is one.
Refutes = Callable[[World, Point], Point | None]


def shrunk(search: Search, world: World, point: Point, refutes: Refutes) -> tuple[World, Point]:
    """Fewer states, and then smaller weights, for as long as the world is a counterexample."""
    for position in reversed(range(len(world.sites))):
        for smaller, near in _with_fewer_states(search, world, point, position):
            if (found := refutes(smaller, near)) is not None:
                world, point = smaller, found
                break
    if search.structure.graphical or search.structure.numerical:
        return world, point  # one weight cannot change alone
    for name, rows in world.tables.items():
        for outcome in list(rows) * (len(rows) <= FEW_ROWS):
            for weight in range(1, min(world.tables[name][outcome], 4)):
                table = reduced({**world.tables[name], outcome: weight})
                smaller = replace(world, tables={**world.tables, name: table})
                if (found := refutes(smaller, point)) is not None:
                    world, point = smaller, found
                    break
    return world, point


def _with_fewer_states(
    search: Search, world: World, point: Point, position: int
) -> Iterator[tuple[World, Point]]:
    """The world with the last states of one site merged, into one state or into two."""
    site = world.sites[position]
    if site.extent == "whole" or len(site.states) == 1:
        return
    named = search.valuation.named(site.key, point)
    values = [key for key, owner in search.unrolling.owners.items() if owner == site.key]
    for count in range(max(len(named), 1), min(len(site.states), len(named) + 3)):
        spare = [state for state in site.states if state not in named][: count - len(named)]
        states = tuple(state for state in site.states if state in named or state in spare)
        moved = [states.index(s) if s in states else count - 1 for s in site.states]
        tables = {}
        for name, rows in world.tables.items():
            merged: Counter[Outcome] = Counter()
            for outcome, weight in rows.items():
                state = moved[outcome[position]]
                merged[(*outcome[:position], state, *outcome[position + 1 :])] += weight
            tables[name] = reduced(dict(merged))
        sites = (
            *world.sites[:position],
            replace(site, states=states),
            *world.sites[position + 1 :],
        )
        near = point | {key: states[-1] for key in values if point[key] not in states}
        yield replace(world, sites=sites, tables=tables), near
