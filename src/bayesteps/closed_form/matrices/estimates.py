"""The best vector or matrix: least squares, a covariance, and frequencies."""

from bayesteps.algebra import factors, positive
from bayesteps.assumptions import Scope
from bayesteps.assumptions.definedness import candidates as conditions_of
from bayesteps.closed_form.formulas.monomials import product
from bayesteps.closed_form.lines import Provided, without_constants
from bayesteps.closed_form.matrices.kernels import (
    as_vector,
    coefficients,
    exponents,
    is_proportion,
    powers_of_entries,
    separated,
    traces,
)
from bayesteps.closed_form.matrices.writing import (
    centre,
    form,
    inverse,
    name_of,
    plain,
    scale_of,
    tidy,
)
from bayesteps.families.formulas import log
from bayesteps.families.multivariate import definite, det, trace, transpose
from bayesteps.kernel.abstract.monotone import domain, monotone
from bayesteps.kernel.calculus.supports import formula, unsettled
from bayesteps.kernel.optima import vertices
from bayesteps.kernel.optima.maximum import candidates
from bayesteps.proof import Step, end_of
from bayesteps.terms import (
    HALF,
    ONE,
    ZERO,
    Call,
    Member,
    Message,
    Minus,
    Optimum,
    Over,
    Plus,
    Product,
    Sum,
    Term,
    Times,
    equal,
    plus,
)
from bayesteps.terms.builders import exp


def factored(term: Term, optimum: Optimum, scope: Scope) -> tuple[Term, Term, Term]:
    """The constant factors of a likelihood, the others, and the logarithm of those."""
    for x in optimum.bound:
        term = separated(term, x, scope)
    constant, parts = term, []
    for x in optimum.bound:
        constant, part = without_constants(constant, x, scope)
        parts.append(plain(part, scope))
    kernel = product(*parts)
    if is_proportion(optimum.over[0], scope):
        j, power = powers_of_entries(kernel, x := optimum.bound[0], scope)
        kernel = Product(j, ONE, scope.shapes.of(x).rows, Member(x, j) ** power)
        return constant, kernel, ZERO
    exponent, rest = exponents(kernel)
    logarithms = [tidy(e * log(base), scope) for base, e in factors(rest, scope) if base != ONE]
    return constant, kernel, plain(plus(*logarithms, exponent), scope)


def any_point(x: Term, scope: Scope) -> Term:
    """A value in the range of an array: the identity, or a vector whose entries are equal."""
    rows, columns = scope.shapes.of(x)
    unit = Call("identity", rows)
    if columns != ONE:
        return unit
    return Call("diag", unit) / rows


def peak(optimum: Optimum, scope: Scope) -> list[Step]:
    (x,) = optimum.bound
    if scope.shapes.of(x).columns != ONE:
        return _of_matrix(optimum, x, scope)
    if is_proportion(optimum.over[0], scope):
        return [_of_proportions(optimum, x, scope)]
    return _of_vector(optimum, x, scope)


def _provided(optimum: Optimum, scope: Scope, *conditions: Term) -> None:
    if unmet := unsettled(conditions, scope):
        raise Provided(optimum, unmet)


def _moved(optimum: Optimum, head: str, body: Term, image: Term, scope: Scope, why: Message):
    """The line to another objective, of which the first is the monotone `image`."""
    other = Optimum(head, *optimum.args[:2], body)
    if other == optimum:
        return []
    inner = domain(optimum, scope).given(*conditions_of(optimum.body), *conditions_of(body))
    fact = monotone(equal(optimum, other), scope, formula(equal(optimum.body, image), inner))
    return [Step(fact, "collect", why)]


def _of_vector(optimum: Optimum, x: Term, scope: Scope) -> list[Step]:
    region, rising = candidates(optimum, scope), optimum.head == "argmax"
    a, b, c = coefficients(optimum.body if rising else Minus(optimum.body), x, region)
    scale = scale_of(b, scope)[0]
    scale = scale if positive(scale, scope) else ONE if rising else 2 * ONE
    a, b = (tidy(part / scale, scope) if scale != ONE else part for part in (a, b))
    _provided(optimum, scope, definite(a))
    square = plain(form(a, x) - Times(2, transpose(x), b), scope)
    image = Plus(Times(scale / 2, square), Minus(c))
    reason = Message("keep the terms in {0}, up to a positive factor", x)
    if rising:
        reason = Message("keep the terms in {0}, up to a negative factor", x)
    steps = _moved(optimum, "argmin", square, Minus(image) if rising else image, scope, reason)
    point = centre(inverse(a, scope), b, scope)
    fact = vertices.vertex(equal(end_of(optimum, steps), point), scope, a, b)
    reason = Message(
        "complete the square in {0}; it is least at its centre, since {1}", x, definite(a)
    )
    return [*steps, Step(fact, "vertex", reason)]


def _of_matrix(optimum: Optimum, x: Term, scope: Scope) -> list[Step]:
    region = candidates(optimum, scope)
    c, matrix, rest = traces(optimum.body, x, region)
    powers = factors(exp(rest), region)
    power = plus(*[e for base, e in powers if base == det(x)])
    k = tidy(power if matrix == x else -power, scope)
    _provided(optimum, scope, k > ZERO, definite(c))
    body = tidy(power * log(det(x)), scope) - HALF * trace(Times(c, matrix))
    shift = tidy(rest - power * log(det(x)), region)
    reason = Message("a quadratic form is a trace")
    steps = _moved(optimum, optimum.head, body, Plus(body, shift), scope, reason)
    twice = tidy(2 * k, scope)
    point = plain(twice * inverse(c, scope) if matrix == x else (1 / twice) * c, scope)
    point = name_of(point, scope) or point
    fact = vertices.scatter(equal(end_of(optimum, steps), point), scope, k, c, matrix)
    reason = Message("it is concave in {0}, and its derivative is zero there", matrix)
    return [*steps, Step(fact, "scatter", reason)]


def _of_proportions(optimum: Optimum, x: Term, scope: Scope) -> Step:
    j, power = powers_of_entries(optimum.body, x, scope)
    counts, size = as_vector(power, j), scope.shapes.of(x).rows
    total = tidy(Sum(j, ONE, size, power), scope)
    _provided(optimum, scope, total > ZERO)
    fact = vertices.frequencies(equal(optimum, Over(counts, total)), scope, counts, j)
    return Step(fact, "frequencies", Message("Gibbs' inequality"))
