"""The sign of a form. Each method gives signs that it may have, and the cheap ones go first."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import comb, lcm
from typing import TYPE_CHECKING

from bayesteps.algebra import atoms
from bayesteps.algebra.effort import spend
from bayesteps.algebra.forms import (
    E_ATOM,
    Atom,
    Exponent,
    Form,
    Monomial,
    is_natural,
    of_atom,
    total,
)
from bayesteps.algebra.linear import sign_within
from bayesteps.algebra.normal import exponential
from bayesteps.algebra.polynomials import irreducible_factors, primitive
from bayesteps.algebra.rational import expanded, operand, replaced, together, written
from bayesteps.algebra.sign import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Sign,
    sign_of_number,
    sign_of_product,
    sign_of_sum,
    squared,
)
from bayesteps.algebra.sums import count, is_inhabited, regrouped, renamed
from bayesteps.terms import Call, Density, Extreme, Variable

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

MAX_COLUMNS = 40  # monomials in one linear system
MAX_TERMS = 120  # of a form whose sign is searched for
MAX_TRIES = 4  # by one method


def sign(form: Form, context: Context, wanted: Sign, depth: int) -> Sign:
    if form.is_number:
        return sign_of_number(form.constant)
    _ = context.known
    spend(len(form))
    # What each method gave is kept apart, so that a quick question never sees a deep answer.
    found, given = ANY, context.signs.setdefault(form, {})
    for method, level in _PLANS[0 if len(form) > MAX_TERMS else depth]:
        if level not in given:
            if method is _by_factors and form.is_linear:
                break
            if (form, level) in context.busy:
                context.discard_later()
                break
            context.busy.add((form, level))
            try:
                given[level] = found & method(form, context, depth)
            finally:
                context.busy.discard((form, level))
        if len(found := given[level]) <= 1 or found <= wanted:
            break
    return found


def sign_of_power(atom: Atom, e: Exponent, context: Context, depth: int) -> Sign:
    if atom.solid:
        return POSITIVE
    even = type(e) is int and e % 2 == 0
    found = context.sign(of_atom(atom), NONZERO if even else Sign(), depth)
    if type(e) is int:
        return squared(found) if even else found
    return found if found <= NONNEGATIVE else ANY


def _of_monomial(monomial: Monomial, context: Context, depth: int) -> Sign:
    return sign_of_product(*[sign_of_power(atom, e, context, depth) for atom, e in monomial])


def _by_terms(form: Form, context: Context, depth: int) -> Sign:
    known = context.known
    if atom := form.lone:
        found = known.signs.get(atom, ANY)
        if len(found) == 1 or atom.inner is not None:
            return found
        if (home := context.home(atom.term)) is not context and not isinstance(atom.term, Density):
            return found & home.sign(form, depth=1)
        return found & atoms.own_sign(atom, context)
    found = sign_of_sum(
        sign_of_product(sign_of_number(c), _of_monomial(monomial, context, 1))
        for monomial, c in form.items()
    )
    return found & NONZERO if known.apart and primitive(form)[1] in known.apart else found


def rows_of(monomial: Monomial, context: Context) -> list[tuple[Form, bool]]:
    """The known inequalities in which a monomial appears."""
    rows: list[tuple[Form, bool]] = list(context.known.rows.get(monomial, ()))
    if len(monomial) == 1 and type(monomial[0][0].term) is not Variable:
        atom, e = monomial[0]
        home, key = context if isinstance(e, Form) else context.home(atom.term), (rows_of, monomial)
        if key not in home.memo:
            home.memo[key] = []  # the bounds of an atom may ask for its sign
            home.memo[key] = list(atoms.bounds(atom, e, home))
        rows += home.memo.get(key, ())
    return rows


def _by_rows(form: Form, context: Context, depth: int) -> Sign:
    columns = [monomial for monomial in form if monomial]
    rows: dict[tuple[Form, bool], None] = {}
    for monomial in islice(columns, MAX_COLUMNS):
        for row in rows_of(monomial, context):
            rows[row] = None
            columns += [other for other in row[0] if other and other not in columns]
    if not rows and () not in form:
        return ANY
    whole = [m for m in columns if context.is_integer(Form({m: 1}))]
    if not rows and not whole:
        return ANY
    system = [
        (row - 1, False) if strict and context.is_integer(row) else (row, strict)
        for row, strict in rows
    ]
    for monomial in columns:
        found = _of_monomial(monomial, context, 0)
        for c, wanted in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
            if found <= wanted:
                strict, row = found <= NONZERO, Form({monomial: c})
                system.append((row - 1, False) if strict and monomial in whole else (row, strict))
    return sign_within(form, system, context.is_integer(form))


def _by_factors(form: Form, context: Context, depth: int) -> Sign:
    if len(form) == 1:
        atom = form.lone
        return context.sign(atom.inner, depth=1) if atom and atom.inner else ANY
    return _of_factors(form, context, 1)


def _of_factors(form: Form, context: Context, depth: int) -> Sign:
    common, rest = together(form, context)
    if len(rest) < 2:
        return context.sign(common * rest, depth=depth)
    content, factors = irreducible_factors(rest)
    if common.is_number and len(factors) == 1 == factors[0][1] and rest == form:
        return ANY
    signs = [sign_of_number(content), context.sign(common, depth=depth)]
    for factor, k in factors:
        found = context.sign(factor, Sign() if k % 2 else NONZERO, depth)
        signs.append(found if k % 2 else squared(found))
    return sign_of_product(*signs)


def _by_search(form: Form, context: Context, depth: int) -> Sign:
    if (atom := form.lone) is not None:
        return context.sign(atom.inner, depth=depth) if atom.inner else ANY
    if len(form) == 1:
        monomial, c = form.single
        return sign_of_product(sign_of_number(c), _of_monomial(monomial, context, depth))
    if _is_unbounded(form, context):
        return ANY
    common, rest = together(form, context)
    if len(rest) < 2 or rest != form or irreducible_factors(form)[1] != [(primitive(form)[1], 1)]:
        return _of_factors(form, context, depth)
    found = ANY
    for method in _SEARCHES:
        for more in islice(method(form, context, depth - 1), MAX_TRIES):
            if len(found := found & more) <= 1:
                return found
    return found


def _is_unbounded(form: Form, context: Context) -> bool:
    """Whether it is linear in a symbol of which nothing is known, so that no search can help."""
    symbols = [atom for atom in form.atoms() if type(atom.term) is Variable]
    others = [atom.term for atom in form.atoms() if atom not in symbols]
    bounded = frozenset().union(*[term.symbols for term in (*context.scope.facts, *others)])
    free = [form.by_powers(atom) for atom in symbols if atom.term not in bounded]
    linear = any(parts.keys() == {None, 1} and len(parts[1]) == 1 for parts in free)
    return linear and not any(isinstance(e, Form) for _, e in form.powers())


def _by_roots(form: Form, context: Context, depth: int) -> Iterator[Sign]:
    """a + b√r has the sign of whichever term has the larger square. So has a + b|x|."""
    for atom in form.atoms():
        unit = 1 if operand(atom, "abs") is not None else Fraction(1, 2)
        a = Form({m: c for m, c in form.items() if (atom, unit) not in m})
        if a and a != form and all(type(e) is int for e in a.by_powers(atom) if e is not None):
            b, root = form.by_powers(atom)[unit], of_atom(atom, unit)
            one = context.sign(a, depth=depth)
            other = sign_of_product(context.sign(b, depth=depth), context.sign(root, depth=1))
            gap = context.sign(expanded(a * a - b * b * root * root, context), depth=depth)
            if context.shows(root, NONNEGATIVE, 1):
                yield Sign(
                    s
                    for x in one
                    for y in other
                    for g in gap
                    if (x or g < 1) and (y or g > -1) and (g or bool(x) == bool(y))
                    for s in [x if g > 0 else y if g < 0 else (x + y) // 2]
                )


def _by_extremes(form: Form, context: Context, depth: int) -> Iterator[Sign]:
    """A maximum is one of its arguments."""
    for atom in form.atoms():
        term = atom.term
        if isinstance(term, Call) and term.head in ("max", "min"):
            cases = [replaced(form, {atom: context.normal(x)}, context) for x in term.args]
            yield Sign().union(*[context.sign(expanded(c, context), depth=depth) for c in cases])
        elif isinstance(term, Extreme) and context.is_finite(term) and is_inhabited(term, context):
            binder = renamed(term, written(form, context).symbols)
            inner = context.under(binder)
            case = replaced(form, {atom: inner.normal(binder.body)}, inner)
            yield inner.sign(expanded(case, inner), depth=depth)


def _by_sums(form: Form, context: Context, depth: int) -> Iterator[Sign]:
    """Sums over one range, as one sum. What stands beside them may be shared among its terms."""
    for binder, body, rest in regrouped(form, context):
        inner = context.under(binder)
        found = atoms.sign_over(binder, inner.sign(body, depth=depth), context)
        yield sign_of_sum([found, context.sign(rest, depth=depth)])
        if rest and context.is_finite(binder):
            size = count(binder, context)
            if size.lone and (each := rest.by_powers(size.lone).get(1)):
                found = atoms.sign_over(binder, inner.sign(body + each, depth=depth), context)
                yield sign_of_sum([found, context.sign(rest - each * size, depth=depth)])
            if context.shows(size, POSITIVE, 1):
                shared = expanded(body * size + rest, inner)
                yield atoms.sign_over(binder, inner.sign(shared, depth=depth), context)


def _by_logarithms(form: Form, context: Context, depth: int) -> Iterator[Sign]:
    """log and exp are increasing."""
    logs = [atom for atom in form.atoms() if operand(atom, "log") is not None]
    if logs and all(abs(c.numerator) < 100 > c.denominator for c in form.values()):
        if all(len(m) == 1 and m[0][1] == 1 for m in form if any(a in logs for a, _ in m)):
            whole = exponential(form * lcm(*[c.denominator for c in form.values()]), context)
            yield context.sign(expanded(whole - 1, context), depth=depth)
    elif len(form) == 2 and any(not is_natural(e) or a == E_ATOM for a, e in form.powers()):
        one, other = (Form({monomial: c}) for monomial, c in form.items())
        for above, below in ((one, -other), (other, -one)):
            if context.shows(above, POSITIVE, 1) and context.shows(below, POSITIVE, 1):
                ratio = written(above * below**-1, context)
                yield context.sign(context.normal(Call("log", ratio)), depth=depth)


def _by_shifting(form: Form, context: Context, depth: int) -> Iterator[Sign]:
    """Measure an atom from a bound on it: with x = b + d and d ≥ 0, read the terms in d."""
    for atom in sorted(form.atoms(), key=lambda atom: -len(atom)):
        parts = form.by_powers(atom)
        degrees = {e: part for e, part in parts.items() if type(e) is int and e > 0}
        degrees |= {0: parts[None]} if None in parts else {}
        if len(degrees) < len(parts):
            continue
        rows = [(spread, False)] if (spread := atoms.spread(atom, context)) else []
        if max(degrees) > 1 or not degrees[1].is_number:  # the rest is linear, and was tried
            rows += rows_of(((atom, 1),), context)
        for row, strict in rows:
            terms = row.by_powers(atom)
            if terms.keys() != {None, 1} or len(slope := context.sign(terms[1], depth=1)) != 1:
                continue
            if slope != NIL:
                bound = -terms[None] * context.factor(terms[1]) ** -1
                gap = sign_of_product(slope, POSITIVE if strict else NONNEGATIVE)
                yield sign_of_sum(
                    sign_of_product(
                        *[gap] * (k % 2),
                        *[squared(gap)] * (k > 1),
                        context.sign(_taylor(degrees, bound, k, context), depth=depth),
                    )
                    for k in range(max(degrees), -1, -1)
                )


def _taylor(degrees: dict[int, Form], point: Form, k: int, context: Context) -> Form:
    """The coefficient of d^k in a polynomial at point + d."""
    higher = [(n, part) for n, part in degrees.items() if n >= k]
    terms = (part * comb(n, k) * (point ** (n - k) if n > k else 1) for n, part in higher)
    return expanded(total(terms), context)


def _by_squares(form: Form, context: Context, depth: int) -> Iterator[Sign]:
    """4a (a x² + b x + c) is a square plus 4ac - b²."""
    for atom in form.atoms():
        parts = form.by_powers(atom)
        if {1, 2} <= parts.keys() <= {None, 1, 2}:
            a, b, c = parts[2], parts[1], parts.get(None, Form())
            if (lead := context.sign(a, depth=1)) in (POSITIVE, NEGATIVE):
                gap = context.sign(expanded(4 * a * c - b * b, context), depth=depth)
                yield sign_of_product(lead, sign_of_sum([NONNEGATIVE, gap]))


_QUICK = [(_by_terms, -2), (_by_rows, -1), (_by_factors, 0)]
_PLANS = [_QUICK[:1], _QUICK, *[[*_QUICK, (_by_search, depth)] for depth in (2, 3, 4)]]
_SEARCHES = (_by_roots, _by_extremes, _by_logarithms, _by_shifting, _by_squares, _by_sums)
