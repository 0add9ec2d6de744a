"""Each identity stands beside a twin that is false, in what it says or in what it assumes."""

import pytest
from algebra.notation import (
    DATA,
    Phi,
    S,
    a,
    add,
    b,
    beta,
    binomial,
    c,
    digamma,
    each,
    eq,
    exp,
    factorial,
    gamma,
    i,
    indicator,
    j,
    k,
    largest,
    log,
    m,
    maximum,
    minimum,
    mu,
    multiply,
    n,
    ne,
    over,
    p,
    q,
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

from bayesteps.algebra import identical
from bayesteps.errors import LimitError
from bayesteps.terms import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Derivative,
    Group,
    Implies,
    Integral,
    Listed,
    Named,
    Number,
    Product,
    Relation,
    Sum,
    Variable,
    as_term,
    times,
)

TWO = Number(2)
UNIT_INTERVAL = [theta > 0, theta < 1]

# The left side, the right side, and facts without each of which it is false.
NEEDING = [
    (x / x, 1, [ne(x, 0)]),
    (1 / a + 1 / b, (a + b) / (a * b), [ne(a, 0), ne(b, 0)]),
    ((a**2 - b**2) / (a - b), a + b, [ne(a, b)]),
    (p(x) * p(y) / p(y), p(x), [p(y) > 0]),
    (log(a * b), log(a) + log(b), [a > 0, b > 0]),
    (log(a**2), 2 * log(a), [a > 0]),
    (log(p(x) * p(y)), log(p(x)) + log(p(y)), [p(x) > 0, p(y) > 0]),
    (exp(log(x)), x, [x > 0]),
    (exp(a * log(x)), x**a, [x > 0]),
    ((a * b) ** c, a**c * b**c, [a >= 0, b >= 0]),
    (x**a * x**b, x ** (a + b), [x > 0]),
    (x**a * x**b, x ** (a + b), [x >= 0, a >= 0, b >= 0]),
    (x**n * x, x ** (n + 1), [*whole(n), n >= 0]),
    ((x**a) ** b, x ** (a * b), [x > 0]),
    (sqrt(x**2), x, [x >= 0]),
    (sqrt(x) * sqrt(x), x, [x >= 0]),
    ((sigma**2) ** (-n / 2) / sigma**2, (sigma**2) ** (-n / 2 - 1), [sigma**2 > 0]),
    ((a + b) ** (n + 1), a * (a + b) ** n + b * (a + b) ** n, [a + b > 0]),
    (ZERO**a, 0, [a > 0]),
    (gamma(a + 2), a * (a + 1) * gamma(a), [a > 0]),
    (log(gamma(a + 1)), log(a) + log(gamma(a)), [a > 0]),
    (digamma(a + 1), digamma(a) + 1 / a, [a > 0]),
    (factorial(n), n * factorial(n - 1), [n >= 1]),
    (beta(a + 1, b) / beta(a, b), a / (a + b), [a > 0, b > 0]),
    (binomial(n, k) * beta(k + 1, n - k + 1), 1 / (n + 1), [k >= 0, k <= n]),
    (abs(x - y), y - x, [x < y]),
    (maximum(a, b, c), maximum(c, a), [a > b]),
    (indicator(x > 0), 1, [x > 1]),
    (x**2, x, [Relation("∈", x, Listed(0, 1))]),
    (theta**x, 1 - x + x * theta, [Relation("∈", x, Listed(0, 1))]),
    (x / 5, 23, [eq(x, 115)]),
    (a * (1 - b), a**2, [eq(a + b, 1)]),
    (sqrt(sigma**2) + sigma**2, 110, [eq(sigma**2, 100)]),
    (add(a), n * a, DATA),
    (add(i**2), n * (n + 1) * (2 * n + 1) / 6, DATA),
    (Sum(i, 1, n + 1, x[i]), add(x[i]) + x[n + 1], DATA),
    (add(indicator(eq(i, k)) * x[i]), x[k], [*whole(k), k >= 1, k <= n]),
    (S, add(x[i] ** 2) - n * xbar**2, DATA),
    (add((x[i] - mu) ** 2), S + n * (xbar - mu) ** 2, DATA),
    (add(1 / (1 + x[i])) + add(x[i] / (1 + x[i])), n, [*DATA, each(x[i] > 0)]),
    (multiply(a * x[i]), a**n * multiply(x[i]), DATA),
    (multiply(theta ** x[i]), theta ** add(x[i]), [theta >= 0, each(x[i] >= 0)]),
    (multiply(x[i] ** (a - 1)), exp((a - 1) * add(log(x[i]))), [each(x[i] > 0)]),
    (log(multiply(p(x[i]))), add(log(p(x[i]))), [multiply(p(x[i])) > 0]),
    (multiply(indicator(x[i] <= theta)), 1, [theta >= largest(x[i])]),
    (Derivative(x, x, log(x)), 1 / x, [x > 0]),
    (Derivative(x, x, abs(x)), -1, [x < 0]),
    (Derivative(x, a, x * log(x)), log(a) + 1, [a > 0]),
    (Derivative(x, x, Derivative(x, x, a * log(x))), -a / x**2, [x > 0]),
]

