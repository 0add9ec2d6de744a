"""Whether the laws of a variable cover all of it. Only then is their support its range."""

from bayesteps.assumptions.assumptions import Assumptions, own_values, remembered
from bayesteps.assumptions.indices import Bounds, Span
from bayesteps.assumptions.stated import StatedLaw, free_values
from bayesteps.terms import (
    Density,
    Group,
    Indexed,
    Listed,
    Relation,
    Takes,
    Term,
    base_of,
    own_value,
    subject,
    substitute,
    variable_of,
)


def covers_members(assumptions: Assumptions, laws: tuple[StatedLaw, ...], part: Indexed) -> bool:
    """A member beyond the laws has none, as x_0 has none where only x_t | x_{t-1} is stated."""
    named = _named_members(assumptions, part.base)
    for end, order in ((1, 1), (-1, -1)):  # the first index, then the last
        own = [
            substitute(item.args[0].args[end], {over.at: over[end] for over in law.ranges})
            for law in laws
            for item in law.density.targets
            if isinstance(item.args[0], Indexed) and item.args[0].base == part.base
        ]
        *others, this = [
            any(_in_order(assumptions, *(limit, member.args[end])[::order]) for limit in own)
            for member in (*named, part)
        ]
        if own and not (this or all(others)):
            return False
    return True


@remembered
def _named_members(assumptions: Assumptions, sequence: Term) -> list[Term]:
    values = free_values(Group(*assumptions.statements))
    return [v for v in values if isinstance(v, Indexed) and variable_of(v.base) == sequence]


def _in_order(assumptions: Assumptions, low: Term, high: Term) -> bool:
    span = Span.of(low, high)
    return span is not None and Bounds.of(assumptions.facts).at_most(*span)


@remembered
def covers_cases(
    assumptions: Assumptions, laws: tuple[StatedLaw, ...], every: tuple[StatedLaw, ...]
) -> bool:
    """x | z = 0 ~ law says nothing of x in another case. `every` holds all the laws of the model.

    Two or more cases are taken to be all, unless the problem gives the condition another value.
    """
    if not all(law.partial for law in laws):
        return True
    cases = [set(law.density.given).difference(own_values(law.density)) for law in laws]
    variable, stated = laws[0].variables[0], set[Term]().union(*cases)
    uses = [
        set(density.arguments)
        for density in Group(*assumptions.claims).find(Density)
        if variable in [base_of(subject(item)) for item in density.arguments]
    ]
    if all(any(case <= use for case in cases) for use in uses):
        return True
    conditions = {item.variable for item in stated if isinstance(item, Takes)}
    named = Group(*assumptions.statements, *assumptions.claims).find(Takes)
    others = [item for item in named if item.variable in conditions and not own_values(item)]
    for parent in conditions:
        own = [law for law in every if base_of(parent) in law.variables]
        limits = [*assumptions.facts, *[c for law in own for c in law.support]]
        ends = [end for limit in limits for end in _ends(limit, own_value(parent).value)]
        if own and len(ends) < 2:
            return False
        others += [Takes(parent, end) for end in ends]
    return len(cases) > 1 and stated.issuperset(others)


def _ends(limit: Term, symbol: Term) -> tuple[Term, ...]:
    """The values that a statement lists for a symbol, or gives as its least or greatest."""
    match limit:
        case Relation("∈", left, Listed() as listed) if left == symbol:
            return listed.args
        case Relation("≤" | "≥", left, right) if symbol in (left, right):
            return (right if left == symbol else left,)
    return ()
