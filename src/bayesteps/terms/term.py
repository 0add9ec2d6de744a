"""The base of all terms, and the nodes that Python's operators build.

A node is a `head` (a name or a number, if it has one), `args` (terms) and a `style`. Head and
args are its meaning and decide `==`. Style is the author's notation, and only printers read it.
Nothing is ever reordered or evaluated.
"""

# SymPy's operators return its own classes; ours return terms.
# pyright: reportIncompatibleMethodOverride=false, reportIncompatibleVariableOverride=false

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from operator import attrgetter, is_
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import sympy

from bayesteps.errors import TermError
from bayesteps.terms.expression import Expression


def argument(position: int) -> Term:
    """A named field of a node."""
    return cast("Term", property(lambda self: self.args[position]))


if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """The standard one, without the lock that slows it in Python 3.11."""

        def __init__(self, function):
            self.function, self.name = function, function.__name__

        def __get__(self, owner, kind=None):
            if owner is None:
                return self
            value = self.function(owner)
            object.__setattr__(owner, self.name, value)  # asking for __dict__ would build one
            return value


Found = TypeVar("Found", bound="Term")
_NO_SYMBOLS: frozenset[Variable] = frozenset()
_KINDS = attrgetter("kinds")


@lru_cache(maxsize=4096)
def _united(kind: type, *below: frozenset[type]) -> frozenset[type]:
    """There are few such sets, so terms share them."""
    return frozenset([kind]).union(*below)


class Term(Expression):
    args: tuple[Term, ...] = vars(sympy.Basic)["_args"]  # the slot itself, not a property of it
    head: Any = None
    style: str = ""

    def __new__(cls, *args: object, style: str = "") -> Self:
        return cls.build(None, _as_terms(args), style)

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        """The one place where nodes are made. Subclasses validate here."""
        node = object.__new__(cls)  # and what Basic.__new__ sets, without the cost of calling it
        node._assumptions, node._mhash = cls.default_assumptions, None
        node.args, node.head, node.style = args, head, style
        return node

    def with_args(self, *args: Term) -> Self:
        return self.build(self.head, args, self.style)

    def with_style(self, style: str) -> Self:
        return self.build(self.head, self.args, style)

    def map(self, function: Callable[[Term], Term]) -> Self:
        """This node with `function` applied to each argument."""
        if not self.args:
            return self
        args = tuple(map(function, self.args))
        return self if all(map(is_, args, self.args)) else self.with_args(*args)

    def walk(self) -> Iterator[Term]:
        """Every subterm, in reading order, outermost first."""
        stack: list[Term] = [self]
        while stack:
            yield (node := stack.pop())
            stack += node.args[::-1]

    def find(self, *kinds: type[Found]) -> list[Found]:
        """The subterms of exactly those classes, in the order of `walk`."""
        found: list[Any] = []
        stack: list[Term] = [self]
        while stack:
            if not (node := stack.pop()).kinds.isdisjoint(kinds):
                if type(node) in kinds:
                    found.append(node)
                stack += node.args[::-1]
        return found

    @cached_property
    def symbols(self) -> frozenset[Variable]:
        """The free symbols. A sequence counts as one symbol."""
        found = _NO_SYMBOLS
        for arg in self.args:  # an argument's own set is shared where it will do
            if not (more := arg.symbols) <= found:
                found = found | more if found else more
        return found

    @cached_property
    def kinds(self) -> frozenset[type]:
        """The classes of all subterms, for cheap tests such as `Density in term.kinds`."""
        below = map(_KINDS, self.args)
        return _united(type(self), *(below if len(self.args) < 4 else {*below}))

    @property
    def func(self) -> Any:
        return lambda *args: self.with_args(*map(as_term, args))

    def __hash__(self) -> int:
        if (found := self._mhash) is None:
            found = self._mhash = hash((type(self).__name__, self.head, self.args))
        return found

    def __eq__(self, other: Any) -> bool:
        return self is other or (
            type(self) is type(other)
            and (self.head is other.head or self.head == other.head)
            and self.args == other.args
        )

    __ne__ = object.__ne__  # pyright: ignore[reportAssignmentType]

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.build, (self.head, self.args, self.style)

    # Operators, which keep the order in which they were written.

    def __add__(self, other: object) -> Term:
        return plus(self, other)

    def __radd__(self, other: object) -> Term:
        return plus(other, self)

    def __sub__(self, other: object) -> Term:
        return plus(self, Minus(other))

    def __rsub__(self, other: object) -> Term:
        return plus(other, Minus(self))

    def __neg__(self) -> Term:
        return Minus(self)

    def __mul__(self, other: object) -> Term:
        return times(self, other)

    def __rmul__(self, other: object) -> Term:
        return times(other, self)

    def __truediv__(self, other: object) -> Term:
        return Over(self, other)

    def __rtruediv__(self, other: object) -> Term:
        return Over(other, self)

    def __pow__(self, other: object) -> Term:
        return Power(self, other)

    def __rpow__(self, other: object) -> Term:
        return Power(other, self)

    def __abs__(self) -> Term:
        return Call("abs", self)

    def __lt__(self, other: object) -> Relation:
        return Relation("<", self, other)

    def __le__(self, other: object) -> Relation:
        return Relation("≤", self, other)

    def __gt__(self, other: object) -> Relation:
        return Relation(">", self, other)

    def __ge__(self, other: object) -> Relation:
        return Relation("≥", self, other)

    def __and__(self, other: object) -> Term:
        return And(*conjuncts(self), *conjuncts(as_term(other)))

    def __invert__(self) -> Term:
        return Not(self)

    def __or__(self, other: object) -> Term:
        return Bar(self, other)


