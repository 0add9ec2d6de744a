"""Arithmetic that never guesses: exact rationals where possible, and rigorous balls otherwise.

A ball holds the true value at whatever precision FLINT is set to, so nothing here sets one.
"""

from collections.abc import Callable
from functools import reduce
from math import factorial
from operator import eq, ge, gt, le, lt, ne
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

Value = Any  # an fmpq or an arb, a matrix of either, a tuple of values, or the name of a state

SCALARS, MATRICES = (fmpq, arb), (fmpq_mat, arb_mat)
EXACT_BITS = 4096  # larger powers and factorials are balls


class Unsure(Exception):
    """The value was not found, or a comparison is too close to call."""


class Undefined(Unsure):
    """A condition that cannot happen, the logarithm of a negative number, or the like."""


class Pole(Undefined):
    """A division by zero."""


class Unmodelled(Unsure):
    """The term is of a kind that has no value here, so another point will do no better."""


def is_matrix(value: Value) -> bool:
    return type(value) in MATRICES


def is_zero(value: Value) -> bool:
    """Whether it is a scalar that is exactly zero."""
    return type(value) in SCALARS and value == 0


def is_whole(value: Value) -> bool:
    if type(value) is arb and value.contains_integer():
        raise Unsure
    return type(value) is fmpq and value.q == 1


def whole(value: Value) -> int:
    if type(value) is not fmpq or value.q != 1:
        raise Unsure
    return int(value.p)


def rational(value: Value) -> fmpq:
    """A rational number, a float, or the centre of a ball, exactly."""
    if type(value) is fmpq:
        return value
    try:
        return fmpq(*(float(value) if type(value) is arb else value).as_integer_ratio())
    except (OverflowError, ValueError):
        raise Unsure from None


# Matrices. One with a single entry is a scalar.


def rows(value: Value) -> list[list[Value]]:
    return value.tolist() if is_matrix(value) else [[value]]


def entries(value: Value) -> list[Value]:
    if type(value) is tuple:
        return [entry for part in value for entry in entries(part)]
    return value.entries() if is_matrix(value) else [value]


def entry(value: Value, indices: tuple[Value, ...]) -> Value:
    """A_{i,j}, or x_i of a column."""
    (row, column), (height, width) = (*map(whole, indices), 1)[:2], shape(value)
    fits = is_matrix(value) and len(indices) == 1 + (width > 1)
    if not (fits and 1 <= row <= height and 1 <= column <= width):
        raise Unsure
    return value[row - 1, column - 1]


def is_exact(value: Value) -> bool:
    return all(map(is_exact, value)) if type(value) is tuple else type(value) not in (arb, arb_mat)


def shape(value: Value) -> tuple[int, int]:
    return (value.nrows(), value.ncols()) if is_matrix(value) else (1, 1)


def matrix(table: list[list[Value]]) -> Value:
    flat = [entry for row in table for entry in row]
    if not flat or any(len(row) != len(table[0]) for row in table):
        raise Unsure
    kind = arb_mat if any(type(entry) is arb for entry in flat) else fmpq_mat
    return kind(table) if len(flat) > 1 else flat[0]


def filled(size: tuple[int, int], flat: list[Value]) -> Value:
    return matrix([flat[r * size[1] : (r + 1) * size[1]] for r in range(size[0])])


def blocks(table: list[list[Value]]) -> Value:
    if any(len({shape(block)[0] for block in row}) > 1 for row in table):
        raise Unsure
    strips = [zip(*map(rows, row), strict=True) for row in table]
    return matrix([sum(pieces, []) for strip in strips for pieces in strip])


def transpose(value: Value) -> Value:
    return value.transpose() if is_matrix(value) else value


def _square(value: Value) -> Value:
    if len(set(shape(value))) > 1:
        raise Unsure
    return value


def _det(value: Value) -> Value:
    return _square(value).det() if is_matrix(value) else value


def _diagonal(flat: list[Value]) -> Value:
    return matrix(
        [[x if r == c else fmpq(0) for c in range(len(flat))] for r, x in enumerate(flat)]
    )


def _diag(value: Value) -> Value:
    if shape(value)[1] > 1:
        raise Unsure  # authors mean either a vector or a matrix by it
    return _diagonal(entries(value))


def is_definite(value: Value) -> bool:
    table = rows(_square(value))
    corners = (matrix([row[:size] for row in table[:size]]) for size in range(1, len(table) + 1))
    return all(sign(_det(corner)) > 0 for corner in corners) and same(value, transpose(value))


