"""Integrals, series, roots and slopes of a function of one number.

Each result is a ball far wider than the gap between two successive rules. Where the rules do not
agree, or a tail does not die out, they raise `Unsure`.
"""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise

from flint import arb, fmpq

from bayesteps.semantics.arithmetic import (
    Undefined,
    Unsure,
    Value,
    add,
    entries,
    filled,
    is_matrix,
    multiply,
    rational,
    shape,
    subtract,
)

Curve = Callable[[fmpq], Value]
Limit = fmpq | None  # None is infinite

_SCALES = [fmpq(1, 10**30), fmpq(1, 10**4), fmpq(1, 8), fmpq(1, 2), fmpq(1)]
GRID = sorted({side * x for side in (-1, 0, 1) for s in _SCALES for x in (s, 1 / s)})
MOST_NODES = 600  # in one refinement of a quadrature rule
MOST_TERMS = 4096  # in one stretch of a series


def _size(value: Value) -> arb:
    size = arb(sum(abs(x) for x in entries(value)) if is_matrix(value) else abs(value))
    if not size.is_finite():
        raise Unsure
    return size.mid()


def widened(value: Value, radius: arb) -> Value:
    return filled(shape(value), [x + arb(0, radius.abs_upper()) for x in entries(value)])


def _sum(values: Iterable[Value]) -> Value:
    return reduce(add, values, fmpq(0))


# Roots.


def height(curve: Curve, x: fmpq) -> Value:
    """A scalar, or None where the curve has none."""
    try:
        value = curve(x)
    except Unsure:
        return None
    return value if type(value) is fmpq or type(value) is arb and value.is_finite() else None


def zeros(curve: Curve, grid: list[fmpq]) -> list[fmpq]:
    """The points of the grid where the curve is zero, and one in each cell where it changes sign."""
    points = [(x, y) for x in grid if (y := height(curve, x)) is not None]
    found = [x for x, y in points if not (y > 0 or y < 0)]
    return found + [_crossing(curve, *a, *b) for a, b in pairwise(points) if a[1] * b[1] < 0]


def _crossing(curve: Curve, a: fmpq, left: Value, b: fmpq, right: Value) -> fmpq:
    exact = type(left) is fmpq and type(right) is fmpq
    x = a + (b - a) * left / (left - right) if exact else (a + b) / 2  # a line is solved at once
    for _ in range(160):
        y = height(curve, x)
        if y is None or not (y > 0 or y < 0) or b - a < abs(x) / 2**54:
            break
        a, b = (x, b) if y * left > 0 else (a, x)
        x = (a + b) / 2
    return x


def around(marks: Iterable[fmpq]) -> list[fmpq]:
    """The grid, with the marks and points close to either side of each."""
    close = [x + side * abs(x) / 2**40 for x in marks for side in (-1, 0, 1)]
    return sorted({*GRID, *close})


def landmarks(curves: list[Curve]) -> list[fmpq]:
    """Where any of the curves is zero. One curve's zero may be the turning point of another."""
    marks = {x for curve in curves for x in zeros(curve, GRID)}
    if len(curves) > 1:
        grid = around(marks)
        marks = {x for curve in curves for x in zeros(curve, grid)}
    ordered = sorted({*marks, fmpq(0)})
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > abs(b) / 2**48]


# Integrals.


def integral(curve: Curve, marks: list[fmpq], low: Limit, high: Limit, tolerance: float) -> Value:
    """The integral of a curve that is smooth between the marks, to about 100 times the tolerance."""
    inner = [x for x in marks if (low is None or low < x) and (high is None or x < high)]
    return _sum(_piece(curve, a, b, tolerance) for a, b in pairwise([low, *inner, high]))


def _node(t: float, a: Limit, b: Limit) -> tuple[fmpq, arb]:
    """The double-exponential substitution, and its derivative. Nodes are exact, however close."""
    u, speed = math.pi / 2 * math.sinh(t), math.pi / 2 * math.cosh(t)
    if a is not None and b is not None:
        gap = 1 / (1 + math.exp(2 * abs(u)))
        step = (b - a) * rational(gap)
        return a + step if t < 0 else b - step, arb(2 * speed * (1 - gap)) * step
    step = rational(math.exp(u))
    return b - step if a is None else a + step, arb(speed) * step  # type: ignore[operator]


