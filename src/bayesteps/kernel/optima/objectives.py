"""From a likelihood to a formula, and to its logarithm, without moving the best points.

Once one candidate gives F a positive value, F and log F have the same best points, and the places
where F is zero are of no account. The evidence `witness` is such a candidate.
"""

from bayesteps.algebra import identical, positive
from bayesteps.assumptions import Scope, remembered
from bayesteps.assumptions.definedness import defined, is_likelihood
from bayesteps.assumptions.laws import ancestors, laws_of
from bayesteps.families.formulas import log
from bayesteps.kernel.abstract.monotone import domain, require_pointwise
from bayesteps.kernel.calculus.supports import (
    guarded,
    opened,
    require_all,
    restricted,
    shown,
    supposing,
)
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    EULER,
    ONE,
    ZERO,
    Call,
    Density,
    Group,
    Message,
    Minus,
    Named,
    Optimum,
    Over,
    Plus,
    Power,
    Product,
    Proportional,
    Sum,
    Takes,
    Term,
    Times,
    Variable,
    fraction_parts,
    substitute,
    times,
)
from bayesteps.terms.builders import exp


def as_optimum(term: Term) -> Optimum:
    """An argmax or argmin over plain symbols."""
    if not (isinstance(term, Optimum) and term.head in ("argmax", "argmin")):
        raise Refusal(Message("{0} is not an argmax or an argmin", term))
    plain = all(isinstance(value, Variable) for value in term.bound)
    require(plain and len(set(term.bound)) == len(term.bound), "{0} is not over symbols", term)
    return term


def moves(term: Term, optimum: Optimum) -> bool:
    return not term.symbols.isdisjoint(optimum.bound)


@remembered
def ground(scope: Scope, optimum: Optimum) -> Scope:
    """The scope of the objective. The model gives a likelihood at each value of a parameter."""
    masses = [
        node.of(node.given) > ZERO
        for node in optimum.body.walk()
        if isinstance(node, Density)
        if (unknowns := [takes for takes in optimum.over if takes in node.given])
        if all(_is_anywhere(takes, node, scope) for takes in unknowns)
    ]
    return supposing(_range(scope, Optimum(optimum.head, *optimum.args[:2], ONE)), *masses)


def _is_anywhere(unknown: Takes, density: Density, scope: Scope) -> bool:
    """Whether the conditions have mass at each value of the unknown, by the laws of their own."""
    assumptions = scope.assumptions
    priors = laws_of(assumptions, unknown.variable)
    others = [item.variable for item in density.given if isinstance(item, Takes)]
    below = [v for v in others if unknown.variable in ancestors(assumptions, v)]
    return (
        all(law.law and not (law.discrete or law.parents) for law in priors)
        and all(law.law and not law.support for v in below for law in laws_of(assumptions, v))
        and all(laws_of(assumptions, v) for v in below)
    )


@remembered
def _range(scope: Scope, optimum: Optimum) -> Scope:
    return domain(optimum, scope)


def needs(formula: Term, optimum: Optimum) -> tuple[Term, ...]:
    """What the unknowns must satisfy for a formula to be defined."""
    return tuple(c for c in defined(formula) if moves(c, optimum) and Density not in c.kinds)


def admission(optimum: Optimum, scope: Scope, formula: Term, point: Term) -> list[Term]:
    """What makes a point lie in the range, with the formula defined there."""
    limits = [f for f in ground(scope, optimum).facts if moves(f, optimum)]
    limits = [*optimum.constraints, *[f for f in limits if Density not in f.kinds]]
    return [at_point(c, optimum, point) for c in dict.fromkeys([*limits, *needs(formula, optimum)])]


def at_point(term: Term, optimum: Optimum, point: Term) -> Term:
    values = point.args if isinstance(point, Group) else (point,)
    fits = len(values) == len(optimum.bound) and not moves(point, optimum)
    require(fits, "{0} is not a value of {1}", point, optimum.bound)
    return substitute(term, dict(zip(optimum.bound, values, strict=True)))


def likelihood(optimum: Optimum, scope: Scope) -> tuple[Term, bool]:
    """The F that the optimum makes largest, and whether its candidates all have F > 0."""
    body, rising = optimum.body, optimum.head == "argmax"
    while not (is_likelihood(body) and not isinstance(body, Named)):
        above, below = fraction_parts(body)
        rest = [factor for factor in above if moves(factor, optimum)]
        if isinstance(body, Named):
            body = body.body
        elif isinstance(body, Minus):
            body, rising = body.operand, not rising
        elif Density in body.kinds and isinstance(body, Times | Over) and len(rest) == 1:
            scale = times(*[factor for factor in above if factor != rest[0]], *below)
            require(not moves(scale, optimum), "{0} is not a likelihood", body)
            if not positive(scale, scope):
                require(positive(Minus(scale), scope), "the sign of {0} is not known", scale)
                rising = not rising
            body = rest[0]
        else:
            break
    if Density in body.kinds and isinstance(body, Plus | Sum) or body.head == "log":
        return _exponential(body, rising), True
    require(rising, "{0} is made small, not large", body)
    return body, is_likelihood(body)


