"""The normal form of vectors and matrices of any size, and of the numbers made from them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

from bayesteps.algebra.arrays.blocks import determinant, grid, trace
from bayesteps.algebra.arrays.gradients import gradient
from bayesteps.algebra.arrays.words import Letter, Word, Words, cancel, combined, scaled, transpose
from bayesteps.algebra.forms import UNIT, Form, Unsupported, as_exponent, of_atom, product, total
from bayesteps.algebra.rational import expanded, operand, written, written_power
from bayesteps.algebra.sign import NONZERO
from bayesteps.algebra.sums import Linear, nested, split, summed, with_body
from bayesteps.assumptions.shapes import SCALAR, Shape, is_known
from bayesteps.terms import (
    HALF,
    ONE,
    ZERO,
    Abbreviation,
    Binder,
    Call,
    Covariance,
    Derivative,
    Matrix,
    Member,
    Minus,
    Over,
    Plus,
    Power,
    Sum,
    Term,
    Times,
    Variance,
    plus,
    times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context


def words_of(term: Term, context: Context) -> Words:
    """A number is taken as that multiple of the identity."""
    shape = context.shape(term)
    if shape == SCALAR and not context.is_word(term):
        return combined([((), context.normal(term))], context)
    match term:
        case Plus():
            return combined((i for arg in term.args for i in context.words(arg).items()), context)
        case Minus(inner):
            return dict(scaled(context.words(inner), -UNIT))
        case _ if Matrix in term.kinds and (cell := _only_block(term, context)) is not None:
            return context.words(cell)
        case Times():
            return reduce(lambda a, b: multiplied(a, b, context), map(context.words, term.args))
        case Over(above, below) if context.is_scalar(below):
            return combined(scaled(context.words(above), context.normal(1 / below)), context)
        case Over():
            raise Unsupported
        case Power(base, e) if type(k := as_exponent(context.normal(e))) is int and 0 < abs(k) < 9:
            if shape.rows == shape.columns or not (ONE in shape or all(map(is_known, shape))):
                once = context.words(base) if k > 0 else _inverse(base, context)
                return reduce(lambda a, b: multiplied(a, b, context), [once] * abs(k))
        case Call("identity", _):
            return {(): UNIT}
        case Call("transpose", (inner,)) if (pushed := _transposed(inner, context)) is not None:
            return context.words(pushed)
        case Abbreviation() if not isinstance(term, Variance | Covariance):
            return context.words(term.meaning)
        case Derivative() if (slope := gradient(term, context)) is not None:
            return context.words(slope)
        case Member():
            context.meet(term)
        case _ if isinstance(term, Linear):
            inner = context.under(term).words(term.body)
            return combined(
                (i for w, c in inner.items() for i in _summed(term, w, c, context)), context
            )
    return {(Letter(context.keys.of(term), term, shape),): UNIT}


def _only_block(term: Term, context: Context) -> Term | None:
    with suppress(Unsupported):
        match grid(term, context) if isinstance(term, Times) else None:
            case [[cell]] if Matrix not in cell.kinds:
                return cell
    return None


def _transposed(term: Term, context: Context) -> Term | None:
    """The transpose, moved one level in."""
    if context.is_scalar(term) or context.keys.of(term) in context.known.symmetric:
        return term
    match term:
        case Plus() | Minus():
            return term.map(lambda arg: arg if arg in (ZERO, -ZERO) else transpose(arg))
        case Times():
            return Times(*map(transpose, reversed(term.args)))
        case Over(above, below) if context.is_scalar(below):
            return transpose(above) / below
        case Power(base, e) if context.is_integer(context.normal(e)):
            return Power(transpose(base), e)
        case Call("transpose", (inner,)):
            return inner
        case Call("identity", _) | Variance():
            return term
        case Call("diag", (inner,)) if context.shape(inner).columns == ONE:
            return term
        case Abbreviation() if not isinstance(term, Covariance):
            return transpose(term.meaning)
    return with_body(term, transpose(term.body)) if isinstance(term, Linear) else None


def multiplied(left: Words, right: Words, context: Context) -> Words:
    pairs = ((_joined(a, b, context), c * d) for a, c in left.items() for b, d in right.items())
    return combined(((word, number * c) for (word, number), c in pairs), context)


def _joined(left: Word, right: Word, context: Context) -> tuple[Word, Form]:
    """The product of two words, less the inverses that meet and the stretches that are 1 × 1."""
    word, number = list(left), UNIT
    for letter in right:
        if word and cancel(word[-1], letter):
            word.pop()
            continue
        word.append(letter)
        starts = [at for at, other in enumerate(word) if other.shape.rows == ONE]
        if letter.shape.columns == ONE and starts:
            number *= _traced({tuple(word[starts[-1] :]): UNIT}, ONE, context)
            del word[starts[-1] :]
    return tuple(word), number


def term_of(words: Words, shape: Shape, context: Context) -> Term:
    terms = []
    for word, c in words.items():
        letters = [letter.term for letter in word] or [Call("identity", shape.rows)]
        terms.append(times(*([] if c == UNIT else [written(c, context)]), *letters))
    return plus(*terms)


def _word_term(word: Word) -> Term:
    return times(*[letter.term for letter in word])


def _inverse(base: Term, context: Context) -> Words:
    words, shape = context.words(base), context.shape(base)
    if len(words) == 1:
        ((word, c),) = words.items()
        parts = [letter.term for letter in reversed(word)]
        regular = all(map(context.is_regular, parts))
        if context.shows(c, NONZERO) and (c != UNIT or (regular and len(word) != 1)):
            inverses = [part**-1 for part in (parts if regular else [_word_term(word)])]
            return context.words(times(1 / written(c, context), *inverses))
        if c == UNIT and len(word) == 1 and word[0].undoes is not None:
            return word[0].undoes
    if (updated := _rank_one_update(words, shape, context)) is not None:
        return context.words(updated)
    term = Power(term_of(words, shape, context), -1)
    undoes = words if words and context.is_regular(base) else None
    return {(Letter(context.keys.of(term), term, shape, undoes),): UNIT}


def _outer(words: Words, shape: Shape, context: Context) -> Iterator[tuple[Term, Term, Term]]:
    """The ways to write it as A + u v, for a column u and a row v, with A invertible."""
    for word, c in words.items() if len(words) > 1 else ():
        for at in [at + 1 for at, letter in enumerate(word[:-1]) if letter.shape.columns == ONE]:
            rest = term_of({w: d for w, d in words.items() if w != word}, shape, context)
            if context.is_regular(rest):
                yield rest, written(c, context) * _word_term(word[:at]), _word_term(word[at:])


def _rank_one_update(words: Words, shape: Shape, context: Context) -> Term | None:
    """Sherman and Morrison's formula."""
    for a, u, v in _outer(words, shape, context):
        if context.sign_of(below := 1 + v * a**-1 * u, NONZERO) <= NONZERO:
            return a**-1 - Times(a**-1, u, v, a**-1) / below
    return None


