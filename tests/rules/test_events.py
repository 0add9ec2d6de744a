import pytest

from bayesteps import Derivation, P, RuleError, StepError, derive, events, rules, variables

D, T = events("D T")
TEST = ["P(D) = 0.01", "P(T|D) = 0.99", r"P(T|\bar{D}) = 0.05"]


def test_named_rules_work_an_example_that_replays():
    worked = (
        derive(P(D | T), assume=TEST)
        .apply(rules.bayes)
        .apply(rules.by_cases, at=P(T), on=D)
        .apply(rules.numbers)
        .apply(rules.arithmetic)
    )
    assert str(worked.steps[-1].after) == "1/6"
    assert Derivation.from_json(worked.to_json()).latex() == worked.latex()


@pytest.mark.parametrize(
    ("rule", "start", "right", "wrong"),
    [
        (rules.complement, r"P(\bar{A}|B)", "1 - P(A|B)", r"1 - P(A|\bar{B})"),
        (rules.complement, "1 - P(A,B)", r"P(\bar{A} \cup \bar{B})", r"P(\bar{A},\bar{B})"),
        (rules.inclusion_exclusion, r"P(A \cup B)", "P(A) + P(B) - P(A,B)", "P(A) + P(B)"),
        (rules.inclusion_exclusion, "P(B) + P(A) - P(A,B)", r"P(A \cup B)", "P(A,B)"),
        (rules.splitting, "P(A)", r"P(A,B) + P(A,\bar{B})", r"P(A,B) + P(\bar{A},B)"),
        (rules.total_probability, "P(A)", "P(A|B) P(B) + P(A|B^c) P(B^c)", "P(A|B) + P(A|B^c)"),
        (rules.numbers, r"P(T|\bar{D}) P(\bar{D})", r"0.05 \cdot 0.99", r"0.05 \cdot 0.01"),
        (rules.arithmetic, "0.1 / (0.1 + 0.3)", "1/4", "0.4"),
    ],
)
def test_a_written_line_is_checked_against_its_rule(rule, start, right, wrong):
    begun = derive(start, assume=TEST if rule is rules.numbers else ())
    assert len(begun.eq(right, by=rule).steps) == 1
    with pytest.raises(StepError):
        begun.eq(wrong, by=rule)


def test_a_true_line_under_the_wrong_name_is_refused():
    with pytest.raises(StepError, match="true, but not by complement"):
        derive(r"P(A \cup B)").eq("P(A) + P(B) - P(A,B)", by=rules.complement)


def test_only_an_event_splits():
    with pytest.raises(RuleError, match="is not one"):
        rules.splitting(P(T), on=variables("x")[0])
