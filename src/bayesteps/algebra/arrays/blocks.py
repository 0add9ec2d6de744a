"""Arithmetic on matrices that are written out, entry by entry or block by block."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import Unsupported
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Matrix,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Term,
    Times,
    plus,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

Grid = list[list[Term]]
MAX_SIDE = 5  # of a determinant that is written out


def grid(term: Term, context: Context) -> Grid:
    """The blocks of a term. Raises `Unsupported` unless those of its parts line up."""
    if Matrix not in term.kinds:
        if isinstance(term, Call) and term.head == "identity" and type(term.args[0]) is Number:
            side = range(min(int(term.args[0].head), MAX_SIDE + 1))
            if len(side) <= MAX_SIDE:
                return [[ONE if row == column else ZERO for column in side] for row in side]
        return [[term]]
    match term:
        case Matrix():
            return [list(row.args) for row in term.args]
        case Named(_, inner):
            return grid(inner, context)
        case Minus(inner):
            return [
                [cell if cell == ZERO else -cell for cell in row] for row in grid(inner, context)
            ]
        case Over(above, below) if context.is_scalar(below):
            return _product([[1 / below]], grid(above, context), context)
        case Call("transpose", (inner,)):
            columns = zip(*grid(inner, context), strict=True)
            return [[c if c == ZERO else Call("transpose", c) for c in line] for line in columns]
        case Plus():
            grids = [grid(arg, context) for arg in term.args if arg != ZERO]
            if all(lined_up(grids[0], other, context) for other in grids):
                rows = zip(*grids, strict=True)
                return [[_sum(cells) for cells in zip(*row, strict=True)] for row in rows]
        case Times():
            grids = [grid(arg, context) for arg in term.args]
            return reduce(lambda left, right: _product(left, right, context), grids)
        case Power(Power(base, one), other) if one == other == Minus(ONE):
            if context.holds(Relation("≻", base, ZERO)):
                return grid(base, context)
        case Power(base, e) if e == Minus(ONE):
            return _inverse(grid(base, context), context)
        case Power(base, Number(value)) if value in (2, 3, 4):
            return grid(Times(*[base] * int(value)), context)
        case _ if context.is_scalar(term):
            return [[term]]
    raise Unsupported


def _sum(cells: Iterable[Term]) -> Term:
    return plus(*[cell for cell in cells if cell != ZERO])


def lined_up(one: Grid, other: Grid, context: Context) -> bool:
    return _sizes(one, context) == _sizes(other, context)


def _sizes(blocks: Grid, context: Context) -> list[list[Term]]:
    """The heights of the rows, and the widths of the columns."""
    of = context.scope.shapes.of
    return [
        [next((of(cell)[side] for cell in line if cell != ZERO), ONE) for line in lines]
        for side, lines in enumerate((blocks, zip(*blocks, strict=True)))
    ]


def _product(left: Grid, right: Grid, context: Context) -> Grid:
    def times(a: Term, b: Term) -> Term:
        return ZERO if ZERO in (a, b) else Times(a, b)

    for number, other in ((left, right), (right, left)):
        if len(number) == 1 == len(number[0]) and context.is_scalar(number[0][0]):
            return [[times(number[0][0], cell) for cell in row] for row in other]
    if _sizes(left, context)[1] != _sizes(right, context)[0]:
        raise Unsupported
    columns = list(zip(*right, strict=True))
    return [[_sum(map(times, row, column)) for column in columns] for row in left]


def _minor(blocks: Grid, row: int, column: int) -> Grid:
    return [line[:column] + line[column + 1 :] for at, line in enumerate(blocks) if at != row]


def _is_plain(blocks: Grid, context: Context) -> bool:
    numbers = all(context.is_scalar(cell) for row in blocks for cell in row)
    return numbers and len(blocks) == len(blocks[0]) <= MAX_SIDE


def trace(blocks: Grid, context: Context) -> Term:
    """The blocks on the diagonal hold the diagonal only if they are square."""
    heights, widths = _sizes(blocks, context)
    if heights != widths:
        raise Unsupported
    return plus(*[Call("trace", row[at]) for at, row in enumerate(blocks)])


def _pivoted(blocks: Grid, context: Context) -> tuple[Term, Term, Term, Term]:
    """For [[A, B], [C, D]]: B, C, D and the Schur complement A - B D⁻¹ C."""
    heights, widths = _sizes(blocks, context)
    if len(heights) != 2 or heights != widths:
        raise Unsupported
    (a, b), (c, d) = blocks
    if not context.holds(Relation("≠", Call("det", d), ZERO)):
        raise Unsupported
    return b, c, d, a if ZERO in (b, c) else a - b * d**-1 * c


def determinant(blocks: Grid, context: Context) -> Term:
    if not _is_plain(blocks, context):
        _, _, d, complement = _pivoted(blocks, context)
        return Call("det", d) * Call("det", complement)
    if len(blocks) == 1:
        return blocks[0][0]
    minors = [determinant(_minor(blocks, 0, at), context) for at in range(len(blocks))]
    return plus(*[(-1) ** at * blocks[0][at] * minor for at, minor in enumerate(minors)])


def _inverse(blocks: Grid, context: Context) -> Grid:
    if _is_plain(blocks, context) and len(blocks) > 1:
        whole, side = determinant(blocks, context), range(len(blocks))
        return [
            [(-1) ** (r + c) * determinant(_minor(blocks, c, r), context) / whole for c in side]
            for r in side
        ]
    b, c, d, complement = _pivoted(blocks, context)
    if not context.holds(Relation("≠", Call("det", complement), ZERO)):
        raise Unsupported
    s, d = complement**-1, d**-1
    above, beside = ZERO if b == ZERO else -(s * b * d), ZERO if c == ZERO else -(d * c * s)
    return [[s, above], [beside, d if ZERO in (b, c) else d + d * c * s * b * d]]
