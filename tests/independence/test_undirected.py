import pytest
from problems import problem

from bayesteps.independence import certificate

SQUARE = r"p(a, b, c, d) \propto f(a, b) g(b, c) h(c, d) k(d, a)"
PATH = r"p(a, b, c) = \frac{1}{Z} \phi(a, b) \psi(b, c)"


@pytest.mark.parametrize(
    ("claim", "law"),
    [
        (r"a \perp c | b", PATH),
        (r"a \perp c | b, d", SQUARE),
        (r"x \perp y", r"p(x, y) = 4 x y, \quad 0 < x < 1, 0 < y < 1"),
        (r"x \perp y", r"p(x, y) = e^{-(x + y)}, \quad x > 0, y > 0"),
        (r"x \perp y | z", "p(x, y | z) = f(x, z) g(y, z)"),
    ],
)
def test_variables_that_the_factors_keep_apart_are_independent(claim, law):
    assert certificate(*problem(claim, law))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (r"a \perp c", [PATH]),
        (r"a \perp c | b", [SQUARE]),
        (r"a \perp c | b", [r"p(a, b, c) \propto_a f(a, b) g(b, c)"]),
        (r"x \perp y", [r"p(x, y) = 8 x y, \quad 0 < x < y < 1"]),
        (r"x \perp y", [r"p(x, y) = x + y, \quad 0 < x < 1, 0 < y < 1"]),
        (r"x \perp y", [r"p(x, y) \propto 1 / y"]),
        (r"x \perp y", ["p(x, y) = f(x) g(y)", "x < y"]),
        (r"x \perp y", ["p(x, y | z) = f(x) g(y)"]),
        (r"x \perp y", ["p(x, y) = f(x, z) g(y, z)", r"z \sim N(0, 1)"]),
        (r"x \perp y", ["p(x, y) = f(x) g(s)", "s := x + y"]),
    ],
)
def test_a_shared_factor_support_or_parent_joins_them(claim, assume):
    assert not certificate(*problem(claim, *assume))


def test_the_law_of_a_whole_sequence_is_no_cycle():
    law = r"p(z | \pi) = \prod_{k=1}^K \pi_k^{z_k}"
    assert not certificate(*problem(r"z_1 \perp z_2 | \pi", law))
