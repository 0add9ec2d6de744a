"""Symbols that a reader ties together give no verdict that rests on their being apart."""

import pytest
from problems import problem

from bayesteps import derive, prove
from bayesteps.assumptions.shapes import Shapes
from bayesteps.assumptions.untied import check_entries, has_untied
from bayesteps.errors import ModelError
from bayesteps.terms import Derivative, Variable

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


@pytest.mark.parametrize(
    ("apart", "tied"),
    [
        (rf"\frac{{d}}{{dx}} (x {X}^\top {X})", rf"\frac{{d}}{{dx}} {X}^\top {X}"),
        (r"\frac{d}{da} \det A", r"\frac{d}{da} \det \mathbf{A}"),
        (r"\frac{d}{da_1} \det A", r"\frac{d}{da_{11}} \det A"),
        (r"\frac{d}{dx_1} (x_1 x_2)", r"\frac{d}{dx_1} (x_1 \bar{x})"),
        (rf"\frac{{d}}{{dw_1}} {W}_2^\top {W}_2", rf"\frac{{d}}{{dw_1}} {W}^\top {W}"),
        (rf"\frac{{d}}{{dW_1}} {W}^\top {W}", rf"\frac{{d}}{{dw_1}} {W}^\top {W}"),
        (rf"\nabla_{X} (\bar{{x}}_1 {X}^\top {X})", rf"\nabla_{X} (x_1 {X}^\top {X})"),
        (r"E_{q(z)}[\log q(z_0)]", r"E_{q(z)}[\log q(z_k)]"),
        (r"E_{q(z_i)}[\log q(z_j)]", r"E_{q(z)}[\log q(z_j)]"),
        (r"\sum_z q(z) z_j", r"\sum_z q(z) \log q(z_j)"),
        (r"\sum_z q(z, z_j)", r"\sum_z q(z) q(z_j)"),
        (r"\sum_z q(z) Z \prod_{j=1}^n q(z_j)", r"\sum_z q(z) Z q(z_j)"),
    ],
)
def test_a_shared_letter_alone_ties_nothing(apart, tied):
    problem(f"{apart} = c")
    with pytest.raises(ModelError, match="may depend"):
        problem(f"{tied} = c")


def test_words_share_no_letter():
    rate, cost, w, bold = map(Variable, ["rate", "cost", "w", "wbold"])
    check_entries((Derivative(rate[1], rate[1], cost),), Shapes())
    with pytest.raises(ModelError, match="may depend"):
        check_entries((Derivative(w[1], w[1], bold),), Shapes())


DOUBLED, NORM = r"\det(2 A) = 2^d \det A", rf"{W}^\top {W}"


@pytest.mark.parametrize(
    ("free", "untied"),
    [
        (r"E[X] = q ;; X \sim \mathrm{Bernoulli}(a)", r"E[X] = q ;; X \sim \mathrm{Bernoulli}(p)"),
        (f"{NORM} = w_1 ;; w_1 > 0", f"{NORM} = w_1"),
        (f"{NORM} = a_1", f"{NORM} = w_1"),
        (rf"{NORM} = w_1^\top w_1", f"{NORM} = w_1^2"),
        (rf"{W}_1 = {W}", f"w_1 = {NORM}"),
        (r"w^\top w = \sum_{i=1}^n w_i", rf"{NORM} = \sum_{{i=1}}^n w_i"),
        (rf"{DOUBLED} ;; A \in \mathbb{{R}}^{{2 \times 2}}", DOUBLED),
        (r"\log(x^\top x) = d", r"\log \det A = d"),
        (r"N(y \mid 0, 1) = d x^\top x", r"N(x \mid m, S) = d x^\top x"),
    ],
)
def test_a_symbol_is_free_unless_its_value_goes_without_saying(free, untied):
    for row, expected in ((free, False), (untied, True)):
        claim, scope = problem(*row.split(" ;; "))
        assert has_untied(claim, scope.assumptions) is expected
