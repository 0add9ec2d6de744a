"""The certificates of a best point, each beside the false ones that are refused."""

import pytest
from problems import bare, problem

from bayesteps import parse
from bayesteps.closed_form.estimators.likelihoods import worked_out
from bayesteps.closed_form.evaluation import kernel_of
from bayesteps.closed_form.lines import linked
from bayesteps.kernel import Refusal, structure
from bayesteps.kernel.optima import maximum, objectives
from bayesteps.kernel.optima.objectives import ground
from bayesteps.terms import ONE, ZERO, Call, Group, Listed, Number, Optimum, equal

LINE = r"-\infty", r"\infty"


def certify(claim, *stretches, assume=(), logged=False):
    claim, scope = problem(claim, *assume)
    studied = Call("log", claim.left.body) if logged else claim.left.body
    evidence = [Group(*map(parse, stretch)) for stretch in stretches]
    return maximum.maximum(claim, scope, studied, *evidence)


@pytest.mark.parametrize(
    ("claim", "stretches"),
    [
        (r"\arg\max_x (2 x - x^2) = 1", [(*LINE, "1", "2", "1 - x")]),
        (r"\arg\min_x (x^2 - 2 x) = 1", [(*LINE, "1", "2", "1 - x")]),
        (r"\arg\max_{x \le 0} (2 x - x^2) = 0", [(LINE[0], "0", "1", "2", "1 - x")]),
        (r"\arg\max_{x \le c} (2 x - x^2) = \min(c, 1)", [(LINE[0], "c", "1", "2", "1 - x")]),
        (r"\arg\max_{0 \le x \le 1} x = 1", [("0", "1", "1", "1", "1")]),
        (r"\arg\max_{x > 0} (3 x - x^3) = 1", [("0", LINE[1], "1", "3", "1 - x^2")]),
        (r"\arg\min_x |x| = 0", [(LINE[0], "0", "0", "1", "1"), ("0", LINE[1], "0", "1", "-1")]),
    ],
)
def test_a_single_best_point_is_accepted(claim, stretches):
    assert certify(claim, *stretches).statement == problem(claim)[0]


@pytest.mark.parametrize(
    ("claim", "stretches"),
    [
        # a minimum, with either sign for the weight
        (r"\arg\max_x (x^2 - 2 x) = 1", [(*LINE, "1", "2", "x - 1")]),
        (r"\arg\max_x (x^2 - 2 x) = 1", [(*LINE, "1", "-2", "1 - x")]),
        # a wrong derivative, turn or point
        (r"\arg\max_x (2 x - x^2) = 2", [(*LINE, "2", "2", "2 - x")]),
        (r"\arg\max_x (2 x - x^2) = 2", [(*LINE, "2", "2", "1 - x")]),
        (r"\arg\max_x (2 x - x^2) = 2", [(*LINE, "1", "2", "1 - x")]),
        # a local maximum, and a certificate for only a part of the range
        (r"\arg\max_x (3 x - x^3) = 1", [(*LINE, "1", "3", "1 - x^2")]),
        (r"\arg\max_x (3 x - x^3) = 1", [("0", LINE[1], "1", "3", "1 - x^2")]),
        # a point of inflection
        (r"\arg\max_x (-x^3) = 0", [(*LINE, "0", "3", "-x^2")]),
        # outside the range, at an open end, and at infinity
        (r"\arg\max_{x \le 0} (2 x - x^2) = 1", [(*LINE, "1", "2", "1 - x")]),
        (r"\arg\max_{x \le c} (2 x - x^2) = 1", [(LINE[0], "c", "1", "2", "1 - x")]),
        (r"\arg\max_{x \le c} (2 x - x^2) = c", [(LINE[0], "c", "1", "2", "1 - x")]),
        (r"\arg\max_{0 < x < 1} x = 1", [("0", "1", "1", "1", "1")]),
        (r"\arg\max_x x = \infty", [(*LINE, LINE[1], "1", "1")]),
        # ties
        (r"\arg\max_x (2 x^2 - x^4) = 1", [(*LINE, "1", "4", "x - x^3")]),
        (r"\arg\max_{0 \le x \le 1} (0 x) = 1", [("0", "1", "1", "1", "0")]),
        (r"\arg\max_x (-a x^2) = 0", [(*LINE, "0", "2 a", "-x")]),
        # a jump, a pole, a kink that was passed over, and stretches that leave a gap
        (r"\arg\max_{0 \le x \le 1} (x + 2 \mathbb{I}[x \le 0]) = 1", [("0", "1", "1", "1", "1")]),
        (r"\arg\max_{x \le 1} (-1/x) = 1", [(LINE[0], "1", "1", "1/x^2", "1")]),
        (r"\arg\max_{x \le 1} |x| = 1", [(LINE[0], "1", "1", "1", "1")]),
        (
            r"\arg\min_x (|x| + |x - 1|) = 0",
            [(LINE[0], "0", "0", "2", "1"), ("1", LINE[1], "1", "2", "-1")],
        ),
    ],
)
def test_a_false_certificate_is_refused(claim, stretches):
    problem(claim)
    with pytest.raises(Refusal):
        certify(claim, *stretches)


