"""Claims that would be refuted if a model, an optimum or a proportion were misread."""

import pytest
from flint import arb, fmpq
from problems import problem
from sampled import outcome

from bayesteps.semantics.arithmetic import Undefined, Unmodelled, Unsure
from bayesteps.semantics.numerical import refute
from bayesteps.semantics.numerical.failures import failure

TRUE = [
    r"x^2 = x ;; x \in \{0, 1\}",
    r"\max_x (-x^2) \le 0",
    r"2 \max_x (-x^2) = 0",
    r"\arg\max_x -(x - 1)^2 = \arg\max_y -(y - 1)^2",
    r"\max_x (1 - (x - 1)^2) = \max_x (1 - (x - 2)^2)",
    r"\arg\max_x -(x^2 - 1)^2 = \arg\max_x -|x^2 - 1|",
    r"\arg\max_x x = \arg\max_x 2 x",
    r"\arg\max_x -(x - 1)^2 = \arg\max_x -|x - 1|",
    r"\arg\max_{x} \log p(x) = 0 ;; x \sim N(0, 1)",
    r"\arg\min_{x} p(x) = 1 ;; x \sim Bernoulli(1/4)",
    r"\arg\max_{t} p(x | t) = x ;; x | t \sim N(t, 1)",
    r"\arg\max_{t} p(x | t) = x ;; x | t \sim N(t, 1) ;; t \sim N(0, 1)",
    r"\arg\max_{x} p(t | x) = 2 t ;; x | t \sim N(t, 1) ;; t \sim N(0, 1)",
    r"p(t | x) \propto_x e^{-(t - x/2)^2} ;; x | t \sim N(t, 1) ;; t \sim N(0, 1)",
    r"\log p(x) \propto -x^2/2 ;; x \sim N(0, 1)",
    r"p(x) \propto e^{-x} ;; x \sim Exponential(1)",
    r"p(x) \propto \mathcal{N}(x; 0, 1) ;; x \sim N(0, 1)",
    r"|x| \propto x ;; x > 0",
    r"P(X = 0) = 0 ;; X \sim N(0, 1)",
    r"p(x = 0) > 0 ;; x \sim N(0, 1)",
    r"E[y] = 0 ;; x \sim N(0, 1) ;; y = 2 x",
    r"E[y^2] = 4 ;; x \sim N(0, 1) ;; y = 2 x",
    r"E[x] = e^{1/2} ;; y := \log x ;; y \sim N(0, 1)",
    r"E[\sum_{i=1}^n x_i] = 2 ;; n \sim Poisson(2) ;; x_i \sim N(1, 1), i = 1, \dots, n",
    r"E[\log p(y)] = -\log(8 \pi e)/2 ;; x \sim N(0, 1) ;; y := 2 x",
    r"E[\log p(x)] = -1 ;; x \sim Exponential(1)",
    r"E[\log p(x)] < 0 ;; x \sim Laplace(0, 1)",
    r"c = 2 ;; p(x) = c x, 0 < x < 1",
    r"E[x] = 2/3 ;; p(x) = c x, 0 < x < 1",
    r"\int p(x) dx = 1 ;; x \sim N(m, S) ;; m \in \mathbb{R}^2",
    r"\int p(x) dx = 1 ;; x \sim Dirichlet(a) ;; a \in \mathbb{R}^3",
    r"\int x dx = 1/2 ;; x \sim Uniform(0, 1)",
    r"\int \mathcal{N}(y; x, 1) dx = 1",
    r"\sum_x \mathcal{N}(x; 0, 1) > 1",
    r"\sum_{x_{1:2}} p(x_{1:2}) = 1 ;; x_i \sim Bernoulli(t), i = 1, \dots, 2",
    r"E[x] = 1/2 ;; z \sim Bernoulli(1/2) ;; x | z = 0 \sim N(0, 1) ;; x | z = 1 \sim N(1, 1)",
    r"P(x > 0 | x > 1) = 1 ;; x \sim N(0, 1)",
    r"p(x | x > 0) = 2 p(x) ;; x \sim N(0, 1) ;; x > 0",
    r"p(y) = 1/2 ;; x \sim Uniform(0, 1) ;; y := 2 x",
    r"p(y) = e^{-y} ;; x \sim Exponential(1) ;; y := \max(x, 0)",
    r"p(y | x) \ge 0 ;; x \sim N(0, 1) ;; y := 2 x",
    r"p(y, z) \ge 0 ;; x \sim N(0, 1) ;; y := 2 x ;; z := 3 x",
    r"p(y) = \mathcal{N}(1/y; 0, 1) / y^2 ;; x \sim N(0, 1) ;; y := 1/x",
    r"p(y) = 1/2 ;; x \sim Bernoulli(1/2) ;; y := 2 x",
    r"E[x^4] = 3 ;; x \sim N(0, 1)",
    r"E[x] = (2/\pi)^{1/2} ;; p(x) \propto e^{-x^2/2} ;; x > 0",
    r"E[x] = (2/\pi)^{1/2} ;; p(x) = 2 \mathcal{N}(x; 0, 1), x > 0",
    r"E[m | x] > x ;; p(m) \propto 1 ;; m > 0 ;; x | m \sim N(m, 1)",
    r"E[m | x] = x + 1 ;; p(m) \propto e^m ;; x | m \sim N(m, 1)",
    r"p(x | m) = e^{-x / m} / m ;; m \sim Gamma(2, 1) ;; p(x | m) \propto e^{-x / m} ;; x > 0",
    r"E[x | m] = m ;; m \sim Gamma(2, 1) ;; p(x | m) \propto e^{-x / m} ;; x > 0",
    r"E[m] = 2 ;; m \sim Gamma(2, 1) ;; p(x | m) \propto e^{-x / m} ;; x > 0",
    r"E[x_1] = 0 ;; x_i \sim N(0, 1), i = 1, \dots, n",
    r"P(x_1 > 0) = 1/2 ;; x_i \sim N(0, 1), i = 1, \dots, n",
    r"P(p(x) > 0) = 1 ;; x \sim N(0, 1)",
    r"E[\mathbb{1}(x = 1)] = t ;; x \sim Bernoulli(t)",
    r"E[\mathbb{1}(x \ge 1)] = t ;; x \sim Bernoulli(t)",
    r"x \perp y | m ;; x | m \sim N(m, 1) ;; y | m \sim N(m, 1)",
    r"\sqrt{s^2} = s ;; x \sim N(0, s^2)",
    r"P(X > x) = e^{-x} ;; X \sim Exponential(1)",
    r"\int_0^{\infty} \mathbb{1}(\sin x > 0) e^{-x} dx = 1/(1 - e^{-\pi})",
    r"\int_0^1 \int_0^1 \mathbb{1}(x + y < 1/1000) dx dy > 0",
]
# These have no meaning, or have a usual reading under which they may hold.
UNCLEAR = [
    r"\arg\max_x -(x - 1)^2 = x",
    r"\arg\max_x -(x - 1)^2 = (1, 1)",
    r"a x \propto x",
    r"x \sim N(x, 1) ;; x \sim N(0, 1)",
    r"\int \mathcal{N}(y; 0, 1) dx = 1",
    r"E[x] = 1/2 ;; z \sim Bernoulli(1/2) ;; x | z = 0 \sim N(0, 1) ;; x | z = a \sim N(1, 1)",
    r"E[x] = 0 ;; z \sim Bernoulli(1/2)"
    r" ;; w \sim Bernoulli(1/2) ;; x | z = 0 \sim N(0, 1) ;; x | w = 1 \sim N(0, 1)",
    r"p(x | w) = p(x) ;; x \sim N(0, 1)",
    r"p(w) > 0 ;; x \sim N(0, 1)",
    r"\sqrt{\sigma^2} = \sigma",
    r"\sum_{i=1}^n v_i^2 = v^T v ;; v \in \mathbb{R}^d ;; n = d",
    r"\frac{\partial}{\partial m_j} \sum_{i=1}^n m_i = 1",
]


