import numpy
import pytest
import sympy
from scipy import special

from bayesteps import ModelError, TermError, solve

COUNTS = [
    r"\lambda \sim \mathrm{Gamma}(a, b)",
    r"x_i \mid \lambda \sim \mathrm{Poisson}(\lambda), \quad i = 1, \dots, n",
]
POSTERIOR = solve(r"p(\lambda \mid x_{1:n})", assume=COUNTS)


def test_a_named_posterior_becomes_a_scipy_distribution():
    posterior = POSTERIOR.distribution(a=2, b=1, x=[3, 0, 4])
    assert (posterior.mean(), posterior.var()) == pytest.approx((9 / 4, 9 / 16))


def test_symbols_without_data_stay_symbols():
    mean = solve(r"\mathbb{E}[\lambda \mid x_{1:n}]", assume=COUNTS)
    a, b = sympy.symbols("a b")
    assert sympy.simplify(mean.at(x=[3, 0, 4]) - (a + 7) / (b + 3)) == 0


def test_a_million_data_points_neither_overflow_nor_take_long():
    x = numpy.random.default_rng(0).poisson(3, 10**6)
    assert POSTERIOR.distribution(a=2, b=1, x=x).mean() == pytest.approx(
        (2 + x.sum()) / (1 + 10**6)
    )
    evidence = solve("p(x_{1:n})", assume=COUNTS).at(a=2, b=1, x=x)
    s = 2 + x.sum()
    wanted = special.gammaln(s) - s * numpy.log(1 + 10**6) - special.gammaln(x + 1).sum()
    assert float(sympy.log(evidence)) == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        ({"x": [1, -2]}, ModelError, "Poisson"),
        ({"x": [1, 2.5]}, ModelError, "Poisson"),
        ({"x": [1], "a": -1}, ModelError, "Gamma"),
        ({"x": [1, 2], "n": 3}, ModelError, "2 values"),
        ({"x": 3}, TermError, "needs a list"),
        ({"x": [1], "a": [1, 2]}, TermError, "a is a number"),
        ({"x": [float("nan")]}, TermError, "finite"),
        ({"x": ["a"]}, TermError, "number"),
        ({"y": [1]}, TermError, "no symbol called y"),
        ({"x": [1]}, TermError, "needs a value for a, b"),
    ],
)
def test_bad_data_are_refused(data, error, cause):
    with pytest.raises(error, match=cause):
        POSTERIOR.distribution(**data)


def test_a_mass_is_zero_between_its_values():
    doubled = solve("p(y)", assume=[r"x \sim \mathrm{Poisson}(2)", "y := 2 x"])
    assert (doubled.at(y=1), doubled.at(y=2)) == (0, 2 * sympy.exp(-2))


def test_a_member_before_the_first_is_not_taken_from_the_end():
    series = [r"c \sim N(0, 1)", r"x_t \mid x_{t-1}, c \sim N(c x_{t-1}, 1), \quad t = 1, \dots, T"]
    with pytest.raises(TermError, match="start at 1"):
        solve(r"p(c \mid x_{0:T})", assume=series).distribution(x=[1, 2, 3])


def test_a_far_tail_keeps_its_digits():
    tail = solve(r"P(x > c \mid x > d)", assume=[r"x \sim N(0, 1)", "c > d"]).at(c=10.5, d=10.25)
    assert float(tail) == pytest.approx(special.ndtr(-10.5) / special.ndtr(-10.25), rel=1e-12)
