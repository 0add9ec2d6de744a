"""Whether two terms are equal: by their forms, and failing that, case by case."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from bayesteps.algebra.arrays.blocks import grid, lined_up
from bayesteps.algebra.arrays.words import Rewriting, combined, scaled
from bayesteps.algebra.forms import (
    NOUGHT,
    UNIT,
    Atom,
    Exponent,
    Form,
    Unsupported,
    as_exponent,
    gathered,
    merged,
)
from bayesteps.algebra.rational import expanded, together, written
from bayesteps.algebra.samples import differ
from bayesteps.algebra.sign import NONNEGATIVE, NONZERO, POSITIVE
from bayesteps.algebra.sums import count, regrouped
from bayesteps.terms import (
    EULER,
    HALF,
    OPPOSITE,
    ZERO,
    Call,
    Group,
    Matrix,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Total,
    plus,
    substitute,
    times,
    unfolded,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

MAX_CASES = 60
MAX_PEELED = 200  # terms taken out of one sum or product


def same(left: Term, right: Term, context: Context) -> bool:
    if left == right:
        return True
    if isinstance(left, Group) and isinstance(right, Group):
        pairs = zip(left.args, right.args, strict=False)
        return len(left.args) == len(right.args) and all(same(a, b, context) for a, b in pairs)
    try:
        if not context.scope.shapes:
            return _same(left, right, context, iter(range(MAX_CASES)))
        if Matrix in left.kinds | right.kinds and _same_blocks(left, right, context):
            return True
        return any(_same_arrays(left, right, way) for way in _rewritings(left, right, context))
    except Unsupported:
        return False


def _same_blocks(left: Term, right: Term, context: Context) -> bool:
    with suppress(Unsupported):
        one, other = grid(left, context), grid(right, context)
        if len(one) * len(one[0]) > 1 and (right == ZERO or lined_up(one, other, context)):
            cells = [cell for row in one for cell in row]
            others = [cell for row in other for cell in row] * (len(cells) if right == ZERO else 1)
            return all(same(a, b, context) for a, b in zip(cells, others, strict=True))
    return False


def _same_arrays(left: Term, right: Term, context: Context) -> bool:
    budget = iter(range(MAX_CASES))
    if context.is_scalar(left) and context.is_scalar(right):
        return _same(left, right, context, budget)
    words = context.words(Plus(left, right if right == ZERO else Minus(right)))
    words = context.rewriting.applied(words) if context.rewriting else words
    return all(_same(written(c, context), ZERO, context, budget) for c in words.values())


def _rewritings(left: Term, right: Term, context: Context) -> Iterator[Context]:
    """The context, and then with more and more of what follows from the inverses in the terms."""
    yield context
    nodes = dict.fromkeys(node for side in (left, right) for node in unfolded(side).walk())
    arrays = [node for node in nodes if isinstance(node, Power) and not context.is_scalar(node)]
    ways = [context.words(way) for node in arrays for way in (node, Call("transpose", node))]
    zeros, needed = list(context.known.vanishing), bool(context.known.vanishing)
    for letter in dict.fromkeys(letter for words in ways for word in words for letter in word):
        if letter.undoes is not None:
            needed |= [len(word) for word in letter.undoes] != [1]
            for product in (
                scaled(letter.undoes, UNIT, left=(letter,)),
                scaled(letter.undoes, UNIT, right=(letter,)),
            ):
                zeros.append(combined([*product, ((), -UNIT)], context))
    rewriting = Rewriting(zeros if needed else [], context)
    if any(node.head == "det" for node in nodes):
        yield context.rewritten(rewriting)
    if needed:
        for _ in rewriting.stages():
            yield context.rewritten(rewriting)


def _same(left: Term, right: Term, context: Context, budget: Iterator[int]) -> bool:
    if next(budget, None) is None:
        return False
    factored = all(isinstance(s, Times | Over | Power) and Plus in s.kinds for s in (left, right))
    if factored and context.factored(left) == context.factored(right):
        return True
    difference = context.normal(left) - context.normal(right)
    if not difference or _same_unless_both_vanish(difference, context):
        return True
    common, rest = together(_with_one_spelling(difference, context), context)
    if not rest or not common:
        return True
    if differ(left, right, context.scope):
        return False
    if _vanishes_under_one_sum(rest, context, budget):
        return True
    residue = written(common * rest, context)
    if (peeled := _peeled(residue, context)) is not None:
        return _same(peeled, ZERO, context, budget)
    if (plain := _in_fewer_functions(residue)) is not residue:
        return _same(plain, ZERO, context, budget)
    cases = [context.given(case) for case in next(_doubts(residue, context), ())]
    if not cases or any(differ(left, right, case.scope) for case in cases):
        return False
    return all(_same(left, right, case, budget) for case in cases)


def _same_unless_both_vanish(difference: Form, context: Context) -> bool:
    """Two monomials that differ only in guards are equal if they are zero together."""
    if len(difference) != 2 or sum(difference.values()):
        return False
    one, other = difference
    if [power for power in one if power[1]] != [power for power in other if power[1]]:
        return False
    for own, guards in ((one, other), (other, one)):
        inside = context.given(*[Relation("≠", atom.term, ZERO) for atom, _ in own])
        if not all(inside.shows(Form({((atom, 1),): 1}), NONZERO) for atom, _ in guards):
            return False
    return True


def _with_one_spelling(form: Form, context: Context) -> Form:
    """Equal exponents can differ as forms when they have denominators."""
    seen: dict[Atom, list[Form]] = {}

    def spelled(atom: Atom, e: Exponent) -> Exponent:
        if not isinstance(e, Form):
            return e
        for other in seen.setdefault(atom, [Form()]):
            gap = e - other
            if any(a.inner is not None for a in gap.atoms()):
                common, rest = together(gap, context)
                if len(rest) < 2 and (gap := common * rest).is_number:
                    return as_exponent(other + gap)
        seen[atom].append(e)
        return e

    if not any(isinstance(e, Form) for _, e in form.powers()):
        return form
    items = ((merged([tuple((a, spelled(a, e)) for a, e in m)]), c) for m, c in form.items())
    return expanded(gathered(items), context)


def _vanishes_under_one_sum(form: Form, context: Context, budget: Iterator[int]) -> bool:
    """Sums of different terms can cancel, as those of 1/(1 + x) and x/(1 + x) and 1 do."""
    sums = [atom.term for atom in form.atoms() if isinstance(atom.term, Total | Sum)]
    if all(term.kinds.isdisjoint([Plus, Over, Call, Power]) for term in sums):
        return False
    for binder, body, rest in regrouped(form, context):
        inner = context.under(binder)
        if _same(written(body, inner), ZERO, inner, budget):
            return not rest or _same(written(rest, context), ZERO, context, budget)
        size = count(binder, context) if rest and context.is_finite(binder) else NOUGHT
        shared = written(body * size + rest, inner)
        if context.shows(size, POSITIVE) and _same(shared, ZERO, inner, budget):
            return True
    return False


def _in_fewer_functions(term: Term) -> Term:
    if Call not in term.kinds:
        return term
    match term := term.map(_in_fewer_functions) if _is_arithmetic(term) else term:
        case Call("erf", (x,)):
            return 2 * Call("Phi", Power(2, HALF) * x) - 1
        case Call("tanh", (x,)):
            return 1 - 2 / (Power(EULER, 2 * x) + 1)
        case Call("tan", (x,)):
            return Call("sin", x) / Call("cos", x)
        case Power(Call("sin", (x,)) as sine, Number(k)) if k.denominator == 1 and k > 1:
            return sine ** (k % 2) * (1 - Call("cos", x) ** 2) ** (k // 2)
    return term


def _is_arithmetic(term: Term) -> bool:
    return isinstance(term, (Plus, Minus, Times, Over, Power, Call))


def _peeled(term: Term, context: Context) -> Term | None:
    """The term with its ranges cut down to what they share, and short ones written out."""
    ranges = [node for node in _outermost(term) if context.is_finite(node)]
    limits = {node: (context.normal(node.first), context.normal(node.last)) for node in ranges}
    limits = {node: ends for node, ends in limits.items() if all(map(context.is_integer, ends))}
    values: dict[Term, Term] = {}
    for node, (first, last) in limits.items():
        near = [
            (a, b) for a, b in limits.values() if (a - first).is_number and (b - last).is_number
        ]
        low = first + max((a - first).constant for a, _ in near)
        high = last + min((b - last).constant for _, b in near)
        if (last - first).is_number:
            low, high = last + 1, last
        before, after = (low - first).constant, (last - high).constant
        if not (0 < before + after <= MAX_PEELED and context.shows(high - low + 1, NONNEGATIVE)):
            continue
        points = [first + k for k in range(int(before))] + [last - k for k in range(int(after))]
        parts = [substitute(node.body, {node.index: written(p, context)}) for p in points]
        ends = [written(end, context) for end in (low, high)]
        parts.append(node.with_args(node.index, *ends, node.body))
        values[node] = (plus if isinstance(node, Sum) else times)(
            *parts[: len(parts) - (low == high + 1)]
        )
    return _put(term, values) if values else None


def _outermost(term: Term) -> Iterator[Sum | Product]:
    if isinstance(term, Sum | Product):
        yield term
    elif _is_arithmetic(term) and not term.kinds.isdisjoint((Sum, Product)):
        for arg in term.args:
            yield from _outermost(arg)


def _put(term: Term, values: dict[Term, Term]) -> Term:
    if _is_arithmetic(term):
        return term.map(lambda arg: _put(arg, values))
    return values.get(term, term)


def _doubts(term: Term, context: Context) -> Iterator[tuple[Term, ...]]:
    """Sets of cases, one of which always holds, that would settle a part of the term."""
    for node in dict.fromkeys(term.walk()):
        if node.symbols <= term.symbols:
            for test in _tests(node, context):
                opposite = Relation(OPPOSITE[test.head], *test.args)
                if not (context.holds(test) or context.holds(opposite)):
                    yield test, opposite
    for atom, values in context.known.listed.items():
        if atom.term in term.walk() and atom not in context.solved and len(values) <= 4:
            yield tuple(Relation("=", atom.term, value) for value in values)


def _tests(node: Term, context: Context) -> Iterator[Relation]:
    """The general case comes first, so that a false identity fails soon."""
    match node:
        case Over(_, below):
            yield Relation("≠", below, ZERO)
        case Power(base, e) if base == ZERO:
            yield Relation("≠", e, ZERO)
        case Power(base, e) if not (isinstance(e, Number) and e.value.denominator == 1):
            yield Relation("≠", base, ZERO)
        case Call("abs", (x,)):
            yield x >= ZERO
        case Call("max" | "min", (a, b, *_)):
            yield a >= b
        case Call("indicator", (Relation(head, a, b),)) if head in OPPOSITE:
            yield Relation(head, a, b)
