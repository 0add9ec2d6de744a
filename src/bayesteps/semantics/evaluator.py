"""The value of a term, and the truth of a statement, where each symbol has a value.

This knows arithmetic, functions and finite ranges. A subclass adds a distribution, by overriding
`density`, `total` and the other hooks.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import itemgetter
from typing import Any, Self

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import (
    Pole,
    Undefined,
    Unmodelled,
    Unsure,
    Value,
    add,
    is_zero,
    multiply,
    whole,
)
from bayesteps.terms import Term

# A symbol's key is its name, a random variable's is "~" and its name, and a member's is a pair.
Key = str | tuple["Key", int]
Point = dict[Key, Value]
Function = Callable[[Point], Value]
Watch = Callable[[Term, Function], Function]

# A term without a value in one world, such as a sum of named states, only rules that world out.
NO_VALUE = (Unsure, KeyError, TypeError)
INDICES = tuple(map(fmpq, range(64)))  # shared, so that equal points have identical values
CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "infinity": arb.pos_inf}
NAMES = frozenset([terms.Variable, terms.Random, terms.Event])
OPERATORS = (
    *(terms.Plus, terms.Minus, terms.Times, terms.Over, terms.Power, terms.Call),
    *(terms.Ranged, terms.Total, terms.Average, terms.Derivative, terms.Law, terms.LawDensity),
)


class Exhausted(Exception):
    """The budget of work is spent."""


def name_of(base: Term) -> str:
    return base.head if type(base) is terms.Variable else "~" + base.head


def root_of(key: Key) -> str:
    """The name of a symbol, or of the sequence that a member is in."""
    return key if isinstance(key, str) else root_of(key[0])


class Evaluator:
    """Raises `Undefined` or `Unsure` for want of a value, and `KeyError` for a symbol with none.

    A `lenient` evaluator follows the kernel: x/0 = 0 and log 0 = 0.
    """

    def __init__(self, budget: float = 1_000_000, lenient: bool = False) -> None:
        self.lenient = lenient
        self.restart(budget)

    def restart(self, budget: float, watch: Watch | None = None) -> None:
        """From now on, each term's function is what `watch` makes of it."""
        self.budget, self._watch = budget, watch
        self._compiled: dict[int, Function] = {}
        self._terms: list[Term] = []  # holding them keeps their ids unique

    def twin(self, lenient: bool = False) -> Self:
        """An evaluator in the same setting, which compiles and counts for itself."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), lenient=lenient)
        twin.restart(self.budget)
        return twin

    def forget(self, kind: type[Term]) -> None:
        """Drop any values that were kept of terms with such a part."""

    def spend(self, work: float = 1) -> None:
        self.budget -= work
        if self.budget < 0:
            raise Exhausted

    def value(self, term: Term, point: Point) -> Value:
        return (self._compiled.get(id(term)) or self.function(term))(point)

    holds = value

    def passes(self, claim: Term, point: Point) -> bool:
        """As `holds`; but sides with logarithms are never known to be equal, only to agree."""
        if claim.head == "=" and terms.Optimum not in claim.kinds:
            left, right = claim.args
            return are_equal(claim, self.value(left, point), self.value(right, point))
        if isinstance(claim, terms.ForEach):
            return all(self.passes(claim.body, at) for at in self.each(claim, point))
        if isinstance(claim, terms.Where):
            if not self.holds(claim.condition, point):
                raise Undefined  # it says nothing here
            return self.passes(claim.statement, point)
        return self.holds(claim, point)

    def function(self, term: Term, summed: bool = False) -> Function:
        """The term as a function of the point. If it is `summed`, a zero weight makes it zero."""
        key = -id(term) if summed and term.args else id(term)
        if (found := self._compiled.get(key)) is None:
            if isinstance(term, terms.Statement):
                found = self._statement(term)
            elif not term.args:
                found = self._leaf(term)
            elif isinstance(term, OPERATORS) and any(map(_is_no_number, term.args)):
                found = _senseless
            else:
                found = self._expression(term, summed)
            found = self._compiled[key] = self._watch(term, found) if self._watch else found
            self._terms.append(term)
        return found

    def keys(self, term: Term, point: Point) -> list[Key]:
        """Where a point keeps a symbol or a member, or the members of a block."""
        if (kind := type(term)) in NAMES:
            return [name_of(term)]
        if kind is not terms.Member and kind is not terms.Block:
            raise Unmodelled
        base, first, *last = term.args
        if not last and type(base) in NAMES:
            return [(name_of(base), whole(self.value(first, point)))]
        span = self.span(first, last[0], point) if last else [whole(self.value(first, point))]
        return [(key, at) for key in self.keys(base, point) for at in span]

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
            yield {**point, binder.index.head: INDICES[at] if 0 <= at < len(INDICES) else fmpq(at)}

    # Hooks.

    def density(self, term: terms.Density, point: Point) -> Value:
        raise Unmodelled

    def total(self, term: terms.Total, point: Point) -> Value:
        raise Unmodelled

    def apply(self, term: terms.Apply, point: Point) -> Value:
        raise Unmodelled

    def other(self, term: Term, point: Point) -> Any:
        """Any other term or statement."""
        raise Unmodelled

    # Compiling.

    def _leaf(self, term: Term) -> Function:
        if (kind := type(term)) in NAMES:
            return itemgetter(name_of(term))
        if kind is terms.Number:
            value = fmpq(*term.head.as_integer_ratio())
        elif kind is terms.Constant:
            value = CONSTANTS[term.head]()
        elif kind is terms.State or kind is terms.Group:
            value = term.head or ()
        else:
            return _senseless
        return lambda point: value

    def _expression(self, term: Term, summed: bool) -> Function:
        function, args = self.function, term.args
        match term:  # the commonest first
            case terms.Times():
                return self._product([function(arg, summed) for arg in args], summed)
            case terms.Member():
                return self._member(term)
            case terms.Plus():
                return _folded(add, [function(arg, summed) for arg in args])
            case terms.Minus():
                negated = function(args[0], summed)
                return lambda point: -negated(point)
            case terms.Over():
                inverse = self._call(arithmetic.reciprocal, args[1])
                return self._product([function(args[0], summed), inverse], summed)
            case terms.Power() if args[0] == terms.EULER:
                return self._call(arithmetic.exp, args[1])
            case terms.Power():
                return self._call(arithmetic.power, *args)
            case terms.Call() if term.head == "indicator":
                return self._call(lambda truth: fmpq(int(truth)), *args)
            case terms.Call() if term.head == "log":
                return partial(_without_poles, self._call(arithmetic.log, *args))
            case terms.Call() if term.head in arithmetic.FUNCTIONS:
                return self._call(arithmetic.FUNCTIONS[term.head], *args)
            case terms.Variance() | terms.Covariance():
                left, right = args[1], terms.Call("transpose", args[-1])
                both, a, b = (function(term.mean(body)) for body in (left * right, left, right))
                return lambda point: arithmetic.subtract(both(point), multiply(a(point), b(point)))
            case terms.Abbreviation():
                return function(term.meaning, summed)
            case terms.Counted() if terms.INFINITY not in (*args[1].walk(), *args[2].walk()):
                return self._counted(term)
            case terms.Density():
                return partial(self.density, term)
            case terms.Total():
                return partial(self.total, term)
            case terms.Apply():
                return partial(self.apply, term)
            case terms.Block():
                return lambda point: tuple([point[key] for key in self.keys(term, point)])
            case terms.Group():
                return self._call(lambda *values: values, *args)
            case terms.Matrix():
                return self._call(lambda *table: arithmetic.blocks([*map(list, table)]), *args)
        return partial(self.other, term)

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
            if not arithmetic.is_matrix(vector):
                raise Unmodelled  # x stands beside x_i, and is not known to be a vector
            return arithmetic.entry(vector, (fmpq(at),))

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
                values = [_attempted(factor, point) for factor in factors]
                pole = any(type(value) is Pole for value in values)
                if not any(map(is_zero, values)):
                    if pole:  # which another undefined factor must not hide
                        raise Pole from None
                    raise
                if pole:
                    raise Unsure from None  # no author takes 0/0 for 0
                return fmpq(0)

        return weighted if summed else plain

    def _counted(self, term: terms.Counted) -> Function:
        body = self.function(term.body, isinstance(term, terms.Sum))
        if isinstance(term, terms.Extreme):
            extreme = arithmetic.FUNCTIONS[term.head]
            return lambda point: extreme(*map(body, self.each(term, point)))
        join, unit = (add, fmpq(0)) if isinstance(term, terms.Sum) else (multiply, fmpq(1))
        return lambda point: reduce(join, map(body, self.each(term, point)), unit)

    def _statement(self, term: Term) -> Function:
        holds = self.holds
        match term:
            case terms.Relation() if term.head != "∈":
                return self._call(partial(arithmetic.compare, term.head), *term.args)
            case terms.Relation("∈", element, terms.Listed(args=options)):
                values = self._call(lambda *found: found, element, *options)
                return lambda point: _is_listed(*values(point))
            case terms.Relation("∈", element, terms.Space(head, sizes)):
                return self._call(lambda x, *size: _is_in(head, x, size), element, *sizes)
            case terms.And():
                return lambda point: all(holds(part, point) for part in term.args)
            case terms.Or():
                return lambda point: any(holds(part, point) for part in term.args)
            case terms.Not(operand):
                return lambda point: not holds(operand, point)
            case terms.ForEach():
                return lambda point: all(holds(term.body, at) for at in self.each(term, point))
            case terms.Implies(condition, statement) | terms.Where(statement, condition):
                return lambda point: not holds(condition, point) or holds(statement, point)
        return partial(self.other, term)


def are_equal(equation: Term, left: Value, right: Value) -> bool:
    """Whether the values of its sides agree. Two formulas that both vanish are no test."""
    if not arithmetic.agree(left, right):
        return False
    formulas = (side.symbols or terms.Density in side.kinds for side in equation.args)
    if is_zero(left) and is_zero(right) and all(formulas):
        raise Undefined
    return True


def _senseless(point: Point) -> Value:
    raise Unmodelled


def _is_no_number(term: Term) -> bool:
    if (kind := type(term)) is terms.Named:
        return _is_no_number(term.args[1])
    return kind is terms.Group or kind is terms.Block or kind is terms.State


def _folded(join: Callable[[Value, Value], Value], parts: list[Function]) -> Function:
    first, *rest = parts
    if len(rest) == 1:
        (second,) = rest
        return lambda point: join(first(point), second(point))

    def folded(point: Point) -> Value:
        result = first(point)
        for part in rest:
            result = join(result, part(point))
        return result

    return folded


def _attempted(factor: Function, point: Point) -> Value:
    try:
        return factor(point)
    except Undefined as error:
        return error


def _without_poles(logarithm: Function, point: Point) -> Value:
    """0 log(0/0) is 0, as in a divergence."""
    try:
        return logarithm(point)
    except Pole:
        raise Undefined from None


def _is_listed(element: Value, *options: Value) -> bool:
    return any(arithmetic.same(element, option) for option in options)


def _is_in(space: str, value: Value, size: tuple[Value, ...]) -> bool:
    if type(value) in (str, tuple) or arithmetic.shape(value) != (*map(whole, size), 1, 1)[:2]:
        return False
    flat = arithmetic.entries(value)
    return space == "reals" or all(
        arithmetic.is_whole(x) and (space == "integers" or x >= 0) for x in flat
    )
