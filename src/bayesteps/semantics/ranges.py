"""Where an author means a claim to hold, beyond what was assumed."""

from collections.abc import Iterator
from itertools import permutations

from bayesteps.assumptions import Scope
from bayesteps.terms import And, Density, Integral, Random, Term, Where


def within_ranges(claim: Term, scope: Scope) -> Scope:
    """The scope with the claim's own range, and with the ends of each interval in their order."""
    ordered = [low < high for low, high in _intervals(claim)]
    facts = [
        f for f in ordered if f.symbols and f.symbols <= claim.symbols and Random not in f.kinds
    ]
    return scope.given(*facts, *claim.args[1:] if isinstance(claim, Where) else ())


def _intervals(claim: Term) -> Iterator[tuple[Term, Term]]:
    """Of ∫ from a to b, and of P(a < X ≤ b)."""
    for integral in claim.find(Integral):
        if integral.index not in integral.first.symbols | integral.last.symbols:
            yield integral.first, integral.last
    for density in claim.find(Density) if And in claim.kinds else ():
        for event in density.find(And):
            bounds = [x.args[:: 1 if x.head in "<≤" else -1] for x in _orders(event)]
            yield from ((a, d) for (a, b), (c, d) in permutations(bounds, 2) if b == c)


def _orders(event: Term) -> list[Term]:
    return [part for part in event.args if part.head in ("<", "≤", ">", "≥")]
