"""Blocks and ranges of symbolic length. Any of them may be empty."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from bayesteps.algebra import is_integer
from bayesteps.assumptions import Scope, at_most, free_of
from bayesteps.assumptions.indices import Bounds, Index, Span, bounds_of
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.independence.blocks import among, run_of
from bayesteps.kernel.abstract.densities import require_defined
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    ONE,
    ZERO,
    Abbreviation,
    Binder,
    Density,
    ForEach,
    Indexed,
    Member,
    Message,
    Optimum,
    Plus,
    Product,
    Sum,
    Term,
    Times,
    Total,
    base_of,
    equal,
    substitute,
    tidy_index,
)


@primitive
def regrouping(statement: Term, scope: Scope) -> None:
    """The sides differ in how members are put into blocks: p(x_{1:t}) = p(x_{1:t-1}, x_t).

    That goes for the arguments of densities, and for what is summed over.
    """
    left, right = sides(statement)
    require(_regroups(left, right, scope), "{0} and {1} name different members", left, right)


def _regroups(one: Term, other: Term, scope: Scope) -> bool:
    if one == other:
        return True
    if isinstance(one, Total) or isinstance(other, Total):
        (these, body), (those, other_body) = _totals(one), _totals(other)
        over = [[total.takes for total in totals] for totals in (these, those)]
        apart = all(_are_apart(items, bounds_of(scope)) for items in over)
        if over[0] != over[1] and not (apart and _same_members(over[0], over[1], scope)):
            return False
        return _regroups(body, other_body, reduce(Scope.under, these + those, scope))
    if isinstance(one, Abbreviation) and isinstance(other, Abbreviation):
        return _regroups(one.meaning, other.meaning, scope)
    if (type(one), one.head, len(one.args)) != (type(other), other.head, len(other.args)):
        return False
    pairs = list(zip(one.args, other.args, strict=True))
    if isinstance(one, Density):
        return all(_same_members(a.args, b.args, scope) for a, b in pairs)
    if isinstance(one, Binder):
        return one.args[:-1] == other.args[:-1] and _regroups(*pairs[-1], scope.under(one))
    return all(_regroups(a, b, scope) for a, b in pairs)


def _totals(term: Term) -> tuple[list[Total], Term]:
    found: list[Total] = []
    while isinstance(term, Total):
        found.append(term)
        term = term.body
    return found, term


def _are_apart(items: Sequence[Term], bounds: Bounds) -> bool:
    """Whether sums over these may be taken in any order, each binding values of its own."""
    values = {base_of(item.args[1]) for item in items}
    indices = [index for item in items for part in item.args for index in part.args[1:]]
    if any(not values.isdisjoint(index.symbols) for index in indices):
        return False
    for one, other in combinations(items, 2):
        if base_of(one.args[1]) == base_of(other.args[1]):
            a, b = run_of(one), run_of(other)
            if a is None or b is None or not bounds.disjoint(a.span, b.span):
                return False
    return True


def _same_members(these: Sequence[Term], those: Sequence[Term], scope: Scope) -> bool:
    return among(these, those, scope) and among(those, these, scope)


@primitive
def vacuous(statement: Term, scope: Scope) -> None:
    """A density of no members is 1, where it is defined."""
    density, result = sides(statement)
    if not (isinstance(density, Density) and result == ONE):
        raise Refusal(Message("{0} does not set a density to 1", statement))
    require(among(density.targets, (), scope), "{0} may have members", density)
    require_defined(density, scope)


def _ranged(term: Term, scope: Scope) -> tuple[Sum | Product, type[Term], Term]:
    """A finite sum or product, with its operation and that operation's unit."""
    if not isinstance(term, Sum | Product):
        raise Refusal(Message("{0} is not a sum or a product over a range", term))
    whole = Span.of(term.first, term.last) and all(is_integer(end, scope) for end in term.args[1:3])
    require(whole, "the limits of {0} may not be whole numbers", term)
    return (term, Plus, ZERO) if isinstance(term, Sum) else (term, Times, ONE)


def _require_order(whole: Sum | Product, step: int, scope: Scope) -> None:
    """A product of matrices may not be read from its other end."""
    commutes = step == 1 or isinstance(whole, Sum) or scope.shapes.of(whole) == SCALAR
    require(commutes, "{0} is a matrix", whole)


def term_at(body: Term, index: Term, value: Term) -> Term:
    return substitute(body, {index: tidy_index(value)})


@primitive
def splitting(statement: Term, scope: Scope, *stops: Term) -> None:
    """A range in consecutive parts, which end at the `stops` and at its own end.

    A part is a shorter range, or its one term if its limits are the same. An empty range is 0 or 1.
    """
    left, right = sides(statement)
    whole, operation, unit = _ranged(left, scope)
    index, first, last, body = whole.args
    if right == unit and not stops:
        require(at_most(last + 1, first, scope), "{0} may have terms", whole)
        return
    parts: list[Term] = []
    for stop in map(tidy_index, (*stops, last)):
        require(at_most(first - 1, stop, scope), "{0} may leave the range of {1}", stop, whole)
        single = first == stop
        parts.append(
            term_at(body, index, stop) if single else whole.with_args(index, first, stop, body)
        )
        first = tidy_index(stop + 1)
    require(right == (operation(*parts) if stops else parts[0]), "{0} are not its parts", right)


