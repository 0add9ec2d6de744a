"""That a point is the only best one among all the candidates of a formula."""

from itertools import pairwise
from typing import NamedTuple

from bayesteps.algebra import identical, positive
from bayesteps.assumptions import Scope
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.families.formulas import log
from bayesteps.kernel.abstract.monotone import require_pointwise
from bayesteps.kernel.calculus.boundaries import continuous
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    MINUS_INFINITY,
    Interval,
    require_all,
    shown,
    supposing,
    without,
)
from bayesteps.kernel.fact import Fact, primitive, require, sides
from bayesteps.kernel.optima.objectives import (
    admission,
    as_optimum,
    at_point,
    ground,
    moves,
    needs,
)
from bayesteps.terms import (
    INFINITY,
    ZERO,
    Binder,
    Call,
    Density,
    Derivative,
    Group,
    Listed,
    Minus,
    Named,
    Optimum,
    Relation,
    Term,
    Times,
    substitute,
)

MOST_SPLITS = 8  # nested cases of max, min and abs


class Stretch(NamedTuple):
    """An open interval on which the objective improves up to `turn`, and worsens after it.

    The rate of improvement is `weight` × `gap`, with a positive weight. The turn may lie outside.
    """

    lower: Term
    upper: Term
    turn: Term
    weight: Term
    gap: Term

    def nearest(self, point: Term) -> Term:
        """The closest point of the closed interval."""
        if point in (self.lower, self.upper):
            return point
        point = point if self.lower in INFINITE else Call("max", point, self.lower)
        return point if self.upper in INFINITE else Call("min", point, self.upper)


def between(scope: Scope, x: Term, lower: Term, upper: Term) -> Scope:
    """The scope that knows of x only that it is strictly between the two."""
    return supposing(without(scope, x), *Interval(lower, upper, False).inside(x))


def candidates(optimum: Optimum, scope: Scope) -> Scope:
    return supposing(ground(scope, optimum), *needs(optimum.body, optimum))


def _of_formula(statement: Term) -> tuple[Optimum, Term]:
    left, point = sides(statement)
    optimum = as_optimum(left)
    require(Density not in optimum.body.kinds, "{0} is not a formula", optimum.body)
    return optimum, point


@primitive
def maximum(statement: Term, scope: Scope, studied: Term, *evidence: Term) -> None:
    """argmax f = v, where f rises strictly all the way up to v and falls strictly after it.

    `studied` is f or log f, and each piece of evidence lists a `Stretch`. The stretches cover the
    candidates, and f is continuous where they meet and at any end that may be a candidate.
    """
    optimum, point = _of_formula(statement)
    listed = evidence and all(isinstance(item, Group) and len(item.args) == 5 for item in evidence)
    require(listed and len(optimum.bound) == 1, "{0} has no certificate", statement)
    (x,), f, stretches = optimum.bound, optimum.body, [Stretch(*item.args) for item in evidence]
    require(studied in (f, log(f)), "{0} is not about {1}", studied, f)
    require(INFINITY not in point.walk(), "{0} is not a number", point)
    require_all(admission(optimum, scope, f, point), scope)
    region = candidates(optimum, scope)
    require(all(a.upper == b.lower for a, b in pairwise(stretches)), "the stretches do not meet")
    ends = _ends(x, stretches[0].lower, stretches[-1].upper, region)
    if stretches[1:] or any(end.head in "≤≥" for end in ends):
        unbroken = continuous(f, frozenset([x]), supposing(without(region, x), *ends))
        require(unbroken, "{0} was not shown to be continuous", f)
    rate = Derivative(x, x, studied if optimum.head == "argmax" else Minus(studied))
    for stretch in stretches:
        _require_stretch(stretch, rate, region, scope)
        same = same_by_cases(stretch.nearest(stretch.turn), stretch.nearest(point), scope)
        require(same, "{0} does not turn at {1}", f, point)


