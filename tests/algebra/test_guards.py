"""Statements that do not follow from the facts beside them. Each is one guard away from a proof."""

from functools import partial

import pytest
from algebra.notation import (
    DATA,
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
    gamma,
    i,
    indicator,
    j,
    k,
    largest,
    log,
    m,
    maximum,
    mu,
    multiply,
    n,
    ne,
    over,
    p,
    q,
    scope_of,
    t,
    u,
    v,
    whole,
    x,
    y,
    z,
)
from algebra.test_matrices import DECLARED, A, B, C, H, Id, P, R, T, d, definite, det, tr

from bayesteps.algebra import decisions, effort, forms, holds, identical, identity, keys
from bayesteps.algebra.arrays import words
from bayesteps.assumptions import Scope
from bayesteps.errors import LimitError
from bayesteps.reading import read_problem
from bayesteps.terms import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Density,
    Derivative,
    Every,
    Extreme,
    ForEach,
    Group,
    Implies,
    Integral,
    Listed,
    Matrix,
    Member,
    Named,
    Not,
    Over,
    Power,
    Relation,
    Space,
    Sum,
    Variable,
    at_value,
)

sin, cos, tanh, diag = (partial(Call, head) for head in ("sin", "cos", "tanh", "diag"))
within, series = partial(Relation, "∈"), partial(Sum, i, 1, INFINITY)
REALS, BIT = Space("reals"), within(k, Listed(0, 1))
CLASS = within(x[i], Space("integers")) & (x[i] >= 1) & (x[i] <= m)
CLASSES = [*DATA, each(CLASS)]
tally = add(indicator(eq(x[i], j)))


def slope(symbol, body):
    return Derivative(symbol, symbol, body)


def at(value):
    return Density("p", Group(at_value(x, value)), Group())


def tail(start):
    return Extreme("max", i, 2 * start, n, x[i])


def cube(body):
    return add(Sum(j, 1, n, Sum(k, 1, m, body)))


