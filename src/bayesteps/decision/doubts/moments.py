"""Moments and probabilities that the abstract rules take to exist, and that a law may deny."""

from collections.abc import Iterator
from contextlib import suppress

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, core, defined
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
        if isinstance(node, Moment) and (_diverges(node, scope) or _leaves_domain(node, scope)):
            yield Message("{0} was not shown to exist", node)
        elif improper and (density := _taken_as_normalized(node, improper)) is not None:
            try:
                closed(density, scope)
            except NO_FORM:
                yield Message("{0} was not shown to exist", density)
    for condition in defined(statement):
        if not condition.symbols and excluded(Scope(scope.assumptions), condition):
            yield Message("{0} needs {1}, which was not assumed", statement, condition)


def _taken_as_normalized(node: Term, improper: set[Term]) -> Density | None:
    """The probability of an inequality, or a conditional summed over an improper variable."""
    if isinstance(node, Total) and isinstance(node.body, Density) and node.body.given:
        return node.body if node.takes.variable in improper else None
    return node if isinstance(node, Density) and Relation in map(type, node.targets) else None


def unsettled(statement: Term, scope: Scope) -> Iterator[Term]:
    """That the moments are finite, where the laws settle that and it was not worked out."""
    for moment in _moments(statement):
        if all(is_settled(item.variable, scope) for item in moment.over):
            try:
                closed(moment, scope)
            except Provided as failure:
                yield from [] if isinstance(statement, Where) else failure.conditions
            except NO_FORM:
                yield from _finiteness(moment, scope)


def _finiteness(moment: Moment, scope: Scope) -> Iterator[Term]:
    for part in moment.args[1:]:
        size = moment.mean(Call("abs", part) if isinstance(moment, Expectation) else part**2)
        try:
            closed(size, scope)
        except NO_FORM:
            yield size < INFINITY


def _moments(statement: Term) -> Iterator[Moment]:
    """Those that have one value: a moment under a binder has one for each value bound."""
    found = statement.find(Expectation, Variance, Covariance)
    return (m for m in found if m.symbols <= statement.symbols and INFINITY not in statement.walk())


def _diverges(moment: Moment, scope: Scope) -> bool:
    """By its own closed form, or where it has none, by that of one of its variables."""
    with suppress(*NO_FORM):
        try:
            if closed(moment, scope):
                return False
        except Diverges:
            return True
    weight, kind = moment.weight, Variance if isinstance(moment, Variance) else Expectation
    densities = [weight.of((item,), weight.given) for item in moment.over]
    for item in moment.over if not weight.given else ():  # and so given its parents
        laws = laws_of(scope.assumptions, item.variable)
        densities += [law.density for law in laws if law.parents and not law.ranges]
    for density in densities:
        with suppress(*NO_FORM):
            try:
                closed(kind(density, density.targets[0].args[1]), scope.given(*defined(density)))
            except Diverges:
                return True
    return False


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
