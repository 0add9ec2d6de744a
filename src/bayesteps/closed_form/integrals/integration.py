"""Sums and integrals of formulas. Most are the normalizer or a moment of some family."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from bayesteps.assumptions import Scope
from bayesteps.closed_form.formulas.answers import neat
from bayesteps.closed_form.formulas.forms import Forms, forms
from bayesteps.closed_form.formulas.inverses import solutions
from bayesteps.closed_form.formulas.monomials import (
    NUMBER_ZERO,
    Monomial,
    is_whole,
    product,
    written,
)
from bayesteps.closed_form.integrals.antiderivatives import antiderivative
from bayesteps.closed_form.integrals.kernels import kernel, line
from bayesteps.closed_form.integrals.recognition import recognized
from bayesteps.closed_form.lines import (
    Diverges,
    Provided,
    linked,
    reversed_fact,
    rewritten,
    simplification,
)
from bayesteps.closed_form.matrices import integration as of_arrays
from bayesteps.families.formulas import log
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus import integrals
from bayesteps.kernel.calculus.boundaries import interior
from bayesteps.kernel.calculus.integrals import Region, mean, region
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    excluded,
    guarded,
    interval,
    opened,
    restricted,
    scalar_family,
    shown,
    unsettled,
)
from bayesteps.proof import Step, Undecided, chained
from bayesteps.terms import (
    EULER,
    INFINITY,
    ONE,
    ZERO,
    Call,
    Group,
    LawDensity,
    Message,
    Number,
    Plus,
    Power,
    Term,
    Times,
    Total,
    equal,
    plus,
    substitute,
    subterm,
)

FEW_TERMS = 4  # a sum this short is written out
MOST_PARTS = 12  # of an integrand that is taken term by term


class Piece(NamedTuple):
    """constant × statistic × density, which has a finite total where `unmet` holds."""

    constant: Term
    statistic: Term
    density: LawDensity
    unmet: tuple[Term, ...]

    @property
    def mean(self) -> Term:
        return mean(scalar_family(self.density.law), self.statistic, self.density)[0]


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
    weighted = _weight(binder, place)
    if terms is not None and len(terms) <= FEW_TERMS and not weighted:
        return written_out(binder, scope)
    moments = _moments(*weighted, place) if weighted else None
    if not moments and _is_polynomial(place):
        with suppress(Provided):  # a book integrates it, and names no law for it
            if steps := _by_antiderivative(binder, scope):
                return steps
    pieces = moments or _pieces(place)
    if pieces and not any(piece.unmet for piece in pieces):
        return _by_families(binder, scope, pieces, moments is not None)
    if terms is not None:
        return written_out(binder, scope)
    if pieces:
        _stop(binder, place, pieces)
    if steps := _by_antiderivative(binder, scope):
        return steps
    if pieces := _substituted(place, depth=2):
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


# Families.


def _weight(binder: Term, place: Region) -> tuple[Term, LawDensity] | None:
    """The integrand as a function times a named density, whose whole support it runs over."""
    body = binder.args[-1]
    factors = list(body.args) if isinstance(body, Times) else [body]
    density = factors.pop()
    if not isinstance(density, LawDensity) or density.value != place.x:
        return None
    support = scalar_family(density.law).support(place.x, *density.law.args)
    span, _ = interval(place.outer, place.x, support, place.span.discrete)
    rest = guarded(opened(product(*factors)))[0]
    return (rest, density) if span.same(place.span, place.outer) else None


def _piece(constant: Term, statistic: Term, density: LawDensity, place: Region) -> Piece | None:
    family = scalar_family(density.law)
    try:
        finite = family.constraints(*density.law.args) + mean(family, statistic, density)[1]
    except Refusal:
        return None
    return Piece(constant, statistic, density, unsettled(finite, place.outer))


def _moments(function: Term, density: LawDensity, place: Region) -> list[Piece] | None:
    tidy = forms(place.inner, place.x)
    parts = list(map(tidy.split, tidy.expanded(function) or [NUMBER_ZERO]))
    pieces = [_piece(written(a), _statistic(b, density, tidy), density, place) for a, b in parts]
    return cast(list[Piece], pieces) if all(pieces) else None


def _statistic(moving: Monomial, density: LawDensity, tidy: Forms) -> Term:
    """The factors, in the spelling of the family if it declares their mean."""
    means, term = scalar_family(density.law).means, written(moving)
    declared = means(density.value, *density.law.args) if means and Call in term.kinds else {}
    return next((statistic for statistic in declared if tidy.tidy(statistic) == term), term)


def _pieces(place: Region) -> list[Piece] | None:
    tidy = forms(place.inner, place.x)
    whole = _recognized(tidy.monomial(place.body), place, tidy)
    if whole and not whole.unmet:
        return [whole]
    parts = tidy.expanded(place.body)
    if len(parts) < 2:
        return whole and [whole]
    pieces: list[Piece] = []
    for part in parts:
        if not (piece := _recognized(part, place, tidy, order=-1)):
            return whole and [whole]
        pieces.append(piece)
    return pieces


def _recognized(term: Monomial, place: Region, tidy: Forms, order: int = 1) -> Piece | None:
    """The term as a density, or (first, if `order` is -1) as one times x^k or the like of log x."""
    statistics = [Monomial(1, {})] + [
        Monomial.of(base, k)
        for base, k in tidy.split(term)[1].powers.items()
        if is_whole(k) and k > 0
        if base == place.x or isinstance(base, Call)
    ]
    for statistic in statistics[::order]:
        rest = written(tidy.multiplied(term, tidy.power(statistic, -1)))
        if fit := recognized(kernel(rest, tidy, place.span.discrete), place.span, tidy):
            density = LawDensity(place.x, fit.law)
            if piece := _piece(fit.constant, _statistic(statistic, density, tidy), density, place):
                return piece
    return None


def _substitutions(place: Region) -> Iterator[Term]:
    x, (lower, upper, discrete) = place.x, place.span
    tidy = forms(place.inner, x)
    above_zero = lower not in INFINITE and shown(place.outer, lower >= ZERO)
    for node in () if discrete else dict.fromkeys(tidy.tidy(place.body).walk()):
        if node == log(x) and above_zero:
            yield node
        elif isinstance(node, Power) and (node.base == EULER or isinstance(node.base, Plus)):
            for part in tidy.expanded(node.exponent if node.base == EULER else node.base, 1):
                if tidy.varies(growth := part.powers.get(EULER, 1)):
                    yield Power(EULER, growth, style="exp")
                elif (order := part.powers.get(x, 1)) != 1 and above_zero:
                    yield Power(x, order)
            found = line(node.base, tidy) if (lower, upper) == (ZERO, INFINITY) else None
            if found and found[0] == x:
                yield found[2] / node.base  # x^a / (c + x)^b is a Beta kernel in c / (c + x)
    if lower in INFINITE or upper == ZERO and not discrete:
        yield from [] if upper in INFINITE else [tidy.tidy(upper - x)]
    elif upper in INFINITE or discrete:
        yield from [x - lower] * (lower != ZERO)
    elif (lower, upper) != (ZERO, ONE):
        yield tidy.tidy((x - lower) / (upper - lower))


def _substituted(place: Region, depth: int) -> list[Piece] | None:
    """Pieces in a new variable u, for which x stands while they are looked for."""
    x, tidy = place.x, forms(place.outer, place.x)
    for u in dict.fromkeys(_substitutions(place)):
        try:
            rate, rises = integrals.slope(u, place)
            ends = [end if end in INFINITE else neat(end, tidy) for end in place.limits(u)]
            stand_in = Call("substituted", ONE)
            inverse = substitute(solutions(u, stand_in, x, place.outer)[0], {stand_in: x})
            body = substitute(place.body / rate, {x: inverse})
            new = region(place.outer, place.of(body, *ends[:: 1 if rises else -1]))
        except Refusal:
            continue
        if pieces := _pieces(new) or depth > 1 and _substituted(new, depth - 1):
            return [
                Piece(
                    p.constant,
                    substitute(p.statistic, {x: u}),
                    p.density.map(partial(substitute, values={x: u})),
                    p.unmet,
                )
                for p in pieces
            ]
    return None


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
    statistics = tuple(dict.fromkeys(shown))
    if not statistics:
        reason = Message("the normalizing constant of {0}", laws)
    else:
        reason = Message("the mean of {0} under {1}", statistics, laws)
    u = pieces[0].density.value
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
