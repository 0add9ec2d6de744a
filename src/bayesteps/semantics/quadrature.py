"""Integrals, roots and slopes of a function of one number.

Each result is a ball far wider than the gap between two successive rules. Where the rules do not
agree, or a tail does not die out, they raise `Unsure`.
"""

import math
from collections.abc import Callable, Iterable
from functools import partial, reduce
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

Curve = Callable[[Value], Value]
Sample = tuple[fmpq, Value]
Limit = fmpq | None  # None is infinite

_SCALES = [fmpq(1, 10**30), fmpq(1, 10**4), fmpq(1, 8), fmpq(1, 2), fmpq(1)]
GRID = sorted({side * x for side in (-1, 0, 1) for s in _SCALES for x in (s, 1 / s)})
DOUBLINGS = sorted({*GRID, *[fmpq(2**k) for k in range(25)]})  # whole, for the peak of a mass
_RUNGS = [fmpq(2) ** k * step for k in range(-8, 14) for step in (4, 5, 6, 7)]
FINE_GRID = sorted({*GRID, *DOUBLINGS, *_RUNGS, *[-x for x in _RUNGS]})
MOST_NODES = 1200  # in one refinement of a quadrature rule


def size_of(value: Value) -> arb:
    size = arb(sum(abs(x) for x in entries(value)) if is_matrix(value) else abs(value))
    if not size.is_finite():
        raise Unsure
    return size.abs_upper()


def widened(value: Value, radius: arb) -> Value:
    return filled(shape(value), [x + arb(0, radius.abs_upper()) for x in entries(value)])


def total_of(values: Iterable[Value]) -> Value:
    return reduce(add, values, fmpq(0))


def dies(near: Value, far: Value) -> bool:
    """Whether a tail is falling away. One that is merely small may yet diverge."""
    return 2 * size_of(far) < size_of(near) or not any(abs(x) > 0 for x in entries(far))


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
    ordered = sorted([*known, *new], key=lambda sample: sample[0])
    return ordered[:1] + [b for a, b in pairwise(ordered) if a[0] != b[0]]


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


def landmarks(curves: list[Curve], grids: list[list[fmpq]] | None = None) -> list[fmpq]:
    """Where any of the curves is zero or turns. Two zeros may hide on either side of a turn."""
    plots = [*map(plot, curves, grids or [GRID] * len(curves))]
    close = around(x for pair in zip(curves, plots, strict=True) for x in zeros(*pair))
    plots = [plot(curve, close, known) for curve, known in zip(curves, plots, strict=True)]
    marks = {x for pair in zip(curves, plots, strict=True) for x in _turns(*pair)}
    bends = marks.difference(close, GRID)
    for curve, known in zip(curves, plots, strict=True):
        marks.update(zeros(curve, plot(curve, bends, known)))
    ordered = sorted({fmpq(0), *marks})
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > abs(b) / 2**48]


# Integrals.


def integral(
    curve: Curve, marks: list[fmpq], low: Limit, high: Limit, tolerance: float, waves: bool = False
) -> Value:
    """The integral of a curve that is smooth between the marks, to 100 times the tolerance.

    One with `waves` may have many peaks between two marks.
    """
    piece = partial(_piece, tolerance=tolerance, waves=waves)
    inner = [x for x in marks if (low is None or low < x) and (high is None or x < high)]
    *pieces, (start, _) = pairwise([low, *inner, high])
    total = total_of(piece(curve, a, b) for a, b in pieces)
    try:
        return add(total, piece(curve, start, high))
    except Unsure as error:
        if high is not None or start is None or isinstance(error, Undefined):
            raise

    def stretched(y: fmpq) -> Value:
        """A tail as heavy as 1/(x log² x) is an ordinary one in y = log x."""
        return multiply(far := arb(y).exp(), curve(start + far))

    near = piece(curve, start, start + 1)
    return total_of([total, near, piece(stretched, fmpq(0), None)])


def _node(t: float, a: Limit, b: Limit) -> tuple[fmpq, arb]:
    """The double-exponential substitution, and its derivative. Nodes are exact rationals."""
    u, speed = math.pi / 2 * math.sinh(t), math.pi / 2 * math.cosh(t)
    if a is not None and b is not None:
        gap = 1 / (1 + math.exp(2 * abs(u)))
        step = (b - a) * rational(gap)
        return a + step if t < 0 else b - step, arb(2 * speed * (1 - gap)) * step
    step = rational(math.exp(u))
    return b - step if a is None else a + step, arb(speed) * step  # type: ignore[operator]


def _piece(curve: Curve, a: Limit, b: Limit, tolerance: float, waves: bool) -> Value:
    values: dict[float, Value] = {}
    sizes: dict[float, arb] = {}

    def visit(t: float) -> None:
        x, weight = _node(t, a, b)
        value = multiply(weight, curve(x))
        values[t], sizes[t] = value, size_of(value)

    visit(0.0)
    for side, end in zip((-1, 1), (b, a) if a is None else (a, b), strict=True):
        # Beside zero there is room for a spike of any width, so a careful rule looks closer.
        for k in range(1, 13 if tolerance < 1e-9 and end == 0 else 10):
            try:
                visit(side * k / 2)
            except Unsure as error:
                if k < 5 or isinstance(error, Undefined):
                    raise
                break  # rounding has swamped the far end, which must then be negligible
    first, last = min(values), max(values)
    if all(size == 0 for t, size in sizes.items() if -3 <= t <= 3 or t > 0 and None in (a, b)):
        return fmpq(0)
    if not (dies(values[first + 0.5], values[first]) and dies(values[last - 0.5], values[last])):
        raise Unsure
    ends = sizes[first] + sizes[last]
    step, estimate = 0.5, multiply(fmpq(1, 2), total_of(values.values()))
    while step > 2**-36 and (count := round((last - first) / step)) <= MOST_NODES:
        for k in range(count):
            visit(first + (k + 0.5) * step)
        step /= 2
        previous, estimate = estimate, multiply(rational(step), total_of(values.values()))
        scale = sum(sizes.values()) * step
        noise = sum(x.rad() for x in entries(estimate))
        if step <= 1 / 8 and size_of(subtract(estimate, previous)) <= tolerance * scale + 4 * noise:
            if not ends < scale / 10**5:
                break
            return widened(estimate, 100 * (tolerance * scale + ends) + 10 * noise)
        # Refine only where there is mass, so that a narrow peak is closed in on.
        kept = [t for t, size in sizes.items() if waves or size > scale / 10**20]
        first, last = max(first, min(kept) - step), min(last, max(kept) + step)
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
    error = size_of(fine - coarse) + size_of(2 * bends[2] - bends[1])
    result = widened(fine, 100 * error + (size_of(fine) + size_of(middle)) / 10**10)
    if not result.overlaps(arb(slopes[3])):
        raise Unsure
    return result
