"""The forms of sums, integrals and indexed products.

Sums and integrals are linear. Like the definitions that use them, this takes a sum over all values
of a variable to converge absolutely.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from bayesteps.algebra.forms import (
    UNIT,
    Atom,
    Form,
    Monomial,
    as_exponent,
    as_form,
    is_natural,
    of_atom,
    product,
    total,
)
from bayesteps.algebra.functions import canonical
from bayesteps.algebra.keys import is_endless
from bayesteps.algebra.normal import exponential, log_of_atom, power
from bayesteps.algebra.rational import expanded, magnitude, operand, reduced, written, written_power
from bayesteps.algebra.sign import NEGATIVE, NONNEGATIVE, POSITIVE
from bayesteps.terms import (
    INFINITY,
    ONE,
    Binder,
    Call,
    Counted,
    Extreme,
    Integral,
    Power,
    Product,
    Ranged,
    Relation,
    Space,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    as_term,
    fresh,
    substitute,
    times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

Linear = Total | Sum | Integral


def bound_form(binder: Binder, context: Context) -> Form:
    if isinstance(binder, Ranged):
        index, first, last, body = binder.args
        binder = _with(binder, index, canonical(first, context), canonical(last, context), body)
    if not isinstance(binder, Linear | Product | Extreme):
        return context.atom(binder)
    inner = context.under(binder)
    if isinstance(binder, Linear):
        return summed(binder, inner.normal(binder.body), context)
    if isinstance(binder, Product) and context.is_finite(binder):
        return expanded(_multiplied(binder, inner.factored(binder.body), context), context)
    if isinstance(binder, Extreme) and context.is_finite(binder):
        return _of_extreme(binder, inner.normal(binder.body), context)
    return context.atom(with_body(binder, canonical(binder.body, inner)))


def _of_extreme(binder: Extreme, body: Form, context: Context) -> Form:
    """max (a + b f_i) is a + b max f_i, or with min if b is negative."""
    parts = {m: split(m, lambda term: context.is_free(term, binder)) for m in body}
    varying = [m for m, (_, bound) in parts.items() if bound != UNIT]
    shift, scale = Form(), UNIT
    if is_inhabited(binder, context):
        shift = Form({m: c for m, c in body.items() if m not in varying})
        if not (body := body - shift):
            return shift
        free, bound = parts[varying[0]]
        if len(body) == 1 and (sign := context.sign(free * body[varying[0]])) in (
            POSITIVE,
            NEGATIVE,
        ):
            head = binder.head if sign == POSITIVE else "min" if binder.head == "max" else "max"
            binder, scale, body = Extreme(head, *binder.args), free * body[varying[0]], bound
    inner = context.under(binder)
    whole = with_body(binder, written(reduced(body, inner), inner))
    context.meet(whole)
    return expanded(shift + scale * context.atom(whole), context)


def is_inhabited(binder: Counted, context: Context) -> bool:
    ends = [end for end in (binder.first, binder.last) if INFINITY not in (end, *end.args)]
    whole = any(context.is_integer(context.normal(end)) for end in ends)
    return whole and context.holds(binder.first <= binder.last)


def _with(binder: Binder, *args: Term) -> Binder:
    return binder.build(binder.head, args, binder.style)


def with_body(binder: Binder, body: Term) -> Binder:
    return _with(binder, *binder.args[:-1], body)


def split(monomial: Monomial, is_free: Callable[[Term], bool]) -> tuple[Form, Form]:
    """The factors that are free of something, and the others."""

    def all_free(monomial: Monomial) -> bool:
        return all(
            is_free(atom.term) and (not isinstance(e, Form) or all(map(all_free, e)))
            for atom, e in monomial
        )

    free, bound = [], []
    for atom, e in monomial:
        if all_free(((atom, e),)):
            free.append((atom, e))
        elif isinstance(e, Form) and is_free(atom.term):
            fixed = Form({m: c for m, c in e.items() if all_free(m)})
            free += [(atom, as_exponent(fixed))] if fixed else []
            bound.append((atom, e - fixed))
        else:
            bound.append((atom, e))
    return Form({tuple(free): 1}), Form({tuple(bound): 1})


def summed(binder: Binder, body: Form, context: Context) -> Form:
    """The sum or integral of a form, in place of the binder's own body."""
    parts = []
    for monomial, c in body.items():
        free, bound = split(monomial, lambda term: context.is_free(term, binder))
        parts.append(free * _of_monomial(binder, bound, context) * c)
    return expanded(total(parts), context)


