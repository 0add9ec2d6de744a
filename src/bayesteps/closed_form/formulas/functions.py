"""Exponentials, logarithms and other functions, as tidy monomials."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bayesteps.algebra import nonnegative, simplified
from bayesteps.closed_form.formulas.monomials import (
    NUMBER_ONE,
    NUMBER_ZERO,
    ROOT,
    Monomial,
    as_exponent,
    quotient,
    size,
)
from bayesteps.kernel.calculus.supports import excluded, indicator, unsettled
from bayesteps.terms import EULER, Call, Minus, Power, Relation, Term, as_term, conjuncts

if TYPE_CHECKING:
    from bayesteps.closed_form.formulas.forms import Forms


def exponential(exponent: Term, forms: Forms) -> Monomial:
    parts, rest = [], []
    for term in forms.summands(exponent):
        logs = [base for base in term.powers if isinstance(base, Call) and base.head == "log"]
        if len(logs) == 1 and term.powers[logs[0]] == 1:
            order = forms.written(term.without(logs[0]))
            parts.append(forms.monomial(Power(logs[0].args[0], order)))
        else:
            rest.append(term)
    return forms.multiplied(*parts, Monomial.of(EULER, as_exponent(forms.total(rest))))


def of_call(call: Term, forms: Forms) -> Monomial:
    if call.head == "indicator":
        return _indicator(call.args[0], forms)
    call = call.map(forms.tidy)
    first = call.args[0]
    if call.head == "log" and (found := _logarithm(call, forms)):
        return found
    for sign in (1, -1) if call.head == "abs" else ():
        if nonnegative(sign * first, forms.scope):
            return forms.monomial(first).scaled(sign)
    if call.head == "Phi" and isinstance(first, Minus):
        return forms.monomial(1 - call.with_args(first.operand))
    if call.head in ("max", "min") or not all(arg.symbols for arg in call.args):
        value = simplified(call, forms.scope)
        number = not value.symbols and Call not in value.kinds
        if number or size(value) <= size(call) and value.head != call.head:
            return forms.monomial(value)
    return Monomial.of(call)


def _indicator(statement: Term, forms: Forms) -> Monomial:
    parts = [c.map(forms.tidy) if isinstance(c, Relation) else c for c in conjuncts(statement)]
    parts = unsettled(parts, forms.scope)
    if any(excluded(forms.scope, condition) for condition in parts):
        return NUMBER_ZERO
    return Monomial.of(indicator(parts)) if parts else NUMBER_ONE


def _logarithm(call: Term, forms: Forms) -> Monomial | None:
    """log(exp t) is t, and log(1/√v) is -(1/2) log v."""
    number, powers = inner = forms.monomial(call.args[0])
    orders = set(powers.values())
    if number == 1 and list(powers) == [EULER]:
        return forms.monomial(as_term(powers[EULER]))
    common = orders == {-1} or orders and orders <= {ROOT, -ROOT}
    if number != 1 or not common or forms.varies(call):
        return None
    order = next(order for order in (ROOT, -ROOT, -1) if order in orders)
    operand = forms.written(forms.power(inner, quotient(1, order)))
    return Monomial.of(call.with_args(operand)).scaled(order)
