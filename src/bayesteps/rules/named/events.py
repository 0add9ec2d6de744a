"""Rules for events, and for worked examples with numbers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesteps.algebra import simplified
from bayesteps.assumptions import Scope
from bayesteps.errors import RuleError
from bayesteps.kernel import Refusal
from bayesteps.kernel.abstract import densities
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.discrete.atoms import is_event
from bayesteps.kernel.discrete.events import additivity
from bayesteps.kernel.discrete.rows import rational
from bayesteps.proof import Step, folded
from bayesteps.rules.cases import (
    complement_style,
    negated,
    number,
    overlaps,
    parts,
    rounded,
    signed_sum,
)
from bayesteps.rules.rewriting import everywhere
from bayesteps.rules.rule import Move, Place, Rule, restated
from bayesteps.rules.shape import shape
from bayesteps.rules.stated import stated_values
from bayesteps.terms import (
    ONE,
    Density,
    Message,
    Minus,
    Not,
    Or,
    Over,
    Plus,
    Term,
    all_of,
    densities_in,
    equal,
    plus,
)

LONGEST_UNION = 6


def computed(before: Term, after: Term, scope: Scope) -> Step:
    """A step of arithmetic, or of algebra if there are symbols in it."""
    fact, value = algebra(equal(before, after), scope), rational(after)
    if rational(before) is None or value is None:
        return Step(fact, "algebra", Message("algebra"))
    return Step(fact, "arithmetic", with_rounding(Message("arithmetic"), after))


def with_rounding(reason: Message, result: Term) -> Message:
    """The reason, with a decimal beside a fraction that is hard to picture."""
    if isinstance(result, Over) and (value := rational(result)) and value.denominator > 12:
        return Message("{0}; ≈ {1}", reason, rounded(value))
    return reason


def _gives_value(fact: Term) -> bool:
    return fact.head == "=" and any(isinstance(side, Density) for side in fact.args)


def worked_out(term: Term, scope: Scope) -> list[Step]:
    """The step, if it takes one, to a single number of the author's kind or a tidy formula."""
    value = rational(term)
    # The stated values must not be read backwards, into the probabilities that they replaced.
    plain = Scope(scope.assumptions, [fact for fact in scope.facts if not _gives_value(fact)])
    result = simplified(term, plain) if value is None else number(value, [term])
    return [] if result == term else [computed(term, result, scope)]


class _Additive(Rule):
    """A rule that holds because the probabilities of disjoint events add."""

    def move(self, place: Place, result: Term) -> Move:
        statement = equal(place.term, result)
        return Move(place, result, lambda: self.line(additivity(statement, place.scope)))


class Complement(_Additive):
    """P(¬A | C) = 1 - P(A | C), with De Morgan's laws for a union or an intersection.

    >>> from bayesteps import P, events, union
    >>> A, B = events("A B")
    >>> print(complement(P(union(A, B))).result)
    1 - P(¬A, ¬B)
    """

    name, reason = "complement", Message("complement rule")

    def _opposites(self, density: Term, place: Place) -> list[Term]:
        if not (isinstance(density, Density) and is_event(all_of(density.targets), place.outer)):
            return []
        style = complement_style(place.whole)
        whole = negated(all_of(density.targets), style)
        events = [parts([whole], style), (whole,)]
        if len(density.targets) > 1:
            events.insert(0, (Or(*[negated(event, style) for event in density.targets]),))
        return [density.of(targets, density.given) for targets in dict.fromkeys(events)]

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        for other in self._opposites(place.term, place):
            yield self.move(place, ONE - other)

    def backward(self, place: Place) -> Iterator[Move]:
        match place.term:
            case Plus(args=(one, Minus(density))) if one == ONE:
                yield from (self.move(place, other) for other in self._opposites(density, place))


class InclusionExclusion(_Additive):
    """P(A ∪ B) = P(A) + P(B) - P(A, B), and likewise for more events.

    >>> from bayesteps import P, events, union
    >>> A, B = events("A B")
    >>> print(inclusion_exclusion(P(union(A, B))).result)
    P(A) + P(B) - P(A, B)
    """

    name, reason = "inclusion_exclusion", Message("inclusion–exclusion")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if not isinstance(density := place.term, Density):
            return
        for union in density.targets:
            if isinstance(union, Or) and len(union.args) <= LONGEST_UNION:
                rest = [item for item in density.targets if item is not union]
                terms = [
                    (s, density.of([*met, *rest], density.given)) for s, met in overlaps(union)
                ]
                yield self.move(place, signed_sum(terms))

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