class Headed(Term):
    """A node whose constructor takes its head first."""

    def __new__(cls, head: Any, *args: object, style: str = "") -> Self:
        return cls.build(head, _as_terms(args), style)


_SMALL = tuple(map(Fraction, range(16)))  # shared, so that equal ones are found by identity


class Number(Headed):
    """An exact rational. The style "decimal" prints it as one; "decimal:3" keeps three places."""

    __match_args__ = ("value",)
    _ratio: tuple[int, int]  # far quicker to compare and hash than a Fraction

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        if type(head) is int and 0 <= head < len(_SMALL):
            head = _SMALL[head]
        elif type(head) is not Fraction:
            head = Fraction(head)
        node = super().build(head, (), style)
        node._ratio = head.as_integer_ratio()
        return node

    def __eq__(self, other: Any) -> bool:
        return type(other) is Number and self._ratio == other._ratio

    def __hash__(self) -> int:
        return hash(self._ratio)

    @property
    def value(self) -> Fraction:
        return self.head


class Constant(Headed):
    """One of "pi", "e" and "infinity"."""

    __match_args__ = ("head",)


class Variable(Headed, sympy.Symbol):
    """A symbol: a parameter, an index, or a value of the random variable of the same name.

    The style "parameter" tells the builders, such as `expectation`, that it is not random.
    """

    __match_args__ = ("name",)
    __iter__ = None

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        return _symbol(cls, head, style)

    @cached_property
    def symbols(self) -> frozenset[Variable]:
        return frozenset([self])

    def __call__(self, value: object) -> Term:
        """The variable at a value. A string names a state."""
        from bayesteps.terms.probability import at_value

        return at_value(self, value)

    def __getitem__(self, index: object) -> Term:
        """A member, or a block with both of its ends."""
        from bayesteps.terms.sequences import Block, Member

        if not isinstance(index, slice):
            return Member(self, index)
        if index.start is None or index.stop is None or index.step is not None:
            raise TermError(f"a block of {self} needs both ends and no step, as in {self}[1:n]")
        return Block(self, index.start, index.stop)


@lru_cache(maxsize=4096)
def _symbol(kind: type[Variable], name: str, style: str) -> Any:
    """Equal symbols are mostly one object, which is quick to make, to hash and to compare."""
    node = cast(Variable, sympy.Symbol.__xnew__(kind, name))
    node.head, node.style = name, style
    return node


class Plus(Term):
    """A sum of two or more terms. A difference is a sum with a `Minus` in it."""