@pytest.mark.parametrize("row", TRUE + UNCLEAR)
def test_the_claim_is_not_refuted(row):
    assert refute(*problem(*row.split(" ;; ")), budget=8000) is None


NORMAL, COIN = r"x \sim N(0, 1)", r"z \sim Bernoulli(1/2)"
UNIT = r"\sim Uniform(0, 1)"
POINT = dict.fromkeys("xyzwmcatXk", fmpq(1)) | {"n": fmpq(2), "u": fmpq(-1)}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (r"P(X = 0) ;; X \sim N(0, 1)", 0),
        (r"P(x) ;; x \sim Uniform(0, 2)", 0.5),
        (rf"p(w) ;; {NORMAL}", Unmodelled),
        (rf"p(x | w) ;; {NORMAL}", Unmodelled),
        (rf"P(p(x) > x) ;; {NORMAL}", Unsure),
        (rf"E[\log p(y)] ;; {NORMAL} ;; y := 2 x", Unsure),
        (r"E[x] ;; y := \log x ;; y \sim N(0, 1) ;; x \sim N(0, 1)", Unmodelled),
        (r"E[x_1] ;; n \sim Poisson(2) ;; x_i \sim N(1, 1), i = 1, \dots, n", Unmodelled),
        (r"E[x | m] ;; p(x | m) \propto e^{-x / m} ;; x > 0 ;; m \sim Gamma(2, 1)", Unsure),
        (rf"E[x] ;; {COIN} ;; x | z = 0 \sim N(0, 1) ;; x | z = a \sim N(1, 1)", Unmodelled),
        (
            rf"E[x] ;; {COIN} ;; w \sim Bernoulli(1/2)"
            r" ;; x | z = 0 \sim N(0, 1) ;; x | w = 1 \sim N(0, 1)",
            Unmodelled,
        ),
        (rf"E[x y w] ;; x {UNIT} ;; y {UNIT} ;; w {UNIT}", Unsure),
        (rf"P(x + y < 1, x - y < 1/2) ;; x {UNIT} ;; y {UNIT}", Unsure),
        (r"p(x) ;; p(x) = u x, 0 < x < 2", Undefined),
        (rf"p(y | x) ;; {NORMAL} ;; y := 2 x", Unsure),
        (rf"p(y, z) ;; {NORMAL} ;; y := 2 x ;; z := 3 x", Unsure),
        (rf"p(y) ;; {NORMAL} ;; y := \max(x, 1)", Unsure),
        (rf"p(y) ;; {NORMAL} ;; w \sim N(0, 1) ;; y := |x| w", Unsure),
        (r"\int \mathcal{N}(y; 0, 1) dx", Unmodelled),
        (r"\int x dx", Unmodelled),
        (r"\sum_x \mathcal{N}(x; 0, 1)", Unmodelled),
        (rf"\int p(x) \mathcal{{N}}(w; 0, 1) dw ;; {NORMAL}", Unmodelled),
        (r"\int \mathcal{N}(x; 0, 1) dx ;; x \sim Exponential(1)", 0.5),
        (r"E[\log p(x)] ;; x \sim Exponential(1)", -1),
        (r"E[\log p(x)] ;; x \sim Laplace(0, 1/2)", -1),
        (r"E[x] ;; p(x) = 2 \mathcal{N}(x; 0, 1), x > 0", 0.797885),
        (r"E[x] ;; p(x) = \mathcal{N}(x; 0, 1), x > 0", 0.398942),
        (r"E[m | x] ;; p(m) \propto 1 ;; m > 0 ;; x | m \sim N(m, 1)", 1.287600),
        (r"E[m | x] ;; p(m) \propto 1 + m^2 ;; x | m \sim N(m, 1)", 5 / 3),
        (rf"E[x y] ;; {NORMAL} ;; y | x \sim N(x, 1)", 1),
        (rf"E[x^2 z] ;; {NORMAL} ;; {COIN}", 0.5),
        (rf"E[\mathbb{{1}}(z \ge 1)] ;; {COIN} ;; {NORMAL}", 0.5),
        (r"E[x] ;; x \sim Poisson(2)", 2),
        (r"P(x = y) ;; x \sim Poisson(1) ;; y \sim Poisson(1)", 0.308508),
        (r"P(X + Y = 30) ;; X \sim Poisson(15) ;; Y \sim Poisson(15)", 0.072635),
        (r"E[X \mathbb{1}(X + Y = 30)] ;; X \sim Poisson(15) ;; Y \sim Poisson(15)", 1.089518),
        (r"E[x] ;; p(x) = 1/3, x \in \{0, 1, 2\}", 1),
        (r"\sum_x x p(x) ;; p(x) = 1/2, x \in \{1/2, 1\}", Unsure),
        (r"p(y) ;; z \sim Bernoulli(1/2) ;; x \sim N(0, 1) ;; y := x + z", 0.320457),
        (r"p(y) ;; x \sim N(0, 1) ;; y := 1/x", 0.241971),
        (r"E[\log p(x)] ;; x \sim Cauchy(0, 1)", -2.531024),
        (r"E[x] ;; x \sim Uniform(0, 1) ;; p(m) \propto 1, 0 < m < 1", 0.5),
        (r"\int p(x) dx ;; x \sim Dirichlet(a) ;; a \in \mathbb{R}^3", Unmodelled),
        (rf"p(y) ;; {COIN} ;; y := z", 0.5),
    ],
)
def test_a_quantity_has_its_right_value_or_none(row, expected):
    found = outcome(row, lambda term, sampler: sampler.model.value(term, POINT))
    assert found is expected if isinstance(expected, type) else abs(found - arb(expected)) < 1e-5


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (r"x = 2 \text{ for } x > 1", Undefined),
        (r"x \text{ is continuous}", Unmodelled),
        (r"\log(u) = \log(2 u) = 0", Undefined),
        (r"\begin{pmatrix} x \\ y \end{pmatrix} < 2", Unsure),
        (r"p(u) = e^{-u} ;; u \sim Exponential(1)", Undefined),
        (r"p(u) \propto e^{-u} ;; u \sim Exponential(1)", Unsure),
        (r"\mathrm{Gamma}(u; 1, 1) \propto e^{-u}", Unsure),
        (r"\log x + u \propto_x \log x", False),
        (r"\log(2 x) \propto_x \log x", None),
        (r"\log(x / 2) \propto_x \log(2 x)", None),
        (r"\log(x + 1) \propto_x \log(2 x)", False),
        (r"(x - 1) \propto_x 2 (x - 1)", Unsure),
        (r"\sqrt{-(x - 1)^2} + 1 \propto_x 2", Unsure),
        (r"p(x = -1) = 1 ;; x \sim Exponential(1)", False),
        (r"\mathrm{Gamma}(-1; 1, 1) = 1", False),
        (r"\arg\max_x -(x - 1)^2 = \arg\max_y -(y - 2)^2", Unsure),
        (r"\arg\max_x x = \arg\max_x -x^2", Unsure),
        (r"\arg\max_x -x^2 = \arg\max_x x", Unsure),
        (r"\arg\max_x -(x - 1)^2 = \arg\max_x -(x^2 - 1)^2", None),
        (r"\arg\max_x -(x + 1)^2 = \arg\max_x -(x^2 - 1)^2", None),
        (r"\arg\max_x -(x^2 - 1)^2 = \arg\max_x -(x + 1)^2", None),
        (r"\arg\min_x p(x) = 1 ;; x \sim Bernoulli(1/4)", None),
        (r"\arg\min_x \mathrm{Beta}(x; 1, 1) = 1/2", None),
        (r"\arg\max_x \begin{pmatrix} x \\ 3 \end{pmatrix} = 1", Unsure),
        (r"\arg\max_x -(x - 1)^2 = \arg\max_x -(x - 1.01)^2", None),
        (r"\arg\max_x -(x - 3)^2 = 1 ;; x \le y ;; y \le 1", None),
        (r"\arg\max_x |p(x) - 1/2| = 0 ;; x \sim Uniform(-1, 1)", None),
        (r"\log(x / 2) \propto_x \log(x / 2) + 1", None),
        (r"\begin{pmatrix} x \\ y \end{pmatrix} \propto_x x", Unsure),
        (r"f(x) \propto_x x", Unmodelled),
        (rf"\arg\max_x -p(x) = 0 ;; {NORMAL}", False),
        (rf"\arg\min_x |p(x) - 1| = 0 ;; {NORMAL}", None),
    ],
)
def test_a_claim_fails_only_where_it_was_tested(row, expected):
    """False stands for a failure, and None for a pass."""
    found = outcome(row, lambda claim, sampler: failure(claim, sampler, POINT))
    assert (False if isinstance(found, tuple) else found) is expected


@pytest.mark.parametrize(("thousandths", "normalized"), [(2000, True), (2001, False)])
def test_a_formula_must_integrate_to_one(thousandths, normalized):
    row = "E[x] ;; p(x) = c x, 0 < x < 1"
    point = POINT | {"c": fmpq(thousandths, 1000)}
    assert outcome(row, lambda _, sampler: sampler.model.is_normalized(point)) is normalized
