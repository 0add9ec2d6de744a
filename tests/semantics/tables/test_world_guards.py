"""What a few states cannot stand for, and the claims that they would wrongly refute."""

from random import Random

import pytest
from flint import fmpq
from problems import problem

from bayesteps import terms
from bayesteps.reading import parse
from bayesteps.semantics.arithmetic import Undefined, Unmodelled, Unsure
from bayesteps.semantics.tables import FiniteEvaluator, Site, World, refute
from bayesteps.semantics.tables.confirmation import may_be_general, meets, subjects
from bayesteps.semantics.tables.dependence import is_weighted
from bayesteps.semantics.tables.problem import Problem, Unrolling, factors_of
from bayesteps.semantics.tables.valuation import Valuation

NATURAL, HUNDRED = r"x \in \mathbb{N}", r"x \in \mathbb{N} ;; x < 100"
SMOOTH = r"X \text{ is continuous}"
BITS = fmpq(0), fmpq(1)


def refuted(row):
    return refute(*problem(*row.split(" ;; ")), budget=3000, functions=True) is not None


@pytest.mark.parametrize(
    ("true", "false", "assumed"),
    [
        # The values that a table leaves out.
        (r"P(X > 20) > 0", r"P(X > 20) > 1/2", rf"p(x) > 0 ;; {NATURAL}"),
        (r"\min_x p(x) \le 1/100", r"\max_x p(x) \le 1/100", HUNDRED),
        (r"\max_x (1 - p(x)) \ge 0.99", r"\max_x \log p(x) > 1", HUNDRED),
        (r"\sum_x p(x) / p(x) = 100", r"\sum_x p(x)^2 / p(x) = 100", rf"p(x) > 0 ;; {HUNDRED}"),
        (r"\sum_x p(x) p(x)^{-1} = 100", r"\sum_x p(x)^2 = 100", rf"p(x) > 0 ;; {HUNDRED}"),
        (
            r"\sum_{x_{1:2}} p(x_1) = 100",
            r"\sum_{x_{1:2}} p(x_1) p(x_2) = 100",
            r"x_i \in \mathbb{N} ;; x_i < 100",
        ),
        (r"\sum_x (p(x) + 1) = 3", r"\sum_x p(x) = 3", r"x \in \{0, \pi\}"),
        (r"\sum_x (p(x) + 1) > 2", r"\sum_x p(x) > 2", rf"{NATURAL} ;; x \ge (x - 5 \cdot 5)^2 x"),
        # A cell on the edge of an event.
        (r"E[\mathbb{1}(X \le 0)] = E[\mathbb{1}(X < 0)]", r"E[\mathbb{1}(X < 9)] = 0", SMOOTH),
        (r"P(X \le 0) = P(X < 0)", r"P(X < 9) = 0", SMOOTH),
        (r"P(X = 1) = 0", r"p(x) = 0", SMOOTH),
        # A fact about a value may be one about its variable.
        (r"E[X] \ge a", r"E[X] \le a", r"x \ge a"),
        (r"E[X^2] = E[X]", r"E[X] = 1", r"x \in \{0, 1\}"),
        (r"E[X] = E[Y]", r"E[X] = 1", r"x = y"),
        (r"E[X] \le E[Y]", r"E[X] > E[Y]", r"x \le y"),
        (r"P(X \ge a) = 1", r"P(X \ge a) = 0", r"X \ge a"),
        (r"p(x) + |x - x'| > 0", r"p(x) = p(x')", r"x \ne x'"),
        (r"f(a) p(x) \ge 0", r"f(a) p(x) < 0", r"f(t) > 0"),
    ],
)
def test_a_true_claim_stands_where_its_false_twin_falls(true, false, assumed):
    assert not refuted(f"{true} ;; {assumed}")
    assert refuted(f"{false} ;; {assumed}")


def unrolled(row):
    return next(Problem(*problem(*row.split(" ;; ")), 10_000).unrollings())


def world(**x):
    sites = Site("~x", BITS, **x), Site("~y", BITS)
    return World(sites, dict.fromkeys("pq", {(0, 0): 1, (0, 1): 1, (1, 0): 1, (1, 1): 1}))


ORIGIN = {"x": fmpq(0), "y": fmpq(0), "a": fmpq(0), "b": fmpq(1)}


