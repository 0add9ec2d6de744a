"""The conditions that a reader is shown: those that say something."""

from collections.abc import Iterable

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope
from bayesteps.kernel.quantifiers import supposing
from bayesteps.prover.joints import without_sums
from bayesteps.terms import ZERO, Density, Named, Relation, Term, Total


def shown_conditions(conditions: Iterable[Term], scope: Scope) -> tuple[Term, ...]:
    """Leave out what another condition implies, and what was assumed or always holds."""
    stated = tuple(conditions)
    conditions = tuple(dict.fromkeys(_plainly(condition, scope) for condition in stated))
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


def set_aside(conditions: Iterable[Term], scope: Scope) -> list[Term]:
    """The facts of the scope, but for those conditions that were not also assumed."""
    optional = set(conditions).difference(scope.assumptions.facts, scope.assumptions.constraints)
    return [fact for fact in scope.facts if fact not in optional]


def _plainly(condition: Term, scope: Scope) -> Term:
    """p(x) > 0 for ∫ p(x | y) p(y) dy ≠ 0."""
    if isinstance(condition, Relation) and condition.right == ZERO and condition.head in "≠>":
        steps = without_sums(condition.left, scope) if condition.kinds & {Total, Named} else []
        if steps and isinstance(steps[-1].after, Density):
            return steps[-1].after > ZERO
    return condition


def _event(condition: Term) -> frozenset[object] | None:
    match condition:
        case Relation(">", Density() as density, right) if right == ZERO:
            return frozenset([density.head, *density.arguments])
    return None


def _always(condition: Term, scope: Scope) -> bool:
    while (inner := supposing(condition, scope)) is not None:
        condition, scope = inner
    return holds(condition, scope)
