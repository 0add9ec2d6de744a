"""The search for a finite world that meets the assumptions, and that refutes the claim."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.semantics.arithmetic import Unmodelled, agree
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.semantics.evaluator import NO_VALUE, Exhausted, Point
from bayesteps.semantics.ranges import within_ranges
from bayesteps.semantics.screen import Judge, Screen, in_proportion
from bayesteps.semantics.tables.confirmation import may_be_general, meets, refutes
from bayesteps.semantics.tables.exhibit import exhibit, false_part
from bayesteps.semantics.tables.finite import FiniteEvaluator, best_of
from bayesteps.semantics.tables.problem import Problem
from bayesteps.semantics.tables.recipes import PLAIN, Recipe, generic_recipe, recipe_for
from bayesteps.semantics.tables.search import Search
from bayesteps.semantics.tables.shrinking import smallest
from bayesteps.semantics.tables.world import World
from bayesteps.terms import Term

BUDGET = 120_000  # densities evaluated, and other work of about that size
MOST_ATTEMPTS = 800
MOST_UNROLLINGS = 12
MOST_POINTS = 4
PATIENCE = 4  # for worlds that give a trial no answer
UNTIED = 100  # attempts before a tie between best points may refute


def refute(
    claim: Term, scope: Scope, budget: int = BUDGET, functions: bool = False
) -> Counterexample | None:
    """A finite world that meets every assumption, and where the claim is defined and false.

    None says only that none was found. Problems with stated laws are left to `numerical.refute`.
    """
    if (problem := _tabular(claim, scope, budget, functions)) is None:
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


def failures(claim: Term, scope: Scope, budget: int) -> Iterator[Callable[[float], Screen] | None]:
    """How the claim fails, or None, at a few points of one generic world after another."""
    reserve = budget // 2  # for when there has been an answer
    if (problem := _tabular(claim, scope, reserve, functions=True, generic=True)) is None:
        return
    evaluator, patience = problem.evaluator, PATIENCE
    with suppress(Exhausted, *NO_VALUE):
        for turn, search in enumerate(islice(_rounds(problem), MOST_ATTEMPTS)):
            try:
                search.draws = turn
                world, point = search.draw(generic_recipe(turn, search.structure, search.rng))
                points = search.points(world, point, MOST_POINTS)
            except NO_VALUE:
                points, world = (), evaluator.world
            for at in islice(points, MOST_POINTS):
                evaluator.world = world
                try:
                    passed = evaluator.passes(claim, at)
                    confirms = refutes if world.continuous and not passed else meets
                    if not confirms(search.unrolling, world, at):
                        continue
                except Unmodelled:
                    return
                except NO_VALUE:
                    continue
                evaluator.world, patience = world, 2 * PATIENCE
                evaluator.budget, reserve = evaluator.budget + reserve, 0
                yield (
                    None
                    if passed
                    else partial(Screen, evaluator.twin(), partial(_judge, claim, at))
                )
            if not (patience := patience - 1):
                return


def _judge(claim: Term, point: Point, evaluator: FiniteEvaluator) -> Judge:
    """The test that the claim failed, for other statements of the same kind."""
    part, point = false_part(claim, point, evaluator)
    if not isinstance(part, terms.Proportional):
        return lambda other: evaluator.passes(other, point)
    pairs = [evaluator.disproportion(r, point, agree) or () for r in evaluator.readings(part)]
    return lambda other: any(in_proportion(evaluator, other.args[:2], pair) for pair in pairs)


def witness(scope: Scope, budget: int = BUDGET) -> bool:
    """Whether a finite world was found that meets the assumptions. False proves nothing."""
    if (problem := _tabular(None, scope, budget)) is None:
        return False
    with suppress(Exhausted):
        return any(meets(s.unrolling, world, at) for s, _, world, at in _candidates(problem))
    return False


def _rounds(problem: Problem, draws: int = 1) -> Iterator[Search]:
    """Each length in turn for so many draws, and then round again."""
    searches: list[Search] = []
    with suppress(*NO_VALUE):
        for unrolling in islice(problem.unrollings(), MOST_UNROLLINGS):
            if problem.claim is not None and may_be_general(unrolling):
                return
            if not unrolling.runs_backwards:
                searches.append(Search(unrolling))
                yield from [searches[-1]] * draws
    while searches:
        for rank, search in enumerate(searches):
            yield from [search] * (draws if rank < 4 else 1)


def _candidates(problem: Problem) -> Iterator[tuple[Search, Recipe, World, Point]]:
    for search in islice(_rounds(problem, PLAIN), MOST_ATTEMPTS):
        recipe = recipe_for(search.draws, search.structure, search.rng)
        with suppress(*NO_VALUE):
            yield search, recipe, *search.draw(recipe)


def _tabular(
    claim: Term | None, scope: Scope, budget: int, functions: bool = False, generic: bool = False
) -> Problem | None:
    """The problem, if it is about abstract distributions, or about sums of unknown `functions`."""
    assumptions = scope.assumptions
    about = (*assumptions.independences, *assumptions.constraints, claim)
    kinds = frozenset().union(*[term.kinds for term in about if term is not None])
    sums = functions and terms.Total in kinds and terms.Apply in kinds
    if assumptions.laws or kinds.isdisjoint((terms.Density, terms.Independent)) and not sums:
        return None
    problem = Problem(
        claim, scope if claim is None else within_ranges(claim, scope), budget, generic
    )
    # A defined symbol that is also a random variable is tied to the others by its definition.
    labels = [terms.base_of(core(d).args[0]) for d in assumptions.definitions]
    tied = any(f"~{label.head}" in problem.bases for label in labels if not label.args)
    return None if tied else problem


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
