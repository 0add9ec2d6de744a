"""Writing one monomial: what goes above the line and below it, and under which root."""

from __future__ import annotations

from fractions import Fraction
from itertools import permutations
from math import prod
from typing import TYPE_CHECKING

from bayesteps.algebra.forms import (
    E_ATOM,
    Atom,
    Exponent,
    Form,
    Rational,
    as_exponent,
    as_form,
    constant_part,
    of_atom,
)
from bayesteps.algebra.rational import operand
from bayesteps.algebra.sign import NONNEGATIVE, NONZERO, POSITIVE
from bayesteps.algebra.tidy.layout import is_negative, negative, raised, size
from bayesteps.terms import (
    EULER,
    ONE,
    ZERO,
    Apply,
    Binder,
    Call,
    Extreme,
    Integral,
    LawDensity,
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
    Total,
    fraction,
    times,
)

if TYPE_CHECKING:
    from bayesteps.algebra.tidy.writer import Writer

Powers = list[tuple[Term, Exponent]]
_HALF = Fraction(1, 2)


def multiplication(single: Form, writer: Writer) -> Term:
    monomial, c = single.single
    if not monomial:
        whole = Number(abs(c)) if type(c) is int else Over(abs(c.numerator), c.denominator)
        return Minus(whole) if c < 0 else whole
    powers = dict(sorted(monomial, key=lambda power: writer.rank(power[0])))
    c = _with_roots_below(powers, c)
    c, sums = _oriented(powers, c, writer)
    found = _gammas(powers, writer)
    for atom, e in powers.items():
        if atom == E_ATOM:
            found += _exponential(as_form(e), writer)
            continue
        base = sums.get(atom) or _atom(atom, writer)
        found += [(base, e)] * bool(e) + [(base, 1), (base, -1)] * _is_guarded(atom, e, writer)
    above, below = _sides(found, writer)
    above = [Number(abs(c.numerator))] * (abs(c.numerator) != 1) + above
    below = [Number(c.denominator)] * (c.denominator != 1) + below
    tall = [f for f in above if below and (f.style == "exp" or isinstance(f, Sum | Product))]
    if len(above) == 1 and any(isinstance(f, Binder | Plus) for f in below):
        tall = []
    whole = fraction([f for f in above if f not in tall], below)
    whole = times(whole, *tall) if tall else whole
    return negative(whole) if c < 0 else whole


def _is_guarded(atom: Atom, e: Exponent, writer: Writer) -> bool:
    """Whether the power is zero at a zero of its base, though the exponent may be zero too."""
    if not isinstance(e, Form) or atom.solid:
        return not e
    return not (writer.context.shows(of_atom(atom), NONZERO) or writer.context.shows(e, NONZERO))


def _with_roots_below(powers: dict[Atom, Exponent], c: Rational) -> Rational:
    """1/√2 rather than √2/2. It changes the powers, and returns the new coefficient."""
    for atom, e in list(powers.items()) if len(powers) > 1 or c.numerator in (1, -1) else ():
        if (
            type(atom.term) is Number
            and 0 < constant_part(e) < 1
            and not c.denominator % atom.term.head
        ):
            powers[atom], c = as_exponent(e - 1), c * int(atom.term.head)
    return c


def _oriented(
    powers: dict[Atom, Exponent], c: Rational, writer: Writer
) -> tuple[Rational, dict[Atom, Term]]:
    """The brackets, each the way round that reads best, and the coefficient that leaves."""
    sums: dict[Atom, Term] = {}
    turnable: list[tuple[Atom, Term]] = []
    for atom, e in list(powers.items()):
        if (inner := atom.inner) is None:
            continue
        if len(rates := list(inner.by_powers(E_ATOM))) == 2 and None not in rates:
            one, other = (as_form(rate or 0) for rate in rates)
            least = other if writer.context.shows(one - other, NONNEGATIVE, 1) else one
            inner *= of_atom(E_ATOM, -least)  # e^a - e^b as e^b (e^(a - b) - 1)
            powers[E_ATOM] = as_exponent(least * e + powers.get(E_ATOM, 0))
        taken = sum(c < 0 for c in inner.values())
        turns = type(e) is int and taken and not writer.context.shows(inner, NONNEGATIVE, 1)
        ways = (
            [1]
            if not turns or 2 * taken < len(inner)
            else [-1]
            if 2 * taken > len(inner)
            else [1, -1]
        )
        (way, sums[atom]), *others = sorted(
            [(way, writer.bracket(inner * way)) for way in ways],
            key=lambda item: _awkwardness(item[1], writer) if len(ways) > 1 else (),
        )
        if type(e) is int and e % 2:
            c *= way
            turnable += [(atom, other) for _, other in others]
    if c < 0 and turnable:
        atom, other = max(turnable, key=lambda item: constant_part(powers[item[0]]))
        sums[atom], c = other, -c
    return c, sums


