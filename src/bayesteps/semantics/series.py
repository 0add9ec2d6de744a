"""Sums over the integers. Terms that are small, or zero, never show that the rest are."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from bayesteps.semantics.arithmetic import Unsure, Value, entries, is_matrix, is_zero
from bayesteps.semantics.quadrature import Curve, Limit, dies, size_of, total_of, widened

MOST_TERMS = 4096  # in one stretch of a series
_LEAPS = (1, 2, 4, 16, 64, 256, 1024, 4096)  # how many times further out a tail is looked at
_HORIZON = 2**60


def series(
    curve: Curve,
    marks: list[fmpq],
    low: Limit,
    high: Limit,
    tolerance: float,
    bound: Curve | None = None,
) -> Value:
    """The sum between the limits. The terms, or a `bound` on them, start and stop only at marks."""
    ends = [*marks, *[x for x in (low, high) if x is not None]]
    first = int(min(ends).floor() if low is None else low)
    last = int(max(ends).ceil() if high is None else high)
    values = [curve(k) for k in _inside(curve, bound, marks, first, last)]
    for start, side, limit in ((first - 1, -1, low), (last + 1, 1, high)):
        if limit is None:
            scale = sum(map(size_of, values), arb(0))
            places, tail, rest = _tail(bound or curve, start, side, scale, tolerance / 100)
            values += map(curve, places) if bound else tail
            if bound and any(map(is_matrix, values)):
                raise Unsure  # the bound is for numbers
            if rest != 0:
                values = [widened(total_of(values), 100 * rest)]
    return total_of(values)


def mean(curve: Curve, mass: Curve, marks: list[fmpq], tolerance: float) -> Value:
    """The sum of terms no greater than a law's masses. The mass that is left bounds the tail."""
    first, last = int(min(marks).floor()), int(max(marks).ceil())
    total, left = fmpq(0), fmpq(1)
    for k in _inside(mass, None, marks, first, last):
        if not is_zero(share := mass(k)):
            total, left = total + curve(k), left - share
    for k in map(fmpq, range(last + 1, last + MOST_TERMS)):
        if is_zero(share := mass(k)):
            if left > 0:
                break
            return total  # a named law's support has no gaps
        if not left > arb(total) * (tolerance / 100) + 1e-18:
            return total + arb(0).union(size_of(left))
        total, left = total + curve(k), left - share
    raise Unsure


def _inside(
    curve: Curve, bound: Curve | None, marks: list[fmpq], first: int, last: int
) -> Iterator[fmpq]:
    """The integers from first to last, but for the stretches that are off the support."""
    cuts = {k for x in marks for k in (int(x.floor()), int(x.floor()) + 1) if first < k <= last}
    for a, b in pairwise(sorted({first, *cuts, last + 1})):
        probes = [*map(fmpq, (a, a + 1, (a + b) // 2, (a + b) // 2 + 1, b - 1))]
        if b - a >= 8 and all(is_zero(curve(k)) for k in probes):
            with suppress(Unsure):
                if bound is None or all(is_zero(bound(k)) for k in probes):
                    continue
        if b - a > MOST_TERMS:
            raise Unsure
        yield from map(fmpq, range(a, b))


def _tail(
    curve: Curve, start: int, side: int, scale: arb, tolerance: float
) -> tuple[list[fmpq], list[Value], arb]:
    """The places and the terms that matter, and the size of the rest by Cauchy's condensation."""
    places: list[fmpq] = []
    values: list[Value] = []
    reach = 0  # where the terms were seen to rise: a peak is near, however small they are there
    while (count := len(values)) <= MOST_TERMS:
        places += [fmpq(start + side * k) for k in range(count, count + max(count // 4, 4))]
        values += map(curve, places[count:])
        sizes = [*map(size_of, values[count:])]
        scale += sum(sizes)
        if (count := len(values)) * sum(sizes[-4:]) <= 4 * scale * tolerance:
            steps = [count * leap + turn for turn, leap in enumerate(_LEAPS)]
            far = [3 * k * curve(fmpq(start + side * k)) for k in steps]
            if not dies(far[-3], far[-1]):
                break
            for step, (a, b) in zip(steps[1:], pairwise(far), strict=True):
                if not is_matrix(b) and abs(b) > abs(a) > 0:
                    reach = max(reach, step)
            rises = count < reach or sum(sizes[-2:]) > sum(sizes[-4:-2])
            rest = sum([*map(size_of, far), *sizes[-4:]], arb(0))
            if not rises and rest <= scale * tolerance:
                if _revives(curve, fmpq(start + side * _HORIZON), size_of(far[-1])):
                    break
                return places, values, rest if rest == 0 else rest + scale * tolerance
    raise Unsure


def _revives(curve: Curve, far: fmpq, size: arb) -> bool:
    """Whether a tail that had fallen to this size is back, as P(X < k) is for a large X."""
    with suppress(Unsure):
        return any(abs(x) > size for x in entries(curve(far)))
    return False
