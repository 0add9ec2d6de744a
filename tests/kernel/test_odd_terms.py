"""Steps on terms that the reader never makes, but that Python or a saved file can."""

from fractions import Fraction

import pytest
from problems import problem

from bayesteps import parse
from bayesteps.assumptions import Assumptions, Scope
from bayesteps.kernel import PRIMITIVES, Fact, Refusal, algebra
from bayesteps.kernel.calculus.supports import excluded, opened
from bayesteps.kernel.discrete import finite
from bayesteps.kernel.discrete.atoms import related, stated_range
from bayesteps.kernel.fact import _SEAL, primitive
from bayesteps.kernel.models import averages, joint, multivariate, transformations
from bayesteps.kernel.optima.objectives import as_optimum
from bayesteps.terms import (
    ONE,
    ZERO,
    Block,
    Call,
    Definition,
    Density,
    Distributed,
    Expectation,
    Implies,
    Kind,
    Law,
    LawDensity,
    Listed,
    Matrix,
    Member,
    Number,
    Optimum,
    Random,
    Relation,
    Space,
    State,
    Takes,
    Variable,
    Where,
    as_term,
    equal,
    own_value,
)

x, y, v = map(Variable, "xyv")
X, Y, Z, W = (Takes(Random(name), Variable(name)) for name in "xyzw")
W_AT_X, Z_AT_Y = Takes(W.variable, x), Takes(Z.variable, y)


def p(*targets, given=()):
    return Density("p", targets, given)


def nothing(*facts):
    return Scope(Assumptions(), facts)


def mean(over, given, body):
    return Expectation(p(*over, given=given), body)


def test_a_primitive_cannot_be_replaced():
    with pytest.raises(TypeError):
        primitive(algebra.algebra.__wrapped__)


def test_nothing_is_shown_of_an_opaque_formula():
    opaque = parse(r"\lim_{n \to \infty} 1/n")
    with pytest.raises(Refusal):
        PRIMITIVES["notation"](equal(opaque, opaque), nothing())


@pytest.mark.parametrize("law", [Law("Mine", 1), Law("Normal", 0), Law("Dirichlet", 1), y])
def test_a_density_of_no_family_on_the_line_has_no_formula(law):
    with pytest.raises(Refusal):
        opened(LawDensity(x, law))


@pytest.mark.parametrize("law", [Law("Mine", v), Law("Normal", v)])
def test_nor_has_one_of_no_family_of_vectors(law):
    with pytest.raises(Refusal):
        opened(LawDensity(v, law), nothing(Relation("∈", v, Space("reals", 2))))


@pytest.mark.parametrize(
    ("name", "left", "right"),
    [
        ("marginal_mean", mean([X], [Z], ONE), mean([], [Z], ONE)),
        ("iteration", mean([X], [], x), mean([], [], x)),
        ("iteration", mean([X], [Z], x**2), mean([X], [Z], mean([], [X, Z], x**2))),
        ("iteration", mean([X], [], x**2), mean([Z_AT_Y], [], mean([X], [Z_AT_Y], x**2))),
        ("opposite_event", p(X), 1 - p(~X)),
    ],
)
def test_an_odd_average_or_event_is_refused(name, left, right):
    with pytest.raises(Refusal):
        PRIMITIVES[name](equal(left, right), nothing())


def test_a_value_that_is_bound_may_not_also_be_given_to_another_variable():
    scope = problem("p(y)", r"x \sim N(0, 1)", "y := 2 x")[1]
    with pytest.raises(Refusal):
        transformations.sources(p(Y, given=[W_AT_X]), scope)
    member = Member(Random("x"), 1)
    with pytest.raises(Refusal):
        averages.as_expectation(p(member > 0, given=[Takes(W.variable, x[1])]), nothing())


def test_a_parent_must_be_at_its_own_members():
    density, scope = problem(
        "p(y_{1:2} | x_{1:2})", r"y_i | x_i \sim N(x_i, 1), \quad i = 1, \dots, 2"
    )
    assert joint.factors(scope, density)
    own = density.given[0].variable
    for other in (Takes(own, x[2:3]), Takes(Block(W.variable, 1, 2), x[1:2])):
        with pytest.raises(Refusal, match="needs the value"):
            joint.factors(scope, density.of(density.targets, [other]))


def test_a_stand_in_is_a_new_symbol():
    with pytest.raises(Refusal):
        multivariate.in_general(equal(x, Variable("part 0")), nothing(), x)


def test_an_unknown_is_listed_once():
    with pytest.raises(Refusal):
        as_optimum(Optimum("argmax", [X, X], [], x))


def test_named_states_differ_and_have_no_order():
    yes, no = State("yes"), State("no")
    found = [related(nothing(), *pair) for pair in [("≠", yes, no), ("≠", no, no), ("<", no, yes)]]
    assert found == [True, False, False]


def test_a_listed_range_is_forgotten_with_its_symbols():
    scope = problem("p(x = 0)", r"x \in \{0, a\}")[1]
    assert stated_range(scope, Random("x"))
    assert not stated_range(Scope(scope.assumptions), Random("x"))


