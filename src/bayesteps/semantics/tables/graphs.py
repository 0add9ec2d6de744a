"""Directed graphs on which any table has given independences. Sets of nodes are bit masks.

Nothing here is trusted: the evaluator confirms each independence on the table itself.
"""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import NamedTuple


class Separation(NamedTuple):
    left: int
    right: int
    given: int


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def neighbours(size: int, separations: Sequence[Separation]) -> list[int]:
    """For each node, those that no statement separates from it."""
    found = [(1 << size) - 1 ^ 1 << node for node in range(size)]
    for left, right, given in separations:
        for near, far in ((left, right), (right, left)):
            for node in members(near & ~given):
                found[node] &= ~(far & ~given)
    return found


def suggested_order(size: int, separations: Sequence[Separation]) -> list[int]:
    """Conditions before what they screen off, as in a factorization."""
    if not separations:
        return list(range(size))
    earlier = dict.fromkeys(range(size), 0)
    for left, right, given in separations:
        for node in members(left & ~given):
            earlier[node] |= (right | given) & ~left
    try:
        return list(TopologicalSorter({n: members(m) for n, m in earlier.items()}).static_order())
    except CycleError:
        return list(range(size))


def largest_graph(
    order: Sequence[int], allowed: Sequence[int], separations: Sequence[Separation], rng: Random
) -> list[int]:
    """The parents of each node, with as many of the allowed edges as keep the separations."""
    parents, seen = [0] * len(allowed), 0
    for node in order:
        parents[node], seen = allowed[node] & seen, seen | 1 << node
    broken = [s for s in separations if not _separated(parents, s)]
    if not broken:
        return parents
    edges = [(node, parent) for node in order for parent in members(parents[node])]
    rng.shuffle(edges)
    parents = [0] * len(allowed)
    for node, parent in edges:
        parents[node] |= 1 << parent
        if not all(_separated(parents, s) for s in broken):
            parents[node] ^= 1 << parent
    return parents


def _separated(parents: Sequence[int], separation: Separation) -> bool:
    """Separation in the moral graph of the ancestors, which is d-separation."""
    left, right, given = separation
    families: list[int] = []
    ancestors = frontier = left | right | given
    while frontier:
        above = 0
        for node in members(frontier):
            if parents[node]:
                above |= parents[node]
                families.append((parents[node] | 1 << node) & ~given)
        frontier, ancestors = above & ~ancestors, ancestors | above
    reached, before = left & ~given, 0
    while reached != before and not reached & right:
        before = reached
        for family in families:
            if family & reached:
                reached |= family
        families.reverse()
    return not reached & right


def connected(seeds: Sequence[int], allowed: Sequence[int], rng: Random) -> int:
    """The seeds, with a shortest path from each to those before it where there is one."""
    chosen = 0
    for seed in seeds:
        paths, queue = {seed: 1 << seed}, [seed]
        for node in queue:
            if chosen >> node & 1:
                chosen |= paths[node]
                break
            onward = [other for other in members(allowed[node]) if other not in paths]
            rng.shuffle(onward)
            paths.update({other: paths[node] | 1 << other for other in onward})
            queue += onward
        chosen |= 1 << seed
    return chosen
