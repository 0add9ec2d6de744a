"""A finite world: a few values for each variable, and a joint table for each distribution."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from operator import itemgetter
from typing import Literal

from flint import fmpq

from bayesteps.semantics.arithmetic import Value
from bayesteps.semantics.evaluator import Key, root_of

Outcome = tuple[int, ...]  # for each site, the position of its state
Rows = dict[Outcome, int]  # the outcomes that can happen, with their weights
Extent = Literal["whole", "part", "unstated"]


@dataclass(frozen=True)
class Site:
    """One scalar variable, or an event as a variable that is 1 where it happens.

    The `extent` says how the states compare with the range that the problem gives the variable:
    they are the "whole" of it, or a "part" that holds all the mass, or it is "unstated".
    """

    key: Key
    states: tuple[Value, ...]
    extent: Extent = "unstated"
    discrete: bool = False  # neither, if the problem does not say
    continuous: bool = False
    width: fmpq = field(default_factory=lambda: fmpq(1))  # a density is a mass over this


@dataclass(frozen=True)
class World:
    sites: tuple[Site, ...]
    tables: Mapping[str, Rows]
    seed: int = 0  # picks the arbitrary functions

    @cached_property
    def positions(self) -> dict[Key, int]:
        return {site.key: at for at, site in enumerate(self.sites)}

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

    def marginal(self, distribution: str, positions: tuple[int, ...]) -> Rows:
        """The weights of the outcomes of the sites at those positions."""
        if (found := self._marginals.get((distribution, positions))) is None:
            found = self._marginals[distribution, positions] = {}
            pick = projection(positions)
            for outcome, weight in self.tables[distribution].items():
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
