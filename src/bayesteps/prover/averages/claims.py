"""Which route a claim about averages takes."""

from bayesteps.assumptions import Scope
from bayesteps.assumptions.definedness import candidates
from bayesteps.kernel import Refusal
from bayesteps.kernel.abstract import monotone
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of
from bayesteps.prover.averages.bounds import prove_bound
from bayesteps.prover.averages.expansion import expanded, prove_by_moments, summands
from bayesteps.prover.averages.means import MOST_LINES, as_mean, brief, depends, has_logs
from bayesteps.prover.averages.merging import prove_pointwise
from bayesteps.prover.equality import RULES, prove_equal
from bayesteps.prover.search import descend, spliced
from bayesteps.rules import drop_constant
from bayesteps.rules.named.optima import constant_reason
from bayesteps.terms import Average, Minus, Optimum, Plus, Relation, Term, Total, equal, plus

_SHORT = 3  # lines, for a route by named rules to be preferred


def prove(claim: Term, scope: Scope) -> Proof | None:
    if not (isinstance(claim, Relation) and claim.head in ("=", "≤", "≥")):
        return None
    averages = any(issubclass(kind, Average) for kind in claim.kinds)
    sums = Total in claim.kinds and (claim.head != "=" or has_logs(claim))
    if not (averages or sums and any(as_mean(node) is not None for node in claim.walk())):
        return None
    left, right = claim.args
    if claim.head == "=" and isinstance(left, Optimum) and isinstance(right, Optimum):
        return chained(brief(_same_optimum(left, right, scope), scope), scope, claim)
    if claim.head == "=":
        return chained(brief(equate(left, right, scope), scope), scope, claim)
    high, low = (left, right) if claim.head == "≥" else (right, left)
    try:
        steps = prove_bound(high, low, scope, equate)
    except Undecided as failure:
        try:
            steps = equate(high, low, scope)
        except Undecided:
            raise failure from None
    steps = brief(steps, scope, MOST_LINES + 1)
    return chained(steps if claim.head == "≥" else backwards(steps), scope, claim)


def equate(left: Term, right: Term, scope: Scope) -> list[Step]:
    found = descend(left, right, RULES, scope)
    direct = spliced(left, right, found.left, found.right, scope) if found.met else []
    # A book says "linearity" or "iterated expectation" where the rules would write out the sums.
    logs = has_logs(left + right)
    if direct and (len(direct) <= _SHORT if logs else len(direct) == 1):
        return direct
    routes = (prove_pointwise, prove_by_moments) if logs else (prove_by_moments,)
    for route in routes:
        try:
            steps = route(left, right, scope)
        except (Undecided, Refusal):
            continue
        # Between different weights, algebra alone would hide the step that matters.
        hidden = len(steps) == 1 and steps[0].rule == "algebra"
        return direct if direct and (hidden or len(direct) < len(steps)) else steps
    return direct or list(prove_equal(left, right, scope))


def _same_optimum(left: Optimum, right: Optimum, scope: Scope) -> list[Step]:
    """The objectives differ by a sign, and by terms that are free of the unknown."""
    image = right.body if left.head == right.head else Minus(right.body)
    inner = monotone.domain(left, scope).given(*candidates(left.body), *candidates(right.body))
    difference = plus(left.body, Minus(image))
    gap = end_of(difference, expanded(difference, inner, moments=True, joints=False))
    constant = plus(*[term for term in summands(gap) if not depends(term, left.over, scope)])
    lemma = chained(brief(equate(left.body, Plus(image, constant), inner), inner), inner)
    fact = monotone.monotone(equal(left, right), scope, lemma.fact)
    reason = constant_reason(constant, left.bound)
    return [Step(fact, drop_constant.name, reason, lemmas=(lemma,))]