def _root(value: Value) -> Value:
    """The positive definite square root of a 2 × 2 matrix, by the Cayley–Hamilton theorem."""
    if shape(value) != (2, 2) or not is_definite(value):
        raise Unsure
    size = power(_det(value), fmpq(1, 2))
    scale = power(value[0, 0] + value[1, 1] + 2 * size, fmpq(1, 2))
    return divide(add(value, _diagonal([size, size])), scale)


def _alike(a: Value, b: Value) -> tuple[Value, Value]:
    """Both exact, or both balls."""
    if {type(a), type(b)} <= {fmpq, fmpq_mat}:
        return a, b
    return (arb_mat(a) if is_matrix(a) else arb(a)), (arb_mat(b) if is_matrix(b) else arb(b))


# Operators.


def add(a: Value, b: Value) -> Value:
    if type(a) not in MATRICES and type(b) not in MATRICES:
        return a + b
    if is_zero(a) or is_zero(b):  # 0 stands for a zero matrix of any shape
        return b if is_zero(a) else a
    if shape(a) != shape(b):
        raise Unsure
    a, b = _alike(a, b)
    return a + b


def subtract(a: Value, b: Value) -> Value:
    if type(a) in (tuple, str) or type(b) in (tuple, str):
        raise Unsure
    return add(a, -b)


def multiply(a: Value, b: Value) -> Value:
    if type(a) not in MATRICES and type(b) not in MATRICES:
        return a * b
    if is_matrix(a) and is_matrix(b) and a.ncols() != b.nrows():
        raise Unsure
    a, b = _alike(a, b)
    return matrix(rows(product)) if shape(product := a * b) == (1, 1) else product


def reciprocal(value: Value) -> Value:
    if type(value) in MATRICES:
        raise Unsure
    if value == 0:
        raise Pole
    return 1 / value


def divide(a: Value, b: Value) -> Value:
    return multiply(a, reciprocal(b))


def power(base: Value, exponent: Value) -> Value:
    """The real power, with 0^0 = 1."""
    if type(exponent) in MATRICES:
        raise Unsure
    if type(base) in MATRICES:
        if type(exponent) is fmpq and exponent.q == 2:
            return power(_root(base), 2 * exponent)
        count = whole(exponent)
        if count < 0 and not sign(_det(base)):
            raise Undefined
        if not 0 < abs(count) < 64:
            raise Unsure
        return reduce(multiply, [base if count > 0 else base.inv()] * abs(count))
    if base == 0:
        if (direction := sign(exponent)) < 0:
            raise Pole
        return fmpq(1 - direction)
    if type(exponent) is fmpq:
        p, q = exponent.p, exponent.q
        small = type(base) is fmpq and base.height_bits() * abs(p) < EXACT_BITS
        if p == 2 and q == 1:
            return base * base  # FLINT's power gives up on a ball that holds zero
        if q == 1:
            return base**p if small else arb(base) ** p
        if small and q == 2 and base > 0 and base.p.is_square() and base.q.is_square():
            return base.sqrt() ** p
    if base < 0:
        raise Undefined if type(exponent) is fmpq else Unsure
    return arb(base) ** exponent


# Order.


def sign(value: Value) -> int:
    if type(value) is fmpq or type(value) is arb:
        if value > 0:
            return 1
        if value < 0:
            return -1
        if value == 0:
            return 0
    raise Unsure


def differ(a: Value, b: Value) -> bool:
    """Whether two values are certainly not equal."""
    if type(a) is fmpq is type(b):
        return a != b
    if type(a) is tuple or type(b) is tuple:
        if type(a) is not type(b) or len(a) != len(b):
            raise Unsure
        return any(map(differ, a, b))
    if type(a) is str or type(b) is str:
        return a != b
    return any(gap > 0 or gap < 0 for gap in entries(subtract(a, b)))


def agree(a: Value, b: Value) -> bool:
    """Whether they do not differ. Balls so wide that they could hide a slip are no evidence."""
    if type(a) in SCALARS and type(b) in SCALARS:
        if (gap := a - b) != 0:
            return False
        if type(gap) is arb and not 100 * gap.rad() < abs(a) + fmpq(1, 1000):
            raise Unsure
        return True
    if differ(a, b):
        return False
    return type(a) is str or all(map(agree, entries(a), entries(b)))


