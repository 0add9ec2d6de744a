"""Claims about an arbitrary distribution, with each argument of a density taken as a whole."""

from bayesteps.assumptions import Scope
from bayesteps.kernel import Refusal, algebra
from bayesteps.proof import Proof, Step, Undecided, chained
from bayesteps.prover.equality import from_first_principles, prove_equal
from bayesteps.prover.proportion import prove_proportional, prove_same_optimum
from bayesteps.terms import (
    ONE,
    ZERO,
    Density,
    Message,
    Optimum,
    Proportional,
    Relation,
    Term,
    proportional_readings,
)


def prove(claim: Term, scope: Scope) -> Proof | None:
    match claim:
        case Relation("=", Optimum() as left, Optimum() as right):
            try:
                return chained(prove_same_optimum(left, right, scope), scope, claim)
            except Undecided:
                return chained(prove_equal(left, right, scope), scope, claim)
        case Relation("=", left, right):
            steps = from_first_principles(prove_equal(left, right, scope), scope)
            return chained(steps, scope, claim)
        case Proportional():
            return _proportional(claim, scope)
        case Relation("≠" | "<" | "≤" | ">" | "≥", left, _):
            try:
                fact = algebra.sign(claim, scope)
            except Refusal:
                raise Undecided(Message("{0} does not follow from signs alone", claim)) from None
            return Proof(left, (Step(fact, "sign", _sign_reason(claim)),), fact)
    return None


def _proportional(claim: Proportional, scope: Scope) -> Proof:
    failure = Undecided(Message("nothing varies in {0}", claim))
    for reading in proportional_readings(claim):
        try:
            return chained(prove_proportional(reading, scope), scope, reading)
        except Undecided as undecided:
            failure = undecided
    raise failure


def _sign_reason(claim: Relation) -> Message:
    low, high = claim.args if claim.head in "<≤" else reversed(claim.args)
    if claim.head in "≤≥" and low == ZERO and isinstance(high, Density):
        return Message("probabilities and densities are never negative")
    if claim.head in "≤≥" and high == ONE and isinstance(low, Density):
        return Message("a probability is at most 1")
    return Message("by the signs of its parts")
