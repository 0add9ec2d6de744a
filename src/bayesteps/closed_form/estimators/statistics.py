"""Estimates as books write them, with sums of squares taken about the mean."""

from itertools import combinations_with_replacement

from bayesteps.algebra import identical, simplified
from bayesteps.assumptions import Scope, remembered
from bayesteps.closed_form.formulas.answers import neat
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.monomials import size
from bayesteps.terms import Named, Sum, Term, Variable


def shows_sum(term: Term) -> bool:
    """Whether a sum over the data is written out in it, and not just named."""
    return isinstance(term, Sum) or not isinstance(term, Named) and any(map(shows_sum, term.args))


def shortest(estimate: Term, scope: Scope) -> Term:
    estimate = min(estimate, neat(estimate, forms(scope)), key=size)
    if not (shows_sum(estimate) and (spreads := _spreads(scope))):
        return estimate
    centred = simplified(estimate, scope, [*forms(scope).definitions, *spreads])
    return _written_out(min(estimate, centred, key=size), spreads)


@remembered
def _spreads(scope: Scope) -> tuple[Named, ...]:
    """Σ (x_i - x̄)² and Σ (x_i - x̄)(y_i - ȳ), for the means that the author has named."""
    means = [
        (total.args[:3], total.body - name)
        for name in forms(scope).definitions
        for total in [node for node in name.body.walk() if isinstance(node, Sum)][:1]
        if identical(name * (total.last - total.first + 1), total, scope)
    ]
    sums = [
        Sum(*over, one**2 if one == other else one * other)
        for (over, one), (again, other) in combinations_with_replacement(means, 2)
        if over == again
    ]
    return tuple(Named(Variable(f"spread {at}"), total) for at, total in enumerate(sums))


def _written_out(term: Term, spreads: tuple[Named, ...]) -> Term:
    if isinstance(term, Named):
        return term.body if term in spreads else term
    return term.map(lambda part: _written_out(part, spreads))
