"""The status of one step, from what the page has said before it."""

import re
from dataclasses import replace
from itertools import islice

from bayesteps import terms
from bayesteps.documents.context.bearing import Context
from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import (
    is_abstract,
    is_derivative,
    is_number,
    key,
    names,
    parsed,
    symbols,
)
from bayesteps.documents.evidence.solving import follows
from bayesteps.documents.evidence.weighing import sides
from bayesteps.documents.findings import Status
from bayesteps.documents.judging import allowances, excuses, records, roles, suspicion
from bayesteps.documents.judging.attempts import Attempt, attempts
from bayesteps.documents.judging.complaints import near_miss
from bayesteps.documents.judging.slips import Failure
from bayesteps.documents.judging.steps import Step, Verdict
from bayesteps.terms import Term
from bayesteps.terms.printing import latex

_SOLVING = re.compile(r"\bsolv|\bset(?:ting)?\b.{0,60}(?:zero|0)|condition|constraint", re.I)
_ADVICE = re.compile(r"define (.*) with :=, so that it depends on (.*)")  # a page needs no :=
_RESTATING = ("a new model", "a hypothesis", "a law", "a definition")
_NOTATION = ("definition", "asked", "alias", "domain")
MOST_STRAYS = 2
SHORTEST = 6  # tokens. A shorter formula is one edit away from many others


def verdict(step: Step, context: Context) -> Verdict:
    """It adds to the context whatever the step states."""
    if solved := _solved(step, context):
        return solved
    what = roles.definition(step, context)
    made = attempts(step, context) if not what or _may_follow(step, context) else []
    if made and made[-1].evidence.holds and not (what and made[-1].way == "values"):
        if what:
            context.add(records.assumed(step))
        return _in_spite_of(step, made, context) or _shown(made[-1])
    if "'" in key(step.left) and any(_is_slope(attempt) for attempt in _failures(made)):
        what = ""
    if not what and roles.is_disowned(step):
        return Verdict(Status.unchecked, "the text presents it as false")
    if what := what or roles.stipulation(step, context, made):
        return _assumed(step, what, made, context)
    if step.sign.kind == "=" and roles.is_condition(step, made):
        context.solving = step.text, step.place
        context.add(Said("premise", step.text, step.left, "1" * (step.right == "1"), step.place))
        return Verdict(Status.assumed, "a condition on its symbols, and not an identity")
    found = _failed(step, failed, context) if (failed := _failures(made)) else _undecided(made)
    unsettled = found.status == Status.unchecked and step.sign.kind == "="
    return unsettled and _stray(step, context) or found


def _failures(made: list[Attempt]) -> list[Attempt]:
    """A normalizer is worked out anew each time, so a failure with its old value shows nothing."""
    failed = [a for a in made if a.evidence.kind == "failed" and a.way != "detour"]
    return [a for a in failed if not any(said.is_normalizer for said in a.used)]


def _in_spite_of(step: Step, made: list[Attempt], context: Context) -> Verdict | None:
    """The verdict on a step that was shown, and has a slip in it or above it all the same."""
    if not (failed := _failures(made)):
        return None
    if made[-1].way == "detour":
        # A line that its two neighbours agree without is the one to blame.
        blame = _failed(step, failed, context) if step.before == Status.unchecked else None
        return blame if blame and blame.status == Status.wrong else None
    if made[-1].way == "model" and failed[0].way == "alone" and len(key(step.right)) >= SHORTEST:
        edit = Failure(step, failed[:1], context).sign_edit()
        return edit and near_miss(edit, ": as it stands it holds only where that term is zero")
    return None


def _assumed(step: Step, what: str, made: list[Attempt], context: Context) -> Verdict:
    """What would be a new assumption is suspect if it is a sign or a number away from the old."""
    slip = None
    if what == "an update":
        context.forget(step.left)
        return Verdict(Status.assumed, what)
    if made and not excuses.sentence(step.around, excuses.AFRESH):
        slip = _near_miss(step, _failures(made), context) if what in _RESTATING else None
        slip = slip or (_stray(step, context) if context.forms(step.left) else None)
    numbered = what == "a stated number" and is_number(step.last)
    said = records.assumed(step.to_end() if numbered else roles.new_name(step, context) or step)
    context.add(said)
    usable = said.right or said.kind != "unread" and said.usable
    return slip or Verdict(Status.assumed, what + ", which could not be read" * (not usable))


def _stray(step: Step, context: Context) -> Verdict | None:
    """The verdict on a step that is shown once something that stands out in it is taken away."""
    for words, right in islice(suspicion.strays(step.left, step.right), MOST_STRAYS):
        made = attempts(replace(step, right=right, before=Status.proved), context)
        if made[-1].evidence.holds and made[-1].way != "values":
            return Verdict(Status.suspect, words, None, parsed(step.between(step.left, right)))
    return None


def _undecided(made: list[Attempt]) -> Verdict:
    best = min((a.evidence for a in made if a.way != "detour"), key=lambda e: e.kind == "unread")
    if best.kind == "unread" and "appears twice" in best.note:
        return Verdict(Status.suspect, best.note)
    start = "not read" if best.kind == "unread" else "not decided"
    note = _ADVICE.sub(r"no formula that could be read says how \1 depends on \2", best.note)
    return Verdict(Status.unchecked, f"{start}: {note}")


