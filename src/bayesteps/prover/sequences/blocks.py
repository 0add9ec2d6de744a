"""Proofs that treat the pieces of blocks as single variables, and show them as the author did."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Index, bounds_of
from bayesteps.independence import pieces
from bayesteps.independence.blocks import among, run_of
from bayesteps.kernel import structure
from bayesteps.kernel.abstract import sequences
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of, folded
from bayesteps.rules import unfold
from bayesteps.rules.rule import Move, Place, first_accepted, places
from bayesteps.rules.shape import summed
from bayesteps.terms import (
    ONE,
    Average,
    Block,
    Counted,
    Density,
    Group,
    Independent,
    Indexed,
    Message,
    Named,
    Optimum,
    Part,
    Proportional,
    Takes,
    Term,
    Total,
    Variable,
    equal,
    subject,
)

Planner = Callable[[Term, Scope], Proof | None]


class Cutting:
    """The pieces that the blocks of one claim fall into."""

    def __init__(self, claim: Term, scope: Scope) -> None:
        members = [node for node in claim.walk() if isinstance(node, Indexed)]
        self.indices = frozenset().union(*[end.symbols for m in members for end in m.args[1:]])
        self.pieces = pieces(self._items(claim), scope)
        blocks = [item for item, parts in self.pieces.items() if len(parts) > 1]
        blocks.sort(key=lambda item: -len(self.pieces[item]))
        self.wholes = {item: self.pieces[item] for item in blocks}
        self.wholes |= {subject(item): (*map(subject, self.pieces[item]),) for item in blocks}

    def edge(self, scope: Scope) -> tuple[Variable, Term, Term] | None:
        """An index, the one value at which two ends change places, and the test for the others."""
        runs = [run for item in self.pieces if (run := run_of(item)) is not None]
        ends = [(r.sequence, cut) for r in runs for cut in (r.span.first, r.span.last.shifted(1))]
        bounds = bounds_of(scope)
        for (one, a), (other, b) in permutations(dict.fromkeys(ends), 2):
            unsure = one == other and not (bounds.at_most(a, b) or bounds.at_most(b, a))
            if (
                unsure
                and bounds.at_most(b, a.shifted(1))
                and abs((gap := b.at_most(a)).terms[-1][1]) == 1
            ):
                name, slope = gap.terms[-1]
                index, rest = Variable(name), gap.at({name: Index()})
                value = Index().added(rest.shifted(1), -slope)
                beyond = value.shifted(slope).term()
                return index, value.term(), index >= beyond if slope == 1 else beyond >= index
        return None

    def _open(self, term: Term) -> range:
        """The arguments to look in. Under an index of its own, a block is cut at other places."""
        if Takes not in term.kinds:
            return range(0)
        if isinstance(term, Counted) and term.index in self.indices:
            return range(0)
        if isinstance(term, Proportional):
            return range(2)
        every = range(len(term.args))
        return every[-1:] if isinstance(term, Optimum | Named) else every

    def _items(self, term: Term) -> Iterator[Term]:
        if isinstance(term, Takes):
            yield term
        for position in self._open(term):
            yield from self._items(term.args[position])

    def _mapped(self, term: Term, function: Callable[[Term], Term]) -> Term:
        inside = self._open(term)
        args = [function(arg) if at in inside else arg for at, arg in enumerate(term.args)]
        return term if all(map(Term.__eq__, args, term.args)) else term.with_args(*args)

    def cut(self, term: Term) -> Term:
        if isinstance(term, Group):
            parts = [self.pieces.get(item) for item in term.args]
            found = [
                p if p is not None else [self.cut(i)] for i, p in zip(term, parts, strict=True)
            ]
            return term.with_args(*[piece for part in found for piece in part])
        if isinstance(term, Total):
            body = self.cut(term.body)
            for piece in reversed(self.pieces.get(term.takes, (term.takes,))):
                body = term.with_args(piece, body)
            return body
        return self._mapped(term, self.cut)

    def merged(self, term: Term) -> Term:
        """The term with the author's blocks wherever all their pieces stand together."""
        if isinstance(term, Density | Independent):
            return term.map(lambda side: side.with_args(*self._joined(side.args)))
        if isinstance(term, Total):
            over, body = summed(term)
            styles = {
                t.takes.variable.args[:1]: t.style for t in term.walk() if isinstance(t, Total)
            }
            joined, body = self._joined(over), self.merged(body)
            if len(joined) == len(over):
                return term.with_args(term.takes, self.merged(term.body))
            for takes in reversed(joined):
                body = Total(takes, body, style=styles[takes.args[0].args[:1]])
            return body
        return self._mapped(term, self.merged)

    def _joined(self, items: tuple[Term, ...]) -> tuple[Term, ...]:
        for whole, parts in self.wholes.items():
            if all(part in items for part in parts):
                items = tuple(dict.fromkeys(whole if item in parts else item for item in items))
        return items

    def worded(self, part: Part) -> Part:
        if isinstance(part, Message):
            return Message(part.template, *map(self.worded, part.parts))
        if isinstance(part, tuple):
            terms = tuple(item for item in part if isinstance(item, Term))
            return tuple(map(self.worded, self._joined(terms) if terms == part else part))
        return part if isinstance(part, str) else self.merged(part)


