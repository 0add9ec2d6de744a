"""Products that differ only in order, in brackets and in factors that cancel.

Most steps of a derivation are of this kind, and nothing has to be multiplied out to see it.
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from bayesteps.algebra.forms import Rational, Unsupported
from bayesteps.algebra.functions import OF_ARRAYS
from bayesteps.algebra.keys import hides_matrix, is_endless
from bayesteps.algebra.sums import with_body
from bayesteps.algebra.support import is_part
from bayesteps.assumptions import Scope
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.errors import ModelError
from bayesteps.terms import (
    ONE,
    Binder,
    Call,
    Density,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Sum,
    Term,
    Times,
    Total,
)

Exponents = dict[Hashable, int]  # of each factor. As in a form, x/x leaves the exponent 0


class Regrouping:
    def __init__(self, scope: Scope) -> None:
        self.shapes, self.arrays = scope.shapes, bool(scope.shapes)
        self.keys: dict[Term, Hashable] = {}
        self.terms: dict[Hashable, Term] = {}

    def cancelled(self, left: Term, right: Term) -> list[Term] | None:
        """Factors that make the terms equal if none is zero, or None if there are no such."""
        try:
            if self.arrays and any(hides_matrix(side, self.shapes) for side in (left, right)):
                return None
            (c, one), (d, other) = self._product(left), self._product(right)
        except (Unsupported, ModelError):
            return None
        if c != d or any(one.get(key, 0) != other.get(key, 0) for key in one | other):
            return None
        shared = [self.terms[key] for key in one if key in other]
        factors = [self.terms[key] for key in one | other if (key in one) != (key in other)]
        return [f for f in factors if not any(is_part(f, beside) for beside in shared)]

    def _product(self, term: Term) -> tuple[Rational, Exponents]:
        number, exponents, waiting = 1, {}, [(term, 1)]
        while waiting:
            term, side = waiting.pop()
            kind = type(term) if self._is_of_numbers(term) else None
            if kind is Times:
                waiting += [(factor, side) for factor in term.args]
            elif kind is Over:
                waiting += [(term.args[0], side), (term.args[1], -side)]
            elif kind is Minus:
                number = -number
                waiting.append((term.args[0], side))
            elif kind is Number and term.head:
                number = number if term.head == 1 else number * Fraction(term.head) ** side
            elif isinstance(term, Product) and kind and (parts := self._apart(term)):
                waiting.append((parts, side))
            else:
                key = self._key(term)
                exponents[key] = exponents.get(key, 0) + side
        return number, exponents

    def _is_of_numbers(self, term: Term) -> bool:
        parts = term.args[-1:] if isinstance(term, Binder) else term.args
        return not self.arrays or all(self.shapes.of(part) == SCALAR for part in (term, *parts))

    def _key(self, term: Term) -> Hashable:
        """Equal keys mean equal values, whatever the facts."""
        if (key := self.keys.get(term)) is None:
            key = self.keys[term] = self._spelled(term)
            self.terms.setdefault(key, term)
        return key

    def _spelled(self, term: Term) -> Hashable:
        kind = type(term)
        if isinstance(term, Density):
            return term.head, frozenset(term.targets), frozenset(term.given)
        if kind not in (Plus, Power, Call, Sum, Total, Product) or not self._is_of_numbers(term):
            return term
        if term.head in OF_ARRAYS:
            raise Unsupported  # of a symbol that was not seen to be an array
        parts = [(c, frozenset(powers.items())) for c, powers in map(self._product, term.args)]
        return kind, term.head, frozenset(Counter(parts).items()) if kind is Plus else tuple(parts)

    def _apart(self, product: Product) -> Term | None:
        """∏ f g as ∏ f ∏ g, and likewise a quotient."""
        body = product.body
        if isinstance(body, Times | Over) and self._is_of_numbers(body) and not is_endless(product):
            return body.map(lambda part: part if part == ONE else with_body(product, part))
        return None
