"""Steps of algebra, in which densities are unknown numbers that are not negative."""

from bayesteps.algebra import holds, identical
from bayesteps.assumptions import Scope
from bayesteps.assumptions.definedness import numeric_conditions
from bayesteps.kernel.fact import primitive, require, sides
from bayesteps.terms import ZERO, Density, Not, Term


def require_no_pole(term: Term, scope: Scope) -> None:
    """A value that was put in may leave 1/0 or log 0, which is no number unless its weight is 0."""
    for condition, weights in numeric_conditions(term):
        weightless = any(Density in w.kinds or identical(w, ZERO, scope) for w in weights)
        broken = not weightless and holds(Not(condition), scope)
        require(not broken, "one term has no value: it would need {0}", condition)


@primitive
def algebra(statement: Term, scope: Scope) -> None:
    """Both sides have one normal form."""
    left, right = sides(statement)
    require_no_pole(left, scope)
    require(identical(left, right, scope), "algebra does not turn {0} into {1}", left, right)


@primitive
def sign(statement: Term, scope: Scope) -> None:
    """An inequality or a membership follows from the signs and bounds that are known."""
    require(holds(statement, scope), "{0} does not follow from what is known of signs", statement)
