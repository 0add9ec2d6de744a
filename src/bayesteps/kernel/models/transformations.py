"""The density of a function of random variables."""

from itertools import combinations

from bayesteps.algebra import derivative, identical, nonzero
from bayesteps.assumptions import Scope, free_of
from bayesteps.assumptions.laws import defined_by, kind_of, laws_of, random_values, range_of
from bayesteps.kernel.calculus.supports import closure, interval, restricted, supposing, unsettled
from bayesteps.kernel.fact import Refusal, primitive, require, sides
from bayesteps.kernel.models.laws import as_density, at_any, sole_target
from bayesteps.terms import (
    ONE,
    ZERO,
    Block,
    Density,
    Group,
    Message,
    Takes,
    Term,
    plus,
    substitute,
    times,
    totals,
    unfolded,
)


def defining(density: Density, scope: Scope) -> tuple[Takes, Term]:
    """The one target of a density, and the formula that defines it."""
    target = sole_target(density, scope)
    body = defined_by(scope.assumptions, target.variable)
    if body is None or laws_of(scope.assumptions, target.variable):
        raise Refusal(Message("{0} is not defined by a formula", target))
    return target, body


def sources(density: Density, scope: Scope) -> tuple[Term, list[Takes]]:
    """The formula that defines the target, and the variables in it that are not given."""
    target, body = defining(density, scope)
    found = [item for item in random_values(scope.assumptions, body) if item not in density.given]
    single = not any(isinstance(item.value, Block) for item in found)
    require(found and single, "{0} is not a function of single variables", target)
    given = [item.variable for item in density.given if isinstance(item, Takes)]
    apart = all(
        item.variable not in given and free_of(density, item.value, scope) for item in found
    )
    require(apart and free_of(body, target.value, scope), "{0} mentions its sources", density)
    return unfolded(body), found


def inside_ranges(scope: Scope, items: list[Takes]) -> Scope:
    """The ends of a continuous variable's range have no mass."""
    for takes in items:
        if kind_of(scope.assumptions, takes.variable) == "continuous":
            span, _ = interval(scope, takes.value, range_of(scope.assumptions, takes), False)
            scope = supposing(scope, *span.inside(takes.value))
    return scope


def pulled_back(density: Density, scope: Scope, source: Term, image: Term, inverses: Term) -> Term:
    """p(y) = Σ p(x = h(y)) |h'(y)| over the branches h, with the other sources summed out.

    `image` holds conditions that every value of y meets, and under which each h undoes y.
    """
    body, found = sources(density, scope)
    target = sole_target(density, scope)
    require(source in found and inverses.args, "{0} is not a function of {1}", target, source)
    (variable, x), y, others = source.args, target.value, [item for item in found if item != source]
    kind = kind_of(scope.assumptions, variable)
    require(kind and kind == kind_of(scope.assumptions, target.variable), "{0} is mixed", target)
    require(free_of(Group(image, inverses), x, scope), "an inverse mentions {0}", x)

    before = inside_ranges(at_any(scope, *found), found)
    # A continuous variable misses the few points that are sent to the edge of the image.
    reached = (
        [closure(c) for c in image.args if c.head != "≠"] if kind == "continuous" else image.args
    )
    missed = unsettled([substitute(c, {y: body}) for c in reached], before)
    plain = kind == "discrete" or all(c.head != "≠" or c.args == (y, ZERO) for c in image.args)
    require(plain and not missed, "{0} may leave {1}", body, image)
    undone = times(*[substitute(inverse, {y: body}) - x for inverse in inverses.args])
    require(identical(undone, ZERO, before), "{0} does not undo {1}", inverses, body)

    after = supposing(inside_ranges(at_any(scope, target, *others), others), *image.args)
    terms = []
    for inverse in inverses.args:
        require(identical(substitute(body, {x: inverse}), y, after), "{0} is no inverse", inverse)
        term = density.of([Takes(variable, inverse, style="equation"), *others], density.given)
        if kind == "continuous":
            rate = derivative(inverse, y, after)
            if rate is None:
                raise Refusal(Message("{0} was not shown to be differentiable", inverse))
            term = term if rate in (ONE, -ONE) else term * abs(rate)
        terms.append(term)
    distinct = all(nonzero(one - other, after) for one, other in combinations(inverses.args, 2))
    require(distinct, "the branches {0} may meet", inverses)
    style = "sum" if kind == "discrete" else "integral"
    return totals(tuple(others), restricted(plus(*terms), image.args), style)


@primitive
def transformation(
    statement: Term, scope: Scope, source: Term, image: Term, inverses: Term
) -> None:
    """A change of variables, with its Jacobian."""
    left, right = sides(statement)
    wanted = pulled_back(as_density(left), scope, source, image, inverses)
    require(right == wanted, "changing variables gives {0}", wanted)
