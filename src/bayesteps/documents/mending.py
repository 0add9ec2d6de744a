"""The one small edit that makes a wrong step right, if there is one."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from bayesteps import terms
from bayesteps.assumptions import Scope
from bayesteps.documents.evidence import Evidence, passes, sides, weighed
from bayesteps.errors import BayestepsError
from bayesteps.terms import (
    ONE,
    Call,
    Density,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Term,
    Times,
    Variable,
    plus,
    times,
)

MOST_EDITS, MOST_TRIED, MOST_MARGINALS = 1_500, 220, 4
_QUANTITIES = (Variable, terms.Member, Number, Density, Power, Call, terms.LawDensity)


class Mend(NamedTuple):
    kind: str  # "sign", "symbol", "bracket", "condition" or "factor"
    old: Term
    new: Term
    claim: Term
    within: Term  # what `old` is a part of


def mend(failed: Evidence, kinds: Collection[str] | None = None) -> Mend | None:
    """An edit after which the step passes its trials, and still says something."""
    claim = failed.claim
    assert claim is not None
    known = frozenset().union(*[mentioned(a) for a in failed.assumptions if _is_about_law(a)])
    seen, tried = {claim}, 0
    cost = 1 + len(failed.assumptions) // 3
    if terms.Optimum in claim.kinds and Scope.of(failed.assumptions).assumptions.laws:
        return None  # each trial would be a search for the best point
    definitions = [d for d in failed.assumptions if isinstance(d, terms.Definition)]
    defined = [terms.Named(d.label, d.body) for d in definitions if isinstance(d.label, Variable)]
    for kind, path, old, new in islice(_edits(claim, defined, kinds), MOST_EDITS):
        try:
            edited = terms.flattened(terms.replace_at(claim, path, new))
            for density in (node for node in edited.walk() if isinstance(node, Density)):
                terms.require_distinct(density.arguments)
        except BayestepsError:
            continue
        left, right = sides(edited)
        ours, theirs = mentioned(left) - known, mentioned(right) - known
        if edited in seen or left == right or not (ours <= theirs or theirs <= ours):
            continue
        seen.add(edited)
        if (passed := passes(edited, failed.assumptions, 16)) and weighed(
            edited, failed.assumptions
        ).holds:
            if isinstance(old, terms.Takes | terms.Event | terms.Not) and path[2:]:
                old, new = (
                    terms.subterm(whole, path[:-2])
                    for whole in (claim, terms.replace_at(claim, path, new))
                )
            around = terms.subterm(claim, path[:-1])
            around = terms.subterm(claim, path[:-2]) if isinstance(around, Minus) else around
            return Mend(kind, old, new, edited, around)
        # Trials that give no answer are the dear ones.
        if (tried := tried + cost * (1 if passed is False else 2)) >= MOST_TRIED:
            break
    return None


def _is_about_law(statement: Term) -> bool:
    return not statement.kinds.isdisjoint((Density, terms.Independent))


def mentioned(term: Term) -> frozenset[str]:
    """The free symbols, events and unknown functions of a term."""
    nodes = list(terms.unfolded(term, terms.Named).walk())
    events = [node for node in nodes if isinstance(node, terms.Event)]
    return frozenset(str(node.head) for node in (*term.symbols, *events))


def _edits(
    claim: Term, defined: list[terms.Named], kinds: Collection[str] | None
) -> Iterator[tuple[str, terms.Path, Term, Term]]:
    """The likeliest slips first, and the right side before the left."""
    left, right = sides(claim)
    everywhere = list(terms.places(claim))
    starts = [next(path for path, node in everywhere if node is side) for side in (right, left)]
    spots = [spot for start in starts for spot in _spots(terms.subterm(claim, start), start)]
    pool = list(dict.fromkeys(node for _, node in reversed(spots)))
    densities = [node for node in pool if isinstance(node, Density)]
    marginals = dict.fromkeys(d.of([x]) for d in densities for x in d.arguments)
    pool += [density for density in marginals if density not in pool][:MOST_MARGINALS]
    pool += [label for label in defined if label not in pool]
    for kind, edit in _KINDS:
        for path, node in spots if kinds is None or kind in kinds else ():
            parent = terms.subterm(claim, path[:-1])
            if not isinstance(node, terms.Group) and not isinstance(parent, terms.Distributed):
                yield from ((kind, path, node, new) for new in edit(node, parent, pool))


def _spots(term: Term, path: terms.Path) -> Iterator[tuple[terms.Path, Term]]:
    """The places at which any quantity could stand, and the arguments of densities."""
    yield path, term
    if isinstance(
        term, terms.Takes | terms.Indexed | terms.Named | terms.Entropy | terms.Information
    ):
        return
    fixed = isinstance(term, terms.Binder | terms.Apply)
    for position, arg in list(enumerate(term.args))[
        fixed : 1 if isinstance(term, terms.Divergence) else None
    ]:
        yield from _spots(arg, (*path, position))


def _is_whole_term(node: Term, parent: Term) -> bool:
    """Whether it is a side, a summand, a body, an exponent, or above or below a line."""
    if isinstance(parent, terms.Ranged | terms.Optimum | terms.Derivative):
        return node is parent.body
    holders = (Plus, Over, terms.Relation, terms.Proportional, terms.Binder, Call, terms.Law)
    whole = isinstance(parent, holders) or isinstance(parent, Power) and node is parent.exponent
    return whole and not isinstance(node, terms.Takes | terms.Law | terms.Statement)


def _signs(node: Term, parent: Term, _pool: list[Term]) -> Iterator[Term]:
    if isinstance(node, Minus):
        yield node.operand
    elif _is_whole_term(node, parent):
        yield Minus(node)


def _symbols(node: Term, _parent: Term, pool: list[Term]) -> Iterator[Term]:
    if isinstance(node, Variable | terms.Member | terms.Takes | terms.Event | terms.Named):
        alike = (Variable, terms.Named) if isinstance(node, Variable | terms.Named) else type(node)
        yield from (
            other
            for other in pool
            if isinstance(other, alike)
            and (type(node) is not terms.Takes or other not in _parent.args)
        )
    member = node.value if isinstance(node, terms.Takes) else node
    if isinstance(member, terms.Indexed):
        indexed = [x for other in pool for x in other.walk() if isinstance(x, terms.Indexed)]
        indices = dict.fromkeys(index for other in indexed for index in other.args[1:])
        for end, index in enumerate(member.args[1:], 1):
            for new in (terms.tidy_index(index + 1), terms.tidy_index(index - 1), *indices):
                yield _reindexed(node, end, new)
    if isinstance(node, terms.Total):
        yield from (
            node.with_args(other, node.body) for other in pool if type(other) is terms.Takes
        )
    if isinstance(node, terms.Event):
        yield terms.Not(node)
    if isinstance(node, Number) and node.value.denominator == 1:
        idle = {Plus: 0, Minus: 0, Times: 1}.get(type(_parent))  # it is struck out instead
        yield from (terms.as_term(n) for n in (node.value + 1, node.value - 1) if n != idle)
    if isinstance(node, Plus | Times):
        join, least = (plus, (ONE, Minus(ONE))) if isinstance(node, Plus) else (times, (Number(2),))
        for at in [at for at, arg in enumerate(node.args) if arg in least]:
            yield join(*node.args[:at], *node.args[at + 1 :])
    if isinstance(node, terms.Not):
        yield node.operand


def _reindexed(node: Term, end: int, index: Term) -> Term:
    if isinstance(node, terms.Takes):
        return node.map(lambda member: _reindexed(member, end, index))
    if not isinstance(node, terms.Indexed) or end >= len(node.args):
        return node
    return node.with_args(*node.args[:end], index, *node.args[end + 1 :])


def _brackets(node: Term, _parent: Term, _pool: list[Term]) -> Iterator[Term]:
    if isinstance(node, Plus) and isinstance(last := node.args[-1], Times):
        yield times(plus(*node.args[:-1], times(*last.args[:-1])), last.args[-1])
    if isinstance(node, Plus) and isinstance(first := node.args[0], Times):
        yield times(first.args[0], plus(times(*first.args[1:]), *node.args[1:]))
    if isinstance(node, Times) and len(node.args) == 2:
        yield plus(*node.args)
    if isinstance(node, Plus) and len(node.args) == 2:
        yield times(*node.args)
    if isinstance(node, Over) or isinstance(node, terms.Divergence) and type(node.body) is Density:
        yield node.with_args(*reversed(node.args))


def _conditions(node: Term, _parent: Term, pool: list[Term]) -> Iterator[Term]:
    if isinstance(node, Density):
        if node.given:
            yield node.of(node.given[:1], node.targets + node.given[1:])
        others = dict.fromkeys(x for d in pool if isinstance(d, Density) for x in d.arguments)
        yield from (
            node.of(node.targets, (*node.given, x)) for x in others if x not in node.arguments
        )


def _extra_conditions(node: Term, _parent: Term, _pool: list[Term]) -> Iterator[Term]:
    if isinstance(node, Density):
        yield from (node.of(node.targets, [g for g in node.given if g != x]) for x in node.given)


def _factors(node: Term, parent: Term, pool: list[Term]) -> Iterator[Term]:
    if isinstance(node, Times | Plus):
        join = times if isinstance(node, Times) else plus
        yield from (join(*node.args[:at], *node.args[at + 1 :]) for at in range(len(node.args)))
    if isinstance(node, Times) and isinstance(node.args[0], Minus):
        yield Minus(times(*node.args[1:]))
    if isinstance(node, Power | Over) or node.head == "log" and node.args:
        yield node.args[0]
    if isinstance(node, Density):
        yield Call("log", node)
        yield from (
            node.of(node.targets[:at] + node.targets[at + 1 :], node.given)
            for at in range(len(node.targets))
            if node.targets[1:]
        )
    if isinstance(node, Variable | Plus) and isinstance(parent, Times | Over | terms.Law):
        yield node**2
    if isinstance(node, Over) and node.numerator != ONE:
        return  # a factor reads better above or below the line
    if isinstance(parent, terms.Relation | Over):
        free = [x for x in pool if type(x) is terms.Takes and x.value in node.symbols]
        yield from (terms.Total(x, node, style="sum") for x in free)
    if _is_whole_term(node, parent):
        for factor in (Number(2), *[other for other in pool if isinstance(other, _QUANTITIES)]):
            if factor not in (ONE, terms.ZERO):
                yield times(node, factor)
                yield from [Over(node, factor)] * (factor not in node.args)


_KINDS = (
    ("sign", _signs),
    ("bracket", _brackets),
    ("condition", _conditions),
    ("condition", _extra_conditions),
    ("symbol", _symbols),
    ("factor", _factors),
)
