"""What planners get back is equal to what they gave, and reads as a book would have it."""

import pytest
from algebra.notation import (
    DATA,
    S,
    a,
    add,
    b,
    beta,
    binomial,
    each,
    eq,
    exp,
    factorial,
    i,
    k,
    kappa,
    log,
    m,
    mu,
    multiply,
    n,
    ne,
    scope_of,
    sigma,
    sqrt,
    t,
    tau,
    theta,
    u,
    v,
    whole,
    x,
    xbar,
)

from bayesteps.algebra import collected, derivative, factors, identical, roots, simplified
from bayesteps.terms import PI, Power, times

NORMAL = [*DATA, sigma**2 > 0, tau**2 > 0, kappa > 0]
COIN = [a > 0, b > 0, theta > 0, theta < 1, *whole(n, k), k >= 0, k <= n]
PRIOR = theta ** (a - 1) * (1 - theta) ** (b - 1) / beta(a, b)
JOINT = PRIOR * binomial(n, k) * theta**k * (1 - theta) ** (n - k)


def normal(value, mean, variance):
    return exp(-((value - mean) ** 2) / (2 * variance)) / sqrt(2 * PI * variance)


@pytest.mark.parametrize(
    ("term", "facts", "keep", "text"),
    [
        (1 * x + -(1 * t) + 0, [], [], "x - t"),
        ((2 * a + n) / 2, [], [], "a + n/2"),
        (1 / (1 / u + 1 / v), [u > 0, v > 0], [], "u v / (u + v)"),
        ((x + 225) / 2, [eq(x, 115)], [], "170"),
        (JOINT, COIN, [], "C(n, k) θ^{a+k-1} (1 - θ)^{b+n-k-1} / B(a, b)"),
        (beta(a + k + 1, b) / beta(a + k, b), COIN, [], "(a + k) / (a + k + b)"),
        (add(x[i] ** 2) - 2 * mu * add(x[i]) + n * mu**2, DATA, [], "∑_{i=1}^n (x_i - μ)²"),
        (add(x[i]) / (n + kappa), NORMAL, [xbar], "n x̄ / (n + κ)"),
        (
            b + (add(x[i] ** 2) + kappa * m**2 - (kappa * m + n * xbar) ** 2 / (kappa + n)) / 2,
            NORMAL,
            [xbar, S],
            "b + S/2 + n κ (x̄ - m)² / (2 (κ + n))",
        ),
        (
            log(multiply(normal(x[i], mu, sigma**2))),
            NORMAL,
            [],
            "-(n/2) log(2 π σ²) - (1 / (2 σ²)) ∑_{i=1}^n (x_i - μ)²",
        ),
        (
            multiply(t ** x[i] * exp(-t) / factorial(x[i])),
            [*DATA, t > 0, each(x[i] >= 0), each(*whole(x[i]))],
            [],
            "t^{∑_{i=1}^n x_i} e^{-n t} / ∏_{i=1}^n x_i!",
        ),
    ],
)
def test_simplified_terms_read_as_in_a_book(term, facts, keep, text):
    scope = scope_of(*facts)
    tidy = simplified(term, scope, keep)
    assert str(tidy) == text
    assert identical(term, tidy, scope)


def test_the_log_of_a_density_collects_into_natural_parameters():
    parts = collected(log(JOINT), theta, scope_of(*COIN))
    assert str(parts[log(theta)]) == "a + k - 1"
    assert str(parts[log(1 - theta)]) == "b + n - k - 1"
    assert len(parts) == 3


def test_factors_multiply_to_the_term():
    scope = scope_of(*COIN)
    found = factors(JOINT, scope)
    assert str(dict(found)[theta]) == "a + k - 1"
    assert identical(times(*[Power(*power) for power in found]), JOINT, scope)


def test_the_score_is_zero_at_its_roots():
    scope = scope_of(*COIN)
    score = derivative(log(JOINT), theta, scope)
    assert [str(root) for root in roots(score, theta, scope)] == ["(a + k - 1) / (a + b + n - 2)"]
    scope = scope_of(x > 0, ne(theta, 0))
    score = derivative(log(normal(x, theta, theta**2)), theta, scope)
    assert {str(r) for r in roots(score, theta, scope)} == {"x (√5 - 1) / 2", "-x (1 + √5) / 2"}


def test_roots_are_found_through_a_logarithm_or_an_exponential():
    assert [str(root) for root in roots(log(t) - a, t, scope_of(t > 0))] == ["e^a"]
    assert [str(root) for root in roots(exp(2 * t) - a, t, scope_of(a > 0))] == ["(log a) / 2"]
    assert roots(t - exp(-t), t, scope_of()) is None


@pytest.mark.parametrize("term", [abs(x), log(x), 1 / x, sqrt(x)])
def test_a_derivative_is_refused_where_there_may_be_none(term):
    assert derivative(term, x, scope_of(x >= 0)) is None
    assert derivative(term, x, scope_of(x > 0)) is not None
