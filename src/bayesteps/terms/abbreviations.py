"""Terms that stand for longer ones. Each carries its meaning, so unfolding needs no context."""

from collections.abc import Iterator
from functools import cache
from typing import cast

from bayesteps.terms.binders import Binder, totals
from bayesteps.terms.probability import Density, Takes
from bayesteps.terms.term import Call, Minus, Term, Variable, argument, cached_property


class Abbreviation(Term):
    @property
    def meaning(self) -> Term:
        raise NotImplementedError


class Apply(Term):
    """`Apply(function, Group(arguments…), Group(given…))`: f(x), α_t(x_t), L(θ | x).

    By itself it is an arbitrary function. Styles: "" (a bar), "semicolon", "indices" for a_{i,j},
    "entry" for the z_{n,k} that is given z_n, and "set" for one that is positive on a named set.
    """

    function = argument(0)


class Named(Abbreviation):
    """A use of a definition: it prints as its label, and depends on what its body depends on."""

    __match_args__ = ("label", "body")
    label, body = argument(0), argument(1)

    @property
    def meaning(self) -> Term:
        return self.body

    @cached_property
    def symbols(self) -> frozenset[Variable]:
        return self.body.symbols


class Average(Abbreviation, Binder):
    """An average with the density `weight`, whose targets it binds."""

    weight = cast(Density, argument(0))

    @property
    def over(self) -> tuple[Takes, ...]:
        return cast(tuple[Takes, ...], self.weight.targets)

    def mean(self, body: Term) -> Term:
        return Expectation(self.weight, body, style=self.style)


class Expectation(Average):
    """`Expectation(weight, body)`. Styles: "" for E[X | y], "subscript" for E_{q(z)}[f(z)]."""

    __match_args__ = ("weight", "body")

    @property
    def meaning(self) -> Term:
        return totals(self.over, self.body * self.weight) if self.over else self.body


class Variance(Average):
    """`Variance(weight, body)`, styled as an expectation is."""

    @property
    def meaning(self) -> Term:
        return self.mean((self.body - self.mean(self.body)) ** 2)


class Covariance(Average):
    """`Covariance(weight, left, right)`, styled as an expectation is."""

    @property
    def meaning(self) -> Term:
        _, left, right = self.args
        return self.mean((left - self.mean(left)) * (right - self.mean(right)))


class Divergence(Average):
    """`Divergence(weight, other)`: KL(weight ‖ other)."""

    @property
    def meaning(self) -> Term:
        return totals(self.over, self.weight * Call("log", self.weight / self.body))


class Entropy(Average):
    """`Entropy(p(x, y), p(x | y))` is H(X | Y), and `Entropy(p(x | y), p(x | y))` is H(X | Y = y).

    Styles: "" names the variables, "density" prints H[q(z)].
    """

    @property
    def meaning(self) -> Term:
        return Minus(totals(self.over, self.weight * Call("log", self.body)))


class Information(Average):
    """`Information(p(x, y, z), p(x | z), p(y | z))` is I(X; Y | Z)."""

    @property
    def meaning(self) -> Term:
        _, left, right = cast(tuple[Density, ...], self.args)
        joint = left.of(left.targets + right.targets, left.given)
        return totals(self.over, self.weight * Call("log", joint / (left * right)))


def has_abbreviation(term: Term, kind: type[Abbreviation] = Abbreviation) -> bool:
    return not term.kinds.isdisjoint(_with_subclasses(kind))


@cache
def _with_subclasses(kind: type) -> frozenset[type]:
    return frozenset([kind]).union(*map(_with_subclasses, kind.__subclasses__()))


def unfolded(term: Term, kind: type[Abbreviation] = Abbreviation) -> Term:
    """The term with every abbreviation of that kind written out."""
    if not has_abbreviation(term, kind):
        return term
    if isinstance(term, kind):
        return unfolded(term.meaning, kind)
    return term.map(lambda arg: unfolded(arg, kind))


def abbreviations_in(term: Term) -> Iterator[Abbreviation]:
    """Those that a reader sees, which leaves out any inside a definition."""
    if isinstance(term, Abbreviation):
        yield term
    for arg in () if isinstance(term, Named) else term.args:
        yield from abbreviations_in(arg)
