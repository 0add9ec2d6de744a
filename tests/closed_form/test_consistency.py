import pytest

from bayesteps import ModelError, prove, solve

IID = r", \quad i = 1, \dots, n"
COIN = [r"\theta \sim \mathrm{Beta}(2, 2)", r"k \mid \theta \sim \mathrm{Binomial}(10, \theta)"]
COUNTS = [
    r"\theta \sim \mathrm{Gamma}(a, b)",
    r"x_i \mid \theta \sim \mathrm{Poisson}(\theta)" + IID,
]


@pytest.mark.parametrize(
    ("query", "assume", "cause"),
    [
        ("p(x)", [r"x \sim \mathrm{Beta}(-1, 2)"], r"Beta\(-1, 2\) needs"),
        ("p(x)", [r"x \sim \mathrm{Bernoulli}(1.5)"], "needs 1.5 ≤ 1"),
        ("p(x)", [r"x \sim \mathrm{Binomial}(2.5, 0.5)"], "needs"),
        ("p(x)", [r"x \sim \mathcal{N}(0, v)", "v < 0"], "needs v > 0"),
        ("p(x)", [r"x \sim \mathrm{Uniform}(2, 1)"], "needs"),
        (
            "p(x)",
            [r"r \sim \mathcal{N}(0, 1)", r"x \mid r \sim \mathrm{Poisson}(r)"],
            "needs r ≥ 0",
        ),
        (r"p(\theta \mid k)", [*COIN, "k = 11"], "outside the support"),
        (r"p(\theta \mid k)", [*COIN, "k = 2.5"], "outside the support"),
        (r"p(\theta \mid k = 11)", COIN, "outside the support"),
        (r"p(\theta \mid x_{1:n})", [*COUNTS, "x_2 = -1"], "outside the support"),
        (r"\mathbb{E}[x]", [r"p(x) = x, \quad 0 < x < 1"], "its total is 1/2"),
        (r"\mathbb{E}[x]", [r"p(x) = 1/x, \quad x > 1"], "diverges"),
        (
            r"p(\theta \mid x_{1:n})",
            [COUNTS[0], r"p(x_i \mid \theta) = e^{-\theta x_i}, \quad x_i > 0" + IID],
            "not a density",
        ),
    ],
)
def test_bad_input_names_its_statement(query, assume, cause):
    with pytest.raises(ModelError, match=cause):
        solve(query, assume=assume)


def test_a_value_outside_the_support_has_no_mass():
    assert solve("p(k = 11)", assume=COIN).value == 0


def test_a_formula_is_a_printed_hypothesis_unless_its_total_is_derived():
    def conditions(formula):
        law = rf"p(x_i \mid \theta) = {formula}, \quad x_i > 0" + IID
        return solve(r"p(\theta \mid x_{1:n})", assume=[COUNTS[0], law]).conditions

    assert conditions(r"\theta^2 x_i e^{-\theta x_i}") == ()
    nonzero, hypothesis = conditions(r"\theta e^{-\theta x_i} \cos^2(x_i^3)")
    assert "cos x_i³ ≠ 0" in str(nonzero) and "∫" in str(hypothesis)


@pytest.mark.parametrize(
    "law",
    [
        r"p(x) = 2 x^{-3} e^{-x^{-2}}, \quad x > 0",
        r"p(x) = \frac{2^{-x}}{x \log 2}, \quad x \in \{1, 2, \dots\}",
    ],
)
def test_a_density_that_looks_like_a_family_at_bad_parameters_is_no_error(law):
    assert solve("p(x = 1)", assume=[law]).verdict == "proved"


@pytest.mark.parametrize("event", ["x < 0", "-x > 1", "x > 2, x < 1"])
def test_an_impossible_condition_is_refused(event):
    with pytest.raises(ModelError, match="impossible"):
        solve(rf"P(x > 1 \mid {event})", assume=[r"x \sim \mathrm{Exponential}(1)"])


@pytest.mark.parametrize("law", [r"x \sim \mathrm{Binomial}(1, 1/2)", "P(x = 0) = P(x = 1) = 1/2"])
def test_a_mean_has_no_value_where_a_value_with_mass_is_a_pole(law):
    for body in ("1/x", "x^{-1}", r"\log x"):
        assert solve(rf"\mathbb{{E}}[{body}]", assume=[law]).verdict == "undecided"
    assert solve(r"\mathbb{E}[x \log x]", assume=[law]).value == 0
    assert 4 * solve(r"\mathbb{E}[1/(x + 1)]", assume=[law]).value == 3


def test_a_defined_variable_is_no_fixed_value():
    normal = r"X \sim \mathcal{N}(0, 1)"
    assert solve("P(X = Z)", assume=[normal, "Z := 2 X"]).value == 0
    for same in ("X", "|X|"):
        assert prove("P(X = Z) = 0", assume=[normal, f"Z := {same}"]).verdict == "refuted"


def test_a_formula_that_holds_only_below_a_parent_says_so():
    model = [
        r"\theta \sim \mathrm{Pareto}(m, a)",
        r"x \mid \theta \sim \mathrm{Uniform}(0, \theta)",
    ]
    assert prove(r"p(\theta \mid x) \propto \theta^{-a-2}", assume=model).verdict != "proved"
    result = prove(r"p(x \mid \theta) = 1/\theta", assume=model)
    assert (result.verdict, list(map(str, result.conditions))) == ("proved", ["x ≤ θ"])
    assert prove(r"p(\theta) = a m^a \theta^{-a-1}", assume=model).conditions == ()
