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
        ("E[2 a] = 2 E[a]", FLAT),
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


@pytest.mark.parametrize(
    "wrong, right",
    [
        ("E[X] = 3", "E[X] = 0"),
        (r"\mathrm{Var}(X) > 1", r"\mathrm{Var}(X) \ge 1"),
        ("P(X > 0) = 0.3", "P(X < 1.96) = 0.975"),
    ],
)
def test_a_number_that_the_law_denies_is_bad_input(wrong, right):
    with pytest.raises(ModelError, match="by the laws"):
        prove("E[X^2] = 1", [NORMALS[0], wrong])
    assert prove("E[X^2] = 1", [NORMALS[0], right]).verdict == "proved"


def test_moments_may_fix_a_parameter_but_not_in_two_ways():
    law = r"X \sim N(\mu, 1)"
    assert prove(r"E[X] = \mu", [law, "E[X] = 3", "E[X^2] = 10"]).verdict == "proved"
    with pytest.raises(ModelError):
        prove(r"E[X] = \mu", [law, "E[X] = 3", "E[X^2] = 2"])


@pytest.mark.parametrize("child", [r"Y \mid X \sim N(X, 1)", "Y := X^3"])
def test_an_independence_that_the_laws_deny_proves_nothing(child):
    claim, stated = r"\mathrm{Cov}(X, Y) = 0", r"X \perp Y"
    assert prove(claim, [NORMALS[0], child, stated]).verdict == "undecided"
    assert prove(claim, [*NORMALS, stated]).verdict == "proved"


def test_a_name_for_a_probability_cannot_have_a_law():
    assert "both" in prove(r"y \ge 0", ["y := p(x)", r"y \sim N(0, 1)"]).reason
    assert prove(r"y \ge 0", ["y := p(x)"]).verdict == "proved"


@pytest.mark.parametrize("query", ["E[t]", r"p(t \mid x)", "p(x)", r"\argmax_t p(t \mid x)"])
def test_a_bound_beside_a_law_is_not_taken_for_a_truncation_or_ignored(query):
    model = [r"t \sim N(0, 1)", r"x \mid t \sim N(t, 1)"]
    assert "truncate" in solve(query, [*model, "t > 0"]).reason
    assert solve(query, model).verdict == "proved"


def test_a_bound_that_repeats_the_support_is_harmless():
    assert solve("E[2 t]", [r"t \sim U(0, 1)", "0 < t < 1"]).value == 1


def test_a_bound_on_the_argument_of_a_density_is_said_to_be_about_that_value():
    result = prove("p(x) = e^{-x}/2", [r"x \sim \mathrm{Laplace}(0, 1)", "x > 0"])
    assert result.verdict == "proved"
    assert "one value" in result.to_dict()["readings"][0]


def test_moments_that_clash_prove_nothing():
    assert prove(r"\mathrm{Var}(X) = -8", ["E[X] = 3", "E[X^2] = 1"]).verdict == "undecided"
    assert prove(r"\mathrm{Var}(X) = 1", ["E[X] = 3", "E[X^2] = 10"]).verdict == "proved"


def test_a_moment_that_fails_to_exist_given_a_parent_does_not_exist():
    claim = r"\mathrm{Var}(2 Y) = 4 \mathrm{Var}(Y)"
    heavy, light = (rf"Y \mid X \sim \mathrm{{StudentT}}({nu}, X, 1)" for nu in (2, 5))
    assert prove(claim, [r"X \sim \mathrm{Poisson}(1)", heavy]).verdict == "undecided"
    assert prove(claim, [r"X \sim \mathrm{Poisson}(1)", light]).verdict == "proved"


def test_a_logarithm_has_no_mean_under_a_law_that_reaches_zero():
    jensen = r"E[\log X] \le \log E[X]"
    assert prove(jensen, [r"X \sim \mathrm{Poisson}(2)"]).verdict == "undecided"
    assert prove(jensen, [r"X \sim \mathrm{Gamma}(2, 1)"]).verdict == "proved"


def test_a_moment_that_was_not_worked_out_is_a_condition():
    result = prove("E[2 f(X)] = 2 E[f(X)]", NORMALS[:1])
    assert "E[|f(X)|] < ∞" in map(str, result.conditions)
    assert result.derivation.conditions == result.conditions
    assert not prove("E[2 X] = 2 E[X]", NORMALS[:1]).conditions


@pytest.mark.parametrize("end, verdict", [("1/2", "refuted"), ("2", "proved")])
def test_importance_sampling_needs_a_proposal_that_covers_the_target(end, verdict):
    laws = [r"x \sim U(0, 1)", rf"q(x) = \frac{{1}}{{{end}}}, \quad 0 \le x \le {end}"]
    assert prove(r"E_{q(x)}[\frac{p(x)}{q(x)}] = 1", laws).verdict == verdict


def test_an_integral_that_diverges_is_equal_to_nothing():
    claim = r"\int 2 x p(x) \, dx = 2 \int x p(x) \, dx"
    assert prove(claim, [r"x \sim \mathrm{Cauchy}(0, 1)"]).verdict == "undecided"
    assert prove(claim, [r"x \sim N(1, 1)"]).verdict == "proved"


def test_what_is_assumed_of_any_member_is_not_refuted_of_the_first():
    assert prove(r"E[X_1 + X_2] = 2 \mu", [r"E[X_i] = \mu"]).verdict != "refuted"
    assert prove(r"E[X_1 + X_2] = 2 \mu", [r"E[X_1] = \mu"]).verdict == "refuted"


