"""Which independences would make a refuted claim true."""

from bayesteps.assumptions import Scope
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.planning import find_proof
from bayesteps.errors import ModelError
from bayesteps.proof import Undecided
from bayesteps.prover import sequences, spot_check
from bayesteps.terms import Relation, Term

MOST_FAILURES = 16  # searches for a proof that fail, although a trial passed
_TRIAL_BUDGET = 2_500


def needs(claim: Term, statements: tuple[Term, ...]) -> tuple[Term, ...]:
    """Each answer is proved. A guess first meets a table, where most fail at little cost."""
    from bayesteps.semantics import tables
    from bayesteps.semantics.trials import trials

    failures = 0

    def mends(more: tuple[Term, ...]) -> bool:
        nonlocal failures
        if failures == MOST_FAILURES:
            return False
        try:
            scope = Scope.of(statements + more, claim)
            if not next(trials(claim, scope, _TRIAL_BUDGET), True):
                return False
            check_consistent(scope)
            find_proof(claim, scope)
        except (Undecided, ModelError):
            failures += 1
            return False
        # A repair that contradicts a stated number mends nothing.
        numbers = any(isinstance(c, Relation) for c in scope.assumptions.constraints)
        return not numbers or tables.witness(scope)

    scope = Scope.of(statements, claim)
    if scope.assumptions.laws or spot_check.fails(claim, scope, independent=True):
        return ()
    return sequences.needs(claim, scope, mends)
