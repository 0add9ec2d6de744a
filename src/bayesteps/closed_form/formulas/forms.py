"""Tidying a formula as one does by hand: in the author's order and names, and not multiplied out.

Nothing here is trusted. The kernel's algebra checks every line that is written with it.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import gcd

from sympy import factorint

from bayesteps.algebra import nonnegative
from bayesteps.algebra.forms import Rational, whole
from bayesteps.assumptions import Scope, free_of, remembered
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.closed_form.formulas.functions import exponential, of_call
from bayesteps.closed_form.formulas.monomials import (
    NUMBER_ONE,
    NUMBER_ZERO,
    Exponent,
    Monomial,
    as_exponent,
    is_whole,
    merged,
    size,
    written,
    written_sum,
)
from bayesteps.closed_form.formulas.repetitions import Repetitions
from bayesteps.closed_form.matrices import writing
from bayesteps.errors import LimitError
from bayesteps.terms import (
    EULER,
    PI,
    ZERO,
    Call,
    Definition,
    Extreme,
    Member,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Sum,
    Term,
    Times,
    Variable,
    as_term,
    variable_of,
)
from bayesteps.terms.term import cached_property

MOST_SUMMANDS = 400
HIGHEST_POWER = 1000  # of a number that is multiplied out


@remembered
def forms(scope: Scope, x: Term | None = None) -> Forms:
    return Forms(scope, x)


class Forms:
    """Tidy forms in one scope. Sums over data and definitions are opened as far as they hide x."""

    def __init__(self, scope: Scope, x: Term | None, outermost: Forms | None = None) -> None:
        self.scope, self.x, self.outermost = scope, x, outermost or self
        self._monomials: dict[Term, Monomial] = {}
        self._sums: dict[object, Term] = {}
        self._tidied: dict[Term, Term] = {}
        self.repetitions = Repetitions(self)

    def within(self, scope: Scope, x: Term | None) -> Forms:
        """Forms for a part, which share the names of these."""
        return Forms(scope, x, self.outermost)

    def varies(self, term: Exponent) -> bool:
        return (
            self.x is not None and isinstance(term, Term) and not free_of(term, self.x, self.scope)
        )

    def tidy(self, term: Term) -> Term:
        if not (term.args or self._known and term in self._known):
            return term
        if (found := self._tidied.get(term)) is None:
            if self.scope.shapes.has_arrays(term):  # a monomial would let them commute
                return writing.tidy(term, self.scope)
            found = self._tidied[term] = self.written(self.monomial(term))
        return found

    def written(self, monomial: Monomial) -> Term:
        """A lone sum takes a number inside: a + n/2, not (2a + n)/2."""
        if len(monomial.powers) == 1 and monomial.number != 1:
            ((base, exponent),) = monomial.powers.items()
            if isinstance(base, Plus) and exponent == 1:
                terms = [term.scaled(monomial.number) for term in self.summands(base)]
                if not _mostly_negative(terms) and any(t.number.denominator == 1 for t in terms):
                    return written_sum(terms)
                if monomial.number < 0 and not _mostly_negative(terms):
                    turned = written_sum([term.scaled(-1) for term in self.summands(base)])
                    return written(Monomial(-monomial.number, {turned: 1}))
        return written(monomial)

    def total(self, monomials: Iterable[Monomial]) -> Term:
        return self.written(self.of_sum(merged(monomials)))

    def split(self, monomial: Monomial) -> tuple[Monomial, Monomial]:
        """The factors that are free of x, with the number, and the others."""
        moving = {b: e for b, e in monomial.powers.items() if self.varies(b) or self.varies(e)}
        fixed = {b: e for b, e in monomial.powers.items() if b not in moving}
        return Monomial(monomial.number, fixed), Monomial(1, moving)

    # Sums.

    def summands(self, term: Term) -> list[Monomial]:
        if isinstance(term, Plus):
            return merged(part for arg in term.args for part in self.summands(arg))
        if isinstance(term, Minus):
            return [part.scaled(-1) for part in self.summands(term.operand)]
        return self.spread(self.monomial(term))

    def spread(self, monomial: Monomial) -> list[Monomial]:
        if len(monomial.powers) == 1:
            ((base, exponent),) = monomial.powers.items()
            if isinstance(base, Plus) and exponent == 1:
                return [part.scaled(monomial.number) for part in self.summands(base)]
        return [monomial] if monomial.number else []

    def expanded(self, term: Term, highest: int = 24, index: Term | None = None) -> list[Monomial]:
        """Summands, with the brackets around x multiplied out up to that power."""
        found: list[Monomial] = []
        waiting = self.summands(term)[::-1]
        while waiting:
            if len(found) + len(waiting) > MOST_SUMMANDS:
                raise LimitError(f"{term} has more than {MOST_SUMMANDS} terms")
            monomial = waiting.pop()
            for base, exponent in monomial.powers.items():
                most = highest if self.varies(base) else int(index in base.symbols)
                if is_whole(exponent) and 0 < exponent <= most and (parts := self._parts(base)):
                    terms = [Monomial(monomial.number, {**monomial.powers, base: 0})]
                    for _ in range(exponent):
                        terms = merged(self.multiplied(a, b) for a in terms for b in parts)
                    waiting += [part for one in terms for part in self.spread(one)][::-1]
                    break
            else:
                found.append(monomial)
        return merged(found)

    def grouped(self, term: Term, highest: int = 1) -> dict[Term, list[Monomial]]:
        """The functions of x that the term adds up, each with its coefficients."""
        groups: dict[Term, list[Monomial]] = {}
        for fixed, moving in map(self.split, self.expanded(term, highest)):
            groups.setdefault(written(moving), []).append(fixed)
        return groups

    def _parts(self, base: Term) -> list[Monomial] | None:
        if isinstance(base, Plus):
            return self.summands(base)
        if isinstance(base, Call) and base.head == "log" and self.varies(base):
            fixed, moving = self.split(self.monomial(base.args[0]))
            signed = all(map(self.is_unsigned, moving.powers))
            if signed and (fixed != NUMBER_ONE or list(moving.powers.values()) != [1]):
                logs = [as_term(e) * base.with_args(b) for b, e in moving.powers.items()]
                return self.summands(Plus(base.with_args(written(fixed)), *logs))
        return None

    def of_sum(self, terms: list[Monomial]) -> Monomial:
        """What the terms share, times the bracket that is left."""
        if len(terms) < 2:
            return terms[0] if terms else NUMBER_ZERO
        shared: dict[Term, Exponent] = {}
        for base in terms[0].powers:
            orders = [term.powers.get(base, 0) for term in terms]
            numbers = [order for order in orders if not isinstance(order, Term)]
            if all(order == orders[0] for order in orders):
                shared[base] = orders[0]
            elif len(numbers) == len(orders) and min(numbers) * max(numbers) > 0:
                shared[base] = min(numbers, key=abs)
        top = gcd(*[term.number.numerator for term in terms])
        below = gcd(*[term.number.denominator for term in terms])
        number = top if below == 1 else Fraction(top, below)
        factor = Monomial(-number if _mostly_negative(terms) else number, shared)
        if factor != NUMBER_ONE:
            inverse = self.power(factor, -1)
            terms = merged(p for t in terms for p in self.spread(self.multiplied(t, inverse)))
            rest = self.of_sum(terms)
            coefficient = any(map(self.varies, shared)) and not any(map(self.varies, rest.powers))
            return self.multiplied(*[factor, rest][:: -1 if coefficient else 1])  # (a + b) x
        key = frozenset((term.key, term.number) for term in terms)
        if (bracket := self._sums.get(key)) is None:
            bracket = self._sums[key] = written_sum(terms)
        if len(terms) == 2 and not all(term.powers for term in terms):
            together = self._together(terms)
            if together and size(written(together)) <= size(bracket) + 2 * self.varies(bracket):
                return together
        return Monomial.of(bracket)

    def _together(self, terms: list[Monomial]) -> Monomial | None:
        """1 - a/(a + b) is b/(a + b)."""
        powers = [item for term in terms for item in term.powers.items()]
        below = {b: 1 for b, e in powers if e == -1}
        if not any(isinstance(base, Plus) or base == self.x for base in below) or len(powers) > 4:
            return None
        common = Monomial(1, dict(below))
        above = [self.multiplied(term, common) for term in terms]
        for _ in powers:
            above = merged(part for term in above for part in self._distributed(term))
        return self.multiplied(self.of_sum(above), self.power(common, -1))

    def _distributed(self, monomial: Monomial) -> list[Monomial]:
        for base, exponent in monomial.powers.items():
            if isinstance(base, Plus) and exponent == 1:
                rest = Monomial(monomial.number, {**monomial.powers, base: 0})
                return [self.multiplied(rest, part) for part in self.summands(base)]
        return [monomial]

    # Products.

    def monomial(self, term: Term) -> Monomial:
        if (found := self._monomials.get(term)) is None:
            found = self._monomials[term] = self._monomial(term)
        return found

    def _monomial(self, term: Term) -> Monomial:
        match term:
            case _ if self._known and term in self._known:
                return self.monomial(self._known[term])
            case Variable():
                pass
            case Number(value):
                return Monomial(whole(value), {})
            case Minus(operand):
                return self.monomial(operand).scaled(-1)
            case Plus():
                return self.of_sum(self.summands(term))
            case Times() if self._has_word(term):
                numbers, word = writing.numbers_and_word(term, self.scope)
                return self.multiplied(*map(self.monomial, numbers), Monomial.of(word))
            case Times():
                return self.multiplied(*map(self.monomial, term.args))
            case Over(above, below):
                return self.multiplied(self.monomial(above), self.power(self.monomial(below), -1))
            case Power(base, exponent) if base == EULER:
                return exponential(exponent, self)
            case Power(base, exponent):
                return self.power(self.monomial(base), as_exponent(self.tidy(exponent)))
            case Named(_, body) if self.varies(body) or not body.symbols - self._known.keys():
                return self.monomial(body)
            case Call():
                return of_call(term, self)
            case Sum() | Product() | Extreme():
                return self.repetitions.monomial(term)
        return Monomial.of(term)

    def multiplied(self, *monomials: Monomial) -> Monomial:
        number, powers = 1, {}
        for factor, more in monomials:
            number = factor if number == 1 else number if factor == 1 else whole(number * factor)
            for base, exponent in more.items():
                powers[base] = self._added(powers[base], exponent) if base in powers else exponent
        kept = {base: exponent for base, exponent in powers.items() if exponent != 0}
        for base, exponent in kept.items():
            if type(base) in _COMPOUND and is_whole(exponent) and self._opens(base, exponent):
                rest = Monomial(number, kept).without(base)
                return self.multiplied(self.power(self.monomial(base), exponent), rest)
        return Monomial(number, kept) if number else NUMBER_ZERO

    def _opens(self, base: Term, exponent: int) -> bool:
        """Whether a base that was kept whole under a root comes apart under a whole power."""
        return abs(exponent) <= HIGHEST_POWER and base != ZERO and not self._has_word(base)

    def _has_word(self, term: Term) -> bool:
        """Whether it is a product of arrays, which stay in their order."""
        shapes = self.scope.shapes
        arrays = bool(shapes.table) and isinstance(term, Times)
        return arrays and any(shapes.of(factor) != SCALAR for factor in term.args)

    def _added(self, one: Exponent, other: Exponent) -> Exponent:
        if isinstance(one, Term) or isinstance(other, Term):
            return as_exponent(self.tidy(Plus(one, other)))
        return whole(one + other)

    def _scaled(self, one: Exponent, other: Exponent) -> Exponent:
        if isinstance(one, Term) or isinstance(other, Term):
            return as_exponent(self.tidy(as_term(other) if one == 1 else Times(one, other)))
        return other if one == 1 else whole(one * other)

    def power(self, monomial: Monomial, exponent: Exponent) -> Monomial:
        number, powers = monomial
        if exponent == 1:
            return monomial
        if exponent == 0:
            return NUMBER_ONE
        if not number:
            return Monomial.of(ZERO, exponent) if isinstance(exponent, Term) else NUMBER_ZERO
        if is_whole(exponent) and abs(exponent) <= HIGHEST_POWER:
            scaled = {base: self._scaled(order, exponent) for base, order in powers.items()}
            number = number if number == 1 else whole(Fraction(number) ** exponent)
            return self.multiplied(Monomial(number, scaled))
        bracket = [*powers.values()] == [1] and isinstance(next(iter(powers)), Plus)
        if bracket and (isinstance(exponent, Term) or number < 0):
            return Monomial.of(self.written(monomial), exponent)
        # Only what has a known sign leaves the bracket.
        parts, unsigned = self._number_power(abs(number), exponent), {}
        for base, order in powers.items():
            if not is_whole(order) or self.is_unsigned(base):
                parts.append(Monomial.of(base, self._scaled(order, exponent)))
            elif isinstance(base, Plus) and nonnegative(Minus(base), self.scope):
                turned = written_sum([term.scaled(-1) for term in self.summands(base)])
                parts.append(Monomial.of(turned, self._scaled(order, exponent)))
                number *= (-1) ** (order % 2)
            elif order % 2 == 0:
                parts.append(Monomial.of(base**2, self._scaled(order // 2, exponent)))
            else:
                unsigned[base] = order
        if unsigned or number < 0:
            parts.append(
                Monomial.of(self.written(Monomial(1 if number > 0 else -1, unsigned)), exponent)
            )
        return self.multiplied(*parts)

    def is_unsigned(self, base: Term) -> bool:
        plainly = base in (EULER, PI) or (base > ZERO) in self.scope.facts
        return plainly or nonnegative(base, self.scope)

    def _number_power(self, number: Rational, exponent: Exponent) -> list[Monomial]:
        parts = []
        for part, sign in ((number.numerator, 1), (number.denominator, -1)):
            small = not isinstance(exponent, Term) and 3 < part < 10**9
            for base, order in (factorint(part) if small else {part: 1}).items():
                if base != 1:
                    scaled = self._scaled(sign * order, exponent)
                    outside = 0 if isinstance(scaled, Term) else int(scaled)
                    parts.append(Monomial.of(Number(base), self._added(scaled, -outside)))
                    parts.append(self.multiplied(Monomial.of(Number(base), outside)))
        return parts

    # The author's names.

    @cached_property
    def _known(self) -> dict[Term, Term]:
        """The symbols that are said to be numbers, as in x = 115, and data such as k = n."""
        equations = [fact.args for fact in self.scope.facts if fact.head == "="]
        fixed = self.scope.assumptions.parameters.difference(left for left, _ in equations)
        return {
            left: right
            for left, right in equations
            if isinstance(left, Variable | Member | Named) and left != self.x
            if right.kinds <= _ARITHMETIC and right.symbols <= fixed
            if not right.symbols or left not in self.scope.assumptions.parameters
        }

    @cached_property
    def definitions(self) -> list[Named]:
        assumptions = self.scope.assumptions
        return [
            Named(*definition.args)
            for definition in assumptions.definitions
            if isinstance(definition, Definition) and isinstance(definition.label, Variable)
            if variable_of(definition.label) not in assumptions.variables
            if not self.varies(definition.body) and definition.body.symbols
        ]


_COMPOUND = {Number, Power, Times, Over, Minus}
_ARITHMETIC = {Variable, Number, Minus, Over, Times, Plus}


def _mostly_negative(terms: list[Monomial]) -> bool:
    signs = [term.number.numerator < 0 for term in terms]
    return signs[0] and 2 * sum(signs) > len(signs)
