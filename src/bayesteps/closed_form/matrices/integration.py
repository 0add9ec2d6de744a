"""An integral over a vector or a matrix, by the normalizer or the mean of a family."""

from typing import cast

from bayesteps.algebra import quadratic
from bayesteps.assumptions import Scope, free_of
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.closed_form.formulas.monomials import product
from bayesteps.closed_form.lines import at
from bayesteps.closed_form.matrices import gaussians
from bayesteps.closed_form.matrices.kernels import exponents, kernel, split
from bayesteps.closed_form.matrices.posteriors import require_proper
from bayesteps.closed_form.matrices.writing import form, tidy
from bayesteps.kernel.calculus.supports import guarded, opened, restricted, unsettled
from bayesteps.kernel.models import multivariate
from bayesteps.kernel.models.laws import at_any
from bayesteps.proof import Step, Undecided, end_of
from bayesteps.terms import (
    HALF,
    ONE,
    ZERO,
    LawDensity,
    Message,
    Product,
    Term,
    Times,
    Total,
    equal,
    times,
)
from bayesteps.terms.builders import exp


def integrated(total: Total, scope: Scope) -> tuple[Step, ...]:
    x, inner = total.takes.value, at_any(scope, total.takes)
    lines = gaussians.conditioning(total.body, x, inner)
    while found := gaussians.pair(body := end_of(total.body, lines), x, inner):
        lines.append(gaussians.turned(body, found, inner))
    steps = at(total, (1,), lines, scope)
    return *steps, _by_family(cast(Total, steps[-1].after) if steps else total, scope)


def _by_family(total: Total, scope: Scope) -> Step:
    takes, body = total.takes, total.body
    x, inner = takes.value, at_any(scope, takes)
    factors = list(body.args) if isinstance(body, Times) else [body]
    named = next((f for f in factors if isinstance(f, LawDensity) and f.value == x), None)
    if named is not None:
        factors.remove(named)
        rest = times(*factors)
        if free_of(rest, x, scope):
            fact = multivariate.array_total(equal(total, rest), scope, named, rest)
            return Step(fact, "normalization", Message("a density integrates to 1"))
        formula, conditions = guarded(opened(rest, inner))
        if Product not in formula.kinds and exponents(formula)[0] == ZERO:
            return _mean(total, restricted(formula, unsettled(conditions, inner)), named, scope)
    if scope.shapes.of(x) == SCALAR:
        raise Undecided(Message("no closed form was found for {0}", total))
    found = kernel(inner, body, takes)
    named = LawDensity(x, found.law)
    require_proper(named, scope)
    height = ONE
    if found.square and found.square[1] != ZERO:
        height = exp(HALF * form(found.square[0] ** -1, found.square[1]))
    value = product(found.constant, found.scale, height) / split(named, x, inner)[0]
    fact = multivariate.array_total(equal(total, tidy(value, scope)), scope, named, value)
    return Step(fact, "normalizer", Message("the normalizing constant of {0}", found.law))


def _mean(total: Term, body: Term, named: LawDensity, scope: Scope) -> Step:
    square = quadratic(body, named.value, scope)
    curvature = tidy(-(HALF * square[0]), scope) if square and square[0] != ZERO else ZERO
    value = multivariate.average(body, named, scope, curvature)
    formula, conditions = guarded(value)
    result = restricted(tidy(formula, scope), conditions)
    fact = multivariate.array_total(equal(total, result), scope, named, body, curvature)
    if curvature == ZERO:
        return Step(fact, "moments", Message("the mean of {0}", named.law))
    return Step(fact, "moments", Message("the mean and the covariance of {0}", named.law))
