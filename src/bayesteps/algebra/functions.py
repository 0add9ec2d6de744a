"""The forms of the known functions, and of terms that are atoms."""

from __future__ import annotations

from fractions import Fraction
from math import factorial, prod
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import (
    MAX_EXPONENT,
    NOUGHT,
    PI_ATOM,
    UNIT,
    Form,
    Unsupported,
    as_form,
    of_atom,
    product,
)
from bayesteps.algebra.normal import logarithm
from bayesteps.algebra.polynomials import primitive
from bayesteps.algebra.rational import expanded, magnitude, reduced, written
from bayesteps.algebra.sign import NONNEGATIVE, NONPOSITIVE, POSITIVE
from bayesteps.errors import LimitError
from bayesteps.terms import (
    HALF,
    INFINITY,
    ONE,
    OPPOSITE,
    ZERO,
    And,
    Apply,
    Block,
    Call,
    Event,
    Group,
    Law,
    LawDensity,
    Listed,
    Matrix,
    Member,
    Not,
    Or,
    Power,
    Random,
    Relation,
    Space,
    Statement,
    Takes,
    Term,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

OF_ARRAYS = ("transpose", "det", "trace", "diag", "norm")
MAX_FACTORIAL = 1000  # that is worked out
# f(-x) = constant + sign · f(x)
_REFLECTIONS = {
    **dict.fromkeys(["erf", "sin", "tan", "arctan", "tanh"], (0, -1)),
    "cos": (0, 1),
    "Phi": (1, -1),
}
_SQUARED_SINES = {  # at these multiples of π
    Fraction(angle): Fraction(quarters, 4)
    for quarters, angle in enumerate(["0", "1/6", "1/4", "1/3", "1/2"])
}
_AT_ZERO = {"cos": 1, "Phi": Fraction(1, 2)}


def function(call: Call, context: Context) -> Form:
    match call.head, call.args:
        case head, (x,) if head in OF_ARRAYS and context.is_scalar(x):
            raise Unsupported  # of a symbol that was not seen to be an array
        case "log", (x,):
            return logarithm(x, context)
        case "abs", (x,):
            return expanded(magnitude(context.factored(x), 1, context), context)
        case "factorial", (x,):
            return context.normal(Call("gamma", x + 1))
        case "gamma" | "digamma", (x,) if (point := context.normal(x)).is_number:
            return _at_number(call.head, Fraction(point.constant), context)
        case "beta", (a, b) if _all_positive(context, a, b):
            return context.normal(Call("gamma", a) * Call("gamma", b) / Call("gamma", a + b))
        case "binomial", (n, k):
            return _binomial(n, k, context)
        case "max" | "min", args:
            return _extreme(call.head, args, context)
        case "indicator", (statement,):
            return _indicator(statement, context)
        case head, (x,) if head in _REFLECTIONS:
            return _reflected(head, reduced(context.normal(x), context), context)
    return context.atom(call.map(lambda arg: canonical(arg, context)))


def opaque(term: Term, context: Context) -> Form:
    """An atom, with its arguments in one form."""
    if isinstance(term, Statement | Group | Block | Takes | Law | Listed | Space | Matrix | Event):
        raise Unsupported
    if term == INFINITY:
        raise Unsupported
    if isinstance(term, Apply):
        term = term.with_args(term.args[0], *[canonical(arg, context) for arg in term.args[1:]])
    elif isinstance(term, LawDensity):
        term = term.map(lambda arg: canonical(arg, context))
    elif isinstance(term, Member):
        context.meet(term)
        if context.solved:
            term = term.with_args(term.base, canonical(term.index, context))
    return context.atom(term)


def canonical(term: Term, context: Context) -> Term:
    """One term for all those that have its form."""
    if isinstance(term, Group | Law):
        return term.map(lambda arg: canonical(arg, context))
    try:
        return written(reduced(context.normal(term), context), context)
    except Unsupported:
        return term


def gamma_points(call: Call) -> tuple[Term, ...]:
    """The call is positive if these are, since it is then made of their Γ functions."""
    match call.head, call.args:
        case "gamma" | "beta", points:
            return points
        case "factorial", (n,):
            return (n + 1,)
        case "binomial", (n, k):
            return n + 1, k + 1, n - k + 1
    return ()


def _all_positive(context: Context, *terms: Term) -> bool:
    return all(context.sign_of(term, POSITIVE) <= POSITIVE for term in terms)


def _at_number(head: str, point: Fraction, context: Context) -> Form:
    """Γ or ψ, brought down to a point in (0, 1]."""
    if point > MAX_EXPONENT:
        raise LimitError(f"a factorial is taken of a number above {MAX_EXPONENT}")
    if not 0 < point <= MAX_FACTORIAL:
        return context.atom(Call(head, point))
    low = point % 1 or Fraction(1)
    if head == "gamma" and low == 1:
        return as_form(factorial(int(point) - 1))
    steps = [low + k for k in range(int(point - low))]
    if head == "digamma":
        return context.atom(Call(head, low)) + sum(1 / step for step in steps)
    root = of_atom(PI_ATOM, low) if 2 * low == 1 else context.atom(Call(head, low))
    return root * prod(steps)


def _binomial(n: Term, k: Term, context: Context) -> Form:
    for lower in map(context.normal, (k, n - k) if _all_positive(context, n + 1, k + 1) else (k,)):
        if lower.is_number and type(count := lower.constant) is int and 0 <= count <= 20:
            falling = product(context.normal(n) - j for j in range(count))
            return expanded(falling, context) * Fraction(1, factorial(count))
    if _all_positive(context, *gamma_points(Call("binomial", n, k))):
        below = Call("factorial", k) * Call("factorial", n - k)
        return context.normal(Call("factorial", n) / below)
    return context.atom(Call("binomial", canonical(n, context), canonical(k, context)))


def _extreme(head: str, args: tuple[Term, ...], context: Context) -> Form:
    beaten = NONPOSITIVE if head == "max" else NONNEGATIVE
    forms, waiting = [], list(args)
    while waiting:
        form = reduced(context.normal(waiting.pop(0)), context)
        if form.lone and type(call := form.lone.term) is Call and call.head == head:
            waiting += call.args
        elif not any(context.shows(form - other, beaten) for other in forms):
            forms = [other for other in forms if not context.shows(other - form, beaten)] + [form]
    if len(forms) == 1:
        return forms[0]
    terms = [written(form, context) for form in forms]
    return context.atom(Call(head, *sorted(terms, key=context.keys.of)))


def _indicator(statement: Term, context: Context) -> Form:
    def of(part: Term) -> Form:
        return context.normal(Call("indicator", part))

    if not {Random, Event}.isdisjoint(statement.kinds):
        return context.atom(Call("indicator", statement))
    if context.holds(statement):
        return UNIT
    match statement:
        case And():
            return expanded(product(map(of, statement.args)), context)
        case Or():
            return 1 - expanded(product(1 - of(part) for part in statement.args), context)
        case Not(inner):
            return 1 - of(inner)
        case Relation(head, left, right) if head in OPPOSITE:
            if context.holds(Relation(OPPOSITE[head], left, right)):
                return NOUGHT
            if head == "≠":
                return 1 - of(Relation("=", left, right))
            if head in "<≤":
                return of(Relation(">" if head == "<" else "≥", right, left))
            left, right = canonical(left, context), canonical(right, context)
            if head == "=":
                left, right = sorted(
                    [left, right], key=lambda t: (not t.symbols, context.keys.of(t))
                )
            statement = Relation(head, left, right)
            atom = context.normal(left).lone if head == "=" and right in (ZERO, ONE) else None
            if atom and context.is_binary(atom):
                return of_atom(atom) if right == ONE else 1 - of_atom(atom)
    return context.atom(Call("indicator", statement))


def _reflected(head: str, point: Form, context: Context) -> Form:
    if not point:
        return as_form(_AT_ZERO.get(head, 0))
    turns = point.get(((PI_ATOM, 1),), 0)
    if head in ("sin", "cos") and len(point) == 1 and turns:
        angle = (turns + Fraction(head == "cos", 2)) % 2
        if (square := _SQUARED_SINES.get(min(angle % 1, -angle % 1))) is not None:
            return context.normal(Power(square, HALF)) * (1 if angle < 1 else -1)
    if head == "arctan" and point in (UNIT, -UNIT):
        return of_atom(PI_ATOM) * point * Fraction(1, 4)
    if primitive(point)[0] > 0:
        return context.atom(Call(head, written(point, context)))
    constant, sign = _REFLECTIONS[head]
    return context.atom(Call(head, written(-point, context))) * sign + constant
