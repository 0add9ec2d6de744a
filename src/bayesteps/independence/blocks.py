"""Blocks cut into pieces, so that a proof may treat each piece as one variable."""

from collections.abc import Collection, Iterable
from itertools import permutations
from typing import NamedTuple

from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Bounds, Index, Span, bounds_of
from bayesteps.independence.cells import Part, cuts_of
from bayesteps.terms import Block, Indexed, Member, Takes, Term, base_of, subject


class Run(NamedTuple):
    """Consecutive members of a `sequence`: a random one, with the symbol for its values if any."""

    sequence: tuple[Term, ...]
    span: Span


def run_of(item: Term) -> Run | None:
    """None unless it is a member or a block, or an argument whose value has the same indices."""
    parts = item.args if isinstance(item, Takes) else (item,)
    if not all(type(p) is type(parts[0]) and p.args[1:] == parts[0].args[1:] for p in parts):
        return None
    span = Span.of(parts[0].first, parts[0].last) if isinstance(parts[0], Indexed) else None
    return None if span is None else Run(tuple(map(base_of, parts)), span)


def over(item: Term, span: Span) -> Term:
    """The same sequence, and the same sequence of values, at other indices."""
    if isinstance(item, Takes):
        return item.with_args(over(item.variable, span), over(item.value, span))
    first, last = span.first.term(), span.last.term()
    if (first, last) == (item.args[1], item.args[-1]) and (first != last or type(item) is Member):
        return item
    return Member(item.args[0], first) if first == last else Block(item.args[0], first, last)


def pieces(items: Iterable[Term], scope: Scope) -> dict[Term, tuple[Term, ...]]:
    """Each item as pieces in order: a block is cut wherever another item of its sequence ends.

    A piece may be empty, and is left out if it is shown to be. A block is cut only at indices that
    are shown to lie in it, so pieces whose order is unknown may overlap.
    """
    found: dict[Term, tuple[Term, ...]] = {item: (item,) for item in items}
    cuts: dict[Term, set[Index]] = {}
    for item in found:
        if run := run_of(subject(item)):
            cuts.setdefault(run.sequence[0], set()).update(cuts_of([Part("", run.span)]))
    for item in found:
        if isinstance(subject(item), Block) and (run := run_of(item)):
            parts = _cut(run.span, cuts[run.sequence[0]], bounds_of(scope))
            found[item] = tuple(over(item, part) for part in parts)
    return found


def _cut(span: Span, cuts: Iterable[Index], bounds: Bounds) -> list[Span]:
    parts = [span]
    for cut in sorted(cuts, reverse=True):  # symbolic cuts first: they are what a claim is about
        for position, (first, last) in enumerate(parts):
            if bounds.at_most(first, cut) and bounds.at_most(cut, last.shifted(1)):
                parts[position : position + 1] = Span(first, cut.shifted(-1)), Span(cut, last)
                break
    return [part for part in parts if not bounds.empty(part)]


def among(items: Iterable[Term], others: Collection[Term], scope: Scope) -> bool:
    """Whether every item is one of the others, or has all its members in them."""
    runs = [run for other in others if (run := run_of(other)) is not None]
    return all(
        (run := run_of(item)) is not None
        and bounds_of(scope).covered(run.span, [r.span for r in runs if r.sequence == run.sequence])
        for item in items
        if item not in others
    )


def joined(items: Iterable[Term], scope: Scope) -> list[Term]:
    """The items, with members and blocks that adjoin made into one."""
    found, bounds = list(items), bounds_of(scope)
    runs = [(item, run) for item in found if (run := run_of(item)) is not None]
    runs = [
        (i, run) for i, run in runs if bounds.at_most(run.span.first.shifted(-1), run.span.last)
    ]
    for (one, a), (other, b) in permutations(runs, 2):
        if a.sequence == b.sequence and a.span.last.shifted(1) == b.span.first:
            whole = over(one, Span(a.span.first, b.span.last))
            return joined(dict.fromkeys(whole if i in (one, other) else i for i in found), scope)
    return found
