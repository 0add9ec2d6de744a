"""An integrand as densities of families times statistics, perhaps in a new variable."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, cast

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
from bayesteps.closed_form.integrals.kernels import kernel, line
from bayesteps.closed_form.integrals.recognition import recognized
from bayesteps.families.formulas import log
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus import integrals
from bayesteps.kernel.calculus.integrals import Region, mean, region
from bayesteps.kernel.calculus.supports import (
    INFINITE,
    guarded,
    interval,
    opened,
    scalar_family,
    shown,
    unsettled,
)
from bayesteps.terms import (
    EULER,
    INFINITY,
    ONE,
    ZERO,
    Call,
    LawDensity,
    Plus,
    Power,
    Term,
    Times,
    substitute,
)


class Piece(NamedTuple):
    """constant × statistic × density, which has a finite total where `unmet` holds."""

    constant: Term
    statistic: Term
    density: LawDensity
    unmet: tuple[Term, ...]

    @property
    def mean(self) -> Term:
        return mean(scalar_family(self.density.law), self.statistic, self.density)[0]


def weight_of(binder: Term, place: Region) -> tuple[Term, LawDensity] | None:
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


def as_moments(function: Term, density: LawDensity, place: Region) -> list[Piece] | None:
    tidy = forms(place.inner, place.x)
    parts = list(map(tidy.split, tidy.expanded(function) or [NUMBER_ZERO]))
    pieces = [_piece(written(a), _statistic(b, density, tidy), density, place) for a, b in parts]
    return cast(list[Piece], pieces) if all(pieces) else None


def _statistic(moving: Monomial, density: LawDensity, tidy: Forms) -> Term:
    """The factors, in the spelling of the family if it declares their mean."""
    means, term = scalar_family(density.law).means, written(moving)
    declared = means(density.value, *density.law.args) if means and Call in term.kinds else {}
    return next((statistic for statistic in declared if tidy.tidy(statistic) == term), term)


def as_pieces(place: Region) -> list[Piece] | None:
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


def substituted(place: Region, depth: int) -> list[Piece] | None:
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
        if pieces := as_pieces(new) or depth > 1 and substituted(new, depth - 1):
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
