"""The lines from a likelihood or a posterior to the formula that is differentiated."""

from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from bayesteps.assumptions import Scope
from bayesteps.closed_form import posteriors
from bayesteps.closed_form.estimators.factoring import Factored, factored
from bayesteps.closed_form.estimators.ranges import as_bounds, inner_point
from bayesteps.closed_form.estimators.slopes import missing
from bayesteps.closed_form.evaluation import closed, is_abstract
from bayesteps.closed_form.formulas.monomials import product
from bayesteps.closed_form.lines import Provided, linked, reversed_fact
from bayesteps.closed_form.marginals import roles
from bayesteps.kernel import Fact, Refusal
from bayesteps.kernel.calculus.supports import (
    formula,
    guarded,
    opened,
    restricted,
    supposing,
    unsettled,
)
from bayesteps.kernel.optima import objectives
from bayesteps.kernel.optima.objectives import admission, ground, likelihood, moves
from bayesteps.proof import Step, Undecided, end_of
from bayesteps.terms import (
    EULER,
    ONE,
    ZERO,
    Call,
    Density,
    Group,
    Message,
    Optimum,
    Plus,
    Power,
    Product,
    Term,
    Times,
    base_of,
    equal,
    fraction_parts,
)


def worked_out(term: Term, optimum: Optimum, scope: Scope) -> list[Step]:
    """From densities to their formulas, up to a constant, and exact at the ends of a support."""
    if isinstance(term, Density) and _is_posterior(term, optimum, scope):
        return posteriors.proportion(term, scope, closed)
    steps = list(takewhile(lambda step: step.rule != "recognize", closed(term, scope)))
    if Density in (end := end_of(term, steps)).kinds:
        raise Undecided(Message("the model does not determine {0}", end))
    return steps


def _is_posterior(density: Density, optimum: Optimum, scope: Scope) -> bool:
    stated = moves(density.args[0], optimum) and not is_abstract(density, scope)
    return stated and bool(density.targets[1:] or roles(scope, density).data)


def to_formula(optimum: Optimum, scope: Scope) -> list[Step]:
    """Substitute the model, drop constants, collect, and take logarithms where that is exact."""
    start, inner = likelihood(optimum, scope)[0], ground(scope, optimum)
    logs = [n for n in optimum.body.walk() if n.head == "log" and Density in n.kinds]
    style = logs[0].style if logs else ""
    lines = worked_out(start, optimum, inner)
    raw = end_of(start, lines)
    body, conditions = guarded(opened(raw, inner))
    limits = as_bounds(unsettled(conditions, inner), optimum, inner)
    found = factored(body, optimum, supposing(inner, *limits), style)
    if found.kernel == ONE:
        reason = "there is no single best point: {0} is constant wherever it is positive"
        raise Undecided(Message(reason, start))
    kernel = _over(optimum, found.kernel, limits)
    witness = inner_point(kernel, ground(scope, kernel))
    if unmet := missing(admission(kernel, scope, ONE, witness), scope):
        raise Provided(optimum, unmet)

    # Each line is compared with the first, whose conditions are known to have mass.
    reached: list[Step] = []
    facts = [line.fact for line in lines]
    for count, line in enumerate(lines, 1):
        after = _over(optimum, Call("log", line.after, style=style) if logs else line.after)
        with suppress(Refusal):  # a line that only the next one makes plain is left out
            premise = linked(inner, *facts[:count])
            fact = objectives.rescaled(equal(optimum, after), scope, premise, ONE, witness)
            reached.append(replace(line, fact=fact, reason=_reason(line, optimum), substeps=()))
    collects = kernel != (end_of(optimum, reached))
    if collects:
        whole = found.kernel if found.constant == ONE else Times(found.constant, found.kernel)
        premise = linked(inner, *facts, formula(equal(raw, restricted(whole, limits)), inner))
        fact = objectives.rescaled(equal(optimum, kernel), scope, premise, found.constant, witness)
        reached.append(Step(fact, "collect", _collecting(found, body, limits, optimum.bound)))
    steps = _in_turn(reached, scope)

    if (fact := _logarithm(found, kernel, witness, scope)) is None:
        if optimum.bound[1:] and (unmet := missing(_exponents(found.kernel, optimum), scope)):
            raise Provided(optimum, unmet)  # a zero of the likelihood hides the other unknowns
        return steps
    if collects and not limits and (logs or _is_exponential(found.kernel)):
        action = Message("expand the logarithm") if logs else Message("take logarithms")
        reason = Message("{0}, keeping the terms in {1}", action, optimum.bound)
        return [*steps[:-1], Step(linked(scope, steps[-1].fact, fact), "take_logs", reason)]
    return [*steps, Step(fact, "take_logs", Message("the logarithm is increasing"))]


def _over(optimum: Optimum, objective: Term, limits: tuple[Term, ...] = ()) -> Optimum:
    return Optimum("argmax", optimum.args[0], Group(*optimum.constraints, *limits), objective)


def _in_turn(reached: list[Step], scope: Scope) -> list[Step]:
    """Steps that all start from one term, each made to start from the one before."""
    later = zip(reached, reached[1:], strict=False)
    return reached[:1] + [
        replace(step, fact=linked(scope, reversed_fact(above.fact), step.fact))
        for above, step in later
    ]


def _logarithm(found: Factored, kernel: Optimum, witness: Term, scope: Scope) -> Fact | None:
    """None for a single power, and where the best point may be an end at which the kernel is 0⁰."""
    several = isinstance(found.logarithm, Plus) or Product in found.kernel.kinds
    if several or EULER in found.kernel.walk():
        with suppress(Refusal):
            logged = _over(kernel, found.logarithm)
            return objectives.logarithm(equal(kernel, logged), scope, witness)
    return None


def _exponents(kernel: Term, optimum: Optimum) -> list[Term]:
    powers = [factor for factor in fraction_parts(kernel)[0] if isinstance(factor, Power)]
    return [power.exponent > ZERO for power in powers if not moves(power.exponent, optimum)]


def _reason(line: Step, optimum: Optimum) -> Message:
    parts = [node for node in line.after.walk() if isinstance(node, Density)]
    targets = {base_of(item.args[-1]) for part in parts for item in part.targets}
    if line.rule == "factorization" and all(targets.isdisjoint(p.args[1].symbols) for p in parts):
        return Message("the data are independent given {0}", optimum.bound)
    return line.reason


def _is_exponential(kernel: Term) -> bool:
    return isinstance(kernel, Power) and kernel.base == EULER


def _collecting(
    found: Factored, body: Term, limits: tuple[Term, ...], unknowns: tuple[Term, ...]
) -> Message:
    if limits:
        return Message("it is zero unless {0}; collect the factors in {1}", limits, unknowns)
    if found.constant == ONE:
        return Message("collect the factors in {0}", unknowns)
    if body == product(found.constant, found.kernel):
        return Message("drop factors free of {0}", unknowns)
    return Message("collect the factors in {0}, and drop the others", unknowns)
