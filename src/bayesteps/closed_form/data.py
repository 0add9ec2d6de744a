"""A closed form for use: in SymPy, at data, and as a `scipy.stats` distribution."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from bayesteps.assumptions import Scope, core, own_values
from bayesteps.assumptions.shapes import SCALAR, sized
from bayesteps.closed_form.arrays import Arrays
from bayesteps.closed_form.marginals import by_name, is_direct
from bayesteps.closed_form.matrices.writing import plain
from bayesteps.errors import TermError
from bayesteps.families import FAMILIES
from bayesteps.kernel.calculus.supports import guarded, opened, restricted, unsettled
from bayesteps.kernel.models.laws import at_any
from bayesteps.terms import (
    ZERO,
    Call,
    Counted,
    Density,
    Group,
    LawDensity,
    Member,
    Named,
    Number,
    Product,
    Sum,
    Term,
    Variable,
)
from bayesteps.terms.builders import exp
from bayesteps.terms.conversion import to_sympy


def on_its_range(term: Term, scope: Scope) -> Term:
    """A closed form written out, with no indicator for what holds of all its values."""
    formula, conditions = guarded(opened(term, scope))
    return restricted(formula, unsettled(conditions, scope))


def in_sympy(term: Term, scope: Scope) -> Any:
    """SymPy cannot sum over vectors, so a statistic such as x̄ stays a `MatrixSymbol`."""
    if not scope.shapes:
        return to_sympy(term)
    shapes: dict[Term, tuple[Term, ...]] = {}

    def collect(node: Term, bound: frozenset[Term]) -> None:
        shape = scope.shapes.of(node)
        statistic = isinstance(node, Named) and Sum in node.kinds
        if shape != SCALAR and (statistic or isinstance(node, Variable | Member | Sum)):
            if isinstance(node, Sum) or not bound.isdisjoint(node.symbols):
                raise TermError(f"SymPy cannot sum over {node}")
            shapes[node] = shape
        else:
            for arg in node.args[isinstance(node, Named) :]:
                collect(arg, bound | {node.index} if isinstance(node, Counted) else bound)

    collect(term := plain(term, scope), frozenset())
    return to_sympy(term, shapes)


def evaluated(
    term: Term, found: Term, statements: Iterable[Term], values: Mapping[str, Any]
) -> Any:
    """A closed form in SymPy at data. With no arrays in the model, some symbols may stay."""
    data = Arrays(values, Scope.of(statements, found), found)
    if not data.scope.shapes:
        return _in_part(opened(term), data)
    if isinstance(term, LawDensity):
        law = _frozen(term, data)
        return sympy.Float(float((getattr(law, "pmf", None) or law.pdf)(data.of(term.value))))
    value = _finite(opened(term, data.scope), data)
    return sympy.Float(value) if isinstance(value, float) else sympy.ImmutableMatrix(value)


def frozen(term: Term, found: Term, statements: Iterable[Term], values: Mapping[str, Any]) -> Any:
    """The `scipy.stats` distribution of a named density at data."""
    data, density = Arrays(values, Scope.of(statements, found), found), core(found).args[0]
    if isinstance(density, Density) and not isinstance(term, LawDensity):  # it was written out
        scope = at_any(data.scope, *(own := own_values(density.args[0])))
        if own and is_direct(density, scope) and (named := by_name(density, scope)):
            term = named.after
    return _frozen(term, data)


def _frozen(named: Term, data: Arrays) -> Any:
    if not isinstance(named, LawDensity):
        raise TermError(f"{named} is not the density of a named family")
    if not data.scope.shapes:
        parameters = _in_part(Group(*named.law.args), data)
        if missing := sorted(map(str, parameters.free_symbols)):
            raise TermError(f"{named.law} needs a value for {', '.join(missing)}")
        return FAMILIES[named.law.head].frozen(*map(float, parameters))
    family, parameters = sized(named, data.scope.shapes)
    numbers = [_finite(parameter, data) for parameter in named.law.args]
    if named.law.args[0] == ZERO and family.multivariate:
        numbers[0] = data.numpy.zeros(round(data.of(parameters[-1])))
    return family.frozen(*numbers)


def _finite(term: Term, data: Arrays) -> Any:
    if not data.numpy.isfinite(value := data.of(term)).all():
        raise TermError("the closed form has no finite value at these data")
    return value


def _in_part(term: Term, data: Arrays) -> Any:
    """SymPy has the term, with a number for each symbol and each sum that the data settle."""
    numbers: dict[Any, Any] = {}

    def standing_for(part: Term) -> Term:
        value, symbol = float(_finite(part, data)), Variable(f"datum {len(numbers)}")
        # A large number is a float, or SymPy would work out Γ(10⁶) to the last digit.
        small = value.is_integer() and abs(value) < 1000
        numbers[to_sympy(symbol)] = (
            sympy.Integer(int(value)) if small else sympy.Float(repr(value), 200)
        )
        return symbol

    def settled(part: Term) -> Term:
        if part.symbols.isdisjoint(data.values):
            return part
        if isinstance(part, Named):
            return settled(part.body)
        if part.head == "indicator" and data.knows(part):
            return Number(int(data.of(part)))
        if isinstance(part, Product):  # as a logarithm, since it soon leaves the range of floats
            return exp(standing_for(Sum(*part.args[:3], Call("log", part.body))))
        whole = isinstance(part, Variable | Member | Counted)
        return standing_for(part) if whole else part.map(settled)

    value = to_sympy(settled(term)).xreplace(numbers)
    # The spare digits were for differences that nearly cancel, such as 1 - Φ(8).
    return value.evalf(20) if isinstance(value, sympy.Expr) and value.has(sympy.Float) else value
