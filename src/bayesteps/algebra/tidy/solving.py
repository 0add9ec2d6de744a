"""What planners ask for: tidy terms, coefficients, factors and roots."""

from collections.abc import Iterator, Sequence

from bayesteps.algebra.context import Context, context_of
from bayesteps.algebra.derivatives import slope
from bayesteps.algebra.effort import budgeted
from bayesteps.algebra.forms import E_ATOM, Form, Unsupported, as_form, of_atom
from bayesteps.algebra.rational import operand, reduced, written, written_power
from bayesteps.algebra.sign import NONZERO
from bayesteps.algebra.sums import split
from bayesteps.algebra.tidy.writer import Writer
from bayesteps.assumptions import Scope, defined, free_of
from bayesteps.terms import EULER, HALF, ONE, Call, Power, Term


@budgeted
def simplified(term: Term, scope: Scope, keep: Sequence[Term] = ()) -> Term:
    """An equal term, as a book would print it, using the `Named` terms in `keep` where they fit."""
    return Writer(context_of(scope, term, *keep), term, keep).term(term)


@budgeted
def derivative(term: Term, symbol: Term, scope: Scope, keep: Sequence[Term] = ()) -> Term | None:
    """The derivative, or None unless the term is shown to have one."""
    context = context_of(scope, term, *keep)
    found = slope(term, symbol, context)
    return None if found is None else Writer(context, term, keep).term(found)


@budgeted
def collected(
    term: Term, symbol: Term, scope: Scope, keep: Sequence[Term] = ()
) -> dict[Term, Term]:
    """The term as a sum of functions of the symbol, each with a coefficient that is free of it."""
    context = context_of(scope, term, *keep)
    try:
        parts = _coefficients(context.normal(term), symbol, context)
    except Unsupported:
        return {ONE: term} if free_of(term, symbol, scope) else {term: ONE}
    writer = Writer(context, term, keep)
    bases = Writer(context, term)
    return {bases.form(basis): writer.form(part) for basis, part in parts.items()}


def _coefficients(form: Form, symbol: Term, context: Context) -> dict[Form, Form]:
    parts: dict[Form, Form] = {}
    for monomial, c in form.items():
        free, basis = split(monomial, lambda part: free_of(part, symbol, context.scope))
        parts[basis] = parts.get(basis, Form()) + free * c
    lowest = {basis: reduced(part, context) for basis, part in parts.items()}
    return {basis: part for basis, part in lowest.items() if part}


@budgeted
def factors(term: Term, scope: Scope, keep: Sequence[Term] = ()) -> list[tuple[Term, Term]]:
    """Bases and exponents whose powers multiply to the term. A number, if any, comes first."""
    context = context_of(scope, term, *keep)
    try:
        single = context.factored(term)
    except Unsupported:
        return [(term, ONE)]
    writer = Writer(context, term, keep)
    monomial, c = single.single if single else ((), 0)
    found: list[tuple[Term, Term]] = [(writer.form(as_form(c)), ONE)] * (c != 1)
    for atom, e in monomial:
        if isinstance(plain := written_power(atom, e, context), Power) or e == 1:
            found.append((writer.form(of_atom(atom)), writer.form(as_form(e))))
        else:
            found.append((writer.term(plain), ONE))
    return found


@budgeted
def roots(term: Term, symbol: Term, scope: Scope, keep: Sequence[Term] = ()) -> list[Term] | None:
    """Candidates for where the term is zero, or None if a factor cannot be solved.

    A factor can be if it is linear or quadratic in the symbol, or in one power, logarithm or
    exponential. A candidate need not be real or within the scope, so it is for the caller to check.
    """
    context = context_of(scope, term, *keep).given(*defined(term))
    writer = Writer(context_of(scope, term, *keep), term, keep)
    found: list[Term] = []
    try:
        for atom, e in context.factor(context.normal(term)).powers():
            factor = atom.inner or of_atom(atom)
            if free_of(atom.term, symbol, scope) or (not isinstance(e, Form) and e <= 0):
                continue
            if not context.shows(factor, NONZERO):
                found += map(writer.term, _solutions(factor, symbol, context))
    except Unsupported:
        return None
    return list(dict.fromkeys(found))


def _solutions(form: Form, symbol: Term, context: Context) -> Iterator[Term]:
    parts = _coefficients(form, symbol, context)
    c = parts.pop(as_form(1), Form())
    unknown = next((basis for basis in parts if parts.keys() <= {basis, basis * basis}), None)
    if unknown is None or len(unknown.single[0]) != 1:
        raise Unsupported
    a, b = parts.get(unknown * unknown, Form()), parts[unknown]
    values = [written(-c, context) / written(b, context)]
    if a:
        root = Power(written(b * b - 4 * a * c, context), HALF)
        values = [(written(-b, context) + r) / written(2 * a, context) for r in (root, -root)]
    ((atom, e),) = unknown.single[0]
    for value in values:
        if atom == E_ATOM:
            inner = as_form(e) - context.normal(Call("log", value))
            yield from _solutions(inner, symbol, context)
        elif (x := operand(atom, "log")) is not None and e == 1:
            yield from _solutions(context.normal(x - Power(EULER, value)), symbol, context)
        elif atom.term == symbol and free_of(
            degree := written(as_form(e), context), symbol, context.scope
        ):
            yield (point := value if e == 1 else Power(value, 1 / degree))
            yield from [-point] * (type(e) is int and e % 2 == 0)
        else:
            raise Unsupported
