"""The last touches to an answer: the author's names, and what cancels."""

from fractions import Fraction

from bayesteps.algebra import identical, simplified
from bayesteps.assumptions import Assumptions, Scope, defined
from bayesteps.closed_form.formulas.forms import Forms
from bayesteps.closed_form.formulas.monomials import (
    ROOT,
    Monomial,
    as_exponent,
    is_whole,
    size,
    written,
)
from bayesteps.families.formulas import rising
from bayesteps.terms import (
    EULER,
    Call,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Term,
    Times,
    Variable,
    substitute,
    times,
)

LARGEST = 80  # the size of a fraction that is put over one denominator
LONGEST_SHIFT = 24


def neat(term: Term, forms: Forms) -> Term:
    """The tidy form, or the author's name for it, with what cancels cancelled."""
    term = forms.tidy(term)
    if size(term) < 5 or forms.scope.shapes.has_arrays(term):
        return term
    for name in forms.definitions:
        if name.symbols == term.symbols and identical(name, term, forms.scope):
            return name
    brackets = [base for base in forms.monomial(term).powers if isinstance(base, Plus)]
    if (
        any(gammas(node) or node.head == "digamma" for base in brackets for node in _shown(base))
        and size(term) < 2 * LARGEST
    ):
        keep = [node for node in term.walk() if isinstance(node, Named)]
        term = min(term, forms.tidy(simplified(term, forms.scope, keep)), key=size)
    number, powers = _gammas_cancelled(forms.monomial(term), forms)
    whole = {b: e for b, e in powers.items() if is_whole(e) and b != EULER}
    roots = {
        b: e.numerator for b, e in powers.items() if type(e) is Fraction and e.denominator == 2
    }
    roots.pop(EULER, None)
    rest = {b: e for b, e in powers.items() if b not in whole and b not in roots}
    fraction = _cancelled(Monomial(number, whole), forms)
    radicand = _cancelled(Monomial(1, roots), forms)
    parts = fraction, forms.power(radicand, ROOT), Monomial(1, rest)
    if parts[0] == Monomial(number, whole) and radicand.powers == roots:
        return forms.written(Monomial(number, powers))
    return forms.written(forms.multiplied(*parts))


def _cancelled(monomial: Monomial, forms: Forms) -> Monomial:
    """A fraction in lowest terms, where that is shorter. Precisions that add are left to add."""
    brackets = [base for base in monomial.powers if isinstance(base, Plus)]
    inside = [node for base in brackets for arg in base.args for node in _shown(arg)]
    nested = any(isinstance(node, Plus) or _has_denominator(node) for node in inside)
    precisions = any(
        sum(Over in arg.kinds for arg in base.args) > 1 and monomial.powers[base] == -1
        for base in brackets
    )
    if precisions and not any(isinstance(node, Plus) for node in inside):
        return monomial
    if not nested or size(term := written(monomial)) > LARGEST:
        return monomial
    # The algebra is far quicker with a symbol in place of each function and name.
    opaque = dict.fromkeys(node for node in _shown(term) if not _is_arithmetic(node))
    symbols = {node: Variable(f"part {at}") for at, node in enumerate(opaque)}
    plain = _hidden(term, symbols)
    lowest = simplified(plain, Scope(Assumptions(), defined(plain)))
    other = forms.monomial(substitute(lowest, {symbol: node for node, symbol in symbols.items()}))
    stacked = any(map(_has_denominator, inside)) and any(monomial.powers[b] == -1 for b in brackets)
    allowance = 0.7 if precisions else 1.4 if stacked else 1
    return other if size(written(other)) < allowance * size(term) else monomial


def _has_denominator(term: Term) -> bool:
    return isinstance(term, Over) and not isinstance(term.denominator, Number)


def _is_arithmetic(term: Term) -> bool:
    if isinstance(term, Power):
        return is_whole(as_exponent(term.exponent)) and term.base != EULER
    return isinstance(term, Plus | Minus | Times | Over | Number | Variable)


def _shown(term: Term) -> list[Term]:
    """The subterms, down to those that are not arithmetic."""
    parts = term.args if _is_arithmetic(term) else ()
    return [term, *[node for part in parts for node in _shown(part)]]


def _hidden(term: Term, symbols: dict[Term, Variable]) -> Term:
    return symbols[term] if term in symbols else term.map(lambda arg: _hidden(arg, symbols))


def gammas(call: Term) -> list[tuple[Term, Term, int]]:
    """A function as factors Γ(argument), each with how to write it and its exponent."""

    def factorial(n: Term, sign: int) -> tuple[Term, Term, int]:
        return n + 1, Call("factorial", n), sign

    match call:
        case Call("gamma", (a,)):
            return [(a, call, 1)]
        case Call("factorial", (n,)):
            return [factorial(n, 1)]
        case Call("binomial", (n, k)):
            return [factorial(n, 1), factorial(k, -1), factorial(n - k, -1)]
        case Call("beta", (a, b)):
            return [(c, Call("gamma", c), sign) for c, sign in ((a, 1), (b, 1), (a + b, -1))]
    return []


def _gammas_cancelled(monomial: Monomial, forms: Forms) -> Monomial:
    """Γ(a + 1)/Γ(a) is a, where that leaves less to read."""
    calls = {b: e for b, e in monomial.powers.items() if e in (1, -1) and gammas(b)}
    if len(calls) < 2:
        return monomial
    found = [(a, shown, sign * e) for b, e in calls.items() for a, shown, sign in gammas(b)]
    below, factors = [item for item in found if item[2] < 0], []
    for argument, shown, _ in (item for item in found if item[2] > 0):
        for other in below:
            shift = as_exponent(forms.tidy(argument - other[0]))
            if is_whole(shift) and abs(shift) <= LONGEST_SHIFT:
                below.remove(other)
                shown = rising(other[0], shift) / rising(argument, -shift)
                break
        factors.append(shown)
    rest = Monomial(monomial.number, {b: e for b, e in monomial.powers.items() if b not in calls})
    quotient = forms.monomial(times(*factors) / times(*[shown for _, shown, _ in below]))
    other = forms.multiplied(rest, quotient)
    return other if _length(other) < _length(monomial) else monomial


def _length(monomial: Monomial) -> int:
    return size(written(monomial)) + 6 * sum(isinstance(base, Call) for base in monomial.powers)
