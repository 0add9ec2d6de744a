"""Integrals and moments of vectors and matrices, and identities that hold for any of them."""

from typing import cast

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope, free_of
from bayesteps.assumptions.laws import range_of
from bayesteps.assumptions.shapes import SCALAR, declares_shape, sized
from bayesteps.families.multivariate import definite, trace, transpose
from bayesteps.kernel.abstract.densities import require_defined
from bayesteps.kernel.calculus.supports import agree, require_all, shown, without
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.kernel.models.laws import as_density, at_any, require_law
from bayesteps.kernel.models.transformations import sources
from bayesteps.terms import (
    ONE,
    ZERO,
    Covariance,
    Density,
    Group,
    Law,
    LawDensity,
    Matrix,
    Member,
    Message,
    Plus,
    Relation,
    Space,
    Term,
    Times,
    Total,
    Variable,
    Variance,
    plus,
    substitute,
    times,
)


def _stand_ins(scope: Scope, term: Term, parts: tuple[Term, ...]) -> tuple[list[Term], Scope]:
    """A new symbol for each part, of which only its shape and whether it is definite are known."""
    taken = term.symbols.union(scope.assumptions.parameters, *[f.symbols for f in scope.facts])
    symbols, facts = [], []
    for at, part in enumerate(parts):
        symbols.append(symbol := Variable(f"part {at}"))
        require(symbol not in taken, "{0} is in use", symbol)
        if (shape := scope.shapes.of(part)) != SCALAR:
            facts.append(Relation("∈", symbol, Space("reals", *shape)))
        square = shape.rows == shape.columns
        if square and shown(scope, part > 0 if shape == SCALAR else definite(part)):
            facts.append(symbol > 0 if shape == SCALAR else definite(symbol))
    return symbols, scope.given(*facts)


@primitive
def in_general(statement: Term, scope: Scope, *parts: Term) -> None:
    """An identity that holds whatever those parts are. Algebra is spared looking into them."""
    require(statement.kinds.isdisjoint((Density, Total)), "{0} is not a formula", statement)
    symbols, inner = _stand_ins(scope, statement, parts)
    values = dict(zip(parts, symbols, strict=True))
    blocks = [substitute(f, values) for f in scope.facts if f.head == "≻" and Matrix in f.kinds]
    left, right = sides(substitute(statement, values))
    require(agree(left, right, inner.given(*blocks)), "{0} was not shown", statement)


@primitive
def translation(statement: Term, scope: Scope) -> None:
    """A Gaussian density depends only on the deviation from the mean, and on the covariance."""
    match sides(statement):
        case LawDensity(x, Law("Normal", (a, one))), LawDensity(y, Law("Normal", (b, other))):
            same = identical(Group(x - a, one), Group(y - b, other), scope)
            require(same, "{0} was not shown", statement)
        case _:
            raise Refusal(Message("{0} does not compare two Gaussian densities", statement))


def exchanged(term: Term) -> Term:
    """A Gaussian density, with its blocks in the opposite order."""
    match term:
        case LawDensity(Matrix() as x, Law("Normal", (mean, Matrix() as covariance))):
            mean = x.map(lambda row: Group(ZERO)) if mean == ZERO else mean
            require(isinstance(mean, Matrix), "{0} is not written in blocks", mean)
            x, mean, covariance = (
                Matrix(*[row.args[::-1] for row in reversed(part.args)])
                for part in (x, mean, covariance)
            )
            return term.with_args(x, Law("Normal", mean, covariance))
    raise Refusal(Message("{0} is not a Gaussian density in blocks", term))


@primitive
def exchange(statement: Term, scope: Scope) -> None:
    left, right = sides(statement)
    require(right == exchanged(left), "{0} is not {1} in the opposite order", right, left)
    x, mean, covariance = right.args[0], *right.args[1].args
    sizes = [scope.shapes.of(row.args[0]).rows for row in x.args]
    for blocks, widths in ((x, [ONE]), (mean, [ONE]), (covariance, sizes)):
        require(len(blocks.args) == len(sizes), "{0} is cut otherwise than {1}", blocks, x)
        for row, height in zip(blocks.args, sizes, strict=True):
            fits = len(row.args) == len(widths) and all(
                cell == ZERO or scope.shapes.of(cell) == (height, width)
                for cell, width in zip(row.args, widths, strict=True)
            )
            require(fits, "{0} is cut otherwise than {1}", blocks, x)


def _require_slope(body: Term, x: Term, slope: Term, scope: Scope) -> None:
    """That the body is H x + b."""
    (other,), inner = _stand_ins(scope, Group(body, slope), (x,))
    change = substitute(body, {x: other}) - body
    linear = free_of(slope, x, scope) and identical(change, Times(slope, other - x), inner)
    require(linear, "{0} is not {1} times {2}, plus a constant", body, slope, x)


def _over(total: Term, named: Term, scope: Scope) -> tuple[Term, Scope]:
    """The variable of a total and the scope there, if it runs over the support of the density."""
    if not (isinstance(total, Total) and isinstance(named, LawDensity)):
        raise Refusal(Message("{0} is not a total of {1}", total, named))
    takes, x = total.takes, total.takes.value
    require(named.value == x and isinstance(x, Variable | Member), "{0} is not in {1}", named, x)
    require_law(named, takes.variable, scope)
    family, parameters = sized(named, scope.shapes)
    stated = {c for c in range_of(scope.assumptions, takes) if not declares_shape(c)}
    whole = set(family.support(x, *parameters)) == stated
    require(whole, "{0} does not run over the support of {1}", x, named.law)
    return x, at_any(scope, takes)