SIGNS = [
    (ne(x**n, 0), *whole(n)),
    (Call("besseli", a, x) >= 0, x > 0),
    (Call("besseli", 1, x) >= 0,),
    (Call("multigamma", 2, a) > 0,),
    (x >= 0, x * y >= 0, y >= 0),
    (x >= 0, x * y >= 0, y >= 0, y <= 0),
    (x * exp(a) >= 1, log(x * exp(a)) >= 0),
    (exp(a) <= x, log(exp(a) / x) <= 0),
    (maximum(largest(x[i]), a) >= n, *DATA),
    (maximum(a, b) ** n + c > 0, a < 0, b < 0, c > 0, *DATA),
    (y > 0, ne(x, 0), *whole(n), eq(y, x**n), eq(x + a + a + a, 3 * a - 2)),
    (log(digamma(x + 1)) >= log(digamma(x)) + log(x), x > 2),
    (log(digamma(x + 1)) >= log(gamma(x)) + log(x), x > 2),
    (x**3 + y >= 0, x - a * x >= c, c >= 0, a <= 1, y >= 0),
]
FACTS = [
    (eq(x, 8), eq(x**3, 8)),
    (eq(a, 0), eq(a * x, 0)),
    (eq(a, 1), eq(a**2, 1 + b**2)),
    (eq(k**2, k), *whole(k), k <= 1),
    (eq(x, 1), within(x, Space("reals", 1))),
    (ne(y, 0), ne(y * add(x[i]), 1)),
    (y > 0, ne(y * p(x), 0)),
    (y > 0, Implies(ne(Named(c, x), 0), y > 0)),
    (x > 0, Not(*whole(x))),
]
MEMBERS = [
    (Not(*whole(x)),),
    (*whole(k), *whole(k + HALF)),
    (*whole(x**n), *DATA, x > 0),
    (*whole((x + y) ** n), *DATA, x > 0, y > 0),
    (*whole(series(ONE)),),
    (within(k, Listed(0, y + 1)), BIT),
    (within(k, Listed(y)), BIT),
    (within(k, y), BIT),
    (within(Listed(0, 1), REALS),),
    (within(each(x[i] > 0), REALS),),
    (eq(x + y, Group(x, y)),),
    (eq(Group(x, y), x + y),),
    (eq(Group(x, y), Group(x, y, z)),),
]
FUNCTIONS = [
    (eq(Over(x, ZERO), x),),
    (eq(2 * a / a, b / b), Implies(ne(a, 0), ne(b, 0)), Implies(ne(b, 0), ne(a, 0))),
    (eq(Power(-2, 20000), -Power(2, 20000)),),
    (eq(x**a, exp(a * log(x))), Implies(ne(a, 0), y > 0)),
    (eq(exp(log(x) ** 2), x), x > 0),
    (eq(log(x**a), a * log(x)), x**a > 0),
    (eq(beta(a, b), gamma(a) * gamma(b) / gamma(a + b)),),
    (eq(gamma(-x), -gamma(x)),),
    (eq(binomial(n, HALF), 1),),
    (eq(indicator(k > 0), 1 - k), BIT),
    (eq(indicator(eq(k, y)), 1 - k), BIT),
    (eq(tanh(PI), 0),),
    (eq(sin(PI + x), 0),),
    (eq(sin(1), PI / 4),),
]
RANGES = [
    (largest(exp(x[i])) > 0,),
    (Extreme("min", i, 1, INFINITY, 1 / i) > 0,),
    (Extreme("max", i, 1, INFINITY, 1 - 1 / i) < 1,),
    (
        tail(i) + tail(k) >= tail(i) + x[k],
        *whole(i, k, n),
        *(2 * i <= k, k <= n, 2 * k <= n),
    ),
    (eq(largest(x[i] + y[i]), largest(x[i])), *DATA),
    (eq(largest(a * x[i]), a * Extreme("min", i, 1, n, x[i])), *DATA),
    (Sum(i, a, b, exp(i)) > 0, a <= b),
    (eq(Sum(i, a, n, 1), n - a + 1), *DATA, a <= n),
    (eq(add(1 / i), 0), *DATA),
    (eq(Sum(i, a, n, x[i]), x[a] + Sum(i, a + 1, n, x[i])), *DATA, a <= n),
    (eq(Sum(i, 1, a + 1, x[i]), Sum(i, 1, a, x[i]) + x[a + 1]), a >= 1),
    (eq(add(x[i]), Sum(i, 1 + HALF, n, x[i])), *DATA, n >= 2),
    (eq(add(x[i]), Sum(i, 1, n - HALF, x[i])), *DATA),
    (eq(add(indicator(i >= k) * x[i]), x[k]), *DATA, *whole(k), k >= 1, k <= n),
    (eq(add(indicator(eq(k, x[i]))), indicator(eq(k, x[k]))), *DATA, *whole(k), k >= 1, k <= n),
    (
        eq(add(indicator(eq(i, x[i]))), indicator(eq(x[i], x[x[i]]))),
        *(*DATA, *whole(x[i]), x[i] >= 1, x[i] <= n),
    ),
    (eq(Sum(j, 1, m, tally), n), *DATA),
    (eq(Sum(j, 1, m, tally**2), n), *CLASSES),
    (eq(Sum(j, 1, m, y[i + j] * tally), add(y[i + x[i]])), *CLASSES),
    (
        eq(Sum(j, 1, m, Sum(i, 1, j, indicator(eq(x[i], j)))), j),
        *(*whole(j), j >= 1, ForEach(i, 1, j, CLASS)),
    ),
    (eq(multiply(x[i] ** y[i]), x[i] ** add(y[i])), each(x[i] >= 0), each(y[i] >= 0)),
    (eq(multiply(indicator(a > x[i])), indicator(Extreme("min", i, 1, n, a) > largest(x[i]))),),
    (eq(cube(x[i + 2 * j + 3 * k]), cube(x[k + 2 * j + 3 * i])),),
    (eq(add(Sum(j, 1, i, x[i + 2 * j])), Sum(k, 1, n, Sum(j, 1, i, x[k + 2 * j]))),),
]
MASSES = [
    (eq(p(x) * Variable("p") / Variable("p"), p(x)),),
    (eq(Variable("p") * p(x) / p(x), Variable("p")),),
    (eq(q(x, y) * p(x) / p(x), q(x, y)),),
    (p(x, y) > 0, over(x, p(x, y)) > 0),
    (p(x) > 0, p(x) + q(x) > 0),
    (p(x, y) > 0, p(x) > 0, p(y) > 0),
    (p(x, y) > 0, Every(Group(at_value(x, x)), eq(p(x, y), c))),
    (at(t) > 0, Every(Group(at_value(x, t)), at(t) > 0)),
    (x[1] * over(x[1], x[1] * p(x[1])) + y > 0, y > 0),
]
SLOPES = [
    (eq(slope(t, abs(t)), 1),),
    (eq(slope(z, Derivative(t, z, t**3)), 0),),
    (eq(slope(z[1], a[z[1]]), indicator(eq(z[1], 1))),),
    (eq(slope(t, series(sin(i**2 * t) / i**2)), series(cos(i**2 * t))),),
    (eq(slope(t, Sum(i, 1, t, t)), Sum(i, 1, t, 1)),),
    (eq(slope(t, multiply(t * a[i])), multiply(a[i])),),
]

