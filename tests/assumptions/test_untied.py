"""Symbols that a reader ties together give no verdict that rests on their being apart."""

import pytest

from bayesteps import derive, prove
from bayesteps.errors import ModelError

W, X = r"\mathbf{w}", r"\mathbf{x}"


@pytest.mark.parametrize(
    ("left", "wrong"),
    [
        (r"\frac{\partial}{\partial w_j} w^\top w", "0"),
        (rf"\frac{{\partial}}{{\partial w_1}} {W}^\top {X}", "0"),
        (rf"\frac{{\partial}}{{\partial x}} {X}^\top {X}", "0"),
        (r"\frac{\partial}{\partial a_{ij}} \det A", "0"),
        (r"\frac{\partial}{\partial x_i} (x_i + \bar{x})", "1"),
        (rf"\nabla_{W} \sum_{{j=1}}^d w_j^2", "0"),
        (rf"\int p({X}) x_i^2 d{X}", "x_i^2"),
        (r"\sum_{\mathbf{Z}} p(\mathbf{Z}) f(\mathbf{z}_n)", r"f(\mathbf{z}_n)"),
        (r"\sum_{\mathbf{Z}} p(\mathbf{Z}) z_{nk}", "z_{nk}"),
        (r"E_{q(z)}[\log q(z_j)]", r"\log q(z_j)"),
    ],
)
def test_an_array_and_its_entry_do_not_vary_apart(left, wrong):
    with pytest.raises(ModelError, match="may depend"):
        prove(f"{left} = {wrong}")
    with pytest.raises(ModelError, match="may depend"):
        derive(left).eq(wrong)


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (r"\nabla_w (w_0 + w^\top w)", "2 w", "w"),
        (r"\frac{d}{dx} (x - x_1)^2", "2 (x - x_1)", "2 x"),
        (rf"\nabla_{X} {X}_1^\top {X}", f"{X}_1", f"2 {X}_1"),
    ],
)
def test_another_symbol_of_that_letter_is_a_constant(left, right, wrong):
    assert prove(f"{left} = {right}").verdict == "proved"
    assert prove(f"{left} = {wrong}").verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (r"\det(2 A) = 2^d \det A", []),
        (r"\mathrm{tr}(X (X^\top X)^{-1} X^\top) = p", []),
        (
            r"\log N(x \mid m, S) = -\frac{d}{2} \log(2 \pi) - \frac{1}{2} \log |S|"
            r" - \frac{1}{2} (x - m)^\top S^{-1} (x - m)",
            [],
        ),
        (rf"{W}^\top {X} = \sum_{{i=1}}^n w_i x_i", []),
        (r"\det A = a_{11} a_{22} - a_{12} a_{21}", []),
        (r"\mu_X = 1/2", [r"X \sim U(0, 1)"]),
        (r"\rho_{XY} = \mathrm{Corr}(X, Y)", []),
        ("Var(X) = p q", [r"X \sim \mathrm{Bernoulli}(p)"]),
    ],
)
def test_what_goes_without_saying_is_not_chosen_for_a_counterexample(claim, assume):
    assert prove(claim, assume).verdict == "undecided"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (r"\det(k A) = k \det A", []),
        (r"\det(2 A) = 2 d \det A", [r"A \in \mathbb{R}^{d \times d}"]),
        (r"E[X^2] = \mu_X^2", [r"X \sim N(\mu_X, 1)"]),
        ("Var(X) = p q^2", [r"X \sim \mathrm{Bernoulli}(p)", "q := 1 - p"]),
    ],
)
def test_a_slip_in_symbols_that_are_tied_is_refuted(claim, assume):
    assert prove(claim, assume).verdict == "refuted"