def _ends(x: Term, lower: Term, upper: Term, region: Scope) -> list[Term]:
    """Bounds that every candidate meets, strict where that is known."""
    found = []
    for end, infinite, heads in ((lower, MINUS_INFINITY, ">≥"), (upper, INFINITY, "<≤")):
        if end != infinite:
            bounds = (Relation(head, x, end) for head in heads)
            bound = next((bound for bound in bounds if shown(region, bound)), None)
            require(bound is not None, "{0} may pass {1}", x, end)
            found.append(bound)
    return found


def _require_stretch(stretch: Stretch, rate: Derivative, region: Scope, scope: Scope) -> None:
    lower, upper, turn, weight, gap = stretch
    x = rate.symbol
    require(x not in Group(lower, upper, turn).symbols, "a stretch depends on {0}", x)
    require(lower != INFINITY and upper != MINUS_INFINITY, "a stretch is empty")
    require_all([lower <= upper], scope)
    inside = between(region, x, lower, upper)
    exact = Derivative not in (weight * gap).kinds and identical(rate, Times(weight, gap), inside)
    require(exact, "{0} is not {1}", rate, weight * gap)
    require_all([weight > ZERO], inside)
    if turn == upper and positive(gap, inside) or turn == lower and positive(Minus(gap), inside):
        return
    require(falls_through(stretch, x, region, scope), "{0} does not fall through zero", gap)


def falls_through(stretch: Stretch, x: Term, region: Scope, scope: Scope) -> bool:
    """Whether the gap is zero at the turn, and decreases all around it and the stretch."""
    lower, upper, turn, _, gap = stretch
    if turn in INFINITE or not identical(substitute(gap, {x: turn}), ZERO, scope):
        return False
    for low, high in ((MINUS_INFINITY, INFINITY), (lower, upper), (ZERO, INFINITY)):
        around = shown(scope, (low < turn) & (turn < high) & (low <= lower))
        if around and shown(between(region, x, low, high), Derivative(x, x, gap) < ZERO):
            return True
    return False


def same_by_cases(left: Term, right: Term, scope: Scope, splits: int = MOST_SPLITS) -> bool:
    """Whether two terms are identical in each case of the max, min and abs in them."""
    if left == right:
        return True
    pair = Group(left, right)
    if Call in pair.kinds and splits and (call := _innermost(pair)) is not None:
        if any(scope.shapes.of(arg) != SCALAR for arg in call.args):  # each entry has its own case
            return identical(left, right, scope)
        first, *others = (call.args[0], Minus(call.args[0])) if call.head == "abs" else call.args
        second = call.with_args(*others) if others[1:] else others[0]
        high, low = (second, first) if call.head == "min" else (first, second)
        cases = [(first, high >= low), (second, low > high)]
        if shown(scope, high >= low):
            del cases[1]
        elif shown(scope, low >= high):
            cases = [(second, low >= high)]
        for value, case in cases:
            one, other = _replaced(pair, call, value).args
            if not same_by_cases(one, other, supposing(scope, case), splits - 1):
                return False
        return True
    if left in INFINITE or right in INFINITE:
        return False
    return identical(left, right, scope) or shown(scope, (left <= right) & (left >= right))


def _innermost(term: Term) -> Term | None:
    """A max, min or abs that has none inside it, and is under no binder."""
    if isinstance(term, Binder | Named | Density):
        return None
    inner = next((found for found in map(_innermost, term.args) if found is not None), None)
    kink = isinstance(term, Call) and term.head in ("max", "min", "abs")
    return term if inner is None and kink else inner


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if isinstance(term, Binder | Named | Density):
        return term
    return new if term == old else term.map(lambda arg: _replaced(arg, old, new))


@primitive
def piecewise(statement: Term, scope: Scope) -> None:
    """Algebra, case by case."""
    left, right = sides(statement)
    if isinstance(left, Group) and isinstance(right, Group) and len(left.args) == len(right.args):
        pairs = list(zip(left.args, right.args, strict=True))
    else:
        pairs = [(left, right)]
    for one, other in pairs:
        require(same_by_cases(one, other, scope), "{0} was not shown to be {1}", one, other)


