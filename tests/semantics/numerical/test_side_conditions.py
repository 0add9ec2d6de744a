"""Problems at the limits of the numerical evaluator: each gets its right answer, or none."""

from itertools import islice

import pytest
from flint import arb, fmpq
from problems import problem
from sampled import outcome, read

from bayesteps.semantics.arithmetic import Undefined, Unmodelled, Unsure, matrix
from bayesteps.semantics.numerical import refute
from bayesteps.semantics.numerical.failures import failure
from bayesteps.semantics.numerical.search import failures

NORMAL, COIN, COUNT = r"x \sim N(0, 1)", r"z \sim Bernoulli(1/2)", r"k \sim Poisson(4)"
UNIT = r"\sim Uniform(0, 1)"
POINT = {"v": matrix([[fmpq(1, 4)], [fmpq(3, 4)]]), "b": matrix([[fmpq(1)], [fmpq(1)]])}
POINT |= dict.fromkeys("xyzwmcak", fmpq(1)) | {"n": fmpq(2)}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (r"E[k | x] ;; p(k) \propto 1, k \in \mathbb{Z} ;; x | k \sim N(k + 1/4, 1/16)", 0.982020),
        (r"E[(v^T v)^2] ;; v \sim N(b, I_2) ;; b \in \mathbb{R}^2", Unsure),
        (rf"E[z (x + y + w)^2] ;; {COIN} ;; {NORMAL} ;; y \sim N(0, 1) ;; w \sim N(0, 1)", 1.5),
        (rf"E[x^2 y^2 w^2] ;; {NORMAL} ;; y \sim N(0, 1) ;; w \sim N(0, 1)", Unsure),
        (r"P(x > 0) ;; x \sim Gamma(-a, 1)", Undefined),
        (r"p(x) ;; p(x) = -a e^{-x^2}", Undefined),
        (r"E[m | x] ;; p(m) \propto m, -1 < m < 2 ;; x | m \sim N(m, 1)", Undefined),
        (rf"p(y, w) ;; {COIN} ;; y := z ;; x {UNIT} ;; w | x \sim N(x, 1)", 0.170672),
        (rf"p(y) ;; x {UNIT} ;; z | x \sim Bernoulli(x) ;; y := x + z + 1/2", Unsure),
        (rf"P(x + z < 3/2) ;; x {UNIT} ;; z | x \sim Bernoulli(x)", 0.625),
        (r"p(y) ;; v \sim Dirichlet(b) ;; b \in \mathbb{R}^2 ;; y := 3 v^T v/2", Unsure),
        (r"P(k/20 \in \mathbb{Z}, k > 0) ;; k \sim Poisson(10)", 0.001866),
        (rf"P(x + z = -3) ;; p(x) = 2^x, x \in \mathbb{{Z}}, x < 0 ;; {COIN}", 0.09375),
        (
            rf"P(x + y = 3) ;; {COIN}"
            r" ;; x | z = 0 \sim Poisson(1) ;; x | z = 1 \sim Poisson(2) ;; y \sim Bernoulli(1/2)",
            0.174093,
        ),
        (r"P(x + k = 17) ;; x \sim Poisson(15) ;; p(k) \propto 10^{30}, k \in \{0, 1\}", 0.090385),
        (
            rf"p(y) ;; {COUNT}"
            rf" ;; {COIN} ;; y | k, z \sim Uniform(k + z - 9 - 10^{{-20}}, k + z - 9 + 10^{{-20}})",
            Unsure,
        ),
        (
            rf"p(y, w) ;; {COUNT} ;; {COIN} ;; y := k + z - 6 ;; {NORMAL} ;; w | x \sim N(x, 1)",
            0.017986,
        ),
        (r"E[y] ;; k \sim Poisson(1) ;; y | k \sim Uniform(k, k + 1)", 1.5),
        (r"p(x) ;; k \sim Poisson(1) ;; x | k \sim N(k, 1)", 0.283665),
        (
            rf"E[k | y] ;; {COUNT} ;; {COIN} ;; y | k, z \sim Bernoulli(\mathbb{{1}}[k + z = 7])",
            6.363636,
        ),
        (rf"E[\mathbb{{1}}(k + z = 13)] ;; k \sim Poisson(15) ;; {COIN}", 0.089233),
        (rf"E[k | k + z = 30] ;; k \sim Poisson(15) ;; {COIN}", 29.333333),
        (r"E[\mathbb{1}(k/20 \in \mathbb{Z}) \mathbb{1}(k > 0)] ;; k \sim Poisson(10)", 0.001866),
        (rf"p(y) ;; {NORMAL} ;; y := |x|", 0.483941),
        (rf"p(y = b) ;; {NORMAL} ;; b \in \mathbb{{R}}^2 ;; y := x b", Unsure),
        (rf"p(y) ;; {NORMAL} ;; y := x + 2 x/|x|", 0),
        (rf"p(y) ;; {NORMAL} ;; y := x + 2 (3 x - 1)/|3 x - 1|", 0),
        (r"p(y) ;; x \sim Uniform(1/4, 1) ;; y := 1 + x^2 (x - 1/2)", 5.333333),
        (r"\int e^{-v^T v} dv ;; v \in \mathbb{R}^2", Unmodelled),
        (r"\sum_k p(k) ;; k \sim Categorical(v) ;; v \in \mathbb{R}^2", 1),
        (r"\int \mathcal{N}(x; 0, 1) dx ;; x > 0", 1),
        (r"p(m) ;; x | m \sim N(m, 1)", Unmodelled),
        (rf"p(z = 0, z = 1) ;; {COIN}", Unsure),
        (r"p(x_{1:2} = a) ;; x_i \sim N(0, 1), i = 1, \dots, 2", Unsure),
        (rf"p(x = (1, 2)) ;; {NORMAL}", Unsure),
        (rf"p(z = \text{{heads}}) ;; {COIN}", Unsure),
        (r"p(x) ;; x | m \sim N(m, 1)", 0.398942),
        (rf"E[x] ;; {NORMAL} ;; c_j := 2 j, j = 1, \dots, 2", 0),
        (rf"\mathbb{{1}}(c \ge 1) ;; c := a ;; {NORMAL}", 1),
        (rf"E_{{p(x)}}[\log p(y | x)] ;; {NORMAL} ;; y | x \sim Laplace(x, 1)", -1.859778),
        (rf"E_{{p(x)}}[\log p(y = x)] ;; {NORMAL} ;; w \sim N(0, 1) ;; y := w^2", Undefined),
        (r"p(x) ;; p(x) = \mathcal{N}(2 x; 0, 1)", 0.053991),
        (r"p(k = 1/2) ;; p(k) = \mathcal{N}(k; 0, 1), k \in \mathbb{Z}", 0),
        (r"E[w] ;; x \sim N(1, 1) ;; y | x \sim N(x, 1) ;; w | y \sim N(y, 1)", 1),
        (rf"p(y) ;; {NORMAL} ;; y | x > 0 \sim N(0, 1)", Unmodelled),
        (rf"P(w > 0) ;; {NORMAL} ;; q(w) = \mathcal{{N}}(w; 0, 1)", Unsure),
        (r"P(v_1 > 1/2) ;; v \sim Dirichlet(b) ;; b \in \mathbb{R}^2", 0.5),
        (r"p(x_1 = 0) ;; x_i | x_{i-1} \sim N(x_{i-1}, 1), i = 1, \dots, 2", Unsure),
        (rf"p(y) ;; {NORMAL} ;; y := e^x", 0.398942),
        (rf"p(y) ;; {NORMAL} ;; y := x^2", 0.241971),
        (rf"p(y = 1/2) ;; {NORMAL} ;; y := 1/(1 + e^{{-x}})", 1.595769),
        (r"p(y) ;; x \sim Exponential(1) ;; y := \log x", 0.179374),
        (r"P(X_1 + X_2 = 3) ;; X_i \sim Poisson(1), i = 1, \dots, n", 0.180447),
        (r"P(\sum_{i=1}^n X_i = 1) ;; X_i \sim Bernoulli(1/2), i = 1, \dots, n", 0.5),
        (r"p(x) ;; p(x) = e^{x b}", Unsure),
        (r"p(x) ;; p(x) = \mathcal{N}(x; 0, a - 2)", Undefined),
        (r"p(x) ;; p(x) = \mathrm{Gamma}(x; a - 2, 1)", Undefined),
        (r"p(x_{1:2} = (1, 2, 3)) ;; x_i \sim N(0, 1), i = 1, \dots, n", Unsure),
        (r"p(x_2 = 0, x_n = 1) ;; x_i \sim N(0, 1), i = 1, \dots, n", Unsure),
        (rf"p(y) ;; {NORMAL} ;; y | x = 0 \sim N(0, 1)", Unsure),
        (rf"P(X_1 > 1/2) ;; X_i {UNIT}, i = 1, \dots, 3", 0.5),
        (r"p(X_1 = 1) ;; n \sim Poisson(2) ;; X_i \sim N(1, 1), i = 1, \dots, n", Unmodelled),
        (rf"p(y) ;; {COIN} ;; w \sim N(0, 1) ;; x {UNIT} ;; y := w + z e^x", Unsure),
        (rf"p(y) ;; w {UNIT} ;; x \sim Uniform(-1, 1) ;; y := w + x + \sqrt{{x^2}} + 1/2", Unsure),
        (rf"p(y) ;; w \sim N(0, 1) ;; x {UNIT} ;; y := w + (a - 1) e^x", Unsure),
        (rf"p(y) ;; w \sim N(0, 1) ;; x {UNIT} ;; y := w + (a - 1) x", Unsure),
        (rf"p(y) ;; {COIN} ;; w \sim N(0, 1) ;; x {UNIT} ;; y := w + x^z", Unsure),
        (rf"p(y) ;; w {UNIT} ;; x \sim Uniform(-1, 1) ;; y := w + x/\sqrt{{x^2}} - 1/2", Unsure),
        (rf"p(y = 0) ;; {COIN} ;; x {UNIT} ;; y := z e^x", Unsure),
        (rf"p(y) ;; {NORMAL} ;; y := x/|x|", Unsure),
        (
            rf"p(y) ;; w {UNIT}"
            r" ;; x \sim Uniform(40, 60) ;; y := w + x - 50 - \sqrt{(x - 50)^2} + 1/2",
            Unsure,
        ),
        (
            r"p(X_{60} = 0)"
            r" ;; X_1 \sim N(0, 1) ;; X_i | X_{i-1} \sim N(X_{i-1}, 1), i = 2, \dots, 60",
            Unsure,
        ),
        (
            r"E[m + c + a | x, y, w] ;; p(m) \propto 1, m \in \mathbb{R}"
            r" ;; p(c) \propto 1, c \in \mathbb{R} ;; p(a) \propto 1, a \in \mathbb{R}"
            r" ;; x | m \sim N(m, 1) ;; y | c \sim N(c, 1) ;; w | a \sim N(a, 1)",
            3,
        ),
        (r"p(x) ;; p(x) = x b, 0 < x < 2", Unsure),
        (r"\int p(x) dx ;; x \sim Dirichlet(b)", Unmodelled),
        (
            r"P(Y = 1) ;; Z \sim Bernoulli(1/2)"
            r" ;; Y | Z = 0 \sim Bernoulli(1/2) ;; Y | Z = 1 \sim N(0, 1)",
            Unmodelled,
        ),
        (rf"E_{{p(x)}}[\log p(y = x)] ;; {NORMAL} ;; w \sim N(0, 1) ;; y := \max(w, 2 w)", Unsure),
        (r"E_{p(x)}[\log p(y = x)] ;; x \sim N(5, 1) ;; w \sim N(0, 1) ;; y := e^w", Undefined),
        (
            r"p(y) ;; p(k, z, y) \propto 10^{30} 2^{-k} \mathbb{1}[k + z = 9]"
            r", k \in \mathbb{N}, z \in \{0, 1\}, y \in \{0, 1\}",
            Unsure,
        ),
        (
            rf"\int p(y | z) dy ;; {COIN}"
            r" ;; y | z = 0 \sim Bernoulli(1/2) ;; y | z = 1 \sim N(0, 1)",
            Unmodelled,
        ),
        (rf"E[y] ;; {COIN} ;; y | z = 0 \sim Bernoulli(1/2) ;; y | z = 1 \sim N(0, 1)", Unmodelled),
        (
            rf"p(z = 0 | y) ;; {COIN} ;; y | z = 1 \sim N(0, 1) ;; y | z = 0 \sim Bernoulli(1/2)",
            Unmodelled,
        ),
        (r"\int p(x) dx ;; q(x) = 1/2, x \in \{0, 1\} ;; x \sim N(0, 1/100)", Unmodelled),
        (r"p(x) ;; p(x) = 1/a, 0 < x < a < 1", Undefined),
    ],
)
def test_a_quantity_has_its_right_value_or_none(row, expected):
    found = outcome(row, lambda term, sampler: sampler.model.value(term, POINT))
    assert found is expected if isinstance(expected, type) else abs(found - arb(expected)) < 1e-5


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (r"p(x | y) \propto_a 1 ;; y \sim N(a, 1) ;; x | y \sim N(y, 1)", None),
        (rf"\arg\min_x \cos(p(x)) = 0 ;; {NORMAL}", None),
        (r"\max_v (-v^T v) = 0 ;; v \in \mathbb{R}^2", None),
        (r"\max_x \max(1 - x^2, 2 - |x - 55|) = 1", False),
        (r"\max_x \sqrt{-1 - x^2} = 0", None),
        (r"\arg\max_x -(\log x - 30)^2 = \arg\max_x -|\log x - 30|^3", Unsure),
        (r"\arg\max_x -(x - 10^{13})^2 = \arg\max_x -(x - 1)^2", Unsure),
        (r"\arg\max_x -(x - 1)^2 = (2, 1)", Unsure),
        (r"\arg\max_m p(m | x) = 0 ;; p(m) \propto e^{m^2} ;; x | m \sim N(m, 1)", Unsure),
        (r"p(m | x) \propto_m 1 ;; p(m) \propto e^{m^2} ;; x | m \sim N(m, 1)", Unsure),
        (r"v \ne v^T ;; v \in \mathbb{R}^2", Unsure),
        (r"2 \propto 3", Unsure),
        (r"x + \sqrt{-(y - 1)^2} \propto x^2 y", Unsure),
        (r"\log(x / 2) \propto_x \log(2 x)", None),
        (r"-x \propto_x x", False),
        (r"\mathbb{1}(x = 1) \propto_x 2 \mathbb{1}(x = 1)", Unsure),
        (r"\arg\max_x -(x + 1)^2 = 0 ;; x \sim Exponential(1)", None),
        (r"\arg\max_x -(x - 1)^2 = \arg\max_x -(x - 3 \cdot 10^{12})^2", Unsure),
        (r"b = 1", Unsure),
        (r"b \ne 1", Unsure),
    ],
)
def test_a_claim_fails_only_where_it_was_tested(row, expected):
    """False stands for a failure, and None for a pass."""
    found = outcome(row, lambda claim, sampler: failure(claim, sampler, POINT))
    assert (False if isinstance(found, tuple) else found) is expected


