"""Integrals, infinite sums, derivatives and the densities of named laws."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import combinations
from typing import Any, NamedTuple

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.families import FAMILIES, Family, MultivariateNormal
from bayesteps.semantics import arithmetic, quadrature
from bayesteps.semantics.arithmetic import (
    ORDERS,
    Undefined,
    Unmodelled,
    Unsure,
    Value,
    shape,
    sign,
    subtract,
)
from bayesteps.semantics.edges import edges, has_waves, is_marked, is_threshold, majorant
from bayesteps.semantics.evaluator import Evaluator, Function, Key, Point, root_of
from bayesteps.semantics.gaussian import bell, degree, gaussian_integral, mentions, names_in
from bayesteps.semantics.series import series
from bayesteps.terms import Term

FINE, COARSE, HASTY = 1e-10, 1e-8, 1e-6  # the tolerances of integrals


class Edge(Unsure):
    """A point on the edge of a support, where a density may be given any value."""


class Winding(NamedTuple):
    """A switch that is looked at on a finer grid than most."""

    switch: Function
    grid: list[fmpq]

    def __call__(self, point: Point) -> Value:
        return self.switch(point)


def seen_through(switch: Function, view: Callable[[Point], Point]) -> Function:
    """The switch as a function of other symbols."""
    if isinstance(switch, Winding):
        return switch._replace(switch=seen_through(switch.switch, view))
    return lambda point: switch(view(point))


class _Template(NamedTuple):
    """A family's formulas, in the symbols x, 0, 1, … and size."""

    density: Term
    support: tuple[Term, ...]
    constraints: tuple[Term, ...]


@cache
def _template(family: Family) -> _Template:
    names = ["x", *map(str, range(len(family.parameters))), *["size"] * family.multivariate]
    x, *rest = map(terms.Variable, names)
    return _Template(family.density(x, *rest), family.support(x, *rest), family.constraints(*rest))


def _shape_under(law: terms.Law, last: tuple[int, int]) -> tuple[int, int]:
    """The shape of a value of the law, from that of its last parameter."""
    if law.head == "Normal":
        return last[0], 1
    return last if FAMILIES[law.head].multivariate and law.head != "Categorical" else (1, 1)


