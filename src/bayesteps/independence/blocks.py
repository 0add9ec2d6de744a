"""Blocks cut into pieces, so that a proof may treat each piece as one variable."""

from collections.abc import Iterable

from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Bounds, Index, Span, bounds_of
from bayesteps.terms import Block, Indexed, Member, Takes, Term, subject


def span_of(item: Term) -> Span | None:
    """The indices of a member or block, or of an argument whose value has the same ones."""
    variable = subject(item)
    if not isinstance(variable, Indexed):
        return None
    if isinstance(item, Takes) and isinstance(variable, Block):
        value = item.value
        if not isinstance(value, Block) or value.args[1:] != variable.args[1:]:
            return None
    return Span.of(variable.first, variable.last)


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
    spans = {item: span_of(item) for item in items}
    cuts: dict[Term, dict[Index, None]] = {}
    for item, span in spans.items():
        if span is not None:
            ends = dict.fromkeys([span.first, span.last.shifted(1)])
            cuts.setdefault(subject(item).args[0], {}).update(ends)
    found: dict[Term, tuple[Term, ...]] = {}
    for item, span in spans.items():
        if span is None or not isinstance(subject(item), Block):
            found[item] = (item,)
        else:
            parts = _cut(span, cuts[subject(item).args[0]], bounds_of(scope))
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
