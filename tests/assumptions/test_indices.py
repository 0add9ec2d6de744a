import random
from itertools import product

import pytest
from problems import problem

from bayesteps.assumptions import at_most, free_of
from bayesteps.assumptions.indices import Bounds, Index
from bayesteps.errors import ModelError
from bayesteps.terms import ONE, ZERO, Product, Variable

x, i, n, t, T = map(Variable, "xintT")
CHAIN = r"p(x_{0:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1})"


def test_a_system_with_an_integer_solution_is_never_called_impossible():
    rng, impossible = random.Random(0), 0

    def row():
        terms = [(name, c) for name in "abc" if (c := rng.choice([-2, -1, 0, 0, 1, 1, 2]))]
        return Index(tuple(terms), rng.randint(-3, 3))

    def met(row, point):
        return row.constant + sum(c * point["abc".index(name)] for name, c in row.terms) >= 0

    for _ in range(300):
        rows, either = [row() for _ in range(4)], (row(), row())
        if not Bounds(rows, [either]).possible():
            impossible += 1
            for point in product(range(-4, 5), repeat=3):
                assert not (all(met(r, point) for r in rows) and any(met(r, point) for r in either))
    assert impossible > 30


@pytest.mark.parametrize(
    ("claim", "assume", "low", "high", "shown"),
    [
        ("p(x_{1:n}) = p(x_1)", [], ONE, n, True),
        ("p(x_{1:n}) = 1", [], ONE, n, False),
        ("p(x_{1:n}) = 1", [], ZERO, n, True),
        ("p(x_{1:n}) = p(x_i)", [], i, n, True),
        ("p(x_{1:n}) = p(x_i)", ["i > n"], i, n, False),
        ("p(x_{1:t}) = p(x_{1:t-2})", [], ONE + 1, t, False),
        ("p(x_{t+1}) = p(x_t)", [CHAIN], t + 1, T, True),
        ("p(x_t) = 1", [CHAIN], t + 1, T, False),
        ("p(x_t) = 1", [CHAIN, "t < T"], t + 1, T, True),
        ("p(x_t) = 1", [CHAIN, r"t \ne T"], t + 1, T, True),
        ("a = 1", [r"x_i > 0, \quad i = 1, \dots, n"], ONE, n, True),
        ("n = 1", ["n > 0"], ONE, n, False),
    ],
)
def test_every_member_named_exists_and_no_more_is_implied(claim, assume, low, high, shown):
    assert at_most(low, high, problem(claim, *assume)[1]) == shown


@pytest.mark.parametrize(
    "claim", ["p(x_{T+1} | x_T) = 1", r"p(x_{0:T}) = \prod_{t=1}^T p(x_{t+1} | x_t)"]
)
def test_an_index_outside_the_model_is_an_error(claim):
    with pytest.raises(ModelError, match="leaves its range"):
        problem(claim, CHAIN)


def test_a_range_without_whole_numbers_is_an_error():
    with pytest.raises(ModelError, match="no whole numbers"):
        problem("p(x_t) = 1", CHAIN, "2 < t < 3")


@pytest.mark.parametrize(
    ("term", "free"),
    [
        ("p(x_{0:t-1}, x_{t+1})", True),
        ("p(x_{0:T})", False),
        ("p(x_0)", True),
        ("p(x_1)", False),
        (r"\sum_{x_t} p(x_{0:T})", True),
        (r"\sum_{x_{t-1}} p(x_{0:T})", False),
        (r"\prod_{s=0}^{t-1} p(x_s)", True),
        (r"\prod_{s=0}^{t-1} p(x_{s+1})", False),
        (r"\prod_{t=1}^{T} p(x_{t-1})", False),
    ],
)
def test_a_term_is_free_of_a_member_that_it_cannot_name(term, free):
    claim, scope = problem(f"p(x_t) = {term}", CHAIN, r"1 \le t \le T")
    assert free_of(claim.right, x[t], scope) == free


def test_a_sequence_named_whole_or_at_an_unknown_index_is_not_free():
    _, scope = problem("p(x_t) = 1", CHAIN)
    assert not free_of(x, x[t], scope) and not free_of(x[t * t], x[t], scope)
    assert free_of(Product(i, 1, n, x[i]), i, scope)
