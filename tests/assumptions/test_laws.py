import pytest
from problems import problem

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import range_of, stated_laws
from bayesteps.errors import ModelError
from bayesteps.families import Beta, Binomial, Exponential, Normal, Pareto, Poisson, Uniform
from bayesteps.terms import (
    Density,
    Distributed,
    ForEach,
    Group,
    Law,
    Optimum,
    Proportional,
    Random,
    Takes,
    Variable,
    Where,
    variable_of,
)

a, b, i, k, n, x, y, theta = map(Variable, ["a", "b", "i", "k", "n", "x", "y", "theta"])


def takes(value):
    return Takes(variable_of(value), value)


def p(target, *given):
    return Density("p", Group(takes(target)), Group(*map(takes, given)))


def test_a_parameter_is_a_parent_only_if_the_problem_makes_it_random():
    law = Distributed(p(k), Binomial(n, theta))
    assert stated_laws(Scope.of([law], p(k)).assumptions)[0].density == p(k)
    assert stated_laws(Scope.of([law], p(k, theta)).assumptions)[0].density == p(k, theta)


def test_a_maximum_runs_over_what_the_constraints_allow():
    best = Optimum("argmax", Group(takes(theta)), Group(), p(k, theta))
    scope = Scope.of([Distributed(p(k), Binomial(n, theta)), theta < a], best)
    inside = scope.under(best)
    assert inside.assumptions is scope.assumptions
    assert {theta >= 0, theta <= 1, theta < a, k <= n} <= set(inside.facts)


def test_a_range_leaves_out_what_depends_on_another_variable():
    data = ForEach(i, 1, n, Distributed(p(x[i], theta), Uniform(0, theta)))
    scope = Scope.of([Distributed(p(theta), Pareto(a, b)), data])
    assert range_of(scope.assumptions, takes(x[2])) == (x[2] >= 0,)
    assert range_of(scope.assumptions, takes(theta)) == (theta >= a,)
    assert ForEach(i, 1, n, x[i] <= theta) in scope.facts


def test_a_constraint_on_a_product_gives_the_sign_of_its_one_unknown_factor():
    model = [Distributed(p(theta), Exponential(b)), Distributed(p(k), Poisson(theta * a))]
    assert (a >= 0) in Scope.of(model).facts
    assert (a >= 0) not in Scope.of(model[1:]).facts


def test_the_laws_say_which_variables_are_discrete():
    model = [Distributed(p(theta), Beta(a, b)), Distributed(p(k), Binomial(n, theta))]
    assumptions = Scope.of(model).assumptions
    assert assumptions.kind_of(Random("k")) == "discrete"
    assert assumptions.kind_of(Random("theta")) == "continuous"


def test_an_improper_prior_is_a_weight():
    prior = Where(Proportional(p(theta), 1 / theta, Group()), theta > 0)
    (law,) = stated_laws(Scope.of([prior]).assumptions)
    assert (law.weight, law.formula, law.support) == (True, 1 / theta, (theta > 0,))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ([(x, Exponential(a)), (x, Exponential(b))], "two laws"),
        ([(x, Exponential(y)), (y, Exponential(x))], "cyclic"),
        ([(x, Exponential(x))], "depend on itself"),
        ([(x, Law("Beta", a))], "takes the parameters a, b"),
        ([(x, Law("Zeta", a))], "no family"),
    ],
)
def test_statements_that_make_no_model_are_refused(model, cause):
    with pytest.raises(ModelError, match=cause):
        Scope.of([Distributed(p(value), law) for value, law in model])


def test_a_chain_is_not_a_cycle():
    start = Distributed(p(x[1]), Normal(0, variance=1))
    chain = ForEach(i, 2, n, Distributed(p(x[i]), Normal(x[i - 1], variance=1)))
    assert stated_laws(Scope.of([start, chain]).assumptions)[1].density == p(x[i], x[i - 1])


def test_only_a_relation_limits_an_improper_prior():
    def support(fact):
        _, scope = problem("p(n) = c", r"p(n) \propto 1/n", fact)
        return stated_laws(scope.assumptions)[0].support

    assert support("n > 2") == (n > 2,)
    assert support(r"a_i > 0 \text{ for } i = 1, \ldots, n") == ()
    assert support(r"x_i \sim N(0, s_i) \text{ for } i = 1, \ldots, n") == ()
