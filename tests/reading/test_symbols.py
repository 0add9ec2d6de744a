"""What each symbol is taken to be, given the whole problem."""

import pytest

from bayesteps.errors import LimitError, ModelError, ReadError
from bayesteps.reading import parse, read_problem
from bayesteps.terms import (
    PI,
    And,
    Block,
    Call,
    Event,
    ForEach,
    Member,
    Named,
    Not,
    Random,
    Relation,
    Sum,
    Takes,
    Total,
    Variable,
    Where,
    unfolded,
)
from bayesteps.terms.builders import define, events, p, sqrt, variables

i, n, x, y, z = variables("i n x y z")
X, Y = Random("X"), Random("Y")
SAMPLE = r"x_i \mid \mu \sim N(\mu, 1), \quad i = 1, \dots, n"


def claim(text, *assume):
    return read_problem([text], assume).claims[0]


def assumed(*assume):
    return read_problem([], assume).assumptions


def averaged(term):
    return [takes.variable for takes in term.over]


def test_a_capital_is_an_event_unless_it_is_used_as_a_variable():
    assert claim(r"P(A, \bar{X})").targets == (Event("A"), Not(Event("X")))
    assert claim("p(X)", "E[X] = 0").targets == (Takes(X, Variable("X")),)
    assert claim("p(A)", r"A \in \{0, 1\}").targets[0].variable == Random("A")
    assert parse("p(A)", variables("A")).targets[0].variable == Random("A")


@pytest.mark.parametrize("use", ["E[X] = 0", "H(X) = 1", r"X \perp Y", r"X \sim N(0, 1)"])
def test_a_lower_case_letter_is_a_value_of_its_capital(use):
    assert claim("p(x)", use).targets == (Takes(X, x),)


def test_a_declared_matrix_has_no_values():
    assert claim("p(x | X)", r"X \in \mathbb{R}^{m \times d}").targets == p(x).targets


def test_a_prime_is_another_value_until_the_two_meet():
    assert claim("p(x')", "p(x) > 0").targets[0].variable == Random("x")
    assert claim("p(x')", "p(x' | x) > 0").targets[0].variable == Random("x'")


def test_a_subscript_marks_a_member_a_value_or_a_variable():
    assert claim("p(x_i)", SAMPLE).targets[0].variable == Member(Random("x"), i)
    assert claim("p(x_i)").targets[0].variable == Random("x_i")
    assert claim(r"\sum_{x_i} p(x_i)").takes.variable == Random("x")
    assert claim(r"\sum_{x_t} p(x_t, x_s)").takes.variable == Random("x_t")
    assert claim("x_1", r"x \sim N(m, V)", r"m \in \mathbb{R}^d") == x[1]
    assert claim(r"\theta_1", r"\theta \sim Dir(a)") == Member(Variable("theta"), 1)


def test_a_sum_of_masses_runs_over_all_values():
    listing = claim(r"\sum_{i=1}^m P_X(x_i)")
    assert (type(listing), listing.style, listing.takes.variable) == (Total, "sum:1:m", X)
    assert isinstance(claim(r"\sum_{i=1}^m \log P(x_i)"), Sum)
    assert isinstance(claim(r"\sum_{i=1}^n p(x_i)", SAMPLE), Sum)
    assert "all the values" in claim(r"\sum_{i=2}^m P_X(x_i)").cause


def test_a_sum_runs_over_the_variable_that_takes_its_symbol():
    assert claim(r"\sum_k P(X = k)").takes == Takes(X, Variable("k"))


def test_bars_round_a_capital_of_a_quadratic_form_are_its_determinant():
    assert claim(r"|S| + x^\top S^{-1} x").args[0] == Call("det", Variable("S"))
    assert claim(r"|s| + x^\top s^{-1} x").args[0] == Call("abs", Variable("s"))


