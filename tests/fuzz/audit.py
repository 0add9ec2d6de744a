"""Checking a verdict's evidence by another route than the one that found it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from fuzz.claims import Claim
from fuzz.formulas import Joint

from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact
from bayesteps.proof import Proof, Step
from bayesteps.semantics import Counterexample
from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.confirmation import meets
from bayesteps.semantics.evaluator import Exhausted
from bayesteps.semantics.problem import Problem
from bayesteps.semantics.refuter import candidates
from bayesteps.terms import Relation, Term


def trials(statement: Term, scope: Scope, worlds: int, seed: int = 0) -> Iterator[tuple[bool, str]]:
    """The statement's truth, as the kernel means it, in worlds that meet the scope.

    Half of the worlds may have zeros. Each truth comes with its world, for the report of a fault.
    """
    for zeros in (False, True):
        problem = Problem(statement, scope, budget=3000 * worlds)
        with suppress(Exhausted):
            for search, _, world, start in islice(candidates(problem, seed, zeros), worlds // 2):
                for point in search.points(world, start, 3):
                    with suppress(Unsure, KeyError):
                        problem.lenient.world = world
                        truth = problem.lenient.holds(statement, point)
                        if meets(search.unrolling, world, point):
                            yield truth, f"{point} in {world}"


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
