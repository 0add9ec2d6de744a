"""Precedence and brackets, and the printing of numbers, symbols, arithmetic and functions.

A style is only ever compared with the known ones, and is followed only where the term has the
shape that the style presumes.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, Self

from bayesteps.terms.abbreviations import Named
from bayesteps.terms.binders import Sum
from bayesteps.terms.functions import FUNCTIONS
from bayesteps.terms.names import spelling
from bayesteps.terms.printing.notation import Notation
from bayesteps.terms.probability import Density
from bayesteps.terms.sequences import Block, Indexed, Member
from bayesteps.terms.term import (
    EULER,
    HALF,
    ONE,
    Call,
    Constant,
    Headed,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Term,
    Times,
    Variable,
)

Level = IntEnum(
    "Level", "LIST RELATION UNION INTERSECTION SUM SIGNED QUOTIENT PRODUCT PREFIX POWER ATOM"
)


class Printed(NamedTuple):
    source: str
    level: Level = Level.ATOM
    # The loosest operation that its open right end would swallow, as ∑ does a further factor.
    reach: Level = Level.ATOM


class Marked(Headed):
    """A part of a line in a box or under a brace, for printing only. The head is (sign, label)."""


_MARK = re.compile(r"\\(?:,\\boxed|underbrace|overbrace)\{|⟦")
_FRACTION = re.compile(r"\\frac\{[0-9]+\}")
_OPERATOR = re.compile(r"\\(log|ln|exp|det|sin|cos|tan|sum|prod|int|left)|\(")
_DECIMAL = re.compile(r"decimal(?::([0-9]{1,3}))?")
_PREFIXES = ("log", "sin", "cos", "tan", "arctan", "tanh", "det")
# Letters that a reader takes for a function when a bracket follows.
_FUNCTION_LETTERS = (*"pqPQfghFGEH", "Gamma", "Phi", "phi", "psi")


@dataclass(frozen=True)
class ArithmeticPrinter:
    notation: Notation
    small: bool = False  # in a subscript or an exponent
    # Each symbol that is bound here, and what to print for it: E[X] binds x and prints X.
    bound: Mapping[Term, Term] = field(default_factory=dict)

    def show(self, term: Term) -> Printed:
        term = self.bound.get(term, term) if self.bound else term
        return getattr(self, "_" + type(term).__name__.lower(), self._unknown)(term)

    def at(self, term: Term, level: Level = Level.LIST, followed: bool = False) -> Printed:
        """The term as an operand, in brackets if it is looser than `level` or would swallow."""
        printed = self.show(term)
        if printed.level < level or (followed and printed.reach <= level):
            return Printed(self.notation.fenced(printed.source))
        return printed

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(self.at(term, Level.RELATION).source for term in terms)

    def script(self, term: Term) -> str:
        return type(self)(self.notation, True, self.bound).show(term).source

    def applied(self, name: str, inside: str, pair: str = "()") -> Printed:
        return Printed(name + self.notation.fenced(inside, pair))

    def binding(self, symbols: Iterable[Term], shown: Iterable[Term] = ()) -> Self:
        symbols = tuple(symbols)
        names = zip(symbols, tuple(shown) or symbols, strict=True)
        return replace(self, bound={**self.bound, **dict(names)})

    def _unknown(self, term: Term) -> Printed:
        name = type(term).__name__ if term.head is None else str(term.head)
        return self.applied(self.notation.operator(name), self.listed(term.args))

    def _marked(self, term: Marked) -> Printed:
        (sign, label), inner = term.head, self.show(term.args[0])
        source = self.notation[sign] % (inner.source, label and self.notation.word(label))
        return inner._replace(source=source)

    def _number(self, term: Number) -> Printed:
        value = term.value
        if value.numerator < 0:
            return self._minus(Minus(Number(-value, style=term.style)))
        if (digits := _digits(value, term.style)) is not None:
            return Printed(digits)
        style = "slash" if self.small else term.style
        return self._over(Over(value.numerator, value.denominator, style=style))

    def _constant(self, term: Constant) -> Printed:
        known = term.head in ("pi", "e", "infinity")
        return Printed(self.notation[term.head]) if known else self._unknown(term)

    def _variable(self, term: Term, index: str = "") -> Printed:
        name = term.head
        if term.style in ("capital", "initial"):
            name = name[:1].upper() + name[1:] * (term.style == "capital")
        parts = spelling(name)
        raised = parts and (parts.superscript or parts.primes)
        return Printed(self.notation.name(name, index), Level.POWER if raised else Level.ATOM)

    _random = _event = _variable

    def _state(self, term: Term) -> Printed:
        return Printed(self.notation.word(str(term.head)))

    def indexed(self, term: Indexed, index: str) -> Printed:
        if isinstance(term.base.head, str) and not term.base.args:
            return self._variable(term.base, index)
        return Printed(
            self.notation.fenced(self.show(term.base).source) + self.notation.lowered(index)
        )

    def _member(self, term: Member) -> Printed:
        if term.style != "superscript":
            return self.indexed(term, self.script(term.index))
        above = self.notation.raised(f"({self.script(term.index)})")
        return Printed(self.at(term.base, Level.ATOM).source + above, Level.POWER)

    def _block(self, term: Block) -> Printed:
        if term.style == "before" and term.first == ONE:
            return self.indexed(term, "<" + self.script(Member(term.base, term.last + 1).index))
        return self.indexed(term, f"{self.script(term.first)}:{self.script(term.last)}")

    def _plus(self, term: Plus) -> Printed:
        source, last = "", Printed("")
        for position, part in enumerate(term.args):
            sign = "-" if position and isinstance(part, Minus) else "+"
            level = Level.QUOTIENT if position else Level.SIGNED
            last = self.at(part.args[0] if sign == "-" else part, level)
            later = term.args[position + 1 :]
            if later and (last.reach <= Level.SUM or _would_bind(part, later[0])):
                last = Printed(self.notation.fenced(last.source))
            source += (sign if self.small else f" {sign} ") * bool(position) + last.source
        return Printed(source, Level.SUM, last.reach)

    def _minus(self, term: Minus) -> Printed:
        operand = self.at(term.operand, Level.QUOTIENT)
        return Printed("-" + operand.source, Level.SIGNED, operand.reach)

    def _times(self, term: Times) -> Printed:
        first, *rest = term.args
        if isinstance(first, Minus) and not isinstance(first.operand, Minus):
            return self._minus(Minus(term.with_args(first.operand, *rest)))
        factors = [
            self.at(factor, Level.PREFIX, followed=not (_is_log(factor) and _is_log(following)))
            for factor, following in pairwise(term.args)
        ]
        factors.append(self.at(term.args[-1], Level.PREFIX))
        source = factors[0].source
        for (left, right), printed in zip(pairwise(term.args), factors[1:], strict=True):
            source += self._between(left, right, source, printed.source, term.style)
            source += printed.source
        return Printed(source, Level.PRODUCT, factors[-1].reach)

    def _between(self, left: Term, right: Term, before: str, after: str, style: str) -> str:
        if style in ("cdot", "times"):
            return self.notation[style]
        after = _MARK.sub("", after)
        letter = left.name if isinstance(left, Variable) else ""
        if (
            after[:1] in "0123456789"
            or (isinstance(left, Number) and _FRACTION.match(after))  # not 2½
            or (after.startswith(("(", r"\left(")) and _looks_applied(left, right))
            or (letter == "d" and not isinstance(right, Call))  # not dx
        ):
            return self.notation["cdot"]
        operator = _OPERATOR.match(after)
        crowded = (
            before.endswith((")", "]", "!"))
            or after.startswith((r"\text{", r"\mathrm{"))
            or (isinstance(left, Variable) and not spelling(letter))
            or isinstance(right, Density)  # v p(v), and not vp(v)
        )
        spaced = operator or before.endswith((r"\right)", r"\right]"))  # TeX spaces these itself
        return self.notation["thin"] if crowded and not spaced else " "

    def _over(self, term: Over) -> Printed:
        if term.style != "slash" and self.notation["fraction"]:
            above, below = (self.show(part).source for part in term.args)
            return Printed(self.notation["fraction"] % (above, below), Level.POWER)
        if isinstance(top := term.numerator, Minus):
            return self._minus(Minus(term.with_args(top.operand, term.denominator)))
        above = self.at(top, Level.PRODUCT, followed=True)
        # ∑ a / ∑ b is a quotient of two sums, so a sum within a summand takes brackets.
        below = self.at(term.denominator, Level.POWER if self.bound else Level.PREFIX)
        spaced = " " in above.source + below.source and not self.small
        slash = " / " if spaced else "/"
        return Printed(above.source + slash + below.source, Level.QUOTIENT, below.reach)

    def _power(self, term: Power) -> Printed:
        notation = self.notation
        if term.style == "root" and term.exponent in (HALF, Over(1, 2)):
            inside = self.at(term.base, Level.LIST if notation.is_latex else Level.ATOM)
            return Printed(notation["root"] % inside.source, Level.POWER)
        name, order = term.base.head, term.exponent.head
        merged = term.style == "merged" and isinstance(term.base, Variable) and name.endswith("^2")
        if merged and isinstance(term.exponent, Number) and order.denominator == 1:  # σ⁴ for (σ²)²
            return self._power(Power(Variable(name[:-2]), Number(2 * order)))
        exponent = self.script(term.exponent)
        if term.base == EULER and (term.style == "exp" or notation.is_tall(exponent)):
            source = self.applied(notation["exp"], self.show(term.exponent).source).source
            return Printed(source, Level.POWER)
        return Printed(
            self.at(term.base, Level.ATOM).source + notation.raised(exponent), Level.POWER
        )

    def _call(self, term: Call) -> Printed:
        notation, name = self.notation, term.head
        if name not in FUNCTIONS or FUNCTIONS[name] not in (None, len(term.args)):
            return self._unknown(term)
        first = term.args[0]
        match name:
            case _ if name in _PREFIXES:
                return self._prefix("ln" if (name, term.style) == ("log", "ln") else name, first)
            case "abs" | "norm":
                return self.applied("", self.show(first).source, "||" if name == "abs" else "‖‖")
            case "factorial":
                return Printed(self.at(first, Level.ATOM).source + "!", Level.POWER)
            case "transpose":
                above = notation.raised(notation[name])
                return Printed(self.at(first, Level.ATOM).source + above, Level.POWER)
            case "identity" if str(first.head).startswith("?"):  # its size is not known
                return Printed(notation[name])
            case "identity":
                return Printed(notation[name] + notation.lowered(self.script(first)))
            case "binomial":
                return Printed(notation[name] % tuple(self.show(arg).source for arg in term.args))
            case "besseli" | "multigamma":
                letter = "I" if name == "besseli" else notation["gamma"]
                below = notation.lowered(self.script(first))
                return self.applied(letter + below, self.listed(term.args[1:]))
            case "indicator":
                return self.applied(notation[name], self.show(first).source, "[]")
        sign = notation.signs.get(name) or notation.operator(name)
        return self.applied(sign, self.listed(term.args))

    def _prefix(self, name: str, argument: Term) -> Printed:
        """log x and log p(x) go bare, and log(2π) and log((1 - x)²) do not."""
        inside = self.show(argument)
        if inside.level < Level.PREFIX or inside.source.startswith(("(", r"\left(")):
            return Printed(self.applied(self.notation[name], inside.source).source, Level.POWER)
        reach = min(inside.reach, Level.PRODUCT)
        return Printed(f"{self.notation[name]} {inside.source}", Level.PREFIX, reach)


def _looks_applied(left: Term, bracketed: Term) -> bool:
    """Whether a product would be taken for a function at a point, as f (1 - θ) would."""
    if isinstance(left, Power) and left.base in (Variable("P"), Variable("Q")):
        return False  # P⁻¹ (x - m) is no probability
    while isinstance(left, Power | Indexed | Named) and left.style != "root":
        left = left.args[0]
    if isinstance(bracketed, Power | Call) and bracketed.head != "log":
        bracketed = bracketed.args[0]
    if not isinstance(left, Variable) or left in bracketed.symbols:
        return False
    parts = spelling(left.name)
    return not isinstance(bracketed, Plus) or bool(parts and parts.letter in _FUNCTION_LETTERS)


def _is_log(term: Term) -> bool:
    """Whether it is a logarithm that a second one would end."""
    return (
        isinstance(term, Call)
        and term.head == "log"
        and not any(hasattr(kind, "bound") for kind in term.kinds)
    )


def _digits(value: Fraction, style: str) -> str | None:
    """An integer, or a decimal if that is the style and it is exact."""
    decimal = _DECIMAL.fullmatch(style)
    places = value.denominator.bit_length() if decimal else 0
    scaled, remainder = divmod(value.numerator * 10**places, value.denominator)
    if remainder:
        return None
    digits = f"{Decimal(scaled):f}".zfill(places + 1)  # str() refuses very long integers
    cut = len(digits) - places
    tail = digits[cut:].rstrip("0").ljust(int(decimal[1] or 0) if decimal else 0, "0")
    return digits[:cut] + "." * bool(tail) + tail


def _would_bind(term: Term, following: Term) -> bool:
    """Whether a reader would take the index in the next term for that of a sum in this one."""
    if Sum not in term.kinds:
        return False
    return any(type(node) is Sum and node.index in following.symbols for node in term.walk())
