"""The objective of an argmax as a function of its candidates, and a search for better ones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import (
    Undefined,
    Unsure,
    Value,
    differ,
    entries,
    filled,
    rational,
    shape,
)
from bayesteps.semantics.calculus import Edge
from bayesteps.semantics.evaluator import Point
from bayesteps.semantics.gaussian import quadratic
from bayesteps.semantics.numerical.points import FRACTIONS, SIGNED, SIMPLE, WIDE, Failure, Sampler
from bayesteps.semantics.writing import written
from bayesteps.terms import Density, Message, Term

Place = list[Value]  # the coordinates of a candidate


class Objective:
    def __init__(self, optimum: terms.Optimum, sampler: Sampler, point: Point) -> None:
        self.optimum, self.sampler, self.point = optimum, sampler, point
        self.model = model = sampler.model
        self.keys = [key for value in optimum.bound for key in model.keys(value, point)]
        self.shapes = [shape(point[key]) for key in self.keys]
        self.start: Place = entries(tuple(point[key] for key in self.keys))
        self.sign = 1 if optimum.head.endswith("max") else -1
        bound = {terms.base_of(value) for value in optimum.bound}
        inside = [fact for fact in sampler.scope.under(optimum).facts if bound & fact.symbols]
        self.range = (*optimum.constraints, *[f for f in inside if Density not in f.kinds])
        # A conditional density is compared by its joint, which needs no normalizer.
        body = terms.unfolded(optimum.body, terms.Named)
        density = body.args[0] if isinstance(body, terms.Call) and body.head == "log" else body
        self.joint = (
            density if type(density) is Density and model.is_fixed(density, bound) else None
        )
        above, below = terms.fraction_parts(body)
        self.is_density = all(isinstance(f, Density | terms.LawDensity) for f in above + below)

    def at(self, place: Place) -> Point:
        rest = iter(place)
        values = [
            filled(size, [next(rest) for _ in range(size[0] * size[1])]) for size in self.shapes
        ]
        return self.point | dict(zip(self.keys, values, strict=True))

    def value(self, place: Place) -> Value:
        """The candidate itself: a number, a matrix or a tuple."""
        point = self.at(place)
        values = [point[key] for key in self.keys]
        return values[0] if len(values) == 1 else tuple(values)

    def score(self, place: Place) -> Value:
        """Higher is better. Raises `Undefined` at what is no candidate."""
        model, point = self.model, self.at(place)
        model.spend(3 * len(place))
        if not all(model.holds(condition, point) for condition in self.range):
            raise Undefined
        if self.joint is None:
            value = model.value(self.optimum.body, point)
        else:
            value = model.joint(self.joint, point)
        if type(value) not in (fmpq, arb):
            raise Unsure
        if value == 0 and (self.is_density or self.joint is not None):
            raise Undefined
        return self.sign * value

    def rival(self, place: Place) -> Value:
        """The score of a point that meets every assumption on its symbols, or None."""
        try:
            score = self.score(place)
        except Unsure:
            return None
        return score if self.sampler.admits(self.at(place)) else None

    def moves(self, place: Place, step: fmpq) -> Iterator[Place]:
        """Steps along each axis, and pairs of them, which keep a sum or a symmetry."""
        axes = range(len(place))
        shifts = [{a: 1} for a in axes]
        shifts += [{a: 1, b: side} for a, b in combinations(axes, 2) for side in (1, -1)]
        for shift in shifts:
            for signed in (step, -step):
                yield [x + signed * shift.get(axis, 0) for axis, x in enumerate(place)]

    def survey(self) -> Iterator[Place]:
        """Simple points, far and near."""
        yield self.start
        for axis in range(len(self.start)) if len(self.start) <= 2 else ():
            for x in SIMPLE + FRACTIONS + SIGNED + WIDE:
                yield [*self.start[:axis], x, *self.start[axis + 1 :]]

    def outposts(self) -> Iterator[Place]:
        """The survey, and the places along each axis where a far or narrow peak may stand."""
        yield from self.survey()
        model = self.model
        for axis, key in enumerate(self.keys) if len(self.keys) == len(self.start) else ():
            without = {other: x for other, x in self.point.items() if other != key}
            parts = self.optimum.body, *self.range
            switches = [switch for part in parts for switch in model.switches(part, without)]
            for x in model.landmarks(switches, without, lambda x, k=key: {**self.point, k: x}):
                yield [*self.start[:axis], x, *self.start[axis + 1 :]]

    def best(self, places: Iterable[Place]) -> tuple[Place, Value] | None:
        found = None
        for place in places:
            if (score := self.rival(place)) is not None and (not found or score > found[1]):
                found = place, score
        return found

    def summit(self, rounds: int, finest: fmpq) -> tuple[Place, Value] | None:
        """Where a pattern search from the best simple point settles, if it does."""
        if not (found := self.best(self.outposts())):
            return None
        step, previous = fmpq(1), found[0]
        for _ in range(rounds):
            place, score = found
            ahead = [3 * x - 2 * y for x, y in zip(place, previous, strict=True)]
            leaps = [ahead, *self.moves(ahead, step)] if previous is not place else []
            better = self.best([*self.moves(place, step), *leaps])
            if better and better[1] > score:
                found = better
            elif previous is place and (step := step / 4) < finest:
                return found if all(abs(x) < 10**12 for x in place) else None
            previous = place
        return None

    def polished(self, place: Place) -> Place:
        """Balls around a summit. Newton's steps follow a narrow valley to its end."""
        for _ in range(12):
            units = [max(abs(x), fmpq(1, 100)) / 2**14 for x in place]
            try:
                steps = self._newton(place, units)
            except Undefined:
                break  # it is on the boundary
            moved = [x + rational(step) * u for x, step, u in zip(place, steps, units, strict=True)]
            length = max(abs(step).abs_upper() for step in steps)
            if length < fmpq(1, 50) or length < 2 and self.score(moved) < self.score(place):
                break  # it has settled, or is at a kink
            place = moved
        else:
            raise Unsure
        rounded = [(x * 10**8 + fmpq(1, 2)).floor() / fmpq(10**8) for x in place]
        if any(x != 0 and y == 0 for x, y in zip(place, rounded, strict=True)):
            self.score(rounded)  # a bound that is approached but excluded is no maximum
        return [arb(x, max(abs(x), fmpq(1, 100)) / 10**6) for x in place]

    def _newton(self, place: Place, units: Place) -> Place:
        def curve(steps: Place) -> Value:
            score = self.score([x + k * u for x, k, u in zip(place, steps, units, strict=True)])
            return arithmetic.log(score) if self.is_density and self.sign > 0 else score

        _, pull, precision = quadratic(curve, len(place))
        if not precision.det() > 0:
            raise Unsure
        return precision.solve(pull, nonstop=True).entries()


