"""The ways to write a form as a sum."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import Form, Monomial, of_atom
from bayesteps.algebra.rational import expanded, operand
from bayesteps.algebra.sums import count, regrouped, split, with_body
from bayesteps.algebra.tidy.layout import is_negative, scaled, size
from bayesteps.terms import ZERO, Call, Integral, Minus, Named, Plus, Sum, Term, Total, plus

if TYPE_CHECKING:
    from bayesteps.algebra.tidy.writer import Writer

MAX_TERMS = 40  # of a sum for which other ways are tried
MAX_TRIES = 120  # of other ways, for one term


def addition(form: Form, writer: Writer) -> Term:
    ways = []
    if len(form) <= MAX_TERMS and not form.is_linear:
        if logs := _logarithms(form, writer):
            return joined(logs, writer)
        for way in _WAYS if len(form) > 2 or Sum in {type(a.term) for a in form.atoms()} else ():
            ways += way(form, writer) if next(writer.tries) < MAX_TRIES else ()
    if len(form) < 7 or not ways:
        ways.insert(0, [writer.product(Form([item])) for item in form.items()])
    return min((joined(terms, writer) for terms in ways), key=size)


def joined(terms: list[Term], writer: Writer) -> Term:
    """It starts with a term that is added, and ends with sums over the data and numbers."""
    flat = plus(*[term for term in terms if term != ZERO])
    if not isinstance(flat, Plus):
        return flat

    def place(term: Term) -> tuple[bool, bool, bool, int, int]:
        late = not term.kinds.isdisjoint([Sum, Total, Integral]) and Named not in term.kinds
        return not term.symbols, type(term) is Minus, late, size(term) // 4, writer.first_seen(term)

    ordered = sorted(flat.args, key=place)
    lead = next((term for term in ordered if not isinstance(term, Minus)), ordered[0])
    ordered.remove(lead)
    return writer.as_written(flat) or Plus(lead, *ordered)


def _logarithms(form: Form, writer: Writer) -> list[Term]:
    """Each logarithm with its coefficient. Those with one coefficient join."""
    context = writer.context
    groups: dict[Form, Form] = {}
    for atom in form.atoms():
        inner = operand(atom, "log")
        if inner is None or not (parts := form.by_powers(atom)).keys() <= {None, 1}:
            continue
        if 1 in parts and context.holds(inner > ZERO):
            slope, form = writer.lowest(parts[1]), parts.get(None, Form())
            single = context.factored(inner)
            if isinstance(inner, Call) and inner.head == "abs":
                single, slope = context.factored(inner**2), slope * Fraction(1, 2)
            if -slope in groups:
                single, slope = single**-1, -slope
            groups[slope] = groups[slope] * single if slope in groups else single
    terms = []
    for slope, single in groups.items():
        if is_negative(slope) and any(e == -1 for _, e in single.powers()):
            single, slope = single**-1, -slope
        sign = -1 if is_negative(slope) else 1
        term = scaled(writer.form(slope * sign), Call("log", writer.product(single)))
        terms += [term if sign > 0 else Minus(term)] if slope else []
    return [*terms, writer.form(form)] if groups else []


def _by_denominators(form: Form, writer: Writer) -> Iterator[list[Term]]:
    groups: dict[Monomial, Form] = {}
    for monomial, c in form.items():
        below = tuple(p for p in monomial if not isinstance(p[1], Form) and p[1] < 0)
        groups.setdefault(below, Form())[monomial] = c
    if 1 < len(groups) < len(form):
        yield [writer.form(group) for group in groups.values()]


def _peeled(form: Form, writer: Writer) -> Iterator[list[Term]]:
    """Symbols that stand by themselves come out, as b and S/2 do of b + S/2 + …"""
    apart = Form()
    for atom in form.atoms():
        parts = form.by_powers(atom)
        slope = writer.lowest(parts[1]) if parts.keys() == {None, 1} else Form()
        if len(slope) == 1 and all(other.inner is None for other in slope.atoms()):
            apart, form = apart + slope * of_atom(atom), parts[None]
    if apart and len(form) > 1:
        yield [writer.form(form), *[writer.product(Form([item])) for item in apart.items()]]


def _gathered(form: Form, writer: Writer) -> Iterator[list[Term]]:
    """The terms of the commonest symbol, with it taken out."""
    if len(form) < 7 and all(type(e) is int and e > 0 for _, e in form.powers()):
        atoms = sorted(form.atoms(), key=writer.rank)
        linear = [parts for atom in atoms if (parts := form.by_powers(atom)).keys() == {None, 1}]
        parts = max(linear, key=lambda parts: len(parts[1]), default=None)
        if parts is not None and len(parts[1]) > 1:
            yield [writer.form(parts[None]), writer.form(form - parts[None])]


def _squares(form: Form, writer: Writer) -> Iterator[list[Term]]:
    for atom in sorted(form.atoms(), key=writer.rank) if len(form) > 3 else ():
        parts = form.by_powers(atom)
        if parts.keys() == {None, 1, 2} and len(a := parts[2]) == 1 == len(b := parts[1]):
            last = expanded(b * b * a**-1 * Fraction(1, 4), writer.context)
            if len(rest := parts[None] - last) < len(parts[None]):
                yield [writer.form(form - rest), writer.form(rest)]
                return


def _regrouped(form: Form, writer: Writer) -> Iterator[list[Term]]:
    """Σ x_i² - 2μ Σ x_i + n μ² as Σ (x_i - μ)²."""
    context = writer.context
    if sum(isinstance(atom.term, Sum) for atom in form.atoms()) < 2:
        return
    for binder, body, rest in regrouped(form, context):
        if not isinstance(binder, Sum) or len(body) < 2:
            continue
        inner, length = writer.under(binder), count(binder, context)
        for atom in body.atoms():  # what completes a square is taken from the rest
            parts = body.by_powers(atom)
            if parts.keys() == {1, 2} and len(parts[2]) == 1 and atom.term.symbols & {binder.index}:
                last = expanded(parts[1] ** 2 * parts[2] ** -1 * Fraction(1, 4), inner.context)
                if all(context.is_free(other.term, binder) for other in last.atoms()):
                    body, rest = body + last, expanded(rest - last * length, context)
                    break
        if single := inner.context.factor(body):
            free, bound = split(single.single[0], lambda term, b=binder: context.is_free(term, b))
            whole = inner.product(bound)
            sign = -1 if isinstance(whole, Minus) else 1
            whole = with_body(binder, whole.operand if isinstance(whole, Minus) else whole)
            weight = writer.product(free * single.single[1] * sign)
            yield [writer.form(rest), scaled(weight, whole)]


_WAYS = (_regrouped, _peeled, _by_denominators, _squares, _gathered)