def test_a_conditional_mean_is_not_taken_for_a_constant():
    claim = r"\sum_y m p(y) = E[X]"
    assert ":=" in prove(claim, [r"m = E[X \mid y]"]).reason
    assert prove(claim, [r"m := E[X \mid y]"]).verdict != "refuted"


def test_a_name_for_a_best_point_is_not_refuted_as_another_variable():
    assert prove(r"p(\hat x) \ge p(x)", [r"\hat x = \argmax_x p(x)"]).verdict != "refuted"


def test_a_refutation_that_needs_capitals_to_be_events_says_so():
    result = prove("P(A, B) = P(A) P(B)", ["P(A, B, C) = P(A) P(B) P(C)"])
    assert result.verdict == "refuted"
    assert "A, B, C are read as events" in result.to_dict()["readings"]


@pytest.mark.parametrize(
    "claim, fact",
    [
        (r"\argmax_n n (3 - n) = 3/2", r"n \in \mathbb{N}"),
        (r"\argmin_{a, b} (a^2 + b^2) = (0, 0)", "a + b = 1"),
    ],
)
def test_what_is_assumed_of_the_unknown_of_a_formula_is_not_passed_over(claim, fact):
    assert prove(claim, [fact]).verdict != "proved"
    assert prove(claim).verdict == "proved"


def test_a_refutation_that_takes_a_whole_apart_from_its_members_says_so():
    assert "apart from" in prove(r"p(x) = p(x_1) p(x_2 \mid x_1)").to_dict()["readings"][0]
    assert not prove(r"p(x \mid x_1) = p(x)").to_dict().get("readings")


def test_a_mean_that_was_not_defined_is_not_refuted_as_a_free_symbol():
    claim, mean = r"\sum_{i=1}^n (x_i - \bar x) = %d", r"\bar x := \frac{1}{n} \sum_{i=1}^n x_i"
    assert prove(claim % 0).verdict != "refuted"
    assert prove(claim % 1, [mean]).verdict == "refuted"


def test_a_spread_in_which_nothing_is_random_is_not_taken_for_zero():
    claim, name = r"\mathrm{Var}(a x) = a \mathrm{Var}(x)", r"x := \mu + \xi"
    assert prove(claim, [name]).verdict == "undecided"
    assert prove(claim, [name, r"\xi \sim N(0, 1)"]).verdict == "refuted"
    assert prove(r"\mathrm{Var}(c) = 0").verdict == "proved"


@pytest.mark.parametrize("claim", [r"H(X \mid X) = 0", "I(X; X) = H(X)"])
def test_a_continuous_variable_has_no_density_given_itself(claim):
    assert prove(claim, NORMALS[:1]).verdict == "undecided"
    assert prove(claim, [r"X \text{ is continuous}"]).verdict != "proved"
    assert prove(claim).verdict == "proved"


def test_the_entropy_of_a_real_vector_may_be_negative():
    assert prove(r"H(x) \ge 0", [r"x \in \mathbb{R}^d"]).verdict != "proved"
    assert prove(r"H(x) \ge 0").verdict == "proved"


@pytest.mark.parametrize("link", [r"X \to Y", r"X \perp Y \mid Z"])
def test_laws_that_may_be_meant_as_marginals_give_no_independence(link):
    assert prove("E[X Y] = 0", [*NORMALS, link]).verdict == "undecided"


def test_an_arrow_that_a_law_lists_is_harmless():
    model = [NORMALS[0], r"Y \mid X \sim N(X, 1)", r"X \to Y"]
    assert prove("E[X Y] = 1", model).verdict == "proved"


def test_a_proportion_keeps_the_indicator_of_what_varies():
    model = [r"x \mid t \sim U(0, t)", r"t \sim \mathrm{Pareto}(1, a)"]
    kernel = r"p(t \mid x) \propto \mathrm{Pareto}(t \mid %s, a + 1)"
    assert prove(kernel % "1", model).verdict != "proved"
    assert prove(kernel % r"\max(1, x)", model).verdict == "proved"
    assert prove(r"p(t \mid x) \propto p(x \mid t) p(t)", model).verdict == "proved"


def test_an_undefined_conditional_does_not_hide_a_division_by_zero():
    claim = r"p(b) = \sum_x \frac{p(b \mid x, w) p(w)}{p(b \mid x)} \frac{p(b, x)}{p(w)}"
    assert prove(claim, [r"w \perp b, x"]).verdict != "refuted"


def test_a_product_of_one_factor_needs_no_induction():
    claim = r"E[\prod_{i=n}^n U_i] = \prod_{i=n}^n E[U_i]"
    assert prove(claim).verdict != "refuted"


@pytest.mark.parametrize(
    "claim, verdict",
    [
        (r"\frac{\Delta y}{\Delta x} = \frac{y}{x}", "undecided"),
        (r"\Delta (x y) = x \Delta y", "undecided"),
        (r"a \Delta t + b \Delta t = (a + b) \Delta t", "proved"),
        (r"a \Delta t + b \Delta t = a b \Delta t", "refuted"),
        (r"\Delta x + \Delta y = (x + y) \Delta", "proved"),
    ],
)
def test_the_delta_of_an_increment_does_not_cancel(claim, verdict):
    assert prove(claim).verdict == verdict
