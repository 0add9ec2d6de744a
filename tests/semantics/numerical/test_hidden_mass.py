"""Sums and integrals whose mass is where a few samples would not find it."""

from math import comb, cos, exp, factorial, fsum, pi, sqrt

import pytest
from flint import arb

from bayesteps.assumptions import Scope
from bayesteps.reading import read_problem
from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.numerical import refute
from bayesteps.semantics.numerical.model import Model

COUNT = [r"X \sim Poisson(4)"]
COIN = [*COUNT, r"Y \sim Bernoulli(1/2)"]
COUNTS = [*COUNT, r"Y \sim Poisson(1)"]
RATES = [r"X \sim Poisson(a)", r"Y \sim Poisson(b)"]
SUM, AREA = r"\sum_{k=0}^\infty ", r"\int_0^\infty "


def poisson(k, rate=4):
    return exp(-rate) * rate**k / factorial(k)


def average(function, rate=4):
    return fsum(function(k) * poisson(k, rate) for k in range(100))


def read(claim, assume):
    problem = read_problem([claim], assume)
    return problem.claims[0], Scope.of(problem.assumptions, *problem.claims)


def value_of(side, assume):
    claim, scope = read(side + " = 0", assume)
    return Model(scope, 400_000).value(claim.args[0], {})


@pytest.mark.parametrize(
    ("assume", "side", "true"),
    [
        (COIN, "P(X Y = 6)", poisson(6) / 2),
        ([r"X \sim Geometric(1/2)", COIN[1]], "P(X + Y = 10)", 3 / 4096),
        ([*COUNT, r"Y \sim Poisson(0)"], "P(X + Y = 7)", poisson(7)),
        (COUNTS, "P(X + Y = 13)", poisson(13, 5)),
        ([*COUNTS, "Z := X + Y"], "P(Z = 13)", poisson(13, 5)),
        (COUNTS, "E[X | X + Y = 10]", 8),
        (COUNTS, r"E[\max(X + Y - 14, 0)]", average(lambda k: max(k - 14, 0), 5)),
        ([*COIN, r"Z | X, Y \sim Binomial(X Y, 1/2)"], "P(Z = 9)", poisson(9, 2) / 2),
        ([r"U \sim Uniform(0, 1)", *COUNT], "P(12.2 < U + X < 12.7)", poisson(12) / 2),
        (COUNT, r"P(\binom{X}{2} = 45)", poisson(10)),
        (COUNT, "P(X^3 - 36 X^2 + 428 X = 1680)", sum(map(poisson, (10, 12, 14)))),
        (COUNT, r"E[\binom{X}{12}]", average(lambda k: comb(k, 12))),
        (COUNT, r"E[\cos(\pi X/2)]", average(lambda k: cos(pi * k / 2))),
        (COUNT, SUM + "P(X > k)", 4),
        ([], SUM + r"\binom{20}{k - 12} 2^{-k}", 1.5**20 / 2**12),
        ([], SUM + r"(2^{-k} + e^{-900} 900^k/k!)", 3),
        ([], AREA + r"(e^{-x} + \mathrm{Gamma}(x | 10000, 1)) dx", 2),
        ([], AREA + r"(e^{-x} + e^{-10000 (x - 77)^2}) dx", 1 + sqrt(pi) / 100),
        ([], AREA + r"\mathbb{1}[x^4 - 100 x^3 + 3500 x^2 - 50000 x + 240000 < 0] dx", 20),
    ],
)
def test_the_value_is_enclosed_closely(assume, side, true):
    assert abs(arb(value_of(side, assume)) - true) < 1e-4 * abs(true)


@pytest.mark.parametrize(
    ("assume", "side"),
    [
        (COUNT, SUM + "P(20 X = k)"),
        ([r"X \sim Uniform(100000, 100001)"], SUM + "P(X < k)/(k + 1)^2"),
        ([*COUNT, "Y := 20 X + 20"], SUM + "P(Y = k)"),
        ([*COIN, r"Z | X, Y \sim Bernoulli(\mathbb{1}[X + Y = 12])"], "E[Z]"),
        ([r"U \sim Uniform(0, 1)", r"K | U \sim Binomial(8, U)"], "P(|8 U - K| < 0.001)"),
        ([], SUM + r"\sum_{j=k}^{k+1} \mathbb{1}[j = 30]"),
        ([], SUM + r"((k + 1)^{-12} + \mathrm{Poisson}(k | 100000))"),
        ([], AREA + r"\int_x^{x+1} \max(0, 1 - |y - 50|) dy dx"),
        ([], AREA + r"e^{-x} \sin(x)^{400} dx"),
        ([], r"\int_0^{100} \max(0, \sin(x) - 0.9999) dx"),
    ],
)
def test_there_is_no_value_where_mass_could_be_missed(assume, side):
    with pytest.raises(Unsure):
        value_of(side, assume)


@pytest.mark.parametrize(
    ("assume", "claim", "right", "wrong"),
    [
        (RATES, "P(X + Y = 7) = e^{-(a + b)} (a + b)^7/?", "7!", "6!"),
        (RATES, "E[X | X + Y = 9] = 9 ?/(a + b)", "a", "b"),
        ([], r"\argmax_x \max(1 - x^2, 2 - |x - 55|) = \argmax_x ?", "-|x - 55|", "-(x - 3)^2"),
        ([], AREA + r"(e^{-x} + ? e^{-10^{40} x}) dx = 2", "10^{40}", "0"),
    ],
)
def test_a_slip_is_refuted_and_its_true_twin_is_not(assume, claim, right, wrong):
    assert refute(*read(claim.replace("?", right), assume), 180_000) is None
    assert refute(*read(claim.replace("?", wrong), assume), 180_000) is not None
