"""What a teacher asks for first, and how it reads."""

import sys

import pytest

from bayesteps import BayestepsError, Chapter, TermError, derive, prove, solve

NORMAL, STANDARD = r"X \sim N(\mu, \sigma^2)", r"X \sim N(0, 1)"
EACH = r", \quad i = 1, \dots, n"
VARIANCE = [r"v \sim \mathrm{InvGamma}(a, b)", r"e_i \mid v \sim N(0, v)" + EACH]
VARIANCE += [r"S := \sum_{i=1}^n e_i^2"]


def listed(conditions):
    return list(map(str, conditions))


@pytest.mark.parametrize("detail", ["brief", "full"])
def test_every_export_shows_the_condition_of_an_answer(detail):
    mean = solve("E[X]", r"X \sim \mathrm{InvGamma}(a, b)")
    assert listed(mean.conditions) == listed(mean.derivation.conditions) == ["a > 1"]
    assert mean.to_dict()["conditions"] == ["a > 1"]
    chapters = [Chapter("").show(mean), Chapter("").show(mean, compact=True)]
    for item in (mean.derivation, *chapters, Chapter("").exercise(mean, hide=[2])):
        for source in (item.plain(detail=detail), item.latex(detail=detail), item.markdown()):
            assert source.count("a > 1") == 1
        for source in (item.html(detail=detail), item.mathml(detail=detail)):
            assert "<mi>a</mi><mo>&gt;</mo><mn>1</mn>" in source


def test_a_chapter_keeps_the_range_that_the_author_wrote():
    result = prove(r"|a| = a, \quad a > 0")
    assert "provided that a > 0" in str(Chapter("").show(result))


def test_a_chapter_states_the_law_that_proportional_lines_reach():
    posterior = solve(r"p(v \mid e_{1:n})", VARIANCE)
    chapter = Chapter("").show(posterior, tag=1)
    assert str(chapter).split("Hence")[1].split() == [*str(posterior.claim).split(), "(1)"]
    assert chapter.plain(detail="brief").count(str(posterior.claim)) == 1
    assert "Hence" not in str(Chapter("").show(solve("E[X]", NORMAL)))


def test_dropping_constants_takes_them_from_under_a_root():
    steps = solve(r"p(v \mid e_{1:n})", VARIANCE).derivation.steps
    (step,) = [step for step in steps if step.rule == "drop_constants"]
    assert "π" in str(step.before) and "π" not in str(step.after)


@pytest.mark.parametrize(
    ("law", "claim", "conditions"),
    [
        (r"X \sim \mathrm{Poisson}(l)", "P(X = k) = e^{-l} l^k / k!", ["k ∈ ℤ", "k ≥ 0"]),
        (r"X \sim \mathrm{Geometric}(q)", "P(X = k) = q (1 - q)^k", ["k ∈ ℤ", "k ≥ 0"]),
        (
            r"X \sim \mathrm{Binomial}(n, q)",
            r"P(X = k) = \binom{n}{k} q^k (1 - q)^{n-k}",
            ["k ∈ ℤ", "k ≥ 0", "k ≤ n"],
        ),
        (NORMAL, r"SD[X] = \sigma", ["σ > 0"]),
    ],
)
def test_a_range_that_books_leave_unsaid_is_a_printed_condition(law, claim, conditions):
    result = prove(claim, law)
    assert (result.verdict, listed(result.conditions)) == ("proved", conditions)
    assert prove(claim + r" \cdot 2", law).verdict == "refuted"


def test_a_count_that_the_author_bounds_is_still_whole():
    model = [r"\theta \sim U(0, 1)", r"X \mid \theta \sim \mathrm{Bin}(n, \theta)"]
    result = prove("P(X = k) = 1/(n + 1)", [*model, r"0 \le k \le n"])
    assert (result.verdict, listed(result.conditions)) == ("proved", ["k ∈ ℤ"])
    assert prove("P(X = k) = 1/(n + 2)", [*model, r"0 \le k \le n"]).verdict == "refuted"
    for fraction in ("k = 1/2", "0 < k < 1"):
        assert prove("P(X = k) = 1/(n + 1)", [*model, fraction]).verdict != "proved"


def test_no_range_is_added_against_the_author():
    assert prove(r"SD[X] = \sigma", [NORMAL, r"\sigma < 0"]).verdict == "refuted"
    geometric = [r"X \sim \mathrm{Geometric}(q)", "k < 0"]
    assert prove("P(X = k) = q (1 - q)^k", geometric).verdict != "proved"


def test_what_is_not_modelled_says_what_to_write():
    assert "Z := X + Y" in prove(r"X + Y \sim N(0, 2)", r"X, Y \sim N(0, 1)").reason
    with pytest.raises(TermError, match="as a formula in μ"):
        derive(r"\frac{d}{d\mu} E[X]", NORMAL)


def test_a_stated_law_is_a_distribution_and_a_number_is_not():
    assert solve("p(x)", r"x \sim N(m, 4)").distribution(m=3).stats() == (3, 4)
    with pytest.raises(TermError, match="not the density"):
        solve("P(x = 1)", r"x \sim \mathrm{Poisson}(2)").distribution()


def test_without_scipy_the_error_says_what_to_install(monkeypatch):
    for name in ("scipy", "scipy.stats", "scipy.optimize"):
        monkeypatch.setitem(sys.modules, name, None)
    shape = solve(r"\arg\max_a p(x_{1:n} \mid a)", r"x_i \mid a \sim \mathrm{Gamma}(a, 1)" + EACH)
    for call in (lambda: shape.numerically(x=[2, 3]), solve("p(X)", STANDARD).distribution):
        with pytest.raises(BayestepsError, match="pip install scipy"):
            call()


@pytest.mark.parametrize(
    ("query", "model", "value", "conditions"),
    [
        ("E[e^{tX}]", NORMAL, "exp(t (μ + t σ² / 2))", []),
        ("E[e^{tX^2}]", STANDARD, "1 / √(2 (1/2 - t))", ["t < 1/2"]),
        ("E[e^{tX}]", r"X \sim \mathrm{Exponential}(l)", "l / (l - t)", ["t < l"]),
        (
            r"\arg\max_{m, a} p(x_{1:n} \mid m, a)",
            r"x_i \sim \mathrm{Pareto}(m, a)" + EACH,
            "n / (∑_{i=1}^n log x_i - n log min_{1 ≤ i ≤ n} x_i)",
            ["∑_{i=1}^n log x_i > n log min_{1 ≤ i ≤ n} x_i"],
        ),
        (
            r"\arg\max_{w, v} p(y \mid w, v)",
            [r"X \in \mathbb{R}^{n \times d}", r"w \in \mathbb{R}^d", r"y \mid w \sim N(Xw, v I)"],
            "(y - X (Xᵀ X)⁻¹ Xᵀ y)ᵀ (y - X (Xᵀ X)⁻¹ Xᵀ y) / n",
            ["Xᵀ X ≻ 0", "(y - X (Xᵀ X)⁻¹ Xᵀ y)ᵀ (y - X (Xᵀ X)⁻¹ Xᵀ y) > 0"],
        ),
    ],
)
def test_answers_read_as_a_book_has_them(query, model, value, conditions):
    result = solve(query, model)
    assert value in str(result.claim) and listed(result.conditions) == conditions


def test_a_moment_is_cited_by_its_name():
    last = solve("E[X^2]", r"X \sim \mathrm{Exponential}(l)").derivation.steps[-1]
    assert str(last.reason) == "the known second moment of Exponential(l)"
