"""Whatever algebra says of random terms is checked by an evaluator that shares nothing with it.

The points include zeros, negative numbers and empty ranges, where the conventions matter.
"""

import math
import operator
import random
from fractions import Fraction

import pytest
from algebra.notation import (
    a,
    b,
    c,
    each,
    eq,
    exp,
    i,
    j,
    n,
    ne,
    over,
    p,
    q,
    scope_of,
    sqrt,
    u,
    v,
    whole,
    x,
)

from bayesteps.algebra import collected, derivative, holds, identical, simplified
from bayesteps.errors import LimitError
from bayesteps.terms import (
    EULER,
    PI,
    Call,
    Density,
    Extreme,
    ForEach,
    Member,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Times,
    Total,
    Variable,
    as_term,
    plus,
)

VALUES = [Fraction(text) for text in ("-2", "-1", "-1/2", "0", "0", "1/3", "1", "1", "2", "3")]
ORDER = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le}
ORDER |= {">": operator.gt, "≥": operator.ge}
FACTS = [a > 0, a >= 0, b > 0, b < 0, ne(b, 0), c >= 0, c < 1, a < b, a + b > 1, a * c > 0]
FACTS += [eq(c, 0), eq(a + b, 1), *whole(c), n >= 1, n >= 0, ne(a, c), a**2 > b]
FACTS += [each(x[i] > 0), each(x[i] >= 0), each(x[i] <= a), Sum(i, 1, n, x[i]) > 0]


class NoValue(ArithmeticError):
    """The conventions give none, or rounding could decide it."""


def exact_sign(value):
    if isinstance(value, float) and abs(value) < 1e-7:
        raise NoValue
    return (value > 0) - (value < 0)


def power(base, e):
    if not exact_sign(base):
        return Fraction(not exact_sign(e))
    if abs(e) > 30 or abs(base) > 1e6:
        raise NoValue
    if isinstance(e, Fraction) and e.denominator == 1:
        return base ** int(e)
    if base < 0:
        raise NoValue
    return Fraction(1) if base == 1 and isinstance(base, Fraction) else float(base) ** float(e)


def mass(table, items, point):
    fixed = [("uv".index(item.variable.head), point[item.value]) for item in items]
    return sum(weight for cell, weight in table.items() if all(cell[at] == k for at, k in fixed))


def value(term, point):
    def of(part):
        return value(part, point)

    match term:
        case Number(number):
            return number
        case Variable():
            return point[term]
        case Member(_, index):
            return point[x][int(of(index))]
        case Density(head, targets, given):
            return mass(point[head], targets + given, point) * power(
                mass(point[head], given, point), Fraction(-1)
            )
        case Total(takes, body):
            return sum(value(body, point | {takes.value: Fraction(k)}) for k in (0, 1))
        case Plus():
            return sum(map(of, term.args))
        case Minus(inner):
            return -of(inner)
        case Times():
            return math.prod(map(of, term.args))
        case Over(above, below):
            return of(above) * power(of(below), Fraction(-1))
        case Power(base, e):
            return power(of(base), of(e))
        case Call("log", (inner,)):
            return math.log(of(inner)) if exact_sign(of(inner)) > 0 else Fraction(0)
        case Call("abs" | "max" | "min" as head, args):
            return {"abs": abs, "max": max, "min": min}[head](*map(of, args))
        case Call("gamma" | "factorial" as head, (inner,)):
            if exact_sign(at := of(inner) + (head == "factorial")) <= 0:
                raise NoValue
            return math.gamma(at)
        case Call("digamma", (inner,)):
            return (math.lgamma(of(inner) + 1e-6) - math.lgamma(of(inner) - 1e-6)) / 2e-6
        case Call("beta", (one, other)):
            return of(Call("gamma", one) * Call("gamma", other) / Call("gamma", one + other))
        case Call("binomial", (top, k)):
            return of(Call("factorial", top) / Call("factorial", k) / Call("factorial", top - k))
        case Call("indicator", (statement,)):
            return Fraction(of(statement))
        case Relation("∈", left, _):
            return of(left).denominator == 1
        case Relation(head, left, right):
            return ORDER[head](exact_sign(of(left) - of(right)), 0)
        case Sum() | Product() | Extreme() | ForEach():
            steps = range(int(of(term.first)), int(of(term.last)) + 1)
            terms = [value(term.body, point | {term.index: Fraction(k)}) for k in steps]
            if isinstance(term, Extreme) and not terms:
                raise NoValue
            join = {Sum: sum, Product: math.prod, Extreme: max, ForEach: all}[type(term)]
            return join(terms) + Fraction(0)
    return {PI: math.pi, EULER: math.e}[term]


