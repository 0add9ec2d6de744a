"""Proving a ∝ b and argmax a = argmax b: find the constant, and prove an equation."""

from collections.abc import Iterator

from bayesteps import rules
from bayesteps.assumptions import Scope, free_of_all
from bayesteps.assumptions.definedness import is_likelihood
from bayesteps.kernel import Refusal
from bayesteps.proof import Step, Undecided, backwards, end_of, folded, scope_at, within
from bayesteps.prover.equality import prove_equal
from bayesteps.prover.joints import Exponents, without_sums
from bayesteps.prover.search import condensed, descend
from bayesteps.rules.factors import without
from bayesteps.rules.named.optima import with_objective
from bayesteps.rules.rule import Place, first_accepted, places
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    ONE,
    Density,
    Message,
    Optimum,
    Over,
    Proportional,
    Term,
    Times,
    fraction,
    fraction_parts,
    unfolded,
)


def _constants(left: Term, right: Term, varying: tuple[Term, ...], scope: Scope) -> Iterator[Term]:
    """Guesses at left/right, the textbook's first."""

    def constant(term: Term) -> bool:
        return free_of_all(term, varying, scope)

    if isinstance(left, Density):
        explained = [
            item
            for density in unfolded(right).walk()
            if isinstance(density, Density) and not constant(density)
            for item in density.targets
        ]
        if data := [item for item in left.given if item in explained]:
            evidence = left.of(data, without(left.given, data))
            if constant(evidence):
                yield Over(ONE, evidence)
    ends = [end_of(t, without_sums(t, scope)) for t in (left, right)]
    if constant(ratio := Exponents(Over(*ends), scope).term()):
        tidy = descend(ratio, ONE, (rules.definition,), scope).left
        yield end_of(ratio, tidy)


def _scaled(factor: Term, term: Term) -> Term:
    (a, b), (c, d) = fraction_parts(factor), fraction_parts(term)
    return fraction(a + c, d + b) if factor != ONE else term


def _up_to_constant(
    left: Term, right: Term, varying: tuple[Term, ...], scope: Scope
) -> Iterator[tuple[list[Step], Term, Term]]:
    """Steps from left to a multiple of right, with that line and its factor."""
    for factor in _constants(left, right, varying, scope):
        line = _scaled(factor, right)
        try:
            if shape(line) == shape(left):
                yield [], left, factor
            else:
                yield list(prove_equal(left, line, scope)), line, factor
        except Undecided:
            continue


def _simpler_first(left: Term, right: Term) -> bool:
    """A lone density is the side to start from, unless it is a factor of the other."""
    lone = isinstance(right, Density) and not isinstance(left, Density)
    return not lone or right in fraction_parts(left)[0]


def prove_proportional(claim: Proportional, scope: Scope) -> tuple[Step, ...]:
    left, right, group = claim.args
    if not _simpler_first(left, right):
        turned = Proportional(right, left, group, style=claim.style)
        return backwards(prove_proportional(turned, scope))
    reason = Message("the ratio of {0} to {1} was not shown to be constant", left, right)
    before = _levelled(left, claim.varying, scope)
    after = _levelled(right, claim.varying, scope)
    one, other = end_of(left, before), end_of(right, after)
    for steps, line, factor in _up_to_constant(one, other, claim.varying, scope):
        statement = Proportional(line, other, group, style=claim.style)
        try:
            dropped = rules.drop_constant.link(statement, factor, scope)
        except Refusal as refusal:
            reason = refusal.reason
            continue
        if factor == ONE and steps:  # the sides are equal, which takes no further line
            last = steps.pop()
            dropped = folded([last, dropped], scope, last.rule, last.reason)
        return (*before, *steps, dropped, *backwards(after))
    raise Undecided(reason)


def _levelled(term: Term, varying: tuple[Term, ...], scope: Scope) -> list[Step]:
    """Put in the assumed value of each density that was assumed not to vary."""
    steps: list[Step] = []
    while scope.assumptions.constraints:
        moves = (
            move
            for place in places(term, scope)
            if isinstance(place.term, Density)
            if not free_of_all(place.term, varying, scope)
            for move in rules.assumption.forward(place)
            if free_of_all(move.result, varying, scope)
        )
        if (step := first_accepted(moves)) is None:
            break
        steps.append(step)
        term = step.after
    return steps


_TO_LIKELIHOOD = (
    rules.unfold,
    rules.negate,
    rules.logarithms,
    rules.take_logs,
    rules.drop_constant,
)


def prove_same_optimum(left: Optimum, right: Optimum, scope: Scope) -> tuple[Step, ...]:
    """Undo the logarithms on both sides, and show that the objectives are proportional."""
    if not _simpler_first(left.body, right.body):
        return backwards(prove_same_optimum(right, left, scope))
    down, up = [_plain(side, scope) for side in (left, right)]
    one, other = end_of(left, down), end_of(right, up)
    assert isinstance(one, Optimum) and isinstance(other, Optimum)
    reason = Message("{0} was not shown to increase with {1}", left.body, right.body)
    if (one.head, one.args[:2]) != (other.head, other.args[:2]):
        raise Undecided(reason)
    inner = scope_at(one, (2,), scope)
    for steps, line, factor in _up_to_constant(one.body, other.body, one.bound, inner):
        try:
            middle = [within(one, (2,), step, scope) for step in steps]
            if factor != ONE:
                scaled = with_objective(one, line)
                place = Place(scaled, (), scaled, scope)
                image = Times(factor, other.body)
                middle += [
                    rules.drop_constant.of_optimum(place, scaled, other, image, factor).step()
                ]
        except Refusal as refusal:
            reason = refusal.reason
            continue
        if middle:
            return (*condensed(down, scope), *middle, *backwards(condensed(up, scope)))
    raise Undecided(reason)


def _plain(optimum: Optimum, scope: Scope) -> list[Step]:
    steps: list[Step] = []
    term: Term = optimum
    while step := first_accepted(
        move
        for rule in _TO_LIKELIHOOD
        for place in places(term, scope)
        if rule is not rules.drop_constant or not is_likelihood(term.args[2])
        for move in rule.shortening(place)
    ):
        steps.append(step)
        term = step.after
    return steps + _levelled(term, optimum.bound, scope)
