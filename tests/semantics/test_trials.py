from itertools import islice

import pytest
from problems import problem

from bayesteps.semantics import tables
from bayesteps.semantics.trials import counterexample, trials
from bayesteps.terms import Apply, Group, Variable, equal, plus

MIXTURE = [
    r"z \sim \mathrm{Categorical}(w)",
    r"w \in \mathbb{R}^K",
    r"x \mid z = k \sim N(m_k, v_k), \quad k = 1, \dots, K",
]
COINS = [r"t \sim Beta(a, b)", r"x_i \mid t \sim Bernoulli(t), \quad i = 1, \dots, n"]
VECTORS = [r"x \in \mathbb{R}^2", r"A \in \mathbb{R}^{2 \times 2}"]
SQUARE = [r"C \in \mathbb{R}^{2 \times 2}", r"C \succ 0"]

# The assumptions, a claim with a gap, what is right there, and a slip.
STEPS = [
    ([], r"p(u \mid v) p(v) = p(v \mid u) ?", "p(u)", "p(v)"),
    ([r"u \perp v \mid w"], r"p(u, v \mid w) = p(u \mid w) p(?)", r"v \mid w", "v"),
    ([], r"p(u_{1:n}) = p(u_1) \prod_{i=2}^n p(u_i \mid ?)", "u_{1:i-1}", "u_{i-1}"),
    ([], r"\mathbb{E}[(X - c)^2] = \mathbb{E}[X^2] - 2 c \mathbb{E}[?] + c^2", "X", "X^2"),
    ([], r"\sum_{i=1}^n (u_i + c) = \sum_{i=1}^n u_i + ? c", "n", "2"),
    ([], r"\mathrm{Beta}(t; a, b) = t^{a - 1} (1 - t)^{?} / B(a, b)", "b - 1", "b"),
    ([], r"\mathrm{Gamma}(t; a, b) \propto t^{?} e^{-b t}", "a - 1", "a"),
    ([], r"E[\sum_{i=1}^n X_i X_1] = ? \sum_{i=1}^n E[X_i X_1]", "", "2"),
    (
        [],
        r"\mathrm{Cov}(\sum_{i=1}^2 U_i, U_1) = \mathrm{Var}(U_1) ? \mathrm{Cov}(U_2, U_1)",
        "+",
        "-",
    ),
    # Unknown functions and arrays.
    (
        [],
        r"\sum_{i=1}^n g(u_i) (u_i - m) = \sum_{i=1}^n g(u_i) u_i - ?",
        r"m \sum_{i=1}^n g(u_i)",
        "n m",
    ),
    (
        [],
        r"\sum_{i=1}^n \sum_{k=1}^K r_{ik} c_k = \sum_{k=1}^K c_k \sum_{i=1}^n ?",
        "r_{ik}",
        "r_{ki}",
    ),
    ([], r"\sum_u f(u, w) g(v, w) = ? \sum_u f(u, w)", "g(v, w)", "g(w, v)"),
    ([], r"\frac{d}{dt} \log g(t) = ? \frac{d}{dt} g(t)", r"\frac{1}{g(t)}", "g(t)"),
    ([], r"\int_0^1 (c g(t) + 1) \, dt = c \int_0^1 g(t) \, dt + ?", "1", "c"),
    # Derivatives.
    ([], r"\frac{d^2}{dt^2} (k \log t - t) = ? \frac{k}{t^2}", "-", "+"),
    (
        [],
        r"\frac{\partial}{\partial t} p(x \mid t) = ? \frac{\partial}{\partial t} \log p(x \mid t)",
        r"p(x \mid t)",
        r"p(t \mid x)",
    ),
    ([], r"\sum_x \frac{\partial}{\partial t} p(x \mid t) = ?", "0", "1"),
    (VECTORS, r"\frac{\partial}{\partial x} x^\top A x = ? x", r"(A + A^\top)", "2 A"),
    (
        [],
        r"\frac{\partial}{\partial m_j} \log \sum_{k=1}^K w_k N(x; m_k, v) = "
        r"\frac{w_j N(x; m_j, v)}{\sum_{k=1}^K w_k N(x; m_k, v)} \frac{?}{v}",
        "x - m_j",
        "m_j - x",
    ),
    # Named densities beside abstract ones, and averages under q.
    (
        [],
        r"E_{q(z)}[\log N(x; z, 1)] = -\frac12 \log(2 \pi) - ? E_{q(z)}[(x - z)^2]",
        r"\frac12",
        "",
    ),
    (
        [],
        r"\log p(x) = E_{q(z)}[\log \frac{p(x, z)}{q(z)}] ? \mathrm{KL}(q(z) \| p(z \mid x))",
        "+",
        "-",
    ),
    ([], r"\int N(x; m, v) N(y; x, w) \, dx = N(y; m, ?)", "v + w", "v w"),
    ([], r"\int_0^1 t \, p(t \mid d) \, dt = \mathbb{E}[? \mid d]", "t", "t^2"),
    ([], r"P(a < X < b) = ? \int_a^b p(x) \, dx", "", "2"),
    # Stated laws.
    (COINS, r"t \mid x_{1:n} \sim Beta(a + \sum_{i=1}^n x_i, b + n ?)", r"- \sum_{i=1}^n x_i", ""),
    ([r"t \sim Gamma(a, b)"], r"\mathbb{E}[t] = ?", "a / b", "a b"),
    (MIXTURE, r"p(x) = \sum_{k=1}^K ? N(x; m_k, v_k)", "w_k", ""),
    (MIXTURE, r"\mathbb{E}[x] = \sum_{k=1}^K w_k ?", "m_k", "v_k"),
    (MIXTURE[:2] + [r"x \mid z \sim N(m_z, v)"], r"p(x) = \sum_{k=1}^K ? N(x; m_k, v)", "w_k", ""),
    # Vectors and matrices.
    (VECTORS, r"\mathrm{Var}(A x) = ?", r"A \mathrm{Var}(x) A^\top", r"A^\top \mathrm{Var}(x) A"),
    (
        [r"x \in \mathbb{R}^d", r"y \in \mathbb{R}^d", r"x \perp y"],
        r"\mathrm{Var}(x - y) = \mathrm{Var}(x) ? \mathrm{Var}(y)",
        "+",
        "-",
    ),
    (SQUARE, r"C^{1/2} ? = C", "C^{1/2}", "C^{-1/2}"),
    ([], r"x^\top A y = y^\top ? x", r"A^\top", "A"),
    ([], r"\sum_{k=0}^\infty \frac{t^k}{k!} = e^{?}", "t", "-t"),
]


