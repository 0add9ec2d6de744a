import random
from contextlib import suppress
from functools import reduce

import numpy
import pytest
from algebra.notation import a, add, b, c, eq, exp, i, k, log, m, mu, n, sigma, tau, u, v, x, y

from bayesteps.algebra import holds, identical, quadratic, simplified, traced
from bayesteps.assumptions import Scope
from bayesteps.errors import ModelError
from bayesteps.terms import (
    ZERO,
    Call,
    Matrix,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Space,
    Times,
    Variable,
)

d = Variable("d")
A, B, C, H, K, P, R, X = map(Variable, "ABCHKPRX")
Id, Ik = Call("identity", d), Call("identity", k)


def T(term):
    return Call("transpose", term)


def det(term):
    return Call("det", term)


def tr(term):
    return Call("trace", term)


def definite(term):
    return Relation("≻", term, ZERO)


SIZES = {(d, d): [A, B, P], (k, d): [H], (k, k): [R], (d, k): [C], (m, d): [X], (k,): [y]}
SIZES |= {(d,): [u, v, mu, x[i]], (): [c]}
DECLARED = [Relation("∈", s, Space("reals", *size)) for size, group in SIZES.items() for s in group]
NOISE = [definite(P), definite(R)]
gain = Named(K, P * T(H) * (H * P * T(H) + R) ** -1)
V = (P**-1 + T(H) * R**-1 * H) ** -1
mean = add(x[i]) / n
joint = Matrix([P, C], [T(C), R])

TWINS = [
    (T(A * B), T(B) * T(A), T(A) * T(B), []),
    ((A + B) ** 2, A * A + A * B + B * A + B * B, A * A + 2 * A * B + B * B, []),
    ((A * B) ** -1, B**-1 * A**-1, A**-1 * B**-1, []),
    (T(u) * A * v, T(v) * T(A) * u, T(v) * A * u, []),
    (u * T(v) * u, T(u) * v * u, T(u) * u * v, []),
    (tr(A * B * P), tr(P * A * B), tr(B * A * P), []),
    (tr(u * T(v) + Id), d + T(u) * v, 1 + T(u) * v, []),
    (det(c * A * T(B)), c**d * det(A) * det(B), c * det(A) * det(B), []),
    (log(det(P**-1)), -log(det(P)), log(det(P)), NOISE),
    (Call("norm", u - v) ** 2, T(u) * u - 2 * T(u) * v + T(v) * v, T(u) * u - T(v) * v, []),
    (V, P - gain * H * P, P + gain * H * P, NOISE),
    (gain, V * T(H) * R**-1, V * T(H), NOISE),
    (
        (Id - gain * H) * P,
        (Id - gain * H) * P * T(Id - gain * H) + gain * R * T(gain),
        (Id - gain * H) * P * T(Id - gain * H),
        NOISE,
    ),
    (u + gain * (y - H * u), V * (P**-1 * u + T(H) * R**-1 * y), V * (u + T(H) * y), NOISE),
    (exp(T(u) * V * v), exp(T(v) * (Id - gain * H) * P * u), exp(T(v) * P * u), NOISE),
    (
        (A + C * R * H) ** -1,
        A**-1 - A**-1 * C * (R**-1 + H * A**-1 * C) ** -1 * H * A**-1,
        A**-1 - A**-1 * C * (R + H * A**-1 * C) ** -1 * H * A**-1,
        [],
    ),
    ((Id + C * H) ** -1 * C, C * (Ik + H * C) ** -1, C, []),
    ((A**-1 + B**-1) ** -1, A * (A + B) ** -1 * B, (A + B) ** -1 * A * B, []),
    (
        (T(X) * X / sigma**2 + Id / tau**2) ** -1 / sigma**2,
        (T(X) * X + sigma**2 / tau**2 * Id) ** -1,
        (T(X) * X + Id / tau**2) ** -1,
        [],
    ),
    (
        (P**-1 + u * T(u) / c) ** -1,
        P - P * u * T(u) * P / (c + T(u) * P * u),
        P - P * u * T(u) * P / c,
        [*NOISE, c > 0],
    ),
    (
        add(T(x[i] - mu) * P * (x[i] - mu)),
        tr(P * add((x[i] - mean) * T(x[i] - mean))) + n * T(mean - mu) * P * (mean - mu),
        tr(P * add((x[i] - mean) * T(x[i] - mean))),
        [*NOISE, n >= 1],
    ),
    (
        T(Matrix([u], [y])) * joint**-1 * Matrix([u], [y]),
        T(u - C * R**-1 * y) * (P - C * R**-1 * T(C)) ** -1 * (u - C * R**-1 * y)
        + T(y) * R**-1 * y,
        T(u) * P**-1 * u + T(y) * R**-1 * y,
        [definite(joint)],
    ),
    (det(R + H * P * T(H)), det(R) * det(P) / det(V), det(R) / det(V), NOISE),
    (tr(X * (T(X) * X) ** -1 * T(X)), d, m, []),
    (add((T(u) * x[i]) ** 2), T(u) * add(x[i] * T(x[i])) * u, (T(u) * add(x[i])) ** 2, []),
    (det(joint), det(R) * det(P - C * R**-1 * T(C)), det(R) * det(P), [definite(joint)]),
    (
        Matrix([a, b], [b, c]) ** -1,
        Matrix([c, -b], [-b, a]) / (a * c - b**2),
        Matrix([a, -b], [-b, c]) / (a * c - b**2),
        [],
    ),
]


