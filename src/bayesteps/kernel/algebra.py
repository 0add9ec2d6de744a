"""Steps of algebra, in which densities are unknown numbers that are not negative."""

from bayesteps.algebra import holds, identical
from bayesteps.assumptions import Scope
from bayesteps.kernel.fact import primitive, require, sides
from bayesteps.terms import Term


@primitive
def algebra(statement: Term, scope: Scope) -> None:
    """Both sides have one normal form."""
    left, right = sides(statement)
    require(identical(left, right, scope), "algebra does not turn {0} into {1}", left, right)


@primitive
def sign(statement: Term, scope: Scope) -> None:
    """An inequality or a membership follows from the signs and bounds that are known."""
    require(holds(statement, scope), "{0} does not follow from what is known of signs", statement)
