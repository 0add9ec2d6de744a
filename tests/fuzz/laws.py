"""Laws with holes. Many hold only under a side condition, which a random filling may break.

A hole's name gives its kind: K, L, M are numbers that may depend on values; R, S are functions of
the variables; F, G are events; x, y, z are values and X, Y, Z their variables; c is a list of
conditions, and d one without free values; j, k are limits; V, W are terms in the index i.
"""

from fuzz.language import (
    KL,
    Cov,
    E,
    H,
    P,
    Var,
    exp,
    formula,
    independent,
    indicator,
    information,
    log,
    members,
    p,
    parameter,
    product,
    proportional,
    q,
    same_best,
    size,
    sqrt,
    summation,
    symbol,
    total,
    under,
)

a, b, i, n, t = map(parameter, "abint")
one, two = formula(1), formula(2)
LE, GE = r"\le", r"\ge"


def u(*limits):
    return members("u", *limits)


def U(index):
    return members("U", index)


ALGEBRA = [
    lambda K, L: (K * L / K, "=", L),
    lambda K, L, M: (K * L / (K * M), "=", L / M),
    lambda K, L, M: (K / (L / M), "=", K * M / L),
    lambda K, L, M: (K / L + M, "=", (K + L * M) / L),
    lambda K: (K**a * K**b, "=", K ** (a + b)),
    lambda K: ((K**2) ** a, "=", K ** (two * a)),
    lambda K, L: (log(K * L), "=", log(K) + log(L)),
    lambda K, L, M: (M * log(K / L), "=", M * log(K) - M * log(L)),
    lambda K: (log(K**2), "=", two * log(K)),
    lambda K: (exp(log(K)), "=", K),
    lambda K: (sqrt(K**2), "=", K),
    lambda K, L: (size(K * L), "=", K * size(L)),
    lambda K: (log(K), LE, K - 1),
    lambda K, L: (K + L, GE, K),
    lambda K, L: (K * L, GE, 0),
    lambda K: (K**2, ">", 0),
]

SUMS = [
    lambda x, K, L: (total(x, K * L), "=", K * total(x, L)),
    lambda x, K, L: (total(x, K + L), "=", total(x, K) + total(x, L)),
    lambda x, K, L: (total(x, K / L), "=", total(x, K) / L),
    lambda x, y, K, L: (total(x, total(y, K * L)), "=", total(y, L * total(x, K))),
    lambda x, y, K, L: (total(x, total(y, K * L)), "=", total(x, K) * total(y, L)),
    lambda x, K, L: (total(x, K * L / K), "=", total(x, L)),
    lambda x, c, K: (total(x, p(x, c) * K), "=", K),
    lambda x, y, c, K: (total(x, p((x, y), c) * K), "=", p(y, c) * K),
    lambda x, y, c: (total(x, p(y, (x, *c)) * p(x, c)), "=", p(y, c)),
    lambda x, y, c: (total(x, p(y, x) * p(x, c)), "=", p(y, c)),
    lambda x, F, c: (total(x, P(F, (x, *c)) * p(x, c)), "=", P(F, c)),
    lambda x, K: (under(x, q(x), K * p(x) / q(x)), "=", under(x, p(x), K)),
    lambda x, c, K, L: (under(x, p(x, c), K * L), "=", K * under(x, p(x, c), L)),
    lambda x, K: (under(x, q(x), log(K)), LE, log(under(x, q(x), K))),
    lambda x, y: (log(p(y)), GE, under(x, q(x), log(p((x, y)) / q(x)))),
    lambda x, y: (log(p(y)) - KL(x, q(x), p(x, y)), "=", under(x, q(x), log(p((x, y)) / q(x)))),
    lambda x, c: (KL(x, p(x, c), q(x)), GE, 0),
    lambda x, K: (total(x, K), GE, K),
]

