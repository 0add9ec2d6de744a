"""Random variables, events and densities."""

from collections.abc import Iterable
from typing import Any, Self

from bayesteps.errors import TermError
from bayesteps.terms.names import stem
from bayesteps.terms.sequences import Indexed, base_of
from bayesteps.terms.term import Group, Headed, Term, Variable, argument, as_term


class Random(Headed):
    """A random variable itself, as against a value of it. It is never a free symbol.

    The styles "capital" and "initial" print X for one that was first met as its value x or x_i.
    """

    __match_args__ = ("head",)


LABEL = Random("label")  # what p_0 and p_{t-1} are given


class Event(Headed):
    """A named event."""

    __match_args__ = ("head",)


class State(Headed):
    """A named value, such as "yes"."""

    __match_args__ = ("head",)


class Takes(Term):
    """An argument of a density: a `Random` variable (or a member or block of one) and its value.

    Styles: "" for p(x), "equation" for p(X = x), "subscript" for p_X(x) and, behind the bar,
    p_θ(x), and "parameter" for p(x; θ).
    """

    __match_args__ = ("variable", "value")
    variable, value = argument(0), argument(1)


class Density(Headed):
    """p(targets | given): a density, a mass, or the probability of an event.

    The head names the distribution, "p" or "q". Each argument is a `Takes` or an event: an
    `Event`, a relation on `Random` variables, or a `Not`, `And` or `Or` of those. The style is the
    letter that the author wrote ("P", "Pr", "f"), if that is not the head.
    """

    __match_args__ = ("head", "targets", "given")

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        return super().build(head, args, "" if style == head else style)

    @property
    def targets(self) -> tuple[Term, ...]:
        return self.args[0].args

    @property
    def given(self) -> tuple[Term, ...]:
        return self.args[1].args

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.args[0].args + self.args[1].args

    def of(self, targets: Iterable[Term], given: Iterable[Term] = ()) -> "Density":
        """Another density of the same distribution, in the same notation."""
        left, right = self.args
        joint = left.style or right.style
        groups = Group.build(None, (*targets,), joint), Group.build(None, (*given,), joint)
        return self.with_args(*groups)


class Law(Headed):
    """A named family at its parameters, in the order that `bayesteps.families` declares."""

    __match_args__ = ("head", "args")


class LawDensity(Term):
    """The density of a law at a value. Styles: "" for N(x | m, v), "semicolon" for N(x; m, v)."""

    __match_args__ = ("value", "law")
    value, law = argument(0), argument(1)


def variable_of(value: Term) -> Term:
    """The random variable that a symbol, member or block is a value of, going by its name."""
    if not isinstance(base := base_of(value), Variable):
        raise TermError(f"{value} is not a variable")
    random = Random(stem(base.name))
    return value.with_args(random, *value.args[1:]) if isinstance(value, Indexed) else random


def own_value(variable: Term) -> Takes:
    """A random variable at the symbol of the same name."""
    symbol = Variable(base_of(variable).head)
    indexed = isinstance(variable, Indexed)
    return Takes(variable, variable.with_args(symbol, *variable.args[1:]) if indexed else symbol)


def at_value(symbol: Term, value: object) -> Takes:
    state = State(value) if isinstance(value, str) else as_term(value)
    return Takes(variable_of(symbol), state, style="equation")


def subject(item: Term) -> Term:
    """What an independence statement says of an argument: its variable, or the event itself."""
    return item.variable if isinstance(item, Takes) else item


def require_distinct(arguments: Iterable[Term]) -> None:
    """Refuse p(x | x), which has no meaning for a density. Events may repeat."""
    seen: set[Term] = set()
    for item in arguments:
        if isinstance(item, Takes) and item.style != "equation":
            if item in seen:
                raise TermError(f"{item} appears twice in one density")
            seen.add(item)


def densities_in(*terms: Term) -> tuple[Density, ...]:
    """Each density once, in reading order."""
    return tuple(dict.fromkeys([node for term in terms for node in term.find(Density)]))
