"""What `∝` is taken to vary in, where the author does not say."""

from collections.abc import Iterable

from bayesteps.terms.abbreviations import Apply, Named
from bayesteps.terms.binders import Binder, Counted
from bayesteps.terms.names import GREEK, spelling
from bayesteps.terms.probability import Density, Takes
from bayesteps.terms.sequences import Block, Indexed, affine, base_of
from bayesteps.terms.statements import Proportional
from bayesteps.terms.substitution import substitute
from bayesteps.terms.term import Group, Term, Variable


def proportional_readings(claim: Proportional) -> list[Proportional]:
    """The claim with its varying values named, once for each reading. One true reading is enough.

    The first reading varies what is left of the bar on the left side. A likelihood, or a left side
    with no bar, may instead be read in the parameters that the right side mentions.
    """
    if claim.varying:
        return [claim]
    left, right = claim.left, claim.right
    targets, given = _sides_of_bar(left)
    mentioned = _free_values(right)
    if given:
        second = _parameters(targets, given, right)
    else:
        shared = [value for value in targets if base_of(value) in right.symbols]
        second = _greek(shared) or (
            [value for value in _sides_of_bar(right)[0] if value in shared]
            if Density in right.kinds
            else shared * (len(targets) > 1) or _greek(mentioned) or mentioned
        )
    readings = [targets] if set(second) == set(targets) else [targets, second]
    return [Proportional(left, right, Group(*v), style=claim.style) for v in readings if v]


def _parameters(targets: list[Term], given: list[Term], right: Term) -> list[Term]:
    """The conditions that the right side mentions, if the left side looks like a likelihood."""
    mentioned = [value for value in given if base_of(value) in right.symbols]
    if _greek(targets):
        return []
    return _greek(mentioned) or ([] if Density in right.kinds else mentioned)


def _greek(values: Iterable[Term]) -> list[Term]:
    spelt = [(value, spelling(base_of(value).head)) for value in values]
    return [value for value, name in spelt if name and name.letter in GREEK]


def _sides_of_bar(term: Term) -> tuple[list[Term], list[Term]]:
    """The free values left and right of the bars in a term. A formula has all of them left."""
    if isinstance(term, Named) and isinstance(term.label, Apply):
        term = term.label
    if isinstance(term, Apply):
        return _free_values(term.args[1]), _free_values(term.args[2])
    targets = _free_values(_without_conditions(term))
    return targets, [value for value in _free_values(term) if value not in targets]


def _without_conditions(term: Term) -> Term:
    return term.of(term.targets) if isinstance(term, Density) else term.map(_without_conditions)


def _free_values(term: Term) -> list[Term]:
    """The symbols, members and blocks that are free in a term, in reading order."""
    if isinstance(term, Variable | Indexed):
        return [term] if isinstance(base_of(term), Variable) else []
    if isinstance(term, Takes | Named):
        return _free_values(term.args[1])
    parts = term.args[3 if isinstance(term, Counted) else isinstance(term, Apply) :]
    found = [value for part in parts for value in _free_values(part)]
    if isinstance(term, Counted):
        found = [swept(value, term) for value in found]
    bound = term.bound if isinstance(term, Binder) else ()
    return [value for value in dict.fromkeys(found) if value not in bound]


def swept(value: Term, binder: Counted) -> Term:
    """The block that a member runs through under a sum or a product, or else its sequence."""
    if not isinstance(value, Indexed) or binder.index not in value.symbols:
        return value
    ends = []
    low, high = binder.first, binder.last
    for end, rising, falling in (value.first, low, high), (value.last, high, low):
        if (form := affine(end)) is None:
            return value.base
        ends.append(substitute(end, {binder.index: falling if form[binder.index] < 0 else rising}))
    return Block(value.base, *ends)
