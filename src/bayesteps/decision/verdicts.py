"""From a problem to its outcome: a proof, else a counterexample, else the reason."""

from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.extents import claimed_ranges
from bayesteps.assumptions.scope import out_of_scope
from bayesteps.decision.approximation import with_estimate
from bayesteps.decision.conditions import moving_supports, shown_conditions
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.doubts import emptiness, hypotheses, misreading, readings
from bayesteps.decision.doubts.refutations import literal_readings, may_mean_more
from bayesteps.decision.planning import find_answer, find_proof, spelled_out
from bayesteps.decision.repairs import needs
from bayesteps.errors import TermError
from bayesteps.outcome import Outcome
from bayesteps.proof import Proof, Undecided
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.terms import (
    Density,
    Group,
    Independent,
    Message,
    Optimum,
    Over,
    Random,
    Relation,
    Statement,
    Takes,
    Term,
    Times,
    Total,
    Variable,
)

SEVERAL = range(4, 9)  # variables: fewer need little search, and more make a large table
_OF_DENSITIES = {Relation, Density, Group, Takes, Random, Variable, Times, Over, Total}


def decide(claim: Term, statements: tuple[Term, ...]) -> Outcome:
    """The verdict on a claim. `explained` adds what would mend a refuted one."""
    if not isinstance(claim, Statement):
        raise TermError(f"{claim} is not a claim: it has no relation. To find its value, use solve")
    outcome, scope = _posed(claim := spelled_out(claim), statements)
    if scope is None:
        return outcome
    ranges = claimed_ranges(scope.assumptions) + moving_supports(claim, scope)
    outcome = replace(outcome, conditions=outcome.conditions + ranges)
    refute_first = _fails_at_once(claim, scope)
    if refute_first and (refuted := _refuted(outcome, scope)):
        return refuted
    try:
        return _proved(outcome, find_proof(claim, scope), scope)
    except Undecided as undecided:
        reason = _with_search(undecided.reason, claim, scope)
        refuted = None if refute_first else _refuted(outcome, scope)
        return refuted or replace(outcome, reason=reason)


def answer(query: Term, statements: tuple[Term, ...]) -> Outcome:
    if isinstance(query, Statement) and not out_of_scope(query, *statements):
        raise TermError(f"{query} is a claim, not a query. To check it, use prove")
    outcome, scope = _posed(query, statements)
    if scope is None:
        return outcome
    try:
        proof = find_answer(query, scope)
        if reason := misreading(proof.fact.statement, scope):
            raise Undecided(reason)
        return _proved(replace(outcome, claim=proof.fact.statement), proof, scope)
    except Undecided as undecided:
        return replace(outcome, reason=with_estimate(undecided.reason, query, scope))


def _posed(problem: Term, statements: tuple[Term, ...]) -> tuple[Outcome, Scope | None]:
    """An outcome with no evidence yet, and the scope, unless nothing can be said of the problem."""
    if reason := out_of_scope(problem, *statements):
        return Outcome(problem, statements, reason=reason), None
    check_consistent(scope := Scope.of(statements, problem))
    if reason := misreading(problem, scope):
        return Outcome(problem, statements, reason=reason), None
    conditions = shown_conditions(scope.assumptions.conditions, scope) + hypotheses(scope)
    return Outcome(problem, statements, None, conditions, readings=readings(problem, scope)), scope


def _proved(outcome: Outcome, proof: Proof, scope: Scope) -> Outcome:
    if reason := emptiness(statement := proof.fact.statement, scope):
        raise Undecided(reason)
    conditions = tuple(dict.fromkeys(outcome.conditions + hypotheses(scope, statement)))
    return replace(outcome, proof=proof, conditions=conditions)


def _refuted(outcome: Outcome, scope: Scope) -> Outcome | None:
    if may_mean_more(outcome.claim, scope) or not (found := refute(outcome.claim, scope)):
        return None
    return replace(
        outcome,
        counterexample=found,
        readings=(*outcome.readings, *literal_readings(outcome.claim, scope)),
    )


def _fails_at_once(claim: Term, scope: Scope) -> bool:
    """For an equation of several variables' densities, a table costs less than a failed search."""
    given = scope.assumptions
    plain = claim.head == "=" and claim.kinds <= _OF_DENSITIES and not given.laws
    assumed = given.independences or given.constraints  # or the search itself declines at once
    if not (plain and assumed) or len(given.variables) not in SEVERAL:
        return False
    from bayesteps.semantics.trials import trials

    return not next(trials(claim, scope), True)


def _with_search(reason: Message, claim: Term, scope: Scope) -> Message:
    from bayesteps.semantics.tables.refuter import MOST_ATTEMPTS

    if scope.assumptions.laws or claim.kinds.isdisjoint((Density, Independent)):
        return reason
    template = "{0}, and no counterexample was found within the budget of {1} tables"
    return Message(template, reason, str(MOST_ATTEMPTS))


def refute(claim: Term, scope: Scope) -> Counterexample | None:
    from bayesteps.semantics import numerical, tables

    return tables.refute(claim, scope) or numerical.refute(claim, scope)


def explained(outcome: Outcome) -> Outcome:
    """A refuted outcome, with the independences that would make the claim true."""
    if not outcome.counterexample or outcome.tabulated:
        return outcome
    from bayesteps.closed_form import correction, estimators

    corrected = estimators.correction if Optimum in outcome.claim.kinds else correction
    right = corrected(outcome.claim, Scope.of(outcome.assumptions, outcome.claim))
    return replace(outcome, needs=needs(outcome.claim, outcome.assumptions), correction=right)
