"""Dropping conditions that do not matter, and adding them to make a chain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bayesteps.assumptions import Scope, remembered
from bayesteps.errors import RuleError
from bayesteps.independence import certificate
from bayesteps.kernel.abstract import densities
from bayesteps.kernel.abstract.densities import needed_independence
from bayesteps.proof import Step, backwards, folded, scope_at, within
from bayesteps.rules.factors import Factor, Factors, chosen, listed, united, without
from bayesteps.rules.rule import Move, Place, Rule, contraction, places, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Density,
    Message,
    Takes,
    Term,
    Times,
    Variable,
    base_of,
    densities_in,
    equal,
    flattened,
    subject,
    variable_of,
)

_MOST_REASONS = 2  # in one margin note
_MOST_FACTORS = 8  # for trying parts of a product as chains


def irrelevant(whole: Density, part: Density, scope: Scope) -> bool:
    """Whether the targets of `part` are independent of what `whole` has besides."""
    if len(set(map(subject, whole.arguments))) < len(whole.arguments):
        return False
    return certificate(needed_independence(whole, part), scope) is not None


def assumes_independence(scope: Scope) -> bool:
    assumptions = scope.assumptions
    return bool(assumptions.independences or assumptions.constraints or assumptions.laws)


def blanket(density: Density, scope: Scope) -> Density:
    """The density without the conditions that it can be shown not to need."""
    needless = _needless(scope, density)
    return density.of(density.targets, without(density.given, needless)) if needless else density


@remembered
def _needless(scope: Scope, density: Density) -> tuple[Term, ...]:
    found: tuple[Term, ...] = ()
    for item in reversed(density.given):
        shorter = density.of(density.targets, without(density.given, (*found, item)))
        found += (item,) * irrelevant(density, shorter, scope)
    return found


def together(steps: list[Step], scope: Scope) -> Step:
    """Several uses of one rule as one line."""
    return folded(steps, scope, steps[0].rule, together_reason(steps))


def _is_trivial(reason: object) -> bool:
    """Whether it only regroups variables, which goes without saying beside another reason."""
    if isinstance(reason, Message) and reason.template == "{0}; {1}":
        return all(map(_is_trivial, reason.parts))
    return isinstance(reason, Message) and reason.template == "since {0} holds trivially"


def together_reason(steps: Sequence[Step]) -> Message:
    reasons = tuple(dict.fromkeys(step.reason for step in steps))
    reasons = tuple(reason for reason in reasons if not _is_trivial(reason)) or reasons
    if len(reasons) > _MOST_REASONS and steps[0].rule == independence.name:
        reasons = (Message("the independences of the model"),)
    reason = reasons[0]
    for other in reasons[1:]:
        reason = Message("{0}; {1}", reason, other)
    return reason


class Independence(Rule):
    """p(a | b, c) = p(a | c), and p(a, b | c) = p(a | c) p(b | c), where a ⊥ b | c.

    It drops every condition that it can, or those in `drop`. `add` brings conditions in.
    """

    name, reason = "independence", Message("independence")

    def link(self, whole: Density, result: Term, scope: Scope) -> Step:
        fact = densities.independence(equal(whole, result), scope)
        part = result.args[0] if isinstance(result, Times) else result
        assert isinstance(part, Density)
        found = certificate(needed_independence(whole, part), scope)
        return replace(self.line(fact), reason=found.reason if found else self.reason)

    def reconditioned(self, old: Density, new: Density, scope: Scope) -> Step:
        """One density as another with the same targets."""
        if set(new.given) <= set(old.given):
            return self.link(old, new, scope)
        if set(old.given) <= set(new.given):
            return backwards([self.link(new, old, scope)])[0]
        middle = _between(old, new, scope) or old.of(old.targets, united(old.given, new.given))
        steps = [self.reconditioned(old, middle, scope), self.reconditioned(middle, new, scope)]
        return together(steps, scope)

    def forward(
        self, place: Place, drop: object = None, add: object = None, **_: Any
    ) -> Iterator[Move]:
        if not isinstance(old := place.term, Density):
            return
        if drop is None and add is None:
            new = blanket(old, place.outer)
            yield from self._splits(place, old) if new is old else [self._change(place, old, new)]
            return
        dropped = () if drop is None else chosen(old.given, drop)
        added = () if add is None else without(map(_argument, listed(add)), old.arguments)
        if (dropped or drop is None) and (added or add is None):
            new = old.of(old.targets, without(old.given, dropped) + added)
            yield self._change(place, old, new)

    def _change(self, place: Place, old: Density, new: Density) -> Move:
        return Move(place, new, lambda: self.reconditioned(old, new, place.scope))

    def _splits(self, place: Place, joint: Density) -> Iterator[Move]:
        for item in joint.targets if len(joint.targets) > 1 else ():
            part = joint.of([item], joint.given)
            if irrelevant(joint, part, place.outer):
                result = Times(part, joint.of(without(joint.targets, [item]), joint.given))
                yield Move(place, result, partial(self.link, joint, result, place.scope))

    def backward(self, place: Place) -> Iterator[Move]:
        factors = Factors.at(place)
        for here, _ in factors.sides() if factors and len(factors.terms) <= _MOST_FACTORS else ():
            for first, second in ((a, b) for at, a in enumerate(here) for b in here[at + 1 :]):
                one, other = first.density, second.density
                if (one.head, first.given) == (other.head, second.given):
                    joint = one.of(one.targets + other.targets, one.given)
                    if irrelevant(joint, one, place.outer):
                        assert factors
                        result = factors.replacing([second.position], joint, first.position)
                        link = partial(self.link, joint, Times(one, other))
                        yield contraction(place, result, joint, link)

    def shortening(self, place: Place) -> Iterator[Move]:
        if not assumes_independence(place.outer):
            return
        if isinstance(old := place.term, Density):
            for new in _namesakes(old, place.goal):
                if _interchangeable(old, new, place.outer):
                    yield self._change(place, old, new)
                    if (
                        shape(new) == shape(old if place.goal is None else place.goal)
                        and not place.path
                    ):
                        return  # there is no need to look further
            if (new := blanket(old, place.outer)) is not old:
                yield self._change(place, old, new)
        elif factors := Factors.at(place):
            yield from self.backward(place)
            for changes in _paddings(factors, place.outer):
                result = factors.changed(dict(changes))
                yield Move(place, result, partial(self._padded, place, factors, changes))

    def _padded(self, place: Place, factors: Factors, changes: dict[int, Density]) -> Step:
        steps: list[Step] = []
        done: dict[int, Term | None] = {}
        for position, new in changes.items():
            done[position] = new
            after = flattened(factors.changed(done))
            path = next(p.path for p in places(after, place.scope) if p.term is new)
            old = factors.terms[position]
            assert isinstance(old, Density)
            step = self.reconditioned(old, new, scope_at(after, path, place.scope))
            steps.append(within(after, path, step, place.scope))
        result = factors.changed(done)
        return restated(together(steps, place.scope), place.term, result, place.scope)


def _argument(item: Term) -> Term:
    if isinstance(base_of(item), Variable):
        return Takes(variable_of(item), item)
    if item.symbols and not isinstance(item, Takes):
        raise RuleError(f"{item} is neither a variable nor an event")
    return item


def _namesakes(density: Density, goal: Term | None) -> Iterable[Density]:
    """The densities of the goal that have the same targets and other conditions."""
    targets, given = set(density.targets), set(density.given)
    return [
        density.of(density.targets, other.given)
        for other in (densities_in(goal) if goal is not None else ())
        if (other.head, set(other.targets)) == (density.head, targets) and set(other.given) != given
    ]


def _between(one: Density, other: Density, scope: Scope) -> Density | None:
    """A density that both equal: given their common conditions, or given all of them."""
    common = one.of(one.targets, [item for item in one.given if item in other.given])
    if irrelevant(one, common, scope) and irrelevant(other, common, scope):
        return common
    full = one.of(one.targets, united(one.given, other.given))
    return full if irrelevant(full, one, scope) and irrelevant(full, other, scope) else None


def _interchangeable(one: Density, other: Density, scope: Scope) -> bool:
    return _between(one, other, scope) is not None


def _paddings(factors: Factors, scope: Scope) -> Iterator[dict[int, Density]]:
    """Changes of conditions after which some factors join, as a chain or as a quotient."""
    for here, there in factors.sides():
        for joint, part in ((a, b) for a in here for b in there if b.targets < a.targets):
            for moved, fixed in ((part, joint), (joint, part)) if joint.given != part.given else ():
                new = moved.density.of(moved.density.targets, fixed.density.given)
                apart = moved.targets.isdisjoint(fixed.given)
                if apart and _interchangeable(moved.density, new, scope):
                    yield {moved.position: new}
        groups = [tuple(here)]
        if 2 < len(here) <= _MOST_FACTORS:
            items = united(*[f.density.targets for f in here])
            groups += [tuple(f for f in here if x in f.targets | f.given) for x in items]
        for group in dict.fromkeys(groups):
            if len(group) > 1 and (changes := _as_chain(list(group), scope)):
                yield changes


def _as_chain(group: list[Factor], scope: Scope) -> dict[int, Density] | None:
    targets = [item for factor in group for item in factor.density.targets]
    if len(set(targets)) < len(targets) or len({f.density.head for f in group}) > 1:
        return None
    earlier = without(united(*[f.density.given for f in group]), set(targets))
    changes: dict[int, Density] = {}
    while group:
        known = frozenset(earlier)
        for factor in sorted(group, key=lambda f: f.given != known):
            if factor.given == known:
                break
            if factor.given < known:
                density = factor.density
                padded = density.of(density.targets, united(density.given, earlier))
                if irrelevant(padded, density, scope):
                    changes[factor.position] = padded
                    break
        else:
            return None
        group.remove(factor)
        earlier += factor.density.targets
    return changes


independence = Independence()