# The left side, the right side, a wrong right side, and the facts.
TWINS = [
    ((a + b) ** 2, a**2 + 2 * a * b + b**2, a**2 + b**2, []),
    (x * x / x, x, 1, []),
    (1 / (1 / x), x, 1 / x, []),
    (x**0, 1, x / x, []),
    (p(x, y), p(y, x), p(x, given=[y]), []),
    (p(x, y), p(y, x), q(x, y), []),
    (p(x, y) / p(y) * p(y), p(x, y), p(x), []),
    (p(x, y, z) / p(y) * p(y) / p(z) * p(z), p(x, y, z), p(x, y), []),
    ((p(x, y) + p(y, z)) / p(y) * p(y), p(x, y) + p(y, z), p(x, y) + p(z), []),
    ((p(x) + p(y)) * p(x) / (p(x) + p(y)), p(x), p(y), []),
    (over(x, a * p(x) + q(x)), a * over(x, p(x)) + over(x, q(x)), a * over(x, p(x) + q(x)), []),
    (over(x, p(y) * p(x)), p(y) * over(x, p(x)), p(x) * over(x, p(y)), []),
    (
        over(x, p(x) * over(y, q(y) * p(x, y))),
        over(y, q(y) * over(x, p(x, y) * p(x))),
        over(y, q(y)) * over(x, p(x, y) * p(x)),
        [],
    ),
    (add(x[i]), Sum(j, 1, n, x[j]), Sum(j, 1, m, x[j]), []),
    (add(Sum(j, 1, n, x[i] * y[j])), add(x[i]) * add(y[i]), add(x[i] * y[i]), []),
    (
        add(Sum(j, 1, n, x[i] ** y[j])),
        Sum(j, 1, n, add(x[i] ** y[j])),
        add(Sum(j, 1, i, x[i] ** y[j])),
        [],
    ),
    (x[i] * add(x[i]), Sum(j, 1, n, x[i] * x[j]), add(x[i] ** 2), []),
    (Sum(i, 1, 3, x[i]), x[1] + x[2] + x[3], x[1] + x[2], []),
    (Product(i, 1, 0, x[i]), 1, 0, []),
    (Integral(t, 0, a, 2 * t + b), a**2 + a * b, a**2 + b, []),
    (multiply(exp(-a * x[i])), exp(-a * add(x[i])), exp(-a * n), []),
    (
        multiply(theta ** x[i] * (1 - theta) ** (1 - x[i])),
        theta ** add(x[i]) * (1 - theta) ** (n - add(x[i])),
        theta ** add(x[i]) * (1 - theta) ** (1 - add(x[i])),
        [*DATA, *UNIT_INTERVAL],
    ),
    (
        multiply(exp(-((x[i] - mu) ** 2) / (2 * sigma**2)) / sqrt(2 * PI * sigma**2)),
        (2 * PI * sigma**2) ** (-n / 2) * exp(-(S + n * (xbar - mu) ** 2) / (2 * sigma**2)),
        (2 * PI * sigma) ** (-n / 2) * exp(-(S + n * (xbar - mu) ** 2) / (2 * sigma**2)),
        [*DATA, sigma**2 > 0],
    ),
    (
        exp(1 / a - 1 / (a + b)),
        exp(b / (a * (a + b))),
        exp(a / (b * (a + b))),
        [a > 0, b > 0],
    ),
    (1 / (exp(x) - 1), exp(-x) / (1 - exp(-x)), 1 / (1 - exp(-x)), [x > 0]),
    (2 / (sqrt(5) + 1), (sqrt(5) - 1) / 2, (sqrt(5) + 1) / 2, []),
    (sqrt(8), 2 * sqrt(2), 4, []),
    (Number(4) ** n, TWO ** (2 * n), 2 * TWO**n, []),
    (log(6), log(2) + log(3), log(2) * log(3), []),
    (sqrt(x**2), abs(x), x, []),
    (sqrt(x**2 + 8 * x), sqrt(x) * sqrt(x + 8), x + sqrt(8 * x), [x > 0]),
    (gamma(ONE * 5 / 2), 3 * sqrt(PI) / 4, sqrt(PI) / 2, []),
    (binomial(10, 7) * beta(9, 5) / beta(2, 2), ONE * 16 / 143, ONE * 8 / 429, []),
    (binomial(n, 2), n * (n - 1) / 2, n * (n + 1) / 2, []),
    (largest(a - 2 * x[i]), a + 2 * largest(-x[i]), a - 2 * largest(x[i]), DATA),
    (
        multiply(indicator(x[i] <= t)),
        indicator(largest(x[i]) <= t),
        indicator(largest(x[i]) < t),
        DATA,
    ),
    (x ** log(y), y ** log(x), x ** log(x), [x > 0, y > 0]),
    (Derivative(n, n, Derivative(x, x, x**n)), 1 / x, 0, [x > 0, eq(n, 0)]),
    (Call("sin", PI) - PI * Call("cos", PI), PI, -PI, []),
    (Call("cos", 5 * PI / 6) + Call("sin", -PI / 2), -sqrt(3) / 2 - 1, sqrt(3) / 2 - 1, []),
    (Call("arctan", -1), -PI / 4, PI / 4, []),
    (Call("sin", x) ** 2, 1 - Call("cos", x) ** 2, 1 - Call("cos", x), []),
    (Call("tanh", x), (exp(x) - exp(-x)) / (exp(x) + exp(-x)), 1 / (1 + exp(-x)), []),
    (2 * Phi(x) - 1, Call("erf", x / sqrt(2)), Call("erf", x), []),
    (Phi(-x), 1 - Phi(x), -Phi(x), []),
    (maximum(a, b) + minimum(a, b), a + b, a, []),
    (maximum(a, b), (a + b + abs(a - b)) / 2, (a + b) / 2, []),
    (indicator(x > a) ** 2, 1 - indicator(x <= a), 1 - indicator(x < a), []),
    (Derivative(x, x, x**2), 2 * x, 0, [eq(x, 1)]),
    (Derivative(mu, mu, add((x[i] - mu) ** 2)), 2 * n * (mu - xbar), n * (mu - xbar), DATA),
    (Group(a + a, b), Group(2 * a, b), Group(b, 2 * a), []),
]


