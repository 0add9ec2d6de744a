"""Exact linear programming over the masses of atoms, with the multipliers that prove a bound."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

Vector = Sequence[Fraction | int]


class Maximum(NamedTuple):
    """value · unit - objective - Σ multiplier · row is nowhere negative."""

    value: Fraction
    multipliers: list[Fraction]
    point: dict[int, Fraction]  # the masses that are not zero


class Program:
    """The masses x ≥ 0 with unit · x = 1, and row · x = 0 or, for a loose row, row · x ≥ 0.

    The tableau holds integers over one denominator. Its columns are the atoms, a slack for each
    loose row, an artificial for each row, and the right-hand side.
    """

    def __init__(self, rows: Sequence[Vector], loose: Sequence[bool], unit: Vector) -> None:
        self.size, count = len(unit), len(rows) + 1
        slacks = [at for at, is_loose in enumerate(loose) if is_loose]
        self.width = self.size + len(slacks)
        self.scales = [lcm(*[entry.denominator for entry in row]) for row in (*rows, unit)]
        self.rows = [
            [int(entry * scale) for entry in row]
            + [-(at == slack) for slack in slacks]
            + [int(at == other) for other in range(count)]
            + [scale * (at == count - 1)]
            for at, (row, scale) in enumerate(zip((*rows, unit), self.scales, strict=True))
        ]
        self.basis, self.denominator = [self.width + at for at in range(count)], 1
        gap = self._climb([0] * self.width + [-1] * count)
        self.feasible = gap is not None and gap[-1] == 0
        for at in range(count if self.feasible else 0):
            column = next((j for j in range(self.width) if self.rows[at][j]), None)
            if self.basis[at] >= self.width and column is not None:
                self._pivot(at, column)

    def maximum(self, objective: Vector) -> Maximum | None:
        """None if there is no such x, or no bound. It starts from the corner last reached."""
        scale = lcm(*[entry.denominator for entry in objective])
        gains = [int(entry * scale) for entry in objective]
        gains += [0] * (self.width + len(self.rows) - self.size)
        if not self.feasible or (costs := self._climb(gains)) is None:
            return None
        below = scale * self.denominator
        duals = zip(costs[self.width :], self.scales[:-1], strict=False)
        point = {
            column: Fraction(row[-1], self.denominator)
            for column, row in zip(self.basis, self.rows, strict=True)
            if column < self.size and row[-1]
        }
        return Maximum(
            Fraction(costs[-1], below), [Fraction(-y * s, below) for y, s in duals], point
        )

    def _climb(self, gains: list[int]) -> list[int] | None:
        """The reduced costs at the best corner. Bland's rule cannot cycle."""
        costs = [-gain * self.denominator for gain in gains] + [0]
        for column, row in zip(self.basis, self.rows, strict=True):
            if gain := gains[column]:
                costs = [cost + gain * entry for cost, entry in zip(costs, row, strict=True)]
        while (column := next((j for j in range(self.width) if costs[j] < 0), None)) is not None:
            limits = [
                (row[-1] and Fraction(row[-1], row[column]), self.basis[at], at)
                for at, row in enumerate(self.rows)
                if row[column] > 0
            ]
            if not limits:
                return None
            at = min(limits)[2]
            costs = self._reduced(costs, self.rows[at], column)
            self._pivot(at, column)
        return costs

    def _reduced(self, row: list[int], pivot: list[int], column: int) -> list[int]:
        new, old, factor = pivot[column], self.denominator, row[column]
        return [(new * a - factor * b) // old for a, b in zip(row, pivot, strict=True)]

    def _pivot(self, at: int, column: int) -> None:
        pivot = self.rows[at] if self.rows[at][column] > 0 else [-entry for entry in self.rows[at]]
        self.rows = [
            pivot if other == at else self._reduced(row, pivot, column)
            for other, row in enumerate(self.rows)
        ]
        self.basis[at], self.denominator = column, pivot[column]
