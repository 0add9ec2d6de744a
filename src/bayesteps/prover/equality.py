"""Proving that two terms are equal."""

from dataclasses import replace

from bayesteps import rules
from bayesteps.algebra import identical
from bayesteps.assumptions import Scope, remembered
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.proof import Step, Undecided, backwards, chained, end_of
from bayesteps.prover.joints import bridge, by_algebra, without_sums
from bayesteps.prover.search import Descent, condensed, descend, spliced, upwards
from bayesteps.rules.factors import Factors
from bayesteps.rules.named.conditionals import chains
from bayesteps.rules.named.optima import into_maximum
from bayesteps.rules.rule import restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Density,
    Message,
    Optimum,
    Term,
    Times,
    Total,
    equal,
)
from bayesteps.terms.abbreviations import has_abbreviation

# Where two rules do the same, the earlier one names the step.
RULES = (
    rules.unfold,
    rules.assumption,
    rules.bayes,
    rules.total_probability,
    rules.marginalization,
    rules.normalization,
    rules.cancel,
    rules.chain_rule,
    rules.definition,
    rules.independence,
    rules.logarithms,
    rules.drop_constant,
    rules.take_logs,
    rules.negate,
    into_maximum,
)


def prove_equal(left: Term, right: Term, scope: Scope) -> tuple[Step, ...]:
    """The lines from left to right: by named rules if they reach, else through joint marginals."""
    failures = scope.memo.setdefault(prove_equal, {})  # several planners end here
    if (left, right) not in failures:
        try:
            if steps := _route(left, right, scope):
                return tuple(steps)
            failures[left, right] = Message("no rule takes {0} to {1}", left, right)
        except Refusal as refusal:
            failures[left, right] = refusal.reason
    raise Undecided(failures[left, right])


@remembered
def by_rules(scope: Scope, left: Term, right: Term) -> Descent:
    return descend(left, right, RULES, scope)


def _route(left: Term, right: Term, scope: Scope) -> list[Step] | None:
    formulas = (left.kinds | right.kinds).isdisjoint([Density, Optimum])
    if formulas and not identical(left, right, scope):
        return None
    if (descent := by_rules(scope, left, right)).met:
        # To sum a variable out of both sides would hide that only a constant has moved.
        sums = all(Total in side.kinds for side in (left, right)) and descent.left and descent.right
        if (
            sums
            and not has_abbreviation(left + right)
            and (steps := by_algebra(left, right, scope))
        ):
            return [replace(steps[0], rule=rules.linearity.name, reason=rules.linearity.reason)]
        return spliced(left, right, descent.left, descent.right, scope)
    if not (descent.left or descent.right):
        return _through_joints(left, right, [], [], scope)
    return (
        by_algebra(left, right, scope)
        or _through_joints(left, right, descent.left, descent.right, scope)
        # A rule may have led away from the other side.
        or _through_joints(left, right, [], [], scope, named=False)
    )


def plainly_equal(left: Term, right: Term, scope: Scope) -> Fact:
    """An equation whose steps no reader will see. Raises `Undecided`."""
    if left == right:
        return structure.notation(equal(left, right), scope)
    if not (steps := by_algebra(left, right, scope) or _through_joints(left, right, [], [], scope)):
        raise Undecided(Message("no rule takes {0} to {1}", left, right))
    return chained(steps, scope).fact


def _through_joints(
    left: Term, right: Term, down: list[Step], up: list[Step], scope: Scope, named: bool = True
) -> list[Step] | None:
    more = without_sums(end_of(left, down), scope), without_sums(end_of(right, up), scope)
    down, up = down + more[0], up + more[1]
    one, other = end_of(left, down), end_of(right, up)
    if named and any(more) and (near := descend(one, other, RULES, scope)).met:
        return spliced(left, right, down + near.left, up + near.right, scope)
    if middle := bridge(one, other, scope, scope):
        return [*condensed(down, scope), *middle, *upwards(up, scope)]
    return None


def from_first_principles(steps: tuple[Step, ...], scope: Scope) -> tuple[Step, ...]:
    """A claim that is a named rule is derived, not cited."""
    (step,), turned = steps[:1], not isinstance(steps[0].before, Density)
    short, long = (step.after, step.before) if turned else (step.before, step.after)
    if len(steps) > 1 or not isinstance(short, Density):
        return steps
    finer = step.substeps
    if step.rule in (rules.product_rule.name, rules.chain_rule.name) and isinstance(long, Times):
        links = max(chains(Factors(long).above), key=len)
        if len(links) == len(long.args) <= _LONGEST_CHAIN:
            rule = rules.chain_rule if len(links) > 2 else rules.product_rule
            finer = rule.derivation(short, long, scope)
            finer = backwards(finer) if turned else finer
    elif step.rule == rules.independence.name:
        return steps
    if not finer or {shape(finer[0].before), shape(finer[-1].after)} != {shape(short), shape(long)}:
        return steps
    first = restated(finer[0], step.before, finer[0].after, scope)
    return (first, *finer[1:-1], restated(finer[-1], finer[-1].before, step.after, scope))


_LONGEST_CHAIN = 4  # a longer one is clearer as one line