def random_term(rng, depth, indices=()):
    def sub(less=1):
        return random_term(rng, depth - less, indices)

    if depth <= 0:
        leaves = [a, a, b, b, c, n, 1, 2, *[x[k] for k in indices] * 4, *indices]
        return as_term(rng.choice(leaves))
    index = j if indices else i

    def ranged(kind):
        return kind(index, 1, n, random_term(rng, depth - 1, (*indices, index)))

    makers = [lambda: sub() + sub(), lambda: sub() - sub(), lambda: sub() * sub()] * 2
    makers += [lambda: sub() / sub(), lambda: sub() / sub(), sub, lambda: sub() ** sub(2)]
    makers += [lambda: sub() ** rng.choice([2, 3, -1, -2, 0]), lambda: sqrt(sub())]
    makers += [lambda: Call("log", sub()), lambda: exp(sub(2)), lambda: abs(sub())]
    makers += [lambda: Call(rng.choice(["max", "min"]), sub(), sub(2))]
    makers += [lambda: Call("gamma", sub(2) + rng.choice([0, 1, 2]))]
    makers += [lambda: Call("indicator", Relation(rng.choice(list(ORDER)), sub(2), sub(2)))]
    if len(indices) < 2:
        makers += [lambda: ranged(Sum), lambda: ranged(Sum), lambda: ranged(Product)]
        makers += [lambda: ranged(lambda *args: Extreme("max", *args))]
    return rng.choice(makers)()


def random_densities(rng, depth):
    def sub():
        return random_densities(rng, depth - rng.choice([1, 1, 2]))

    if depth <= 0:
        return rng.choice([p(u), p(v), p(u, v), p(v, u), p(u, given=[v]), q(u), q(v, u), a])
    makers = [lambda: sub() * sub(), lambda: sub() / sub(), lambda: over(rng.choice([u, v]), sub())]
    return rng.choice([*makers * 2, lambda: sub() + sub(), lambda: Call("log", sub())])()


def random_table(rng):
    weights = [*rng.choices([0, 0, 1, 2, 5], k=3), 1]
    rng.shuffle(weights)
    cells = [(0, 0), (0, 1), (1, 0), (1, 1)]
    return {cell: Fraction(w, sum(weights)) for cell, w in zip(cells, weights, strict=True)}


def true_relations(rng, terms, point):
    """Relations between the terms, and with numbers, that hold at the point."""
    for term in terms:
        for _, number in values([term], [point]):
            exact = [as_term(Fraction(number))] if not isinstance(number, float) else []
            other = rng.choice([as_term(0), as_term(0), as_term(1), a, rng.choice(terms), *exact])
            tests = [Relation(head, term, other) for head in rng.sample(list(ORDER), 6)]
            yield from [test for test in tests if any(t for _, t in values([test], [point]))][:1]


def check_random_facts(seed):
    """The facts are random too, so they are made to hold at one point."""
    rng = random.Random(seed)
    point = {symbol: rng.choice(VALUES) for symbol in (a, b, c)}
    point |= {
        u: rng.randrange(2),
        v: rng.randrange(2),
        "p": random_table(rng),
        "q": random_table(rng),
    }
    point |= {n: Fraction(rng.randrange(4)), x: rng.choices(VALUES, k=6)}
    make = random_term if seed % 2 else random_densities
    terms = [make(rng, rng.choice([0, 0, 1, 1, 2, 3])) for _ in range(6)]
    facts = [*whole(n), *true_relations(rng, terms, point)]
    facts += [fact for fact in rng.sample(FACTS, 5) if value(fact, point)]
    scope, shown = scope_of(*facts), False
    parts = [node for term in terms for node in term.walk() if is_closed_number(node)]
    for one, other in (rng.choices(parts, k=2) for _ in range(4)):
        term = rng.choice([one, one - other, one * other / other, Call("log", one * other)])
        assert_equal(term, simplified(term, scope), scope, [point])
        found = [s for head in ORDER if holds(s := Relation(head, term, 0), scope)]
        assert all(all(truths) for _, *truths in values(found, [point])), (found, facts, point)
        shown |= bool(found)
    return shown


def is_closed_number(term):
    number = isinstance(
        term, Variable | Plus | Times | Over | Power | Call | Sum | Product | Density | Total
    )
    return number and term.symbols.isdisjoint([i, j]) and term != x


