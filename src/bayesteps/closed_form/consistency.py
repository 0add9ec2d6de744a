"""Models that no distribution satisfies, and formulas that have not been shown to be densities."""

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from bayesteps.algebra import derivative, holds, nonzero, simplified
from bayesteps.assumptions import Scope, own_values, remembered
from bayesteps.assumptions.laws import (
    StatedLaw,
    claimed_constraints,
    kind_of,
    laws_of,
    random_values,
    range_of,
    stated_laws,
)
from bayesteps.closed_form.evaluation import closed
from bayesteps.closed_form.lines import Diverges
from bayesteps.closed_form.marginals import summed, summed_out
from bayesteps.errors import ModelError
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    agree,
    excluded,
    interval,
    restricted,
    shown,
)
from bayesteps.kernel.models.averages import negation
from bayesteps.kernel.models.laws import at_any
from bayesteps.proof import Undecided
from bayesteps.terms import (
    ONE,
    ZERO,
    Density,
    ForEach,
    Member,
    Relation,
    Takes,
    Term,
    base_of,
    equal,
    substitute,
)


def check_model(scope: Scope) -> None:
    """Raise `ModelError` for a parameter or an observation that is shown to be out of range."""
    assumptions = scope.assumptions
    laws = stated_laws(assumptions)
    if not laws:
        return
    stated = Scope(assumptions, assumptions.facts + tuple(scope.shapes.dimensions))
    for law in laws:
        for condition in law.constraints:
            if _fails(condition, law, stated) or _fails_for_a_parent(condition, stated):
                raise ModelError(f"{law.statement} needs {condition}, which does not hold")
        for condition in law.support if not law.partial else ():
            if _fails(condition, law, stated):
                raise ModelError(
                    f"the data are outside the support of {law.statement}: {condition}"
                )
        if (point := _negative_at(law, stated)) is not None:
            raise ModelError(f"{law.statement} is not a density: it is negative at {point}")
    for item in _observed(scope):
        if any(excluded(stated, condition) for condition in range_of(assumptions, item)):
            statement = laws_of(assumptions, item.variable)[0].statement
            raise ModelError(f"{item} is outside the support of {statement}")
    hypotheses(scope)
    for condition in assumptions.conditions:
        if condition.head == ">" and _is_impossible(condition.args[0], scope):
            raise ModelError(f"the claim needs {condition}, but the model makes that impossible")


def _negative_at(law: StatedLaw, stated: Scope) -> Term | None:
    """A value at which a formula is shown to be below zero, among a few that are tried."""
    if law.law or law.partial or law.multivariate or law.discrete or not law.support:
        return None
    x = law.takes.value
    with suppress(Refusal):
        span, rest = interval(stated, x, law.support, discrete=False)
        if rest or span.lower in INFINITE:
            return None
        width = span.upper - span.lower if span.bounded else 20 * ONE
        for percent in (1, 50, 99):
            point = simplified(span.lower + width * percent / 100, stated)
            value = substitute(law.formula, {x: point})
            if not value.symbols and holds(value < ZERO, stated):
                return equal(x, point)
    return None


def _is_impossible(mass: Term, scope: Scope) -> bool:
    """Whether it is the probability of inequalities, and works out to zero."""
    if isinstance(mass, Density) and all(
        item.head in ("<", "≤", ">", "≥") for item in mass.targets
    ):
        with suppress(Refusal, Undecided):
            return any(step.after == ZERO for step in closed(mass, scope))
    return False


def _fails(condition: Term, law: StatedLaw, stated: Scope) -> bool:
    """By what was said of the symbols, at any index or at one that the facts name."""
    mentioned = frozenset().union(*[fact.symbols for fact in stated.facts])
    if condition.symbols and mentioned.isdisjoint(condition.symbols):
        return False
    values = {f.args[0]: f.args[1] for f in stated.facts if f.head == "=" and not f.args[1].symbols}
    general = law.for_each(condition)
    if not isinstance(general, ForEach):
        return excluded(stated, condition) or excluded(stated, substitute(condition, values))
    members = [node for fact in stated.facts if isinstance(fact, Relation) for node in fact.walk()]
    indices = [m.index for m in members if isinstance(m, Member) and m.base in condition.symbols]
    instances = [substitute(condition, {general.index: index}) for index in dict.fromkeys(indices)]
    return excluded(stated.under(general), condition) or any(
        excluded(stated, one) or excluded(stated, substitute(one, values)) for one in instances
    )


def _fails_for_a_parent(condition: Term, stated: Scope) -> bool:
    """Whether a parent's own law gives mass to values that break the constraint."""
    assumptions = stated.assumptions
    parents = random_values(assumptions, condition)
    own = laws_of(assumptions, parents[0].variable) if len(parents) == 1 else ()
    if len(own) != 1 or own[0].multivariate or not isinstance(condition, Relation):
        return False
    allowed, discrete = range_of(assumptions, parents[0]), own[0].discrete
    if condition in allowed or not set(own[0].support) <= set(range_of(assumptions, own[0].takes)):
        return False
    if condition.head == "∈":
        return not discrete and condition.left == parents[0].value
    with suppress(Refusal):
        span, rest = interval(stated, parents[0].value, (*allowed, negation(condition)), discrete)
        unbounded = span.lower in INFINITE or span.upper in INFINITE
        wide = Relation("≤" if discrete else "<", span.lower, span.upper)
        return not rest and (unbounded or shown(stated, wide))
    return False


def _observed(scope: Scope) -> Iterator[Takes]:
    """The numbers behind the bars of the claims."""
    for node in (node for claim in scope.assumptions.claims for node in claim.walk()):
        for item in node.given if isinstance(node, Density) else ():
            number = isinstance(item, Takes) and not item.value.symbols
            if number and laws_of(scope.assumptions, item.args[0]):
                yield cast(Takes, item)


@remembered
def hypotheses(scope: Scope) -> tuple[Term, ...]:
    """That each formula adds up to 1, where that was not derived. One that does not is an error."""
    assumptions, found = scope.assumptions, []
    for law in stated_laws(assumptions):
        if law.law or law.weight or law.multivariate:
            continue
        inner = Scope(assumptions, [f for f in scope.facts if Density not in f.kinds])
        for index, first, last in law.ranges:
            inner = inner.under(ForEach(index, first, last, ONE))
        if law.ranges and kind_of(assumptions, base_of(law.takes.variable)):
            inner = at_any(inner, law.takes)
        total = summed(own_values(law.density.args[0]), restricted(law.formula, law.support), scope)
        hint = "" if law.support else "; give its range beside it"
        try:
            value = summed_out(total, inner)[-1].after
        except Diverges:
            raise ModelError(
                f"{law.statement} is not a density: its total diverges{hint}"
            ) from None
        except (Refusal, Undecided):
            value = total
        if value is total or not agree(value, ONE, inner):
            if value is not total and _is_not_one(value, law, inner):
                raise ModelError(f"{law.statement} is not a density: its total is {value}, not 1")
            found.append(law.for_each(equal(total, ONE)))
    return *found, *claimed_constraints(assumptions)


def _is_not_one(value: Term, law: StatedLaw, scope: Scope) -> bool:
    """A total that changes with a continuous parent cannot be 1 at all its values."""
    parents = [item for item in law.density.given if isinstance(item, Takes)]
    real = [p.value for p in parents if kind_of(scope.assumptions, p.variable) == "continuous"]
    rates = [derivative(value, x, scope) or ZERO for x in real if x.symbols]
    return nonzero(value - 1, scope) or any(nonzero(rate, scope) for rate in rates)
