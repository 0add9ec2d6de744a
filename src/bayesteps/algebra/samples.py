"""One point at which the facts hold, to see quickly that two terms differ. It never says yes.

At that point each matrix is 1 × 1. Densities and unknown functions
are arbitrary positive functions, and a sum over all values of a variable has one term. Every rule
of algebra holds there, so what differs there has no proof. Where rounding could decide, or a term
has no plain value, the point says nothing.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from zlib import crc32

from bayesteps.algebra.effort import spend
from bayesteps.assumptions import Scope, core, remembered
from bayesteps.assumptions.laws import range_of
from bayesteps.terms import (
    ZERO,
    Abbreviation,
    And,
    Apply,
    Binder,
    Call,
    Constant,
    Counted,
    Density,
    Derivative,
    Event,
    Extreme,
    ForEach,
    Group,
    Implies,
    Indexed,
    Law,
    LawDensity,
    Listed,
    Member,
    Minus,
    Not,
    Number,
    Or,
    Over,
    Plus,
    Power,
    Product,
    Random,
    Relation,
    Space,
    State,
    Sum,
    Takes,
    Term,
    Times,
    Total,
    Variable,
    base_of,
)

MARGIN = 1e-4  # of a difference, beside the numbers that it is taken of
STEP = 1e-5  # of a difference quotient
MAX_TERMS, MAX_REPAIRS = 24, 30
Values = dict[Term, float]


class NoValue(ArithmeticError):
    pass


def differ(left: Term, right: Term, scope: Scope) -> bool:
    with suppress(ArithmeticError, ValueError):
        if (point := _point_in(scope)) is not None:
            if not (point.value(left) or point.value(right)):
                point = point.matching(left.find(Relation))
            return not math.isclose(point.value(left), point.value(right), rel_tol=MARGIN)
    return False


def possible(statement: Term, scope: Scope) -> bool:
    """Whether it was seen to hold at the point, or where one symbol is much smaller or larger."""
    with suppress(ArithmeticError, ValueError):
        if (point := _point_in(scope)) is not None:
            return any(near.value(statement) for near in point.neighbours(statement.symbols))
    return False


@remembered
def _point_in(scope: Scope) -> "Point | None":
    facts = tuple(filter(_matters, scope.facts))
    shared = scope.assumptions.memo if scope.assumptions.statements else scope.memo
    if (key := (Point, facts)) not in shared:
        shared[key] = None
        shared[key] = Point(scope, {}).meeting(facts)
    return shared[key]


def _matters(fact: Term) -> bool:
    """Algebra solves no equation between densities, and a formula is not zero by chance."""
    abstract = Density in fact.kinds
    if not isinstance(fact, Relation):
        return not abstract
    if fact.right == ZERO and (fact.head == "≠" or fact.head == ">" and abstract):
        return Relation in fact.left.kinds or isinstance(base_of(fact.left), Variable)
    return not (abstract and fact.head == "=" and all(map(_is_abstract, fact.args)))


def _is_abstract(term: Term) -> bool:
    if isinstance(term, Total | Counted):
        return _is_abstract(term.body)
    if isinstance(term, Plus | Minus | Times | Over):
        return all(map(_is_abstract, term.args))
    return isinstance(term, Density | Number) and term != ZERO


class Point:
    def __init__(self, scope: Scope, values: Values) -> None:
        self.scope, self.values = scope, values
        self.facts: tuple[Term, ...] = ()
        self.whole: set[Term] = set()
        self.reads: Counter[Term] = Counter()  # of each symbol, here and under binders
        self.spread = not scope.shapes
        self.found: dict[Term, Any] = {}

    def meeting(self, facts: tuple[Term, ...]) -> "Point":
        """Move one symbol at a time, until the facts hold."""
        self.facts = facts
        for fact in map(core, facts):
            if _is_count(fact) and isinstance(symbol := base_of(fact.args[0]), Variable):
                self.whole.add(symbol)
                self.values[symbol] = 2.0 + crc32(symbol.name.encode()) % 3
        for _ in range(MAX_REPAIRS):
            if (broken := next((fact for fact in facts if not self.value(fact)), None)) is None:
                return self
            symbol, value = next(self._repairs(broken))
            self.values[symbol] = value
            self.found.clear()
        raise NoValue

    def neighbours(self, symbols: frozenset[Variable]) -> Iterator["Point"]:
        yield self
        for symbol in sorted(symbols - self.whole, key=lambda symbol: symbol.name):
            value, facts = self.value(symbol), [f for f in self.facts if symbol in f.symbols]
            for other in (value / 200, value * 200, (value + 199) / 200, -value):
                with suppress(ArithmeticError, ValueError):
                    if all(map((near := self._at(symbol, other)).value, facts)):
                        yield near

    def matching(self, tests: list[Relation]) -> "Point":
        """A point at which the first test for equality holds, so that its indicator is not zero."""
        for test in tests:
            if test.head == "=" and not (test.right.args or base_of(test.left).args):
                near = self._at(base_of(test.left), self.value(test.right))
                near.spread = False
                return near if all(map(near.value, self.facts)) else self
        return self

    def _repairs(self, fact: Term) -> Iterator[tuple[Term, float]]:
        match fact:
            case And():
                broken = [part for part in fact.args if not self.value(part)]
                yield from self._repairs((*broken, *fact.args)[0])
            case ForEach() | Implies():
                yield from self._repairs(fact.args[-1])
            case Relation("∈", left, Listed(args=(*_, last))):
                yield base_of(left), self.value(last)
            case Relation("∈", left, _):
                yield base_of(left), 2.0
            case Relation(head, left, right) if head in ("=", "<", "≤", ">", "≥"):
                high, low = (right, left) if head in "<≤" else (left, right)
                for side, other, way in ((high, low, 1), (low, high, -1)):
                    side = side.args[0] if isinstance(side, Plus) else side
                    if isinstance(symbol := base_of(side), Variable):
                        gap = self.value(low) - self.value(high)
                        step = 1 if symbol in self.whole else arbitrary(symbol.name) / 7
                        room = head != "=" and (head in "<>" or way > 0 or other.symbols)
                        yield symbol, self.value(side) + way * (gap + step * bool(room))
        raise NoValue

    def value(self, term: Term) -> Any:
        if (value := self.found.get(term)) is None:
            value = self.found[term] = self._value(term)
            if type(value) is float and value and not 1e-100 < abs(value) < 1e100:
                raise NoValue
        return value

    def _value(self, term: Term) -> Any:
        kind = type(term)
        if kind is Variable:
            self.reads[term] += 1
            return self.values[term] if term in self.values else arbitrary(term.head)
        if kind is Number:
            return term.head.numerator / term.head.denominator
        if (operation := _OPERATIONS.get(kind)) is not None:
            return operation(*map(self.value, term.args))
        if kind is Density:
            sides = [sum({self._argument(item) for item in side.args}) for side in term.args]
            return arbitrary(term.head, *sides)
        if isinstance(term, Indexed):
            varies = isinstance(term, Member) and term.base not in self.whole and self.spread
            offset = math.sin(2.4 * self.value(term.last)) / 12 if varies else 0
            return self.value(term.base) + offset
        if isinstance(term, Abbreviation):
            return self.value(term.meaning)
        if isinstance(term, Binder):
            return self._bound(term)
        match term:
            case Relation("∈", left, Space(space, sizes)):
                if sizes or space == "reals":
                    return True
                return self.value(left) % 1 == 0 and (space == "integers" or self.value(left) >= 0)
            case Relation("∈", left, Listed() as listed):
                return self.value(left) in map(self.value, listed.args)
            case Relation(head, left, right) if head in _COMPARISONS:
                a, b = self.value(left), self.value(right)
                return _COMPARISONS[head](0 if math.isclose(a, b) else a - b, 0)
            case Call(head, args) if head in _FUNCTIONS:
                return _clear(_FUNCTIONS[head](*map(self.value, args)), exact=head == "indicator")
            case Constant("pi" | "e" as name):
                return getattr(math, name)
            case Apply() | LawDensity() | Law() | Group() | State():
                return arbitrary(str(term.head), *map(self.value, term.args))
        raise NoValue

    def _whole(self, term: Term) -> int:
        if (value := self.value(term)) % 1:
            raise NoValue
        return int(value)

    def _argument(self, item: Term) -> float:
        if isinstance(item, Takes):
            return arbitrary(str(base_of(item.variable).head), self.value(base_of(item.value)))
        return sum({arbitrary(node.head) for node in item.find(Random, Event)})

    def _at(self, symbol: Term, value: float) -> "Point":
        spend(1)
        point = type(self)(self.scope, self.values | {symbol: value})
        point.whole, point.reads, point.spread = self.whole, self.reads, self.spread
        return point

    def _bound(self, binder: Binder) -> Any:
        if isinstance(binder, Total):
            name, symbol = str(base_of(binder.takes.variable).head), base_of(binder.takes.value)
            inner = self if symbol.head == name else self._at(symbol, self.value(Variable(name)))
            if not all(map(inner.value, range_of(self.scope.assumptions, binder.takes))):
                raise NoValue
            return inner.value(binder.body) * (1 + arbitrary(name))
        if isinstance(binder, Derivative) and isinstance(x := binder.symbol, Variable):
            at = self.value(binder.at)
            high, low = (self._at(x, at + step).value(binder.body) for step in (STEP, -STEP))
            return _clear((high - low) / (2 * STEP), 10 * abs(high))
        if isinstance(binder, Counted):
            run = range(self._whole(binder.first), self._whole(binder.last) + 1)
            if 0 < len(run) <= MAX_TERMS:
                before = self.reads[binder.index]
                terms = [self._at(binder.index, float(run[0])).value(binder.body)] * len(run)
                for at in range(1, len(run)) if self.reads[binder.index] > before else ():
                    terms[at] = self._at(binder.index, float(run[at])).value(binder.body)
                fold = _FUNCTIONS[binder.head] if isinstance(binder, Extreme) else None
                return (fold or _FOLDS[type(binder)])(*terms)
        raise NoValue


def _is_count(fact: Term) -> bool:
    return fact.head == "∈" and fact.args[1].head != "reals"


def arbitrary(name: str, *arguments: float) -> float:
    """A number between 0.1 and 0.9, which varies smoothly with the arguments."""
    angle = crc32(name.encode()) % 9973
    for argument in arguments:
        angle = 1.7 * angle + argument
    return 0.5 + 0.4 * math.sin(angle)


def _clear(value: float, beside: float = 1, exact: bool = False) -> float:
    if not exact and abs(value) < MARGIN * beside:
        raise NoValue
    return value


def _added(*terms: float) -> float:
    whole = all(term % 1 == 0 and abs(term) < 1e15 for term in terms)
    return _clear(sum(terms), max(map(abs, terms)), whole)


def _multiplied(*factors: float) -> float:
    return math.prod(factors)


def _power(base: float, exponent: float) -> float:
    return _clear(math.pow(base, exponent), 1e-96, exact=not base)


_FOLDS: dict[type, Callable[..., Any]] = {
    Sum: _added,
    Product: _multiplied,
    ForEach: lambda *parts: all(parts),
}
_OPERATIONS: dict[type, Callable[..., Any]] = {
    Plus: _added,
    Times: _multiplied,
    Minus: operator.neg,
    Over: operator.truediv,
    Power: _power,
    And: _FOLDS[ForEach],
    Or: lambda *parts: any(parts),
    Not: operator.not_,
    Implies: operator.le,
}
_COMPARISONS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le}
_COMPARISONS |= {">": operator.gt, "≥": operator.ge, "≻": operator.gt}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("log", "gamma", "erf", "sin", "cos", "tanh")},
    **dict.fromkeys(["transpose", "indicator"], float),
    "abs": math.fabs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "identity": lambda _: 1.0,
    "factorial": lambda n: math.gamma(n + 1),
    "beta": lambda a, b: math.gamma(a) * math.gamma(b) / math.gamma(a + b),
    "binomial": lambda n, k: math.gamma(n + 1) / (math.gamma(k + 1) * math.gamma(n - k + 1)),
    "Phi": lambda x: math.erfc(-x / math.sqrt(2)) / 2,
}
