"""Sums and products whose ranges differ: shifted, and split at each other's ends."""

from collections.abc import Callable, Iterator

from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Index, Span, bounds_of
from bayesteps.independence.blocks import joined
from bayesteps.kernel import Fact
from bayesteps.kernel.abstract import sequences
from bayesteps.proof import Step, backwards, end_of
from bayesteps.prover.search import condensed
from bayesteps.prover.sequences.blocks import Planner, by_pieces
from bayesteps.rules import unfold
from bayesteps.rules.rule import Move, Place, first_accepted, places, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    ONE,
    ZERO,
    Group,
    Member,
    Message,
    Named,
    Optimum,
    Plus,
    Product,
    Sum,
    Term,
    Times,
    equal,
    times,
)

_MOST_STEPS = 12


def by_ranges(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """Bring both sides to the same ranges, and leave the rest to the planner."""
    sides, steps = list(claim.args[:2]), (list[Step](), list[Step]())
    for _ in range(_MOST_STEPS):
        if shape(sides[0]) == shape(sides[1]):
            break
        found = [list(places(side, scope)) for side in sides]
        ranges = [p.term for side in found for p in side if isinstance(p.term, Sum | Product)]
        moves = (
            (at, m) for kind in _KINDS for at in (0, 1) for p in found[at] for m in kind(p, ranges)
        )
        at, step = next(((at, s) for at, m in moves if (s := first_accepted([m]))), (0, None))
        if step is None:
            break
        steps[at].append(step)
        sides[at] = step.after
    down, up = (condensed(side, scope) for side in steps)
    if not (down or up):
        return ()
    return met(claim, down, up, scope, planner)


def met(
    claim: Term, down: list[Step], up: list[Step], scope: Scope, planner: Planner
) -> tuple[Step, ...]:
    """The steps from each side, joined by the planner unless they meet."""
    left, right = end_of(claim.args[0], down), end_of(claim.args[1], up)
    if not (down or up) or claim.head != "=" or shape(left) != shape(right):
        between = by_pieces(claim.with_args(left, right, *claim.args[2:]), scope, planner)
        return (*down, *between, *backwards(up))
    if up:
        return (*down, *backwards([*up[:-1], restated(up[-1], up[-1].before, left, scope)]))
    return (*down[:-1], restated(down[-1], down[-1].before, right, scope))


def _move(
    place: Place, result: Term, check: Callable[..., Fact], reason: Message, *evidence: Term
) -> Move:
    def step() -> Step:
        fact = check(equal(place.term, result), place.scope, *evidence)
        return Step(fact, fact.primitive, reason)

    return Move(place, result, step)


def _distributions(place: Place, _: list[Sum | Product]) -> Iterator[Move]:
    if (result := sequences.distributed(place.term)) is not None:
        reason = Message("each factor holds one of the summed values")
        yield _move(place, result, sequences.distribution, reason)


def _shifts(place: Place, ranges: list[Sum | Product]) -> Iterator[Move]:
    """Let the index be that of the first member named, unless another range is the same already."""
    if not isinstance(whole := place.term, Sum | Product):
        return
    index, first, last, body = whole.args
    members = [node for node in body.walk() if type(node) is Member and index in node.symbols]
    own = Index.of(members[0].args[1]) if members else None
    if own is None or members[0].args[1] == index or abs(slope := own.slope(index.head)) != 1:
        return
    offset = own.at({index.head: Index()}).term()
    old = index - offset if slope == 1 else offset - index
    ends = [sequences.term_at(own.term(), index, end) for end in (first, last)[::slope]]
    result = whole.with_args(index, *ends, sequences.term_at(body, index, old))
    if sum(other.args[1:3] == (first, last) for other in ranges) < len(ranges):
        reason = Message("shift the index") if slope == 1 else Message("reverse the range")
        yield _move(place, result, sequences.reindexing, reason, old)


def _splits(place: Place, ranges: list[Sum | Product]) -> Iterator[Move]:
    if not isinstance(whole := place.term, Sum | Product):
        return
    index, first, last, body = whole.args
    span, bounds = Span.of(first, last), bounds_of(place.scope)
    if span is None:
        return
    operation, unit = (Plus, ZERO) if isinstance(whole, Sum) else (Times, ONE)
    if bounds.empty(span):
        yield _move(place, unit, sequences.splitting, Message("the range is empty"))
        return
    spans = [found for other in ranges if (found := Span.of(other.first, other.last))]
    for stop in [end for other in spans for end in (other.last, other.first.shifted(-1))]:
        parts = Span(span.first, stop), Span(stop.shifted(1), span.last)
        inside = all(bounds.at_most(a.shifted(-1), b) for a, b in parts)
        if inside and not any(map(bounds.empty, parts)):
            terms = [
                sequences.term_at(body, index, a.term())
                if a == b
                else whole.with_args(index, a.term(), b.term(), body)
                for a, b in parts
            ]
            reason = Message("split the range after {0}", equal(index, stop.term()))
            yield _move(place, operation(*terms), sequences.splitting, reason, stop.term())


def _maxima(place: Place, _: list[Sum | Product]) -> Iterator[Move]:
    if place.path or Optimum not in place.term.kinds:
        return
    if Named in place.term.kinds:
        yield from unfold.forward(place)
    elif (found := sequences.as_one_maximum(place.term, place.scope)) and found[0]:
        result = Optimum("max", Group(*joined(found[0], place.scope)), Group(), times(*found[1]))
        if result != place.term:
            reason = Message("maximize over one variable at a time")
            yield _move(place, result, sequences.maxima, reason)


_KINDS = (_maxima, _distributions, _shifts, _splits)
