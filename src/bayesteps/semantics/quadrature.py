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
    is_zero,
    multiply,
    rational,
    shape,
    subtract,
)

Curve = Callable[[Value], Value]
Sample = tuple[fmpq, Value]
Limit = fmpq | None  # None is infinite

_SCALES = [fmpq(1, 10**30), fmpq(1, 10**4), fmpq(1, 8), fmpq(1, 2), fmpq(1)]
GRID = sorted({side * x for side in (-1, 0, 1) for s in _SCALES for x in (s, 1 / s)})
MOST_NODES = 1200  # in one refinement of a quadrature rule
MOST_TERMS = 4096  # in one stretch of a series


def _size(value: Value) -> arb:
    size = arb(sum(abs(x) for x in entries(value)) if is_matrix(value) else abs(value))
    if not size.is_finite():
        raise Unsure
    return size.abs_upper()


def widened(value: Value, radius: arb) -> Value:
    return filled(shape(value), [x + arb(0, radius.abs_upper()) for x in entries(value)])


def _sum(values: Iterable[Value]) -> Value:
    return reduce(add, values, fmpq(0))


def _dies(near: Value, far: Value) -> bool:
    """Whether a tail is falling away. One that is merely small may yet diverge."""
    return 2 * _size(far) < _size(near) or not any(abs(x) > 0 for x in entries(far))


# Roots.


def height(curve: Curve, x: fmpq) -> Value:
    """A scalar whose sign is certain, or None."""
    try:
        value = curve(x)
    except Unsure:
        return None
    return value if type(value) in (fmpq, arb) and (abs(value) > 0 or value == 0) else None


def plot(curve: Curve, grid: Iterable[fmpq], known: Iterable[Sample] = ()) -> list[Sample]:
    new = [(x, y) for x in grid if (y := height(curve, x)) is not None]
    return sorted([*known, *new], key=lambda sample: sample[0])


def _turns(curve: Curve, points: list[Sample]) -> list[fmpq]:
    """The peaks and troughs that the points bracket."""
    return [
        _turn(curve, a, b, c, middle, 1 if middle > left else -1)
        for (a, left), (b, middle), (c, right) in zip(points, points[1:], points[2:], strict=False)
        if (middle - left) * (right - middle) < 0
    ]


def _turn(curve: Curve, a: fmpq, b: fmpq, c: fmpq, best: Value, side: int) -> fmpq:
    for _ in range(240):
        x = (a + b) / 2 if b - a > c - b else (b + c) / 2
        if c - a < (abs(b) + 1) / 2**30:
            break
        if (y := height(curve, x)) is not None and side * (y - best) > 0:
            a, b, c, best = (a, x, b, y) if x < b else (b, x, c, y)
        else:
            a, c = (x, c) if x < b else (a, x)
    return b


def zeros(curve: Curve, points: list[Sample]) -> list[fmpq]:
    """Where the curve reaches zero on the grid, and a root in each cell where it changes sign."""
    found = set()
    for (a, left), (b, right) in pairwise(points):
        if left * right < 0:
            found.add(_crossing(curve, a, left, b, right))
        elif (left == 0) != (right == 0):
            found.add(a if left == 0 else b)
    return sorted(found)


def _crossing(curve: Curve, a: fmpq, left: Value, b: fmpq, right: Value) -> fmpq:
    exact = type(left) is fmpq and type(right) is fmpq
    x = a + (b - a) * left / (left - right) if exact else (a + b) / 2  # a line is solved at once
    for _ in range(160):
        y = height(curve, x)
        if y is None or y == 0 or b - a < abs(x) / 2**54:
            break
        a, b = (x, b) if y * left > 0 else (a, x)
        x = (a + b) / 2
    return x


def around(marks: Iterable[fmpq]) -> set[fmpq]:
    """What to add to the grid: the marks, and points close to either side of each."""
    return {x + side * abs(x) / 2**40 for x in marks for side in (-1, 0, 1)}.difference(GRID)


def landmarks(curves: list[Curve]) -> list[fmpq]:
    """Where any of the curves is zero or turns. Two zeros may hide on either side of a turn."""
    plots = [plot(curve, GRID) for curve in curves]
    close = around(x for pair in zip(curves, plots, strict=True) for x in zeros(*pair))
    plots = [plot(curve, close, known) for curve, known in zip(curves, plots, strict=True)]
    marks = {x for pair in zip(curves, plots, strict=True) for x in _turns(*pair)}
    bends = marks.difference(close, GRID)
    for curve, known in zip(curves, plots, strict=True):
        marks.update(zeros(curve, plot(curve, bends, known)))
    ordered = sorted({fmpq(0), *marks})
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > abs(b) / 2**48]


# Integrals.


