"""Arithmetic on the integer indices of sequences."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bayesteps.terms import Term, base_of

if TYPE_CHECKING:
    from bayesteps.assumptions.scope import Scope


def index_facts(terms: Iterable[Term]) -> tuple[Term, ...]:
    """What the notation implies of indices: they are integers, and every member named exists."""
    return ()


def at_most(low: Term, high: Term, scope: Scope) -> bool:
    """Whether the facts show that low ≤ high."""
    return low == high


def free_of(term: Term, value: Term, scope: Scope) -> bool:
    """Whether the term is shown not to depend on a symbol, a member or a block."""
    return base_of(value) not in term.symbols
