"""The small edits that undo common slips: a sign, a bracket, a condition, a symbol or a factor."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple, cast

from bayesteps import terms
from bayesteps.documents.evidence.parts import TWO, Parts, is_quantity
from bayesteps.errors import BayestepsError
from bayesteps.terms import (
    HALF,
    ONE,
    Call,
    Density,
    Indexed,
    Member,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Takes,
    Term,
    Times,
    Variable,
    plus,
    times,
)


class Edits(NamedTuple):
    """At `path`, `old` becomes `around(option)` for one of the options."""

    kind: str
    oddity: int  # how unlikely a slip it undoes
    path: terms.Path
    old: Term
    options: Sequence[Term]
    around: Callable[[Term], Term] | None = None


def edits(statement: Term, parts: Parts, kinds: Collection[str] | None = None) -> Iterator[Edits]:
    """The likeliest kinds first, and the right side before the left."""
    sides = (1,) if isinstance(statement, terms.Distributed) else (1, 0)
    spots = [spot for at in sides for spot in _spots(statement.args[at], statement, (at,))]
    for kind, oddity, edit in _KINDS:
        for path, node, parent in spots if kinds is None or kind in kinds else ():
            with suppress(BayestepsError):
                if options := [new for new in edit(node, parent, parts) if new != node]:
                    yield Edits(kind, oddity, path, node, options)
    for path, node, parent in spots if kinds is None or "factor" in kinds else ():
        if _is_whole_term(node, parent) and type(node) is not Minus:
            around = [terms.subterm(statement, path[:depth]) for depth in range(len(path))]
            yield from _insertions(path, node, around, parts)
        if parts.arrays and type(parent) is Times:  # the order matters
            yield Edits("factor", 4, path, node, parts.factors, lambda x, y=node: times(x, y))


def _spots(term: Term, parent: Term, path: terms.Path) -> Iterator[tuple[terms.Path, Term, Term]]:
    """The places at which any quantity could stand, each with what it is a part of."""
    if is_quantity(term):
        yield path, term, parent
    if not isinstance(term, Density | Indexed | Named | terms.Entropy | terms.Information):
        fixed = isinstance(term, terms.Binder | terms.Apply) + isinstance(term, terms.Derivative)
        if isinstance(term, terms.Counted | terms.Optimum):
            fixed = len(term.args) - 1
        for position, arg in list(enumerate(term.args))[fixed:]:
            if not isinstance(arg, terms.Statement):
                yield from _spots(arg, term, (*path, position))


def _is_whole_term(node: Term, parent: Term) -> bool:
    """Whether it is a side, a summand, a body, an exponent, or above or below a line."""
    if isinstance(parent, terms.Divergence):
        return False
    if isinstance(parent, terms.Binder):
        return node is parent.body or isinstance(parent, terms.Covariance)
    holders = (Plus, Minus, Over, terms.Statement, Call, terms.Law)
    root = isinstance(parent, Power) and parent.style == "root"
    return isinstance(parent, holders) or type(parent) is Power and (node is parent.args[1]) != root


def _signs(node: Term, parent: Term, _: Parts) -> Iterator[Term]:
    if isinstance(node, Minus):
        yield node.operand
    elif _is_whole_term(node, parent) and type(parent) is not Minus:
        signed = type(node) is Times and type(node.args[0]) is Minus
        yield from [Minus(node)] * (not signed)


def _brackets(node: Term, _parent: Term, parts: Parts) -> Iterator[Term]:
    if isinstance(node, Plus) and isinstance(last := node.args[-1], Times):
        yield times(plus(*node.args[:-1], times(*last.args[:-1])), last.args[-1])
    if isinstance(node, Plus) and isinstance(first := node.args[0], Times):
        yield times(first.args[0], plus(times(*first.args[1:]), *node.args[1:]))
    if isinstance(node, Times) and parts.arrays:
        for at, (first, second) in enumerate(pairwise(node.args)):
            yield times(*node.args[:at], second, first, *node.args[at + 2 :])
    if isinstance(node, Times) and len(node.args) == 2:
        yield plus(*node.args)
    if isinstance(node, Plus) and len(node.args) == 2:
        yield times(*node.args)
    if isinstance(node, Over) or isinstance(node, terms.Divergence) and type(node.body) is Density:
        yield node.with_args(*reversed(node.args))
    if isinstance(node, terms.Counted) and type(node) in (terms.Sum, terms.Product):
        yield (terms.Product if type(node) is terms.Sum else terms.Sum)(*node.args)


def _of_densities(change: Callable[[Density, Parts], Iterable[Density]]) -> Callable:
    """The edit of a density, and of the one that an average is under."""

    def edit(node: Term, _parent: Term, parts: Parts) -> Iterator[Term]:
        if isinstance(node, Density):
            yield from change(node, parts)
        elif type(node) is terms.Entropy and {*node.over} == {*node.body.find(Takes)}:
            changed = change(cast(Density, node.body), parts)
            yield from (node.with_args(d.of(d.arguments), d) for d in changed)
        elif isinstance(node, terms.Average):
            weights = [w for w in change(node.weight, parts) if w.targets == node.over]
            yield from (node.with_args(weight, *node.args[1:]) for weight in weights)

    return edit


@_of_densities
def _conditions(node: Density, parts: Parts) -> Iterator[Density]:
    targets, given = node.targets, node.given
    yield from (node.of(given[:k], targets + given[k:]) for k in range(1, len(given) + 1))
    yield from (node.of(targets, (*given, x)) for x in _absent(node, parts))


@_of_densities
def _extra_conditions(node: Density, _: Parts) -> Iterator[Density]:
    yield from (node.of(node.targets, _without(node.given, at)) for at in range(len(node.given)))


@_of_densities
def _bars(node: Density, _: Parts) -> Iterator[Density]:
    targets, given = node.targets, node.given
    yield from (node.of((*targets, x), _without(given, at)) for at, x in enumerate(given))
    for at, x in enumerate(targets if targets[1:] else ()):
        yield node.of(_without(targets, at), (x, *given))


@_of_densities
def _arguments(node: Density, parts: Parts) -> Iterator[Density]:
    arguments, bar = node.arguments, len(node.targets)
    for at, x in enumerate(arguments):
        others = _apart([*_reindexed(x, parts), *parts.arguments], _without(arguments, at))
        if isinstance(x, terms.Event | terms.Not):
            others.append(x.operand if isinstance(x, terms.Not) else terms.Not(x))
        elif isinstance(x, Takes) and type(x.value) is Number:
            others += [x.with_args(x.variable, n) for n in _neighbours(x.value)]
        for other in dict.fromkeys(others):
            changed = (*arguments[:at], other, *arguments[at + 1 :])
            yield node.of(changed[:bar], changed[bar:])
    heads = dict.fromkeys(d.head for d in parts.densities)
    yield from (Density.build(head, node.args) for head in heads)


@_of_densities
def _targets(node: Density, parts: Parts) -> Iterator[Density]:
    targets, given = node.targets, node.given
    yield from (node.of(_without(targets, at), given) for at in range(len(targets)) if targets[1:])
    yield from (node.of((*targets, x), given) for x in _absent(node, parts))


def _absent(density: Density, parts: Parts) -> list[Term]:
    return _apart(parts.arguments, density.arguments)


def _apart(options: Iterable[Term], arguments: Iterable[Term]) -> list[Term]:
    """Those that name none of the arguments' variables, as far as the ends of blocks show."""

    def ends(item: Term) -> set[object]:
        x = terms.subject(item)
        return {(x.base, x.first), (x.base, x.last)} if isinstance(x, Indexed) else {x}

    taken = set().union(*map(ends, arguments))
    return [option for option in options if taken.isdisjoint(ends(option))]


