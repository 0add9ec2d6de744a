"""What the assumptions say about some events: stated values, null atoms and independences."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope
from bayesteps.independence import certificate
from bayesteps.kernel import Fact, Refusal
from bayesteps.kernel.abstract.independence import independent
from bayesteps.kernel.discrete.atoms import Atoms, bits, is_event, stated_range, variables_in
from bayesteps.kernel.discrete.events import additivity, independence_in, independent_events
from bayesteps.kernel.discrete.rows import Row, rational
from bayesteps.prover.events.simplex import Program
from bayesteps.rules.cases import Items, complement_style, negated
from bayesteps.rules.stated import relations, stated_values
from bayesteps.terms import (
    ONE,
    ZERO,
    And,
    Density,
    Event,
    Group,
    Independent,
    Message,
    Named,
    Not,
    Or,
    Plus,
    Random,
    Relation,
    Takes,
    Term,
    Times,
    all_of,
    base_of,
    densities_in,
    equal,
    plus,
)

MOST_UNKNOWNS = 256  # atoms in a linear program


class Premise(NamedTuple):
    """A fact that is a row of numbers over the atoms."""

    fact: Fact
    row: Row
    weights: list[Fraction]


def _simple_events(item: Term) -> Iterator[Term]:
    if isinstance(item, Not | And | Or):
        for part in item.args:
            yield from _simple_events(part)
    else:
        yield from _simple_events(item.body) if isinstance(item, Named) else (item,)


def subjects_in(term: Term) -> set[Term]:
    if isinstance(base_of(term), Event | Random):
        return {term}
    return set().union(*map(subjects_in, term.args))


def _linked(terms: tuple[Term, ...], statements: list[Term]) -> dict[Term, None]:
    """The statements that a chain of shared events and variables leads to from the terms."""
    reached, waiting = subjects_in(Group(*terms)), {s: subjects_in(s) for s in statements}
    found: dict[Term, None] = {}
    while met := [s for s, subjects in waiting.items() if subjects & reached]:
        reached.update(*[waiting.pop(statement) for statement in met])
        found |= dict.fromkeys(met)
    return found


class Knowledge:
    """About the distribution of `like`, on the terms' events and those linked to them."""

    def __init__(self, scope: Scope, like: Density, terms: Iterable[Term]) -> None:
        self.scope, self.like = scope, like
        self.complements = True  # whether an independence may be cited of a complement
        stated = [f for f in relations(scope) if {like.head} == self._heads(f.statement)]
        terms = tuple(terms)
        linked = _linked(terms, [*[f.statement for f in stated], *scope.assumptions.independences])
        self.facts = tuple(fact for fact in stated if fact.statement in linked)
        self.independences = [s for s in scope.assumptions.independences if s in linked]
        own = set(densities_in(*linked))
        self.values = {d: f for d, f in stated_values(scope).items() if d in own}
        written = (*[fact.statement for fact in self.facts], *terms, *self.independences)
        self.style = complement_style(*written)
        items = [item for density in densities_in(*written) for item in density.arguments]
        items += [i for s in written if isinstance(s, Independent) for g in s.args for i in g.args]
        events = [item for item in dict.fromkeys(items) if is_event(item, scope)]
        simple = [leaf for event in events for leaf in _simple_events(event)]
        for variable in dict.fromkeys(v for leaf in simple for v in variables_in(leaf)):
            values = stated_range(scope, variable) or ()
            simple += [Takes(variable, value, style="equation") for value in values]
        self.events = tuple(dict.fromkeys(e for e in simple if is_event(e, scope)))
        self.atoms = Atoms(self.events, scope)
        self._masks: dict[Term, int | None] = {}
        self._independences: dict[Hashable, tuple[Term, Message] | None] = {}

    @staticmethod
    def _heads(statement: Term) -> set[str]:
        return {density.head for density in densities_in(statement)}

    def density(self, targets: Items, given: Items = ()) -> Density:
        return self.like.of(targets, given)

    def event_mask(self, item: Term) -> int | None:
        """None for an argument that is no event."""
        if item not in self._masks:
            self._masks[item] = self.atoms.mask(item) if is_event(item, self.scope) else None
        return self._masks[item]

    def mask(self, items: Items) -> int:
        found = self.atoms.everything
        for item in items:
            if (mask := self.event_mask(item)) is not None:
                found &= mask
        return found

    def opposite(self, event: Term) -> Term:
        """The complement, by the author's name for it if there is one, as X = 0 is for X = 1."""
        rest = self.atoms.everything ^ self.mask((event,))
        named = (other for other in self.events if self.event_mask(other) == rest)
        if isinstance(event, Not):
            return event.operand
        return found if (found := next(named, None)) is not None else negated(event, self.style)

    def described(self, wanted: int, allowed: int) -> Term:
        """A short union of intersections that holds the wanted atoms, and only allowed ones."""
        literals = [one for event in self.events for one in (event, self.opposite(event))]
        cases: list[Term] = []
        while wanted:
            atom, items, found = wanted & -wanted, [], self.atoms.everything
            options = [event for event in literals if self.mask((event,)) & atom]
            while found & ~allowed or not items:
                items.append(
                    min(options, key=lambda e: (self.mask((e,)) & found & ~allowed).bit_count())
                )
                options.remove(items[-1])
                found &= self.mask((items[-1],))
            cases.append(all_of(sorted(items, key=literals.index)))
            wanted &= ~found
        return Or(*cases) if len(cases) > 1 else cases[0]

    def premise(self, fact: Fact) -> Premise | None:
        try:
            row = Row.of(fact.statement, self.scope)
            weights = row.over(self.atoms)
        except Refusal:
            return None
        numbers = [weight for weight in weights if isinstance(weight, Fraction)]
        usable = len(numbers) == len(weights) and not row.values
        return Premise(fact, row, numbers) if usable else None

    @cached_property
    def premises(self) -> list[Premise]:
        return [found for fact in self.facts if (found := self.premise(fact))]

    @property
    def live(self) -> int:
        """The atoms that may have mass."""
        return self._nulls[1]

    @property
    def possible(self) -> int:
        """The same, but for what only an entry of 0 or 1 in a conditional table rules out."""
        return self._nulls[0]

    @property
    def null_facts(self) -> tuple[Fact, ...]:
        """The facts that rule out the other atoms."""
        return self._nulls[2]

    @cached_property
    def _nulls(self) -> tuple[int, int, tuple[Fact, ...]]:
        live, facts = self.atoms.everything, []

        def rule_out(premises: list[Premise]) -> None:
            nonlocal live
            for fact, row, weights in premises:
                if null := live & row.null(list(weights)):
                    live &= ~null
                    facts.append(fact)

        plain = [premise for premise in self.premises if not premise.row.condition.targets]
        rule_out(plain)
        for cases in self._exhaustive(live):
            whole = cases[0].of([Or(*[all_of(case.targets) for case in cases])], cases[0].given)
            if null := live & self.mask(whole.given) & ~self.mask(whole.targets):
                stated = [self.values[case] for case in cases]
                ones = Group(*[ONE] * len(cases))
                with suppress(Refusal):
                    facts.append(additivity(equal(whole, ONE), self.scope, *stated, *facts, ones))
                    live &= ~null
        if implied := self._implied_null(plain, live, facts):
            rule_out([implied])
        possible = live
        rule_out(self.premises)
        return possible, live, tuple(facts)

    def _implied_null(
        self, premises: list[Premise], live: int, facts: list[Fact]
    ) -> Premise | None:
        """That the atoms which no solution gives mass have none, as a partition's overlaps."""
        tangled = any(
            Plus in p.fact.statement.kinds or Or in p.fact.statement.kinds for p in premises
        )
        if not (tangled and len(premises) > 1 and 0 < live.bit_count() <= MOST_UNKNOWNS):
            return None
        atoms, null = list(bits(live)), live
        rows = [[premise.weights[at] for at in atoms] for premise in premises]
        program = Program(rows, [p.row.relation != "=" for p in premises], [1] * len(atoms))
        while null and (best := program.maximum([null >> at & 1 for at in atoms])):
            if not best.value:
                event = self.described(null, null | self.atoms.everything & ~live)
                evidence = (*[p.fact for p in premises], *facts, Group(), Group(*best.multipliers))
                return self.premise(
                    additivity(equal(self.density((event,)), ZERO), self.scope, *evidence)
                )
            null &= ~sum(1 << atoms[at] for at in best.point)
        return None

    def _exhaustive(self, live: int) -> Iterator[list[Density]]:
        """Disjoint events under one condition whose stated probabilities add up to 1."""
        groups: dict[Hashable, list[Density]] = {}
        for density in self.values:
            condition = self.mask(density.given)
            about = tuple(variables_in(item) for item in density.targets)
            if all(self.event_mask(item) is not None for item in density.arguments):
                groups.setdefault((condition, about), []).append(density)
        for group in groups.values():
            masks = [live & self.mask(density.arguments) for density in group]
            for chosen in disjoint_families(masks):
                cases = [group[at] for at in chosen]
                total = plus(*[self.values[case].statement.args[1] for case in cases])
                value = rational(total)
                if value == 1 or value is None and identical(total, ONE, self.scope):
                    yield cases

    def program(self, premises: list[Premise], unit: list[Fraction]) -> Program:
        if self.live.bit_count() > MOST_UNKNOWNS:
            raise Refusal(Message("these events have too many combinations"))
        rows = [self.on_live(premise.weights) for premise in premises]
        return Program(rows, [p.row.relation != "=" for p in premises], self.on_live(unit))

    def on_live(self, weights: list[Fraction]) -> list[Fraction]:
        return [weights[at] for at in bits(self.live)]

    def indicator(self, mask: int) -> list[Fraction]:
        one, zero = Fraction(1), Fraction()
        return [one if mask >> at & 1 else zero for at in range(len(self.atoms.atoms))]

    def added(self, statement: Term, scope: Scope) -> Fact:
        """The statement by additivity, with the null events only if it needs them."""
        try:
            return additivity(statement, scope)
        except Refusal:
            if not self.null_facts:
                raise
        return additivity(statement, scope, *self.null_facts)

    @cached_property
    def products(self) -> list[Fact]:
        """The independences that were stated as equations."""
        return [fact for fact in self.facts if independence_in(fact.statement)]

    @cached_property
    def has_independences(self) -> bool:
        assumptions = self.scope.assumptions
        general = (c for c in assumptions.constraints if not isinstance(c, Relation))
        return bool(assumptions.independences or assumptions.laws or self.products or [*general])

    def independence(self, one: Items, other: Items, given: Items) -> tuple[Term, Message] | None:
        """A statement that makes the two independent, perhaps by way of complements, and why."""
        if not self.has_independences or not self.complements and Not in Group(*one, *other).kinds:
            return None
        key = frozenset([frozenset(one), frozenset(other)]), frozenset(given)
        if key not in self._independences:
            self._independences[key] = next(self._sources(one, other, given), None)
        return self._independences[key]

    def _sources(self, one: Items, other: Items, given: Items) -> Iterator[tuple[Term, Message]]:
        def forms(items: Items) -> list[Items]:
            single = len(items) == 1 and self.event_mask(items[0]) is not None
            return [items, (self.opposite(items[0]),)] if single else [items]

        for a, b in product(forms(one), forms(other)):
            for fact in self.products:
                _, left, right, condition = independence_in(fact.statement) or ("", (), (), ())
                if {*condition} == {*given} and ({*left}, {*right}) in (({*a}, {*b}), ({*b}, {*a})):
                    yield fact.statement, Message("since {0}", fact.statement)
            statement = Independent(self.like.head, Group(*a), Group(*b), Group(*given))
            if found := certificate(statement, self.scope):
                same = (a, b) == (one, other)
                yield (
                    statement,
                    found.reason if same else Message("{0}, and so for complements", found.reason),
                )

    def by_independence(self, statement: Term, scope: Scope) -> tuple[Fact, Message]:
        """P(A, B | C) = P(A | C) P(B | C), or P(A | B, C) = P(A | C)."""
        said = independence_in(statement)
        if not (said and (found := self.independence(*said[1:]))):
            raise Refusal(Message("{0} was not shown", statement))
        source, reason = found
        stated = next((fact for fact in self.products if fact.statement == source), None)
        premise = stated or independent(source, scope)
        return independent_events(statement, scope, premise), reason

    def factored(self, one: Items, other: Items, given: Items) -> Term:
        both = self.density(one + other, given)
        return equal(both, Times(self.density(one, given), self.density(other, given)))


def disjoint_families(masks: list[int]) -> list[tuple[int, ...]]:
    """From each mask, the family of two or more disjoint ones that a greedy choice gives."""
    families: dict[tuple[int, ...], None] = {}
    for start in range(len(masks)):
        chosen, union = [start], masks[start]
        for at, mask in enumerate(masks):
            if at != start and not mask & union:
                chosen.append(at)
                union |= mask
        if len(chosen) > 1:
            families[tuple(sorted(chosen))] = None
    return list(families)
