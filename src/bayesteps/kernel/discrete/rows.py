"""A relation that is linear in probabilities under one condition, as a row over the atoms.

Multiplied by the mass of its condition C, the relation Σ a P(E | C) + c ≥ 0 becomes
Σ a P(E, C) + c P(C) ≥ 0. That holds whenever the relation does, and gives it back if c = 0 or
C has mass.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from bayesteps.assumptions import Scope
from bayesteps.kernel.discrete.atoms import Atoms, bits, is_event
from bayesteps.kernel.fact import Refusal, require, sides
from bayesteps.terms import (
    ONE,
    Density,
    Message,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Term,
    Times,
    times,
)

Scalar = Fraction | Term
_LARGEST_EXPONENT = 64


def rational(term: Term) -> Fraction | None:
    """The value of a term made of numbers by the four operations and small powers."""
    if isinstance(term, Number):
        return term.value
    if isinstance(term, Named):
        return rational(term.body)
    if not isinstance(term, Plus | Minus | Times | Over | Power):
        return None
    values = [value for arg in term.args if (value := rational(arg)) is not None]
    if len(values) < len(term.args):
        return None
    match term, values:
        case Plus(), _:
            return sum(values, Fraction())
        case Minus(), [value]:
            return -value
        case Times(), _:
            return prod(values, start=Fraction(1))
        case Over(), [above, below] if below:
            return above / below
        case Power(), [base, exponent] if exponent.denominator == 1 and (base or exponent > 0):
            small = abs(exponent) <= _LARGEST_EXPONENT and Power not in term.args[0].kinds
            return base ** int(exponent) if small else None
    return None


def scalar(term: Term) -> Scalar:
    return term if (value := rational(term)) is None else value


def _parts(term: Term, weight: Scalar) -> Iterator[tuple[Scalar, Density | None]]:
    """The term as a sum of multiples of densities, and constants."""
    if Density not in term.kinds:
        yield weight * scalar(term), None
        return
    varying = [arg for arg in term.args if Density in arg.kinds]
    match term:
        case Density():
            yield weight, term
        case Named(_, body):
            yield from _parts(body, weight)
        case Plus():
            for arg in term.args:
                yield from _parts(arg, weight)
        case Minus(operand):
            yield from _parts(operand, -weight)
        case Times() if len(varying) == 1:
            fixed = times(*[arg for arg in term.args if Density not in arg.kinds])
            yield from _parts(varying[0], weight * scalar(fixed))
        case Over(above, below) if Density not in below.kinds:
            yield from _parts(above, weight * scalar(Over(ONE, below)))
        case _:
            raise Refusal(Message("{0} is not linear in probabilities", term))


@dataclass(frozen=True)
class Row:
    """Σ weight · density + constant, which is zero ("="), not negative ("≥") or positive (">")."""

    relation: str
    parts: tuple[tuple[Scalar, Density], ...]
    constant: Scalar
    values: frozenset[Term]  # the arguments that are no events, such as v in p(v, H)

    @classmethod
    def of(cls, statement: Term, scope: Scope) -> "Row":
        left, right = sides(statement, "=", "≥", ">", "≤", "<")
        sign = Fraction(-1 if statement.head in "≤<" else 1)
        found = [*_parts(left, sign), *_parts(right, -sign)]
        parts = tuple((weight, density) for weight, density in found if density is not None)
        constant = sum((weight for weight, density in found if density is None), Fraction())
        layers = {
            (d.head, *[frozenset(i for i in g.args if not is_event(i, scope)) for g in d.args])
            for _, d in parts
        }
        require(len(layers) == 1, "{0} is not about one distribution of events", statement)
        _, targets, given = layers.pop()
        require(constant == 0 or not targets, "{0} sets a density beside a number", statement)
        relation = {"≤": "≥", "<": ">"}.get(statement.head) or str(statement.head)
        return cls(relation, parts, constant, targets | given)

    @property
    def condition(self) -> Density:
        density = self.parts[0][1]
        return density.of(density.given)

    @property
    def events(self) -> list[Term]:
        return [item for _, d in self.parts for item in d.arguments if item not in self.values]

    def mask(self, items: tuple[Term, ...], atoms: Atoms) -> int:
        return atoms.mask(*[item for item in items if item not in self.values])

    def over(self, atoms: Atoms) -> list[Scalar]:
        """The weight of each atom."""
        condition = self.mask(self.condition.targets, atoms)
        weights: list[Scalar] = [Fraction()] * len(atoms.atoms)
        for at in bits(condition):
            weights[at] = self.constant
        for weight, density in self.parts:
            same = self.mask(density.given, atoms) == condition
            require(same, "{0} and {1} have different conditions", self.parts[0][1], density)
            for at in bits(self.mask(density.arguments, atoms)):
                weights[at] = weights[at] + weight
        return weights

    def null(self, weights: list[Scalar]) -> int:
        """The atoms that the row alone leaves no mass for, as P(E) = 0 and P(E | C) = 1 do."""
        numbers = [weight for weight in weights if isinstance(weight, Fraction)]
        if len(numbers) == len(weights) and (
            max(numbers) <= 0 or self.relation == "=" and min(numbers) >= 0
        ):
            return sum(1 << at for at, weight in enumerate(numbers) if weight)
        return 0