PROBABILITIES = [
    lambda x, y, c: (p((x, y), c), "=", p(x, (y, *c)) * p(y, c)),
    lambda x, y, c: (p(x, (y, *c)), "=", p(y, (x, *c)) * p(x, c) / p(y, c)),
    lambda x, y, c: (p(x, (y, *c)), "=", p(x, c)),
    lambda x, F, c: (p(x, (F, *c)), "=", P(F, (x, *c)) * p(x, c) / P(F, c)),
    lambda x, F, c: (p(x, c), "=", p(x, (F, *c)) * P(F, c) + p((x, ~F), c)),
    lambda F, G, c: (P(F | G, c), "=", P(F, c) + P(G, c) - P(F & G, c)),
    lambda F, G, c: (P(F | G, c), "=", P(F, c) + P(G, c)),
    lambda F, G, c: (P((F, G), c), "=", P(F, c) * P(G, c)),
    lambda F, G, c: (P(F, (G, *c)) * P(G, c), "=", P((F, G), c)),
    lambda F, G: (P(F), "=", P(F, G) * P(G) + P(F, ~G) * P(~G)),
    lambda F, G, c: (P(F, c) + P(G, c), "=", 1),
    lambda F, c: (P(F, c) + P(~F, c), "=", 1),
    lambda F, G, c: (P(F, c), LE, P(G, c)),
    lambda F, G: (P(F & G), GE, P(F) + P(G) - 1),
    lambda F, d: (E(indicator(F), d), "=", P(F, d)),
    lambda x, y, c: independent(x, y, c),
]

MOMENTS = [
    lambda R, S, c: (E(a * R + S, c), "=", a * E(R, c) + E(S, c)),
    lambda R, S, c: (E(R * S, c), "=", E(R, c) * E(S, c)),
    lambda R, S: (E(R / S), "=", E(R) / E(S)),
    lambda R, d: (E(R - E(R, d), d), "=", 0),
    lambda R, c: (E(R, c) - E(R, c), "=", 0),
    lambda R, Y: (E(E(R, Y)), "=", E(R)),
    lambda R, Y, d: (E(E(R, Y), d), "=", E(R, d)),
    lambda R, Y, d: (E(E(R, (Y, *d)), d), "=", E(R, d)),
    lambda R, S, Y: (E(R * E(S, Y)), "=", E(R * S)),
    lambda R, c: (E(R, c), "=", E(R)),
    lambda R, F: (E(R), "=", E(R, F) * P(F) + E(R, ~F) * P(~F)),
    lambda R, F: (E(R * indicator(F)), "=", E(R, F) * P(F)),
    lambda R, c: (Var(R, c), "=", E(R**2, c) - E(R, c) ** 2),
    lambda R, c: (Var(a * R + b, c), "=", a**2 * Var(R, c)),
    lambda R, S, c: (Var(R + S, c), "=", Var(R, c) + Var(S, c)),
    lambda R, S, c: (Var(R - S, c), "=", Var(R, c) + Var(S, c) - two * Cov(R, S, c)),
    lambda R, Y: (Var(R), "=", E(Var(R, Y)) + Var(E(R, Y))),
    lambda R, S, c: (Cov(R, S, c), "=", 0),
    lambda R, S, Y: (Cov(R, S), "=", Cov(E(R, Y), S)),
    lambda R, c: (Var(R, c), GE, 0),
    lambda R, c: (Var(R, c), LE, Var(R)),
    lambda R, c: (E(R**2, c), GE, E(R, c) ** 2),
    lambda R: (E(log(R)), LE, log(E(R))),
    lambda R: (E(one / R), GE, one / E(R)),
    lambda R: (E(exp(R)), GE, exp(E(R))),
    lambda R: (size(E(R)), LE, E(size(R))),
    lambda R, S: (E(R + S), GE, E(R)),
]

INFORMATION = [
    lambda R, S, Y: (E(R * S, Y), "=", R * E(S, Y)),
    lambda R, y: (total(y, E(R, y) * p(y)), "=", E(R)),
    lambda x, X, c: (E(X, c), "=", total(x, x * p(x, c))),
    lambda X, Y, Z: (H((X, Y), Z), "=", H(X, Z) + H(Y, (X, Z))),
    lambda X, Y: (H((X, Y)), "=", H(X) + H(Y)),
    lambda X, Y, Z: (H(X, (Y, Z)), LE, H(X, Z)),
    lambda X, Y, Z: (information(X, Y, Z), LE, information(X, Y)),
    lambda X, Y: (information(X, Y), "=", H(Y) - H(Y, X)),
    lambda x, X: (H(X), "=", formula(0) - total(x, p(x) * log(p(x)))),
]

