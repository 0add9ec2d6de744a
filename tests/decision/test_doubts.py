"""Problems whose literal reading is not the author's, each beside a twin that is decided."""

import pytest

from bayesteps import ModelError, prove, solve

NORMALS = [r"X \sim N(0, 1)", r"Y \sim N(0, 1)"]
PAIR = [r"x \mid a \sim N(a, 1)", r"y \mid b \sim N(b, 1)"]
PRECISION = [r"\tau \sim \mathrm{Gamma}(a, b)", r"x \mid \tau \sim N(0, v)"]
FLAT = [r"p(a) \propto 1", r"p(b) \propto 1"]


@pytest.mark.parametrize(
    "link",
    [r"\mathrm{Cov}(X, Y) = \rho", "E[X Y] = 1/2", "Y = X", "Y := -X", r"X \not\perp Y"],
)
def test_a_dependence_beside_separate_laws_is_not_passed_over(link):
    assert solve(r"\mathrm{Var}(X + Y)", [*NORMALS, link]).verdict == "undecided"
    assert prove(r"\mathrm{Var}(X + Y) = 4", [*NORMALS, link]).verdict == "undecided"


def test_a_covariance_that_the_laws_give_is_harmless():
    assert solve(r"\mathrm{Var}(X + Y)", [*NORMALS, r"\mathrm{Cov}(X, Y) = 0"]).value == 2


@pytest.mark.parametrize("tie", ["a + b = 1", r"a \le b"])
def test_a_tie_between_unknowns_is_not_passed_over(tie):
    claim = r"\argmax_{a, b} p(x, y \mid a, b) = (x, y)"
    assert prove(claim, [*PAIR, tie]).verdict == "undecided"
    assert prove(claim, PAIR).verdict == "proved"


@pytest.mark.parametrize(
    "claim, assume, equation",
    [
        (r"\int_0^1 y \, dx = 1/3", [], "y = x^2"),
        (r"\frac{d}{dt} (t u) = 1 - 2t", [], "u = 1 - t"),
        (r"\mathrm{Var}(x + y) = 9", [r"x \sim N(0, 1)"], "y = 2x"),
        (r"\tau \mid x \sim \mathrm{Gamma}(a + 1/2, b + x^2/2)", PRECISION, r"v = 1/\tau"),
    ],
)
def test_an_equation_that_was_meant_as_a_definition_asks_for_one(claim, assume, equation):
    assert ":=" in prove(claim, [*assume, equation]).to_dict()["reason"]
    assert prove(claim, [*assume, equation.replace("=", ":=")]).verdict == "proved"


@pytest.mark.parametrize("claim", [r"\mathrm{Cov}(X, Y) = 0", "E[X - E[X]] = 0"])
def test_the_abstract_rules_need_the_moments_of_a_stated_law(claim):
    heavy, light = (rf"X \sim \mathrm{{StudentT}}({nu}, 0, 1)" for nu in (1, 5))
    assert prove(claim, [heavy, NORMALS[1]]).verdict == "undecided"
    assert prove(claim, [light, NORMALS[1]]).verdict == "proved"


@pytest.mark.parametrize(
    "claim, assume",
    [
        (r"P(a > 0) \le 1", FLAT),
        (r"\int p(x \mid t) \, dx = 1", [r"p(x \mid t) \propto 1"]),
        (r"\int \int p(a, b \mid y) \, da \, db = 1", [*FLAT, r"y \mid a, b \sim N(a + b, 1)"]),
    ],
)
def test_an_improper_density_has_no_total(claim, assume):
    assert prove(claim, assume).verdict == "undecided"


def test_a_proper_posterior_of_an_improper_prior_has_one():
    model = [FLAT[0], r"y \mid a \sim N(a, 1)"]
    assert prove(r"\int p(a \mid y) \, da = 1", model).verdict == "proved"


def test_an_answer_is_not_given_at_a_pole():
    coin = [r"x \sim \mathrm{Bernoulli}(1/2)"]
    assert solve(r"E[\Gamma(x)]", coin).verdict == "undecided"
    assert solve(r"E[\Gamma(x + 1)]", coin).value == 1


def test_a_formula_that_is_negative_somewhere_is_no_density():
    with pytest.raises(ModelError, match="negative"):
        solve("E[x]", [r"p(x) = 6x - 2, \quad 0 < x < 1"])
    assert solve("E[3x]", [r"p(x) = 2x, \quad 0 < x < 1"]).value == 2


@pytest.mark.parametrize(
    "assume",
    [
        r"\pi \sim \mathrm{Dirichlet}(\alpha)",
        r"z \sim \mathrm{Categorical}(\pi)",
        r"\pi_k := p(z = k)",
    ],
)
def test_a_sum_over_probabilities_runs_over_them_all(assume):
    assert prove(r"\sum_{k=1}^K \pi_k = 1", [assume]).verdict == "proved"
    assert prove(r"\sum_{k=1}^K \pi_k = 2", [assume]).verdict != "proved"


@pytest.mark.parametrize("term", ["p(z = k)", "p(x_k)"])
def test_two_limits_are_not_both_the_number_of_values(term):
    assert prove(rf"\sum_{{k=1}}^K {term} = \sum_{{k=1}}^M {term}").verdict == "refuted"
    assert prove(rf"\sum_{{k=1}}^K {term} = 1").verdict == "proved"


def test_a_capital_bound_is_said_to_be_a_constant():
    assert "Y is read as a constant" in prove(r"E[X] \ge Y", [r"X \ge Y"]).to_dict()["readings"]
    assert not prove(r"E[X] \ge c", [r"X \ge c"]).to_dict().get("readings")


@pytest.mark.parametrize("equation", [r"\tau = 1/v", r"\tau v = 1", r"\tau := 1/v"])
def test_a_parameter_that_is_tied_to_a_variable_is_not_held_fixed(equation):
    assert solve(r"p(\tau \mid x)", [*PRECISION, equation]).verdict == "undecided"


def test_an_equation_between_data_and_their_own_parameter_is_an_observation():
    model = [r"t \sim \mathrm{Beta}(a, b)", r"k \mid t \sim \mathrm{Binomial}(n, t)", "k = n"]
    assert prove(r"t \mid k \sim \mathrm{Beta}(a + n, b)", model).verdict == "proved"


@pytest.mark.parametrize("masses", ["p_i := P(X = x_i)", "P(X = x_i) = p_i"])
def test_a_sum_over_named_masses_is_not_refuted_as_partial(masses):
    assert prove(r"E[X] = \sum_{i=1}^n x_i p_i", [masses]).verdict != "refuted"
    assert prove(r"\sum_{i=1}^n P(X = x_i) = 2").verdict == "refuted"
