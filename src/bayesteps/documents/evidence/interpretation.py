"""From the text of a step to its evidence, where ∝ and "+ const" leave their variable unsaid."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from bayesteps import terms
from bayesteps.decision.planning import spelled_out
from bayesteps.documents.context.spelling import families
from bayesteps.documents.evidence.weighing import Evidence, sides, weighed
from bayesteps.errors import BayestepsError, ReadError
from bayesteps.reading import read_problem
from bayesteps.terms import Term
from bayesteps.terms.names import GREEK

MOST_VARIABLES = 3
_DATA = (*"xyzkntd", "dcal")
_CONSTANT = re.compile(r"[-+]\s*(?:\\[a-z]+\s*\{\s*[cC]onst[^{}]*\}|[cC]onst(?:ant)?\b)")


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
        groups += [terms.Group(law.value) for law in claim.find(terms.LawDensity)[-1:]]
    factors = [*chain(*terms.fraction_parts(claim.right))]
    constants = {
        g: sum(g.symbols.isdisjoint(f.symbols) for f in factors) for g in groups if g.symbols
    }
    if not constants:
        return weighed(claim, given)
    likely = [group for group in constants if constants[group] == min(constants.values())]
    if len(likely) > 1 and isinstance(head, terms.Density) and not _is_likelihood(head):
        likely = likely[:1]
    likely.sort(key=lambda group: len(group.args))  # if all fail, the weakest is the one to mend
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
    values += [x for call in head.find(terms.Apply) for x in call.args[1].args]
    values += [law.value for law in head.find(terms.LawDensity)]
    parts = right.args if isinstance(right, terms.Plus) else (right,)
    shared = Counter(x for part in parts for x in dict.fromkeys(part.find(terms.Variable)))
    shared = Counter({x: n for x, n in shared.items() if x in left.symbols & right.symbols})
    likeliest = [x for x, count in shared.items() if count == max(shared.values())]
    variables = [*dict.fromkeys(x for x in values if x in shared)]
    choices = [variables] if variables else [[x] for x in likeliest[:MOST_VARIABLES]]
    for group in choices if claim.head == "=" else ():
        slopes = [[terms.Derivative(x, x, side) for side in (left, right)] for x in group]
        yield [terms.equal(*pair) for pair in slopes]
