"""Families on the real line."""

from math import exp as float_exp
from math import factorial, prod

from bayesteps.families.family import Family
from bayesteps.families.formulas import about, beta, digamma, gamma, log, positive, power, rising
from bayesteps.terms import HALF, ONE, PI, Call, Law, Number, plus, times
from bayesteps.terms.builders import exp, sqrt


def _above_zero(x, *_):
    return positive(x)


def _odd_factorial(j: int) -> int:
    return prod(range(j - 1, 0, -2))


Normal = Family(
    "Normal",
    ("mean", "variance"),
    discrete=False,
    density=lambda x, m, v: 1 / sqrt(2 * PI * v) * exp(-((x - m) ** 2 / (2 * v))),
    constraints=lambda m, v: positive(v),
    aliases=("N", "Norm", "Gaussian", "Gauss", "MVN"),
    conventions={"sd": lambda sd: sd**2, "precision": lambda precision: 1 / precision},
    moment=lambda k, m, v: about(m, k, lambda j: _odd_factorial(j) * power(v, j // 2)),
    means=lambda x, m, v: {abs(x - m): sqrt(2 * v / PI)},
    cdf=lambda x, m, v: Call("Phi", (x - m) / sqrt(v)),
    summed=lambda n, m, v: Law("Normal", n * m, n * v),
    scipy=lambda stats, m, v: stats.norm(m, v**0.5),
    sharp=True,
)
LogNormal = Family(
    "LogNormal",
    ("mu", "variance"),
    discrete=False,
    density=lambda x, m, v: 1 / (x * sqrt(2 * PI * v)) * exp(-((log(x) - m) ** 2 / (2 * v))),
    support=_above_zero,
    constraints=lambda m, v: positive(v),
    aliases=("Lognormal", "LogN", "LN"),
    conventions={"sd": lambda sd: sd**2},
    moment=lambda k, m, v: exp(k * m + k * k * v / 2),
    means=lambda x, m, v: {log(x): m, log(x) ** 2: m**2 + v},
    cdf=lambda x, m, v: Call("Phi", (log(x) - m) / sqrt(v)),
    scipy=lambda stats, m, v: stats.lognorm(v**0.5, scale=float_exp(m)),
)
StudentT = Family(
    "StudentT",
    ("df", "location", "squared_scale"),
    discrete=False,
    density=lambda x, n, m, v: (
        gamma((n + 1) / 2)
        / (gamma(n / 2) * sqrt(n * PI * v))
        * (1 + (x - m) ** 2 / (n * v)) ** -((n + 1) / 2)
    ),
    constraints=lambda n, m, v: positive(n, v),
    aliases=("Student", "St", "t"),
    moment=lambda k, n, m, v: about(
        m, k, lambda j: _odd_factorial(j) * power(n * v, j // 2) / rising(n - 2, j // 2, -2)
    ),
    has_moment=lambda k, n, m, v: (n > k,),
    scipy=lambda stats, n, m, v: stats.t(n, m, v**0.5),
    sharp=True,
)
Cauchy = Family(
    "Cauchy",
    ("location", "scale"),
    discrete=False,
    density=lambda x, m, s: 1 / (PI * s * (1 + (x - m) ** 2 / s**2)),
    constraints=lambda m, s: positive(s),
    cdf=lambda x, m, s: HALF + Call("arctan", (x - m) / s) / PI,
    summed=lambda n, m, s: Law("Cauchy", n * m, n * s),
    scipy=lambda stats, m, s: stats.cauchy(m, s),
)
Laplace = Family(
    "Laplace",
    ("location", "scale"),
    discrete=False,
    density=lambda x, m, s: 1 / (2 * s) * exp(-(abs(x - m) / s)),
    constraints=lambda m, s: positive(s),
    aliases=("Lap",),
    moment=lambda k, m, s: about(m, k, lambda j: factorial(j) * s**j),
    means=lambda x, m, s: {abs(x - m): s},
    scipy=lambda stats, m, s: stats.laplace(m, s),
    sharp=True,
)
Exponential = Family(
    "Exponential",
    ("rate",),
    discrete=False,
    density=lambda x, r: r * exp(-(r * x)),
    support=_above_zero,
    constraints=positive,
    aliases=("Exp", "Expon", "Expo"),
    moment=lambda k, r: factorial(k) / power(r, k),
    cdf=lambda x, r: 1 - exp(-(r * x)),
    summed=lambda n, r: Law("Gamma", n, r),
    scipy=lambda stats, r: stats.expon(scale=1 / r),
    sharp=True,
)
Gamma = Family(
    "Gamma",
    ("shape", "rate"),
    discrete=False,
    density=lambda x, a, b: b**a / gamma(a) * x ** (a - 1) * exp(-(b * x)),
    support=_above_zero,
    constraints=positive,
    aliases=("Gam", "Ga"),
    conventions={"scale": lambda scale: 1 / scale},
    moment=lambda k, a, b: rising(a, k) / power(b, k),
    means=lambda x, a, b: {log(x): digamma(a) - log(b)},
    summed=lambda n, a, b: Law("Gamma", n * a, b),
    scipy=lambda stats, a, b: stats.gamma(a, scale=1 / b),
    sharp=True,
)
InvGamma = Family(
    "InvGamma",
    ("shape", "scale"),
    discrete=False,
    density=lambda x, a, b: b**a / gamma(a) * x ** (-a - 1) * exp(-(b / x)),
    support=_above_zero,
    constraints=positive,
    aliases=("IG", "InverseGamma", "Inv-Gamma", "InvGam"),
    moment=lambda k, a, b: power(b, k) / rising(a - 1, k, -1),
    has_moment=lambda k, a, b: (a > k,),
    means=lambda x, a, b: {log(x): log(b) - digamma(a)},
    scipy=lambda stats, a, b: stats.invgamma(a, scale=b),
    sharp=True,
)
ChiSquared = Family(
    "ChiSquared",
    ("df",),
    discrete=False,
    density=lambda x, n: x ** (n / 2 - 1) * exp(-(x / 2)) / (2 ** (n / 2) * gamma(n / 2)),
    support=_above_zero,
    constraints=positive,
    aliases=("ChiSquare", "Chi2"),
    moment=lambda k, n: rising(n, k, 2),
    summed=lambda n, df: Law("ChiSquared", n * df),
    scipy=lambda stats, n: stats.chi2(n),
)
Rayleigh = Family(
    "Rayleigh",
    ("sigma",),
    discrete=False,
    density=lambda x, s: x / s**2 * exp(-(x**2 / (2 * s**2))),
    support=_above_zero,
    constraints=positive,
    moment=lambda k, s: power(sqrt(Number(2)) * s, k) * gamma(1 + k * HALF),
    cdf=lambda x, s: 1 - exp(-(x**2 / (2 * s**2))),
    scipy=lambda stats, s: stats.rayleigh(scale=s),
)
Weibull = Family(
    "Weibull",
    ("shape", "scale"),
    discrete=False,
    density=lambda x, a, s: a / s * (x / s) ** (a - 1) * exp(-((x / s) ** a)),
    support=_above_zero,
    constraints=positive,
    moment=lambda k, a, s: power(s, k) * gamma(1 + k / a),
    cdf=lambda x, a, s: 1 - exp(-((x / s) ** a)),
    scipy=lambda stats, a, s: stats.weibull_min(a, scale=s),
)
Lomax = Family(
    "Lomax",
    ("shape", "scale"),
    discrete=False,
    density=lambda x, a, s: a * s**a / (s + x) ** (a + 1),
    support=_above_zero,
    constraints=positive,
    moment=lambda k, a, s: factorial(k) * power(s, k) / rising(a - 1, k, -1),
    has_moment=lambda k, a, s: (a > k,),
    cdf=lambda x, a, s: 1 - (s / (s + x)) ** a,
    scipy=lambda stats, a, s: stats.lomax(a, scale=s),
    sharp=True,
)
Pareto = Family(
    "Pareto",
    ("minimum", "shape"),
    discrete=False,
    density=lambda x, m, a: a * m**a / x ** (a + 1),
    support=lambda x, m, a: (x >= m,),
    constraints=positive,
    aliases=("Pa",),
    moment=lambda k, m, a: a * power(m, k) / (a - k),
    has_moment=lambda k, m, a: (a > k,),
    means=lambda x, m, a: {log(x): log(m) + 1 / a},
    cdf=lambda x, m, a: 1 - (m / x) ** a,
    scipy=lambda stats, m, a: stats.pareto(a, scale=m),
    sharp=True,
)
Uniform = Family(
    "Uniform",
    ("lower", "upper"),
    discrete=False,
    density=lambda x, a, b: 1 / (b - a),
    support=lambda x, a, b: (x >= a, x <= b),
    constraints=lambda a, b: (b > a,),
    aliases=("U", "Unif"),
    moment=lambda k, a, b: (
        plus(*[times(power(a, k - j), power(b, j)) for j in range(k + 1)]) / (k + 1)
    ),
    cdf=lambda x, a, b: (x - a) / (b - a),
    scipy=lambda stats, a, b: stats.uniform(a, b - a),
)
Beta = Family(
    "Beta",
    ("a", "b"),
    discrete=False,
    density=lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / beta(a, b),
    support=lambda x, a, b: (*positive(x), x < ONE),
    constraints=positive,
    aliases=("Be", "Bet"),
    moment=lambda k, a, b: rising(a, k) / rising(a + b, k),
    means=lambda x, a, b: {
        log(x): digamma(a) - digamma(a + b),
        log(1 - x): digamma(b) - digamma(a + b),
    },
    scipy=lambda stats, a, b: stats.beta(a, b),
    sharp=True,
)
VonMises = Family(
    "VonMises",
    ("direction", "concentration"),
    discrete=False,
    density=lambda x, m, c: exp(c * Call("cos", x - m)) / (2 * PI * Call("besseli", 0, c)),
    support=lambda x, m, c: (x >= -PI, x <= PI),
    constraints=lambda m, c: positive(c),
    aliases=("vonMises", "VM", "vM"),
    means=lambda x, m, c: {
        Call(name, x): Call(name, m) * Call("besseli", 1, c) / Call("besseli", 0, c)
        for name in ("cos", "sin")
    },
    scipy=lambda stats, m, c: stats.vonmises(c, m),
)

# Where a kernel fits several families, the first gives it its name.
CONTINUOUS = (
    *(Normal, Beta, Gamma, InvGamma, Exponential, Uniform, Pareto, Lomax, StudentT),
    *(Laplace, LogNormal, Rayleigh, Weibull, VonMises, Cauchy, ChiSquared),
)
