"""The interval over which an unknown runs, and a point inside it."""

from contextlib import suppress
from typing import NamedTuple

from bayesteps.assumptions import Scope
from bayesteps.closed_form.forms import forms
from bayesteps.kernel import Refusal
from bayesteps.kernel.supports import INFINITE, interval, shown, without
from bayesteps.terms import ONE, ZERO, Density, Group, Optimum, Term, substitute


class Span(NamedTuple):
    lower: Term
    upper: Term

    def middle(self) -> Term:
        lower, upper = self
        if lower in INFINITE:
            return ZERO if upper in INFINITE else upper - 1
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
    """A point of the region, away from its ends and from a hole at zero."""
    values: dict[Term, Term] = {}
    for at, x in enumerate(optimum.bound):
        value = substitute(span_of(x, region, optimum.bound[at + 1 :]).middle(), values)
        values[x] = ONE if value == ZERO and has_hole(x, region) else forms(region).tidy(value)
    return Group(*values.values())


def has_hole(x: Term, region: Scope) -> bool:
    """Whether zero is left out of a range that may reach both sides of it."""
    return shown(region, x**2 > ZERO) and not (shown(region, x > ZERO) or shown(region, x < ZERO))