PROPORTIONS = [
    lambda x, K, L: proportional(x, K * L, K),
    lambda x, K, L: proportional(x, K / L, K),
    lambda x, y, K, L: proportional(x, total(y, K * L), total(y, K)),
    lambda x, y, c: proportional(x, p(x, (y, *c)), p(y, (x, *c)) * p(x, c)),
    lambda x, y, c: proportional(x, p(x, (y, *c)), p(y, x) * p(x, c)),
    lambda x, K, L: proportional(x, exp(K + L), exp(K)),
]

OPTIMA = [
    lambda x, K, L: same_best(x, K * L, K),
    lambda x, K, L: same_best(x, K / L, K),
    lambda x, K, L: same_best(x, K + L, K),
    lambda x, K: same_best(x, log(K), K),
    lambda x, K: same_best(x, K**2, K),
    lambda x, K, L: same_best(x, K * L, log(K) + log(L)),
    lambda x, y, c: same_best(x, p(x, (y, *c)), p(y, (x, *c)) * p(x, c)),
    lambda x, y, c: same_best(x, p(x, (y, *c)), p(y, x) * p(x, c)),
]

SEQUENCES = [
    lambda k, c: (p(u(1, k), c), "=", p(u(1), c) * product(i, 2, k, p(u(i), (u(1, i - 1), *c)))),
    lambda k, c: (p(u(1, k), c), "=", p(u(1), c) * product(i, 2, k, p(u(i), (u(i - 1), *c)))),
    lambda j, k, c: (p(u(j, k), c), "=", product(i, j, k, p(u(i), c))),
    lambda j, k, c: (log(p(u(j, k), c)), "=", summation(i, j, k, log(p(u(i), c)))),
    lambda j, k, c: (p(u(j, k), c), "=", p(u(k), (u(j, k - 1), *c)) * p(u(j, k - 1), c)),
    lambda j, k, c: (total(u(k), p(u(j, k), c)), "=", p(u(j, k - 1), c)),
    lambda j, c: (total(u(j), p(u(j + 1), (u(j), *c)) * p(u(j), c)), "=", p(u(j + 1), c)),
    lambda j, k, c: (p(u(k), (u(1, j), *c)), "=", p(u(k), (u(j), *c))),
    lambda j, k, c: independent(u(j), u(k), c),
    lambda j, k: (total(u(j), product(i, 1, k, p(u(i)))), "=", product(i, 1, k, p(u(i))) / p(u(j))),
    lambda k: proportional(symbol("z"), p(symbol("z"), u(1, k)), _naive(symbol("z"), k)),
    lambda j, k, V, W: (summation(i, j, k, V * W), "=", W * summation(i, j, k, V)),
    lambda j, k, V, K: (product(i, j, k, V * K), "=", K ** (k - j + 1) * product(i, j, k, V)),
    lambda j, k, V: (summation(i, 1, k, V), "=", summation(i, 1, j, V) + summation(i, j + 1, k, V)),
    lambda j, k, V: (log(product(i, j, k, V)), "=", summation(i, j, k, log(V))),
    lambda j, k, V: (summation(i, j, k, summation(i, j, k, V)), "=", k * summation(i, j, k, V)),
    lambda j, k, V, W: (product(i, j, k, V / W), "=", product(i, j, k, V) / product(i, j, k, W)),
    lambda j, k, V: (summation(i, j, k, V**2 + 1), ">", 0),
    lambda j, k, c: (E(summation(i, j, k, U(i)), c), "=", summation(i, j, k, E(U(i), c))),
    lambda j, k, c: (E(summation(i, 1, k, U(i)), c), "=", k * E(U(j), c)),
    lambda j, k, c: (E(product(i, j, k, U(i)), c), "=", product(i, j, k, E(U(i), c))),
    lambda j, k, c: (Var(summation(i, j, k, U(i)), c), "=", summation(i, j, k, Var(U(i), c))),
    lambda j, k, c: (E(U(j) * U(k), c), "=", E(U(j), c) * E(U(k), c)),
    lambda j, k, R: (Cov(summation(i, j, k, U(i)), R), "=", summation(i, j, k, Cov(U(i), R))),
    lambda j, k: (Cov(summation(i, 1, k, U(i)), U(j)), "=", Var(U(j))),
]


def _naive(z, k):
    return p(z) * product(i, 1, k, p(u(i), z))