def test_a_declaration_wins():
    P, p_ = variables("P p")
    assert claim("n p(1 - p)", r"k \sim Bin(n, p)") == n * p_ * (1 - p_)
    square = r"P \in \mathbb{R}^{d \times d}"
    assert claim("P (I - P)", square) == P * (Call("identity", Variable("d")) - P)
    assert claim("|P|", square) == Call("det", P)
    assert claim("P^T", square) == Call("transpose", P)
    assert claim("y^T", "p(x_{1:T}) > 0") == y ** Variable("T")
    assert claim(r"\pi", r"k \sim Bin(n, \pi)") == Variable("pi")
    assert claim(r"\pi", r"x \sim U(0, \pi)") == PI


def test_a_variance_is_one_variable_where_it_stands_as_one():
    v, sigma = Variable("sigma^2"), Variable("sigma")
    text = r"\sigma^2 + \sigma + \sigma^4"
    assert claim(text, r"\sigma^2 \sim InvGamma(a, b)") == v + sqrt(v) + v**2
    assert claim(text, r"x \sim N(0, \sigma^2)") == sigma**2 + sigma + sigma**4


def test_an_average_binds_what_is_random():
    tower = claim("E[E[X | Y]]")
    assert (averaged(tower), averaged(tower.body), tower.symbols) == ([Y], [X], frozenset())
    assert averaged(claim("Var[a x + b]")) == [Random("x")]
    assert averaged(claim(r"E[\theta k]", r"k \mid \theta \sim Bin(n, \theta)")) == [Random("k")]
    assert averaged(claim("E[x / L]", r"x \sim U(0, L)")) == [Random("x")]
    assert averaged(claim("E[s]", SAMPLE, r"s := \sum_i x_i")) == [Block(Random("x"), 1, n)]
    assert averaged(claim("E[Z]", "Z := X + Y")) == [X, Y]
    assert averaged(claim(r"E_q[\log p(x, z) - \log q(z)]")) == [Random("z")]
    assert averaged(claim("E[a x]", "p(x | a) = a e^{-a x}, x > 0")) == [Random("x")]
    assert averaged(claim("E[N]", r"S := \sum_{i=1}^N X_i")) == [Random("N")]
    assert claim("E[X Y | Y = y]").body == Variable("X") * y


def test_a_condition_of_an_average_is_an_event_only_if_it_is_one_elsewhere():
    assert claim("E[X | A]", "P(A) = 0.5").weight.given == (Event("A"),)
    assert claim("E[X | A]").weight.given[0].variable == Random("A")


def test_events_are_on_the_random_variables():
    a, b = variables("a b")
    assert claim(r"P(a \le X \le b)").targets == (And(Relation("≤", a, X), Relation("≤", X, b)),)
    assert claim("P(X = Y)").targets == (Relation("=", X, Y),)


def test_the_sure_and_the_empty_event():
    assert str(claim(r"P(\Omega) = 1 - P(\emptyset)")) == "P(Ω) = 1 - P(∅)"


def test_a_subscript_is_kept_beside_an_equation():
    assert str(claim(r"P_{X \cap Y}(X = x \cap Y = y)")) == "P_{X ∩ Y}(X = x ∩ Y = y)"


def test_a_point_of_a_continuous_variable_is_an_event():
    kind = r"X \text{ is continuous}"
    assert (
        claim("P(X = x)", kind).targets == claim("P_X(x)", kind).targets == (Relation("=", X, x),)
    )
    assert claim("p(X = x)", kind).targets == claim("P(X = x)").targets == (Takes(X, x),)
    assert claim("P(A | X = x)", kind).given == (Takes(X, x),)


def test_likelihoods_and_densities_by_other_names():
    wanted = claim(r"p(x \mid \theta)")
    for text in (r"L(\theta | x)", r"f(x | \theta)", r"p(x; \theta)", r"p_\theta(x)"):
        assert unfolded(claim(text)) == wanted
    assert claim(r"\int_a^b f(x) dx = P(a \le X \le b)").left.body.targets == (Takes(X, x),)


