"""A formula as a function of one vector or matrix, and the family that has that kernel."""

from collections.abc import Iterator
from typing import NamedTuple

from bayesteps.algebra import collected, factors, identical, quadratic, simplified, traced
from bayesteps.assumptions import Scope, core, free_of, remembered
from bayesteps.assumptions.laws import range_of
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.closed_form.formulas.monomials import product
from bayesteps.closed_form.lines import without_constants
from bayesteps.closed_form.matrices.writing import (
    centre,
    form,
    inverse,
    name_of,
    names,
    numbers_and_word,
    plain,
    scale_of,
    tidy,
)
from bayesteps.families import Dirichlet, InvWishart, MultivariateNormal, Wishart
from bayesteps.families.multivariate import definite, det, trace, transpose
from bayesteps.kernel.calculus.supports import guarded, indicator, opened, shown, unsettled
from bayesteps.proof import Undecided
from bayesteps.terms import (
    EULER,
    HALF,
    ONE,
    ZERO,
    Call,
    Definition,
    ForEach,
    Law,
    Member,
    Message,
    Minus,
    Over,
    Plus,
    Power,
    Product,
    Sum,
    Takes,
    Term,
    Times,
    Variable,
    equal,
    fresh,
    plus,
    substitute,
)
from bayesteps.terms.builders import exp


class Kernel(NamedTuple):
    """A formula is `constant` × `written`, and that is `scale` × `collected`."""

    constant: Term
    written: Term
    scale: Term
    collected: Term
    reason: Message
    law: Law
    square: tuple[Term, Term] | None = None  # A and b, for exp(-xᵀ A x/2 + xᵀ b)


def split(term: Term, x: Term, scope: Scope) -> tuple[Term, Term]:
    """The factors that are free of x and the others, with named densities written out."""
    body, conditions = guarded(opened(term, scope))
    constant, rest = without_constants(separated(body, x, scope), x, scope)
    return product(constant, indicator(unsettled(conditions, scope))), plain(rest, scope)


@remembered
def kernel(scope: Scope, term: Term, takes: Takes) -> Kernel:
    """The scope is one in which the value is arbitrary."""
    x = takes.value
    constant, written = split(term, x, scope)
    shape = scope.shapes.of(x)
    if shape.columns != ONE:
        return Kernel(constant, written, *_of_matrix(written, x, scope))
    if is_proportion(takes, scope):
        return Kernel(constant, written, *_of_proportions(written, x, scope))
    return Kernel(constant, written, *_of_vector(written, x, scope))


def separated(term: Term, x: Term, scope: Scope) -> Term:
    """With a number x taken out of the inverse and the determinant of a matrix that it scales."""
    if free_of(term, x, scope) or scope.shapes.of(x) != SCALAR:
        return term
    match term:
        case Call("det", (matrix,)) | Power(matrix, Minus()) if scope.shapes.of(matrix) != SCALAR:
            for scale in (x, x**2, 1 / x):
                unit = tidy(substitute(matrix, {x: ONE}), scope)
                if identical(matrix, Times(scale, unit), scope):
                    if isinstance(term, Power):
                        return Times(scale**term.exponent, unit**term.exponent)
                    return plain(scale ** scope.shapes.of(matrix).rows * det(unit), scope)
    term = term.map(lambda arg: separated(arg, x, scope))
    word = numbers_and_word(plain(term, scope), scope)[1] if isinstance(term, Times) else ONE
    if scope.shapes.of(term) == SCALAR and not free_of(word, x, scope):
        return plus(*[c * power for power, c in collected(term, x, scope, names(scope)).items()])
    return term


def constant_of(term: Term, x: Term, scope: Scope) -> Term:
    """What is left of a formula without its kernel."""
    constant, rest = split(term, x, scope)
    exponent = exponents(rest)[0]
    if exponent != ZERO and scope.shapes.of(x).columns == ONE:
        return product(constant, exp(coefficients(exponent, x, scope)[2]))
    return constant


def is_proportion(takes: Takes, scope: Scope) -> bool:
    return any(isinstance(c, ForEach) for c in range_of(scope.assumptions, takes))


