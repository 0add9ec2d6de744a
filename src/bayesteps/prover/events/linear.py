"""Identities and inequalities that are linear in probabilities, derived from additivity."""

from contextlib import suppress
from fractions import Fraction

from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, Refusal
from bayesteps.kernel.discrete.atoms import bits
from bayesteps.kernel.discrete.rows import Row
from bayesteps.proof import Step
from bayesteps.prover.events.bounds import Bounds, cited
from bayesteps.prover.events.knowledge import Knowledge
from bayesteps.rules.cases import parts, signed_sum
from bayesteps.rules.shape import shape
from bayesteps.terms import ZERO, Density, Message, Relation, Term, densities_in, equal

MOST_CELLS = 8  # a line with more disjoint cases explains nothing


def _reason(fact: Fact, otherwise: Message) -> Message:
    return Message("since {0}", cited(fact)) if cited(fact) else otherwise


def identity(claim: Relation, knowledge: Knowledge, scope: Scope) -> list[Step]:
    """Cut the left side into disjoint cases, and gather them into the right side."""
    fact = knowledge.added(claim, scope)
    sides = (claim.left, claim.right)
    with suppress(Refusal):
        cells = _cells(claim, knowledge)
        if cells is not None and not cited(fact) and shape(cells) not in map(shape, sides):
            down, up = [
                knowledge.added(equal(*ends), scope)
                for ends in ((sides[0], cells), (cells, sides[1]))
            ]
            return [
                Step(down, "additivity", Message("split into disjoint cases")),
                Step(up, "additivity", Message("each case is counted as often here")),
            ]
    shown = densities_in(claim)
    plain = Message("disjoint cases add")
    if all(isinstance(side, Density) for side in sides):
        plain = Message("the same event")
    elif len(shown) == 1:
        empty = not knowledge.live & knowledge.mask(shown[0].arguments)
        plain = Message("an impossible event" if empty else "a certain event")
    elif len(shown) == 2:
        plain = Message("the events are disjoint, and one of them occurs")
    return [Step(fact, "additivity", _reason(fact, plain))]


def _cells(claim: Relation, knowledge: Knowledge) -> Term | None:
    """The left side, as a sum over the cases that the events of the claim tell apart."""
    row, side = [Row.of(s, knowledge.scope) for s in (claim, equal(claim.left, ZERO))]
    if row.values or len(row.parts) <= 2:
        return None
    given, weights = row.condition.targets, side.over(knowledge.atoms)
    cells = [within := knowledge.mask(given)]
    for mask in (knowledge.mask(density.targets) for _, density in row.parts):
        cells = [piece for cell in cells for piece in (cell & mask, cell & ~mask) if piece]
    terms = [
        (weight, _probability(cell, within, given, knowledge))
        for cell in cells
        if isinstance(weight := weights[next(bits(cell))], Fraction) and weight
    ]
    return signed_sum(terms) if 1 < len(terms) <= MOST_CELLS else None


def _probability(mask: int, within: int, given: tuple[Term, ...], knowledge: Knowledge) -> Term:
    event = knowledge.described(mask, mask | knowledge.atoms.everything & ~within)
    return knowledge.density(parts([event], knowledge.style), given)


def with_remainder(claim: Relation, knowledge: Knowledge, scope: Scope) -> list[Step]:
    """An inequality whose sides differ by probabilities: name those, and then drop them."""
    fact, row = knowledge.added(claim, scope), Row.of(claim, scope)
    weights = [w for w in row.over(knowledge.atoms) if isinstance(w, Fraction)]
    given = row.condition.targets
    within = knowledge.mask(given) & (knowledge.live if cited(fact) else -1)
    levels = sorted({Fraction(), *[weights[at] for at in bits(within) if at < len(weights)]})
    reason = Message("no probability is negative")
    if row.values or len(weights) < len(knowledge.atoms.atoms) or not 1 < len(levels) <= 4:
        return [Step(fact, "monotonicity", _reason(fact, reason))]
    sign, terms = 1 if claim.head in "≥>" else -1, [(Fraction(1), claim.right)]
    for below, level in zip(levels, levels[1:], strict=False):
        mask = sum(1 << at for at in bits(within) if weights[at] >= level)
        if mask == within:
            return [Step(fact, "monotonicity", _reason(fact, reason))]
        terms.append((sign * (level - below), _probability(mask, within, given, knowledge)))
    exact = signed_sum(terms)
    if shape(exact) == shape(claim.left):
        return [Step(fact, "monotonicity", reason)]
    split = knowledge.added(equal(claim.left, exact), scope)
    dropped = knowledge.added(Relation(claim.head, exact, claim.right), scope)
    return [
        Step(split, "additivity", _reason(split, Message("disjoint cases add"))),
        Step(dropped, "monotonicity", reason),
    ]


def from_premises(claim: Relation, bounds: Bounds) -> list[Step] | None:
    fact = bounds.shown(claim)
    return fact and [Step(fact, "additivity", _reason(fact, Message("disjoint cases add")))]
