"""Proved statements that rest on a clash, or on a convention that does not reach them."""

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope
from bayesteps.decision.conditions import moving_supports
from bayesteps.decision.planning import find_proof
from bayesteps.proof import Undecided
from bayesteps.terms import (
    OPPOSITE,
    Average,
    Density,
    Entropy,
    Information,
    Message,
    Proportional,
    Relation,
    Takes,
    Term,
    proportional_readings,
)
from bayesteps.terms.abbreviations import has_abbreviation


def point_mass(problem: Term, scope: Scope) -> Message | None:
    """H(X | X) = 0 is true of masses. Given itself, a continuous variable has no density."""
    given = scope.assumptions
    for node in problem.find(Entropy, Information):
        for density in node.meaning.find(Density):
            variables = [item.variable for item in density.arguments if isinstance(item, Takes)]
            for variable in (v for v in variables if variables.count(v) > 1):
                if given.kind_of(variable) != "discrete":
                    return Message("{0} was not shown to exist", node)
    return None


def lost_indicator(statement: Term, scope: Scope) -> Message | None:
    """A value may be taken to be in its support, but x ≤ θ is a factor of a function of θ."""
    if not isinstance(statement, Proportional):
        return None
    varying = (proportional_readings(statement) or [statement])[0].args[2].symbols
    moving = [bound for bound in moving_supports(statement, scope) if bound.symbols & varying]
    bounds = [bound for bound in moving if bound not in scope.assumptions.facts]
    if not bounds:
        return None
    try:
        find_proof(statement, Scope(scope.assumptions, [f for f in scope.facts if f not in bounds]))
    except Undecided:
        return Message("{0} needs {1}, which was not assumed", statement, bounds[0])
    return None


def denied(statement: Term, scope: Scope) -> Message | None:
    """From E[X] = 3 and E[X²] = 1 it follows that Var(X) = -8, which shows only their clash."""
    numbers = any(
        isinstance(c, Relation) and has_abbreviation(c, Average)
        for c in scope.assumptions.constraints
    )
    if numbers and contradicted(statement, Scope(scope.assumptions, scope.assumptions.constraints)):
        return Message("the assumptions give both {0} and its opposite", statement)
    return None


def contradicted(fact: Term, scope: Scope) -> bool:
    if not (isinstance(fact, Relation) and fact.head in OPPOSITE):
        return False
    return holds(Relation(OPPOSITE[fact.head], fact.left, fact.right), scope)
