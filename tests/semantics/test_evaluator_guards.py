"""Terms whose value, or want of one, rests on a single check of an evaluator."""

import pytest
from flint import arb, arb_mat, fmpq, fmpq_mat
from problems import problem

from bayesteps import terms
from bayesteps.reading import parse
from bayesteps.semantics import arithmetic as a
from bayesteps.semantics.arithmetic import FUNCTIONS, Pole, Undefined, Unmodelled, Unsure
from bayesteps.semantics.calculus import Edge
from bayesteps.semantics.evaluator import Evaluator
from bayesteps.semantics.gaussian import bell, degree, gaussian_integral
from bayesteps.semantics.quadrature import height, integral, slope
from bayesteps.semantics.series import mean, series
from bayesteps.semantics.unknowns import Functions, Interpretation
from bayesteps.terms import Call, Group, Number, Variable

ZERO, HALF, ONE, TWO, THREE = fmpq(0), fmpq(1, 2), fmpq(1), fmpq(2), fmpq(3)
PI, BLUR = arb.pi(), arb(1, 1e-9)
SQUARE, WIDE, COLUMN = fmpq_mat([[2, 1], [1, 2]]), fmpq_mat([[1, 2]]), fmpq_mat([[1], [2]])
SINGULAR, SKEW = fmpq_mat([[1, 1], [1, 1]]), fmpq_mat([[2, 1], [0, 2]])
INFINITE = float("inf")
x, y = Variable("x"), Variable("y")


def outcome(function, *args):
    """Its value, or exactly why it has none."""
    try:
        return function(*args)
    except Unsure as error:
        return type(error)


@pytest.mark.parametrize(
    ("function", "args", "expected"),
    [
        (a.is_zero, [0], False),
        (a.is_whole, [BLUR], Unsure),
        (a.is_whole, [PI], False),
        (a.whole, [PI], Unsure),
        (a.whole, [HALF], Unsure),
        (a.rational, [arb.pos_inf()], Unsure),
        (a.entry, [ONE, (ONE,)], Unsure),
        (a.entry, [SQUARE, (ONE,)], Unsure),
        (a.entry, [COLUMN, (ZERO,)], Unsure),
        (a.entry, [SQUARE, (ONE, THREE)], Unsure),
        (a.matrix, [[]], Unsure),
        (a.matrix, [[[ONE, TWO], [ONE]]], Unsure),
        (a.blocks, [[[SQUARE, ONE]]], Unsure),
        (a.is_definite, [-SQUARE], False),
        (a.add, [SQUARE, ONE], Unsure),
        (a.subtract, [(ONE,), ONE], Unsure),
        (a.subtract, [ONE, "rain"], Unsure),
        (a.multiply, [SQUARE, PI * 0], arb_mat(2, 2)),
        (a.multiply, [fmpq_mat([[1, 2]]), COLUMN], fmpq(5)),
        (a.multiply, [COLUMN, SQUARE], Unsure),
        (a.reciprocal, [SQUARE], Unsure),
        (a.power, [TWO, SQUARE], Unsure),
        (a.power, [SQUARE, PI], Unsure),
        (a.power, [SKEW, HALF], Unsure),
        (a.power, [fmpq_mat([[1, 0, 0], [0, 1, 0], [0, 0, 1]]), HALF], Unsure),
        (a.power, [SINGULAR, -ONE], Undefined),
        (a.power, [SQUARE, ZERO], Unsure),
        (a.power, [ZERO, -ONE], Pole),
        (a.power, [-ONE, HALF], Undefined),
        (a.differ, [(ONE,), ONE], Unsure),
        (a.differ, [(ONE,), (ONE, TWO)], Unsure),
        (a.agree, [ZERO, SQUARE], False),
        (a.agree, ["rain", ONE], False),
        (a.same, [arb(1), ONE], True),
        (a.same, [BLUR, ONE], Unsure),
        (a.compare, ["≈", ONE, ONE], Unsure),
        (FUNCTIONS["det"], [WIDE], Unsure),
        (FUNCTIONS["diag"], [SQUARE], Unsure),
        (FUNCTIONS["sin"], [SQUARE], Unsure),
        (FUNCTIONS["norm"], [SQUARE], Unsure),
        (FUNCTIONS["gamma"], [arb(3)], arb(2)),
        (FUNCTIONS["gamma"], [-HALF], Unsure),
        (FUNCTIONS["binomial"], [HALF, ONE], HALF),
        (FUNCTIONS["binomial"], [-ONE, -ONE], Unsure),
        (FUNCTIONS["binomial"], [-ONE, TWO], Unsure),
        (FUNCTIONS["identity"], [fmpq(65)], Unsure),
        (FUNCTIONS["max"], [], Undefined),
    ],
)
def test_arithmetic_gives_the_right_value_or_none(function, args, expected):
    assert outcome(function, *args) == expected