@pytest.mark.parametrize(
    ("row", "refuted"),
    [
        (r"x = 0 ;; f(x) = f(x) + x", False),
        (rf"P(W > 0) = 1/2 ;; {NORMAL}", False),
        (r"f(0) = 1/2", False),
        (r"P(a > 0) = 1/2", False),
        (r"|x| = x = e^{\log x}", False),
        (r"\sum_{i=1}^n y_i = 2 \sum_{i=1}^n a_i ;; y := 2 a", False),
        (r"\sum_{i=1}^n c_i = n ;; c_1 := 1", False),
        (r"\sum_{i=1}^n y_i = 2 \sum_{i=1}^n a_i ;; y := 2 a ;; a \in \mathbb{R}^n", False),
        (r"\arg\max_x \log p(x) = 0 ;; x \sim Exponential(1)", False),
        (r"\arg\max_x 1/p(x) = 1 ;; x \sim Bernoulli(1/4)", False),
        (
            rf"E[y] = 1/4 ;; {COIN} ;; y | z = 0 \sim Bernoulli(1/2) ;; y | z = 1 \sim N(0, 1)",
            False,
        ),
        (r"\mu = m^T m ;; m \in \mathbb{R}^2", True),
        (r"E[x | m] = 2 m ;; x | m \sim N(m, 1) ;; y | m \sim N(m, 1) ;; x \perp y | m", True),
        (rf"E[y] = 1 ;; {NORMAL} ;; y := 2 x", True),
        (rf"E[y] = 1/4 ;; {COIN} ;; y | z = 0 \sim N(1, 1) ;; y | z = 1 \sim N(0, 1)", True),
        (
            r"p(y) = \mathcal{N}(y; 0, 1) ;; w \sim N(0, 1)"
            rf" ;; x {UNIT} ;; y := w + (a - 1) e^x ;; a = 1",
            False,
        ),
        (rf"p(y) = 2 \mathcal{{N}}(\log y; 0, 1) / y ;; {NORMAL} ;; y := e^x", True),
        (rf"p(y) = \mathcal{{N}}(\log y; 0, 1) / y ;; {NORMAL} ;; y := e^x", False),
    ],
)
def test_only_a_false_claim_is_refuted(row, refuted):
    assert (refute(*read(row), budget=8000) is not None) is refuted


