"""A finite world: a few values for each variable, and a joint table for each distribution."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import prod
from operator import itemgetter
from typing import Literal, NamedTuple
from zlib import crc32

from flint import fmpq

from bayesteps.semantics.arithmetic import Value
from bayesteps.semantics.evaluator import Key, root_of
from bayesteps.terms.term import cached_property

Outcome = tuple[int, ...]  # for each site, the position of its state
Rows = dict[Outcome, int]  # the outcomes that can happen, with their weights
Extent = Literal["whole", "part", "unstated"]


class Site(NamedTuple):
    """One scalar variable, or an event as a variable that is 1 where it happens.

    The `extent` says how the states compare with the range that the problem gives the variable:
    they are the "whole" of it, or a "part" that holds all the mass, or it is "unstated".
    """

    key: Key
    states: tuple[Value, ...]
    extent: Extent = "unstated"
    discrete: bool = False  # neither, if the problem does not say
    continuous: bool = False
    width: fmpq = fmpq(1)  # a density is a mass over this

    @property
    def beyond(self) -> fmpq:
        """A value with no mass, which stands for those that a "part" leaves out."""
        return max([x for x in self.states if type(x) is fmpq], default=fmpq(0)) + 1


@dataclass(frozen=True)
class World:
    sites: tuple[Site, ...]
    tables: Mapping[str, Rows]
    seed: int = 0  # picks the arbitrary functions
    tilted: tuple[int, Mapping[str, Rows]] | None = None  # a site, and the tables that show it

    @cached_property
    def positions(self) -> dict[Key, int]:
        return {site.key: at for at, site in enumerate(self.sites)}

    @cached_property
    def places(self) -> dict[Key, tuple[int, tuple[Value, ...]]]:
        return {site.key: (at, site.states) for at, site in enumerate(self.sites)}

    @property
    def positive(self) -> bool:
        cells = prod(len(site.states) for site in self.sites)
        return all(len(rows) == cells for rows in self.tables.values())

    @cached_property
    def widened(self) -> bool:
        return any(site.width != 1 for site in self.sites)

    @cached_property
    def continuous(self) -> frozenset[str]:
        """The names of the continuous variables."""
        return frozenset(root_of(site.key) for site in self.sites if site.continuous)

    @cached_property
    def _marginals(self) -> dict[tuple[str, tuple[int, ...]], Rows]:
        return {}

    def rows(self, distribution: str, positions: Collection[int]) -> Rows:
        shown = self.tilted and self.tilted[0] in positions
        return (self.tilted[1] if self.tilted and shown else self.tables)[distribution]

    def beside(self, site: Site, state: fmpq, step: fmpq) -> "World":
        """The world with a new state a step from that one, whose weights differ in proportion.

        Like any one value of a continuous variable, it adds nothing to the others' marginals.
        """
        at, near, p, q = (
            self.positions[site.key],
            site.states.index(state),
            int(step.p),
            int(step.q),
        )
        tables = {name: {o: w * q for o, w in rows.items()} for name, rows in self.tables.items()}
        more = {name: dict(rows) for name, rows in tables.items()}
        for name, rows in self.tables.items():
            for outcome, weight in rows.items():
                if outcome[at] == near:
                    tilt = crc32(repr((self.seed, name, outcome)).encode()) % 9 - 4
                    moved = (*outcome[:at], len(site.states), *outcome[at + 1 :])
                    more[name][moved] = weight * (q + p * tilt)
        wider = site._replace(states=(*site.states, state + step))
        return World(
            (*self.sites[:at], wider, *self.sites[at + 1 :]), tables, self.seed, (at, more)
        )

    def marginal(self, distribution: str, positions: tuple[int, ...]) -> Rows:
        """The weights of the outcomes of the sites at those positions."""
        if (found := self._marginals.get((distribution, positions))) is None:
            found = self._marginals[distribution, positions] = {}
            pick = projection(positions)
            for outcome, weight in self.rows(distribution, positions).items():
                part = pick(outcome)
                found[part] = found.get(part, 0) + weight
        return found

    def values(self, outcome: Outcome) -> dict[Key, Value]:
        return {site.key: site.states[at] for site, at in zip(self.sites, outcome, strict=True)}


def projection(positions: tuple[int, ...]) -> Callable[[Outcome], Outcome]:
    """The function that keeps those positions of an outcome."""
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))