def integral(curve: Curve, marks: list[fmpq], low: Limit, high: Limit, tolerance: float) -> Value:
    """The integral of a curve that is smooth between the marks, to 100 times the tolerance."""
    inner = [x for x in marks if (low is None or low < x) and (high is None or x < high)]
    *pieces, (start, _) = pairwise([low, *inner, high])
    total = _sum(_piece(curve, a, b, tolerance) for a, b in pieces)
    try:
        return add(total, _piece(curve, start, high, tolerance))
    except Unsure as error:
        if high is not None or start is None or isinstance(error, Undefined):
            raise

    def stretched(y: fmpq) -> Value:
        """A tail as heavy as 1/(x log² x) is an ordinary one in y = log x."""
        return multiply(far := arb(y).exp(), curve(start + far))

    near = _piece(curve, start, start + 1, tolerance)
    return _sum([total, near, _piece(stretched, fmpq(0), None, tolerance)])


def _node(t: float, a: Limit, b: Limit) -> tuple[fmpq, arb]:
    """The double-exponential substitution, and its derivative. Nodes are exact rationals."""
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
    if not (_dies(values[first + 0.5], values[first]) and _dies(values[last - 0.5], values[last])):
        raise Unsure
    ends = sizes[first] + sizes[last]
    step, estimate = 0.5, multiply(fmpq(1, 2), _sum(values.values()))
    while step > 2**-36 and (count := round((last - first) / step)) <= MOST_NODES:
        for k in range(count):
            visit(first + (k + 0.5) * step)
        step /= 2
        previous, estimate = estimate, multiply(rational(step), _sum(values.values()))
        scale = sum(sizes.values()) * step
        noise = sum(x.rad() for x in entries(estimate))
        if step <= 1 / 8 and _size(subtract(estimate, previous)) <= tolerance * scale + 4 * noise:
            if not ends < scale / 10**5:
                break
            return widened(estimate, 100 * (tolerance * scale + ends) + 10 * noise)
        # Refine only where there is mass, so that a narrow peak is closed in on.
        kept = [t for t, size in sizes.items() if size > scale / 10**20]
        first, last = max(first, min(kept) - step), min(last, max(kept) + step)
    raise Unsure


# Series.


def series(curve: Curve, marks: list[fmpq], low: Limit, high: Limit) -> Value:
    """The sum over the integers between the limits. A support starts and stops only at marks."""
    ends = [*marks, *[x for x in (low, high) if x is not None]]
    first = int(min(ends).floor() if low is None else low)
    last = int(max(ends).ceil() if high is None else high)
    cuts = {k for x in marks for k in (int(x.floor()), int(x.floor()) + 1) if first < k <= last}
    values = []
    for a, b in pairwise(sorted({first, *cuts, last + 1})):
        probes = (a, a + 1, (a + b) // 2, (a + b) // 2 + 1, b - 1)
        if b - a < 8 or not all(is_zero(curve(fmpq(k))) for k in probes):
            if b - a > MOST_TERMS:
                raise Unsure
            values += [curve(fmpq(k)) for k in range(a, b)]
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
            steps = [len(values) * 4**doubling + doubling for doubling in range(7)]
            far = [multiply(fmpq(k), curve(fmpq(start + side * k))) for k in steps]
            rest += sum(map(_size, far))
            if not _dies(far[-3], far[-1]):
                break
            if rest <= scale / 10**12:
                return _sum(values) if rest == 0 else widened(_sum(values), scale / 10**10)
    raise Unsure


# Slopes.


def gradient(curve: Curve, x: Value, rough: bool) -> Value:
    """The derivative of a scalar function in each entry of its argument, laid out as that is."""
    flat = entries(x)

    def along(at: int) -> arb:
        def section(t: Value) -> Value:
            return curve(filled(shape(x), [*flat[:at], t, *flat[at + 1 :]]) if flat[1:] else t)

        return slope(section, flat[at], rough)

    return filled(shape(x), [*map(along, range(len(flat)))])


def slope(curve: Curve, x: Value, rough: bool = False) -> arb:
    """The derivative of a scalar function, where it is smooth. A `rough` one is an estimate."""
    unit = min(abs(rational(x)), fmpq(1)) or fmpq(1)
    if is_matrix(middle := curve(x)):
        raise Unsure
    slopes, bends = [], []
    for step in [unit / 2**k for k in ((6, 7, 8, 16) if rough else (12, 13, 14, 32))]:
        left, right = curve(x - step), curve(x + step)
        slopes.append((right - left) / (2 * step))
        bends.append((right - 2 * middle + left) / step)  # this halves, except at a kink
    coarse, fine = (4 * slopes[1] - slopes[0]) / 3, (4 * slopes[2] - slopes[1]) / 3
    error = _size(fine - coarse) + _size(2 * bends[2] - bends[1])
    result = widened(fine, 100 * error + (_size(fine) + _size(middle)) / 10**10)
    if not result.overlaps(arb(slopes[3])):
        raise Unsure
    return result
