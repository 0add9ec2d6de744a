"""What the rest of the library may ask. A yes is proved, and a no only means "not shown"."""

from bayesteps.algebra.context import context_of
from bayesteps.algebra.effort import budgeted
from bayesteps.algebra.identity import same
from bayesteps.assumptions import Scope
from bayesteps.terms import ZERO, Relation, Space, Term


@budgeted()
def identical(left: Term, right: Term, scope: Scope) -> bool:
    """Whether the terms are equal by algebra, with densities as unknown numbers."""
    return same(left, right, context_of(scope))


@budgeted()
def holds(statement: Term, scope: Scope) -> bool:
    """Whether a relation, or a conjunction or range of relations, follows from the facts."""
    return context_of(scope).holds(statement)


def positive(term: Term, scope: Scope) -> bool:
    return holds(term > ZERO, scope)


def nonnegative(term: Term, scope: Scope) -> bool:
    return holds(term >= ZERO, scope)


def nonzero(term: Term, scope: Scope) -> bool:
    return holds(Relation("≠", term, ZERO), scope)


def is_integer(term: Term, scope: Scope) -> bool:
    return holds(Relation("∈", term, Space("integers")), scope)
