"""One model statement, or one density by formula, with all its parents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from bayesteps.assumptions.assumptions import Assumptions, core, own_values
from bayesteps.assumptions.indices import Bounds, Index, Span
from bayesteps.assumptions.shapes import point_of, shapes_of, sized
from bayesteps.errors import ModelError
from bayesteps.families import FAMILIES, Family
from bayesteps.terms import (
    Block,
    Counted,
    Density,
    Distributed,
    ForEach,
    Group,
    Indexed,
    Law,
    LawDensity,
    Listed,
    Member,
    Named,
    Number,
    Proportional,
    Random,
    Relation,
    Space,
    Takes,
    Term,
    Variable,
    Where,
    base_of,
    conjuncts,
    own_value,
    variable_of,
)
from bayesteps.terms.proportion import swept
from bayesteps.terms.term import cached_property


class Range(NamedTuple):
    at: Variable
    first: Term
    last: Term


@dataclass(frozen=True)
class StatedLaw:
    """`density` equals `formula` where `support` holds, and is zero elsewhere, in the `ranges`.

    The formula of a `weight` is known only up to a constant, and need not have a finite total.
    That of a `multivariate` law, which is any law that mentions a vector, is left as its name.
    """

    statement: Term
    density: Density
    ranges: tuple[Range, ...]  # outermost first
    formula: Term
    support: tuple[Term, ...]
    constraints: tuple[Term, ...] = ()
    discrete: bool = False
    weight: bool = False
    multivariate: bool = False
    law: Law | None = None  # None for a density by formula

    @property
    def takes(self) -> Takes:
        return cast(Takes, self.density.targets[0])

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        """The random variables, or sequences of them, that it is the law of."""
        return _variables(self.density.targets)

    @cached_property
    def parents(self) -> tuple[Term, ...]:
        return _variables(self.density.given)

    @cached_property
    def partial(self) -> bool:
        """Whether it speaks of one case only, as x | z = 0 ~ N(0, 1) does."""
        return len(own_values(self.density.args[1])) < len(self.density.given)

    @property
    def family(self) -> Family | None:
        return None if self.law is None else FAMILIES[self.law.head]

    def for_each(self, statement: Term) -> Term:
        """The statement, for every index that it mentions."""
        for index, first, last in reversed(self.ranges):
            if index in statement.symbols:
                statement = ForEach(index, first, last, statement)
        return statement


def _variables(arguments: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys([node for item in arguments for node in item.find(Random)]))


def random_values(assumptions: Assumptions, term: Term) -> tuple[Takes, ...]:
    """The values of random variables that a formula mentions."""
    found = [Takes(variable_of(value), value) for value in dict.fromkeys(free_values(term))]
    return tuple(item for item in found if base_of(item.variable) in assumptions.variables)


def read_law(statement: Term, assumptions: Assumptions) -> StatedLaw:
    inner, ranges, where = statement, [], []
    while inner is not core(statement):
        if isinstance(inner, ForEach):
            ranges.append(Range(inner.index, inner.first, inner.last))
        elif isinstance(inner, Where):
            where += conjuncts(inner.condition)
        inner = inner.statement if isinstance(inner, Where) else inner.args[-1]
    density = cast(Density, inner.args[0])
    if not density.targets or not all(isinstance(item, Takes) for item in density.targets):
        raise ModelError(f"{statement} is not about the values of a random variable")
    values = [item.args[1] for item in density.targets]
    right, where = _valued(inner.args[1], density), [_valued(c, density) for c in where]
    own = {base_of(value) for value in values}
    support = tuple(c for c in where if not own.isdisjoint(c.symbols))
    density = _with_parents(density, [right, *support], ranges, assumptions)
    stated = StatedLaw(
        statement,
        density,
        tuple(ranges),
        right,
        support,
        constraints=tuple(c for c in where if own.isdisjoint(c.symbols)),
        multivariate=shapes_of(assumptions).has_arrays(Group(*values, right)),
    )
    if isinstance(inner, Distributed):
        return _of_family(stated, cast(Law, right), values, assumptions)
    whole = isinstance(inner, Relation) and not support  # p(x) = N(x | m, v) is x ~ N(m, v)
    if whole and isinstance(right, LawDensity) and [right.value] == values:
        return _of_family(stated, cast(Law, right.law), values, assumptions)
    counted = any(is_counted(c) for c in support) or (
        not support and assumptions.declared_kind(stated.takes.variable) == "discrete"
    )
    if counted:
        stated = replace(stated, constraints=stated.constraints + _of_run(values[0], support))
    return replace(stated, discrete=counted, weight=isinstance(inner, Proportional))


def _of_family(
    stated: StatedLaw, law: Law, values: list[Term], assumptions: Assumptions
) -> StatedLaw:
    family = FAMILIES.get(law.head)
    if family is None:
        raise ModelError(
            f"{stated.statement}: no family is called {law.head}; state your own by its formula"
        )
    if len(law.args) != len(family.parameters):
        names = ", ".join(family.parameters)
        raise ModelError(f"{stated.statement}: {law.head} takes the parameters {names}")
    point = point_of(values)
    family, parameters = sized(named := LawDensity(point, law), shapes_of(assumptions))
    multivariate = stated.multivariate or family.multivariate or len(values) > 1
    # A range beside a named law may repeat its support, but is not a truncation.
    return replace(
        stated,
        formula=named if multivariate else family.density(point, *parameters),
        support=family.support(point, *parameters),
        constraints=family.constraints(*parameters) + stated.constraints,
        discrete=family.discrete,
        multivariate=multivariate,
        law=law,
    )


def _of_run(value: Term, support: tuple[Term, ...]) -> tuple[Term, ...]:
    """The range {1, …, N} says that N is a whole number, and at least 1."""
    pairs = [c.args if c.head == "≤" else c.args[::-1] for c in support if c.head in ("≤", "≥")]
    firsts = [low for low, high in pairs if high == value and isinstance(low, Number)]
    lasts = [high for low, high in pairs if low == value and isinstance(high, Variable)]
    whole = [Relation("∈", last, Space("integers")) for last in lasts if firsts]
    return *whole, *[last >= first for first in firsts for last in lasts]


def is_counted(condition: Term) -> bool:
    return (
        isinstance(condition, Relation)
        and condition.head == "∈"
        and (
            isinstance(condition.right, Listed) or condition.right.head in ("integers", "naturals")
        )
    )


def _valued(term: Term, density: Density) -> Term:
    """The term with each random variable in it at its value, as Y ~ N(X, 1) means."""
    if Random not in term.kinds or isinstance(term, Density):
        return term
    for item in density.arguments:
        if isinstance(item, Takes) and item.variable == term:
            return item.value
    if isinstance(base_of(term), Random):
        return own_value(term).value
    return term.map(lambda arg: _valued(arg, density))


def _with_parents(
    density: Density, terms: list[Term], ranges: list[Range], assumptions: Assumptions
) -> Density:
    listed = [item for item in density.arguments if isinstance(item, Takes)]
    known = {item.value for item in listed} | {item.variable for item in listed}
    found = [v.value for v in random_values(assumptions, Group(*terms)) if known.isdisjoint(v.args)]
    for block in (item.value for item in listed if isinstance(item.value, Block)):
        members = [m for m in Group(*terms).find(Member) if m.base == block.base]
        if picked := [m for m in members if random_values(assumptions, m.index)]:
            # A random index, as in μ_z, is taken to pick within the block.
            found = [value for value in found if value not in (*picked, block.base)]
        bounds = Bounds.of(assumptions.facts)
        for index, first, last in ranges:
            span = Span.of(first, last)
            bounds = bounds.given(*span.holding(Index.named(index.name)) if span else ())
        found = [part for value in found for part in _outside(value, block, bounds)]
    parents = [Takes(variable_of(value), value) for value in dict.fromkeys(found)]
    return density.of(density.targets, (*density.given, *parents))


def _outside(value: Term, block: Block, bounds: Bounds) -> list[Term]:
    """What of a value may lie outside a block."""
    if not isinstance(value, Indexed) or value.base != block.base:
        return [value]
    own, taken = Span.of(value.first, value.last), Span.of(block.first, block.last)
    if own is None or taken is None or bounds.disjoint(own, taken):
        return [value]
    sides = Span(own.first, taken.first.shifted(-1)), Span(taken.last.shifted(1), own.last)
    return [Block(block.base, s.first.term(), s.last.term()) for s in sides if not bounds.empty(s)]


def free_values(term: Term) -> Iterator[Term]:
    """The free symbols, members and blocks. A sum over x_i mentions a block of x."""
    if isinstance(term, Variable | Indexed) and isinstance(base_of(term), Variable):
        yield term
        for index in term.args[1:]:
            yield from free_values(index)
    elif isinstance(term, Named):
        yield from free_values(term.body)
    else:
        for value in (value for arg in term.args for value in free_values(arg)):
            if isinstance(term, Counted) and isinstance(value, Indexed):
                yield swept(value, term)
            elif base_of(value) in term.symbols:
                yield value
