"""Sums and integrals of formulas: normalizers and moments of families, and antiderivatives."""

from itertools import combinations
from typing import NamedTuple

from bayesteps.algebra import derivative, identical, nonzero, positive, simplified
from bayesteps.assumptions import Scope, free_of, remembered
from bayesteps.assumptions.indices import INTEGERS
from bayesteps.assumptions.laws import kind_of, range_of
from bayesteps.families import Family
from bayesteps.kernel.algebra import require_no_pole
from bayesteps.kernel.calculus.boundaries import continuous, interior
from bayesteps.kernel.calculus.limits import Approach
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    Interval,
    agree,
    closure,
    excluded,
    guarded,
    interval,
    is_finite,
    opened,
    require_all,
    restricted,
    same_end,
    scalar_family,
    shown,
    supposing,
)
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    ONE,
    ZERO,
    Binder,
    Block,
    Density,
    Group,
    Integral,
    LawDensity,
    Listed,
    Message,
    Minus,
    Number,
    Plus,
    Power,
    Ranged,
    Relation,
    Sum,
    Term,
    Total,
    flattened,
    plus,
    substitute,
    times,
)

MOST_TERMS = 200  # of a sum that is written out
HIGHEST_MOMENT = 24


class Region(NamedTuple):
    """A sum or integral as that of `body` over `span`, or zero unless `outside` holds."""

    x: Term
    span: Interval
    body: Term
    outside: tuple[Term, ...]
    outer: Scope  # where `outside` holds
    inner: Scope  # and x is in the span

    def of(self, body: Term, lower: Term | None = None, upper: Term | None = None) -> Term:
        """Another sum or integral in the same symbol."""
        lower = self.span.lower if lower is None else lower
        upper = self.span.upper if upper is None else upper
        return (Sum if self.span.discrete else Integral)(self.x, lower, upper, body)

    def limits(self, term: Term) -> tuple[Term, Term]:
        lower, upper = (Approach(self.x, end, self.outer, self.inner) for end in self.span[:2])
        return lower.limit(term), upper.limit(term)

    def require_value(self, value: Term, result: Term, scope: Scope) -> None:
        same = agree(restricted(value, self.outside), result, scope)
        require(same, "the total was not shown to be {0}", result)


@remembered
def region(scope: Scope, binder: Term) -> Region:
    if isinstance(binder, Total) and not isinstance(binder.takes.value, Block):
        x, kind = binder.takes.value, kind_of(scope.assumptions, binder.takes.variable)
        require(kind, "nothing says what values {0} takes", x)
        limits, discrete = range_of(scope.assumptions, binder.takes), kind == "discrete"
    elif isinstance(binder, Integral | Sum):
        x, first, last = binder.args[:3]
        require(free_of(first + last, x, scope), "a limit of {0} mentions {1}", binder, x)
        require(first != INFINITE[0] and last != INFINITE[1], "{0} runs backwards", binder)
        discrete = isinstance(binder, Sum)
        limits = Interval(first, last, discrete).inside(x)
        ordered = discrete or first in INFINITE or last in INFINITE or shown(scope, first <= last)
        require(ordered, "{0} may run backwards", binder)
    else:
        raise Refusal(Message("{0} is not a sum or an integral over one variable", binder))
    body, conditions = guarded(flattened(opened(binder.body, scope)))
    span, outside = interval(scope, x, limits + conditions, discrete)
    if span.bounded and not shown(supposing(scope, *outside), span.lower <= span.upper):
        outside += (span.lower <= span.upper if discrete else span.lower < span.upper,)
    outer = supposing(scope, *outside)
    return Region(x, span, body, outside, outer, _inner(outer, binder, span))


def _inner(scope: Scope, binder: Binder, span: Interval) -> Scope:
    """Sums over the same span share a scope."""
    (x,) = binder.bound
    key = (_inner, x, span)
    if key not in scope.memo:
        blank = Integral(x, x, x, ZERO)  # binds x, and says nothing of it
        scope.memo[key] = scope.under(blank).given(*span.inside(x))
    return scope.memo[key]


@primitive
def integrand(statement: Term, scope: Scope, constant: Term, binder: Term) -> None:
    """∫ f = c ∫ g, where f = c g on the one interval outside which both vanish."""
    left, right = sides(statement)
    old = region(scope, left)
    new = region(old.outer, binder)
    require(old.x == new.x and old.span.same(new.span, old.outer), "{0} has other limits", binder)
    require(not new.outside and free_of(constant, old.x, scope), "{0} is no constant", constant)
    product = binder if constant == ONE else times(constant, binder)
    require(right == restricted(product, old.outside), "{0} is not {1}", right, product)
    same = agree(old.body, new.body if constant == ONE else constant * new.body, old.inner)
    require(same, "{0} is not {1} times {2}", old.body, constant, new.body)