def same(a: Value, b: Value) -> bool:
    if type(a) is fmpq is type(b):
        return a == b
    if differ(a, b):
        return False
    if any(type(x) is arb and not x.is_exact() for x in entries((a, b))):
        raise Unsure
    return True


ORDERS = {"<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
_EXACT = {"<": lt, "≤": le, ">": gt, "≥": ge, "=": eq, "≠": ne}


def compare(relation: str, a: Value, b: Value) -> bool:
    if type(a) is fmpq is type(b) and relation in _EXACT:
        return _EXACT[relation](a, b)
    if relation in ORDERS:
        return sign(subtract(a, b)) in ORDERS[relation]
    if relation in ("=", "≠"):
        return same(a, b) == (relation == "=")
    if relation == "≻":
        return is_definite(subtract(a, b))
    raise Unsure


# Functions.


def exp(x: Value) -> Value:
    if x == 0:
        return fmpq(1)
    if (ball := _ball(x)).rad() > 1:  # FLINT would give up, even on exp(-10^100 ± 10^84)
        return ball.lower().exp().union(ball.upper().exp())
    return ball.exp()


def log(x: Value) -> Value:
    if sign(x) <= 0:
        raise Undefined
    return fmpq(0) if x == 1 else arb(x).log()


def _ball(x: Value) -> arb:
    if is_matrix(x):
        raise Unsure
    return arb(x)


def _gamma(x: Value) -> Value:
    if type(x) is fmpq and x.q == 1 and 0 < x < EXACT_BITS // 10:
        return fmpq(factorial(int(x.p) - 1))
    if sign(x) <= 0:
        raise Unsure  # in probability, nobody means the continuation
    return arb(x).gamma()


def _factorial(x: Value) -> Value:
    whole(x)  # whoever writes x! means a whole number
    return _gamma(x + 1)


def _binomial(n: Value, k: Value) -> Value:
    if whole(k) < 0 or (is_whole(n) and 0 <= n < k):
        if sign(n) < 0:
            raise Unsure  # conventions differ
        return fmpq(0)
    if not n > k - 1:
        raise Unsure  # no count or mass is meant
    if k < 32:
        return reduce(multiply, [(n - j) / (j + 1) for j in range(whole(k))], fmpq(1))
    return _gamma(n + 1) / (_gamma(k + 1) * _gamma(n - k + 1))


def _dimension(size: Value) -> int:
    if not 0 < whole(size) <= 64:
        raise Unsure
    return whole(size)


def _multigamma(d: Value, x: Value) -> Value:
    factors = [_gamma(x - fmpq(j, 2)) for j in range(_dimension(d))]
    return reduce(multiply, factors, power(arb.pi(), d * (d - 1) / 4))


def _extreme(exact: Callable[..., Value], ball: Callable[..., Value]) -> Callable[..., Value]:
    def extreme(*values: Value) -> Value:
        if not values:
            raise Undefined
        if all(type(value) is fmpq for value in values):
            return exact(values)
        return reduce(ball, map(_ball, values))

    return extreme


def _norm(value: Value) -> Value:
    if min(shape(value)) > 1:
        raise Unsure  # a matrix has several norms
    return power(sum(x * x for x in entries(value)), fmpq(1, 2))


def _absolute(value: Value) -> Value:
    return _det(value) if is_matrix(value) else abs(value)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "log": log,
    "abs": _absolute,
    "factorial": _factorial,
    "gamma": _gamma,
    "digamma": lambda x: _ball(x).digamma(),
    "Phi": lambda x: (-_ball(x) / arb(2).sqrt()).erfc() / 2,
    "erf": lambda x: _ball(x).erf(),
    "sin": lambda x: _ball(x).sin(),
    "cos": lambda x: _ball(x).cos(),
    "tan": lambda x: _ball(x).tan(),
    "arctan": lambda x: _ball(x).atan(),
    "tanh": lambda x: _ball(x).tanh(),
    "transpose": transpose,
    "det": _det,
    "trace": lambda a: sum(row[at] for at, row in enumerate(rows(_square(a)))),
    "norm": _norm,
    "diag": _diag,
    "identity": lambda size: _diagonal([fmpq(1)] * _dimension(size)),
    "binomial": _binomial,
    "beta": lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
    "besseli": lambda order, x: _ball(x).bessel_i(order),
    "multigamma": _multigamma,
    "max": _extreme(max, arb.max),
    "min": _extreme(min, arb.min),
}
