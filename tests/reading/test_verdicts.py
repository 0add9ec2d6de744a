"""Readings that decide a verdict, each beside its false twin."""

import pytest

from bayesteps import prove
from bayesteps.errors import ModelError
from bayesteps.reading import read_problem

MIXTURE = r"\sum_{k=1}^K p(z = k) p(x \mid z = k)"
CASES = r"\sum_{i=1}^n P(A \mid B_i) P(B_i)"
OLD = r"\theta^{\text{old}}"


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        ("p(x)", MIXTURE, r"\sum_{k=1}^K p(x \mid z = k)"),
        (
            r"p(z = j \mid x)",
            rf"\frac{{p(z = j, x)}}{{{MIXTURE}}}",
            rf"\frac{{p(z = j)}}{{{MIXTURE}}}",
        ),
        (CASES, "P(A)", "1 - P(A)"),
        (r"\sum_i P(A \cap B_i)", "P(A)", "1"),
        (
            r"P(B_j \mid A)",
            rf"\frac{{P(A \mid B_j) P(B_j)}}{{{CASES}}}",
            rf"\frac{{P(B_j)}}{{{CASES}}}",
        ),
        (r"\sum_i (x_i - c)", r"\sum_j x_j - n c", r"\sum_j x_j - c"),
        (r"\log \prod_k p(x_k)", r"\sum_k \log p(x_k)", r"\prod_k \log p(x_k)"),
        (r"\sum_i E[X \mid A_i] P(A_i)", "E[X]", "0"),
        (r"EX^2 - (EX)^2", "Var(X)", "E[X]"),
        ("I(X, Y)", r"H(X) - H(X \mid Y)", "H(X)"),
        (r"P(A \text{ given } B) P(B)", r"P(A \text{ and } B)", r"P(A \text{ or } B)"),
        (r"\mathrm{Corr}(X, Y) \mathrm{SD}(X) \mathrm{SD}(Y)", "Cov(X, Y)", "Var(X)"),
        (r"E_{x \sim p}[f(x)]", r"\sum_x p(x) f(x)", r"\sum_x f(x)"),
        (rf"p(x \mid {OLD}) p({OLD})", f"p(x, {OLD})", r"p(x, \theta)"),
        (r"E_Z[\log p(X, Z)]", r"\sum_Z p(Z) \log p(X, Z)", r"\sum_Z \log p(X, Z)"),
    ],
)
def test_a_true_step_is_proved_and_its_twin_is_refuted(left, right, wrong):
    assert prove(f"{left} = {right}").verdict == "proved"
    assert prove(f"{left} = {wrong}").verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "reading"),
    [
        (f"p(x) = {MIXTURE}", "z is read as taking the values 1 to K"),
        (f"P(A) = {CASES}", "the events B_i are read as a partition"),
        (r"\sum_k 2 a_k = 2 \sum_k a_k", "k is read as running from 1 to K"),
    ],
)
def test_the_reading_is_stated(claim, reading):
    assert reading in map(str, read_problem([claim]).readings)


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{k=0}^n P(X = k) = 1 - P(X > n) + P(X = n)",
        r"P(X = 0) + \sum_{k=1}^K P(X = k) = P(X = 0) + 1",
        r"\sum_{k=2}^K P(X = k) = 1",
        r"\sum_{i=1}^n P(A_i) = 1",
        r"\sum_{i=1}^n P(A, B_i) = \sum_{i=1}^m P(A, B_i)",
        r"\sum_{k=0}^x P(X = k) = 1",
        r"\sum_{j=1}^K p(z_j = 1) p(x \mid z_j = 1) = p(x)",
        r"\sum_{x \in \mathcal{D}} p(x) = 1",
    ],
)
def test_a_sum_over_some_of_the_cases_is_not_over_all(claim):
    assert prove(claim).verdict != "proved"


def test_terms_that_are_written_out_are_the_terms_of_the_sum():
    claim = r"\sum_{i=1}^2 P(A, B_i) = P(A, B_1) + P(A, B_2)"
    assert prove(claim).verdict != "refuted"


def test_the_arrows_of_a_problem_make_one_graph():
    assert prove(r"a \perp c \mid b", [r"a \to b \to c"]).verdict == "proved"
    assert prove(r"a \perp c \mid b", [r"a \to b \to c", "a -> c"]).verdict == "refuted"
    assert prove(r"a \perp c", [r"a \to b \leftarrow c"]).verdict == "proved"
    assert prove(r"a \perp c", [r"a \to b, b \to c"]).verdict == "refuted"
    with pytest.raises(ModelError):
        prove(r"a \perp c", [r"a \to b \to c \to a"])


