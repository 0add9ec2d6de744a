"""Integrals of a Gaussian function in any dimension, with no quadrature."""

import math
from collections.abc import Callable, Collection
from functools import reduce

from flint import arb, arb_mat, fmpq

from bayesteps import terms
from bayesteps.semantics.arithmetic import Unsure, Value, add, log, multiply
from bayesteps.terms import Term


def degree(term: Term, names: Collection[str]) -> float:
    """A bound on its degree as a polynomial in the named symbols: infinite if it may be none."""
    if all(symbol.head not in names for symbol in term.symbols):
        return 0
    parts = [degree(arg, names) for arg in term.args]
    match term:
        case terms.Variable():
            return 1
        case terms.Times():
            return sum(parts)
        case terms.Plus() | terms.Minus() | terms.Matrix() | terms.Group():
            return max(parts)
        case terms.Call("transpose" | "trace"):
            return parts[0]
        case terms.Over() | terms.Member() if not parts[1]:
            return parts[0]
        case terms.Power(_, terms.Number(exponent)) if exponent.denominator == 1 and exponent > 0:
            return parts[0] * int(exponent)
        case terms.Named() | terms.Sum() if isinstance(term, terms.Named) or not any(parts[:-1]):
            return parts[-1]
    return math.inf


def gaussian_integral(
    weight: Callable[[list[Value]], Value], body: Callable[[list[Value]], Value], size: int
) -> Value:
    """∫ body × weight, where log weight is quadratic and the body is at most cubic.

    The quadratic is read off a few values, and 2 × size points average a cubic exactly.
    """
    axes = range(size)

    def level(*steps: int, sign: int = 1) -> arb:
        return arb(log(weight([fmpq(sign * steps.count(axis)) for axis in axes])))

    origin, ups, downs = level(), [level(a) for a in axes], [level(a, sign=-1) for a in axes]
    precision = arb_mat(size, size)
    for a in axes:
        precision[a, a] = 2 * origin - ups[a] - downs[a]
        for b in range(a):
            precision[a, b] = precision[b, a] = ups[a] + ups[b] - origin - level(a, b)
    if not (determinant := precision.det()) > 0:
        raise Unsure
    pull = arb_mat([[(ups[a] - downs[a]) / 2] for a in axes])
    covariance = precision.inv(nonstop=True)
    mean, root = covariance * pull, _cholesky(covariance * size)
    peak = origin + (pull.transpose() * mean)[0, 0] / 2
    total = peak.exp() * ((2 * arb.pi()) ** size / determinant).sqrt()
    points = [[mean[a, 0] + sign * root[a, b] for a in axes] for b in axes for sign in (-1, 1)]
    return multiply(total / len(points), reduce(add, map(body, points)))


def _cholesky(square: arb_mat) -> arb_mat:
    root = arb_mat(square.nrows(), square.nrows())
    for a in range(square.nrows()):
        for b in range(a + 1):
            rest = square[a, b] - sum(root[a, k] * root[b, k] for k in range(b))
            root[a, b] = rest.sqrt() if a == b else rest / root[b, b]
    return root