def _summed(binder: Binder, word: Word, c: Form, context: Context) -> Iterator[tuple[Word, Form]]:
    """The letters at either end that are free of the index come out of the sum."""
    inner = context.under(binder)
    bound = [at for at, letter in enumerate(word) if not context.is_free(letter.term, binder)]
    if not bound:
        yield word, summed(binder, c, context)
        return
    left, middle, right = word[: bound[0]], word[bound[0] : bound[-1] + 1], word[bound[-1] + 1 :]
    shape = Shape(middle[0].shape.rows, middle[-1].shape.columns)
    for monomial, number in c.items():
        free, weight = split(monomial, lambda part: context.is_free(part, binder))
        numbers = [written_power(atom, e, inner) for atom, e in weight.powers()]
        term = with_body(binder, nested([*numbers, _word_term(middle)], inner))
        yield (*left, Letter(context.keys.of(term), term, shape), *right), free * number


def summed_trace(binder: Binder, bound: Form, context: Context) -> Form | None:
    """Σ tr(A x_i x_iᵀ) as tr(A Σ x_i x_iᵀ), which is how that is met."""
    inner = context.under(binder)

    def lead(word: Word) -> int:
        free = [context.is_free(letter.term, binder) for letter in word]
        return free.index(False) if False in free else 0

    pieces, weight = [], UNIT
    for atom, e in bound.powers():
        word = letters_of(x, inner) if (x := operand(atom, "trace")) is not None else ()
        if e in (1, 2) and any(context.is_free(letter.term, binder) for letter in word):
            pieces += [word] * (1 if e == 1 else 2)
        else:
            weight *= of_atom(atom, e)
    match pieces:
        case [word]:
            pass
        case [one, other] if one[0].shape.rows == ONE == other[0].shape.rows:  # (wᵀ x_i)(x_iᵀ v)
            one, other = (sorted([w, _mirrored(w, inner)], key=lead) for w in pieces)
            word = one[1] + other[0]
        case _:
            return None
    if not lead(turn := max((word[at:] + word[:at] for at in range(len(word))), key=lead)):
        return None
    return _traced(combined(_summed(binder, turn, weight, context), context), ONE, context)


def letters_of(product: Term, context: Context) -> Word:
    """The letters of a word that was written out, or none if they are no longer letters."""
    word: Word = ()
    for factor in product.args if isinstance(product, Times) else (product,):
        match list(context.words(factor).items()):
            case [((letter,), c)] if c == UNIT:
                word += (letter,)
            case _:
                return ()
    return word


def _traced(words: Words, size: Term, context: Context) -> Form:
    """The trace. A word that is 1 × 1 is its own trace."""
    parts = []
    if context.rewriting:  # with the transposes, so that it cannot matter which of the two is given
        both = [
            (way, c * HALF.value) for w, c in words.items() for way in (w, _mirrored(w, context))
        ]
        words = context.rewriting.applied(combined(both, context))
    for word, c in words.items():
        while len(word) > 1 and cancel(word[-1], word[0]):
            size, word = word[0].shape.rows, word[1:-1]
        if not word and not is_known(size):
            raise Unsupported
        parts.append(c * (_trace_of_word(word, context) if word else context.normal(size)))
    return expanded(total(parts), context)


