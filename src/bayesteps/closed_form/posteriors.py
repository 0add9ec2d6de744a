"""Posteriors: Bayes' theorem, substitute, drop constants, collect, recognize."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bayesteps.algebra import positive
from bayesteps.assumptions import Scope, remembered
from bayesteps.assumptions.laws import kind_of, laws_of, range_of
from bayesteps.closed_form.formulas.answers import neat
from bayesteps.closed_form.formulas.forms import Forms, forms
from bayesteps.closed_form.formulas.monomials import product, size
from bayesteps.closed_form.integrals.integration import integrated
from bayesteps.closed_form.integrals.kernels import Kernel, kernel
from bayesteps.closed_form.integrals.recognition import Fit, recognized
from bayesteps.closed_form.lines import (
    Closer,
    Diverges,
    Provided,
    linked,
    scaled,
    without_constants,
)
from bayesteps.closed_form.marginals import expansion, needs_parts, roles, summed, summed_out
from bayesteps.closed_form.matrices import posteriors as of_arrays
from bayesteps.families import Bernoulli
from bayesteps.kernel import Fact, Refusal
from bayesteps.kernel.abstract import sequences
from bayesteps.kernel.abstract.densities import definition
from bayesteps.kernel.calculus import integrals, supports
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    Interval,
    excluded,
    guarded,
    interval,
    restricted,
)
from bayesteps.kernel.models import laws
from bayesteps.proof import Proof, Step, Undecided, chained, end_of
from bayesteps.terms import (
    ONE,
    ZERO,
    Block,
    Density,
    ForEach,
    Group,
    LawDensity,
    Member,
    Message,
    Named,
    Number,
    Over,
    Power,
    Product,
    Relation,
    Statement,
    Sum,
    Takes,
    Term,
    Times,
    equal,
    substitute,
)


def proportion(density: Density, scope: Scope, close: Closer) -> list[Step]:
    """The lines from a density to a formula that it is proportional to, in its targets."""
    varying = tuple(item.args[1] for item in density.targets)
    if (regrouped := _without_starts(density, scope)) != density:
        fact = sequences.regrouping(equal(density, regrouped), scope)
        first, *rest = proportion(regrouped, scope, close)
        return [replace(first, fact=linked(scope, fact, first.fact)), *rest]
    hidden, data, context = roles(scope, density)
    joint = density.of((*density.targets, *data), context)
    found = expansion(joint, hidden, scope)
    factorized = linked(scope, found.start, found.product)
    steps = []
    if data:
        bayes = _bayes(density, data, context, scope)
        plain = density.of(density.targets, context) * density.of(data, density.targets + context)
        shared = [f.law.variables for f in found.factors if len(f.law.variables) > 1]
        tied = any(item.args[0] in variables for item in data for variables in shared)
        if hidden or tied or len(found.factors) <= 2 and not found.factors[-1].over:
            reason = Message("Bayes' theorem, with {0} summed out", hidden)
            steps.append(_by_bayes(linked(scope, bayes, factorized), reason if hidden else None))
        else:
            split = definition(equal(joint, plain), scope)
            steps.append(_by_bayes(linked(scope, bayes, split), None))
            fact = linked(scope, definition(equal(plain, joint), scope), factorized)
            reason = Message("the data are independent given {0}", density.targets + context)
            steps.append(Step(fact, "factorization", reason))
    elif factorized.statement.args[1] != density:
        steps.append(Step(factorized, "factorization", Message("the model's factorization")))
    if needs_parts(found, varying) and steps:
        return [*steps, *close(steps[-1].after, scope)]
    steps.append(found.substituted(scope, varying))
    return steps + summed_out(steps[-1].after, scope)


def _without_starts(density: Density, scope: Scope) -> Density:
    """x_0, x_{1:T} for x_{0:T} behind the bar, where the law of the series starts at 1."""
    given: list[Term] = []
    for item in density.given:
        stated = laws_of(scope.assumptions, item.args[0]) if Block in item.kinds else ()
        start = stated[0].ranges[0].first if len(stated) == 1 and stated[0].ranges else None
        if start is not None and start == forms(scope).tidy(item.args[0].args[1] + 1):
            given.append(item.map(lambda block: Member(*block.args[:2])))
            item = item.map(lambda block, at=start: Block(block.args[0], at, block.args[2]))
        elif any(
            law.takes.variable.args[1:] == item.args[0].args[2:] for law in stated
        ) and not any(law.ranges for law in stated):
            # and y_{1:t-1}, y_t where only y_t has a law
            given.append(item.map(lambda b: Block(*b.args[:2], b.args[2] - 1)))
            item = item.map(lambda block: Member(block.args[0], block.args[2]))
        given.append(item)
    return density.of(density.targets, given)


def _bayes(density: Density, data: tuple[Term, ...], context: tuple[Term, ...], scope: Scope):
    joint, evidence = density.of(density.targets + data, context), density.of(data, context)
    quotient = definition(equal(density, joint / evidence), scope)
    varying = [item.args[1] for item in density.targets]
    return linked(scope, quotient, scaled(joint / evidence, 1 / evidence, joint, varying, scope))


def _by_bayes(fact: Fact, reason: Message | None) -> Step:
    return Step(fact, "bayes", reason or Message("Bayes' theorem"))


def by_likelihood(
    density: Density, data: tuple[Term, ...], scope: Scope, close: Closer
) -> list[Step]:
    """The same, working out the prior and the likelihood apart, as for censored data."""
    context = tuple(item for item in density.given if item not in data)
    prior = density.of(density.targets, context)
    bayes = _bayes(density, data, context, scope)
    likelihood = density.of(data, density.targets + context)
    events = density.head == "p" and all(isinstance(item, Statement) for item in data)
    product_rule = prior * (likelihood.with_style("P") if events else likelihood)
    split = definition(equal(bayes.statement.args[1], product_rule), scope)
    return [_by_bayes(linked(scope, bayes, split), None), *close(product_rule, scope)]


class Shape(NamedTuple):
    """A formula as a function of one value: its kernel, on an interval."""

    kernel: Kernel
    span: Interval
    guards: tuple[Term, ...]  # the ends of the span that the scope does not give
    outside: tuple[Term, ...]
    tidy: Forms


@remembered
def shape(scope: Scope, term: Term, takes: Takes) -> Shape:
    x, discrete = takes.value, kind_of(scope.assumptions, takes.variable) == "discrete"
    body, conditions = guarded(supports.opened(term, scope))
    span, outside = interval(scope, x, range_of(scope.assumptions, takes) + conditions, discrete)
    lower, upper = (end if end in INFINITE else forms(scope).tidy(end) for end in span[:2])
    span = Interval(lower, upper, discrete)
    guards = supports.unsettled(span.inside(x), scope) if conditions else ()
    tidy = forms(supports.supposing(scope, *guards, *outside), x)
    if not any(node.head in ("<", ">") for condition in conditions for node in condition.walk()):
        guards = tuple(map(supports.closure, guards))
    return Shape(kernel(body, tidy, discrete), span, guards, outside, tidy)


def collecting(term: Term, takes: Takes, scope: Scope) -> list[Step]:
    """The lines from a formula to its kernel in one value."""
    x, steps = takes.value, []
    if scope.shapes.has_arrays(term):
        steps = of_arrays.collecting(term, takes, scope)
        if isinstance(term := end_of(term, steps), LawDensity):
            return steps
    constant, rest = without_constants(term, x, scope)
    if constant != ONE and rest != ONE:
        reason = Message("drop factors free of {0}", x)
        steps.append(Step(_dropped(term, constant, rest, x, scope), "drop_constants", reason))
        term = rest
    if _is_scattered(takes, scope):
        return steps
    found = shape(scope, term, takes)
    gathered, completed = found.kernel.gathered, found.kernel.completed
    after = restricted(gathered.kernel, found.guards)
    if 0 <= size(term) - size(after) < 2 and Product not in term.kinds and completed == gathered:
        return steps  # the factors would only change places
    if after != term:
        whole = restricted(product(*gathered), found.guards + found.outside)
        fact = supports.support(equal(term, whole), scope, x)
        if whole != after:
            fact = linked(scope, fact, _dropped(whole, gathered.constant, after, x, scope))
        steps.append(Step(fact, "collect", _collecting(term, found, x)))
    if completed != gathered:
        square = restricted(completed.kernel, found.guards)
        factor = found.tidy.tidy(completed.constant / gathered.constant)
        reason = Message("complete the square in {0}", x)
        steps.append(Step(scaled(after, factor, square, [x], scope), "complete_square", reason))
    return steps


def _dropped(term: Term, constant: Term, rest: Term, x: Term, scope: Scope) -> Fact:
    if not positive(constant, scope) and (unmet := _zeros(constant, scope)):
        raise Provided(Message("dropping {0}", constant), unmet)
    return scaled(term, constant, rest, [x], scope)


def _zeros(constant: Term, scope: Scope) -> list[Term]:
    """What keeps the powers in a product from being zero."""
    match constant:
        case Times() | Over():
            return [c for factor in constant.args for c in _zeros(factor, scope)]
        case Product(index, first, last, body):
            return [ForEach(index, first, last, c) for c in _zeros(body, scope.under(constant))]
        case Power(base, Number(2)):
            return list(supports.unsettled([Relation("≠", base, ZERO)], scope))
        case Power(base, _):
            return list(supports.unsettled([base > ZERO], scope))
    return []


def _collecting(term: Term, found: Shape, x: Term) -> Message:
    if found.guards:
        return Message("collect the factors in {0}; the indicators say that {1}", x, found.guards)
    squares = [node for node in found.kernel.gathered.kernel.walk() if isinstance(node, Power)]
    means = [
        part
        for s in squares
        if s.exponent == Number(2)
        for part in s.base.args
        if isinstance(part, Named)
    ]
    if means and not term.kinds.isdisjoint((Product, Sum)):
        return Message("expand the squares about {0}, and keep the terms in {1}", means[0], x)
    return Message("collect the factors in {0}", x)


def _is_scattered(takes: Takes, scope: Scope) -> bool:
    """Whether its values are listed, and are not a run of whole numbers."""
    if not integrals.listed_terms(total := summed((takes,), ONE, scope), scope):
        return False
    with suppress(Refusal):
        integrals.region(scope, total)
        return False
    return True


def fit_of(term: Term, takes: Takes, scope: Scope) -> Fit | None:
    if _is_scattered(takes, scope):
        return None
    found = shape(scope, term, takes)
    if found.span == (ZERO, ONE, True):  # any weights on two points
        no, yes = (
            forms(scope).tidy(substitute(supports.opened(term, scope), {takes.value: end}))
            for end in (ZERO, ONE)
        )
        total = neat(no + yes, forms(scope))
        law = Bernoulli(neat(yes / total, forms(scope)))
        return Fit(law, total, supports.unsettled(Bernoulli.constraints(*law.args), scope))
    own = [law.family for law in laws_of(scope.assumptions, takes.variable)]
    return recognized(found.kernel, found.span, forms(scope), own[0] if own else None)


def _shifted(term: Term, takes: Takes, scope: Scope) -> tuple[Term, Fit | None]:
    """A count that is at least k may be k plus one whose law has a name."""
    x = takes.value
    if _is_scattered(takes, scope):
        return x, None
    lower, upper, discrete = shape(scope, term, takes).span
    if not discrete or lower in (ZERO, *INFINITE):
        return x, None
    tidy = forms(scope)
    span = Interval(ZERO, upper if upper in INFINITE else tidy.tidy(upper - lower), discrete)
    body = substitute(guarded(supports.opened(term, scope))[0], {x: x + lower})
    fit = recognized(kernel(body, forms(scope, x), discrete), span, tidy)
    return tidy.tidy(x - lower), fit if fit and not fit.unmet else None


def normalizing(density: Density, steps: list[Step], scope: Scope) -> Proof:
    """From the kernel that the steps end in to the density itself, by name if it has one."""
    takes, term = laws.sole_target(density, scope), steps[-1].after
    if isinstance(term, LawDensity) and scope.shapes.has_arrays(term):
        return of_arrays.normalizing(density, steps, scope)
    x, fit = takes.value, fit_of(term, takes, scope)
    value, fit = (x, fit) if fit else _shifted(term, takes, scope)
    if fit and not fit.unmet:
        named, factor = LawDensity(value, fit.law), fit.constant
        fact = supports.support(equal(term, Times(factor, named)), scope, x)
        fact = linked(scope, fact, _dropped(Times(factor, named), factor, named, x, scope))
        reason = Message("recognize the kernel; proportional densities are equal")
        steps = [*steps, Step(fact, "recognize", reason)]
        total = summed((takes,), named, scope)
        one = integrals.normalizer(equal(total, ONE), scope, Group(ONE, ONE, named))
        whole = linked(scope, *[step.fact for step in steps])
        return Proof(
            density, tuple(steps), laws.normalized(equal(density, named), scope, whole, one)
        )
    if fit and not fit.law.symbols.isdisjoint(scope.assumptions.parameters | density.symbols):
        unmet = [condition.map(forms(scope).tidy) for condition in fit.unmet]
        if not _is_finite(term, takes, scope) and not any(excluded(scope, c) for c in unmet):
            raise Provided(Message("a proper {0}", density), unmet)
    try:
        lemma = chained(integrated(summed((takes,), term, scope), scope), scope)
    except Diverges as failure:
        raise Improper(density, failure.reason) from None
    whole = linked(scope, *[step.fact for step in steps])
    size = guarded(lemma.end)[0]
    result = term if size == ONE else term / size
    fact = laws.normalized(equal(density, result), scope, whole, lemma.fact)
    if result == term:
        return Proof(density, tuple(steps), fact)
    last = laws.normalized(
        whole.statement.with_args(term, result, Group(x)), scope, whole, lemma.fact
    )
    with suppress(Refusal):
        tidied = supports.formula(equal(result, forms(scope).tidy(result)), scope)
        last, fact = linked(scope, last, tidied), linked(scope, fact, tidied)
    reason = Message("divide by the total over {0}, which gives the density itself", x)
    return Proof(density, (*steps, Step(last, "normalize", reason, lemmas=(lemma,))), fact)


def _is_finite(term: Term, takes: Takes, scope: Scope) -> bool:
    span = shape(scope, term, takes).span
    return span.discrete and span.upper not in INFINITE


class Improper(Undecided):
    def __init__(self, density: Term, cause: Message) -> None:
        super().__init__(Message("{0} is improper: {1}", density, cause))


def naming(term: Term, takes: Takes, scope: Scope) -> list[Step]:
    """A line that gives a density's formula the name of its family, if it has one."""
    with suppress(Refusal, Undecided):
        fit = None if isinstance(term, LawDensity) else fit_of(term, takes, scope)
        if fit and not fit.unmet:
            fact = supports.support(
                equal(term, LawDensity(takes.value, fit.law)), scope, takes.value
            )
            return [Step(fact, "recognize", Message("the density of this law"))]
    return []
