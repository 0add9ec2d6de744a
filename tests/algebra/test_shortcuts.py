"""The quick ways to an answer agree with the long one, and no question sways the next."""

import random

import pytest
from algebra.notation import (
    DATA,
    a,
    add,
    b,
    c,
    each,
    eq,
    exp,
    i,
    j,
    k,
    log,
    m,
    multiply,
    n,
    ne,
    over,
    p,
    scope_of,
    sqrt,
    u,
    v,
    whole,
    x,
    y,
)
from algebra.test_soundness import assert_equal, problem, random_term, tempting

from bayesteps.algebra import differ, holds, identical, possible, simplified
from bayesteps.algebra.regrouping import Regrouping
from bayesteps.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Group,
    Implies,
    Over,
    Product,
    Relation,
    Space,
    Sum,
    Times,
)


@pytest.mark.parametrize("seed", range(4))
def test_the_sample_point_never_tells_equal_terms_apart(seed):
    for at in range(40 * seed, 40 * seed + 40):
        rng, scope, _ = problem(at)
        for term in (random_term(rng, 3), *tempting(rng)):
            assert not differ(term, simplified(term, scope), scope), (term, scope.facts)


def test_the_sample_point_meets_the_facts():
    assert differ(sqrt(a**2), a, scope_of(a < 0))
    assert not differ(sqrt(a**2), -a, scope_of(a < 0))
    assert not differ(a**2, a, scope_of(*whole(a), a >= 0, a <= 1))
    assert not differ(p(u), a, scope_of(eq(p(u), a)))
    assert differ(p(u, v), p(u) * p(v), scope_of())


def test_an_outer_index_counts_inside_an_inner_sum():
    cell, scope = Apply(y, Group(i, j), Group()), scope_of(*DATA, *whole(m), m >= 1)
    inside = Sum(j, 1, n, Sum(i, 1, m, x[j] * cell))
    assert identical(inside, Sum(j, 1, n, x[j] * Sum(i, 1, m, cell)), scope)
    assert differ(inside, x[1] * Sum(j, 1, n, Sum(i, 1, m, cell)), scope)


def test_a_statement_is_possible_if_it_holds_near_the_point():
    scope = scope_of(a > 0, b > 0)
    assert possible(a > b, scope) and possible(a < b, scope)
    assert not possible(a + b < 0, scope)


@pytest.mark.parametrize("seed", range(3))
def test_regrouped_products_are_equal_even_at_zeros(seed):
    shown = 0
    for at in range(40 * seed, 40 * seed + 40):
        rng, scope, points = problem(at)
        pool = [random_term(rng, rng.choice([0, 0, 1])) for _ in range(3)]
        r, s, w = rng.choices(pool, k=3)
        ways = [
            r / (s / w),
            r * w / s,
            w * (r / s),
            r / (s * w),
            -r / (-s / w),
            r * w * w / (s * w),
        ]
        left, right = (rng.choice(ways) for _ in range(2))
        if Regrouping(scope).cancelled(left, right) == []:
            assert_equal(left, right, scope, points)
            shown += 1
    assert shown > 10


def test_a_factor_cancels_only_if_it_is_not_zero():
    assert identical(a * b / a, b, scope_of(a > 0))
    assert not identical(a * b / a, b, scope_of(a >= 0))
    assert identical(p(u) * (p(u, v) / p(u)), p(v, u), scope_of())
    assert not identical(p(u, v) * (p(u) / p(u, v)), p(u), scope_of())


def test_only_a_finite_product_is_taken_apart():
    def apart(last):
        whole, one, other = (Product(i, 1, last, f) for f in (x[i] * y[i], x[i], y[i]))
        return identical(whole, one * other, scope_of(*DATA))

    assert apart(n) and not apart(INFINITY)


def test_matrices_are_not_regrouped():
    scope = scope_of(*[Relation("∈", matrix, Space("reals", k, k)) for matrix in (a, b)])
    assert identical(Times(c, Times(a, b)), Over(Times(a, b), 1 / c), scope)
    assert not identical(a * b, b * a, scope)


def test_a_power_of_a_product_comes_apart_even_at_zero():
    assert identical((a * b) ** c, a**c * b**c, scope_of(a >= 0, b >= 0))
    assert not identical((a * b) ** c, a**c * b**c, scope_of(a <= 0, b <= 0))


def test_a_base_need_be_positive_only_where_its_exponent_is_not_zero():
    assert identical(a**c, exp(c * log(a)), scope_of(Implies(ne(c, ZERO), a > ZERO)))
    assert not identical(a**c, exp(c * log(a)), scope_of(Implies(ne(b, ZERO), a > ZERO)))


def test_a_long_fact_still_says_what_it_does_of_its_short_factors():
    assert holds(a > 0, scope_of(a * p(u) > 0))
    assert holds(ne(a, 0), scope_of(ne(a * over(u, p(u, v)) * multiply(x[i]), 0)))
    assert not holds(a > 0, scope_of(a * log(p(u)) > 0))


def test_a_question_does_not_teach_the_next():
    facts = (*DATA, each(x[i] > 0), each(x[i] <= a))
    squares = (a - b) ** 4 + (b - c) ** 4 + (c * a - ONE) ** 2 + 1
    questions = [x[1] > 0, a > 0, add(x[i]) <= n * a, log(squares) >= 0]
    questions.append(simplified(squares - a, scope_of()) + a > 0)
    alone = [holds(question, scope_of(*facts)) for question in questions]
    for seed in range(6):
        scope, order = scope_of(*facts), random.Random(seed).sample(range(5), 5)
        assert [holds(questions[at], scope) for at in order] == [alone[at] for at in order]