POINT = {"x": HALF, "y": -ONE, "n": fmpq(5000), "s": "rain", "v": COLUMN, "S": SQUARE}
POINT |= {("m", 1): ONE, ("m", 2): ONE}
FALSE, TRUE = x < y, y < x
LEFT_TO_SUBCLASSES = [r"p(x)", r"\sum_x p(x)", r"f(x)", r"\int_0^1 x dx"]


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        *[(parse(text), Unmodelled) for text in LEFT_TO_SUBCLASSES],
        (Call("unheard of", x), Unmodelled),
        (Group(x, y) + x, Unmodelled),
        (terms.Member(x, Number(1)), Unmodelled),
        (terms.Member(Number(2) * Variable("v"), Number(2)), fmpq(4)),
        (parse(r"\sum_{i=1}^n i"), Unsure),
        (parse(r"\sum_{i=1}^1 i \log(y)"), Undefined),
        (parse(r"\sum_{i=0}^0 i \log(y)"), ZERO),
        (parse(r"\sum_{i=0}^0 i \log(i / i)"), ZERO),
        (parse(r"\log(1 / (y + 1))"), Undefined),
        (parse(r"\sum_{i=1}^1 \log(y) \frac{1}{y + 1}"), Pole),
        (terms.Not(TRUE), False),
        (terms.Not(FALSE), True),
        (terms.Implies(TRUE, FALSE), False),
        (terms.Implies(FALSE, FALSE), True),
        (parse(r"s \in \mathbb{R}"), False),
        (parse(r"v \in \mathbb{R}"), False),
        (parse(r"y \in \mathbb{N}"), False),
    ],
    ids=str,
)
def test_a_term_has_its_right_value_or_none(term, expected):
    assert outcome(Evaluator(1000).value, term, POINT) == expected


def test_a_zero_weight_excuses_a_factor_only_under_a_sum():
    evaluator, term = Evaluator(), parse(r"(y + 1) \log(y)")
    assert evaluator.function(term, summed=True)(POINT) == 0
    assert outcome(evaluator.value, term, POINT) is Undefined


def test_a_claim_passes_no_test_outside_its_own_range():
    assert outcome(Evaluator().passes, terms.Where(FALSE, FALSE), POINT) is Undefined


def test_only_a_symbol_or_a_member_has_a_key():
    assert outcome(Evaluator().keys, x + y, POINT) is Unmodelled
    twice = terms.Member(terms.Member(x, Number(1)), Number(2))
    assert Evaluator().keys(twice, POINT) == [(("x", 1), 2)]


def density(family, value, *parameters):
    named = [Variable(p) if isinstance(p, str) else Number(p) for p in (value, *parameters)]
    return terms.LawDensity(named[0], terms.Law(family, *named[1:]))


@pytest.mark.parametrize(
    ("term", "functions", "expected"),
    [
        (parse(r"f(x)"), None, Unmodelled),
        (parse(r"f(x)"), Functions(frozenset("f")), Unmodelled),
        (parse(r"f(\pi)"), Functions(), Unsure),
        (parse(r"\int_0^1 f(t) dt"), Functions(), Unmodelled),
        (parse(r"\sum_{i=\infty}^1 2^{-i}"), None, Unsure),
        (parse(r"\int_0^{10^{15} \pi - 10^{15} \pi + 1} t dt"), None, Unsure),
        (parse(r"\int_0^{1 + 10^{12} \pi - 10^{12} \pi} t dt"), None, Unsure),
        (parse(r"\int_0^1 \int_0^1 \mathbb{1}(t + u < 1) dt du"), None, Unsure),
        (parse(r"\frac{\partial}{\partial m_2} \sum_{i=1}^1 m_i"), None, Undefined),
        (density("Uniform", 1, 0, 1), None, Edge),
        (density("Gamma", 1, "v", "v"), None, Unsure),
        (density("Unheard", 1, 1), None, Unmodelled),
        (density("Normal", 1, 1), None, Unmodelled),
        (density("Normal", 1, "s", 1), None, Unsure),
        (density("Normal", 1, 0, "y"), None, Undefined),
        (density("Bernoulli", 1, 2), None, Undefined),
        (density("Normal", 0, "v", "S"), None, Unsure),
        (density("Gamma", "v", "v", "v"), None, Unsure),
    ],
    ids=str,
)
def test_calculus_gives_no_value_that_it_cannot_vouch_for(term, functions, expected):
    evaluator = Interpretation(10_000)
    evaluator.functions = functions
    assert outcome(evaluator.value, term, POINT) is expected


