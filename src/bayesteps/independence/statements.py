"""Independence statements, and equations that say the same, in terms of parts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from bayesteps.assumptions import Assumptions, remembered
from bayesteps.assumptions.indices import Bounds, Span
from bayesteps.independence.cells import HERE, Part, covered
from bayesteps.terms import (
    ZERO,
    Binder,
    Density,
    Event,
    Every,
    ForEach,
    Group,
    Independent,
    Named,
    Not,
    Random,
    Relation,
    Takes,
    Term,
    base_of,
    conjuncts,
    fraction_parts,
    unfolded,
)


class Stated(NamedTuple):
    """left ⊥ right | given, within the events of the `context`; for each `HERE` in a `plate`."""

    source: Term
    statement: Independent
    left: tuple[Part, ...]
    right: tuple[Part, ...]
    given: tuple[Part, ...]
    context: frozenset[Term]
    plate: Span | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.left + self.right + self.given


def listed(items: Iterable[Term]) -> list[Term]:
    """The items, with intersections taken apart and each event in one spelling."""
    found: list[Term] = []
    for item in items:
        if type(item) in (Random, Takes):
            found.append(item)
            continue
        for part in conjuncts(unfolded(item, Named)):
            fixes = isinstance(part, Relation) and part.head == "=" and Part.of(part.left)
            plain = fixes and Random not in part.args[1].kinds
            found.append(Takes(*part.args, style="equation") if plain else part)
    return found


def is_variable(item: Term) -> bool:
    return isinstance(base_of(item), Random)


def indicator(items: list[Term]) -> Part:
    """The variable that says whether some events all happen, as it does of their complement."""
    while len(items) == 1 and isinstance(items[0], Not):
        items = listed(items[0].args)
    return Part(frozenset(items))


def deciding(item: Term) -> list[Part] | None:
    """The variables whose values settle an item."""
    if isinstance(item, Takes):
        return deciding(item.variable) if Random not in item.value.kinds else None
    if is_variable(item):
        return None if (part := Part.of(item)) is None else [part]
    if isinstance(base_of(item), Event):
        return [indicator([item])]
    if Random not in item.kinds and Event not in item.kinds:
        return []
    if isinstance(item, Binder | Density):
        return None
    found = [deciding(arg) for arg in item.args]
    return None if None in found else [part for parts in found for part in parts or ()]


def is_value(item: Term) -> bool:
    """Whether it fixes the variables that settle it, so that to be given it is to be given them."""
    event = item.operand if isinstance(item, Not) else item
    return isinstance(item, Takes) or is_variable(item) or isinstance(base_of(event), Event)


@remembered
def stated_independences(assumptions: Assumptions) -> tuple[Stated, ...]:
    found: list[Stated | None] = []
    for source in assumptions.independences + assumptions.constraints:
        looped = isinstance(source, ForEach)
        inner = source.body if isinstance(source, ForEach) else source
        plate = Span.of(source.args[1], source.args[2]) if looped else None
        if looped and plate is None:
            continue
        if not isinstance(inner, Independent):
            bounds = Bounds.of(assumptions.facts) if _may_be_equation(inner) else None
            if bounds is not None and plate is not None:
                bounds = _inside(bounds, source)
            inner = None if bounds is None else _of_equation(inner, bounds)
        if isinstance(inner, Independent):
            found.append(_stated(source, inner, plate))
    return tuple(stated for stated in found if stated is not None)


def _inside(bounds: Bounds, source: Term) -> Bounds:
    """The bounds within a range. A symbol outside it with the name of its index hides them all."""
    index, first, last = source.args[:3]
    if any(row.slope(index.head) for rows in (bounds.rows, *bounds.choices) for row in rows):
        bounds = Bounds()
    low, high = Span.of(first, index), Span.of(index, last)
    if low is None or high is None or index in first.symbols | last.symbols:
        return bounds
    return bounds.given(low.first.at_most(low.last), high.first.at_most(high.last))


def _stated(source: Term, statement: Independent, plate: Span | None) -> Stated | None:
    left, right, given = (listed(side.args) for side in statement.args)
    context = frozenset(item for item in given if not is_variable(item))
    sides: list[tuple[Part, ...]] = []
    for side in left, right, [item for item in given if is_variable(item)]:
        parts = (
            [Part.of(item) for item in side] if all(map(is_variable, side)) else [indicator(side)]
        )
        if None in parts:
            return None
        sides.append(tuple(part for part in parts if part is not None))
    if plate is not None:
        index = source.args[0]
        events = [item for item in left + right + given if not is_variable(item)]
        if events or index in source.args[1].symbols | source.args[2].symbols:
            return None
        sides = [tuple(part.at(index.head, HERE) for part in side) for side in sides]
    return Stated(source, statement, sides[0], sides[1], sides[2], context, plate)


def _may_be_equation(statement: Term) -> bool:
    inner = statement.body if isinstance(statement, Every) else statement
    return inner.head == "=" and all(Density in side.kinds for side in inner.args)


def _of_equation(statement: Term, bounds: Bounds) -> Independent | None:
    """From p(a | b, c) = p(a | c) or p(a, b | c) = p(a | c) p(b | c), also multiplied out."""
    generic = statement.over if isinstance(statement, Every) else ()
    equation = unfolded(statement.args[-1] if generic else statement, Named)
    (a, b), (c, d) = map(fraction_parts, equation.args)
    sides = [a + d, c + b]
    densities = [factor for side in sides for factor in side if isinstance(factor, Density)]
    if len(densities) < sum(map(len, sides)) or len({d.head for d in densities}) > 1:
        return None
    items = list(dict.fromkeys(item for d in densities for item in listed(d.arguments)))
    # An argument stands for its variable if it takes every value, whatever the others take.
    symbols = {(base_of(item.variable), base_of(item.value)) for item in generic}
    bound = {value for _, value in symbols}
    one_each = len(symbols) == len(bound) == len({variable for variable, _ in symbols})
    subjects: dict[Term, Term] = {}
    for item in items:
        if isinstance(item, Takes) and item in generic:
            matched = item.variable.args[1:] == item.value.args[1:]
            if not (one_each and matched and bound.isdisjoint(item.variable.symbols)):
                return None
            subjects[item] = item.variable
        elif not bound.isdisjoint(item.symbols):
            return None
    split = iter(
        [[[subjects.get(i, i) for i in listed(g.args)] for g in d.args] for d in densities]
    )
    one, other = ([next(split) for _ in side] for side in sides)
    found = _triple(one, other, bounds) or _triple(other, one, bounds)
    return None if found is None else Independent(densities[0].head, *[Group(*s) for s in found])


def _triple(
    one: list[list[list[Term]]], other: list[list[list[Term]]], bounds: Bounds
) -> tuple[list[Term], list[Term], list[Term]] | None:
    def without(items: list[Term], dropped: list[Term]) -> list[Term]:
        return [item for item in items if item not in dropped]

    match one, other:
        case [[a, whole]], [[same, c]] if set(a) == set(same):
            parts = [part for item in whole if (part := Part.of(item)) is not None]
            extra = [Part.of(item) for item in without(c, whole)]
            if all(part is not None and covered(part, parts, bounds) for part in extra):
                return a, without(whole, c), c
        case [[ab, c]], [[a, given], [b, also]] if set(c) == set(given) == set(also):
            if set(ab) == {*a, *b} and not set(a) & set(b):
                return a, b, c
        case [[abc, []], [c, []]] | [[c, []], [abc, []]], [[ac, []], [bc, []]]:
            abc, c = sorted([abc, c], key=len, reverse=True)
            if set(abc) == {*ac, *bc} and set(c) == set(ac) & set(bc):
                return without(ac, c), without(bc, c), c
    return None


@remembered
def positive_joints(assumptions: Assumptions) -> tuple[tuple[Term, str, tuple[Part, ...]], ...]:
    """The statements that a joint density is nowhere zero, each with its distribution and parts."""
    found = []
    for source in assumptions.constraints:
        relation = source.args[-1]
        if not (isinstance(source, Every) and isinstance(relation, Relation)):
            continue
        joint, zero = relation.args[:: 1 if relation.head in ">≠" else -1]
        if relation.head in "<>≠" and zero == ZERO and isinstance(joint, Density):
            values = {base_of(item.value) for item in source.over}
            parts = [Part.of(item.variable) for item in source.over]
            distinct = len(values) == len({base_of(item.variable) for item in source.over})
            matched = all(item.variable.args[1:] == item.value.args[1:] for item in source.over)
            whole = set(joint.arguments) == set(source.over) and not joint.given
            if distinct and matched and whole:
                found.append((source, joint.head, tuple(p for p in parts if p is not None)))
    return tuple(found)