@pytest.mark.parametrize(
    ("cells", "assumed"),
    [
        (r"a & 0 \\ 0 & 1", []),
        (
            r"A & B \\ B^\top & C",
            [r"B ∈ ℝ^{d \times d}", r"A, C \succ 0", r"B^\top ≠ B"],
        ),
    ],
)
def test_a_matrix_that_may_be_definite_is_not_ruled_out(cells, assumed):
    claim, scope = problem(rf"\begin{{pmatrix}} {cells} \end{{pmatrix}} \succ 0", *assumed)
    assert not excluded(scope, claim)


def step(name, statement, *evidence, assume=()):
    return PRIMITIVES[name](statement, Scope(Assumptions(assume)), *evidence)


def granted(statement, scope):
    return Fact(statement, Scope(scope.assumptions), "granted", (), _SEAL)


@pytest.mark.parametrize("left", [v, p(Takes(X.variable, 1)), p(X.variable > 1)])
def test_a_range_gives_cases_only_of_the_value_of_a_density(left):
    stated = Where(equal(left, v), v > 0)
    with pytest.raises(Refusal):
        step("stated_case", equal(left, v).subs(v, 2), stated, as_term(2), assume=[stated])


def test_a_case_needs_a_range():
    stated = Implies(equal(p(Takes(X.variable, v)), ONE), v > 0)
    with pytest.raises(Refusal):
        step("stated_case", stated.premise.subs(v, 2), stated, as_term(2), assume=[stated])


@pytest.mark.parametrize(("values", "given"), [((x, ONE + x), []), ((ZERO, ONE), [W_AT_X])])
def test_the_values_that_are_summed_over_cannot_rest_on_the_bound_one(values, given):
    among = equal(p(Relation("∈", X.variable, Listed(*values)), given=given), ONE)
    scope = Scope(Assumptions([Kind("discrete", X.variable)]))
    with pytest.raises(Refusal):
        finite._require_all(X, Listed(*values), p(X, *given), scope, granted(among, scope))


def test_candidates_must_be_listed():
    naturals = Space("naturals")
    with pytest.raises(Refusal):
        step(
            "comparison",
            equal(Optimum("argmax", [X], [Relation("∈", x, naturals)], x), 1),
            naturals,
        )


@pytest.mark.parametrize(
    "density",
    [p(X, Takes(Y.variable, 1)), p(X, Y, given=[W_AT_X]), p(X, own_value(Block(Y.variable, 1, 2)))],
)
def test_a_pair_has_a_law_only_from_its_density_at_all_values(density):
    law = Law("Normal", 0, Matrix([1, 0], [0, 1]))
    known = equal(density, LawDensity(Matrix(*[[takes.value] for takes in density.targets]), law))
    assume = [Kind("continuous", X.variable), Kind("continuous", Y.variable)]
    scope = Scope(Assumptions(assume), [p(W_AT_X) > 0, Relation("≻", law.args[1], 0)])
    with pytest.raises(Refusal, match="any value|depends on"):
        PRIMITIVES["distributed"](Distributed(density, law), scope, granted(known, scope))


def test_each_factor_of_a_linear_image_is_the_law_of_one_of_its_sources():
    model = r"x \sim N(0, 1)", r"z \sim N(0, 1)", "y := x + z"
    density, scope, product = problem("p(y)", *model, evidence=["N(x | 0, 1) N(w | 0, 1)"])
    with pytest.raises(Refusal):
        multivariate.image(density, product, (ONE, ZERO), scope)


def test_a_mean_inside_an_event_is_a_number_unless_it_mentions_a_variable():
    inner, scope = mean([X], [], x), Scope(Assumptions([Kind("discrete", X.variable)]))
    for event, wanted in ((X.variable > inner, x > inner), (Takes(X.variable, 2), equal(x, 2))):
        assert averages.as_expectation(p(event), scope) == mean([X], [], Call("indicator", wanted))
    with pytest.raises(Refusal):
        averages.as_expectation(p(mean([X], [], x * Y.variable) > 0), scope)


def test_a_variable_is_no_function_of_itself():
    scope = Scope(Assumptions([Definition(y, x + y)], claims=[p(X, Y)]))
    with pytest.raises(Refusal):
        transformations.sources(p(Y, given=[Takes(Z.variable, 1)]), scope)


def test_the_members_of_a_variable_with_one_law_come_in_no_order():
    density, scope = problem("p(x_1, x_2)", r"p(x) = \prod_{i=1}^2 m_i^{x_i}")
    first, second = density.targets
    assert not joint.precedes(first, second.variable, "p", scope)


def test_a_number_with_no_last_decimal_place_is_no_rounding():
    third = Number(Fraction(1, 3))
    with pytest.raises(Refusal):
        step("rounding", Relation("≈", third, third))


def test_a_sequence_is_not_apart_from_its_member():
    with pytest.raises(Refusal, match="twice"):
        joint.factors(nothing(), p(X, own_value(Member(X.variable, 1))))


@pytest.mark.parametrize(
    ("event", "assumed"),
    [
        ("X < Y", [r"X \text{ is continuous}", r"Y \text{ is continuous}"]),
        ("X = Y", [r"X \text{ is continuous}", r"Y \text{ is continuous}", r"X \perp Y"]),
        ("X = Y", [r"X \text{ is discrete}", r"Y \text{ is discrete}"]),
        ("X = Y", [r"X \sim N(0, 1)", r"Y | X \sim N(X, 1)"]),
    ],
)
def test_a_tie_is_averaged_where_there_is_a_joint_density(event, assumed):
    assert len(averages.as_expectation(*problem(f"P({event})", *assumed)).over) == 2
