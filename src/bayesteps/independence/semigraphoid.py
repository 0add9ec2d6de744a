"""Independences that follow from others. A set of variables is an integer, with a bit for each.

Only triples that no other includes are kept, so symmetry, decomposition and weak union take no
search. `follows` is the trusted check of what `closure` finds.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple


class Triple(NamedTuple):
    """left ⊥ right | given, of disjoint sets."""

    left: int
    right: int
    given: int

    @property
    def whole(self) -> int:
        return self.left | self.right | self.given

    @property
    def turned(self) -> Triple:
        return Triple(self.right, self.left, self.given)

    def includes(self, other: Triple) -> bool:
        """Whether the other follows by symmetry, decomposition and weak union."""
        a, b, c = self
        left, right, given = other
        if c & ~given or given & ~(a | b | c):
            return False
        return not (left & ~a or right & ~b) or not (left & ~b or right & ~a)


class Inference(NamedTuple):
    """A triple that is known from a `source`, or that a rule gives from two `premises`.

    The rule splits the right side into `first` and the rest.
    """

    triple: Triple
    source: Any = None
    rule: str = ""
    first: int = 0
    premises: tuple[Inference, ...] = ()

    def needed(self) -> tuple[Triple, Triple]:
        a, b, c = self.triple
        rest = b & ~self.first
        beside = rest if self.rule == "intersection" else 0
        return Triple(a, b & self.first, c | beside), Triple(a, rest, c | b & self.first)


def follows(inference: Inference, known: Iterable[Inference], positive: Iterable[int]) -> bool:
    """`positive` lists sets of variables whose joint density is nowhere zero."""
    checked, stack = {id(seed) for seed in known}, [inference]
    while stack:
        if id(step := stack.pop()) in checked:
            continue
        checked.add(id(step))
        if len(step.premises) != 2 or not is_sound(step, positive):
            return False
        stack += step.premises
    return True


def is_sound(step: Inference, positive: Iterable[int]) -> bool:
    a, b, c = step.triple
    allowed = step.rule == "contraction" or any(not (a | b | c) & ~whole for whole in positive)
    pairs = zip(step.premises, step.needed(), strict=True)
    return allowed and not (a & b or (a | b) & c) and all(p.triple.includes(t) for p, t in pairs)
