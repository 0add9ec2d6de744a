"""Inequalities between expectations: by Jensen, or by a gap that is never negative."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, product
from typing import cast

from bayesteps import rules
from bayesteps.algebra import nonnegative, simplified
from bayesteps.assumptions import Scope
from bayesteps.kernel import Refusal, structure
from bayesteps.kernel.abstract import inequalities
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of, folded
from bayesteps.prover.averages.classics import (
    SQUARE,
    by_copies,
    by_indicator,
    dropping,
    dropping_sign,
)
from bayesteps.prover.averages.expansion import expanded, summands
from bayesteps.prover.averages.means import (
    as_mean,
    definitions,
    depends,
    has_logs,
    line_to,
)
from bayesteps.prover.averages.merging import merged
from bayesteps.prover.joints import Exponents
from bayesteps.prover.search import descend
from bayesteps.rules.factors import without
from bayesteps.rules.named.marginals import summing
from bayesteps.rules.named.simplification import definition_of
from bayesteps.rules.rule import places
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    ZERO,
    Average,
    Call,
    Density,
    Divergence,
    Entropy,
    Expectation,
    Information,
    Message,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Takes,
    Term,
    Times,
    Total,
    Variable,
    Variance,
    flattened,
    fresh,
    plus,
    replace_at,
    substitute,
    subterm,
    times,
    unfolded,
)

_MOST_VARIABLES = 4  # for trying each way to read a gap as a mutual information
Equator = Callable[[Term, Term, Scope], list[Step]]


def prove_bound(high: Term, low: Term, scope: Scope, equate: Equator) -> list[Step]:
    """Steps from the larger side down to the smaller."""

    def link(left: Term, right: Term) -> list[Step]:
        steps = [] if left == right else equate(left, right, scope)
        # Books take the identities among entropies and informations in one line.
        kinds = {kind for kind in left.kinds | right.kinds if issubclass(kind, Average)}
        if (
            len(steps) > 1
            and kinds
            and kinds <= {Entropy, Information}
            and Total not in (left + right).kinds
        ):
            uses = [step.reason for step in steps if step.rule == rules.independence.name]
            reason = Message("chain rule for entropy")
            reason = Message("{0}; {1}", reason, uses[0]) if uses else reason
            return [folded(steps, scope, "entropy_chain_rule", reason)]
        return steps

    ways = (by_indicator, by_copies, _by_jensen, _by_gap, _by_square)
    found = (way(high, low, scope) for way in ways)
    for steps in chain.from_iterable(found):
        try:
            return [*link(high, steps[0].before), *steps, *link(steps[-1].after, low)]
        except Undecided:
            continue
    raise Undecided(Message("neither Jensen's inequality nor a divergence gives {0}", high >= low))


def _by_jensen(high: Term, low: Term, scope: Scope) -> Iterator[list[Step]]:
    for side, head in ((low, "≤"), (high, "≥")):
        for place in places(side, scope):
            mean = as_mean(place.term)
            if mean is None or (found := _function_in(mean, place.scope)) is None:
                continue
            function, t, inner = found
            bound = substitute(function, {t: inner})
            convex = inequalities.curvature(function, t, inner, place.scope) > 0
            local = Relation("≥" if convex else "≤", mean, bound)
            try:
                fact = inequalities.jensen(local, place.scope, function, t, inner)
                step = Step(fact, "jensen", Message("Jensen's inequality"))
                before = line_to(place.term, mean, "notation", step.reason, place.scope)
                part = chained([*before, step], place.scope).fact
                whole = Relation(head, side, replace_at(side, place.path, bound))
                steps = [replace(step, fact=inequalities.increasing(whole, scope, part))]
            except (Refusal, Undecided):
                continue
            yield steps if head == "≥" else list(backwards(steps))


def _function_in(mean: Expectation, scope: Scope) -> tuple[Term, Variable, Expectation] | None:
    """E[φ(f)] as φ of a new symbol, that symbol, and E[f]."""
    used = [mean, *scope.facts, *scope.assumptions.statements]
    t = fresh(Variable("t"), {n for term in used for n in term.walk() if isinstance(n, Variable)})
    path: tuple[int, ...] = ()
    term, linear = mean.body, True
    while linear:
        varying = [at for at, arg in enumerate(term.args) if depends(arg, mean.over, scope)]
        if len(varying) != 1 or varying[0] not in structure.open_positions(term):
            return None
        linear = isinstance(term, Minus | Times | Plus) or (type(term), *varying) == (Over, 0)
        path, term = (*path, *varying), term.args[varying[0]]
    return replace_at(mean.body, path, t), t, Expectation(mean.weight, term, style=mean.style)


def _by_gap(high: Term, low: Term, scope: Scope) -> Iterator[list[Step]]:
    terms = [side.args if isinstance(side, Plus) else (side,) for side in (high, low)]
    own = [plus(*without(*pair)) for pair in (terms, terms[::-1])]
    try:
        ends = [end_of(side, definitions(side, scope)) for side in own]
        (gap,) = merged((plus(ends[0], Minus(ends[1])),), scope)
    except Undecided:
        return
    inside = scope.inside(gap, 1)
    logs = descend(flattened(_spread(gap.body)), ZERO, [rules.logarithms], inside).left
    body = end_of(gap.body, logs)
    if isinstance(body, Minus) and body.operand.head == "log":
        body = Call("log", Over(1, body.operand.args[0]))
    if body.head == "log":
        for divergence, other in _divergences(gap.weight, body.args[0], scope):
            try:
                lemma = never_negative(divergence, divergence.weight, other, scope)
            except (Refusal, Undecided):
                continue
            if low == ZERO and shape(high) == shape(divergence):
                yield list(lemma.steps)
            else:
                yield [dropping(low, lemma, scope)]
            return
        ratio = _as_conditionals(Exponents(Over(1, body.args[0]), scope).term(), scope)
        body = Minus(Call("log", ratio))
    for term in dict.fromkeys([body, simplified(body, inside)]):
        mean = gap.with_args(gap.weight, term)
        if nonnegative(mean, scope):
            yield [dropping_sign(low, mean, Message("{0} is never negative", term), scope)]
            return


def _by_square(high: Term, low: Term, scope: Scope) -> Iterator[list[Step]]:
    """A gap that, in moments, is a square or a variance."""
    if has_logs(high + low):
        return
    difference = plus(high, Minus(low))
    try:
        moments = end_of(difference, expanded(difference, scope, moments=True, joints=False))
    except (Refusal, Undecided):
        return
    means = [node for node in moments.walk() if isinstance(node, Expectation)]
    names: dict[Term, Term] = {
        mean: Named(Variable(f"m_{at}"), mean) for at, mean in enumerate(means)
    }
    gap = unfolded(simplified(substitute(moments, names), scope, tuple(names.values())), Named)
    squared = [(m.weight, m.body.base) for m in means if isinstance(m.body, Power)]
    spreads = [Variance(weight, base) for weight, base in squared]
    within = [
        Expectation(w, Variance(*base.args)) for w, base in squared if type(base) is Expectation
    ]
    match high, low:
        case Expectation(weight, Power(a, Number(2))), Expectation(_, Power(b, Number(2))):
            within.append(high.with_args(weight, Power(plus(*summands(a - b)), 2)))  # Pythagoras
    for term in (gap, *spreads, *within):
        if nonnegative(term, scope):
            yield [dropping_sign(low, term, SQUARE, scope)]


def _spread(term: Term) -> Term:
    """Without brackets after a minus sign."""
    match term:
        case Minus(Plus() as inner):
            return plus(*[_spread(Minus(arg)) for arg in inner.args])
        case Minus(Minus(inner)):
            return _spread(inner)
    return term.map(_spread) if isinstance(term, Plus) else term


def _as_conditionals(term: Term, scope: Scope) -> Term:
    return end_of(term, descend(term, ZERO, [rules.definition], scope).left)


def _divergences(weight: Density, ratio: Term, scope: Scope) -> Iterator[tuple[Average, Term]]:
    """Ways to read E[log ratio] as a divergence from the weight, with the other density."""
    for root in (Scope.of(()), scope):  # as it is written, then as independence allows
        other = _as_conditionals(Exponents(Over(weight, ratio), root).term(), scope)
        if isinstance(other, Density) and set(other.targets) == set(weight.targets):
            yield Divergence(weight, other), other
    if not weight.given and len(weight.targets) <= _MOST_VARIABLES:
        for left, right, given in _three_ways(weight.targets):
            one, two = weight.of(left, given), weight.of(right, given)
            other = times(one, two, *([weight.of(given)] if given else []))
            joint = weight.of([item for item in weight.targets if item in (*left, *right, *given)])
            if not Exponents(Over(Times(ratio, other), joint), scope).left():
                yield Information(joint, one, two), other
    other = _as_conditionals(Exponents(Over(weight, ratio), scope).term(), scope)
    yield Expectation(weight, Call("log", Over(weight, other)), style="subscript"), other


def _three_ways(items: tuple[Term, ...]) -> Iterator[list[list[Term]]]:
    for sides in product(range(4), repeat=len(items)):  # left, right, given or absent
        if 0 in sides and 1 in sides and sides.index(0) < sides.index(1):
            yield [[x for x, at in zip(items, sides, strict=True) if at == k] for k in range(3)]


def never_negative(divergence: Term, weight: Density, other: Term, scope: Scope) -> Proof:
    """Gibbs' inequality, from log t ≤ t - 1."""
    over = cast(tuple[Takes, ...], weight.targets)
    larger = summing(over, Times(weight, Call("log", Over(weight, other))), scope)
    smaller = summing(over, Plus(weight, Minus(other)), scope)
    path = (1,) * len(over)
    local = subterm(larger, path) >= subterm(smaller, path)
    pointwise = inequalities.log_bound(local, scope.at(larger, path))
    bound = inequalities.increasing(larger >= smaller, scope, pointwise)
    t = Variable("t")
    steps = [
        *line_to(divergence, larger, "unfold", definition_of([divergence]), scope),
        Step(bound, "log_bound", Message("since {0}", Call("log", t) >= 1 - 1 / t)),
        *line_to(smaller, ZERO, "normalization", rules.normalization.reason, scope),
    ]
    return chained(steps, scope)
