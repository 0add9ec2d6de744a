"""What the notation implies of indices: they are integers, and every member named exists.

A sequence runs from the least index written as a number to the greatest index of the model. With no
model it runs to the last length named, so x_1 beside x_{1:n} says that n ≥ 1.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bayesteps.assumptions.assumptions import Assumptions, core
from bayesteps.assumptions.indices import INTEGERS, Bounds, Index, Span
from bayesteps.errors import ModelError
from bayesteps.terms import (
    ZERO,
    Binder,
    Block,
    Counted,
    Definition,
    Density,
    Extreme,
    ForEach,
    Indexed,
    Member,
    Named,
    Optimum,
    Product,
    Relation,
    Sum,
    Term,
    Variable,
    conjuncts,
)
from bayesteps.terms.names import stem

_INDEXED = frozenset([Member, Block, Sum, Product, Extreme, ForEach])


class Mention(NamedTuple):
    """The members of a sequence that a subterm names, over the ranges of the sums around it."""

    term: Indexed
    span: Span
    single: bool  # one member, which must exist; a block may be empty
    declares: bool = False  # whether it is part of a model
    apart: bool = False  # a member in one density with a block of its sequence, so not part of it


def index_facts(statements: Iterable[Term], claims: Iterable[Term] = ()) -> tuple[Term, ...]:
    """Raises `ModelError` for an index that leaves the range of its sequence."""
    stated = [part for statement in statements for part in conjuncts(statement)]
    terms = [term for term in (*stated, *claims) if not term.kinds.isdisjoint(_INDEXED)]
    if not terms:
        return ()
    facts: list[Term] = []
    sequences: dict[str, tuple[list[Mention], list[Mention]]] = {}
    for term in terms:
        if isinstance(core(term), Definition):  # its indices are those of each use
            continue
        facts += _with_data(term, is_stated := term in stated)
        facts += (survey := _Survey(term)).facts()
        for mention in dict.fromkeys(survey.mentions):
            assumed, claimed = sequences.setdefault(stem(mention.term.base.head), ([], []))
            if is_stated:
                assumed.append(mention._replace(declares=_declares(term, mention)))
            else:
                claimed.append(mention)
    bounds = Bounds.of([*stated, *dict.fromkeys(facts)])
    if not bounds.possible():
        ranges = dict.fromkeys(fact for fact in (*stated, *facts) if _is_range(fact))
        raise ModelError(f"no whole numbers satisfy {', '.join(map(str, ranges))}")
    for assumed, claimed in sequences.values():
        for low, high, complaint in _existence(assumed, claimed, bounds):
            if bounds.at_most(low, high):
                continue
            if bounds.possible(low.at_most(high)):
                bounds = bounds.given(low.at_most(high))
                facts.append(_written(low, high))
            elif complaint is not None:
                raise ModelError(complaint())
    return tuple(dict.fromkeys(facts))


def claimed_ranges(assumptions: Assumptions) -> tuple[Term, ...]:
    """The limits on indices that only the claims imply, for a reader. n ≥ 0 goes without saying."""
    implied = [fact for fact in assumptions.implied if _is_range(fact)]
    kept = [f for f in implied if f != (f.args[0] >= ZERO)]
    assumed = index_facts(assumptions.statements) if kept else ()
    others = [fact for fact in assumptions.facts if fact not in kept or fact in assumed]
    for fact in tuple(kept):
        kept.remove(fact)
        ends = Span.of(fact.args[0], fact.args[1]) or ()
        if not Bounds.of(others + kept).at_most(*(ends if fact.head == "≤" else ends[::-1])):
            kept.append(fact)
    return tuple(kept)


def _with_data(term: Term, assumed: bool) -> list[Term]:
    """n ≥ 1, where a model is one product over i = 1, …, n, or an optimum is of such a range."""
    ranges = list(term.args) if assumed and Density in term.kinds else []
    for node in term.walk() if Optimum in term.kinds else ():
        if isinstance(node, Optimum) and node.head.startswith("arg"):
            ranges += [part for part in node.body.walk() if Density in part.kinds]
    counted = [r for r in ranges if isinstance(r, Sum | Product) and r.last in term.symbols]
    spans = [Span.of(r.first, r.last) for r in counted]
    return [_written(*span) for span in spans if span and _starts_a_count(span)]


def _is_range(fact: Term) -> bool:
    return isinstance(fact, Relation) and Span.of(fact.left, fact.right) is not None


@lru_cache(maxsize=256)
def _whole(name: str) -> Term:
    return Relation("∈", Variable(name), INTEGERS)


@lru_cache(maxsize=256)
def _written(low: Index, high: Index) -> Term:
    if not low.terms:
        return Index(high.terms).term() >= low.shifted(-high.constant).term()
    return Index(low.terms).term() <= high.shifted(-low.constant).term()


class _Survey:
    """The members that a term names, and the facts that its indices imply."""

    def __init__(self, term: Term) -> None:
        self.mentions: list[Mention] = []
        self.integers: dict[str, None] = {}
        self.lengths: dict[tuple[Index, Index], None] = {}
        self._visit(term, {}, frozenset())

    def _visit(self, term: Term, ranges: dict[str, Span | None], blocks: frozenset[Term]) -> None:
        """`ranges` holds the bound symbols, outermost first, and `blocks` those of the density."""
        kind, inner, outer = type(term), ranges, ()
        if kind is Named:
            return self._visit(term.args[1], ranges, blocks)
        if kind is Density and Block in term.kinds:
            blocks = blocks.union(block.base for block in term.find(Block))
        span = self._span(term, ranges, blocks) if isinstance(term, Indexed | Counted) else None
        if isinstance(term, Binder):
            bound = [target.name for target in term.bound if isinstance(target, Variable)]
            shadows, outer = not ranges.keys().isdisjoint(bound), term.outer
            inner = dict.fromkeys(ranges) if shadows else ranges
            inner = inner | dict.fromkeys(bound, None if shadows else span)
        for position, arg in enumerate(term.args):
            if arg.args and not arg.kinds.isdisjoint(_INDEXED):
                self._visit(arg, ranges if position in outer else inner, blocks)

    def _span(
        self, term: Indexed | Counted, ranges: dict[str, Span | None], blocks: frozenset[Term]
    ) -> Span | None:
        if (span := Span.of(term.first, term.last)) is None:
            return None
        free = True
        for name, _ in span.first.terms + span.last.terms:
            if name in ranges:
                free = False
            else:
                self.integers[name] = None
        if free and _starts_a_count(span):
            self.lengths[span.first if isinstance(term, ForEach) else Index(), span.last] = None
        if isinstance(term, Indexed) and isinstance(term.base.head, str):
            swept = span
            for name, over in () if free else reversed(ranges.items()):
                if swept.first.slope(name) or swept.last.slope(name):
                    if over is None:
                        return span
                    swept = swept.swept(name, over)
            single = free and isinstance(term, Member)
            self.mentions.append(Mention(term, swept, single, apart=single and term.base in blocks))
        return span

    def facts(self) -> list[Term]:
        return [*map(_whole, self.integers), *[_written(*pair) for pair in self.lengths]]


def _starts_a_count(span: Span) -> bool:
    """Whether it is 1, …, n or 0, …, n, so that n is a length."""
    plain = [c for _, c in span.last.terms] == [1] and span.last.constant == 0
    return plain and span.first in (Index(), Index((), 1))


def _declares(statement: Term, mention: Mention) -> bool:
    if isinstance(statement, ForEach):
        return Density in statement.kinds or not isinstance(core(statement), Relation)
    joint = statement.args[0] if statement.head == "=" else None
    return (
        isinstance(joint, Density)
        and Product in statement.kinds
        and isinstance(mention.term, Block)
        and mention.term in joint.walk()
    )


def _existence(
    assumed: list[Mention], claimed: list[Mention], bounds: Bounds
) -> Iterator[tuple[Index, Index, Callable[[], str] | None]]:
    """Pairs of indices in order, each with the error to give if they cannot be."""
    modelled = any(mention.declares for mention in assumed)
    defining = assumed if modelled else assumed + claimed
    start = min((m.span.first for m in defining if not m.span.first.terms), default=None)
    end = _end(defining, modelled, bounds)
    for mention in assumed + claimed:
        first, last = mention.span

        def complaint(mention: Mention = mention) -> str:
            limits = ["…" if limit is None else str(limit.term()) for limit in (start, end)]
            return (
                f"{mention.term} leaves its range: the model has {mention.term.base} "
                f"from {limits[0]} to {limits[1]}"
            )

        firm = complaint if modelled and not bounds.empty(mention.span) else None
        if start is not None:
            yield start, first, firm
        if end is not None and (modelled or _is_within(mention, end, bounds)):
            yield last, end, firm


def _end(mentions: list[Mention], modelled: bool, bounds: Bounds) -> Index | None:
    """The last index of a sequence, if the notation leaves no doubt."""
    blocks = [m.span for m in mentions if (m.declares if modelled else not m.single)]
    lengths = {span.last.terms for span in blocks}
    if len(lengths) > 1:
        lengths -= {(), *[span.first.terms for span in blocks]}
    ends = [max(m.span.last for m in mentions if m.span.last.terms == n) for n in sorted(lengths)]
    return next((end for end in ends if all(bounds.at_most(e, end) for e in ends)), None)


def _is_within(mention: Mention, end: Index, bounds: Bounds) -> bool:
    """Without a model, x_{t+k} and a member stated to come later do not lie in x_{1:t}."""
    last = mention.span.last
    related = mention.apart or any(end.slope(name) for name, _ in last.terms)
    return bool(end.terms) and not related and not (last.terms and bounds.at_most(end, last))
