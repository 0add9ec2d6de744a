"""Summing a variable out, and bringing one in."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from bayesteps.assumptions import Scope, free_of, remembered
from bayesteps.kernel.abstract import densities
from bayesteps.proof import Step, backwards, folded, scope_at, within
from bayesteps.rules.factors import Factors, listed, united, without
from bayesteps.rules.named.conditionals import chain_rule, chains, product_rule
from bayesteps.rules.rule import Move, Place, Rule, contraction, restated
from bayesteps.rules.shape import summed
from bayesteps.terms import (
    ONE,
    Density,
    Message,
    Number,
    Takes,
    Term,
    Times,
    Total,
    Variable,
    equal,
    fresh,
    subject,
    subterm,
    times,
    variable_of,
)


def new_values(density: Density, over: object) -> tuple[Takes, ...]:
    """The variables that an option names, as arguments that the density does not have yet."""
    found = [x if isinstance(x, Takes) else Takes(variable_of(x), x) for x in listed(over)]
    if any(item.variable in map(subject, density.arguments) for item in found):
        return ()
    return tuple(
        Takes(item.variable, fresh(item.value, density.symbols))
        if isinstance(item.value, Variable)
        else item
        for item in found
    )


def summing(over: tuple[Takes, ...], body: Term, scope: Scope, style: str | None = None) -> Term:
    """A sum, or an integral for a variable that is known to be continuous."""
    for takes in reversed(over):
        continuous = scope.assumptions.kind_of(takes.variable) == "continuous"
        body = Total(takes, body, style=style or ("integral" if continuous else "sum"))
    return body


def pushed_inward(factors: Iterable[Term], order: Iterable[Takes], scope: Scope) -> Term:
    """The sum of a product over some variables, each sum holding only the factors that it must."""
    parts = list(factors)
    for takes in order:
        inside = [part for part in parts if takes.value in part.symbols]
        parts = [*without(parts, inside), summing((takes,), times(*inside), scope)]
    return times(*parts)


def summed_out(total: Term, scope: Scope) -> Step:
    """Nested sums of one density, from the innermost outwards."""
    steps: list[Step] = []
    for depth in reversed(range(len(summed(total)[0]))):
        inner = subterm(total, path := (1,) * depth)
        assert isinstance(inner, Total) and isinstance(joint := inner.body, Density)
        rest = without(joint.targets, [inner.takes])
        statement = equal(inner, joint.of(rest, joint.given) if rest else ONE)
        rule = marginalization if rest else normalization
        step = rule.line(densities.marginal(statement, scope_at(total, path, scope)))
        steps.append(within(total, path, step, scope))
        total = steps[-1].after
    return folded(steps, scope, steps[-1].rule, steps[-1].reason)


class Marginalization(Rule):
    """p(a | c) = Σ_b p(a, b | c). `over` names b, and `integral=True` writes ∫ for Σ.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(marginalization(p(x), over=y).result)
    ∑_y p(x, y)
    """

    name, reason = "marginalization", Message("marginalization")
    hint = "; to bring in a sum, name its variable, as in over=y"
    unconditional = True

    def forward(
        self, place: Place, over: object = None, integral: bool = False, **_: Any
    ) -> Iterator[Move]:
        density = place.term
        if over is not None and isinstance(density, Density) and (new := new_values(density, over)):
            style = "integral" if integral else None
            long = summing(new, self.summand(density, new), place.scope, style)
            yield Move(place, long, lambda: self.link(density, long, place.scope))

    def summand(self, density: Density, new: tuple[Takes, ...]) -> Term:
        return density.of(density.targets + new, density.given)

    def link(self, short: Term, long: Term, scope: Scope) -> Step:
        return backwards([restated(summed_out(long, scope), long, short, scope)])[0]

    def fits(self, factors: int, rest: int) -> bool:
        """Whether it is this rule when so many factors join, and so many variables stay."""
        return factors == 1 and rest > 0

    def backward(self, place: Place) -> Iterator[Move]:
        if not isinstance(place.term, Total) or summed(place.parent or ONE)[0][1:]:
            return
        for factors, positions, root, gone, rest in _summable(place):
            if not self.fits(len(positions), len(rest)):
                continue
            over, styles = summed(place.term)[0], _styles(place.term)
            short = root.of(rest, root.given) if rest else Number(1)
            long = _sums(gone, factors.only(positions), styles)
            kept = Times(short, factors.replacing(positions, None)) if not rest else None
            summand = factors.replacing(positions, short if rest else None, positions[0])
            result = _sums(without(over, gone), summand, styles)
            link = partial(self.link, short, long)
            if kept is None:
                yield contraction(place, result, short, link)
            else:
                move = contraction(place, _sums(without(over, gone), kept, styles), short, link)
                yield Move(place, result, partial(_without_one, move, result))


class _Summable(NamedTuple):
    """The factors at `positions` join, from `root` on, to a density of `gone` and `rest`."""

    factors: Factors
    positions: tuple[int, ...]
    root: Density
    gone: tuple[Takes, ...]
    rest: tuple[Term, ...]


@remembered
def _summable(place: Place) -> list[_Summable]:
    over, body = summed(place.term)
    factors, found = Factors(body), []
    groups: dict[tuple[int, ...], list[Takes]] = {}
    for takes in over:
        depend = [not free_of(f, takes.value, place.outer) for f in factors.terms]
        groups.setdefault(tuple(at for at, on in enumerate(depend) if on), []).append(takes)
    for positions in groups:
        links = [f for f in factors.above if f.position in positions]
        run = max(chains(links), key=len, default=links[:1])
        if not run or len(run) < len(positions):
            continue
        targets = united(*[link.density.targets for link in links])
        inside = [x for at, xs in groups.items() if set(at) <= set(positions) for x in xs]
        if gone := tuple(x for x in over if x in inside and x in targets):
            rest = without(targets, gone)
            found.append(_Summable(factors, positions, run[0].density, gone, rest))
    return found


def _without_one(move: Move, result: Term) -> Step:
    return restated(move.check(), move.place.term, result, move.place.scope)


def _styles(term: Term) -> dict[Term, str]:
    return {**_styles(term.body), term.takes: term.style} if isinstance(term, Total) else {}


def _sums(over: tuple[Term, ...], body: Term, styles: dict[Term, str]) -> Term:
    for takes in reversed(over):
        body = Total(takes, body, style=styles[takes])
    return body


class TotalProbability(Marginalization):
    """p(a | c) = Σ_b p(a | b, c) p(b | c), with the options of marginalization.

    >>> from bayesteps import p, variables
    >>> x, y = variables("x y")
    >>> print(total_probability(p(x), over=y).result)
    ∑_y p(x | y) p(y)
    """

    name, reason = "total_probability", Message("total probability")

    def summand(self, density: Density, new: tuple[Takes, ...]) -> Term:
        conditional = density.of(density.targets, new + density.given)
        return Times(conditional, density.of(new, density.given))

    def link(self, short: Term, long: Term, scope: Scope) -> Step:
        over, body = summed(long)
        place = Place(long, (1,) * len(over), body, scope)
        links = max(chains((factors := Factors(body)).above), key=len)
        rule = chain_rule if len(links) > 2 else product_rule
        joined = rule.joining(place, factors, links).step()
        out = restated(summed_out(joined.after, scope), joined.after, short, scope)
        return folded(backwards([joined, out]), scope, self.name, self.reason)

    def fits(self, factors: int, rest: int) -> bool:
        return factors > 1 and rest > 0


class Normalization(Marginalization):
    """Σ_a p(a | c) = 1. Backwards, with `density=p(a | c)`, it multiplies by that sum.

    >>> from bayesteps import p, total, variables
    >>> x, y = variables("x y")
    >>> print(normalization(total(p(x | y), x)).result)
    1
    """

    name, reason = "normalization", Message("normalization")
    unconditional = False

    def forward(  # type: ignore[override]
        self, place: Place, density: object = None, integral: bool = False, **_: Any
    ) -> Iterator[Move]:
        if isinstance(density, Density):
            over = tuple(item for item in density.targets if isinstance(item, Takes))
            one, term = Number(1), place.term
            long = summing(over, density, place.scope, "integral" if integral else None)
            padded, result = (one, long) if term == ONE else (Times(term, one), term * long)

            def check() -> Step:
                path = () if term == ONE else (1,)
                step = self.link(one, long, scope_at(padded, path, place.scope))
                return restated(within(padded, path, step, place.scope), term, result, place.scope)

            yield Move(place, result, check)

    def fits(self, factors: int, rest: int) -> bool:
        return factors == 1 and rest == 0


marginalization, total_probability = Marginalization(), TotalProbability()
normalization = Normalization()
