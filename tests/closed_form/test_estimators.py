"""Estimates, the lines that lead to them, and what is said where there is none."""

import numpy
import pytest
from scipy import optimize, stats

from bayesteps import Chapter, Derivation, prove, solve
from bayesteps.errors import ModelError, TermError

EACH = r", \quad i = 1, \dots, n"
TOTAL = r"\sum_{i=1}^{n} x_i"
MEAN = rf"\bar{{x}} := \frac{{1}}{{n}} {TOTAL}"
SPREAD = r"S := \sum_{i=1}^{n} (x_i - \bar{x})^2"
POSITIVE = "x_i > 0" + EACH
TRIALS = r"k \mid t \sim \mathrm{Binomial}(n, t)"
MLE, MAP = r"\arg\max_t p(x_{1:n} \mid t)", r"\arg\max_t p(t \mid x_{1:n})"
BOTH = r"\arg\max_{\mu, \sigma^2} \log p(x_{1:n} \mid \mu, \sigma^2)"
NORMAL = [r"x_i \mid \mu, \sigma^2 \sim \mathcal{N}(\mu, \sigma^2)" + EACH, MEAN, SPREAD]


def sample(family, parameters):
    return rf"x_i \mid t \sim \mathrm{{{family}}}({parameters})" + EACH


def density(formula, support):
    return rf"p(x_i \mid t) = {formula}, \quad {support}" + EACH


@pytest.mark.parametrize(
    ("query", "assume", "answer", "slip"),
    [
        (r"\arg\max_t p(k \mid t)", [TRIALS, "n > 0"], "k/n", r"\frac{k + 1}{n + 2}"),
        (r"\arg\max_t p(k \mid t)", [TRIALS, "n > 0", "k = n"], "1", "1/2"),
        (r"\arg\max_{t \le 1/2} p(k \mid t)", [TRIALS, "0 < k < n"], "min(k/n, 1/2)", "k/n"),
        (r"\arg\max_{t \in \{0.2, 0.8\}} p(k \mid t)", [TRIALS, "n = 3", "k = 2"], "0.8", "2/3"),
        (MLE, [sample("Poisson", "t"), MEAN], "x̄", r"n \bar{x}"),
        (MLE, [sample("Uniform", "0, t"), POSITIVE], "max_{1 ≤ i ≤ n} x_i", f"2 {TOTAL} / n"),
        (MLE, [density("e^{t - x_i}", r"x_i \ge t")], "min_{1 ≤ i ≤ n} x_i", "0"),
        (BOTH, [*NORMAL, "S > 0"], "(x̄, S/n)", r"(\bar{x}, S)"),
        (
            r"\arg\min_t -\sum_{i=1}^{n} \log p(x_i \mid t)",
            [sample("Exponential", "t"), MEAN],
            "1/x̄",
            r"\bar{x}",
        ),
        (
            r"\arg\max_t p(t \mid k)",
            [r"t \sim \mathrm{Uniform}(0, 1/2)", TRIALS, "0 < k < n"],
            "min(k/n, 1/2)",
            "k/n",
        ),
        (
            r"\arg\max_t p(t \mid y)",
            [r"t \sim \mathrm{Laplace}(0, 1)", r"y \mid t \sim \mathcal{N}(t, 1)", "y > 0"],
            "max(y - 1, 0)",
            "y - 1",
        ),
        (r"\arg\max_x p(x)", [r"x \sim \mathrm{Gamma}(a, b)", "a > 1"], "(a - 1) / b", "a/b"),
        (r"\arg\max_t t^k e^{-t}", ["t > 0", "k > 0"], "k", "k - 1"),
        (r"\arg\min_a \mathbb{E}[(t - a)^2]", [r"t \sim \mathrm{Gamma}(s, r)"], "s/r", "r/s"),
        (r"\min_x (x^2 - 2 a x)", [], "-a²", "a^2"),
        (
            r"\arg\max_{s, t} [a \log s + a \log t + \log(1 - s - t)]",
            ["a > 0"],
            "(a / (2 a + 1), a / (2 a + 1))",
            "(1/3, 1/3)",
        ),
    ],
)
def test_an_estimate_is_found_in_book_form_and_its_slip_is_not_proved(query, assume, answer, slip):
    result = solve(query, assume)
    assert str(result.claim.right) == answer
    assert prove(result.to_dict()["claim"], assume).verdict == "proved"
    assert prove(f"{query} = {slip}", assume).verdict != "proved"