def test_the_logarithm_may_be_studied_up_to_an_end_where_it_has_no_value():
    stretch = "0", "1", "k/n", r"\frac{1}{x (1 - x)}", "k - n x"
    claim = r"\arg\max_{0 \le x \le 1} x^k (1 - x)^{n - k} = k/n"
    assert certify(claim, stretch, assume=[r"0 \le k \le n", "n > 0"], logged=True)
    with pytest.raises(Refusal):
        certify(claim, stretch, assume=[r"k \le n", "n > 0"], logged=True)


def test_logarithms_are_taken_only_where_they_lose_no_best_point():
    claim = r"\arg\max_{x \ge 0} x^k e^{-x} = \arg\max_{x \ge 0} (k \log x - x)"
    assert objectives.logarithm(*problem(claim, "k > 0"), ONE)
    for assumed, witness in ((r"k \ge 0", ONE), ("k > 0", ZERO)):
        with pytest.raises(Refusal):
            objectives.logarithm(*problem(claim, assumed), witness)


def test_a_factor_is_dropped_only_if_it_is_positive_and_constant():
    def dropped(factor, *assume):
        claim = rf"\arg\max_x {factor} e^{{-x^2}} = \arg\max_x e^{{-x^2}}"
        claim, scope = problem(claim, *assume)
        f = claim.left.body
        same = structure.notation(equal(f, f), ground(scope, claim.left))
        return objectives.rescaled(claim, scope, same, f.args[0], ONE)

    assert dropped("c", "c > 0")
    for false in (("c", r"c \ge 0"), ("e^x",)):
        with pytest.raises(Refusal):
            dropped(*false)


def test_a_density_that_may_differ_at_an_end_says_nothing_of_a_maximum():
    model = r"\theta \sim \mathrm{Pareto}(1, 2)", r"x \mid \theta \sim \mathrm{Uniform}(0, \theta)"
    optimum, scope = problem(r"\arg\max_\theta p(\theta \mid x)", *model)
    inner = ground(scope, optimum)

    def restated(steps):
        other = Optimum("argmax", *optimum.args[:2], steps[-1].after)
        premise = linked(inner, *[step.fact for step in steps])
        return objectives.rescaled(equal(optimum, other), scope, premise, ONE, parse("x + 2"))

    assert restated(worked_out(optimum.body, optimum, inner))
    with pytest.raises(Refusal) as refusal:
        restated(kernel_of(optimum.body, inner))
    assert "may fail at an end" in str(refusal.value.reason)


