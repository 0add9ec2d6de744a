"""What the assumptions say of the graph, and which variables a claim turns on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from bayesteps import terms
from bayesteps.assumptions import core
from bayesteps.semantics.evaluator import Point
from bayesteps.semantics.tables.graphs import Separation, connected, members, neighbours
from bayesteps.semantics.tables.problem import Instance, Unrolling, factors_of
from bayesteps.terms.term import cached_property


class Structure:
    """Sets of variables are bit masks of their positions in `unrolling.variables`."""

    def __init__(self, unrolling: Unrolling) -> None:
        self.unrolling = unrolling
        self.size = len(unrolling.variables)
        self.positions = {key: at for at, key in enumerate(unrolling.variables)}
        # For each assumption that a graph can secure, its distribution and its separations.
        self.graphical: list[tuple[Instance, str, list[Separation]]] = []
        self.numerical: list[Instance] = []
        for instance in unrolling.assumed:
            if found := self._separations(instance):
                self.graphical.append((instance, *found))
            elif terms.Density in instance.statement.kinds:
                self.numerical.append(instance)

    def mask(self, items: Iterable[terms.Term], point: Point) -> int:
        """The variables and events that those arguments are about."""
        found = 0
        for item in items:
            item = item.args[0] if isinstance(item, terms.Takes) else item
            if isinstance(terms.base_of(terms.base_of(item)), terms.Random | terms.Event):
                for key in self.unrolling.problem.evaluator.keys(item, point):
                    found |= 1 << self.positions[key]
            else:
                found |= self.mask(item.args[isinstance(item, terms.Named) :], point)
        return found

    def _separations(self, instance: Instance) -> tuple[str, list[Separation]] | None:
        statement, point = core(instance.statement), instance.indices
        if isinstance(statement, terms.Independent):
            left, right, given = (self.mask(group.args, point) for group in statement.args)
            return statement.head, [Separation(left, right, given)]
        if not (sides := factors_of(statement)) or len({d.head for d, _ in instance.densities}) > 1:
            return None
        whole = sides[0]
        rest, known = self.mask(whole.targets, point), self.mask(whole.given, point)
        factors = [
            (self.mask(density.targets, at), self.mask(density.given, at))
            for density, at in instance.densities
        ]
        factors.remove((rest, known))
        if len(factors) == 1 and known & ~factors[0][1] == 0:  # p(x | y) = p(x | y, z)
            known, factors = factors[0][1], [(factors[0][0], known)]
        found: list[Separation] = []
        while ready := [f for f in factors if not f[0] & ~rest and not f[1] & ~known]:
            targets, given = ready[0]
            found.append(Separation(targets, known & ~given, given))
            factors.remove(ready[0])
            rest, known = rest & ~targets, known | targets
        chain = isinstance(instance.statement, terms.Every) and len(instance.densities) > 2
        says = chain or any(separation.right for separation in found)
        return (whole.head, found) if says and not factors and not rest else None

    @cached_property
    def solvable(self) -> list[Instance]:
        """The independences that are few enough equations to be solved for."""
        return [
            instance
            for instance, _, _ in self.graphical
            if len(instance.densities) <= 3 or not isinstance(instance.statement, terms.Every)
        ]

    def separations(self, distribution: str, without: Iterable[Instance] = ()) -> list[Separation]:
        skipped = set(map(id, without))
        return [
            *dict.fromkeys(
                separation
                for instance, head, found in self.graphical
                if head == distribution and id(instance) not in skipped
                for separation in found
            )
        ]

    @cached_property
    def _skeleton(self) -> list[int]:
        return neighbours(self.size, self.separations("p"))

    def _sets(self, instance: Instance) -> Iterator[int]:
        """The sets of variables whose marginals a statement is made of."""
        for density, point in instance.densities:
            yield self.mask(density.arguments, point)
            yield self.mask(density.given, point)
        if isinstance(statement := instance.statement, terms.Independent):
            yield from (self.mask(group.args, instance.indices) for group in statement.args)

    @cached_property
    def _roles(self) -> list[list[list[int]]]:
        """Ways to group the variables by the marginals that they are in, once pairs cancel."""
        claim = [*self._sets(self.unrolling.claim)] if self.unrolling.claim else []
        assumed = [mask for instance, _, _ in self.graphical for mask in self._sets(instance)]
        views = [
            [m for m, n in Counter(sets).items() if n % 2] for sets in (claim, claim + assumed)
        ]
        found: list[list[list[int]]] = []
        for sets in (*views, claim):
            groups: dict[tuple[int, ...], list[int]] = {}
            for node in range(self.size):
                groups.setdefault(tuple(mask >> node & 1 for mask in sets), []).append(node)
            found.append([nodes for role, nodes in groups.items() if any(role)])
        return sorted(filter(None, found), key=len) or [[[*range(self.size)]]]

    def focus(self, rng: Random) -> tuple[list[int], int]:
        """A few variables that may matter to the claim, and those with the paths between them."""
        roles = self._roles[rng.choice((0, 0, -1, len(self._roles) // 2))]
        seeds = [rng.choice(nodes) for nodes in rng.sample(roles, min(len(roles), 4))]
        if rng.random() < 0.5:
            del seeds[rng.randint(1, 3) :]
            while len(seeds) < 5 and (near := [*members(self._skeleton[rng.choice(seeds)])]):
                seeds.append(rng.choice(near))
        elif rng.random() < 0.5:
            seeds.append(rng.randrange(self.size))
        for instance in self.numerical:
            if not isinstance(instance.statement, terms.Every):
                seeds += [self.positions[key] for key in instance.keys if key in self.positions]
        return [*dict.fromkeys(seeds)], connected(seeds, self._skeleton, rng)
