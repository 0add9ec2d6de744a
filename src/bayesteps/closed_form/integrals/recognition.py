"""Which family a kernel belongs to, found from the families' own declarations."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from bayesteps.algebra import identical
from bayesteps.assumptions import Assumptions, Scope
from bayesteps.closed_form.formulas.answers import gammas, neat
from bayesteps.closed_form.formulas.forms import Forms, forms
from bayesteps.closed_form.formulas.inverses import solutions
from bayesteps.closed_form.integrals.kernels import Kernel, Statistic, X, kernel
from bayesteps.families import CONTINUOUS, DISCRETE, Family
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus.supports import INFINITE, Interval, excluded, interval, unsettled
from bayesteps.terms import ZERO, Call, Law, Power, Term, Variable, substitute
from bayesteps.terms.builders import exp

Equation = tuple[Term, Term]  # in the family's parameters, and in the problem's symbols


class Fit(NamedTuple):
    """A term is `constant` times the density of `law`, provided that `unmet` holds."""

    law: Law
    constant: Term
    unmet: tuple[Term, ...]


class _Pattern(NamedTuple):
    parameters: tuple[Term, ...]
    span: Interval
    facts: tuple[Term, ...]

    def scope(self) -> Scope:
        """A new one each time: a scope remembers what it is asked, and a pattern is kept."""
        return Scope(Assumptions(), self.facts)


@lru_cache(maxsize=256)
def _declared(family: Family) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Symbols for its parameters, and its support in them."""
    parameters = tuple(Variable(f"the {name}") for name in family.parameters)
    return parameters, family.support(X, *parameters)


@lru_cache(maxsize=256)
def _pattern(family: Family) -> _Pattern:
    parameters, support = _declared(family)
    scope = Scope(Assumptions(), family.constraints(*parameters))
    span, _ = interval(scope, X, support, family.discrete)
    return _Pattern(parameters, span, scope.given(*support).facts)


@lru_cache(maxsize=256)
def _kernel(family: Family) -> Kernel:
    pattern = _pattern(family)
    return kernel(
        family.density(X, *pattern.parameters), forms(pattern.scope(), X), family.discrete
    )


@lru_cache(maxsize=256)
def _marks(family: Family) -> set[str]:
    """What its density does to the value, as written. Most kernels then need not be worked out."""
    marks = {"log", "other"}
    for node in family.density(X, *_declared(family)[0]).walk():
        if isinstance(node, Call) and X in node.symbols:
            marks.add("gamma" if gammas(node) else node.head)
        elif isinstance(node, Power) and X in node.symbols:
            marks.add("power" if X in node.exponent.symbols else "square")
    return marks


def recognized(
    found: Kernel, span: Interval, tidy: Forms, first: Family | None = None
) -> Fit | None:
    """The best fit: `first` if it will do, and else a family with just these statistics."""
    best: tuple[tuple[bool, bool], Fit] | None = None
    families = DISCRETE if span.discrete else CONTINUOUS
    for family in sorted(families, key=lambda family: family is not first):
        ends = _ends(family, span, tidy)
        if ends is None or best and len(_kernel(family).statistics) > len(found.statistics):
            continue
        if fit := fitted(found, family, tidy, ends):
            if not family.sharp and any(excluded(tidy.scope, c) for c in fit.unmet):
                continue
            loose = family is not first and len(_kernel(family).statistics) > len(found.statistics)
            if not fit.unmet and not loose:
                return fit
            if best is None or (bool(fit.unmet), loose) < best[0]:
                best = (bool(fit.unmet), loose), fit
    return best and best[1]


def _ends(family: Family, span: Interval, tidy: Forms) -> list[Equation] | None:
    """What it takes for the support of the family to be the span."""
    # The bounds are read off as they are written, so that no other family need be looked into.
    bounds = [c for c in _declared(family)[1] if c.head != "∈"]
    for heads, end in ((">≥", span.lower), ("<≤", span.upper)):
        own = [c.args[1] for c in bounds if c.head in heads and c.args[0] == X]
        if bool(own) == (end in INFINITE):
            return None
        if len(own) == 1 and not own[0].symbols and own[0] != tidy.tidy(end):
            return None
    try:
        pairs = zip(_pattern(family).span[:2], span[:2], strict=True)
    except Refusal:
        return None
    return [(own, end) for own, end in pairs if end not in INFINITE]


def fitted(found: Kernel, family: Family, tidy: Forms, ends: list[Equation]) -> Fit | None:
    kinds = {part for statistic in found.statistics for part in statistic.kind if type(part) is str}
    if not kinds <= _marks(family):
        return None
    parameters, own = _pattern(family).parameters, _kernel(family)
    for equations in _pairings(list(own.statistics.items()), list(found.statistics.items())):
        values = _solved(ends + equations, family, tidy)
        if values is not None:
            law = Law(family.name, *[neat(values[parameter], tidy) for parameter in parameters])
            scale = substitute(own.scale, dict(zip(parameters, law.args, strict=True)))
            return Fit(
                law,
                tidy.tidy(found.scale / scale),
                unsettled(family.constraints(*law.args), tidy.scope),
            )
    return None


def _pairings(
    own: list[tuple[Statistic, Term]], found: list[tuple[Statistic, Term]]
) -> Iterator[list[Equation]]:
    """A statistic of the family that the kernel lacks has the coefficient zero."""
    for chosen in permutations(own, len(found)):
        if all(a.kind == b.kind for (a, _), (b, _) in zip(chosen, found, strict=True)):
            equations = [
                (value, ZERO) for statistic, value in own if (statistic, value) not in chosen
            ]
            for (a, mine), (b, yours) in zip(chosen, found, strict=True):
                equations += [*zip(a.values, b.values, strict=True), (mine, yours)]
            yield sorted(equations, key=lambda equation: len(equation[0].symbols))


def _solved(equations: list[Equation], family: Family, tidy: Forms) -> dict[Term, Term] | None:
    """One parameter at a time, each from an equation in which it is the only one left."""
    parameters, scope = _pattern(family).parameters, _pattern(family).scope()
    values: dict[Term, Term] = {}
    waiting = list(equations)
    while waiting:
        waiting.sort(key=lambda equation: len(equation[0].symbols - values.keys()))
        left, right = waiting.pop(0)
        unknown = [p for p in parameters if p in left.symbols and p not in values]
        if not unknown:
            left, right = tidy.tidy(substitute(left, values)), tidy.tidy(right)
            if left != right and not (
                (left + right).symbols and identical(left, right, tidy.scope)
            ):
                return None
            continue
        if any(node.head == "log" for node in left.walk() if isinstance(node, Call)):
            left, right = forms(scope).tidy(exp(left)), tidy.tidy(exp(right))
        found = solutions(left, right, unknown[0], scope) if len(unknown) == 1 else []
        if not found:
            return None
        values[unknown[0]] = tidy.tidy(substitute(found[0], values))
    return values if len(values) == len(parameters) else None
