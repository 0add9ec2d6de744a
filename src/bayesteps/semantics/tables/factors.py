"""A joint table as a product of conditional tables, each drawn in one of a few styles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import gcd, lcm
from random import Random

from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.tables.graphs import members
from bayesteps.semantics.tables.world import Outcome, Rows

MOST_ROWS = 600
MOST_CELLS = 64  # of one conditional table's row


@dataclass
class Factor:
    """The weights of the `cells` of some sites, for each outcome of their parents.

    Styles: "plain" is small positive weights, "skewed" very unequal ones, "sparse" has zeros,
    "parity" is the sum of the parents (so a copy, of one), and "constant" is the first state.
    """

    sites: tuple[int, ...]
    parents: tuple[int, ...]
    cells: list[Outcome]
    style: str
    grain: int  # plain rows have about this denominator
    rng: Random
    rows: dict[Outcome, list[int]] = field(default_factory=dict)

    def row(self, condition: Outcome) -> list[int]:
        """A row is drawn when it is first needed, since most outcomes of many parents never are."""
        if condition not in self.rows:
            row = self._draw(condition)
            if self.style == "plain" and len(self.rows) == 1 and row in self.rows.values():
                row = row[1:] + row[:1]  # or the parents would have no effect
            self.rows[condition] = row
        return self.rows[condition]

    def _draw(self, condition: Outcome) -> list[int]:
        size, rng = len(self.cells), self.rng
        if self.style == "constant" or self.style == "parity" and condition:
            chosen = sum(condition) % size if self.style == "parity" else 0
            return [int(at == chosen) for at in range(size)]
        if self.style == "parity":
            return [1] * size
        if self.style == "plain" and self.parents:
            total = size + self.grain - 2
            return [
                b - a
                for a, b in pairwise([0, *sorted(rng.sample(range(1, total), size - 1)), total])
            ]
        choices = {"skewed": (1, 1, 3, 9, 30), "sparse": (0, 0, 1, 1, 2)}.get(self.style)
        row = rng.choices(choices or range(1, self.grain), k=size)
        if self.style == "plain" and len(set(row)) == 1 < size:
            row = rng.sample([2] + [1] * (size - 1), size)
        return row if any(row) else self._draw(condition)


def factorized(
    order: Sequence[int],
    parents: Sequence[int],
    sizes: Sequence[int],
    styles: Sequence[str],
    grain: int,
    rng: Random,
    merge: bool,
) -> list[Factor]:
    """A factor for each site, or with `merge` for each run of sites that no independence parts."""
    factors: list[Factor] = []
    for site in order:
        above = tuple(members(parents[site]))
        cells = [(state,) for state in range(sizes[site])]
        last = factors[-1] if factors and merge else None
        if (
            last
            and last.style == styles[site] not in ("parity", "constant")
            and set(above) == {*last.parents, *last.sites}
            and len(last.cells) * len(cells) <= MOST_CELLS
        ):
            last.sites += (site,)
            last.cells = [a + b for a, b in product(last.cells, cells)]
        else:
            style = styles[site]
            if style == "copy":
                style, above = "parity", tuple(rng.sample(above, min(len(above), 1)))
            elif style == "parity" and len(above) > 1 and rng.random() < 0.5:
                above = tuple(rng.sample(above, rng.randint(1, 2)))
            factors.append(Factor((site,), above, cells, style, grain, rng))
    return factors


def joint(factors: Sequence[Factor], start: Rows) -> Rows:
    """The table `start`, extended by the factors. A site is at its first state until then."""
    rows = start
    for factor in factors:
        if factor.style == "constant" and not factor.rows or len(factor.cells) == 1:
            continue
        drawn = {o: factor.row(tuple([o[parent] for parent in factor.parents])) for o in rows}
        scale = lcm(*map(sum, drawn.values()))
        extended: Rows = {}
        for outcome, row in drawn.items():
            states, weight = list(outcome), rows[outcome] * (scale // sum(row))
            for cell, share in zip(factor.cells, row, strict=True):
                if share:
                    for site, state in zip(factor.sites, cell, strict=True):
                        states[site] = state
                    extended[tuple(states)] = weight * share
        if len(rows := extended) > MOST_ROWS:
            raise Unsure
    return reduced(rows)


def reduced(rows: Rows) -> Rows:
    unit = gcd(*rows.values())
    return rows if unit == 1 else {outcome: weight // unit for outcome, weight in rows.items()}
