"""How derivations read, and what is said when there is no formula."""

import pytest

from bayesteps import (
    Family,
    Gamma,
    distributed,
    exp,
    for_each,
    p,
    parameters,
    prove,
    solve,
    variables,
)

IID = r", \quad i = 1, \dots, n"
COIN = [r"\theta \sim \mathrm{Beta}(a, b)", r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)"]
HALDANE = [r"p(\theta) \propto \frac{1}{\theta (1 - \theta)}, \quad 0 < \theta < 1", COIN[1]]


def lines(result):
    return [(step.rule, f"{step.relation} {step.after}") for step in result.outcome.proof.steps]


def test_a_posterior_goes_the_way_of_a_textbook():
    found = lines(solve(r"p(\theta \mid k)", assume=COIN))
    assert [rule for rule, _ in found] == [
        "bayes",
        "model",
        "drop_constants",
        "collect",
        "recognize",
    ]
    assert found[-2][1] == "= θ^{a+k-1} (1 - θ)^{b+n-k-1}"
    assert found[-1][1] == "∝ Beta(θ | a + k, b + n - k)"


def test_precisions_add_and_the_authors_names_are_used():
    model = [
        r"\mu \sim \mathcal{N}(m, \tau^2)",
        r"x_i \mid \mu \sim \mathcal{N}(\mu, \sigma^2)" + IID,
        r"\bar{x} := \frac{1}{n} \sum_{i=1}^{n} x_i",
    ]
    mean, variance = solve(r"p(\mu \mid x_{1:n})", assume=model).claim.law.args
    assert str(mean) == "(m/τ² + n x̄ / σ²) / (1/τ² + n/σ²)"
    assert str(variance) == "1 / (1/τ² + n/σ²)"


def test_an_improper_prior_gives_the_condition_for_a_proper_posterior():
    found = solve(r"p(\theta \mid k)", assume=HALDANE).claim
    assert str(found.statement) == "θ | k ~ Beta(k, n - k)"
    assert [str(c) for c in found.condition.args] == ["k > 0", "k < n"]
    assert "improper" in solve(r"p(\theta \mid k = 0)", assume=[*HALDANE, "n = 5"]).reason


def test_an_improper_prior_has_no_evidence():
    assert solve("p(k)", assume=[*HALDANE, "0 < k < n"]).verdict == "undecided"


def test_a_kernel_without_a_normalizer_is_given_as_a_proportion():
    model = [
        r"\mu \sim \mathrm{VonMises}(m, c)",
        r"x_i \mid \mu \sim \mathrm{VonMises}(\mu, k)" + IID,
    ]
    result = solve(r"p(\mu \mid x_{1:n})", assume=model)
    assert " ∝ " in str(result.claim)
    assert "no closed form" in str(result.outcome.proof.steps[-1].reason)


@pytest.mark.parametrize(
    ("query", "law"),
    [
        (r"\mathbb{E}[x]", r"\mathrm{Pareto}(1, 1)"),
        (r"\mathbb{E}[x]", r"\mathrm{StudentT}(1, 0, 1)"),
        (r"\mathbb{E}[x]", r"\mathrm{Cauchy}(0, 1)"),
        (r"\mathbb{E}[1/x]", r"\mathrm{Exponential}(2)"),
        (r"\mathbb{E}[e^{3 x}]", r"\mathrm{Gamma}(2, 1)"),
    ],
)
def test_a_divergent_integral_is_reported_as_that(query, law):
    result = solve(query, assume=[rf"x \sim {law}"])
    assert result.verdict == "undecided"
    assert "diverges" in result.reason


def test_a_moment_that_may_not_exist_carries_its_condition():
    model = [r"x \sim \mathrm{Pareto}(m, a)"]
    assert str(solve(r"\mathbb{E}[x]", assume=model).claim.condition) == "a > 1"
    assert prove(r"\mathbb{E}[x] = \frac{a m}{a - 1}", assume=model).verdict != "proved"


def test_an_iterated_mean_is_not_taken_for_a_mean_that_does_not_exist():
    model = [r"v \sim \mathrm{InvGamma}(1/2, 1/2)", r"x \mid v \sim \mathcal{N}(0, v)"]
    assert prove(r"\mathbb{E}[x] = 0", assume=model).verdict != "proved"


def test_a_variable_outside_the_model_may_depend_on_anything():
    claim = r"p(x \mid y) = \frac{1}{\sqrt{2 \pi}} e^{-x^2/2}"
    model = [r"x \sim \mathcal{N}(0, 1)"]
    assert prove(claim, assume=model).verdict != "proved"
    assert prove(claim, assume=[*model, r"y \sim \mathcal{N}(0, 1)"]).verdict == "proved"


