"""Writing events and numbers as a book does: complements, overlaps, fractions and decimals."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations

from bayesteps.terms import (
    OPPOSITE,
    ZERO,
    And,
    Minus,
    Named,
    Not,
    Number,
    Or,
    Over,
    Relation,
    Takes,
    Term,
    plus,
)

Items = tuple[Term, ...]

_LONGEST_DECIMAL = 8


def negated(event: Term, style: str = "") -> Term:
    """The complement. A comparison is turned round instead of getting a bar."""
    match event:
        case Not(operand):
            return operand
        case Takes(variable, value):
            return Relation("≠", variable, value)
        case Relation(head, left, right) if head in OPPOSITE:
            return Relation(OPPOSITE[head], left, right)
    return Not(event, style=style)


def complement_style(*terms: Term) -> str:
    """How the author writes a complement."""
    return next((node.style for t in terms for node in t.walk() if isinstance(node, Not)), "")


def parts(events: Iterable[Term], style: str = "") -> Items:
    """The events whose intersection this is, with complements taken inside by De Morgan's laws."""

    def of(event: Term) -> Items:
        match event:
            case And():
                return parts(event.args, style)
            case Named(_, body):
                return of(body)
            case Not(Not(inner)):
                return of(inner)
            case Not(Or() as union):
                return parts([negated(part, style) for part in union.args], style)
        return (event,)

    return tuple(dict.fromkeys(part for event in events for part in of(event)))


def overlaps(union: Term, style: str = "") -> Iterator[tuple[int, Items]]:
    """The terms of inclusion–exclusion: a sign, and the events that meet."""
    for size in range(1, len(union.args) + 1):
        for chosen in combinations(union.args, size):
            yield (-1) ** (size + 1), parts(chosen, style)


def signed_sum(terms: Iterable[tuple[int | Fraction, Term]]) -> Term:
    def signed(weight: int | Fraction, term: Term) -> Term:
        term = term if abs(weight) == 1 else number(abs(Fraction(weight)), ()) * term
        return term if weight > 0 else Minus(term)

    return plus(*[signed(weight, term) for weight, term in terms if weight and term != ZERO])


def number(value: Fraction, like: Iterable[Term]) -> Term:
    """A decimal if it is a short one and the author writes decimals, and otherwise a fraction."""
    if value < 0:
        return Minus(number(-value, like))
    if value.denominator == 1:
        return Number(value)
    styles = (node.style for term in like for node in term.walk())
    if not 10**_LONGEST_DECIMAL % value.denominator and any(
        s.startswith("decimal") for s in styles
    ):
        return Number(value, style="decimal")
    return Over(value.numerator, value.denominator)


def rounded(value: Fraction, digits: int = 4) -> Term:
    """The value as a decimal of so many significant digits."""
    if value < 0:
        return Minus(rounded(-value, digits))
    places = 0
    while value and value * 10**places < 10 ** (digits - 1):
        places += 1
    return Number(round(value, places), style=f"decimal:{places}")
