"""Integrals of a Gaussian function in any dimension, with no quadrature."""

import math
from collections.abc import Callable, Collection
from functools import reduce

from flint import arb, arb_mat, fmpq

from bayesteps import terms
from bayesteps.semantics.arithmetic import Unsure, Value, add, log, multiply
from bayesteps.semantics.evaluator import Key, name_of, root_of
from bayesteps.terms import Term


def names_in(term: Term) -> set[str]:
    """The names of its free symbols and of its random variables."""
    randoms = term.find(terms.Random) if terms.Random in term.kinds else ()
    return {*[symbol.head for symbol in term.symbols], *map(name_of, randoms)}


def mentions(term: Term, names: Collection[str]) -> bool:
    return not names_in(term).isdisjoint(names)


def degree(term: Term, names: Collection[str], normal: bool = False) -> float:
    """A bound on its degree as a polynomial in the named symbols: infinite if it may be none.

    Where every density is `normal`, the logarithm of one is quadratic.
    """
    if not mentions(term, names):
        return 0
    parts = [degree(arg, names, normal) for arg in term.args]
    match term:
        case terms.Variable() | terms.Random():
            return 1
        case terms.Times():
            return sum(parts)
        case terms.Plus() | terms.Minus() | terms.Matrix() | terms.Group():
            return max(parts)
        case terms.Call("transpose" | "trace"):
            return parts[0]
        case terms.Call("log", (operand,)) if normal:
            above, below = terms.fraction_parts(operand)
            densities = [f for f in above + below if isinstance(f, terms.Density)]
            values = [
                isinstance(item, terms.Takes) and degree(item.value, names) <= 1
                for f in densities
                for item in f.arguments
            ]
            return 2 if densities == above + below and all(values) else math.inf
        case terms.Over() | terms.Member() if not parts[1]:
            return parts[0]
        case terms.Power(_, terms.Number(exponent)) if exponent.denominator == 1 and exponent > 0:
            return parts[0] * int(exponent)
        case terms.Named() | terms.Sum() if isinstance(term, terms.Named) or not any(parts[:-1]):
            return parts[-1]
    return math.inf


def is_linear(law: terms.Law | None, names: Collection[str]) -> bool:
    """Whether it is a normal law that the named symbols enter only through the mean, linearly."""
    if law is None or law.head != "Normal":
        return False
    return degree(law.args[0], names) <= 1 and degree(law.args[1], names) == 0


def bell(integrand: Term, key: Key) -> tuple[Term, Term] | None:
    """Its factors that are Gaussian in the symbol, and the others, if those are at most cubic."""
    above, below = terms.fraction_parts(integrand)
    names = {root_of(key)}

    def is_gaussian(factor: Term) -> bool:
        match factor:
            case terms.LawDensity(value, terms.Law() as law):
                return is_linear(law, names) and degree(value, names) <= 1
            case terms.Power(terms.EULER, exponent):
                return degree(exponent, names) <= 2
        return False

    bells = [factor for factor in above if degree(factor, names) and is_gaussian(factor)]
    rest = terms.fraction([factor for factor in above if factor not in bells], below)
    return (terms.times(*bells), rest) if bells and degree(rest, names) <= 3 else None


def quadratic(curve: Callable[[list[Value]], Value], size: int) -> tuple[arb, arb_mat, arb_mat]:
    """The c, b and A for which c + bᵀx - xᵀAx/2 agrees with the curve, one step around 0."""
    axes = range(size)

    def level(*steps: int, sign: int = 1) -> arb:
        return arb(curve([fmpq(sign * steps.count(axis)) for axis in axes]))

    origin, ups, downs = level(), [level(a) for a in axes], [level(a, sign=-1) for a in axes]
    precision = arb_mat(size, size)
    for a in axes:
        precision[a, a] = 2 * origin - ups[a] - downs[a]
        for b in range(a):
            precision[a, b] = precision[b, a] = ups[a] + ups[b] - origin - level(a, b)
    return origin, arb_mat([[(ups[a] - downs[a]) / 2] for a in axes]), precision


def gaussian_integral(
    weight: Callable[[list[Value]], Value], body: Callable[[list[Value]], Value], size: int
) -> Value:
    """∫ body × weight, where log weight is quadratic and the body is at most cubic.

    The quadratic is read off a few values, and 2 × size points average a cubic exactly.
    """
    axes = range(size)
    unit = 1
    while True:
        origin, pull, precision = quadratic(lambda x, h=unit: log(weight([h * k for k in x])), size)
        if unit > 2**40 or all(precision[a, a] > 1e-4 for a in axes):
            break
        unit *= 2**12  # a broad weight is flat over a short step
    pull, precision = pull / unit, precision / unit**2
    if not (determinant := precision.det()) > 0:
        raise Unsure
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
