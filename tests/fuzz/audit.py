"""Checking a verdict's evidence by another route than the one that found it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice

from fuzz.claims import Claim
from fuzz.formulas import Joint

from bayesteps.assumptions import Scope
from bayesteps.decision.verdicts import decide
from bayesteps.kernel import Fact
from bayesteps.outcome import Outcome
from bayesteps.proof import Proof, Step
from bayesteps.reading import read_problem
from bayesteps.semantics import Counterexample
from bayesteps.semantics.evaluator import NO_VALUE, Exhausted
from bayesteps.semantics.tables.confirmation import meets
from bayesteps.semantics.tables.problem import Problem
from bayesteps.semantics.tables.recipes import POSITIVE, Recipe, recipe_for
from bayesteps.semantics.tables.search import Search
from bayesteps.terms import Relation, Term

ZEROS = ("sparse", "sparse", "copy", "plain")


def decided(claim: str, assume) -> Outcome:
    """What `prove` finds, short of the search for a repair."""
    problem = read_problem([claim], list(assume))
    return decide(problem.claims[0], tuple(problem.assumptions))


def trials(statement: Term, scope: Scope, worlds: int, seed: int = 0) -> Iterator[tuple[bool, str]]:
    """The statement's truth, as the kernel means it, in worlds that meet the scope.

    Half of the worlds may have zeros. Each truth comes with its world, for the report of a fault.
    """
    problem = Problem(statement, scope, budget=3000 * worlds)
    with suppress(Exhausted, *NO_VALUE):
        searches = [Search(unrolling, seed) for unrolling in islice(problem.unrollings(), 4)]
        for turn, search in zip(range(worlds), cycle(searches)):
            with suppress(*NO_VALUE):
                world, start = search.draw(_recipe(search, turn))
                for point in search.points(world, start, 4):
                    problem.lenient.world = world
                    truth = problem.lenient.holds(statement, point)
                    if meets(search.unrolling, world, point):
                        yield truth, f"{point} in {world}"


def _recipe(search: Search, turn: int) -> Recipe:
    rng = search.rng
    recipe = recipe_for(turn + rng.choice((0, POSITIVE)), search.structure, rng)
    if rng.random() < 0.5:
        return recipe
    styles = [s if s == "constant" else rng.choice(ZEROS) for s in recipe.styles]
    return replace(recipe, styles=styles, merge=False)


def shown_facts(proof: Proof) -> Iterator[Fact]:
    """The fact of the proof, and of each line, substep and lemma."""

    def under(step: Step) -> Iterator[Fact]:
        yield step.fact
        for substep in step.substeps:
            yield from under(substep)
        for lemma in step.lemmas:
            yield from shown_facts(lemma)

    yield proof.fact
    for step in proof.steps:
        yield from under(step)


def audited(facts, worlds: int) -> int:
    """How many evaluations confirmed the facts. Raises `AssertionError` at one that did not."""
    count = 0
    for fact in {(f.statement, f.scope.facts): f for f in facts}.values():
        for truth, where in trials(fact.statement, fact.scope, worlds):
            assert truth, f"{fact.primitive} gave {fact.statement} from {fact.scope.facts}: {where}"
            count += 1
    return count


def check_by_hand(claim: Claim, counterexample: Counterexample) -> None:
    """Work out both sides again from the printed table alone."""
    (table,) = counterexample.tables
    parts = [part for remark in counterexample.remarks for part in remark.parts]
    settings = [s for part in parts if type(part) is tuple for s in part if type(s) is Relation]
    fixed = {str(setting.left): _number(setting.right) for setting in settings}
    names = [*map(str, table.variables)]
    rows = [
        (fixed | dict(zip(names, map(_number, values), strict=True)), _number(chance))
        for values, chance in table.rows
    ]
    assert sum(chance for _, chance in rows) == 1
    at = {str(symbol): _number(value) for symbol, value in counterexample.at}
    left, right = (Joint(rows).value(side, at) for side in (claim.left, claim.right))
    assert left != right, f"{claim} holds in {counterexample}"
    printed = _number(counterexample.left), _number(counterexample.right)
    assert (left, right) == printed, f"{claim} has the sides {left}, {right} in {counterexample}"


def _number(term: Term) -> Fraction:
    return Fraction(str(term).replace("−", "-"))
