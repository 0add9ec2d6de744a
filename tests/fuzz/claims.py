"""Random identities, made by sound rewrites under a random graph, and mutations of them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import networkx
from fuzz.formulas import Formula, Joint, P, Ratio, Summed, free, latex, places, ratio

NAMES = "abcuvwxyz"


@dataclass(frozen=True)
class Claim:
    """`true` says whether the sides agree on the positive tables of the graph."""

    left: Formula
    right: Formula
    assume: tuple[str, ...]
    true: bool

    @property
    def text(self) -> str:
        return f"{latex(self.left)} = {latex(self.right)}"

    def __str__(self) -> str:
        return " ;; ".join(self.assume) + " |- " + self.text


def random_claim(seed: int, sizes: tuple[int, int] = (3, 7), rewrites: int = 4) -> Claim:
    """An identity for an even seed, and for an odd one a mutation, which is usually false."""
    rng = Random(seed)
    names = rng.sample(NAMES, rng.randint(*sizes))
    graph = networkx.DiGraph()
    graph.add_nodes_from(names)
    density = rng.choice((0.3, 0.5, 0.7, 1))
    for at, child in enumerate(names):
        graph.add_edges_from((parent, child) for parent in names[:at] if rng.random() < density)
    assume = () if density == 1 else rng.choice((_factorization, _independences))(graph)
    writer = _Writer(graph, rng)
    left = right = ratio([writer.density() for _ in range(rng.choice((1, 1, 1, 2)))])
    while left == right:
        for _ in range(rng.randint(1, rewrites)):
            if rng.random() < 0.2:
                left = writer.changed(left, writer.rewrites)
            else:
                right = writer.changed(right, writer.rewrites)
    if seed % 2 == 0:
        return Claim(left, right, assume, true=True)
    right = writer.changed(right, writer.mutations)
    table = _generic_table(graph, rng)
    point = dict.fromkeys(names, 0)
    return Claim(left, right, assume, table.value(left, point) == table.value(right, point))


def _factorization(graph) -> tuple[str, ...]:
    factors = [P((name,), tuple(graph.predecessors(name))) for name in graph]
    return (f"{latex(P(tuple(graph)))} = {latex(ratio(factors))}",)


def _independences(graph) -> tuple[str, ...]:
    names, found = list(graph), []
    for at, name in enumerate(names):
        parents = list(graph.predecessors(name))
        if others := [other for other in names[:at] if other not in parents]:
            given = rf" \mid {', '.join(parents)}" if parents else ""
            found.append(rf"{name} \perp {', '.join(others)}{given}")
    return tuple(found)


def _generic_table(graph, rng: Random) -> Joint:
    """So irregular that two formulas agree on it only if they agree on all positive tables."""
    chances: dict[tuple, Fraction] = {}

    def chance(name: str, row: dict) -> Fraction:
        key = (name, *[row[parent] for parent in graph.predecessors(name)])
        one = chances.setdefault(key, Fraction(rng.randrange(1, 1000003), 1000003))
        return one if row[name] else 1 - one

    rows = [dict(zip(graph, bits, strict=True)) for bits in product((0, 1), repeat=len(graph))]
    return Joint([(row, prod(chance(name, row) for name in graph)) for row in rows])


class _Writer:
    """Each move takes a part and the names bound there, and gives a new part, or None."""

    def __init__(self, graph, rng: Random) -> None:
        self.graph, self.rng = graph, rng
        self.rewrites = [
            *(self.define, self.split, self.split, self.bayes, self.bayes, self.reorder),
            *(self.marginalize, self.total, self.total, self.drop, self.drop, self.drop),
            *(self.add, self.pull_out, self.push_in, self.exchange),
        ]
        self.mutations = [self.forget, self.forget, self.stray, self.swap, self.omit, self.unsum]

    def changed(self, formula: Formula, moves) -> Formula:
        while True:
            part, bound, put = self.rng.choice(list(places(formula)))
            if (new := self.rng.choice(moves)(part, bound)) not in (None, part):
                return put(new)

    def density(self) -> P:
        names = self.rng.sample(list(self.graph), self.rng.randint(1, len(self.graph)))
        cut = self.rng.choice((1, 1, self.rng.randint(1, len(names))))
        return P(tuple(names[:cut]), tuple(names[cut:]))

    def _parted(self, names, least: int = 1):
        """Some of the names, and at least that many others."""
        names = self.rng.sample(names, len(names))
        cut = self.rng.choice((1, self.rng.randint(1, len(names) - least)))
        return tuple(names[:cut]), tuple(names[cut:])

    def _other(self, part: Formula, bound=()) -> str | None:
        others = [name for name in self.graph if name not in {*free(part), *bound}]
        return self.rng.choice(others) if others else None

    def _separated(self, targets, others, given) -> bool:
        return networkx.is_d_separator(self.graph, set(targets), set(others), set(given))

    # Sound rewrites.

    def define(self, part, _bound):
        if isinstance(part, P) and part.given:
            moved, kept = (
                self._parted(part.given, 0) if self.rng.random() < 0.5 else (part.given, ())
            )
            return ratio([P(part.targets + moved, kept)], [P(moved, kept)])

    def split(self, part, _bound):
        if isinstance(part, P) and len(part.targets) > 1:
            first, second = self._parted(part.targets)
            return ratio([P(first, second + part.given), P(second, part.given)])

    def bayes(self, part, _bound):
        if isinstance(part, P) and part.given:
            moved, kept = self._parted(part.given, 0)
            return ratio([P(moved, part.targets + kept), P(part.targets, kept)], [P(moved, kept)])

    def marginalize(self, part, _bound):
        if isinstance(part, P) and (name := self._other(part)):
            return Summed(name, P((*part.targets, name), part.given))

    def total(self, part, _bound):
        if isinstance(part, P) and (name := self._other(part)):
            factors = [P(part.targets, (name, *part.given)), P((name,), part.given)]
            return Summed(name, ratio(factors))

    def drop(self, part, _bound):
        if isinstance(part, P) and part.given:
            dropped, kept = self._parted(part.given, 0)
            if self._separated(part.targets, dropped, kept):
                return P(part.targets, tuple(name for name in part.given if name in kept))

    def add(self, part, bound):
        name = self._other(part, bound)
        if isinstance(part, P) and name and self._separated(part.targets, [name], part.given):
            return P(part.targets, (*part.given, name))

    def reorder(self, part, _bound):
        if isinstance(part, Ratio):
            return replace(part, above=tuple(self.rng.sample(part.above, len(part.above))))

    def pull_out(self, part, _bound):
        if isinstance(part, Summed) and isinstance(body := part.body, Ratio):
            sides = body.above, body.below
            inner = [[f for f in side if part.name in free(f)] for side in sides]
            above, below = ([f for f in side if part.name not in free(f)] for side in sides)
            if inner[0]:
                return ratio([*above, Summed(part.name, ratio(*inner))], below)

    def push_in(self, part, _bound):
        last = part.above[-1] if isinstance(part, Ratio) and part.above else None
        if isinstance(last, Summed) and last.name not in free(Ratio(part.above[:-1], part.below)):
            return Summed(last.name, ratio([*part.above[:-1], last.body], part.below))

    def exchange(self, part, _bound):
        if isinstance(part, Summed) and isinstance(part.body, Summed):
            return Summed(part.body.name, Summed(part.name, part.body.body))

    # Slips.

    def forget(self, part, _bound):
        if isinstance(part, P) and part.given:
            lost = self.rng.choice(part.given)
            return P(part.targets, tuple(name for name in part.given if name != lost))

    def stray(self, part, _bound):
        if isinstance(part, P) and (name := self._other(part)):
            return P(part.targets, (*part.given, name))

    def swap(self, part, _bound):
        if isinstance(part, P):
            first, *rest = self.rng.sample(part.targets, len(part.targets))
            if part.given or rest:
                return P((*part.given[:1], *rest), (first, *part.given[1:]))

    def omit(self, part, _bound):
        if isinstance(part, Ratio):
            return ratio(part.above, part.below[1:]) if part.below else ratio(part.above[1:])

    def unsum(self, part, _bound):
        if isinstance(part, Summed):
            name = self.rng.choice(list(self.graph))
            return part.body if name == part.name else Summed(name, part.body)
