"""From a term to its form: arithmetic, powers, exponentials and logarithms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bayesteps.algebra.forms import (
    E_ATOM,
    NOUGHT,
    PI_ATOM,
    UNIT,
    Atom,
    Form,
    as_exponent,
    as_form,
    of_atom,
    prime_powers,
    product,
    total,
)
from bayesteps.algebra.rational import (
    MAX_OPENED,
    expanded,
    magnitude,
    operand,
    reduced,
    settled,
    unsigned,
    written,
    written_power,
)
from bayesteps.algebra.sign import NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from bayesteps.terms import (
    EULER,
    ONE,
    PI,
    ZERO,
    Abbreviation,
    Call,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Term,
    Times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context


def arithmetic(term: Term, context: Context) -> Form | None:
    """The form of a term whose head is arithmetic, multiplied out."""
    kind, args = type(term), term.args
    if kind is Number:
        return as_form(term.head)
    if kind is Times:
        return expanded(product(map(context.normal, args)), context)
    if kind is Plus:
        return total(map(context.normal, args))
    if kind is Minus:
        return -context.normal(args[0])
    if kind is Over:
        below = context.factored(args[1]) ** -1
        above = context.factored if any(a.inner for a in below.atoms()) else context.normal
        return expanded(above(args[0]) * below, context)
    if kind is Power:
        exponent = context.normal(args[1])
        if (
            exponent.is_number
            and type(count := exponent.constant) is int
            and 0 < count <= MAX_OPENED
        ):
            return expanded(context.normal(args[0]) ** count, context)
        return expanded(power(args[0], exponent, context), context)
    if isinstance(term, Abbreviation):
        return context.normal(term.meaning)
    return of_atom(E_ATOM) if term == EULER else of_atom(PI_ATOM) if term == PI else None


def factored(term: Term, context: Context) -> Form:
    """The term as one monomial. A product is not multiplied out on the way."""
    match term:
        case Times() if not context.is_word(term):
            return settled(product(map(context.factored, term.args)), context)
        case Over(above, below):
            return settled(context.factored(above) * context.factored(below) ** -1, context)
        case Minus(inner):
            return -context.factored(inner)
        case Power(base, exponent):
            return power(base, context.normal(exponent), context)
        case Abbreviation():
            return context.factored(term.meaning)
    if (form := context.normal(term)).is_number or (form.lone and not isinstance(term, Call)):
        return form
    single = context.factor(form)
    if isinstance(term, Plus | Sum | Times | Call) and single and not form.is_linear:
        # Multiplying out hides that a sum of squares is one.
        context.deduce(single, context.sign_by_shape(term))
    return single


def power(base: Term, exponent: Form, context: Context) -> Form:
    """One monomial for the power."""
    e = as_exponent(exponent)
    if type(e) is int:
        return settled(context.factored(base) ** e, context) if e else UNIT
    if base == EULER:
        return exponential(exponent, context)
    single = context.factored(base)
    sign = context.sign_of(base, POSITIVE)
    logs = any(operand(atom, "log") is not None for atom in exponent.atoms())
    if logs if sign <= POSITIVE else is_positive_if_raised(base, exponent, context):
        return exponential(expanded(exponent * logarithm(base, context), context), context)
    if sign <= NONZERO or context.shows(exponent, NONZERO):  # it is not 0^0
        if sign <= NONNEGATIVE:
            return _of_nonnegative(single, exponent, context)
        if single and single != -UNIT and context.is_integer(exponent):
            monomial, c = single.single
            parts = [of_atom(atom, expanded(exponent * k, context)) for atom, k in monomial]
            parts += [magnitude(as_form(c), e, context)]
            parts += [_opaque(Minus(ONE), exponent, context)] if c < 0 else []
            return settled(product(parts), context)
    if len(parts := _nonnegative_factors(single, context)) > 1:
        return settled(product(power(part, exponent, context) for part in parts), context)
    return _opaque(written(reduced(context.normal(base), context), context), exponent, context)


def is_positive_if_raised(base: Term, exponent: Form, context: Context) -> bool:
    """Whether the base is positive unless the exponent is zero, as a claim on e log(base) says."""
    premises = [rule.premise for rule in context.known.waiting if rule.conclusion == (base > ZERO)]
    return bool(premises) and Relation("≠", written(exponent, context), ZERO) in premises


def _nonnegative_factors(single: Form, context: Context) -> list[Term]:
    """(a b)^e is a^e b^e for these, even where that is 0^0."""
    monomial, c = single.single if single else ((), 0)
    if c <= 0 or not all(context.shows(of_atom(atom), NONNEGATIVE, 1) for atom, _ in monomial):
        return []
    return [Number(c)] * (c != 1) + [written_power(atom, e, context) for atom, e in monomial]


def _of_nonnegative(single: Form, exponent: Form, context: Context) -> Form:
    """(e^u)^v may turn out to hold a logarithm in its exponent."""
    parts = magnitude(single, as_exponent(exponent), context).by_powers(E_ATOM)
    for e, rest in parts.items():
        return settled(rest * exponential(as_form(e or 0), context), context)
    return NOUGHT


def _opaque(base: Term, exponent: Form, context: Context) -> Form:
    term = Power(base, written(reduced(exponent, context), context))
    return context.factor(context.atom(term))


def exponential(exponent: Form, context: Context) -> Form:
    """exp(c log x) is x^c where x is positive."""
    parts = []
    for monomial, c in exponent.items():
        for at, (atom, e) in enumerate(monomial):
            inner = operand(atom, "log") if e == 1 else None
            if inner is not None and context.sign_of(inner, POSITIVE) <= POSITIVE:
                rest = as_exponent(Form({monomial[:at] + monomial[at + 1 :]: c}))
                parts.append(magnitude(context.factored(inner), rest, context))
                break
        else:
            parts.append(of_atom(E_ATOM, Form({monomial: c})))
    return settled(product(parts), context)


def logarithm(term: Term, context: Context) -> Form:
    single = context.factored(term)
    sign = context.sign_of(term, POSITIVE)
    if sign <= NONPOSITIVE or not single:
        return NOUGHT
    if not sign <= NONNEGATIVE:
        return context.atom(Call("log", written(reduced(context.normal(term), context), context)))
    monomial, c = single.single
    powers = [*prime_powers(abs(c)), *[(unsigned(a, context), e) for a, e in monomial if e]]
    logs = total(log_of_atom(atom, context) * e for atom, e in powers)
    # log 0 = 0, so the other factors count only where none is zero.
    plain = NIL.isdisjoint(sign) or (len(monomial) == 1 == len(powers) == abs(c))
    return expanded(logs if plain else logs * single**0, context)


def log_of_atom(atom: Atom, context: Context) -> Form:
    """The logarithm of an atom that is not negative."""
    match atom.term:
        case Power(base, e) if context.sign_of(base, NONNEGATIVE) <= NONNEGATIVE:
            return context.normal(e * Call("log", base))
        case Product(index, first, last, body) as whole if context.is_finite(whole):
            if context.under(whole).sign_of(body, NONNEGATIVE) <= NONNEGATIVE:
                return context.normal(Sum(index, first, last, Call("log", body))) * of_atom(atom, 0)
    if atom == E_ATOM:
        return UNIT
    if atom in context.solved:
        return context.normal(Call("log", written(context.solved[atom], context)))
    return NOUGHT if context.is_binary(atom) else context.atom(Call("log", atom.term))
