"""Claims that would be refuted if a model, an optimum or a proportion were misread."""

import pytest
from problems import problem

from bayesteps.semantics.numerical import refute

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
    r"c = 2 ;; p(x) = c x ;; 0 < x < 1",
    r"E[x] = 2/3 ;; p(x) = c x ;; 0 < x < 1",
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
    r"E[x] = (2/\pi)^{1/2} ;; p(x) = 2 \mathcal{N}(x; 0, 1) ;; x > 0",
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
