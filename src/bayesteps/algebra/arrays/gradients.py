"""The gradient of a number that is made from vectors and matrices.

It has the shape of the variable, whose entries vary freely, even those of a symmetric matrix.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from bayesteps.algebra.arrays.words import transpose
from bayesteps.algebra.derivatives import differentiated
from bayesteps.algebra.forms import Unsupported
from bayesteps.algebra.sums import renamed, with_body
from bayesteps.assumptions import free_of
from bayesteps.terms import (
    HALF,
    ONE,
    Call,
    Density,
    Derivative,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    fresh,
    plus,
    times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

Weights = Iterator[tuple[Term, Term]]


def gradient(node: Derivative, context: Context) -> Term | None:
    """None unless the body is shown to be differentiable."""
    x, at, body = node.args
    if at != x or not body.kinds.isdisjoint((Density, Total)) or not context.is_scalar(body):
        return None
    try:
        return plus(*_pulled(body, ONE, x, context))
    except Unsupported:
        return None


def _pulled(term: Term, weight: Term, x: Term, context: Context) -> Iterator[Term]:
    """Terms that add up to the gradient of tr(weightᵀ term), with the weight held fixed."""
    if free_of(term, x, context.scope):
        return
    if term == x:
        yield weight
    elif isinstance(term, Sum) and context.is_finite(term):
        if not free_of(term.first + term.last, x, context.scope):
            raise Unsupported
        binder = renamed(term, x.symbols | weight.symbols)
        yield with_body(binder, plus(*_pulled(binder.body, weight, x, context.under(binder))))
    else:
        for part, own in _weights(term, weight, x, context):
            yield from _pulled(part, own, x, context)


def _weights(term: Term, weight: Term, x: Term, context: Context) -> Weights:
    """One step of the chain rule: the parts of a term, each with its weight."""
    match term:
        case Named(_, body):
            yield body, weight
        case Plus() if len({context.is_scalar(part) for part in term.args if part.symbols}) == 1:
            yield from ((part, weight) for part in term.args)
        case Minus(inner):
            yield inner, Minus(weight)
        case Times():
            yield from _of_product(term, weight, context)
        case Over(above, below) if not context.is_scalar(above) and context.is_scalar(below):
            yield Times(1 / below, above), weight
        case Call("transpose", (inner,)):
            yield inner, transpose(weight)
        case Call("trace", (inner,)):
            yield inner, Times(weight, Call("identity", context.shape(inner).rows))
        case Call("det", (inner,)) if context.is_regular(inner):
            yield inner, Times(weight, term, transpose(inner**-1))
        case Power(Call("norm", (v,)), Number(2)) if context.shape(v).columns == ONE:
            yield Times(transpose(v), v), weight
        case Call("norm", (v,)) if context.shape(v).columns == ONE:
            yield Power(Times(transpose(v), v), HALF), weight
        case Power() | Over() | Call() if all(map(context.is_scalar, (term, *term.args))):
            yield from _of_function(term, weight, x, context)
        case Power(base, e) if e == Minus(ONE) and context.is_regular(base):
            yield base, Minus(Times(transpose(term), weight, transpose(term)))
        case _:
            raise Unsupported


def _of_product(term: Term, weight: Term, context: Context) -> Weights:
    numbers = [factor for factor in term.args if context.is_scalar(factor)]
    arrays = [factor for factor in term.args if not context.is_scalar(factor)]
    shapes = pairwise(map(context.shape, arrays))
    if any((left.columns == ONE) != (right.rows == ONE) for left, right in shapes):
        raise Unsupported  # a stretch that is 1 × 1 scales the rest
    inner = Call("trace", Times(transpose(weight), times(*arrays))) if arrays else weight
    for at, number in enumerate(numbers):
        yield number, Times(ONE, inner, *numbers[:at], *numbers[at + 1 :])
    for at, array in enumerate(arrays):
        left, right = ([*map(transpose, side[::-1])] for side in (arrays[:at], arrays[at + 1 :]))
        yield array, Times(ONE, *numbers, *left, weight, *right)


def _of_function(term: Term, weight: Term, x: Term, context: Context) -> Weights:
    t = fresh(Variable("a number"), term.symbols)
    for at, part in enumerate(term.args):
        if not free_of(part, x, context.scope):
            body = term.with_args(*term.args[:at], t, *term.args[at + 1 :])
            if (slope := differentiated(Derivative(t, part, body), context)) is None:
                raise Unsupported
            yield part, Times(weight, slope)
