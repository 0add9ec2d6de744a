"""Sums and integrals of formulas. Most are the normalizer or a moment of some family."""

from contextlib import suppress
from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.closed_form.formulas.answers import neat
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.monomials import (
    product,
    written,
)
from bayesteps.closed_form.integrals.antiderivatives import antiderivative
from bayesteps.closed_form.integrals.kernels import kernel, line
from bayesteps.closed_form.integrals.pieces import (
    Piece,
    as_moments,
    as_pieces,
    substituted,
    weight_of,
)
from bayesteps.closed_form.lines import (
    Diverges,
    Provided,
    linked,
    reversed_fact,
    rewritten,
    simplification,
)
from bayesteps.closed_form.matrices import integration as of_arrays
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus import integrals
from bayesteps.kernel.calculus.boundaries import interior
from bayesteps.kernel.calculus.integrals import Region, region
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    excluded,
    restricted,
    shown,
    unsettled,
)
from bayesteps.proof import Step, Undecided, chained
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Group,
    Message,
    Number,
    Power,
    Term,
    Total,
    equal,
    plus,
    substitute,
    subterm,
)

FEW_TERMS = 4  # a sum this short is written out
MOST_PARTS = 12  # of an integrand that is taken term by term


def integrated(binder: Term, scope: Scope) -> tuple[Step, ...]:
    """The lines from a sum or integral, with no unknown density in it, to its value."""
    if isinstance(binder, Total) and scope.shapes.has_arrays(binder):
        return of_arrays.integrated(binder, scope)
    try:
        return _integrated(binder, scope)
    except (Refusal, Undecided):
        if terms := integrals.listed_terms(binder, scope):
            result = plus(*map(forms(scope).tidy, terms))
            fact = integrals.listing(equal(binder, result), scope)
            step = Step(fact, "enumeration", Message("write out the sum"))
            return step, *simplification(result, scope)
        place = region(scope, binder)
        inside, _, edged = interior(place.outer, (finite := place.of(place.body)).symbols)
        if not (edged and place.span.discrete and place.span.upper not in INFINITE):
            raise
    lemma = chained(steps := _integrated(finite, inside), inside)
    result = restricted(lemma.end, place.outside)
    return (replace(steps[-1], fact=integrals.boundary(equal(binder, result), scope, lemma.fact)),)


def _integrated(binder: Term, scope: Scope) -> tuple[Step, ...]:
    place = region(scope, binder)
    if any(excluded(scope, condition) for condition in place.outside):
        fact = integrals.enumeration(equal(binder, ZERO), scope)
        return (Step(fact, "empty_range", Message("the range is empty")),)
    terms = None
    with suppress(Refusal):
        terms = integrals.terms_of(place)
    weighted = weight_of(binder, place)
    if terms is not None and len(terms) <= FEW_TERMS and not weighted:
        return written_out(binder, scope)
    moments = as_moments(*weighted, place) if weighted else None
    if not moments and _is_polynomial(place):
        with suppress(Provided):  # a book integrates it, and names no law for it
            if steps := _by_antiderivative(binder, scope):
                return steps
    pieces = moments or as_pieces(place)
    if pieces and not any(piece.unmet for piece in pieces):
        return _by_families(binder, scope, pieces, moments is not None)
    if terms is not None:
        return written_out(binder, scope)
    if pieces:
        _stop(binder, place, pieces)
    if steps := _by_antiderivative(binder, scope):
        return steps
    if pieces := substituted(place, depth=2):
        if any(piece.unmet for piece in pieces):
            _stop(binder, place, pieces)
        return _by_families(binder, scope, pieces, False)
    if steps := _termwise(binder, scope) or _in_parts(binder, scope):
        return steps
    raise Undecided(Message("no closed form was found for {0}", binder))


def _is_polynomial(place: Region) -> bool:
    """Whether it is a sum of known powers of x, on a bounded interval."""
    if place.span.discrete or not place.span.bounded:
        return False
    tidy = forms(place.inner, place.x)
    powers = [tidy.split(part)[1].powers for part in tidy.expanded(place.body, 1)]
    return all(b == place.x and not isinstance(e, Term) for p in powers for b, e in p.items())


def _stop(binder: Term, place: Region, pieces: list[Piece]) -> None:
    tidy = forms(place.outer)
    unmet = [[c.map(tidy.tidy) for c in piece.unmet] for piece in pieces]
    failed = [any(c.head == ">" and excluded(place.outer, c) for c in found) for found in unmet]
    if any(failed) and sum(map(bool, unmet)) == 1:  # two infinite pieces might cancel
        raise Diverges(binder)
    if any(excluded(place.outer, condition) for found in unmet for condition in found):
        raise Undecided(Message("no closed form was found for {0}", binder))
    raise Provided(binder, dict.fromkeys(condition for found in unmet for condition in found))


def _value(term: Term, place: Region) -> Term:
    return restricted(neat(term, forms(place.outer)), place.outside)


def written_out(binder: Term, scope: Scope) -> tuple[Step, ...]:
    place = region(scope, binder)
    terms = [substitute(place.body, {place.x: value}) for value in integrals.terms_of(place)]
    result = restricted(plus(*[forms(place.outer).tidy(term) for term in terms]), place.outside)
    reason = Message("write out the sum") if terms else Message("a single point has no mass")
    step = Step(integrals.enumeration(equal(binder, result), scope), "enumeration", reason)
    return step, *simplification(result, scope)


