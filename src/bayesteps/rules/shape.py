"""A key that is the same for terms that differ only in order, notation and bound names."""

from collections.abc import Hashable, Iterable

from bayesteps.terms import (
    Density,
    Over,
    Plus,
    Ranged,
    Takes,
    Term,
    Times,
    Total,
    fraction_parts,
)

Names = dict[Term, Hashable]


def shape(term: Term, names: Names | None = None) -> Hashable:
    names = names or {}
    if names and term in names:
        return names[term]
    if not term.args or not names and isinstance(term, Takes):
        return term
    if isinstance(term, Density):
        targets, given = [frozenset([shape(item, names) for item in g.args]) for g in term.args]
        return term.head, targets, given
    if isinstance(term, Times | Over):
        above, below = fraction_parts(term)
        if len(above) == 1 and not below:
            return shape(above[0], names)
        return _bag(above, names), _bag(below, names)
    if isinstance(term, Plus):
        return Plus, _bag(term.args, names)
    if isinstance(term, Total):
        over, body = summed(term)
        inner = {**names, **{item.value: _bound(item.variable, names) for item in over}}
        return Total, frozenset(item.variable for item in over), shape(body, inner)
    if isinstance(term, Ranged):
        names = {**names, term.index: _bound(None, names)}
    return type(term), term.head, *[shape(arg, names) for arg in term.args]


def _bag(terms: Iterable[Term], names: Names) -> Hashable:
    counts: dict[Hashable, int] = {}
    for term in terms:
        key = shape(term, names)
        counts[key] = counts.get(key, 0) + 1
    return frozenset(counts.items())


def _bound(variable: Term | None, names: Names) -> Hashable:
    depth = 0
    while (variable, depth) in names.values():
        depth += 1
    return variable, depth


def summed(term: Term) -> tuple[tuple[Takes, ...], Term]:
    """The variables of directly nested sums, and the summand."""
    over: list[Takes] = []
    while isinstance(term, Total):
        if any(term.takes.variable == o.variable or term.takes.value == o.value for o in over):
            break
        over.append(term.takes)
        term = term.body
    return tuple(over), term
