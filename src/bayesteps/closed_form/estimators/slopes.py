"""The derivative of an objective on an interval, and where it changes sign."""

from collections.abc import Iterator
from functools import cmp_to_key
from typing import NamedTuple

from bayesteps.algebra import collected, derivative, factors, positive, possible, roots
from bayesteps.assumptions import Scope
from bayesteps.closed_form.estimators.ranges import Span
from bayesteps.closed_form.estimators.statistics import shortest
from bayesteps.closed_form.formulas.forms import Forms, forms
from bayesteps.closed_form.formulas.monomials import (
    Monomial,
    product,
    raised,
    size,
    written,
    written_sum,
)
from bayesteps.closed_form.lines import Provided
from bayesteps.closed_form.provisos import above_zero
from bayesteps.kernel.calculus.supports import Interval, excluded, shown, unsettled
from bayesteps.kernel.optima.maximum import Stretch, between, falls_through
from bayesteps.proof import Undecided
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Extreme,
    Message,
    Minus,
    Named,
    Plus,
    Relation,
    Space,
    Sum,
    Term,
    Times,
    Variable,
    equal,
    plus,
    substitute,
)
from bayesteps.terms.builders import sqrt


class NoClosedForm(Undecided):
    def __init__(self, *slopes: Term) -> None:
        reason = "no closed form was found; a best point inside the range solves {0}"
        super().__init__(Message(reason, tuple(equal(slope, ZERO) for slope in slopes)))


class Slope(NamedTuple):
    """A derivative term by term, the same as a product, and what its sign says."""

    terms: Term
    factored: Term
    stretch: Stretch


def names(scope: Scope) -> list[Named]:
    return forms(scope).definitions


def differentiated(term: Term, x: Term, scope: Scope) -> Term:
    """Term by term, as by hand, and so under a sum over the data too."""
    parts = term.args if isinstance(term, Plus) else [term]
    return plus(*[_of_product(part, x, scope) for part in parts if x in part.symbols])


def _of_product(term: Term, x: Term, scope: Scope) -> Term:
    tidy = forms(scope)
    fixed, moving = forms(scope, x).split(tidy.monomial(term))
    if isinstance(total := written(moving), Sum) and x not in (total.first + total.last).symbols:
        inner = scope.under(total)
        slope = forms(inner).monomial(differentiated(total.body, x, inner))
        number, powers = _facing(slope, total.body, forms(inner))
        each = {base: e for base, e in powers.items() if total.index in raised(base, e).symbols}
        shared = Monomial(number, {base: e for base, e in powers.items() if base not in each})
        summed = total.with_args(*total.args[:3], written(Monomial(1, each)))
        return written(tidy.multiplied(fixed, shared, Monomial.of(summed)))
    if any(_is_statistic(node) for base in fixed.powers for node in base.walk()):
        return written(tidy.multiplied(fixed, tidy.monomial(_of_product(total, x, scope))))
    if (found := derivative(term, x, scope, names(scope))) is None:
        raise Undecided(Message("{0} was not shown to have a derivative in {1}", term, x))
    return tidy.tidy(found)


def _is_statistic(base: Term) -> bool:
    """What the algebra would respell: a squared residual vector, or the log of an extreme."""
    squared = isinstance(base, Times) and base.args[0].head == "transpose" and Plus in base.kinds
    return squared or base.head == "log" and Extreme in base.kinds


def _facing(slope: Monomial, model: Term, tidy: Forms) -> Monomial:
    """The slope, with each bracket as the model has it: y - β x, and not -(x β - y)."""
    number, powers = slope.number, {}
    brackets = [node for node in model.walk() if isinstance(node, Plus)]
    for base, order in slope.powers.items():
        turned = [b for b in brackets if order == 1 and tidy.tidy(b + base) == ZERO]
        number *= -1 if turned else 1
        powers[turned[0] if turned else base] = order
    return Monomial(number, powers)