def _exponential(term: Term, rising: bool) -> Term:
    """exp(±term), for a sum of logarithms of densities and of penalties."""
    match term:
        case Minus(operand) | Named(_, operand):
            return _exponential(operand, rising != isinstance(term, Minus))
        case Call("log", (operand,)) if rising and isinstance(operand, Named):
            return _exponential(log(operand.body), rising)
        case Call("log", (operand,)) if rising:
            return operand
        case _ if Density not in term.kinds:
            return exp(term if rising else Minus(term))
        case Plus():
            parts = [_exponential(part, rising) for part in term.args]
        case Sum():
            parts = [_exponential(term.body, rising)]
        case _:
            raise Refusal(Message("{0} is not a log-likelihood", term))
    signed = all(
        is_likelihood(part) or part.args[:1] == (EULER,) and type(part) is Power for part in parts
    )
    require(signed, "{0} is not a log-likelihood", term)
    return Product(*term.args[:3], *parts) if isinstance(term, Sum) else times(*parts)


def _pair(statement: Term) -> tuple[Optimum, Optimum]:
    one, other = map(as_optimum, sides(statement))
    require(one.over == other.over, "{0} and {1} differ in their unknowns", one, other)
    return one, other


@primitive
def rescaled(statement: Term, scope: Scope, premise: Fact, factor: Term, witness: Term) -> None:
    """argmax F = argmax G, from F ∝ factor × G. Indicators beside G may join its constraints."""
    one, other = _pair(statement)
    (f, strict), (g, also) = likelihood(one, scope), likelihood(other, scope)
    kept, extra = (
        other.constraints[: len(one.constraints)],
        other.constraints[len(one.constraints) :],
    )
    require(kept == one.constraints, "{0} and {1} differ in their range", one, other)
    require_pointwise(premise, one)
    known = premise.under(ground(scope, one))
    loose = isinstance(known, Proportional) and set(one.bound) <= set(known.varying)
    start, end = known.args[:2] if loose else sides(known)
    wanted = restricted(g if factor == ONE else Times(factor, g), extra)
    require((start, end) == (f, wanted), "{0} does not relate {1} to {2}", known, f, g)
    inner = ground(scope, other)
    require(not moves(factor, one), "{0} depends on {1}", factor, one.bound)
    require(positive(factor, inner), "{0} was not shown to be positive", factor)
    for formula, conditions in (guarded(opened(side, scope)) for side in (f, g)):
        require_all(needs(formula, one), supposing(inner, *conditions))
    if not (strict and also):
        require(Density not in g.kinds, "{0} is not a formula", g)
        formula, conditions = guarded(opened(g, scope))
        there = [at_point(c, one, witness) for c in (*conditions, formula > ZERO)]
        require_all(admission(other, scope, ONE, witness) + there, scope)


@primitive
def logarithm(statement: Term, scope: Scope, witness: Term) -> None:
    """argmax G = argmax log G, where the logarithm is written out as a sum."""
    one, other = _pair(statement)
    g, h = likelihood(one, scope)[0], other.body
    require(other.head == "argmax" and one.args[1] == other.args[1], "the ranges differ")
    require(Density not in (g + h).kinds, "{0} is not a formula", g)
    whole = ground(scope, one)
    inner = supposing(whole, *needs(h, one))
    require_all((*needs(g, one), g > ZERO), inner)
    require(identical(log(g), h, inner), "{0} is not the logarithm of {1}", h, g)
    for condition in needs(h, one):
        lost = not shown(whole, condition) and not _vanishes(g, condition, whole)
        require(not lost, "{0} may be largest where {1} fails", g, condition)
    require_all(admission(other, scope, h, witness), scope)


def _vanishes(product: Term, condition: Term, scope: Scope) -> bool:
    """Whether the product has a factor that is zero wherever the condition fails."""
    for factor in fraction_parts(product)[0]:
        base, exponent = factor.args if isinstance(factor, Power) else (factor, ONE)
        if condition == (base > ZERO) and shown(scope, base >= ZERO) and positive(exponent, scope):
            return True
    return False
