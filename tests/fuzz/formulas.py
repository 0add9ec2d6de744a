"""A tiny language of densities with its own LaTeX and evaluator, which the package never sees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod


@dataclass(frozen=True)
class P:
    targets: tuple[str, ...]
    given: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ratio:
    above: tuple[Formula, ...]
    below: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Summed:
    name: str
    body: Formula


Formula = P | Ratio | Summed


def ratio(above, below=()) -> Formula:
    """A product or quotient, with the products inside it opened."""

    def opened(factors):
        plain = [f.above if isinstance(f, Ratio) and not f.below else (f,) for f in factors]
        return tuple(factor for part in plain for factor in part)

    return above[0] if len(above) == 1 and not below else Ratio(opened(above), opened(below))


def latex(formula: Formula) -> str:
    match formula:
        case P(targets, given):
            return "p(" + r" \mid ".join(", ".join(part) for part in (targets, given) if part) + ")"
        case Summed(name, body):
            return rf"\sum_{{{name}}} {latex(body)}"
        case Ratio(above, ()):
            return _side_by_side(above)
        case Ratio(above, below):
            return rf"\frac{{{_side_by_side(above)}}}{{{_side_by_side(below)}}}"


def _side_by_side(factors) -> str:
    """A sum runs to the end of its product, so any but the last is bracketed."""
    closed = [rf"\left({latex(f)}\right)" if type(f) is Summed else latex(f) for f in factors[:-1]]
    return " ".join([*closed, latex(factors[-1])]) if factors else "1"


def free(formula: Formula) -> set[str]:
    match formula:
        case P(targets, given):
            return {*targets, *given}
        case Summed(name, body):
            return free(body) - {name}
        case Ratio(above, below):
            return set().union(*map(free, above + below))


def places(formula: Formula, bound=frozenset(), put=lambda new: new) -> Iterator[tuple]:
    """Each part, with the names bound there and the function that puts another in its place."""
    yield formula, bound, put
    if isinstance(formula, Summed):
        inner = bound | {formula.name}
        yield from places(formula.body, inner, lambda new: put(replace(formula, body=new)))
    elif isinstance(formula, Ratio):
        factors, split = formula.above + formula.below, len(formula.above)
        for at, factor in enumerate(factors):

            def rebuilt(new, at=at):
                changed = (*factors[:at], new, *factors[at + 1 :])
                return put(ratio(changed[:split], changed[split:]))

            yield from places(factor, bound, rebuilt)


class Joint:
    """A table of (outcome, probability), where an outcome gives each name a value."""

    def __init__(self, rows: list[tuple[dict, Fraction]]) -> None:
        self.rows = rows
        self.states = {name: sorted({row[name] for row, _ in rows}) for name in rows[0][0]}
        self.marginals: dict[tuple[str, ...], dict] = {}

    def mass(self, names: tuple[str, ...], at: dict) -> Fraction:
        if names not in self.marginals:
            found = self.marginals[names] = {}
            for row, chance in self.rows:
                key = tuple(row[name] for name in names)
                found[key] = found.get(key, 0) + chance
        return self.marginals[names].get(tuple(at[name] for name in names), Fraction(0))

    def value(self, formula: Formula, at: dict) -> Fraction:
        """A quotient by zero is zero, which is right wherever the formula is defined."""
        match formula:
            case P(targets, given):
                above, below = self.mass(targets + given, at), self.mass(given, at)
            case Summed(name, body):
                return sum(self.value(body, at | {name: state}) for state in self.states[name])
            case Ratio():
                sides = formula.above, formula.below
                above, below = (prod(self.value(f, at) for f in side) for side in sides)
        return Fraction(above) / below if below else Fraction(0)
