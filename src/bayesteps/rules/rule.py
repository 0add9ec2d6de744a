"""A rule proposes moves at a place in a term. The kernel checks a move when it is taken."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.errors import RuleError
from bayesteps.kernel import Fact, Refusal, algebra, structure
from bayesteps.proof import Step, backwards, scope_at, within
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Message,
    Optimum,
    Path,
    Term,
    as_term,
    equal,
    flattened,
    replace_at,
)
from bayesteps.terms.term import cached_property


@dataclass(frozen=True)
class Place:
    whole: Term
    path: Path
    term: Term
    outer: Scope
    parent: Term | None = None
    goal: Term | None = None  # the line that a search is heading for
    # What several rules ask of one place is worked out once.
    memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def scope(self) -> Scope:
        return scope_at(self.whole, self.path, self.outer)


def places(whole: Term, scope: Scope, goal: Term | None = None) -> Iterator[Place]:
    """The subterms that can be rewritten, in reading order, outermost first."""
    stack = [Place(whole, (), whole, scope, None, goal)]
    while stack:
        yield (place := stack.pop())
        term = place.term
        positions = (2,) if isinstance(term, Optimum) else structure.open_positions(term)
        for at in reversed(positions):
            stack.append(Place(whole, (*place.path, at), term.args[at], scope, term, goal))


@dataclass(frozen=True)
class Move:
    """A proposal to put `result` at a place. `check` makes the step there, or raises `Refusal`."""

    place: Place
    result: Term
    check: Callable[[], Step]

    @cached_property
    def line(self) -> Term:
        if not self.place.path:
            return self.result
        return flattened(replace_at(self.place.whole, self.place.path, self.result))

    def step(self) -> Step:
        place = self.place
        return within(place.whole, place.path, self.check(), place.outer)


def first_accepted(moves: Iterable[Move]) -> Step | None:
    for move in moves:
        try:
            return move.step()
        except Refusal:
            continue
    return None


class Rule:
    """A named law. `forward` reads it from left to right, and `backward` from right to left."""

    name: str
    reason: Message
    unconditional = False  # whether the kernel accepts its moves even where densities are zero
    hint = ""  # what to add to the error where it was given no option

    def forward(self, place: Place, **options: Any) -> Iterator[Move]:
        yield from ()

    def backward(self, place: Place) -> Iterator[Move]:
        yield from ()

    def shortening(self, place: Place) -> Iterator[Move]:
        """The direction in which there is nothing to choose, by which a search recognizes it."""
        return self.backward(place)

    def step(
        self,
        term: Term,
        scope: Scope,
        at: Term | None = None,
        reverse: bool | None = None,
        **options: Any,
    ) -> Step:
        """Apply the rule at the first place where it fits: forward if it can, else backward."""
        self._check(options)
        wanted = None if at is None else shape(at)
        found = [p for p in places(term, scope) if at is None or shape(p.term) == wanted]
        if not found:
            raise RuleError(f"{at} is not a part of {term}")
        cause = ""
        for backward in (False, True) if reverse is None else (reverse,):
            for place in found if not (backward and options) else ():
                for move in self.backward(place) if backward else self.forward(place, **options):
                    try:
                        return move.step()
                    except Refusal as refusal:
                        cause = cause or f": {refusal.reason}"
        cause = cause or ("" if options or reverse else self.hint)
        raise RuleError(f"{self} does not apply to {term if at is None else at}{cause}")

    def _check(self, options: Iterable[str]) -> None:
        """A misspelt option would otherwise be passed over in silence."""
        for option in options:
            if option not in (known := self.options):
                offered = f"it takes {', '.join(known)}" if known else "it takes none"
                raise RuleError(f"{self} has no option {option}; {offered}")

    @property
    def options(self) -> tuple[str, ...]:
        """The keywords of `forward`."""
        found = signature(self.forward).parameters.values()
        return tuple(option.name for option in found if option.default is not option.empty)

    def __call__(self, term: object, **options: Any) -> Rewrite:
        term = as_term(term)
        return Rewrite(self.step(term, Scope.of((), term), **options))

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<rule {self.name}>"

    def line(self, fact: Fact, *substeps: Step) -> Step:
        return Step(fact, self.name, self.reason, substeps)


@dataclass(frozen=True)
class Rewrite:
    """What a rule made of a term."""

    step: Step

    @property
    def result(self) -> Term:
        return self.step.after

    @property
    def reason(self) -> str:
        return str(self.step.reason)

    def latex(self) -> str:
        return self.step.fact.statement._latex()


def rearranged(before: Term, after: Term, scope: Scope) -> Fact:
    statement = equal(before, after)
    check = structure.notation if before == after else algebra.algebra
    return check(statement, scope)


def restated(step: Step, before: Term, after: Term, scope: Scope) -> Step:
    """The same step between the same two lines, with their factors in another order."""
    if (before, after) == (step.before, step.after):
        statement = step.fact.statement
        if _same_notation(before, step.before) and _same_notation(after, step.after):
            return step
        restyled = statement.with_args(before, after, *statement.args[2:])
        return replace(step, fact=structure.chain(restyled, scope, step.fact))
    links = [
        *([rearranged(before, step.before, scope)] if before != step.before else []),
        step.fact,
        *([rearranged(step.after, after, scope)] if after != step.after else []),
    ]
    ends = structure.joined(*[link.statement for link in links])
    return replace(step, fact=structure.chain(ends, scope, *links))


def _same_notation(one: Term, other: Term) -> bool:
    return (
        one is other or one.style == other.style and all(map(_same_notation, one.args, other.args))
    )


def contraction(place: Place, result: Term, short: Term, link: Callable[[Scope], Step]) -> Move:
    """A move that packs part of the term into `short`, which is the very object in `result`.

    It is checked the other way round: `link` unpacks `short` there, and the rest is reordering.
    """

    def check() -> Step:
        inner = next(p for p in places(result, place.scope) if p.term is short)
        unpacked = within(result, inner.path, link(inner.scope), place.scope)
        return backwards([restated(unpacked, result, place.term, place.scope)])[0]

    return Move(place, result, check)
