"""Answers that hold only under conditions which the author did not assume."""

from collections.abc import Callable, Set
from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.assumptions import core
from bayesteps.closed_form.lines import Provided
from bayesteps.kernel import quantifiers
from bayesteps.kernel.calculus.supports import excluded, shown, supposing
from bayesteps.proof import Proof, Undecided
from bayesteps.semantics.numerical import witness
from bayesteps.terms import Density, Message, Term, Where, all_of

MOST_CONDITIONS = 6  # times that a query is tried again under further conditions


def with_provisos(attempt: Callable[..., Proof], scope: Scope, free: Set[Term]) -> Proof:
    """`attempt(*conditions)`, with the conditions on free symbols that it asks for beside it."""
    conditions: list[Term] = []
    for _ in range(MOST_CONDITIONS):
        try:
            proof = attempt(*conditions)
        except Provided as failure:
            new = [c for c in failure.conditions if c not in conditions and _is_fair(c, free)]
            if not new or any(excluded(supposing(scope, *conditions), c) for c in new):
                raise
            conditions = _without_repeats([*conditions, new[0]], scope)
            continue
        if not conditions:
            return proof
        plain = [fact for fact in (*scope.facts, *conditions) if Density not in fact.kinds]
        if not witness(Scope.of(plain)):  # or the answer might be true of nothing
            raise Provided(proof.start, conditions)
        statement = Where(proof.fact.statement, all_of(conditions))
        return replace(proof, fact=quantifiers.generalization(statement, scope, proof.fact))
    raise Undecided(Message("there is a closed form only under many conditions"))


def _is_fair(condition: Term, free: Set[Term]) -> bool:
    """Whether an author could have assumed it: an inequality between the data and parameters."""
    inequality = core(condition).head in ("<", "≤", ">", "≥", "≠", "≻")
    return inequality and bool(condition.symbols) and condition.symbols <= free


def _without_repeats(conditions: list[Term], scope: Scope) -> list[Term]:
    """Leave out any earlier condition that follows from the others."""
    for condition in conditions[:-1]:
        others = [other for other in conditions if other != condition]
        if shown(supposing(scope, *others), condition):
            conditions = others
    return conditions