@primitive
def comparison(statement: Term, scope: Scope, values: Term) -> None:
    """Of the listed values, which hold all the candidates, one does better than each other."""
    optimum, point = _of_formula(statement)
    listed = isinstance(values, Listed) and len(optimum.bound) == 1
    require(listed, "{0} does not list the values of one unknown", values)
    require_all([Relation("∈", optimum.bound[0], values)], candidates(optimum, scope))
    require_all(admission(optimum, scope, optimum.body, point), scope)
    best = at_point(optimum.body, optimum, point)
    rivals = [at_point(optimum.body, optimum, value) for value in values.args if value != point]
    require_all([best > f if optimum.head == "argmax" else best < f for f in rivals], scope)


def restricted_to(optimum: Optimum, unknowns: tuple[Term, ...], body: Term) -> Optimum:
    """The optimum over some of the unknowns, under the constraints that they take part in."""
    over = [takes for takes in optimum.over if takes.value in unknowns]
    others = set(optimum.bound).difference(unknowns)
    alone = len(unknowns) == 1 and body == optimum.body
    constraints = [
        c
        for c in optimum.constraints
        if (unknowns[0] in c.symbols if alone else others.isdisjoint(c.symbols))
    ]
    return Optimum.build(optimum.head, (Group(*over), Group(*constraints), body), optimum.style)


@primitive
def profile(statement: Term, scope: Scope, first: Fact, others: Fact) -> None:
    """One unknown at a time: its best value whatever the others are, then the best of those."""
    optimum, point = _of_formula(statement)
    (inner, value), (outer, rest) = _of_formula(first.statement), _of_formula(others.under(scope))
    parts = [*inner.over, *outer.over]
    split = len(inner.over) == 1 and len(parts) == len(optimum.over)
    require(split and set(parts) == set(optimum.over), "the unknowns of {0} differ", optimum)
    require(not moves(outer, inner), "{0} depends on {1}", outer, inner.bound)
    region, remaining = candidates(optimum, scope), candidates(outer, scope)
    for part, place in ((inner, remaining), (outer, scope)):  # a candidate is one of both parts
        require(part.head == optimum.head, "{0} goes the other way", part)
        require_all([c for c in candidates(part, place).facts if moves(c, part)], region)
        require_all(part.constraints, region)
    first.under(remaining)
    require(inner.body == optimum.body, "{0} is not about {1}", inner, optimum.body)
    best = at_point(optimum.body, inner, value)
    require(identical(best, outer.body, remaining), "{0} is not {1}", best, outer.body)
    wanted = Group(*[at_point(at_point(x, inner, value), outer, rest) for x in optimum.bound])
    require(point == wanted, "the best point is {0}", wanted)
    require_all(admission(optimum, scope, optimum.body, point), scope)


@primitive
def reflection(statement: Term, scope: Scope) -> None:
    """A constraint that fixes the sign of x loses nothing, if -x is better wherever it fails."""
    (one, _), other = _of_formula(statement), as_optimum(statement.args[1])
    x, f = one.bound[0], one.body
    halves = [one.with_args(one.args[0], Group(*one.constraints, c), f) for c in (x > 0, x < 0)]
    require(other in halves and len(one.bound) == 1, "{0} is not half of {1}", other, one)
    region = candidates(one, scope)
    require_all([Relation("≠", x, ZERO)], region)
    worse = supposing(region, x < 0 if other == halves[0] else x > 0)
    mirrored = [substitute(c, {x: Minus(x)}) for c in region.facts if x in c.symbols]
    gain = substitute(f, {x: Minus(x)}) - f
    require_all([*mirrored, gain > 0 if one.head == "argmax" else gain < 0], worse)


@primitive
def best_value(statement: Term, scope: Scope, best: Fact, formula: Fact) -> None:
    """max f is f at the best point. The premise `formula` writes f without densities."""
    left, value = sides(statement)
    place, point = sides(best.under(scope))
    optimum = as_optimum(place)
    require(left == Optimum(optimum.head[3:], *optimum.args), "{0} is not at {1}", left, optimum)
    require_pointwise(formula, optimum)
    start, end = sides(formula.under(ground(scope, optimum)))
    about = start == optimum.body and Density not in end.kinds
    require(about, "{0} is not a formula for {1}", end, optimum.body)
    require(value == at_point(end, optimum, point), "{0} is not the value at {1}", value, point)
