"""The named families of distributions."""

from bayesteps.families.continuous import (
    CONTINUOUS,
    Beta,
    Cauchy,
    ChiSquared,
    Exponential,
    Gamma,
    InvGamma,
    Laplace,
    LogNormal,
    Lomax,
    Normal,
    Pareto,
    Rayleigh,
    StudentT,
    Uniform,
    VonMises,
    Weibull,
)
from bayesteps.families.discrete import (
    DISCRETE,
    Bernoulli,
    BetaBinomial,
    Binomial,
    Geometric,
    Hypergeometric,
    NegBinomial,
    Poisson,
)
from bayesteps.families.family import Family
from bayesteps.families.multivariate import (
    MULTIVARIATE,
    Categorical,
    Dirichlet,
    InvWishart,
    Multinomial,
    MultivariateNormal,
    Wishart,
)

FAMILIES: dict[str, Family] = {f.name: f for f in (*CONTINUOUS, *DISCRETE, *MULTIVARIATE)}
