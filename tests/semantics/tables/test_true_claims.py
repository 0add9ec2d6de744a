"""True claims that a world would refute, if it had to meet the assumptions in only one sense."""

import pytest
from problems import problem

from bayesteps.semantics.tables import refute


@pytest.mark.parametrize(
    "row",
    [
        r"P(X > 2) = e^{-2} ;; P(X > t) = e^{-t}",
        r"P(X = 2) = P(X = 3) ;; P(X = k) = 1/6",
        r"E[X] = 2 ;; X = 2",
        r"E[X] = 2 ;; x = 2 ;; p(x) ≥ 0",
        r"p(x | y) p(y) + |x - x'| > 0 ;; x ≠ x'",
        r"\sum_x p(x | y) = 1",
        r"\sum_x p(x) (f(x) - g(x)) > 0 ;; f(x) > g(x)",
        r"f(a, b) > 0 ;; f(x, y) > 0",
        r"E[Y] = 2 E[X] ;; Y = 2 X",
        r"E[X] ≥ 0 ;; X ≥ 0",
        r"E[X] = E[Y] ;; X = Y",
        r"E[X - Y] ≥ 0 ;; X ≥ Y",
        r"p(y) = p(x)/2 ;; y = 2 x ;; x \text{ is continuous} ;; y \text{ is continuous}",
        r"\sum_x f(x) p(x) > 0 ;; f(x) > 0",
        r"f(a) + g(b) > 0 ;; f(x) + g(y) > 0",
        r"\int x^2 p(x) dx > 0 ;; x \text{ is continuous}",
        r"P(X = 1) < 1 ;; X \text{ is continuous}",
        r"p(x = 1) = p(x = 2) ;; p(x) = p(x')",
    ],
)
def test_a_true_claim_is_not_refuted(row):
    assert refute(*problem(*row.split(" ;; "))) is None
