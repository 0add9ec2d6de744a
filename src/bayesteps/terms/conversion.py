"""Plain SymPy expressions and Python's numbers, to and from terms."""

import numbers
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

import sympy

from bayesteps.errors import TermError
from bayesteps.terms.abbreviations import Abbreviation, Apply
from bayesteps.terms.binders import Derivative, Integral, Product, Sum
from bayesteps.terms.quotients import fraction
from bayesteps.terms.sequences import Member
from bayesteps.terms.statements import Listed, Matrix
from bayesteps.terms.term import (
    EULER,
    HALF,
    INFINITY,
    ONE,
    PI,
    And,
    Call,
    Constant,
    Group,
    Minus,
    Not,
    Number,
    Or,
    Over,
    Plus,
    Power,
    Relation,
    Term,
    Times,
    Variable,
    as_term,
    plus,
    times,
)

_FUNCTIONS: dict[str, Any] = {
    **{name: getattr(sympy, name) for name in ("log", "factorial", "gamma", "digamma", "erf")},
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "tanh")},
    **{name: getattr(sympy, name) for name in ("binomial", "beta", "besseli")},
    "abs": sympy.Abs,
    "arctan": sympy.atan,
    "max": sympy.Max,
    "min": sympy.Min,
}
_RELATIONS: dict[str, Any] = {
    "=": sympy.Eq,
    "≠": sympy.Ne,
    "<": sympy.Lt,
    "≤": sympy.Le,
    ">": sympy.Gt,
    "≥": sympy.Ge,
}
_RANGED: dict[type[Term], Any] = {Sum: sympy.Sum, Product: sympy.Product, Integral: sympy.Integral}
_CONNECTIVES: dict[type[Term], Any] = {And: sympy.And, Or: sympy.Or, Not: sympy.Not}
_CONSTANTS: dict[Term, Any] = {PI: sympy.pi, EULER: sympy.E, INFINITY: sympy.oo}
_LARGEST_EXPONENT = 10_000  # of a decimal, which is written out in full


def _key(table: Mapping[Any, Any], value: object) -> Any:
    return next((key for key, found in table.items() if found is value), None)


