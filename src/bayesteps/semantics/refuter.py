"""The search for a finite world that meets the assumptions, and that refutes the claim."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.confirmation import meets
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.semantics.evaluator import Exhausted, Point
from bayesteps.semantics.exhibit import exhibit
from bayesteps.semantics.problem import Problem
from bayesteps.semantics.search import PLAIN, Search
from bayesteps.semantics.shrinking import shrunk
from bayesteps.semantics.world import World
from bayesteps.terms import Term

BUDGET = 120_000  # densities evaluated, and other work of about that size
MOST_ATTEMPTS = 800
MOST_UNROLLINGS = 12
MOST_POINTS = 4

# A term without a value in one world, such as a sum of named states, only rules that world out.
NO_VALUE = (Unsure, KeyError, TypeError)


def refute(claim: Term, scope: Scope, budget: int = BUDGET) -> Counterexample | None:
    """A finite world that meets every assumption, and where the claim is defined and false.

    None says only that none was found. Problems with stated laws are left to `numerical.refute`.
    """
    if (problem := _tabular(claim, scope, budget)) is None:
        return None
    with suppress(Exhausted):
        for search, world, point in candidates(problem):
            refutes = partial(_refuting_point, claim, search)
            if (found := refutes(world, point)) is not None:
                problem.evaluator.budget = problem.lenient.budget = 10 * budget
                world, found = shrunk(search, world, found, refutes)
                with suppress(*NO_VALUE):
                    return exhibit(claim, search.unrolling, world, found)
                return None
    return None


def witness(scope: Scope, budget: int = BUDGET) -> bool:
    """Whether a finite world was found that meets the assumptions. False proves nothing."""
    if (problem := _tabular(None, scope, budget)) is None:
        return False
    with suppress(Exhausted):
        return any(meets(search.unrolling, *drawn) for search, *drawn in candidates(problem))
    return False


def candidates(
    problem: Problem, seed: int = 0, zeros: bool = False
) -> Iterator[tuple[Search, World, Point]]:
    """Worlds to try: a few at each length in turn, and then round again."""
    searches: list[Search] = []

    def turns() -> Iterator[Search]:
        with suppress(*NO_VALUE):
            for unrolling in islice(problem.unrollings(), MOST_UNROLLINGS):
                searches.append(Search(unrolling, seed))
                yield from [searches[-1]] * PLAIN
        while searches:
            for rank, search in enumerate(searches):
                yield from [search] * (PLAIN if rank < 4 else 1)

    for search in islice(turns(), MOST_ATTEMPTS):
        try:
            drawn = search.draw(zeros)
        except NO_VALUE:
            continue
        yield search, *drawn


def _tabular(claim: Term | None, scope: Scope, budget: int) -> Problem | None:
    """The problem, if it is about abstract distributions."""
    if scope.assumptions.laws:
        return None
    problem = Problem(claim, scope, budget)
    # A defined symbol that is also a random variable is tied to the others by its definition.
    labels = [terms.base_of(core(d).args[0]) for d in scope.assumptions.definitions]
    tied = any(f"~{label.head}" in problem.bases for label in labels if not label.args)
    return problem if problem.distributions and not tied else None


def _refuting_point(claim: Term, search: Search, world: World, point: Point) -> Point | None:
    evaluator = search.problem.evaluator
    for at in search.points(world, point, MOST_POINTS):
        evaluator.world = world
        with suppress(*NO_VALUE):
            if not evaluator.holds(claim, at) and meets(search.unrolling, world, at):
                return at
    return None