@pytest.mark.parametrize(("assumed", "true"), [("a > 0", True), ("a < 0", False), ("a = 0", False)])
def test_a_half_line_is_dropped_only_if_its_mirror_image_is_better(assumed, true):
    body = r"(a x - x^2 - 1/x^2)"
    claim, scope = problem(rf"\arg\max_x {body} = \arg\max_{{x > 0}} {body}", assumed)
    if true:
        assert maximum.reflection(claim, scope)
    else:
        with pytest.raises(Refusal):
            maximum.reflection(claim, scope)


def test_listed_values_are_all_compared_and_a_tie_is_refused():
    def compared(claim, *values):
        claim, scope = problem(rf"\arg\max_{{x \in \{{0, 1, 3\}}}} {claim}")
        return maximum.comparison(claim, scope, Listed(*map(Number, values)))

    assert compared("x^2 = 3", 0, 1, 3)
    for false in (("x^2 = 1", 0, 1), ("x^2 = 4", 0, 1, 3), ("x (4 - x) = 3", 0, 1, 3)):
        with pytest.raises(Refusal):
            compared(*false)


def test_a_profile_needs_the_objective_at_the_best_value_of_the_first_unknown():
    def profiled(point, rest, turn, gap):
        claim, scope = problem(rf"\arg\min_{{x, y}} ((x - y)^2 + (y - 1)^2) = {point}")
        whole, (x, y) = claim.left, claim.left.bound
        inner = maximum.restricted_to(whole, (x,), whole.body)
        outer = maximum.restricted_to(whole, (y,), parse(rest))
        stretch = Group(*map(parse, (*LINE, "y", "2", "y - x")))
        first = maximum.maximum(
            equal(inner, y), maximum.candidates(outer, scope), whole.body, stretch
        )
        stretch = Group(*map(parse, (*LINE, turn, "2", gap)))
        second = maximum.maximum(equal(outer, parse(turn)), scope, outer.body, stretch)
        return maximum.profile(claim, scope, first, second)

    assert profiled("(1, 1)", "(y - 1)^2", "1", "1 - y")
    for false in (("(0, 1)", "(y - 1)^2", "1", "1 - y"), ("(0, 0)", "y^2", "0", "-y")):
        with pytest.raises(Refusal):
            profiled(*false)


def test_cases_of_max_and_min_must_all_agree():
    claim = r"\min(\max(x, a), b) = \max(a, \min(x, b))"
    assert maximum.piecewise(*problem(claim, "a < b"))
    with pytest.raises(Refusal):
        maximum.piecewise(*problem(claim))


@pytest.mark.parametrize(
    ("given", "model", "anywhere"),
    [
        ("t", [r"t \sim \mathrm{Exponential}(1)"], True),
        ("t, w, A", [r"w | t \sim N(t, 1)"], True),
        ("t", [r"t \sim \mathrm{Binomial}(2, a)"], False),
        ("t", [r"p(t) = \max(t, 0), \quad -1 < t < \sqrt{2}"], False),
        ("t", [r"t | a \sim \mathrm{Uniform}(0, a)", r"a \sim \mathrm{Beta}(1, 1)"], False),
        ("t, w", [r"w | t \sim \mathrm{Uniform}(0, t)"], False),
        ("t, w", [r"p(w | t) = 𝟙[t < w < t + 1]"], False),
        ("t, w", [r"t \sim N(0, 1)", "w := 2 t"], False),
    ],
)
def test_a_likelihood_is_defined_at_each_value_that_the_model_allows(given, model, anywhere):
    best, scope = problem(rf"\arg\max_t p(y | {given})", *model)
    assert ((best.body.of(best.body.given) > ZERO) in ground(scope, best).facts) == anywhere


def test_a_model_gives_mass_to_a_parameter_but_not_to_the_data():
    claim, scope = bare(r"\arg\max_m p(m | x) p(w | m)", r"m \sim N(0, 1)", r"w | m \sim N(m, 1)")
    masses = [str(fact) for fact in ground(scope, claim).facts if str(fact).startswith("p(")]
    assert masses == ["p(m) > 0"]
