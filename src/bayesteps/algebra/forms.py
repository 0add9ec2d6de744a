"""Forms: sums of monomials in atoms, and their arithmetic, which needs no scope.

In a monomial, a power of zero is zero whatever the exponent. Exponents then always add, and x/x
is x to the power 0: a guard, which is 0 where x is and 1 elsewhere.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from typing import Union

from bayesteps.algebra.effort import spend
from bayesteps.errors import LimitError
from bayesteps.terms import EULER, PI, Number, Term

MAX_PRODUCTS = 40_000  # pairs of monomials in one multiplication
MAX_BITS = 12_000  # of a power of a number that is worked out; larger ones stay as powers
MAX_EXPONENT = 10**8  # of those, and of a factorial
MAX_DEGREE = 200  # of a power of a sum that is multiplied out


class Unsupported(Exception):
    """The term is no real number: a statement, a set, a matrix or infinity."""


class Atom(str):
    """A term that algebra does not look into. Atoms are equal when their keys are.

    A bracket is a sum kept in one piece, and has it as `inner`. A `solid` atom is a positive
    constant.
    """

    term: Term
    inner: Form | None
    solid: bool
    __slots__ = ("inner", "solid", "term")

    def __new__(cls, key: str, term: Term, inner: Form | None = None, solid: bool = False) -> Atom:
        atom = super().__new__(cls, key)
        atom.term, atom.inner, atom.solid = term, inner, solid
        return atom


Rational = int | Fraction
Exponent = Union[Rational, "Form"]  # a Form only if it is not constant
Monomial = tuple[tuple[Atom, Exponent], ...]  # sorted, each atom once


class Form(dict[Monomial, Rational]):
    """The coefficient of each monomial, none of them zero. It is never changed once made."""

    _hash: int | None = None

    def __hash__(self) -> int:  # pyright: ignore[reportIncompatibleVariableOverride]
        if (found := self._hash) is None:
            found = self._hash = hash(frozenset(self.items()))
        return found

    def __repr__(self) -> str:
        return " + ".join(sorted(f"{c} {monomial}" for monomial, c in self.items())) or "0"

    @property
    def is_number(self) -> bool:
        return not self or (len(self) == 1 and () in self)

    @property
    def is_linear(self) -> bool:
        """Whether it is a number plus multiples of bare symbols, so that nothing hides in it."""
        return all(not m or len(m) == 1 == m[0][1] and not m[0][0].term.args for m in self)

    @property
    def constant(self) -> Rational:
        return self.get((), 0)

    @property
    def single(self) -> tuple[Monomial, Rational]:
        """The only monomial, and its coefficient."""
        (item,) = self.items()
        return item

    @property
    def lone(self) -> Atom | None:
        """The atom that the form is, if it is one."""
        if len(self) == 1:
            ((monomial, c),) = self.items()
            return monomial[0][0] if len(monomial) == 1 and monomial[0][1] == 1 == c else None

    def powers(self) -> Iterator[tuple[Atom, Exponent]]:
        return chain.from_iterable(self)

    def atoms(self) -> list[Atom]:
        return list({atom: None for monomial in self for atom, _ in monomial})

    def by_powers(self, atom: Atom) -> dict[Exponent | None, Form]:
        """The coefficient of each power of the atom. None stands for the terms without it."""
        parts: dict[Exponent | None, Form] = {}
        for monomial, c in self.items():
            rest = dict(monomial)
            parts.setdefault(rest.pop(atom, None), Form())[tuple(rest.items())] = c
        return parts

    def __add__(self, other: Exponent) -> Form:
        return total((self, as_form(other)))

    __radd__ = __add__

    def __neg__(self) -> Form:
        return Form({monomial: -c for monomial, c in self.items()})

    def __sub__(self, other: Exponent) -> Form:
        return total((self, as_form(-other)))

    def __rsub__(self, other: Exponent) -> Form:
        return -self + other

    def __mul__(self, other: Exponent) -> Form:
        if not isinstance(other, Form):
            if other == 1:
                return self
            return Form({m: whole(c * other) for m, c in self.items()} if other else {})
        if len(self) * len(other) > MAX_PRODUCTS:
            raise LimitError(f"multiplying out would take more than {MAX_PRODUCTS} terms")
        return gathered(
            [
                (merged((m, n)) if m and n else m or n, c * d)
                for m, c in self.items()
                for n, d in other.items()
            ]
        )

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Form:
        """For one monomial, any integer, where 0 gives its guard. For a sum, a positive one."""
        if len(self) > 1:
            if exponent > MAX_DEGREE:
                raise LimitError(f"a sum is multiplied out only to the power {MAX_DEGREE}")
            return product([self] * exponent)
        if not self or exponent == 1:
            return self
        monomial, c = self.single
        powers = Form({merged([tuple((a, as_exponent(e * exponent)) for a, e in monomial)]): 1})
        return powers if c == 1 else powers * raised(c, exponent)


def whole(value: Rational) -> Rational:
    return value if type(value) is int or value.denominator != 1 else value.numerator


def is_small(value: Rational, exponent: int) -> bool:
    """Whether the power is worth working out."""
    bits = max(abs(value.numerator), value.denominator).bit_length() - 1
    if bits and abs(exponent) > MAX_EXPONENT:
        raise LimitError(f"a number is raised to a power above {MAX_EXPONENT}")
    return bits * abs(exponent) <= MAX_BITS or abs(exponent) == 1


def raised(value: Rational, exponent: int) -> Form:
    if is_small(value, exponent):
        return as_form(value**exponent if exponent >= 0 else Fraction(value) ** exponent)
    powers = tuple((prime, count * exponent) for prime, count in prime_powers(abs(value)))
    return Form({merged([powers]): -1 if value < 0 and exponent % 2 else 1})


def as_form(value: Exponent) -> Form:
    return value if isinstance(value, Form) else Form({(): whole(value)} if value else {})


def as_exponent(value: Exponent) -> Exponent:
    if type(value) is int:
        return value
    if isinstance(value, Form):
        return whole(value.constant) if value.is_number else value
    return whole(value)


def constant_part(exponent: Exponent) -> Rational:
    return exponent.constant if isinstance(exponent, Form) else exponent


def is_natural(exponent: Exponent | None) -> bool:
    """Whether it is 1, 2, 3, …, so that the power is an ordinary product."""
    return type(exponent) is int and exponent > 0


def of_atom(atom: Atom, exponent: Exponent = 1) -> Form:
    exponent = exponent if type(exponent) is int else as_exponent(exponent)
    return Form({((atom, exponent),) if exponent or not atom.solid else (): 1})


def merged(monomials: Iterable[Monomial]) -> Monomial:
    powers: dict[Atom, Exponent] = {}
    for monomial in monomials:
        for atom, e in monomial:
            powers[atom] = as_exponent(powers[atom] + e) if atom in powers else e
    return tuple(sorted([power for power in powers.items() if power[1] or not power[0].solid]))


def gathered(items: Iterable[tuple[Monomial, Rational]]) -> Form:
    form = Form()
    for monomial, c in items:
        if monomial in form and not (c := c + form[monomial]):
            del form[monomial]
        else:
            form[monomial] = c if type(c) is int else whole(c)
    spend(1 + len(form))
    return form


def total(forms: Iterable[Form]) -> Form:
    return gathered(chain.from_iterable(map(Form.items, forms)))


def product(forms: Iterable[Form]) -> Form:
    """Single monomials are merged in one pass, so a long product takes linear time."""
    monomials, coefficient, sums = [], 1, []
    for form in forms:
        if len(form) == 1:
            ((monomial, c),) = form.items()
            monomials.append(monomial)
            coefficient = coefficient if c == 1 else coefficient * c
        else:
            sums.append(form)
    result, work = Form({merged(monomials): whole(coefficient)}), 0
    for form in sorted(sums, key=len):
        if (work := work + len(result) * len(form)) > MAX_PRODUCTS:
            raise LimitError(f"multiplying out would take more than {MAX_PRODUCTS} terms")
        result *= form
    return result


def prime_powers(value: Rational) -> list[tuple[Atom, int]]:
    """A positive rational as powers of primes. What has no small factor counts as a prime."""
    found: list[tuple[int, int]] = []
    for number, sign in ((value.numerator, 1), (value.denominator, -1)):
        for prime in range(2, 1000):
            if prime * prime > number:
                break
            count = 0
            while number % prime == 0:
                number, count = number // prime, count + 1
            found += [(prime, sign * count)] if count else []
        found += [(number, sign)] if number > 1 else []
    return [(Atom(hex(prime), Number(prime), solid=True), count) for prime, count in found]


NOUGHT, UNIT = Form(), as_form(1)
E_ATOM, PI_ATOM = Atom("e", EULER, solid=True), Atom("pi", PI, solid=True)
