"""Runs written with dots."""

from collections.abc import Callable, Sequence

from bayesteps.reading.grammar.syntax import Node
from bayesteps.reading.meaning.reader import Reader
from bayesteps.reading.opaque import Unmodelled
from bayesteps.terms import (
    INFINITY,
    ONE,
    ZERO,
    Block,
    Density,
    Group,
    Indexed,
    Member,
    Minus,
    Number,
    Power,
    Takes,
    Term,
    Variable,
    affine,
    fresh,
    substitute,
    tidy_index,
)

Run = Callable[[Variable, Term, Term, Term], Term]
_NO_PATTERN = "the terms beside these dots show no pattern"


def with_dots(
    reader: Reader,
    nodes: Sequence[Node],
    read: Callable[[Node], list[Term]],
    run: Run,
    series: bool = False,
) -> list[Term]:
    """Read the nodes, and put run(i, first, last, term) in the place of a_1, a_2, …, a_n.

    In a sum or a product, which is a `series`, the run may be endless, and be of any integer.
    """
    terms: list[Term] = []
    dots: Node | None = None
    for node in nodes:
        if node.kind == "…":
            dots = node
            continue
        if dots is None:
            terms += read(node)
        else:
            after, *rest = read(node)
            whole, dots = run(*_run(reader, terms, after, dots, series)), None
            terms += [whole, *rest]
    if dots is None:
        return terms
    if not series or len(terms) < 2:
        raise reader.beyond("a last term should follow these dots", dots)
    second = terms[-2]
    index, first, last, body = _run(reader, terms, terms.pop(), dots, series)
    if not _same(second, substitute(body, {index: last - 1})):
        raise reader.beyond("dots are read only in steps of one", dots)
    return [*terms, run(index, first, INFINITY, body)]


def _run(
    reader: Reader, terms: list[Term], after: Term, dots: Node, series: bool
) -> tuple[Variable, Term, Term, Term]:
    """The run that ends in that term. Those that begin it are taken off the list."""
    if not terms:
        raise reader.beyond(_NO_PATTERN, dots)
    before = _blocked(terms.pop()) if Block in after.kinds else terms.pop()
    index = fresh(Variable("i"), Group(before, after, *reader.bound).symbols)
    limits: list[Term] = []
    sure = True  # only an index is taken to rise by one without a third term to show it

    def general(left: Term, right: Term, is_index: bool = False) -> Term:
        nonlocal sure
        if left == right:
            return right
        if is_index or series and affine(left) is not None and affine(right) is not None:
            limits.extend([] if limits else [left, right])
            sure &= is_index
            return tidy_index(index + right + Minus(limits[1]))
        if isinstance(left, Member) and isinstance(right, Block):
            left, right = Block(left.base, left.index, left.index), right.with_style("")
        if isinstance(right, Power) and not isinstance(left, Power):
            left = Power(left, ONE)
        if type(left) is not type(right) or len(left.args) != len(right.args):
            return right
        indices = [isinstance(right, Indexed) and at > 0 for at in range(len(right.args))]
        return right.with_args(*map(general, left.args, right.args, indices))

    body = general(before, after)
    if not limits or not _same(before, substitute(body, {index: limits[0]})):
        raise reader.beyond(_NO_PATTERN, dots)
    first, last = limits
    step = -1 if _is_negative(last - first) else 1
    while terms and _same(terms[-1], substitute(body, {index: first - step})):
        first, sure = tidy_index(first - step), True
        terms.pop()
    if terms and _same(terms[-1], substitute(body, {index: first - 2 * step})):
        raise reader.beyond("dots are read only in steps of one", dots)
    slopes = [c for symbol, c in (affine(last - first) or {}).items() if symbol is not None]
    if not (sure or first == ONE and not terms and slopes == [1]):
        raise reader.beyond(_NO_PATTERN, dots)
    return (index, first, last, body) if step > 0 else (index, last, first, body)


def as_block(index: Variable, first: Term, last: Term, body: Term) -> Term:
    """x_1, …, x_n as one block, and likewise X_1 = x_1, …, X_n = x_n."""
    if isinstance(body, Member) and body.index == index:
        return Block(body.base, first, last, style="dots")
    if isinstance(body, Takes):
        return body.with_args(*[as_block(index, first, last, arg) for arg in body.args])
    raise Unmodelled("dots in a list should stand between members of one sequence", "", 0)


def _blocked(term: Term) -> Term:
    """p(x_3 | x_1, x_2) as p(x_3 | x_{1:2}), which can be compared with the last of its run."""
    if not isinstance(term, Density) or len(term.given) < 2:
        return term.map(_blocked)
    count, index = len(term.given), Variable("?")
    body = term.given[0].find(Member)
    pattern = substitute(term.given[0], {member: Member(member.base, index) for member in body})
    if {*term.given} != {substitute(pattern, {index: Number(k + 1)}) for k in range(count)}:
        return term
    if not isinstance(pattern.args[-1] if isinstance(pattern, Takes) else pattern, Member):
        return term
    return term.of(term.targets, [as_block(index, ONE, Number(count), pattern).with_style("")])


def _is_negative(difference: Term) -> bool:
    """Whether the difference is negative once its symbols are large."""
    form = affine(difference) or {}
    slopes = [c for symbol, c in form.items() if symbol is not None and c]
    return max(slopes) < 0 if slopes else form.get(None, 0) < 0


def _same(left: Term, right: Term) -> bool:
    def plain(term: Term) -> Term:
        term = tidy_index(term.map(plain))
        if isinstance(term, Power) and term.exponent in (ZERO, ONE):
            return term.base if term.exponent == ONE else Number(1)
        single = isinstance(term, Block) and term.first == term.last
        return Member(*term.args[:2]) if single else term

    return plain(_blocked(left)) == plain(_blocked(right))
