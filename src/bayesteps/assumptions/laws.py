"""Model statements and densities by formula."""

from bayesteps.assumptions.assumptions import Assumptions
from bayesteps.terms import Takes, Term


def law_facts(assumptions: Assumptions, claims: tuple[Term, ...]) -> tuple[Term, ...]:
    """What the laws imply of the free symbols: constraints, and values within their supports."""
    return ()


def range_of(assumptions: Assumptions, takes: Takes) -> tuple[Term, ...]:
    """What holds of a value that a sum, an integral or a maximum runs over."""
    return ()
