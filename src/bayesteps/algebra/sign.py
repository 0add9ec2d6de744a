"""The signs that a number may have, as a set of -1, 0 and 1. A smaller set says more."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, reduce

Sign = frozenset[int]

NEGATIVE, NIL, POSITIVE = Sign([-1]), Sign([0]), Sign([1])
NONNEGATIVE, NONPOSITIVE, NONZERO = NIL | POSITIVE, NIL | NEGATIVE, NEGATIVE | POSITIVE
ANY = NONZERO | NIL
NO_SIGN = Sign()  # where the facts contradict each other

# The sign of left - right, and the relation that says the opposite.
RELATIONS = {
    "=": NIL,
    "≠": NONZERO,
    "<": NEGATIVE,
    "≤": NONPOSITIVE,
    ">": POSITIVE,
    "≥": NONNEGATIVE,
}


def sign_of_number(value: int | Fraction) -> Sign:
    return POSITIVE if value.numerator > 0 else NEGATIVE if value else NIL


@cache
def _times(one: Sign, other: Sign) -> Sign:
    return Sign(a * b for a in one for b in other)


@cache
def _plus(one: Sign, other: Sign) -> Sign:
    return Sign(s for a in one for b in other for s in (ANY if a * b < 0 else [a or b]))


def sign_of_product(*signs: Sign) -> Sign:
    return reduce(_times, signs, POSITIVE)


def negated(sign: Sign) -> Sign:
    return _times(sign, NEGATIVE)


def squared(sign: Sign) -> Sign:
    return Sign(map(abs, sign))


def sign_of_sum(signs: Iterable[Sign]) -> Sign:
    """It stops reading the signs once nothing can be said."""
    result = NIL
    for sign in signs:
        if (result := _plus(result, sign)) == ANY:
            break
    return result
