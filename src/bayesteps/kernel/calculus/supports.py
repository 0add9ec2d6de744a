"""Formulas that carry their supports as indicators, and the intervals that those describe."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bayesteps.algebra import derivative, holds, identical, is_integer, positive, simplified
from bayesteps.assumptions import Scope, free_of, remembered
from bayesteps.assumptions.indices import INTEGERS
from bayesteps.assumptions.laws import kind_of
from bayesteps.assumptions.shapes import SCALAR, sized
from bayesteps.families import FAMILIES, Family
from bayesteps.families.formulas import log
from bayesteps.kernel.algebra import require_no_pole
from bayesteps.kernel.calculus.boundaries import continuous, interior
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    CONVERSE,
    EULER,
    INFINITY,
    ONE,
    OPPOSITE,
    ZERO,
    Call,
    Density,
    Extreme,
    ForEach,
    Group,
    Integral,
    Law,
    LawDensity,
    Listed,
    Matrix,
    Message,
    Minus,
    Named,
    Not,
    Number,
    Over,
    Power,
    Product,
    Relation,
    Space,
    Term,
    Times,
    Total,
    all_of,
    as_term,
    conjuncts,
    equal,
    substitute,
    times,
    variable_of,
)
from bayesteps.terms.builders import exp

MINUS_INFINITY = Minus(INFINITY)
INFINITE = (INFINITY, MINUS_INFINITY)


def indicator(conditions: Iterable[Term]) -> Term:
    parts = list(conditions)
    return Call("indicator", all_of(parts)) if parts else ONE


def restricted(formula: Term, conditions: Iterable[Term]) -> Term:
    """The formula where the conditions hold, and zero elsewhere."""
    guard = indicator(conditions)
    return formula if guard == ONE else guard if formula == ONE else times(formula, guard)


def closure(condition: Term) -> Term:
    """≤ for <, and ≥ for >."""
    return condition.build({"<": "≤", ">": "≥"}.get(condition.head, condition.head), condition.args)


def scalar_family(law: Term) -> Family:
    family = FAMILIES.get(law.head) if isinstance(law, Law) else None
    if family is None or family.multivariate or len(law.args) != len(family.parameters):
        raise Refusal(Message("{0} is not a law on the line", law))
    return family


def family_of(named: LawDensity, scope: Scope | None) -> tuple[Family, tuple[Term, ...]]:
    """The family of a density, and the parameters that its formulas take."""
    law = named.law
    if scope is None or not scope.shapes.has_arrays(named):
        return scalar_family(law), law.args
    known = law.head in FAMILIES and len(law.args) == len(FAMILIES[law.head].parameters)
    require(known, "{0} is not a law", law)
    return sized(named, scope.shapes)


def opened(term: Term, scope: Scope | None = None) -> Term:
    """The term with the density of each named law written out. Arrays need their scope."""
    if LawDensity not in term.kinds or isinstance(term, Density):
        return term
    if not isinstance(term, LawDensity):
        return term.map(lambda arg: opened(arg, scope))
    family, parameters = family_of(term, scope)
    arguments = (term.value, *parameters)
    return restricted(family.density(*arguments), family.support(*arguments))


def guarded(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """A product without its indicators, and their conditions."""
    match term:
        case Call("indicator", (statement,)):
            return ONE, conjuncts(statement)
        case Times() if Call in term.kinds:
            parts = [guarded(factor) for factor in term.args]
            if conditions := tuple(c for _, found in parts for c in found):
                return times(*[rest for rest, _ in parts if rest != ONE]), conditions
        case Over() | Minus():
            rest, conditions = guarded(term.args[0])
            return (term.with_args(rest, *term.args[1:]) if conditions else term), conditions
        case Product(index, first, last, body):
            rest, conditions = guarded(body)
            if conditions:
                rest = ONE if rest == ONE else term.with_args(index, first, last, rest)
                return rest, tuple(ForEach(index, first, last, c) for c in conditions)
    return term, ()


@remembered
def shown(scope: Scope, condition: Term) -> bool:
    return condition in scope.facts or holds(condition, scope)


def excluded(scope: Scope, condition: Term) -> bool:
    """Whether a comparison is shown to be false."""
    if not isinstance(condition, Relation):
        return False
    if condition.head == "∈":
        left = condition.left
        return condition.right == INTEGERS and isinstance(left, Number) and left.value % 1 != 0
    if condition.head == "≻" and condition.right == ZERO:
        return _is_indefinite(condition.left, scope)
    opposite = OPPOSITE.get(condition.head)
    return opposite is not None and shown(scope, Relation(opposite, *condition.args))


def _is_indefinite(matrix: Term, scope: Scope) -> bool:
    """A definite matrix is symmetric, with a positive determinant and a positive diagonal."""
    cells = [row.args for row in matrix.args] if isinstance(matrix, Matrix) else []
    numbers = bool(cells) and all(scope.shapes.of(c) == SCALAR for row in cells for c in row)
    if not numbers:
        return shown(scope, Relation("≻", Minus(matrix), ZERO))
    tests = [Call("det", matrix) <= ZERO, *[row[at] <= ZERO for at, row in enumerate(cells)]]
    tests += [Relation("≠", row[c], cells[c][r]) for r, row in enumerate(cells) for c in range(r)]
    return any(shown(scope, test) for test in tests)


def unsettled(conditions: Iterable[Term], scope: Scope) -> tuple[Term, ...]:
    return tuple(c for c in dict.fromkeys(conditions) if not shown(scope, c))


def require_all(conditions: Iterable[Term], scope: Scope) -> None:
    for condition in conditions:
        require(shown(scope, condition), "{0} was not shown", condition)


def is_finite(value: Term) -> bool:
    """Whether it is a plain formula, with no total left in it that might diverge."""
    return value.kinds.isdisjoint((Total, Integral, Density)) and INFINITY not in value.walk()


@remembered
def supposing(scope: Scope, *conditions: Term) -> Scope:
    """`scope.given`, as one object, so that what the algebra learns there is kept."""
    return scope.given(*conditions)


class Interval(NamedTuple):
    """The numbers, or the whole numbers, between two limits. Real ends are of no account."""

    lower: Term
    upper: Term
    discrete: bool

    @property
    def bounded(self) -> bool:
        return self.lower not in INFINITE and self.upper not in INFINITE

    def inside(self, x: Term) -> tuple[Term, ...]:
        above, below = ("≥", "≤") if self.discrete else (">", "<")
        ends = [Relation(above, x, self.lower), Relation(below, x, self.upper)]
        whole = [Relation("∈", x, INTEGERS)] * self.discrete
        return (*whole, *[end for end in ends if end.right not in INFINITE])

    def same(self, other: "Interval", scope: Scope) -> bool:
        ends = ((self.lower, other.lower), (self.upper, other.upper))
        return self.discrete == other.discrete and all(same_end(*pair, scope) for pair in ends)


def same_end(one: Term, other: Term, scope: Scope) -> bool:
    finite = one not in INFINITE and other not in INFINITE
    return one == other or finite and identical(one, other, scope)


@remembered
def interval(
    scope: Scope, x: Term, conditions: tuple[Term, ...], discrete: bool
) -> tuple[Interval, tuple[Term, ...]]:
    """The conditions as an interval of x and the rest, which is free of x.

    Only terms that are free of x are compared in the scope, so it may speak of another x.
    """
    require(scope.shapes.of(x) == SCALAR, "{0} is not a number", x)
    outside = [c for c in conditions if free_of(c, x, scope)]
    lowers, uppers, whole = [], [], False
    for head, bound in (b for c in conditions if c not in outside for b in _bounds(c, x, scope)):
        if head == "∈":
            whole = True
            outside.append(Relation("∈", bound, INTEGERS))
        elif INFINITY in bound.walk():
            require(
                (head, bound) in (("<", INFINITY), (">", MINUS_INFINITY)), "{0} is no bound", bound
            )
        elif head != "≠" or discrete:
            require(head != "≠", "{0} = {1} cuts a hole in the range", x, bound)
            lowers += [_whole(bound, head, scope) if discrete else bound] * (head in "=>≥")
            uppers += [_whole(bound, head, scope) if discrete else bound] * (head in "=<≤")
    require(whole == discrete, "the values that {0} takes were not stated", x)
    lower = _extreme("max", lowers, scope) if lowers else MINUS_INFINITY
    upper = _extreme("min", uppers, scope) if uppers else INFINITY
    return Interval(lower, upper, discrete), unsettled(outside, scope)


def _bounds(condition: Term, x: Term, scope: Scope) -> Iterator[tuple[str, Term]]:
    """Pairs such as (">", 0), for x > 0. The pair ("∈", c) says that x + c is whole."""
    match condition:
        case Not(Relation(head, left, right)) if head in OPPOSITE:
            yield from _bounds(Relation(OPPOSITE[head], left, right), x, scope)
        case ForEach(index, first, last, body) if shown(scope, first <= last):
            inner = scope.under(condition)
            require(free_of(first + last, x, scope), "{0} counts up to {1}", condition, x)
            for head, bound in _bounds(body, x, inner):
                require(head in "<≤>≥", "{0} does not bound {1}", condition, x)
                extreme = Extreme("max" if head in ">≥" else "min", index, first, last, bound)
                yield head, extreme if index in bound.symbols else bound
        case Relation("∈", left, Space(space, ())):
            if space != "reals":
                slope, intercept = _line(left, x, scope)
                require(identical(slope**2, ONE, scope), "{0} skips values of {1}", condition, x)
                yield "∈", intercept
            if space == "naturals":
                yield from _bounds(left >= ZERO, x, scope)
        case Relation("∈", left, Listed() as listed) if left == x:
            values = sorted(item.value for item in listed.args if isinstance(item, Number))
            run = values and values == [int(values[0]) + k for k in range(len(listed.args))]
            require(run, "{0} is not a run of whole numbers", listed)
            yield from (("∈", ZERO), ("≥", Number(values[0])), ("≤", Number(values[-1])))
        case Relation(head, left, right) if head in CONVERSE:
            if free_of(left, x, scope):
                head, left, right = CONVERSE[head], right, left
            yield from _isolated(head, left, right, x, scope)
        case _:
            raise Refusal(Message("{0} does not describe an interval of {1}", condition, x))


def _isolated(head: str, left: Term, right: Term, x: Term, scope: Scope):
    fixed = free_of(right, x, scope)
    match left:
        case _ if fixed and left == x:
            yield head, right
        case Named(_, body):
            yield from _isolated(head, body, right, x, scope)
        case Call("log", (operand,)) if fixed:
            yield from _isolated(head, operand, exp(right), x, scope)
            yield from _isolated(">", operand, ZERO, x, scope)
        case Power(base, exponent) if fixed and base == EULER and positive(right, scope):
            yield from _isolated(head, exponent, log(right), x, scope)
        case Power(base, Number(order)) if fixed and order > 0 and shown(scope, right >= ZERO):
            root = simplified(Power(right, 1 / order), scope)
            yield from _isolated(head, abs(base) if order % 2 == 0 else base, root, x, scope)
            if order.denominator != 1:
                yield from _isolated("≥", base, ZERO, x, scope)
        case Call("abs", (operand,)) if fixed and head in "<≤":
            yield from _isolated(head, operand, right, x, scope)
            yield from _isolated(CONVERSE[head], operand, Minus(right), x, scope)
        case _:
            slope, intercept = _line(left - right, x, scope)
            if not positive(slope, scope):
                require(positive(Minus(slope), scope), "the sign of {0} is not known", slope)
                head = CONVERSE[head]
            yield head, simplified(Minus(intercept) / slope, scope)


def _line(term: Term, x: Term, scope: Scope) -> tuple[Term, Term]:
    """The slope and the intercept of a term that is linear in x."""
    if term == x:
        return ONE, ZERO
    slope, intercept = derivative(term, x, without(scope, x)), substitute(term, {x: ZERO})
    if slope is None or not free_of(slope + intercept, x, scope):
        raise Refusal(Message("{0} is not linear in {1}", term, x))
    return slope, intercept


def _whole(bound: Term, head: str, scope: Scope) -> Term:
    """The nearest whole number that meets the bound."""
    bound = bound if bound.symbols else simplified(bound, scope)
    if isinstance(bound, Over) and all(isinstance(part, Number) for part in bound.args):
        bound = Number(bound.numerator.head / bound.denominator.head)
    step = {">": 1, "<": -1}.get(head, 0)
    if isinstance(bound, Number) and bound.value.denominator != 1 and head != "=":
        return as_term(int(bound.value) + (head in ">≥"))
    require(is_integer(bound, scope), "{0} was not shown to be a whole number", bound)
    return simplified(bound + step, scope) if step else bound


def _extreme(head: str, bounds: list[Term], scope: Scope) -> Term:
    def beats(one: Term, other: Term) -> bool:
        return one == other or shown(scope, one >= other if head == "max" else one <= other)

    kept: list[Term] = []
    for bound in bounds:
        if head == "max" and isinstance(bound, Extreme) and bound.head == head:
            mirrored = bound.with_args(*bound.args[:3], Minus(bound.body))
            if mirrored in kept:  # the larger of max x_i and max (-x_i)
                kept.remove(mirrored)
                bound = bound.with_args(*bound.args[:3], abs(bound.body))
        if not any(beats(other, bound) for other in kept):
            kept = [other for other in kept if not beats(bound, other)] + [bound]
    return Call(head, *kept) if len(kept) > 1 else kept[0]


def agree(left: Term, right: Term, scope: Scope) -> bool:
    """Whether both vanish outside the same set, and are identical inside it."""
    if left == right:
        return True
    if LawDensity in left.kinds | right.kinds:  # what is known of one is known of its formula
        scope = supposing(scope, *[opened(f, scope) for f in scope.facts if LawDensity in f.kinds])
    (one, mine), (other, yours) = (guarded(opened(side, scope)) for side in (left, right))
    mine, yours = unsettled(mine, scope), unsettled(yours, scope)
    if one == other == ZERO:
        return True
    if ZERO in (one, other) and any(excluded(scope, c) for c in (yours if one == ZERO else mine)):
        return True
    for known, wanted in ((mine, yours), (yours, mine)):
        extra = [c for c in wanted if c not in known]
        if extra and unsettled(extra, supposing(scope, *known)):
            return False
    scope = supposing(scope, *dict.fromkeys(mine + yours))
    if one == other or identical(one, other, scope):
        return True
    inside, whole, edged = interior(scope, one.symbols | other.symbols)
    smooth = bool(edged) and continuous(one - other, edged, whole)
    return smooth and identical(one, other, inside)


@primitive
def formula(statement: Term, scope: Scope) -> None:
    """Algebra, with named densities written out and each side read on its support."""
    left, right = sides(statement)
    require_no_pole(left, scope)
    require(agree(left, right, scope), "{0} and {1} were not shown to be equal", left, right)


@primitive
def support(statement: Term, scope: Scope, x: Term) -> None:
    """The same, where the indicators give one interval of x, a value of a random variable.

    Densities agree almost everywhere, so the ends of a real interval are of no account.
    """
    (one, mine), (other, yours) = (guarded(opened(side, scope)) for side in sides(statement))
    kind = kind_of(scope.assumptions, variable_of(x))
    require(kind, "{0} is not the value of a random variable", x)
    discrete = kind == "discrete"
    known = tuple(fact for fact in scope.facts if not free_of(fact, x, scope))
    require(all(fact.head != "=" for fact in known), "{0} is held at one point", x)
    known = tuple(fact for fact in known if fact.head in (*CONVERSE, "∈") and x in fact.args)
    (span, mine), (twin, yours) = (interval(scope, x, known + c, discrete) for c in (mine, yours))
    require(span.same(twin, scope), "the sides of {0} differ in their support", statement)
    bounded = span.bounded and not discrete
    require(not (bounded and shown(scope, span.upper <= span.lower)), "{0} has no room", x)
    inner = supposing(scope, *unsettled(span.inside(x), scope))
    pair = Group(restricted(one, mine), restricted(other, yours))
    if span == (ZERO, ONE, True):
        same = all(agree(*substitute(pair, {x: end}).args, scope=scope) for end in (ZERO, ONE))
    else:
        same = agree(*pair.args, scope=inner)
    require(same, "{0} and {1} were not shown to be equal", one, other)


@primitive
def on_support(statement: Term, scope: Scope, conditions: Term, premise: Fact) -> None:
    """Beside an indicator, a formula may be replaced by one that equals it where that is 1."""
    old, new = sides(premise.under(scope.given(*conditions.args)))
    wanted = equal(restricted(old, conditions.args), restricted(new, conditions.args))
    require(statement == wanted, "{0} does not follow from {1}", statement, premise.statement)


@remembered
def without(scope: Scope, x: Term) -> Scope:
    """The scope, but for what it knows of x."""
    facts = [fact for fact in scope.facts if free_of(fact, x, scope)]
    return scope if len(facts) == len(scope.facts) else Scope(scope.assumptions, facts)