def results(claim, assume=(), most=12):
    return list(islice(trials(*problem(claim, *assume)), most))


@pytest.mark.parametrize(("assume", "claim", "right", "wrong"), STEPS)
def test_a_true_step_passes_and_its_slip_soon_fails(assume, claim, right, wrong):
    passed = results(claim.replace("?", right), assume)
    assert len(passed) >= 3 and all(passed)
    assert False in results(claim.replace("?", wrong), assume, most=8)


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        ([], r"\exp(\exp(\exp(\exp(9)))) = 3"),
        ([], r"\int_1^\infty \frac{1}{t} \, dt = 5"),
        ([r"x \sim Cauchy(0, 1)"], "E[x] = 7"),
        (["a > 1", "a < 0"], "a = 5"),
        (["g(t) > 5"], "g(u) > 4"),
        ([], r"p(x) = \frac{d}{dx} P(X \le x)"),
        ([], r"\sum_u u = 1"),
        ([r"z \sim Bernoulli(w)", r"x \mid z = 0 \sim N(0, 1)"], "p(x) = N(x; 0, 1)"),
    ],
)
def test_no_trial_is_made_of_what_has_no_certain_value(assume, claim):
    assert results(claim, assume) == []


def test_two_formulas_that_both_vanish_are_no_test():
    assert results(r"u \, \mathbb{1}[u > 99] = u^2 \, \mathbb{1}[u^2 < 0]", ["u < 50"]) == []


def test_an_unknown_function_is_chosen_for_a_counterexample_that_lists_its_values():
    claim, scope = problem("g(u + v) = g(u) + g(v)")
    found = counterexample(claim, scope)
    assert found is not None and found.left != found.right
    assert str(found.remarks[0]).startswith("with g(")


def test_two_indices_on_a_matrix_pick_its_entry():
    claim, scope = problem(r"\mathrm{tr}(A) = c", VECTORS[1])
    matrix = claim.left.args[0]

    def is_trace(*places):
        entries = [Apply(matrix, Group(*place), Group(), style="indices") for place in places]
        return all(islice(trials(equal(claim.left, plus(*entries)), scope), 4))

    assert is_trace((1, 1), (2, 2))
    assert not is_trace((1, 1), (2, 1))


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        ([r"X \text{ is continuous}"], r"\mathrm{Cov}(X, Z + Z Z \mid x) = 0"),
        (
            [r"p(u_{1:n}) = \prod_{i=1}^n p(u_i)"],
            r"p(u_{1:n-1}) = p(u_1) \prod_{i=2}^{n-1} p(u_i \mid u_{1:i-1})",
        ),
        (
            [r"c \perp v \mid y", r"w \perp v, c \mid y"],
            r"p(v \mid c) = \sum_y \frac{p(v, y \mid w, c)}{p(y \mid w, c)} p(y \mid c)",
        ),
        ([], r"P(a < X < b) = \int_a^b p(x) \, dx"),
        ([], r"P(X \le b) - P(X \le a) = P(a < X \le b)"),
    ],
    ids=["a point mass", "a backward range", "zero over zero", "limits", "an interval"],
)
def test_no_counterexample_rests_on_what_no_author_means(assume, claim):
    assert tables.refute(*problem(claim, *assume), budget=30_000) is None


def test_an_interval_in_its_order_is_still_refuted():
    found = tables.refute(*problem(r"P(X \le b) + P(X \le a) = P(a < X \le b)"))
    assert found is not None
    assert float(dict(found.at)[Variable("a")]) < float(dict(found.at)[Variable("b")])