def bettered(objective: Objective, claimed: Term) -> Failure | None:
    """Evidence that what is claimed is not the best point, or not the best value."""
    model, point, optimum = objective.model, objective.point, objective.optimum
    if not {terms.base_of(value) for value in optimum.bound}.isdisjoint(claimed.symbols):
        raise Unsure
    if isinstance(claimed, terms.Optimum):
        return _of_two_optima(objective, Objective(claimed, objective.sampler, point))
    value = model.value(claimed, point)
    if not optimum.head.startswith("arg"):
        if found := objective.summit(60, fmpq(1, 10**4)):
            place = found[0]
            reached = model.value(optimum.body, objective.at(place))
            if objective.sign * arithmetic.sign(arithmetic.subtract(reached, value)) > 0:
                remark = Message("the first is the value at {0}", written(objective.value(place)))
                return Failure(objective.at(place), reached, value, (remark,))
        return None
    parts = value if isinstance(value, tuple) else (value,)
    if [arithmetic.shape(part) for part in parts] != objective.shapes:
        raise Unsure
    target = arithmetic.entries(value)
    try:
        bar = objective.score(target)
    except (Undefined, Edge):
        return _of_edge(objective, target)
    for place, score in _rivals(objective, target):
        if score > bar:
            return _beaten(objective, place, target, score, bar)
    return None


def _rivals(objective: Objective, target: Place) -> Iterator[tuple[Place, Value]]:
    if found := objective.best(objective.survey()):
        yield found
    for step in (fmpq(1), *[fmpq(1, 10**k) for k in (1, 2, 4, 6, 7)]):
        near = [(arithmetic.rational(x) / step + fmpq(1, 2)).floor() * step for x in target]
        if found := objective.best([near, *objective.moves(near, step)]):
            yield found


def _beaten(objective: Objective, place: Place, target: Place, score: Value, bar: Value) -> Failure:
    model, shown = objective.model, objective.optimum.body
    values = objective.sign * score, objective.sign * bar
    if (joint := objective.joint) is not None:
        true = None
        try:
            true = [model.value(shown, objective.at(at)) for at in (place, target)]
        except Unsure:
            if model.improper:
                raise
        values, shown = (
            (true, shown) if true and differ(*true) else (values, joint.of(joint.arguments))
        )
    better, worse = (written(objective.value(at)) for at in (place, target))
    remark = Message("these are {0} at {1}, and at the claimed {2}", shown, better, worse)
    return Failure(objective.at(place), values[0], values[1], (remark,))


def _of_edge(objective: Objective, target: Place) -> Failure | None:
    """The claimed point has no score. It is wrong if it is not even a limit of the best points."""
    if not (found := objective.best(objective.survey())):
        return None
    place, score = found
    limits = []
    for step in (fmpq(1, 10**9), fmpq(-1, 10**9)):
        with suppress(Undefined):
            close = [t + step * (x - t) for x, t in zip(place, target, strict=True)]
            limits.append(objective.score(close))
    if not all(score > limit + abs(limit) / 1000 for limit in limits):
        return None
    remark = Message("the first is a candidate, but the claimed point is not")
    if limits:
        remark = Message("the first does better than the points beside the claimed one")
    return Failure(objective.at(place), objective.value(place), objective.value(target), (remark,))


def _of_two_optima(one: Objective, other: Objective) -> Failure | None:
    """Each objective ranks its own best point, as far as a search finds it, above the other's."""
    if one.keys != other.keys or not all(o.optimum.head.startswith("arg") for o in (one, other)):
        raise Unsure
    first, second = (objective.summit(60, fmpq(1, 10**4)) for objective in (one, other))
    if not first or not second:
        raise Unsure
    (a, best_a), (b, best_b) = first, second
    apart = any(abs(x - y) > fmpq(1, 20) for x, y in zip(a, b, strict=True))
    if not (apart and best_a > one.score(b) and best_b > other.score(a)):
        return None
    rounded = [[arb(x, 1e-3) for x in place] for place in (a, b)]
    remark = Message("these are the two sides' best points, found numerically")
    return Failure(one.at(a), one.value(rounded[0]), other.value(rounded[1]), (remark,))
