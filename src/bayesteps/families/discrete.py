"""Families on the whole numbers."""

from math import factorial as whole_factorial

from bayesteps.families.family import Family
from bayesteps.families.formulas import (
    beta,
    choose,
    count,
    from_factorial,
    gamma,
    positive,
    power,
    probability,
    rising,
)
from bayesteps.terms import ONE, ZERO, Call, Law
from bayesteps.terms.builders import exp

Bernoulli = Family(
    "Bernoulli",
    ("p",),
    discrete=True,
    density=lambda x, p: p**x * (1 - p) ** (1 - x),
    support=lambda x, p: count(x, ONE),
    constraints=probability,
    aliases=("Bern", "Ber"),
    moment=lambda k, p: p,
    summed=lambda n, p: Law("Binomial", n, p),
    scipy=lambda stats, p: stats.bernoulli(p),
)
Binomial = Family(
    "Binomial",
    ("n", "p"),
    discrete=True,
    density=lambda x, n, p: choose(n, x) * p**x * (1 - p) ** (n - x),
    support=lambda x, n, p: count(x, n),
    constraints=lambda n, p: count(n) + probability(p),
    aliases=("Bin", "Binom", "Bi"),
    moment=lambda k, n, p: from_factorial(k, lambda j: rising(n, j, -1) * power(p, j)),
    summed=lambda n, m, p: Law("Binomial", n * m, p),
    scipy=lambda stats, n, p: stats.binom(round(n), p),
)
BetaBinomial = Family(
    "BetaBinomial",
    ("n", "a", "b"),
    discrete=True,
    density=lambda x, n, a, b: choose(n, x) * (beta(a + x, b + n - x) / beta(a, b)),
    support=lambda x, n, a, b: count(x, n),
    constraints=lambda n, a, b: count(n) + positive(a, b),
    aliases=("BetaBin", "BetaBinom", "BB", "Beta-Binomial", "Beta-Bin"),
    moment=lambda k, n, a, b: from_factorial(
        k, lambda j: rising(n, j, -1) * rising(a, j) / rising(a + b, j)
    ),
    scipy=lambda stats, n, a, b: stats.betabinom(round(n), a, b),
)
Poisson = Family(
    "Poisson",
    ("rate",),
    discrete=True,
    density=lambda x, r: r**x * exp(-r) / Call("factorial", x),
    support=lambda x, r: count(x),
    constraints=lambda r: (r >= ZERO,),  # a rate may itself be a count
    aliases=("Poiss", "Pois", "Poi", "Po"),
    moment=lambda k, r: from_factorial(k, lambda j: power(r, j)),
    summed=lambda n, r: Law("Poisson", n * r),
    scipy=lambda stats, r: stats.poisson(r),
)
Geometric = Family(
    "Geometric",
    ("p",),
    discrete=True,
    density=lambda x, p: p * (1 - p) ** x,
    support=lambda x, p: count(x),
    constraints=lambda p: (p > ZERO, p <= ONE),
    aliases=("Geom", "Geo"),
    moment=lambda k, p: from_factorial(k, lambda j: whole_factorial(j) * power((1 - p) / p, j)),
    cdf=lambda x, p: 1 - (1 - p) ** (x + 1),
    summed=lambda n, p: Law("NegBinomial", n, p),
    scipy=lambda stats, p: stats.geom(p, loc=-1),
    sharp=True,
)
NegBinomial = Family(
    "NegBinomial",
    ("r", "p"),
    discrete=True,
    density=lambda x, r, p: gamma(r + x) / (gamma(r) * Call("factorial", x)) * p**r * (1 - p) ** x,
    support=lambda x, r, p: count(x),
    constraints=lambda r, p: (r > ZERO, p > ZERO, p <= ONE),
    aliases=("NegBin", "NegativeBinomial", "NB", "NBin", "Neg-Bin", "NegBinom"),
    moment=lambda k, r, p: from_factorial(k, lambda j: rising(r, j) * power((1 - p) / p, j)),
    summed=lambda n, r, p: Law("NegBinomial", n * r, p),
    scipy=lambda stats, r, p: stats.nbinom(r, p),
)
Hypergeometric = Family(
    "Hypergeometric",
    ("population", "successes", "draws"),
    discrete=True,
    density=lambda x, m, s, n: choose(s, x) * choose(m - s, n - x) / choose(m, n),
    support=lambda x, m, s, n: (*count(x, n, s), n - x <= m - s),
    constraints=lambda m, s, n: count(m) + count(s, m) + count(n, m),
    aliases=("Hypergeom", "HyperGeom", "HG"),
    moment=lambda k, m, s, n: from_factorial(
        k, lambda j: rising(n, j, -1) * rising(s, j, -1) / rising(m, j, -1)
    ),
    has_moment=lambda k, m, s, n: (m >= k,),
    scipy=lambda stats, m, s, n: stats.hypergeom(round(m), round(s), round(n)),
)

# Where a kernel fits several families, the first gives it its name.
DISCRETE = (Bernoulli, Binomial, Poisson, Geometric, NegBinomial, BetaBinomial, Hypergeometric)