def _piece(curve: Curve, a: Limit, b: Limit, tolerance: float) -> Value:
    values: dict[float, Value] = {}
    sizes: dict[float, arb] = {}

    def visit(t: float) -> None:
        x, weight = _node(t, a, b)
        value = multiply(weight, curve(x))
        values[t], sizes[t] = value, _size(value)

    visit(0.0)
    for side in (-1, 1):
        for k in range(1, 10):
            try:
                visit(side * k / 2)
            except Unsure as error:
                if k < 5 or isinstance(error, Undefined):
                    raise
                break  # rounding has swamped the far end, which must then be negligible
    first, last = min(values), max(values)
    if all(size == 0 for t, size in sizes.items() if -3 <= t <= 3 or t > 0 and None in (a, b)):
        return fmpq(0)
    ends = sizes[first] + sizes[last]
    step, estimate = 0.5, multiply(fmpq(1, 2), _sum(values.values()))
    while step > 2**-36 and (count := round((last - first) / step)) <= MOST_NODES:
        for k in range(count):
            visit(first + (k + 0.5) * step)
        step /= 2
        previous, estimate = estimate, multiply(rational(step), _sum(values.values()))
        scale = sum(sizes.values()) * step
        noise = sum(x.rad() for x in entries(estimate))
        if step <= 1 / 8 and _size(subtract(estimate, previous)) <= tolerance * scale + noise:
            if not ends < scale / 10**5:
                break
            return widened(estimate, 100 * (tolerance * scale + ends) + 10 * noise)
        # Refine only where there is mass, so that a narrow peak is closed in on.
        kept = [t for t, size in sizes.items() if size > scale / 10**20]
        first, last = max(first, min(kept) - step), min(last, max(kept) + step)
    raise Unsure


# Series.


def series(curve: Curve, marks: list[fmpq], low: Limit, high: Limit) -> Value:
    """The sum over the integers between the limits, and over any marks that are not integers."""
    ends = [*marks, *[x for x in (low, high) if x is not None]]
    first = int(min(ends).floor() if low is None else low)
    last = int(max(ends).ceil() if high is None else high)
    if last - first > MOST_TERMS:
        raise Unsure
    values = [curve(fmpq(k)) for k in range(first, last + 1)]
    for start, side, limit in ((first - 1, -1, low), (last + 1, 1, high)):
        if limit is None:
            values.append(_tail(curve, start, side, sum(map(_size, values), arb(0))))
    return _sum(values)


def _tail(curve: Curve, start: int, side: int, scale: arb) -> Value:
    values: list[Value] = []
    while (count := max(len(values), 4)) <= MOST_TERMS:
        block = [curve(fmpq(start + side * k)) for k in range(len(values), len(values) + count)]
        values += block
        scale += (rest := sum(map(_size, block)))
        if rest <= scale / 10**13:
            far = [len(values) * 2**doubling + doubling for doubling in range(12)]
            rest += sum(k * _size(curve(fmpq(start + side * k))) for k in far)
            if rest <= scale / 10**12:
                return _sum(values) if rest == 0 else widened(_sum(values), scale / 10**10)
    raise Unsure


# Slopes.


def slope(curve: Callable[[Value], Value], x: Value) -> arb:
    """The derivative of a scalar function, where it is smooth."""
    unit = min(abs(rational(x)), fmpq(1)) or fmpq(1)
    if is_matrix(middle := curve(x)):
        raise Unsure
    slopes, bends = [], []
    for step in (unit / 2**12, unit / 2**13, unit / 2**14, unit / 2**32):
        left, right = curve(x - step), curve(x + step)
        slopes.append((right - left) / (2 * step))
        bends.append((right - 2 * middle + left) / step)  # this halves, except at a kink
    coarse, fine = (4 * slopes[1] - slopes[0]) / 3, (4 * slopes[2] - slopes[1]) / 3
    error = _size(fine - coarse) + _size(2 * bends[2] - bends[1])
    result = widened(fine, 100 * error + (_size(fine) + _size(middle)) / 10**10)
    if not result.overlaps(arb(slopes[3])):
        raise Unsure
    return result