def _awkwardness(term: Term, writer: Writer) -> tuple[bool, bool, int]:
    """Best as the author wrote it, then with the data first."""
    first = term.args[0] if isinstance(term, Plus) else term
    data = not first.kinds.isdisjoint([Member, Named])
    return writer.as_written(term) is None, not data, writer.first_seen(first)


def _exponential(exponent: Form, writer: Writer) -> Powers:
    """exp(c Σ log x_i) is the product of x_i^c."""
    found: Powers = []
    for atom in exponent.atoms():
        match atom.term:
            case Sum(index, first, last, Call("log", (x,))) as term:
                parts, inner = exponent.by_powers(atom), writer.under(term)
                if not (1 in parts and parts.keys() <= {None, 1} and inner.context.holds(x > ZERO)):
                    continue
                side = -1 if is_negative(parts[1]) else 1
                if index not in (c := writer.form(parts[1] * side)).symbols:
                    found.append((Product(index, first, last, raised(inner.term(x), c)), side))
                    exponent = parts.get(None, Form())
    if exponent:
        written = writer.form(exponent)
        tall = size(written) > 9 or not written.kinds.isdisjoint([Over, Sum])
        power = Power(EULER, written, style="exp" if tall else "")
        found.insert(0, (EULER if written == ONE else power, 1))
    return found


def _gammas(powers: dict[Atom, Exponent], writer: Writer) -> Powers:
    """Take the binomial coefficients and beta functions out of the powers."""
    context, found = writer.context, []
    points = {a: context.normal(x) for a in powers if (x := operand(a, "gamma")) is not None}
    points = {atom: x for atom, x in points.items() if context.shows(x, POSITIVE)}
    for head, shift in (("binomial", 1), ("beta", 0)):
        for a, b, c in permutations(points, 3) if len(points) < 13 else ():
            e = powers.get(a)
            if e not in (1, -1) or powers.get(b) != e or powers.get(c) != -e:
                continue
            whole = all(context.is_integer(points[x]) for x in (a, b))
            if points[a] + points[b] - shift == points[c] and (whole or not shift):
                low, high = sorted((a, b), key=lambda x: len(points[x]))
                args = [points[c] - 1, points[low] - 1] if shift else [points[low], points[high]]
                found.append((Call(head, *map(writer.form, args)), -e if shift else e))
                del powers[a], powers[b], powers[c]
    return found


def _sides(powers: Powers, writer: Writer) -> tuple[list[Term], list[Term]]:
    """Above and below the line. Bases with one fractional or symbolic exponent share it."""
    groups: dict[object, tuple[Exponent, list[Term], list[Term]]] = {}
    for at, (base, e) in enumerate(_with_squares_whole(powers)):
        below = is_negative(as_form(e))
        e = -e if below else e
        _, top, bottom = groups.setdefault(at if type(e) is int else (e,), (e, [], []))
        (bottom if below else top).append(base)
    sides: tuple[list[Term], list[Term]] = [], []
    for e, above, below in groups.values():
        above, below = _numbers_joined(above), _numbers_joined(below)
        base = fraction(above, below) if above else times(*below)
        sides[not above].append(base if e == 1 else raised(base, writer.form(as_form(e))))
    return sides


def _with_squares_whole(powers: Powers) -> Powers:
    """|σ|^(-n) σ^(-2) as a power of σ², and |σ| beside another root as √(σ²)."""
    roots = any(isinstance(e, Fraction) for _, e in powers)
    result = list(powers)
    for base, e in powers:
        if isinstance(base, Call) and base.head == "abs" and result.count((base, e)) == 1 and e:
            (inner,), at, whole = base.args, result.index((base, e)), e
            even = [(b, k) for b, k in result if b == inner and type(k) is int and k % 2 == 0]
            whole = as_exponent(e + even[0][1]) if even else e
            squared = type(whole) is not int or roots
            result[at] = (inner**2, as_exponent(whole * _HALF)) if squared else (base, whole)
            if even:
                result.remove(even[0])
    return result


def _numbers_joined(bases: list[Term]) -> list[Term]:
    number = prod(base.head for base in bases if type(base) is Number)
    return [Number(number)] * (number != 1) + [base for base in bases if type(base) is not Number]


def _atom(atom: Atom, writer: Writer) -> Term:
    term, context = atom.term, writer.context
    if isinstance(term, Total | Sum | Integral | Product | Extreme):
        limits = map(writer.term, term.args[1:-1])
        return term.with_args(term.args[0], *limits, writer.under(term).term(term.body))
    point = None if (x := operand(atom, "gamma")) is None else context.normal(x)
    if point and point.constant > 0 and context.is_integer(point):
        return Call("factorial", writer.form(point - 1))
    if (x := operand(atom, "trace")) is not None:
        return writer.word(x) if context.is_scalar(x) else Call("trace", writer.word(x))
    if isinstance(term, Apply):
        return term.with_args(term.args[0], *map(writer.term, term.args[1:]))
    return term.map(writer.term) if isinstance(term, Call | Power | LawDensity) else term
