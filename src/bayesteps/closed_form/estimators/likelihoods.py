"""The lines from a likelihood or a posterior to the formula that is differentiated."""

from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from bayesteps.assumptions import Scope
from bayesteps.closed_form import posteriors
from bayesteps.closed_form.estimators.ranges import inner_point
from bayesteps.closed_form.evaluation import closed, is_abstract
from bayesteps.closed_form.forms import Forms, forms
from bayesteps.closed_form.lines import Provided, linked, reversed_fact
from bayesteps.closed_form.marginals import roles
from bayesteps.closed_form.monomials import UNIT, Monomial, product, written, written_sum
from bayesteps.kernel import Fact, Refusal, objectives
from bayesteps.kernel.objectives import admission, ground, likelihood, moves
from bayesteps.kernel.supports import formula, guarded, opened, restricted, supposing, unsettled
from bayesteps.proof import Step, Undecided
from bayesteps.terms import (
    EULER,
    ONE,
    Call,
    Density,
    Group,
    Message,
    Minus,
    Optimum,
    Plus,
    Power,
    Term,
    Times,
    as_term,
    base_of,
    equal,
    plus,
)


class Factored(NamedTuple):
    """A product, as a constant times a kernel, with the logarithm of that."""

    constant: Term
    kernel: Term
    logarithm: Term


def worked_out(term: Term, optimum: Optimum, scope: Scope) -> list[Step]:
    """From densities to their formulas, up to a constant, and exact at the ends of a support."""
    if isinstance(term, Density) and not is_abstract(term, scope):
        if moves(term.args[0], optimum) and roles(scope, term).data:
            return posteriors.proportion(term, scope, closed)
    steps = list(takewhile(lambda step: step.rule != "recognize", closed(term, scope)))
    if Density in (end := steps[-1].after if steps else term).kinds:
        raise Undecided(Message("the model does not determine {0}", end))
    return steps


def factored(term: Term, optimum: Optimum, scope: Scope, style: str) -> Factored:
    for x in optimum.bound[:0:-1]:
        term = forms(scope, x).tidy(term) if _is_exponent(x, term) else term
    tidy = forms(scope, optimum.bound[0])
    number, powers = tidy.monomial(term)
    fixed, moving, logarithms = {}, {}, []
    for base, order in powers.items():
        if base == EULER:
            parts = _summands(as_term(order), optimum, tidy)
            varying = [part for part in parts if moves(written(part), optimum)]
            if constants := [part for part in parts if part not in varying]:
                fixed[base] = written_sum(constants)
            if varying:
                moving[base] = tidy.total(varying)
            logarithms += map(written, varying)
        elif moves(base, optimum) or moves(as_term(order), optimum):
            moving[base] = order
            logarithms.append(_multiple(tidy.monomial(as_term(order)), base, style))
        else:
            fixed[base] = order
    constant, kernel = written(Monomial(number, fixed)), written(Monomial(UNIT, moving))
    return Factored(constant, kernel, plus(*logarithms))


def _multiple(order: Monomial, base: Term, style: str) -> Term:
    """order × log(base), with the logarithm last."""
    if order.number < 0:
        return Minus(_multiple(order.scaled(-1), base, style))
    return product(written(order), Call("log", base, style=style))


def _is_exponent(x: Term, term: Term) -> bool:
    powers = [node for node in term.walk() if isinstance(node, Power) and node.base != EULER]
    return any(x in node.exponent.symbols for node in powers)


def _summands(exponent: Term, optimum: Optimum, tidy: Forms) -> list[Monomial]:
    parts = tidy.expanded(exponent, 1)
    for x in optimum.bound[1:]:
        others = forms(tidy.scope, x)
        parts = [piece for part in parts for piece in others.expanded(written(part), 1)]
    return parts


