"""Products of powers, and how a book writes them and their sums."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from bayesteps.families.formulas import exp, sqrt
from bayesteps.terms import (
    EULER,
    ONE,
    ZERO,
    Call,
    Constant,
    Counted,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Term,
    as_term,
    fraction,
    times,
)

Exponent = Fraction | Term
UNIT = Fraction(1)


class Monomial(NamedTuple):
    """number × Π base^exponent, with the bases in the order in which they were met."""

    number: Fraction
    powers: dict[Term, Exponent]

    @classmethod
    def of(cls, base: Term, exponent: Exponent = UNIT) -> "Monomial":
        return cls(UNIT, {base: exponent})

    @property
    def key(self) -> frozenset[tuple[Term, Exponent]]:
        return frozenset(self.powers.items())

    def scaled(self, number: Fraction | int) -> "Monomial":
        return Monomial(self.number * number, self.powers)


def is_whole(exponent: Exponent) -> bool:
    return isinstance(exponent, Fraction) and exponent.denominator == 1


def as_exponent(term: Term) -> Exponent:
    """A number, which has been tidied, as a `Fraction`."""
    match term:
        case Number(value):
            return value
        case Minus(Number(value)):
            return -value
    return term


def merged(monomials: Iterable[Monomial]) -> list[Monomial]:
    """Like terms added up."""
    found: dict[object, Monomial] = {}
    for monomial in monomials:
        old = found.get(key := monomial.key)
        found[key] = Monomial(old.number + monomial.number, old.powers) if old else monomial
    return [monomial for monomial in found.values() if monomial.number]


def written_sum(monomials: list[Monomial]) -> Term:
    """A number goes last of three terms or more, and the first term is positive if any is."""
    ordered = sorted(monomials, key=lambda monomial: not monomial.powers and len(monomials) > 2)
    if lead := next((at for at, monomial in enumerate(ordered) if monomial.number > 0), 0):
        ordered.insert(0, ordered.pop(lead))
    terms = list(map(written, ordered))
    return Plus(*terms) if len(terms) > 1 else terms[0] if terms else ZERO


def raised(base: Term, exponent: Exponent) -> Term:
    if base == EULER:
        return base if exponent == UNIT else exp(as_term(exponent))
    if isinstance(exponent, Fraction) and exponent in (1, Fraction(1, 2)):
        return base if exponent == 1 else sqrt(base)
    return Power(base, exponent)


def written(monomial: Monomial) -> Term:
    """One fraction, followed by any exponential, product over data and indicator."""
    number, powers = monomial
    if not powers or not number:
        return as_term(number)
    if number < 0:
        return Minus(written(monomial.scaled(-1)))
    above: list[Term] = [Number(number.numerator)] * (number.numerator != 1)
    below: list[Term] = [Number(number.denominator)] * (number.denominator != 1)
    after: list[Term] = []
    for base, exponent in sorted(_grouped(powers), key=lambda item: _rank(item[0])):
        size = _negated(exponent)
        if base == EULER or _rank(base) > 2 and size is None:
            after.append(raised(base, exponent))
        else:
            (above if size is None else below).append(raised(base, size or exponent))
    after.sort(key=_rank)
    if len(after) == 1 and not above and any(not isinstance(part, Number) for part in below):
        if isinstance(after[0], Counted):
            return Over(after[0], times(*below))
    return times(*[fraction(above, below)] * bool(above or below), *after)


def _rank(base: Term) -> int:
    if isinstance(base, Number | Constant):
        return 0
    if isinstance(base, Call) and base.head == "indicator":
        return 4
    return 3 if isinstance(base, Counted) and base.head is None else 1


def _negated(exponent: Exponent) -> Exponent | None:
    """The size of an exponent that is written with a minus sign."""
    if isinstance(exponent, Fraction):
        return -exponent if exponent < 0 else None
    return exponent.operand if isinstance(exponent, Minus) else None


def _grouped(powers: dict[Term, Exponent]) -> list[tuple[Term, Exponent]]:
    """Roots share one sign, and 2^n π^n (σ²)^n is (2πσ²)^n."""
    groups: dict[object, tuple[list[Term], Exponent]] = {}
    for base, exponent in powers.items():
        root = isinstance(exponent, Fraction) and abs(exponent) == Fraction(1, 2)
        numeric = any(isinstance(b, Number | Constant) and e == exponent for b, e in powers.items())
        shared = base != EULER and not is_whole(exponent) and (root or numeric)
        groups.setdefault(exponent if shared else (base,), ([], exponent))[0].append(base)
    return [(_product(bases), exponent) for bases, exponent in groups.values()]


def _product(bases: list[Term]) -> Term:
    number = UNIT
    for base in bases:
        number *= base.value if isinstance(base, Number) else 1
    others = sorted((base for base in bases if not isinstance(base, Number)), key=_rank)
    return times(*[Number(number)] * (number != 1), *others) if others else Number(number)


def product(*factors: Term) -> Term:
    """A product without its ones."""
    return times(*[factor for factor in factors if factor != ONE])
