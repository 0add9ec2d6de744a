"""What may be used at one place in a term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from bayesteps.assumptions.assumptions import Assumptions, Memory, implied_kinds
from bayesteps.assumptions.definedness import provisos
from bayesteps.assumptions.extents import index_facts
from bayesteps.assumptions.indices import at_most, free_of_all
from bayesteps.assumptions.laws import law_facts, range_of
from bayesteps.assumptions.shapes import Shapes, shapes_of
from bayesteps.assumptions.untied import check_entries
from bayesteps.assumptions.variation import check_variation
from bayesteps.errors import TermError
from bayesteps.terms import (
    ZERO,
    And,
    Binder,
    Counted,
    Every,
    Expectation,
    ForEach,
    Group,
    Implies,
    Integral,
    Message,
    Number,
    Opaque,
    Over,
    Path,
    Relation,
    Space,
    Takes,
    Term,
    Times,
    Variable,
    base_of,
    conjuncts,
    substitute,
)
from bayesteps.terms.term import cached_property


class Scope(Memory):
    """The assumptions on the distribution, and the `facts` known of the free symbols here.

    Statements about densities at particular values, such as p(y) > 0, are facts too.
    """

    def __init__(self, assumptions: Assumptions, facts: Iterable[Term] = ()) -> None:
        self.assumptions = assumptions
        self._known = dict.fromkeys([part for fact in facts for part in conjuncts(fact)])
        self.facts = tuple(self._known)
        super().__init__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Scope, (self.assumptions, self.facts)  # without what was remembered

    @classmethod
    def of(cls, statements: Iterable[Term], *claims: Term) -> Scope:
        """The scope of a problem: what was assumed, and that its claims are defined."""
        statements = tuple(statements)
        if reason := out_of_scope(*claims, *statements):
            raise TermError(str(reason))
        implied = implied_kinds(statements + claims) + index_facts(statements, claims)
        assumptions = Assumptions(statements, implied, claims)
        (shapes := shapes_of(assumptions)).check()
        check_variation(assumptions)
        check_entries(claims, shapes)
        stated = assumptions.facts + assumptions.constraints + law_facts(assumptions, claims)
        return cls(assumptions, stated + tuple(map(shapes.invertible, assumptions.conditions)))

    @cached_property
    def shapes(self) -> Shapes:
        """Which symbols are vectors and matrices. One keeps its shape under a binder of it."""
        shapes = shapes_of(self.assumptions)
        declared = [fact for fact in self.facts if shapes.is_news(fact)]
        return Shapes((*shapes.problem, *declared)) if declared else shapes

    def given(self, *facts: Term) -> Scope:
        new = [fact for fact in facts if fact not in self._known]
        return Scope(self.assumptions, (*self.facts, *new)) if new else self

    def covers(self, other: Scope) -> bool:
        """Whether what holds in the other scope holds in this one."""
        return other is self or (
            self.assumptions.covers(other.assumptions)
            and other._known.keys() <= self._known.keys()
            and other.shapes.table == self.shapes.table  # numbers commute, and matrices do not
        )

    def at(self, term: Term, path: Path) -> Scope:
        scope = self
        for position in path:
            scope, term = scope.inside(term, position), term.args[position]
        return scope

    def inside(self, term: Term, position: int) -> Scope:
        """The scope of one argument of a term.

        A factor matters only where the factors beside it are not zero, so it may assume that.
        """
        if isinstance(term, Times | Over):
            beside = [a for at, a in enumerate(term.args) if at != position]
            return self.given(*[Relation("≠", a, ZERO) for a in beside if type(a) is not Number])
        if not isinstance(term, Binder) or position in term.outer:
            return self
        scope = self.under(term)
        return (
            scope.given(Relation("≠", term.weight, ZERO))
            if isinstance(term, Expectation)
            else scope
        )

    def under(self, binder: Binder) -> Scope:
        """Forget what was known of the symbols that the binder shadows, and learn their range."""
        bound, assumptions = binder.bound, self.assumptions
        if not assumptions.parameters.isdisjoint(map(base_of, bound)):
            assumptions = (
                Assumptions(claims=self.shapes.problem) if self.shapes else assumptions.forgotten
            )
        kept = [f for f in self.facts if free_of_all(f, bound, self)]
        for takes in binder.over:
            kept += [*range_of(assumptions, takes), *_instances(kept, takes)]
        limits = [binder.args[position] for position in binder.outer]
        if all(limit.symbols.isdisjoint(bound) for limit in limits):
            kept += self._range(binder, kept)
        return Scope(assumptions, kept)

    def _range(self, binder: Binder, facts: list[Term]) -> list[Term]:
        if isinstance(binder, Integral):
            x, first, last = binder.args[:3]
            return [Implies(first <= last, (first < x) & (x < last))]
        if not isinstance(binder, Counted):
            return []
        index, first, last = binder.args[:3]
        instances = [
            substitute(fact.body, {fact.index: index})
            for fact in facts
            if isinstance(fact, ForEach)
            if at_most(fact.first, first, self) and at_most(last, fact.last, self)
        ]
        return [Relation("∈", index, Space("integers")), first <= index, index <= last, *instances]


def out_of_scope(*terms: Term) -> Message | None:
    """Why nothing can be said of a problem, if it holds an opaque formula."""
    nodes = (node for term in terms if Opaque in term.kinds for node in term.walk())
    found = next((node for node in nodes if isinstance(node, Opaque)), None)
    if found is None:
        return None
    if found is terms[0]:
        return Message("this is out of scope: {0}", found.cause)
    return Message("{0} is out of scope: {1}", found, found.cause)


def _instances(facts: list[Term], takes: Takes) -> Iterator[Term]:
    """What the facts about all values of a variable say of this one."""
    for fact in facts:
        for item in fact.over if isinstance(fact, Every) else ():
            if item == takes or item.variable == takes.variable and type(item.value) is Variable:
                rest = [other for other in fact.args[0].args if other != item]
                body = fact.args[1]
                if rest:
                    body = fact.with_args(Group(*rest), body)
                elif conditions := provisos(body):
                    body = Implies(And(*conditions), body)
                yield substitute(body, {item.value: takes.value})
