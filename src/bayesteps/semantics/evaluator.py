"""The value of a term, and the truth of a statement, where each symbol has a value.

This knows arithmetic, functions and finite ranges. A subclass adds a distribution, by overriding
`density`, `total` and the other hooks.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Undefined, Unsure, Value, add, is_zero, multiply, whole
from bayesteps.terms import Term

# A symbol's key is its name, a random variable's is "~" and its name, and a member's is a pair.
Key = str | tuple["Key", int]
Point = dict[Key, Value]
Function = Callable[[Point], Value]

CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "infinity": arb.pos_inf}
OPERATORS = (
    *(terms.Plus, terms.Minus, terms.Times, terms.Over, terms.Power, terms.Call),
    *(terms.Ranged, terms.Total, terms.Average, terms.Derivative, terms.Law, terms.LawDensity),
)


class Exhausted(Exception):
    """The budget of work is spent."""


def name_of(base: Term) -> str:
    return base.head if isinstance(base, terms.Variable) else "~" + base.head


def root_of(key: Key) -> str:
    """The name of a symbol, or of the sequence that a member is in."""
    return key if isinstance(key, str) else root_of(key[0])


class Evaluator:
    """Raises `Undefined` or `Unsure` for want of a value, and `KeyError` for a symbol with none.

    A `lenient` evaluator follows the kernel: x/0 = 0 and log 0 = 0.
    """

    def __init__(self, budget: float = 1_000_000, lenient: bool = False) -> None:
        self.budget, self.lenient = budget, lenient
        self._compiled: dict[tuple[int, bool], tuple[Term, Function]] = {}

    def spend(self, work: float = 1) -> None:
        self.budget -= work
        if self.budget < 0:
            raise Exhausted

    def value(self, term: Term, point: Point) -> Value:
        return self.function(term)(point)

    def holds(self, statement: Term, point: Point) -> bool:
        return self.function(statement)(point)

    def function(self, term: Term, summed: bool = False) -> Function:
        """The term as a function of the point. If it is `summed`, a zero weight makes it zero."""
        if (key := (id(term), summed)) not in self._compiled:
            compiler = self._statement if isinstance(term, terms.Statement) else self._expression
            senseless = isinstance(term, OPERATORS) and any(map(_is_no_number, term.args))
            self._compiled[key] = term, _unsure if senseless else compiler(term, summed)
        return self._compiled[key][1]

    def keys(self, term: Term, point: Point) -> list[Key]:
        """Where a point keeps a symbol or a member, or the members of a block."""
        if isinstance(term, terms.Indexed):
            bases = self.keys(term.base, point)
            return [(base, at) for base in bases for at in self.span(term.first, term.last, point)]
        if not isinstance(term, terms.Variable | terms.Random | terms.Event):
            raise Unsure
        return [name_of(term)]

    def span(self, first: Term, last: Term, point: Point) -> range:
        start, end = whole(self.value(first, point)), whole(self.value(last, point))
        if end < start - 1 and not self.lenient:
            raise Unsure  # conventions differ, and the author is unlikely to mean this case
        if end - start > max(self.budget, 1000):
            raise Unsure
        return range(start, end + 1)

    def each(self, binder: terms.Ranged, point: Point) -> Iterator[Point]:
        """The point at each value of the index."""
        for at in self.span(binder.first, binder.last, point):
            self.spend(0.5)
            yield {**point, binder.index.head: fmpq(at)}

    # Hooks.

    def density(self, term: terms.Density, point: Point) -> Value:
        raise Unsure

    def total(self, term: terms.Total, point: Point) -> Value:
        raise Unsure

    def optimum(self, term: terms.Optimum, point: Point) -> Value:
        raise Unsure

    def apply(self, term: terms.Apply, point: Point) -> Value:
        raise Unsure

    def other(self, term: Term, point: Point) -> Any:
        """Any other term or statement."""
        raise Unsure

    # Compiling.

    def _expression(self, term: Term, summed: bool) -> Function:
        function = self.function
        match term:
            case terms.Number(value):
                number = arithmetic.rational(value)
                return lambda point: number
            case terms.Constant(head):
                constant = CONSTANTS[head]()
                return lambda point: constant
            case terms.State(head):
                return lambda point: head
            case terms.Variable() | terms.Random():
                name = name_of(term)
                return lambda point: point[name]
            case terms.Member():
                return self._member(term)
            case terms.Block():
                return lambda point: tuple(point[key] for key in self.keys(term, point))
            case terms.Abbreviation():
                return function(term.meaning, summed)
            case terms.Minus(operand):
                negated = function(operand, summed)
                return lambda point: -negated(point)
            case terms.Plus():
                return _folded(add, [function(arg, summed) for arg in term.args])
            case terms.Times():
                return self._product([function(arg, summed) for arg in term.args], summed)
            case terms.Over(above, below):
                inverse = self._call(lambda x: arithmetic.divide(fmpq(1), x), below)
                return self._product([function(above, summed), inverse], summed)
            case terms.Power(terms.EULER, exponent):
                return self._call(arithmetic.exp, exponent)
            case terms.Power():
                return self._call(arithmetic.power, *term.args)
            case terms.Call("indicator", (statement,)):
                return self._call(lambda truth: fmpq(int(truth)), statement)
            case terms.Call(head, args) if head in arithmetic.FUNCTIONS:
                return self._call(arithmetic.FUNCTIONS[head], *args)
            case terms.Group():
                return self._call(lambda *values: values, *term.args)
            case terms.Matrix():
                return self._call(lambda *table: arithmetic.blocks([*map(list, table)]), *term.args)
            case terms.Counted() if terms.INFINITY not in (*term.first.walk(), *term.last.walk()):
                return self._counted(term)
            case terms.Density():
                return lambda point: self.density(term, point)
            case terms.Total():
                return lambda point: self.total(term, point)
            case terms.Optimum():
                return lambda point: self.optimum(term, point)
            case terms.Apply():
                return lambda point: self.apply(term, point)
        return lambda point: self.other(term, point)

    def _member(self, term: terms.Member) -> Function:
        index, base = self.function(term.index), term.base
        name = None if base.args else name_of(base)

        def member(point: Point) -> Value:
            at = whole(index(point))
            if name is not None:
                key, vector = name, point.get(name)
            elif isinstance(base, terms.Member):
                vector = point.get(key := self.keys(base, point)[0])
            else:
                key, vector = "", self.value(base, point)
            if vector is None:
                return point[key, at]
            size, width = arithmetic.shape(vector)
            if width > 1 or size == 1 or not 1 <= at <= size:
                raise Unsure
            return vector[at - 1, 0]

        return member

    def _call(self, operation: Callable[..., Value], *args: Term) -> Function:
        parts = [self.function(arg) for arg in args]

        def lenient(point: Point) -> Value:
            try:
                return operation(*[part(point) for part in parts])
            except Undefined:
                return fmpq(0)

        if self.lenient:
            return lenient
        match parts:  # the common cases, without a list
            case [only]:
                return lambda point: operation(only(point))
            case [left, right]:
                return lambda point: operation(left(point), right(point))
        return lambda point: operation(*[part(point) for part in parts])

    def _product(self, factors: list[Function], summed: bool) -> Function:
        plain = _folded(multiply, factors)

        def weighted(point: Point) -> Value:
            try:
                return plain(point)
            except Undefined:
                if any(_vanishes(factor, point) for factor in factors):
                    return fmpq(0)
                raise

        return weighted if summed else plain

    def _counted(self, term: terms.Counted) -> Function:
        body = self.function(term.body, isinstance(term, terms.Sum))
        if isinstance(term, terms.Extreme):
            extreme = arithmetic.FUNCTIONS[term.head]
            return lambda point: extreme(*map(body, self.each(term, point)))
        join, unit = (add, fmpq(0)) if isinstance(term, terms.Sum) else (multiply, fmpq(1))
        return lambda point: reduce(join, map(body, self.each(term, point)), unit)

    def _statement(self, term: Term, _summed: bool) -> Function:
        holds = self.holds
        match term:
            case terms.Relation("∈", element, terms.Listed(args=options)):
                values = self._call(lambda *found: found, element, *options)
                return lambda point: _is_listed(*values(point))
            case terms.Relation("∈", element, terms.Space(head, sizes)):
                return self._call(lambda x, *size: _is_in(head, x, size), element, *sizes)
            case terms.Relation(head, left, right):
                return self._call(lambda a, b: arithmetic.compare(head, a, b), left, right)
            case terms.And():
                return _folded_and([self.function(part) for part in term.args])
            case terms.Or():
                return lambda point: any(holds(part, point) for part in term.args)
            case terms.Not(operand):
                return lambda point: not holds(operand, point)
            case terms.ForEach():
                return lambda point: all(holds(term.body, at) for at in self.each(term, point))
            case terms.Implies(condition, statement) | terms.Where(statement, condition):
                return lambda point: not holds(condition, point) or holds(statement, point)
        return lambda point: self.other(term, point)


def _unsure(point: Point) -> Value:
    raise Unsure


def _is_no_number(term: Term) -> bool:
    if isinstance(term, terms.Named):
        return _is_no_number(term.body)
    return isinstance(term, terms.Group | terms.Block | terms.State)


def _folded(join: Callable[[Value, Value], Value], parts: list[Function]) -> Function:
    first, *rest = parts

    def folded(point: Point) -> Value:
        result = first(point)
        for part in rest:
            result = join(result, part(point))
        return result

    return folded


def _folded_and(parts: list[Function]) -> Function:
    return lambda point: all(part(point) for part in parts)


def _vanishes(factor: Function, point: Point) -> bool:
    try:
        return is_zero(factor(point))
    except Undefined:
        return False


def _is_listed(element: Value, *options: Value) -> bool:
    return any(arithmetic.same(element, option) for option in options)


def _is_in(space: str, value: Value, size: tuple[Value, ...]) -> bool:
    if type(value) in (str, tuple) or arithmetic.shape(value) != (*map(whole, size), 1, 1)[:2]:
        return False
    flat = arithmetic.entries(value)
    return space == "reals" or all(
        arithmetic.is_whole(x) and (space == "integers" or x >= 0) for x in flat
    )
