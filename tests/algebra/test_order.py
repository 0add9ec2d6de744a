import pytest
from algebra.notation import (
    DATA,
    Phi,
    S,
    a,
    add,
    b,
    c,
    each,
    eq,
    exp,
    gamma,
    i,
    k,
    kappa,
    largest,
    log,
    m,
    maximum,
    minimum,
    multiply,
    n,
    ne,
    p,
    scope_of,
    sigma,
    sqrt,
    t,
    theta,
    whole,
    x,
    xbar,
    y,
    z,
)

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope
from bayesteps.terms import (
    INFINITY,
    PI,
    Implies,
    Kind,
    Listed,
    Random,
    Relation,
    Space,
)

# A statement, and facts without each of which it is false.
NEEDING = [
    (x < z, [x < y, y <= z]),
    (sigma**2 > 0, [ne(sigma, 0)]),
    (ne(sigma, 0), [sigma**2 > 0]),
    (kappa > 0, [1 / (kappa * t) > 0, t > 0]),
    ((k / n > 0) & (k / n < 1), [k > 0, k < n]),
    (k >= 1, [*whole(k), k > 0]),
    (k <= n - 1, [*whole(k, n), k <= n, ne(k, n)]),
    (theta - theta**2 > 0, [theta > 0, theta < 1]),
    (a * n > 1, [a > 1, n >= 1]),
    (a * b + 1 > a + b, [a > 1, b > 1]),
    (a**2 < b**2, [a >= 0, a < b]),
    (1 / a > 1 / b, [a > 0, a < b]),
    (b + n - add(x[i]) > 0, [*DATA, b > 0, each(x[i] <= 1)]),
    (xbar > 1, [*DATA, each(x[i] > 1)]),
    (add(x[i] ** 2) <= add(x[i]), [each(x[i] >= 0), each(x[i] <= 1)]),
    (add(log(x[i])) < 0, [n >= 1, each(x[i] > 0), each(x[i] < 1)]),
    (add(exp(x[i]) - 1) + b > 0, [b > 0, each(x[i] > 0)]),
    (b + add(log(x[i] / m)) > 0, [b > 0, m > 0, each(x[i] >= m)]),
    (add(log(x[i])) >= n * log(m), [*DATA, m > 0, each(x[i] >= m)]),
    (xbar <= largest(x[i]), DATA),
    (2 * sqrt(a * b) <= a + b, [a > 0, b > 0]),
    (x[k] > 0, [*whole(k), k >= 1, k <= n, each(x[i] > 0)]),
    (each(x[i] < theta), [largest(x[i]) < theta]),
    (largest(x[i]) < theta, [n >= 1, each(x[i] < theta)]),
    (maximum(a, b) < c, [a < c, b < c]),
    (minimum(k / n, a) > 0, [k > 0, n > 0, a > 0]),
    (abs(x) < 1, [x > -1, x < 1]),
    (sqrt(a**2 + b) - a > 0, [b > 0]),
    (1 - x + sqrt((x - 1) ** 2 + 8 * x) > 0, [x > 0]),
    (log(a) < log(b), [a > 0, a < b]),
    (log(x) <= x - 1, [x > 0]),
    (exp(a) < exp(b), [a < b]),
    (exp((n - b) * m) - 1 > 0, [b < n, m > 0]),
    (theta**a < 1, [theta > 0, theta < 1, a > 0]),
    (gamma(a) > 0, [a > 0]),
    (y > 0, [x > 1, Implies(x > 0, y > 0)]),
    (x > 100, [eq(x, 115)]),
    (eq(x, y), [x <= y, x >= y]),
    (Relation("∈", n - k, Space("naturals")), [*whole(n, k), k <= n]),
    (Relation("∈", 1 - k, Listed(0, 1)), [Relation("∈", k, Listed(0, 1))]),
    (*whole(add(x[i])), [each(*whole(x[i]))]),
]
POSITIVE = [*DATA, b > 0, kappa > 0]
TWINS = [
    (x**2 >= 0, x**2 > 0, []),
    (x**2 + y**2 >= 2 * x * y, x**2 + y**2 >= 3 * x * y, []),
    (x**2 + x + 1 > 0, x**2 + 3 * x + 1 > 0, []),
    (p(x) >= 0, p(x) > 0, []),
    (p(x) > 0, p(z) > 0, [p(x, y) > 0]),
    (S >= 0, S > 0, DATA),
    (add(x[i] ** 2) >= n * xbar**2, add(x[i] ** 2) >= 2 * n * xbar**2, DATA),
    (add(x[i] ** 2) / n - xbar**2 > 0, xbar**2 > 0, [*DATA, S > 0]),
    (
        b + (add(x[i] ** 2) + kappa * m**2 - (kappa * m + n * xbar) ** 2 / (kappa + n)) / 2 > 0,
        b + (add(x[i] ** 2) - (kappa * m + n * xbar) ** 2 / (kappa + n)) / 2 > 0,
        POSITIVE,
    ),
    (sqrt(5) > 2, sqrt(5) > 3, []),
    (PI > 3, PI > 4, []),
    (2 * log(2) > 1, log(2) > 1, []),
    (exp(x) >= 1 + x, exp(x) > 1 + x, []),
    (Phi(x) < 1, 2 * Phi(x) < 1, []),
    (abs(x) >= x, abs(x) > x, []),
    (x < INFINITY, x > INFINITY, []),
]


@pytest.mark.parametrize(("statement", "facts"), NEEDING)
def test_a_relation_holds_with_its_conditions_and_not_without(statement, facts):
    assert holds(statement, scope_of(*facts))
    for missing in facts:
        assert not holds(statement, scope_of(*[f for f in facts if f is not missing])), missing


@pytest.mark.parametrize(("statement", "twin", "facts"), TWINS)
def test_a_relation_holds_and_its_twin_does_not(statement, twin, facts):
    scope = scope_of(*facts)
    assert holds(statement, scope)
    assert not holds(twin, scope)


def test_a_mass_is_at_most_one_and_a_density_need_not_be():
    assert holds(p(x) <= 1, Scope.of([Kind("discrete", Random("x"))]))
    assert not holds(p(x) <= 1, Scope.of([Kind("continuous", Random("x"))]))
    assert not holds(p(x) <= 1, Scope.of([]))


def test_a_fact_may_hold_a_sum_over_a_symbol_that_is_summed_again():
    fact = Implies(ne(multiply(p(x[i])), 0), add(p(x[i])) > 1)
    scope = scope_of(fact, i > 0, add(x[i]) > 0)
    assert holds(add(add(x[i]) + x[i] ** 2) >= 0, scope)
    assert not holds(add(add(x[i]) - x[i] ** 2) >= 0, scope)
