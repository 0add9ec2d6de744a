"""The conditions that a reader is shown: those that say something."""

from collections.abc import Iterable

from bayesteps.algebra import holds
from bayesteps.assumptions import Assumptions, Scope, core
from bayesteps.assumptions.laws import law_facts, stated_laws
from bayesteps.kernel.quantifiers import supposing
from bayesteps.proof import end_of
from bayesteps.prover.joints import without_sums
from bayesteps.rules.factors import united
from bayesteps.terms import (
    ZERO,
    And,
    Density,
    Every,
    ForEach,
    Implies,
    Named,
    Proportional,
    Relation,
    Term,
    Total,
    conjuncts,
    fraction_parts,
)


def shown_conditions(conditions: Iterable[Term], scope: Scope) -> tuple[Term, ...]:
    """Leave out what another condition implies, and what was assumed or always holds."""
    stated = tuple(map(scope.shapes.invertible, conditions))
    conditions = tuple(dict.fromkeys(c for condition in stated for c in _plainly(condition, scope)))
    events = {c: event for c in conditions if (event := _event(c)) is not None}
    assumed = None
    kept: list[Term] = []
    for condition in conditions:
        if (event := events.get(condition)) is not None:
            if any(event < other for other in events.values()):
                continue
            if scope.assumptions.laws or event in [events.get(other) for other in kept]:
                continue  # the values in a stated model lie in their supports
            if not scope.assumptions.constraints:
                kept.append(condition)
                continue
        assumed = assumed or Scope(scope.assumptions, set_aside(stated, scope))
        if not _always(condition, assumed):
            kept.append(condition)
    return tuple(kept)


def moving_supports(claim: Term, scope: Scope) -> tuple[Term, ...]:
    """p(x | θ) = 1/θ is proved for x ≤ θ only. A bound that a parent sets is easily forgotten."""
    formula = isinstance(core(claim), Relation | Proportional) and core(claim).args[0]
    if not isinstance(formula, Density):
        return ()
    return tuple(
        law.for_each(bound)
        for law in stated_laws(scope.assumptions)
        for bound in (law.support if not (law.partial or law.multivariate) else ())
        if law.for_each(bound).symbols <= formula.symbols and law.for_each(bound) in scope.facts
        if not bound.symbols.isdisjoint(law.density.args[1].symbols - law.takes.symbols)
    )


def set_aside(conditions: Iterable[Term], scope: Scope) -> list[Term]:
    """The facts of the scope, but for those conditions that were not also assumed."""
    given = scope.assumptions
    optional = set(conditions).difference(
        given.facts, given.constraints, law_facts(given, given.claims)
    )
    return [fact for fact in scope.facts if fact not in optional]


def _plainly(condition: Term, scope: Scope) -> list[Term]:
    """The same as positive densities where it can be: p(x) > 0 for ∫ p(x | y) p(y) dy ≠ 0."""
    match condition:
        case Every() | ForEach():
            parts = _plainly(condition.body, scope)
            return [condition.with_args(*condition.args[:-1], part) for part in parts]
        case Implies(premise, conclusion):
            weights = united(*[_plainly(part, scope) for part in conjuncts(premise)])
            known = Scope(Assumptions(), weights)
            parts = [part for part in _plainly(conclusion, scope) if not holds(part, known)]
            guard = weights[0] if len(weights) == 1 else And(*weights)
            return [Implies(guard, part) for part in parts] if weights else parts
        case Relation("≠" | ">", left, right) if right == ZERO:
            steps = without_sums(left, scope) if left.kinds & {Total, Named} else []
            above, below = fraction_parts(end_of(left, steps))
            if all(isinstance(factor, Density) for factor in above + below):
                return [factor > ZERO for factor in above + below]
    return [condition]


def _event(condition: Term) -> frozenset[object] | None:
    match condition:
        case Relation(">", Density() as density, right) if right == ZERO:
            return frozenset([density.head, *density.arguments])
    return None


def _always(condition: Term, scope: Scope) -> bool:
    while (inner := supposing(condition, scope)) is not None:
        condition, scope = inner
    return holds(condition, scope)
