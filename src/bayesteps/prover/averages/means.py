"""Sums, divergences and entropies, all seen as expectations."""

from collections.abc import Iterable
from dataclasses import replace

from bayesteps.assumptions import Scope, free_of
from bayesteps.kernel.models.averages import by_moments, raw_moments
from bayesteps.proof import Step, chained, end_of, folded, within
from bayesteps.prover.equality import plainly_equal
from bayesteps.rules.factors import Factors, united
from bayesteps.rules.named.conditionals import chains
from bayesteps.rules.named.dependence import together_reason
from bayesteps.rules.named.simplification import definition_of
from bayesteps.rules.rule import places
from bayesteps.rules.shape import summed
from bayesteps.terms import (
    Call,
    Covariance,
    Density,
    Divergence,
    Entropy,
    Expectation,
    Information,
    Message,
    Minus,
    Named,
    Term,
    Total,
    Variance,
    abbreviations_in,
    equal,
    flattened,
    unfolded,
)

MOST_LINES = 5
_SILENT = ("notation", "rearrangement", "algebra", "cancel")  # not worth a word beside another


def mean_under(weight: Density, body: Term) -> Expectation:
    return Expectation(weight, body, style="subscript")


def as_mean(term: Term) -> Expectation | None:
    """An expectation, or a sum whose summand has the density of what it sums over as a factor."""
    if isinstance(term, Expectation) or not isinstance(term, Total):
        return term if isinstance(term, Expectation) else None
    over, body = summed(term)
    factors = Factors(body)
    own = [factor for factor in factors.above if factor.targets <= set(over)]
    for links in (*chains(own), *[[factor] for factor in own]):
        if set(united(*[link.density.targets for link in links])) == set(over):
            root = links[0].density
            rest = factors.replacing([link.position for link in links], None)
            return mean_under(root.of(over, root.given), rest)
    return None


def in_means(term: Term) -> Term:
    """With each name, variance, divergence and entropy written as expectations."""

    def written(part: Term) -> Term:
        part = part.map(written) if part.args and not isinstance(part, Density) else part
        match part:
            case Variance() | Covariance():
                return part.meaning
            case Divergence() | Information():
                return mean_under(part.weight, summed(part.meaning)[1].args[-1])
            case Entropy():
                return Minus(mean_under(part.weight, Call("log", part.body)))
        return part

    return flattened(written(unfolded(term, Named)))


def definitions(term: Term, scope: Scope, moments: bool = False) -> list[Step]:
    """The line that writes a term in expectations; with `moments`, Var x as E[x²] - E[x]²."""
    reason = definition_of(n for n in abbreviations_in(term) if not isinstance(n, Expectation))
    if not (moments and term.kinds & {Variance, Covariance}):
        return line_to(term, in_means(term), "unfold", reason, scope)
    steps = line_to(term, flattened(unfolded(term, Named)), "unfold", reason, scope)
    while spread := next(
        (
            p
            for p in places(end_of(term, steps), scope)
            if isinstance(p.term, Variance | Covariance)
        ),
        None,
    ):
        fact = raw_moments(equal(spread.term, by_moments(spread.term, spread.scope)), spread.scope)
        steps.append(within(spread.whole, spread.path, Step(fact, "moments", reason), scope))
    steps += definitions(end_of(term, steps), scope)
    return [Step(chained(steps, scope).fact, "moments", Message("in terms of moments"))]


def line_to(before: Term, after: Term, rule: str, reason: Message, scope: Scope) -> list[Step]:
    """One line, unless it would repeat the last."""
    return [Step(plainly_equal(before, after, scope), rule, reason)] if before != after else []


def depends(term: Term, over: Iterable[Term], scope: Scope) -> bool:
    return not all(free_of(term, takes.args[1], scope) for takes in over)


def narrowed(mean: Expectation, scope: Scope) -> Expectation:
    """The same mean, over the variables that it mentions."""
    over = [takes for takes in mean.over if depends(mean.body, (takes,), scope)]
    return mean.with_args(mean.weight.of(over, mean.weight.given), mean.body)


def has_logs(term: Term) -> bool:
    return any(call.head == "log" for call in unfolded(term).find(Call))


def brief(steps: list[Step], scope: Scope, most: int = MOST_LINES) -> list[Step]:
    """Fold the least telling lines into their neighbours, until few enough are left."""
    steps = [replace(s, rule="notation") if str(s.before) == str(s.after) else s for s in steps]
    for rule in (*_SILENT, "logarithms", "unfold", "definition"):
        while len(steps) > most or rule in ("notation", "rearrangement") and len(steps) > 1:
            at = next((at for at, step in enumerate(steps) if step.rule == rule), None)
            if at is None:
                break
            pair = slice(at - 1, at + 1) if at else slice(0, 2)
            telling = [step for step in steps[pair] if step.rule != rule] or steps[pair]
            named = telling if rule in _SILENT else steps[pair]
            steps[pair] = [folded(steps[pair], scope, telling[0].rule, together_reason(named))]
    return steps
