"""Factoring a form as a polynomial. Any power that is not a natural one counts as a variable."""

from collections import Counter
from fractions import Fraction
from math import gcd, lcm
from typing import Any

import flint

from bayesteps.algebra.forms import (
    Atom,
    Exponent,
    Form,
    Rational,
    as_exponent,
    gathered,
    is_natural,
    merged,
    whole,
)

MAX_TERMS, MAX_DEGREE, MAX_VARIABLES = 600, 60, 40
_Generator = tuple[Atom, Exponent]


def primitive(form: Form) -> tuple[Rational, Form]:
    """A number, and the one multiple of the form that stands for all of them."""
    content: Rational = gcd(*[c.numerator for c in form.values()])
    if (below := lcm(*[c.denominator for c in form.values()])) != 1:
        content = Fraction(content, below)
    first = () if () in form else min(form, key=lambda m: [(atom, str(e)) for atom, e in m])
    content = whole(content if form[first] > 0 else -content)
    return content, form * (content if content in (1, -1) else 1 / Fraction(content))


def irreducible_factors(form: Form) -> tuple[Rational, list[tuple[Form, int]]]:
    """The content and factors of a sum with no common monomial. A large one is left whole."""
    content, form = primitive(form)
    if form.is_linear:
        return content, [(form, 1)]
    terms = [dict(_as_power(atom, e) for atom, e in monomial) for monomial in form]
    uses = Counter(generator for term in terms for generator in term)
    linear = any(uses[g] == 1 == degree for term in terms for g, degree in term.items())
    degree = max(sum(term.values()) for term in terms)
    if linear or len(form) > MAX_TERMS or degree > MAX_DEGREE or len(uses) > MAX_VARIABLES:
        return content, [(form, 1)]
    ring: Any = flint.fmpz_mpoly_ctx.get(("x", len(uses)))
    degrees = [tuple(term.get(generator, 0) for generator in uses) for term in terms]
    try:
        unit, found = ring.from_dict(dict(zip(degrees, form.values(), strict=True))).factor()
    except OverflowError:  # python-flint sorts the factors by coefficients that must fit a C int
        return content, [(form, 1)]
    content *= int(unit)
    factors = []
    for polynomial, count in found:
        scale, part = primitive(_from_ring(polynomial.to_dict(), list(uses)))
        content *= scale ** int(count)
        factors.append((part, int(count)))
    return content, factors


def _as_power(atom: Atom, e: Exponent) -> tuple[_Generator, int]:
    return ((atom, 1), e) if type(e) is int and is_natural(e) else ((atom, e), 1)


def _from_ring(terms: dict[Any, Any], generators: list[_Generator]) -> Form:
    def monomial(degrees: tuple[Any, ...]) -> Any:
        pairs = zip(generators, map(int, degrees), strict=True)
        return merged([((atom, as_exponent(e * k)),) for (atom, e), k in pairs if k])

    return gathered((monomial(degrees), int(c)) for degrees, c in terms.items())
