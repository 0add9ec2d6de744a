"""Bayes' theorem, in each of the forms that books give it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.errors import RuleError
from bayesteps.kernel.abstract import densities, monotone
from bayesteps.proof import Step, backwards, folded, within
from bayesteps.rules.factors import Factors, chosen, united, without
from bayesteps.rules.named.conditionals import DensityRule, definition, product_rule
from bayesteps.rules.named.marginals import summing, total_probability
from bayesteps.rules.rule import Move, Place, Rule, restated
from bayesteps.terms import (
    ONE,
    Definition,
    Density,
    Group,
    Message,
    Named,
    Over,
    Proportional,
    Takes,
    Term,
    Times,
    Variable,
    as_term,
    base_of,
    equal,
    fresh,
)


class Bayes(DensityRule):
    """p(a | b) = p(b | a) p(a) / p(b). All conditions cross the bar, or those in `on`.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(bayes(p(x | y)).result)
    p(y | x) p(x) / p(y)
    """

    name, reason = "bayes", Message("Bayes' theorem")

    def crossing(self, given: tuple[Term, ...]) -> tuple[Term, ...]:
        return given

    def forward(self, place: Place, on: object = None, **_: Any) -> Iterator[Move]:
        if isinstance(density := place.term, Density):
            data = self.crossing(density.given) if on is None else chosen(density.given, on)
            if data:
                kept = without(density.given, data)
                likelihood = density.of(data, united(density.targets, kept))
                numerator = Times(likelihood, density.of(density.targets, kept))
                yield self.unpack(place, Over(numerator, density.of(data, kept)))

    def link(self, short: Density, long: Term, scope: Scope) -> Step:
        evidence = long.args[1]
        assert isinstance(evidence, Density)
        joint = short.of(united(short.targets, evidence.targets), evidence.given)
        middle = Over(joint, evidence)
        steps = [
            definition.line(densities.definition(equal(short, middle), scope)),
            product_rule.line(densities.definition(equal(middle, long), scope)),
        ]
        if evidence.given:
            reason = Message("Bayes' theorem, given {0}", evidence.given)
            return folded(steps, scope, multi_condition_bayes.name, reason)
        return folded(steps, scope, bayes.name, bayes.reason)

    def backward(self, place: Place) -> Iterator[Move]:
        factors = Factors.at(place)
        for here, there in factors.sides() if factors and factors.below else ():
            for likelihood, evidence in ((a, b) for a in here for b in there):
                if likelihood.targets != evidence.targets:
                    continue
                for prior in here:
                    used = [likelihood, prior, evidence]
                    fits = prior.given == evidence.given != likelihood.given
                    fits = fits and likelihood.given == prior.targets | prior.given
                    if fits and len({f.density.head for f in used}) == 1:
                        short = prior.density.of(prior.density.targets, evidence.density.arguments)
                        top = [f.density for f in sorted(used[:2], key=lambda f: f.position)]
                        assert factors
                        long = Over(Times(*top), evidence.density)
                        yield self.pack(place, factors, used, short, long)


class MultiConditionBayes(Bayes):
    """p(a | b, c) = p(c | a, b) p(a | b) / p(c | b). By default the last condition crosses the bar.

    >>> from bayesteps import p, variables
    >>> A, B, C = variables("A B C")
    >>> print(multi_condition_bayes(p(A | B, C)).result)
    p(C | A, B) p(A | B) / p(C | B)
    """

    name = "multi_condition_bayes"

    def crossing(self, given: tuple[Term, ...]) -> tuple[Term, ...]:
        return given[-1:]


bayes, multi_condition_bayes = Bayes(), MultiConditionBayes()


class BayesForm(Rule):
    """Bayes' theorem, and then something done with the evidence."""

    def finish(self, posterior: Density, quotient: Over, scope: Scope, **options: Any) -> Step:
        raise NotImplementedError

    def forward(self, place: Place, on: object = None, **options: Any) -> Iterator[Move]:
        for move in bayes.forward(place, on):
            assert isinstance(place.term, Density) and isinstance(move.result, Over)
            last = self.finish(place.term, move.result, place.scope, **options)
            yield Move(place, last.after, lambda move=move, last=last: self._join(move, last))

    def _join(self, move: Move, last: Step) -> Step:
        first = move.check()
        reason = self.reason if first.rule == bayes.name else first.reason
        return folded([first, last], move.place.scope, self.name, reason)

    def backward(self, place: Place) -> Iterator[Move]:
        for posterior, data in _posteriors(place):
            start = Place(posterior, (), posterior, place.scope)
            for move in self.forward(start, data, **self.options_for(place.term)):
                yield Move(place, posterior, lambda move=move: _turned(move, place))

    def options_for(self, term: Term) -> dict[str, Any]:
        return {}


