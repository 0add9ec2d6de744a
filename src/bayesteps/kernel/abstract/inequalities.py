"""Bounds: on a part of a term, on a logarithm, and on the mean of a convex function."""

from bayesteps.algebra import derivative, holds, nonnegative, positive
from bayesteps.assumptions import Scope, free_of_all
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.kernel.abstract.densities import require_normalized
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.kernel.structure import only_change
from bayesteps.terms import (
    EULER,
    ZERO,
    Call,
    Expectation,
    Message,
    Minus,
    Over,
    Plus,
    Power,
    Relation,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    substitute,
)


def ordered(statement: Term) -> tuple[Term, Term]:
    """The smaller side of a ≤ or a ≥, then the larger."""
    left, right = sides(statement, "≤", "≥")
    return (left, right) if statement.head == "≤" else (right, left)


def slope(term: Term, position: int, scope: Scope) -> int:
    """1 or -1 if the term is shown to rise or fall with that argument everywhere; else 0."""
    others = [arg for at, arg in enumerate(term.args) if at != position]
    if isinstance(term, Times) or isinstance(term, Over) and position == 0:
        sign = 1
        for other in others:
            sign *= 1 if nonnegative(other, scope) else -nonnegative(Minus(other), scope)
        return sign
    if isinstance(term, Total | Sum | Expectation):
        return int(position == len(term.args) - 1)
    if isinstance(term, Power):
        return int(position == 1 and term.base == EULER)
    return -1 if isinstance(term, Minus) else int(isinstance(term, Plus))


@primitive
def increasing(statement: Term, scope: Scope, premise: Fact) -> None:
    """A bound on one part of a term, where the term rises or falls with that part."""
    low, high = ordered(statement)
    wanted = ordered(premise.statement)
    while (low, high) != wanted:
        position = only_change(low, high, premise)
        if isinstance(low, Call) and low.head == "log":
            direction = int(positive(low.args[0], scope))
        else:
            direction = slope(low, position, scope)
        require(direction, "{0} was not shown to be monotone in {1}", low, low.args[position])
        require(scope.shapes.of(low) == SCALAR, "{0} is not a number", low)
        scope = scope.inside(low, position)
        low, high = (low.args[position], high.args[position])[::direction]
    premise.under(scope)


@primitive
def log_bound(statement: Term, scope: Scope) -> None:
    """w - v ≤ w log(w/v), which is log t ≤ t - 1. It holds at w = 0 too."""
    match ordered(statement):
        case Plus(args=(w, Minus(v))), Times(args=(weight, Call("log", (ratio,)))):
            fits = weight == w and ratio == Over(w, v)
            signs = nonnegative(w, scope) and nonnegative(v, scope)
            if fits and signs and positive(v, scope.given(Relation("≠", w, ZERO))):
                return
    raise Refusal(Message("{0} is not the bound on a logarithm", statement))


def curvature(function: Term, t: Variable, mean: Expectation, scope: Scope) -> int:
    """1 if the function of t is shown convex wherever the mean's argument lies, -1 if concave."""
    if function == Call("abs", t):
        return 1
    inside = scope.inside(mean, 1)
    line = scope.given(t > ZERO) if positive(mean.body, inside) else scope
    first = derivative(function, t, line)
    second = None if first is None else derivative(first, t, line)
    if second is None:
        return 0
    return 1 if holds(second >= ZERO, line) else -holds(second <= ZERO, line)


@primitive
def jensen(statement: Term, scope: Scope, function: Term, t: Term, mean: Term) -> None:
    """φ(E f) ≤ E φ(f) for a convex φ, and the reverse for a concave one. φ is `function` of t."""
    if not (isinstance(mean, Expectation) and isinstance(t, Variable)):
        raise Refusal(Message("{0} is not an expectation", mean))
    used = [*scope.facts, *scope.assumptions.statements, mean]
    require(all(t not in term.symbols for term in used), "{0} is not a new symbol", t)
    fixed = free_of_all(function, mean.bound, scope)
    require(
        fixed and scope.shapes.of(mean) == SCALAR, "{0} is no function of {1} alone", function, t
    )
    require_normalized(mean.weight, scope)
    outside = substitute(function, {t: mean})
    inside = mean.with_args(mean.weight, substitute(function, {t: mean.body}))
    direction = curvature(function, t, mean, scope)
    require(direction, "{0} was shown neither convex nor concave", function)
    require(
        ordered(statement) == (outside, inside)[::direction], "Jensen's inequality is otherwise"
    )
