"""Candidate worlds for one unrolling of a problem."""

from collections.abc import Iterator
from itertools import product
from math import isqrt, prod
from random import Random

from bayesteps import terms
from bayesteps.semantics.arithmetic import is_exact, rational
from bayesteps.semantics.evaluator import Key, Point
from bayesteps.semantics.tables.factors import Factor, factorized, joint
from bayesteps.semantics.tables.fitting import fitted
from bayesteps.semantics.tables.graphs import largest_graph, neighbours, suggested_order
from bayesteps.semantics.tables.problem import Unrolling
from bayesteps.semantics.tables.recipes import Recipe
from bayesteps.semantics.tables.structure import Structure
from bayesteps.semantics.tables.targets import Targets
from bayesteps.semantics.tables.valuation import Valuation
from bayesteps.semantics.tables.world import Site, World
from bayesteps.terms.term import cached_property


class Search:
    def __init__(self, unrolling: Unrolling, seed: int = 0) -> None:
        self.unrolling, self.problem = unrolling, unrolling.problem
        self.valuation, self.structure = Valuation(unrolling), Structure(unrolling)
        self.targets = Targets(self.structure)
        self.rng, self.draws = Random(seed), 0

    def draw(self, recipe: Recipe) -> tuple[World, Point]:
        """A world and a point, which may yet fail an assumption. Raises `Unsure` for none."""
        rng, evaluator = self.rng, self.problem.evaluator
        self.draws += 1
        point = self.valuation.parameters(rng, recipe.varied)
        sites = tuple(self._sites(recipe, point))
        point = self.valuation.values({site.key: site for site in sites}, point, rng)
        networks = {name: self._network(name, recipe, sites) for name in self.problem.distributions}
        start = {(0,) * len(sites): 1}
        tables = {name: joint(factors, start) for name, factors in networks.items()}
        world = World(sites, tables, seed=self.draws - 1)
        evaluator.calls.clear()
        evaluator.spend(20 + 2 * len(sites) + sum(map(len, tables.values())))
        wanted = [
            *self.targets.stated,
            *recipe.loose * recipe.solve,
            *(self.targets.against if recipe.against else ()),
        ]
        if recipe.read_off and self.structure.numerical and not self.targets.centres:
            point = self._read_off(world, point)
        if not (targets := [*self.targets.of(wanted)]):
            return world, point
        return fitted(world, networks, targets, point, self.problem.lenient, rng), point

    def points(self, world: World, point: Point, most: int) -> Iterator[Point]:
        """The point with other choices of the values that only the claim mentions."""
        sites = {key: world.positions[self.unrolling.owners[key]] for key in self._unassumed}
        states = [world.sites[at].states for at in sites.values()]
        if prod(map(len, states)) <= most:
            yield from (point | dict(zip(sites, c, strict=True)) for c in product(*states))
            return
        outcomes = list(next(iter(world.tables.values())))
        for turn in range(most):
            # Most points of a sparse table are undefined, so start from one that can happen.
            outcome, seen, at = self.rng.choice(outcomes), set(), dict(point)
            for (key, position), options in zip(sites.items(), states, strict=True):
                stray = position in seen or turn % 2 and self.rng.random() * len(sites) < 1
                at[key] = self.rng.choice(options) if stray else options[outcome[position]]
                seen.add(position)
            yield at

    @cached_property
    def _unassumed(self) -> list[Key]:
        assumed = {key for instance in self.unrolling.assumed for key in instance.keys}
        return [key for key in self.unrolling.owners if key not in assumed]

    def _sites(self, recipe: Recipe, point: Point) -> Iterator[Site]:
        rng, valuation, centres = self.rng, self.valuation, self.targets.centres
        # Three states, at the mean and far to each side of it, allow any variance up to reach².
        reach = 0 if not centres else max(isqrt(int(max(valuation.numbers))), 1) + rng.randrange(4)
        for key, size in zip(self.unrolling.variables, recipe.sizes, strict=True):
            wished = []
            if key in centres:
                mean, indices = centres[key]
                centre = self.problem.evaluator.value(mean, point | indices)
                wished, size = [centre, centre - reach, centre + reach], max(size, 3)
            elif self.problem.generic:
                wished = valuation.generic_states(key, size, point, rng, recipe.varied)
            site = valuation.site(key, size, point, wished, rng if recipe.varied else None)
            yield valuation.narrowed(site, point) if recipe.narrow and rng.random() < 0.8 else site

    def _network(self, name: str, recipe: Recipe, sites: tuple[Site, ...]) -> list[Factor]:
        separations = self.structure.separations(name, without=recipe.loose)
        order = recipe.order or suggested_order(len(sites), separations)
        active = sum(1 << at for at, style in enumerate(recipe.styles) if style != "constant")
        near = neighbours(len(sites), separations)
        allowed = [mask & active if active >> at & 1 else 0 for at, mask in enumerate(near)]
        separations = [s for s in separations if s.left & active and s.right & active]
        self.problem.evaluator.spend(len(separations) * active.bit_count())
        parents = largest_graph(order, allowed, separations, self.rng)
        sizes = [len(site.states) for site in sites]
        return factorized(
            order, parents, sizes, recipe.styles, recipe.grain, self.rng, recipe.merge
        )

    def _read_off(self, world: World, point: Point) -> Point:
        """The point with each parameter that names a quantity, as in E[X] = μ, set to its value."""
        evaluator, found = self.problem.evaluator, {}
        evaluator.world = world
        for instance in self.structure.numerical:
            sides = instance.statement.args if instance.statement.head == "=" else ()
            for name, quantity in zip(sides, reversed(sides), strict=True):
                if isinstance(name, terms.Variable | terms.Member):
                    (key,) = evaluator.keys(name, instance.indices)
                    if key in self.unrolling.parameters:
                        value = evaluator.value(quantity, point | instance.indices)
                        found.setdefault(key, value if is_exact(value) else rational(value))
        return point | found
