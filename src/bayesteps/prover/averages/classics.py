"""The inequalities of Markov, Chebyshev and Cauchy–Schwarz, and the step that drops a gap."""

from collections.abc import Iterator
from contextlib import suppress

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, Refusal, algebra, structure
from bayesteps.kernel.abstract.inequalities import increasing
from bayesteps.kernel.models.averages import as_expectation, event_probability
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, folded
from bayesteps.prover.averages.expansion import prove_by_moments
from bayesteps.prover.averages.means import in_means, mean_under, narrowed
from bayesteps.prover.averages.merging import merged
from bayesteps.rules.stated import about_events
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Covariance,
    Density,
    Expectation,
    Message,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Term,
    Times,
    Variable,
    equal,
    fresh,
    plus,
    substitute,
    times,
)

SQUARE = Message("a square is never negative")


def dropping(low: Term, lemma: Proof, scope: Scope, reason: Message | None = None) -> Step:
    """low + gap ≥ low."""
    gap, lemmas = lemma.start, () if reason else (lemma,)
    reason = reason or Message("since {0}", gap >= ZERO)
    if low == ZERO:
        return Step(lemma.fact, "non_negativity", reason, lemmas=lemmas)
    bound = increasing(Plus(low, gap) >= Plus(low, ZERO), scope, lemma.fact)
    tidy = algebra.algebra(equal(Plus(low, ZERO), low), scope)
    opened = structure.notation(equal(plus(low, gap), Plus(low, gap)), scope)
    fact = structure.chain(plus(low, gap) >= low, scope, opened, bound, tidy)
    return Step(fact, "non_negativity", reason, lemmas=lemmas)


def dropping_sign(low: Term, gap: Term, reason: Message, scope: Scope) -> Step:
    step = Step(algebra.sign(gap >= ZERO, scope), "sign", reason)
    return dropping(low, chained([step], scope), scope, reason)


def by_copies(high: Term, low: Term, scope: Scope) -> Iterator[list[Step]]:
    """2 (E[u²] E[v²] - E[u v]²) is E[(u v' - u' v)²], where u', v' is an independent copy."""
    match low:
        case Power(Expectation(weight, Times(args=(u, *rest))) as mean, Number(2)):
            v = times(*rest)
        case Power(Covariance(args=(Density() as weight, *pair)) as mean, Number(2)):
            u, v = [x - narrowed(Expectation(weight, x, style=mean.style), scope) for x in pair]
        case _:
            return
    values = [x for x in mean.bound if isinstance(x, Variable)]
    copy: dict[Term, Term] = {x: fresh(x, {*values, *(high + low).symbols}) for x in values}
    again = weight.of([substitute(x, copy) for x in weight.targets], weight.given)
    cross = u * substitute(v, copy) - substitute(u, copy) * v
    gap = mean_under(weight, mean_under(again, cross**2)) / 2
    reason = Message("multiply out, with an independent copy {0}", tuple(copy.values()))
    with suppress(Refusal, Undecided):
        last = dropping_sign(low, gap, SQUARE, scope)
        yield [folded(prove_by_moments(high, last.before, scope), scope, "linearity", reason), last]


def as_indicator(term: Term, scope: Scope) -> Step | None:
    """P(X ≥ a) = E[1[X ≥ a]]."""
    if not isinstance(term, Density) or not about_events(term):
        return None
    with suppress(Refusal):
        fact = event_probability(equal(term, as_expectation(term, scope)), scope)
        return Step(fact, "indicator", Message("a probability is the mean of an indicator"))
    return None


def by_indicator(high: Term, low: Term, scope: Scope) -> Iterator[list[Step]]:
    """P(A) ≤ E[g], where g ≥ 0, and g ≥ 1 on A."""
    if not (step := as_indicator(low, scope)) or not isinstance(mean := step.after, Expectation):
        return
    for bound in _envelopes(high, mean, scope):
        with suppress(Refusal):
            pointwise = _covering(mean.body, bound, scope.inside(mean, 1))
            fact = increasing(mean <= mean.with_args(mean.weight, bound), scope, pointwise)
            reason = Message("since {0}", pointwise.statement)
            yield [*backwards([step, Step(fact, "monotonicity", reason)])]


def _envelopes(high: Term, mean: Expectation, scope: Scope) -> Iterator[Term]:
    """Guesses at g: what the larger side is the mean of, or else a power of the event's ratio."""
    with suppress(Undecided):
        (other,) = merged((in_means(high),), scope)
        if [x.variable for x in other.over] == [x.variable for x in mean.over]:
            yield substitute(other.body, dict(zip(other.bound, mean.bound, strict=True)))
    if sides := _tail(mean.body):
        size, level = sides
        yield size / level
        yield (size.args[0] if size.head == "abs" else size) ** 2 / level**2


def _tail(indicator: Term) -> tuple[Term, ...]:
    """The larger side of the event, and then the smaller."""
    match indicator:
        case Call("indicator", (Relation("≥" | ">" | "≤" | "<") as event,)):
            return event.args[:: 1 if event.head in "≥>" else -1]
    return ()


def _covering(indicator: Term, bound: Term, scope: Scope) -> Fact:
    """1_A ≤ g, by way of 1_A g. On A the ratio r of its sides is at least 1, and so is r²."""
    lines = Times(indicator, ONE), Times(indicator, bound), Times(ONE, bound)
    inside = scope.inside(lines[0], 1)
    if holds(bound >= ONE, inside) or not (sides := _tail(indicator)):
        large = algebra.sign(bound >= ONE, inside)
    else:
        r = Over(*sides)
        once = algebra.sign(r >= ONE, inside)
        large = structure.chain(
            bound >= ONE,
            inside,
            algebra.algebra(equal(bound, Times(r, r)), inside),
            increasing(Times(r, r) >= Times(r, ONE), inside, once),
            algebra.algebra(equal(Times(r, ONE), r), inside),
            once,
        )
    return structure.chain(
        indicator <= bound,
        scope,
        algebra.algebra(equal(indicator, lines[0]), scope),
        increasing(lines[0] <= lines[1], scope, large),
        increasing(lines[1] <= lines[2], scope, algebra.sign(indicator <= ONE, scope)),
        algebra.algebra(equal(lines[2], bound), scope),
    )