def kinks(term: Term, x: Term, span: Span, scope: Scope) -> list[Term]:
    """The points of the span at which an absolute value turns, in order."""
    points: list[Term] = []
    for node in term.walk():
        if isinstance(node, Call) and node.head == "abs" and x in node.symbols:
            zeros = roots(node.args[0], x, scope) if node.symbols <= term.symbols else None
            if zeros is None:
                raise Undecided(Message("the order of the kinks of {0} is not known", term))
            points += [
                z
                for z in zeros
                if z not in points
                if not (shown(scope, z <= span.lower) or shown(scope, z >= span.upper))
            ]

    def compared(one: Term, other: Term) -> int:
        if not (shown(scope, one <= other) or shown(scope, one >= other)):
            raise Undecided(Message("the order of {0} and {1} is not known", one, other))
        return -1 if shown(scope, one <= other) else 1

    return sorted(points, key=cmp_to_key(compared))


def slope_on(
    span: Span, studied: Term, x: Term, rising: bool, region: Scope, scope: Scope
) -> Slope:
    """`rising` says whether larger values are better."""
    inside = between(region, x, *span)
    terms = differentiated(studied, x, inside)
    rate = terms if rising else Minus(terms)
    weight, gap = _signed(rate, x, inside)
    if gap == ZERO:
        reason = "the best point may not be unique: the objective is constant for {0}"
        raise Undecided(Message(reason, (span.lower < x) & (x < span.upper)))
    tidy = forms(inside)
    sign = gap if rising else _negative(gap, tidy)
    factor = Monomial.of(sign) if isinstance(sign, Plus) else tidy.monomial(sign)
    factored = written(tidy.multiplied(tidy.monomial(weight), factor))
    if gap in (ONE, Minus(ONE)):
        end = span.upper if gap == ONE else span.lower
        return Slope(terms, factored, Stretch(*span, end, weight, gap))
    if x not in gap.symbols:
        raise Undecided(Message("the best point depends on the sign of {0}", gap))
    if not (zeros := _zeros(gap, x, inside)):
        if shown(region, Relation("∈", x, Space("integers"))):
            raise Undecided(Message("no closed form was found for the best whole number {0}", x))
        raise NoClosedForm(terms)
    zeros = [shortest(zero, scope) for zero in zeros]
    for stretch in _stretches(span, zeros, weight, gap, x, inside):
        if positive(stretch.weight, inside) and falls_through(stretch, x, region, scope):
            return Slope(terms, factored, stretch)
    raise _why_not(span, zeros, gap, x, inside, scope)


def _signed(rate: Term, x: Term, scope: Scope) -> tuple[Term, Term]:
    """A positive weight and a gap, whose product is the rate."""
    terms = forms(scope).summands(rate)
    kept = [b for term in terms for b in term.powers if x not in b.symbols and _is_statistic(b)]
    if symbols := {base: Variable(f"statistic {at}") for at, base in enumerate(kept)}:
        plain = [Monomial(n, {symbols.get(b, b): e for b, e in p.items()}) for n, p in terms]
        back: dict[Term, Term] = {symbol: base for base, symbol in symbols.items()}
        weight, gap = _signed(written_sum(plain), x, scope)
        return substitute(weight, back), substitute(gap, back)
    weights, gaps, sign = [], [], 1
    for base, exponent in factors(rate, scope, names(scope)):
        factor = base if exponent == ONE else raised(base, exponent)
        turns = exponent == ONE and all(
            possible(test, scope) for test in (factor > ZERO, factor < ZERO)
        )
        if not turns and positive(factor, scope):
            weights.append(factor)
        elif not turns and positive(Minus(factor), scope):
            weights.append(Minus(factor))
            sign = -sign
        else:
            gaps.append(factor)
    tidy = forms(scope)
    gap = written_sum([part.scaled(sign) for part in tidy.summands(product(*gaps))])
    if sum(x == node for node in gap.walk()) > 1 or isinstance(gap, Plus) and gap.args[2:]:
        parts = collected(gap, x, scope, names(scope))
        if parts.keys() == {ONE, x}:  # a - b x
            fall = _negative(parts[x], tidy)
            gap = plus(written_sum(tidy.summands(parts[ONE])), Minus(product(fall, x)))
    return tidy.tidy(product(*weights)), gap


