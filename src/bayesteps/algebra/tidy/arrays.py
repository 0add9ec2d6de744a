"""Writing vectors and matrices, with common factors taken out at either end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bayesteps.algebra.arrays.matrices import letters_of
from bayesteps.algebra.arrays.words import Letter, Rewriting, Word, Words, combined, transpose
from bayesteps.algebra.arrays.words import scaled as scaled_words
from bayesteps.algebra.forms import UNIT
from bayesteps.algebra.sign import NONZERO
from bayesteps.algebra.tidy.layout import scaled, size
from bayesteps.terms import ONE, ZERO, Call, Minus, Named, Power, Sum, Term, plus, times

if TYPE_CHECKING:
    from bayesteps.algebra.tidy.writer import Writer


def array(term: Term, writer: Writer) -> Term:
    context = writer.context
    return _named(context.words(term), context.shape(term).rows, writer)


def word(product: Term, writer: Writer) -> Term:
    """A product of letters, left as one even if it is 1 × 1."""
    letters = letters_of(product, writer.context)
    return _named({letters: UNIT}, ONE, writer) if letters else product


def _named(words: Words, rows: Term, writer: Writer) -> Term:
    """A name stands for the longest word of its definition, where that is no longer."""
    context, best = writer.context, _sum(words, rows, writer)
    folds = Rewriting([], context)
    for named in [named for named in writer.keep if not context.is_scalar(named)]:
        for label in (named, transpose(named)):
            meaning = folds.applied(context.words(label))
            head = max(meaning, key=len, default=())
            if head and context.shows(meaning[head], NONZERO):
                letter = Letter("~" + context.keys.of(label), label, context.shape(label))
                rest = {w: -c for w, c in meaning.items() if w != head} | {(letter,): UNIT}
                if not any(part.startswith("~") for part in head) or len(head) > 1:
                    scale = context.factor(meaning[head]) ** -1
                    folds.rules[head] = combined(scaled_words(rest, scale), context)
        if size(other := _sum(folds.applied(words), rows, writer)) <= size(best):
            best = other
    return best


def _sum(words: Words, rows: Term, writer: Writer) -> Term:
    if not words:
        return ZERO
    terms = [
        scaled(writer.form(c), _product(letters, rows, writer)) for letters, c in words.items()
    ]
    ways = [plus(*sorted(terms, key=lambda term: (isinstance(term, Minus), size(term) // 4)))]
    for end in (0, -1):
        ends = [letters[end] for letters in words if letters]
        letter = max(ends, key=ends.count, default=None)
        if letter is not None and ends.count(letter) > 1:
            cut = slice(1, None) if end == 0 else slice(-1)
            shared = {w[cut]: c for w, c in words.items() if w and w[end] == letter}
            rest = {w: c for w, c in words.items() if not w or w[end] != letter}
            inside = _sum(shared, letter.shape.columns if end == 0 else rows, writer)
            factors = [_letter(letter, writer), inside]
            whole = times(*(factors if end == 0 else reversed(factors)))
            ways.insert(0, plus(*([_sum(rest, rows, writer)] if rest else []), whole))
            break
    return min(ways, key=size)


def _product(letters: Word, rows: Term, writer: Writer) -> Term:
    return times(*[_letter(letter, writer) for letter in letters] or [Call("identity", rows)])


def _letter(letter: Letter, writer: Writer) -> Term:
    term = letter.term
    if isinstance(term, Power) and not isinstance(term.base, Named):
        return term.with_args(writer.term(term.base), term.exponent)
    if isinstance(term, Sum):
        return term.with_args(*term.args[:3], writer.under(term).term(term.body))
    return term