def _by_families(
    binder: Term, scope: Scope, pieces: list[Piece], weighted: bool
) -> tuple[Step, ...]:
    place = region(scope, binder)
    result = _value(plus(*[piece.constant * piece.mean for piece in pieces]), place)
    fact = integrals.normalizer(equal(binder, result), scope, *[Group(*p[:3]) for p in pieces])
    reason = _reason(pieces, place)
    if weighted or len(pieces) > 1:
        return (Step(fact, "normalizer", reason),)
    first = _constants_out(binder, scope)
    last = linked(scope, reversed_fact(first[0].fact), fact) if first else fact
    return *first, Step(last, "normalizer", reason)


def _constants_out(binder: Term, scope: Scope) -> tuple[Step, ...]:
    place = region(scope, binder)
    found = kernel(place.body, forms(place.inner, place.x), place.span.discrete)
    constant, body = forms(place.outer).tidy(found.completed.constant), found.completed.kernel
    if body == place.body or constant == ZERO:
        return ()
    inner = place.of(body)
    after = restricted(product(constant, inner), place.outside)
    fact = integrals.integrand(equal(binder, after), scope, constant, inner)
    if found.gathered != found.completed:
        return (Step(fact, "complete_square", Message("complete the square in {0}", place.x)),)
    return (Step(fact, "collect", Message("collect the factors that depend on {0}", place.x)),)


def _reason(pieces: list[Piece], place: Region) -> Message:
    laws = tuple(dict.fromkeys(piece.density.law for piece in pieces))
    shown = [forms(place.inner).tidy(p.statistic) for p in pieces if p.statistic != ONE]
    statistics, u = tuple(dict.fromkeys(shown)), pieces[0].density.value
    if not statistics:
        reason = Message("the normalizing constant of {0}", laws)
    elif statistics == (u,):
        reason = Message("the known mean of {0}", laws)
    elif statistics == (u**2,):
        reason = Message("the known second moment of {0}", laws)
    elif all(s == u or isinstance(s, Power) and s.base == u for s in statistics):
        reason = Message("the known moments of {0}", laws)
    else:
        reason = Message("the mean of {0} under {1}", statistics, laws)
    return reason if u == place.x else Message("{0}, in the variable {1}", reason, u)


# The fundamental theorem, and ranges that must be cut first.


def _by_antiderivative(binder: Term, scope: Scope) -> tuple[Step, ...]:
    place = region(scope, binder)
    function = antiderivative(place.body, place.x, forms(place.inner, place.x), place.span.discrete)
    if function is None:
        return ()
    try:
        start, end = integrals.change(place, function)
    except Refusal:
        return ()
    if start in INFINITE or end in INFINITE:
        raise Diverges(binder)
    fact = integrals.antiderivative(equal(binder, _value(end - start, place)), scope, function)
    if place.span.discrete:
        return (Step(fact, "telescope", Message("the terms are the differences of {0}", function)),)
    return (Step(fact, "antiderivative", Message("an antiderivative is {0}", function)),)


def _termwise(binder: Term, scope: Scope) -> tuple[Step, ...]:
    """For terms that go different ways, as those of a density by cases do."""
    place = region(scope, binder)
    parts = [place.of(written(part)) for part in forms(place.inner, place.x).expanded(place.body)]
    if not 1 < len(parts) <= MOST_PARTS:
        return ()
    try:
        lemmas = tuple(chained(integrated(part, place.outer), place.outer) for part in parts)
    except (Refusal, Undecided):  # terms that diverge may cancel
        return ()
    result = _value(plus(*[lemma.end for lemma in lemmas]), place)
    fact = integrals.termwise(equal(binder, result), scope, *[lemma.fact for lemma in lemmas])
    return (Step(fact, "evaluate", Message("evaluate each part"), lemmas=lemmas),)


def _corners(node: Term, x: Term) -> list[Term]:
    """What is zero where the term stops being monotone."""
    match node:
        case Call("abs", (operand,)):
            return [operand]
        case Call("max" | "min", (one, other)):
            return [one - other]
        case Power(base, Number(order)) if base == x and order % 2 == 0:
            return [x]
    return []


def _in_parts(binder: Term, scope: Scope) -> tuple[Step, ...]:
    """Cut an integral at a corner, or take the first terms from a whole series."""
    place = region(scope, binder)
    x, (lower, upper, discrete) = place.x, place.span
    tidy = forms(place.inner, x)
    if place.outside:
        return ()
    if discrete and isinstance(lower, Number) and lower.value > 0 and upper != lower:
        parts = place.of(place.body, ZERO) - place.of(place.body, ZERO, Number(lower.value - 1))
        paths, reason = [(0,), (1, 0)], Message("the whole sum, less its first terms")
    else:
        corners = [corner for node in tidy.tidy(place.body).walk() for corner in _corners(node, x)]
        lines = [found for corner in corners if (found := line(corner, tidy)) and found[0] == x]
        cuts = [tidy.tidy(-intercept / slope) for _, slope, intercept in lines]
        cut = next((cut for cut in cuts if not unsettled(place.span.inside(cut), scope)), None)
        if cut is None or discrete and lower not in INFINITE and not shown(scope, lower < cut):
            return ()
        last = tidy.tidy(cut - 1) if discrete else cut
        parts = place.of(place.body, upper=last) + place.of(place.body, cut)
        paths, reason = [(0,), (1,)], Message("split the range at {0}", cut)
    first = Step(integrals.adjoining(equal(binder, parts), scope), "split_range", reason)
    lemmas = tuple(chained(integrated(subterm(parts, path), scope), scope) for path in paths)
    fact, _ = rewritten(parts, zip(paths, [lemma.fact for lemma in lemmas], strict=True), scope)
    second = Step(fact, "evaluate", Message("evaluate each part"), lemmas=lemmas)
    return first, second, *simplification(second.after, scope)
