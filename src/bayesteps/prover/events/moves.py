"""The ways in which a textbook writes one probability in terms of others."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations, product
from math import prod
from operator import or_
from typing import Any, NamedTuple

from bayesteps.kernel import Fact
from bayesteps.kernel.discrete.atoms import bits, is_variable, variables_in
from bayesteps.kernel.discrete.rows import rational
from bayesteps.prover.events.knowledge import Knowledge, disjoint_families, subjects_in
from bayesteps.rules.cases import Items, overlaps, parts
from bayesteps.rules.factors import without
from bayesteps.terms import (
    Density,
    Event,
    Group,
    Not,
    Or,
    Takes,
    Term,
    Times,
    all_of,
    base_of,
    times,
)

MOST_CASES = 64
LONGEST_UNION = 4  # for inclusion–exclusion
_PRIME = 2**31 - 1


class Goal:
    """P(targets | given). The order of events is notation."""

    __slots__ = ("_key", "given", "targets")

    def __init__(self, targets: Items, given: Items) -> None:
        self.targets, self.given = targets, given
        self._key = frozenset(targets), frozenset(given)

    def __iter__(self) -> Iterator[Items]:
        return iter((self.targets, self.given))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return type(other) is Goal and self._key == other._key


class Move(NamedTuple):
    """goal = Σ sign · Π factors, over `below` if there is one. No factors make 1."""

    rule: str
    terms: tuple[tuple[int | Fraction, tuple[Goal, ...]], ...]
    below: Goal | None = None
    cases: tuple[Items, ...] = ()  # the partition, for a rule that has one
    fact: Fact | None = None  # the equation, if one was assumed

    @property
    def goals(self) -> list[Goal]:
        found = [goal for _, factors in self.terms for goal in factors]
        return [*found, self.below] if self.below else found


def _product(rule: str, *factors: Goal, below: Goal | None = None) -> Move:
    return Move(rule, ((1, factors),), below)


def _reduced(row: list[int], echelon: list[list[int]]) -> list[int]:
    """What is left of a row once the others are taken out, modulo a prime."""
    for other in echelon:
        lead, own = next((a, b) for a, b in zip(other, row, strict=True) if a)
        if own:
            row = [(b * lead - a * own) % _PRIME for a, b in zip(other, row, strict=True)]
    return row


class Moves:
    """The moves from a goal, when the probabilities in `known` are at hand."""

    def __init__(self, knowledge: Knowledge, known: list[Goal]) -> None:
        self.knowledge, self.mask, self.live = knowledge, knowledge.mask, knowledge.possible
        self.known: dict[Hashable, Goal] = {}
        for goal in known:
            self.known.setdefault(self.key(goal), goal)

    def at_hand(self, goal: Goal) -> Move | None:
        """The move to a known probability that is the goal's, or else that of its complement."""
        *values, condition, atoms = self.key(goal)
        if known := self.known.get((*values, condition, atoms)):
            return _product("known", known)
        single = len(goal.targets) == 1 and not values[0]
        if single and (known := self.known.get((*values, condition, condition ^ atoms))):
            return Move("complement", ((1, ()), (-1, (known,))))
        return None

    def key(self, goal: Goal) -> tuple[Any, ...]:
        """The same for two goals that are one probability."""
        values = [frozenset(self._values(items)) for items in goal]
        return *values, self.mask(goal.given), self.mask(goal.targets + goal.given)

    def may_reach(self, goal: Goal) -> bool:
        """False where the known probabilities cannot fix the goal, so that no search is made."""
        knowledge, goals = self.knowledge, (goal, *self.known.values())
        values = self._values(tuple(item for each in goals for side in each for item in side))
        linear = not (values or knowledge.has_independences or self.assumed)
        return not linear or not any(_reduced(self._gradient(goal), self._gradients))

    @cached_property
    def _told(self) -> set[Term]:
        """The events and variables of which anything is known."""
        equations = [f.statement for f in self.knowledge.facts if f.statement.head == "="]
        items = [item for known in self.known.values() for side in known for item in side]
        return subjects_in(Group(*items, *equations))

    def _gradient(self, goal: Goal) -> list[int]:
        """How it changes with the mass of each atom, at masses with no relation among them."""
        masses = {at: pow(7, 5 + at**3, _PRIME) for at in bits(self.live)}
        masks = self.key(goal)[2:]
        below, above = [sum(masses[at] for at in bits(mask & self.live)) for mask in masks]
        return [
            (below * (masks[1] >> at & 1) - above * (masks[0] >> at & 1)) % _PRIME for at in masses
        ]

    @cached_property
    def _gradients(self) -> list[list[int]]:
        rows: list[list[int]] = []
        for goal in self.known.values():
            rows += filter(any, [_reduced(self._gradient(goal), rows)])
        return rows

    def _values(self, items: Items) -> Items:
        return tuple(item for item in items if self.knowledge.event_mask(item) is None)

    def of(self, goal: Goal) -> Iterator[Move]:
        targets, given = goal
        within, inside = self.live & self.mask(given), self.mask(targets)
        if not within & inside:
            yield Move("impossible", ())
        elif not within & ~inside and not self._values(targets):
            yield _product("certain")
        elif (plain := self._plain(goal)) != goal:
            yield _product("same_event", plain)
        elif all(subjects_in(item) <= self._told for item in targets):
            yield from self.assumed.get(goal, ())
            yield from self._by_independence(goal)
            yield from self._by_conditioning(goal)
            yield from self._by_adding(goal)
            yield from self._by_cases(goal)

    @cached_property
    def assumed(self) -> dict[Goal, list[Move]]:
        """Equations that give one probability as a multiple of a product of others."""
        found: dict[Goal, list[Move]] = {}
        for fact in self.knowledge.facts:
            left, right = fact.statement.args
            if fact.statement.head == "=" and isinstance(left, Density) and type(right) is Times:
                factors = tuple(
                    Goal(f.targets, f.given) for f in right.args if isinstance(f, Density)
                )
                weight = rational(times(*[f for f in right.args if not isinstance(f, Density)]))
                if factors and weight:
                    move = Move("assumption", ((weight, factors),), fact=fact)
                    found.setdefault(Goal(left.targets, left.given), []).append(move)
        return found

    def _plain(self, goal: Goal) -> Goal:
        """Without brackets, and without the events that the others imply."""

        def needed(items: Items, beside: Items) -> Items:
            items = parts(items, self.knowledge.style)
            for item in sorted(items, key=lambda item: isinstance(item, Takes)):
                rest = without(items, (item,))
                mask = self.knowledge.event_mask(item)
                if mask is not None and rest and not self.mask(rest + beside) & ~mask:
                    items = rest
            return items

        return Goal(needed(goal.targets, goal.given), needed(goal.given, ()))

    def _by_independence(self, goal: Goal) -> Iterator[Move]:
        targets, given = goal
        if not self.knowledge.has_independences:
            return
        for item in targets[: 1 if len(targets) == 2 else None] if len(targets) > 1 else ():
            if self.knowledge.independence((item,), rest := without(targets, (item,)), given):
                order = [(rest), (item,)] if item not in targets[:-1] else [(item,), rest]
                yield _product("independence", *[Goal(part, given) for part in order])
        kept = [known.given for known in self.known.values() if {*known.given} < {*given}]
        for stay in dict.fromkeys([*kept, *[without(given, (item,)) for item in given]]):
            if self.knowledge.independence(targets, without(given, stay), stay):
                yield _product("independence", Goal(targets, stay))

    def _by_conditioning(self, goal: Goal) -> Iterator[Move]:
        targets, given = goal
        for moved in dict.fromkeys([given, *[(item,) for item in given[::-1]]]) if given else ():
            stay = without(given, moved)
            evidence, prior = Goal(moved, stay), Goal(targets, stay)
            yield _product("definition", self._plain(Goal(targets + moved, stay)), below=evidence)
            yield _product("bayes", Goal(moved, targets + stay), prior, below=evidence)
        for item in targets if len(targets) > 1 else ():
            rest = without(targets, (item,))
            for one, other in [((item,), rest), (rest, (item,))][: len(rest)]:
                yield _product("product_rule", Goal(one, other + given), Goal(other, given))

    def _by_adding(self, goal: Goal) -> Iterator[Move]:
        targets, given = goal
        opposite, style = self.knowledge.opposite, self.knowledge.style
        events = without(targets, self._values(targets))
        for event in events:
            rest = without(targets, (event,))
            whole = (Goal(rest, given),) if rest else ()
            others = [Goal(parts((*rest, opposite(event)), style), given)]
            if not rest or isinstance(event, Not) or self.key(others[0]) in self.known:
                rule = "difference" if rest else "complement"
                yield Move(rule, ((1, whole), (-1, (others[0],))))
            if isinstance(event, Or):
                yield from self._of_union(event, rest, given)
        if len(events) == len(targets) > 1:
            union = Goal((Or(*targets),), given)
            neither = Goal(tuple(map(opposite, targets)), given)
            if len(targets) == 2 and (
                self.key(union) in self.known or self.key(neither) in self.known
            ):
                each = [(1, (Goal((event,), given),)) for event in targets]
                yield Move("inclusion_exclusion", (*each, (-1, (union,))))
            if self.key(other := Goal((Or(*neither.targets),), given)) in self.known:
                yield Move("complement", ((1, ()), (-1, (other,))))

    def _of_union(self, union: Term, rest: Items, given: Items) -> Iterator[Move]:
        style, within = self.knowledge.style, self.live & self.mask(rest + given)
        if not any(within & self.mask(pair) for pair in combinations(union.args, 2)):
            cases = [Goal(parts((event, *rest), style), given) for event in union.args]
            yield Move("additivity", tuple((1, (case,)) for case in cases))
        elif len(union.args) <= LONGEST_UNION:
            terms = [(s, Goal(parts(items + rest), given)) for s, items in overlaps(union, style)]
            kept = [(s, (goal,)) for s, goal in terms if within & self.mask(goal.targets)]
            yield Move("inclusion_exclusion", tuple(kept))

    def _by_cases(self, goal: Goal) -> Iterator[Move]:
        targets, given = goal
        within, inside = self.live & self.mask(given), self.mask(targets)
        for partition in self.partitions:
            cases = tuple(case for case in partition if within & self.mask(case))
            masks = [within & self.mask(case) for case in cases]
            if len(cases) < 2 or reduce(or_, masks) != within:
                continue
            if any({*case} & {*targets, *given} for case in cases):
                continue
            terms = [(Goal(targets, case + given), Goal(case, given)) for case in cases]
            met = [case for case, mask in zip(cases, masks, strict=True) if mask & inside]
            if any(mask & inside and mask & ~inside for mask in masks) or self._values(targets):
                yield Move("total_probability", tuple((1, term) for term in terms), cases=cases)
                split = [(1, (Goal(targets + case, given),)) for case in met]
                yield Move("splitting", tuple(split), cases=cases)
        if not self._values(targets) and (outcomes := self._outcomes(goal)):
            yield Move("additivity", tuple((1, (Goal(case, given),)) for case in outcomes))

    def _outcomes(self, goal: Goal) -> list[Items]:
        """The values of its variables at which an event such as X + Y = 7 occurs."""
        if all(isinstance(item, Takes) or not variables_in(item) for item in goal.targets):
            return []
        variables = variables_in(all_of(goal.targets))
        ranges = [self._values_of.get(variable, []) for variable in variables]
        if prod(map(len, ranges)) > MOST_CASES**2:
            return []
        wanted = self.live & self.mask(goal.targets + goal.given)
        cases = [case for case in product(*ranges) if wanted & self.mask(case)]
        union = reduce(or_, map(self.mask, cases), 0) & self.live & self.mask(goal.given)
        return cases if union == wanted and len(cases) <= MOST_CASES else []

    @cached_property
    def _values_of(self) -> dict[Term, list[Term]]:
        values: dict[Term, list[Term]] = {}
        for event in self.knowledge.events:
            if isinstance(event, Takes) and is_variable(event.variable):
                values.setdefault(event.variable, []).append(event)
        return values

    @cached_property
    def partitions(self) -> list[tuple[Items, ...]]:
        """Families of disjoint cases: values, events, stated conditions, and each event or not."""
        events = self.knowledge.events
        pools: list[list[Items]] = [[(v,) for v in values] for values in self._values_of.values()]
        pools.append([(event,) for event in events if isinstance(base_of(event), Event)])
        conditions: dict[Hashable, dict[Items, None]] = {}
        for _, given in self.known.values():
            if len(given) > 1 and not self._values(given):
                about = frozenset(
                    variables_in(i) or (i.args[0] if isinstance(i, Not) else i) for i in given
                )
                conditions.setdefault(about, {})[given] = None
        pools += map(list, conditions.values())
        found = [
            tuple(pool[at] for at in family)
            for pool in pools
            for family in disjoint_families([self.live & self.mask(case) for case in pool])
        ]
        found += [((event,), (self.knowledge.opposite(event),)) for event in events]
        distinct: dict[Hashable, tuple[Items, ...]] = {}
        for cases in found:
            distinct.setdefault(frozenset(self.live & self.mask(case) for case in cases), cases)
        return list(distinct.values())
