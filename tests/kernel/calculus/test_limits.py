"""Limits at the ends of an interval: the plain ones are found, and a doubtful one is refused."""

import pytest
from problems import bare

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.limits import Approach
from bayesteps.terms import ZERO, Variable

x, INFINITY = Variable("x"), r"\infty"


def limit(formula, end, side, wanted="0"):
    """x keeps to one side of 0 on its way. The scope knows another x, which is positive."""
    term, scope, end, wanted = bare(formula, "x > 0", evidence=[end, wanted])
    inner = Scope(scope.assumptions, [x > ZERO if side == "+" else x < ZERO])
    return Approach(x, end, scope, inner).limit(term), wanted, scope


@pytest.mark.parametrize(
    "row",
    [
        (r"x^2 e^{-x/2}", INFINITY, "+", "0"),
        (r"x \log x", "0", "+", "0"),
        (r"x^{-1}", "0", "-", r"-\infty"),
        (r"x^{-2}", "0", "-", INFINITY),
        (r"e^{x} x^{-1/2} x^{1/2}", "1", "+", "e"),
    ],
)
def test_a_plain_limit_is_found(row):
    found, wanted, scope = limit(*row)
    assert found == wanted or identical(found, wanted, scope)


@pytest.mark.parametrize(
    "row",
    [
        ("x - x", INFINITY, "+"),
        (r"\sin(x)", INFINITY, "+"),
        (r"\Gamma(x)", "0", "+"),
        (r"\log x", "0", "-"),
        (r"\log x", r"-\infty", "-"),
        (r"\log(x + a)", "0", "+"),
        ("x^x", "0", "+"),
        ("x^{1/x}", INFINITY, "+"),
        ("(1 + 1/x)^x", INFINITY, "+"),
        ("x^{0.5}", "0", "-"),
        ("x^{1.5}", r"-\infty", "-"),
        ("x^{-1.5}", r"-\infty", "-"),
        ("(x + a)^{1/2}", "0", "+"),
        ("(x + a)^{-1}", "0", "+"),
        ("x^{-1} x", INFINITY, "+"),
        (r"x^{-1} \log(e^x)", INFINITY, "+"),
        (r"e^{-x} e^{x}", INFINITY, "+"),
        (r"e^{-x} (e^x + 1)^2", INFINITY, "+"),
        (r"e^{-x} (e^x/2 + 1)", INFINITY, "+"),
        (r"e^{-x} (1/e^{-x} + 1)", INFINITY, "+"),
        (r"e^{-\log x} x", INFINITY, "+"),
        (r"e^{-x} x^{0.5}", INFINITY, "+"),
        (r"0^1 x^{-1}", "0", "+"),
        (r"x^{-1 - 1/x} \log x", INFINITY, "+"),
    ],
)
def test_a_limit_that_its_form_does_not_decide_is_refused(row):
    with pytest.raises(Refusal):
        limit(*row)
