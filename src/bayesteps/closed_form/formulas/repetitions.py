"""Sums and products over data: constants taken out, and the author's statistics put in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bayesteps.algebra import positive
from bayesteps.closed_form.formulas.monomials import (
    Monomial,
    as_exponent,
    merged,
    raised,
    written,
    written_sum,
)
from bayesteps.terms import (
    EULER,
    Call,
    Counted,
    Extreme,
    Minus,
    Named,
    Power,
    Product,
    Sum,
    Term,
    Variable,
    as_term,
    plus,
    substitute,
)
from bayesteps.terms.builders import exp

if TYPE_CHECKING:
    from bayesteps.closed_form.formulas.forms import Forms

ANY_INDEX = Variable("any index")


class Repetitions:
    def __init__(self, forms: Forms) -> None:
        self.forms = forms
        self._inner: dict[tuple[Term, ...], Forms] = {}
        self._names: dict[Term, list[Monomial]] | None = None

    def monomial(self, term: Counted) -> Monomial:
        forms = self.forms
        index, first, last, body = term.args
        if term.args[:3] not in self._inner:
            self._inner[term.args[:3]] = forms.within(forms.scope.under(term), forms.x)
        inner, length = self._inner[term.args[:3]], forms.tidy(last - first + 1)

        def repeated(body: Term) -> list[Monomial]:
            return self._by_name(term.build(term.head, (index, first, last, body)))

        if isinstance(term, Extreme):
            return forms.of_sum(repeated(inner.tidy(body)))
        if isinstance(term, Product):
            return self._product(term, inner, length)
        found = []
        for part in self._around_mean(term, inner, length) or inner.expanded(body, 2, index):
            fixed = {b: e for b, e in part.powers.items() if index not in raised(b, e).symbols}
            moving = {b: e for b, e in part.powers.items() if b not in fixed}
            sums = repeated(written(Monomial(1, moving))) if moving else [forms.monomial(length)]
            factor = Monomial(part.number, fixed)
            found += [p for one in sums for p in forms.spread(forms.multiplied(one, factor))]
        return forms.of_sum(merged(found))

    def _product(self, term: Counted, inner: Forms, length: Term) -> Monomial:
        forms = self.forms
        index, first, last, body = term.args
        number, powers = inner.monomial(body)
        for base, k in dict(powers).items():  # (-log θ)^n is not (-1)^n (log θ)^n
            if number < 0 and k in (1, -1) and positive(Minus(base), inner.scope):
                number, powers = -number, {(-b if b == base else b): e for b, e in powers.items()}
        parts = [forms.power(Monomial(number, {}), as_exponent(length))]
        # m^α / x_i^α stays together, since it is Σ log(x_i/m) whose sign is plain.
        data = any(index in b.symbols and forms.varies(e) for b, e in powers.items())
        logarithms: list[Term] = []
        for base, exponent in powers.items():
            order = as_term(exponent)
            if index not in base.symbols and not (data and base != EULER and forms.varies(order)):
                parts.append(forms.monomial(Power(base, Sum(index, first, last, order))))
            elif forms.varies(order):
                logarithms.append(order * Call("log", base))
            elif index in order.symbols:
                parts.append(Monomial.of(term.with_args(index, first, last, raised(base, order))))
            else:
                whole = forms.of_sum(self._by_name(term.with_args(index, first, last, base)))
                parts.append(forms.power(whole, exponent))
        if logarithms:
            exponent = inner.repetitions._logarithms_joined(plus(*logarithms), index)
            parts.append(forms.monomial(exp(Sum(index, first, last, exponent))))
        return forms.multiplied(*parts)

    def _logarithms_joined(self, term: Term, index: Term) -> Term:
        forms = self.forms
        terms = []
        for statistic, parts in forms.grouped(term).items():
            if len(parts) > 1 and all(len(part.powers) == 1 for part in parts):
                sign = next((p.number for p in parts if index in written(p).symbols), 1)
                ratio = forms.tidy(exp(written_sum(parts) / sign))
                parts = [Monomial.of(Call("log", ratio)).scaled(sign)]
            terms.append(statistic * written_sum(parts))
        return plus(*terms)

    def _around_mean(self, term: Counted, inner: Forms, length: Term) -> list[Monomial] | None:
        """Under Σ, (x_i - μ)² is (x_i - x̄)² + (x̄ - μ)², if the author has a name for x̄."""
        forms = self.forms
        index, first, last, body = term.args
        if forms.x is None or not forms.definitions:
            return None
        found = []
        for part in inner.expanded(body, 1, index):
            moving = [b for b, e in part.powers.items() if index in raised(b, e).symbols]
            if len(moving) != 1 or part.powers[moving[0]] != 2 or not forms.varies(moving[0]):
                found += inner.expanded(written(part), 2, index)
                continue
            terms = inner.expanded(moving[0], 1, index)
            data = inner.total(t for t in terms if index in written(t).symbols)
            mean = (
                None if forms.varies(data) else forms.tidy(Sum(index, first, last, data) / length)
            )
            if mean is None or Sum in _shown_kinds(mean):
                return None
            rest = inner.total(t for t in terms if index not in written(t).symbols)
            weight = part.without(moving[0])
            squares = ((data - mean) ** 2, (mean + rest) ** 2)
            found += [inner.multiplied(weight, inner.monomial(square)) for square in squares]
        return found

    def _by_name(self, counted: Term) -> list[Monomial]:
        """A sum over data in the author's names: n x̄ for Σ x_i."""
        names = self.forms.outermost.repetitions._statistics()
        return names.get(self._anonymous(counted)) or [Monomial.of(counted)]

    def _anonymous(self, counted: Term) -> Term:
        index, *limits, body = counted.args
        return counted.with_args(
            ANY_INDEX, *map(self.forms.tidy, limits), substitute(body, {index: ANY_INDEX})
        )

    def _statistics(self) -> dict[Term, list[Monomial]]:
        forms = self.forms
        if self._names is None:
            self._names = names = {}
            equations = [fact.args for fact in forms.scope.facts if fact.head == "="]
            numbers = [(a, b) for a, b in equations if not b.symbols and not forms.varies(a)]
            for body, name in [*numbers, *[(name.body, name) for name in forms.definitions]]:
                terms = forms.within(forms.scope, None).summands(body)
                found = [(t, b) for t in terms for b in t.powers if isinstance(b, Counted)]
                if len(found) == 1 and found[0][0].powers[found[0][1]] == 1:
                    ((term, counted),) = found
                    factor = forms.multiplied(forms.power(term, -1), Monomial.of(counted))
                    rest = [forms.monomial(name), *[t.scaled(-1) for t in terms if t is not term]]
                    names[self._anonymous(counted)] = [forms.multiplied(factor, t) for t in rest]
        return self._names


def _shown_kinds(term: Term) -> set[type]:
    return {type(term)}.union(*map(_shown_kinds, () if isinstance(term, Named) else term.args))
