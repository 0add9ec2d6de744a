"""Bounds on a linear form from linear rows, by Fourier-Motzkin elimination."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from math import gcd, lcm

from bayesteps.algebra.effort import spend
from bayesteps.algebra.forms import Form
from bayesteps.algebra.sign import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Sign

MAX_ROWS = 150  # rows past this are dropped, which only loses what they would show
_VALUE = "value"
_Row = tuple[dict[Hashable, int], bool]


def sign_within(form: Form, rows: Iterable[tuple[Form, bool]], integer: bool) -> Sign:
    """The signs that the form can have, with each monomial taken as a variable of its own."""
    system = [(_whole(row), strict) for row, strict in rows]
    system += [(_whole({**form, _VALUE: -1}), False), (_whole({**-form, _VALUE: 1}), False)]
    while (column := _cheapest(system)) is not None:
        above = [row for row in system if row[0].get(column, 0) > 0]
        below = [row for row in system if row[0].get(column, 0) < 0]
        system = [row for row in system if column not in row[0]]
        spend(len(system) + len(above) * len(below))
        system += [_combined(a, b, column) for a in above for b in below]
        if len(above) > 1 < len(below):  # or else there are no more rows than before
            distinct = {(frozenset(row.items()), strict): (row, strict) for row, strict in system}
            system = sorted(distinct.values(), key=lambda row: len(row[0]))[:MAX_ROWS]
    sign = ANY
    for row, strict in system:
        slope, constant = row.get(_VALUE, 0), row.get((), 0)
        if slope:
            sign &= _beyond(-constant, abs(slope), slope > 0, strict, integer)
        elif constant < 0 or (strict and not constant):
            return Sign()
    return sign


def _beyond(bound: int, scale: int, lower: bool, strict: bool, integer: bool) -> Sign:
    """The value (or if not `lower`, its negative) is at least bound/scale, with scale > 0."""
    if integer:
        bound, strict = bound // scale + 1 if strict else -(-bound // scale), False
    if bound > 0 or (strict and not bound):
        return POSITIVE if lower else NEGATIVE
    return ANY if bound else NONNEGATIVE if lower else NONPOSITIVE


def _whole(row: Mapping) -> dict[Hashable, int]:
    scale = lcm(*[c.denominator for c in row.values()])
    return dict(row) if scale == 1 else {column: int(c * scale) for column, c in row.items()}


def _cheapest(system: list[_Row]) -> Hashable | None:
    above: dict[Hashable, int] = defaultdict(int)
    below: dict[Hashable, int] = defaultdict(int)
    for row, _ in system:
        for column, c in row.items():
            (above if c > 0 else below)[column] += 1
    columns = [column for column in [*above, *below] if column not in ((), _VALUE)]
    return min(columns, key=lambda c: above[c] * below[c] - above[c] - below[c], default=None)


def _combined(above: _Row, below: _Row, column: Hashable) -> _Row:
    (one, strict), (other, also) = above, below
    a, b = -other[column], one[column]
    row = {key: c for key in one | other if (c := a * one.get(key, 0) + b * other.get(key, 0))}
    divisor = gcd(*row.values())
    return {key: c // divisor for key, c in row.items()}, strict or also