def scope_for(claim, *facts):
    return Scope.of([*DECLARED, *facts], claim)


@pytest.mark.parametrize(("left", "right", "wrong", "facts"), TWINS)
def test_an_identity_holds_and_its_twin_does_not(left, right, wrong, facts):
    assert identical(left, right, scope_for(eq(left, right), *facts))
    assert not identical(left, wrong, scope_for(eq(left, wrong), *facts))


def test_an_inverse_cancels_only_if_it_exists():
    assert identical(A * A**-1, Id, scope_for(eq(A * A**-1, Id)))
    assert not identical(A * A**-1, Id, scope_for(eq(A, A), Relation("≠", A, ZERO)))


@pytest.mark.parametrize(
    ("statement", "twin"),
    [
        (definite(H * P * T(H) + R), definite(H * P * T(H))),
        (definite(V), definite(P - V + A)),
        (definite(P + add(x[i] * T(x[i]))), definite(P + add(x[i] * T(u)))),
        (T(u - v) * P * (u - v) >= 0, T(u - v) * P * (u - v) > 0),
        (T(u) * V * u + 1 > 0, T(u) * A * u + 1 > 0),
        (det(V) > 0, det(A) > 0),
    ],
)
def test_definiteness_is_passed_on(statement, twin):
    assert holds(statement, scope_for(eq(A, A), *NOISE))
    assert not holds(twin, scope_for(eq(A, A), *NOISE))


def test_symbols_that_are_used_as_matrices_do_not_commute():
    for left, right, true in [
        (T(A * B), T(B) * T(A), True),
        (T(A * B), T(A) * T(B), False),
        (T(x) * A * y, T(y) * T(A) * x, True),
        (T(x) * A * y, T(y) * A * x, False),
        (tr(A * B * C), tr(B * A * C), False),
    ]:
        assert identical(left, right, Scope.of([], eq(left, right))) is true
    assert not identical(T(A * B), T(B * A), Scope.of([]))


@pytest.mark.parametrize("claim", [eq(H * R, H), eq(u + y, u), eq(A, 1 + A), eq(H, C)])
def test_shapes_that_do_not_match_are_an_error(claim):
    with pytest.raises(ModelError):
        scope_for(claim)


def test_a_quadratic_form_gives_up_its_precision_and_its_potential():
    term = -(T(v - u) * P**-1 * (v - u) + T(y - H * v) * R**-1 * (y - H * v)) / 2
    precision, potential, _ = quadratic(term, v, scope_for(eq(term, 0), *NOISE))
    assert (str(precision), str(potential)) == ("P⁻¹ + Hᵀ R⁻¹ H", "P⁻¹ u + Hᵀ R⁻¹ y")
    assert quadratic(exp(term), v, scope_for(eq(term, 0), *NOISE)) is None


