"""The sum or integral of a product of factors over the variables that were not observed."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import islice, pairwise

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.assumptions.laws import StatedLaw
from bayesteps.semantics import arithmetic, quadrature
from bayesteps.semantics.arithmetic import Unsure, Value, differ, is_zero, multiply
from bayesteps.semantics.calculus import Calculus, lacks, seen_through
from bayesteps.semantics.edges import edges, has_waves, is_marked, majorant
from bayesteps.semantics.evaluator import Function, Key, Point, name_of, root_of
from bayesteps.semantics.gaussian import degree, gaussian_integral, is_linear, mentions
from bayesteps.semantics.series import mean, series
from bayesteps.terms import Term
from bayesteps.terms.term import cached_property

World = Point  # the values of random variables
PIN = "~"  # the name of a pinned value, which no symbol has


@dataclass(frozen=True, eq=False)
class Factor:
    """A term at a point, with some of its symbols taken from the world."""

    term: Term
    point: Point
    links: dict[Key, Key]  # from symbols to random variables
    law: StatedLaw | None = None
    cases: tuple[Term, ...] = ()  # the factor is 1 where the first fails, and another holds
    pinned: Value = None  # the observed value of the term, which defines a random variable
    normal: bool = False  # whether any density in the term is a normal one
    bounding: bool = False  # whether the term is a majorant, which needs none of its own

    @cached_property
    def reads(self) -> frozenset[Key]:
        return frozenset(self.links.values())

    @cached_property
    def _unlinked(self) -> Point:
        point = {key: value for key, value in self.point.items() if key not in self.links}
        return point if self.pinned is None else point | {PIN: self.pinned}

    def at(self, world: World) -> Point:
        return self._unlinked | {s: world[v] for s, v in self.links.items() if v in world}

    def names(self, latents: Collection[Key]) -> set[str]:
        return {root_of(symbol) for symbol, key in self.links.items() if key in latents}

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        """The term, and the conditions under which it applies."""
        term = self.term if self.pinned is None else terms.equal(self.term, terms.Variable(PIN))
        return term, *self.cases[:1], *(self.law.support if self.law else ())

    @cached_property
    def edges(self) -> list[Term]:
        return [*dict.fromkeys(edge for part in self.parts for edge in edges(part))]

    def is_observed(self, world: World) -> bool:
        """Whether it weighs what is known, and so does not sum to 1."""
        own = {name_of(variable) for variable in self.law.variables} if self.law else None
        return own is None or any(root_of(key) in own for key in self.reads & world.keys())

    def degree(self, latents: Collection[Key]) -> float:
        return degree(self.term, self.names(latents), self.normal)

    def is_gaussian(self, latents: Collection[Key]) -> bool:
        """Whether it is a normal law with a linear mean, or a flat weight on the whole line."""
        if (law := self.law) is None or law.discrete:
            return False
        names = self.names(latents)
        if any(name_of(x) in names for case in self.cases for x in case.find(terms.Random)):
            return False
        bounds = [c for c in law.support if not isinstance(c.args[-1], terms.Space)]
        flat = law.weight and not any(degree(part, names) for part in (self.term, *bounds))
        return flat or is_linear(law.law, names)


@dataclass(frozen=True)
class Latent:
    key: Key
    law: StatedLaw
    shape: tuple[int, int]

    def placed(self, x: fmpq) -> Value:
        """Its value at one coordinate. A point of the simplex in two dimensions has just one."""
        if self.shape == (1, 1):
            return x
        if self.shape == (2, 1) and self.law.law is not None and self.law.law.head == "Dirichlet":
            return arithmetic.matrix([[x], [1 - x]])
        raise Unsure


class Marginal:
    """∫ body × factors over the latent variables, which are listed after their parents."""

    def __init__(
        self, calculus: Calculus, factors: list[Factor], latents: list[Latent], body: Factor | None
    ) -> None:
        self.calculus, self.factors, self.body = calculus, factors, body
        normal = [latent for latent in latents if self._is_gaussian([latent])]
        self.gaussian = normal if self._is_gaussian(normal) else []
        rest = [latent for latent in latents if latent not in self.gaussian]
        self.latents = _sums_first(rest, factors)
        integrals = sum(not latent.law.discrete for latent in self.latents)
        integrals -= sum(factor.pinned is not None for factor in factors)
        if integrals > 2:
            raise Unsure
        self.tolerance = calculus.tolerance(nested=integrals > 1)

    def value(self, world: World, depth: int = 0, waiting: list[Factor] | None = None) -> Value:
        self.calculus.spend(3)
        weight, rest = fmpq(1), []
        for factor in self.factors if waiting is None else waiting:
            if not factor.reads <= world.keys():
                rest.append(factor)
            elif is_zero(weight := weight * self._weight(factor, world)):
                return fmpq(0)
        if depth < len(self.latents):
            return multiply(weight, self._over(self.latents[depth], world, depth + 1, rest))
        if self.gaussian:
            return multiply(weight, self._over_gaussian(world, rest))
        return multiply(weight, self._body(world))

    def _body(self, world: World) -> Value:
        return self.calculus.value(self.body.term, self.body.at(world)) if self.body else fmpq(1)

    def _weight(self, factor: Factor, world: World) -> Value:
        try:
            return self._density(factor, world)
        except arithmetic.Undefined:
            # In p(v) ∝ 1/v with no range, v ranges over what the other laws allow.
            if any(f.law and f.law.weight and not f.law.support for f in self.factors):
                return fmpq(0)
            raise

    def _density(self, factor: Factor, world: World) -> Value:
        calculus, point, law = self.calculus, factor.at(world), factor.law
        if factor.cases and not calculus.holds(factor.cases[0], point):
            if not any(calculus.holds(case, point) for case in factor.cases[1:]):
                raise Unsure  # no law is stated for this case
            return fmpq(1)
        if law and law.law is None:
            calculus.spend()
            if not all(calculus.holds(constraint, point) for constraint in law.constraints):
                raise arithmetic.Undefined
            if not calculus.within(law.support, point, law.discrete):
                return fmpq(0)
        value = calculus.value(factor.term, point)
        if factor.pinned is not None:
            summed = [latent.law.discrete for latent in self.latents if latent.key in factor.reads]
            if not summed or not all(summed):
                raise Unsure  # it has no density beside the other arguments
            return fmpq(int(arithmetic.same(value, factor.pinned)))
        if arithmetic.is_matrix(value):
            raise Unsure
        if value < 0:
            raise arithmetic.Undefined
        return value

    def _over(self, latent: Latent, world: World, depth: int, waiting: list[Factor]) -> Value:
        def at(x: fmpq) -> World:
            return {**world, latent.key: latent.placed(x)}

        pins = [f for f in waiting if f.pinned is not None and f.reads <= {*world, latent.key}]
        if pins and not latent.law.discrete:
            rest = [factor for factor in waiting if factor is not pins[0]]
            if len(pins) > 1 or latent.shape != (1, 1):
                raise Unsure
            return self._solved(
                pins[0], latent.key, world, lambda x: self.value(at(x), depth, rest)
            )
        marks = self.calculus.landmarks(self.switches, world, at)
        for inner in self.latents[depth:] if not latent.law.discrete else ():
            marks = sorted({*marks, *self._corners(latent, inner, world)})

        def curve(x: fmpq) -> Value:
            return self.value(at(x), depth, waiting)

        if not latent.law.discrete:
            low, high = (None, None) if latent.shape == (1, 1) else (fmpq(0), fmpq(1))
            waves = any(has_waves(factor.term) for factor in self._all)
            return quadrature.integral(curve, marks, low, high, self.tolerance, waves)
        between = [curve(x) for x in marks if x.q != 1]  # a listed value need not be whole
        return reduce(arithmetic.add, between, self._summed(latent, world, depth, waiting, marks))

    def _summed(
        self, latent: Latent, world: World, depth: int, waiting: list[Factor], marks: list[fmpq]
    ) -> Value:
        """The terms of P(x + y = 7) are zero until x = 7 - y, and no mark says so."""
        key, inner = latent.key, [other.key for other in self.latents[depth:]]
        ready = [f for f in waiting if f.law is latent.law and f.reads <= {*world, key}]

        def curve(x: fmpq) -> Value:
            return self.value({**world, key: latent.placed(x)}, depth, waiting)

        def mass(x: fmpq) -> Value:
            at = {**world, key: latent.placed(x)}
            return reduce(multiply, [self._weight(factor, at) for factor in ready], fmpq(1))

        def is_marked_in(factor: Factor, found: Iterable[Term]) -> bool:
            own, others = factor.names([key]), factor.names(inner)
            return all(is_marked(edge, own, others) for edge in found)

        def is_regular(term: Term) -> bool:
            return not self.body or is_marked_in(self.body, edges(term))

        observed = [f for f in waiting if f not in ready and f.is_observed(world)]
        hidden = [factor for factor in observed if not is_marked_in(factor, factor.edges)]
        smooth = not self.body or self.body.bounding or is_marked_in(self.body, self.body.edges)
        # The law of an inner variable may switch too, as Bernoulli(1[x + y = 7]) does.
        steady = all(
            is_marked_in(f, edges(f.law.law or f.term))
            for f in waiting
            if f.law and f not in observed
        )
        if smooth and steady and not hidden:
            return series(curve, marks, None, None, self.tolerance)
        named = latent.law.law is not None and len(ready) == 1 and not ready[0].cases
        proper = not any(factor.law and factor.law.weight for factor in waiting)
        if named and proper and not self.body and all(map(self._is_chance, observed)):
            return mean(curve, mass, marks, self.tolerance)

        @cache
        def above() -> Marginal:
            twin = copy(self)
            twin.factors = [factor for factor in self.factors if factor not in hidden]
            del twin.switches
            if self.body and not smooth:
                term = majorant(self.body.term, is_regular)
                twin.body = replace(self.body, term=term, bounding=True)
            return twin

        def bound(x: fmpq) -> Value:
            if is_zero(mass(x)):
                return fmpq(0)
            if not (steady and all(map(self._is_chance, hidden))):
                raise Unsure
            return above().value({**world, key: x}, depth, [f for f in waiting if f not in hidden])

        return series(curve, marks, None, None, self.tolerance, bound)

    def _is_chance(self, factor: Factor) -> bool:
        """Whether it is at most 1."""
        if factor.law:
            return factor.law.discrete and not factor.law.weight
        reads = [x for x in (*self.latents, *self.gaussian) if x.key in factor.reads]
        return factor.pinned is None or all(latent.law.discrete for latent in reads)

    def _corners(self, outer: Latent, inner: Latent, world: World) -> Iterable[fmpq]:
        """Where a switch that joins two variables meets one of the inner variable's own."""
        landmarks, switches = self.calculus.landmarks, self.switches
        alone = [{**world, latent.key: latent.placed(fmpq(1, 3))} for latent in (outer, inner)]
        joining = [
            (factor, node)
            for factor in self._all
            for part in factor.parts
            for node in part.walk()
            if isinstance(node, terms.Relation)
            if all(lacks(self.calculus.function(node), factor.at(one)) for one in alone)
        ]
        if len(set(joining)) > 1 and not inner.law.discrete:
            raise Unsure  # two such lines may enclose a region that no node falls in
        # The corners are found for the next variable, if it has no values between its edges.
        following = self.latents[self.latents.index(outer) + 1] is inner
        two_valued = inner.law.law is not None and inner.law.law.head == "Bernoulli"
        if not following or inner.law.discrete and not two_valued:
            for factor in self._all:
                both = factor.names([outer.key]), factor.names([inner.key])
                if any(all(mentions(edge, names) for names in both) for edge in factor.edges):
                    raise Unsure
        for edge in (
            ()
            if not following
            else landmarks(switches, world, lambda y: {**world, inner.key: inner.placed(y)})
        ):
            base = {**world, inner.key: inner.placed(edge)}
            yield from landmarks(
                switches, base, lambda x, b=base: {**b, outer.key: outer.placed(x)}
            )

    @property
    def _all(self) -> list[Factor]:
        return self.factors + ([self.body] if self.body else [])

    @cached_property
    def switches(self) -> list[Function]:
        return [
            seen_through(switch, factor.at)
            for factor in self._all
            for part in factor.parts
            for switch in self.calculus.switches(part, factor.at({}))
        ]

    def _solved(self, pin: Factor, key: Key, world: World, rest: quadrature.Curve) -> Value:
        """The change of variables: Σ rest(x) / |g'(x)| over the x at which g takes its value."""

        def gap(x: fmpq) -> Value:
            self.calculus.spend()
            value = self.calculus.value(pin.term, pin.at({**world, key: x}))
            return arithmetic.subtract(value, pin.pinned)

        heads = {node.head for node in pin.term.walk()}
        flat = heads & {"max", "min", "indicator"} or "abs" in heads and len(pin.reads) > 1
        if flat or arithmetic.is_matrix(pin.pinned):
            raise Unsure  # where g is flat in x, the density comes from another variable
        if pin.degree([key]) <= 1:
            rise = gap(fmpq(1)) - (start := gap(fmpq(0)))
            if not abs(rise) > 0:
                raise Unsure
            return arithmetic.divide(rest(arithmetic.divide(-start, rise)), abs(rise))
        # A root may hide a kink, as in √(x²).
        bases = [self.calculus.function(power.base) for power in pin.term.find(terms.Power)]
        switches = self.switches + [seen_through(base, pin.at) for base in bases]
        marks = self.calculus.landmarks(switches, world, lambda x: {**world, key: x})
        if _has_plateau(gap, marks):
            raise Unsure
        grid = [*quadrature.GRID, *quadrature.around(marks)]  # the marks include its turns
        roots = quadrature.zeros(gap, quadrature.plot(gap, grid))
        weights = [(x, rest(x)) for x in roots if abs(gap(x)) < fmpq(1, 10**9)]
        parts = [w / abs(quadrature.slope(gap, x)) for x, w in weights if not is_zero(w)]
        return sum((arb(1, 1e-9) * part for part in parts), fmpq(0))

    def _is_gaussian(self, latents: list[Latent]) -> bool:
        """Whether the integral over them needs no quadrature."""
        keys = {latent.key for latent in latents}
        if self.body and self.body.degree(keys) > 3:
            return False
        return all(f.is_gaussian(keys) for f in self.factors if not keys.isdisjoint(f.reads))

    def _over_gaussian(self, world: World, waiting: list[Factor]) -> Value:
        def at(coordinates: list[Value]) -> World:
            rest = iter(coordinates)
            return world | {
                latent.key: arithmetic.filled(latent.shape, [*islice(rest, latent.shape[0])])
                for latent in self.gaussian
            }

        def weight(coordinates: list[Value]) -> Value:
            total, where = fmpq(1), at(coordinates)
            for factor in waiting:
                if is_zero(total := total * self._weight(factor, where)):
                    break
            return total

        size = sum(latent.shape[0] for latent in self.gaussian)
        if is_zero(weight([fmpq(0)] * size)):
            return fmpq(0)  # a flat weight is off its support in another variable
        return gaussian_integral(weight, lambda x: self._body(at(x)), size)


def _has_plateau(curve: quadrature.Curve, marks: list[fmpq]) -> bool:
    """Whether it may be constant between two marks. It is analytic there, so two points tell."""
    ends = sorted({*marks, fmpq(0)})
    for a, b in pairwise([2 * ends[0] - 3, *ends, 2 * ends[-1] + 3]):
        if b - a > (1 + abs(a)) / 2**20:  # or they are two estimates of one mark
            with suppress(arithmetic.Undefined):
                if not differ(curve((2 * a + b) / 3), curve((a + b) / 2)):
                    return True
    return False


def _sums_first(latents: list[Latent], factors: list[Factor]) -> list[Latent]:
    """Sums go outside integrals where the laws allow, so that each integral sees its own edges."""
    late: set[Key] = set()
    for latent in latents:
        own = [f for f in factors if f.law is latent.law and latent.key in f.reads]
        if not latent.law.discrete or any(factor.reads & late for factor in own):
            late.add(latent.key)
    return sorted(latents, key=lambda latent: latent.key in late)
