"""Solving one equation for one unknown. The answers are candidates, which the kernel checks."""

from bayesteps.algebra import roots
from bayesteps.assumptions import Scope, free_of
from bayesteps.families.formulas import log
from bayesteps.terms import EULER, Call, Minus, Number, Over, Plus, Power, Term, Times, plus, times
from bayesteps.terms.builders import exp


def solutions(left: Term, right: Term, unknown: Term, scope: Scope) -> list[Term]:
    """The values of the unknown, which is only on the left, with the positive branch first."""
    if left == unknown:
        return [right]
    inside = [at for at, arg in enumerate(left.args) if not free_of(arg, unknown, scope)]
    if len(inside) != 1:
        return (roots(left - right, unknown, scope) or []) if inside else []
    (at,) = inside
    others = left.args[:at] + left.args[at + 1 :]
    match left:
        case Plus():
            values = [right - plus(*others)]
        case Minus():
            values = [-right]
        case Times():
            values = [right / times(*others)]
        case Over(above, below):
            values = [above / right if at else right * below]
        case Power(base, _) if at:
            values = [log(right) if base == EULER else log(right) / log(base)]
        case Power(_, exponent):
            even = isinstance(exponent, Number) and exponent.value % 2 == 0
            values = [root := right ** (1 / exponent), *[-root] * even]
        case Call("log"):
            values = [exp(right)]
        case Call("abs"):
            values = [right, -right]
        case _:
            values = []
    return [found for value in values for found in solutions(left.args[at], value, unknown, scope)]
