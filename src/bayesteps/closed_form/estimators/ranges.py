"""The interval over which an unknown runs, and a point inside it."""

from contextlib import suppress
from itertools import permutations
from math import ceil, floor
from typing import NamedTuple

from bayesteps.assumptions import Scope
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.matrices import estimates
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.supports import INFINITE, INTEGERS, interval, shown, without
from bayesteps.terms import (
    ONE,
    ZERO,
    Density,
    Extreme,
    ForEach,
    Group,
    Listed,
    Minus,
    Number,
    Optimum,
    Relation,
    Term,
    substitute,
)

MOST_OPTIONS = 24  # values that are compared one by one


class Span(NamedTuple):
    lower: Term
    upper: Term

    def middle(self) -> Term:
        lower, upper = self
        if lower in INFINITE:
            return ONE if upper in INFINITE else upper - 1
        return lower + 1 if upper in INFINITE else (lower + upper) / 2


def span_of(x: Term, region: Scope, ignored: tuple[Term, ...] = ()) -> Span:
    """The interval that the facts confine x to. Those that say something else are left out."""
    outside, bounds = without(region, x), []
    for fact in region.facts:
        if x in fact.symbols and Density not in fact.kinds and fact.symbols.isdisjoint(ignored):
            with suppress(Refusal):
                interval(outside, x, (fact,), False)
                bounds.append(fact)
    lower, upper, _ = interval(outside, x, tuple(bounds), False)[0]
    return Span(*[end if end in INFINITE else forms(outside).tidy(end) for end in (lower, upper)])


def inner_point(optimum: Optimum, region: Scope) -> Term:
    """A point of the region, away from its ends if it is an interval."""
    values: dict[Term, Term] = {}
    for at, x in enumerate(optimum.bound):
        if region.shapes.has_arrays(x):
            values[x] = estimates.any_point(x, region)
            continue
        value = substitute(span_of(x, region, optimum.bound[at + 1 :]).middle(), values)
        values[x] = next(iter(options(x, region)), forms(region).tidy(value))
    return Group(*values.values())


def options(x: Term, region: Scope) -> tuple[Term, ...]:
    """The values of an unknown that has only a few; otherwise none."""
    sets = [fact.args[1] for fact in region.facts if fact.head == "∈" and fact.args[0] == x]
    if listed := [found for found in sets if isinstance(found, Listed)]:
        return listed[0].args
    ends = span_of(x, region) if INTEGERS in sets else ()
    if ends and all(isinstance(end, Number) for end in ends):
        run = range(ceil(ends[0].head), floor(ends[1].head) + 1)
        return tuple(map(Number, run)) if len(run) <= MOST_OPTIONS else ()
    return ()


def has_hole(x: Term, region: Scope) -> bool:
    """Whether zero is left out of a range that may reach both sides of it."""
    return shown(region, x**2 > ZERO) and not (shown(region, x > ZERO) or shown(region, x < ZERO))


def as_bounds(conditions: tuple[Term, ...], optimum: Optimum, scope: Scope) -> tuple[Term, ...]:
    """The conditions, with θ ≥ max x_i where they say that θ ≥ x_i for each i."""
    bounds = [_as_bound(condition, optimum, scope) for condition in conditions]
    for one, other in permutations(bounds, 2):
        match one, other:
            case Relation("≥" | ">", x, Extreme(_, _, _, Minus(size)) as far), Relation():
                if other == one.with_args(x, far.with_args(*far.args[:3], size)):  # -x ≤ size ≤ x
                    both = one.with_args(x, far.with_args(*far.args[:3], abs(size)))
                    bounds = [both, *[c for c in bounds if c not in (one, other)]]
    return tuple(
        c.with_args(c.args[0], forms(scope).tidy(c.args[1])) if c not in conditions else c
        for c in bounds
    )


def _as_bound(condition: Term, optimum: Optimum, scope: Scope) -> Term:
    unknowns = [x for x in optimum.bound if x in condition.symbols]
    if isinstance(condition, ForEach) and condition.body.head in ("<", "≤", ">", "≥"):
        with suppress(Refusal):
            for x in unknowns if len(unknowns) == 1 else ():
                lower, upper, _ = interval(without(scope, x), x, (condition,), False)[0]
                above, below = "><" if condition.body.head in "<>" else "≥≤"
                if upper in INFINITE and lower not in INFINITE:
                    return Relation(above, x, lower)
                if lower in INFINITE and upper not in INFINITE:
                    return Relation(below, x, upper)
    return condition
