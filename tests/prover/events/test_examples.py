"""Worked examples: the exact value, a short route, and no proof of a neighbouring value."""

from fractions import Fraction

import pytest
import sympy
from problems import problem

from bayesteps import ModelError, prove, solve
from bayesteps.proof import Undecided
from bayesteps.prover import events

TEST = r"P(D) = 0.01; P(T|D) = 0.99; P(T|\bar{D}) = 0.05"
TWO_TESTS = TEST + r"; P(U|D) = 0.99; P(U|\bar{D}) = 0.05; T \perp U | D; T \perp U | \bar{D}"
PRISONERS = r"P(A) = P(B) = P(C) = \frac{1}{3}; P(A,B) = 0; P(A,C) = 0; P(B,C) = 0"
RAIN = r"""P(R) = 0.2; P(S|R) = 0.01; P(S|\bar{R}) = 0.4; P(W|S,R) = 0.99; P(W|S,\bar{R}) = 0.9;
    P(W|\bar{S},R) = 0.8; P(W|\bar{S},\bar{R}) = 0"""
DIE = r"P(X = k) = \frac{1}{6}, \quad k = 1, \dots, 6"
TABLE = "P(X=0,Y=0) = 0.1; P(X=0,Y=1) = 0.4; P(X=1,Y=0) = 0.3; P(X=1,Y=1) = 0.2"
FACTORIES = r"""P(A) = 0.2; P(B) = 0.3; P(C) = 0.5; P(A \cup B \cup C) = 1;
    P(D|A) = 0.05; P(D|B) = 0.03; P(D|C) = 0.01"""
FRUIT = r"""p(B=\text{red}) = 0.4; p(B=\text{blue}) = 0.6; p(F=\text{orange}|B=\text{red}) = 3/4;
    p(F=\text{orange}|B=\text{blue}) = 1/4"""

EXAMPLES = [
    ("P(D|T)", TEST, "1/6"),
    (r"P(\bar{D}|\bar{T})", TEST, "9405/9406"),
    (r"\frac{P(D|T)}{P(\bar{D}|T)}", TEST, "1/5"),
    ("P(D|T,U)", TWO_TESTS, "99/124"),
    (r"P(D|T,\bar{U})", TWO_TESTS, "1/476"),
    ("P(A|W)", PRISONERS + "; P(W|A) = 1/2; P(W|B) = 0; P(W|C) = 1", "1/3"),
    (r"P(A \cap B | A \cup B)", r"P(A) = 1/2; P(B) = 1/2; A \perp B", "1/3"),
    ("P(R|W)", RAIN, "891/2491"),
    ("P(A|D)", FACTORIES, "5/12"),
    (r"p(B=\text{red} | F=\text{orange})", FRUIT, "2/3"),
    ("p(x=1|y=1)", "p(x=1) = 0.004; p(x=0) = 0.996; p(y=1|x=1) = 0.8; p(y=1|x=0) = 0.1", "8/257"),
    ("P(D=1|T=1)", r"D \sim \mathrm{Bernoulli}(0.1); P(T=1|D=1) = 0.9; P(T=1|D=0) = 0.2", "1/3"),
    ("P(A|B)", r"P(A) = 0.5; P(B) = 0.4; P(A \cup B) = 0.7", "1/2"),
    ("P(B)", r"P(A) = 0.5; P(A|B) = 0.8; P(A|\bar{B}) = 0.3", "2/5"),
    ("P(B)", r"P(A) = 0.5; P(A \cup B) = 0.7; A \perp B", "2/5"),
    ("P(H|E)", r"\frac{P(H)}{P(\bar{H})} = \frac{1}{4}; \frac{P(E|H)}{P(E|\bar{H})} = 8", "2/3"),
    ("P(X + Y = 7)", rf"{DIE}; {DIE.replace('X', 'Y')}; X \perp Y", "1/6"),
    (r"\mathrm{Var}(X)", DIE, "35/12"),
    (r"\mathbb{E}[X | X > 3]", DIE, "5"),
    (r"P(X \ge 5)", DIE.replace("k", "x"), "1/3"),
    (r"\mathbb{E}[X Y]", TABLE, "1/5"),
    (r"\arg\max_x P(X = x | Y = 0)", TABLE, "1"),
]


def listed(statements):
    return [statement.strip() for statement in statements.split(";") if statement.strip()]


def is_proved(claim, assumed=""):
    try:
        return events.prove(*problem(claim, *listed(assumed))) is not None
    except Undecided:
        return False


