"""Letters that could be read in two ways: no false claim is proved, and no true one refuted."""

import pytest

from bayesteps import prove
from bayesteps.reading import parse, read_problem

NORMALS = r"KL(N(m, v) \| N(0, 1))"


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        ("(U V)^T", "V^T U^T", "U^T V^T"),
        (r"(B \Lambda B^T)^T", r"B \Lambda^T B^T", r"\Lambda^T B B^T"),
        ("(u - B w)^T u", "u^T u - w^T B^T u", "u^T u - w^T B u"),
        (r"\prod_{t=1}^T c", "c^T", "c"),
        (r"(2 \pi)^T", r"2^T \pi^T", r"2^T \pi"),
        ("e^T e^T", "e^{2 T}", "e^2"),
        (r"2 \pi (1 - r^2)", r"2 \pi - 2 \pi r^2", r"2 \pi - r^2"),
        (r"\frac{Pr}{P}", "r", "P"),
        (NORMALS, r"\frac{m^2 + v - 1 - \log v}{2}", r"\frac{m^2 + v - \log v}{2}"),
        (r"KL(Poisson(a) \| Poisson(b))", r"a \log(a/b) + b - a", r"a \log(a/b)"),
        (r"Var(X + \epsilon)", r"Var(X) + Var(\epsilon) + 2 Cov(X, \epsilon)", "Var(X)"),
        (r"\det(diag(a, b))", "a b", "a + b"),
        ("E|X|", "E[|X|]", "E[X]"),
        (r"E e^{t X}", r"E[e^{t X}]", "e^{t E[X]}"),
        ("V(X)", "E(X^2) - E(X)^2", "E(X^2)"),
        ("Var[x + y]", "Var[x] + Var[y] + 2 Cov[x, y]", "Var[x]"),
        ("E[e^2]", "Var(e) + E[e]^2", "E[e]^2"),
        (r"\mathbf{u} \cdot \mathbf{w}", r"\mathbf{w}^T \mathbf{u}", r"\mathbf{u}^T \mathbf{u}"),
    ],
)
def test_a_true_step_is_proved_and_its_twin_is_refuted(left, right, wrong):
    assert prove(f"{left} = {right}").verdict == "proved"
    assert prove(f"{left} = {wrong}").verdict == "refuted"


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        ("(U V)^{-1}", "V^{-1} U^{-1}", "U^{-1} V^{-1}"),
        ("U D U^{-1} U", "U D", "D U"),
        ("(U + V)^{-1} (U + V) C", "C", "(U + V)^{-1} C (U + V)"),
        ("(I - Q)^2", "I - 2 Q + Q^2", "I - Q^2"),
        ("(I - G C) S", "S - G C S", "S - S G C"),
        ("(B^T B + c I) w", "B^T B w + c w", "B^T B w + w"),
        ("U U^{-1}", "I", "2 I"),
        (r"\frac{\pi(b) \pi(a)}{\pi(a)^2}", r"\frac{\pi(b)}{\pi(a)}", r"\frac{b}{a}"),
        (r"\frac{\pi(a + 1) \pi(a)}{\pi(a)}", r"\pi(a + 1)", r"\pi(a) + \pi(1)"),
        (r"\frac{e(b) e(a)}{e(a)^2}", r"\frac{e(b)}{e(a)}", r"\frac{b}{a}"),
    ],
)
def test_what_fails_only_in_one_reading_is_undecided(left, right, wrong):
    assert prove(f"{left} = {right}").verdict == "proved"
    assert prove(f"{left} = {wrong}").verdict == "undecided"


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{t=1}^T u_t^T B u_t = \sum_{t=1}^T B u_t u_t^T",
        "(B'B)^{-1} B' u = B' (B'B)^{-1} u",
        r"\frac{d}{dt} u(t) = u",
        r"\sum_{k=0}^n C_n^k = 2^n",
        r"e^{i \pi} = -1",
        "Cov(X, Y) = E(X - EX)(Y - EY)",
        r"P(A \cup B)^c = 1 - P(A \cup B)",
        r"posterior \propto likelihood \times prior",
    ],
)
def test_no_verdict_rests_on_a_doubtful_reading(claim):
    assert prove(claim).verdict == "undecided"


def test_an_i_that_is_a_number_stays_one():
    assert prove("E[I^2] = E[I]", [r"I \sim Bernoulli(p)"]).verdict == "proved"
    assert prove("E[I + X] = 1 + E[X]").verdict == "refuted"
    assert prove("S + I + R = S + R + 1").verdict == "refuted"


def test_an_i_that_drops_out_is_the_identity():
    assert prove("B I = B").verdict == "proved"
    assert prove("B I = R").verdict == "refuted"


def test_an_estimate_that_is_taken_outside_is_said_to_be_constant():
    assert "θ̂ is read as a constant" in map(
        str, prove(r"E[X \hat\theta] = \hat\theta E[X]").outcome.readings
    )


def test_the_entries_of_a_diagonal_make_a_vector():
    trace = r"tr(diag(c_1, \dots, c_d))"
    assert prove(rf"{trace} = \sum_{{i=1}}^d c_i").verdict != "refuted"
    assert prove(rf"{trace} = \prod_{{i=1}}^d c_i").verdict == "refuted"


def test_a_compared_base_is_raised_to_a_power():
    assert prove("c^T = c", ["c > 0"]).verdict == "refuted"


def test_the_name_of_a_defined_function_has_its_gradient():
    assert prove(r"\nabla_w J = 2 w", ["J(w) := w^2"]).verdict == "proved"
    assert prove(r"\nabla_w J = w", ["J(w) := w^2"]).verdict == "refuted"


def test_a_word_is_one_symbol():
    assert parse(r"{\tt prior}") == parse("prior") == parse(r"\text{prior}")
    assert parse("abcde") == parse("a b c d e")


def test_matrices_that_were_guessed_are_named():
    problem = read_problem(["(U V)^{-1}"], guessing=True)
    assert [*map(str, problem.readings)] == ["U, V are read as matrices"]
