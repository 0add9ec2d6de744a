"""Equations that are being solved: one follows from another if they have the same solution."""

from contextlib import suppress

from bayesteps import algebra, terms
from bayesteps.assumptions import Scope
from bayesteps.documents.evidence.weighing import Evidence, weighed
from bayesteps.errors import BayestepsError
from bayesteps.reading import read_problem
from bayesteps.terms import Relation, Term, Variable

MOST_UNKNOWNS = 5


def follows(above: str, below: str) -> Evidence | None:
    """The evidence on whether the two equations have the same solution, if it is a single one."""
    with suppress(BayestepsError):
        first, second = read_problem([above, below]).claims
        if not (isinstance(first, Relation) and isinstance(second, Relation)):
            return None
        # The estimate gets its hat on the way.
        hats = {x: Variable(x.name.replace("hat", "")) for x in second.symbols - first.symbols}
        first = terms.substitute(first, {plain: x for x, plain in hats.items()})
        if second.symbols != first.symbols or terms.Derivative in second.kinds:
            return None
        if isinstance(square := second.left, terms.Power) and square.exponent == terms.Number(2):
            first, second = (_in_square(equation, square) for equation in (first, second))
        for unknown in sorted(first.symbols, key=_likelihood)[:MOST_UNKNOWNS]:
            roots = [_roots(equation, unknown) for equation in (first, second)]
            if len(roots[0]) == len(roots[1]) == 1:
                found = weighed(terms.equal(roots[0][0], roots[1][0]), ())
                return found if found.kind != "open" else None
    return None


def _likelihood(symbol: Variable) -> tuple[bool, bool, str]:
    """An estimate is the likeliest unknown, and then a Greek letter."""
    return "hat" not in symbol.name, len(symbol.name) < 2, symbol.name


def _roots(equation: Term, unknown: Variable) -> list[Term]:
    difference = equation.args[0] - equation.args[1]
    roots = algebra.roots(difference, unknown, Scope.of((), equation)) or []
    return [root for root in roots if root != terms.ZERO]


def _in_square(term: Term, square: terms.Power) -> Term:
    """With σ² as the unknown, if σ has only even powers."""
    match term:
        case terms.Power(base, terms.Number(value)) if base == square.base and value % 2 == 0:
            return Variable(f"{base}hat") ** (value / 2)
    return term.map(lambda arg: _in_square(arg, square))