def _posteriors(place: Place) -> Iterator[tuple[Density, tuple[Term, ...]]]:
    """The posterior of a likelihood and a prior that stand with at most one more factor."""
    factors = Factors.at(place)
    if factors and len(factors.terms) <= 3:
        for likelihood, prior in ((a, b) for a in factors.above for b in factors.above):
            if likelihood.given == prior.targets | prior.given != prior.given:
                data, density = likelihood.density.targets, prior.density
                yield density.of(density.targets, united(data, density.given)), data


def _turned(move: Move, place: Place) -> Step:
    return backwards([restated(move.check(), move.place.term, place.term, place.scope)])[0]


class BayesWithTotal(BayesForm):
    """p(a | b) = p(b | a) p(a) / Σ_a p(b | a) p(a), or the same with an integral.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(bayes_with_sum(p(x | y)).result)
    p(y | x) p(x) / ∑_x p(y | x) p(x)
    """

    reason = Message("Bayes' theorem and total probability")

    def __init__(self, style: str) -> None:
        self.style, self.name = style, f"bayes_with_{style}"

    def finish(self, posterior: Density, quotient: Over, scope: Scope, **_: Any) -> Step:
        if not all(_is_symbol(item) for item in posterior.targets):
            raise RuleError(f"{self} needs variables, not events or fixed values, in {posterior}")
        over = tuple(item for item in posterior.targets if isinstance(item, Takes))
        total = summing(over, quotient.numerator, scope, self.style)
        step = total_probability.link(quotient.denominator, total, scope.inside(quotient, 1))
        return within(quotient, (1,), step, scope)


def _is_symbol(item: Term) -> bool:
    return isinstance(item, Takes) and isinstance(base_of(item.value), Variable)


class BayesWithNormalizer(BayesForm):
    """p(a | b) = η p(b | a) p(a), where η := 1 / p(b). `name` gives another symbol for η.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(bayes_with_normalizer(p(x | y)).result)
    η p(y | x) p(x)
    """

    name, reason = "bayes_with_normalizer", Message("Bayes' theorem")

    def forward(
        self, place: Place, on: object = None, name: object = None, **_: Any
    ) -> Iterator[Move]:
        if name is None:  # one line must not have two meanings for η
            labels = [node.label for node in place.whole.walk() if isinstance(node, Named)]
            name = fresh(Variable("eta"), place.whole.symbols.union(*[x.symbols for x in labels]))
        return super().forward(place, on, name=name)

    def finish(
        self, posterior: Density, quotient: Over, scope: Scope, name: object = None, **_: Any
    ) -> Step:
        label = as_term(name)
        if not isinstance(base_of(label), Variable):
            raise RuleError(f"{label} is not a symbol, so it cannot be a name")
        if label in quotient.symbols:
            raise RuleError(f"{label} is in use in {posterior}; choose another with name=")
        eta = Named(label, Over(ONE, quotient.denominator))
        fact = densities.definition(equal(quotient, eta * quotient.numerator), scope)
        return Step(fact, "naming", Message("with {0}", Definition(label, eta.body)))

    def _join(self, move: Move, last: Step) -> Step:
        step = super()._join(move, last)
        return replace(step, reason=Message("{0}, {1}", step.reason, last.reason))

    def options_for(self, term: Term) -> dict[str, Any]:
        return next(({"name": f.label} for f in term.args if isinstance(f, Named)), {})


class BayesProportional(BayesForm):
    """p(a | b) ∝ p(b | a) p(a).

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(bayes_proportional(p(x | y)).step.fact.statement)
    p(x | y) ∝ p(y | x) p(x)
    """

    name, reason = "bayes_proportional", Message("Bayes' theorem")

    def forward(self, place: Place, on: object = None, **options: Any) -> Iterator[Move]:
        # ∝ is no equality, so it cannot be used on a part of a line.
        return iter(()) if place.path else super().forward(place, on)

    def finish(self, posterior: Density, quotient: Over, scope: Scope, **_: Any) -> Step:
        varying = [item.args[1] for item in posterior.targets if _is_symbol(item)]
        statement = Proportional(quotient, quotient.numerator, Group(*varying))
        fact = monotone.proportional(statement, scope, Over(ONE, quotient.denominator))
        reason = Message("{0} is free of {1}", quotient.denominator, tuple(varying))
        return Step(fact, "drop_constant", reason)

    def backward(self, place: Place) -> Iterator[Move]:
        yield from ()


bayes_with_sum, bayes_with_integral = BayesWithTotal("sum"), BayesWithTotal("integral")
bayes_with_normalizer, bayes_proportional = BayesWithNormalizer(), BayesProportional()
