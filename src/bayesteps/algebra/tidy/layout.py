"""Putting tidy parts together."""

from bayesteps.algebra.forms import Form
from bayesteps.terms import (
    HALF,
    ONE,
    Density,
    Member,
    Minus,
    Named,
    Over,
    Plus,
    Power,
    Term,
    Times,
    times,
)


def size(term: Term) -> int:
    """Roughly, how much ink it takes. A minus counts only where it leads."""
    if not term.args or isinstance(term, Named | Member | Density):
        return 1
    inside = sum(map(size, term.args))
    if isinstance(term, Plus):
        return inside + len(term.args) - 1 - sum(type(arg) is Minus for arg in term.args[1:])
    if isinstance(term, Times):
        return inside
    return inside + 1


def is_negative(form: Form) -> bool:
    """Whether it reads as negative, as -n/2 and 1 - a - b do."""
    return bool(form) and all(c < 0 for monomial, c in form.items() if monomial or form.is_number)


def negative(term: Term) -> Term:
    return term.operand if isinstance(term, Minus) else Minus(term)


def raised(base: Term, exponent: Term) -> Term:
    if exponent == Over(1, 2):
        return Power(base, HALF, style="root")
    return base if exponent == ONE else Power(base, exponent)


def scaled(coefficient: Term, term: Term) -> Term:
    if isinstance(coefficient, Minus):
        return negative(scaled(coefficient.operand, term))
    if isinstance(term, Minus):
        return negative(scaled(coefficient, term.operand))
    return term if coefficient == ONE else times(coefficient, term)
