"""Independence as a statement of its own."""

from bayesteps.assumptions import Scope
from bayesteps.independence import certificate
from bayesteps.kernel.fact import primitive, require
from bayesteps.terms import Independent, Term


@primitive
def independent(statement: Term, scope: Scope) -> None:
    """An independence that follows from the assumptions."""
    shown = isinstance(statement, Independent) and certificate(statement, scope)
    require(shown, "{0} was not shown", statement)
