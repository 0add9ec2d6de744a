"""Anything follows from a contradiction, so one that is found is refused as bad input."""

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, defined
from bayesteps.closed_form import check_model
from bayesteps.errors import ModelError
from bayesteps.independence import factorisations
from bayesteps.prover import events
from bayesteps.terms import Density, Relation, Term

_NEGATION = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}


def check_consistent(scope: Scope) -> None:
    assumptions = scope.assumptions
    check_model(scope)
    factorisations(assumptions)
    events.check_consistent(scope)
    for fact in assumptions.facts:
        if _fails(fact, Scope(assumptions, _others(fact, scope.facts))):
            related = [other for other in assumptions.statements if other.symbols & fact.symbols]
            raise ModelError(f"these cannot all hold: {'; '.join(map(str, related or [fact]))}")
    for condition in defined(*assumptions.claims):
        if Density in condition.kinds and not assumptions.constraints:
            continue
        if _fails(condition, Scope(assumptions, _others(condition, scope.facts))):
            raise ModelError(f"the claim is nowhere defined: it needs {condition}, which is false")


def _others(fact: Term, facts: tuple[Term, ...]) -> list[Term]:
    return [other for other in facts if other != fact]


def _fails(fact: Term, scope: Scope) -> bool:
    if not (isinstance(fact, Relation) and fact.head in _NEGATION):
        return False
    return holds(Relation(_NEGATION[fact.head], fact.left, fact.right), scope)
