"""From the inside of a parameter's range to its ends, by continuity.

With 0⁰ = 1, θ^k is a polynomial in θ, so what holds of it for 0 < θ < 1 holds at 0 and 1 too.
"""

from bayesteps.algebra import is_integer, nonnegative, nonzero, positive
from bayesteps.assumptions import Scope, remembered
from bayesteps.terms import (
    EULER,
    INFINITY,
    Call,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Variable,
)

_STRICT = {"≥": ">", "≤": "<"}


@remembered
def interior(scope: Scope, symbols: frozenset[Variable]) -> tuple[Scope, Scope, frozenset[Term]]:
    """The scope without and with the ends of those symbols that are real and may be at an end.

    Of such a symbol, both scopes keep only its numerical bounds, so that its range is an interval.
    """
    bounds: dict[Term, list[Relation]] = {symbol: [] for symbol in symbols}
    for fact in scope.facts:
        if isinstance(fact, Relation) and fact.left in bounds and isinstance(fact.right, Number):
            bounds[fact.left] += [fact] * (fact.head in "<≤>≥")
    edged = frozenset(s for s, found in bounds.items() if _has_end(s, found, scope))
    others = [fact for fact in scope.facts if edged.isdisjoint(fact.symbols)]
    kept = [fact for fact in scope.facts if any(fact in bounds[symbol] for symbol in edged)]
    strict = [Relation(_STRICT.get(fact.head, fact.head), *fact.args) for fact in kept]
    return Scope(scope.assumptions, others + strict), Scope(scope.assumptions, others + kept), edged


def _has_end(symbol: Term, bounds: list[Relation], scope: Scope) -> bool:
    lowest = [fact.right.head for fact in bounds if fact.head in ">≥"]
    highest = [fact.right.head for fact in bounds if fact.head in "<≤"]
    wide = all(low < high for low in lowest for high in highest)
    return wide and any(fact.head in _STRICT for fact in bounds) and not is_integer(symbol, scope)


def continuous(term: Term, symbols: frozenset[Term], scope: Scope) -> bool:
    """Whether the term is shown to be continuous in the symbols, throughout the scope."""
    if symbols.isdisjoint(term.symbols) or isinstance(term, Variable):
        return True
    match term:
        case Named(_, body):
            return continuous(body, symbols, scope)
        case Sum() | Product():
            limits = term.first + term.last
            finite = INFINITY not in limits.walk() and symbols.isdisjoint(limits.symbols)
            return finite and continuous(term.body, symbols, scope.under(term))
        case Over(_, below):
            regular = symbols.isdisjoint(below.symbols) or nonzero(below, scope)
        case Power(base, exponent):
            regular = base == EULER or _is_regular(base, exponent, symbols, scope)
        case Call("log", (operand,)):
            regular = positive(operand, scope)
        case Call("abs" | "max" | "min", _):
            regular = True
        case _:
            regular = isinstance(term, Plus | Minus | Times)
    return regular and all(continuous(arg, symbols, scope) for arg in term.args)


def _is_regular(base: Term, exponent: Term, symbols: frozenset[Term], scope: Scope) -> bool:
    if symbols.isdisjoint(exponent.symbols) and nonnegative(exponent, scope):
        return is_integer(exponent, scope) or nonnegative(base, scope)
    return positive(base, scope)
