"""Quick trials of a claim at generic values. They show where it fails, and prove nothing."""

from collections.abc import Callable, Iterator
from itertools import chain

from bayesteps.assumptions import Scope
from bayesteps.semantics import numerical, tables
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.semantics.screen import Screen
from bayesteps.terms import Term

BUDGET = 5_000  # units of work, of a few microseconds each


def trials(claim: Term, scope: Scope, budget: int = BUDGET) -> Iterator[bool]:
    """Whether the claim holds, in one world after another that meets the assumptions."""
    return (failure is None for failure in failures(claim, scope, budget))


def failures(
    claim: Term, scope: Scope, budget: int = BUDGET
) -> Iterator[Callable[[float], Screen] | None]:
    """None for a trial that is passed. A failed one gives a screen, for a budget of its own."""
    return chain(tables.failures(claim, scope, budget), numerical.failures(claim, scope, budget))


def counterexample(claim: Term, scope: Scope) -> Counterexample | None:
    """Small values at which it fails, where any function that is not defined is arbitrary."""
    found = tables.refute(claim, scope, functions=True)
    return found or numerical.refute(claim, scope, functions=True)