@pytest.mark.parametrize(
    ("assumed", "met"),
    [
        (r"p(x) = q(x)", True),
        (r"p(x) > 0", True),
        (r"p(y | x) = 1/2", True),
        (r"p(x) = 1/2", False),
        (r"p(x) > 1/3", False),
        (r"p(x) < 2 q(x)", False),
        (r"p(x) - 1/3 > 0", False),
        (r"p(x) \ge p(y | x)", False),
        (r"1 - p(x) < 1", False),
        (r"p(x) \ne 0", False),
    ],
)
def test_an_assumption_must_hold_at_the_values_with_no_mass(assumed, met):
    unrolling = unrolled(rf"p(x, y) = 1 ;; {assumed} \text{{ for all }} x")
    assert meets(unrolling, world(extent="part"), ORIGIN) is met


@pytest.mark.parametrize(
    ("assumed", "x", "met"),
    [
        (r"y = x", {"discrete": True}, True),
        (r"y = x", {}, False),
        (r"y = x", {"discrete": True, "continuous": True}, False),
        (r"y \le x", {}, True),
    ],
)
def test_cells_cannot_show_a_change_of_variables(assumed, x, met):
    sites = Site("~x", BITS, **x), Site("~y", BITS, discrete=True)
    tied = World(sites, {"p": {(0, 0): 1, (1, 1): 1}})
    assert meets(unrolled(f"p(x) = p(y) ;; {assumed}"), tied, ORIGIN) is met


@pytest.mark.parametrize(
    "row",
    [
        r"p(x) f(a, b) > 0 ;; f(t) > 0",
        r"p(x) f(a) > f(b) ;; f(a) + f(b) > 0",
    ],
)
def test_a_fact_about_a_function_is_met_only_where_it_fits_every_use(row):
    unrolling = unrolled(row)
    evaluator = unrolling.problem.evaluator
    evaluator.world, point = world(), ORIGIN | {"t": fmpq(0)}
    evaluator.holds(unrolling.claim.statement, point)
    assert not meets(unrolling, world(), point)


@pytest.mark.parametrize(
    ("assumed", "general"),
    [
        (r"P(X = k) = 1/6", True),
        (r"a^2 > a", False),
        (r"X \perp Y", False),
        (r"p(x) \propto k^x", False),
    ],
)
def test_only_a_relation_among_densities_may_be_meant_for_every_value(assumed, general):
    assert may_be_general(unrolled(f"P(X = 1) = a ;; {assumed}")) is general


WHOLE, PART = {"extent": "whole"}, {"extent": "part"}
CELLS = {"continuous": True, "width": fmpq(1, 4)}


def outcome(text, world, point=ORIGIN, slopes=False):
    evaluator = FiniteEvaluator(world)
    evaluator.slopes = slopes
    try:
        return evaluator.value(parse(text) if isinstance(text, str) else text, point)
    except Unsure as error:
        return type(error)


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        (r"\arg\max_x p(x)", {}, Unsure),
        (r"\max_{x : x > 0} (p(x) - x)", WHOLE, fmpq(-1, 2)),
        (r"\max_x \log(-p(x))", {}, Undefined),
        (r"\max_x p(x) = \max_x 2 p(x)", {}, False),
        (r"\max_x p(x)", PART, fmpq(1, 2)),
        (r"\max_x (1 - p(x))", PART, Unsure),
        (r"\max_x (1 - p(x))", WHOLE, fmpq(1, 2)),
        (r"x \perp y \mid x + y > 0", {}, False),
        (r"P(\overline{x > 0})", {}, fmpq(1, 2)),
        (r"P(x = 1)", CELLS, Unsure),
        (r"p(x = 1)", CELLS, 2),
        (r"P(x)", CELLS, 2),
        (r"P(y = 1)", CELLS, fmpq(1, 2)),
        (r"P(y \ge 1)", CELLS, fmpq(1, 2)),
        (r"P(y > 1, x = \pi)", {}, Unsure),
        (r"\sum_x p(x | y = 7)", {}, Undefined),
        (r"\sum_x p(y = 7) p(x | y = 7)", {}, Undefined),
        (r"\int_0^{1/2} p(x) dx", CELLS, Unsure),
        (r"\int_{1/2}^1 p(x) dx", CELLS, Unsure),
        (r"\int_{1/2}^2 p(x) dx", {}, Unsure),
        (r"\int_{1/2}^2 p(y) p(x) dx", CELLS, fmpq(1, 4)),
        (r"\int_{1/2}^2 p(x) / x dx", CELLS, fmpq(1, 2)),
        (r"\int_{1/2}^2 p(y | x) dx", CELLS, Unmodelled),
        (r"\int_{1/2}^2 p(y) dt", CELLS, Unmodelled),
        (r"\sum_{i=1}^\infty p(x) 2^{-i}", {}, Unmodelled),
        (r"\frac{\partial}{\partial x} p(x)", {}, Unmodelled),
    ],
)
def test_a_term_has_its_right_value_or_none(text, x, expected):
    assert outcome(text, world(**x)) == expected


