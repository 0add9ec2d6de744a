"""Answers at random numbers, against numpy and scipy by routes that derive nothing."""

import json
from pathlib import Path

import numpy as np
import pytest
import sympy
from scipy import optimize, stats

from bayesteps import solve
from bayesteps.errors import ModelError, TermError

LINES = Path(__file__).with_name("textbook.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


def answer(name):
    return solve(CASES[name]["query"], assume=CASES[name]["assume"])


@pytest.fixture(params=[1, 2, 3])
def rng(request):
    return np.random.default_rng(request.param)


def definite(rng, size):
    root = rng.normal(size=(size, size))
    return root @ root.T + np.eye(size)


def conditioned(mean, loadings, noise, size, observed):
    """Of mean + loadings e, for e ~ N(0, noise): the first entries given the others."""
    precision = np.linalg.inv(loadings @ noise @ loadings.T)
    covariance = np.linalg.inv(precision[:size, :size])
    return mean[:size] - covariance @ precision[:size, size:] @ (observed - mean[size:]), covariance


def test_a_kalman_step_conditions_the_joint(rng):
    d, k = rng.integers(1, 5, size=2)
    m, u, z = rng.normal(size=d), rng.normal(size=2), rng.normal(size=k)
    f, b, h = rng.normal(size=(d, d)), rng.normal(size=(d, 2)), rng.normal(size=(k, d))
    p, q, r = definite(rng, d), definite(rng, d), definite(rng, k)
    loadings = np.block([[f, np.eye(d), np.zeros((d, k))], [h @ f, h, np.eye(k)]])
    noise = np.zeros((2 * d + k, 2 * d + k))
    noise[:d, :d], noise[d : 2 * d, d : 2 * d], noise[2 * d :, 2 * d :] = p, q, r
    ahead = f @ m + b @ u
    mean, covariance = conditioned(np.r_[ahead, h @ ahead], loadings, noise, d, z)
    found = answer("kalman-step").distribution(m=m, P=p, F=f, Q=q, B=b, u=u, H=h, R=r, z=z)
    assert np.allclose(found.mean, mean)
    assert np.allclose(found.cov, covariance)


def test_evidence_is_prior_times_likelihood_over_posterior(rng):
    x, y, w = rng.normal(size=(5, 3)), rng.normal(size=5), rng.normal(size=3)
    data = {"X": x, "y": y, "sigma": 0.7, "tau": 1.3}
    joint = stats.norm(0, 1.3).logpdf(w).sum() + stats.norm(x @ w, 0.7).logpdf(y).sum()
    posterior = answer("regression-posterior").distribution(**data).logpdf(w)
    assert np.log(float(answer("regression-evidence").at(**data))) == pytest.approx(
        joint - posterior
    )


def test_an_inverse_wishart_posterior_is_proportional_to_the_joint(rng):
    x, mu, psi = rng.normal(size=(6, 3)), rng.normal(size=3), definite(rng, 3)
    found = answer("inverse-wishart").distribution(x=x, mu=mu, Psi=psi, nu=4.5)
    gaps = [
        stats.invwishart(4.5, psi).logpdf(sigma)
        + stats.multivariate_normal(mu, sigma).logpdf(x).sum()
        - found.logpdf(sigma)
        for sigma in (definite(rng, 3) for _ in range(3))
    ]
    assert np.ptp(gaps) < 1e-9


def test_the_evidence_of_categories_is_an_urn(rng):
    alpha, draws = rng.uniform(0.5, 3, size=4), rng.integers(1, 5, size=7)
    urn, chance = alpha.copy(), 1.0
    for draw in draws:
        chance *= urn[draw - 1] / urn.sum()
        urn[draw - 1] += 1
    assert float(answer("dirichlet-evidence").at(alpha=alpha, x=draws)) == pytest.approx(chance)


def test_generalized_least_squares_is_where_a_search_ends(rng):
    x, y, sigma = rng.normal(size=(6, 2)), rng.normal(size=6), definite(rng, 6)
    best = optimize.minimize(lambda w: -stats.multivariate_normal(x @ w, sigma).logpdf(y), [0, 0])
    found = answer("generalized-least-squares").at(X=x, y=y, Sigma=sigma)
    assert np.allclose(np.array(found, dtype=float).ravel(), best.x, atol=1e-4)


def test_the_divergence_is_a_sample_average(rng):
    a, b, one, other = rng.normal(size=2), rng.normal(size=2), definite(rng, 2), definite(rng, 2)
    q, p = stats.multivariate_normal(a, one), stats.multivariate_normal(b, other)
    draws = q.rvs(100_000, random_state=rng)
    found = float(answer("gaussian-divergence").at(a=a, b=b, A=one, B=other))
    assert found == pytest.approx(np.mean(q.logpdf(draws) - p.logpdf(draws)), rel=0.03, abs=0.01)


def test_a_value_is_a_sympy_matrix_expression():
    d, m, penalty = sympy.symbols("d m lambda")
    x, y = sympy.MatrixSymbol("X", m, d), sympy.MatrixSymbol("y", m, 1)
    assert answer("ridge-loss").value == (x.T * x + penalty * sympy.Identity(d)).inv() * x.T * y


def test_a_density_in_sympy_agrees_with_scipy(rng):
    m, h, p, r = rng.normal(size=2), rng.normal(size=(2, 2)), definite(rng, 2), definite(rng, 2)
    value = answer("pair-marginal").value.subs(dict.fromkeys(sympy.symbols("d k"), 2))
    data = {"m": m, "H": h, "P": p, "R": r, "y": np.ones(2)}
    matrices = {s: sympy.ImmutableMatrix(data[s.name]) for s in value.atoms(sympy.MatrixSymbol)}
    wanted = stats.multivariate_normal(h @ m, h @ p @ h.T + r).pdf(np.ones(2))
    assert float(value.xreplace(matrices).doit()) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"m": [0, 0, 0]}, ModelError, "values where the model has d"),
        ({"P": [[1, 2], [2, 1]]}, ModelError, "P ≻ 0"),
        ({"P": [1, 1]}, TermError, "d × d"),
        ({"G": 1}, TermError, "no symbol"),
    ],
)
def test_data_must_fit_the_model(change, error, words):
    data = {"m": [0, 0], "P": np.eye(2), "H": [[1, 0]], "R": [[1]]}
    with pytest.raises(error, match=words):
        answer("pair-marginal").distribution(**data | change)
