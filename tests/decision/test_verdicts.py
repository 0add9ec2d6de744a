import pytest

from bayesteps import ModelError, prove


@pytest.mark.parametrize(
    "claim, assume",
    [
        (r"\min_x p(x) \le p(x)", []),
        (r"\argmin_x p(x) = \argmax_x (1 - p(x))", []),
        (r"\sum_y \min_x p(x,y) \le \min_x p(x)", []),
        (r"\mathbb{E}[X] = 2", ["X = 2"]),
        (r"\mathrm{Var}(X) = 0", ["X = c"]),
    ],
)
def test_a_claim_that_is_true_in_a_usual_reading_is_not_refuted(claim, assume):
    assert prove(claim, assume).verdict != "refuted"


@pytest.mark.parametrize(
    "claim, assume",
    [
        (r"\min_x p(x) \ge p(x)", []),
        (r"\argmin_x p(x) = \argmax_x p(x)", []),
        (r"p(y \mid x) = p(y)", ["x = 2"]),
    ],
)
def test_its_false_twin_is(claim, assume):
    assert prove(claim, assume).verdict == "refuted"


@pytest.mark.parametrize(
    "assume",
    [
        ["p(x) = 0.3", "p(x) = 0.4"],
        ["p(x) = 0.3", "p(x) > 0.5"],
        ["p(x) < 0"],
        ["p(x) = p(x) + 1"],
        ["p(x) = 2 p(x)"],
        ["p(x, y) = 2 p(x) p(y)"],
        [r"\mathrm{Cov}(X, Y) = 1", r"X \perp Y"],
        [r"x \perp y", r"x \not\perp y"],
    ],
)
def test_contradictions_about_densities_are_bad_input(assume):
    with pytest.raises(ModelError):
        prove(assume[0], assume)


def test_statements_about_a_density_that_agree_are_not():
    assert prove("p(x) = 0.3", ["p(x) = 0.3", "p(x) > 0.2", "p(x') = 0.4"]).verdict == "proved"


def test_a_likelihood_ratio_is_no_contradiction():
    ratio = r"p(x \mid y = 1) = 2 p(x \mid y = 0)"
    assert prove(ratio, [ratio]).verdict == "proved"


def test_densities_whose_parameters_clash_are_nowhere_defined():
    with pytest.raises(ModelError, match="nowhere defined"):
        prove(r"0 N(x \mid m, v) + 0 N(x \mid m, -v) + |v| = -v")