class Minus(Term):
    __match_args__ = ("operand",)
    operand = argument(0)


class Times(Term):
    """A product of two or more factors. Styles: "" (side by side), "cdot", "times"."""


class Over(Term):
    """A quotient. Styles: "" (a fraction), "slash"."""

    __match_args__ = ("numerator", "denominator")
    numerator, denominator = argument(0), argument(1)


class Power(Term):
    """Styles: "", "root" (the exponent is 1/2), "exp" (the base is e), "merged" (σ⁴)."""

    __match_args__ = ("base", "exponent")
    base, exponent = argument(0), argument(1)


class Call(Headed):
    """A known function; `FUNCTIONS` lists them. A natural logarithm has the style "" or "ln"."""

    __match_args__ = ("head", "args")


class Group(Term):
    """A tuple: the arguments of a density, or a point such as (x̄, S/n).

    Styles: "" (commas), "cap".
    """

    def __iter__(self) -> Iterator[Term]:
        return iter(self.args)


class Statement(Term):
    """Something that is true or false. On `Random` variables, it is an event."""

    def __bool__(self) -> bool:
        raise TermError(
            f"{self} has no truth value in Python. Pass it to prove(), and write a range "
            "as (a <= x) & (x <= b)."
        )


class Relation(Headed, Statement):
    """The head is one of = ≠ < ≤ > ≥ ≈ ∈ ≻."""

    __match_args__ = ("head", "left", "right")
    left, right = argument(0), argument(1)


OPPOSITE = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}  # the negation
CONVERSE = {"=": "=", "≠": "≠", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}  # with the sides swapped


class And(Statement):
    """Styles: "" (∩ for events, commas for statements), "chain" (a ≤ b ≤ c)."""


class Or(Statement):
    """A union of events."""


class Not(Statement):
    """A complement. Styles: "" (a bar), "c", "neg"."""

    __match_args__ = ("operand",)
    operand = argument(0)


class Bar(Term):
    """Python's `a | b`, until `p` takes it apart."""


def as_term(value: object) -> Term:
    """A term for a term, a number, a tuple or a plain SymPy expression."""
    if isinstance(value, Term):
        return value
    if type(value) is int and 0 <= value < len(_COUNTS):
        return _COUNTS[value]
    if type(value) is int or type(value) is Fraction:
        return Number.build(value, ()) if value.numerator >= 0 else Minus(Number(-value))
    if isinstance(value, tuple | list):
        return Group(*value)
    from bayesteps.terms.conversion import from_sympy

    return from_sympy(value)


def _as_terms(values: tuple[Any, ...]) -> tuple[Term, ...]:
    for value in values:
        if not isinstance(value, Term):
            return tuple(map(as_term, values))
    return values


_COUNTS = tuple(map(Number, _SMALL))
ZERO, ONE, HALF = _COUNTS[0], _COUNTS[1], Number(Fraction(1, 2))
UNKNOWN = Variable("?")  # the size of a bare I, where no shape gives it
PI, EULER, INFINITY = Constant("pi"), Constant("e"), Constant("infinity")
equal = partial(Relation, "=")


def _join(kind: type[Term], unit: Term, parts: tuple[object, ...]) -> Term:
    flat: list[Term] = []
    for term in _as_terms(parts):
        flat += term.args if type(term) is kind else (term,)
    return kind.build(None, tuple(flat)) if len(flat) > 1 else flat[0] if flat else unit


def plus(*terms: object) -> Term:
    """A flat sum of any number of terms."""
    return _join(Plus, ZERO, terms)


def times(*factors: object) -> Term:
    """A flat product of any number of factors."""
    return _join(Times, ONE, factors)


def all_of(statements: Sequence[Term], style: str = "") -> Term:
    """The conjunction of one or more statements or events."""
    return And(*statements, style=style) if len(statements) > 1 else statements[0]


def conjuncts(statement: Term) -> tuple[Term, ...]:
    if isinstance(statement, And):
        return tuple(part for arg in statement.args for part in conjuncts(arg))
    return (statement,)
