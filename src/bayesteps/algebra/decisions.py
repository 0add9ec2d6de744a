"""What the rest of the library may ask. A yes is proved, and a no only means "not shown"."""

from contextlib import suppress

from bayesteps.algebra.context import context_of
from bayesteps.algebra.effort import budgeted
from bayesteps.algebra.forms import Unsupported
from bayesteps.algebra.identity import same
from bayesteps.algebra.regrouping import Regrouping
from bayesteps.algebra.samples import differ
from bayesteps.algebra.sign import NONZERO
from bayesteps.algebra.support import has_mass
from bayesteps.assumptions import Scope, remembered
from bayesteps.terms import ZERO, Density, Relation, Space, Term


def identical(left: Term, right: Term, scope: Scope) -> bool:
    """Whether the terms are equal by algebra, with densities as unknown numbers."""
    return left == right or _identical(scope, left, right)


@remembered
@budgeted
def _identical(scope: Scope, left: Term, right: Term) -> bool:
    cancelled = Regrouping(scope).cancelled(left, right)
    if cancelled is None:
        # The lines that a planner writes from stated laws are seldom false.
        if (Density in left.kinds or not scope.assumptions.laws) and differ(left, right, scope):
            return False
    elif all(_is_plainly_nonzero(factor, scope) for factor in cancelled):
        return True
    return same(left, right, context_of(scope, left, right))


def _is_plainly_nonzero(term: Term, scope: Scope) -> bool:
    if isinstance(term, Density):
        return has_mass(term, scope)
    with suppress(Unsupported):
        return context_of(scope, term).sign_of(term, NONZERO, 1) <= NONZERO
    return False


def holds(statement: Term, scope: Scope) -> bool:
    """Whether a relation, or a conjunction or range of relations, follows from the facts."""
    return _holds(scope, statement)


@remembered
@budgeted
def _holds(scope: Scope, statement: Term) -> bool:
    return statement in scope.facts or context_of(scope, statement).holds(statement)


def positive(term: Term, scope: Scope) -> bool:
    return holds(term > ZERO, scope)


def nonnegative(term: Term, scope: Scope) -> bool:
    return holds(term >= ZERO, scope)


def nonzero(term: Term, scope: Scope) -> bool:
    return holds(Relation("≠", term, ZERO), scope)


def is_integer(term: Term, scope: Scope) -> bool:
    return holds(Relation("∈", term, Space("integers")), scope)
