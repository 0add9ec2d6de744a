"""Short ways to write the terms that the algebra tests use."""

from functools import partial

from bayesteps.assumptions import Assumptions, Scope
from bayesteps.terms import (
    EULER,
    HALF,
    Call,
    Density,
    Extreme,
    ForEach,
    Group,
    Named,
    Power,
    Product,
    Relation,
    Space,
    Sum,
    Total,
    Variable,
    at_value,
)

a, b, c, i, j, k, m, n, t, u, v, x, y, z = map(Variable, "abcijkmntuvxyz")
theta, mu, sigma, tau, kappa = map(Variable, ["theta", "mu", "sigma", "tau", "kappa"])
log, gamma, digamma, factorial, binomial, beta, Phi, indicator, maximum, minimum = (
    partial(Call, head)
    for head in "log gamma digamma factorial binomial beta Phi indicator max min".split()  # noqa: SIM905
)
exp = partial(Power, EULER)
eq, ne = partial(Relation, "="), partial(Relation, "≠")
add, multiply, each = (partial(kind, i, 1, n) for kind in (Sum, Product, ForEach))
largest = partial(Extreme, "max", i, 1, n)


def sqrt(term):
    return Power(term, HALF)


def whole(*terms):
    return [Relation("∈", term, Space("integers")) for term in terms]


def density(head, *targets, given=()):
    sides = [Group(*[at_value(s, s) for s in side]) for side in (targets, given)]
    return Density(head, *sides)


p, q = partial(density, "p"), partial(density, "q")


def over(symbol, body):
    return Total(at_value(symbol, symbol), body, style="sum")


def scope_of(*facts):
    return Scope(Assumptions(), facts)


DATA = [*whole(n), n >= 1]
xbar = Named(Variable("xbar"), add(x[i]) / n)
S = Named(Variable("S"), add((x[i] - xbar) ** 2))
