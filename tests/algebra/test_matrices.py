import pytest
from algebra.notation import a, add, b, c, eq, exp, i, k, log, m, mu, n, sigma, tau, u, v, x, y

from bayesteps.algebra import holds, identical
from bayesteps.assumptions import Scope
from bayesteps.errors import ModelError
from bayesteps.terms import ZERO, Call, Matrix, Named, Relation, Space, Variable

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
SIZES[(d,)] = [u, v, mu, x[i]]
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
