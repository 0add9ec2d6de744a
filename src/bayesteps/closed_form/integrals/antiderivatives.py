"""Antiderivatives of the elementary integrands that densities lead to."""

from math import comb

from bayesteps.algebra import derivative, positive
from bayesteps.closed_form.formulas.forms import Forms
from bayesteps.closed_form.formulas.monomials import Monomial, is_whole, raised, written
from bayesteps.closed_form.integrals.kernels import collected, kernel, line
from bayesteps.closed_form.integrals.recognition import fitted
from bayesteps.closed_form.lines import Provided
from bayesteps.families import CONTINUOUS
from bayesteps.families.formulas import log, power
from bayesteps.kernel.calculus.supports import unsettled
from bayesteps.terms import (
    EULER,
    ONE,
    PI,
    ZERO,
    Call,
    Minus,
    Relation,
    Term,
    as_term,
    plus,
    substitute,
)
from bayesteps.terms.builders import exp, sqrt

HIGHEST_DEGREE = 100


def antiderivative(body: Term, x: Term, forms: Forms, discrete: bool) -> Term | None:
    """For a sum, the partial sums up to x."""
    one = _partial_sum if discrete else _integral
    for parts in ([forms.monomial(body)], forms.expanded(body)):
        found = []
        for fixed, moving in map(forms.split, parts):
            if (function := one(moving, x, forms)) is None:
                break
            found.append(written(fixed) * function)
        else:
            return forms.tidy(plus(*found))
    return None


def _divided(term: Term, divisor: Term, forms: Forms) -> Term:
    divisor = forms.tidy(divisor)
    if unmet := unsettled([Relation("≠", divisor, ZERO)], forms.scope):
        raise Provided(term / divisor, unmet)
    return term / divisor


def _degree(moving: Monomial, x: Term) -> tuple[int, Monomial]:
    """A whole power of x, and the factors beside it."""
    order = moving.powers.get(x, 0)
    if is_whole(order) and 0 <= order <= HIGHEST_DEGREE:
        return order, moving.without(x)
    return 0, moving


def _integral(moving: Monomial, x: Term, forms: Forms) -> Term | None:
    k, rest = _degree(moving, x)
    if not rest.powers:
        return x ** (k + 1) / (k + 1)
    if (found := _by_chain_rule(moving, x, forms)) is not None:
        return found
    base, order = list(rest.powers.items())[-1]
    if len(rest.powers) == 1 and not forms.varies(base):
        exponent = as_term(order) if base == EULER else as_term(order) * log(base)
        constant, linear, squares = collected(exponent, forms)
        if list(linear) == [x] and not squares:
            return _exponential(k, x, linear[x], forms) * written(rest)
        if list(squares) == [x] and not linear and positive(-squares[x][0], forms.scope):
            weight, centre = squares[x]
            return exp(constant) * _gaussian(k, x, centre, forms.tidy(-1 / (2 * weight)))
    if k and len(rest.powers) == 1 and base.head in ("sin", "cos") and order == 1:  # by parts
        inner = _by_chain_rule(rest, x, forms)
        outer = (
            None if inner is None else antiderivative(k * power(x, k - 1) * inner, x, forms, False)
        )
        return None if outer is None else x**k * inner - outer
    if moving.powers.get(log(x)) == 1 and set(moving.powers) <= {x, log(x)}:
        n = as_term(moving.powers.get(x, 0)) + 1
        return _divided(x**n, n, forms) * (log(x) - 1 / n)
    straight = line(base, forms) if len(rest.powers) == 1 and not forms.varies(order) else None
    if straight and straight[0] == x:  # x is (base - intercept)/slope
        _, slope, intercept = straight
        terms = [
            comb(k, j) * power(-intercept, k - j) * _power(base, as_term(order) + j, forms)
            for j in range(k + 1)
        ]
        return _divided(plus(*terms), slope ** (k + 1), forms)
    found = kernel(written(moving), forms, discrete=False)
    for family in CONTINUOUS:
        if family.cdf and (fit := fitted(found, family, forms, [])) and not fit.unmet:
            return fit.constant * family.cdf(x, *fit.law.args)
    return None


def _by_chain_rule(moving: Monomial, x: Term, forms: Forms) -> Term | None:
    """f(g) g', for an exponential, a power, a sine or a cosine."""
    for base, order in moving.powers.items():
        outer, order = raised(base, order), as_term(order)
        wave = isinstance(base, Call) and base.head in ("sin", "cos") and order == ONE
        if forms.varies(order) and forms.varies(base):
            continue
        inner = base.args[0] if wave else base if forms.varies(base) else order * log(base)
        rate = derivative(inner := forms.tidy(inner), x, forms.scope)
        if rate is None or forms.varies(ratio := forms.tidy(rate * outer / written(moving))):
            continue
        if wave:
            function = Call("sin", inner) if base.head == "cos" else Minus(Call("cos", inner))
        else:
            function = _power(base, order, forms) if forms.varies(base) else outer
        return _divided(function, ratio, forms)
    return None


def _power(base: Term, order: Term, forms: Forms) -> Term:
    if (higher := forms.tidy(order + 1)) == ZERO:
        return log(abs(base))
    return _divided(base**higher, higher, forms)


def _exponential(k: int, x: Term, rate: Term, forms: Forms) -> Term:
    """The polynomial that multiplies exp(rate x) in the integral of x^k exp(rate x)."""
    lower = k * _exponential(k - 1, x, rate, forms) if k else ZERO
    return _divided(power(x, k) - lower, rate, forms)


def _gaussian(k: int, x: Term, mean: Term, variance: Term) -> Term:
    bell = exp(-((x - mean) ** 2 / (2 * variance)))
    found = [ZERO, sqrt(2 * PI * variance) * Call("Phi", (x - mean) / sqrt(variance))]
    for j in range(k):
        found.append(mean * found[-1] + j * variance * found[-2] - variance * power(x, j) * bell)
    return found[-1]


def _partial_sum(moving: Monomial, x: Term, forms: Forms) -> Term | None:
    k, rest = _degree(moving, x)
    if not rest.powers:
        sums: list[Term] = []  # of 0^j, …, x^j
        for j in range(k + 1):
            lower = plus(*[comb(j + 1, m) * sums[m] for m in range(j)])
            sums.append(((x + 1) ** (j + 1) - lower) / (j + 1))
        return sums[k]
    term = written(rest)
    ratio = forms.tidy(substitute(term, {x: x + 1}) / term)
    return None if k or forms.varies(ratio) else -_divided(ratio * term, 1 - ratio, forms)
