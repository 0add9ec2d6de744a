"""Sums, integrals, products and maxima: the nodes that bind a symbol.

A bound symbol keeps the author's name, so ∫ p(x | y) p(y) dy may stand beside a free y. Binding
x_t or x_{1:t} rebinds those members of the sequence x, and leaves its other members free.
"""

from typing import Any, ClassVar, Self, cast

from bayesteps.errors import TermError
from bayesteps.terms.probability import Takes
from bayesteps.terms.sequences import base_of, tidy_index
from bayesteps.terms.term import Headed, Term, Variable, argument, cached_property


class Binder(Term):
    outer: ClassVar[tuple[int, ...]] = ()  # the arguments in which nothing is bound
    body = argument(-1)

    @property
    def over(self) -> tuple[Takes, ...]:
        """The random variables whose values are bound."""
        return ()

    @property
    def bound(self) -> tuple[Term, ...]:
        """The symbols, members and blocks that are bound."""
        return tuple([item.args[1] for item in self.over])

    @cached_property
    def symbols(self) -> frozenset[Variable]:
        free: set[Variable] = set()
        for position, arg in enumerate(self.args):
            free |= arg.symbols if position in self.outer else arg.symbols.difference(self.bound)
        return frozenset(free)


class Total(Binder):
    """The sum or integral over all values of one variable, member or block: `Total(takes, body)`.

    The two are one operation, with the variable's own measure. Styles: "sum", "integral", "line"
    (from -∞ to ∞), and "sum:1:m" for a sum over i from 1 to m that lists the values x_i.
    """

    __match_args__ = ("takes", "body")
    takes = cast(Takes, argument(0))

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        _require_symbol(args[0], "a sum")
        return super().build(head, args, style)

    @property
    def over(self) -> tuple[Takes, ...]:
        return (self.takes,)


def _require_symbol(takes: Term, binder: str) -> None:
    if isinstance(takes, Takes) and not isinstance(base_of(base_of(takes.value)), Variable):
        raise TermError(f"{binder} runs over all values of a variable, not over {takes}")


class Ranged(Binder):
    """A symbol that runs between two limits: `(index, first, last, body)`."""

    __match_args__ = ("index", "first", "last", "body")
    outer = (1, 2)
    index, first, last = cast(Variable, argument(0)), argument(1), argument(2)

    @property
    def bound(self) -> tuple[Term, ...]:
        return (self.index,)


class Counted(Ranged):
    """Over the integers between the limits, of which there are none when last < first."""

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        index, first, last, body = args
        return super().build(head, (index, tidy_index(first), tidy_index(last), body), style)


class Sum(Counted):
    """Styles: "", "dots" for a_1 + ⋯ + a_n."""


class Product(Counted):
    """Styles: "", "dots" for a_1 ⋯ a_n."""


class Extreme(Headed, Counted):
    """The largest or smallest of the terms. The head is "max" or "min"."""


class Integral(Ranged):
    """A definite integral on the line."""


class Optimum(Headed, Binder):
    """`Optimum(head, Group(takes…), Group(constraints…), body)`.

    The heads "argmax" and "argmin" give the set of best points, which equals a value when that is
    its only member. The heads "max" and "min" give the best value.
    """

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        for takes in args[0].args:
            _require_symbol(takes, head)
        return super().build(head, args, style)

    @property
    def over(self) -> tuple[Takes, ...]:
        return cast(tuple[Takes, ...], self.args[0].args)

    @property
    def constraints(self) -> tuple[Term, ...]:
        return self.args[1].args


class Derivative(Binder):
    """`Derivative(symbol, at, body)`: the body's derivative in the symbol, at a point.

    For the usual ∂f/∂θ, the point is θ itself. Styles: "" (∂), "d".
    """

    __match_args__ = ("symbol", "at", "body")
    outer = (1,)
    symbol, at = cast(Variable, argument(0)), argument(1)

    @property
    def bound(self) -> tuple[Term, ...]:
        return (self.symbol,)


def totals(over: tuple[Takes, ...], body: Term, style: str = "sum") -> Term:
    for takes in reversed(over):
        body = Total(takes, body, style=style)
    return body
