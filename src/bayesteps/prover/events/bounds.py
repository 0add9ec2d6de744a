"""What the stated numbers imply by linear programming over the atoms."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import sympy
from sympy.polys.matrices import DomainMatrix

from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.discrete.atoms import MOST_VALUES, bits
from bayesteps.kernel.discrete.events import additivity, independence_in
from bayesteps.kernel.discrete.rows import Row, Scalar
from bayesteps.prover.events.knowledge import Knowledge, Premise
from bayesteps.prover.events.simplex import Maximum
from bayesteps.rules.cases import Items, number
from bayesteps.terms import ZERO, Call, Density, Group, Relation, Takes, Term, Times, as_term, equal
from bayesteps.terms.conversion import from_sympy, to_sympy

_FEW = 3
_MOST_SYMBOLIC = 16  # atoms


class Interval(NamedTuple):
    low: Fraction
    high: Fraction


class Bounds:
    """An independence becomes linear, and joins the premises, once one of its factors is fixed."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self.scope = knowledge, knowledge.scope
        self.premises = list(knowledge.premises)
        self.unused = list(self._independences()) if self.premises else []
        while ready := [(case, row) for case in self.unused if (row := self._linear(*case))]:
            self.premises += [row for _, row in ready]
            self.unused = [case for case in self.unused if case not in dict(ready)]

    @cached_property
    def complete(self) -> bool:
        """Whether the premises say all that was assumed."""
        assumptions, knowledge = self.scope.assumptions, self.knowledge
        used = [*knowledge.products, *[premise.fact for premise in self.premises]]
        general = any(not isinstance(c, Relation) for c in assumptions.constraints)
        rest = assumptions.laws or general or self.unused or not {*used} >= {*knowledge.facts}
        return not rest and all(map(independence_in, assumptions.independences))

    def _independences(self) -> Iterator[tuple[Items, ...]]:
        """The stated independences, with a variable at each of its values."""
        knowledge = self.knowledge
        stated = [*knowledge.independences, *[f.statement for f in knowledge.products]]

        def cases(items: Items) -> Iterator[Items]:
            values = [e for e in knowledge.events if isinstance(e, Takes)]
            return product(
                *[
                    [v for v in values if v.variable == item]
                    if knowledge.event_mask(item) is None
                    else [item]
                    for item in items
                ]
            )

        for said in filter(None, map(independence_in, stated)):
            if said[0] == knowledge.like.head:
                yield from islice(product(*map(cases, said[1:])), MOST_VALUES)

    def _linear(self, one: Items, other: Items, given: Items) -> Premise | None:
        for first, second in ((one, other), (other, one)):
            with suppress(Refusal):
                statement = self.knowledge.factored(first, second, given)
                both, (factor, rest) = statement.args[0], statement.args[1].args
                assert isinstance(factor, Density)
                if value := self.knowledge.values.get(factor) or self.fixed(factor):
                    linear = Times(value.statement.args[1], rest)
                    links = (
                        self.knowledge.by_independence(statement, self.scope)[0],
                        structure.congruence(equal(statement.args[1], linear), self.scope, value),
                    )
                    return self.knowledge.premise(
                        structure.chain(equal(both, linear), self.scope, *links)
                    )
        return None

    def _extremes(self, density: Density) -> tuple[Maximum, Maximum] | None:
        """The largest of minus the probability, and of the probability."""
        knowledge = self.knowledge
        if any(knowledge.event_mask(item) is None for item in density.arguments):
            return None
        program = knowledge.program(
            self.premises, knowledge.indicator(knowledge.mask(density.given))
        )
        gains = knowledge.on_live(knowledge.indicator(knowledge.mask(density.arguments)))
        low, high = program.maximum([-gain for gain in gains]), program.maximum(gains)
        return low and high and (low, high)

    def interval(self, density: Density) -> Interval | None:
        found = self._extremes(density)
        return found and Interval(-found[0].value, found[1].value)

    def fixed(self, density: Density) -> Fact | None:
        """density = number, if the premises leave it one value."""
        found = self._extremes(density)
        if not found or -found[0].value != found[1].value:
            return found and self._in_symbols(density)
        value = number(found[1].value, [premise.fact.statement for premise in self.premises])
        return self._fact(equal(density, value), *[end.multipliers for end in found])

    def _in_symbols(self, density: Density) -> Fact | None:
        """By elimination: the value v for which P(E, C) - v P(C) is a combination of the rows."""
        knowledge = self.knowledge
        if not self._symbolic or knowledge.live.bit_count() > _MOST_SYMBOLIC:
            return None
        above, below = knowledge.mask(density.arguments), knowledge.mask(density.given)
        rows = list(self._symbolic.values())
        system = [
            [*[to_sympy(as_term(row[at])) for row in rows], below >> at & 1, above >> at & 1]
            for at in bits(knowledge.live)
        ]
        reduced, pivots = DomainMatrix.from_Matrix(sympy.Matrix(system)).to_field().rref()
        if not pivots or pivots[-1] != len(rows):
            return None
        solution = dict(zip(pivots, map(from_sympy, reduced.to_Matrix()[:, -1]), strict=False))
        multipliers = Group(*[solution.get(at, ZERO) for at in range(len(rows))])
        statement = equal(density, solution[len(rows)])
        with suppress(Refusal):  # a denominator may be zero
            facts = (*self._symbolic, *knowledge.null_facts)
            return additivity(statement, self.scope, *facts, multipliers)
        return None

    @cached_property
    def _symbolic(self) -> dict[Fact, list[Scalar]]:
        """The equations as rows, if there are symbols in them."""
        found: dict[Fact, list[Scalar]] = {}
        for fact in self.knowledge.facts:
            with suppress(Refusal):
                row = Row.of(fact.statement, self.scope)
                if row.relation == "=" and not row.values and Call not in fact.statement.kinds:
                    found[fact] = row.over(self.knowledge.atoms)
        return found if any(fact.statement.symbols for fact in found) else {}

    def shown(self, statement: Term) -> Fact | None:
        """A relation that is linear in probabilities, if the premises imply it."""
        row = Row.of(statement, self.scope)
        weights = [
            weight for weight in row.over(self.knowledge.atoms) if isinstance(weight, Fraction)
        ]
        if row.values or len(weights) < len(self.knowledge.atoms.atoms):
            return self._added_up(statement)
        condition = self.knowledge.indicator(self.knowledge.mask(row.condition.targets))
        strict = [p.weights for p in self.premises if row.relation == p.row.relation == ">"]
        for unit in (self.knowledge.indicator(self.knowledge.atoms.everything), condition, *strict):
            program = self.knowledge.program(self.premises, unit)
            gains = self.knowledge.on_live(weights)
            signs = (-1, 1) if row.relation == "=" else (-1,)
            ends = [program.maximum([sign * gain for gain in gains]) for sign in signs]
            found = [end for end in ends if end and end.value <= 0]
            if len(found) == len(ends):
                groups = [
                    [
                        weight - end.value * (premise.weights is unit)
                        for weight, premise in zip(end.multipliers, self.premises, strict=True)
                    ]
                    for end in found
                ]
                with suppress(Refusal):
                    return self._fact(statement, *groups)
            if row.relation != ">":
                break
        return None

    def _added_up(self, statement: Term) -> Fact | None:
        """With symbols there is no program to solve, but the premises may simply add up to it."""
        stated = [
            f for f in self.knowledge.facts if f.statement in self.scope.assumptions.constraints
        ]
        for signs in product((1, 0, -1), repeat=len(stated)) if len(stated) <= _FEW else ():
            used = [(fact, sign) for fact, sign in zip(stated, signs, strict=True) if sign]
            with suppress(Refusal):
                group = Group(*[sign for _, sign in used])
                return additivity(statement, self.scope, *[fact for fact, _ in used], group)
        return None

    def _fact(self, statement: Term, *multipliers: list[Fraction]) -> Fact:
        used = [at for at in range(len(self.premises)) if any(group[at] for group in multipliers)]
        groups = [Group(*[group[at] for at in used]) for group in multipliers]
        facts = [self.premises[at].fact for at in used]
        with suppress(Refusal):
            return additivity(statement, self.scope, *facts, *groups)
        return additivity(statement, self.scope, *facts, *self.knowledge.null_facts, *groups)


def cited(fact: Fact) -> tuple[Term, ...]:
    """The premises of a fact."""
    return tuple(dict.fromkeys(item.statement for item in fact.evidence if isinstance(item, Fact)))
