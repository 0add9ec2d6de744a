import copy
import pickle

import pytest

from bayesteps import StepError, TermError, derive, events, independent, p, prove, total, variables
from bayesteps.rules import (
    bayes,
    bayes_with_normalizer,
    cancel,
    definition,
    product_rule,
    total_probability,
)

A, B, C = variables("A B C")
x, y, z, v = variables("x y z v")


def test_equations_divide_and_are_cited_by_their_tags():
    joint = (
        derive(p(A, B, C))
        .eq(p(C | A, B) * p(A, B), by=product_rule)
        .eq(p(C | A, B) * p(A | B) * p(B))
        .tag(1)
    )
    pair = derive(p(B, C)).eq(p(C | B) * p(B)).tag(2)
    third = (joint / pair).eq(p(C | A, B) * p(A | B) / p(C | B)).tag(3)
    assert [str(step.reason) for step in third.steps] == ["(1) divided by (2)", "cancel p(B)"]
    assert third.statement.left == p(A, B, C) / p(B, C)
    assert r"\tag{3}" in third.latex() and "<math" in third.mathml()
    with pytest.raises(StepError, match="does not follow"):
        (joint / pair).eq(p(C | A, B) * p(A | B) / p(C))


def test_a_derivation_is_immutable():
    start = derive(p(x | y))
    start.apply(bayes)
    assert start.steps == ()


def test_a_false_step_names_the_independence_that_it_needs():
    start = derive(p(y | x, v) * p(x | v), assume=[independent(y, v)])
    with pytest.raises(StepError) as raised:
        start.eq(p(y | x) * p(x | v))
    assert str(raised.value) == (
        "step 1 does not follow.\n"
        "    from  p(y | x, v) p(x | v)\n"
        "    to    p(y | x) p(x | v)\n"
        "It needs y ⊥ v | x; you assumed only y ⊥ v.\n"
        "Add independent(y, v, given=x) to `assume`."
    )
    assert raised.value.outcome.counterexample


def test_a_name_stands_for_its_event():
    D, E, F, T = events("D E F T")
    named = derive(p(D | E, F)).let(T, E & F)
    assert str(named.eq(p(D | T)).apply(definition).result) == "p(D, T) / p(T)"
    with pytest.raises(StepError):
        named.eq(p(E | T))


def test_a_condition_that_only_a_middle_line_needs_is_shown():
    detour = derive(p(x)).eq(p(x) * p(y) / p(y)).apply(cancel)
    assert [str(condition) for condition in detour.conditions] == ["p(y) > 0"]
    weighted = derive(p(x, y)).apply(product_rule).eq(p(y, x))
    assert weighted.conditions == ()


def test_an_equation_keeps_its_assumptions_when_it_is_cited():
    short = derive(p(x | y), assume=[independent(x, y)]).eq(p(x)).tag(1)
    assert derive(2 * p(x | y), assume=[independent(x, y)]).substitute(short).result == 2 * p(x)
    with pytest.raises(StepError, match="rests on x ⊥ y"):
        derive(2 * p(x | y)).substitute(short)


def test_a_derivation_becomes_a_rule_for_other_variables():
    rule = derive(p(x | y)).apply(bayes).apply(total_probability, at=p(y), over=x).as_rule("lemma")
    line = derive(p(A | B(1))).apply(rule).result
    assert line == p(B(1) | A) * p(A) / total(p(B(1) | A) * p(A), A)
    assert derive(line).apply(rule, reverse=True).result == p(A | B(1))


def test_a_rule_made_under_an_assumption_needs_it_again():
    rule = derive(p(x | y), assume=[independent(x, y)]).eq(p(x)).as_rule("lemma")
    assert derive(p(A | B), assume=[independent(A, B)]).apply(rule).result == p(A)
    with pytest.raises(Exception, match="does not apply"):
        derive(p(A | B)).apply(rule)


def test_proportion_does_not_pass_for_equality():
    loose = derive(p(x | y)).propto(p(y | x) * p(x))
    assert str(loose.eq(p(x, y)).statement) == "p(x | y) ∝ p(x, y)"
    with pytest.raises(StepError, match="not an equation"):
        derive(total(p(x | y), y)).substitute(loose)


def test_a_later_line_may_name_the_variable_by_its_capital():
    marginal = derive(r"\sum_{j=1}^n P(x_i, y_j)").eq("P(X = x_i)")
    assert str(marginal.result) == "P(X = x_i)"


def test_a_derivation_can_be_pickled_and_copied():
    theorem = derive(p(x | y)).apply(bayes)
    for twin in (pickle.loads(pickle.dumps(theorem)), copy.deepcopy(theorem)):
        assert twin.eq(p(x, y) / p(y)).statement == theorem.eq(p(x, y) / p(y)).statement


def test_what_varies_may_be_a_string():
    assert derive(p(x | y)).propto(p(x, y), varying="x").statement.varying == (x,)
    with pytest.raises(StepError, match="does not follow"):
        derive(p(x | y)).propto(p(x, y), varying="y")


def test_misuse_is_named():
    theorem = derive(p(x | y)).apply(bayes)
    with pytest.raises(StepError, match="another derivation"):
        _ = theorem / p(y)
    with pytest.raises(TermError, match="takes a definition"):
        theorem.let(r"x \perp y")


def test_a_range_that_only_a_middle_line_implies_is_a_condition():
    start = derive(r"\sum_{i=1}^n a_i - \sum_{i=3}^n 1")
    split = start.eq(r"a_1 + a_2 + \sum_{i=3}^n a_i - \sum_{i=3}^n 1")
    assert split.conditions == ()
    assert "n ≥ 2" in map(str, split.eq(r"\sum_{i=1}^n a_i - (n - 2)").conditions)


def test_a_lemma_does_not_give_a_name_two_meanings():
    lemma = derive(p(x | y)).apply(bayes_with_normalizer).as_rule("Bayes' theorem")
    twice = derive(p(z | v) * p(x | y)).apply(lemma).apply(lemma, at=p(x | y))
    assert str(twice.result) == "η p(v | z) p(z) η' p(y | x) p(x)"


def test_a_step_through_a_mean_that_does_not_exist_is_refused():
    assert derive("E[X - E[X]]", assume=r"X \sim \mathcal{N}(0, 1)").eq(0).steps
    with pytest.raises(StepError):
        derive("E[X - E[X]]", assume=r"X \sim \mathrm{Cauchy}(0, 1)").eq(0)


def test_an_equation_with_equal_sides_combines_like_any_other():
    assert str((derive("a").eq("a") * derive("b + b").eq("2 b")).result) == "a · 2 b"


def test_what_the_kernel_refuses_of_a_whole_derivation_is_a_step_error():
    swapped = derive("A B").eq("B A")
    square = [rf"{name} \in \mathbb{{R}}^{{d \times d}}" for name in "AB"]
    with pytest.raises(StepError, match="other hypotheses"):
        swapped * derive("A", square).eq("A")
    with pytest.raises(StepError, match="cannot be reversed"):
        prove(r"x \perp y", [r"x \perp y, z"]).derivation.reversed()
