"""Candidate worlds for one unrolling of a problem, the plainest first."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from random import Random

from bayesteps import terms
from bayesteps.assumptions import core
from bayesteps.semantics.arithmetic import Unsure, is_exact, power, rational
from bayesteps.semantics.evaluator import Key, Point
from bayesteps.semantics.factors import Factor, factorised, joint
from bayesteps.semantics.fitting import SLACK, Target, as_equation, fitted, residual
from bayesteps.semantics.graphs import largest_graph, neighbours, suggested_order
from bayesteps.semantics.problem import Instance, Unrolling, is_random
from bayesteps.semantics.structure import Structure
from bayesteps.semantics.valuation import Valuation
from bayesteps.semantics.world import Site, World

PLAIN = 4  # so many attempts use two states and the smallest weights
POSITIVE = 12  # and so many keep every weight positive
FEW_SITES = 6  # with more, most are held constant
OPPOSITE = {"≤": ">", "≥": "<", "<": "≥", ">": "≤", "≠": "="}


class Search:
    def __init__(self, unrolling: Unrolling, seed: int = 0) -> None:
        self.unrolling, self.problem = unrolling, unrolling.problem
        self.valuation, self.structure = Valuation(unrolling), Structure(unrolling)
        self.rng, self.attempts = Random(seed), 0
        self._targets: dict[int, list[Target]] = {}

    def draw(self, zeros: bool = False) -> tuple[World, Point]:
        """The next world and point, which may yet fail an assumption. Raises `Unsure` for none."""
        attempt, rng = self.attempts + POSITIVE * zeros, self.rng
        self.attempts += 1
        varied = attempt >= PLAIN and rng.random() < 0.6
        point = self.valuation.parameters(rng, varied)
        styles = self._styles(attempt)
        sites = self._sites(attempt, styles, point, varied)
        point = self.valuation.values({site.key: site for site in sites}, point, rng)
        loose = self._loosened() if attempt >= PLAIN and rng.random() < 0.4 else []
        networks = {
            name: self._network(name, attempt, sites, styles, loose)
            for name in self.problem.distributions
        }
        start = {(0,) * len(sites): 1}
        tables = {name: joint(factors, start) for name, factors in networks.items()}
        world = World(sites, tables, seed=attempt)
        self.problem.evaluator.calls.clear()
        self.problem.evaluator.spend(20 + 2 * len(sites) + sum(map(len, tables.values())))
        targets = [t for i in (*self._stated, *loose) for t in self._targets_of(i)]
        if attempt >= PLAIN and rng.random() < 0.4:
            targets += self._against_claim
        if not targets:
            return world, point
        if attempt % 2 == 0:
            point = self._read_off(world, point)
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

    def _styles(self, attempt: int) -> list[str]:
        rng, size = self.rng, self.structure.size
        mixes = [["plain"], ["skewed"], ["plain", "skewed"]]
        if attempt >= POSITIVE:
            mixes += [["sparse"], ["parity"], ["plain", "parity"], ["plain", "sparse", "parity"]]
        styles = rng.choices(["plain"] if attempt < PLAIN + 2 else rng.choice(mixes), k=size)
        if size <= FEW_SITES or size <= FEW_SITES + 3 and attempt % 3 == 2:
            return styles
        seeds, active = self.structure.focus(rng)
        others = [site for site in range(size) if active >> site & 1 and site not in seeds]
        rng.shuffle(others)
        for site in others[max(FEW_SITES - len(seeds), 0) :]:
            styles[site] = "parity"
        return [style if active >> site & 1 else "constant" for site, style in enumerate(styles)]

    def _sites(
        self, attempt: int, styles: list[str], point: Point, varied: bool
    ) -> tuple[Site, ...]:
        rng, valuation = self.rng, self.valuation
        sizes = [1 if style == "constant" else 2 for style in styles]
        if attempt == PLAIN or attempt > PLAIN and rng.random() < 0.4:
            for at in rng.sample(range(len(sizes)), len(sizes)):
                if sizes[at] > 1 and prod(sizes) <= 54 and (attempt == PLAIN or rng.random() < 0.7):
                    sizes[at] = 3 if attempt < POSITIVE or rng.random() < 0.85 else 4
        sites = [
            valuation.site(key, size, point, rng, varied)
            for key, size in zip(self.unrolling.variables, sizes, strict=True)
        ]
        narrow = attempt > PLAIN and attempt % 3 == 2
        return tuple(valuation.narrowed(s) if narrow and rng.random() < 0.8 else s for s in sites)

    def _network(
        self,
        name: str,
        attempt: int,
        sites: tuple[Site, ...],
        styles: list[str],
        loose: list[Instance],
    ) -> list[Factor]:
        rng, size = self.rng, len(sites)
        separations = self.structure.separations(name, without=loose)
        active = sum(1 << at for at, style in enumerate(styles) if style != "constant")
        order = suggested_order(size, separations)
        if attempt % 2 and attempt > 1 and (size <= FEW_SITES or attempt % 4 == 3):
            order = rng.sample(order, size) if attempt > 3 else order[::-1]
        allowed = [
            near & active * (active >> at & 1)
            for at, near in enumerate(neighbours(size, separations))
        ]
        separations = [s for s in separations if s.left & active and s.right & active]
        self.problem.evaluator.spend(len(separations) * active.bit_count())
        parents = largest_graph(order, allowed, separations, rng)
        grain = 3 + attempt // 2 if attempt < PLAIN else rng.choice((4, 5, 5, 10))
        sizes = [len(site.states) for site in sites]
        merge = attempt < 2 or rng.random() < 0.5
        return factorised(order, parents, sizes, styles, grain, rng, merge)

    def _loosened(self) -> list[Instance]:
        """Some independences, to be met by solving for them and not by the graph."""
        graphical = [instance for instance, _, _ in self.structure.graphical]
        if self.structure.size > FEW_SITES:
            return []
        share = self.rng.choice((0.5, 1))
        return [i for i in graphical if len(i.densities) <= 3 and self.rng.random() < share]

    @cached_property
    def _stated(self) -> list[Instance]:
        """What no graph secures. A table without zeros needs no solving for."""
        linked = [
            replace(i, statement=terms.equal(terms.Density(name, terms.Group(i.statement), ()), 1))
            for i in self.unrolling.assumed
            if not i.densities and not isinstance(core(i.statement), terms.Independent)
            if sum(map(is_random, i.keys)) > 1
            for name in self.problem.distributions
        ]
        return linked + [i for i in self.structure.numerical if not _is_positivity(i.statement)]

    @cached_property
    def _against_claim(self) -> list[Target]:
        claim = self.unrolling.claim
        if not claim or claim.statement.head not in OPPOSITE:
            return []
        opposite = terms.Relation(OPPOSITE[claim.statement.head], *claim.statement.args)
        return self._as_targets(replace(claim, statement=opposite))

    def _targets_of(self, instance: Instance) -> list[Target]:
        if id(instance) not in self._targets:
            self._targets[id(instance)] = self._as_targets(instance)
        return self._targets[id(instance)]

    def _as_targets(self, instance: Instance) -> list[Target]:
        statement, over = instance.statement, ()
        if isinstance(statement, terms.Independent):
            statement = as_equation(statement)
        if isinstance(statement, terms.Every):
            statement, over = statement.body, statement.over
        names = [node.head for node in statement.walk() if isinstance(node, terms.Density)]
        if not isinstance(statement, terms.Relation) or statement.head not in SLACK or not names:
            return []
        sites = frozenset(self.structure.positions[key] for key in instance.keys if is_random(key))
        target = residual(statement), statement.head, over, instance.indices, max(names), sites
        return [Target(*target)]

    def _read_off(self, world: World, point: Point) -> Point:
        """The point with each parameter that names a quantity, as in E[X] = μ, set to its value."""
        evaluator, found = self.problem.evaluator, {}
        evaluator.world = world
        for instance in self.structure.numerical:
            sides = instance.statement.args if instance.statement.head == "=" else ()
            for name, quantity in zip(sides, reversed(sides), strict=True):
                squared = isinstance(name, terms.Power) and name.exponent == terms.Number(2)
                name = name.args[0] if squared else name
                if isinstance(name, terms.Variable | terms.Member):
                    (key,) = evaluator.keys(name, instance.indices)
                    if key in self.unrolling.parameters:
                        value = evaluator.value(quantity, point | instance.indices)
                        value = power(value, rational(0.5)) if squared else value
                        if not is_exact(value):
                            raise Unsure
                        found.setdefault(key, value)
        return point | found


def _is_positivity(statement: terms.Term) -> bool:
    inner = core(statement)
    return (
        inner.head in ("<", ">")
        and terms.ZERO in inner.args
        and (any(isinstance(side, terms.Density) for side in inner.args))
    )
