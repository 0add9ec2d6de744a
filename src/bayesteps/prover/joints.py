"""The route that needs no insight: write everything in joint marginals, and compare.

Independence splits each marginal into prime ones, so a product of densities is a vector of
exponents. A sum goes away when its variable enters that vector as it enters one joint.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope, free_of, remembered
from bayesteps.kernel import Refusal, algebra, structure
from bayesteps.kernel.abstract import densities
from bayesteps.proof import Step, backwards, end_of, folded
from bayesteps.prover.search import condensed
from bayesteps.rules import (
    Rule,
    cancel,
    definition,
    independence,
    marginalization,
    normalization,
    unfold,
)
from bayesteps.rules.factors import Factors, united, without
from bayesteps.rules.named.dependence import assumes_independence, blanket, together_reason
from bayesteps.rules.rule import Move, Place, first_accepted, places
from bayesteps.rules.shape import shape, summed
from bayesteps.terms import (
    Density,
    Message,
    Minus,
    Number,
    Optimum,
    Over,
    Plus,
    Power,
    Term,
    Times,
    Total,
    equal,
    flattened,
    fraction,
    fraction_parts,
    fresh,
    plus,
    subject,
    substitute,
    times,
)
from bayesteps.terms.term import Variable

_MOST_STEPS, _MOST_NODES = 400, 1_000
_SMALL = 8  # variables in a marginal, up to which every way to split it is compared


class Exponents:
    """A product as powers of prime marginals, and of factors that are not densities."""

    def __init__(self, term: Term, scope: Scope) -> None:
        self.powers: Counter[Hashable] = Counter()
        self.factors: dict[Hashable, Term] = {}
        self.scope = scope
        self.multiply(term, 1)

    def multiply(self, term: Term, power: int) -> None:
        match term:
            case Times() | Over():
                above, below = fraction_parts(term)
                for factor, sign in [(f, 1) for f in above] + [(f, -1) for f in below]:
                    self.multiply(factor, sign * power)
            case Power(base, Number(value)) if value.denominator == 1 and value < _SMALL:
                self.multiply(base, int(value) * power)
            case Density() if term.given:
                self.multiply(densities.in_joints(term), power)
            case Density() if (split := peeled(term, self.scope)) is not None:
                self.multiply(split, power)
            case Number(1):
                pass
            case _:
                self.factors.setdefault(key := shape(term), term)
                self.powers[key] += power

    def left(self) -> list[tuple[Term, int]]:
        """The factors that did not cancel."""
        return [(self.factors[key], power) for key, power in self.powers.items() if power]

    def term(self) -> Term:
        above = [f for f, power in self.left() for _ in range(power)]
        return fraction(above, [f for f, power in self.left() for _ in range(-power)])


def peeled(joint: Density, scope: Scope) -> Term | None:
    """p(a, b, c) as p(a | c) p(b, c), for the variable a that depends on the fewest others."""
    if len(joint.targets) < 2 or not assumes_independence(scope):
        return None
    found = _peeling(scope, joint.head, frozenset(joint.targets))
    if found is None:
        return None
    item, given = found
    rest = without(joint.targets, [item])
    return Times(joint.of([item], [x for x in rest if x in given]), joint.of(rest))


@remembered
def _peeling(scope: Scope, head: str, items: frozenset[Term]) -> tuple[Term, set[Term]] | None:
    ordered = sorted(items, key=lambda item: (str(subject(item)), str(item)))
    best: Density | None = None
    for item in ordered:
        part = blanket(Density(head, [item], without(ordered, [item])), scope)
        if len(part.given) < (len(best.given) if best is not None else len(items) - 1):
            best = part
            if len(items) > _SMALL and len(part.given) <= 2 or not part.given:
                break
    return None if best is None else (best.targets[0], set(best.given))


def _primed(term: Term, scope: Scope) -> Term:
    """The line that `_in_primes` will reach, without the cost of its checks."""
    if isinstance(term := densities.in_joints(term), Density):
        return term if (split := peeled(term, scope)) is None else _primed(split, scope)
    positions = (2,) if isinstance(term, Optimum) else structure.open_positions(term)
    if Density not in term.kinds or not positions:
        return term
    args = [_primed(arg, scope) if at in positions else arg for at, arg in enumerate(term.args)]
    return term.with_args(*args)


def _in_primes(term: Term, scope: Scope, root: Scope) -> list[Step]:
    """The steps that write a term in prime marginals. `root` remembers the splits."""
    steps: list[Step] = []
    for _ in range(_MOST_STEPS):
        splits = (
            Move(place, split, partial(independence.link, place.term, split, place.scope))
            for place in places(term, scope)
            if isinstance(place.term, Density)
            if (split := peeled(place.term.of(place.term.arguments), root)) is not None
            if not place.term.given
        )
        if move := next(splits, None):
            steps.append(move.step())
        elif (joints := flattened(densities.in_joints(term))) != term:
            steps.append(definition.line(densities.definition(equal(term, joints), scope)))
        else:
            break
        term = steps[-1].after
    return steps


def _summary(steps: list[Step], scope: Scope) -> list[Step]:
    """At most two lines: the definition, then the factorization."""
    first = steps[:1] if steps and steps[0].rule == definition.name else []
    rest = steps[len(first) :]
    uses = [step for step in rest if step.rule == independence.name]
    if not uses:
        return condensed(steps, scope)
    reason = together_reason(uses)
    return [*first, folded(rest, scope, independence.name, reason)]


def by_algebra(left: Term, right: Term, scope: Scope) -> list[Step] | None:
    if not identical(left, right, scope):
        return None
    statement = equal(left, right)
    numbers = not statement.symbols and Density not in statement.kinds
    reason = Message("arithmetic") if numbers else Message("algebra")
    return [Step(algebra.algebra(statement, scope), "algebra", reason)]


def bridge(left: Term, right: Term, scope: Scope, root: Scope) -> list[Step] | None:
    """Steps from left to right by the definition, independence and algebra alone."""
    if direct := by_algebra(left, right, scope):
        return direct
    if Density not in left.kinds | right.kinds:
        return None
    if identical(densities.in_joints(left), densities.in_joints(right), scope):
        return [definition.line(densities.definition(equal(left, right), scope))]
    if not (
        assumes_independence(scope) and identical(_primed(left, root), _primed(right, root), scope)
    ):
        return None
    down, up = _in_primes(left, scope, root), _in_primes(right, scope, root)
    one, other = end_of(left, down), end_of(right, up)
    if not identical(one, other, scope):
        return None
    middle = Step(algebra.algebra(equal(one, other), scope), cancel.name, Message("algebra"))
    return [*_summary(down, scope), *[middle][: one != other], *backwards(_summary(up, scope))]


class _Regroup(Rule):
    """Write the factors that hold a summed value as one joint, times factors that do not."""

    name, reason = "regroup", Message("collect the factors that hold the summed value")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if not isinstance(place.term, Total):
            return
        over, body = summed(place.term)
        factors, root = Factors(body), place.outer
        for takes in reversed(over):
            held = [at for at, f in enumerate(factors.terms) if not free_of(f, takes.value, root)]
            vector = Exponents(factors.only(held), root)
            primes = [f for f, _ in vector.left() if not free_of(f, takes.value, root)]
            if not primes or not all(isinstance(f, Density) for f in primes):
                continue
            arguments = united(*[f.targets for f in primes if isinstance(f, Density)])
            assert isinstance(primes[0], Density)
            vector.multiply(joint := primes[0].of(arguments), -1)
            if takes in arguments and free_of(rest := vector.term(), takes.value, root):
                above, below = fraction_parts(times(factors.replacing(held, None), rest))
                inner = Place(place.whole, place.path + (1,) * len(over), body, root)
                result = fraction([*above, joint], below)
                yield Move(inner, result, partial(self._checked, inner, result))

    def _checked(self, place: Place, result: Term) -> Step:
        steps = bridge(place.term, result, place.scope, place.outer)
        if not steps:
            raise Refusal(Message("{0} may be zero where {1} is not", place.term, result))
        uses = [step for step in steps if step.rule == independence.name]
        if uses:
            return folded(steps, place.scope, independence.name, together_reason(uses))
        return folded(steps, place.scope, definition.name, definition.reason)


class _Spread(Rule):
    """Bring a sum's terms and inner sums to the surface, where a variable can be summed out."""

    name, reason = "linearity", Message("linearity")

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        if not isinstance(total := place.term, Total):
            return
        factors = Factors(total.body)
        for at, factor in enumerate(factors.terms[: factors.line]):
            if free_of(factor, total.takes.value, place.outer):
                continue

            def summand(part: Term, at: int = at) -> Term:
                if isinstance(part, Minus):
                    return Minus(summand(part.operand))
                return total.with_args(total.takes, flattened(factors.replacing([], part, at)))

            if (square := as_product(factor)) is not None:
                result = summand(square)
            elif isinstance(factor, Plus | Minus):
                result = plus(*map(summand, factor.args if isinstance(factor, Plus) else [factor]))
            elif isinstance(factor, Total) and len(factors.terms) > 1:
                takes, body = factor.takes, factor.body
                if isinstance(value := takes.value, Variable):
                    new = fresh(value, total.body.symbols | total.takes.symbols | factor.symbols)
                    takes, body = (
                        takes.with_args(takes.variable, new),
                        substitute(body, {value: new}),
                    )
                inner = factor.with_args(takes, flattened(factors.replacing([], body, at)))
                result = total.with_args(total.takes, inner)
            else:
                continue
            statement = equal(total, result)
            yield Move(
                place, result, lambda s=statement: self.line(algebra.algebra(s, place.scope))
            )