def from_sympy(value: Any) -> Term:
    """The term for a number or a plain SymPy expression. A float is the decimal that it prints as.

    >>> from_sympy(0.1).value
    Fraction(1, 10)
    """
    if isinstance(value, Term):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return as_term(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        return _decimal(Decimal(str(value)))
    if isinstance(value, sympy.MatrixBase):
        return Matrix(*value.tolist())
    if not isinstance(value, sympy.Basic):
        hint = "; read a formula with parse()" if isinstance(value, str) else ""
        if isinstance(value, bool):
            hint = "; == compares two terms, so write an equation as equal(a, b)"
        raise TermError(f"{value!r} is not a term or a number{hint}")
    return _from_expression(value)


def _decimal(value: Decimal) -> Term:
    if value.is_nan() or abs(value.adjusted()) > _LARGEST_EXPONENT:
        raise TermError(f"{value} is not a number that a formula can hold")
    size = INFINITY if value.is_infinite() else Number(abs(Fraction(value)), style="decimal")
    return Minus(size) if value < 0 else size


def _from_expression(value: Any) -> Term:
    kind, args = type(value), value.args
    if (constant := _key(_CONSTANTS, value)) is not None:
        return constant
    if value is sympy.S.NegativeInfinity:
        return Minus(INFINITY)
    if isinstance(value, sympy.Dummy):
        raise TermError(f"{value} is a Dummy, which its name does not identify; use a Symbol")
    if isinstance(value, sympy.Symbol | sympy.IndexedBase | sympy.Idx | sympy.MatrixSymbol):
        return Variable(str(value.name), style="parameter")
    if isinstance(value, sympy.Indexed) and len(args) == 2:
        return Member(*args)
    if isinstance(value, sympy.Add):
        return plus(*(args if isinstance(value, sympy.MatAdd) else value.as_ordered_terms()))
    if isinstance(value, sympy.Mul):
        return _from_factors(list(args))
    if isinstance(value, sympy.MatPow):
        return Power(*args)
    if isinstance(value, sympy.Pow):
        return _from_factors([value])
    if isinstance(value, sympy.exp):
        return Power(EULER, args[0], style="exp")
    if isinstance(value, sympy.polygamma) and args[0] == 0:
        return Call("digamma", args[1])
    if kind is sympy.log and len(args) == 2:
        return Over(Call("log", args[0]), Call("log", args[1]))
    on_matrices = {"transpose": sympy.Transpose, "det": sympy.Determinant, "trace": sympy.Trace}
    if name := _key(_FUNCTIONS | on_matrices | {"identity": sympy.Identity}, kind):
        return Call(name, *args)
    if head := _key(_RELATIONS, kind):
        return Relation(head, *args)
    if node := _key(_CONNECTIVES | {Group: sympy.Tuple, Listed: sympy.FiniteSet}, kind):
        return node(*args)
    if (node := _key(_RANGED, kind)) and all(len(limits) == 3 for limits in args[1:]):
        body = as_term(args[0])
        if isinstance(body, Times) and body.args[0] == ONE:  # SymPy multiplies by an orientation
            body = times(*body.args[1:])
        return reduce(lambda body, limits: node(*limits, body), args[1:], body)
    raise TermError(f"bayesteps has no term for SymPy's {kind.__name__}, in {value}")


def _from_factors(factors: list[Any]) -> Term:
    """A product as an author writes it: the sign in front, and negative powers below the line."""
    above: list[Term] = []
    below: list[Term] = []
    negative = False
    for factor in factors:
        if isinstance(factor, sympy.Number) and factor.is_extended_negative:
            negative, factor = not negative, -factor
        if isinstance(factor, sympy.Rational):
            above += [Number(factor.p)] * (factor.p != 1)
            below += [Number(factor.q)] * (factor.q != 1)
        elif isinstance(factor, sympy.Pow):
            inverted = factor.exp.is_Rational and factor.exp.is_negative
            base, exponent = as_term(factor.base), -factor.exp if inverted else factor.exp
            style = "root" if as_term(exponent) == HALF else ""
            power = base if exponent == 1 else Power(base, exponent, style=style)
            (below if inverted else above).append(power)
        else:
            above.append(as_term(factor))
    return Minus(fraction(above, below)) if negative else fraction(above, below)


def to_sympy(term: Term, shapes: Mapping[Term, tuple[Term, ...]] | None = None) -> Any:
    """A plain SymPy expression, with definitions written out.

    A symbol with a shape, (rows,) or (rows, columns), becomes a `MatrixSymbol`. SymPy has no
    densities and no argmax, so a term that holds one raises `TermError`.
    """
    known = shapes or {}

    def convert(term: Term) -> Any:
        if term in known and known[term]:
            rows, columns = (*map(convert, known[term]), 1)[:2]
            return sympy.MatrixSymbol(term.head or str(term), rows, columns)
        return _to_expression(term, convert)

    try:
        return convert(term)
    except TermError:
        raise
    except (TypeError, ValueError) as error:  # shapes that do not fit, mostly
        raise TermError(f"SymPy cannot hold {term}: {error}") from error


def _is_matrix(value: Any) -> bool:
    return isinstance(value, sympy.MatrixExpr)


def _scalar(value: Any) -> Any:
    """xᵀ A x is a number to an author, and a 1 × 1 matrix to SymPy."""
    return sympy.Trace(value) if _is_matrix(value) and value.shape == (1, 1) else value


def _to_expression(term: Term, convert: Callable[[Term], Any]) -> Any:
    match term:
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Constant():
            return _CONSTANTS[term]
        case Variable(name):
            return sympy.Symbol(name)
        case Member(base, index) if _is_matrix(vector := convert(base)):
            return vector[convert(index) - 1, 0]
        case Member(Variable(name), index):
            return sympy.Indexed(sympy.IndexedBase(name), convert(index))
        case Abbreviation():
            return convert(term.meaning)
        case Apply(args=(function, arguments, given)):
            undefined: Any = sympy.Function(function.head or str(function))
            return undefined(*map(convert, arguments.args + given.args))
        case Matrix():
            rows = [[convert(cell) for cell in row.args] for row in term.args]
            return (sympy.BlockMatrix if _is_matrix(rows[0][0]) else sympy.ImmutableMatrix)(rows)
        case Sum() | Product() | Integral():
            *limits, body = map(convert, term.args)
            return _RANGED[type(term)](body, tuple(limits))
        case Derivative(symbol, at, body):
            derivative = sympy.Derivative(convert(body), convert(symbol))
            return (
                derivative if at == symbol else sympy.Subs(derivative, convert(symbol), convert(at))
            )
        case Call(name, args):
            return _called(name, *map(convert, args))
        case Relation(head, left, right) if head in _RELATIONS:
            return _RELATIONS[head](convert(left), convert(right), evaluate=False)
    operations: dict[type[Term], Callable[..., Any]] = {
        Plus: lambda *parts: (
            reduce(add, parts) if any(map(_is_matrix, parts)) else sympy.Add(*parts)
        ),
        Times: lambda *parts: (
            _scalar(reduce(mul, parts)) if any(map(_is_matrix, parts)) else sympy.Mul(*parts)
        ),
        Minus: lambda operand: -operand,
        Over: lambda above, below: above / below,
        Power: pow,
        Group: sympy.Tuple,
        Listed: sympy.FiniteSet,
        **_CONNECTIVES,
    }
    if type(term) not in operations:
        raise TermError(f"plain SymPy has no expression for {term}")
    return operations[type(term)](*map(convert, term.args))


def _called(name: str, *args: Any) -> Any:
    first = args[0]
    match name:
        case "det" | "abs" if _is_matrix(first):
            return sympy.Determinant(first)
        case "transpose" | "trace" if _is_matrix(first):
            return first.T if name == "transpose" else sympy.Trace(first)
        case "norm" if _is_matrix(first):
            return sympy.sqrt(sympy.Trace(first.T * first))
        case "diag" if _is_matrix(first):
            return sympy.DiagMatrix(first)
        case "identity":
            return sympy.Identity(first)
        case "multigamma":
            return sympy.multigamma(args[1], first)
        case "Phi":
            return (1 + sympy.erf(first / sympy.sqrt(2))) / 2
        case "indicator":  # Piecewise fails on a comparison of numbers that is left unevaluated
            condition = first.func(*first.args) if first.is_Relational else first
            return sympy.Piecewise((1, condition), (0, True))
    if name not in _FUNCTIONS:
        raise TermError(f"SymPy needs the shape of {first} to take its {name}")
    return _FUNCTIONS[name](*args)
