"""Each row is a claim with a gap, a filling that makes it true, and one that makes it false."""

import pytest

from bayesteps.assumptions import Scope
from bayesteps.reading import read_problem
from bayesteps.semantics.numerical import refute
from bayesteps.terms import Variable

EACH = r", \quad i = 1, \dots, n"
COIN = [r"\theta \sim Beta(a, b)", r"k | \theta \sim Binomial(n, \theta)"]
COUNTS = [r"\lambda \sim Gamma(a, b)", r"x_i | \lambda \sim Poisson(\lambda)" + EACH]
READINGS = [r"\mu \sim N(m, v)", r"x | \mu \sim N(\mu, s)"]
BOUND = [r"\theta \sim Pareto(m, a)", r"x | \theta \sim Uniform(0, \theta)"]
PAIR = [r"x \sim N(0, 1)", r"y \sim N(0, 1)"]
SQUARE = [r"x \sim Uniform(0, 1)", r"y \sim Uniform(0, 1)"]
WAITS = [r"x \sim Exponential(r)", r"y \sim Exponential(r)"]
SPREAD = [r"t \sim Gamma(a, b)", r"x | t \sim N(0, 1/t)"]
SAMPLE = [
    r"x_i | \mu, v \sim N(\mu, v)" + EACH,
    r"\bar{x} := \frac{1}{n} \sum_{i=1}^n x_i",
    r"S := \sum_{i=1}^n (x_i - \bar{x})^2",
]
MATRICES = [r"A \in \mathbb{R}^{d \times d}", r"B \in \mathbb{R}^{d \times d}"]
FILTER = [
    r"m \in \mathbb{R}^d",
    r"P \in \mathbb{R}^{d \times d}",
    r"H \in \mathbb{R}^{k \times d}",
    r"R \in \mathbb{R}^{k \times k}",
    r"x \sim N(m, P)",
    r"y | x \sim N(H x, R)",
]
DICE = [r"\alpha \in \mathbb{R}^K", r"\theta \in \mathbb{R}^K", r"\theta \sim Dirichlet(\alpha)"]

