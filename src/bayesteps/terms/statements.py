"""What can be claimed or assumed, beyond a plain `Relation`, and the sets that `∈` takes."""

from typing import NamedTuple, Self, cast

from bayesteps.errors import TermError
from bayesteps.terms.binders import Binder, Counted
from bayesteps.terms.probability import Density, Law, Takes
from bayesteps.terms.term import Headed, Statement, Term, argument


class Proportional(Statement):
    """`Proportional(left, right, Group(values…))`: equal up to a positive factor free of those.

    An empty group means that the author named none; `proportional_readings` then gives them.
    Styles: "" hides the values, "subscript" prints them.
    """

    __match_args__ = ("left", "right", "varying")
    left, right = argument(0), argument(1)

    @property
    def varying(self) -> tuple[Term, ...]:
        return self.args[2].args


class Independent(Headed, Statement):
    """`Independent("p", Group(…), Group(…), Group(given…))`, under the distribution in the head.

    An item is a `Random` variable, a member or block of one (for all its values), or an event or
    a `Takes` (for that event only, and not its complement).
    """

    __match_args__ = ("left", "right", "given")

    @property
    def left(self) -> tuple[Term, ...]:
        return self.args[0].args

    @property
    def right(self) -> tuple[Term, ...]:
        return self.args[1].args

    @property
    def given(self) -> tuple[Term, ...]:
        return self.args[2].args


class Distributed(Statement):
    """`Distributed(p(x | θ), law)` is x | θ ~ law."""

    __match_args__ = ("density", "law")
    density, law = cast(Density, argument(0)), cast(Law, argument(1))


class Tabulated(Statement):
    """`Tabulated(density, Group(Listed(states…)…), Group(entries…))`: a density by its table.

    Each free argument has a list of states, and the last varies fastest. As assumptions, tables
    list all their parents: the distribution is their product.
    """

    density = cast(Density, argument(0))

    @property
    def states(self) -> tuple[tuple[Term, ...], ...]:
        return tuple(listed.args for listed in self.args[1].args)

    @property
    def entries(self) -> tuple[Term, ...]:
        return self.args[2].args


class Definition(Statement):
    """label := body. Each use of the label is a `Named` term."""

    __match_args__ = ("label", "body")
    label, body = argument(0), argument(1)


class Kind(Headed, Statement):
    """That a random variable is "discrete" or "continuous"."""

    __match_args__ = ("head", "variable")
    variable = argument(0)


class Where(Statement):
    """A statement with its range, as in p(x) = 2x, 0 < x < 1.

    An assumed density is zero outside that range. A claim says nothing there.
    """

    __match_args__ = ("statement", "condition")
    statement, condition = argument(0), argument(1)


class ForEach(Counted, Statement):
    """`ForEach(i, first, last, statement)` is "statement, i = first, …, last"."""


class Every(Binder, Statement):
    """`Every(Group(takes…), statement)`: for all values of those variables.

    Styles: "" leaves that unsaid, as authors do; "said" prints it.
    """

    @property
    def over(self) -> tuple[Takes, ...]:
        return cast(tuple[Takes, ...], self.args[0].args)


class Implies(Statement):
    __match_args__ = ("premise", "conclusion")
    premise, conclusion = argument(0), argument(1)


class Space(Headed):
    """The "reals", "integers" or "naturals" (from 0). Its arguments are a shape: ℝ^{m×d}."""

    __match_args__ = ("head", "args")


class Listed(Term):
    """A finite set. A range such as {1, …, K} is read as an integer between its limits."""


class Matrix(Term):
    """A block matrix, as a `Group` for each row."""


class Verbatim(NamedTuple):
    latex: str
    text: str
    cause: str


class Opaque(Headed, Statement):
    """`Opaque(verbatim, symbols…)`: a whole formula whose meaning is not modelled, such as a limit.

    No scope admits one, so it is never proved, refuted or used. Nothing says which of its symbols
    are bound, so all count as free, and none can be replaced.
    """

    @property
    def cause(self) -> str:
        return self.head.cause

    def with_args(self, *args: Term) -> Self:
        if args != self.args:
            raise TermError(f"cannot substitute into {self}")
        return self