@pytest.mark.parametrize(
    ("text", "normal", "expected"),
    [
        (r"\log p(x)", True, 2),
        (r"\log p(x)", False, INFINITE),
        (r"\log P(Y > x)", True, INFINITE),
        (r"\log P(Y = x^2)", True, INFINITE),
        (r"\log(x p(x))", True, INFINITE),
        (r"1 / x", False, INFINITE),
        (r"\sum_{i=1}^x i", False, INFINITE),
    ],
)
def test_only_a_polynomial_has_a_degree(text, normal, expected):
    assert degree(parse(text), {"x"}, normal) == expected


def test_a_negative_power_is_no_polynomial():
    assert degree(terms.Power(x, Number(-1)), {"x"}) == INFINITE


@pytest.mark.parametrize(
    "text",
    [
        r"\mathcal{N}(y; x^2, 1)",
        r"\mathcal{N}(y; 0, x)",
        r"\mathcal{N}(x^2; 0, 1)",
        r"e^{-x^4}",
        r"x^2 e^{-y^2}",
        r"x^4 e^{-x^2}",
    ],
)
def test_only_a_bell_times_a_cubic_is_integrated_without_quadrature(text):
    assert bell(parse(text), "x") is None


def test_a_bell_upside_down_has_no_integral():
    assert outcome(gaussian_integral, lambda x: arb(x[0] ** 2).exp(), lambda x: ONE, 1) is Unsure


def failing(error, low, high):
    """A curve that has no value between those bounds."""

    def curve(t):
        if low < t < high:
            raise error
        return a.exp(-t)

    return curve


FAR = fmpq(10**40)


@pytest.mark.parametrize(
    ("function", "args", "expected"),
    [
        (height, [lambda t: SQUARE, ONE], None),
        (height, [lambda t: BLUR - 1, ONE], None),
        (slope, [lambda t: SQUARE, ONE], Unsure),
        (slope, [lambda t: (arb(t - 1) * 2**20).atan() * int(10**6 * abs(t - 1) < 1), ONE], Unsure),
        (integral, [failing(Unsure, HALF, FAR), [], ZERO, ONE, 1e-8], Unsure),
        (integral, [failing(Unsure, -FAR, -TWO), [], None, ZERO, 1e-8], Unsure),
        (integral, [failing(Undefined, 0, fmpq(1, 10**12)), [], ZERO, ONE, 1e-8], Undefined),
        (integral, [failing(Undefined, 10**6, 10**7), [], ZERO, None, 1e-8], Undefined),
        (integral, [lambda t: 1 + 1 / (FAR * t) ** 2, [], ZERO, ONE, 1e-8], Unsure),
        (integral, [lambda t: 1 + 1 / (FAR * (1 - t)) ** 2, [], ZERO, ONE, 1e-8], Unsure),
        (
            series,
            [lambda k: a.multiply(SQUARE, a.exp(-k)), [], ZERO, None, 1e-8, lambda k: a.exp(-k)],
            Unsure,
        ),
        (mean, [lambda k: ZERO, lambda k: HALF * (k == 0), [ZERO], 1e-8], Unsure),
    ],
)
def test_a_numerical_rule_gives_up_on_what_it_cannot_bound(function, args, expected):
    assert outcome(function, *args) is expected


def test_an_integral_ignores_marks_beyond_its_limits():
    assert integral(failing(Undefined, 1, 3), [TWO], ZERO, ONE, 1e-8) < 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\sum_{k=0}^\infty \mathbb{1}(k = 100) 2^{100 - k}", 1),
        (r"\int_0^\infty \mathbb{1}(100 < x < 101) dx", 1),
        (r"\mathrm{Gamma}(1; 1, 1) e", 1),
    ],
)
def test_mass_is_found_wherever_it_lies(text, expected):
    assert Interpretation(100_000).value(parse(text), POINT) - arb(expected, 1e-6) in arb(0, 1e-5)


@pytest.mark.parametrize(("rows", "columns"), [(0, 2), (2, 0)])
def test_an_empty_matrix_is_not_drawn(rows, columns):
    term, scope = problem("A", r"A \in \mathbb{R}^{m \times n}")
    evaluator = Interpretation(100)
    evaluator.shapes = scope.shapes
    assert outcome(evaluator.size, term, {"m": fmpq(rows), "n": fmpq(columns)}) is Unsure
