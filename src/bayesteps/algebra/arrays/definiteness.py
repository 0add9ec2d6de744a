"""Which matrices are positive definite, and which have inverses. Definite ones are symmetric."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bayesteps.algebra.arrays.matrices import term_of
from bayesteps.algebra.arrays.words import Words, combined, scaled, transpose
from bayesteps.algebra.forms import UNIT, Form
from bayesteps.algebra.rational import written
from bayesteps.algebra.sign import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Sign,
    sign_of_product,
    sign_of_sum,
)
from bayesteps.algebra.sums import Linear
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Group,
    Integral,
    Matrix,
    Minus,
    Named,
    Over,
    Plus,
    Power,
    Relation,
    Term,
    Times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context


def definiteness(term: Term, context: Context) -> Sign:
    """The signs of xᵀ M x for x ≠ 0, if M is shown symmetric and those are not negative."""
    found = _as_written(term, context)
    if not found <= POSITIVE:
        found &= _multiplied_out(context.words(term), context)
    if found == NONNEGATIVE and _is_known_regular(context.words(term), context):
        return POSITIVE
    return found if found <= NONNEGATIVE else ANY


def _as_written(term: Term, context: Context) -> Sign:
    match term:
        case Named(_, inner) | Call("transpose", (inner,)):
            return context.definiteness(inner)
        case Matrix(args=(Group(args=(a, b)), Group(args=(c, d)))):
            symmetric = context.words(transpose(b)) == context.words(c)
            for pivot, rest in ((a, d - c * a**-1 * b), (d, a - b * d**-1 * c)):
                parts = (a, d) if ZERO in (b, c) else (pivot, rest)
                if symmetric and all(context.holds(_definite(part)) for part in parts):
                    return POSITIVE
        case Plus():
            return sign_of_sum(context.definiteness(arg) for arg in term.args if arg != ZERO)
        case Over(above, below) if context.is_scalar(below):
            return sign_of_product(context.definiteness(above), context.sign_of(below))
        case Power(base, Minus(e)) if e == ONE and context.definiteness(base) <= POSITIVE:
            return POSITIVE
        case Times():
            numbers = [context.sign_of(arg) for arg in term.args if context.is_scalar(arg)]
            arrays = [arg for arg in term.args if not context.is_scalar(arg)]
            return sign_of_product(*numbers, _of_congruence(arrays, context))
        case _ if isinstance(term, Linear) and not isinstance(term, Integral):
            return context.under(term).definiteness(term.body) | NIL
    return ANY


def _of_congruence(factors: Sequence[Term], context: Context) -> Sign:
    """Bᵀ M B is as definite as M if B has an inverse, and otherwise may be singular."""
    if len(factors) < 2:
        return context.definiteness(factors[0]) if factors else POSITIVE
    first, *middle, last = factors
    if context.words(transpose(first)) != context.words(last):
        return ANY
    found = _of_congruence(middle, context)
    independent = context.is_regular(last) or (
        context.words(Times(first, last)) in context.known.definite  # so its columns are
    )
    return found if independent else found | NIL


def _multiplied_out(words: Words, context: Context) -> Sign:
    rests = [(words, NIL)]
    for known in context.known.definite:
        c = _ratio(words, known, context) if known.keys() <= words.keys() else None
        if c is not None and context.shows(c, POSITIVE):
            rests.append((combined([*words.items(), *scaled(known, -c)], context), POSITIVE))
    found = ANY
    for rest, sign in rests:
        signs = [sign]
        for word, c in rest.items():
            factors = [letter.term for letter in word]
            own = (
                _of_letter(word[0].term, context)
                if len(word) == 1
                else _of_congruence(factors, context)
            )
            signs.append(sign_of_product(own, context.sign(c)))
        if all(sign <= NONNEGATIVE for sign in signs):
            found &= sign_of_sum(signs)
    return found


def _of_letter(term: Term, context: Context) -> Sign:
    known = context.words(term) in context.known.definite
    return POSITIVE if known else _as_written(term, context) if term.head != "transpose" else ANY


def _ratio(words: Words, known: Words, context: Context) -> Form | None:
    """The multiple of the known matrix that has the same first word."""
    word = next(iter(known), None)
    if word is None or word not in words or not context.shows(known[word], NONZERO):
        return None
    return combined([((), words[word] * context.factor(known[word]) ** -1)], context).get(())


def consequences(term: Term, context: Context) -> Iterator[Term]:
    """What else holds if the matrix is positive definite."""
    match term:
        case Named(_, inner):
            yield _definite(inner)
        case Power(base, Minus(e)) if e == ONE:
            yield _definite(base)
        case Matrix():
            blocks = [row.args for row in term.args]
            yield from (_definite(row[at]) for at, row in enumerate(blocks) if at < len(row))
            match blocks:
                case [(a, b), (c, d)] if ZERO not in (b, c):
                    yield Relation("=", transpose(b), c)
                    yield from [_definite(a - b * d**-1 * c), _definite(d - c * a**-1 * b)]
        case _ if len(words := context.words(term)) == 1:
            ((word, c),) = words.items()
            bare = term_of({word: UNIT}, context.shape(term), context)
            if c != UNIT and context.definiteness(bare) <= POSITIVE:
                yield written(c, context) > ZERO
            elif c != UNIT and context.shows(c, POSITIVE):
                yield _definite(bare)


def _definite(term: Term) -> Term:
    return Relation("≻", term, ZERO)


def _is_known_regular(words: Words, context: Context) -> bool:
    for known in context.known.regular:
        c = _ratio(words, known, context)
        if c and context.shows(c, NONZERO) and combined(scaled(known, c), context) == words:
            return True
    return False


def is_regular(term: Term, context: Context) -> bool:
    """Whether the matrix is square and has an inverse."""
    words = context.words(term)
    if _is_known_regular(words, context):
        return True
    if len(words) == 1:
        ((word, c),) = words.items()
        if len(word) == 1 and c == UNIT:
            return word[0].undoes is not None or _of_letter(word[0].term, context) <= POSITIVE
        if context.shows(c, NONZERO) and all(context.is_regular(x.term) for x in word):
            return True
    shape = context.shape(term)
    return ONE not in shape and context.definiteness(term) <= POSITIVE
