"""A likelihood as a constant times a kernel, and the logarithm of that kernel."""

from typing import NamedTuple

from bayesteps.assumptions import Scope
from bayesteps.closed_form.estimators.ranges import MOST_OPTIONS
from bayesteps.closed_form.estimators.statistics import shows_sum
from bayesteps.closed_form.formulas.forms import Forms, forms
from bayesteps.closed_form.formulas.monomials import (
    Monomial,
    product,
    size,
    written,
    written_sum,
)
from bayesteps.closed_form.matrices import estimates
from bayesteps.closed_form.matrices.kernels import separated
from bayesteps.closed_form.matrices.writing import plain as without_zeros
from bayesteps.closed_form.posteriors import without_constants
from bayesteps.kernel.optima.objectives import moves
from bayesteps.terms import (
    EULER,
    Call,
    Minus,
    Number,
    Optimum,
    Power,
    Product,
    Sum,
    Term,
    Times,
    as_term,
    plus,
    substitute,
)


class Factored(NamedTuple):
    constant: Term
    kernel: Term
    logarithm: Term


def factored(term: Term, optimum: Optimum, scope: Scope, style: str = "") -> Factored:
    """In sufficient statistics, unless a sum of squares is shorter as it stands."""
    if any(map(scope.shapes.has_arrays, optimum.bound)):
        return Factored(*estimates.factored(term, optimum, scope))
    if scope.shapes.has_arrays(term):
        term = without_zeros(separated(term, optimum.bound[0], scope), scope)
    constant, parts = term, []
    for x in optimum.bound:
        constant, part = without_constants(constant, x, scope)
        parts.append(part)
    term = _unrolled(product(*parts), optimum)
    for x in optimum.bound[1:]:
        term = forms(scope, x).tidy(term) if _is_exponent(x, term) else term
    found = _factored(term, optimum, forms(scope, optimum.bound[0]), style)
    if _has_squares(term, optimum) and shows_sum(found.logarithm):
        plain = _factored(term, optimum, forms(scope), style)
        found = min(found, plain, key=lambda way: size(way.logarithm))
    return found._replace(constant=product(constant, found.constant))


def _unrolled(term: Term, optimum: Optimum) -> Term:
    """A short product with kinks, factor by factor, so that they can be put in order."""
    match term:
        case Product(index, Number(first), Number(last), body) if last - first < MOST_OPTIONS:
            if any(node.head == "abs" and moves(node, optimum) for node in body.walk()):
                run = range(int(first), int(last) + 1)
                return product(*[substitute(body, {index: Number(at)}) for at in run])
    return term.map(lambda part: _unrolled(part, optimum)) if isinstance(term, Times) else term


def _is_exponent(x: Term, term: Term) -> bool:
    powers = [node for node in term.walk() if isinstance(node, Power) and node.base != EULER]
    return any(x in node.exponent.symbols for node in powers)


def _has_squares(term: Term, optimum: Optimum) -> bool:
    squares = [n.base for n in term.walk() if isinstance(n, Power) and n.exponent == Number(2)]
    return any(base.args and moves(base, optimum) for base in squares)


def _factored(term: Term, optimum: Optimum, tidy: Forms, style: str) -> Factored:
    number, powers = tidy.monomial(term)
    fixed, moving, logarithms, exponents = {}, {}, [], []
    for base, order in powers.items():
        if base == EULER:
            parts = _summands(as_term(order), optimum, tidy)
            varying = [part for part in parts if moves(written(part), optimum)]
            if constants := [part for part in parts if part not in varying]:
                fixed[base] = written_sum(constants)
            if varying:
                moving[base] = tidy.total(varying)
            exponents += map(written, varying)
        elif moves(base, optimum) or moves(as_term(order), optimum):
            moving[base] = order
            logarithms.append(_multiple(tidy.monomial(as_term(order)), base, style))
        else:
            fixed[base] = order
    constant, kernel = written(Monomial(number, fixed)), written(Monomial(1, moving))
    return Factored(constant, kernel, plus(*logarithms, *exponents))


def _summands(exponent: Term, optimum: Optimum, tidy: Forms) -> list[Monomial]:
    parts = tidy.expanded(exponent, 1)
    for x in optimum.bound[1:] if tidy.x else ():
        others = forms(tidy.scope, x)
        parts = [piece for part in parts for piece in others.expanded(written(part), 1)]
    return parts


def _multiple(order: Monomial, base: Term, style: str) -> Term:
    """order × log(base), with the logarithm last."""
    if order.number < 0:
        return Minus(_multiple(order.scaled(-1), base, style))
    if isinstance(base, Product):
        return product(written(order), Sum(*base.args[:3], Call("log", base.body, style=style)))
    return product(written(order), Call("log", base, style=style))


def spread_logarithm(term: Term, scope: Scope) -> Term:
    """The logarithm of a product, as a sum."""
    if not (isinstance(term, Call) and term.head == "log"):
        return term
    tidy = forms(scope)
    number, powers = tidy.monomial(term.args[0])
    parts = [
        as_term(e) if base == EULER else _multiple(tidy.monomial(as_term(e)), base, term.style)
        for base, e in powers.items()
    ]
    return plus(*[term.with_args(as_term(number))] * (number != 1), *parts)
