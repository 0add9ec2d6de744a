"""What the laws of a model say of its densities, and how a density gets the name of a family."""

from bayesteps.assumptions import Scope, free_of, free_of_all, own_values, remembered
from bayesteps.assumptions.laws import ancestors, kind_of, range_of
from bayesteps.assumptions.shapes import point_of
from bayesteps.kernel.abstract.densities import require_defined
from bayesteps.kernel.calculus.supports import (
    agree,
    family_of,
    guarded,
    require_all,
    restricted,
    unsettled,
)
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.kernel.models.joint import Factor, factors
from bayesteps.terms import (
    ONE,
    Block,
    Density,
    Distributed,
    Every,
    Group,
    LawDensity,
    Message,
    Proportional,
    Takes,
    Term,
    Total,
    equal,
    flattened,
    substitute,
    times,
)


def as_density(term: Term) -> Density:
    if not isinstance(term, Density):
        raise Refusal(Message("{0} is not a density", term))
    return term


def in_order(scope: Scope, density: Density, rest: Term = ONE) -> list[Factor]:
    """The factors of a density that leave `rest`, parents first.

    `rest` is 1, or the density of some of the targets, on the same conditions.
    """
    kept: tuple[Term, ...] = ()
    if rest != ONE:
        kept = as_density(rest).targets
        part = set(kept) < set(density.targets) and rest == density.of(kept, density.given)
        require(part, "{0} is not a marginal of {1}", rest, density)
    else:
        require_defined(density, scope)

    def depth(factor: Factor) -> int:
        return len(ancestors(scope.assumptions, factor.law.takes.variable))

    return sorted(factors(scope, density, kept), key=depth)


def product_of(parts: list[Term], rest: Term) -> Term:
    return times(*parts, *[rest] * (rest != ONE))


def beneath_totals(left: Term, right: Term, scope: Scope) -> tuple[Density, Term, Scope]:
    """Both sides without the sums that they start with, and the scope there."""
    while isinstance(left, Total):
        require(isinstance(right, Total) and right.takes == left.takes, "{0} is not summed", right)
        left, right, scope = left.body, right.args[-1], at_any(scope, left.takes)
    return as_density(left), right, scope


@primitive
def factorization(statement: Term, scope: Scope, rest: Term = ONE) -> None:
    """A density is the product of those of its targets given their parents, under sums too."""
    density, right, scope = beneath_totals(*sides(statement), scope)
    wanted = product_of([f.density(density) for f in in_order(scope, density, rest)], rest)
    require(flattened(right) == wanted, "the model gives {0} = {1}", density, wanted)


@primitive
def model(statement: Term, scope: Scope, rest: Term = ONE) -> None:
    """The same product, with the stated formulas. One that is a weight gives only a proportion."""
    varying = statement.varying if isinstance(statement, Proportional) else ()
    left, right = statement.args[:2] if varying else sides(statement)
    density, right, scope = beneath_totals(left, right, scope)
    found = in_order(scope, density, rest)
    for factor in (factor for factor in found if factor.law.weight):
        # The missing factor may depend on anything but the law's own targets.
        targets = [item.args[-1] for item in density.targets]
        parents = factor.repeated(factor.at(Group(*factor.law.density.given)))
        constant = free_of_all(parents, targets, scope)
        known = varying and constant and set(varying) <= set(targets)
        require(known, "{0} leaves a factor unknown", factor.law.statement)
    wanted = product_of([factor.formula(scope) for factor in found], rest)
    require(agree(wanted, right, scope), "the model gives {0} = {1}", density, wanted)


def sole_target(density: Density, scope: Scope) -> Takes:
    """The one target of a density, at a symbol that the conditions do not mention."""
    targets = own_values(density.args[0])
    sole = len(density.targets) == len(targets) == 1 and not isinstance(targets[0].value, Block)
    require(sole, "{0} is not the density of one variable at any value", density)
    require(free_of(density.args[1], targets[0].value, scope), "{0} is on both sides", targets[0])
    return targets[0]


