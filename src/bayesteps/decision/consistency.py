"""Anything follows from a contradiction, so one that is found is refused as bad input."""

from contextlib import suppress
from itertools import permutations

from bayesteps.algebra import possible
from bayesteps.assumptions import Scope, defined
from bayesteps.assumptions.definedness import is_likelihood
from bayesteps.assumptions.laws import written_constraints
from bayesteps.decision.doubts import contradicted, has_model
from bayesteps.decision.planning import find_proof
from bayesteps.errors import ModelError
from bayesteps.independence import factorizations
from bayesteps.proof import Undecided, end_of
from bayesteps.prover import events
from bayesteps.prover.joints import without_sums
from bayesteps.terms import (
    ONE,
    ZERO,
    Covariance,
    Density,
    Every,
    Independent,
    Not,
    Number,
    Relation,
    Term,
    Total,
    Variable,
    equal,
    fraction_parts,
)


def check_consistent(scope: Scope) -> None:
    assumptions = scope.assumptions
    if assumptions.laws:
        from bayesteps.closed_form import check_model

        check_model(scope)
        if assumptions.constraints and has_model(scope):
            from bayesteps.decision.doubts.laws import check_numbers

            check_numbers(scope)
    factorizations(assumptions)
    events.check_consistent(scope)
    for fact in assumptions.facts:
        if _clashes(fact, scope):
            related = [other for other in assumptions.statements if other.symbols & fact.symbols]
            raise ModelError(f"these cannot all hold: {'; '.join(map(str, related or [fact]))}")
    _check_constraints(scope)
    for condition in (*assumptions.conditions, *written_constraints(assumptions)):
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
        if not is_likelihood(one.right) and contradicted(one, anywhere):
            raise ModelError(f"no distribution satisfies {one}")
    valued = [one for one in stated if Density not in one.right.kinds and one in scope.facts]
    for one, other in permutations(valued, 2):
        alike = one.head == "=" and one.left == other.left
        if alike and contradicted(other.with_args(one.right, other.right), anywhere):
            raise ModelError(f"these cannot all hold: {one}; {other}")
    for one in scope.assumptions.constraints:
        _check_totals(one, anywhere)
    for one in (*scope.assumptions.facts, *stated) if scope.assumptions.independences else ():
        if (denial := _denial(one, anywhere)) is not None:
            with suppress(Undecided):
                find_proof(denial, Scope.of(scope.assumptions.independences, denial))
                raise ModelError(f"{one} cannot hold: the independences give {denial}")


def _check_totals(stated: Term, scope: Scope) -> None:
    """p(x) = 2 q(x) is said of every x, and its sides add up to 1 and 2."""
    if not (isinstance(stated, Every) and stated.body.head == "="):
        return
    left, right = stated.body.args
    if not (isinstance(left, Density) and _is_scaled(right)):
        return
    if all(item in stated.over for d in stated.body.find(Density) for item in d.arguments):
        for takes in left.targets:
            right = Total(takes, right)
        inner = scope.given(*defined(right))
        total = end_of(right, without_sums(right, inner))
        if Density not in total.kinds and contradicted(equal(total, ONE), inner):
            raise ModelError(f"{stated.body} cannot hold: its sides add up to 1 and {total}")


def _is_scaled(term: Term) -> bool:
    return any(isinstance(factor, Number) for part in fraction_parts(term) for factor in part)


def _denial(stated: Term, scope: Scope) -> Term | None:
    """What an independence might give, and the statement denies."""
    match stated:
        case Not(Independent() as denied):
            return denied
        case Relation(_, Covariance() as left, right) if contradicted(
            stated.with_args(ZERO, right), scope
        ):
            return equal(left, ZERO)
    return None


def _clashes(fact: Term, scope: Scope) -> bool:
    """With the other facts. The only bound on a symbol cannot."""
    others = [other for other in scope.facts if other != fact]
    match fact:
        case Relation(_, Variable() as x, Number()) if all(x not in f.symbols for f in others):
            return False
    if Density not in fact.kinds and possible(fact, scope):
        return False
    return contradicted(fact, Scope(scope.assumptions, others))
