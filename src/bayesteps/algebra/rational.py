"""Forms in a scope: dropping guards, common denominators, factors, and the way back to terms."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import starmap
from math import floor
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import (
    NOUGHT,
    UNIT,
    Atom,
    Exponent,
    Form,
    Monomial,
    as_exponent,
    as_form,
    constant_part,
    gathered,
    is_natural,
    is_small,
    merged,
    of_atom,
    prime_powers,
    product,
    raised,
    total,
)
from bayesteps.algebra.polynomials import irreducible_factors
from bayesteps.algebra.sign import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from bayesteps.algebra.support import is_part
from bayesteps.terms import ZERO, Call, Number, Over, Power, Relation, Term, plus, times

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

MAX_OPENED = 24  # a higher power of a sum is multiplied out only to compare it with another
MAX_SHIFT = 64  # between two arguments of Γ that are related


def operand(atom: Atom, *heads: str) -> Term | None:
    """The argument of the atom, if it is a call of one of those functions."""
    term = atom.term
    return term.args[0] if type(term) is Call and term.head in heads else None


def settled(form: Form, context: Context) -> Form:
    """The form without guards that are 1, and with (√2)² as 2, |x|² as x², 1[A]² as 1[A]."""
    if all(starmap(context.is_settled, form.powers())):
        return form
    parts = [(_settled(monomial, context), c) for monomial, c in form.items()]
    return gathered(
        (monomial, c if d == 1 else c * d) for part, c in parts for monomial, d in part.items()
    )


def _settled(monomial: Monomial, context: Context) -> Form:
    kept, moved, doubtful = [], [], []
    for atom, e in monomial:
        count = floor(constant_part(e))
        if type(atom.term) is Number and count and is_small(atom.term.head, count):
            moved.append(raised(atom.term.head, count))
            kept += [(atom, rest)] if (rest := as_exponent(e - count)) else []
        elif e == 1 or atom.solid:
            kept.append((atom, e))
        elif (square := context.square(atom)) and (count := count // 2):
            moved.append(square**count)
            kept += [(atom, rest)] if (rest := as_exponent(e - 2 * count)) else []
        elif context.is_binary(atom):
            kept.append((atom, 1))
        elif e:
            kept.append((atom, e))
        elif not any(k and is_part(atom.term, other.term) for other, k in monomial):
            doubtful += [] if context.is_nonzero(atom) else [(atom, e)]
    if moved:
        return settled(product([Form({merged([(*kept, *doubtful)]): 1}), *moved]), context)
    if doubtful and (beside := [atom for atom, _ in kept if not atom.solid]):
        # A guard matters only where the factors beside it are not zero.
        inside = context.given(*[Relation("≠", atom.term, ZERO) for atom in beside])
        doubtful = [(a, e) for a, e in doubtful if not inside.is_nonzero(a)]
    return Form({tuple(sorted(kept + doubtful)): 1})


def expanded(form: Form, context: Context, partly: bool = False) -> Form:
    """Settled, with whole powers of brackets multiplied out. `partly` does so in (a + b)^(n+1)."""

    form = settled(form, context)
    if all(atom.inner is None for monomial in form for atom, _ in monomial):
        return form

    def count(atom: Atom, e: Exponent) -> int:
        whole = atom.inner is not None and (partly or (type(e) is int and e <= MAX_OPENED))
        return max(floor(constant_part(e)), 0) if whole else 0

    def opened(atom: Atom, e: Exponent) -> Form:
        if atom.inner is None or not (k := count(atom, e)):
            return of_atom(atom, e)
        return atom.inner**k if e == k else atom.inner**k * of_atom(atom, e - k)

    while any(atom.inner is not None and count(atom, e) for atom, e in form.powers()):
        parts = (product(opened(*power) for power in m) * c for m, c in form.items())
        form = settled(total(parts), context)
    return form


def together(form: Form, context: Context) -> tuple[Form, Form]:
    """A monomial and a sum whose product is the form, with all that can be taken out taken out."""
    common = UNIT
    if len(form) > 1 and form.is_linear:
        return common, form
    for _ in range(8):
        form = _aligned(form, context)
        if len(form) < 2:
            return (settled(common * form, context), UNIT) if form else (UNIT, NOUGHT)
        shift = _common_powers(form, context)
        divided = gathered((_divided(monomial, shift), c) for monomial, c in form.items())
        common *= Form({tuple(sorted(shift.items())): 1})
        form, before = expanded(divided, context, partly=True), divided
        if form == before:
            break
    return settled(common, context), form


def _common_powers(form: Form, context: Context) -> dict[Atom, Exponent]:
    found: dict[Atom, list[Exponent]] = {}
    for atom, e in form.powers():
        found.setdefault(atom, []).append(e)
    shift: dict[Atom, Exponent] = {}
    for atom, exponents in found.items():
        if len(exponents) == len(form):
            least = _least(exponents)
            shift |= {atom: least} if least or not atom.solid else {}
        # 1/x + 1 is (1 + x)/x only where x is not zero.
        elif (least := _least([0, *exponents])) and context.shows(of_atom(atom), NONZERO):
            shift[atom] = least
    return shift


def _least(exponents: list[Exponent]) -> Exponent:
    if len(numbers := [e for e in exponents if not isinstance(e, Form)]) == len(exponents):
        return min(numbers)
    forms = [as_form(e) for e in exponents]
    least = {m: min(other.get(m, 0) for other in forms) for form in forms for m in form}
    return as_exponent(Form({m: c for m, c in least.items() if c}))


def _divided(monomial: Monomial, shift: Mapping[Atom, Exponent]) -> Monomial:
    if not shift:
        return monomial
    powers = dict(monomial)
    for atom, e in shift.items():
        if rest := as_exponent(powers.pop(atom, 0) - e):
            powers[atom] = rest
    return tuple(sorted(powers.items()))


def _aligned(form: Form, context: Context) -> Form:
    """Γ(a + 1) as a Γ(a) where Γ(a) is there too, and likewise log Γ and ψ. Γ is 0 at a pole."""
    classes: dict[tuple[str, Form], list[tuple[Form, Atom]]] = {}
    for atom in form.atoms():
        inner = operand(atom, "log")
        call, heads = (atom.term, ("gamma", "digamma")) if inner is None else (inner, ("gamma",))
        if type(call) is Call and call.head in heads:
            point = context.normal(call.args[0])
            if atom.term.head == "gamma" or context.shows(point, POSITIVE):
                kind = atom.term.head, point - floor(point.constant)
                classes.setdefault(kind, []).append((point, atom))
    values: dict[Atom, Form] = {}
    for (head, _), members in classes.items():
        (low, lowest), *higher = sorted(members, key=lambda member: member[0].constant)
        for point, atom in higher:
            if (gap := int((point - low).constant)) > MAX_SHIFT:
                break
            if not all(context.shows(low + k, NONZERO) for k in range(gap)):
                low, lowest = point, atom
                continue
            steps = [context.factor(low + k) for k in range(gap)]
            if head == "gamma":
                values[atom] = product([of_atom(lowest), *steps])
            elif head == "digamma":
                values[atom] = total([of_atom(lowest), *[step**-1 for step in steps]])
            else:
                logs = [context.normal(Call("log", written(step, context))) for step in steps]
                values[atom] = total([of_atom(lowest), *logs])
    return replaced(form, values, context) if values else form


def replaced(form: Form, values: Mapping[Atom, Form], context: Context) -> Form:
    """The form with equal forms in place of some atoms. It does not look inside other atoms."""

    def power(atom: Atom, e: Exponent) -> Form:
        value = values.get(atom)
        if value is not None and type(e) is int:
            return (value if e > 0 else context.factor(value)) ** e
        if value is not None and context.shows(value, NONNEGATIVE):
            return magnitude(context.factor(value), e, context)
        return of_atom(atom, e)

    parts = (product(power(*item) for item in monomial) * c for monomial, c in form.items())
    return settled(total(parts), context)


def factor(form: Form, context: Context) -> Form:
    """The form as one monomial, in which each irreducible sum is a bracket."""
    common, rest = together(form, context)
    if len(rest) < 2:
        return common * rest
    content, factors = irreducible_factors(rest)
    powers = [_bracketed(polynomial, context) ** count for polynomial, count in factors]
    return settled(product([common, *powers]) * content, context)


def _bracketed(form: Form, context: Context) -> Form:
    if len(form) == 1:
        return form
    sign = context.sign(form, depth=1)
    if sign == NIL:
        return NOUGHT
    return (
        -of_atom(bracket(-form, context))
        if sign <= NONPOSITIVE
        else of_atom(bracket(form, context))
    )


def bracket(form: Form, context: Context) -> Atom:
    term = written(form, context)
    return Atom(f"[{context.keys.of(term)}]", term, form)


def magnitude(single: Form, exponent: Exponent, context: Context) -> Form:
    """A power of the absolute value of a monomial. It is zero where the monomial is."""
    if not single:
        return single
    monomial, c = single.single
    if type(exponent) is int:
        parts = [raised(abs(c), exponent)]
    else:
        parts = [of_atom(prime, exponent * count) for prime, count in prime_powers(abs(c))]
    for atom, e in monomial:
        scaled = expanded(as_form(e * exponent), context)
        parts.append(of_atom(unsigned(atom, context), scaled))
    result = settled(product(parts), context)
    solved = not context.solved.keys().isdisjoint(result.atoms())
    return context.factor(replaced(result, context.solved, context)) if solved else result


def unsigned(atom: Atom, context: Context) -> Atom:
    """The absolute value of an atom."""
    sign = context.sign(of_atom(atom), NONNEGATIVE)
    if sign <= NONNEGATIVE:
        return atom
    if sign <= NEGATIVE | NIL:
        return bracket(-(atom.inner or of_atom(atom)), context)
    term = Call("abs", atom.term)
    return Atom(context.keys.of(term), term)


def reduced(form: Form, context: Context) -> Form:
    """In lowest terms, so that equal rational functions have equal forms."""
    if len(form) == 1 or all(a.inner is None or is_natural(e) for a, e in form.powers()):
        return form
    return expanded(context.factor(form), context)


def written(form: Form, context: Context) -> Term:
    """A term with the value of the form."""
    terms = []
    for monomial, c in form.items():
        factors = [written_power(atom, e, context) for atom, e in monomial]
        terms.append(times(*factors) if c == 1 else times(c, *factors))
    return terms[0] if len(terms) == 1 else plus(*terms)


def written_power(atom: Atom, exponent: Exponent, context: Context) -> Term:
    term = atom.term
    if not isinstance(exponent, Form):
        return term if exponent == 1 else Power(term, exponent) if exponent else Over(term, term)
    power = Power(term, written(reduced(exponent, context), context))
    if atom.solid or context.shows(of_atom(atom), NONZERO) or context.shows(exponent, NONZERO):
        return power
    return power * Over(term, term)
