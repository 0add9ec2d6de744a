"""The one small edit that makes a wrong step right, if there is one.

Every edit is screened where the step failed, which costs microseconds. Those that are left are
weighed in full, the most natural first.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.documents.evidence.edits import Edits, edits
from bayesteps.documents.evidence.parts import Parts
from bayesteps.documents.evidence.weighing import Evidence, weighed
from bayesteps.errors import BayestepsError
from bayesteps.semantics.evaluator import NO_VALUE, Exhausted
from bayesteps.semantics.screen import Screen, hole
from bayesteps.semantics.trials import failures
from bayesteps.terms import Density, Minus, Over, Plus, Term

BUDGET = 8_000  # of work on each screen
MOST_GROUPS, MOST_SCREENED, MOST_WEIGHED = 1_000, 40, 3
MOST_TRIALS, SCREENS = 12, 3
_TURNED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}


class Mend(NamedTuple):
    kind: str  # "sign", "symbol", "bracket", "condition" or "factor"
    old: Term
    new: Term
    claim: Term
    within: Term  # what `old` is a part of


def mend(
    failed: Evidence, kinds: Collection[str] | None = None, repeating: bool = False
) -> Mend | None:
    """An edit after which the step passes its trials, and still says something.

    With `repeating`, a side is an earlier line put in, so the edit may make the two the same.
    """
    claim = failed.claim
    assert claim is not None
    statement = core(claim)
    if not isinstance(statement, terms.Relation | terms.Proportional | terms.Distributed):
        return None
    known = frozenset().union(*[mentioned(a) for a in failed.assumptions if _ties_symbols(a)])
    free = claim.symbols.union(*[assumption.symbols for assumption in failed.assumptions])
    screens = _screens(claim, scope := Scope.of(failed.assumptions, claim))
    if (first := next(screens, None)) is None:
        return None
    found: dict[Term, tuple[tuple[int, ...], Mend]] = {}
    parts = Parts(statement, scope)
    groups = islice(edits(statement, parts, kinds), MOST_GROUPS)
    with suppress(Exhausted, BayestepsError):
        for group in sorted(groups, key=partial(_is_dear, parts)):
            for new in _screened(statement, group, first):
                with suppress(BayestepsError):
                    edit = _mend(claim, group, new)
                    telling = _says_something(edit, statement, known, repeating)
                    if telling and edit.claim.symbols <= free:
                        found.setdefault(edit.claim, (_cost(edit, group), edit))
    ranked = [edit for _, edit in sorted(found.values(), key=itemgetter(0))[:MOST_SCREENED]]
    for screen in islice(screens, SCREENS - 1 if ranked else 0):
        ranked = [edit for edit in ranked if screen.verdict(core(edit.claim)) is not False]
    stray = ranked and type(ranked[0].old) is Minus  # a likelier slip than a turned inequality
    turned = None if stray or kinds and "sign" not in kinds else _turned(claim)
    if turned and weighed(turned.claim, failed.assumptions).holds:
        return turned
    for edit in ranked[:MOST_WEIGHED]:
        if (evidence := weighed(edit.claim, failed.assumptions)).kind != "failed":
            return edit if evidence.holds else None
    return None


def _turned(claim: Term) -> Mend | None:
    """An inequality that points the other way."""
    if not (sign := _TURNED.get((old := core(claim)).head)):
        return None
    new = terms.Relation(sign, *old.args)
    return Mend("sign", old, new, _with_core(claim, new), old)


def _with_core(claim: Term, new: Term) -> Term:
    start = next(place for place, node in terms.places(claim) if node is core(claim))
    return terms.replace_at(claim, start, new)


def _is_dear(parts: Parts, group: Edits) -> bool:
    """Whether each of the edits costs an integral or a slope."""
    around = {type(terms.subterm(parts.statement, group.path[:k])) for k in range(len(group.path))}
    averaged = terms.Total in around or terms.Expectation in around or Density in group.old.kinds
    return (
        not around.isdisjoint((terms.Integral, terms.Derivative)) or bool(parts.laws) and averaged
    )


def _screens(claim: Term, scope: Scope) -> Iterator[Screen]:
    makers: Iterator[Callable[[float], Screen]]
    makers = filter(None, islice(failures(claim, scope), MOST_TRIALS))
    for make in makers:
        with suppress(Exhausted, *NO_VALUE):
            yield make(BUDGET)


def _screened(statement: Term, group: Edits, screen: Screen) -> Iterator[Term]:
    around = group.around or (lambda option: option)
    holed = terms.replace_at(statement, group.path, around(hole(group.old)))
    for option, verdict in zip(group.options, screen.verdicts(holed, group.options), strict=True):
        if verdict:
            yield around(option)


def _mend(claim: Term, group: Edits, new: Term) -> Mend:
    statement, path = core(claim), group.path
    edited = terms.flattened(terms.replace_at(statement, path, new))
    for density in edited.find(Density):
        terms.require_distinct(density.arguments)
    within = terms.subterm(statement, path[:-1])
    within = terms.subterm(statement, path[:-2]) if isinstance(within, Minus) else within
    return Mend(group.kind, group.old, new, _with_core(claim, edited), within)


def _says_something(edit: Mend, before: Term, known: frozenset[str], repeating: bool) -> bool:
    """Whether the step is not emptied: made a repetition, or made to cancel or to vanish.

    A term that is on one side only may be known to be 0 or 1, so no edit explains it.
    """
    left, right = (after := core(edit.claim)).args[:2]
    ours, theirs = mentioned(left) - known, mentioned(right) - known
    unbalanced = not (ours <= theirs or theirs <= ours) and isinstance(after, terms.Relation)
    if left == right or edit.kind == "factor" and _factors(left) == _factors(right):
        copied = edit.new == left and not edit.old.args  # that would mend any u = v
        small = edit.kind in ("sign", "bracket") or left != right and _is_doubled(edit)
        return small or repeating and not copied
    if unbalanced or _cancellations(after) > _cancellations(terms.flattened(before)):
        return False
    if _constant_sums(after) > _constant_sums(before) and edit.kind == "symbol":
        return False
    if terms.ZERO in (left, right) and (edit.kind == "factor" or type(edit.old) is Density):
        return Plus in (type(edit.old), type(edit.new))
    if edit.kind == "factor" and Plus in (type(edit.old), type(edit.new)) and not _scales(edit):
        return [*map(mentioned, (left, right))] == [*map(mentioned, before.args[:2])]
    return True


def _scales(edit: Mend) -> bool:
    return edit.old in edit.new.args and type(edit.new) is not Plus


def _is_doubled(edit: Mend) -> bool:
    """Whether it only strikes out a factor that is there twice, or a number."""
    old, new = (_factors(x)[0] for x in (edit.old, edit.new))
    return new < old and all(x in new or type(x) is terms.Number for x in old - new)


def _factors(term: Term) -> list[Counter[Term]]:
    return [*map(Counter, terms.fraction_parts(term))]


def _cancellations(term: Term) -> int:
    sums = sum(any(Minus(x) in total.args for x in total.args) for total in term.find(Plus))
    return sums + sum(ratio.numerator == ratio.denominator for ratio in term.find(Over))


def _constant_sums(term: Term) -> int:
    """How many sums only average what is free of their variable."""
    products = [total for total in term.find(terms.Total) if type(total.body) is terms.Times]
    uses = [[total.takes.value in x.walk() for x in total.body.args] for total in products]
    return sum(sum(used) < 2 for used in uses)


def _cost(edit: Mend, group: Edits) -> tuple[int, ...]:
    """A teacher looks at the new line first, and changes as little of it as will do."""
    old, new = (Counter(x for _, x in terms.places(term) if not x.args) for term in edit[1:3])
    oddity = group.oddity + 4 * (group.path[0] == 0) + 4 * _constant_sums(edit.claim)
    oddity -= 3 * (edit.kind == "factor" and _is_doubled(edit))
    negated = type(edit.new) is Minus and edit.kind == "sign"
    changed = ((old - new) + (new - old)).total()
    return oddity, negated * (2 - bool(group.path[-1])), changed, type(edit.new) is Over


def _ties_symbols(statement: Term) -> bool:
    return core(statement).head == "=" or not statement.kinds.isdisjoint(
        (Density, terms.Independent)
    )


def mentioned(term: Term) -> frozenset[str]:
    """The free symbols, events and unknown functions of a term."""
    events = terms.unfolded(term, terms.Named).find(terms.Event)
    return frozenset(str(node.head) for node in (*term.symbols - {terms.UNKNOWN}, *events))