def _of_monomial(binder: Binder, bound: Form, context: Context) -> Form:
    inner = context.under(binder)
    if isinstance(binder, Ranged):
        for method in (_of_power, _sifted, _by_category):
            if (value := method(binder, bound, context)) is not None:
                return value
    if (value := context.summed_trace(binder, bound)) is not None:
        return value
    factors = [written_power(atom, e, inner) for atom, e in bound.powers()]
    return context.atom(with_body(binder, nested(factors, inner)))


def _of_power(binder: Ranged, bound: Form, context: Context) -> Form | None:
    """The sum or integral of a small power of the index, such as 1."""
    match bound.single[0]:
        case ():
            degree = 0
        case ((atom, int(degree)),) if atom.term == binder.index and 0 < degree <= 12:
            pass
        case _:
            return None
    if is_endless(binder):
        return None
    first, last = context.normal(binder.first), context.normal(binder.last)
    if isinstance(binder, Integral):
        return (last ** (degree + 1) - first ** (degree + 1)) * Fraction(1, degree + 1)
    if not (context.is_integer(first) and context.is_integer(last)):
        return None
    if not context.shows(last - first + 1, NONNEGATIVE):
        return Form() if context.shows(first - last, POSITIVE) else None
    sums: list[Form] = []
    for k in range(1, degree + 2):  # the sum of (i + 1)^k - i^k telescopes
        lower = total(form * comb(k, j) for j, form in enumerate(sums))
        sums.append(((last + 1) ** k - first**k - lower) * Fraction(1, k))
    return sums[-1]


def _sifted(binder: Ranged, bound: Form, context: Context) -> Form | None:
    """The sum over i of 1[i = j] f(i) is f(j), if j is in the range."""
    index, first, last, _ = binder.args
    for atom in bound.atoms() if isinstance(binder, Sum) else ():
        test = operand(atom, "indicator")
        if isinstance(test, Relation) and test.head == "=" and index in test.args:
            point = test.right if test.left == index else test.left
            inside = Relation("∈", point, Space("integers")) & (first <= point) & (point <= last)
            if index not in point.symbols and context.holds(inside):
                body = written(bound, context.under(binder))
                return context.normal(substitute(body, {index: point}))
    return None


def _by_category(binder: Ranged, bound: Form, context: Context) -> Form | None:
    """Σ_j f(j) Σ_i 1[x_i = j] is Σ_i f(x_i), if each x_i is in the range of j."""
    powers, index = bound.single[0], binder.index
    for atom, e in powers if isinstance(binder, Sum) else ():
        tally = atom.term
        if e == 1 and isinstance(tally, Sum) and tally.body.head == "indicator":
            rest = written(
                Form({tuple(p for p in powers if p[0] != atom): 1}), context.under(binder)
            )
            apart = tally.index not in binder.symbols | rest.symbols | {index}
            if apart and index not in (tally.first + tally.last).symbols and not is_endless(tally):
                inner = context.under(tally)
                body = inner.under(binder).normal(rest * tally.body)
                if (
                    len(body) == 1
                    and body.single[1] == 1
                    and (value := _sifted(binder, body, inner))
                ):
                    return summed(tally, value, context)
    return None


def nested(factors: list[Term], context: Context) -> Term:
    """The product, with its sums on the outside, so that their order can be ignored."""
    for at, factor in enumerate(factors):
        if isinstance(factor, Linear):
            others = factors[:at] + factors[at + 1 :]
            inner = renamed(factor, frozenset().union(*[other.symbols for other in others]))
            if all(context.is_free(other, inner) for other in others):
                own = inner.body.args if isinstance(inner.body, Times) else (inner.body,)
                joined = others + [part for part in own if part != ONE]
                return with_body(
                    inner, nested(joined, context.under(inner)) if others else inner.body
                )
    return times(*factors)


def renamed(binder: Binder, taken: frozenset[Variable]) -> Binder:
    """The binder, with a new symbol if its own is taken."""
    (old,) = binder.bound
    if not isinstance(old, Variable) or old not in taken:
        return binder
    new = fresh(old, taken | {node for node in binder.walk() if isinstance(node, Variable)})
    head = binder.takes.with_args(binder.takes.variable, new) if isinstance(binder, Total) else new
    return _with(binder, head, *binder.args[1:-1], substitute(binder.body, {old: new}))