@remembered
def at_any(scope: Scope, *targets: Term) -> Scope:
    """The scope in which those values are arbitrary, within their ranges."""
    inner = scope.under(Every(Group(*targets), ONE))
    return scope if inner.covers(scope) and scope.covers(inner) else inner


@primitive
def normalized(statement: Term, scope: Scope, proportion: Fact, total: Fact) -> None:
    """p = f/Z, and f ∝ f/Z, from p ∝ f at all values and ∫ f = Z.

    A weight whose total is finite stands for the density that it is proportional to.
    """
    known = proportion.statement
    if not isinstance(known, Proportional):
        raise Refusal(Message("{0} is not a proportion", known))
    density, kernel = as_density(known.left), known.right
    takes = sole_target(density, scope)
    require(known.varying == (takes.value,), "{0} is not a proportion in {1}", known, takes)
    require(at_any(scope, takes) is scope, "{0} is not arbitrary here", takes.value)
    require_defined(density, scope)
    proportion.under(scope)
    summed, value = sides(total.under(scope))
    require(summed == Total(takes, kernel), "{0} is not the normalizer", summed)
    size = guarded(value)[0]  # the total is not zero, so its indicators are 1
    result = kernel if size == ONE else kernel / size
    wanted = (equal(density, result), known.with_args(kernel, result, known.args[2]))
    require(statement in wanted, "normalizing gives {0}", result)


@primitive
def distributed(statement: Term, scope: Scope, premise: Fact, *alike: Fact) -> None:
    """x | y ~ law, from its density at an arbitrary value.

    `alike` equates other terms with its parameters, for which the constraints are easier to see.
    """
    if not isinstance(statement, Distributed):
        raise Refusal(Message("{0} does not name a law", statement))
    density, law = statement.density, statement.law
    targets = density.targets if len(density.targets) == 2 else (sole_target(density, scope),)
    require(own_values(density.args[0]) == targets, "{0} is not at any value", density)
    require_defined(density, scope)
    named = LawDensity(point_of([takes.args[1] for takes in targets]), law)
    anywhere = at_any(scope, *targets)
    others = {new: old for old, new in (sides(fact.under(anywhere)) for fact in alike)}
    plainer = law.map(lambda parameter: others.get(parameter, parameter))
    for variable, value in (takes.args for takes in targets):
        fixed = not isinstance(value, Block) and free_of(density.args[1], value, scope)
        require(fixed and free_of(law, value, scope), "{0} depends on {1}", law, value)
        require_law(LawDensity(named.value, plainer), variable, scope)
    wanted = equal(density, named)
    require(premise.under(anywhere) == wanted, "{0} was not shown", wanted)


def require_law(named: LawDensity, variable: Term, scope: Scope) -> None:
    """That the density is one of a family, and for the kind of values that the variable takes."""
    family, parameters = family_of(named, scope)
    kind = "discrete" if family.discrete else "continuous"
    require(kind_of(scope.assumptions, variable) == kind, "{0} is not {1}", variable, kind)
    require(free_of(named.law, named.value, scope), "{0} depends on {1}", named.law, named.value)
    require_all(family.constraints(*parameters), scope)


def valued(scope: Scope, general: Density, formula: Term, value: Term) -> Term:
    """What the formula for a density says at one value of its target."""
    takes = sole_target(general, scope)
    placed = takes.with_args(takes.variable, value)
    allowed = unsettled(range_of(scope.assumptions, placed), scope)
    return restricted(substitute(formula, {takes.value: value}), allowed)


@primitive
def evaluation(statement: Term, scope: Scope, premise: Fact) -> None:
    """A density at one value, from its formula at an arbitrary one. It is zero off the range."""
    left, right = sides(statement)
    general, formula = sides(premise.statement)
    density, general = as_density(left), as_density(general)
    takes = sole_target(general, scope)
    premise.under(at_any(scope, takes))
    value = density.targets[0].args[-1]
    placed = general.of([takes.with_args(takes.variable, value)], general.given)
    require(density == placed, "{0} is not a value of {1}", density, general)
    wanted = valued(scope, general, formula, value)
    require(agree(wanted, right, scope), "{0} is {1} there", general, wanted)
