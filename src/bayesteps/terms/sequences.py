"""Members and blocks of a sequence. Indices are kept in one form, so x[t+1-1] is x[t]."""

from collections import Counter
from typing import Any, Self

from bayesteps.terms.term import (
    Minus,
    Number,
    Plus,
    Term,
    Times,
    Variable,
    argument,
    as_term,
    plus,
)

Affine = Counter[Variable | None]  # integer coefficients; None keys the constant


def affine(index: Term) -> Affine | None:
    """The coefficients of an index such as 2t - 1, or None if it is not of that form."""
    match index:
        case Variable():
            return Affine({index: 1})
        case Number(value) if value.denominator == 1:
            return Affine({None: int(value)})
        case Minus(operand):
            return _scaled(affine(operand), -1)
        case Times(args=(Number(value), operand)) if value.denominator == 1:
            return _scaled(affine(operand), int(value))
        case Plus():
            total = Affine()
            for part in map(affine, index.args):
                if part is None:
                    return None
                total.update(part)
            return total
    return None


def _scaled(form: Affine | None, factor: int) -> Affine | None:
    return None if form is None else Affine({key: factor * c for key, c in form.items()})


def _is_shift(index: Term) -> bool:
    """Whether it is t + 1 or t - 2, which most indices are, and which is tidy already."""
    if type(index) is not Plus or len(index.args) != 2 or type(index.args[0]) is not Variable:
        return False
    step = index.args[1].args[0] if type(index.args[1]) is Minus else index.args[1]
    return type(step) is Number and step.value.denominator == 1 and step.value.numerator > 0


def tidy_index(index: Term) -> Term:
    if not index.args or _is_shift(index) or (form := affine(index)) is None:
        return index
    constant = form.pop(None, 0)
    terms: list[Term] = []
    for symbol, c in sorted(form.items(), key=lambda item: (item[1] < 0, str(item[0]))):
        if c:
            term = as_term(symbol) if abs(c) == 1 else Times(abs(c), symbol)
            terms.append(term if c > 0 else Minus(term))
    return plus(*terms, *([constant] if constant else []))


class Indexed(Term):
    """Part of a sequence, whose `base` is a `Variable`, a `Random` or an `Event`."""

    base, first, last = argument(0), argument(1), argument(-1)

    @classmethod
    def build(cls, head: Any, args: tuple[Term, ...], style: str = "") -> Self:
        return super().build(head, (args[0], *map(tidy_index, args[1:])), style)

    def __call__(self, value: object) -> Term:
        from bayesteps.terms.probability import at_value

        return at_value(self, value)


class Member(Indexed):
    """x_i. Styles: "", "superscript" for x^{(i)}."""

    __match_args__ = ("base", "index")
    index = argument(1)


class Block(Indexed):
    """x_{a:b}, with both ends. It is empty when b < a.

    Styles: "", "dots" for x_1, …, x_n, "before" for x_{<t}, and "except" on both halves of x_{-i}.
    """

    __match_args__ = ("base", "first", "last")


def base_of(term: Term) -> Term:
    """The sequence that a member or block is part of; any other term itself."""
    return term.args[0] if isinstance(term, Indexed) else term
