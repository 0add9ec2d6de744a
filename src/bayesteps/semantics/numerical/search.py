"""Searches over the points that meet the assumptions."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.semantics.arithmetic import (
    Unsure,
    Value,
    differ,
    entries,
    is_exact,
    multiply,
    written,
)
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.semantics.evaluator import Exhausted, Point, root_of
from bayesteps.semantics.numerical.failures import Failure, failure
from bayesteps.semantics.numerical.model import Model
from bayesteps.semantics.numerical.optimum import Objective
from bayesteps.semantics.numerical.points import Sampler, named
from bayesteps.terms import Term

Result = TypeVar("Result")

BUDGET = 120_000  # evaluations, of some ten microseconds each
SEEDS, POINTS = 80, 30  # attempts to meet the assumptions, and successes that are tried
MOST_IDLE = 8  # trials in a row that give no answer
ROUNDS = 400  # of the search for a maximum


def refute(claim: Term, scope: Scope, budget: int = BUDGET) -> Counterexample | None:
    """Values at which the assumptions hold and the claim fails, if a bounded search finds some."""
    abstract = not claim.kinds.isdisjoint((terms.Density, terms.Independent))
    if abstract and not scope.assumptions.laws or terms.State in claim.kinds:
        return None
    model = Model(scope.assumptions, budget)
    if _may_be_random(claim, model):
        return None
    sampler = Sampler(model, scope, claim)

    def attempt(point: Point) -> Counterexample | None:
        found = failure(claim, sampler, point)
        if found is None or not model.is_normalized(point):
            return None
        if found.point is not point and not model.is_normalized(found.point):
            return None
        return _counterexample(found, claim, model)

    return next(filter(None, islice(_attempts(sampler, attempt), POINTS)), None)


def trials(claim: Term, scope: Scope, budget: int = BUDGET) -> Iterator[bool]:
    """Whether the claim holds, at one point after another that meets the assumptions."""
    if not (scope.assumptions.laws or claim.kinds.isdisjoint((terms.Density, terms.Independent))):
        return
    model = Model(scope.assumptions, budget)
    if _may_be_random(claim, model):
        return
    sampler, statement = Sampler(model, scope, claim), core(claim)

    def attempt(point: Point) -> bool:
        if failure(claim, sampler, point) is not None:
            if model.is_normalized(point):
                return False
            raise Unsure
        # That no failure was found is a trial passed only where both sides have a value.
        if not isinstance(statement, terms.Relation | terms.Proportional):
            raise Unsure
        if isinstance(claim, terms.Proportional):
            for side in claim.args[:2]:
                model.value(side, point)
        return True

    with suppress(Exhausted):
        idle = 0
        for seed in range(POINTS + MOST_IDLE):
            try:
                yield sampler.complete({}, seed, attempt)
                idle = 0
            except Unsure:
                if (idle := idle + 1) == MOST_IDLE:
                    return


def witness(scope: Scope) -> bool:
    """Whether a point that meets every assumption was found."""
    sampler = Sampler(Model(scope.assumptions, BUDGET), scope)
    return any(_attempts(sampler, sampler.model.is_normalized))


def maximize(
    optimum: terms.Optimum, scope: Scope, data: Mapping[Term, Term] | None = None
) -> Term | None:
    """The best point that a local search finds, to about five digits. It proves nothing.

    Every other symbol needs a value, from `data` or from an equation in the scope. The result is
    None if one lacks it, or if the search does not settle.
    """
    model = Model(scope.assumptions, 20 * BUDGET)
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
    inside = [n.symbols for n in claim.walk() if isinstance(n, terms.Average | terms.Density)]
    return any(
        fact.head == "=" and any(fact.args[0] in symbols for symbols in inside)
        for fact in model.assumptions.facts
        if any(map(model.has_law, fact.symbols)) and fact.args and not model.has_law(fact.args[0])
    )


def _attempts(
    sampler: Sampler, task: Callable[[Point], Result], known: Point | None = None
) -> Iterator[Result]:
    with suppress(Exhausted):
        for seed in range(SEEDS):
            with suppress(Unsure):
                yield sampler.complete(dict(known or {}), seed, task)


def _counterexample(found: Failure, claim: Term, model: Model) -> Counterexample:
    """The claim's symbols and the parameters, and enough digits to tell the sides apart."""
    shown = claim.symbols.union(*[fact.symbols for fact in model.assumptions.facts])
    bound = {x for node in claim.walk() if isinstance(node, terms.Optimum) for x in node.bound}
    at = []
    for key in sorted(found.point, key=lambda key: (root_of(key), len(str(key)), str(key))):
        symbol = terms.Variable(root_of(key))
        idle = model.has_law(symbol) and symbol not in shown
        if symbol not in bound and (not idle or isinstance(claim, terms.Independent)):
            at.append((named(key), written(found.point[key])))
    sides = found.left, found.right
    if is_exact(sides) and all(x.height_bits() < 64 for x in entries(sides)):
        return Counterexample(
            tuple(at), written(sides[0]), written(sides[1]), remarks=found.remarks
        )
    for digits in (6, 9, 12, 15):
        left, right = (written(_inexact(side), digits) for side in sides)
        if left != right:
            return Counterexample(tuple(at), left, right, exact=False, remarks=found.remarks)
    raise Unsure


def _inexact(value: Value) -> Value:
    return tuple(map(_inexact, value)) if isinstance(value, tuple) else multiply(arb(1), value)
