"""Terms whose value, or want of one, rests on a single check of an evaluator."""

import pytest
from flint import arb, arb_mat, fmpq, fmpq_mat
from problems import problem

from bayesteps import terms
from bayesteps.assumptions import Scope
from bayesteps.reading import parse
from bayesteps.semantics import arithmetic as a
from bayesteps.semantics.arithmetic import FUNCTIONS, Pole, Undefined, Unmodelled, Unsure
from bayesteps.semantics.calculus import Edge
from bayesteps.semantics.evaluator import Evaluator
from bayesteps.semantics.gaussian import bell, degree, gaussian_integral
from bayesteps.semantics.quadrature import height, integral, landmarks, plot, slope
from bayesteps.semantics.ranges import within_ranges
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
        (terms.Derivative(terms.Block(Variable("m"), 1, 2), x, x), None, Unmodelled),
        (
            parse(r"\int_0^\infty \int_0^1 \max(0, t - u - 50) \max(0, 51 - t + u) du dt"),
            None,
            Unsure,
        ),
        (
            parse(r"\int_0^\infty \sum_{j=0}^\infty 2^{-j} \max(0, 1 - |t - 50 - 2^{-j}|) dt"),
            None,
            Unsure,
        ),
        (terms.Integral(x, 0, 1, density("Unheard", "x", 1)), None, Unmodelled),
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
        (integral, [lambda t: a.exp(-t) * (1 + (t > 1)), [], ZERO, THREE, 1e-8], Unsure),
        (integral, [lambda t: t**8 * failing(Unsure, 0, HALF**7)(t), [], ZERO, ONE, 1e-8], Unsure),
        (integral, [lambda t: ONE * (t == HALF), [], ZERO, ONE, 1e-8], Unsure),
        (integral, [lambda t: a.exp(-((10**12 * (t - HALF)) ** 2)), [], ZERO, ONE, 1e-3], Unsure),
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
        (r"\mathcal{N}(0; 0, 1) \sqrt{2 \pi}", 1),
        (r"\sum_{k=-\infty}^\infty e^{-k^2}", 1.7726372),  # the integral is 1.7724539
        (r"\sum_{k=0}^\infty \mathbb{1}(k = 100)", 1),
        (r"\int_0^3 \sum_{i=1}^2 \mathbb{1}(i - 1 < t < i) dt", 2),
        (r"\int_0^1 2 t \sum_{j=0}^\infty \mathbb{1}(j = 1) dt", 1),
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


def test_a_law_of_vectors_keeps_its_own_density():
    point = POINT | {"w": COLUMN / 3}
    assert a.agree(Interpretation(1000).value(density("Dirichlet", "w", "v"), point), fmpq(4, 3))


def test_a_series_of_vectors_is_summed_entry_by_entry():
    total = Interpretation(10_000).value(parse(r"\sum_{k=1}^\infty 2^{-k} v"), POINT)
    assert a.agree(total, COLUMN)


@pytest.mark.parametrize(
    ("top", "expected"), [(x < 3, 3), (2 * x < 5, 3), (2 * x <= 5, Unsure)], ids=str
)
def test_a_sum_over_a_support_needs_all_its_mass_on_the_integers(top, expected):
    along = Interpretation(10_000).along
    assert outcome(along, "x", terms.ONE, {}, True, None, None, (x >= 0, top)) == expected


def test_a_point_is_plotted_once_so_that_a_turn_there_shows():
    assert plot(abs, [-ONE, ZERO, ONE], [(ZERO, ZERO)]) == [(-1, 1), (0, 0), (1, 1)]


def test_marks_that_differ_by_rounding_are_one():
    assert landmarks([lambda t: t - 3, lambda t: t - 3 - HALF**60]) == [0, 3]


def test_two_coarse_rules_that_agree_do_not_settle_an_integral():
    def peaked(t):
        return 1 + 10**4 * a.exp(-((100 * t - 60) ** 2))

    assert integral(peaked, [], ZERO, ONE, 1e-4).overlaps(1 + 100 * PI.sqrt())


@pytest.mark.parametrize(
    ("curve", "marks", "last", "bound", "expected"),
    [
        (lambda k: ONE, [fmpq(10)], THREE, None, 4),
        (lambda k: ONE * (k == 2), [], fmpq(6), None, 1),
        (lambda k: ZERO, [], FAR, lambda k: ZERO, 0),
        (lambda k: ONE * (k == 5), [], fmpq(20), lambda k: ONE, 1),
        (
            lambda k: a.exp(-99 * k * k) + a.exp(-((k - 150) ** 2) / 9),
            [],
            None,
            None,
            1 + 3 * PI.sqrt(),
        ),
        (lambda k: a.power(HALF, k - 5) if k > 4 else ONE * (k == 0), [], None, None, 3),
    ],
    ids=[
        "mark beyond",
        "short stretch",
        "off a bound",
        "under a bound",
        "second hump",
        "after a gap",
    ],
)
def test_a_series_skips_no_term_that_matters(curve, marks, last, bound, expected):
    assert series(curve, marks, ZERO, last, 1e-8, bound) - expected in arb(0, 1e-5)


@pytest.mark.parametrize("centre", [150, 190, 600, 700, 1500])
def test_a_rise_that_was_seen_is_followed_to_its_peak(centre):
    def curve(k):
        return a.exp(-k) + a.exp(-((k - centre) ** 2) / 900)

    true = 1 / (1 - a.exp(-ONE)) + 30 * PI.sqrt()
    assert series(curve, [], ZERO, None, 1e-8).overlaps(true)


def test_only_indices_pick_an_entry_of_a_matrix():
    _, scope = problem("S", r"S \in \mathbb{R}^{2 \times 2}")
    evaluator = Interpretation(100)
    evaluator.shapes, evaluator.functions = scope.shapes, Functions(frozenset("S"))
    call = terms.Apply(Variable("S"), Group(1, 1), Group())
    assert evaluator.value(call.with_style("indices"), POINT) == 2
    assert outcome(Interpretation.apply, evaluator, call, POINT) is Unmodelled


def test_two_balls_that_print_alike_are_different_arguments():
    evaluator = Interpretation(100)
    evaluator.functions = Functions(smooth=True)
    balls = arb(1 + 1e-14, 1e-9), arb(1 + 2e-14, 1e-9)
    first, second = (evaluator.value(parse("f(x)"), {"x": ball}) for ball in balls)
    assert first.mid() != second.mid()


@pytest.mark.parametrize(("head", "ordered"), [(">", True), ("≠", False)])
def test_only_inequalities_put_the_ends_of_an_event_in_order(head, ordered):
    z = terms.Random("Z")
    claim = parse("p(z)").of([terms.And(terms.Relation(head, z, x), z < y)])
    assert ((x < y) in within_ranges(claim, Scope.of([], claim)).facts) is ordered