def _at(body: Term, points: dict[Term, Term]) -> Term:
    """The number 0 stands for a zero of any shape, so it is given that of the symbol."""
    return substitute(body, {x: Times(ZERO, x) if at == ZERO else at for x, at in points.items()})


def _is_outer(body: Term, x: Term, scope: Scope) -> bool:
    """Whether it is (x - c)(x - c)ᵀ."""
    match body:
        case Times(args=(one, other)) if other == transpose(one):
            first, *shift = one.args if isinstance(one, Plus) else (one,)
            return first == x and free_of(Group(*shift), x, scope)
    return False


def average(body: Term, named: LawDensity, scope: Scope, curvature: Term = ZERO) -> Term:
    """The mean of a term that is linear, or linear but for xᵀ C x."""
    family, parameters = sized(named, scope.shapes)
    if free_of(body, named.value, scope):
        return body
    means = family.means(named.value, *parameters) if family.multivariate and family.means else {}
    require(named.value in means, "the mean of {0} is not known", named.law)
    require_all(family.has_moment(1, *parameters), scope)
    result = _at(body, {named.value: means[named.value]})
    if _is_outer(body, named.value, scope):
        return spread(named, scope) + result
    return result if curvature == ZERO else result + trace(Times(curvature, spread(named, scope)))


def spread(named: LawDensity, scope: Scope) -> Term:
    family, parameters = sized(named, scope.shapes)
    if family.covariance is None:
        raise Refusal(Message("the covariance of {0} is not known", named.law))
    return family.covariance(*parameters)


@primitive
def array_total(
    statement: Term, scope: Scope, named: Term, body: Term, curvature: Term = ZERO
) -> None:
    """∫ g(x) f(x) dx for the density f of a family, where g(x) - xᵀ C x is linear or constant."""
    total, result = sides(statement)
    x, inner = _over(total, named, scope)
    product = named if body == ONE else times(body, named)
    require(agree(total.args[1], product, inner), "{0} is not {1}", total.args[1], product)
    if not free_of(body, x, scope) and not _is_outer(body, x, scope):
        require(free_of(curvature, x, scope), "{0} depends on {1}", curvature, x)
        rest = body if curvature == ZERO else body - Times(transpose(x), curvature, x)
        (a, b), general = _stand_ins(without(scope, x), total + body, (x, x))
        ends = [substitute(rest, {x: point}) for point in (a, b, (a + b) / 2)]
        require(identical(ends[0] + ends[1], 2 * ends[2], general), "{0} is not linear", rest)
    wanted = average(body, cast(LawDensity, named), scope, curvature)
    require(agree(wanted, result, scope), "the total was not shown to be {0}", result)


@primitive
def covariance(statement: Term, scope: Scope, law: Fact, *slopes: Term) -> None:
    """Cov(A x + a, B x + b) = A Cov(x) Bᵀ."""
    left, right = sides(statement)
    if not isinstance(left, Variance | Covariance) or len(left.over) != 1:
        raise Refusal(Message("{0} is not a covariance in one vector", left))
    (takes,), bodies = left.over, left.args[1:]
    density, named = sides(law.under(at_any(scope, takes)))
    require(density == left.weight and len(slopes) == len(bodies), "{0} is no law of it", named)
    require_defined(left.weight, scope)
    x, _ = _over(Total(takes, named), named, scope)
    for body, slope in zip(bodies, slopes, strict=True):
        _require_slope(body, x, slope, without(scope, x))
    wanted = Times(slopes[0], spread(cast(LawDensity, named), scope), transpose(slopes[-1]))
    require(identical(wanted, right, scope), "{0} is {1}", left, wanted)


def image(density: Density, joint: Term, slopes: tuple[Term, ...], scope: Scope) -> LawDensity:
    """The law of a linear function of independent Gaussians, whose densities `joint` multiplies."""
    body, found = sources(density, scope)
    factors = joint.args if isinstance(joint, Times) else (joint,)
    values = [takes.value for takes in found]
    require(len(factors) == len(values) == len(slopes), "{0} has other variables", joint)
    means, spreads = {}, []
    for factor, slope in zip(factors, slopes, strict=True):
        match factor:
            case LawDensity(x, Law("Normal", (mean, variance))) if x in values and x not in means:
                fixed = Group(mean, variance, slope, *density.given)
                apart = all(free_of(fixed, v, scope) for v in [*values, density.targets[0].args[1]])
                require(apart, "{0} depends on {1}", fixed, values)
                _require_slope(body, x, slope, without(scope, x))
                means[x] = mean
                spreads.append(Times(slope, variance, transpose(slope)))
            case _:
                raise Refusal(Message("{0} is not a Gaussian density", factor))
    law = Law("Normal", _at(body, means), plus(*spreads))
    return LawDensity(density.targets[0].args[1], law)


@primitive
def linear_image(statement: Term, scope: Scope, joint: Fact, *slopes: Term) -> None:
    """A linear function of independent Gaussians is Gaussian."""
    left, right = sides(statement)
    density = as_density(left)
    found = sources(density, scope)[1]
    together, product = sides(joint.under(at_any(scope, *found)))
    require(together == density.of(found, density.given), "{0} is not their density", together)
    wanted = image(density, product, slopes, scope)
    require(right == wanted, "{0} is {1}", density, wanted)
    require_law(wanted, density.targets[0].args[0], scope)
