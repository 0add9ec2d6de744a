"""The limit of a term at an end of an interval, where its form makes that plain."""

from dataclasses import dataclass

from bayesteps.algebra import identical, nonzero, positive
from bayesteps.assumptions import Scope, free_of
from bayesteps.kernel.calculus.supports import INFINITE, MINUS_INFINITY
from bayesteps.kernel.fact import Refusal, require
from bayesteps.terms import (
    EULER,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Message,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Term,
    Times,
    fraction_parts,
    plus,
    times,
)

# Continuous functions on the line, with their limits at -∞ and at ∞ where they have them.
_CONTINUOUS: dict[str, tuple[Term, Term] | None] = {
    "Phi": (ZERO, ONE),
    "erf": (Minus(ONE), ONE),
    "tanh": (Minus(ONE), ONE),
    "arctan": (Minus(PI / 2), PI / 2),
    "abs": (INFINITY, INFINITY),
    "sin": None,
    "cos": None,
}


@dataclass(frozen=True)
class Approach:
    """x tends to `end` through the points of `inner`. The limits are compared in `scope`."""

    x: Term
    end: Term
    scope: Scope
    inner: Scope

    def limit(self, term: Term) -> Term:
        """A finite term or ±∞. Raises `Refusal` for anything in doubt."""
        if free_of(term, self.x, self.scope):
            return term
        match term:
            case _ if term == self.x:
                return self.end
            case Named(_, body):
                return self.limit(body)
            case Minus(operand):
                value = self.limit(operand)
                return INFINITY if value == MINUS_INFINITY else Minus(value)
            case Plus():
                values = [self.limit(arg) for arg in term.args]
                infinite = set(values).intersection(INFINITE)
                require(len(infinite) < 2, "{0} tends to ∞ - ∞", term)
                return infinite.pop() if infinite else plus(*values)
            case Times() | Over():
                above, below = fraction_parts(term)
                return self._product(above + [Power(factor, -1) for factor in below])
            case Power(base, exponent):
                return self._power(base, exponent)
            case Call("log", (operand,)):
                value = self.limit(operand)
                if value == INFINITY:
                    return value
                if self._vanishes(value) and positive(operand, self.inner):
                    return MINUS_INFINITY
                if value not in INFINITE and positive(value, self.scope):
                    return term.with_args(value)
            case Call(name, (operand,)) if name in _CONTINUOUS:
                if (value := self.limit(operand)) not in INFINITE:
                    return term.with_args(value)
                if ends := _CONTINUOUS[name]:
                    return ends[value == INFINITY]
        raise Refusal(Message("the limit of {0} at {1} = {2} is not known", term, self.x, self.end))

    def _vanishes(self, value: Term) -> bool:
        return value == ZERO or value not in INFINITE and identical(value, ZERO, self.scope)

    def _sign(self, value: Term, scope: Scope) -> int:
        if value in INFINITE:
            return 1 if value == INFINITY else -1
        if positive(value, scope):
            return 1
        require(positive(Minus(value), scope), "the sign of {0} is not known", value)
        return -1

    def _power(self, base: Term, exponent: Term) -> Term:
        value, order = self.limit(base), self.limit(exponent)
        if not free_of(exponent, self.x, self.scope):
            require(value not in INFINITE and positive(value, self.scope), "{0} may vanish", base)
            if order not in INFINITE:
                return Power(value, order, style="exp" if value == EULER else "")
            require(value == base, "both parts of {0} vary", base**exponent)
            growth = 1 if base == EULER else self._sign(base - 1, self.scope)
            return INFINITY if growth == self._sign(order, self.scope) else ZERO
        whole = _whole_number(exponent)
        if value in INFINITE or self._vanishes(value):
            side = 1 if whole is not None and whole % 2 == 0 else 0
            require(whole is not None or positive(base, self.inner), "{0} may be negative", base)
            if (self._sign(exponent, self.scope) > 0) != (value in INFINITE):
                return ZERO
            side = side or self._sign(value if value in INFINITE else base, self.inner)
            return INFINITY if side > 0 else MINUS_INFINITY
        if whole is None:
            require(positive(value, self.scope), "{0} was not shown to be positive", value)
        elif whole < 0:
            require(nonzero(value, self.scope), "{0} may be zero", value)
        return Power(value, exponent)

    def _product(self, factors: list[Term]) -> Term:
        values = [self.limit(factor) for factor in factors]
        large = [f for f, value in zip(factors, values, strict=True) if value in INFINITE]
        if not large:
            return ZERO if ZERO in values else times(*values)
        for factor, value in zip(factors, values, strict=True):
            if self._vanishes(value) and all(self._outruns(factor, other) for other in large):
                return ZERO
        negatives = [self._sign(value, self.scope) for value in values].count(-1)
        return MINUS_INFINITY if negatives % 2 else INFINITY

    def _outruns(self, small: Term, large: Term) -> bool:
        """Exponentials beat polynomials, and powers beat logarithms."""
        base, exponent = small.args if isinstance(small, Power) else (small, ONE)
        if free_of(base, self.x, self.scope):
            return self.end in INFINITE and self._polynomial(exponent) and self._polynomial(large)
        return large == Call("log", base) and free_of(exponent, self.x, self.scope)

    def _polynomial(self, term: Term) -> bool:
        if term == self.x or free_of(term, self.x, self.scope):
            return True
        match term:
            case Over(numerator, denominator):
                return self._polynomial(numerator) and free_of(denominator, self.x, self.scope)
            case Power(base, Number(value)):
                return value.denominator == 1 and value > 0 and self._polynomial(base)
        return isinstance(term, Plus | Minus | Times) and all(map(self._polynomial, term.args))


def _whole_number(term: Term) -> int | None:
    match term:
        case Number(value) if value.denominator == 1:
            return int(value)
        case Minus(Number(value)) if value.denominator == 1:
            return -int(value)
    return None
