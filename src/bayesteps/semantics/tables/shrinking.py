"""Making a counterexample small enough to check by hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product

from flint import fmpq

from bayesteps.semantics.evaluator import NO_VALUE, Exhausted, Point
from bayesteps.semantics.tables.factors import reduced
from bayesteps.semantics.tables.recipes import PLAIN, Recipe, thriftier
from bayesteps.semantics.tables.search import Search
from bayesteps.semantics.tables.world import Outcome, World

FEW_ROWS = 16
BLIND_TRIES = 1000
BLIND_WEIGHTS = (1, 2, 1, 3, 4, 8, 12, 1)
SMALL = 300  # eight rows over a denominator of 36 need no second try

# A point near the one given at which the world still refutes the claim, if there is one.
Refutes = Callable[[World, Point], Point | None]


def smallest(
    search: Search, recipe: Recipe, world: World, point: Point, refutes: Refutes
) -> tuple[World, Point]:
    """The plainest counterexample that is found near this one, or by a recipe like its own."""
    best = _Best(search, refutes, world, point)
    # What was slow to find is slow to better, and its numbers are the largest.
    hard, tries = search.draws > PLAIN, 4 + 2 * min(search.draws, 20)
    with suppress(Exhausted):
        best.shrink()
        for _ in range(tries):
            if not best.plain:
                with suppress(*NO_VALUE):
                    best.rival(*search.draw(thriftier(recipe, best.world, search.rng)))
        for other in _small_tables(search, best.world) if hard else ():
            if best.plain:
                break
            best.rival(other, best.point)
    return best.world, best.point


@dataclass
class _Best:
    search: Search
    refutes: Refutes
    world: World
    point: Point

    @property
    def plain(self) -> bool:
        return _bulk(self.world) <= (0, SMALL)

    def take(self, options: Iterable[tuple[World, Point]]) -> bool:
        """Move to the first that is still a counterexample."""
        for world, point in options:
            if (found := self.refutes(world, point)) is not None:
                self.world, self.point = world, found
                return True
        return False

    def rival(self, world: World, point: Point) -> None:
        versions = [*[near for name in world.tables for near in _rounded(world, name)], world]
        if self.take((w, point) for w in versions if _bulk(w) < _bulk(self.world)):
            self.shrink()

    def shrink(self) -> None:
        """Fewer states, and then smaller weights."""
        search = self.search
        if self.world.widened:
            sites = tuple(site._replace(width=fmpq(1)) for site in self.world.sites)
            self.take([(replace(self.world, sites=sites), self.point)])
        for position in reversed(range(len(self.world.sites))):
            self.take(_with_fewer_states(search, self.world, self.point, position))
        if (renamed := _counted_from_zero(search, self.world, self.point))[0] != self.world:
            self.take([renamed])
        if search.structure.graphical and self.world.positive:
            return  # one weight cannot change alone
        for name, rows in self.world.tables.items():
            self.take((world, self.point) for world in _rounded(self.world, name))
            for outcome in list(rows) * (len(rows) <= FEW_ROWS) * (1 if self.plain else 3):
                self.take((w, self.point) for w in _with_less_weight(self.world, name, outcome))


def _small_tables(search: Search, world: World) -> Iterator[World]:
    """Weights drawn blindly, which in a few cells meet the assumptions often enough."""
    outcomes = [*islice(product(*[range(len(site.states)) for site in world.sites]), FEW_ROWS)]
    if len(outcomes) < FEW_ROWS and len(world.tables) == 1:
        for turn in range(BLIND_TRIES):
            weights = search.rng.choices(BLIND_WEIGHTS[: (4, 5, 8)[turn % 3]], k=len(outcomes))
            rows = reduced(dict(zip(outcomes, weights, strict=True)))
            yield replace(world, tables=dict.fromkeys(world.tables, rows))


def _bulk(world: World) -> tuple[int, int]:
    """What a reader must put up with: zeros and cells first, then many rows and large numbers."""
    sizes = [len(rows) * sum(rows.values()) for rows in world.tables.values()]
    states = sum(len(site.states) + (0 not in site.states) for site in world.sites)
    return (not world.positive) + world.widened, max(sizes) + states


def _counted_from_zero(search: Search, world: World, point: Point) -> tuple[World, Point]:
    """The world with the states 0, 1, … for each variable whose values the problem leaves open."""
    sites, point = list(world.sites), dict(point)
    for at, site in enumerate(sites):
        if site.extent == "unstated" and not search.valuation.named(site.key, point):
            sites[at] = site._replace(states=tuple(map(fmpq, range(len(site.states)))))
            for key, owner in search.unrolling.owners.items():
                if owner == site.key and point[key] in site.states:
                    point[key] = fmpq(site.states.index(point[key]))
    return replace(world, sites=tuple(sites)), point


def _rounded(world: World, name: str) -> Iterator[World]:
    rows = world.tables[name]
    total = sum(rows.values())
    for unit in (unit for unit in (12, 20, 30, 50, 100, 300, 1000) if 2 * unit < total):
        table = {outcome: max(weight * unit // total, 1) for outcome, weight in rows.items()}
        yield replace(world, tables={**world.tables, name: reduced(table)})


def _with_less_weight(world: World, name: str, outcome: Outcome) -> Iterator[World]:
    rows = world.tables[name]
    weight = rows[outcome]
    for less in dict.fromkeys(w for w in (1, 2, weight // 2, weight - 1) if 0 < w < weight):
        yield replace(world, tables={**world.tables, name: reduced({**rows, outcome: less})})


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
            site._replace(states=states),
            *world.sites[position + 1 :],
        )
        near = point | {key: states[-1] for key in values if point[key] not in states}
        yield replace(world, sites=sites, tables=tables), near