def test_a_matrix_is_taken_out_of_the_traces_that_it_is_in():
    term = log(det(P)) + tr(P) + add(T(x[i]) * P * x[i])
    scope = scope_for(eq(term, 0), *NOISE)
    weight, rest = traced(term, P, scope)
    assert identical(weight, Id + add(x[i] * T(x[i])), scope)
    assert rest == log(det(P))


def test_names_and_common_factors_are_kept_in_a_tidy_vector():
    term = u + gain * y - gain * H * u
    assert str(simplified(term, scope_for(eq(term, u), *NOISE), [gain])) == "u + K (y - H u)"


def random_array(rng, rows, columns, depth):
    def sub(r=rows, c=columns):
        return random_array(rng, r, c, depth - 1)

    if depth == 0:
        pairs = [
            (s, (*size, 1, 1)[:2]) for size, group in SIZES.items() for s in group if not s.args
        ]
        found = [s for s, size in pairs if size == (rows, columns)]
        found += [T(s) for s, size in pairs if size == (columns, rows)]
        return rng.choice(found + [Call("identity", rows)] * (rows == columns != 1))
    inner = rng.choice([d, d, k, 1])
    makers = [lambda: sub() + sub(), lambda: sub() - 2 * sub(), lambda: T(sub(columns, rows))]
    makers += [lambda: Times(sub(c=inner), sub(r=inner))] * 3 + [lambda: Times(sub(1, 1), sub())]
    makers += [lambda: sub() ** -1] * 2 * (rows == columns)
    makers += [lambda: tr(sub(d, d)), lambda: det(sub(k, k))] * (rows == columns == 1)
    return rng.choice(makers)()


def number_of(term, point):
    parts = [] if term.head == "identity" else [number_of(arg, point) for arg in term.args]
    match term:
        case Number(value):
            return numpy.array([[float(value)]])
        case Call("identity", (size,)):
            return numpy.eye(int(point[size].item()))
        case Call(head, _):
            function = {"transpose": numpy.transpose, "trace": numpy.trace, "det": numpy.linalg.det}
            return numpy.atleast_2d(function[head](*parts))
        case Plus():
            return sum(parts)
        case Minus():
            return -parts[0]
        case Over():
            return parts[0] / parts[1]
        case Power() if numpy.linalg.cond(parts[0]) > 1e5 or abs(parts[0]).max() < 1e-5:
            raise numpy.linalg.LinAlgError
        case Power():
            return numpy.linalg.matrix_power(parts[0], int(parts[1].item()))
        case Times():
            pending = []  # a run such as uᵀ v is a number wherever it stands
            for part in parts:
                while pending and pending[-1].shape[1] == part.shape[0] != 1:
                    part = pending.pop() @ part
                if pending and 1 in (part.size, pending[-1].size):
                    part = pending.pop() * part
                pending.append(part)
            return reduce(numpy.matmul, pending)
    return point[term]


def check_tidy_array(seed):
    rng, numbers = random.Random(seed), numpy.random.default_rng(seed)
    term = random_array(rng, *rng.choices([d, k, 1], k=2), 3)
    sizes = {d: 3, k: 2, m: 4}
    point = {symbol: numpy.array([[size]]) for symbol, size in sizes.items()}
    for size, group in SIZES.items():
        point |= {s: numbers.normal(size=[*map(sizes.get, size), 1, 1][:2]) for s in group}
    point |= {s: point[s] @ point[s].T + numpy.eye(len(point[s])) for s in (P, R)}
    with suppress(numpy.linalg.LinAlgError):
        expected = number_of(term, point)
        tidy = simplified(term, scope := scope_for(eq(term, term), *NOISE))
        assert numpy.allclose(number_of(tidy, point), expected, atol=1e-6), (term, tidy)
        return identical(term, tidy, scope)
    return False


def test_random_arrays_keep_their_values_when_tidied():
    assert sum(map(check_tidy_array, range(100))) > 85