@pytest.mark.parametrize(("query", "assumed", "value"), EXAMPLES)
def test_a_query_gets_its_exact_value_in_few_steps(query, assumed, value):
    result = solve(query, assume=listed(assumed))
    assert result.value == sympy.Rational(value)
    assert len(result.derivation.steps) <= 6
    assert is_proved(f"{query} = {value}", assumed)
    assert not is_proved(f"{query} = {Fraction(value) + Fraction(1, 1000)}", assumed)


def test_the_medical_test_reads_as_in_a_book():
    steps = solve("P(D|T)", assume=listed(TEST)).derivation.steps
    assert [step.rule for step in steps] == ["bayes", "total_probability", "stated", "arithmetic"]
    assert str(steps[2].after).startswith("0.99 · 0.01 / (0.99 · 0.01 + 0.05")


@pytest.mark.parametrize(("half", "answer"), [("0.5", "0.25"), ("1/2", "1/4")])
def test_the_answer_is_in_the_authors_kind_of_number(half, answer):
    result = solve("P(A,B)", assume=[f"P(A) = {half}", f"P(B|A) = {half}"])
    assert str(result.claim.right) == answer


def test_stated_symbols_give_a_formula():
    r, s, f = sympy.symbols("r s f")
    value = solve("P(D|T)", assume=["P(D) = r", "P(T|D) = s", r"P(T|\bar{D}) = f"]).value
    value = value.subs({symbol: sympy.Symbol(symbol.name) for symbol in value.free_symbols})
    assert sympy.cancel(value - s * r / (s * r + f * (1 - r))) == 0


@pytest.mark.parametrize(
    ("decimal", "rounds"), [("0.167", True), ("0.17", True), ("0.166", False), ("0.170", False)]
)
def test_an_approximation_holds_if_the_value_rounds_to_it(decimal, rounds):
    assert is_proved(rf"P(D|T) \approx {decimal}", TEST) == rounds


def test_an_open_query_gets_its_range():
    result = solve("P(A,B)", assume=["P(A) = 0.7", "P(B) = 0.6"])
    assert result.verdict == "undecided"
    assert "do not fix" in result.reason and "from 0.3 to 0.6" in result.reason


def test_a_formula_waits_until_its_denominator_is_known_not_to_be_zero():
    assert solve("P(B)", assume=listed(WEIGHTS)).verdict == "undecided"
    assert solve("P(B)", assume=listed(WEIGHTS + "; b > c")).verdict == "proved"


def test_unrelated_events_do_not_count_against_the_limit():
    assumed = [r"P(A_i) = 0.1, \quad i = 1, \dots, 20", r"A_1 \perp A_2"]
    assert solve(r"P(A_1 \cup A_2)", assume=assumed).value == Fraction(19, 100)


def test_a_tie_is_no_argmax():
    assert "tie" in solve(r"\arg\max_x P(X = x)", assume=listed(TABLE)).reason


def test_masses_that_leave_room_for_other_values_give_no_mean():
    assert solve(r"\mathbb{E}[X]", assume=["P(X=0) = 0.5", "P(X=1) = 0.4"]).verdict == "undecided"


BOTH_WAYS = r"P(A|B,C) > P(A|\bar{B},C); P(A|B,\bar{C}) > P(A|\bar{B},\bar{C})"
PAIRWISE = r"A \perp B; A \perp C; B \perp C"
NONE_FAILS = r"P(A \cup B \cup C) = 1 - (1 - P(A)) (1 - P(B)) (1 - P(C))"
BY_PARTS = r"P(A) = \sum_{i=1}^{3} P(A|B_i) P(B_i)"
DISJOINT = "P(B_1,B_2) = 0; P(B_1,B_3) = 0; P(B_2,B_3) = 0"
WEIGHTS = r"P(A) = a; P(A|B) = b; P(A|\bar{B}) = c"
DIFFERENCE = r"P(a < X \le b) = P(X \le b) - P(X \le a)"

