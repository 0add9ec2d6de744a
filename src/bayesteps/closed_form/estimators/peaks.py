"""The best point of a formula, with the derivatives that show it."""

from contextlib import suppress
from itertools import pairwise

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope
from bayesteps.closed_form.estimators.ranges import Span, has_hole, options, span_of
from bayesteps.closed_form.estimators.scores import called, partial_derivative, signed_derivative
from bayesteps.closed_form.estimators.slopes import (
    NoClosedForm,
    differentiated,
    kinks,
    missing,
    slope_on,
)
from bayesteps.closed_form.estimators.statistics import shortest
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.monomials import written_sum
from bayesteps.closed_form.lines import Provided, linked
from bayesteps.closed_form.matrices import estimates
from bayesteps.closed_form.provisos import above_zero
from bayesteps.families.formulas import log
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.supports import INFINITE, Interval, shown, supposing, unsettled
from bayesteps.kernel.optima import maximum
from bayesteps.kernel.optima.maximum import Stretch, between, candidates, piecewise, restricted_to
from bayesteps.kernel.optima.objectives import admission, as_optimum, at_point, moves
from bayesteps.proof import Step, Undecided
from bayesteps.rules.named.optima import with_objective
from bayesteps.terms import (
    ZERO,
    Call,
    Derivative,
    Group,
    Listed,
    Message,
    Minus,
    Optimum,
    Power,
    Term,
    equal,
    fraction_parts,
    plus,
    substitute,
)


class NotAttained(Undecided):
    def __init__(self, x: Term, end: Term) -> None:
        reason = "the optimum is not attained: the objective keeps improving as {0} tends to {1}"
        super().__init__(Message(reason, x, end))


def peak(optimum: Optimum, scope: Scope) -> list[Step]:
    """The lines from the argmax or argmin of a formula to its only point."""
    if optimum.bound[1:]:
        return [_profiled(optimum, scope)]
    (x,) = optimum.bound
    if scope.shapes.has_arrays(x):
        return estimates.peak(optimum, scope)
    if values := options(x, candidates(optimum, scope)):
        return [_among(values, optimum, scope)]
    if not has_hole(x, candidates(optimum, scope)):
        return [_on_interval(optimum, scope)]
    for side in (x > ZERO, x < ZERO):
        half = optimum.with_args(optimum.args[0], Group(*optimum.constraints, side), optimum.body)
        with suppress(Refusal):
            fact = maximum.reflection(equal(optimum, half), scope)
            reason = Message("a value of the other sign does worse than its negative")
            return [Step(fact, "reflection", reason), *peak(as_optimum(half), scope)]
    if identical(optimum.body, substitute(optimum.body, {x: Minus(x)}), candidates(optimum, scope)):
        reason = "there is no single best point, since {0} does as well as {1}; assume {2}"
        raise Undecided(Message(reason, Minus(x), x, x > ZERO))
    raise Undecided(Message("the two sides of {0} were not compared", equal(x, ZERO)))


def _among(values: tuple[Term, ...], optimum: Optimum, scope: Scope) -> Step:
    for value in values:
        with suppress(Refusal):
            fact = maximum.comparison(equal(optimum, value), scope, Listed(*values))
            return Step(fact, "comparison", Message("compare the objective at {0}", values))
    raise Undecided(Message("none of {0} was shown to do better than all the others", values))


def _on_interval(optimum: Optimum, scope: Scope) -> Step:
    (x,), f, region = optimum.bound, optimum.body, candidates(optimum, scope)
    span, rising = span_of(x, region), optimum.head == "argmax"
    studied = log(f) if _is_product(f, x) and shown(between(region, x, *span), f > ZERO) else f
    cuts = [span.lower, *kinks(f, x, span, scope), span.upper]
    slopes = [slope_on(Span(*ends), studied, x, rising, region, scope) for ends in pairwise(cuts)]
    stretches = [slope.stretch for slope in slopes]
    point = _best(stretches, x, region, scope)
    if unmet := missing(admission(optimum, scope, f, point), scope):
        raise Provided(optimum, unmet)
    evidence = [Group(*stretch) for stretch in stretches]
    fact = maximum.maximum(equal(optimum, point), scope, studied, *evidence)
    name = called(f, scope)
    start = Derivative(x, x, name if studied == f else log(name))
    lemmas = tuple(
        signed_derivative(
            slope, start, rising, between(region, x, *slope.stretch[:2]), len(slopes) > 1
        )
        for slope in slopes
    )
    smooth = len(stretches) == 1 and point == stretches[0].turn and x in stretches[0].gap.symbols
    rule = "stationary_point" if smooth else "maximum"
    return Step(fact, rule, _reason(stretches, point, rising, studied != f), lemmas=lemmas)


def _is_product(term: Term, x: Term) -> bool:
    """Whether it has several factors in x, and powers among them."""
    moving = [factor for part in fraction_parts(term) for factor in part if x in factor.symbols]
    return len(moving) > 1 and any(isinstance(factor, Power) for factor in moving)


