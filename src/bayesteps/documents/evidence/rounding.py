"""Decimals. A stated one is exact, and a computed one stands for all that rounds to it."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction

from bayesteps import terms
from bayesteps.decision import answer
from bayesteps.errors import BayestepsError
from bayesteps.semantics.arithmetic import Unsure, entries
from bayesteps.semantics.evaluator import Evaluator, Exhausted
from bayesteps.terms import Number, Term

BUDGET = 20_000
_NO_NUMBER = (BayestepsError, Unsure, Exhausted, KeyError, TypeError, OverflowError)
WIDEST = 0.1  # of a value, that rounding inside it may account for


def value(term: Term, assumptions: tuple[Term, ...] = ()) -> float | None:
    """The number that a term comes to, if the assumptions settle it."""
    with suppress(*_NO_NUMBER):
        if terms.Density in term.kinds and assumptions:
            if (proof := answer(term, assumptions).proof) is None:
                return None
            term = proof.end
        return float(Evaluator(BUDGET).value(term, {}))  # pyright: ignore[reportArgumentType]
    return None


def rounds_to(term: Term, matrix: terms.Matrix) -> bool:
    """Whether each entry of its value rounds to the matrix's, at the finest place written."""
    cells = [cell for row in matrix.args for cell in row.args]
    unit = min(filter(None, map(last_place, cells)), default=0)
    with suppress(*_NO_NUMBER):
        gaps = entries(Evaluator(BUDGET).value(term - matrix, {}))
        return all(abs(float(gap)) <= unit / 2 * (1 + 1e-9) for gap in gaps)  # pyright: ignore[reportArgumentType]
    return False


def last_place(number: Term) -> Fraction:
    """The unit of the last digit of a decimal, and 0 for anything else."""
    number = number.operand if isinstance(number, terms.Minus) else number
    if not (isinstance(number, Number) and number.style.startswith("decimal")):
        return Fraction(0)
    digits = int(number.style.partition(":")[2] or 0)
    while (number.value * 10**digits).denominator != 1:
        digits += 1
    return Fraction(1, 10**digits)


def long_decimals(side: Term, places: int = 3) -> list[Term]:
    """Those with that many places or more, which may have been rounded out of sight."""
    return [node for node in side.walk() if 0 < last_place(node) <= Fraction(1, 10**places)]


def slack(side: Term, computed: Collection[Term]) -> float:
    """How far the rounding of its computed decimals can move a side."""
    if last_place(side):
        return float(last_place(side)) / 2
    match side:
        case terms.Times(args=(digits, terms.Power(Number(value=10), _) as scale)):
            unit = last_place(digits) or isinstance(digits, Number)
            return float(unit) / 2 * (value(scale) or 0)
    total, middle = 0.0, value(side)
    for path, node in terms.places(side):
        if middle is not None and node in computed and (unit := last_place(node)):
            moved = value(terms.replace_at(side, path, node + Number(unit / 2)))
            total += abs(moved - middle) if moved is not None else 0
    return min(total, abs(middle or 0) * WIDEST)