def _solved(step: Step, context: Context) -> Verdict | None:
    """The verdict on the next line of an equation that is being solved for one unknown."""
    if not context.solving or step.earlier or step.sign.kind != "=":
        return None
    above, place = context.solving
    found = follows(above, below := step.stated(ranges=False))
    if not found or not found.holds and "0" in (step.left, step.right):
        return None
    context.solving = None if step.head else (below, step.place)
    if step.head:
        context.add(records.assumed(step))
    if not found.holds:
        return Verdict(Status.suspect, f"its solution is not that of {place}")
    status = Status.proved if found.proof else Status.tested
    return Verdict(status, f"it has the same solution as {place}", found)


def _may_follow(step: Step, context: Context) -> bool:
    """Whether what looks like a definition may repeat an earlier line, or solve an equation."""
    if step.sign.kind != "=" or is_number(step.right):
        return False
    letter = key(step.left)[key(step.left)[0] == "hat"]
    solved = any(letter in key(said.statement) for said in context.current("premise")[-3:])
    unprimed = [
        said for said in context.current("definition") if f"{said.label}'" in symbols(step.left)
    ]
    return solved or bool(context.forms(step.left) or step.head == "function" and unprimed)


def _near_miss(step: Step, failed: list[Attempt], context: Context) -> Verdict | None:
    if not failed or is_number(step.right) or len(key(step.right)) < SHORTEST:
        return None
    edit = Failure(step, failed, context).slight_edit()
    return edit and near_miss(edit)


def _failed(step: Step, failed: list[Attempt], context: Context) -> Verdict:
    for attempt in sorted(failed, key=lambda a: (_has_densities(a), -len(a.used))):
        if rounded := allowances.numerical(step, attempt.evidence, context.computed):
            loose = rounded.status == Status.loose
            return loose and allowances.other_base(step, attempt.evidence) or rounded
    if other := allowances.other_base(step, failed[0].evidence):
        return other
    if step.sign.kind == "≈":
        return Verdict(Status.unchecked, "out of scope: an approximation")
    failure = Failure(step, failed, context)
    fullest = failure.evidence
    for tried in dict.fromkeys([failed[0].evidence, fullest]):
        if other := allowances.other_reading(tried):
            return other
    if logarithmic := allowances.logarithmic(step, fullest):
        return logarithmic
    if allowances.is_kernel(step, fullest):
        return Verdict(Status.loose, "the sides are proportional and not equal: write ∝")
    if failure.guess:
        return failure.verdict()
    if failure.abstract and (fixed := allowances.fixed_parameters(fullest)):
        return fixed
    # A lone factorization is a claim only if it contradicts the model.
    if not (step.lone and roles.factorizes(step)) and (needed := _independences(failed)):
        for need in map(latex, needed):
            context.add(Said("model", need, need, "", step.place))
        said = " and ".join(map(str, needed)) + excuses.sentence(step.prose)
        return Verdict(Status.conditional, f"it holds if {said}")
    if not step.earlier and not step.head and _is_solving(step, context):
        context.solving = step.stated(ranges=False), step.place
        unsolved = Verdict(Status.unchecked, "an equation to be solved, and not an identity")
        return _near_miss(step, failed, context) or unsolved
    return failure.verdict()


def _independences(failed: list[Attempt]) -> tuple[Term, ...]:
    """Those that the step needs as it stands, or with its names written out."""
    written = [a for a in failed if a.way in ("alone", "definitions")]
    direct = [a for a in written if all(s.kind in _NOTATION for s in a.used)]
    matching = [
        a for a in written if a.used and a not in direct and allowances.is_balanced(a.evidence)
    ]
    matching = [a for a in matching if not any(s.kind == "definition" for s in a.used[:1])]
    repairs = (allowances.independences(a.evidence) for a in direct[-1:] + matching[:1])
    return next(filter(None, repairs), ())


def _is_solving(step: Step, context: Context) -> bool:
    if is_abstract(step.text) or not names(step.text) or is_derivative(step.left):
        return False
    if any(names(step.text) == {said.label} for said in context.current("definition")):
        return False  # nothing is left to solve for
    told = step.implied or context.solving or _SOLVING.search(step.prose)
    return bool(told) or is_number(step.left) or is_number(step.right)


def _is_slope(attempt: Attempt) -> bool:
    """Whether the f'(x) on its left is the derivative of a defined f, and no new function."""
    assert attempt.evidence.claim is not None
    left, right = sides(attempt.evidence.claim)
    return terms.Derivative in left.kinds and terms.Density not in left.kinds | right.kinds


def _has_densities(attempt: Attempt) -> bool:
    claim = attempt.evidence.claim
    return claim is not None and terms.Density in claim.kinds


def _shown(attempt: Attempt) -> Verdict:
    found = attempt.evidence
    if attempt.way == "fixed":
        held = ", ".join(f"{parsed(said.left)} ({said.place})" for said in attempt.used)
        return Verdict(Status.conditional, f"it holds only if {held} is held fixed", found)
    if attempt.way == "values":
        values = "; ".join(f"{s.left} = {s.right} ({s.place})" for s in attempt.used if s.is_value)
        if any(is_number(s.right) or s.inline for s in attempt.used if s.is_value):
            return Verdict(Status.conditional, f"it holds only for {values}", found)
    reasons = [str(step.reason) for step in found.proof.steps] if found.proof else [found.note]
    message = "; ".join(list(dict.fromkeys(reasons))[:4]) or "the two sides are the same"
    given = [said.place + ", which was not shown" * (not said.shown) for said in attempt.used]
    given = [*dict.fromkeys(given), *map(str, found.conventions)]
    message += ", from an earlier line of the chain" * (attempt.way == "detour")
    message += f"; {found.reading}" if found.reading else ""
    message += f" (given {'; '.join(given)})" if given else ""
    return Verdict(Status.proved if found.proof else Status.tested, message, found)
