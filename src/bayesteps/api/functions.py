"""The entry points. Each takes terms or LaTeX strings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bayesteps import networks
from bayesteps.api.model import Assume, Formula, Model
from bayesteps.api.result import Result
from bayesteps.assumptions import Scope
from bayesteps.assumptions.scope import out_of_scope
from bayesteps.decision import answer, decide
from bayesteps.decision.consistency import check_consistent
from bayesteps.derivation import Derivation
from bayesteps.errors import BayestepsError, LimitError, TermError
from bayesteps.outcome import Outcome
from bayesteps.reading import read_problem
from bayesteps.terms import Density, Opaque, Statement, Term, Where, all_of


@contextmanager
def _within_the_stack() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise LimitError("the problem is nested too deeply for Python's stack") from None


@_within_the_stack()
def prove(claim: Formula, assume: Assume = ()) -> Result:
    """Prove the claim, refute it with a counterexample, or say why neither was possible."""
    if network := (assume := Model(assume)).whole_network:
        return Result(networks.decide(network.read(claim), network))
    outcome = _run(decide, claim, assume)
    if out_of_scope(outcome.claim, *outcome.assumptions):
        # A proof about stand-ins covers what they stand for. Nothing else about them does.
        with suppress(BayestepsError):
            if (tried := _run(decide, claim, assume, guessing=True)).proof:
                outcome = tried
    elif not outcome.proof and outcome.claim.head == "=":
        outcome = _as_meant(outcome)
    return Result(outcome)


@_within_the_stack()
def solve(query: Formula, assume: Assume = ()) -> Result:
    """Find the value of a density, a probability, a moment or an argmax, with the steps to it."""
    if network := (assume := Model(assume)).whole_network:
        return Result(networks.answer(network.read(query), network))
    return Result(_run(answer, query, assume))


@_within_the_stack()
def derive(start: Formula, assume: Assume = ()) -> Derivation:
    """Begin a derivation at its first line."""
    problem = read_problem([start], Model(assume).statements)
    (line,), statements = problem.claims, tuple(problem.assumptions)
    if isinstance(line, Opaque):
        raise TermError(f"no derivation can start from {line}: {out_of_scope(line)}")
    if isinstance(line, Statement):
        raise TermError(f"start from one side of {line}, and give the other to .eq()")
    check_consistent(Scope.of(statements, line))
    return Derivation(line, statements)


def _as_meant(outcome: Outcome) -> Outcome:
    """The verdict with the range that a book leaves unsaid written beside the claim."""
    if Density not in outcome.claim.kinds:
        return outcome
    from bayesteps.closed_form.provisos import unsaid

    if ranges := unsaid(outcome.claim, outcome.assumptions, signs=not outcome.counterexample):
        tried = decide(Where(outcome.claim, all_of(ranges)), outcome.assumptions)
        if tried.proof or tried.counterexample:
            return replace(tried, readings=outcome.readings)
    return outcome


def _run(
    method: Callable[[Term, tuple[Term, ...]], Outcome],
    text: Formula,
    model: Model,
    guessing: bool = False,
) -> Outcome:
    problem = read_problem([text], model.statements, guessing=guessing)
    outcome = method(problem.claims[0], tuple(problem.assumptions))
    notes = model.network.notes if model.network else ()
    return replace(outcome, readings=(*notes, *problem.readings, *outcome.readings))
