"""The search for a finite world that meets the assumptions, and that refutes the claim."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.semantics.arithmetic import differ
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.semantics.evaluator import Evaluator, Exhausted, Point
from bayesteps.semantics.tables.confirmation import may_be_general, meets, refutes
from bayesteps.semantics.tables.exhibit import exhibit
from bayesteps.semantics.tables.finite import best_of
from bayesteps.semantics.tables.problem import Problem
from bayesteps.semantics.tables.recipes import PLAIN, Recipe, recipe_for
from bayesteps.semantics.tables.search import NO_VALUE, Search
from bayesteps.semantics.tables.shrinking import smallest
from bayesteps.semantics.tables.world import World
from bayesteps.terms import Term

BUDGET = 120_000  # densities evaluated, and other work of about that size
MOST_ATTEMPTS = 800
MOST_UNROLLINGS = 12
MOST_POINTS = 4
MOST_IDLE = 8  # trials that give no answer
UNTIED = 100  # attempts before a tie between best points may refute


def refute(claim: Term, scope: Scope, budget: int = BUDGET) -> Counterexample | None:
    """A finite world that meets every assumption, and where the claim is defined and false.

    None says only that none was found. Problems with stated laws are left to `numerical.refute`.
    """
    if (problem := _tabular(claim, scope, budget)) is None:
        return None
    with suppress(Exhausted):
        for attempt, (search, recipe, world, point) in enumerate(_candidates(problem)):
            # Two different best points convince more than a tie does, so ties come later.
            test = partial(_refuting_point, claim, search, attempt > UNTIED)
            if (found := test(world, point)) is not None:
                problem.allow(budget // 2)
                world, found = smallest(search, recipe, world, found, test)
                problem.allow(budget)
                with suppress(*NO_VALUE):
                    return exhibit(claim, search.unrolling, world, found)
    return None


def trials(claim: Term, scope: Scope, budget: int = BUDGET) -> Iterator[bool]:
    """Whether the claim holds, in one world after another that meets the assumptions."""
    if (problem := _tabular(claim, scope, budget)) is None:
        return
    idle = 0
    with suppress(Exhausted):
        for search, _, world, point in _candidates(problem, MOST_IDLE // 2):
            evaluator, held = problem.evaluator, False
            for at in search.points(world, point, MOST_POINTS):
                evaluator.world = world
                with suppress(*NO_VALUE):
                    if _passes(claim, evaluator, at):
                        held = held or meets(search.unrolling, world, at)
                    elif refutes(search.unrolling, world, at):
                        yield False
            if held:
                yield True
            elif (idle := idle + 1) == MOST_IDLE:
                return


def _passes(claim: Term, evaluator: Evaluator, point: Point) -> bool:
    """Sides with logarithms in them are never known to be equal, only not to differ."""
    if isinstance(claim, terms.Relation) and claim.head == "=" and terms.Optimum not in claim.kinds:
        return not differ(*[evaluator.value(side, point) for side in claim.args])
    return evaluator.holds(claim, point)


def witness(scope: Scope, budget: int = BUDGET) -> bool:
    """Whether a finite world was found that meets the assumptions. False proves nothing."""
    if (problem := _tabular(None, scope, budget)) is None:
        return False
    with suppress(Exhausted):
        return any(meets(s.unrolling, world, at) for s, _, world, at in _candidates(problem))
    return False


def _candidates(
    problem: Problem, misses: int = MOST_ATTEMPTS
) -> Iterator[tuple[Search, Recipe, World, Point]]:
    """Worlds to try: a few at each length in turn, and then round again."""
    searches: list[Search] = []

    def turns() -> Iterator[Search]:
        with suppress(*NO_VALUE):
            for unrolling in islice(problem.unrollings(), MOST_UNROLLINGS):
                if problem.claim is not None and may_be_general(unrolling):
                    return
                searches.append(Search(unrolling))
                yield from [searches[-1]] * PLAIN
        while searches:
            for rank, search in enumerate(searches):
                yield from [search] * (PLAIN if rank < 4 else 1)

    for search in islice(turns(), MOST_ATTEMPTS):
        recipe = recipe_for(search.draws, search.structure, search.rng)
        try:
            drawn = search.draw(recipe)
        except NO_VALUE:
            if not (misses := misses - 1):
                return
            continue
        yield search, recipe, *drawn


def _tabular(claim: Term | None, scope: Scope, budget: int) -> Problem | None:
    """The problem, if it is about abstract distributions."""
    if scope.assumptions.laws:
        return None
    problem = Problem(claim, scope, budget)
    # A defined symbol that is also a random variable is tied to the others by its definition.
    labels = [terms.base_of(core(d).args[0]) for d in scope.assumptions.definitions]
    tied = any(f"~{label.head}" in problem.bases for label in labels if not label.args)
    return problem if problem.distributions and not tied else None


def _refuting_point(
    claim: Term, search: Search, ties: bool, world: World, point: Point
) -> Point | None:
    evaluator = search.problem.evaluator
    optima = [side for side in claim.args if best_of(side) is not None and not ties]
    for at in search.points(world, point, MOST_POINTS):
        evaluator.world = world
        with suppress(*NO_VALUE):
            for side in optima:
                evaluator.value(side, at)  # an argmax with a tie has none
            if not evaluator.holds(claim, at):
                return at if refutes(search.unrolling, world, at) else None
    return None
