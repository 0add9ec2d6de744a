"""Whether any distribution has the stated probabilities."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from bayesteps.algebra import holds
from bayesteps.assumptions import Assumptions, Scope
from bayesteps.errors import ModelError
from bayesteps.kernel import Refusal
from bayesteps.kernel.discrete.atoms import is_event
from bayesteps.prover.events.bounds import Bounds
from bayesteps.prover.events.knowledge import Knowledge, Premise
from bayesteps.rules.stated import relations, states_numbers
from bayesteps.terms import ONE, ZERO, Density, Term, densities_in


def check_consistent(scope: Scope) -> None:
    """Raise `ModelError` for a probability outside [0, 1], or assumptions that cannot all hold."""
    if not states_numbers(scope):
        return
    for fact in relations(scope):
        _check_range(fact.statement, scope)
    if not _is_contradictory(scope):
        return
    stated = [fact.statement for fact in relations(scope)]
    culprits = [*scope.assumptions.independences, *stated]
    for statement in culprits[::-1]:
        rest = [other for other in culprits if other is not statement]
        if _is_contradictory(_assuming(rest, scope)):
            culprits = rest
    assumed = scope.assumptions.constraints
    needed = [s for s in culprits if s in scope.facts and s not in assumed]
    listed = "".join(f"\n    {s}" for s in culprits if s not in needed)
    if needed and listed:
        raise ModelError(f"the claim is defined only if {needed[0]}, which these rule out:{listed}")
    raise ModelError(f"no distribution satisfies all of these:{listed or f' {needed[0]}'}")


def _check_range(statement: Term, scope: Scope) -> None:
    for density, value in (statement.args, statement.args[::-1]):
        if statement.head == "=" and isinstance(density, Density) and Density not in value.kinds:
            mass = all(is_event(item, scope) for item in density.targets)
            if holds(value < ZERO, scope) or mass and holds(value > ONE, scope):
                raise ModelError(f"{statement} is not a probability: it is outside [0, 1]")


def _assuming(statements: list[Term], scope: Scope) -> Scope:
    old = scope.assumptions
    assumptions = Assumptions((*old.facts, *old.kinds, *statements), old.implied)
    return Scope(assumptions, assumptions.facts + assumptions.constraints)


def _is_contradictory(scope: Scope) -> bool:
    waiting = list(relations(scope))
    while waiting:
        statement = waiting.pop().statement
        with suppress(Refusal):  # too many events to tell
            knowledge = Knowledge(scope, densities_in(statement)[0], [statement])
            waiting = [fact for fact in waiting if fact not in knowledge.facts]
            if not knowledge.live or not _is_feasible(knowledge):
                return True
    return False


def _is_feasible(knowledge: Knowledge) -> bool:
    """Whether there are masses for the rows, among them some that make each strict one positive."""
    premises = Bounds(knowledge).premises
    program = knowledge.program(premises, knowledge.indicator(knowledge.atoms.everything))
    if not program.feasible:
        return False
    points: list[dict[int, Fraction]] = []
    for weights in map(knowledge.on_live, _positive(premises, knowledge)):
        if not any(sum(weights[at] * mass for at, mass in point.items()) > 0 for point in points):
            best = program.maximum(weights)
            if not best or best.value <= 0:
                return False
            points.append(best.point)
    return True


def _positive(premises: list[Premise], knowledge: Knowledge) -> Iterator[list[Fraction]]:
    """A condition without mass makes its probabilities zero, so P(A | C) = 1/2 gives C some."""
    for _, row, weights in premises:
        at_zero = row.constant if isinstance(row.constant, Fraction) else 0
        if row.relation == ">" and at_zero <= 0:
            yield weights
        elif at_zero < 0 or at_zero and row.relation == "=":
            yield knowledge.indicator(knowledge.mask(row.condition.targets))
