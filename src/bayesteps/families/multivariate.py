"""Families whose values or parameters are vectors or matrices. Formulas take the dimension last."""

from collections.abc import Callable
from functools import partial

from bayesteps.families.family import Family
from bayesteps.families.formulas import count, gamma
from bayesteps.terms import (
    HALF,
    ONE,
    PI,
    ZERO,
    Call,
    Counted,
    ForEach,
    Member,
    Product,
    Relation,
    Sum,
    Term,
    Variable,
    equal,
)
from bayesteps.terms.builders import exp

det, trace, transpose = partial(Call, "det"), partial(Call, "trace"), partial(Call, "transpose")


def _over(kind: type[Counted], size: Term, body: Callable[..., Term], *vectors: Term) -> Term:
    """A sum, product or statement over the entries of the vectors."""
    taken = size.symbols.union(*[vector.symbols for vector in vectors])
    names = (Variable(letter + "'" * primes) for primes in range(len(taken) + 1) for letter in "jl")
    index = next(name for name in names if name not in taken)
    return kind(index, ONE, size, body(*[Member(vector, index) for vector in vectors]))


def _total(vector: Term, size: Term) -> Term:
    return _over(Sum, size, lambda entry: entry, vector)


def simplex(vector: Term, size: Term, sign: str = "≥") -> tuple[Term, ...]:
    signs = _over(ForEach, size, lambda entry: Relation(sign, entry, ZERO), vector)
    return signs, equal(_total(vector, size), ONE)


def definite(matrix: Term) -> Term:
    return Relation("≻", matrix, ZERO)


def _scatter(p: Term) -> Term:
    """The covariance of one draw from those proportions."""
    return Call("diag", p) - p * transpose(p)


def _wishart_normalizer(n: Term, d: Term) -> Term:
    return 2 ** (n * d / 2) * Call("multigamma", d, n / 2)


# Authors write N for both; the shapes of the parameters tell this one from the scalar family.
MultivariateNormal = Family(
    "Normal",
    ("mean", "covariance"),
    discrete=False,
    density=lambda x, m, v, d: (
        (2 * PI) ** -(d / 2) * det(v) ** -HALF * exp(-(HALF * transpose(x - m) * v**-1 * (x - m)))
    ),
    constraints=lambda m, v, d: (definite(v),),
    means=lambda x, m, v, d: {x: m},
    covariance=lambda m, v, d: v,
    scipy=lambda stats, m, v: stats.multivariate_normal(m, v),
    multivariate=True,
)
Categorical = Family(
    "Categorical",
    ("p",),
    discrete=True,
    density=lambda x, p, size: Member(p, x),
    support=lambda x, p, size: (*count(x, size), x >= ONE),
    constraints=simplex,
    aliases=("Cat", "Discrete"),
    scipy=lambda stats, p: stats.rv_discrete(values=(range(1, len(p) + 1), p)),
    multivariate=True,
)
Multinomial = Family(
    "Multinomial",
    ("n", "p"),
    discrete=True,
    density=lambda x, n, p, size: (
        Call("factorial", n) * _over(Product, size, lambda c, q: q**c / Call("factorial", c), x, p)
    ),
    support=lambda x, n, p, size: (
        *[_over(ForEach, size, lambda c, at=at: count(c)[at], x) for at in range(2)],
        equal(_total(x, size), n),
    ),
    constraints=lambda n, p, size: count(n) + simplex(p, size),
    aliases=("Mult", "Multi", "Mu", "Multinom"),
    means=lambda x, n, p, size: {x: n * p},
    covariance=lambda n, p, size: n * _scatter(p),
    scipy=lambda stats, n, p: stats.multinomial(round(n), p),
    multivariate=True,
)
Dirichlet = Family(
    "Dirichlet",
    ("alpha",),
    discrete=False,
    density=lambda x, a, size: (
        gamma(_total(a, size))
        / _over(Product, size, gamma, a)
        * _over(Product, size, lambda q, c: q ** (c - 1), x, a)
    ),
    support=lambda x, a, size: simplex(x, size, ">"),
    constraints=lambda a, size: (_over(ForEach, size, lambda entry: entry > ZERO, a),),
    aliases=("Dir",),
    means=lambda x, a, size: {x: a / _total(a, size)},
    covariance=lambda a, size: _scatter(a / _total(a, size)) / (_total(a, size) + 1),
    scipy=lambda stats, a: stats.dirichlet(a),
    multivariate=True,
)
Wishart = Family(
    "Wishart",
    ("df", "scale"),
    discrete=False,
    density=lambda x, n, v, d: (
        det(x) ** ((n - d - 1) / 2)
        * exp(-(HALF * trace(v**-1 * x)))
        / (_wishart_normalizer(n, d) * det(v) ** (n / 2))
    ),
    support=lambda x, n, v, d: (definite(x),),
    constraints=lambda n, v, d: (n > d - 1, definite(v)),
    aliases=("W", "Wi"),
    means=lambda x, n, v, d: {x: n * v},
    scipy=lambda stats, n, v: stats.wishart(n, v),
    multivariate=True,
)
InvWishart = Family(
    "InvWishart",
    ("df", "scale"),
    discrete=False,
    density=lambda x, n, v, d: (
        det(v) ** (n / 2)
        * det(x) ** -((n + d + 1) / 2)
        * exp(-(HALF * trace(v * x**-1)))
        / _wishart_normalizer(n, d)
    ),
    support=Wishart.support,
    constraints=Wishart.constraints,
    aliases=("IW", "InverseWishart", "Inv-Wishart"),
    means=lambda x, n, v, d: {x: v / (n - d - 1)},
    has_moment=lambda k, n, v, d: (n > d + 2 * k - 1,),
    scipy=lambda stats, n, v: stats.invwishart(n, v),
    multivariate=True,
)

MULTIVARIATE = (Categorical, Multinomial, Dirichlet, Wishart, InvWishart)
