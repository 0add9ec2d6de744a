"""Linear arithmetic on the integer indices of sequences."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from math import gcd
from typing import TYPE_CHECKING, Any, NamedTuple

from bayesteps.assumptions.assumptions import remembered
from bayesteps.terms import (
    Binder,
    Counted,
    Density,
    Indexed,
    Minus,
    Named,
    Number,
    Plus,
    Relation,
    Space,
    Term,
    Times,
    Variable,
    affine,
    base_of,
    plus,
    tidy_index,
)

if TYPE_CHECKING:
    from bayesteps.assumptions.scope import Scope

MOST_ROWS = 400  # past this, elimination gives up and calls a system possible
_LINEAR = frozenset([Relation, Space, Variable, Number, Plus, Minus, Times])


class Index(NamedTuple):
    """An integer such as 2t - 1. As a condition, it says that this integer is not negative."""

    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, term: Term) -> Index | None:
        if (form := affine(term)) is None:
            return None
        terms = sorted((symbol.name, c) for symbol, c in form.items() if symbol is not None and c)
        return cls(tuple(terms), form[None])

    @classmethod
    def named(cls, name: str) -> Index:
        return cls(((name, 1),))

    @lru_cache(maxsize=1024)  # noqa: B019 (an index is a small value)
    def term(self) -> Term:
        return tidy_index(plus(*[c * Variable(name) for name, c in self.terms], self.constant))

    def shifted(self, step: int) -> Index:
        return Index(self.terms, self.constant + step)

    def added(self, other: Index, times: int = 1) -> Index:
        constant = self.constant + times * other.constant
        if not other.terms:
            return Index(self.terms, constant)
        total = dict(self.terms)
        for name, c in other.terms:
            total[name] = total.get(name, 0) + times * c
        return Index(tuple(sorted(item for item in total.items() if item[1])), constant)

    def slope(self, name: str) -> int:
        return next((c for other, c in self.terms if other == name), 0)

    def at(self, values: Mapping[str, Index]) -> Index:
        result = Index(tuple(item for item in self.terms if item[0] not in values), self.constant)
        for name, c in self.terms:
            if name in values:
                result = result.added(values[name], c)
        return result

    def at_most(self, other: Index) -> Index:
        """The condition that this is at most the other."""
        return other.added(self, -1)

    def below(self, other: Index) -> Index:
        return other.added(self, -1).shifted(-1)


Either = tuple[Index, ...]  # at least one of these conditions holds
_POINT = Index.named("#")


class Span(NamedTuple):
    """The integers from `first` to `last`, of which there may be none."""

    first: Index
    last: Index

    @classmethod
    def of(cls, first: Term, last: Term) -> Span | None:
        low, high = Index.of(first), Index.of(last)
        return None if low is None or high is None else cls(low, high)

    def at(self, values: Mapping[str, Index]) -> Span:
        return Span(self.first.at(values), self.last.at(values))

    def holding(self, index: Index) -> tuple[Index, Index]:
        return self.first.at_most(index), index.at_most(self.last)

    def missing(self, index: Index) -> Either:
        return index.below(self.first), self.last.below(index)

    def swept(self, name: str, over: Span) -> Span:
        """From the least member to the greatest, as a symbol in the limits runs over a range."""
        first = over.first if self.first.slope(name) > 0 else over.last
        last = over.last if self.last.slope(name) > 0 else over.first
        return Span(self.first.at({name: first}), self.last.at({name: last}))


class Bounds:
    """What is known of the integer symbols. A no from `possible` is proved; a yes is not."""

    def __init__(self, rows: Iterable[Index] = (), choices: Iterable[Either] = ()) -> None:
        self.rows, self.choices = tuple(rows), tuple(choices)
        self.memo: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, facts: Iterable[Term]) -> Bounds:
        return cls(*_rows(tuple([f for f in facts if type(f) is Relation and f.kinds <= _LINEAR])))

    def given(self, *rows: Index) -> Bounds:
        return Bounds(self.rows + rows, self.choices)

    def possible(self, *rows: Index, choices: tuple[Either, ...] = ()) -> bool:
        return _satisfiable(self.rows + rows, choices + self.choices)

    @remembered
    def at_most(self, low: Index, high: Index) -> bool:
        if low.terms == high.terms and low.constant <= high.constant:
            return True
        return not self.possible(high.below(low))

    def empty(self, span: Span) -> bool:
        return self.at_most(span.last.shifted(1), span.first)

    def disjoint(self, span: Span, other: Span) -> bool:
        return not self.possible(*span.holding(_POINT), *other.holding(_POINT))

    def covered(self, span: Span, others: Iterable[Span]) -> bool:
        """Whether every member of the span is in one of the others."""
        others = tuple(others)
        return span in others or not self.possible(
            *span.holding(_POINT), choices=tuple(other.missing(_POINT) for other in others)
        )


@lru_cache(maxsize=256)
def _rows(relations: tuple[Relation, ...]) -> tuple[tuple[Index, ...], tuple[Either, ...]]:
    integers = {fact.left.head for fact in relations if _says_integer(fact)}
    rows: list[Index] = []
    choices: list[Either] = []
    for fact in relations if integers else ():
        if _says_integer(fact) and fact.right.head == "naturals":
            rows.append(Index.named(fact.left.head))
        elif (span := Span.of(fact.left, fact.right)) is not None:
            a, b = span
            if all(name in integers for name, _ in a.terms + b.terms):
                rows += [a.at_most(b)] * (fact.head in "≤=") + [a.below(b)] * (fact.head == "<")
                rows += [b.at_most(a)] * (fact.head in "≥=") + [b.below(a)] * (fact.head == ">")
                choices += [(a.below(b), b.below(a))] * (fact.head == "≠")
    return tuple(dict.fromkeys(rows)), tuple(choices)


def _says_integer(fact: Relation) -> bool:
    return (
        fact.head == "∈"
        and isinstance(fact.left, Variable)
        and fact.right in (INTEGERS, Space("naturals"))
    )


INTEGERS = Space("integers")


@lru_cache(maxsize=4096)
def _satisfiable(rows: tuple[Index, ...], choices: tuple[Either, ...]) -> bool:
    cases = [(rows, 0)]
    for _ in range(MOST_ROWS + 4 * len(choices)):
        if not cases:
            return False
        rows, made = cases.pop()
        if _solvable(rows):
            if made == len(choices):
                return True
            cases += [((*rows, row), made + 1) for row in choices[made]]
    return True


def _solvable(rows: Iterable[Index]) -> bool:
    """Fourier–Motzkin elimination, rounding each row as integers allow."""
    while True:
        tightest: dict[tuple[tuple[str, int], ...], int] = {}
        for terms, constant in rows:
            if not terms:
                if constant < 0:
                    return False
                continue
            if abs(terms[0][1]) != 1 and (unit := gcd(*[c for _, c in terms])) > 1:
                terms, constant = tuple((name, c // unit) for name, c in terms), constant // unit
            tightest[terms] = min(constant, tightest.get(terms, constant))
        if not tightest or len(tightest) > MOST_ROWS:
            return True
        name = min(tightest)[0][0]  # the least name, so it is the first in each row that has it
        rows, lower, upper = [], [], []
        for terms, constant in tightest.items():
            side = rows if terms[0][0] != name else lower if terms[0][1] > 0 else upper
            side.append(Index(terms, constant))
        for low in lower:
            for high in upper:
                a, b = low.terms[0][1], -high.terms[0][1]
                rows.append((low if b == 1 else Index().added(low, b)).added(high, a))


@remembered
def bounds_of(scope: Scope) -> Bounds:
    """Scopes that differ only in what they know of densities share their bounds."""
    facts = tuple(f for f in scope.facts if isinstance(f, Relation) and Density not in f.kinds)
    assumptions = scope.assumptions
    shared = assumptions.memo if assumptions.statements or assumptions.implied else scope.memo
    if (Bounds, facts) not in shared:
        shared[Bounds, facts] = Bounds.of(facts)
    return shared[Bounds, facts]


def at_most(low: Term, high: Term, scope: Scope) -> bool:
    """Whether the facts show that low ≤ high, of two integers."""
    if low == high:
        return True
    span = Span.of(low, high)
    return span is not None and bounds_of(scope).at_most(*span)


def free_of_all(term: Term, values: Iterable[Term], scope: Scope) -> bool:
    return all(free_of(term, value, scope) for value in values)


def free_of(term: Term, value: Term, scope: Scope) -> bool:
    """Whether the term is shown not to depend on a symbol, a member or a block."""
    if base_of(value) not in term.symbols:
        return True
    return isinstance(value, Indexed) and _avoids(bounds_of(scope), term, value)


@remembered
def _avoids(bounds: Bounds, term: Term, value: Indexed) -> bool:
    span = Span.of(value.first, value.last)
    inside = () if span is None else span.holding(_POINT)
    return not any(
        bounds.possible(*inside, *rows, choices=choices)
        for rows, choices in _uses(term, value.base, {}, (), ())
    )


def _uses(
    term: Term,
    base: Term,
    names: dict[str, Index],
    rows: tuple[Index, ...],
    choices: tuple[Either, ...],
    depth: int = 0,
) -> Iterator[tuple[tuple[Index, ...], tuple[Either, ...]]]:
    """For each use of a sequence, the conditions under which it is a free use of member `#`."""

    def located(part: Indexed | Counted) -> Span | None:
        span = Span.of(part.first, part.last)
        return None if span is None else span.at(names)

    if base not in term.symbols:
        return
    if isinstance(term, Named):
        yield from _uses(term.body, base, names, rows, choices, depth)
        return
    if base_of(term) == base:
        plain = isinstance(term, Indexed) and base not in term.first.symbols | term.last.symbols
        span = located(term) if isinstance(term, Indexed) and plain else None
        yield rows + (() if span is None else span.holding(_POINT)), choices
        return
    outer = inner = (names, rows, choices, depth)
    if isinstance(term, Binder):
        renamed = dict(names)
        for target in term.bound:
            if isinstance(target, Variable):
                renamed[target.name] = Index.named(f"#{depth} {target.name}")
            elif isinstance(target, Indexed) and target.base == base:
                settled = target.symbols.isdisjoint(term.bound)
                if settled and (span := located(target)) is not None:
                    choices += (span.missing(_POINT),)
        if isinstance(term, Counted) and (span := located(term)) is not None:
            rows += span.holding(renamed[term.index.name])
        inner = (renamed, rows, choices, depth + 1)
    for position, arg in enumerate(term.args):
        unbound = isinstance(term, Binder) and position in term.outer
        yield from _uses(arg, base, *(outer if unbound else inner))
