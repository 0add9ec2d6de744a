"""Densities of functions of random variables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import defined_by, kind_of, random_values
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.inverses import solutions
from bayesteps.closed_form.integrals.kernels import line
from bayesteps.closed_form.lines import Closer, at
from bayesteps.closed_form.marginals import summed, summed_out
from bayesteps.closed_form.matrices import images
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus import integrals
from bayesteps.kernel.calculus.supports import (
    Interval,
    guarded,
    on_support,
    opened,
    restricted,
    supposing,
)
from bayesteps.kernel.models import samples
from bayesteps.kernel.models.laws import at_any, sole_target
from bayesteps.kernel.models.transformations import pulled_back, sources, transformation
from bayesteps.proof import Step, Undecided
from bayesteps.terms import (
    ONE,
    ZERO,
    Block,
    Density,
    Group,
    LawDensity,
    Message,
    Relation,
    Takes,
    Term,
    equal,
    substitute,
    subterm,
)


def transformed(density: Density, scope: Scope, close: Closer) -> list[Step]:
    body = defined_by(scope.assumptions, sole_target(density, scope).variable) or ONE
    if any(isinstance(item.value, Block) for item in random_values(scope.assumptions, body)):
        statistic, _ = samples.statistic_in(body)
        scale = forms(scope).tidy(substitute(body, {statistic: ONE}))
        formula = samples.of_statistic(density, scope, scale)
        if isinstance(formula, LawDensity):
            formula = formula.with_args(formula.value, formula.law.map(forms(scope).tidy))
        else:
            formula = forms(scope).tidy(opened(formula))
        fact = samples.sampling(equal(density, formula), scope, scale)
        return [Step(fact, "sampling", Message("the law of {0}, for independent draws", statistic))]
    if scope.shapes.has_arrays(body):
        return images.transformed(density, scope, close)
    first, image, others = _changing_variables(density, scope)
    path, inner = (1,) * len(others), scope
    for takes in others:
        inner = at_any(inner, takes)
    lines = []
    for step in close(guarded(subterm(first.after, path))[0], supposing(inner, *image.args)):
        sides = [restricted(side, image.args) for side in (step.before, step.after)]
        lines.append(replace(step, fact=on_support(equal(*sides), inner, image, step.fact)))
    steps = [first, *at(first.after, path, lines, scope)]
    return steps + summed_out(steps[-1].after, scope)


def _changing_variables(density: Density, scope: Scope) -> tuple[Step, Term, list[Takes]]:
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
                reason = Message("change of variables {0}, with its Jacobian", change)
                if kind_of(scope.assumptions, source.variable) == "discrete":
                    reason = Message("put {0}", change)
                return Step(fact, "change_of_variables", reason), evidence[1], others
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
            lower, upper = map(forms(outer).tidy, ends)
            images.append(Interval(lower, upper, False).inside(y))
    # The support of the source shows plainly through a linear inverse.
    if branches and (found := line(branches[0], forms(outer, y))) and found[0] == y:
        images = []
    usual = [(), (y > ZERO,), (y > ZERO, y < ONE), (Relation("≠", y, ZERO),)]
    for image in dict.fromkeys([*images, *usual]):
        yield from ((image, [branch]) for branch in branches)
        if len(branches) > 1:
            yield image, branches