def _symbols(node: Term, parent: Term, parts: Parts) -> Iterator[Term]:
    yield from _reindexed(node, parts)
    if isinstance(node, Member) and node.index.symbols:
        yield from (other for other in parts.symbols if type(other) is not Variable)
    elif isinstance(node, Variable | Member | Named):
        yield from parts.symbols
    if isinstance(node, terms.Apply):
        for function in _reindexed(node.function, parts):
            yield node.with_args(function, *node.args[1:])
    if isinstance(node, terms.Total):
        others = [x for x in parts.arguments if type(x) is Takes and not x.style]
        for takes in (*_reindexed(node.takes, parts), *others):
            yield node.with_args(takes, node.body)
    if isinstance(node, Number) and 0 < node.value < 1 and Density in parts.statement.kinds:
        yield Number(1 - node.value, style=node.style)  # among mere numbers, that may be chance
    if isinstance(node, Number) and parent.style != "root":
        idle = (0, 1) if isinstance(parent, Times | Power) else (0,)  # it is struck out instead
        yield from (n for n in _neighbours(node) if n.head not in idle or parent.head == "=")
    if isinstance(node, Plus | Times):
        join, least = (plus, (ONE, Minus(ONE))) if isinstance(node, Plus) else (times, (TWO,))
        yield from (join(*_without(node.args, at)) for at, x in enumerate(node.args) if x in least)


def _neighbours(number: Term) -> list[Term]:
    n = number.head
    near = (n + 1, n - 1, 2 * n, n / 2) if n.denominator == 1 else ()
    return [Number(k) for k in near if k >= 0 and k.denominator == 1]


