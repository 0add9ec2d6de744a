"""Which route a claim about averages takes."""

from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.definedness import candidates
from bayesteps.kernel import Refusal
from bayesteps.kernel.abstract import monotone
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of
from bayesteps.prover.averages.bounds import prove_bound
from bayesteps.prover.averages.classics import as_indicator
from bayesteps.prover.averages.expansion import expanded, prove_by_moments, summands
from bayesteps.prover.averages.means import MOST_LINES, as_mean, brief, depends, has_logs, line_to
from bayesteps.prover.averages.merging import prove_pointwise
from bayesteps.prover.equality import by_rules, prove_equal
from bayesteps.prover.search import spliced
from bayesteps.rules import drop_constant
from bayesteps.rules.named.optima import constant_reason
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Average,
    Expectation,
    Group,
    Message,
    Minus,
    Optimum,
    Plus,
    Relation,
    Term,
    Total,
    equal,
    plus,
)
from bayesteps.terms.abbreviations import has_abbreviation

_SHORT = 3  # lines, for a route by named rules to be preferred


def prove(claim: Term, scope: Scope) -> Proof | None:
    if not (isinstance(claim, Relation) and claim.head in ("=", "≤", "≥")):
        return None
    # A tail may be bounded by the moments that were assumed.
    tail = claim.head != "=" and any(Relation in side.kinds for side in claim.args)
    averages = has_abbreviation(Group(claim, *scope.assumptions.constraints * tail), Average)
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
    for event, other, turn in ((left, right, list), (right, left, backwards)):
        if isinstance(other, Expectation) and (step := as_indicator(event, scope)):
            return [*turn([step, *line_to(step.after, other, "notation", step.reason, scope)])]
    found = by_rules(scope, left, right)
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
        steps = [_named(step) if step.rule == "algebra" else step for step in steps]
        return direct if direct and (hidden or len(direct) < len(steps)) else steps
    return direct or list(prove_equal(left, right, scope))


def _named(step: Step) -> Step:
    """Algebra that moves anything into or out of an expectation is linearity."""
    sides = step.before, step.after
    one, other = [{shape(mean.body) for mean in side.find(Expectation)} for side in sides]
    if one <= other or other <= one or all(isinstance(side, Expectation) for side in sides):
        return step
    return replace(step, rule="linearity", reason=Message("linearity of expectation"))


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