class Splitting(_Additive):
    """P(A) = P(A, B) + P(A, ¬B). `on` names B.

    >>> from bayesteps import P, events
    >>> A, B = events("A B")
    >>> print(splitting(P(A), on=B).result)
    P(A, B) + P(A, ¬B)
    """

    name, reason = "splitting", Message("split into cases")

    def forward(self, place: Place, on: object = None, **_: Any) -> Iterator[Move]:
        if on is not None and not (isinstance(on, Term) and is_event(on, place.outer)):
            raise RuleError(f"{self} splits on an event, and {on} is not one")
        if isinstance(density := place.term, Density):
            for event in [on] if isinstance(on, Term) else self._events_of_goal(place):
                cases = (event, negated(event, complement_style(place.whole)))
                if all(case not in density.arguments for case in cases):
                    yield self.over(place, density, cases)

    def _events_of_goal(self, place: Place) -> list[Term]:
        written = densities_in(place.goal) if place.goal is not None else ()
        items = [item for density in written for item in density.arguments]
        return [i for i in dict.fromkeys(items) if is_event(i, place.outer) and type(i) is not Not]

    def over(self, place: Place, density: Density, cases: tuple[Term, ...]) -> Move:
        return self.move(
            place, plus(*[density.of((*density.targets, c), density.given) for c in cases])
        )

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


class ByCases(Splitting):
    """Total probability on an event: P(A) = P(A | B) P(B) + P(A | ¬B) P(¬B). `on` names B.

    >>> from bayesteps import P, events
    >>> A, B = events("A B")
    >>> print(by_cases(P(A), on=B).result)
    P(A | B) P(B) + P(A | ¬B) P(¬B)
    """

    name, reason = "by_cases", Message("total probability")

    def over(self, place: Place, density: Density, cases: tuple[Term, ...]) -> Move:
        targets, given = density.targets, density.given
        split = splitting.over(place, density, cases)
        result = plus(*[density.of(targets, (c, *given)) * density.of([c], given) for c in cases])

        def check() -> Step:
            joined = densities.definition(equal(split.result, result), place.scope)
            steps = (split.check(), Step(joined, "product_rule", Message("product rule")))
            return folded(steps, place.scope, self.name, self.reason)

        return Move(place, result, check)


class Numbers(Rule):
    """Put in each stated probability, and 1 minus it for its complement."""

    name, reason = "numbers", Message("stated probabilities")

    def _value(self, density: Term, scope: Scope) -> Step | None:
        values = {shape(known): fact for known, fact in stated_values(scope).items()}
        if fact := values.get(shape(density)):
            return restated(self.line(fact), density, fact.statement.args[1], scope)
        for move in complement.forward(Place(density, (), density, scope)):
            if shape(move.result.args[1].args[0]) in values:
                steps = [move.check(), self.everywhere(move.result, scope)]
                return folded(filter(None, steps), scope, self.name, self.reason)
        return None

    def everywhere(self, term: Term, scope: Scope) -> Step | None:
        return everywhere(term, Density, self._value, scope)

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        whole = not place.path or isinstance(place.term, Density)
        try:
            step = self.everywhere(place.term, place.scope) if whole else None
        except Refusal:
            return
        if step:
            yield Move(place, step.after, lambda: step)
            # The author may have worked out 1 - 0.01 on the way.
            goal, value = place.goal, rational(step.after)
            if (
                goal is not None
                and value is not None
                and not place.path
                and rational(goal) == value
            ):
                yield Move(place, goal, partial(restated, step, place.term, goal, place.scope))

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


class Arithmetic(Rule):
    """Work out the numbers exactly, as a fraction or a terminating decimal.

    >>> from bayesteps import parse
    >>> print(arithmetic(parse("0.1 / (0.1 + 0.3)")).result)
    0.25
    """

    name, reason = "arithmetic", Message("arithmetic")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        term, value = place.term, rational(place.term)
        if value is not None and (result := number(value, [term])) != term:
            yield Move(place, result, partial(computed, term, result, place.scope))
        if value is not None and (goal := place.goal) is not None and rational(goal) == value:
            yield Move(place, goal, partial(computed, term, goal, place.scope))

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


complement, inclusion_exclusion = Complement(), InclusionExclusion()
splitting, by_cases = Splitting(), ByCases()
numbers, arithmetic = Numbers(), Arithmetic()
