import pytest
from problems import bare, problem

from bayesteps.kernel import Refusal
from bayesteps.kernel.discrete.events import additivity, consequence, independent_events, rounding
from bayesteps.kernel.discrete.finite import finite_argmax, finite_sum, stated_case
from bayesteps.kernel.structure import hypothesis
from bayesteps.terms import Group, Listed, Number


def accepted(check, *arguments):
    try:
        check(*arguments)
    except Refusal:
        return False
    return True


def premises(scope):
    return [hypothesis(statement, scope) for statement in scope.assumptions.constraints]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"P(A) + P(\bar{A}) = 1", r"P(A) + P(\bar{B}) = 1"),
        (r"P(A,B|C) + P(A,\bar{B}|C) = P(A|C)", r"P(A,B|C) + P(A,\bar{B}) = P(A|C)"),
        (r"P(X = 1, X = 2) = 0", r"P(X = a, X = b) = 0"),
        (r"P(X < 1) \le P(X \le 2)", r"P(X \le 1) \le P(X < 1)"),
        (r"p(v,A) \le p(v)", r"p(v,A) \le 1"),
        (r"P(A) < 2", r"P(A) < 1"),
        (r"q(A) + q(\bar{A}) = 1", r"q(A) + p(\bar{A}) = 1"),
    ],
)
def test_atoms_add(true, false):
    assert accepted(additivity, *problem(true))
    assert not accepted(additivity, *problem(false))


def test_a_complement_needs_its_condition_to_have_mass():
    claim = r"P(\bar{A}|C) = 1 - P(A|C)"
    assert accepted(additivity, *problem(claim))
    assert not accepted(additivity, *bare(claim))


@pytest.mark.parametrize(
    ("claim", "assumed", "multiplier", "follows"),
    [
        (r"P(A \cup B) \ge 0.3", r"P(A) \ge 0.3", 1, True),
        (r"P(A \cup B) \ge 0.4", r"P(A) \ge 0.3", 1, False),
        (r"P(A) \le 0.3", r"P(A) \ge 0.3", -1, False),
        (r"P(A) = 0.3", r"P(A) \ge 0.3", 1, False),
        (r"P(A \cup B) > 0.3", "P(A) > 0.3", 1, True),
        (r"P(A \cup B) > 0.3", r"P(A) \ge 0.3", 1, False),
        (r"P(A,C) < 0.5 P(C)", "P(A|C) < 0.5", 1, False),
        (r"P(A,C) \le 0.5 P(C)", "P(A|C) < 0.5", 1, True),
        (r"P(A \cup B) = P(A) + P(B)", "P(A,B) = 0", 0, True),
        (r"P(A \cup B) = P(A) + P(B)", r"P(A,B) \ge 0", 0, False),
        (r"P(A \cup B) = P(A) + P(B)", "q(A,B) = 0", 0, False),
        (r"P(A \cup B) = P(A) + P(B)", "P(A,B|v) = 0", 0, False),
    ],
)
def test_a_premise_counts_only_as_far_as_it_goes(claim, assumed, multiplier, follows):
    statement, scope = problem(claim, assumed)
    assert accepted(additivity, statement, scope, *premises(scope), Group(multiplier)) == follows


@pytest.mark.parametrize(
    ("claim", "follows"),
    [
        (r"\bar{B} \perp A | C", True),
        (r"P(\bar{A},\bar{B}|C) = P(\bar{A}|C) P(\bar{B}|C)", True),
        (r"A \perp B | \bar{C}", False),
        (r"A \perp B", False),
        (r"P(A|\bar{B},C) = P(A|C)", False),  # that condition may have no mass
    ],
)
def test_independence_passes_to_complements_but_not_behind_the_bar(claim, follows):
    statement, scope = bare(claim, "P(A,B|C) = P(A|C) P(B|C)")
    assert accepted(independent_events, statement, scope, *premises(scope)) == follows


@pytest.mark.parametrize(
    ("claim", "values", "assumed", "follows"),
    [
        (r"\sum_x x = 0 + 1", (0, 1), r"x \in \{0, 1\}", True),
        (r"\sum_x x = 0 + 1", (0, 1), r"x \in \{0, 1, 2\}", False),
        (r"\sum_x x = 0 + 1 + 1", (0, 1, 1), r"x \in \{0, 1\}", False),
        (r"\sum_x P(X=x) = P(X=0) + P(X=1)", (0, 1), r"P(X \in \{0, 1\}) = 1", True),
        (r"\sum_x P(X=x) = P(X=0) + P(X=1)", (0, 1), r"P(X \in \{0, 1\} | A) = 1", False),
        (r"\sum_x (1 + P(X=x)) = 1 + P(X=0) + 1 + P(X=1)", (0, 1), r"P(X \in \{0, 1\}) = 1", False),
    ],
)
def test_a_sum_is_written_out_only_at_all_values_that_matter(claim, values, assumed, follows):
    statement, scope = problem(claim, assumed)
    assert accepted(finite_sum, statement, scope, Listed(*values), *premises(scope)) == follows


@pytest.mark.parametrize(("sign", "follows"), [(">", True), (r"\ge", False)])
def test_an_argmax_beats_every_other_value(sign, follows):
    statement, scope = problem(r"\arg\max_x P(X=x) = 1", r"X \in \{0, 1\}", f"P(X=1) {sign} P(X=0)")
    assert accepted(finite_argmax, statement, scope, Listed(0, 1), *premises(scope)) == follows


@pytest.mark.parametrize(("face", "follows"), [(6, True), (7, False)])
def test_a_stated_case_is_within_its_range(face, follows):
    statement, scope = problem(f"P(X={face}) = 1/6", r"P(X=k) = 1/6, \quad k = 1, \dots, 6")
    assert (
        accepted(stated_case, statement, scope, *scope.assumptions.statements, Number(face))
        == follows
    )


def test_rounding_is_to_the_places_written():
    assert accepted(rounding, *problem(r"2/3 \approx 0.67"))
    assert not accepted(rounding, *problem(r"2/3 \approx 0.670"))


def test_a_consequence_rests_on_facts_of_its_own_scope():
    statement, scope = problem(r"P(A) \ge 0.1")
    _, richer = problem(r"P(A) \ge 0.1", "P(A) = 0.5")
    assert accepted(consequence, statement, richer, *premises(richer))
    assert not accepted(consequence, statement, scope, *premises(richer))