class Calculus(Evaluator):
    hasty = False  # for trials, which show no digits

    def tolerance(self, nested: bool) -> float:
        return HASTY if self.hasty else COARSE if nested else FINE

    def other(self, term: Term, point: Point) -> Any:
        match term:
            case terms.LawDensity(value, terms.Law() as law):
                return self.law_density(law, value, point)
            case terms.Derivative():
                return self._derivative(term, point)
            case terms.Integral(index, first, last, body) | terms.Sum(index, first, last, body):
                ends = self.value(first, point), self.value(last, point)
                return self._between(index.head, body, point, ends, isinstance(term, terms.Sum))
        raise Unmodelled

    def _derivative(self, term: terms.Derivative, point: Point) -> Value:
        if isinstance(term.symbol, terms.Block):
            raise Unmodelled
        (key,), body = self.keys(term.symbol, point), self.function(term.body)
        if term.symbol.args and not lacks(body, {k: x for k, x in point.items() if k != key}):
            raise Undefined  # whoever varies μ_j means one of the members in the formula

        def curve(x: Value) -> Value:
            self.spend(3)
            return body({**point, key: x})

        rough = terms.Derivative in term.body.kinds
        return quadrature.gradient(curve, self.value(term.at, point), rough)

    def _between(
        self, key: Key, body: Term, point: Point, ends: tuple[Value, Value], discrete: bool
    ) -> Value:
        direction = sign(width := subtract(ends[1], ends[0]))
        if discrete and direction < 0:
            raise Unsure
        limits: list[quadrature.Limit] = []
        for end in ends[:: direction or 1]:
            if abs(end) == arb.pos_inf():
                limits.append(None)
            elif discrete:
                limits.append(fmpq(arithmetic.whole(end)))
            elif arb(end).rad() * 10**13 < min(abs(width), 1) or type(end) is fmpq:
                limits.append(arithmetic.rational(end))
            else:
                raise Unsure
        total = self.along(key, body, point, discrete, limits[0], limits[1])
        return -total if direction < 0 else total

    def along(
        self,
        key: Key,
        body: Term,
        point: Point,
        discrete: bool,
        low: quadrature.Limit = None,
        high: quadrature.Limit = None,
        support: tuple[Term, ...] = (),
    ) -> Value:
        """The sum or integral of a term over one symbol, where the support holds."""
        function = self.function(body, summed=True)
        point = {other: value for other, value in point.items() if other != key}

        def curve(x: fmpq, function: Function = function) -> Value:
            self.spend(3)
            at = {**point, key: x}
            return function(at) if self.within(support, at, discrete) else fmpq(0)

        bounded = any(not isinstance(c.args[-1], terms.Space) for c in support)
        if not (discrete or bounded) and low is None is high and (parts := bell(body, key)):
            weight, rest = (self.function(part) for part in parts)
            self.spend(10)
            return gaussian_integral(
                lambda x: weight({**point, key: x[0]}), lambda x: rest({**point, key: x[0]}), 1
            )
        switches = [s for term in (body, *support) for s in self.switches(term, point)]
        marks = self.landmarks(switches, point, lambda x: {**point, key: x})
        hidden = self._hidden(key, body, point, discrete)
        if discrete:
            if support and any(x.q != 1 and curve(x) != 0 for x in marks):
                raise Unsure
            term = cache(lambda: majorant(body, lambda t: hidden.isdisjoint(self.edges(t))))
            bound = partial(curve, function=lambda at: self.function(term(), summed=True)(at))
            return series(curve, marks, low, high, self.tolerance(False), bound if hidden else None)
        nested = not body.kinds.isdisjoint((terms.Integral, terms.Total))
        if hidden or nested and terms.Relation in body.kinds:
            raise Unsure  # the corners of the region are not among the marks
        return quadrature.integral(curve, marks, low, high, self.tolerance(nested), has_waves(body))

    def _hidden(self, key: Key, body: Term, point: Point, discrete: bool) -> set[Term]:
        """The edges that the marks may miss. A lone threshold, as in P(X > k), opens no window."""
        own = {root_of(key)}
        spans = body.find(terms.Sum, terms.Product, terms.Extreme, terms.Integral)
        moving = own | {s.args[0].head for s in spans if mentions(terms.Group(*s.args[1:3]), own)}
        finite = [s for s in spans if isinstance(s, terms.Counted) and terms.INFINITY not in s.args]
        unrolled = {span.args[0].head for span in finite} - moving  # by `switches`
        hidden = {
            edge
            for edge in self.edges(body)
            if mentions(edge, moving)
            if _open(edge, point) - own - unrolled or discrete and not is_marked(edge, own, ())
        }
        lone = len(hidden) == 1 and all(is_threshold(edge, moving) for edge in hidden)
        return set() if lone else hidden

    def edges(self, term: Term) -> Iterator[Term]:
        return edges(term)

    def within(self, support: Iterable[Term], point: Point, discrete: bool) -> bool:
        """Whether the support holds. Densities agree almost everywhere, so an edge is no test."""
        edge = False
        for condition in support:
            if not discrete and condition.head in ORDERS:
                left, right = condition.args
                side = sign(subtract(self.value(left, point), self.value(right, point)))
                if side and side not in ORDERS[condition.head]:
                    return False
                edge = edge or not side
            elif not self.holds(condition, point):
                return False
        if edge:
            raise Edge
        return True

    # Named laws.

    def law_density(self, law: terms.Law, value: Term, point: Point) -> Value:
        """Raises `Undefined` for parameters outside the family's range."""
        at: Point = {str(k): self.value(arg, point) for k, arg in enumerate(law.args)}
        if (family := FAMILIES.get(law.head)) is None or len(at) != len(family.parameters):
            raise Unmodelled
        if any(type(parameter) in (tuple, str) for parameter in at.values()):
            raise Unsure
        size = (last := shape(at[str(len(at) - 1)]))[0]
        family = MultivariateNormal if law.head == "Normal" and size > 1 else family
        template = _template(family)
        at["size"] = fmpq(size)
        self.spend(size * (20 if last[1] > 1 else 4))
        if not all(self.holds(constraint, at) for constraint in template.constraints):
            raise Undefined
        at["x"] = self.value(value, point)
        if shape(at["x"]) != _shape_under(law, last):
            raise Unsure
        inside = self.within(template.support, at, family.discrete)
        return self.value(template.density, at) if inside else fmpq(0)

    # Breakpoints.

    def switches(self, term: Term, point: Point) -> Iterator[Function]:
        """Functions whose zeros include the term's jumps, kinks, poles and narrow peaks.

        They are the two sides of each comparison, subtracted, and every sum: x - 50 is the clue
        to the peak of N(50, 0.1²).
        """
        parts = term.args
        match term:
            case terms.Relation("∈", element, terms.Listed(args=options)):
                yield from (partial(self._gap, element, option) for option in options)
            case terms.Relation(head, left, right) if head != "∈":
                yield self._crossing(left, right, point)
            case terms.Call("max" | "min", args):
                yield from (self._crossing(a, b, point) for a, b in combinations(args, 2))
            case terms.Call("binomial", (n, k)):
                yield from (self.function(k), partial(self._gap, n, k))
            case terms.Call("abs", (operand,)) if not isinstance(operand, terms.Plus):
                yield self.function(operand)
            case terms.Plus():
                yield self.function(term)
                for part in filter(partial(_may_peak, _open(term, point)), parts):
                    yield Winding(self.function(part), quadrature.DOUBLINGS)
            case terms.Named():
                parts = (term.body,)
            case terms.LawDensity(value, law) if family := FAMILIES.get(law.head):
                if not family.multivariate:
                    parts = family.density(value, *law.args), *family.support(value, *law.args)
                elif law.head == "Categorical":
                    with suppress(KeyError):
                        size = terms.Number(shape(self.value(law.args[0], point))[0])
                        parts = family.support(value, *law.args, size)
            case terms.Counted(index, first, last, body):
                parts = first, last
                with suppress(KeyError, Unsure):
                    for at in self.span(first, last, point):
                        step = {index.head: fmpq(at)}
                        for switch in self.switches(body, {**point, **step}):
                            yield seen_through(switch, lambda where, step=step: where | step)
        for part in parts:
            yield from self.switches(part, point)

    def _crossing(self, left: Term, right: Term, point: Point) -> Function:
        gap, sides = partial(self._gap, left, right), terms.Group(left, right)
        if has_waves(sides):
            raise Unsure  # there is no end to its zeros
        simple = degree(sides, _open(sides, point)) <= 2
        return gap if simple else Winding(gap, quadrature.FINE_GRID)

    def _gap(self, left: Term, right: Term, point: Point) -> Value:
        return subtract(self.value(left, point), self.value(right, point))

    def landmarks(
        self, switches: Iterable[Function], without: Point, at: Callable[[fmpq], Point]
    ) -> list[fmpq]:
        """The zeros of those switches that need the one value that `at` adds, and no other."""
        probe = at(fmpq(1, 3))
        live = [s for s in switches if lacks(s, without) and not lacks(s, probe)]
        grids = [s.grid if isinstance(s, Winding) else quadrature.GRID for s in live]
        return quadrature.landmarks([partial(self._curve, s, at) for s in live], grids)

    def _curve(self, switch: Function, at: Callable[[fmpq], Point], x: fmpq) -> Value:
        self.spend(0.5)
        try:
            return switch(at(x))
        except KeyError:
            raise Unsure from None


def _open(term: Term, point: Point) -> set[str]:
    return names_in(term).difference(map(root_of, point))


def _may_peak(names: set[str], addend: Term) -> bool:
    """Whether it may be a component of a mixture, whose peak the other components would hide."""
    above, below = terms.fraction_parts(addend.args[0] if type(addend) is terms.Minus else addend)
    factors = [factor for factor in above + below if mentions(factor, names)]
    if any(type(f) is terms.LawDensity and f.args[1].head != "Normal" for f in factors):
        return True
    return len(factors) > 1 and any(mentions(p.exponent, names) for p in addend.find(terms.Power))


def lacks(function: Function, point: Point) -> bool:
    try:
        function(point)
    except KeyError:
        return True
    except Unsure:
        pass
    return False
