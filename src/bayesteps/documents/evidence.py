"""What the engine can say of one step: a proof, trials that it passed, or one that it failed."""

import re
from collections import Counter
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
from bayesteps.documents.spelling import families
from bayesteps.errors import BayestepsError, ModelError, ReadError
from bayesteps.proof import Proof, Undecided
from bayesteps.reading import read_problem
from bayesteps.semantics import Counterexample
from bayesteps.semantics.trials import counterexample, trials
from bayesteps.terms import Term
from bayesteps.terms.names import GREEK

TRIALS, FEWEST_TRIALS = 12, 3
SMALL_BUDGET = 2_500
LARGEST_UNTRIED = 300  # nodes
_DATA = (*"xyzkntd", "dcal")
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
    """The evidence on a statement. The `head` of its chain says what a ∝ or a constant is in."""
    text, constants = _CONSTANT.subn(" ", text)
    head = head if constants or "∝" in text and not text.startswith(f"{head} ∝") else ""
    try:
        problem = read_problem([text, head] if head else [text], given, guessing=True)
        claim, assumptions = spelled_out(problem.claims[0]), problem.assumptions
        if isinstance(claim, terms.Opaque):
            return Evidence("open", note=str(claim.cause))
        if not isinstance(claim, terms.Statement):
            return Evidence("unread", note="this is not a statement")
        if constants:
            return _up_to_constant(claim, problem.claims[-1], assumptions)
        if isinstance(claim, terms.Proportional) and not claim.varying:
            found = _in_proportion(claim, problem.claims[1] if head else claim.left, assumptions)
        else:
            found = weighed(claim, assumptions)
    except BayestepsError as error:
        return Evidence("unread", note=error.cause if isinstance(error, ReadError) else str(error))
    return replace(found, guess=str(problem.guess) or found.guess)


def _in_proportion(claim: terms.Proportional, head: Term, given: tuple[Term, ...]) -> Evidence:
    """An author drops what does not vary, so the likeliest reading keeps the fewest constants."""
    readings = terms.proportional_readings(claim.with_args(head, *claim.args[1:]))
    groups = [reading.args[2] for reading in readings]
    if terms.Density not in head.kinds:
        groups += [terms.Group(law.value) for law in claim.right.find(terms.LawDensity)[:1]]
    factors = [*chain(*terms.fraction_parts(claim.right))]
    constants = {
        g: sum(g.symbols.isdisjoint(f.symbols) for f in factors) for g in groups if g.symbols
    }
    if not constants:
        return weighed(claim, given)
    likely = [group for group in constants if constants[group] == min(constants.values())]
    if len(likely) > 1 and isinstance(head, terms.Density) and not _is_likelihood(head):
        likely = likely[:1]
    found = _best(weighed(claim.with_args(*claim.args[:2], group), given) for group in likely)
    others = (claim.with_args(*claim.args[:2], group) for group in constants if group not in likely)
    if found.holds or not (other := _best(weighed(reading, given) for reading in others)).holds:
        return found
    doubted = replace(found, guess="it holds only as a function of another symbol")
    return doubted if found.kind == "failed" else other


def _is_likelihood(density: terms.Density) -> bool:
    """Whether its letters are those of data given parameters."""
    data, given = (families(x.name for x in group.symbols) for group in density.args)
    return not data.isdisjoint(_DATA) or not given.isdisjoint(GREEK)


def _up_to_constant(claim: Term, head: Term, given: tuple[Term, ...]) -> Evidence:
    weighings = ([weighed(slope, given) for slope in slopes] for slopes in _slopes(claim, head))
    found = _best(min(each, key=lambda e: (e.holds, bool(e.proof))) for each in weighings)
    if found.claim is None:
        return replace(found, note="the sides were not shown to differ by a constant")
    reading = f"the constant is free of {found.claim.args[0].args[0]}"
    return replace(found, reading=reading, guess="it is not said what the constant is free of")


def _best(found: Iterator[Evidence]) -> Evidence:
    """A statement fails only if it does so in every reading."""
    others: list[Evidence] = []
    for evidence in found:
        if evidence.holds:
            return evidence
        others.append(evidence)
    return min(others, key=lambda evidence: evidence.kind == "failed", default=Evidence("open"))


def _slopes(claim: Term, head: Term) -> Iterator[list[Term]]:
    """Sides with a "+ const" have the same derivative, in what the constant is free of.

    That is each variable of a density at the head of the chain, or else one that most terms have.
    """
    left, right = sides(claim)
    values = [x.value for d in head.find(terms.Density) for x in d.args[0].find(terms.Takes)]
    values += [law.value for law in head.find(terms.LawDensity)]
    parts = right.args if isinstance(right, terms.Plus) else (right,)
    shared = Counter(x for part in parts for x in dict.fromkeys(part.find(terms.Variable)))
    shared = Counter({x: n for x, n in shared.items() if x in left.symbols & right.symbols})
    likeliest = [x for x, count in shared.items() if count == max(shared.values())]
    variables = [*dict.fromkeys(x for x in values if x in shared)]
    for group in ([variables] if variables else [[x] for x in likeliest[:3]]) * (claim.head == "="):
        yield [
            terms.equal(*[terms.Derivative(x, x, side) for side in (left, right)]) for x in group
        ]


def weighed(claim: Term, assumptions: tuple[Term, ...]) -> Evidence:
    """The evidence on a claim, with what its symbols are taken for."""
    for node in claim.find(terms.Derivative):
        if terms.base_of(node.symbol) not in node.body.symbols:
            return Evidence("open", note=f"it is not said how {node.body} depends on {node.symbol}")
    for mean in claim.find(terms.Expectation, terms.Variance, terms.Covariance):
        if not mean.over and mean.body.symbols and not re.fullmatch(r"\w", str(mean.body)):
            return Evidence("open", note=f"it is not said what is random in {mean}")
    for node in filter(conventions.may_be_matrices, claim.find(terms.Power)):
        return Evidence("open", note=f"{node} may be made of matrices: set them in bold")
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
