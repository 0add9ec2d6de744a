"""Each declaration against scipy.stats."""

from fractions import Fraction

import numpy
import pytest
from sympy import Matrix, lambdify

from bayesteps import families
from bayesteps.errors import TermError
from bayesteps.families import CONTINUOUS, DISCRETE, FAMILIES, Gamma, Normal
from bayesteps.terms import Variable, as_term
from bayesteps.terms.conversion import to_sympy

PARAMETERS = {
    "Normal": (0.7, 2.5),
    "LogNormal": (0.3, 0.4),
    "StudentT": (6.5, 1.2, 2.5),
    "Cauchy": (0.5, 1.5),
    "Laplace": (0.6, 1.7),
    "Exponential": (1.6,),
    "Gamma": (2.5, 1.5),
    "InvGamma": (5.5, 2.5),
    "ChiSquared": (5,),
    "Rayleigh": (1.4,),
    "Weibull": (1.8, 2.2),
    "Lomax": (5.5, 2.5),
    "Pareto": (1.5, 5.5),
    "Uniform": (0.5, 2.5),
    "Beta": (2.5, 1.5),
    "VonMises": (0.4, 1.3),
    "Bernoulli": (0.3,),
    "Binomial": (7, 0.3),
    "BetaBinomial": (7, 2.5, 1.5),
    "Poisson": (2.5,),
    "Geometric": (0.3,),
    "NegBinomial": (2.5, 0.4),
    "Hypergeometric": (12, 5, 9),
}
SCALAR = pytest.mark.parametrize("family", CONTINUOUS + DISCRETE, ids=lambda family: family.name)


def exact(number):
    return as_term(Fraction(repr(float(number))))


def setting(family):
    numbers = PARAMETERS[family.name]
    return [exact(number) for number in numbers], family.frozen(*numbers)


def met(conditions):
    return all(
        float(c.left) % 1 == 0 if c.head == "∈" else bool(to_sympy(c).simplify())
        for c in conditions
    )


@SCALAR
def test_the_density_and_the_cdf_are_scipys(family):
    parameters, frozen = setting(family)
    assert met(family.constraints(*parameters))
    for x in frozen.ppf([0.2, 0.5, 0.9]).round(3):
        wanted = frozen.pmf(x) if family.discrete else frozen.pdf(x)
        assert float(family.density(exact(x), *parameters)) == pytest.approx(wanted)
        if family.cdf:
            assert float(family.cdf(exact(x), *parameters)) == pytest.approx(frozen.cdf(x))


@SCALAR
def test_the_support_is_scipys(family):
    parameters, frozen = setting(family)
    lower, upper = (-numpy.pi, numpy.pi) if family is families.VonMises else frozen.support()
    for x in [-4, -1, 0.25, 0.75, 1.25, 2, 3, 5, 6, 7, 8, 40]:
        inside = lower <= x <= upper and not (family.discrete and x % 1)
        assert met(family.support(exact(x), *parameters)) == inside


@SCALAR
def test_the_declared_moments_are_scipys(family):
    parameters, frozen = setting(family)
    for k in (1, 2, 3, 4) if family.moment else ():
        assert met(family.has_moment(k, *parameters))
        assert float(family.moment(k, *parameters)) == pytest.approx(frozen.moment(k), rel=1e-6)
    x = Variable("x")
    for statistic, mean in family.means(x, *parameters).items() if family.means else ():
        function = to_sympy(statistic)
        (symbol,) = function.free_symbols
        wanted = frozen.expect(lambdify(symbol, function))
        assert float(mean) == pytest.approx(wanted, rel=1e-5)
    assert family.moment or family.means or family.name in ("Cauchy",)


@pytest.mark.parametrize(
    "family", [f for f in CONTINUOUS + DISCRETE if f.summed], ids=lambda family: family.name
)
def test_the_law_of_a_sum_is_the_convolution(family):
    parameters, one = setting(family)

    def of(n):
        law = family.summed(as_term(n), *parameters)
        return FAMILIES[law.head].frozen(*map(float, law.args))

    two, three = of(2), of(3)
    mass = "pmf" if family.discrete else "pdf"
    assert getattr(of(1), mass)(1) == pytest.approx(getattr(one, mass)(1))
    limits = {} if family.discrete or one.support()[0] else {"ub": 3}
    found = one.expect(lambda x: getattr(two, mass)(3 - x), **limits)
    assert found == pytest.approx(getattr(three, mass)(3), rel=1e-5)


def test_vector_families_are_scipys():
    p, x, size = Variable("p"), Variable("x"), as_term(3)

    def value(term, **vectors):
        entries = {
            to_sympy(Variable(name)[at + 1]): to_sympy(exact(entry))
            for name, vector in vectors.items()
            for at, entry in enumerate(vector)
        }
        return float(to_sympy(term).doit().subs(entries))

    weights, point, counts = [2.5, 1.5, 3], [0.2, 0.3, 0.5], [1, 0, 3]
    dirichlet, multinomial = FAMILIES["Dirichlet"], FAMILIES["Multinomial"]
    found = value(dirichlet.density(x, p, size), x=point, p=weights)
    assert found == pytest.approx(dirichlet.frozen(weights).pdf(point))
    found = value(multinomial.density(x, as_term(4), p, size), x=counts, p=point)
    assert found == pytest.approx(multinomial.frozen(4, point).pmf(counts))
    found = value(FAMILIES["Categorical"].density(as_term(2), p, size), p=point)
    assert found == pytest.approx(FAMILIES["Categorical"].frozen(point).pmf(2))


def test_a_convention_is_never_silent():
    a, b = Variable("a"), Variable("b")
    assert Gamma(a, scale=b) == Gamma(a, rate=1 / b)
    assert Normal(a, precision=b).args == (a, 1 / b)
    with pytest.raises(TermError, match="variance= or sd="):
        Normal(a, b)
    with pytest.raises(TermError, match="takes the parameters"):
        Gamma(a, rate=b, scale=b)


@pytest.mark.parametrize(
    "family", [families.Wishart, families.InvWishart, families.MultivariateNormal]
)
def test_matrix_families_are_scipys(family):
    first, scale, x, d = Variable("m"), Variable("V"), Variable("x"), as_term(2)
    normal = family is families.MultivariateNormal
    values = {scale: [[2, 0.5], [0.5, 1]], x: [[0.3], [1.2]] if normal else [[1.5, 0.2], [0.2, 3]]}
    values |= {first: [[1], [-1]]} if normal else {}
    shapes = {symbol: (d, d) if len(rows[0]) > 1 else (d,) for symbol, rows in values.items()}
    density = to_sympy(family.density(x, first if normal else as_term(5), scale, d), shapes)
    matrices = {to_sympy(symbol, shapes): Matrix(rows) for symbol, rows in values.items()}
    point = numpy.squeeze(values[x])
    wanted = family.frozen([1, -1] if normal else 5, values[scale]).pdf(point)
    assert float(density.subs(matrices).doit()) == pytest.approx(wanted)
