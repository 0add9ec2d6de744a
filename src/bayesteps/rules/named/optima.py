"""Changes to an objective that leave its best point where it is."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesteps.assumptions import Scope, free_of_all
from bayesteps.assumptions.definedness import candidates, is_likelihood
from bayesteps.kernel import Fact, structure
from bayesteps.kernel.abstract import monotone
from bayesteps.proof import Step, backwards
from bayesteps.rules.factors import Factors, listed
from bayesteps.rules.rule import Move, Place, Rule, rearranged
from bayesteps.terms import (
    ONE,
    Binder,
    Call,
    Group,
    Message,
    Minus,
    Optimum,
    Over,
    Plus,
    Proportional,
    Term,
    Times,
    equal,
    flattened,
    fraction_parts,
    plus,
    replace_at,
    times,
)


def with_objective(optimum: Optimum, objective: Term) -> Optimum:
    return Optimum.build(optimum.head, (*optimum.args[:2], objective), optimum.style)


def same_optimum(one: Optimum, other: Optimum, image: Term, scope: Scope) -> Fact:
    """That two optima agree, where the first objective is `image`, a map of the second."""
    inner = monotone.domain(one, scope)
    if not (is_likelihood(one.body) and is_likelihood(other.body)):
        inner = inner.given(*candidates(one.body), *candidates(other.body))
    return monotone.monotone(equal(one, other), scope, rearranged(one.body, image, inner))


def constant_reason(factor: Term, varying: tuple[Term, ...]) -> Message:
    above, below = fraction_parts(factor)
    if len(above + below) == 1:
        return Message("{0} is free of {1}", (above + below)[0], varying)
    return Message("up to factors free of {0}", varying)


class DropConstant(Rule):
    """argmax c f = argmax f for a positive c that is free of the unknown; likewise f + c.

    Outside an argmax, it gives c f ∝ f in the values that `varying` names.

    >>> from bayesteps import argmax, p, variables
    >>> x, y = variables("x y")
    >>> print(drop_constant(argmax(p(y | x) * p(x) / p(y), x)).result)
    argmax_x p(y | x) p(x)
    """

    name, reason = "drop_constant", Message("drop a constant")

    def forward(self, place: Place, varying: object = None, **_: Any) -> Iterator[Move]:
        term = place.term
        if isinstance(term, Optimum) and term.head.startswith("arg"):
            for constant, rest in _constants(term.body, term.bound, place.outer):
                image = (
                    Plus(rest, constant) if isinstance(term.body, Plus) else Times(constant, rest)
                )
                yield self.of_optimum(place, term, with_objective(term, rest), image, constant)
        elif varying is not None and not place.path and not isinstance(term, Plus):
            for constant, rest in _constants(term, values := listed(varying), place.outer):
                statement = Proportional(term, rest, Group(*values))
                yield Move(
                    place, rest, lambda s=statement, c=constant: self.link(s, c, place.scope)
                )

    def link(self, statement: Proportional, factor: Term, scope: Scope) -> Step:
        fact = monotone.proportional(statement, scope, factor)
        return Step(fact, self.name, constant_reason(factor, statement.varying))

    def of_optimum(
        self, place: Place, one: Optimum, other: Optimum, image: Term, constant: Term
    ) -> Move:
        shown = constant.operand if isinstance(constant, Minus) else constant
        reason = constant_reason(shown, one.bound)
        return Move(
            place,
            other,
            lambda: Step(same_optimum(one, other, image, place.scope), self.name, reason),
        )

    def shortening(self, place: Place) -> Iterator[Move]:
        return self.forward(place)


def _constants(term: Term, varying: tuple[Term, ...], scope: Scope) -> Iterator[tuple[Term, Term]]:
    """The part that is free of the values, with the rest: all of it first, then piece by piece."""
    factors = Factors(term)
    parts = term.args if isinstance(term, Plus) else factors.terms
    fixed = [at for at, x in enumerate(parts) if free_of_all(x, varying, scope)]
    for group in [fixed, *[[at] for at in fixed if len(fixed) > 1]] if fixed else ():
        if isinstance(term, Plus):
            rest = plus(*[x for at, x in enumerate(parts) if at not in group])
            yield plus(*[parts[at] for at in group]), rest
        elif (rest := factors.replacing(group, None)) != ONE:
            yield factors.only(group), rest


class TakeLogs(Rule):
    """argmax f = argmax log f. `ln=True` writes ln.

    >>> from bayesteps import argmax, p, variables
    >>> x, theta = variables("x theta")
    >>> print(take_logs(argmax(p(x | theta), theta)).result)
    argmax_θ log p(x | θ)
    """

    name, reason = "take_logs", Message("the logarithm is increasing")

    def link(self, logged: Optimum, plain: Optimum, scope: Scope) -> Step:
        return self.line(same_optimum(logged, plain, logged.body, scope))

    def forward(self, place: Place, ln: bool = False, **_: Any) -> Iterator[Move]:
        if isinstance(plain := place.term, Optimum) and plain.head.startswith("arg"):
            logged = with_objective(plain, Call("log", plain.body, style="ln" if ln else ""))
            yield Move(place, logged, lambda: backwards([self.link(logged, plain, place.scope)])[0])

    def backward(self, place: Place) -> Iterator[Move]:
        if not (isinstance(optimum := place.term, Optimum) and optimum.head.startswith("arg")):
            return
        match optimum.body:
            case Call("log", (operand,)):
                plain = with_objective(optimum, operand)
                yield Move(place, plain, lambda: self.link(optimum, plain, place.scope))


class Negate(Rule):
    """argmin -f = argmax f, and the other way round."""

    name, reason = "negate", Message("a change of sign swaps minimum and maximum")

    def _turned(self, optimum: Optimum, objective: Term) -> Optimum:
        head = "argmax" if optimum.head == "argmin" else "argmin"
        return Optimum.build(head, (*optimum.args[:2], objective))

    def _move(self, place: Place, one: Optimum, objective: Term) -> Move:
        other = self._turned(one, objective)
        image = Minus(objective)
        return Move(place, other, lambda: self.line(same_optimum(one, other, image, place.scope)))

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if isinstance(term := place.term, Optimum) and term.head.startswith("arg"):
            yield self._move(place, term, _negated(term.body))

    def backward(self, place: Place) -> Iterator[Move]:
        if isinstance(term := place.term, Optimum) and term.head == "argmin":
            yield from self.forward(place)


class IntoMaximum(Rule):
    """c max f = max c f, for a c that is not negative; likewise a shift, a sign, log and exp."""

    name, reason = "into_maximum", Message("an increasing function keeps the best point")

    def backward(self, place: Place) -> Iterator[Move]:
        term = place.term
        for at, best in enumerate(term.args) if Optimum in term.kinds else ():
            if not isinstance(best, Optimum) or best.head not in _OTHER or isinstance(term, Binder):
                continue
            if free_of_all(replace_at(term, (at,), ONE), best.bound, place.outer):
                head = _OTHER[best.head] if isinstance(term, Minus) else best.head
                whole = Optimum.build(head, (*best.args[:2], replace_at(term, (at,), best.body)))
                yield Move(place, flattened(whole), partial(self._link, place, at, whole))

    def _link(self, place: Place, at: int, whole: Optimum) -> Step:
        term, scope, image = place.term, place.scope, whole.body
        best, rest = term.args[at], term.args[:at] + term.args[at + 1 :]
        reason = negate.reason if isinstance(term, Minus) else self.reason
        if isinstance(term, Times | Plus | Over):
            constant = plus(*rest) if isinstance(term, Plus) else times(*rest)
            reason = constant_reason(constant, whole.bound)
            image = term.with_args(*(constant, best.args[2])[:: 1 if type(term) is Times else -1])
        one, other = [Optimum("arg" + each.head, *each.args) for each in (whole, best)]
        premise = same_optimum(one, other, image, scope.inside(term, at))
        links = (
            structure.notation(equal(flattened(whole), whole), scope),
            monotone.extreme_value(equal(whole, term), scope, best, premise),
        )
        fact = structure.chain(equal(flattened(whole), term), scope, *links)
        return backwards([Step(fact, self.name, reason)])[0]


_OTHER = {"max": "min", "min": "max"}


def _negated(term: Term) -> Term:
    if isinstance(term, Plus):
        return plus(*map(_negated, term.args))
    return term.operand if isinstance(term, Minus) else Minus(term)


drop_constant, take_logs, negate = DropConstant(), TakeLogs(), Negate()
into_maximum = IntoMaximum()
