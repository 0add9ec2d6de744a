"""What an atom's own make says of its sign and its bounds."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import E_ATOM, PI_ATOM, Atom, Exponent, Form, of_atom
from bayesteps.algebra.sign import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Sign,
    negated,
    sign_of_sum,
)
from bayesteps.algebra.sums import count, is_inhabited, summed
from bayesteps.algebra.support import has_mass
from bayesteps.terms import (
    ZERO,
    Binder,
    Call,
    Counted,
    Density,
    Extreme,
    Integral,
    LawDensity,
    Named,
    Optimum,
    Power,
    Product,
    Sum,
    Takes,
    Term,
    Times,
    Total,
    times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

_CONSTANTS = {PI_ATOM: Fraction("3.14159265"), E_ATOM: Fraction("2.71828182")}
_PLACE = Fraction("1e-8")
# The least and greatest values, and whether they are never reached.
_RANGES = {
    **dict.fromkeys(["erf", "tanh"], (-1, 1, True)),
    **dict.fromkeys(["sin", "cos"], (-1, 1, False)),
    "Phi": (0, 1, True),
    "indicator": (0, 1, False),
}


def own_sign(atom: Atom, context: Context) -> Sign:
    term = atom.term
    if atom.solid:
        return POSITIVE
    match term:
        case Density():
            return POSITIVE if has_mass(term, context.scope) else NONNEGATIVE
        case Named():
            return context.sign_of(term)
        case LawDensity():
            return NONNEGATIVE
        case Call():
            return _of_call(term, context)
        case Power(base, _):
            sign = context.sign_of(base, POSITIVE)
            if sign <= NONNEGATIVE:
                return POSITIVE if sign <= POSITIVE else NONNEGATIVE
            whole = sign <= NONZERO and context.is_integer(context.normal(term.exponent))
            return NONZERO if whole else ANY
        case Total() | Sum() | Integral() | Product() | Extreme():
            return sign_over(term, context.under(term).sign_of(term.body, POSITIVE), context)
        case Optimum() if term.head in ("max", "min"):
            sign = context.under(term).sign_of(term.body, NONNEGATIVE)
            return NONNEGATIVE if sign <= NONNEGATIVE else ANY
    return ANY


def sign_over(binder: Binder, body: Sign, context: Context) -> Sign:
    """The sign of a sum, integral, product or extreme, from that of its terms."""
    if isinstance(binder, Product):
        finite = context.is_finite(binder)
        return (body | POSITIVE if body <= NONNEGATIVE else body | NONZERO) if finite else ANY
    if isinstance(binder, Extreme):
        return body if context.is_finite(binder) and is_inhabited(binder, context) else ANY
    body = sign_of_sum([body, body])
    if isinstance(binder, Integral) and body != ANY:
        first, last = binder.first, binder.last
        if context.holds(first <= last):
            return body if context.holds(first < last) else body | NIL
        return negated(body) | NIL if context.holds(first >= last) else body | negated(body) | NIL
    return body if not isinstance(binder, Counted) or is_inhabited(binder, context) else body | NIL


def sign_of_logarithm(x: Term, context: Context, depth: int) -> Sign:
    if Density in x.kinds and depth == 1:
        return ANY
    above = context.sign_of(x - 1, depth=depth)
    return above if above <= POSITIVE or context.sign_of(x, POSITIVE) <= POSITIVE else above | NIL


def _of_call(call: Call, context: Context) -> Sign:
    def sign(term: Term) -> Sign:
        return context.sign_of(term)

    match call.head, call.args:
        case "abs", (x,):
            return POSITIVE if context.sign_of(x, NONZERO) <= NONZERO else NONNEGATIVE
        case "indicator", _:
            return NONNEGATIVE
        case "norm", _:
            return NONNEGATIVE
        case "det", (x,):
            return context.definiteness(x) & (NONZERO if context.is_regular(x) else ANY)
        case "trace", (x,) if context.is_scalar(x):
            return context.definiteness(x) | NIL
        case "trace", (x,):
            letters = x.args if isinstance(x, Times) else (x,)
            turns = [times(*letters[at:], *letters[:at]) for at in range(len(letters))]
            return ANY.intersection(*map(context.definiteness, turns))
        case "Phi", _:
            return POSITIVE
        case "log", (x,):
            return sign_of_logarithm(x, context, 4)
        case ("gamma" | "beta", args) if all(sign(x) <= POSITIVE for x in args):
            return POSITIVE
        case "binomial", (n, k) if context.is_integer(context.normal(k)):
            natural = context.is_integer(context.normal(n)) and context.holds(n >= ZERO)
            return NONNEGATIVE if natural else ANY
        case "besseli", (order, x) if sign(order) <= NONNEGATIVE and sign(x) <= NONNEGATIVE:
            return POSITIVE if sign(x) <= POSITIVE or sign(order) == NIL else NONNEGATIVE
        case "multigamma", (d, a) if sign(2 * a - d + 1) <= POSITIVE:
            return POSITIVE
        case "erf" | "tanh" | "arctan", (x,):
            return sign(x)
        case "max" | "min", (first, *others):
            pick, found = max if call.head == "max" else min, sign(first)
            for other in map(sign, others):
                found = Sign(pick(a, b) for a in found for b in other)
            return found
    return ANY


def bounds(atom: Atom, e: Exponent, context: Context) -> Iterator[tuple[Form, bool]]:
    """Forms with this power in them that are not negative, and whether each is positive."""
    value, term = of_atom(atom, e), atom.term
    if atom == E_ATOM:
        yield value - 1 - e, not isinstance(e, Form) or context.shows(e, NONZERO, 1)
    if e != 1:
        return
    if atom in _CONSTANTS:
        yield from [(value - _CONSTANTS[atom], True), (_CONSTANTS[atom] + _PLACE - value, True)]
    match term:
        case Density() if _is_mass(term, context):
            yield 1 - value, False
        case Call(head, args) if head in _RANGES:
            low, high, strict = _RANGES[head]
            yield from [(value - low, strict), (high - value, strict)]
            if head == "Phi" and (sign := context.sign_of(args[0], depth=1)) != ANY:
                yield from _signed(2 * value - 1, sign)
        case Call("abs", (x,)):
            yield from [(value - context.normal(x), False), (value + context.normal(x), False)]
        case Call("max" | "min" as head, args):
            for arg in map(context.normal, args):
                yield (value - arg if head == "max" else arg - value), False
        case Call("log", (x,)) if context.sign_of(x, POSITIVE) <= POSITIVE:
            yield context.normal(x - 1) - value, False
            yield value - context.normal(1 - 1 / x), False
        case Sum() if context.is_finite(term):
            yield from _of_sum(term, context)


def _signed(form: Form, sign: Sign) -> Iterator[tuple[Form, bool]]:
    for side, wanted in ((form, NONNEGATIVE), (-form, NONPOSITIVE)):
        if sign <= wanted:
            yield side, sign <= NONZERO


def _is_mass(density: Density, context: Context) -> bool:
    kind_of = context.scope.assumptions.kind_of
    values = [item for item in density.targets if isinstance(item, Takes)]
    return all(kind_of(item.variable) == "discrete" for item in values)


def _of_sum(term: Sum, context: Context) -> Iterator[tuple[Form, bool]]:
    """What holds of each term, summed."""
    inner = context.under(term)
    body = inner.normal(term.body)
    if len(body) != 1:
        return
    monomial, _ = body.single
    rows: list[tuple[Form, bool]] = list(inner.known.rows.get(monomial, ()))
    rows += bounds(*monomial[0], inner) if len(monomial) == 1 else ()
    if inner.is_integer(body) and inner.shows(body, POSITIVE, 1):
        rows.append((body - 1, False))
    for form, strict in rows:
        yield summed(term, form, context), strict and is_inhabited(term, context)


def spread(atom: Atom, context: Context) -> Form | None:
    """n Σ f² - (Σ f)² for the atom Σ f², which is not negative by Cauchy and Schwarz."""
    term = atom.term
    if not (isinstance(term, Sum) and context.is_finite(term)):
        return None
    body = context.under(term).normal(term.body)
    if len(body) != 1 or not body.single[0]:
        return None
    monomial, c = body.single
    if c != 1 or not all(type(e) is int and e % 2 == 0 for _, e in monomial):
        return None
    root = summed(term, Form({tuple((a, e // 2) for a, e in monomial): 1}), context)  # pyright: ignore[reportOperatorIssue]
    return count(term, context) * of_atom(atom) - root * root
