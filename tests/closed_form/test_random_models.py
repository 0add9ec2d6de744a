"""Random exponential-family models, confirmed by quadrature of densities from scipy and numpy."""

import numpy
import pytest
from scipy import integrate, stats

from bayesteps import solve


def rate_source(x, random):
    """A likelihood in t > 0: its statement, its density, and data."""
    c, k = (int(v) for v in random.integers(1, 4, 2))
    real, whole = random.uniform(0.2, 1.5, 3), random.integers(0, 4, 3)
    choices = [
        (rf"\mathrm{{Poisson}}({c} t)", lambda x, t: stats.poisson.pmf(x, c * t), whole),
        (rf"\mathrm{{Gamma}}({k}, t/{c})", lambda x, t: stats.gamma.pdf(x, k, scale=c / t), real),
        (rf"\mathcal{{N}}({c}, {k}/t)", lambda x, t: stats.norm.pdf(x, c, (k / t) ** 0.5), real),
        (rf"\mathrm{{Laplace}}({c}, 1/t)", lambda x, t: stats.laplace.pdf(x, c, 1 / t), real),
        (
            rf"= {c * k} t {x}^{{{k - 1}}} e^{{-{c} t {x}^{k}}}, \quad {x} > 0",
            lambda x, t: c * k * t * x ** (k - 1) * numpy.exp(-c * t * x**k),
            real,
        ),
        (
            rf"= {c} t \exp({c} {x} - t (e^{{{c} {x}}} - 1)), \quad {x} > 0",
            lambda x, t: c * t * numpy.exp(c * x - t * (numpy.exp(c * x) - 1)),
            real / 3,
        ),
    ]
    return choices[random.integers(len(choices))]


def chance_source(x, random):
    k, whole = int(random.integers(3, 6)), random.integers(0, 4, 3)
    choices = [
        (rf"\mathrm{{Binomial}}({k}, t)", lambda x, t: stats.binom.pmf(x, k, t), whole),
        (rf"\mathrm{{Binomial}}({k}, 1 - t)", lambda x, t: stats.binom.pmf(x, k, 1 - t), whole),
        (rf"\mathrm{{NegBinomial}}({k}, t)", lambda x, t: stats.nbinom.pmf(x, k, t), whole),
        (r"\mathrm{Geometric}(1 - t)", lambda x, t: stats.geom.pmf(x + 1, 1 - t), whole),
    ]
    return choices[random.integers(len(choices))]


def location_source(x, random):
    c, d, v = (int(v) for v in random.integers(1, 4, 3))
    real = random.uniform(0.2, 2.5, 3)
    choices = [
        (
            rf"\mathcal{{N}}({c} t - {d}, {v})",
            lambda x, t: stats.norm.pdf(x, c * t - d, v**0.5),
            real,
        ),
        (
            rf"\mathrm{{LogNormal}}({d} - t, {v})",
            lambda x, t: stats.lognorm.pdf(x, v**0.5, scale=numpy.exp(d - t)),
            real,
        ),
    ]
    return choices[random.integers(len(choices))]


KINDS = [
    (r"\mathrm{Gamma}(a, b)", lambda a, b: stats.gamma(a, scale=1 / b), rate_source, (0, 40)),
    (r"\mathrm{Beta}(a, b)", stats.beta, chance_source, (0, 1)),
    (r"\mathcal{N}(a, b)", lambda a, b: stats.norm(a, b**0.5), location_source, (-12, 16)),
]


@pytest.mark.parametrize("seed", range(18))
def test_the_answers_agree_with_quadrature(seed):
    random = numpy.random.default_rng(seed)
    law, frozen, source, ends = KINDS[seed % len(KINDS)]
    a, b = random.uniform(1.5, 3, 2).round(2)
    model, data, blocks = [rf"t \sim {law}"], {"a": a, "b": b}, []
    grid = numpy.linspace(*ends, 40001)[1:-1]
    joint = frozen(a, b).pdf(grid)
    for name, length in [("x", "n"), ("y", "m")][: random.integers(1, 3)]:
        statement, density, values = source(f"{name}_i", random)
        head = rf"p({name}_i \mid t) " if statement[0] == "=" else rf"{name}_i \mid t \sim "
        model.append(rf"{head}{statement}, \quad i = 1, \dots, {length}")
        blocks.append(f"{name}_{{1:{length}}}")
        data[name] = values
        joint = joint * numpy.prod([density(value, grid) for value in values], axis=0)
    given = ", ".join(blocks)
    evidence = integrate.simpson(joint, x=grid)
    cube = integrate.simpson(grid**3 * joint, x=grid) / evidence

    posterior = solve(rf"p(t \mid {given})", assume=model).distribution(**data)
    assert posterior.pdf(grid) == pytest.approx(joint / evidence, rel=1e-4, abs=1e-9)
    assert float(solve(f"p({given})", assume=model).at(**data)) == pytest.approx(evidence, rel=1e-4)
    moment = solve(rf"\mathbb{{E}}[t^3 \mid {given}]", assume=model)
    assert float(moment.at(**data)) == pytest.approx(cube, rel=1e-4)
