"""Exact solutions of linear equations in non-negative unknowns."""

from collections.abc import Sequence
from random import Random

from flint import fmpq


def corners(equations: Sequence[Sequence[fmpq]], count: int, rng: Random) -> list[list[fmpq]]:
    """Up to `count` random corners of {x ≥ 0 : A x = b}. An equation is a row of A, then b."""
    rows = [[-entry for entry in row] if row[-1] < 0 else list(row) for row in equations]
    size = len(rows[0]) - 1
    basis = [size + at for at in range(len(rows))]  # an artificial unknown for each row
    cost = [-sum(column, fmpq(0)) for column in zip(*rows, strict=True)]
    if _minimize(rows, basis, cost)[-1]:
        return []
    for at, row in enumerate(rows):
        column = next((j for j in range(size) if row[j]), None)
        if basis[at] >= size and column is not None:
            _pivot(rows, at, column)
            basis[at] = column
    found: list[list[fmpq]] = []
    for _ in range(count):
        # Reward the unknowns that were zero at every corner so far, so the mean is inside.
        cost = [fmpq(-rng.randint(0, 9) - 50 * all(not x[j] for x in found)) for j in range(size)]
        cost.append(fmpq(0))
        for row, column in zip(rows, basis, strict=True):
            if column < size:
                cost = _less(cost, cost[column], row)
        _minimize(rows, basis, cost)
        values = {column: row[-1] for row, column in zip(rows, basis, strict=True)}
        corner = [values.get(j, fmpq(0)) for j in range(size)]
        if len(found) > 1 and all(any(x[j] for x in found) for j in range(size) if corner[j]):
            break
        found.append(corner)
    return found


def _minimize(rows: list[list[fmpq]], basis: list[int], cost: list[fmpq]) -> list[fmpq]:
    """Pivot by Bland's rule, which cannot cycle, and return the reduced costs."""
    while (column := next((j for j, c in enumerate(cost[:-1]) if c < 0), None)) is not None:
        limits = [(r[-1] / r[column], basis[at], at) for at, r in enumerate(rows) if r[column] > 0]
        if not limits:
            break
        at = min(limits)[2]
        _pivot(rows, at, column)
        basis[at], cost = column, _less(cost, cost[column], rows[at])
    return cost


def _pivot(rows: list[list[fmpq]], at: int, column: int) -> None:
    unit = [entry / rows[at][column] for entry in rows[at]]
    rows[:] = [unit if k == at else _less(row, row[column], unit) for k, row in enumerate(rows)]


def _less(row: list[fmpq], factor: fmpq, other: list[fmpq]) -> list[fmpq]:
    return [a - factor * b if b else a for a, b in zip(row, other, strict=True)] if factor else row
