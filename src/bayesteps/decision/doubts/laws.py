"""What is assumed beside stated laws, which already settle the whole distribution."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from bayesteps.algebra import holds
from bayesteps.assumptions import Assumptions, Scope, core
from bayesteps.assumptions.laws import (
    StatedLaw,
    ancestors,
    defined_by,
    laws_of,
    random_values,
    stated_laws,
)
from bayesteps.closed_form.evaluation import closed
from bayesteps.decision.planning import find_proof
from bayesteps.errors import BudgetError, ModelError
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.supports import agree, excluded
from bayesteps.proof import Undecided, end_of
from bayesteps.terms import (
    Covariance,
    Definition,
    Density,
    Distributed,
    Group,
    Independent,
    Message,
    Not,
    Number,
    Random,
    Relation,
    Takes,
    Term,
    Variable,
    variable_of,
)

NO_FORM = (Refusal, Undecided, BudgetError)
_CLOSURE = {"<": "≤", ">": "≥"}


def check_numbers(scope: Scope) -> None:
    """Raise `ModelError` for a moment or a probability to which the laws give another value."""
    given, worked = scope.assumptions, list[Term]()
    for stated in given.constraints:
        if not isinstance(stated, Relation) or _links(stated, stated, scope):
            continue
        with suppress(*NO_FORM):
            inner = _laws_alone(given, stated)
            left, right = (end_of(side, closed(side, inner)) for side in stated.args)
            for bound in _unrounded(stated.with_args(left, right)):
                if excluded(inner.given(*worked), bound):
                    found = stated.with_args(left, right)
                    raise ModelError(f"{stated} cannot hold: by the laws it says {found}")
                worked.append(bound)


def _unrounded(stated: Relation) -> list[Term]:
    """P(X < 1.96) = 0.975 is read from a table, and is right enough."""
    left, right = stated.args
    if stated.head != "=" or not (isinstance(right, Number) and right.style.startswith("decimal")):
        return [stated]
    slack = Number(1) / right.value.denominator
    return [left < right + slack, left > right - slack]


def _laws_alone(given: Assumptions, claim: Term) -> Scope:
    return Scope.of((*given.laws, *given.definitions, *given.facts, *given.kinds), claim)


def passed_over(problem: Term, scope: Scope) -> Iterator[Message]:
    yield from _dependences(problem, scope)
    yield from _arrows(scope)
    yield from _independences(scope)
    yield from _truncations(problem, scope)


def _arrows(scope: Scope) -> Iterator[Message]:
    """A law lists all its parents, but who adds X → Y means the law of Y as a marginal."""
    given = scope.assumptions
    for stated in map(core, given.constraints):
        factorizes = stated.head == "=" and isinstance(stated.args[0], Density)
        for factor in stated.args[1].find(Density) if factorizes else ():
            for law in (law for law in stated_laws(given) if law.density.head == factor.head):
                if {*factor.args[0].find(Random)} == {*law.variables} and not law.partial:
                    listed = {*law.variables, *law.parents}
                    template = "{0} has the factor {1}, whose conditions {2} does not list"
                    if not listed.issuperset(factor.args[1].find(Random)):
                        yield Message(template, stated, factor, law.statement)


def _independences(scope: Scope) -> Iterator[Message]:
    """Between variables that all have laws, an independence is a consequence or a clash."""
    given = scope.assumptions
    for stated in given.independences:
        variables = set(Group(*stated.args[:2]).find(Random))
        plain = isinstance(stated, Independent) and stated.head == "p" and len(variables) > 1
        if plain and all(is_settled(variable, scope) for variable in variables):
            try:
                find_proof(stated, _laws_alone(given, stated))
            except Undecided:
                yield Message("{0} was not shown to follow from the laws", stated)


def cuts(scope: Scope) -> Iterator[tuple[Term, Takes]]:
    """The assumed bounds on a value that leave out a part of its law's support."""
    given = scope.assumptions
    for fact in given.facts:
        match random_values(given, fact) if fact.head in ("<", "≤", ">", "≥") else ():
            case [Takes(variable, Variable() as value) as item]:
                bounds = {other for other in given.facts if value in other.symbols}
                known = Scope(given, [other for other in scope.facts if other not in bounds])
                laws = [law for law in laws_of(given, variable) if law.takes == item]
                if len(laws) == 1 and not _covers(fact, laws[0], known):
                    yield fact, item


def _covers(bound: Term, law: StatedLaw, scope: Scope) -> bool:
    """An improper prior takes its range from the bounds, and a density ignores end points."""
    head = bound.head if law.discrete else _CLOSURE.get(bound.head, bound.head)
    inside = scope.given(*law.support)
    return law.weight or law.multivariate or holds(Relation(head, *bound.args), inside)


def _truncations(problem: Term, scope: Scope) -> Iterator[Message]:
    """θ > 0 beside θ ~ N(0, 1) is about one value of θ, and a mean is over all of them."""
    given = scope.assumptions
    used = {v for variable in problem.find(Random) for v in (variable, *ancestors(given, variable))}
    inner = core(problem)
    described = inner.args[0].args[0].args if isinstance(inner, Distributed) else ()
    for fact, item in cuts(scope):
        if item.variable in used and (item in described or item.value not in problem.symbols):
            template = "{0} does not truncate the law of {1}; condition on it, or give the density"
            yield Message(template, fact, item.variable)


def _dependences(problem: Term, scope: Scope) -> Iterator[Message]:
    """Laws for X and for Y make them independent, but who adds Cov(X, Y) = ρ means otherwise."""
    given = scope.assumptions
    for stated in map(core, given.constraints + given.facts + given.definitions):
        if _links(stated, problem, scope) and not _follows(stated, scope):
            yield Message(
                "the laws make their variables independent, and {0} does not follow from that",
                stated,
            )


def _links(stated: Term, problem: Term, scope: Scope) -> bool:
    """Whether it says how variables vary together, which their laws have already settled."""
    given = scope.assumptions
    if Covariance in stated.kinds:
        return all(_has_family(variable, scope) for variable in stated.find(Random))
    if given.independences or not (stated.head == "=" or isinstance(stated, Definition | Not)):
        return False
    variables = stated.find(Random)
    if not variables:
        values = random_values(given, Group(*stated.args))
        at_a_point = any(item.symbols & problem.symbols for item in values)
        variables = [] if at_a_point else [item.variable for item in values]
    lines = [ancestors(given, v) | {v} for v in variables if _has_family(v, scope)]
    if isinstance(stated, Definition):
        return len(lines) > 1 and _has_family(variable_of(stated.label), scope)
    return any(one.isdisjoint(other) for one, other in combinations(lines, 2))


def is_settled(variable: Term, scope: Scope) -> bool:
    given = scope.assumptions
    return bool(laws_of(given, variable)) or defined_by(given, variable) is not None


def _has_family(variable: Term, scope: Scope) -> bool:
    return any(not law.partial for law in laws_of(scope.assumptions, variable))


def _follows(stated: Term, scope: Scope) -> bool:
    if stated.head != "=":
        return False
    scope = Scope(scope.assumptions, [f for f in scope.facts if core(f) != stated])
    with suppress(*NO_FORM):
        left, right = (end_of(side, closed(side, scope)) for side in stated.args)
        return agree(left, right, scope)
    return False
