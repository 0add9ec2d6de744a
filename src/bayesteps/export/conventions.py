"""Families in the author's parameterization. Only the printing changes, and a sentence says so."""

from collections.abc import Callable
from math import isqrt

from bayesteps.terms import HALF, ONE, Call, Message, Minus, Number, Over, Power, Term, Variable


def _is_scale(term: Term) -> bool:
    """σ and τ are positive numbers by convention; any other letter may be negative, or a matrix."""
    if isinstance(term, Number):
        return term.value > 0
    return isinstance(term, Variable) and term.name.startswith(("sigma", "tau"))


def _root(variance: Term) -> Term:
    if isinstance(variance, Variable) and variance.name.endswith("^2"):
        return Variable(variance.name[:-2])
    if isinstance(variance, Power) and variance.exponent == Number(2):
        return variance.base if _is_scale(variance.base) else Call("abs", variance.base)
    if isinstance(variance, Number) and isqrt(int(abs(variance.value))) ** 2 == variance.value:
        return Number(isqrt(int(variance.value)))
    return Power(variance, HALF, style="root")


def _reciprocal(term: Term) -> Term:
    if isinstance(term, Over):
        return term.args[1] if term.args[0] == ONE else term.with_args(*term.args[::-1])
    if isinstance(term, Number) and term.value:
        return Number(1 / term.value, style=term.style)
    if isinstance(term, Power) and term.exponent in (Number(-1), -ONE):
        return term.base
    if isinstance(term, Power) and isinstance(term.exponent, Minus):
        return Power(term.base, term.exponent.args[0])
    return Power(term, Number(-1))  # which serves for a matrix too


def _precision(variance: Term) -> Term:
    """Nothing is divided by what may be a matrix: the inverse of S/n is not written n/S."""
    if isinstance(variance, Over) and not all(map(_is_scale, variance.args[0].symbols)):
        return Power(variance, Number(-1))
    return _reciprocal(variance)


# (family, convention): what becomes of its last parameter, and what that is then called
CONVENTIONS: dict[tuple[str, str], tuple[Callable[[Term], Term], Message]] = {
    ("Normal", "sd"): (_root, Message("a normal is written with its standard deviation")),
    ("Normal", "precision"): (_precision, Message("a normal is written with its precision")),
    ("Gamma", "scale"): (_reciprocal, Message("a gamma is written with its shape and scale")),
    ("Exponential", "scale"): (_reciprocal, Message("an exponential is written with its scale")),
}
