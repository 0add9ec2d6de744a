from fractions import Fraction

import pytest

from bayesteps.assumptions import Scope
from bayesteps.reading import read_problem
from bayesteps.semantics.numerical import maximize, refute, witness
from bayesteps.terms import Number, Variable

SHAPES = [r"x_i | a, b \sim Gamma(a, b), \quad i = 1, \dots, 3"]


def problem(claim, *assume):
    read = read_problem([claim], assume)
    return read.claims[0], Scope.of(read.assumptions, *read.claims)


def test_a_counterexample_to_algebra_is_exact_and_can_be_checked_by_hand():
    found = refute(*problem("(a + b)^2 = a^2 + b^2"))
    a, b = (value.value for _, value in found.at)
    assert found.exact
    assert (found.left, found.right) == (Number((a + b) ** 2), Number(a**2 + b**2))


def test_a_counterexample_to_a_law_shows_both_densities():
    claim = r"t | x = 1 \sim Beta(2, 3)"
    found = refute(*problem(claim, r"t \sim Beta(2, 3)", r"x | t \sim Bernoulli(t)"))
    t = float(dict(found.at)[Variable("t")])
    assert float(found.left) == pytest.approx(30 * t**2 * (1 - t) ** 2, rel=1e-5)
    assert float(found.right) == pytest.approx(12 * t * (1 - t) ** 2, rel=1e-5)


def test_a_tiny_density_is_shown_with_a_power_of_ten():
    found = refute(*problem(r"p(x = 40) = e^{-800}", r"x \sim N(0, 1)"))
    assert [str(side) for side in (found.left.args[0], found.right.args[0])] == [
        "1.46327",
        "3.66787",
    ]


def test_the_same_problem_gives_the_same_counterexample():
    arguments = r"E[x^2] = m^2", r"x \sim N(m, v)"
    assert refute(*problem(*arguments)) == refute(*problem(*arguments)) is not None


@pytest.mark.parametrize(
    ("assume", "met"),
    [
        (["0 < k < n", r"k \sim Binomial(n, t)"], True),
        (["k > n", r"k \sim Binomial(n, t)"], False),
        ([r"p(x) = 2 x, \quad 0 < x < 1"], True),
        ([r"p(x) = 3 x, \quad 0 < x < 1"], False),
    ],
)
def test_a_witness_meets_every_assumption(assume, met):
    assert witness(problem("1 = 1", *assume)[1]) is met


@pytest.mark.parametrize(
    ("data", "best"),
    [
        (["1.2", "3.4", "2.2"], [5.92255, 2.61289]),
        (["1001.2", "1030.4", "920.2"], [437.934, 0.445085]),
    ],
    ids=["round", "narrow valley"],
)
def test_a_maximum_with_no_closed_form_is_found(data, best):
    known = {Variable("x")[i]: Number(Fraction(x)) for i, x in enumerate(data, 1)}
    found = maximize(*problem(r"\argmax_{a, b} p(x_{1:3} | a, b)", *SHAPES), known)
    assert [float(x) for x in found] == pytest.approx(best, rel=2e-5)


def test_a_maximum_on_the_boundary_or_at_a_kink_is_found():
    assert float(maximize(*problem(r"\argmax_{0 \le t \le 1/2} t (2 - t)"))) == 0.5
    assert float(maximize(*problem(r"\argmin_t (|t - 0.7| + |t - 2.3| + |t - 9|)"))) == 2.3


@pytest.mark.parametrize(
    "arguments",
    [
        (r"\argmax_{a, b} p(x_{1:3} | a, b)", *SHAPES, "x_1 = 1", "x_2 = 3"),
        (r"\argmax_t (1 - e^{-t})",),
        (r"\argmin_{t > 0} t",),
    ],
    ids=["a datum is missing", "approached at infinity", "approached at an open end"],
)
def test_no_maximum_is_given_where_none_is_determined(arguments):
    assert maximize(*problem(*arguments)) is None
