"""The definition of a conditional, and the product and chain rules that follow from it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.kernel.abstract import densities
from bayesteps.proof import Step, backwards
from bayesteps.rules.factors import Factor, Factors, chosen, in_order_of, united, without
from bayesteps.rules.rule import Move, Place, Rule, contraction
from bayesteps.terms import Density, Message, Over, Term, Times, equal


class DensityRule(Rule):
    """A rule that unpacks one density, and that holds by the definition of a conditional."""

    unconditional = True

    def link(self, short: Density, long: Term, scope: Scope) -> Step:
        return self.line(densities.definition(equal(short, long), scope))

    def unpack(self, place: Place, long: Term) -> Move:
        assert isinstance(short := place.term, Density)
        return Move(place, long, lambda: self.link(short, long, place.scope))

    def pack(
        self, place: Place, factors: Factors, used: list[Factor], short: Density, long: Term
    ) -> Move:
        result = factors.replacing([f.position for f in used], short, used[0].position)
        return contraction(place, result, short, partial(self.link, short, long))


class Definition(DensityRule):
    """p(a | b) = p(a, b) / p(b). With `on=b`, p(a | b, c) = p(a, b | c) / p(b | c).

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(definition(p(x | y)).result)
    p(x, y) / p(y)
    """

    name, reason = "definition", Message("definition of a conditional")

    def forward(self, place: Place, on: object = None, **_: Any) -> Iterator[Move]:
        if isinstance(density := place.term, Density):
            moved = density.given if on is None else chosen(density.given, on)
            if moved:
                kept = without(density.given, moved)
                joint = density.of(united(density.targets, moved), kept)
                yield self.unpack(place, Over(joint, density.of(moved, kept)))

    def backward(self, place: Place) -> Iterator[Move]:
        factors = Factors.at(place)
        for here, there in factors.sides() if factors and factors.below else ():
            for joint, part in ((a, b) for a in here for b in there):
                one, other = joint.density, part.density
                if part.targets < joint.targets and (joint.given, one.head) == (
                    part.given,
                    other.head,
                ):
                    short = one.of(without(one.targets, part.targets), other.arguments)
                    assert factors
                    yield self.pack(place, factors, [joint, part], short, Over(one, other))


class ProductRule(DensityRule):
    """p(a, b | c) = p(a | b, c) p(b | c). `on` names b, which is the last variable by default.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(product_rule(p(x, y)).result)
    p(x | y) p(y)
    """

    name, reason = "product_rule", Message("product rule")

    def forward(self, place: Place, on: object = None, **_: Any) -> Iterator[Move]:
        if isinstance(density := place.term, Density):
            second = density.targets[-1:] if on is None else chosen(density.targets, on)
            if second and (first := without(density.targets, second)):
                conditional = density.of(first, united(second, density.given))
                yield self.unpack(place, Times(conditional, density.of(second, density.given)))

    def backward(self, place: Place) -> Iterator[Move]:
        factors = Factors.at(place)
        for here, _ in factors.sides() if factors else ():
            for links in chains(here):
                assert factors
                yield self.joining(place, factors, links[:2])

    def joining(self, place: Place, factors: Factors, links: list[Factor]) -> Move:
        written = sorted(links, key=lambda link: link.position)
        root = links[0].density
        targets = united(*[link.density.targets for link in written])
        short = root.of(in_order_of(place.goal, targets), root.given)
        return self.pack(place, factors, written, short, Times(*[f.density for f in written]))

    def derivation(self, short: Density, long: Term, scope: Scope) -> tuple[Step, ...]:
        """The rule itself, from the definition."""
        first, second = chains(Factors(long).above)[0][:2]
        quotient = Over(short, first.density)
        middle = Times(*[quotient if f == second.density else f for f in long.args])
        padded = densities.definition(equal(short, middle), scope)
        return (
            Step(padded, "algebra", Message("multiply and divide by {0}", first.density)),
            definition.line(densities.definition(equal(middle, long), scope)),
        )


class ChainRule(ProductRule):
    """p(a, b, c) = p(a) p(b | a) p(c | a, b). `order` lists the variables, first to last.

    >>> from bayesteps import p, variables
    >>> x, y, z = variables("x y z")
    >>> print(chain_rule(p(x, y, z), order=[z, y, x]).result)
    p(z) p(y | z) p(x | z, y)
    """

    name, reason = "chain_rule", Message("chain rule")

    def forward(self, place: Place, order: object = None, **_: Any) -> Iterator[Move]:  # type: ignore[override]
        if isinstance(density := place.term, Density):
            items = density.targets if order is None else chosen(density.targets, order)
            if items and len(items := united(items, density.targets)) > 1:
                links = [density.of([x], items[:at] + density.given) for at, x in enumerate(items)]
                yield self.unpack(place, Times(*links))

    def backward(self, place: Place) -> Iterator[Move]:
        factors = Factors.at(place)
        for here, _ in factors.sides() if factors else ():
            found = chains(here)
            inner = {link for links in found for link in links[1:]}
            for links in found:
                if links[0] not in inner:
                    assert factors
                    rule = self if len(links) > 2 else product_rule
                    yield rule.joining(place, factors, links)

    def derivation(self, short: Density, long: Term, scope: Scope) -> tuple[Step, ...]:
        """The product rule, once for each factor."""
        steps: list[Step] = []
        while isinstance(long, Times):
            place = Place(long, (), long, scope, goal=short)
            links = max(chains((factors := Factors(long)).above), key=len)
            steps.append(product_rule.joining(place, factors, links[:2]).step())
            long = steps[-1].after
        return backwards(steps)


def chains(factors: list[Factor]) -> list[list[Factor]]:
    """Runs of two or more factors, each conditioned on all that the one before it mentions."""
    following: dict[tuple[str, frozenset[Term]], list[Factor]] = {}
    for factor in factors:
        following.setdefault((factor.density.head, factor.given), []).append(factor)

    after = {
        factor: [
            other
            for other in following.get((factor.density.head, factor.targets | factor.given), [])
            if len(other.given) > len(factor.given)
        ]
        for factor in factors
    }
    runs = [[first, second] for first in factors for second in after[first]]
    for run in runs:
        while more := after[run[-1]]:
            run.append(more[0])
    return runs


definition, product_rule, chain_rule = Definition(), ProductRule(), ChainRule()