def _mirrored(word: Word, context: Context) -> Word:
    """A word with the same trace: the transpose, where that is one."""
    return letters_of(times(*[transpose(x.term) for x in reversed(word)]), context) or word


def _trace_of_word(word: Word, context: Context) -> Form:
    starts = [at for at, letter in enumerate(word) if letter.shape.rows == ONE]
    if starts and (starts != [0] or any(map(cancel, word, word[1:]))):
        return _joined((), word[starts[0] :] + word[: starts[0]], context)[1]
    turns = range(1 if starts else len(word))
    if (rewriting := context.rewriting) is not None:
        for turn in [word[at:] + word[:at] for at in turns[1:]]:
            if all(len(other) < len(word) for other in rewriting.applied({turn: UNIT})):
                return _traced(rewriting.applied({turn: UNIT}), turn[0].shape.rows, context)
    least = min(w[at:] + w[:at] for w in (word, _mirrored(word, context)) for at in turns)
    return context.atom(Call("trace", _word_term(least)))


def number_of(term: Term, context: Context) -> Form | None:
    """The form of a number that is made from arrays, or None for any other term."""
    match term:
        case Times() if context.is_word(term):
            return context.words(term).get((), Form())
        case Call("transpose" | "trace" | "det", (inner,)) if context.is_scalar(inner):
            return context.normal(inner)
        case Call("norm", (inner,)) if context.shape(inner).columns == ONE:
            return context.normal(Power(Times(transpose(inner), inner), HALF))
        case Call("trace", (inner,)) if Matrix in inner.kinds:
            return context.normal(trace(grid(inner, context), context))
        case Call("trace" | "det", (inner,)) if ONE in context.shape(inner):
            raise Unsupported
        case Call("trace", (inner,)):
            return _traced(context.words(inner), context.shape(inner).rows, context)
        case Call("det", (inner,)):
            return _determinant(inner, context)
        case Member(vector, index) if vector.args and not context.is_scalar(vector):
            return _entry(vector, index, context)
        case Matrix():
            return context.normal(term.args[0].args[0])
        case Derivative() if (slope := gradient(term, context)) is not None:
            return context.normal(slope)
    return None


def _entry(vector: Term, index: Term, context: Context) -> Form:
    def entry(term: Term) -> Form:
        ones = term.head == "diag" and term.args[0].head == "identity"
        if isinstance(term, Sum) and term.index not in index.symbols:
            return context.normal(with_body(term, Member(term.body, index)))
        context.meet(member := Member(term, index))
        return UNIT if ones else context.atom(member)

    entries = [c * entry(_word_term(word)) for word, c in context.words(vector).items()]
    return expanded(total(entries), context)


def _sylvester(words: Words, shape: Shape, context: Context) -> Iterator[tuple[Term, Term]]:
    """det(A + B) is det A det(I + A⁻¹ B), and det(I + U V) is det(I + V U)."""
    terms = [term_of(dict([item]), shape, context) for item in words.items()]
    for a, b in (terms, reversed(terms)):
        match list(context.words(a**-1 * b).items()) if context.is_regular(a) else None:
            case [(word, c)] if word:
                for w in (word, _mirrored(word, context)):
                    for turn in (w[at:] + w[:at] for at in range(len(w))):
                        size = Shape(turn[0].shape.rows, turn[0].shape.rows)
                        rest = term_of({(): UNIT, turn: c}, size, context)
                        yield from [(Call("det", a), Call("det", rest))] * (size != SCALAR)


def _determinant(term: Term, context: Context) -> Form:
    if Matrix in term.kinds:
        with suppress(Unsupported):
            return context.normal(determinant(grid(term, context), context))
    words, shape = context.words(term), context.shape(term)
    for a, u, v in _outer(words, shape, context):
        return context.normal(Call("det", a) * (1 + v * a**-1 * u))
    if not words:
        raise Unsupported
    if context.rewriting and len(words) == 2 and (ways := list(_sylvester(words, shape, context))):
        whole, rest = min(ways, key=lambda way: context.keys.of(way[1]))
        return expanded(context.normal(whole) * context.atom(rest), context)
    word = max(words, key=lambda word: (len(word), word))
    c = words[word]
    if c != UNIT and is_known(shape.rows) and (len(words) == 1 or context.shows(c, NONZERO)):
        scale = written(c, context)
        rest = {word: UNIT} if len(words) == 1 else context.words(term / scale)
        if rest.get(word) == UNIT:
            return context.normal(scale**shape.rows * Call("det", term_of(rest, shape, context)))
    if words == {word: UNIT} and all(letter.shape.rows == letter.shape.columns for letter in word):
        if len(word) != 1:
            return expanded(product(context.normal(Call("det", x.term)) for x in word), context)
        if word[0].undoes is not None:
            return context.normal(1 / Call("det", term_of(word[0].undoes, shape, context)))
    ways = [term_of(context.words(way), shape, context) for way in (term, transpose(term))]
    return context.atom(Call("det", min(ways, key=context.keys.of)))
