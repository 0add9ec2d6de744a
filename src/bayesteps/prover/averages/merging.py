"""A sum of expectations as one expectation, so that an identity is checked under the integral."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from bayesteps.assumptions import Scope
from bayesteps.proof import Step, Undecided, backwards, end_of, within
from bayesteps.prover.averages.means import as_mean, definitions, depends, line_to, mean_under
from bayesteps.prover.equality import prove_equal
from bayesteps.rules.factors import Factors, united
from bayesteps.terms import (
    ZERO,
    Density,
    Expectation,
    Message,
    Minus,
    Plus,
    Takes,
    Term,
    Variable,
    flattened,
    fresh,
    plus,
    subject,
    substitute,
)


class _Part(NamedTuple):
    sign: int
    weight: Density | None
    body: Term


def _parts(term: Term, scope: Scope, sign: int = 1) -> Iterator[_Part]:
    if isinstance(term, Plus | Minus):
        for arg in term.args:
            yield from _parts(arg, scope, -sign if isinstance(term, Minus) else sign)
        return
    factors = Factors(term)
    means = [(at, m) for at, f in enumerate(factors.terms) if (m := as_mean(f)) is not None]
    if len(means) != 1 or means[0][0] >= factors.line:
        yield from [_Part(sign, None, term)] if term != ZERO else []
        return
    (at, mean), outer = means[0], means[0][1].weight
    if depends(factors.replacing([at], None), mean.over, scope):
        raise Undecided(Message("{0} is both summed and free in {1}", mean.bound, term))
    inner = list(_parts(mean.body, scope))
    if all(part.weight is None for part in inner):
        yield _Part(sign, outer, factors.replacing([], mean.body, at))
        return
    for part in inner:  # the tower rule
        weight = outer
        if part.weight is not None:
            if (part.weight.head, set(part.weight.given)) != (outer.head, set(outer.arguments)):
                raise Undecided(Message("{0} is not an expectation in stages", mean))
            weight = outer.of(outer.targets + part.weight.targets, outer.given)
        yield _Part(sign * part.sign, weight, factors.replacing([], part.body, at))


def merged(sides: tuple[Term, ...], scope: Scope) -> list[Expectation]:
    """Each side as an expectation under one weight. Raises `Undecided` if there is none."""
    parts = [list(_parts(side, scope)) for side in sides]
    weights = [part.weight for side in parts for part in side if part.weight is not None]
    if len({(weight.head, frozenset(weight.given)) for weight in weights}) != 1:
        raise Undecided(Message("the expectations are under different distributions"))
    taken = frozenset().union(*[side.symbols for side in sides])
    values: dict[Term, Takes] = {}
    for takes in cast(tuple[Takes, ...], united(*[weight.targets for weight in weights])):
        value = fresh(takes.value, taken) if isinstance(takes.value, Variable) else takes.value
        values.setdefault(subject(takes), Takes(takes.variable, value))
    joint = weights[0].of(values.values(), weights[0].given)

    def summand(part: _Part) -> Term:
        own = () if part.weight is None else part.weight.targets
        body = substitute(part.body, {x.args[1]: values[subject(x)].value for x in own})
        return body if part.sign > 0 else Minus(body)

    return [mean_under(joint, flattened(plus(*map(summand, side)))) for side in parts]


def gathered(side: Term, mean: Expectation, scope: Scope) -> list[Step]:
    """The line from a side that holds only expectations to its merged form."""
    parts = list(_parts(side, scope))
    if side == ZERO:
        reason = Message("arithmetic")
    elif all(part.weight is None for part in parts):
        reason = Message("{0} is free of {1}", side, mean.bound)
    elif isinstance(side, Minus) and isinstance(side.operand, Expectation):
        return line_to(side, mean, "rearrangement", Message("linearity of expectation"), scope)
    elif len(parts) == 1 and not isinstance(side, Expectation | Minus):
        reason = Message("definition of expectation")
    else:
        reason = Message("linearity of expectation")
    return line_to(side, mean, "linearity", reason, scope)


def prove_pointwise(left: Term, right: Term, scope: Scope) -> list[Step]:
    down, up = definitions(left, scope), definitions(right, scope)
    ends = end_of(left, down), end_of(right, up)
    one, other = merged(ends, scope)
    inside = prove_equal(one.body, other.body, scope.inside(one, 1))
    middle = [within(one, (1,), step, scope) for step in inside]
    down, up = down + gathered(ends[0], one, scope), up + gathered(ends[1], other, scope)
    return [*down, *middle, *backwards(up)]
