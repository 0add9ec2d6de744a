"""Why a verdict from the stated laws may not answer what the author asked."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, core, defined
from bayesteps.assumptions.laws import ancestors, laws_of, random_values, range_of, stated_laws
from bayesteps.closed_form.evaluation import closed
from bayesteps.closed_form.lines import Diverges
from bayesteps.errors import BudgetError
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.supports import agree, excluded
from bayesteps.proof import Undecided, end_of
from bayesteps.terms import (
    INFINITY,
    Covariance,
    Definition,
    Density,
    Expectation,
    Group,
    Message,
    Not,
    Optimum,
    Random,
    Relation,
    Term,
    Total,
    Variance,
    variable_of,
)

_NO_FORM = (Refusal, Undecided, BudgetError)


def misreading(problem: Term, scope: Scope) -> Message | None:
    """An assumption that the model would silently pass over, if there is one."""
    if _is_tabular(scope):
        return None
    return next(chain(_dependences(problem, scope), _unused_constraints(problem, scope)), None)


def missing_value(statement: Term, scope: Scope) -> Message | None:
    """A part of a proved statement to which the laws give no value, if there is one."""
    return None if _is_tabular(scope) else next(_missing_values(statement, scope), None)


def _is_tabular(scope: Scope) -> bool:
    return all(law.partial for law in stated_laws(scope.assumptions))


def _dependences(problem: Term, scope: Scope) -> Iterator[Message]:
    """Laws for X and for Y make them independent, but who adds Cov(X, Y) = ρ means otherwise."""
    given = scope.assumptions
    for stated in map(core, given.constraints + given.facts + given.definitions):
        if _links(stated, problem, scope) and not _follows(stated, scope):
            yield Message(
                "the laws make their variables independent, and {0} does not follow from that",
                stated,
            )


def _links(stated: Term, problem: Term, scope: Scope) -> bool:
    """Whether it says how variables vary together, which their laws have already settled."""
    given = scope.assumptions
    if Covariance in stated.kinds:
        return all(_has_family(variable, scope) for variable in stated.find(Random))
    if given.independences or not (stated.head == "=" or isinstance(stated, Definition | Not)):
        return False
    variables = stated.find(Random)
    if not variables:
        values = random_values(given, Group(*stated.args))
        at_a_point = any(item.symbols & problem.symbols for item in values)
        variables = [] if at_a_point else [item.variable for item in values]
    lines = [ancestors(given, v) | {v} for v in variables if _has_family(v, scope)]
    if isinstance(stated, Definition):
        return len(lines) > 1 and _has_family(variable_of(stated.label), scope)
    return any(one.isdisjoint(other) for one, other in combinations(lines, 2))


def _has_family(variable: Term, scope: Scope) -> bool:
    return any(not law.partial for law in laws_of(scope.assumptions, variable))


def _follows(stated: Term, scope: Scope) -> bool:
    if stated.head != "=":
        return False
    scope = Scope(scope.assumptions, [f for f in scope.facts if core(f) != stated])
    with suppress(*_NO_FORM):
        left, right = (end_of(side, closed(side, scope)) for side in stated.args)
        return agree(left, right, scope)
    return False


def _unused_constraints(statement: Term, scope: Scope) -> Iterator[Message]:
    """An assumed a ≤ b ties two symbols together, and so is not the range of either."""
    assumptions = scope.assumptions
    for best in (node for node in statement.walk() if isinstance(node, Optimum)):
        unknowns = set(best.bound) - statement.symbols
        ranges = [c for takes in best.over for c in range_of(assumptions, takes)]
        supports = [c for law in stated_laws(assumptions) for c in law.support + law.constraints]
        known = Scope(assumptions, [*ranges, *supports, *best.constraints])
        for fact in assumptions.facts:
            ties = unknowns & fact.symbols and len(random_values(assumptions, fact)) > 1
            if ties and isinstance(fact, Relation) and not holds(fact, known):
                yield Message("{0} does not restrict {1}; write it under the operator", fact, best)


def _missing_values(statement: Term, scope: Scope) -> Iterator[Message]:
    """The abstract rules take moments and probabilities to exist, and a law may deny it."""
    improper = {v for law in stated_laws(scope.assumptions) if law.weight for v in law.variables}
    for node in statement.walk() if INFINITY not in statement.walk() else ():
        if isinstance(node, Expectation | Variance | Covariance) and _diverges(node, scope):
            yield Message("{0} was not shown to exist", node)
        elif improper and (density := _taken_as_normalized(node, improper)) is not None:
            try:
                closed(density, scope)
            except _NO_FORM:
                yield Message("{0} was not shown to exist", density)
    for condition in defined(statement):
        if not condition.symbols and excluded(Scope(scope.assumptions), condition):
            yield Message("{0} needs {1}, which was not assumed", statement, condition)


def _taken_as_normalized(node: Term, improper: set[Term]) -> Density | None:
    """The probability of an inequality, or a conditional summed over an improper variable."""
    if isinstance(node, Total) and isinstance(node.body, Density) and node.body.given:
        return node.body if node.takes.variable in improper else None
    return node if isinstance(node, Density) and Relation in map(type, node.targets) else None


def _diverges(moment: Expectation | Variance | Covariance, scope: Scope) -> bool:
    """By its own closed form, or where it has none, by the mean of one of its variables."""
    with suppress(*_NO_FORM):
        try:
            if closed(moment, scope):
                return False
        except Diverges:
            return True
    weight = moment.weight
    for item in moment.over:
        with suppress(*_NO_FORM):
            try:
                closed(Expectation(weight.of((item,), weight.given), item.value), scope)
            except Diverges:
                return True
    return False