def mean(family: Family, statistic: Term, density: LawDensity) -> tuple[Term, tuple[Term, ...]]:
    """What the family declares as the mean of a statistic, and when that is finite."""
    value, parameters = density.value, density.law.args
    if statistic == ONE:
        return ONE, ()
    match statistic:
        case Power(base, Number(order)) if base == value and order.denominator == 1:
            k = int(order)
        case _:
            k = int(statistic == value)
    if 0 < k <= HIGHEST_MOMENT and family.moment:
        return family.moment(k, *parameters), family.has_moment(k, *parameters)
    means = family.means(value, *parameters) if family.means else {}
    require(statistic in means, "the mean of {0} under {1} is not known", statistic, density.law)
    return means[statistic], ()


def slope(value: Term, place: Region) -> tuple[Term, bool]:
    """The size of the derivative of a strictly monotone term, and whether the term rises."""
    rate = ONE if value == place.x else derivative(value, place.x, place.inner)
    if rate is not None and (rate == ONE or positive(rate, place.inner)):
        return rate, True
    if rate is not None and positive(Minus(rate), place.inner):
        return Minus(rate), False
    raise Refusal(Message("{0} was not shown to be monotone in {1}", value, place.x))


@primitive
def normalizer(statement: Term, scope: Scope, *pieces: Term) -> None:
    """A density adds up to 1, and has the moments that its family declares.

    The integrand is a sum of pieces `Group(c, g(u), LawDensity(u, law))`, each standing for
    c g(u) f(u) |du/dx|, where u is monotone in x and runs over the support of the law.
    """
    binder, result = sides(statement)
    place = region(scope, binder)
    x, outer, terms, values = place.x, place.outer, [], []
    for piece in pieces:
        density = piece.args[-1] if isinstance(piece, Group) and len(piece.args) == 3 else None
        if not isinstance(density, LawDensity):
            raise Refusal(Message("{0} does not name a density", piece))
        constant, statistic, _ = piece.args
        u, law, family = density.value, density.law, scalar_family(density.law)
        require(free_of(Group(constant, law), x, scope), "{0} depends on {1}", piece, x)
        value, finite = mean(family, statistic, density)
        require_all(family.constraints(*law.args) + finite, outer)
        rate, rises = slope(u, place)
        ends = place.span[:2] if u == x else place.limits(u)[:: 1 if rises else -1]
        span, rest = interval(outer, x, family.support(x, *law.args), family.discrete)
        onto = not rest and span.same(Interval(ends[0], ends[1], place.span.discrete), outer)
        if span.discrete and u != x:
            onto = onto and identical(rate, ONE, place.inner) and ends[0] not in INFINITE
        require(onto, "{0} does not run over the support of {1}", u, law)
        terms.append(_product(constant, statistic, family.density(u, *law.args), rate))
        values.append(_product(constant, value))
    require(agree(place.body, plus(*terms), place.inner), "{0} is not of that form", place.body)
    place.require_value(plus(*values), result, scope)


def _product(*factors: Term) -> Term:
    return times(*[factor for factor in factors if factor != ONE])


@primitive
def boundary(statement: Term, scope: Scope, premise: Fact) -> None:
    """A finite sum that has a value inside the range of a parameter has it at the ends too."""
    binder, result = sides(statement)
    place = region(scope, binder)
    finite = place.of(place.body)
    inside, whole, edged = interior(place.outer, finite.symbols)
    known, value = sides(premise.under(inside))
    smooth = (
        known == finite
        and Density not in premise.statement.kinds
        and continuous(finite - value, edged, whole)
    )
    require(smooth, "{0} was not shown to be continuous", premise.statement)
    place.require_value(value, result, scope)


def change(place: Region, primitive_function: Term) -> tuple[Term, Term]:
    """An antiderivative at both ends. That of a sum is taken one step before the first term."""
    x, (lower, upper, discrete) = place.x, place.span
    if not discrete:
        return place.limits(primitive_function)
    require(lower not in INFINITE, "the sum has no first term")
    start = substitute(primitive_function, {x: lower - 1})
    if upper not in INFINITE:
        return start, substitute(primitive_function, {x: upper})
    return start, Approach(x, upper, place.outer, place.inner).limit(primitive_function)


