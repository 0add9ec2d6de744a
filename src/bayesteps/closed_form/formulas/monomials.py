"""Products of powers, and how a book writes them and their sums."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import prod
from typing import NamedTuple, TypeGuard

from bayesteps.algebra.forms import Rational, whole
from bayesteps.terms import (
    EULER,
    ONE,
    ZERO,
    Call,
    Constant,
    Counted,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Term,
    as_term,
    fraction,
    times,
)
from bayesteps.terms.builders import exp, sqrt

Exponent = Rational | Term  # a whole number is always an `int`, which is far quicker
ROOT = Fraction(1, 2)


class Monomial(NamedTuple):
    """number × Π base^exponent, with the bases in the order in which they were met."""

    number: Rational
    powers: Mapping[Term, Exponent]

    @classmethod
    def of(cls, base: Term, exponent: Exponent = 1) -> "Monomial":
        return cls(1, {base: exponent})

    @property
    def key(self) -> frozenset[object]:
        """Equal for like terms."""
        return frozenset(self.powers.items())

    def without(self, base: Term) -> "Monomial":
        return Monomial(self.number, {b: e for b, e in self.powers.items() if b != base})

    def scaled(self, number: Rational) -> "Monomial":
        return Monomial(whole(self.number * number), self.powers)


NUMBER_ONE, NUMBER_ZERO = Monomial(1, {}), Monomial(0, {})


def size(term: Term) -> int:
    """How much there is to read."""
    return 1 if isinstance(term, Named) else 1 + sum(map(size, term.args))


def is_whole(exponent: Exponent) -> TypeGuard[int]:
    return type(exponent) is int


def quotient(above: Rational, below: Rational) -> Rational:
    return whole(Fraction(above, below))


def as_exponent(term: Term) -> Exponent:
    """A number, which has been tidied, as a Python number."""
    match term:
        case Number(value):
            return whole(value)
        case Minus(Number(value)):
            return -whole(value)
    return term


def merged(monomials: Iterable[Monomial]) -> list[Monomial]:
    """Like terms added up."""
    found: dict[object, Monomial] = {}
    for monomial in monomials:
        old = found.get(key := monomial.key)
        found[key] = Monomial(whole(old.number + monomial.number), old.powers) if old else monomial
    return [monomial for monomial in found.values() if monomial.number]


def written_sum(monomials: list[Monomial]) -> Term:
    """A number goes last, but for the 1 of 1 + θ, and the first term is positive if any is."""
    stays = len(monomials) == 2 and monomials[0].number == 1
    ordered = sorted(monomials, key=lambda monomial: not monomial.powers and not stays)
    if lead := next(
        (at for at, monomial in enumerate(ordered) if monomial.number.numerator > 0), 0
    ):
        ordered.insert(0, ordered.pop(lead))
    terms = list(map(written, ordered))
    return Plus(*terms) if len(terms) > 1 else terms[0] if terms else ZERO


def raised(base: Term, exponent: Exponent) -> Term:
    if base == EULER:
        return base if exponent == 1 else exp(as_term(exponent))
    return base if exponent == 1 else sqrt(base) if exponent == ROOT else Power(base, exponent)


def written(monomial: Monomial) -> Term:
    """One fraction, followed by any exponential, sum over data and indicator."""
    if monomial.number == 1 == len(monomial.powers) and 1 in monomial.powers.values():
        return next(iter(monomial.powers))
    plain = all(map(is_whole, monomial.powers.values()))
    number, powers = monomial if plain else _with_roots(monomial)
    top, bottom = number.as_integer_ratio()
    if not powers or not top:
        return as_term(top if bottom == 1 else number)
    if top < 0:
        return Minus(written(monomial.scaled(-1)))
    above: list[Term] = [] if top == 1 else [Number(top)]
    below: list[Term] = [] if bottom == 1 else [Number(bottom)]
    after: list[Term] = []
    crowded = EULER in powers and any(
        EULER in base.walk() for base in powers if isinstance(base, Plus)
    )
    factors = list(powers.items()) if plain else _grouped(powers)
    for base, exponent in sorted(factors, key=_place) if factors[1:] else factors:
        negated = _negated(exponent)
        if base == EULER:
            (above if crowded else after).append(raised(base, exponent))
        elif negated is None and _rank(base) >= _TRAILING:
            after.append(raised(base, exponent))
        else:
            (above if negated is None else below).append(raised(base, negated or exponent))
    after.sort(key=_rank)
    summed = (
        bool(after)
        and _rank(after[0].base if isinstance(after[0], Power) else after[0]) == _TRAILING
    )
    if summed and not above and any(not isinstance(part, Number) for part in below):
        above.append(after.pop(0))
    return times(fraction(above, below), *after) if below else times(*above, *after)


def _with_roots(monomial: Monomial) -> Monomial:
    """2/√2 is √2, and √2/2 is 1/√2."""
    number, powers = monomial
    for base, exponent in powers.items():
        if isinstance(base, Number) and exponent in _ROOTS:
            part = number.denominator if exponent == ROOT else number.numerator
            if base.value and part % base.value == 0:
                number = whole(number * base.value ** int(2 * exponent))
                powers = {**powers, base: -exponent}
    return Monomial(number, powers)


_TRAILING = 4
_ROOTS = (ROOT, -ROOT)


def _place(factor: tuple[Term, Exponent]) -> tuple[int, bool]:
    """A squared deviation follows its weight: τ (x - μ)²."""
    base, exponent = factor
    return _rank(base), exponent == 2 and isinstance(base, Plus) and Minus in map(type, base.args)


def _rank(base: Term) -> int:
    """The order of factors: numbers, binomial coefficients, symbols, logarithms, Σ, indicators."""
    if type(base) is Number or type(base) is Constant:
        return 0 if base != EULER else 3
    if isinstance(base, Call):
        return {"binomial": 1, "log": 3, "indicator": 5}.get(base.head, 2)
    return _TRAILING if isinstance(base, Counted) and base.head is None else 2


def _negated(exponent: Exponent) -> Exponent | None:
    """The size of an exponent that is written with a minus sign."""
    if not isinstance(exponent, Term):
        return -exponent if exponent.numerator < 0 else None
    return exponent.operand if isinstance(exponent, Minus) else None


def _grouped(powers: Mapping[Term, Exponent]) -> list[tuple[Term, Exponent]]:
    """Roots share one sign, and 2^n π^n (σ²)^n is (2πσ²)^n."""
    groups: dict[object, tuple[list[Term], Exponent]] = {}
    numeric = [e for b, e in powers.items() if isinstance(b, Number | Constant)]
    for base, exponent in powers.items():
        shared = not is_whole(exponent) and base != EULER
        shared = shared and (exponent in _ROOTS or exponent in numeric)
        groups.setdefault(exponent if shared else (base,), ([], exponent))[0].append(base)
    found = [(_product(bases), exponent) for bases, exponent in groups.values()]
    for base, exponent in found:  # b^a/(b + n)^a is (b/(b + n))^a
        if is_whole(exponent) or base == EULER:
            continue
        twins = [item for item in found if _negated(item[1]) == exponent and item[0] != EULER]
        if len(twins) == [e for _, e in found].count(exponent) == 1:
            others = [item for item in found if item not in (twins[0], (base, exponent))]
            return [*others, (Over(base, twins[0][0]), exponent)]
    return found


def _product(bases: list[Term]) -> Term:
    number = prod(base.value for base in bases if isinstance(base, Number))
    others = sorted((base for base in bases if not isinstance(base, Number)), key=_rank)
    return times(*[Number(number)] * (number != 1), *others) if others else Number(number)


def product(*factors: Term) -> Term:
    """A product without its ones."""
    return times(*[factor for factor in factors if factor != ONE])
