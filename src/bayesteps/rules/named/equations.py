"""Using an equation: one that was assumed, or one that was derived earlier."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from bayesteps.assumptions import Scope, core
from bayesteps.kernel import Fact, quantifiers, structure
from bayesteps.proof import Step, backwards
from bayesteps.rules.factors import Factors
from bayesteps.rules.rule import Move, Place, Rule, contraction, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Density,
    Every,
    Message,
    Relation,
    Takes,
    Term,
    fresh,
    substitute,
)
from bayesteps.terms.term import Variable


def _replacing(place: Place, old: Term, new: Term, link: Callable[[Scope], Step]) -> Iterator[Move]:
    """Put `new` for `old`: the term here, or some of its factors. `link` shows old = new."""
    if shape(place.term) == shape(old):
        scope = place.scope
        yield Move(place, new, lambda: restated(link(scope), place.term, new, scope))
    elif (factors := Factors.at(place)) and len((wanted := Factors(old)).terms) > 1:
        for flipped in (False, True):
            found: list[int] = []
            for at, factor in enumerate(wanted.terms):
                found += [
                    position
                    for position, candidate in enumerate(factors.terms)
                    if position not in found and shape(candidate) == shape(factor)
                    if (position < factors.line) == ((at < wanted.line) != flipped)
                ][:1]
            if len(found) == len(wanted.terms):
                result = factors.replacing(found, short := new.with_style(new.style), found[0])
                yield contraction(place, result, short, lambda scope: backwards([link(scope)])[0])


class Substitution(Rule):
    """Put one side of a proved equation in place of the other."""

    name = "substitution"

    def __init__(self, equation: Fact, reason: Message) -> None:
        self.equation, self.reason = equation, reason

    def _link(self, scope: Scope) -> Step:
        return self.line(structure.chain(self.equation.statement, scope, self.equation))

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        left, right = self.equation.statement.args
        return _replacing(place, left, right, self._link)

    def backward(self, place: Place) -> Iterator[Move]:
        left, right = self.equation.statement.args
        return _replacing(place, right, left, lambda scope: backwards([self._link(scope)])[0])

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


class Assumption(Rule):
    """Use an assumed equation for a density, such as a factorization or a stated number."""

    name, reason = "assumption", Message("by assumption")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if not isinstance(density := place.term, Density):
            return
        for general in place.outer.assumptions.constraints:
            match core(general):
                case Relation("=", Density() as left, _) if left.head == density.head:
                    values = _values(general, left, density, place)
                    if values is not None:
                        stated = _instance(general, values)
                        link = partial(self._link, general, stated, values)
                        yield from _replacing(place, stated.args[0], stated.args[1], link)

    def _link(self, general: Term, stated: Term, values: tuple[Term, ...], scope: Scope) -> Step:
        fact = structure.hypothesis(general, scope)
        if isinstance(general, Every):
            fact = quantifiers.instance(stated, scope, fact, *values)
        return replace(self.line(fact), reason=self.reason)

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


def _instance(general: Term, values: tuple[Term, ...]) -> Term:
    if not isinstance(general, Every):
        return general
    return substitute(general.body, dict(zip(general.bound, values, strict=True)))


def _values(
    general: Term, left: Density, density: Density, place: Place
) -> tuple[Term, ...] | None:
    """The values at which the general equation may speak of this density."""
    if isinstance(general, Relation):
        return ()
    if not (isinstance(general, Every) and isinstance(general.body, Relation)):
        return None
    here = {item.variable: item.value for item in density.arguments if isinstance(item, Takes)}
    values: list[Term] = []
    for takes in general.over:
        if takes in left.arguments:
            if takes.variable not in here:
                return None
            values.append(here[takes.variable])
        elif isinstance(takes.value, Variable):  # any value will do, as in p(y) = p(y')
            values.append(fresh(takes.value, _used(place.whole)))
        else:
            values.append(takes.value)
    return tuple(values)


def _used(term: Term) -> set[Variable]:
    return {node for node in term.walk() if isinstance(node, Variable)}


assumption = Assumption()