@primitive
def antiderivative(statement: Term, scope: Scope, function: Term) -> None:
    """The fundamental theorem of calculus, and for a sum, telescoping."""
    binder, result = sides(statement)
    place = region(scope, binder)
    x = place.x
    if place.span.discrete:
        rate = function - substitute(function, {x: x - 1})
    else:
        rate = derivative(function, x, place.inner)
    fits = rate is not None and agree(rate, place.body, place.inner)
    require(fits, "{0} is not an antiderivative of {1}", function, place.body)
    start, end = change(place, function)
    require(start not in INFINITE and end not in INFINITE, "{0} diverges", binder)
    place.require_value(end - start, result, scope)


def terms_of(place: Region) -> list[Term]:
    """The values that a short sum runs over. An integral over a point has none."""
    lower, upper, discrete = place.span
    if not discrete and lower == upper:
        return []
    finite = discrete and lower not in INFINITE and upper not in INFINITE
    steps = simplified(upper - lower, place.outer) if finite else None
    if not (isinstance(steps, Number) and steps.value < MOST_TERMS):
        raise Refusal(Message("the sum over {0} is not a short one", place.x))
    offsets = range(int(steps.value) + 1)
    if isinstance(lower, Number):
        return [Number(lower.value + k) for k in offsets]
    return [lower + k if k else lower for k in offsets]


@primitive
def enumeration(statement: Term, scope: Scope) -> None:
    """A short sum is its terms."""
    binder, result = sides(statement)
    place = region(scope, binder)
    if result == ZERO and any(excluded(scope, condition) for condition in place.outside):
        return
    terms = [substitute(place.body, {place.x: value}) for value in terms_of(place)]
    require_no_pole(plus(*terms), place.outer)
    place.require_value(plus(*terms), result, scope)


def listed_terms(binder: Term, scope: Scope) -> list[Term]:
    """The terms of a sum whose variable takes listed numbers, such as -1 and 1. Else none."""
    if (
        isinstance(binder, Total)
        and kind_of(scope.assumptions, binder.takes.variable) == "discrete"
    ):
        x, conditions = binder.takes.value, range_of(scope.assumptions, binder.takes)
        match conditions:
            case [Relation("∈", left, Listed() as listed)] if left == x and not listed.symbols:
                pairs = combinations(listed.args, 2)
                if all(nonzero(one - other, scope) for one, other in pairs):
                    body = opened(binder.body, scope)
                    return [substitute(body, {x: value}) for value in listed.args]
    return []


@primitive
def listing(statement: Term, scope: Scope) -> None:
    binder, result = sides(statement)
    terms = listed_terms(binder, scope)
    require_no_pole(plus(*terms), scope)
    require(terms and agree(plus(*terms), result, scope), "{0} is not of that form", result)


@primitive
def adjoining(statement: Term, scope: Scope) -> None:
    """A total is those over two adjoining intervals; a sum is also a longer one less its head."""
    binder, result = sides(statement)
    place = region(scope, binder)
    lower, _, discrete = place.span
    match result:
        case Plus(args=(Sum(_, cut, _, _), Minus(Sum(_, _, last, _)))):
            order = [cut <= lower, Relation("∈", cut, INTEGERS)]
            parts = place.of(place.body, cut) - place.of(place.body, cut, last)
            meet = same_end(last + 1, lower, scope)
        case Plus(args=(Ranged(_, _, last, _), Ranged(_, cut, _, _))):
            order = map(closure, place.span.inside(cut))
            parts = place.of(place.body, upper=last) + place.of(place.body, cut)
            meet = same_end(last + 1 if discrete else last, cut, scope)
        case _:
            raise Refusal(Message("{0} is not two parts", result))
    require(cut not in INFINITE, "{0} is no place to cut", cut)
    require(meet, "{0} leaves a gap", last)
    require(result == parts and not place.outside, "{0} is not {1} in two", result, binder)
    require_all(order, scope)


@primitive
def termwise(statement: Term, scope: Scope, *parts: Fact) -> None:
    """The total of a sum is the sum of the totals, where each of those has a value."""
    binder, result = sides(statement)
    place = region(scope, binder)
    totals, values = zip(*[sides(part.under(place.outer)) for part in parts], strict=True)
    bodies = [total.body for total in totals if isinstance(total, Binder)]
    require(list(totals) == list(map(place.of, bodies)), "{0} have other limits", totals)
    require(all(map(is_finite, values)), "{0} may diverge", totals)
    require(agree(place.body, plus(*bodies), place.inner), "{0} is not their sum", place.body)
    place.require_value(plus(*values), result, scope)