@pytest.mark.parametrize(
    ("body", "x", "at"),
    [
        (r"p(x)", WHOLE, fmpq(0)),
        (r"p(x)", {}, fmpq(7)),
        (r"p(x)", {}, "rain"),
        (r"p(x = 2 x)", {}, fmpq(0)),
        (r"(p(x) p(y = x))", {}, fmpq(0)),
        (r"(p(x) \sum_{x'} p(x'))", {}, fmpq(0)),
        (r"\frac{\partial}{\partial x} p(x)", {}, fmpq(0)),
    ],
)
def test_a_table_is_tilted_only_along_one_free_value(body, x, at):
    text = r"\frac{\partial}{\partial x} " + body
    assert outcome(text, world(**x), ORIGIN | {"x": at}, slopes=True) is Unmodelled


def test_a_tilt_leaves_the_other_marginals_alone():
    plain = world()
    tilted = plain.beside(plain.sites[0], fmpq(0), fmpq(1, 8))
    assert outcome("p(y)", tilted) == outcome("p(y)", plain)
    assert tilted.rows("p", [1]).keys() == plain.tables["p"].keys()


def test_an_event_may_compare_two_variables():
    equal = terms.Takes(terms.Random("x"), terms.Random("y"))
    assert outcome(parse("p(x)").of([equal]), world()) == fmpq(1, 2)


@pytest.mark.parametrize(
    ("text", "weighted"),
    [
        (r"\sum_x \sum_y p(x, y)", True),
        (r"\sum_x \sum_y p(y | x)", False),
        (r"\sum_x p(x')", False),
        (r"\sum_x \sum_x p(x)", False),
        (r"\sum_x \prod_{i=1}^n p(x)", False),
        (r"\sum_{x_{1:n}} p(y_{1:n})", False),
        (r"\sum_{x_{1:2}} P(X_1 > x_2) p(X_1 = x_1 | y) / p(X_1 = x_1 | y)", False),
        (r"\sum_{x_1} p(x_2 | x_{1:1})", False),
    ],
)
def test_a_sum_is_weighted_only_by_the_mass_of_its_own_value(text, weighted):
    total = parse(text)
    assert is_weighted(total.takes, total.body) is weighted


@pytest.mark.parametrize(
    ("facts", "extent"),
    [
        (r"x \in \mathbb{N} ;; x < 3", "whole"),
        (r"x \in \mathbb{N}", "part"),
        (r"x \in \mathbb{Z} ;; x < 1", "part"),
        (r"x \in \mathbb{N} ;; x < 3 ;; x \ne 1", "part"),
        (r"x \in \mathbb{N} ;; x^2 < 3", "part"),
        (r"x \in \{0, 1\}", "whole"),
        (r"x \in \{0, \pi\}", "part"),
        (r"x \notin \{0, 1\}", "part"),
        (r"x \in \mathbb{N} ;; x < 13", Unsure),
        (r"x > 1 ;; x < 0", Unsure),
        (r"x \in \mathbb{N} ;; x < 3 ;; f(x) > 0", "whole"),
        (r"x \in \mathbb{R}^{1} ;; x > 0", "part"),
    ],
)
def test_states_are_the_whole_range_only_if_none_can_be_missing(facts, extent):
    valuation = Valuation(unrolled(f"p(x) = 1 ;; {facts}"))
    if extent is Unsure:
        with pytest.raises(Unsure):
            valuation.site("~x", 2, {}, [], None)
    else:
        assert valuation.site("~x", 2, {}, [], None).extent == extent


def test_a_parameter_that_no_value_suits_has_none():
    with pytest.raises(Unsure):
        Valuation(unrolled(r"p(x) = a ;; a^2 < 0")).parameters(Random(0), False)


