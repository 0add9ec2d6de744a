"""Terms built in Python are the terms that the same mathematics reads as."""

import pytest
import sympy

from bayesteps.errors import TermError
from bayesteps.families import Binomial
from bayesteps.reading import parse
from bayesteps.terms import builders as b
from bayesteps.terms.builders import P, p, q

x, y, z, theta = b.variables("x y z theta")
a, i, n = b.parameters("a i n")
A, B, C = b.events("A B C")


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (p(x, y | z, theta), r"p(x, y \mid z, \theta)"),
        (q(x, given=(y, z)), r"q(x \mid y, z)"),
        (P(x(1) | y("yes")), r"P(x = 1 \mid y = \text{yes})"),
        (P(A & ~B | C), r"P(A \cap \bar{B} \mid C)"),
        (P(b.union(A, B)), r"P(A \cup B)"),
        (P(b.between(a, x, 1)), r"P(a \le x \le 1)"),
        (b.likelihood(theta | x[1:n]), r"L(\theta \mid x_{1:n})"),
        (b.total(p(x, y), (x, y)), r"\sum_x \sum_y p(x, y)"),
        (b.integral(p(x), x), r"\int p(x) dx"),
        (b.integral(p(x), x, 0, a), r"\int_0^a p(x) dx"),
        (b.product(p(x[i]), i, 1, n), r"\prod_{i=1}^n p(x_i)"),
        (b.argmax(b.ln(p(x)), x, where=x > 0), r"\argmax_{x > 0} \ln p(x)"),
        (b.argmin(b.exp(x) * y, (x, y)), r"\argmin_{x, y} e^x y"),
        (b.derivative(b.sqrt(x), x), r"\frac{\partial}{\partial x} \sqrt{x}"),
        (b.expectation(sympy.Symbol("a") * x | y), r"\mathbb{E}[a x \mid y]"),
        (b.expectation(b.log(p(x, z)), under=q(z)), r"\mathbb{E}_{q(z)}[\log p(x, z)]"),
        (b.variance(b.summation(x[i], i, 1, n)), r"\mathrm{Var}[\sum_{i=1}^n x_i]"),
        (b.covariance(x, y), r"\mathrm{Cov}(x, y)"),
        (b.independent(x, (y, z), given=theta), r"x \perp y, z \mid \theta"),
        (b.independent(A, B, given=~C), r"A \perp B \mid \neg C"),
        (b.proportional(p(x | y), p(x, y), x), r"p(x \mid y) \propto_x p(x, y)"),
        (b.distributed(x | theta, Binomial(n, theta)), r"x \mid \theta \sim Bin(n, \theta)"),
        (b.for_each(x[i] > 0, i, 1, n), r"x_i > 0, \quad i = 1, \dots, n"),
        (b.define(a, 1 / p(y)), "a := 1/p(y)"),
        (b.continuous(x), r"x \text{ is continuous}"),
        (b.discrete(x), r"x \text{ is discrete}"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_builders_agree_with_the_reader(term, text):
    assert term == parse(text)


@pytest.mark.parametrize(
    "build",
    [
        lambda: p(x | x),
        lambda: p(x | y | z),
        lambda: p(x + y),
        lambda: p(),
        lambda: b.covariance(x),
        lambda: b.summation(x, x + 1, 1, n),
        lambda: b.distributed(x, 3),
        lambda: b.define(x + 1, y),
    ],
)
def test_terms_without_meaning_are_refused(build):
    with pytest.raises(TermError):
        build()
