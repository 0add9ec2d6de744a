"""Steps of plain algebra that have names of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from bayesteps.algebra import simplified
from bayesteps.assumptions import free_of_all
from bayesteps.kernel import structure
from bayesteps.kernel.algebra import algebra as by_algebra
from bayesteps.proof import Step
from bayesteps.rules.factors import Factors
from bayesteps.rules.rule import Move, Place, Rule
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Abbreviation,
    Call,
    Covariance,
    Divergence,
    Entropy,
    Expectation,
    Information,
    Integral,
    Message,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Sum,
    Term,
    Times,
    Total,
    Variance,
    abbreviations_in,
    equal,
    flattened,
    fraction,
    fraction_parts,
    plus,
    times,
    unfolded,
)
from bayesteps.terms.abbreviations import has_abbreviation


class AlgebraRule(Rule):
    def move(self, place: Place, result: Term, reason: Message | None = None) -> Move:
        def check() -> Step:
            step = self.line(by_algebra(equal(place.term, result), place.scope))
            return replace(step, reason=reason or self.reason)

        return Move(place, result, check)


class Algebra(AlgebraRule):
    """Any identity of arithmetic, sums, powers and logarithms, with each density left as it is."""

    name, reason = "algebra", Message("algebra")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        result = place.goal if place.goal is not None else simplified(place.term, place.scope)
        if result != place.term and (place.goal is None or not place.path):
            yield self.move(place, result)


class Cancel(AlgebraRule):
    """a c / (b c) = a / b, where c is not zero.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(cancel(p(x | y) * p(y) / p(y)).result)
    p(x | y)
    """

    name, reason = "cancel", Message("cancel")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if not isinstance(place.term, Times | Over) or isinstance(place.parent, Times | Over):
            return
        factors = Factors.at(place) or Factors(place.term)
        above: dict[object, list[int]] = {}
        for at in range(factors.line) if factors.line < len(factors.terms) else ():
            above.setdefault(shape(factors.terms[at]), []).append(at)
        pairs = [
            (matches.pop(), at)
            for at in range(factors.line, len(factors.terms))
            if (matches := above.get(shape(factors.terms[at])))
        ]
        # All at once, or singly where one of them may be zero.
        for group in [pairs, *[[pair] for pair in pairs if len(pairs) > 1]] if pairs else ():
            gone = tuple(dict.fromkeys(factors.terms[at] for at, _ in group))
            result = factors.replacing([at for pair in group for at in pair], None)
            yield self.move(place, result, Message("cancel {0}", gone))

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


class Logarithms(AlgebraRule):
    """log ab = log a + log b, also for quotients, powers and indexed products.

    >>> from bayesteps import log, p, variables
    >>> x, y = variables("x y")
    >>> print(logarithms(log(p(x | y) * p(y))).result)
    log p(x | y) + log p(y)
    """

    name, reason = "logarithms", Message("rules of logarithms")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        match term := place.term:
            case Call("log", (Times() | Over() | Product() | Power() as operand,)):
                yield self.move(place, split_log(operand, term.style))

    def backward(self, place: Place) -> Iterator[Move]:
        match term := place.term:
            case Sum(index, first, last, Call("log", (operand,)) as log):
                product = Product(index, first, last, operand, style=term.style)
                yield self.move(place, log.with_args(product))
            case Plus():
                logs = {at: log for at, arg in enumerate(term.args) if (log := _signed_log(arg))}
                if len(logs) > 1:
                    parts = [fraction_parts(log.args[0])[::sign] for log, sign in logs.values()]
                    above, below = [[f for part in parts for f in part[at]] for at in (0, 1)]
                    first = min(logs)
                    joined = logs[first][0].with_args(fraction(above, below))
                    kept = [(at, arg) for at, arg in enumerate(term.args) if at not in logs]
                    terms = [arg for _, arg in sorted([*kept, (first, joined)], key=lambda x: x[0])]
                    yield self.move(place, plus(*terms))


def _signed_log(term: Term) -> tuple[Term, int] | None:
    log, sign = (term.operand, -1) if isinstance(term, Minus) else (term, 1)
    return (log, sign) if isinstance(log, Call) and log.head == "log" else None


def split_log(operand: Term, style: str = "") -> Term:
    """The logarithm of a product, as a sum."""
    match operand:
        case Times() | Over():
            above, below = [[split_log(f, style) for f in fs] for fs in fraction_parts(operand)]
            return plus(*above, *map(Minus, below))
        case Product(index, first, last, body):
            return Sum(index, first, last, split_log(body, style), style=operand.style)
        case Power(base, exponent):
            return times(exponent, split_log(base, style))
    return Call("log", operand, style=style)


class Linearity(AlgebraRule):
    """Σ (a + b) = Σ a + Σ b, and Σ c a = c Σ a for a factor that is free of the summed value.

    >>> from bayesteps import p, total, variables
    >>> x, y = variables("x y")
    >>> print(linearity(total(p(x) * p(y | x), y)).result)
    p(x) ∑_y p(y | x)
    """

    name, reason = "linearity", Message("linearity")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if not isinstance(total := place.term, Total | Sum | Integral | Expectation):
            return

        def over(body: Term) -> Term:
            if isinstance(body, Minus):
                return Minus(over(body.operand))
            return total.with_args(*total.args[:-1], body)

        if isinstance(total.body, Plus | Minus):
            terms = total.body.args if isinstance(total.body, Plus) else [total.body]
            yield self.move(place, plus(*map(over, terms)))
            return
        factors = Factors(total.body)
        fixed = [
            at
            for at, factor in enumerate(factors.terms)
            if free_of_all(factor, total.bound, place.outer)
        ]
        if 0 < len(fixed) < len(factors.terms):
            result = times(factors.only(fixed), over(factors.replacing(fixed, None)))
            shown = tuple(
                factors.terms[at] for at in fixed if type(factors.terms[at]) is not Number
            )
            reason = (
                Message("{0} is free of {1}", shown[0], total.bound) if len(shown) == 1 else None
            )
            yield self.move(place, result, reason)

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


_NOTIONS: dict[type, Message] = {
    Expectation: Message("expectation"),
    Variance: Message("variance"),
    Covariance: Message("covariance"),
    Divergence: Message("the KL divergence"),
    Entropy: Message("entropy"),
    Information: Message("mutual information"),
}


def definition_of(uses: Iterable[Term]) -> Message:
    names = [use.label if isinstance(use, Named) else _NOTIONS[type(use)] for use in uses]
    return Message("definition of {0}", tuple(dict.fromkeys(names))) if names else Unfold.reason


class Unfold(Rule):
    """A defined name is what it was defined to be. `of` picks one name.

    Backwards, it puts the names that were assumed in place of what they stand for.
    """

    name, reason = "unfold", Message("by definition")

    def between(self, before: Term, after: Term, place: Place) -> Move:
        changed = set(abbreviations_in(before)) ^ set(abbreviations_in(after))
        found = [a for side in (before, after) for a in abbreviations_in(side) if a in changed]
        reason = definition_of(found)
        statement = equal(before, after)
        return Move(
            place,
            after,
            lambda: Step(structure.unfolding(statement, place.scope), self.name, reason),
        )

    def forward(self, place: Place, of: Term | None = None, **_: Any) -> Iterator[Move]:
        def opened(term: Term) -> Term:
            if isinstance(term, Abbreviation) and (of is None or of in (term, term.args[0])):
                return term.meaning
            return term.map(opened) if has_abbreviation(term) else term

        # Names come first, since what they stand for may hold an expectation.
        term = place.term
        named = of is None and Named in term.kinds
        if (result := flattened(unfolded(term, Named) if named else opened(term))) != term:
            yield self.between(term, result, place)

    def shortening(self, place: Place) -> Iterator[Move]:
        return iter(()) if place.path else self.forward(place)


cancel, logarithms, linearity, unfold = Cancel(), Logarithms(), Linearity(), Unfold()
algebra = Algebra()
