"""Terms and plain SymPy, in both directions."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import sympy

from bayesteps.errors import TermError
from bayesteps.terms import Call, Density, Group, Named, Number, Random, Sum, Variable, own_value
from bayesteps.terms.conversion import from_sympy, to_sympy

x, y, n, i = map(Variable, "xyni")
a, b, k = sympy.symbols("a b k")
density = Density("p", Group(own_value(Random("x"))), Group(own_value(Random("y"))))


@pytest.mark.parametrize(
    "tenth",
    [
        0.1,
        Decimal("0.10"),
        numpy.float64(0.1),
        numpy.float32(0.1),
        sympy.Float("0.1"),
        sympy.S(1) / 10,
    ],
)
def test_a_number_is_the_decimal_that_was_written(tenth):
    assert from_sympy(tenth) == Number(Fraction(1, 10))


def test_numpy_integers_become_python_integers():
    assert from_sympy(numpy.int64(2**62)).value * 4 == 2**64


@pytest.mark.parametrize(
    "bad", ["x + 1", True, None, float("nan"), 1j, sympy.I, sympy.zeta(a), Decimal("1e999999999")]
)
def test_what_is_no_formula_is_refused(bad):
    with pytest.raises(TermError):
        from_sympy(bad)


@pytest.mark.parametrize(
    "expression",
    [
        a - 2 * b / 3,
        -a / (b + 1) ** 2,
        sympy.sqrt(2 * sympy.pi * a) * sympy.exp(-(b**2)),
        sympy.gamma(a) * sympy.binomial(a, k) / sympy.beta(a, b) + sympy.digamma(a),
        sympy.Sum(sympy.IndexedBase("x")[k] ** 2, (k, 1, a)),
        sympy.Integral(a**-k, (a, 1, sympy.oo)),
        sympy.Max(a, sympy.Abs(b)) <= sympy.log(a),
    ],
)
def test_an_expression_comes_back_unchanged(expression):
    assert to_sympy(from_sympy(expression)) == expression


def test_a_symbol_is_a_parameter_and_powers_go_below_the_line():
    assert from_sympy(a).style == "parameter"
    assert str(from_sympy(-a / (2 * b))) == "-a / (2 b)"


def test_a_definition_is_written_out():
    mean = Named(Variable("xbar"), Sum(i, 1, n, x[i]) / n)
    members = sympy.IndexedBase("x")
    assert to_sympy(mean).subs("n", 2).doit() == (members[1] + members[2]) / 2


def test_matrices_keep_their_order():
    shapes = {x: (n, n), y: (n, n)}
    left, right = (sympy.MatrixSymbol(name, *[sympy.Symbol("n")] * 2) for name in "xy")
    assert to_sympy(y * Call("transpose", x) ** -1, shapes) == right * left.T.I
    assert to_sympy(y * x, shapes) != to_sympy(x * y, shapes)
    with pytest.raises(TermError):
        to_sympy(y * x, {x: (2, 3), y: (2, 3)})


def test_a_density_has_no_plain_form():
    with pytest.raises(TermError, match=r"p\(x \| y\)"):
        to_sympy(density)


def test_sympy_takes_terms_as_operands():
    assert x * sympy.log(density) == x * Call("log", density)
    assert a * density == Variable("a") * density
    assert sympy.latex(sympy.log(density)) == r"\log{\left(p(x \mid y) \right)}"
    assert sympy.pretty(density) == "p(x | y)"
    assert density._repr_latex_() == r"$\displaystyle p(x \mid y)$"


def test_sympy_prints_a_sum_of_ours_in_brackets():
    assert str(sympy.Pow(x + y, 2)) == "(x + y)**2"


def test_substitution_and_pickling_keep_the_order():
    term = y / y * density
    assert str(pickle.loads(pickle.dumps(term))) == "(y/y) p(x | y)"
    assert str(density.subs(y, 1)) == "p(x | y = 1)"
    assert (x - y).subs({x: y, y: x}, simultaneous=True) == (x - y).xreplace({x: y, y: x}) == y - x


def test_a_constant_term_is_a_float():
    assert float(Call("gamma", 5) / 48) == 0.5
    with pytest.raises(TermError):
        float(density)
