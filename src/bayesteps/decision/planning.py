"""Which planner takes which claim. Closed forms are imported when a claim first needs them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bayesteps import prover
from bayesteps.assumptions import Scope
from bayesteps.errors import BudgetError
from bayesteps.kernel import Refusal, quantifiers, structure
from bayesteps.proof import Proof, Step, Undecided
from bayesteps.prover import averages, events, independences, queries, sequences, spot_check
from bayesteps.terms import (
    And,
    Density,
    Integral,
    Message,
    Proportional,
    Relation,
    Term,
    proportional_readings,
)

Planner = Callable[[Term, Scope], Proof | None]


def _on_whole_arguments(claim: Term, scope: Scope) -> Proof | None:
    return averages.prove(claim, scope) or prover.prove(claim, scope)


def _abstractly(claim: Term, scope: Scope) -> Proof | None:
    if not isinstance(claim, Relation | Proportional):
        return None
    reason = Message("no rule takes {0} to {1}", *claim.args[:2])
    if spot_check.fails(claim, scope):
        raise Undecided(reason)
    by_blocks = partial(sequences.prove, planner=_on_whole_arguments)
    return _first((by_blocks, averages.prove, prover.prove), claim, scope, reason)


def _by_formulas(claim: Term, scope: Scope, last: bool) -> Proof | None:
    """A claim between densities may need no formulas, so it is tried last, and others first."""
    abstract = all(Density in side.kinds for side in claim.args[:2]) and Integral not in claim.kinds
    if abstract != last:
        return None
    from bayesteps import closed_form

    return closed_form.prove(claim, scope)


def _as_an_estimate(claim: Term, scope: Scope) -> Proof | None:
    from bayesteps.closed_form import estimators

    return estimators.prove(claim, scope)


# Each returns None at once for a problem that is not of its kind.
PROVERS: tuple[Planner, ...] = (
    partial(_by_formulas, last=False),
    events.prove,
    independences.prove,
    _abstractly,
    _as_an_estimate,
    partial(_by_formulas, last=True),
)


def find_proof(claim: Term, scope: Scope) -> Proof:
    planners = (*PROVERS, _by_parts, _in_general)
    proof = _first(planners, claim, scope, Message("no method applies to a claim of this form"))
    # Planners are not trusted to prove what was asked.
    if not _settles(proof.fact.statement, claim):
        raise Undecided(Message("what was proved is {0}, and not the claim", proof.fact.statement))
    return proof


def _settles(statement: Term, claim: Term) -> bool:
    """Whether it is the claim, with each ∝ in one of its readings."""
    if statement == claim or Proportional not in claim.kinds:
        return statement == claim
    if isinstance(claim, Proportional):
        return statement in proportional_readings(claim)
    alike = (type(statement), len(statement.args)) == (type(claim), len(claim.args))
    return alike and all(map(_settles, statement.args, claim.args))


def find_answer(query: Term, scope: Scope) -> Proof:
    from bayesteps import closed_form
    from bayesteps.closed_form import estimators

    solvers = (closed_form.solve, estimators.solve, events.solve, queries.solve)
    return _first(solvers, query, scope, Message("the assumptions do not determine {0}", query))


def _first(planners: tuple[Planner, ...], problem: Term, scope: Scope, last: Message) -> Proof:
    reasons: list[Message] = []
    for planner in planners:
        try:
            proof = planner(problem, scope)
        except (Undecided, Refusal) as failure:
            reasons.append(failure.reason)
            continue
        except BudgetError as spent:
            raise Undecided(Message("a budget ran out: {0}", str(spent))) from None
        if proof is not None:
            proof.fact.under(scope)
            return proof
    raise Undecided(reasons[0] if reasons else last)


def _by_parts(claim: Term, scope: Scope) -> Proof | None:
    """a = b = c, link by link, and other conjunctions statement by statement."""
    if not isinstance(claim, And):
        return None
    proofs = [find_proof(part, scope) for part in claim.args]
    whole = claim.with_args(*[proof.fact.statement for proof in proofs])
    fact = structure.conjunction(whole, scope, *[proof.fact for proof in proofs])
    linked = all(above.end == below.start for above, below in zip(proofs, proofs[1:], strict=False))
    if linked and not any(step.concludes for proof in proofs for step in proof.steps):
        return Proof(proofs[0].start, tuple(step for proof in proofs for step in proof.steps), fact)
    steps = [Step(p.fact, "lemma", Message("shown below"), (), (p,), True) for p in proofs]
    return Proof(proofs[0].fact.statement, tuple(steps), fact)


def _in_general(claim: Term, scope: Scope) -> Proof | None:
    if (goal := quantifiers.supposing(claim, scope)) is None:
        return None
    proof = find_proof(*goal)
    read = claim.map(lambda part: proof.fact.statement if part is goal[0] else part)
    return replace(proof, fact=quantifiers.generalization(read, scope, proof.fact))


def spelled_out(claim: Term) -> Term:
    """In a chain, every ∝ is in the variables of the first line."""
    if not (isinstance(claim, And) and claim.style == "chain" and Proportional in claim.kinds):
        return claim
    ends = Proportional(claim.args[0].args[0], claim.args[-1].args[1], ())
    if not (readings := proportional_readings(ends)):
        return claim
    varying = readings[0].args[2]
    return claim.map(
        lambda link: (
            link.with_args(link.left, link.right, varying)
            if isinstance(link, Proportional) and not link.varying
            else link
        )
    )