def to_formula(optimum: Optimum, scope: Scope) -> list[Step]:
    """Substitute the model, drop constants, collect, and take logarithms where that is exact."""
    start, inner = likelihood(optimum, scope)[0], ground(scope, optimum)
    logs = [n for n in optimum.body.walk() if n.head == "log" and Density in n.kinds]
    style = logs[0].style if logs else ""
    lines = worked_out(start, optimum, inner)
    raw = lines[-1].after if lines else start
    body, conditions = guarded(opened(raw))
    extra = unsettled(conditions, inner)
    found = factored(body, optimum, supposing(inner, *extra), style)
    if found.kernel == ONE:
        reason = "the maximum is not unique, since {0} is constant wherever it is positive"
        raise Undecided(Message(reason, start))

    def over(objective: Term, constraints: tuple[Term, ...] = ()) -> Optimum:
        return Optimum(
            "argmax", optimum.args[0], Group(*optimum.constraints, *constraints), objective
        )

    kernel = over(found.kernel, extra)
    witness = inner_point(kernel, ground(scope, kernel))
    if unmet := unsettled(admission(kernel, scope, ONE, witness), scope):
        raise Provided(optimum, unmet)
    steps, before = [], optimum
    back: list[Fact] = []  # each line is compared with the first, whose conditions have mass
    for count, line in enumerate(lines, 1):
        before = over(Call("log", line.after, style=style) if logs else line.after)
        premise = linked(inner, *[line.fact for line in lines[:count]])
        fact = objectives.rescaled(equal(optimum, before), scope, premise, ONE, witness)
        reason = line.reason
        if line.rule == "factorization" and count == 1 and _is_sample(line.after):
            reason = Message("the data are independent given {0}", optimum.bound)
        steps.append(replace(line, fact=linked(scope, *back, fact), reason=reason, substeps=()))
        back = [reversed_fact(fact)]
    if before != kernel:
        whole = found.kernel if found.constant == ONE else Times(found.constant, found.kernel)
        same = formula(equal(raw, restricted(whole, extra)), ground(scope, before))
        fact = objectives.rescaled(equal(before, kernel), scope, same, found.constant, witness)
        steps.append(Step(fact, "collect", _collecting(found, body, extra, optimum.bound)))
    with suppress(Refusal):  # the best point may be an end at which the logarithm has no value
        if _gains(found):
            fact = objectives.logarithm(equal(kernel, over(found.logarithm, extra)), scope, witness)
            step = Step(fact, "take_logs", Message("the logarithm is increasing"))
            if before != kernel and not extra and (logs or _is_exponential(found.kernel)):
                action = Message("expand the logarithm") if logs else Message("take logarithms")
                reason = Message("{0}, keeping the terms in {1}", action, optimum.bound)
                step = replace(step, fact=linked(scope, steps.pop().fact, fact), reason=reason)
            steps.append(step)
    return steps


def _is_sample(term: Term) -> bool:
    """Whether it is a product of densities on the same conditions, but for covariates."""
    parts = [node for node in term.walk() if isinstance(node, Density)]
    targets = {base_of(item.args[-1]) for part in parts for item in part.targets}
    return all(targets.isdisjoint(part.args[1].symbols) for part in parts)


def _is_exponential(kernel: Term) -> bool:
    return isinstance(kernel, Power) and kernel.base == EULER


def _gains(found: Factored) -> bool:
    """A single power is as easy to follow as its logarithm."""
    return isinstance(found.logarithm, Plus) or EULER in found.kernel.walk()


def _collecting(found: Factored, body: Term, extra: tuple[Term, ...], unknowns: tuple[Term, ...]):
    if extra:
        return Message("it is zero unless {0}; collect the factors in {1}", extra, unknowns)
    if found.constant == ONE:
        return Message("collect the factors in {0}", unknowns)
    if body == product(found.constant, found.kernel):
        return Message("drop factors free of {0}", unknowns)
    return Message("collect the factors in {0}, and drop the others", unknowns)
