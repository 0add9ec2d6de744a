"""Independence as a statement of its own."""

from bayesteps.assumptions import Scope
from bayesteps.independence import certificate
from bayesteps.independence.statements import is_variable
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    ZERO,
    Density,
    Every,
    Group,
    Independent,
    Message,
    Term,
    Times,
    base_of,
    equal,
    own_value,
)


@primitive
def independent(statement: Term, scope: Scope) -> None:
    """An independence that follows from the assumptions."""
    shown = isinstance(statement, Independent) and certificate(statement, scope)
    require(shown, "{0} was not shown", statement)


def as_equation(statement: Independent, scope: Scope, conditional: bool) -> tuple[Term, Scope]:
    """p(a | b, c) = p(a | c), or p(a, b | c) = p(a | c) p(b | c), and where it has to hold.

    Each variable is at an arbitrary value, of which nothing is known but that the left is defined.
    """
    values = {
        item: own_value(item) for side in statement.args for item in side.args if is_variable(item)
    }
    taken = statement.symbols.intersection(base_of(takes.value) for takes in values.values())
    require(not taken, "{0} names a value of one of its variables", statement)
    a, b, c = ([values.get(item, item) for item in side.args] for side in statement.args)
    alone = Density(statement.head, Group(*a), Group(*c))
    whole = alone.of(a, b + c) if conditional else alone.of(a + b, c)
    equation = equal(whole, alone if conditional else Times(alone, alone.of(b, c)))
    inner = scope.under(Every(Group(*values.values()), equation))
    return equation, inner.given(whole.of(whole.given) > ZERO) if whole.given else inner


@primitive
def factorizing(statement: Term, scope: Scope, premise: Fact) -> None:
    """An independence, from one of the equations that define it."""
    if not isinstance(statement, Independent):
        raise Refusal(Message("{0} is not an independence", statement))
    conditional = isinstance(sides(premise.statement)[1], Density)
    equation, inner = as_equation(statement, scope, conditional)
    require(premise.under(inner) == equation, "{0} does not say {1}", premise.statement, statement)
