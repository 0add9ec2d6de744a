"""Searches over the points that meet the assumptions."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope
from bayesteps.semantics.arithmetic import (
    ORDERS,
    Unsure,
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


def refute(claim: Term, scope: Scope) -> Counterexample | None:
    """Values at which the assumptions hold and the claim fails, if a bounded search finds some."""
    if (sampler := _sampler(scope, BUDGET, claim)) is None:
        return None

    def attempt(point: Point) -> Counterexample | None:
        found = failure(claim, sampler, point)
        if found is None or not all(map(sampler.model.is_normalised, (point, found.point))):
            return None
        return _counterexample(found, claim, scope)

    return next(filter(None, islice(_attempts(sampler, attempt), POINTS)), None)


def witness(scope: Scope) -> bool:
    """Whether a point that meets every assumption was found."""
    sampler = _sampler(scope, BUDGET // 4)
    return sampler is not None and any(_attempts(sampler, sampler.model.is_normalised))


def maximise(
    optimum: terms.Optimum, scope: Scope, data: Mapping[Term, Term] | None = None
) -> Term | None:
    """The best point that a local search finds, as decimals. It is no proof of a global optimum.

    Every other symbol needs a value, from `data` or from an equation in the scope. The result is
    None if one lacks it, or if the search does not settle.
    """
    if (sampler := _sampler(scope, 40 * BUDGET, optimum)) is None:
        return None
    model, known = sampler.model, {}
    for symbol, value in (data or {}).items():
        known[model.keys(symbol, {})[0]] = model.value(value, {})

    def objective(point: Point) -> Objective:
        found = Objective(optimum, sampler, point)
        if found.best(found.survey()) is None:
            raise Unsure
        return found

    first, *others = [*islice(_attempts(sampler, objective, known), 3)] or [None]
    with suppress(Unsure, Exhausted):
        rounds = 400
        if first is None or len(steps := deque(first.climb(rounds, fmpq(1, 10**10)))) >= rounds / 2:
            return None
        place, score = steps[-1]
        if not any(differ(other.score(place), score) for other in others):
            return written(first.value([arb(x) for x in place]))
    return None


def _sampler(scope: Scope, budget: int, *claims: Term) -> Sampler | None:
    assumptions = scope.assumptions
    abstract = any(not c.kinds.isdisjoint((terms.Density, terms.Independent)) for c in claims)
    if abstract and not assumptions.laws:
        return None
    model = Model(assumptions, budget)
    # After y = 2x, the y of E[y] may be meant as a random variable.
    averaged = [n for c in claims for n in c.walk() if isinstance(n, terms.Average)]
    averaged += [
        n for c in claims for n in c.walk() if terms.Random in n.kinds and n.head in ORDERS
    ]
    for fact in assumptions.facts:
        random = any(f"~{symbol.head}" in model.stated for symbol in fact.symbols)
        fixed = {symbol for symbol in fact.symbols if f"~{symbol.head}" not in model.stated}
        if fact.head == "=" and random and any(fact.args[0] in fixed & n.symbols for n in averaged):
            return None
    return Sampler(model, scope, *claims)


def _attempts(
    sampler: Sampler, task: Callable[[Point], Result], known: Point | None = None
) -> Iterator[Result]:
    with suppress(Exhausted):
        for seed in range(SEEDS):
            with suppress(Unsure):
                yield sampler.complete(dict(known or {}), seed, task)


def _counterexample(found: Failure, claim: Term, scope: Scope) -> Counterexample:
    """Shows the symbols of the claim and the parameters, in enough digits to tell the sides apart."""
    free = {symbol.head for symbol in claim.symbols}
    laws = Model(scope.assumptions, 0)
    bound = {t.head for n in claim.walk() if isinstance(n, terms.Optimum) for t in n.bound}
    hidden = ({name[1:] for name in laws.stated} | bound) - free
    hidden -= {s.head for fact in scope.assumptions.facts for s in fact.symbols} - bound
    if isinstance(claim, terms.Independent):
        hidden = set()
    keys = sorted((key for key in found.point if root_of(key) not in hidden), key=_order)
    at = tuple((named(key), written(found.point[key])) for key in keys)
    sides = found.left, found.right
    exact = is_exact(sides) and all(x.height_bits() < 64 for x in entries(sides))
    if not exact:
        sides = tuple(_inexact(side) for side in sides)
    apart = [d for d in (6, 9, 12, 15) if written(sides[0], d) != written(sides[1], d)]
    if not apart and not exact:
        raise Unsure
    digits = min(apart, default=6)
    left, right = (written(side, digits) for side in sides)
    return Counterexample(at, left, right, exact, remarks=found.remarks)


def _inexact(value):
    return tuple(map(_inexact, value)) if isinstance(value, tuple) else multiply(arb(1), value)


def _order(key) -> tuple:
    return (*_order(key[0]), key[1]) if isinstance(key, tuple) else (key,)
