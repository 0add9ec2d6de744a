"""The derivation of one probability: the formula, what drops out, the sums inward, the numbers."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, structure
from bayesteps.kernel.abstract import densities
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.discrete import tables as kernel
from bayesteps.networks.network import Network, impossible
from bayesteps.networks.order import plan
from bayesteps.proof import Proof, Step
from bayesteps.rules.cases import number
from bayesteps.rules.named.events import computed, with_rounding
from bayesteps.rules.named.marginals import pushed_inward
from bayesteps.terms import (
    Density,
    Group,
    Independent,
    Message,
    Over,
    Takes,
    Term,
    Total,
    equal,
    plus,
    subject,
    times,
    totals,
)

MOST_TABLES = 10  # in a formula
MOST_NUMBERS = 40  # in a line


class DeferredProof(Proof):
    """The fact is checked at once. The lines are made, and checked, when someone reads them."""

    def __init__(self, fact: Fact, lines: Callable[[], list[Step]]) -> None:
        vars(self).update(start=fact.statement.args[0], fact=fact, _lines=lines)

    @cached_property
    def steps(self) -> tuple[Step, ...]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return tuple(vars(self)["_lines"]())

    @property
    def end(self) -> Term:
        return self.fact.statement.args[1]


class Elimination:
    def __init__(self, network: Network, scope: Scope) -> None:
        self.network, self.scope, self.tables = network, scope, network.checked

    def proof(self, density: Density) -> Proof:
        fact = self._value(density)
        return DeferredProof(fact, lambda: self._steps(density, fact))

    def _value(self, density: Density) -> Fact:
        passes = kernel.passes(density, self.tables)
        orders = [self.network.order(kept, dict(fixed)) for kept, fixed in passes]
        if (value := kernel.probability(self.scope, density, *orders)) is None:
            raise impossible(density)
        statement = equal(density, number(value, self.network.decimals))
        return kernel.contraction(statement, self.scope, *orders)

    def _link(self, one: Fact, other: Fact) -> Fact:
        """b = c, from a = b and a = c."""
        back = structure.converse(equal(*one.statement.args[::-1]), self.scope, one)
        return structure.chain(
            equal(one.statement.args[1], other.statement.args[1]), self.scope, back, other
        )

    def _steps(self, density: Density, fact: Fact) -> list[Step]:
        value, lines = fact.statement.args[1], []
        plain = not self.tables.evidence(density.arguments)[1]
        if plain and (short := self._requisite(density)) != density:
            short_fact = self._value(short)
            lines.append(self._dropping(density, short, fact, short_fact))
            density, fact = short, short_fact
        if plain and self._is_entry(density):
            return [*lines, Step(fact, "table", Message("from the table"))]
        if not plain or len(self._relevant(density)) > MOST_TABLES:
            return [*lines, self._summary(density, value)]
        joints = [
            density.of(density.arguments),
            *([density.of(density.given)] if density.given else []),
        ]
        last = self._together([structure.notation(equal(j, j), self.scope) for j in joints])
        if density.given:
            definition = densities.definition(equal(density, Over(*joints)), self.scope)
            lines.append(Step(definition, "definition", Message("definition of a conditional")))
        for rule, reason, facts in self._stages(joints):
            if (line := self._together(facts)).statement != last.statement:
                lines.append(Step(self._link(last, line), rule, reason))
                last = line
        end = last.statement.args[1]
        return lines if end == value else [*lines, computed(end, value, self.scope)]

    def _dropping(self, density: Density, short: Density, old: Fact, new: Fact) -> Step:
        """Both have one value, and the graph says why."""
        dropped = [item for item in density.given if item not in short.given]
        sides = [Group(*map(subject, side)) for side in (short.targets, dropped, short.given)]
        back = structure.converse(equal(*new.statement.args[::-1]), self.scope, new)
        fact = structure.chain(equal(density, short), self.scope, old, back)
        return Step(fact, "independence", Message("since {0}", Independent("p", *sides)))

    def _is_entry(self, density: Density) -> bool:
        stated = self.tables.tables[self.tables.table_of[self.tables.axes(density.targets)[0]]]
        pairs = zip(density.args, stated.density.args, strict=True)
        return all({*map(subject, a.args)} == {*map(subject, b.args)} for a, b in pairs)

    def _together(self, facts: list[Fact]) -> Fact:
        """a / b = c / d, from a = c and b = d."""
        if len(facts) == 1:
            return facts[0]
        (a, c), (b, d) = [fact.statement.args for fact in facts]
        ends = [Over(a, b), Over(c, b), Over(c, d)]
        links = [
            structure.notation(equal(old, new), self.scope)
            if old == new
            else structure.congruence(equal(old, new), self.scope, fact)
            for old, new, fact in zip(ends, ends[1:], facts, strict=False)
        ]
        return structure.chain(equal(ends[0], ends[2]), self.scope, *links)

    def _relevant(self, density: Density) -> list[int]:
        return self.tables.ancestral(self.tables.axes(density.arguments))

    def _summary(self, density: Density, value: Term) -> Step:
        passes = kernel.passes(density, self.tables)
        plans = [plan(self.tables, kept, dict(fixed)) for kept, fixed in passes]
        orders = [found.order(self.tables) for found in plans]
        fact = kernel.contraction(equal(density, value), self.scope, *orders)
        template = "variable elimination (tables used: {0}; entries in the largest made: {1})"
        counts = len(self._relevant(density)), max(max(found.sizes) for found in plans)
        return Step(fact, "elimination", with_rounding(Message(template, *map(str, counts)), value))

    def _requisite(self, density: Density) -> Density:
        """Without the evidence that shares no chain of unobserved variables with the targets."""
        observed, reached = {*self.tables.axes(density.given)}, {*self.tables.axes(density.targets)}
        families = [{*self.tables.tables[at].axes} for at in self._relevant(density)]
        while met := [f for f in families if f & reached - observed and not f <= reached]:
            reached.update(*met)
        kept = [item for item in density.given if self.tables.number[subject(item)] in reached]
        return (
            density
            if len(kept) == len(density.given)
            else self._requisite(density.of(density.targets, kept))
        )

    def _stages(self, joints: list[Density]) -> Iterator[tuple[str, Message, list[Fact]]]:
        """For each line, what each joint probability equals."""

        def formulas(write: Callable[[Density], Term]) -> list[Fact]:
            return [kernel.table_product(equal(j, write(j)), self.scope) for j in joints]

        values, used = [self._value(joint) for joint in joints], self._relevant(joints[0])
        reason = Message("multiply the tables" if len(used) > 1 else "marginalization")
        unused = [table for at, table in enumerate(self.tables.tables) if at not in used]
        if barren := tuple(subject(item) for table in unused for item in table.density.targets):
            others = barren if len(barren) <= MOST_TABLES else Message("the other variables")
            reason = Message("{0}; those of {1} add up to 1", reason, others)
        yield "factorization", reason, formulas(self._flat)
        yield "linearity", Message("push the sums inward"), (inward := formulas(self._nested))
        if sum(self._count(fact.statement.args[1]) for fact in inward) <= MOST_NUMBERS:
            numbers = [self._numbers(fact.statement.args[1], {}) for fact in inward]
            links = [
                algebra(equal(v.statement.args[1], n), self.scope)
                for v, n in zip(values, numbers, strict=True)
            ]
            written = [
                structure.chain(equal(joint, shown), self.scope, value, link)
                for joint, shown, value, link in zip(joints, numbers, values, links, strict=True)
            ]
            yield "table", Message("from the tables"), written
        else:
            yield "table", Message("work out the sums from the tables"), values

    def _factors(self, joint: Density) -> list[Density]:
        fixed = {subject(item): item for item in joint.targets}
        stated = [self.tables.tables[at].density for at in self._relevant(joint)]
        return [
            joint.of(*[[fixed.get(subject(i), i) for i in g.args] for g in d.args]) for d in stated
        ]

    def _flat(self, joint: Density) -> Term:
        factors = self._factors(joint)
        targets = [item for factor in factors for item in factor.targets if isinstance(item, Takes)]
        return totals(tuple(t for t in targets if t not in joint.targets), times(*factors))

    def _nested(self, joint: Density) -> Term:
        factors = self._factors(joint)
        items = {
            subject(item): item
            for factor in factors
            for item in factor.targets
            if isinstance(item, Takes)
        }
        axes = plan(self.tables, (), self.tables.axes(joint.targets)).axes
        order = [items[self.tables.variables[axis]] for axis in axes]
        return pushed_inward(factors, order, self.scope)

    def _count(self, term: Term) -> int:
        if isinstance(term, Total):
            return self.tables.sizes[self.tables.number[term.takes.variable]] * self._count(
                term.body
            )
        return 1 if isinstance(term, Density) else sum(map(self._count, term.args))

    def _numbers(self, term: Term, values: Mapping[Term, Term]) -> Term:
        if isinstance(term, Total):
            variable, value = term.takes.args
            states = self.tables.states[self.tables.number[variable]]
            return plus(*[self._numbers(term.body, {**values, value: state}) for state in states])
        if not isinstance(term, Density):
            return times(*[self._numbers(factor, values) for factor in term.args])
        cell = {
            self.tables.number[i.args[0]]: values.get(i.args[1], i.args[1]) for i in term.arguments
        }
        _, axes, masses, below = self.tables.tables[self.tables.table_of[next(iter(cell))]]
        mass = masses[tuple(self.tables.states[axis][cell[axis]] for axis in axes)]
        return number(Fraction(mass, below), self.network.decimals)