def test_a_named_value_outside_the_range_is_no_state():
    site = Valuation(unrolled(r"P(X = 7) = 1 ;; X \in \{0, 1\}")).site("~X", 2, {}, [], None)
    assert site.states == BITS


def test_a_value_beyond_named_states_is_none_of_them():
    site = Site("~x", ("rain", fmpq(1)), "part")
    assert site.beyond not in site.states


MANY = World(
    (Site("~x", tuple(map(fmpq, range(70)))),), {"p": {(0,): 1, (1,): 1}, "q": {(0,): 1, (1,): 3}}
)


@pytest.mark.parametrize(
    "text",
    [
        r"p(x) < 3 q(x)",
        r"p(x) \ne q(x)",
        r"P(x > 0) p(x) = q(x)",
        r"p(x) = q(x)",
        r"p(x) x = p(x)",
        r"p(x = x + 1) = p(x) x^2 / 2",
    ],
)
def test_pruning_many_cases_loses_no_exception(text):
    every = terms.Every(terms.Group(*parse("p(x)").targets), parse(text))
    assert outcome(every, MANY, {"x": fmpq(9)}) is False


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\arg\max_x p(x) = \arg\max_x 2 p(x)", True),
        (r"p(x) \propto (1 + x) p(x)", False),
        (r"p(x, y = 7) \propto q(x, y = 7)", Undefined),
    ],
)
def test_a_trial_passes_only_what_it_has_tested(text, expected):
    evaluator = FiniteEvaluator(world())
    if expected is Undefined:
        with pytest.raises(Undefined):
            evaluator.passes(parse(text), ORIGIN)
    else:
        assert evaluator.passes(parse(text), ORIGIN) is expected


def test_a_block_needs_as_many_values_as_variables():
    x, short = terms.Random("x"), terms.Block(terms.Variable("x"), terms.ONE, terms.ONE)
    pair = terms.Block(x, terms.ONE, terms.Number(2))
    both = World((Site(("~x", 1), BITS), Site(("~x", 2), BITS)), {"p": {(0, 0): 1}})
    point = {("x", 1): fmpq(0)}
    for value in (short, terms.ONE):
        assert outcome(parse("p(x)").of([terms.Takes(pair, value)]), both, point) is Unsure
    with pytest.raises(Unsure):
        FiniteEvaluator(both).slots([terms.Takes(pair, short)], point)


@pytest.mark.parametrize(
    ("text", "factorizes"),
    [(r"p(x, y) = p(x) p(y)", True), (r"p(x, y) \le p(x) p(y)", False), (r"p(x) = 1/2", False)],
)
def test_only_an_equation_of_densities_is_a_factorization(text, factorizes):
    assert (factors_of(parse(text)) is not None) is factorizes


def posed(row, generic=False):
    return Problem(*problem(*row.split(" ;; ")), 10_000, generic)


def test_a_symbol_is_a_value_only_of_the_variable_that_it_is_named_after():
    assert posed(r"P(X = a) = b p(y)").owners == {"y": "~y"}


@pytest.mark.parametrize(
    ("row", "generic", "slopes"),
    [("p(x) = 1", True, True), ("p(x) = 1", False, False), (r"p(x) = 1 ;; x \perp y", True, False)],
)
def test_a_table_is_tilted_only_for_a_trial_with_nothing_to_break(row, generic, slopes):
    assert posed(row, generic).evaluator.slopes is slopes


@pytest.mark.parametrize(
    ("assumed", "least"), [("", 1), (r" ;; n < 4", 1), (r" ;; 0 \le n \le 3", 0)], ids=str
)
def test_a_length_is_zero_only_if_the_author_allows_it(assumed, least):
    assert unrolled(r"p(y) = \prod_{i=1}^n p(x_i)" + assumed).indices == {"n": least}


@pytest.mark.parametrize(
    ("assumed", "general"),
    [
        (r"x_{1:t} \perp y", ["t"]),
        (r"x_{1:t} \perp y_i \text{ for } i = 1, \ldots, t", ["t"]),
        (r"p(x_{1:t}) = \prod_{i=1}^t p(x_i)", ["t"]),
        (r"p(x_t) = \sum_{i=1}^t p(x_i)", []),
    ],
)
def test_a_factorization_is_meant_for_every_length(assumed, general):
    found = posed(rf"p(x_{{1:3}}) = p(y) ;; {assumed}")
    assert found.general(found.assumed[0]) == general