W, Z = Variable("W"), Variable("Z")
SHAPES = [*DECLARED, within(W, Space("reals", 2, 2)), within(Z[i], Space("reals", d, d))]
M, regular = Matrix([a, b], [b, t]), ne(det(A), 0)
ARRAYS = [
    (within(u, REALS),),
    (within(A * u, REALS),),
    (A**0 > 0,),
    (eq(A**0, A),),
    (ne(P, A), definite(P)),
    (ne(c * P, 0), definite(P)),
    (ne(c * A, 0), regular),
    (ne(c * A * P, 0), regular, definite(P)),
    (ne(A * B, 0), regular),
    (definite(A), definite(A**-2)),
    (definite(P + Integral(t, 1, 0, 2 * P)), definite(P)),
    (definite(P / A), definite(P)),
    (eq(A / B * B, A),),
    (eq(T(A / B), T(A) / B),),
    (eq((c * P**-1) ** -1, P), definite(P)),
    (eq((P**-1 * A) ** -1, P), definite(P)),
    (eq(det(A - A), 1),),
    (eq(det(A + B), 0), eq(det(A), 0), eq(det(B), 0)),
    (eq(T(diag(A)), diag(A)),),
    (within(tr(u), REALS),),
    (eq(Member(diag(A), j), 1),),
    (eq(Member(add(x[i]), i), add(Member(x[i], i))),),
    (eq(add((T(u) * x[i]) ** 3), add((T(u) * x[i]) ** 2)),),
    (eq(add(tr(A * Z[i]) ** 2), add(tr(A * Z[i] * A * Z[i]))),),
    (eq(add(tr(A * Z[i]) ** 2), add(tr(A * Z[i] * T(Z[i]) * T(A)))),),
    (eq(multiply(T(u) * x[i]), multiply(T(u)) * multiply(x[i])),),
    (eq(A + u, u + A),),
    (eq(exp(A) * exp(B), exp(B) * exp(A)),),
    (eq((1 / A) * (1 / B), (1 / B) * (1 / A)),),
    (eq(sin(A) * sin(B), sin(B) * sin(A)),),
    (eq(Call("besseli", 0, exp(A) * exp(B)), Call("besseli", 0, exp(B) * exp(A))),),
    (exp(A) > 0,),
]
BLOCKS = [
    (eq(Matrix([a, b]), Matrix([a], [b])),),
    (eq(log(2) * M, M),),
    (eq(Id * Matrix([u, v]), Matrix([v, u])),),
    (eq((M**2) ** 3, M), definite(M)),
    (eq(Power(M, HALF.value * 5), M * M),),
    (eq(W * M, M * W),),
    (eq(W * M, W * Matrix([a, b], [c, c])),),
    (eq(Matrix([a]) ** -1 * Matrix([b, c]), Matrix([0, 0])),),
    (eq(det(Matrix([A, B, P], [B, A, P], [P, A, B])), 0),),
    (eq(Matrix([A, 0], [0, R]) ** -1, Matrix([A**-1, 0], [0, R**-1])), definite(R)),
    (eq(tr(Matrix([C, P], [R, H])), tr(Matrix([C, 2 * P], [R, H]))),),
    (eq(tr(Matrix([0, P], [R, 0])), 0),),
    (eq(det(Matrix([a, b], [a, b], [c, t])), 0),),
]
GRADIENTS = [
    (eq(Derivative(u, v, T(u) * u), 2 * u),),
    (eq(slope(u, A * u), T(A)),),
    (eq(slope(u, T(v) * diag(u) * v), 0),),
    (eq(slope(A, det(A)), det(A) * T(A**-1)),),
    (eq(slope(A, tr(A**-1)), -T(A**-1) * T(A**-1)),),
    (eq(slope(A, tr(A**2)), -T(A**2) * T(A**2)), regular),
]


