import pytest

from bayesteps import RuleError, StepError, TermError, argmax, derive, p, total, variables
from bayesteps import rules as r

x, y, z, w = variables("x y z w")
CHAIN = [r"x \perp y \mid z"]

FORWARD = [
    (r.definition, p(x | y, z), {}, "p(x, y, z) / p(y, z)"),
    (r.definition, p(x | y, z), {"on": y}, "p(x, y | z) / p(y | z)"),
    (r.product_rule, p(x, y | z), {"on": x}, "p(y | x, z) p(x | z)"),
    (r.chain_rule, p(x, y, z | w), {}, "p(x | w) p(y | x, w) p(z | x, y, w)"),
    (r.marginalization, p(x | z), {"over": [y, w]}, "∑_y ∑_w p(x, y, w | z)"),
    (r.marginalization, p(x), {"over": y, "integral": True}, "∫ p(x, y) dy"),
    (r.total_probability, p(x | z), {"over": y}, "∑_y p(x | y, z) p(y | z)"),
    (r.normalization, p(x), {"density": p(y | x)}, "p(x) ∑_y p(y | x)"),
    (r.bayes, p(x | y, z), {}, "p(y, z | x) p(x) / p(y, z)"),
    (r.multi_condition_bayes, p(x | y, z, w), {}, "p(w | x, y, z) p(x | y, z) / p(w | y, z)"),
    (
        r.multi_condition_bayes,
        p(x | y, z, w),
        {"on": [y, w]},
        "p(y, w | x, z) p(x | z) / p(y, w | z)",
    ),
    (r.bayes_with_sum, p(x | y), {}, "p(y | x) p(x) / ∑_x p(y | x) p(x)"),
    (r.bayes_with_integral, p(x | y), {}, "p(y | x) p(x) / ∫ p(y | x) p(x) dx"),
    (r.bayes_with_normalizer, p(x | y), {}, "η p(y | x) p(x)"),
    (r.independence, p(x | y, z), {}, "p(x | z)"),
    (r.independence, p(x, y | z), {}, "p(x | z) p(y | z)"),
    (r.take_logs, argmax(p(x | y), y), {}, "argmax_y log p(x | y)"),
]


@pytest.mark.parametrize(("rule", "start", "options", "line"), FORWARD)
def test_a_rule_writes_its_line_undoes_it_and_recognizes_it(rule, start, options, line):
    forward = derive(start, assume=CHAIN).apply(rule, **options)
    assert str(forward.result) == line
    assert derive(start, assume=CHAIN).eq(forward.result, by=rule).result == forward.result
    assert derive(forward.result, assume=CHAIN).eq(start, by=rule).result == start
    back = derive(forward.result, assume=CHAIN)
    if rule is not r.independence or "p(y" in line:
        assert derive(back.apply(rule, reverse=True).result).eq(start).steps[0].rule in (
            "notation",
            "rearrangement",
        )


def test_at_picks_the_place():
    start = derive(p(x | y) * p(z | w))
    assert str(start.apply(r.definition).result) == "(p(x, y) / p(y)) p(z | w)"
    assert str(start.apply(r.definition, at=p(z | w)).result) == "p(x | y) (p(z, w) / p(w))"
    with pytest.raises(RuleError, match=r"p\(y\) is not a part of"):
        start.apply(r.definition, at=p(y))


@pytest.mark.parametrize(
    ("rule", "start", "options"),
    [
        (r.bayes, p(x), {}),
        (r.independence, p(x | y), {}),
        (r.independence, p(x | y, z), {"drop": z}),
        (r.marginalization, p(x | y), {"over": y}),
        (r.marginalization, total(p(x | y), y), {}),
        (r.cancel, p(x) / p(y), {}),
        (r.drop_constant, argmax(p(x | y) * p(y), y), {}),
        (r.drop_constant, argmax(-2 * p(x | y), y), {}),
        (r.bayes_proportional, total(p(x | y), y), {}),
    ],
)
def test_a_rule_that_does_not_fit_says_so(rule, start, options):
    with pytest.raises(RuleError, match="does not apply"):
        derive(start, assume=CHAIN).apply(rule, **options)


@pytest.mark.parametrize("rule", [r.bayes, r.marginalization, r.cancel, r.independence, r.algebra])
def test_a_true_step_is_refused_under_the_wrong_name(rule):
    with pytest.raises(StepError, match="is true, but not by"):
        derive(p(x, y)).eq(p(x | y) * p(y), by=rule)


def test_a_rule_records_its_latex_and_reason():
    rewrite = r.product_rule(p(x, y))
    assert (rewrite.latex(), rewrite.reason) == (r"p(x, y) = p(x \mid y) \, p(y)", "product rule")


def test_a_sum_cannot_run_over_one_value():
    with pytest.raises(TermError, match="all values"):
        r.total_probability(p(x), over=y(1))
    with pytest.raises(TermError, match="all values"):
        argmax(p(x), x(1))


def test_a_second_normalizer_has_a_name_of_its_own():
    twice = derive(p(x | y)).apply(r.bayes_with_normalizer).apply(r.bayes_with_normalizer)
    assert str(twice.result) == "η η' p(x | y) p(y) p(x)"


@pytest.mark.parametrize(
    "rule, options, message",
    [
        (r.bayes, {"over": y}, "has no option over; it takes on"),
        (r.marginalization, {}, "as in over=y"),
        (r.independence, {"drop": y}, "x ⊥ y was not shown"),
        (r.bayes_with_normalizer, {"name": 1}, "not a symbol"),
    ],
)
def test_a_rule_says_why_it_does_not_apply(rule, options, message):
    with pytest.raises(RuleError, match=message):
        rule(p(x | y), **options)


def test_importing_all_rules_hides_no_builder():
    names = {}
    exec("from bayesteps import *\nfrom bayesteps.rules import *", names)
    assert names["bayes"] is r.bayes and len(names["events"]("A B")) == 2
