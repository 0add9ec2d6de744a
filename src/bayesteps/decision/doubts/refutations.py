"""Notation that a counterexample takes literally, where the author may have meant more."""

from collections.abc import Iterator

from bayesteps.assumptions import Scope
from bayesteps.assumptions.untied import has_untied
from bayesteps.decision.doubts.equations import namings
from bayesteps.terms import (
    And,
    Block,
    Density,
    Event,
    Group,
    Indexed,
    Member,
    Message,
    Not,
    Number,
    Or,
    Random,
    Sum,
    Takes,
    Term,
    Variable,
    variable_of,
)

_INDICES = ("i", "j", "k", "n", "t")


def literal_readings(claim: Term, scope: Scope) -> Iterator[Message]:
    """The readings on which a refutation may rest."""
    stated = Group(*scope.assumptions.statements)
    problem, events = Group(claim, stated), tuple(dict.fromkeys(stated.find(Event)))
    # P(A, B, C) = P(A) P(B) P(C) says much less of events than of variables.
    if len(events) > 2 and problem.kinds.isdisjoint((Not, And, Or, Number)):
        yield Message("{0} are read as events", events)
    densities = [
        [item.args[0] for item in d.arguments if type(item) is Takes] for d in problem.find(Density)
    ]
    variables = dict.fromkeys(variable for density in densities for variable in density)
    for whole in (variable for variable in variables if type(variable) is Random):
        parts = tuple(part for part in variables if _is_part(part, whole))
        if parts and not any(whole in density and {*parts} & {*density} for density in densities):
            yield Message("{0} is read as a variable apart from {1}", whole, parts[:2])


def _is_part(part: Term, whole: Random) -> bool:
    """As x_1 and x_{1:n} may be of x, or of a bold x."""
    letter = whole.head.removesuffix("bold")
    return (
        part.base.head == letter
        if isinstance(part, Indexed)
        else str(part.head).startswith(f"{letter}_")
    )


def may_mean_more(claim: Term, scope: Scope) -> bool:
    """Whether an assumption has a stronger reading, which a counterexample might not meet."""
    given = scope.assumptions
    if any(variable_of(one.args[0]) in given.variables for one in namings(scope)):
        return True  # m = E[X | Y] may define the variable m
    problem = Group(claim, *given.statements)
    means = {Variable(f"{node.base.head}bar") for node in problem.find(Member, Block)}
    if means & (claim.symbols - Group(*given.statements).symbols) or has_untied(claim, given):
        return True  # x̄ beside x_i, with no definition
    return _may_list_values(claim, given.statements) or _may_be_general(claim, given.statements)


def _may_list_values(claim: Term, statements: tuple[Term, ...]) -> bool:
    """Beside p_i = P(X = x_i), a sum over i may be meant to run through all the values of X."""
    indices = {str(node.index) for node in claim.walk() if isinstance(node, Sum)}
    return bool(indices) and any(
        isinstance(node, Takes)
        and isinstance(node.variable, Random)
        and "_" not in node.variable.head
        and str(node.value).partition("_")[2] in indices
        for statement in statements
        for node in statement.walk()
    )


def _may_be_general(claim: Term, statements: tuple[Term, ...]) -> bool:
    """E[X_i] = μ is read of one variable X_i, but may be meant for the claim's X_1 too."""
    claimed, stated = (
        {str(node.head).partition("_") for node in Group(*terms).find(Random, Variable)}
        for terms in ([claim], statements)
    )
    letters = {letter for letter, _, index in claimed if index}
    return any(letter in letters and index in _INDICES for letter, _, index in stated - claimed)
