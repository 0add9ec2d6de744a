"""From a problem to its outcome: a proof, else a counterexample, else the reason."""

from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.extents import claimed_ranges
from bayesteps.assumptions.scope import out_of_scope
from bayesteps.decision.approximation import with_estimate
from bayesteps.decision.conditions import moving_supports, shown_conditions
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.equations import may_list_values, unmeant_constant
from bayesteps.decision.planning import find_answer, find_proof, spelled_out
from bayesteps.errors import ModelError, TermError
from bayesteps.outcome import Outcome
from bayesteps.proof import Proof, Undecided
from bayesteps.prover import sequences
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.terms import Density, Independent, Message, Optimum, Relation, Statement, Term


def decide(claim: Term, statements: tuple[Term, ...]) -> Outcome:
    """The verdict on a claim. `explained` adds what would mend a refuted one."""
    if not isinstance(claim, Statement):
        raise TermError(f"{claim} is not a claim: it has no relation. To find its value, use solve")
    if reason := out_of_scope(claim, *statements):
        return Outcome(claim, statements, reason=reason)
    claim = spelled_out(claim)
    scope = Scope.of(statements, claim)
    check_consistent(scope)
    if reason := _misreading(claim, scope):
        return Outcome(claim, statements, reason=reason)
    conditions = shown_conditions(scope.assumptions.conditions, scope) + _hypotheses(scope)
    conditions += claimed_ranges(scope.assumptions) + moving_supports(claim, scope)
    outcome = Outcome(claim, statements, conditions=conditions)
    try:
        return replace(outcome, proof=_undoubted(find_proof(claim, scope), scope))
    except Undecided as undecided:
        if not may_list_values(claim, scope) and (found := refute(claim, scope)):
            return replace(outcome, counterexample=found)
        return replace(outcome, reason=_with_search(undecided.reason, claim, scope))


def doubt(statement: Term, scope: Scope) -> Message | None:
    """Why a statement that the kernel accepts may not be what the author means."""
    if reason := _misreading(statement, scope):
        return reason
    return _missing_value(statement, scope)


def _misreading(problem: Term, scope: Scope) -> Message | None:
    if (reason := unmeant_constant(problem, scope)) or not scope.assumptions.laws:
        return reason
    from bayesteps.closed_form import misreading

    return misreading(problem, scope)


def _missing_value(statement: Term, scope: Scope) -> Message | None:
    if not scope.assumptions.laws:
        return None
    from bayesteps.closed_form import missing_value

    return missing_value(statement, scope)


def _undoubted(proof: Proof, scope: Scope) -> Proof:
    if reason := _missing_value(proof.fact.statement, scope):
        raise Undecided(reason)
    return proof


def _with_search(reason: Message, claim: Term, scope: Scope) -> Message:
    from bayesteps.semantics.tables.refuter import MOST_ATTEMPTS

    if scope.assumptions.laws or claim.kinds.isdisjoint((Density, Independent)):
        return reason
    template = "{0}, and no counterexample was found within the budget of {1} tables"
    return Message(template, reason, str(MOST_ATTEMPTS))


def refute(claim: Term, scope: Scope) -> Counterexample | None:
    from bayesteps.semantics import numerical, tables

    return tables.refute(claim, scope) or numerical.refute(claim, scope)


def _hypotheses(scope: Scope) -> tuple[Term, ...]:
    if not scope.assumptions.laws:
        return ()
    from bayesteps.closed_form import hypotheses

    return hypotheses(scope)


def answer(query: Term, statements: tuple[Term, ...]) -> Outcome:
    if reason := out_of_scope(query, *statements):
        return Outcome(query, statements, reason=reason)
    if isinstance(query, Statement):
        raise TermError(f"{query} is a claim, not a query. To check it, use prove")
    scope = Scope.of(statements, query)
    check_consistent(scope)
    if reason := _misreading(query, scope):
        return Outcome(query, statements, reason=reason)
    conditions = shown_conditions(scope.assumptions.conditions, scope) + _hypotheses(scope)
    try:
        proof = _undoubted(find_answer(query, scope), scope)
    except Undecided as undecided:
        reason = with_estimate(undecided.reason, query, scope)
        return Outcome(query, statements, conditions=conditions, reason=reason)
    return Outcome(proof.fact.statement, statements, proof, conditions)


def explained(outcome: Outcome) -> Outcome:
    """A refuted outcome, with the independences that would make the claim true."""
    if not outcome.counterexample or outcome.tabulated:
        return outcome
    from bayesteps.closed_form import correction, estimators

    corrected = estimators.correction if Optimum in outcome.claim.kinds else correction
    right = corrected(outcome.claim, Scope.of(outcome.assumptions, outcome.claim))
    return replace(outcome, needs=needs(outcome.claim, outcome.assumptions), correction=right)


def needs(claim: Term, statements: tuple[Term, ...]) -> tuple[Term, ...]:
    from bayesteps.semantics import tables

    def mends(more: tuple[Term, ...]) -> bool:
        try:
            scope = Scope.of(statements + more, claim)
            check_consistent(scope)
            find_proof(claim, scope)
        except (Undecided, ModelError):
            return False
        # A repair that contradicts a stated number mends nothing.
        numbers = any(isinstance(c, Relation) for c in scope.assumptions.constraints)
        return not numbers or tables.witness(scope)

    scope = Scope.of(statements, claim)
    return () if scope.assumptions.laws else sequences.needs(claim, scope, mends)