def _unknown(term: Term, x: Term) -> Undecided:
    return Undecided(Message("{0} was not recognized as the kernel of a family in {1}", term, x))


def exponents(term: Term) -> tuple[Term, Term]:
    """The exponent of a product's exponentials, and its other factors."""
    match term:
        case Power(base, exponent) if base == EULER:
            return exponent, ONE
        case Times():
            parts = [exponents(arg) for arg in term.args]
            return plus(*[e for e, _ in parts if e != ZERO]), product(*[f for _, f in parts])
        case Over(above, below) if exponents(below)[0] == ZERO:
            exponent, rest = exponents(above)
            return exponent, rest / below
        case Product(args=(*limits, body)):
            exponent, rest = exponents(body)
            if exponent != ZERO:
                return Sum(*limits, exponent), ONE if rest == ONE else Product(*limits, rest)
    return ZERO, term


def coefficients(exponent: Term, x: Term, scope: Scope) -> tuple[Term, Term, Term]:
    """A, b and c in -xᵀ A x/2 + xᵀ b + c."""
    parts = exponent.args if isinstance(exponent, Plus) else (exponent,)
    found = [quadratic(part, x, scope, names(scope)) for part in parts]  # in the author's order
    columns = zip(*[triple for triple in found if triple], strict=True)
    sums = [plus(*[term for term in column if term != ZERO]) for column in columns]
    if None in found or sums[0] == ZERO:
        raise Undecided(Message("{0} is not quadratic in {1}", exponent, x))
    a, b, c = sums
    return tidy(a, scope), tidy(b, scope), c


def _of_vector(term: Term, x: Term, scope: Scope):
    exponent, rest = exponents(term)
    if rest != ONE:
        raise _unknown(term, x)
    a, b, c = coefficients(exponent, x, scope)
    covariance = inverse(a, scope)
    law = Law(MultivariateNormal.name, centre(covariance, b, scope), covariance)
    reason = Message("add the exponents, keeping the terms in {0}", x)
    return exp(c), exp(expanded_square(a, b, x)), reason, law, (a, b)


def expanded_square(a: Term, b: Term, x: Term) -> Term:
    square = Minus(Times(HALF, *form(a, x).args))
    return square if b == ZERO else square + Times(transpose(x), b)


def traces(exponent: Term, x: Term, scope: Scope) -> tuple[Term, Term, Term]:
    """C, M and the rest of -tr(C M)/2 + rest, where M is x or x⁻¹."""
    parts = exponent.args if isinstance(exponent, Plus) else (exponent,)
    for matrix in (x, x**-1):
        found = [_traced(-2 * part, matrix, scope) for part in parts]
        if coefficients := [c for c, _ in found if c != ZERO]:
            rests = [-(HALF * rest) for _, rest in found if rest != ZERO]
            return _in_squares(plus(*coefficients), scope), matrix, plus(*rests)
    raise _unknown(exponent, x)


def _in_squares(matrix: Term, scope: Scope) -> Term:
    """With the square completed in a vector, where that shows the matrix to be definite."""
    nodes = [] if shown(scope, definite(matrix)) else dict.fromkeys(matrix.walk())
    for v in (node for node in nodes if isinstance(node, Variable) and node in matrix.symbols):
        is_vector = scope.shapes.of(v) == (scope.shapes.of(matrix).rows, ONE)
        if is_vector and (found := quadratic(-(HALF * trace(matrix)), v, scope, names(scope))):
            weight = scale_of(found[0], scope)[0]
            gap = tidy(found[1] / weight, scope) - v
            square = weight * gap * transpose(gap)
            whole = simplified(matrix - square, scope, names(scope)) + square
            if shown(scope, definite(whole)):
                return whole
    return matrix


def _traced(term: Term, matrix: Term, scope: Scope) -> tuple[Term, Term]:
    """A sum of squares keeps its deviations: Σ (x - μ)ᵀ M (x - μ) is tr(Σ (x - μ)(x - μ)ᵀ M)."""
    coefficient, rest = traced(term, matrix, scope, names(scope))
    for way in _scatters(term, scope):
        if scope.shapes.of(way) == scope.shapes.of(matrix) and identical(way, coefficient, scope):
            coefficient = way
    return name_of(coefficient, scope) or coefficient, rest