def _negative(term: Term, tidy: Forms) -> Term:
    return written_sum([part.scaled(-1) for part in tidy.summands(term)])


def _zeros(gap: Term, x: Term, scope: Scope) -> list[Term] | None:
    """Those of a + b xʳ are written with a and b as they stand."""
    summed = any(x in node.symbols for node in gap.find(Sum))
    groups = {} if summed else forms(scope, x).grouped(gap)
    if len(groups) == 2 and ONE in groups:
        a, (power, b) = groups.pop(ONE), groups.popitem()
        value = _quotient(a, [part.scaled(-1) for part in b], forms(scope))
        if power == x:
            return [value]
        if power == x**2 and positive(x, scope):
            return [sqrt(value)]
    return roots(gap, x, scope, names(scope))


def _quotient(above: list[Monomial], below: list[Monomial], tidy: Forms) -> Term:
    """The shortest of a few ways to write it, with no minus sign to open the denominator."""
    above, below = (tidy.summands(written_sum(parts)) for parts in (above, below))
    if all(part.number < 0 for part in below):
        above, below = ([part.scaled(-1) for part in parts] for parts in (above, below))
    whole = written_sum(above) / written_sum(below)
    apart = written_sum([tidy.monomial(written(part) / written_sum(below)) for part in above])
    return min([whole] * (len(above) > 1) + [tidy.tidy(whole), apart], key=size)


def _stretches(
    span: Span, zeros: list[Term], weight: Term, gap: Term, x: Term, scope: Scope
) -> Iterator[Stretch]:
    """The gap may decrease once its other zeros are taken out, or as it is, or divided by x."""
    if zeros[1:] and x not in (lead := _leading(gap, x, len(zeros), scope)).symbols:
        for zero in zeros:
            rest = product(Minus(lead), *[x - other for other in zeros if other != zero])
            yield Stretch(*span, zero, weight * rest, zero - x)
    for zero in zeros:
        yield Stretch(*span, zero, weight, gap)
    for zero in zeros if span.lower == ZERO else ():
        yield Stretch(*span, zero, weight * x, gap / x)


def _leading(polynomial: Term, x: Term, degree: int, scope: Scope) -> Term:
    for order in range(1, degree + 1):
        polynomial = differentiated(polynomial, x, scope) / order
    return forms(scope).tidy(polynomial)


def _why_not(
    span: Span, zeros: list[Term], gap: Term, x: Term, inside: Scope, scope: Scope
) -> Undecided:
    """What would have to be assumed for the derivative to fall through a zero."""
    change = differentiated(gap, x, inside)
    if positive(change, inside):
        reason = (
            "the derivative is zero only at {0}, the worst point, so a best one can only be an end"
        )
        return Undecided(Message(reason, zeros[0]))
    wanted = [above_zero(Minus(change), inside)]
    if not positive(Minus(change), inside) and x not in wanted[0].symbols:
        return Provided(Message("a single best {0}", x), wanted)
    for zero in zeros:
        inside_range = Interval(*span, False).inside(zero)
        unmet = missing(list(inside_range), scope)
        if unmet and not any(excluded(scope, c) for c in inside_range):
            return Provided(Message("a best {0} inside its range", x), unmet)
    return Undecided(Message("the sign of {0} was not settled", gap))


def missing(conditions: list[Term], scope: Scope) -> tuple[Term, ...]:
    """The conditions that are not known, with the strict ones put simply."""
    gaps = {">": lambda a, b: a - b, "<": lambda a, b: b - a}
    return tuple(
        above_zero(gaps[c.head](*c.args), scope) if c.head in gaps else c
        for c in unsettled(conditions, scope)
    )