@pytest.mark.parametrize(
    ("row", "fails"),
    [
        (r"\sqrt{\sigma^2} = \sigma", False),
        (r"|s| = s ;; x \sim N(0, s^2)", False),
        (r"|\sigma_x| + |\sigma| = \sigma_x + \sigma", False),
        (r"\sqrt{s^2} = s", True),
        (rf"E[f(x)] = \int f(y) \mathcal{{N}}(y; 0, 1) dy ;; {NORMAL}", False),
        (r"E[f(z)] = (f(0) + f(1))/2 ;; z \sim Bernoulli(1/2)", False),
        (r"E[f(z)] = f(0) + f(1) ;; z \sim Bernoulli(1/2)", True),
        (r"m | x \sim N(0, 1) ;; p(m) \propto e^{m^2} ;; x | m \sim N(m, 1)", False),
    ],
)
def test_only_a_false_claim_fails_a_trial(row, fails):
    assert any(islice(failures(*read(row), 20_000), 16)) is fails


def test_a_total_that_is_too_vague_is_not_taken_for_one():
    row, point = "E[x] ;; p(x) = c x, 0 < x < 1", {"c": arb(2, 0.5)}
    assert outcome(row, lambda _, sampler: sampler.model.is_normalized(point)) is False


POSTERIOR = r" ;; m \sim N(0, 1) ;; x | m \sim N(m, 1)"


@pytest.mark.parametrize(
    ("wrong", "right", "model"),
    [
        (r"\arg\max_x -(x - 1)^2 = 2", r"\arg\max_x -(x - 1)^2 = 1", ""),
        (r"x \perp m", r"p(x | m) > 0", POSTERIOR),
        (r"p(m | x) \propto_m e^{-m^2}", r"p(m | x) \propto_m e^{m x - m^2}", POSTERIOR),
        (r"p(m | x) \propto_x e^{m x}", r"p(m | x) \propto_x e^{m x - x^2/4}", POSTERIOR),
        (r"m | x \sim N(x, 1/2)", r"m | x \sim N(x/2, 1/2)", POSTERIOR),
    ],
)
def test_the_trial_that_a_slip_fails_is_passed_by_its_true_twin(wrong, right, model):
    slip, scope, twin = problem(*(wrong + model).split(" ;; "), evidence=[right])
    screen = next(filter(None, failures(slip, scope, 50_000)))(50_000)
    assert (screen.verdict(twin), screen.verdict(slip)) == (True, False)