ALGEBRA = [
    ([], r"(a + b)^2 = a^2 + ? + b^2", "2 a b", "a b"),
    ([], r"\sqrt{x^2} = ?", "|x|", "x"),
    ([], r"\log(a b) = \log a ? \log b", "+", r"\cdot"),
    ([], r"e^{x} e^{y} = e^{x + ? y}", "", "1.000001"),
    ([], r"\Gamma(a + 1) = ? \Gamma(a)", "a", "(a + 1)"),
    ([], r"\frac{x}{x} = ?", "1", "x"),
    ([], r"\sum_{i=1}^n i = \frac{n (n ? 1)}{2}", "+", "-"),
    ([], r"\sum_{k=0}^n \binom{n}{k} x^k (1 - x)^{n - k} = ?", "1", "x"),
    ([], r"\prod_{i=1}^n c x_i = ? \prod_{i=1}^n x_i", "c^n", "c"),
    (["0 < r < 1"], r"\sum_{k=0}^{\infty} r^k = \frac{?}{1 - r}", "1", "r"),
    (["a > 0"], r"\int_0^{\infty} x e^{-a x} dx = ?", "1/a^2", "1/a"),
    ([], r"\int_{0}^{1} |x - 1/3| dx = ?", "5/18", "1/6"),
    ([], r"\frac{\partial}{\partial t} \log(1 + e^t) = \frac{?}{1 + e^t}", "e^t", "1"),
    (["x > 100"], r"\log x > ?", "4", "5"),
    (["a + b = 1"], r"a^2 - b^2 = ?", "a - b", "b - a"),
    (MATRICES, r"(A B)^\top = ?", r"B^\top A^\top", r"A^\top B^\top"),
    (MATRICES, r"(A B)^{-1} = ?", "B^{-1} A^{-1}", "A^{-1} B^{-1}"),
    (MATRICES, r"\det(c A) = ? \det A", "c^d", "c"),
    ([*MATRICES, r"A \succ 0"], r"?^\top = ?", "A", "B"),
]
LAWS = [
    (COIN, r"\theta | k \sim Beta(a + k, ?)", "b + n - k", "b + n"),
    (COIN, r"\theta | k \sim Beta(?, b + n - k)", "a + k", "a + k + 0.000001"),
    (COIN, r"p(k) = ? \frac{\mathrm{B}(a + k, b + n - k)}{\mathrm{B}(a, b)}", r"\binom{n}{k}", ""),
    (COIN, r"p(\theta | k) \propto \theta^{?} (1 - \theta)^{b + n - k - 1}", "a + k - 1", "a + k"),
    (COIN[1:], r"p(k | \theta) \propto \theta^k (1 - \theta)^{?}", "n - k", "n"),
    (COUNTS, r"\lambda | x_{1:n} \sim Gamma(a + \sum_{i=1}^n x_i, ?)", "b + n", "1/(b + n)"),
    (READINGS, r"x \sim N(m, ?)", "v + s", "s"),
    (BOUND, r"\theta | x \sim Pareto(?, a + 1)", r"\max(m, x)", "x"),
    (SPREAD, r"x \sim StudentT(?, 0, b/a)", "2 a", "a"),
    (SQUARE, r"x \sim Beta(1, ?)", "1", "2"),
    (SQUARE, r"x \sim Uniform(0, ?)", "1", "1.001"),
    (
        [r"p(\theta) \propto 1/\theta, \quad \theta > 0", r"x | \theta \sim Exponential(\theta)"],
        r"\theta | x \sim Gamma(?, x)",
        "1",
        "2",
    ),
    (
        [r"z \sim Bernoulli(w)", r"x | z = 0 \sim N(0, 1)", r"x | z = 1 \sim N(m, 1)"],
        r"E[x] = ? m",
        "w",
        "(1 - w)",
    ),
    (FILTER, r"y \sim N(H m, ?)", r"H P H^\top + R", "R"),
    (FILTER, r"E[x | y] = m + P H^\top (H P H^\top + R)^{-1} (y ?)", "- H m", "+ H m"),
    ([MATRICES[0], r"W \sim Wishart(n, A)"], "E[W] = ? A", "n", ""),
    (
        [r"p(\mu, v) \propto 1/v, \quad v > 0", *SAMPLE],
        r"v | x_{1:n} \sim InvGamma(?/2, S/2)",
        "(n - 1)",
        "n",
    ),
    (DICE, r"E[\theta_1] = \frac{?}{\sum_{j=1}^K \alpha_j}", r"\alpha_1", r"\alpha_1 + 1"),
    (READINGS + [r"y | \mu \sim N(\mu, s)"], r"x \perp y ?", r"\mid \mu", ""),
    ([*PAIR, r"x \perp y"], r"Var[x - y] = ?", "2", "0"),
]
AVERAGES = [
    (COIN, r"E[\theta | k] = \frac{a + k}{a + b + n} ?", "", r"\cdot 1.000001"),
    ([r"x \sim N(50, 0.01)"], r"E[|x|] = ?", "50", "0"),
    ([r"x \sim N(1000000, 0.000001)"], r"P(x > 1000000) = ?", "1/2", "1"),
    ([r"x \sim Beta(1/2, 1/2)"], r"Var[x] = ?", "1/8", "1/12"),
    ([r"x \sim Beta(300000, 700000)"], r"E[x] = ?", "0.3", "0.3001"),
    ([r"x \sim StudentT(3, 0, 1)"], r"E[x^2] = ?", "3", "1"),
    ([r"x \sim Pareto(m, a)", "a > 1"], r"E[x] = \frac{a m}{?}", "a - 1", "a"),
    ([r"x \sim LogNormal(m, v)"], r"E[x] = e^{m + ?}", "v/2", "v"),
    ([r"k \sim Poisson(500)"], r"E[k] = ?", "500", "501"),
    ([r"k \sim Geometric(r)"], r"P(k \ge 40) = (1 - r)^{?}", "40", "39"),
    ([r"k \sim Binomial(n, r)"], r"E[k (k - 1)] = ? r^2", "n (n - 1)", "n^2"),
    (SQUARE, r"P(|x - 0.3| < 0.00001) = ?", "0.00002", "0"),
    (PAIR, r"P(x^2 - 5 x + 6.24 < 0) = ?", r"\Phi(2.6) - \Phi(2.4)", "0"),
    ([r"x \sim Pareto(1, 1.01)"], "E[x] = ?", "101", "100"),
    ([r"X \sim Exponential(r)"], "P(X > x) = ?", "e^{-r x}", "1 - e^{-r x}"),
    ([*FILTER[:2], FILTER[4]], r"H(x) = \frac{1}{2} \log \det(? P)", r"2 \pi e", r"2 \pi"),
    (SQUARE, r"E[x | x > 1/2] = ?", "3/4", "3/8"),
    (SQUARE, r"P(x + y < 3/2) = ?", "7/8", "3/4"),
    (SQUARE, r"E[\max(x, y)] = ?", "2/3", "1/2"),
    (PAIR, r"P(x + y > 0 | x) = ?", r"\Phi(x)", "1/2"),
    (WAITS, r"P(x > 2 y) = ?", "1/3", "1/2"),
    (
        [r"p(x) = \frac{1}{2} N(x; 0, 1) + \frac{1}{2} N(x; 50, 0.000001), \quad x \in \mathbb{R}"],
        r"E[x] = ?",
        "25",
        "0",
    ),
]
TRANSFORMS = [
    ([*WAITS, r"z := \sqrt{x}"], r"p(z) = ? r e^{-r z^2}, \quad z > 0", "2 z", ""),
    ([*PAIR, "z := x^2"], r"z \sim Gamma(1/2, ?)", "1/2", "1"),
    ([*PAIR, "z := a x + b"], r"z \sim N(b, ?)", "a^2", "|a|"),
    ([*SQUARE, r"z := -\log x"], r"z \sim Exponential(?)", "1", "2"),
    ([*FILTER, "z := H x"], r"z \sim N(H m, ?)", r"H P H^\top", "R"),
    ([*WAITS, "z := x + y"], r"z \sim Gamma(?, r)", "2", "1"),
    ([*SQUARE, "z := x + y"], r"p(z) = ?, \quad 1 < z < 2", "2 - z", "z"),
    (
        [r"x \sim Poisson(a)", r"y \sim Poisson(b)", "z := x + y"],
        r"z \sim Poisson(?)",
        "a + b",
        "a b",
    ),
]
OPTIMA = [
    (COIN[1:], r"\argmax_\theta p(k | \theta) = ?", "k/n", "(k + 1)/(n + 2)"),
    (COIN[1:], r"\argmax_\theta p(k | \theta) = k/n ?", "", "+ 0.000001"),
    (COIN[1:], r"\argmax_{0 \le \theta \le 1/2} p(k | \theta) = ?", r"\min(k/n, 1/2)", "k/n"),
    (
        COIN[1:],
        r"\argmax_\theta p(k | \theta) = \argmax_\theta ? \log p(k | \theta)",
        "",
        r"\theta +",
    ),
    (BOUND[1:], r"\argmax_\theta p(x | \theta) = ?", "x", "2 x"),
    (BOUND, r"\argmax_\theta p(\theta | x) = ?", r"\max(m, x)", "x"),
    (BOUND, r"\argmax_\theta p(\theta | x) = ?", r"\max(x, m)", "m"),
    (WAITS, r"\argmax_x p(x) = ?", "0", "1/r"),
    (SAMPLE, r"\argmax_{\mu, v} p(x_{1:n} | \mu, v) = (\bar{x}, S/?)", "n", "(n - 1)"),
    ([], r"\argmin_m \sum_{i=1}^n (x_i - m)^2 = ? \sum_{i=1}^n x_i", r"\frac{1}{n}", ""),
]