def test_trailing_clauses():
    (law,) = assumed(r"p(x_i) = 2 x_i, \quad 0 < x_i < 1, \quad i = 1, \dots, n")
    assert (type(law), type(law.body)) == (ForEach, Where)
    assert type(assumed(r"P(k) = 1/n, \quad k = 1, \dots, n")[0]) is Where
    assert assumed("a, b > 0") == assumed("a > 0, b > 0") == (parse("a > 0") & parse("b > 0"),)
    assert assumed(r"x_1, \dots, x_n \mid \mu \sim N(\mu, 1)") == assumed(SAMPLE)
    cases = r"p(x) = \begin{cases} 2x & 0 < x < 1 \\ 0 & \text{otherwise} \end{cases}"
    assert assumed(cases) == assumed("p(x) = 2x, 0 < x < 1")


def test_a_free_index_ranges_unless_the_problem_is_about_one():
    assert assumed(SAMPLE, "c_i > 0")[1] == ForEach(i, 1, n, Variable("c")[i] > 0)
    assert type(read_problem(["c_i > 1"], [SAMPLE, "c_i > 0"]).assumptions[1]) is Relation


def test_a_law_lists_its_random_parameters():
    prior = r"\mu \sim N(0, 1)"
    assert assumed(prior, r"x \sim N(\mu, v)") == assumed(prior, r"x \mid \mu \sim N(\mu, v)")
    assert not assumed(r"x \sim N(\mu, v)")[0].density.given


def test_a_stated_probability_lies_between_zero_and_one():
    with pytest.raises(ReadError, match="between 0 and 1") as caught:
        assumed("P(A | B) = 1.2")
    assert caught.value.position == 11
    assert assumed("p(x = 0) = 1.2")[0].right == parse("1.2")


@pytest.mark.parametrize(
    ("definition", "use", "meaning"),
    [
        (r"\eta := 1/p(y)", r"\eta", "1/p(y)"),
        ("Q(a, b) := a - b", "Q(b, a)", "b - a"),
        (r"\alpha_t(x_t) := p(x_t, z_{1:t})", r"\alpha_{t-1}(x_{t-1})", "p(x_{t-1}, z_{1:t-1})"),
        ("b(x_t) := p(x_t | z_{1:t}, x_{0:0})", "b(x_1)", "p(x_1 | z_{1:1}, x_{0:0})"),
        (r"S_n := \sum_{i=1}^n x_i", "S_{n-1}", r"\sum_{i=1}^{n-1} x_i"),
        (r"c_j := j^2, \quad j = 1, \dots, K", "c_2", "2^2"),
        (r"O(A) := P(A)/P(\bar{A})", "O(B)", r"P(B)/P(\bar{B})"),
        (r"T := B \cup C", "P(A, T)", r"P(A, B \cup C)"),
        ("y := 2", r"\int_0^y y dy", r"\int_0^2 y dy"),
    ],
)
def test_a_use_of_a_definition_carries_its_meaning(definition, use, meaning):
    used, meant = read_problem([use, meaning], [definition]).claims[0], claim(meaning, definition)
    assert Named in used.kinds
    assert unfolded(used) == meant


def test_a_defined_symbol_with_a_density_stays_a_variable():
    assert claim("p(y) = 2 y", r"y := \sqrt{x}").right == 2 * y


def test_definitions_apply_to_terms():
    A, B, T = events("A B T")
    problem = read_problem([z + 1, "P(T)"], ["z := 2 x", define(T, A & B)])
    assert problem.claims[0] == Named(z, 2 * x) + 1
    assert problem.claims[1].targets == (Named(T, A & B),)


def test_definitions_must_end():
    with pytest.raises(ModelError, match="circular"):
        assumed("a := b + 1", "b := a")
    with pytest.raises(ModelError, match="twice"):
        assumed("a := 1", "a := 2")
    with pytest.raises(LimitError):
        assumed(*[f"a_{{{k + 1}}} := a_{{{k}}} a_{{{k}}}" for k in range(40)])
