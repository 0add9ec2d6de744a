"""Which events are known to have mass.

Mass passes from an event to any part of it, and from two events to their meet when they are
independent given what they share.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bayesteps.assumptions import Scope, remembered
from bayesteps.independence import certificate, pieces
from bayesteps.independence.blocks import among
from bayesteps.terms import (
    ZERO,
    Abbreviation,
    Block,
    Call,
    Density,
    Every,
    Group,
    Implies,
    Independent,
    Minus,
    Number,
    Or,
    Over,
    Plus,
    Power,
    Relation,
    Takes,
    Term,
    Times,
    Total,
    Variable,
    base_of,
    conjuncts,
    subject,
    unfolded,
)
from bayesteps.terms.names import is_value_name

Items = frozenset[Term]


class _Mass(NamedTuple):
    """An event with mass, at whatever values the variables in `any_value` take besides."""

    distribution: str
    items: Items
    any_value: Items = frozenset()


def has_mass(density: Density, scope: Scope) -> bool:
    """Whether the density is shown to be positive."""
    return _has_mass(scope, density.head, _items(density.arguments))


def is_part(part: Term, whole: Term) -> bool:
    """Whether both are densities, and the one has mass wherever the other has."""
    if not (isinstance(part, Density) and isinstance(whole, Density)):
        return False
    return part.head == whole.head and set(part.arguments) <= set(whole.arguments)


def known(scope: Scope) -> tuple[Term, ...]:
    """The facts, with what they imply where a weight is known not to be zero."""
    return _closure(scope)[0]


def is_met(premise: Term, scope: Scope) -> bool:
    """Whether it says that a weight is not zero, and the facts show that."""
    return _is_met(premise, *_closure(scope), scope)


@remembered
def _has_mass(scope: Scope, distribution: str, items: Items) -> bool:
    return _shown(distribution, items, _closure(scope)[1], scope)


@remembered
def _closure(scope: Scope) -> tuple[tuple[Term, ...], list[_Mass]]:
    facts = list(scope.facts)
    masses = [mass for fact in facts for mass in _of_fact(fact)]
    waiting = [fact for fact in facts if isinstance(fact, Implies)]

    def met(premise: Term) -> bool:
        return _is_met(premise, facts, masses, scope)

    while ready := [rule for rule in waiting if all(map(met, conjuncts(rule.premise)))]:
        waiting = [rule for rule in waiting if rule not in ready]
        new = [part for rule in ready for part in conjuncts(rule.conclusion)]
        facts += new
        masses += [mass for fact in new for mass in _of_fact(fact)]
    return tuple(facts), list(dict.fromkeys(masses))


def _is_met(premise: Term, facts: Iterable[Term], masses: list[_Mass], scope: Scope) -> bool:
    return any(_is_nonzero(term, facts, masses, scope) for term in _nonzero_side(premise, "≠"))


def _is_nonzero(term: Term, facts: Iterable[Term], masses: list[_Mass], scope: Scope) -> bool:
    if isinstance(term, Density):
        return _shown(term.head, _items(term.arguments), masses, scope)
    if isinstance(term, Abbreviation) and _is_nonzero(term.meaning, facts, masses, scope):
        return True
    sides = [side for fact in facts for side in _nonzero_side(fact)]
    return any(term in factors(side) for side in sides)


def _nonzero_side(fact: Term, only: str | None = None) -> Iterator[Term]:
    """The term that a comparison with a number keeps away from zero."""
    if not isinstance(fact, Relation) or only and (fact.head, fact.right) != (only, ZERO):
        return
    left, right = fact.args
    for term, bound, above in ((left, right, ">≥"), (right, left, "<≤")):
        strict = bound == ZERO and fact.head in "≠<>"
        if strict or _is_positive_number(bound) and fact.head in above + "=":
            yield term


def _is_positive_number(term: Term) -> bool:
    if isinstance(term, Times | Over):
        return all(map(_is_positive_number, term.args))
    return isinstance(term, Number) and term.value > 0


def factors(term: Term) -> Iterator[Term]:
    """Terms that are not zero if this one is not. Since x/0 = 0, denominators are among them."""
    yield term
    match term:
        case Times() | Over() | Minus() | Call("log" | "abs", _):
            parts = term.args
        case Power(base, Number(value) | Minus(Number(value))) if value:
            parts = (base,)
        case Abbreviation():
            parts = (term.meaning,)
        case _:
            parts = ()
    for part in parts:
        yield from factors(part)


def _items(arguments: Iterable[Term]) -> Items:
    return frozenset([part for item in arguments for part in conjuncts(unfolded(item))])


def _of_term(term: Term) -> Iterator[_Mass]:
    """The events that have mass if the term is not zero."""
    for factor in factors(term) if Density in term.kinds else ():
        if isinstance(factor, Density):
            yield _Mass(factor.head, _items(factor.arguments))
        elif isinstance(factor, Total):  # some term of the sum is not zero
            value = base_of(factor.takes.value)
            for mass in _of_term(factor.body):
                yield mass._replace(
                    items=frozenset(i for i in mass.items if value not in i.symbols)
                )
        elif isinstance(factor, Plus):
            first, *others = [list(_of_term(arg)) for arg in factor.args]
            for mass in first:
                for case in others:
                    shared = [mass.items & m.items for m in case if m.distribution == mass[0]]
                    mass = mass._replace(items=max(shared, key=len, default=frozenset()))
                yield mass


def _of_fact(fact: Term) -> Iterator[_Mass]:
    if Density not in fact.kinds:
        return
    if not isinstance(fact, Every):
        yield from (mass for side in _nonzero_side(fact) for mass in _of_term(side))
        return
    bound = {base_of(value) for value in fact.bound}
    for mass in (*_of_fact(fact.body), *_of_flat(fact)):
        fixed = frozenset(item for item in mass.items if bound.isdisjoint(item.symbols))
        free = frozenset(item.variable for item in fact.over if item in mass.items)
        yield _Mass(mass.distribution, fixed, free)


def _of_flat(fact: Every) -> Iterator[_Mass]:
    """A density that is the same at all values adds up to 1, so it is nowhere zero."""
    match fact.body:
        case Relation("=", Density(_, targets, ()) as density, level) if set(targets) <= set(
            fact.over
        ):
            if level.symbols.isdisjoint(density.symbols):
                yield _Mass(density.head, frozenset(targets))


def _shown(distribution: str, goal: Items, masses: list[_Mass], scope: Scope) -> bool:
    masses = [mass for mass in masses if mass.distribution == distribution]
    if not goal or any(goal <= mass.items for mass in masses):
        return True
    if any(Block in item.kinds for mass in (_Mass("", goal), *masses) for item in mass.items):
        if any(among(goal, mass.items, scope) for mass in masses):
            return True
        cut = pieces(sorted(goal.union(*[mass.items for mass in masses]), key=str), scope)
        goal, *parts = [
            frozenset(piece for item in items for piece in cut[item])
            for items in (goal, *[mass.items for mass in masses])
        ]
        masses = [mass._replace(items=part) for mass, part in zip(masses, parts, strict=True)]
    events = list(dict.fromkeys(_at_values_of(goal, mass) for mass in masses))
    if any(all(_entails(event, item) for item in goal) for event in events):
        return True
    events = [event for event in events if not any(event < other for other in events)]
    if len(events) < 2 or not goal <= frozenset().union(*events):
        return False
    narrowed = list(dict.fromkeys(event & goal for event in events))
    return any(_merged(goal, group, distribution, scope) for group in (narrowed, events))


def _at_values_of(goal: Items, mass: _Mass) -> Items:
    """The event, with each of its free variables at the value that the goal gives it."""
    chosen: dict[Term, Term] = {}
    for item in goal if mass.any_value else ():
        if isinstance(item, Takes) and item.variable in mass.any_value:
            value = base_of(item.value)
            # A number or a parameter need not be among the variable's values.
            if isinstance(value, Variable) and is_value_name(
                value.name, base_of(item.variable).head
            ):
                if item.variable in chosen:
                    return mass.items
                chosen[item.variable] = item
    return mass.items.union(chosen.values())


def _entails(event: Items, item: Term) -> bool:
    cases = item.args if isinstance(item, Or) else ()
    return item in event or any(event.issuperset(conjuncts(case)) for case in cases)


def _merged(goal: Items, events: list[Items], distribution: str, scope: Scope) -> bool:
    """Grow one event by each other that is independent of it given their common part."""
    for grown in sorted(events, key=lambda event: -len(event & goal))[:3]:
        size = -1
        while len(grown) > size:
            size = len(grown)
            for event in events:
                if not event <= grown and _independent(grown, event, distribution, scope):
                    grown |= event
                if goal <= grown:
                    return True
    return False


def _independent(one: Items, other: Items, distribution: str, scope: Scope) -> bool:
    if len({subject(item) for item in one | other}) < len(one | other):
        return False
    groups = [Group(*sorted(part, key=str)) for part in (one - other, other - one, one & other)]
    return certificate(Independent(distribution, *groups), scope) is not None