@pytest.mark.parametrize(("left", "right", "facts"), NEEDING)
def test_an_identity_holds_with_its_conditions_and_not_without(left, right, facts):
    assert identical(left, as_term(right), scope_of(*facts))
    for missing in facts:
        rest = [fact for fact in facts if fact is not missing]
        assert not identical(left, as_term(right), scope_of(*rest)), missing


@pytest.mark.parametrize(("left", "right", "wrong", "facts"), TWINS)
def test_an_identity_holds_and_its_twin_does_not(left, right, wrong, facts):
    scope = scope_of(*facts)
    assert identical(left, as_term(right), scope)
    assert not identical(left, as_term(wrong), scope)


def test_a_logarithm_splits_where_its_weight_is_not_zero():
    left = q(z) * log(p(x, z) / q(z))
    right = q(z) * log(p(x, z)) - q(z) * log(q(z))
    assert identical(left, right, scope_of(Implies(ne(q(z), 0), p(x, z) / q(z) > 0)))
    assert not identical(left, right, scope_of())


def test_a_binder_hides_what_was_known_of_its_symbol():
    scope = scope_of(eq(t, 1), eq(y, 1))
    assert identical(Integral(t, 0, 2, y), TWO, scope)
    assert not identical(Integral(t, 0, 4, t), Number(4), scope)


def test_a_name_depends_on_what_its_body_does():
    eta = Named(Variable("eta"), 1 / p(y))
    assert identical(over(x, eta * p(x)), eta * over(x, p(x)), scope_of())
    assert not identical(over(y, eta * q(y)), eta * over(y, q(y)), scope_of())


def test_two_integrals_keep_their_order():
    body = (x**2 - y**2) / (x**2 + y**2) ** 2
    one, other = (Integral(s, 0, 1, Integral(r, 0, 1, body)) for s, r in ((x, y), (y, x)))
    assert not identical(one, other, scope_of())


def test_infinity_is_not_a_number():
    assert not identical(INFINITY - INFINITY, ZERO, scope_of())


def test_a_long_product_of_densities_cancels():
    values = [Variable(f"x_{at}") for at in range(400)]
    pairs = [p(one, other) for one, other in zip(values, values[1:], strict=False)]
    singles = times(*map(p, values[1:]))
    assert identical(times(*pairs) / singles * singles, times(*reversed(pairs)), scope_of())


def test_large_powers_and_factorials_are_compared_without_being_worked_out():
    million, scope = Number(10**6), scope_of()
    assert identical(factorial(million), million * factorial(10**6 - 1), scope)
    assert identical(Number(6) ** million, 2 * TWO ** (million - 1) * Number(3) ** million, scope)
    assert not identical(Number(6) ** million, TWO ** (million - 1) * Number(3) ** million, scope)
    assert identical((1 - x) ** 5001, (1 - x) ** 5000 - x * (1 - x) ** 5000, scope)


NINE = Number(9)


@pytest.mark.parametrize(
    "term",
    [NINE ** (NINE ** (NINE**NINE)), factorial(Number(10) ** 9), (a + b + c) ** 5000],
)
def test_huge_terms_are_refused_at_once(term):
    with pytest.raises(LimitError):
        identical(term, ONE, scope_of())
