"""Each primitive about stated laws and their totals, beside a false twin."""

import pytest

from bayesteps.assumptions import Scope
from bayesteps.families import Beta, Gamma, Poisson
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus import integrals, supports
from bayesteps.kernel.models import laws, transformations
from bayesteps.reading import read_problem
from bayesteps.terms import ONE, Group, LawDensity, Random, Takes, Variable, equal

x, y, a, b = map(Variable, "xyab")


def posed(claim, *assume):
    problem = read_problem([claim], assume)
    return problem.claims[0], Scope.of(problem.assumptions, *problem.claims)


def term(text):
    return read_problem([text], []).claims[0]


def test_a_normalizer_needs_the_familys_support_and_constraints():
    piece = Group(term(r"\Gamma(a)"), ONE, LawDensity(x, Gamma(a, rate=1)))
    claim = r"\int_{%s}^\infty x^{a-1} e^{-x} \, dx = \Gamma(a)"
    assert integrals.normalizer(*posed(claim % 0, "a > 0"), piece)
    for problem in (posed(claim % 1, "a > 0"), posed(claim % 0), posed(claim % 0 + "+ 1", "a > 0")):
        with pytest.raises(Refusal):
            integrals.normalizer(*problem, piece)


def test_a_substitution_needs_its_jacobian():
    claim = r"\int_0^\infty %s e^{-x^2} \, dx = 1"
    piece = Group(ONE, ONE, LawDensity(x**2, Gamma(1, rate=1)))
    assert integrals.normalizer(*posed(claim % "2 x"), piece)
    with pytest.raises(Refusal):
        integrals.normalizer(*posed(claim % ""), piece)


def test_a_sum_is_not_an_integral_and_may_not_skip_values():
    series = r"\sum_{x=0}^\infty \frac{e^{-1}}{(%s)!} = 1"
    assert integrals.normalizer(*posed(series % "x"), Group(ONE, ONE, LawDensity(x, Poisson(1))))
    with pytest.raises(Refusal):
        piece = Group(ONE / 2, ONE, LawDensity(2 * x, Poisson(1)))
        integrals.normalizer(*posed(series % "2 x"), piece)
    with pytest.raises(Refusal):
        piece = Group(ONE, ONE, LawDensity(x, Beta(1, 1)))
        integrals.normalizer(*posed(r"\sum_{x=0}^1 1 = 1"), piece)


def test_the_fundamental_theorem_does_not_cross_a_pole():
    assert integrals.antiderivative(*posed(r"\int_1^2 x^{-2} \, dx = 1/2"), -1 / x)
    for claim in (r"\int_{-1}^1 x^{-2} \, dx = -2", r"\int_0^1 x^{-2} \, dx = -1"):
        with pytest.raises(Refusal):
            integrals.antiderivative(*posed(claim), -1 / x)


def test_a_limit_at_infinity_needs_its_sign():
    claim, function = r"\int_0^\infty a e^{-a x} \, dx = 1", term("-e^{-a x}")
    assert integrals.antiderivative(*posed(claim, "a > 0"), function)
    with pytest.raises(Refusal):
        integrals.antiderivative(*posed(claim, r"a \ne 0"), function)


def test_continuity_reaches_an_end_only_where_there_is_no_jump():
    whole = (r"k \in \mathbb{N}", r"m \in \mathbb{N}", r"a \ge 0")
    assert supports.formula(*posed("a^{k + m} = a^k a^m", *whole))
    with pytest.raises(Refusal):
        supports.formula(*posed("a^{k - m} a^m = a^k", *whole))


def test_a_law_holds_given_its_parents_but_not_its_children():
    model = (r"x \sim \mathrm{Exponential}(1)", r"y \mid x \sim \mathrm{Exponential}(x)")
    assert laws.model(*posed(r"p(y \mid x) = x e^{-x y}", *model))
    for claim in (r"p(x \mid y) = e^{-x}", "p(y) = x e^{-x y}"):
        with pytest.raises(Refusal):
            laws.model(*posed(claim, *model))


def test_a_weight_is_not_a_density():
    with pytest.raises(Refusal):
        laws.model(*posed("p(x) = x", r"p(x) \propto x, \quad 0 < x < 1"))


def test_a_change_of_variables_needs_every_branch():
    density, scope = posed("p(y)", r"x \sim \mathcal{N}(0, 1)", "y := x^2")
    root, source, image = term(r"\sqrt{y}"), Takes(Random("x"), x), Group(y > 0)
    both = transformations.pulled_back(density, scope, source, image, Group(root, -root))
    assert transformations.transformation(
        equal(density, both), scope, source, image, Group(root, -root)
    )
    for branches in (Group(root), Group(root, -root, root)):
        with pytest.raises(Refusal):
            transformations.pulled_back(density, scope, source, image, branches)