def _scatters(term: Term, scope: Scope) -> Iterator[Term]:
    sums = [node for node in term.walk() if isinstance(node, Sum)]
    for node in term.walk():
        if node.head == "transpose":
            outer = Times(node.args[0], node)
            yield Sum(*sums[0].args[:3], outer) if sums else outer


def _of_matrix(term: Term, x: Term, scope: Scope):
    exponent, rest = exponents(term)
    coefficient, matrix, constant = traces(exponent, x, scope)
    powers = factors(rest, scope)
    power = plus(*[e for base, e in powers if base == det(x)])
    scale = product(*[base**e for base, e in powers if base not in (det(x), ONE)])
    scale = scale if constant == ZERO else product(scale, exp(constant))
    if not free_of(scale, x, scope):
        raise _unknown(term, x)
    edge = scope.shapes.of(x).rows + 1
    if matrix == x:
        law = Wishart(simplified(2 * power + edge, scope), inverse(coefficient, scope))
    else:
        law = InvWishart(simplified(-2 * power - edge, scope), coefficient)
    gathered = det(x) ** power * exp(-(HALF * trace(Times(coefficient, matrix))))
    reason = Message("a quadratic form is a trace, so the exponents add")
    return scale, gathered, reason, law


def _of_proportions(term: Term, x: Term, scope: Scope):
    j, power = powers_of_entries(term, x, scope)
    less_one = isinstance(power, Plus) and power.args[-1] == -ONE
    alpha = as_vector(plus(*power.args[:-1]) if less_one else power + 1, j)
    gathered = Product(j, ONE, scope.shapes.of(x).rows, Member(x, j) ** power)
    return ONE, gathered, Message("collect the powers of each {0}", Member(x, j)), Dirichlet(alpha)


def powers_of_entries(term: Term, x: Term, scope: Scope) -> tuple[Variable, Term]:
    """An index j and the power of x_j in a product."""
    size, j = scope.shapes.of(x).rows, Variable("j")
    outer = {node.index for node in term.walk() if isinstance(node, Product) and node.last != size}
    j = fresh(j, term.symbols | outer)
    return j, _folded(_power_of_entry(term, x, j, size), j, scope)


def _power_of_entry(term: Term, x: Term, j: Term, size: Term) -> Term:
    match term:
        case Times():
            parts = [_power_of_entry(arg, x, j, size) for arg in term.args]
            terms = plus(*parts).args
            return plus(*sorted(terms, key=lambda part: not part.symbols))
        case Member(base, index) if base == x:
            return indicator([equal(index, j)])
        case Product(index, first, last, Power(Member(base, entry), power)) if (
            base,
            entry,
            first,
            last,
        ) == (x, index, ONE, size):
            return substitute(power, {index: j})
        case Product(index, first, last, body) if index != j:
            return Sum(index, first, last, _power_of_entry(body, x, j, size))
    raise _unknown(term, x)


def _folded(power: Term, j: Term, scope: Scope) -> Term:
    """With c_j in place of what the author defined it as."""
    for each in scope.assumptions.definitions:
        if isinstance(each, ForEach) and isinstance(core(each), Definition):
            label, body = (substitute(part, {each.index: j}) for part in each.body.args)
            for part in power.args if isinstance(power, Plus) else ():
                if part.symbols == body.symbols and identical(part, body, scope):
                    power = substitute(power, {part: label})
    return power


def as_vector(entry: Term, j: Term) -> Term:
    """The vector whose entry j that is."""

    def whole(term: Term) -> Term:
        if isinstance(term, Member) and term.index == j:
            return term.base
        if isinstance(term, Plus | Minus):
            return term.map(whole)
        if isinstance(term, Sum):
            return term.with_args(*term.args[:3], whole(term.body))
        reason = "the answer needs a name for the vector whose entry {0} is {1}"
        raise Undecided(Message(reason, j, entry))

    return whole(entry)
