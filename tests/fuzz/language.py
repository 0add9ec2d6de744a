"""Formulas that carry both their LaTeX and their value, so that the reader is tested too."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from operator import eq, ge, gt, le, lt, ne

import numpy as np
from fuzz.worlds import AXIS, RANDOM, Diverges, World, along, variable_of

SUM, PRODUCT, ATOM = range(3)  # how tightly a formula holds together
COMPARISONS = {"=": eq, r"\ne": ne, "<": lt, r"\le": le, ">": gt, r"\ge": ge}
NOISE = 1e-11


@dataclass(frozen=True)
class Formula:
    text: str
    value: Callable[[World], np.ndarray]
    level: int = ATOM

    def __str__(self) -> str:
        return self.text

    def within(self, level: int) -> str:
        return self.text if self.level >= level else rf"\left({self.text}\right)"

    def __add__(self, other) -> Formula:
        other = formula(other)
        text = f"{self.within(SUM)} + {other.within(PRODUCT)}"
        return Formula(text, lambda w: _added(self.value(w), other.value(w)), SUM)

    def __sub__(self, other) -> Formula:
        other = formula(other)
        text = f"{self.within(SUM)} - {other.within(PRODUCT)}"
        return Formula(text, lambda w: _added(self.value(w), -other.value(w)), SUM)

    def __mul__(self, other) -> Formula:
        other = formula(other)
        left, right = self.within(PRODUCT), other.within(PRODUCT)
        text = (
            left + (r" \cdot " if right[0].isdigit() or right.startswith(r"\left") else " ") + right
        )
        if any(r"\frac" in part and not part.startswith(r"\log") for part in (left, right)):
            return Formula(text, lambda w: self.value(w) * other.value(w), PRODUCT)
        return Formula(text, lambda w: _weighted(self.value(w), other.value(w), w.bound), PRODUCT)

    def __truediv__(self, other) -> Formula:
        other = formula(other)
        text = rf"\frac{{{self}}}{{{other}}}"
        return Formula(text, lambda w: _finite(self.value(w) / other.value(w)), PRODUCT)

    def __pow__(self, other) -> Formula:
        other = formula(other)

        def value(w: World) -> np.ndarray:
            base, exponent = self.value(w), other.value(w)
            return _finite(base**exponent) + 0 * base + 0 * exponent

        return Formula(f"{self.within(ATOM)}^{{{other}}}", value, PRODUCT)


def formula(value: Formula | int) -> Formula:
    if isinstance(value, Formula):
        return value
    return Formula(str(value), lambda _: along("X", value), ATOM if value >= 0 else SUM - 1)


def _finite(values: np.ndarray) -> np.ndarray:
    return np.where(np.isinf(values), np.nan, values)


def _added(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.where(abs(a + b) < NOISE * abs(a), 0, a + b)


def _weighted(a: np.ndarray, b: np.ndarray, bound: tuple[int, ...]) -> np.ndarray:
    """Under a sum, a term of weight zero is zero. A factor with no value anywhere stays so."""

    def spared(weight: np.ndarray, factor: np.ndarray) -> np.ndarray:
        return (weight == 0) & ~np.isnan(factor).all(bound, keepdims=True)

    return np.where(spared(a, b) | spared(b, a), 0, a * b)


def _summed(terms: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
    total = terms.sum(axes, keepdims=True)
    return np.where(abs(total) < NOISE * abs(terms).sum(axes, keepdims=True), 0, total)


def call(template: str, function, level: int = PRODUCT) -> Callable[..., Formula]:
    return lambda *args: Formula(
        template % args, lambda w: function(*[arg.value(w) for arg in args]), level
    )


log = call(r"\log\left(%s\right)", lambda v: _finite(np.log(np.where(abs(v - 1) < NOISE, 1, v))))
exp = call("e^{%s}", np.exp)
sqrt = call(r"\sqrt{%s}", np.sqrt)
size = call(r"\left|%s\right|", abs, ATOM)
larger = call(r"\max(%s, %s)", np.maximum)
f = call("f(%s)", lambda v: np.round(3 * np.sin(5 * v + 1)), ATOM)


def parameter(name: str) -> Formula:
    return Formula(name, lambda w: along("X", w.numbers[name]))


# What stands in a density: values of variables, and events.


@dataclass(frozen=True)
class Argument:
    text: str
    axes: Callable[[World], tuple[str, ...]] = lambda _: ()
    mask: Callable[[World], np.ndarray] = lambda _: along("X", 1)

    def __str__(self) -> str:
        return self.text

    def __and__(self, other: Argument) -> Argument:
        return Argument(rf"({self} \cap {other})", mask=lambda w: self.mask(w) * other.mask(w))

    def __or__(self, other: Argument) -> Argument:
        return Argument(
            rf"({self} \cup {other})", mask=lambda w: np.maximum(self.mask(w), other.mask(w))
        )

    def __invert__(self) -> Argument:
        return Argument(rf"\neg ({self})", mask=lambda w: 1 - self.mask(w))


@dataclass(frozen=True)
class Symbol(Formula):
    """A variable (X), or a value of it (x), or a run of members of either (u_{1:n})."""

    axes: Callable[[World], tuple[str, ...]] = lambda _: ()
    mask: Callable[[World], np.ndarray] = lambda _: along("X", 1)
    continuous: bool = False

    @property
    def variable(self) -> Symbol:
        return symbol(variable_of(self.text))


def symbol(name: str, continuous: bool = False) -> Symbol:
    return Symbol(name, lambda w: w.values(name), axes=lambda _: (name,), continuous=continuous)


def members(name: str, first: Formula | int, last: Formula | int | None = None) -> Symbol:
    text = f"{name}_{{{first}}}" if last is None else f"{name}_{{{first}:{last}}}"

    def axes(w: World) -> tuple[str, ...]:
        indices = _span(first, first if last is None else last, w)
        if any(f"U{i}" not in w.states for i in indices):
            raise LookupError(text)
        return tuple(f"{name}{i}" for i in indices)

    return Symbol(text, lambda w: w.values(*axes(w)), axes=axes)


def _span(first: Formula | int, last: Formula | int, w: World) -> range:
    start, end = (int(formula(limit).value(w).item()) for limit in (first, last))
    if end < start - 1 or end < start and f"{first}{last}".isdigit() and not w.literal:
        raise LookupError("the range runs backwards")
    return range(start, end + 1)


def event(name: str) -> Argument:
    return Argument(name, mask=lambda w: w.values(name))


def compared(left: Formula, relation: str, right: Formula | int) -> Argument:
    def mask(w: World) -> np.ndarray:
        return 1.0 * COMPARISONS[relation](left.value(w), formula(right).value(w))

    return Argument(f"{left} {relation} {right}", mask=mask)


def indicator(happening: Argument) -> Formula:
    return Formula(rf"\mathbb{{1}}[{happening}]", happening.mask)


def _listed(*groups) -> str:
    return r" \mid ".join(", ".join(map(str, group)) for group in groups if group)


def _integral(w: World, body, items, law: str = "p") -> np.ndarray:
    """Of the body over the outcomes that agree with the items, on the axes of the items."""
    kept = {variable_of(axis): axis for item in items for axis in item.axes(w)}
    weight = reduce(np.multiply, [item.mask(w) for item in items], w.masses[law])
    terms = np.where(weight == 0, 0, weight * body)
    if w.tails is not None and not kept:
        _check_tails(abs(terms), weight, w.tails)
    total = _summed(terms, tuple(AXIS[name] for name in RANDOM if name not in kept))
    for name, axis in kept.items():
        total = total.swapaxes(AXIS[name], AXIS[axis])
    return total


def _check_tails(terms: np.ndarray, weight: np.ndarray, tails: np.ndarray) -> None:
    """A moment does not exist if outcomes that have next to no mass add much to it."""
    light = (weight * tails).sum() < 1e-4 * weight.sum()
    if light and (terms * tails).sum() > 0.02 * terms.sum():
        raise Diverges


def p(targets, given=(), name: str = "p") -> Formula:
    targets, given = _each(targets), _each(given)

    def value(w: World) -> np.ndarray:
        law = name.lower()
        above, below = (_integral(w, 1, items, law) for items in (targets + given, given))
        axes = {axis for item in targets for axis in item.axes(w)}
        return reduce(np.divide, map(w.width, axes), above / below)

    return Formula(f"{name}({_listed(targets, given)})", value)


def q(targets, given=()) -> Formula:
    return p(targets, given, "q")


def P(targets, given=()) -> Formula:
    return p(targets, given, "P")


def _each(items) -> tuple:
    return tuple(items) if isinstance(items, tuple | list) else (items,)


def E(body: Formula, given=()) -> Formula:
    given = _each(given)

    def value(w: World) -> np.ndarray:
        return _integral(w, body.value(w), given) / _integral(w, 1, given)

    return Formula(rf"\mathbb{{E}}[{_listed([body], given)}]", value)


def Cov(one: Formula, other: Formula, given=()) -> Formula:
    meaning = E(one * other, given) - E(one, given) * E(other, given)
    return Formula(rf"\mathrm{{Cov}}({_listed([one, other], _each(given))})", meaning.value)


def Var(body: Formula, given=()) -> Formula:
    return Formula(
        rf"\mathrm{{Var}}({_listed([body], _each(given))})", Cov(body, body, given).value
    )


def H(targets, given=()) -> Formula:
    meaning = formula(0) - E(log(p(targets, given)))
    return Formula(f"H({_listed(_each(targets), _each(given))})", meaning.value)


def information(one: Symbol, other: Symbol, given=()) -> Formula:
    meaning = H(one, given) - H(one, (other, *_each(given)))
    return Formula(f"I({one}; {_listed([other], _each(given))})", meaning.value)


# Binders. One is always bracketed, since it would take in what follows.


def total(over: Symbol, body: Formula) -> Formula:
    def value(w: World) -> np.ndarray:
        names = over.axes(w)
        axes = tuple(AXIS[name] for name in names)
        terms = body.value(replace(w, bound=tuple({*w.bound, *axes})))
        for name in names:
            terms = terms * w.width(name) * np.ones_like(w.values(name))
        return _summed(terms, axes)

    template = r"\int {1} \, d{0}" if over.continuous else r"\sum_{{{0}}} {1}"
    return Formula(template.format(over, body.within(PRODUCT)), value, SUM - 1)


def under(over: Symbol, weight: Formula, body: Formula) -> Formula:
    return Formula(rf"\mathbb{{E}}_{{{weight}}}[{body}]", total(over, weight * body).value)


def KL(over: Symbol, one: Formula, other: Formula) -> Formula:
    meaning = total(over, one * log(one / other))
    return Formula(rf"\mathrm{{KL}}({one} \| {other})", meaning.value)


def _counted(command: str, join, unit: int) -> Callable[..., Formula]:
    def build(index: Formula, first, last, body: Formula) -> Formula:
        def value(w: World) -> np.ndarray:
            worlds = [
                replace(w, numbers=w.numbers | {index.text: i}) for i in _span(first, last, w)
            ]
            return reduce(join, map(body.value, worlds), along("X", unit))

        text = rf"{command}_{{{index}={first}}}^{{{last}}} \left({body}\right)"
        return Formula(text, value, SUM - 1)

    return build


summation, product = _counted(r"\sum", _added, 0), _counted(r"\prod", np.multiply, 1)


# Statements. Each is a relation whose sides are numbers, which are NaN where it is undefined.


@dataclass(frozen=True)
class Statement:
    text: str
    left: Formula
    relation: str
    right: Formula


def related(left, relation: str, right) -> Statement:
    return Statement(f"{left} {relation} {right}", formula(left), relation, formula(right))


def proportional(over: Symbol, left: Formula, right: Formula) -> Statement:
    """Each side over its own size at the first values, which all grids share."""

    def scaled(side: Formula) -> Formula:
        def value(w: World) -> np.ndarray:
            both = left.value(w) * right.value(w) * np.ones_like(over.value(w))
            values = side.value(w) + 0 * both
            first = np.ones_like(over.value(w)).cumsum(AXIS[over.text]) <= 6
            scale = np.nansum(abs(values) * first, AXIS[over.text], keepdims=True)
            return values / np.where(scale, scale, 1)

        return Formula("", value)

    return Statement(rf"{left} \propto_{{{over}}} {right}", scaled(left), "=", scaled(right))


def same_best(over: Symbol, left: Formula, right: Formula) -> Statement:
    def best(side: Formula) -> Formula:
        def value(w: World) -> np.ndarray:
            values = side.value(w) * np.ones_like(over.value(w))
            top = np.fmax.reduce(values, AXIS[over.text], keepdims=True)
            vanishes = ~(abs(values) > 0).any(AXIS[over.text], keepdims=True)
            return np.where(
                np.isnan(top) if w.literal else vanishes, np.nan, _added(top, -values) == 0
            )

        return Formula("", value)

    text = " = ".join(rf"\arg\max_{{{over}}} {side.within(PRODUCT)}" for side in (left, right))
    return Statement(text, best(left), "=", best(right))


def independent(one: Symbol, other: Symbol, given=()) -> Statement:
    text = rf"{one} \perp {_listed([other], _each(given))}"
    return Statement(text, p((one, other), given), "=", p(one, given) * p(other, given))
