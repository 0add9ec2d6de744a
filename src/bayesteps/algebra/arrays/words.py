"""Polynomials in matrices, which do not commute, and what follows from equations among them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import UNIT, Form
from bayesteps.algebra.rational import expanded, reduced
from bayesteps.algebra.sign import NONZERO
from bayesteps.assumptions.shapes import Shape
from bayesteps.errors import LimitError
from bayesteps.terms import Call, Term

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

MAX_WORDS, MAX_LENGTH = 2000, 60
MAX_OVERLAPS, MAX_REWRITES = 150, 3000


class Letter(str):
    """A matrix that is not looked into. An inverse that is shown to exist `undoes` another."""

    term: Term
    shape: Shape
    undoes: Words | None

    def __new__(cls, key: str, term: Term, shape: Shape, undoes: Words | None = None) -> Letter:
        letter = super().__new__(cls, key)
        letter.term, letter.shape, letter.undoes = term, shape, undoes
        return letter


Word = tuple[Letter, ...]  # the empty word is the identity
Words = dict[Word, Form]  # with the number that multiplies each


def transpose(term: Term) -> Term:
    return Call("transpose", term)


def combined(items: Iterable[tuple[Word, Form]], context: Context) -> Words:
    sums: Words = {}
    for word, c in items:
        sums[word] = sums[word] + c if word in sums else c
        if len(sums) > MAX_WORDS or len(word) > MAX_LENGTH:
            raise LimitError("a product of matrices is too large to multiply out")
    lowest = ((word, reduced(expanded(c, context), context)) for word, c in sums.items())
    return {word: c for word, c in lowest if c}


def scaled(words: Words, c: Form, left: Word = (), right: Word = ()) -> list[tuple[Word, Form]]:
    return [(left + word + right, own * c) for word, own in words.items()]


def cancel(one: Letter, other: Letter) -> bool:
    return one.undoes == {(other,): UNIT} or other.undoes == {(one,): UNIT}


def _weight(word: Word) -> tuple[int, Word]:
    """An order that multiplication keeps, so rewriting to lighter words ends."""
    return len(word), word


class Rewriting:
    """Rules that replace a word by lighter ones. Each follows from the equations it was given.

    Where two rules overlap, the two ways to rewrite give a new equation, as in Buchberger's
    algorithm. That is how Woodbury's identity comes from the definition of an inverse.
    """

    def __init__(self, zeros: Iterable[Words], context: Context) -> None:
        self.context = context
        self.rules: dict[Word, Words] = {}
        self.waiting: list[tuple[int, int, Words]] = []
        self.serial = count()
        for zero in zeros:
            self._wait(zero, 0)

    def _wait(self, zero: Words, length: int) -> None:
        heappush(self.waiting, (length, next(self.serial), zero))

    def stages(self) -> Iterator[None]:
        """Add rules, pausing after the overlaps of each length, and within a budget."""
        seen: set[Word] = set()
        for left in reversed(range(MAX_OVERLAPS)):
            if not self.waiting:
                return
            length, _, zero = heappop(self.waiting)
            self._add(self.applied(zero))
            paused = not (left and self.waiting) or self.waiting[0][0] > length
            if paused and not seen.issuperset(self.rules):
                seen.update(self.rules)
                yield

    def _add(self, zero: Words) -> None:
        context = self.context
        if not (head := max(zero, key=_weight, default=())) or not context.shows(
            zero[head], NONZERO
        ):
            return
        rest = {word: c for word, c in zero.items() if word != head}
        tail = combined(scaled(rest, -(context.factor(zero[head]) ** -1)), context)
        for old in [old for old in self.rules if _find(head, old) is not None]:
            self._wait({old: -UNIT, **self.rules.pop(old)}, 0)
        self.rules[head] = tail
        for other in self.rules:
            for one, two in dict.fromkeys([(head, other), (other, head)]):
                for shared in range(1, min(len(one), len(two))):
                    if one[-shared:] == two[:shared]:
                        first = scaled(self.rules[one], UNIT, right=two[shared:])
                        second = scaled(self.rules[two], -UNIT, left=one[:-shared])
                        self._wait(combined(first + second, context), len(one + two) - shared)

    def applied(self, words: Words) -> Words:
        done: Words = {}
        words = dict(words)
        for _ in range(MAX_REWRITES):
            if not words:
                break
            c = words.pop(word := max(words, key=_weight))
            for head, tail in self.rules.items():
                if (at := _find(head, word)) is not None:
                    for new, d in scaled(tail, c, word[:at], word[at + len(head) :]):
                        if total := expanded(d, self.context) + words.pop(new, 0):
                            words[new] = total
                    break
            else:
                done[word] = c
        return combined([*done.items(), *words.items()], self.context)


def _find(part: Word, word: Word) -> int | None:
    starts = range(len(word) - len(part) + 1) if part[0] in word else ()
    return next((at for at in starts if word[at : at + len(part)] == part), None)