def count(binder: Binder, context: Context) -> Form:
    """How many terms the range has."""
    return summed(Sum(*binder.args), UNIT, context)


def _multiplied(binder: Product, single: Form, context: Context) -> Form:
    """A product of positive factors is kept as the exponential of a sum."""
    inner, adding = context.under(binder), Sum(*binder.args)
    if not count(binder, context):
        return UNIT
    if inner.sign_of(binder.body, NONNEGATIVE, 1) <= NONNEGATIVE:
        single = magnitude(single, 1, inner)  # so that -log x is one positive factor
    monomial, c = single.single if single else ((), 0)
    free, bound = split(monomial, lambda term: context.is_free(term, binder))
    logs, parts = [], []
    constants = [as_term(c)] if c != 1 else []
    for factor in constants + [written_power(atom, e, inner) for atom, e in free.powers()]:
        parts.append(power(factor, count(binder, context), context))
    for atom, e in bound.powers():
        if inner.shows(of_atom(atom), POSITIVE):
            logs.append(expanded(log_of_atom(atom, inner) * e, inner))
        elif context.is_free(written(as_form(e), inner), binder):
            whole = context.factor(_of_factor(binder, atom, context))
            if type(e) is int:
                parts.append(whole**e)
            else:
                parts += [power(written(whole, context), as_form(e), context), whole**0]
        else:
            parts.append(context.atom(with_body(binder, written_power(atom, e, inner))))
    return product([exponential(summed(adding, total(logs), context), context), *parts])


def _of_factor(binder: Product, atom: Atom, context: Context) -> Form:
    """The product of one factor that may be zero. Powers combine unless 0^0 hides in them."""
    inner = context.under(binder)
    match atom.term:
        case Power(base, e) if inner.sign_of(base, NONNEGATIVE) <= NONNEGATIVE:
            if context.is_free(e, binder):
                return context.normal(Power(with_body(binder, base), e))
            if context.is_free(base, binder) and inner.sign_of(e, NONNEGATIVE) <= NONNEGATIVE:
                return context.normal(Power(base, Sum(*binder.args[:3], e)))
        case Call("indicator", (Relation(">" | "≥" as head, high, low),)):
            ends = (Extreme("min", *binder.args[:3], high), Extreme("max", *binder.args[:3], low))
            free = context.is_free(high, binder) or context.is_free(low, binder)
            if free and is_inhabited(binder, context):
                return context.normal(Call("indicator", Relation(head, *ends)))
    return context.atom(with_body(binder, atom.term))


class Regrouped(NamedTuple):
    """A form as one sum of `body`, plus a `rest`."""

    binder: Binder
    body: Form
    rest: Form


def regrouped(form: Form, context: Context) -> Iterator[Regrouped]:
    """For each range that the form sums over, its sums put under one sign."""
    sums = [atom for atom in form.atoms() if isinstance(atom.term, Linear)]
    taken = written(form, context).symbols if sums else frozenset()
    ranges: dict[str, list[Atom]] = {}
    for atom in sums:
        assert isinstance(atom.term, Binder)
        ranges.setdefault(context.keys.of(with_body(atom.term, ONE)), []).append(atom)
    for atoms in ranges.values():
        assert isinstance(atoms[0].term, Binder)
        binder = renamed(atoms[0].term, taken)
        inner, bodies, rest = context.under(binder), [], Form()
        for monomial, c in form.items():
            atom = next((a for a, e in monomial if a in atoms and is_natural(e)), None)
            beside = tuple(
                (a, e - 1 if a == atom else e) for a, e in monomial if (a, e) != (atom, 1)
            )
            weight = Form({beside: c})
            body = None if atom is None else _rebound(atom.term, binder)
            if body is not None and context.is_free(written(weight, context), binder):
                bodies.append(inner.normal(body) * weight)
            else:
                rest[monomial] = c
        if bodies:
            yield Regrouped(binder, expanded(total(bodies), inner), rest)


def _rebound(term: Term, binder: Binder) -> Term | None:
    """The body of a sum over the binder's range, in terms of the binder's symbol."""
    assert isinstance(term, Binder)
    (old,), (new,) = term.bound, binder.bound
    if old == new:
        return term.body
    return substitute(term.body, {old: new}) if not old.args and not new.args else None
