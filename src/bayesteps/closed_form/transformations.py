"""Densities of functions of random variables."""

from collections.abc import Iterator
from contextlib import suppress

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import kind_of
from bayesteps.closed_form.forms import forms
from bayesteps.closed_form.inverses import solutions
from bayesteps.closed_form.marginals import summed
from bayesteps.kernel import Refusal, integrals
from bayesteps.kernel.laws import at_any, sole_target
from bayesteps.kernel.supports import Interval, supposing
from bayesteps.kernel.transformations import pulled_back, sources, transformation
from bayesteps.proof import Step, Undecided
from bayesteps.terms import ONE, ZERO, Density, Group, Message, Relation, Takes, Term, equal


def changing_variables(density: Density, scope: Scope) -> Step:
    body, found = sources(density, scope)
    target = sole_target(density, scope)
    for source in reversed(found):
        others = [item for item in found if item != source]
        branches = solutions(body, target.value, source.value, at_any(scope, *found))
        for image, inverses in _candidates(body, source, target.value, branches, others, scope):
            with suppress(Refusal):
                tidy = forms(supposing(at_any(scope, target, *others), *image))
                evidence = (source, Group(*image), Group(*map(tidy.tidy, inverses)))
                after = pulled_back(density, scope, *evidence)
                fact = transformation(equal(density, after), scope, *evidence)
                change = tuple(equal(source.value, inverse) for inverse in evidence[2].args)
                if kind_of(scope.assumptions, source.variable) == "discrete":
                    return Step(fact, "change_of_variables", Message("put {0}", change))
                reason = Message("change of variables {0}, with its Jacobian", change)
                return Step(fact, "change_of_variables", reason)
    raise Undecided(Message("no inverse was found for {0}", equal(target.value, body)))


def _candidates(
    body: Term, source: Takes, y: Term, branches: list[Term], others: list[Takes], scope: Scope
) -> Iterator[tuple[tuple[Term, ...], list[Term]]]:
    """Conditions that describe the image, each with the branches of the inverse to try there."""
    outer = at_any(scope, *others)
    images: list[tuple[Term, ...]] = []
    with suppress(Refusal):
        place = integrals.region(outer, summed((source,), ONE, scope))
        if not place.span.discrete:
            ends = place.limits(body)[:: 1 if integrals.slope(body, place)[1] else -1]
            images.append(Interval(*map(forms(outer).tidy, ends), False).inside(y))
    linear = [()] if images else []  # where the inverse has no other condition, say none
    for image in dict.fromkeys([*linear, *images, (), (y > ZERO,), (Relation("≠", y, ZERO),)]):
        yield from ((image, [branch]) for branch in branches)
        if len(branches) > 1:
            yield image, branches