@pytest.mark.parametrize(
    ("row", "error"),
    [
        (r"p(x) = \sum_{i=1}^n a_i ;; a \in \mathbb{R}^n", Unmodelled),
        (r"p(x) = a + \sum_{i=1}^n a_i", Unmodelled),
        (r"p(x_{1:1001}) = 1", Unmodelled),
        (r"\sum_x p(x) \sum_{i=1}^x i = 1", Unsure),
    ],
)
def test_symbols_that_cannot_be_drawn_together_are_not_drawn(row, error):
    with pytest.raises(error):
        unrolled(row)


def test_an_index_is_no_free_symbol():
    assert unrolled(r"p(y) = n + \sum_{i=1}^n i a_i").keys.keys() == {"~y", "y", ("a", 1)}


def test_a_value_of_a_variable_is_no_parameter():
    assert unrolled(r"p(y) = a").parameters == ["a"]


def test_a_variable_said_to_be_continuous_is_discrete_if_its_values_are_listed():
    valuation = Valuation(unrolled(r"p(x) = 1 ;; x \in \{0, 1\} ;; x \text{ is continuous}"))
    assert not valuation.site("~x", 2, {}, [], None).continuous


def test_a_continuous_variable_is_narrowed_though_one_of_its_values_is_named():
    valuation = Valuation(unrolled(r"p(x = 1) = 1"))
    assert valuation.narrowed(Site("~x", BITS), {}).width == 1
    assert valuation.narrowed(Site("~x", BITS, continuous=True), {}).width < 1


def test_a_listing_longer_than_the_range_has_no_states():
    valuation = Valuation(unrolled(r"\sum_{i=1}^3 P(X = x_i) = 1 ;; X \in \{0, 1\}"))
    with pytest.raises(Unsure):
        valuation.site("~X", 2, {}, [], None)


@pytest.mark.parametrize(
    ("row", "generic"), [(r"p(x | y) = 1", False), (r"\max_x p(x | z) = p(x | y)", True)]
)
def test_a_claim_must_be_defined_beyond_what_its_evaluation_shows(row, generic):
    assert posed(row, generic).conditions


@pytest.mark.parametrize(("fact", "fixed"), [("a = 2", ["a"]), ("2 = a", ["a"]), ("a + 1 = 2", [])])
def test_only_a_symbol_is_pinned(fact, fixed):
    assert [key for key, *_ in Valuation(unrolled(f"E[Y] = a ;; {fact}")).pins] == fixed


def test_an_equation_of_blocks_pins_nothing():
    assert not Valuation(unrolled(r"E[Y] = 1 ;; a_{1:2} = b_{1:2}")).pins


def test_a_fact_that_names_a_variable_is_about_it():
    fact = terms.Random("X") >= terms.Variable("a")
    unrolling = Unrolling(posed("P(X > a) = 1"), {}, [fact])
    assert subjects(unrolling.assumed[0], unrolling) == {"~X": "~X"}


def test_a_comparison_of_blocks_is_no_weight():
    total = parse(r"\sum_{x_{1:2}} p(x_{1:2})")
    assert is_weighted(total.takes, total.body)
    assert not is_weighted(total.takes, total.body.of([terms.Relation("≠", *total.takes.args)]))


@pytest.mark.parametrize(("head", "expected"), [("<", False), ("≤", True)])
def test_only_an_equation_is_met_where_both_sides_vanish(head, expected):
    wide = World((*MANY.sites, Site("~y", BITS)), {"p": {(0, 0): 1, (0, 1): 1}})
    joint = parse("p(x, y)")
    every = terms.Every(terms.Group(*joint.targets), terms.Relation(head, joint, 2 * joint))
    assert outcome(every, wide) is expected


def test_a_proportion_with_nothing_to_vary_has_no_reading():
    assert (
        outcome(terms.Proportional(terms.ONE, terms.Number(2), terms.Group()), world())
        is Unmodelled
    )


def test_only_a_block_of_events_is_their_meet():
    events, point = terms.Block(terms.Event("A"), 1, 2), {("~A", 1): fmpq(1), ("~A", 2): fmpq(0)}
    assert outcome(events, world(), point) is False
    assert outcome(terms.Call("indicator", terms.Event("A")), world(), {"~A": fmpq(1)}) == 1


