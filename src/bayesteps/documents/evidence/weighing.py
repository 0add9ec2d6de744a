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
from bayesteps.decision.doubts import doubt
from bayesteps.documents.evidence import conventions
from bayesteps.errors import BayestepsError, ModelError
from bayesteps.proof import Proof, Undecided
from bayesteps.semantics import Counterexample
from bayesteps.semantics.trials import counterexample, trials
from bayesteps.terms import Term

TRIALS, FEWEST_TRIALS = 12, 3
SMALL_BUDGET = 2_500
LARGEST_UNTRIED = 300  # nodes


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


def weighed(claim: Term, assumptions: tuple[Term, ...]) -> Evidence:
    """The evidence on a claim, with what its symbols are taken for."""
    for node in claim.find(terms.Derivative):
        if terms.base_of(node.symbol) not in node.body.symbols:
            return Evidence("open", note=f"it is not said how {node.body} depends on {node.symbol}")
    for mean in claim.find(terms.Expectation, terms.Variance, terms.Covariance):
        if not mean.over and mean.body.symbols and not re.fullmatch(r"\w", str(mean.body)):
            return Evidence("open", note=f"it is not said what is random in {mean}")
    if (small := conventions.small_shapes(claim, assumptions)) is not None:
        usual = tuple(fact for fact in small if fact not in assumptions)
        found = _tried(claim, assumptions, small)
        return found if found.proof else replace(found, conventions=usual)
    ranges = conventions.ranges(claim)
    found = _under(ranges, claim, assumptions) or _tried(claim, assumptions)
    if not found.holds and (values := conventions.listed_values(claim, *assumptions)):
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
                _refuse_degenerate(claim, assumptions)
            return Evidence("proved", claim, assumptions, proof)
        except Undecided as undecided:
            note = str(undecided.reason)
    return _by_trials(claim, small or assumptions, chain(first, results), note)


def _refuse_degenerate(claim: Term, assumptions: tuple[Term, ...]) -> None:
    """Statements from all over a page may clash unseen, and then a side is twice itself as well."""
    if claim.head == "=" and terms.ZERO not in claim.args:
        doubled = terms.equal(claim.args[0], 2 * claim.args[1])
        with suppress(Undecided):
            find_proof(doubled, Scope.of(assumptions, doubled))
            raise ModelError("what the page has assumed makes both sides zero")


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
