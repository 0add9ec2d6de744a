"""What the engine can say of one step: a proof, trials that it passed, or one that it failed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.decision import find_proof
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.planning import spelled_out
from bayesteps.decision.verdicts import doubt
from bayesteps.documents import conventions
from bayesteps.errors import BayestepsError, ReadError
from bayesteps.proof import Proof, Undecided
from bayesteps.reading import read_problem
from bayesteps.semantics import Counterexample
from bayesteps.semantics.trials import counterexample, trials
from bayesteps.terms import Term

TRIALS, FEWEST_TRIALS = 12, 3
SMALL_BUDGET = 2_500
LARGEST_UNTRIED = 300  # nodes
_CONSTANT = re.compile(r"[-+]\s*(?:\\[a-z]+\s*\{\s*[cC]onst[^{}]*\}|[cC]onst(?:ant)?\b)")


@dataclass(frozen=True)
class Evidence:
    """`kind` is "proved", "held", "failed", "open" or "unread"."""

    kind: str
    claim: Term | None = None
    assumptions: tuple[Term, ...] = ()
    proof: Proof | None = None
    note: str = ""  # why it is open or unread, or how far it was tried
    conventions: tuple[Term, ...] = ()  # the assumptions that come from the look of the symbols
    reading: str = ""
    guess: str = ""  # what was read through a stand-in, so that a failure shows nothing

    @property
    def holds(self) -> bool:
        return self.kind in ("proved", "held")

    def counterexample(self) -> Counterexample | None:
        assert self.claim is not None
        return counterexample(self.claim, Scope.of(self.assumptions, self.claim))


def weigh(text: str, given: list[str], head: str = "") -> Evidence:
    """The evidence on a statement. A ∝ in it varies as it would with `head` on its left."""
    text, constants = _CONSTANT.subn(" ", text)
    try:
        problem = read_problem([text, head] if head else [text], given, guessing=True)
        claim, assumptions = spelled_out(problem.claims[0]), problem.assumptions
        if isinstance(claim, terms.Opaque):
            return Evidence("open", note=str(claim.cause))
        if not isinstance(claim, terms.Statement):
            return Evidence("unread", note="this is not a statement")
        readings = [claim]
        if constants:
            readings = [*_slopes(claim)]
        elif head and isinstance(claim, terms.Proportional) and not claim.varying:
            ends = terms.Proportional(problem.claims[1], claim.right, terms.Group())
            varying = [reading.args[2] for reading in terms.proportional_readings(ends)]
            readings = [claim.with_args(*claim.args[:2], v) for v in varying] or readings
        elif isinstance(claim, terms.Proportional) and terms.Density not in claim.kinds:
            values = [law.value for law in claim.right.find(terms.LawDensity) if not law.value.args]
            readings += [claim.with_args(*claim.args[:2], terms.Group(x)) for x in values[:1]]
        found = _best(weighed(reading, assumptions) for reading in readings)
    except BayestepsError as error:
        return Evidence("unread", note=error.cause if isinstance(error, ReadError) else str(error))
    if constants and found.claim is not None:
        reading = f"the constant is free of {found.claim.args[0].args[0]}"
        return replace(found, reading=reading, guess="it is not said what the constant is free of")
    return replace(found, guess=str(problem.guess))


def _best(found: Iterator[Evidence]) -> Evidence:
    """A statement fails only if it does so in every reading."""
    others: list[Evidence] = []
    for evidence in found:
        if evidence.holds:
            return evidence
        others.append(evidence)
    nothing = Evidence("open", note="the sides were not shown to differ by a constant")
    return min(others, key=lambda evidence: evidence.kind == "failed", default=nothing)


def _slopes(claim: Term) -> Iterator[Term]:
    """Sides with a "+ const" have the same derivative, in one of their first symbols."""
    left, right = sides(claim)
    shared = [node for node in right.walk() if node in left.symbols & right.symbols]
    for x in [*dict.fromkeys(shared)][:3] if claim.head == "=" else ():
        yield terms.equal(*[terms.Derivative(x, x, side) for side in (left, right)])


def weighed(claim: Term, assumptions: tuple[Term, ...]) -> Evidence:
    """The evidence on a claim, with what its symbols are taken for."""
    for node in claim.find(terms.Derivative):
        if terms.base_of(node.symbol) not in node.body.symbols:
            return Evidence("open", note=f"it is not said how {node.body} depends on {node.symbol}")
    for node in filter(conventions.may_be_matrices, claim.find(terms.Power)):
        return Evidence("open", note=f"{node} may be made of matrices: set them in bold")
    if (small := conventions.small_shapes(claim, assumptions)) is not None:
        usual = tuple(fact for fact in small if fact not in assumptions)
        found = _tried(claim, assumptions, small)
        return found if found.proof else replace(found, conventions=usual)
    ranges = conventions.ranges(claim)
    found = _under(ranges, claim, assumptions) or _tried(claim, assumptions)
    if not found.holds and (values := conventions.listed_values(claim)):
        return _under(ranges + values, claim, assumptions) or found
    return found


def _under(usual: tuple[Term, ...], claim: Term, assumptions: tuple[Term, ...]) -> Evidence | None:
    """None if there are no conventions, or if the page says otherwise."""
    with suppress(BayestepsError):
        return replace(_tried(claim, assumptions + usual), conventions=usual) if usual else None


def _tried(claim: Term, assumptions: tuple[Term, ...], small: tuple[Term, ...] = ()) -> Evidence:
    """A false step fails its first trial at once, and would keep the planners searching.

    Trials need sizes, which `small` gives, and a proof must do without them.
    """
    scope = Scope.of(small or assumptions, claim)
    if reason := doubt(claim, scope):
        return Evidence("open", claim, assumptions, note=str(reason))
    results = trials(claim, scope)
    first, note = [*islice(results, 1)], "it could not be tried at any values"
    provable = not (small and conventions.has_matrix_as_number(claim, assumptions))
    if provable and (first == [True] or not first and _is_promising(claim, assumptions)):
        try:
            general = Scope.of(assumptions, claim) if small else scope
            proof = find_proof(claim, general)
            if assumptions and not first:  # a trial shows that they can all hold
                check_consistent(general)
            return Evidence("proved", claim, assumptions, proof)
        except Undecided as undecided:
            note = str(undecided.reason)
    return _by_trials(claim, small or assumptions, chain(first, results), note)


def _is_promising(claim: Term, assumptions: tuple[Term, ...]) -> bool:
    """Whether a claim that could not be tried is short, and has nothing from nowhere in it."""
    if not isinstance(core(claim), terms.Relation | terms.Proportional):
        return True
    whole = terms.unfolded(claim, terms.Named)
    if len([*islice(whole.walk(), LARGEST_UNTRIED)]) == LARGEST_UNTRIED:
        return False
    left, right = (side.symbols for side in sides(whole))
    return not (right - left).difference(
        *[fact.symbols for fact in assumptions if fact.head != ">"]
    )


def _by_trials(
    claim: Term, assumptions: tuple[Term, ...], results: Iterator[bool], note: str
) -> Evidence:
    wanted = chain(islice(results, TRIALS), [None])
    passed, last = next((count, result) for count, result in enumerate(wanted) if not result)
    if last is None and passed < FEWEST_TRIALS:
        return Evidence("open", claim, assumptions, note=note)
    if last is None:
        return Evidence("held", claim, assumptions, note=f"held in {passed} trials")
    if isinstance(claim, terms.Proportional) and terms.Event in claim.left.kinds:
        return Evidence("open", claim, assumptions, note="the ∝ may be in what is read as an event")
    return Evidence("failed", claim, assumptions)


def passes(claim: Term, assumptions: tuple[Term, ...], most: int = 10) -> bool | None:
    """Whether it held in a few quick trials. None if there could be none."""
    with suppress(BayestepsError):
        results = islice(trials(claim, Scope.of(assumptions, claim), SMALL_BUDGET), most)
        first = next(results, None)
        return first and all(results)
    return None


def sides(claim: Term) -> tuple[Term, Term]:
    """The two sides of a step, inside any range that it has."""
    statement = core(claim)
    statement = statement.statement if isinstance(statement, terms.Where) else statement
    return statement.args[0], statement.args[1]
