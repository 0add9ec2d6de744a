"""Moments and probabilities that the abstract rules take to exist, and that a law may deny."""

from collections.abc import Iterator
from contextlib import suppress

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, core, defined
from bayesteps.assumptions.definedness import is_likelihood
from bayesteps.assumptions.laws import laws_of, stated_laws
from bayesteps.closed_form.evaluation import closed
from bayesteps.closed_form.lines import Diverges, Provided
from bayesteps.decision.doubts.laws import NO_FORM, is_settled
from bayesteps.kernel.calculus.supports import excluded
from bayesteps.proof import end_of
from bayesteps.terms import (
    INFINITY,
    OPPOSITE,
    ZERO,
    Call,
    Covariance,
    Density,
    Expectation,
    Group,
    Implies,
    Message,
    Relation,
    Term,
    Total,
    Variance,
    Where,
    substitute,
)

Moment = Expectation | Variance | Covariance


def missing_values(statement: Term, scope: Scope) -> Iterator[Message]:
    improper = {v for law in stated_laws(scope.assumptions) if law.weight for v in law.variables}
    for node in statement.walk() if INFINITY not in statement.walk() else ():
        if isinstance(node, Moment) and (_has_no_mean(node, scope) or _leaves_domain(node, scope)):
            yield Message("{0} was not shown to exist", node)
        elif isinstance(node, Total) and not is_likelihood(node) and _diverges(node, scope):
            yield Message("{0} diverges", node)
        elif (part := _taken_as_normalized(node, improper)) is not None and _failure(part, scope):
            yield Message("{0} was not shown to exist", part)
    for condition in defined(statement):
        plain = not condition.symbols and excluded(Scope(scope.assumptions), condition)
        if plain or _is_uncovered(core(condition), scope):
            yield Message("{0} needs {1}, which was not assumed", statement, condition)


def _failure(term: Term, scope: Scope) -> Exception | None:
    """Why it has no closed form."""
    try:
        closed(term, scope)
    except NO_FORM as failure:
        return failure
    return None


def _diverges(term: Term, scope: Scope) -> bool:
    return isinstance(_failure(term, scope), Diverges)


def _taken_as_normalized(node: Term, improper: set[Term]) -> Term | None:
    """Under an improper prior: a mean, the probability of an inequality, or a posterior's total."""
    if not improper:
        return None
    if isinstance(node, Total) and isinstance(node.body, Density) and node.body.given:
        return node.body if node.takes.variable in improper else None
    if isinstance(node, Moment):
        return None if node.weight.given else node
    return node if isinstance(node, Density) and Relation in map(type, node.targets) else None


def _is_uncovered(condition: Term, scope: Scope) -> bool:
    """Whether it asks that q be positive wherever p is, and their laws have it otherwise."""
    if not isinstance(condition, Implies):
        return False
    wide, narrow = (_support(part, scope) for part in condition.args)
    if wide is None or narrow is None or len(Group(*wide, *narrow).symbols) != 1:
        return False
    return not all(holds(bound, Scope(scope.assumptions, wide)) for bound in narrow)


def _support(positivity: Term, scope: Scope) -> tuple[Term, ...] | None:
    densities = positivity.find(Density)
    laws = [law for law in stated_laws(scope.assumptions) if [law.density] == densities]
    return laws[0].support if laws else None


def unsettled(statement: Term, scope: Scope) -> Iterator[Term]:
    """That the moments are finite, where the laws settle that and it was not worked out."""
    moments = statement.find(Expectation, Variance, Covariance)
    heads = {law.density.head for law in stated_laws(scope.assumptions)}
    for moment in moments if INFINITY not in statement.walk() else ():
        settled = all(is_settled(item.variable, scope) for item in moment.over)
        if not (settled and moment.weight.head in heads and moment.symbols <= statement.symbols):
            continue
        if isinstance(failure := _failure(moment, scope), Provided):
            yield from () if isinstance(statement, Where) else failure.conditions
        elif failure:
            for part in moment.args[1:]:
                size = Call("abs", part) if isinstance(moment, Expectation) else part**2
                yield from [moment.mean(size) < INFINITY] * bool(_failure(moment.mean(size), scope))


def _has_no_mean(moment: Moment, scope: Scope) -> bool:
    """By its own closed form, or where it has none, by that of one of its variables."""
    if (failure := _failure(moment, scope)) is None or isinstance(failure, Diverges):
        return failure is not None
    weight, kind = moment.weight, Variance if isinstance(moment, Variance) else Expectation
    densities = [weight.of((item,), weight.given) for item in moment.over]
    for item in moment.over if not weight.given else ():  # and so given its parents
        laws = laws_of(scope.assumptions, item.variable)
        densities += [law.density for law in laws if law.parents and not law.ranges]
    return any(
        _diverges(kind(density, density.targets[0].args[1]), scope.given(*defined(density)))
        for density in densities
    )


def _leaves_domain(moment: Moment, scope: Scope) -> bool:
    """Whether its body has no value with some probability, as log X has none for a normal X."""
    variables = {item.value: item.variable for item in moment.over}
    for guarded in map(core, defined(moment)):
        if not (isinstance(guarded, Implies) and isinstance(guarded.args[0], Relation)):
            continue  # a factor other than the weight may be zero there, as in x log x
        if (condition := guarded.args[1]).head in (">", "≥") and Density not in condition.kinds:
            outside = substitute(Relation(OPPOSITE[condition.head], *condition.args), variables)
            chance = moment.weight.of((outside,), moment.weight.given)
            with suppress(*NO_FORM):
                if not holds(end_of(chance, closed(chance, scope)) <= ZERO, scope):
                    return True
    return False