def as_product(term: Term) -> Term | None:
    """A small power of a sum, as that sum several times."""
    match term:
        case Power(Plus() as base, Number(value)) if value in (2, 3, 4):
            return Times(*[base] * int(value))
    return None


_regroup, _spread = _Regroup(), _Spread()


def without_sums(term: Term, scope: Scope) -> list[Step]:
    """The steps that write out every definition and remove every sum that can be removed."""
    steps: list[Step] = []
    most = max(_MOST_NODES, 2 * sum(1 for _ in term.walk()))
    for _ in range(_MOST_STEPS):
        step = first_accepted(_removals(term, scope))
        if step is None:
            break
        steps.append(step)
        term = step.after
        if sum(1 for _ in term.walk()) > most:  # as averages within averages are multiplied out
            return []
    return steps


def _removals(term: Term, scope: Scope) -> Iterator[Move]:
    found = list(places(term, scope))
    yield from unfold.shortening(found[0])
    sums = [place for place in reversed(found) if isinstance(place.term, Total)]
    for place in sums:
        yield from marginalization.backward(place)
        yield from normalization.backward(place)
    for place in sums:
        for move in _regroup.forward(place):
            if shape(move.result) != shape(move.place.term):
                yield move
    for place in sums:
        yield from _spread.forward(place)
