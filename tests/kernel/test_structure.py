import dataclasses

import pytest
from problems import bare, problem

from bayesteps import parse, prove
from bayesteps.kernel import Fact, Refusal, algebra, quantifiers, structure
from bayesteps.kernel.abstract import densities, monotone
from bayesteps.kernel.fact import primitive
from bayesteps.terms import equal


def test_only_the_kernel_makes_a_fact():
    claim, scope = problem("1 = 2")
    with pytest.raises(TypeError):
        Fact(claim, scope, "algebra", (), object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(structure.notation(*problem("x = x")), statement=claim)
    with pytest.raises(TypeError):
        primitive(lambda statement, scope: None)


def test_a_fact_cannot_leave_its_hypotheses_behind():
    claim, scope = problem("p(x|y) = p(x)", r"x \perp y")
    fact = densities.independence(claim, scope)
    assert structure.chain(claim, scope, fact).statement == claim
    for weaker in (problem("p(x|y) = p(x)")[1], bare("p(x|y) = p(x)", r"x \perp y")[1]):
        with pytest.raises(Refusal):
            structure.chain(claim, weaker, fact)


def test_what_is_known_of_a_symbol_does_not_reach_a_binder_of_it():
    premise = algebra.algebra(*(known := problem("k = 2", "k = 2")))
    assert structure.congruence(parse("k + 1 = 2 + 1"), known[1], premise)
    with pytest.raises(Refusal):
        structure.congruence(parse(r"\sum_{k=1}^3 k = \sum_{k=1}^3 2"), known[1], premise)


def test_a_factor_may_assume_its_neighbours_but_a_term_may_not():
    claim, scope = bare("p(y) p(x|y) = p(y) p(x)", r"x \perp y")
    part = equal(claim.left.args[1], claim.right.args[1])
    premise = densities.independence(part, scope.inside(claim.left, 1))
    assert structure.congruence(claim, scope, premise).statement == claim
    with pytest.raises(Refusal):
        structure.congruence(parse("p(y) + p(x|y) = p(y) + p(x)"), scope, premise)


@pytest.mark.parametrize(
    ("links", "true", "false"),
    [
        (("1 < 2", "2 = 2", r"2 \le 3"), "1 < 3", "1 = 3"),
        ((r"1 \le 2", r"2 \le 3"), r"1 \le 3", "1 < 3"),
        (("1 < 3", "3 > 2"), None, "1 < 2"),
        ((r"1 \ne 2", r"2 \ne 1"), None, r"1 \ne 1"),
        (("1 = 1", "2 = 2"), None, "1 = 2"),
    ],
)
def test_a_chain_is_no_stronger_than_its_links(links, true, false):
    scope = problem("1 = 1")[1]
    facts = [algebra.sign(parse(link), scope) for link in links]
    if true:
        assert structure.chain(parse(true), scope, *facts).statement == parse(true)
    with pytest.raises(Refusal):
        structure.chain(parse(false), scope, *facts)


def test_an_assumed_equation_says_nothing_where_it_is_undefined():
    stated = r"p(x, z \mid u) = p(x) p(z \mid x, u)"
    claim, scope = bare(stated, stated)
    premise = structure.hypothesis(general := scope.assumptions.constraints[0], scope)
    with pytest.raises(Refusal, match="undefined"):
        quantifiers.instance(claim, scope, premise, *general.bound)
    assert quantifiers.instance(claim, scope.given(parse("p(u) > 0")), premise, *general.bound)


def test_an_instance_stays_within_the_range():
    general = r"c_i > 0, \quad i = 1, \dots, 3"
    claim, scope, inside, outside = problem("c_2 > 0", general, evidence=["2", "4"])
    premise = structure.hypothesis(scope.assumptions.facts[0], scope)
    assert quantifiers.instance(claim, scope, premise, inside).statement == claim
    with pytest.raises(Refusal):
        quantifiers.instance(claim.subs(inside, outside), scope, premise, outside)


def test_a_proportion_cannot_rest_on_what_was_assumed_of_one_value():
    claim, scope, factor = problem(r"p(x) \propto_x 1", "p(x) = 0.3", evidence=["0.3"])
    with pytest.raises(Refusal, match="about one value"):
        monotone.proportional(claim, scope, factor)
    assert prove(r"p(x) \propto 1", ["p(x) = 0.3"]).verdict == "refuted"
    assert prove(r"p(x|y) \propto p(x,y)", ["p(y) = 0.3"]).verdict == "proved"
