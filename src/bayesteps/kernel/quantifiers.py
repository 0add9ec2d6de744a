"""From all values to one, and from an arbitrary one to all."""

from bayesteps.algebra import holds, is_integer
from bayesteps.assumptions import Scope, at_most
from bayesteps.assumptions.definedness import provisos
from bayesteps.kernel.fact import Fact, Refusal, primitive, require
from bayesteps.terms import (
    Every,
    ForEach,
    Implies,
    Message,
    Number,
    Random,
    State,
    Term,
    Variable,
    Where,
    substitute,
)
from bayesteps.terms.names import is_value_name


@primitive
def instance(statement: Term, scope: Scope, premise: Fact, *values: Term) -> None:
    """A statement about all values, or about each index of a range, at the ones given."""
    general = premise.under(scope)
    if isinstance(general, ForEach):
        require(len(values) == 1, "{0} has one index", general)
        inside = at_most(general.first, values[0], scope) and at_most(
            values[0], general.last, scope
        )
        require(inside and is_integer(values[0], scope), "{0} may leave its range", values[0])
    elif isinstance(general, Every):
        require(len(values) == len(general.over), "{0} needs a value for each variable", general)
        for takes, value in zip(general.over, values, strict=True):
            valid = value == takes.value or _is_value(value, takes.variable, scope)
            require(valid, "{0} may not be a value of {1}", value, takes.variable)
    else:
        raise Refusal(Message("{0} is not a general statement", general))
    wanted = substitute(general.body, dict(zip(general.bound, values, strict=True)))
    require(statement == wanted, "{0} is not an instance of {1}", statement, general)
    for condition in provisos(statement) if isinstance(general, Every) else ():
        require(holds(condition, scope), "{0} may be undefined here", statement)


def _is_value(value: Term, variable: Term, scope: Scope) -> bool:
    if isinstance(value, Number | State) and isinstance(variable, Random):
        # A variable has the values that a problem names, unless its range is stated.
        return not scope.assumptions.laws and not scope.assumptions.facts
    # Part of a sequence is taken as it stands, since other members of it may be named too.
    return (
        isinstance(value, Variable)
        and isinstance(variable, Random)
        and is_value_name(value.name, variable.head)
    )


def supposing(statement: Term, scope: Scope) -> tuple[Term, Scope] | None:
    """What is left to show of a quantified or conditional statement, and where."""
    match statement:
        case ForEach() | Every():
            return statement.body, scope.under(statement)
        case Where(conclusion, condition) | Implies(condition, conclusion):
            return conclusion, scope.given(condition)
    return None


@primitive
def generalization(statement: Term, scope: Scope, premise: Fact) -> None:
    """What holds of an arbitrary value, or under a supposition, holds as a general statement."""
    goal = supposing(statement, scope)
    follows = goal is not None and premise.under(goal[1]) == goal[0]
    require(follows, "{0} does not follow from {1}", statement, premise.statement)