def test_a_table_is_not_tilted_along_an_index_or_a_name():
    x, density = terms.Variable("x"), parse("p(x)")
    member = density.of([terms.Takes(terms.Random("x"), terms.Variable("a")[x])])
    point = {"x": fmpq(0), ("a", 0): fmpq(0)}
    assert outcome(terms.Derivative(x, x, member), world(), point, slopes=True) is Unmodelled
    named = World((Site("~x", ("rain", "sun")),), {"p": {(0,): 1, (1,): 1}})
    assert outcome(terms.Derivative(x, x, density), named, {"x": "rain"}, slopes=True) is Unmodelled


def test_only_a_sum_with_limits_is_a_listing():
    assert posed(r"\sum_{i=1}^3 P(X = x_i) = 1.00 \sum_x P(X = x)").listings == {"~X": ["1", "3"]}


@pytest.mark.parametrize(
    ("row", "parameters"),
    [
        (r"p(x) = \sum_{i=1}^n b_i ;; b_i := 2 a_i \text{ for } i = 1, \ldots, n", [("a", 1)]),
        (r"p(x) = \sum_{i=m}^n a_i", [("a", 1)]),
        (r"p(x_{1:3}) = 1 ;; \sum_{i=1}^1 a_i > 0", [("a", 1)]),
        (r"P(X > 0) = P(\sum_{i=1}^2 X_i > 0)", []),
    ],
)
def test_the_parameters_are_the_symbols_that_the_problem_uses(row, parameters):
    assert unrolled(row).parameters == parameters


def test_a_member_may_be_of_a_member_or_of_a_formula():
    a, b = terms.Variable("a"), terms.Variable("b")
    for member, keys in ((a[1], [(("a", 1), 2)]), (a + b, ["a", "b"])):
        claim = terms.equal(parse("p(x)"), terms.Member(member, terms.Number(2)))
        assert next(Problem(claim, problem("p(x)")[1], 1000).unrollings()).parameters == keys


def test_a_range_that_is_no_range_of_indices_stays_with_its_statement():
    a = terms.Variable("a")
    ranged = terms.Where(parse("p(x)") > a, a > 0)
    (instance,) = Unrolling(posed("p(x) = a"), {}, [ranged]).assumed
    assert instance.statement == ranged


def test_a_choice_of_statements_is_not_meant_for_every_value():
    either = terms.Or(parse("P(X = 2) > 0"), parse("P(X = 3) > 0"))
    assert not may_be_general(Unrolling(posed("P(X = 1) = a"), {}, [either]))


def test_a_listing_from_an_unknown_start_gives_no_count():
    claim, scope = problem(r"\sum_x p(x) = 1")
    listed = terms.equal(claim.left.with_style("sum:m:3"), terms.ONE)
    valuation = Valuation(next(Problem(listed, scope, 1000).unrollings()))
    assert valuation.site("~x", 2, {}, [], None).extent == "unstated"


def test_the_entries_of_an_array_are_not_drawn_apart_from_it():
    found = posed(r"p(x) = \sum_{i=1}^n a_i")
    found.evaluator.shapes = problem("a", r"a \in \mathbb{R}^n")[1].shapes
    with pytest.raises(Unmodelled):
        next(found.unrollings())


def test_an_assumption_at_every_index_adds_variables_and_no_values():
    x, t = terms.Variable("x"), terms.Variable("t")
    third, each = (
        parse("p(x)").of([terms.Takes(terms.Member(terms.Random("x"), i), x[i])]) for i in (3, t)
    )
    found = Problem(third > 0, problem("a")[1], 1000)
    keys = Unrolling(found, {}, [each > 0]).keys
    assert ("~x", 2) in keys and ("x", 2) not in keys


@pytest.mark.parametrize(
    ("ends", "low", "high"),
    [("_0^{1/100}", 0, 0.01), ("_{99/100}^1", 0.99, 1), (r"_{-1}^\infty", -3, 3)],
)
def test_a_trial_puts_a_state_inside_the_range_of_an_integral(ends, low, high):
    valuation = Valuation(unrolled(rf"\int{ends} p(x) dx = 1"))
    assert low < float(valuation.generic_states("~x", 2, {}, Random(0), False)[0]) < high


@pytest.mark.parametrize("claim", ["P(X + Y = 7) = 1", r"\sum_{i=1}^n P(X = x_i) = 1"])
def test_neither_a_total_nor_an_open_listing_fixes_the_states(claim):
    site = Valuation(unrolled(claim)).site("~X", 2, {}, [], None)
    assert (site.states, site.extent) == (BITS, "unstated")