def _reindexed(node: Term, parts: Parts) -> Iterator[Term]:
    """With one index, or one limit, moved by one or swapped for another."""
    member = node.value if isinstance(node, Takes) else node
    if isinstance(node, Takes) and not isinstance(member, Indexed):
        member = node.variable
    if isinstance(member, Indexed | terms.Counted):
        for end, index in enumerate(member.args[1:3], 1):
            for new in dict.fromkeys(
                (*[terms.tidy_index(index + k) for k in (1, -1)], *parts.indices)
            ):
                if new != index:
                    yield _with_index(node, end, new)


def _with_index(node: Term, end: int, index: Term) -> Term:
    if isinstance(node, Takes):
        return node.map(lambda member: _with_index(member, end, index))
    if not isinstance(node, Indexed | terms.Counted) or end >= len(node.args):
        return node
    return node.with_args(*node.args[:end], index, *node.args[end + 1 :])


def _extra_factors(node: Term, parent: Term, _: Parts) -> Iterator[Term]:
    if isinstance(node, Times):
        yield from (times(*_without(node.args, at)) for at in range(len(node.args)))
    if isinstance(node, Times) and isinstance(node.args[0], Minus):
        yield Minus(times(*node.args[1:]))
    if isinstance(node, Power | Over) or node.head in ("log", "transpose") and node.args:
        yield node.args[0]
    if isinstance(parent, Over) and node is parent.numerator and type(node) is not Times:
        yield ONE


def _extra_summands(node: Term, _parent: Term, _: Parts) -> Iterator[Term]:
    if isinstance(node, Plus):
        yield from (plus(*_without(node.args, at)) for at in range(len(node.args)))


def _operators(node: Term, parent: Term, parts: Parts) -> Iterator[Term]:
    """A logarithm, a power or a sum that was left out."""
    if isinstance(node, Density):
        yield Call("log", node)
    if isinstance(node, Variable | Member | Named) and parts.arrays:
        yield from (Call("transpose", node), node**-1)
    raised = type(parent) is Power and node is parent.args[0]
    if isinstance(node, Variable | Member | Named | Plus | terms.Expectation) and not raised:
        yield from (node**k for k in (parts.exponents if type(parent) is Times else [TWO]))
    if isinstance(parent, terms.Law) or type(node) is Times and type(parent) is Over:
        yield from (Power(node, HALF, style="root"), ONE / node)
    if isinstance(parent, terms.Relation | Over) and Density in node.kinds:
        free = [x for x in parts.arguments if type(x) is Takes and x.value in node.symbols]
        yield from (terms.Total(x, node, style="sum") for x in free)


def _insertions(path: terms.Path, node: Term, around: list[Term], parts: Parts) -> Iterator[Edits]:
    """A factor or a summand that was left out."""
    insert = partial(Edits, "factor", 4, path, node)
    above, below = terms.fraction_parts(node)
    factors, parent = [x for x in parts.factors if x not in around], around[-1]
    if Density not in node.kinds and len(path) > 1 and not isinstance(parent, terms.Binder | Over):
        factors = [x for x in factors if Density not in x.kinds]
    if not isinstance(node, Over):  # a factor reads better above or below the line
        yield insert(
            [x for x in factors if x not in below],
            partial(times if parts.arrays else _scaled, node),
        )
        if not isinstance(parent, Over):
            above = (*above, *[x.args[0] for x in above if type(x) is Power])
            yield insert([x for x in factors if x not in above], partial(Over, node))
    inner = len(path) > 1 and Density not in node.kinds and type(node) is not Number
    if not isinstance(parent, Plus | Minus) and (type(node) is Plus or inner):
        yield insert(parts.summands, partial(plus, node))
        yield insert(parts.summands, lambda x: plus(node, Minus(x)))


def _scaled(node: Term, factor: Term) -> Term:
    """A number or a symbol goes in front."""
    if node in (ONE, factor):
        return factor if node == ONE else node**TWO
    return times(factor, node) if type(factor) in (Number, Variable) else times(node, factor)


def _without(items: tuple[Term, ...], at: int) -> tuple[Term, ...]:
    return items[:at] + items[at + 1 :]


_KINDS = (
    ("sign", 0, _signs),
    ("bracket", 3, _brackets),
    ("condition", 1, _conditions),
    ("condition", 6, _extra_conditions),
    ("symbol", 2, _arguments),
    ("symbol", 1, _symbols),
    ("factor", 1, _extra_factors),
    ("factor", 3, _extra_summands),
    ("factor", 4, _operators),
    ("factor", 5, _targets),
    ("condition", 6, _bars),
)