def regrouped(before: Term, after: Term, scope: Scope) -> Step:
    fact = sequences.regrouping(equal(before, after), scope)
    return Step(fact, "regrouping", Message("the same variables, in other blocks"))


def has_blocks(term: Term) -> bool:
    return Block in term.kinds and Takes in term.kinds


def by_pieces(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """The steps of a relation, which the planner finds for its pieces. Regrouping takes no line."""
    down, up = (_without_empty(side, scope) for side in claim.args[:2])
    left, right = end_of(claim.args[0], down), end_of(claim.args[1], up)
    if left == right and (down or up) and claim.head == "=":
        return (*down, *backwards(up))
    claim = claim.with_args(left, right, *claim.args[2:])
    cutting = Cutting(claim, scope)
    finer = cutting.cut(claim)
    if finer != claim and claim.head == "=" and _is_regrouping(*finer.args):
        return (*down, regrouped(left, right, scope), *backwards(up))
    if (proof := planner(finer, scope)) is None:
        raise Undecided(Message("no rule relates {0} to {1}", left, right))
    lines = [left, *[cutting.merged(step.after) for step in proof.steps[:-1]], right]
    steps = [
        _between(replace(step, reason=cutting.worded(step.reason)), before, after, scope)
        for step, before, after in zip(proof.steps, lines, lines[1:], strict=False)
    ]
    return (*down, *steps, *backwards(up))


def _is_regrouping(one: Term, other: Term) -> bool:
    if isinstance(one, Density) and isinstance(other, Density) and one.head == other.head:
        return all(set(a.args) == set(b.args) for a, b in zip(one.args, other.args, strict=True))
    return one == other


def _between(step: Step, before: Term, after: Term, scope: Scope) -> Step:
    """The same step, between other groupings of its two lines."""
    links = [
        *([regrouped(before, step.before, scope)] if before != step.before else []),
        step,
        *([regrouped(step.after, after, scope)] if after != step.after else []),
    ]
    if len(links) == 1:
        return step
    return replace(folded(links, scope, step.rule, step.reason), lemmas=step.lemmas)


def _without_empty(term: Term, scope: Scope) -> list[Step]:
    """The steps that put 1 for each density of no members."""
    steps: list[Step] = []
    while Block in term.kinds and (step := first_accepted(_empty_densities(term, scope))):
        steps.append(step)
        term = step.after
    return steps


def _empty_densities(term: Term, scope: Scope) -> Iterator[Move]:
    for place in places(term, scope):
        if isinstance(place.term, Named) and _is_empty(place.term.body, place):
            yield from unfold.forward(place)
        elif isinstance(place.term, Average):
            if any(_is_empty(part, place) for part in place.term.args):
                yield from unfold.forward(place)
        elif _is_empty(place.term, place):
            yield Move(place, ONE, partial(_vacuous, place))


def _is_empty(term: Term, place: Place) -> bool:
    blocks = isinstance(term, Density) and all(type(subject(i)) is Block for i in term.targets)
    return blocks and among(term.args[0].args, (), place.scope)


def _vacuous(place: Place) -> Step:
    fact = sequences.vacuous(equal(place.term, ONE), place.scope)
    return Step(fact, "empty_block", Message("{0} is empty", place.term.args[0].args))


def equation(left: Term, right: Term, scope: Scope, planner: Planner) -> Proof:
    claim = equal(left, right)
    if left == right:
        return Proof(left, (), structure.notation(claim, scope))
    return chained(by_pieces(claim, scope, planner), scope, claim)
