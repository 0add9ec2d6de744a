"""A product or quotient, taken as its factors above and below the line."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from bayesteps.assumptions import remembered
from bayesteps.errors import RuleError
from bayesteps.rules.rule import Place
from bayesteps.terms import (
    Density,
    Over,
    Term,
    Times,
    as_term,
    densities_in,
    fraction,
    fraction_parts,
    subject,
    times,
)
from bayesteps.terms.probability import Takes


@dataclass(frozen=True, eq=False)
class Factor:
    """One density of a product. `position` counts through the numerator, then the denominator."""

    position: int
    density: Density
    targets: frozenset[Term]
    given: frozenset[Term]


class Factors:
    def __init__(self, term: Term) -> None:
        self.term = term
        above, below = fraction_parts(term)
        self.terms, self.line = above + below, len(above)
        found = [
            Factor(at, f, frozenset(f.targets), frozenset(f.given))
            for at, f in enumerate(self.terms)
            if isinstance(f, Density)
        ]
        self.above = [f for f in found if f.position < self.line]
        self.below = [f for f in found if f.position >= self.line]

    @staticmethod
    @remembered
    def at(place: Place) -> Factors | None:
        """The factors at a place, unless it is a part of a larger product."""
        whole = isinstance(place.term, Times | Over) and not isinstance(place.parent, Times | Over)
        return Factors(place.term) if whole and Density in place.term.kinds else None

    def sides(self) -> Iterator[tuple[list[Factor], list[Factor]]]:
        """A pattern may stand as it is, or upside down."""
        yield self.above, self.below
        yield self.below, self.above

    def replacing(self, positions: Collection[int], new: Term | None, at: int = -1) -> Term:
        """The term without those factors, and with `new` in place of the one `at`."""
        return self.changed({**dict.fromkeys(positions), at: new})

    def changed(self, changes: dict[int, Term | None]) -> Term:
        """The term with some factors replaced or removed, and its fraction bars left alone."""
        above, below = iter(range(self.line)), iter(range(self.line, len(self.terms)))

        def rebuilt(term: Term, here: Iterator[int], there: Iterator[int]) -> list[Term]:
            if isinstance(term, Times):
                parts = [f for arg in term.args for f in rebuilt(arg, here, there)]
                return [Times(*parts, style=term.style)] if len(parts) > 1 else parts
            if isinstance(term, Over):
                top = rebuilt(term.numerator, here, there)
                bottom = rebuilt(term.denominator, there, here)
                return [term.with_args(times(*top), times(*bottom))] if bottom else top
            new = changes.get(next(here), term) if fraction_parts(term)[0] else None
            return [] if new is None else [new]

        return times(*rebuilt(self.term, above, below))

    def only(self, positions: Collection[int]) -> Term:
        chosen = sorted(positions)
        above = [self.terms[at] for at in chosen if at < self.line]
        return fraction(above, [self.terms[at] for at in chosen if at >= self.line])


def without(items: Iterable[Term], dropped: Collection[Term]) -> tuple[Term, ...]:
    return tuple(item for item in items if item not in dropped)


def united(*groups: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def in_order_of(goal: Term | None, items: tuple[Term, ...]) -> tuple[Term, ...]:
    """The arguments in the order that the author gave them, if one density there has them all."""
    for density in densities_in(goal) if goal is not None else ():
        if set(items) <= set(density.targets):
            return tuple(item for item in density.targets if item in items)
    return items


def listed(option: object) -> tuple[Term, ...]:
    """An option that names one term, or several."""
    return tuple(map(as_term, option if isinstance(option, list | tuple) else [option]))


def chosen(items: tuple[Term, ...], option: object) -> tuple[Term, ...]:
    """The arguments that an option names, in its order; none unless all are there."""
    wanted = listed(option)
    if not wanted:
        raise RuleError("name at least one variable")
    by_name = {key: item for item in items for key in _names(item)}
    return united(by_name[name] for name in wanted) if by_name.keys() >= set(wanted) else ()


def _names(item: Term) -> tuple[Term, ...]:
    return (item, item.value, subject(item)) if isinstance(item, Takes) else (item,)