def test_a_family_of_the_users_works_as_a_named_one_does():
    hazard = Family(
        "Gompertz",
        ("rate",),
        discrete=False,
        density=lambda x, rate: rate * exp(x - rate * (exp(x) - 1)),
        support=lambda x, rate: (x > 0,),
    )
    (x, theta), (a, b, i, n) = variables("x theta"), parameters("a b i n")
    data = for_each(hazard.states(p(x[i] | theta), theta), i, 1, n)
    result = solve(p(theta | x[1:n]), assume=[distributed(theta, Gamma(a, rate=b)), data])
    assert result.distribution(a=2, b=1, x=[0.5]).mean() == pytest.approx(3 / 1.6487213)
    assert result.conditions == ()


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("P(X = x) = 0", [r"X \text{ is continuous}"]),
        (r"\int_a^b f(x) \, dx = P(a \le X \le b)", [r"a \le b"]),
        (r"P(X > a \mid y) = 1 - P(X \le a \mid y)", [r"X \text{ is continuous}"]),
        (r"P(X \le a) = \int_{-\infty}^a p(x) \, dx", []),
    ],
)
def test_events_of_a_continuous_variable_need_no_law(claim, assume):
    assert prove(claim, assume=assume).verdict == "proved"


def test_a_discrete_variable_may_have_mass_at_a_point():
    assert prove("P(X = x) = 0", assume=[r"X \text{ is discrete}"]).verdict != "proved"


def test_the_ratio_of_two_normals_has_no_mean():
    model = [r"x \sim \mathcal{N}(0, 1)", r"y \sim \mathcal{N}(0, 1)"]
    assert prove(r"\mathbb{E}[x/y] = 0", assume=model).verdict != "proved"
    assert prove(r"\mathbb{E}[x y] = 0", assume=model).verdict == "proved"


def test_a_function_of_a_continuous_variable_may_have_an_atom():
    model = [r"x \sim \mathcal{N}(0, 1)", r"y := \max(x, 0)"]
    assert prove("P(y = 0) = 0", assume=model).verdict != "proved"


def test_a_refuted_answer_comes_with_the_right_one():
    result = prove(r"\theta \mid k \sim \mathrm{Beta}(a + k, b + n)", assume=COIN)
    assert str(result.outcome.correction) == "θ | k ~ Beta(a + k, b + n - k)"


def test_the_kalman_update_names_its_parts_and_takes_one_idea_a_line():
    model = [r"H \in \mathbb{R}^{k \times d}", r"x \sim N(m, P)", r"y \mid x \sim N(H x, R)"]
    model.append(r"K := P H^\top (H P H^\top + R)^{-1}")
    claim = r"x \mid y \sim N(m + K (y - H m), {})"
    assert [line for _, line in lines(prove(claim.format("P - K H P"), assume=model))[-5:]] == [
        "∝ exp(-(1/2) (x - μ)ᵀ V⁻¹ (x - μ))",
        "∝ N(x | μ, V)",
        "= N(x | m + V Hᵀ R⁻¹ (y - H m), V)",
        "= N(x | m + K (y - H m), V)",
        "= N(x | m + K (y - H m), P - K H P)",
    ]
    assert prove(claim.format("P + K H P"), assume=model).verdict == "refuted"


def test_a_count_that_is_at_least_what_was_seen_has_a_shifted_law():
    model = [r"M \sim \mathrm{Poisson}(c)", r"s \mid M \sim \mathrm{Binomial}(M, q)"]
    found = solve(r"p(M \mid s)", assume=[*model, "c > 0", "0 < q < 1"])
    assert ("recognize", "∝ Poisson(M - s | c (1 - q))") in lines(found)


def test_a_constant_that_may_be_zero_is_dropped_under_a_proviso():
    model = [r"r \sim \mathrm{Gamma}(a, b)", r"k_i \mid r \sim \mathrm{Poisson}(t_i r)" + IID]
    claim = solve(r"p(r \mid k_{1:n})", assume=model).claim
    assert "Gamma(a + ∑_{i=1}^n k_i, b + ∑_{i=1}^n t_i)" in str(claim.statement)
    assert str(claim.condition).startswith("t_i > 0")


def test_two_kernels_are_compared_without_a_model():
    claim = r"e^{-a (\mu - x)^2} e^{-b \mu^2} \propto e^{-(a + b) \mu^2 + %s a x \mu}"
    assert prove(claim % 2).verdict == "proved"
    assert prove(claim % 1).verdict == "refuted"


def test_a_covariance_is_taken_given_the_shared_parent():
    model = [r"t \sim N(m, v)", r"x \mid t \sim N(t, r)", r"y \mid t \sim N(t, s)"]
    found = [line for _, line in lines(solve(r"\mathrm{Cov}[x, y]", assume=model))]
    assert (found[1], found[-1]) == ("= E[E[x y | t]] - E[E[x | t]] E[E[y | t]]", "= v")


def test_a_binomial_sum_is_the_normalizer_of_its_law():
    claim = r"\sum_{k=0}^{n} \binom{n}{k} a^k b^{n-k} = (a + b)^{%s}"
    assert prove(claim % "n", assume=["a > 0", "b > 0"]).verdict == "proved"
    assert prove(claim % "n+1", assume=["a > 0", "b > 0"]).verdict == "refuted"
