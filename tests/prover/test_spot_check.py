"""The spot check may spare a search, but must never stop one that would succeed."""

import pytest
from fuzz.claims import random_claim
from problems import problem

from bayesteps.prover import spot_check

CHAIN = r"p(x_{1:n}) = p(x_1) \prod_{i=2}^n p(x_i | x_{i-1})"
TWINS = [
    ("p(x, y) = p(x | y) p(y)", "p(x, y) = p(x) p(y)", []),
    ("p(x, y) = p(x) p(y)", "p(x, y) = p(x) p(x)", [r"x \perp y"]),
    (r"p(x | y) \propto p(y | x) p(x)", r"p(x | y) \propto p(y | x)", []),
    (r"\sum_y p(x, y) f(x) = p(x) f(x)", r"\sum_y p(x, y) f(y) = p(x) f(y)", []),
    ("Var[a X] = a^2 Var[X]", "Var[a X] = a Var[X]", []),
    (r"KL(q(x) \| p(x)) \ge 0", r"KL(q(x) \| p(x)) \le 0", []),
    ("P(A | B, C) = P(A, T) / P(T)", "P(A | B) = P(A, T) / P(T)", [r"T := B \cap C"]),
    (r"p(x_n | x_{1:n-1}) = p(x_n | x_{n-1})", r"p(x_{1:n}) = p(x_n)", [CHAIN, r"n \ge 2"]),
]


@pytest.mark.parametrize(("true", "false", "assume"), TWINS)
def test_a_true_claim_passes_and_its_twin_fails(true, false, assume):
    assert not spot_check.fails(*problem(true, *assume))
    assert spot_check.fails(*problem(false, *assume))


@pytest.mark.parametrize("assume", ["p(x) = q(x)", "p(x) = 0.3"])
def test_nothing_fails_where_an_assumption_is_not_met(assume):
    assert not spot_check.fails(*problem(assume, assume))


def test_no_random_identity_fails():
    claims = [claim for claim in map(random_claim, range(150)) if claim.true]
    assert not any(spot_check.fails(*problem(claim.text, *claim.assume)) for claim in claims)
