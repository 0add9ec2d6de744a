"""Independences that follow from others. A set of variables is an integer, with a bit for each.

Only triples that no other includes are kept, so symmetry, decomposition and weak union take no
search. `follows` is the trusted check of what the search finds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

MOST_PAIRS = 60_000  # how many pairs of triples one closure may combine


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
        if len(step.premises) != 2 or not _is_sound(step, positive):
            return False
        stack += step.premises
    return True


def _is_sound(step: Inference, positive: Iterable[int]) -> bool:
    a, b, c = step.triple
    allowed = step.rule == "contraction" or any(not (a | b | c) & ~whole for whole in positive)
    pairs = zip(step.premises, step.needed(), strict=True)
    return allowed and not (a & b or (a | b) & c) and all(p.triple.includes(t) for p, t in pairs)


def may_follow(goal: Triple, known: Iterable[Inference]) -> bool:
    """No rule parts two variables that no known triple parts."""
    for bit in bits(goal.left):
        parted = 0
        for (left, right, _), *_ in known:
            parted |= right if bit & left else left if bit & right else 0
        if goal.right & ~parted:
            return False
    return True


def bits(variables: int) -> Iterator[int]:
    while variables:
        yield (bit := variables & -variables)
        variables ^= bit


def closure(known: Iterable[Inference], positive: tuple[int, ...]) -> list[Inference]:
    """What follows, the shortest inferences first, as far as the budget goes."""
    found, pairs = list(known), 0
    strongest = list(found)
    for position, new in enumerate(found):  # the list grows as it is read
        if not any(new is other for other in strongest):
            continue
        for old in found[:position]:
            if (pairs := pairs + 1 + len(strongest) // 16) > MOST_PAIRS:
                return found
            for step in _combined(old, new, positive):
                if not any(other.triple.includes(step.triple) for other in strongest):
                    strongest = [o for o in strongest if not step.triple.includes(o.triple)]
                    strongest.append(step)
                    found.append(step)
    return found


def _combined(one: Inference, other: Inference, positive: tuple[int, ...]) -> Iterator[Inference]:
    """The most that contraction and intersection give from what two triples include."""
    if one.triple.given & ~other.triple.whole or other.triple.given & ~one.triple.whole:
        return
    for premises in (one, other), (other, one):
        p, q = (premise.triple for premise in premises)
        for a, b, c in p, p.turned:
            for d, e, f in q, q.turned:
                left, first = a & d, b & q.whole
                if left and first and (rest := e & ~c & ~first):
                    triple = Triple(left, first | rest, c | a & f)
                    yield Inference(triple, None, "contraction", first, premises)
                for whole in positive:
                    right = first | e & p.whole
                    triple = Triple(left & whole, right & whole, (c | f) & ~right)
                    step = Inference(triple, None, "intersection", first, premises)
                    if (
                        triple.left
                        and first
                        and triple.right & ~first
                        and _is_sound(step, positive)
                    ):
                        yield step
