"""Searches over the points that meet the assumptions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import islice
from typing import TypeVar

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope
from bayesteps.assumptions.shapes import point_of
from bayesteps.semantics.arithmetic import (
    Unmodelled,
    Unsure,
    Value,
    differ,
    entries,
    is_exact,
    multiply,
)
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.semantics.evaluator import Exhausted, Point, root_of
from bayesteps.semantics.numerical.failures import failure
from bayesteps.semantics.numerical.model import Model
from bayesteps.semantics.numerical.optimum import Objective
from bayesteps.semantics.numerical.points import Failure, Sampler
from bayesteps.semantics.ranges import within_ranges
from bayesteps.semantics.screen import Judge, Screen, in_proportion
from bayesteps.semantics.unknowns import Functions
from bayesteps.semantics.writing import named, written
from bayesteps.terms import Term

Result = TypeVar("Result")

BUDGET = 400_000  # units of work, of some three microseconds each
SEEDS, POINTS = 80, 30  # attempts to meet the assumptions, and successes that are tried
PATIENCE = 4  # for trials that give no answer
ROUNDS = 400  # of the search for a maximum


def refute(
    claim: Term, scope: Scope, budget: int = BUDGET, functions: bool = False
) -> Counterexample | None:
    """Values at which the assumptions hold and the claim fails, if a bounded search finds some.

    A function that is not defined may be a known one, such as σ, so it is chosen only on request.
    """
    chosen = Functions.of(scope, False, *scope.assumptions.facts) if functions else None
    if terms.State in claim.kinds or not (sampler := _sampler(claim, scope, budget, chosen)):
        return None

    def attempt(point: Point) -> Counterexample | None:
        found = _confirmed(claim, sampler, point)
        return found and _counterexample(found, claim, sampler.model)

    return next(filter(None, islice(_attempts(sampler, attempt), POINTS)), None)


def failures(claim: Term, scope: Scope, budget: int) -> Iterator[Callable[[float], Screen] | None]:
    """How the claim fails, or None, at one generic point after another."""
    assumed = scope.assumptions.facts + scope.assumptions.constraints
    reserve = 0 if scope.assumptions.laws else budget // 2  # for when there has been an answer
    chosen = Functions.of(scope, True, *assumed)
    if not (sampler := _sampler(claim, scope, budget - reserve, chosen)):
        return
    model, patience = sampler.model, PATIENCE
    with suppress(Exhausted):
        for seed in range(SEEDS):
            model.seed = seed
            try:
                found = sampler.complete({}, seed, partial(_confirmed, claim, sampler))
            except Unmodelled:
                return
            except Unsure:
                if not (patience := patience - 1):
                    return
                sampler.cautious = seed > 0 and not sampler.cautious
                continue
            patience, sampler.cautious = 2 * PATIENCE, False
            model.budget, reserve = model.budget + reserve, 0
            yield found and partial(Screen, model.twin(), partial(_judge, found, sampler))


def _sampler(claim: Term, scope: Scope, budget: int, chosen: Functions | None) -> Sampler | None:
    if not (scope.assumptions.laws or claim.kinds.isdisjoint((terms.Density, terms.Independent))):
        return None
    if _may_be_random(claim, model := Model(scope, budget, chosen)):
        return None
    return Sampler(model, within_ranges(claim, scope), claim, generic=model.hasty)


def _confirmed(claim: Term, sampler: Sampler, point: Point) -> Failure | None:
    sampler.model.calls.clear()
    if found := failure(claim, sampler, point):
        points = [point] if found.point is point else [point, found.point]
        if not all(map(sampler.model.is_normalized, points)):
            raise Unsure
    return found


def _judge(found: Failure, sampler: Sampler, model: Model) -> Judge:
    """The test that was failed, for other statements of the same kind."""
    sampler = copy(sampler)
    sampler.model = model
    sides: dict[int, Sequence[Term]] = {}

    def judge(claim: Term) -> bool:
        if found.pairs:
            if id(claim) not in sides:
                sides[id(claim)] = claim, *_kernels(claim, model, found.pairs)
            return any(in_proportion(model, sides[id(claim)][1:], pair) for pair in found.pairs)
        if isinstance(claim, terms.Relation) and terms.Optimum not in claim.kinds:
            return model.passes(claim, found.point)
        return failure(claim, sampler, found.point) is None

    return judge


def _kernels(claim: Term, model: Model, pairs: Sequence[Sequence[Point]]) -> Sequence[Term]:
    """The sides that ought to be in proportion, without a normalizer that would need integrals."""
    left, right = claim.args[:2]
    if isinstance(claim, terms.Distributed):
        right = terms.LawDensity(point_of([item.args[1] for item in claim.density.targets]), right)
    moved = {root_of(key) for a, *rest in pairs for b in rest for key in a if a[key] is not b[key]}
    varying: set[Term] = {*map(terms.Variable, moved)}
    return [
        side.of(side.arguments)
        if type(side) is terms.Density and model.is_fixed(side, varying)
        else side
        for side in (left, right)
    ]


def witness(scope: Scope) -> bool:
    """Whether a point that meets every assumption was found."""
    sampler = Sampler(Model(scope, BUDGET), scope)
    return any(_attempts(sampler, sampler.model.is_normalized))


def maximize(
    optimum: terms.Optimum, scope: Scope, data: Mapping[Term, Term] | None = None
) -> Term | None:
    """The best point that a local search finds, to about five digits. It proves nothing.

    Every other symbol needs a value, from `data` or from an equation in the scope. The result is
    None if one lacks it, or if the search does not settle.
    """
    model = Model(scope, 15 * BUDGET)
    sampler = Sampler(model, scope, optimum)

    def objective(point: Point) -> Objective:
        found = Objective(optimum, sampler, point)
        if found.best(found.survey()) is None:
            raise Unsure
        return found

    with suppress(Unsure, Exhausted):
        known = {model.keys(key, {})[0]: model.value(x, {}) for key, x in (data or {}).items()}
        # Several starts show whether the symbols that were left open matter.
        starts = list(islice(_attempts(sampler, objective, known), 4))
        if len(starts) > 1 and (found := starts[0].summit(ROUNDS, fmpq(1, 10**9))):
            place, score = found
            if not any(differ(start.score(place), score) for start in starts):
                return written(starts[0].value(starts[0].polished(place)))
    return None


def _may_be_random(claim: Term, model: Model) -> bool:
    """Whether it averages the y of an assumed y = 2x, which the author may mean as a definition."""
    if not model.laws:
        return False
    inside = [n.symbols for n in claim.walk() if isinstance(n, terms.Average | terms.Density)]
    return any(
        fact.head == "=" and any(fact.args[0] in symbols for symbols in inside)
        for fact in model.assumptions.facts
        if any(map(model.has_law, fact.symbols)) and fact.args and not model.has_law(fact.args[0])
    )


def _attempts(
    sampler: Sampler, task: Callable[[Point], Result], known: Point | None = None
) -> Iterator[Result]:
    for sampler.model.seed in range(SEEDS):
        try:
            yield sampler.complete(dict(known or {}), sampler.model.seed, task)
        except (Exhausted, Unmodelled):
            return
        except Unsure:
            continue


def _counterexample(found: Failure, claim: Term, model: Model) -> Counterexample:
    """The claim's symbols and the parameters, and enough digits to tell the sides apart."""
    shown = claim.symbols.union(*[fact.symbols for fact in model.assumptions.facts])
    bound = {x for node in claim.walk() if isinstance(node, terms.Optimum) for x in node.bound}
    bound.add(terms.UNKNOWN)  # the matrices show their size
    at = []
    for key in sorted(found.point, key=lambda key: (root_of(key), len(str(key)), str(key))):
        symbol = terms.Variable(root_of(key))
        idle = model.has_law(symbol) and symbol not in shown
        if symbol not in bound and (not idle or isinstance(claim, terms.Independent)):
            at.append((named(key), written(found.point[key])))
    sides, remarks = (found.left, found.right), (*found.remarks, *model.chosen())
    if is_exact(sides) and all(x.height_bits() < 64 for x in entries(sides)):
        return Counterexample(tuple(at), written(sides[0]), written(sides[1]), remarks=remarks)
    for digits in (6, 9, 12, 15):
        left, right = (written(_inexact(side), digits) for side in sides)
        if left != right:
            return Counterexample(tuple(at), left, right, exact=False, remarks=remarks)
    raise Unsure


def _inexact(value: Value) -> Value:
    return tuple(map(_inexact, value)) if isinstance(value, tuple) else multiply(arb(1), value)