def test_a_dependence_is_not_an_independence():
    assert prove(r"x \not\perp y", [r"x \perp y"]).verdict != "proved"
    assert prove("p(x, y) = p(x) p(y)", [r"x \not\perp y"]).verdict != "proved"
    assert prove(r"x \not\perp y", [r"x \not\perp y"]).verdict != "refuted"
    assert prove(r"x \not\perp y, z", [r"x \not\perp y"]).verdict != "refuted"


def test_a_table_is_a_function_of_its_indices():
    assert prove(r"\sum_{n,k} c a_{nk} = c \sum_n \sum_k a_{nk}").verdict == "proved"
    assert prove(r"\sum_{k=1}^K a_{nk} = \sum_{k=1}^K a_{kn}").verdict != "proved"
    assert prove(r"\sum_{k=1}^K a_{nk} = K a_{nk}").verdict != "proved"


def test_limits_may_be_the_support():
    result = prove(r"\int_0^1 p(x \mid \theta) p(\theta) d\theta = p(x)")
    assert result.verdict == "proved"
    assert "θ is read as taking the values 0 to 1" in str(result)
    assert prove(r"\sum_{y=0}^1 p(x, y) = p(x)").verdict == "proved"
    assert prove(r"\int_0^1 p(x \mid \theta) d\theta = p(x)").verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        r"\int_0^1 p(x) dx = 1",
        r"\int_a^1 p(x, \theta) d\theta = p(x)",
        r"\sum_{y=0}^1 p(x, y) + p(x, y = 2) = p(x) + p(x, y = 2)",
        r"\int_0^1 p(\theta) d\theta = \int_0^\infty p(\theta) d\theta",
        r"\int_0^1 p(\theta) d\theta + P(\theta > 1) > 1",
    ],
)
def test_limits_are_no_support_where_other_values_may_be_meant(claim):
    assert prove(claim).verdict != "proved"


def test_limits_are_no_support_against_a_stated_range():
    claim = r"\sum_{y=0}^1 p(x, y) = p(x)"
    assert prove(claim, [r"y \in \{0, 1\}"]).verdict == "proved"
    assert prove(claim, [r"y \in \{0, 1, 2\}"]).verdict == "refuted"
    assert prove(r"\int_0^1 p(\theta) d\theta = 1", [r"0 < \theta < 1"]).verdict == "proved"
    assert prove(r"\int_0^1 p(\theta) d\theta = 1", [r"\theta > 2"]).verdict != "proved"
    assert prove(claim, [r"y \in \mathbb{R}"]).verdict != "proved"


def test_a_stated_mass_function_keeps_its_own_range():
    assert prove(r"\sum_{k=0}^m P(X = k) = 1", ["P(X = k) = 2^{-k-1}"]).verdict != "proved"


def test_the_value_of_a_named_variable_is_a_number():
    assert prove(r"F_X(a) = P(X \le a)").verdict == "proved"
    assert prove(r"F_X(a) = P(X \le b)").verdict == "refuted"


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        ("Cov(#x, #y)", r"E[#x #y^\top] - E[#x] E[#y]^\top", "Cov(#y, #x)"),
        ("E[#X #Y]", r"E[(#Y^\top #X^\top)^\top]", "E[#Y #X]"),
        (r"|#A^\top|", "|#A|", "|-#A|"),
        (r"|2 \Sigma|", r"\det(2 \Sigma)", r"2 |\Sigma|"),
        ("e^{#A + #B}", "e^{#A + #B}", "e^{#A} e^{#B}"),
        (
            r"(\prod_{i=1}^n #A_i)^{-1}",
            r"(\prod_{j=1}^n #A_j)^{-1}",
            r"\prod_{i=1}^n #A_i^{-1}",
        ),
    ],
)
def test_an_array_that_is_not_declared_is_not_a_number(left, right, wrong):
    def verdict(other):
        return prove(f"{left} = {other}".replace("#", r"\mathbf ")).verdict

    assert verdict(right) == "proved"
    assert verdict(wrong) != "proved"


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (r"E W^2 \ge (E W)^2", "square brackets"),
        ("E a X = a E X", "square brackets"),
        (r"\prod_{i=1}^n a_i / a_1 = \prod_{i=2}^n a_i", "inside or outside"),
        (r"\prod_{i=1}^n p(x_i) / p(y) = \frac{\prod_{i=1}^n p(x_i)}{p(y)}", "inside or outside"),
        (r"\sigma^2(X) = Cov(X, X)", "write Var"),
        (r"\sum_{i=1}^n X_i \le n X_{(n)}", "order statistic"),
    ],
)
def test_notation_with_another_meaning_is_not_refuted(claim, reason):
    assert reason in str(prove(claim).reason)


@pytest.mark.parametrize(
    "claim", ["E t = t E", r"\prod_{i=1}^n x_i / c = c^{-n} \prod_{i=1}^n x_i"]
)
def test_notation_like_it_with_one_meaning_is_read(claim):
    assert prove(claim).verdict == "proved"
    assert prove(claim + " + 1").verdict == "refuted"
