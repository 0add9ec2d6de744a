"""Any term of a model in closed form: its densities, probabilities, moments and integrals."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from bayesteps.algebra import nonnegative
from bayesteps.assumptions import Scope, own_values, remembered
from bayesteps.assumptions.laws import ancestors, defined_by, laws_of
from bayesteps.closed_form import marginals, posteriors
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.integrals.integration import integrated
from bayesteps.closed_form.lines import (
    Diverges,
    Provided,
    at,
    linked,
    rewritten,
    simplification,
)
from bayesteps.closed_form.matrices import images
from bayesteps.closed_form.parts import (
    by_result,
    cited,
    is_abstract,
    is_open,
    is_series,
    side_by_side,
)
from bayesteps.closed_form.transformations import transformed
from bayesteps.kernel import Refusal, structure
from bayesteps.kernel.abstract.densities import definition
from bayesteps.kernel.calculus import integrals
from bayesteps.kernel.calculus.supports import opened, restricted
from bayesteps.kernel.models import averages, laws, samples
from bayesteps.kernel.models.laws import at_any
from bayesteps.proof import Proof, Step, Undecided, chained, end_of
from bayesteps.terms import (
    ONE,
    Abbreviation,
    And,
    Average,
    Block,
    Covariance,
    Density,
    Expectation,
    Integral,
    Message,
    Minus,
    Named,
    Not,
    Number,
    Or,
    Power,
    Relation,
    Statement,
    Sum,
    Takes,
    Term,
    Total,
    Variable,
    Variance,
    equal,
    flattened,
    fresh,
    own_value,
)


@remembered
def _closed(scope: Scope, term: Term) -> tuple[Step, ...]:
    if not is_open(term) or is_abstract(term, scope):
        return ()
    match term:
        case Density():
            proof = solved(scope, term)
            if all(step.relation == "=" for step in proof.steps):
                return proof.steps
            return (by_result(proof.fact, proof),)
        case Expectation():
            return _expectation(term, scope)
        case Variance() | Covariance() if scope.shapes.has_arrays(term):
            return images.covariance(term, scope, closed)
        case Variance() | Covariance():
            fact = averages.raw_moments(equal(term, averages.by_moments(term)), scope)
            steps = [Step(fact, "raw_moments", Message("in terms of raw moments"))]
        case Abbreviation():
            steps = [_unfolding(term, scope)]
        case Total() | Integral() | Sum() if isinstance(term, Total | Integral) or is_series(term):
            steps = side_by_side(term, scope, closed)
            total = end_of(term, steps)
            try:
                return *steps, *integrated(total, scope)
            except Undecided:
                if is_open(total):
                    raise
                return tuple(steps)  # a finite sum is an answer as it is
        case _:
            steps = side_by_side(term, scope, closed)
            return (*steps, *simplification(steps[-1].after, scope)) if steps else ()
    return _continued(steps, scope)


def closed(term: Term, scope: Scope) -> tuple[Step, ...]:
    """The lines from a term to its closed form; none if it is one.

    They start from the term without its needless brackets.
    """
    return _closed(scope, flattened(term))


def _continued(steps: list[Step], scope: Scope) -> tuple[Step, ...]:
    return *steps, *closed(steps[-1].after, scope)


def _unfolding(term: Abbreviation, scope: Scope) -> Step:
    def styled(part: Term) -> Term:  # with ∫ for a continuous variable
        if isinstance(part, Total):
            return marginals.summed((part.takes,), styled(part.body), scope)
        return part.map(styled) if isinstance(part, Minus) else part

    meaning = styled(term.meaning) if isinstance(term, Average) else term.meaning
    fact = structure.unfolding(equal(term, flattened(meaning)), scope)
    if isinstance(term, Named):
        return Step(fact, "unfold", Message("definition of {0}", term))
    return Step(fact, "unfold", Message("by definition"))


# Expectations.


def _expectation(mean: Expectation, scope: Scope) -> tuple[Step, ...]:
    """Directly if the density is at hand, and else one variable at a time."""
    depth = {item: len(ancestors(scope.assumptions, item.variable)) for item in mean.over}
    if parents := _hidden_parents(mean.weight, scope):
        with suppress(Refusal, Undecided):
            return _iterated(mean, parents[-1], scope)
    if any(isinstance(item.variable, Block) for item in mean.over):
        fact = samples.sampling_mean(equal(mean, samples.over_statistic(mean, scope)), scope)
        reason = Message(
            "the law of {0}, for independent draws", samples.statistic_in(mean.body)[0]
        )
        return _continued([Step(fact, "sampling", reason)], scope)
    if len(mean.over) > 1:
        return _iterated(mean, min(mean.over, key=depth.__getitem__), scope)
    if not mean.over:
        return _continued([_unfolding(mean, scope)], scope)
    steps = [_unfolding(mean, scope)]
    inner = at_any(scope, *mean.over)
    if marginals.is_direct(mean.weight, inner) and (named := marginals.by_name(mean.weight, inner)):
        body = steps[0].after.args[1]
        path = (1,) if body == mean.weight else (1, len(body.args) - 1)
        steps += at(steps[0].after, path, [named], scope)
    return _continued(steps, scope)


def _hidden_parents(weight: Density, scope: Scope) -> list[Takes]:
    """The unobserved parents that variables share, if no data bear on those but through them."""
    if not weight.targets or not marginals.has_plain_conditions(weight, scope):
        return []
    variables = [item.args[0] for item in weight.targets]
    stated = [laws_of(scope.assumptions, variable) for variable in variables]
    if not all(stated) or any(law.partial for own in stated for law in own):
        return []
    hidden, data, _ = marginals.roles(scope, weight)
    if any(ancestors(scope.assumptions, item.args[0]).intersection(variables) for item in data):
        return []
    return [t for t in hidden if all(any(t.variable in w.parents for w in own) for own in stated)]


def _iterated(mean: Expectation, outer: Takes, scope: Scope) -> tuple[Step, ...]:
    after, square = averages.iterated(mean, outer, mean.body), []
    if not nonnegative(mean.body, scope.under(mean)):
        second = averages.iterated(mean, outer, mean.body**2)
        try:
            square.append(chained(_in_stages(second, scope), scope).fact)
        except Diverges:
            raise Undecided(Message("{0} was not shown to exist", mean)) from None
    fact = averages.iteration(equal(mean, after), scope, *square)
    reason = Message("iterated expectation, given {0}", outer)
    return Step(fact, "iterated_expectation", reason), *_in_stages(after, scope)


def _in_stages(mean: Expectation, scope: Scope) -> tuple[Step, ...]:
    inner = cited(closed(mean.body, scope.inside(mean, 1)))
    fact, after = rewritten(mean, [((1,), inner.fact)], scope)
    return _continued([replace(inner, fact=fact)], scope)


# Densities and probabilities.


@remembered
def solved(scope: Scope, density: Density) -> Proof:
    """A proof that the density equals a closed form. Its lines may use ∝ on the way."""
    events = [item for item in density.targets if not isinstance(item, Takes)]
    if not density.targets:
        raise Undecided(Message("{0} is the density of nothing", density))
    if events:
        return chained(_probability(density, scope), scope)
    if marginals.is_direct(density, scope):
        return chained(marginals.forward(density, scope, closed), scope)
    takes = cast(Takes, density.targets[0])
    if len(density.targets) > 1 or isinstance(takes.variable, Block):
        return chained(_of_several(density, scope), scope)
    if not own_values(takes) or not scope.covers(at_any(scope, takes)):
        return _at_value(density, scope)
    if at_any(scope, takes) is not scope:  # what is known of this value may settle a support
        if marginals.is_forward(density, scope):
            return chained(marginals.forward(density, scope, closed), scope)
        if defined_by(scope.assumptions, takes.variable) is not None:
            return chained(transformed(density, scope, closed), scope)
    return _of_one(at_any(scope, takes), density)


def kernel_of(density: Density, scope: Scope) -> list[Step]:
    """The lines from a density to its kernel, in a scope where its targets are arbitrary."""
    if is_abstract(density, scope):
        return posteriors.by_likelihood(density, density.given, scope, closed)
    if marginals.has_plain_conditions(density, scope):
        steps = posteriors.proportion(density, scope, closed)
    else:
        steps = posteriors.by_likelihood(
            density, marginals.odd_conditions(density, scope), scope, closed
        )
    if len(density.targets) > 1:
        return [*steps, *simplification(steps[-1].after, scope)]
    return steps + posteriors.collecting(steps[-1].after, laws.sole_target(density, scope), scope)


@remembered
def _of_one(scope: Scope, density: Density) -> Proof:
    takes = laws.sole_target(density, scope)
    steps: list[Step] | None = None
    if defined_by(scope.assumptions, takes.variable) is not None:
        steps = transformed(density, scope, closed)
    elif marginals.is_forward(density, scope):
        steps = marginals.forward(density, scope, closed)
    elif marginals.has_plain_conditions(density, scope) and marginals.roles(scope, density).hidden:
        try:
            steps = marginals.predictive(density, scope, closed)
        except (Provided, posteriors.Improper):
            raise
        except (Refusal, Undecided):
            steps = None
    if steps is None:
        return posteriors.normalizing(density, kernel_of(density, scope), scope)
    return chained(steps + posteriors.naming(steps[-1].after, takes, scope), scope)


def _at_value(density: Density, scope: Scope) -> Proof:
    """p(x = 3 | y), from the formula for p(x | y)."""
    takes = cast(Takes, density.targets[0])
    if marginals.is_forward(density, scope):
        return chained(marginals.forward(density, scope, closed), scope)
    if marginals.by_cases((takes,), scope):
        return chained(_quotient(density, scope), scope)
    general = own_value(takes.variable)
    if isinstance(general.value, Variable):
        general = Takes(takes.variable, fresh(general.value, density.args[1].symbols))
    lemma = _of_one(at_any(scope, general), density.of([general], density.given))
    formula = laws.valued(scope, cast(Density, lemma.start), lemma.end, takes.value)
    if not own_values(takes):
        formula = forms(scope).tidy(opened(formula, scope))
    fact = laws.evaluation(equal(density, formula), scope, lemma.fact)
    return chained([by_result(fact, lemma)], scope)


def _quotient(density: Density, scope: Scope) -> tuple[Step, ...]:
    below = marginals.odd_conditions(density, scope) or marginals.roles(scope, density).data
    context = [item for item in density.given if item not in below]
    quotient = density.of((*density.targets, *below), context) / density.of(below, context)
    fact = definition(equal(density, quotient), scope)
    return _continued([Step(fact, "definition", Message("definition of a conditional"))], scope)


def _of_several(density: Density, scope: Scope) -> list[Step] | tuple[Step, ...]:
    if marginals.is_forward(density, scope):
        return marginals.forward(density, scope, closed)
    stated = all(laws_of(scope.assumptions, item.args[0]) for item in density.targets)
    plain = stated and marginals.has_plain_conditions(density, scope)
    if plain and (steps := marginals.predictive(density, scope, closed)):
        return steps
    if len(density.targets) == 1:
        return _quotient(density, scope)
    last = max(density.targets, key=lambda item: len(ancestors(scope.assumptions, item.args[0])))
    others = [item for item in density.targets if item != last]
    factors = density.of([last], (*others, *density.given)) * density.of(others, density.given)
    fact = definition(equal(density, factors), scope)
    first = Step(fact, "product_rule", Message("product rule"))
    return first, *side_by_side(factors, scope, closed)


def _probability(density: Density, scope: Scope) -> tuple[Step, ...]:
    if any(isinstance(item, Statement) for item in density.given):
        return _quotient(density, scope)
    event = density.targets[0]
    if len(density.targets) == 1 and _is_outside(event):
        opposite = 1 - density.of([averages.negation(event)], density.given)
        fact = averages.opposite_event(equal(density, opposite), scope)
        return _continued([Step(fact, "complement", Message("complement rule"))], scope)
    return _continued([as_integral(density, scope)], scope)


def _is_outside(event: Term) -> bool:
    """Whether the event is what an interval leaves out."""
    match event:
        case Relation(head, left, _):
            folded = left.head == "abs" or isinstance(left, Power) and left.exponent == Number(2)
            return head == "≠" or folded and head in ">≥"
    return isinstance(event, Or) or isinstance(event, Not) and isinstance(event.operand, And)


def as_integral(density: Density, scope: Scope) -> Step:
    """P(a ≤ x ≤ b) as an integral from a to b."""
    mean = averages.as_expectation(density, scope)
    facts = [averages.event_probability(equal(density, mean), scope)]
    reason = Message("a probability is the mean of an indicator")
    if isinstance(mean, Expectation) and len(mean.over) == 1:
        with suppress(Refusal):
            total = _unfolding(mean, scope)
            place = integrals.region(scope, total.after)
            after = restricted(inner := place.of(mean.weight), place.outside)
            facts += [total.fact, integrals.integrand(equal(total.after, after), scope, ONE, inner)]
            reason = Message("add up the density over the event")
    return Step(linked(scope, *facts), "probability", reason)
