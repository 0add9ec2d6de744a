"""The law of the sum, the largest or the smallest of independent draws from one named law."""

from bayesteps.algebra import identical, positive
from bayesteps.assumptions import Scope, free_of
from bayesteps.assumptions.laws import random_values
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.kernel.calculus.supports import MINUS_INFINITY, agree, scalar_family, shown
from bayesteps.kernel.fact import Refusal, primitive, require, sides
from bayesteps.kernel.models.laws import as_density, in_order
from bayesteps.kernel.models.transformations import defining
from bayesteps.terms import (
    INFINITY,
    ONE,
    ZERO,
    Block,
    Density,
    Expectation,
    Extreme,
    Integral,
    Law,
    LawDensity,
    Member,
    Message,
    Named,
    Sum,
    Takes,
    Term,
    Variable,
    fresh,
    substitute,
    tidy_index,
    unfolded,
    variable_of,
)


def statistic_in(term: Term) -> tuple[Term, Takes]:
    """The first Σ x_i, max x_i or min x_i in a term, and the block that it is made of."""
    for node in term.walk():
        plain = isinstance(node, Sum | Extreme) and isinstance(node.body, Member)
        if plain and node.args[3].args[1] == node.args[0]:
            block = Block(node.args[3].args[0], *node.args[1:3])
            return node, Takes(variable_of(block), block)
    raise Refusal(Message("{0} has no plain sum, maximum or minimum of a sample", term))


def sampling_density(term: Term, like: Density, value: Term, scope: Scope) -> tuple[Term, bool]:
    """The density of the term's statistic on the conditions of `like`, and whether it is a mass."""
    statistic, sample = statistic_in(term)
    index, first, last, _ = statistic.args
    factor, *others = in_order(scope, like.of([sample], like.given))
    if others or factor.over is None or factor.law.law is None:
        raise Refusal(Message("{0} is not drawn from one named law", sample))
    law, n = factor.at(factor.law.law), tidy_index(last - first + 1)
    alike = factor.over.at not in law.symbols and free_of(law, sample.value, scope)
    require(alike and shown(scope, first <= last), "{0} may be empty, or not alike", sample)
    family = scalar_family(law)
    if isinstance(statistic, Sum) and family.summed:
        return LawDensity(value, family.summed(n, *law.args)), family.discrete
    require(scope.shapes.of(statistic) == SCALAR, "{0} is not a number", statistic)
    if isinstance(statistic, Extreme) and family.cdf and not family.discrete:
        below = family.cdf(value, *law.args)
        beaten = below if statistic.head == "max" else 1 - below
        return n * beaten ** (n - 1) * LawDensity(value, law), False
    raise Refusal(Message("the law of {0} is not known", statistic))


def of_statistic(density: Density, scope: Scope, scale: Term) -> Term:
    """The density of a variable that is defined as `scale` times a statistic."""
    target, body = defining(density, scope)
    constant = not random_values(scope.assumptions, scale) and positive(scale, scope)
    multiple = constant and identical(body, scale * statistic_in(body)[0], scope)
    require(multiple, "{0} is not a multiple of one statistic", body)
    if scope.shapes.of(body) != SCALAR:  # a sum of normal vectors, as no other has a known law
        mean, covariance = sampling_density(body, density, target.value, scope)[0].args[1].args
        require(scope.shapes.of(scale) == SCALAR, "{0} is not a number", scale)
        return LawDensity(target.value, Law("Normal", scale * mean, scale**2 * covariance))
    value = target.value if scale == ONE else target.value / scale
    formula, discrete = sampling_density(body, density, value, scope)
    require(scale == ONE or not discrete, "{0} is not a whole number", target)
    return formula if scale == ONE else formula / scale


@primitive
def sampling(statement: Term, scope: Scope, scale: Term) -> None:
    left, right = sides(statement)
    wanted = of_statistic(as_density(left), scope, scale)
    require(agree(wanted, right, scope), "{0} is {1}", left, wanted)


def over_statistic(mean: Term, scope: Scope) -> Term:
    """An expectation that sees a sample through one statistic, as a total over that statistic."""
    if not isinstance(mean, Expectation):
        raise Refusal(Message("{0} is not an expectation", mean))
    body = unfolded(mean.body, Named)
    statistic, sample = statistic_in(body)
    t = fresh(Variable("t"), mean.weight.symbols | body.symbols | scope.assumptions.parameters)
    body = substitute(body, {statistic: t})
    require(scope.shapes.of(statistic) == SCALAR, "{0} is not a number", statistic)
    only = mean.over == (sample,) and free_of(body, sample.value, scope)
    require(only, "{0} depends on more than {1}", mean, statistic)
    formula, discrete = sampling_density(statistic, mean.weight, t, scope)
    if discrete:
        return Sum(t, ZERO, INFINITY, body * formula)
    return Integral(t, MINUS_INFINITY, INFINITY, body * formula)


@primitive
def sampling_mean(statement: Term, scope: Scope) -> None:
    left, right = sides(statement)
    require(right == over_statistic(left, scope), "{0} is not {1}", right, left)