# A claim and what it needs, then a twin that is false.
TWINS = [
    (r"P(\bar{A}|B) = 1 - P(A|B)", "", r"P(A|\bar{B}) = 1 - P(A|B)", ""),
    (
        r"P(\overline{A \cup B}) = P(\bar{A},\bar{B})",
        "",
        r"P(\overline{A \cap B}) = P(\bar{A},\bar{B})",
        "",
    ),
    (r"P(A \cup B|C) = P(A|C) + P(B|C) - P(A,B|C)", "", r"P(A \cup B|C) = P(A|C) + P(B|C)", ""),
    (r"P(A) = P(A|B) P(B) + P(A|B^c) P(B^c)", "", "P(A) = P(A|B) + P(A|B^c)", ""),
    ("p(x) = p(x,A) + p(x,A^c)", "", "p(x,A) + p(x,A^c) = 1", ""),
    (r"P(A \cup B \cup C) \le P(A) + P(B) + P(C)", "", r"P(A \cup B) < P(A) + P(B)", ""),
    (r"P(A,B) \le \min(P(A), P(B))", "", r"P(A \cup B) \le \max(P(A), P(B))", ""),
    (r"P(A|B) \le \frac{P(A)}{P(B)}", "", r"P(A|B) \le P(A)", ""),
    (r"P(A,B) \ge 0.3", "P(A) = 0.7; P(B) = 0.6", "P(A,B) > 0.3", None),
    (r"P(A,B) \ge 1 - a - b", r"P(A) \ge 1 - a; P(B) \ge 1 - b", r"P(A,B) \ge 1 - a", None),
    ("P(B|A) > P(B)", "P(A|B) > P(A)", "P(B|A) > P(A)", None),
    (r"P(A|\bar{B}) < P(A)", "P(A|B) > P(A)", r"P(A|\bar{B}) > P(A)", None),
    ("P(A) > P(B)", r"P(A|C) > P(B|C); P(A|\bar{C}) > P(B|\bar{C})", None, "P(A|C) > P(B|C)"),
    (r"P(A|B) \ge P(A|\bar{B})", BOTH_WAYS + r"; B \perp C", None, BOTH_WAYS),
    (r"\bar{A} \perp \bar{B}", r"A \perp B", r"A \perp B | \bar{C}", r"A \perp B | C"),
    (r"A \perp B", r"P(A|B) = P(A|\bar{B})", None, r"P(A|B) = P(B|A)"),
    (r"A \perp B", r"P(A) = 0.5; P(B) = 0.4; P(A \cup B) = 0.7", None, "P(A) = 0.5; P(B) = 0.4"),
    (r"X \perp Y", TABLE.replace("0.3", "0.1").replace("0.2", "0.4"), None, TABLE),
    (r"A \perp B", "P(A) = 1", None, "P(A) = 0.9"),
    ("P(B) = (a - c)/(b - c)", WEIGHTS + "; b > c", "P(B) = (a - b)/(b - c)", None),
    (r"P(B|C) \ge P(B,C)", r"P(A) \le 0.2", r"P(B|C) \ge P(C)", None),
    (NONE_FAILS, PAIRWISE + "; P(A,B,C) = P(A) P(B) P(C)", None, PAIRWISE),
    (BY_PARTS, DISJOINT + "; P(B_1) + P(B_2) + P(B_3) = 1", None, DISJOINT),
    (DIFFERENCE, "a < b", None, ""),
    (r"P(D|T) \ne P(T|D)", TEST, r"P(D|T) \ne 1/6", None),
]


@pytest.mark.parametrize(("claim", "assumed", "twin", "twin_assumed"), TWINS)
def test_a_law_is_proved_and_its_false_twin_is_not(claim, assumed, twin, twin_assumed):
    assert is_proved(claim, assumed)
    assert not is_proved(twin or claim, assumed if twin_assumed is None else twin_assumed)


@pytest.mark.parametrize(
    ("assumed", "culprits"),
    [
        ("P(C) = 0.2; P(A) = 0.3; P(A,B) = 0.4", ["P(A) = 0.3", "P(A, B) = 0.4"]),
        (r"P(C) = 0.2; P(A) = 0.5; P(B) = 0.5; P(A,B) = 0.3; A \perp B", ["A ⊥ B"]),
        ("P(C) = 0.2; P(B) = 0; P(A|B) = 0.5", ["P(B) = 0", "P(A | B) = 0.5"]),
        ("P(C) = 0.2; P(X=0) = 0.6; P(X=1) = 0.6", ["P(X = 0) = 0.6"]),
        ("P(C) = 0.2; P(A,B) > P(A)", ["P(A, B) > P(A)"]),
    ],
)
def test_a_contradiction_is_refused_with_its_culprits(assumed, culprits):
    with pytest.raises(ModelError) as error:
        prove("P(A) = 0.9", assume=listed(assumed))
    assert all(culprit in str(error.value) for culprit in culprits)
    assert "P(C)" not in str(error.value)


def test_impossible_evidence_is_refused():
    with pytest.raises(ModelError, match=r"P\(A, B\) > 0"):
        solve("P(C|A,B)", assume=["P(A) = 0.5", "P(B|A) = 0"])
