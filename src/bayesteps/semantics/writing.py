"""Values and keys, back as terms."""

from fractions import Fraction
from math import ceil, floor, log10

from flint import arb, fmpq

from bayesteps.semantics.arithmetic import Unsure, Value, is_matrix, rows
from bayesteps.semantics.evaluator import Key
from bayesteps.terms import Group, Matrix, Member, Minus, Number, State, Term, Variable, as_term


def named(key: Key, bases: dict[str, Term] | None = None) -> Term:
    if isinstance(key, tuple):
        return Member(named(key[0], bases), key[1])
    return bases[key] if bases else Variable(key)


def written(value: Value, digits: int = 6) -> Term:
    """A value as a term. A ball becomes a decimal of up to that many digits, all right."""
    if type(value) is str:
        return State(value)
    if type(value) is tuple:
        return Group(*[written(part, digits) for part in value])
    if is_matrix(value):
        return Matrix(*[Group(*[written(x, digits) for x in row]) for row in rows(value)])
    if type(value) is fmpq:
        return as_term(Fraction(int(value.p), int(value.q)))
    if not value.is_finite():
        raise Unsure
    if (
        abs(value) > 0
        and abs(order := int((abs(value).mid().log() / arb(10).log()).mid().floor().fmpz())) > 8
    ):
        return written(value / arb(10) ** order, digits) * Number(10) ** order
    centre, radius = abs(float(value)), float(value.rad())
    if radius > 1e100:
        raise Unsure
    places = digits - 1 - floor(log10(centre)) if centre > radius else digits
    if radius:
        places = min(places, -ceil(log10(2 * radius)))
    rounded = Number(round(Fraction(centre), places), style="decimal")
    return Minus(rounded) if value < 0 else rounded
