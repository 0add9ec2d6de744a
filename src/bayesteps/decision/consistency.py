"""Anything follows from a contradiction, so one that is found is refused as bad input."""

from itertools import permutations

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope
from bayesteps.assumptions.definedness import is_likelihood
from bayesteps.errors import ModelError
from bayesteps.independence import factorizations
from bayesteps.prover import events
from bayesteps.terms import OPPOSITE, Density, Every, Number, Relation, Term, Variable


def check_consistent(scope: Scope) -> None:
    assumptions = scope.assumptions
    if assumptions.laws:
        from bayesteps.closed_form import check_model

        check_model(scope)
    factorizations(assumptions)
    events.check_consistent(scope)
    for fact in assumptions.facts:
        if _clashes(fact, scope):
            related = [other for other in assumptions.statements if other.symbols & fact.symbols]
            raise ModelError(f"these cannot all hold: {'; '.join(map(str, related or [fact]))}")
    _check_constraints(scope)
    for condition in assumptions.conditions:
        if Density in condition.kinds and not assumptions.constraints:
            continue
        if _clashes(condition, scope):
            raise ModelError(f"the claim is nowhere defined: it needs {condition}, which is false")


def _check_constraints(scope: Scope) -> None:
    """What is assumed of densities: one that algebra rules out, or two numbers for one density."""
    bodies = [c.body if isinstance(c, Every) else c for c in scope.assumptions.constraints]
    stated = [body for body in bodies if isinstance(body, Relation)]
    anywhere = Scope(scope.assumptions)
    for one in stated:
        if not is_likelihood(one.right) and _fails(one, anywhere):
            raise ModelError(f"no distribution satisfies {one}")
    valued = [one for one in stated if Density not in one.right.kinds and one in scope.facts]
    for one, other in permutations(valued, 2):
        alike = one.head == "=" and one.left == other.left
        if alike and _fails(other.with_args(one.right, other.right), anywhere):
            raise ModelError(f"these cannot all hold: {one}; {other}")


def _clashes(fact: Term, scope: Scope) -> bool:
    """With the other facts. The only bound on a symbol cannot."""
    others = [other for other in scope.facts if other != fact]
    match fact:
        case Relation(_, Variable() as x, Number()) if all(x not in f.symbols for f in others):
            return False
    return _fails(fact, Scope(scope.assumptions, others))


def _fails(fact: Term, scope: Scope) -> bool:
    if not (isinstance(fact, Relation) and fact.head in OPPOSITE):
        return False
    return holds(Relation(OPPOSITE[fact.head], fact.left, fact.right), scope)
