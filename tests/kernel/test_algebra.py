import pytest
from algebra.notation import eq, log, p, scope_of, x, y

from bayesteps.kernel import Refusal
from bayesteps.kernel.algebra import algebra, sign


def test_a_density_cancels_only_where_it_is_not_zero():
    equation = eq(p(x) * p(y) / p(y), p(x))
    assert algebra(equation, scope_of(p(y) > 0)).statement == equation
    with pytest.raises(Refusal):
        algebra(equation, scope_of())


def test_algebra_takes_only_equations():
    with pytest.raises(Refusal):
        algebra(x <= x, scope_of())


def test_a_sign_needs_its_facts():
    assert sign(log(x) > 0, scope_of(x > 1)).statement == (log(x) > 0)
    with pytest.raises(Refusal):
        sign(log(x) > 0, scope_of(x > 0))