def tempting(rng):
    """Two terms that are equal where nothing is zero or negative."""
    r, s, w = (random_term(rng, rng.choice([0, 0, 1, 2])) for _ in range(3))
    f, g = (random_term(rng, rng.choice([0, 1]), (i,)) for _ in range(2))
    return rng.choice(
        [
            (r * s / s, r),
            (r / s + w, (r + s * w) / s),
            (Call("log", r * s), Call("log", r) + Call("log", s)),
            (w * Call("log", w / s), w * Call("log", w) - w * Call("log", s)),
            (Call("log", r**s), s * Call("log", r)),
            (exp(s * Call("log", r)), r**s),
            (r**s * r**w, r ** (s + w)),
            ((r * s) ** w, r**w * s**w),
            ((r**s) ** w, r ** (s * w)),
            (sqrt(r**2), r),
            (Call("gamma", r + 1), r * Call("gamma", r)),
            (Sum(i, 1, n, r + f), n * r + Sum(i, 1, n, f)),
            (Product(i, 1, n, r * f / g), r**n * Product(i, 1, n, f) / Product(i, 1, n, g)),
            (Product(i, 1, n, r**f), r ** Sum(i, 1, n, f)),
            (Call("log", Product(i, 1, n, f)), Sum(i, 1, n, Call("log", f))),
            (Sum(i, 1, n + 1, f), Sum(i, 1, n, f) + Sum(i, n + 1, n + 1, f)),
        ]
    )


def problem(seed):
    """A generator, a scope, and points at which its facts hold."""
    rng = random.Random(seed)
    facts, points = [*whole(n), *rng.sample(FACTS, rng.randrange(7))], []
    for _ in range(150):
        point = {symbol: rng.choice(VALUES) for symbol in (a, b, c)}
        point |= {n: Fraction(rng.choice([-1, 0, 1, 2, 3])), x: rng.choices(VALUES, k=6)}
        if len(points) < 12 and all(value(fact, point) for fact in facts):
            points.append(point)
    return rng, scope_of(*facts), points


def values(terms, points):
    for point in points:
        try:
            found = [value(term, point) for term in terms]
            if all(abs(number) < 1e7 for number in found):
                yield point, *found
        except ArithmeticError:
            continue


def assert_equal(left, right, scope, points):
    for point, one, other in values([left, right], points):
        assert one == pytest.approx(other, rel=1e-6, abs=1e-6), (left, right, scope.facts, point)


def check_identity(seed):
    rng, scope, points = problem(seed)
    left, right = tempting(rng)
    if shown := identical(left, right, scope):
        assert_equal(left, right, scope, points)
    return shown


def check_signs(seed):
    rng, scope, points = problem(seed)
    term = random_term(rng, rng.choice([1, 2])) + rng.choice([0, 0, 1, -1, a, -a, -b * c])
    shown = [s for head in ORDER if holds(s := Relation(head, term, 0), scope)]
    for point, *truths in values(shown, points):
        assert all(truths), (shown, scope.facts, point)
    return bool(shown)


def check_writing(seed):
    rng, scope, points = problem(seed)
    term = random_term(rng, 3)
    tidy = simplified(term, scope)
    assert_equal(term, tidy, scope, points)
    parts = [basis * part for basis, part in collected(term, a, scope).items()]
    assert_equal(term, plus(*parts), scope, points)
    return identical(term, tidy, scope)


def check_derivative(seed):
    rng, scope, points = problem(seed)
    term, step = random_term(rng, 2), Fraction(1, 10**5)
    if (slope := derivative(term, a, scope)) is None:
        return False
    for point, expected in values([slope], points):
        near = [point | {a: point[a] + shift} for shift in (-step, step)]
        match [number for _, number in values([term], near)]:
            case [low, high]:
                found = (high - low) / (2 * step)
                assert found == pytest.approx(expected, rel=1e-3, abs=1e-3), (term, point)
    return True


@pytest.mark.parametrize(
    ("check", "share"),
    [
        (check_identity, 0.2),
        (check_signs, 0.3),
        (check_writing, 0.95),
        (check_derivative, 0.6),
        (check_random_facts, 0.6),
    ],
)
def test_what_is_shown_of_random_terms_is_true(check, share):
    def attempt(seed):
        try:
            return check(seed)
        except LimitError:
            return False

    assert sum(map(attempt, range(120))) >= 120 * share