@pytest.fixture(autouse=True)
def without_samples(monkeypatch):
    """A trial at sample values only saves work, so no guard may hide behind it."""
    for module in (decisions, identity):
        monkeypatch.setattr(module, "differ", lambda *_: False)


def is_shown(statement, scope):
    return statement.head == "=" and identical(*statement.args, scope) or holds(statement, scope)


@pytest.mark.parametrize("row", SIGNS + FACTS + MEMBERS + FUNCTIONS + RANGES + MASSES + SLOPES)
def test_what_does_not_follow_of_numbers_is_not_shown(row):
    statement, *facts = row
    assert not is_shown(statement, scope_of(*facts)), row


@pytest.mark.parametrize("row", ARRAYS + BLOCKS + GRADIENTS + SLOPES)
def test_what_does_not_follow_of_arrays_is_not_shown(row):
    statement, *facts = row
    assert not is_shown(statement, Scope.of([*SHAPES, *facts])), row


def test_the_true_neighbours_of_those_are_shown():
    scope = Scope.of([*SHAPES, *DATA, t > 2])
    assert holds(log(gamma(t + 1)) >= log(gamma(t)) + log(t), scope)
    assert identical(exp(tr(A)) * sin(det(B)), sin(det(B)) * exp(tr(A)), scope)
    assert identical(add(a[i]), Sum(i, 1, n - 1, a[i]) + a[n], scope)
    assert identical(tr(Matrix([P, C], [H, R])), tr(P) + tr(R), scope)
    assert identical(tr(Matrix([P, 0], [0, R]) + Matrix([0, C], [H, 0])), tr(P) + tr(R), scope)


@pytest.mark.parametrize("others", [[], [r"w \in \mathbb{R}^d"]])
@pytest.mark.parametrize("point", [mu, ONE])
def test_a_density_is_no_constant_in_a_parameter_of_its_law(point, others):
    problem = read_problem([r"p(x) = 0"], [r"x \sim \mathcal{N}(\mu, 1)", *others])
    density, scope = problem.claims[0].left, Scope.of(problem.assumptions)
    assert not identical(Derivative(mu, point, mu * density), density, scope)


@pytest.mark.parametrize(
    ("module", "limit", "value", "left", "right"),
    [
        (forms, "MAX_PRODUCTS", 9, (a + b) * (c + t) * (j + z), ONE),
        (forms, "MAX_PRODUCTS", 3, ((a + b) * A) * ((c + t) * B), A),
        (forms, "MAX_DEGREE", 2, (a + b) ** 3, ONE),
        (keys, "MAX_LENGTH", 5, sin(a), ONE),
        (words, "MAX_WORDS", 3, (A + B) ** 2, A),
        (words, "MAX_LENGTH", 2, A * B * P, A),
    ],
)
def test_a_term_that_is_too_large_is_refused(monkeypatch, module, limit, value, left, right):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(LimitError):
        identical(left, right, Scope.of(SHAPES))


@pytest.mark.parametrize("steps", [1, 4, 8, 16])
def test_a_question_that_runs_out_of_steps_leaves_the_facts_for_the_next(monkeypatch, steps):
    scope = scope_of(x < y, y < z)
    with monkeypatch.context() as patch, pytest.raises(LimitError):
        patch.setattr(effort, "MAX_STEPS", steps)
        holds(x < z, scope)
    assert holds(x < z, scope)


def test_a_term_that_is_nested_too_deeply_is_refused(monkeypatch):
    def overflow(*_):
        raise RecursionError

    monkeypatch.setattr(decisions, "context_of", overflow)
    with pytest.raises(LimitError, match="nested too deeply"):
        holds(x > 0, scope_of())