@primitive
def reindexing(statement: Term, scope: Scope, old: Term) -> None:
    """The same terms under a new index, of which the `old` one is a shift or a reflection."""
    one, other = (_ranged(side, scope)[0] for side in sides(statement))
    index, name = Index.of(old), other.index.name
    if index is None or abs(index.slope(name)) != 1 or type(one) is not type(other):
        raise Refusal(Message("{0} does not shift or reflect {1}", old, other.index))
    ends = [Index.of(term_at(old, other.index, end)) for end in other.args[1:3]]
    require(ends[:: index.slope(name)] == [*map(Index.of, one.args[1:3])], "the limits differ")
    _require_order(one, index.slope(name), scope)
    captured = other.index != one.index and other.index in one.body.symbols
    same = not captured and other.body == term_at(one.body, one.index, old)
    require(same, "{0} and {1} have different terms", one, other)


def telescoped(running: Term, whole: Sum | Product, step: int) -> tuple[ForEach, Term]:
    """The step F(i) = F(i - 1) g(i) for each i, and what follows: F(n) = F(0) ∏ g(i).

    `running` is F(i). A `step` of -1 runs down the range, from F(i) = F(i + 1) g(i).
    """
    index, first, last, body = whole.args
    operation = Plus if isinstance(whole, Sum) else Times
    start, end = (first, last)[::step]
    each = equal(running, operation(term_at(running, index, index - step), body))
    total = operation(term_at(running, index, start - step), whole)
    return ForEach(index, first, last, each), equal(term_at(running, index, end), total)


@primitive
def telescoping(statement: Term, scope: Scope, premise: Fact) -> None:
    """Induction along a range. It divides by nothing, so terms may be zero."""
    steps, right = premise.under(scope), sides(statement)[1]
    if not (isinstance(steps, ForEach) and right.args):
        raise Refusal(Message("{0} is not a step for each index", steps))
    whole = _ranged(right.args[-1], scope)[0]
    require(at_most(whole.first - 1, whole.last, scope), "{0} may have a negative length", whole)
    running = sides(steps.body)[0]
    ways = [step for step in (1, -1) if telescoped(running, whole, step) == (steps, statement)]
    require(ways, "{0} does not follow from {1}", statement, steps)
    _require_order(whole, ways[0], scope)


def distributed(total: Term) -> Term | None:
    """∏_i Σ_{z_i} f for Σ_{z_{1:n}} ∏_i f, whether or not they are equal."""
    if not (isinstance(total, Total) and isinstance(whole := total.body, Product)):
        return None
    takes, (index, first, last, body) = total.takes, whole.args
    blocks = all(part.args[1:] == (first, last) for part in takes.args)
    if not blocks or index in takes.symbols:
        return None
    member = takes.map(lambda block: Member(block.args[0], index))
    return whole.with_args(index, first, last, total.with_args(member, body))


@primitive
def distribution(statement: Term, scope: Scope) -> None:
    """Σ_{z_{1:n}} ∏_i f_i = ∏_i Σ_{z_i} f_i, where f_i depends on no other member than z_i."""
    total, result = sides(statement)
    require(result == distributed(total), "{0} does not distribute to {1}", total, result)
    whole, block = _ranged(result, scope)[0], total.args[0].args[1]
    index, first, last, each = whole.args
    others = [
        block.with_args(block.args[0], *ends) for ends in ((first, index - 1), (index + 1, last))
    ]
    alone = all(free_of(each.args[1], other, scope.under(whole)) for other in others)
    require(alone, "{0} depends on other members of {1}", each.args[1], block)


@primitive
def dichotomy(statement: Term, scope: Scope, test: Term, above: Fact, below: Fact) -> None:
    """What holds where an index is at least some limit, and also where it is less."""
    index, limit = sides(test, "≥")
    require(Span.of(index, limit), "{0} does not compare indices", test)
    shown = above.under(scope.given(test)), below.under(scope.given(index < limit))
    require(shown == (statement, statement), "the two cases do not both show {0}", statement)


def as_one_maximum(term: Term, scope: Scope) -> tuple[list[Term], list[Term]] | None:
    """A product of densities and of their maxima, as what is maximized over and the densities."""
    if isinstance(term, Density):
        return [], [term]
    if isinstance(term, Optimum) and term.head == "max" and not term.constraints:
        inner = as_one_maximum(term.body, scope)
        return inner and ([*term.over, *inner[0]], inner[1])
    over, densities = list[Term](), list[Term]()
    for at, factor in enumerate(term.args) if isinstance(term, Times) else ():
        found, beside = as_one_maximum(factor, scope), term.args[:at] + term.args[at + 1 :]
        if found is None or not all(free_of(f, t.args[1], scope) for f in beside for t in found[0]):
            return None
        over, densities = over + found[0], densities + found[1]
    return (over, densities) if densities else None


@primitive
def maxima(statement: Term, scope: Scope) -> None:
    """max_{a, b} f(a) g(a, b) = max_a f(a) max_b g(a, b), since densities are never negative."""
    one, other = (as_one_maximum(side, scope) for side in sides(statement))
    if one is None or other is None:
        raise Refusal(Message("{0} is not about maxima of products of densities", statement))
    indices = [i for node in statement.walk() if isinstance(node, Indexed) for i in node.args[1:]]
    fixed = all(takes.args[1] not in index.symbols for takes in one[0] for index in indices)
    apart = fixed and all(_are_apart(over, bounds_of(scope)) for over, _ in (one, other))
    same = _same_members(one[0], other[0], scope) and Counter(one[1]) == Counter(other[1])
    require(apart and same, "the sides of {0} differ in more than where they maximize", statement)