def refuted(claim, assume, budget=180_000):
    problem = read_problem([claim], assume)
    return refute(problem.claims[0], Scope.of(problem.assumptions, *problem.claims), budget)


@pytest.mark.parametrize(
    ("assume", "claim", "right", "wrong"), ALGEBRA + LAWS + AVERAGES + TRANSFORMS + OPTIMA
)
def test_a_slip_is_refuted_and_its_true_twin_is_not(assume, claim, right, wrong):
    assert refuted(claim.replace("?", right), assume) is None
    found = refuted(claim.replace("?", wrong), assume)
    assert found is not None
    assert found.left != found.right


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        ([], r"n \Gamma(n) = \Gamma(n + 1)"),
        ([], r"\sum_{i=1}^{n-1} 1 = n - 1"),
        ([r"x \sim Cauchy(0, 1)"], "E[x] = 7"),
        (["a > 1", "a < 0"], "a = 5"),
        ([r"x \sim N(m, \sigma^2)"], r"\sqrt{Var[x]} = \sigma"),
        ([r"p(x) = 3 x, \quad 0 < x < 1"], "E[x] = 2/3"),
        ([r"p(x) = c x, \quad 0 < x < 1"], "E[x] = 2/3"),
        ([r"p(t) \propto 1/t, \quad t > 0", r"x | t \sim N(t, 1)"], r"t | x \sim Gamma(1, 1)"),
        ([*READINGS, r"x \perp \mu"], "E[x] = m + 1"),
        ([], "p(x | y) = p(x)"),
        (PAIR, r"P(x = \text{yes}) = 1"),
        (PAIR, r"p(x) \propto (x, x)"),
        ([], r"\sum_{i=1}^{1000000000} i = 2"),
        ([*WAITS, r"z := \min(x, y)"], r"p(z) = 2 r e^{-2 r z}"),
        (SQUARE, "P(y > 0.3 + x, y < 0.3001 - x) = 0.0000000025"),
        ([r"x \sim N(0, 1)", "y = 2 x"], "Var[y] = 4"),
        ([r"n \sim Poisson(r)", r"x_i \sim N(1, 1)" + EACH], r"E[\sum_{i=1}^n x_i] = r"),
    ],
    ids=[
        "a pole",
        "a range that runs backwards",
        "no mean",
        "no point meets the assumptions",
        "a standard deviation is positive",
        "not a density",
        "a constant that is not free",
        "an improper posterior",
        "an independence that the laws contradict",
        "no law",
        "a word for a number",
        "a pair for a number",
        "too many terms",
        "a map that is flat in one variable",
        "a sliver between two lines",
        "an equation meant as a definition",
        "a random number of terms",
    ],
)
def test_nothing_is_refuted_where_a_side_has_no_certain_value(assume, claim):
    assert refuted(claim, assume) is None


def test_a_false_proportion_is_shown_by_its_own_sides_at_two_points():
    assume = [r"\theta \sim Beta(1, 1)", r"x | \theta \sim Bernoulli(\theta)"]
    found = refuted(r"p(\theta | x = 1) \propto \theta^2", assume)
    theta = float(dict(found.at)[Variable("theta")])
    assert (float(found.left), float(found.right)) == pytest.approx((2 * theta, theta**2), 1e-5)
    assert "in another ratio" in str(found.remarks[0])