@pytest.mark.parametrize(
    ("query", "assume", "words"),
    [
        (MLE, [density("e^{t - x_i}", "x_i > t")], "not attained"),
        (r"\arg\max_x x", [], "not attained"),
        (
            r"\arg\max_t p(t \mid k)",
            [r"t \sim \mathrm{Beta}(1, 2)", TRIALS, "k = 0"],
            "not attained",
        ),
        (MLE, [sample("Uniform", "t, t + 1")], "no single best point"),
        (MLE, [sample("Normal", "0, t^2"), POSITIVE], "assume t > 0"),
        (r"\arg\min_t (|t - x| + |t - y|)", ["x < y"], "constant for"),
        (r"\arg\max_x x^2", [], "the worst point"),
        (r"\arg\max_x (3 x - x^3)", [], "not settled"),
        (MLE, [sample("Gamma", "t, 1")], "solves -n ψ(t) + ∑_{i=1}^n log x_i = 0"),
    ],
)
def test_where_there_is_no_single_best_point_the_reason_is_given(query, assume, words):
    result = solve(query, assume)
    assert result.verdict == "undecided"
    assert words in result.reason


def test_a_condition_that_was_not_assumed_stands_beside_the_answer():
    assert str(solve(BOTH, NORMAL).claim.condition) == "S > 0"
    assert prove(BOTH + r" = (\bar{x}, S/n)", NORMAL).verdict != "proved"


def test_a_refuted_estimate_comes_with_the_right_one():
    result = prove(r"\arg\max_t p(k \mid t) = \frac{k + 1}{n}", [TRIALS, "0 < k < n"])
    assert str(result.outcome.correction.right) == "k/n"


def test_the_default_view_shows_the_log_likelihood_and_both_derivatives():
    result = solve(BOTH, [*NORMAL, "S > 0"])
    shown = " ".join(str(result).split())
    assert "-(n/2) log σ² - S / (2 σ²) - n (x̄ - μ)² / (2 σ²)" in shown
    assert "∂ℓ/∂μ = n (x̄ - μ) / σ²" in shown
    assert "(S - n σ²) / (2 σ⁴)" in shown
    assert "&lt;math" not in result.html()
    assert "∂" not in str(Chapter("Estimates").show(result, compact=True))


def test_a_saved_estimate_is_checked_again_when_it_is_loaded():
    curved = [r"x \mid t \sim \mathcal{N}(t, t^2)", "x > 0"]
    bounded = [density("t / x_i^2", r"x_i \ge t"), "t > 0"]
    for problem in ((BOTH, NORMAL), (r"\arg\max_t p(x \mid t)", curved), (MLE, bounded)):
        result = solve(*problem)
        assert str(Derivation.from_json(result.derivation.to_json())) == str(result.derivation)


PRIOR = r"t \sim \mathrm{Gamma}(3, 2)"


@pytest.mark.parametrize(
    ("query", "assume", "law", "prior"),
    [
        (MLE, [sample("Gamma", "3, 1/t")], lambda t: stats.gamma(3, scale=t), None),
        (MLE, [sample("Normal", "t, t"), POSITIVE], lambda t: stats.norm(t, t**0.5), None),
        (MLE, [sample("Laplace", "1, t")], lambda t: stats.laplace(1, t), None),
        (MLE, [density("t (1 + x_i)^{-t - 1}", "x_i > 0"), "t > 0"], stats.lomax, None),
        (
            MLE,
            [density(r"\frac{3 x_i^2}{t^3} e^{-(x_i/t)^3}", "x_i > 0"), "t > 0"],
            lambda t: stats.weibull_min(3, scale=t),
            None,
        ),
        (MAP, [PRIOR, sample("Exponential", "t")], lambda t: stats.expon(scale=1 / t), 3),
        (MAP, [PRIOR, sample("LogNormal", "0, 1/t")], lambda t: stats.lognorm(t**-0.5), 3),
    ],
)
def test_an_estimate_agrees_with_a_numerical_search(query, assume, law, prior):
    result = solve(query, assume)
    for x in numpy.random.default_rng(7).gamma(2, 1, (2, 9)):

        def loss(t, x=x):
            weight = stats.gamma.logpdf(t, prior, scale=1 / 2) if prior else 0
            return -law(t).logpdf(x).sum() - weight

        found = optimize.minimize_scalar(loss, bounds=(0.01, 30), method="bounded")
        assert float(result.at(x=x)) == pytest.approx(found.x, rel=1e-3)


def test_without_a_closed_form_data_give_a_numerical_answer():
    result = solve(
        r"\arg\max_{a, b} p(x_{1:n} \mid a, b)", r"x_i \mid a, b \sim Gamma(a, b)" + EACH
    )
    x = numpy.random.default_rng(7).gamma(3, 0.5, 2000)
    shape, _, scale = stats.gamma.fit(x, floc=0)
    assert result.verdict == "undecided"
    assert result.numerically(x=x) == pytest.approx((shape, 1 / scale), rel=1e-5)
    with pytest.raises(ModelError):
        result.numerically(x=[1, -1])
    with pytest.raises(TermError):
        result.numerically()


def test_data_among_the_assumptions_give_a_labelled_numerical_answer():
    result = solve(MLE, [sample("Gamma", "t, 1"), "n = 2", "x_1 = 2", "x_2 = 3"])
    assert result.verdict == "undecided"
    assert "a numerical search, which is local and no proof, finds 2.93" in result.reason
