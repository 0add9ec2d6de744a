"""Differentiation, where the term is shown to be differentiable.

The term is taken as it is written, since the facts of a scope speak of one point and not of those
near it. Each condition is a strict inequality, and so holds near the point too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from bayesteps.algebra.forms import Unsupported
from bayesteps.algebra.sums import renamed, with_body
from bayesteps.assumptions import free_of
from bayesteps.terms import (
    EULER,
    ONE,
    PI,
    ZERO,
    Abbreviation,
    Call,
    Density,
    Derivative,
    Member,
    Minus,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    base_of,
    equal,
    fresh,
    plus,
    substitute,
    times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

_SLOPES = {
    "log": lambda x: 1 / x,
    "abs": lambda x: x / abs(x),
    "gamma": lambda x: Call("gamma", x) * Call("digamma", x),
    "Phi": lambda x: Power(EULER, -(x**2) / 2) / Power(2 * PI, ONE / 2),
    "erf": lambda x: 2 * Power(EULER, -(x**2)) / Power(PI, ONE / 2),
    "sin": lambda x: Call("cos", x),
    "cos": lambda x: -Call("sin", x),
    "tan": lambda x: 1 / Call("cos", x) ** 2,
    "arctan": lambda x: 1 / (1 + x**2),
    "tanh": lambda x: 1 - Call("tanh", x) ** 2,
}


def differentiated(node: Derivative, context: Context) -> Term | None:
    symbol, at, body = node.args
    if at == symbol:
        return slope(body, symbol, context)
    assert isinstance(symbol, Variable)
    if _hides(body, symbol, context):
        return None
    taken = {part for term in (node, *context.scope.facts) for part in term.walk()}
    moved = fresh(symbol, {part for part in taken if isinstance(part, Variable)})
    found = slope(substitute(body, {symbol: moved}), moved, context.given(equal(moved, at)))
    return None if found is None else substitute(found, {moved: at})


def slope(term: Term, symbol: Term, context: Context) -> Term | None:
    """The derivative in a symbol or a member of a sequence."""
    try:
        return None if _hides(term, symbol, context) else _slope(term, symbol, context)
    except Unsupported:
        return None


def _hides(term: Term, symbol: Term, context: Context) -> bool:
    """p(x) depends on a parameter of the law of x without showing it, and so may its range."""
    abstract = not term.kinds.isdisjoint([Density, Total])
    return abstract and base_of(symbol) in context.scope.assumptions.parameters


def _slope(term: Term, symbol: Term, context: Context) -> Term:
    def of(part: Term) -> Term:
        return _slope(part, symbol, context)

    def require(*conditions: Term) -> None:
        if not all(map(context.holds, conditions)):
            raise Unsupported

    if free_of(term, symbol, context.scope):
        return ZERO
    if not context.is_scalar(term) or not context.is_scalar(symbol) or context.is_word(term):
        raise Unsupported
    if term == symbol:
        return ONE
    match term:
        case Member(base, index) if isinstance(symbol, Member) and base == symbol.base:
            return Call("indicator", equal(index, symbol.index))
        case Plus():
            return plus(*[part for part in map(of, term.args) if part != ZERO])
        case Minus(inner):
            return -of(inner)
        case Times(args=args):
            slopes = [(at, part) for at, part in enumerate(map(of, args)) if part != ZERO]
            return plus(*[times(*args[:at], part, *args[at + 1 :]) for at, part in slopes])
        case Over(above, below):
            if of(below) == ZERO:
                return of(above) / below
            require(Relation("≠", below, ZERO))
            return of(above) / below - above * of(below) / below**2
        case Power(base, e) if free_of(e, symbol, context.scope):
            whole = context.is_integer(context.normal(e))
            if not (whole and context.holds(e >= ZERO)):
                require(Relation("≠" if whole else ">", base, ZERO))
            return e * base ** (e - 1) * of(base)
        case Power(base, e):
            require(base > ZERO)
            return term * (of(e) * Call("log", base) + e * of(base) / base)
        case Call("factorial", (x,)):
            return of(Call("gamma", x + 1))
        case Call("beta", (a, b)):
            return of(Call("gamma", a) * Call("gamma", b) / Call("gamma", a + b))
        case Call("binomial", (n, k)):
            return of(Call("factorial", n) / (Call("factorial", k) * Call("factorial", n - k)))
        case Call(head, (x,)) if head in _SLOPES:
            require(*[x > ZERO] * (head in ("log", "gamma")))
            require(*[Relation("≠", x, ZERO)] * (head == "abs"))
            require(*[Relation("≠", Call("cos", x), ZERO)] * (head == "tan"))
            return _SLOPES[head](x) * of(x)
        case Abbreviation():
            return of(term.meaning)
        case Derivative(own, at, body) if at == own:
            return of(_slope(body, own, context))
        case Sum() | Product() if context.is_finite(term):
            if all(free_of(limit, symbol, context.scope) for limit in term.args[1:3]):
                binder = renamed(term, symbol.symbols)
                inner = context.under(binder)
                each = _slope(binder.body, symbol, inner)
                if isinstance(term, Sum):
                    return with_body(binder, each)
                if inner.holds(Relation("≠", binder.body, ZERO)):
                    return term * Sum(*binder.args[:3], each / binder.body)
    raise Unsupported