def _best(stretches: list[Stretch], x: Term, region: Scope, scope: Scope) -> Term:
    """Each stretch moves the best point as far as it keeps improving."""
    places = [_clamped(stretch, x, region, scope) for stretch in stretches]
    for place in places:
        if place in INFINITE:
            raise NotAttained(x, place)
    if not stretches[1:]:
        return places[0]
    return forms(scope).tidy(plus(*places, *[Minus(stretch.lower) for stretch in stretches[1:]]))


def _clamped(stretch: Stretch, x: Term, region: Scope, scope: Scope) -> Term:
    """The turn, or the end that it lies beyond."""
    point = turn = stretch.turn
    for end, head, sign in ((stretch.lower, "max", 1), (stretch.upper, "min", -1)):
        if end in INFINITE or turn in INFINITE:
            continue
        inside, margin = (x > end, turn - end) if sign > 0 else (x < end, end - turn)
        is_open = shown(region, inside)
        if turn == end or shown(scope, margin <= ZERO):
            if is_open:
                raise NotAttained(x, end)
            return end
        if is_open and not shown(scope, margin > ZERO):
            raise Provided(Message("a best {0} inside its range", x), [above_zero(margin, scope)])
        if not shown(scope, margin >= ZERO):
            point = Call(head, point, end)
    return point


def _reason(stretches: list[Stretch], point: Term, rising: bool, logged: bool) -> Message:
    slope = Message("the derivative of its logarithm") if logged else Message("the derivative")
    up, down = (Message("positive"), Message("negative"))[:: 1 if rising else -1]
    first = stretches[0]
    if stretches[1:]:
        return Message("it is continuous, and {0} is {1} below and {2} above", slope, up, down)
    if not first.gap.symbols:
        if point == first.upper:
            return Message("{0} is {1}, so the largest value is best", slope, up)
        return Message("{0} is {1}, so the smallest value is best", slope, down)
    if point == first.turn:
        return Message("{0} is zero here, {1} below and {2} above", slope, up, down)
    reason = "{0} is {1} below {2} and {3} above, so the nearest value in the range is best"
    return Message(reason, slope, up, first.turn, down)


def _profiled(optimum: Optimum, scope: Scope) -> Step:
    failures: list[Exception] = []
    for x in optimum.bound:
        try:
            return _starting_with(x, optimum, scope)
        except (Undecided, Refusal) as failure:
            failures.append(failure)
    if not any(isinstance(failure, NoClosedForm) for failure in failures):
        raise next((f for f in failures if isinstance(f, Provided | NotAttained)), failures[0])
    inside = region = candidates(optimum, scope)
    for x in optimum.bound:
        inside = supposing(inside, *Interval(*span_of(x, region), False).inside(x))
    raise NoClosedForm(*[differentiated(optimum.body, x, inside) for x in optimum.bound])


def _for_any(
    inner: Optimum, shell: Optimum, whole: Optimum, scope: Scope
) -> tuple[Optimum, list[Step]]:
    """The best point of `inner`, and the range of the others, narrowed as far as `whole` allows."""
    try:
        return shell, peak(inner, candidates(shell, scope))
    except Provided as failure:
        new = [c for c in failure.conditions if moves(c, shell) and c not in shell.constraints]
        if not new or unsettled(new, candidates(whole, scope)):
            raise
    narrower = shell.with_args(shell.args[0], Group(*shell.constraints, *new), shell.body)
    return _for_any(inner, as_optimum(narrower), whole, scope)


def _starting_with(x: Term, optimum: Optimum, scope: Scope) -> Step:
    """The best x for any values of the others, and then the best of those."""
    others, f = tuple(y for y in optimum.bound if y != x), optimum.body
    inner = restricted_to(optimum, (x,), f)
    shell, first = _for_any(inner, restricted_to(optimum, others, ZERO), optimum, scope)
    value = first[-1].after
    tidy = forms(candidates(shell, scope), others[0])
    rest = written_sum(tidy.summands(at_point(f, inner, value)))
    outer = with_objective(shell, rest)
    second = peak(outer, scope)
    point = Group(
        *[at_point(at_point(y, inner, value), outer, second[-1].after) for y in optimum.bound]
    )
    facts = [
        linked(steps[0].fact.scope, *[step.fact for step in steps]) for steps in (first, second)
    ]
    fact = maximum.profile(equal(optimum, point), scope, *facts)
    short = point.map(lambda part: shortest(part, scope))
    if short != point:
        fact = linked(scope, fact, piecewise(equal(point, short), scope))
    lemmas = [
        *first[-1].lemmas,
        *[partial_derivative(lemma, f, equal(x, value)) for lemma in second[-1].lemmas],
    ]
    if all(steps[-1].rule == "stationary_point" for steps in (first, second)):
        reason = "each partial derivative is zero here and changes sign: first in {0}, then in {1}"
        return Step(fact, "stationary_point", Message(reason, x, others), lemmas=tuple(lemmas))
    reason = "best in {0} whatever {1} may be, and then best in {1}"
    return Step(fact, "maximum", Message(reason, x, others), lemmas=tuple(lemmas))
