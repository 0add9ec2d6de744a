"""The graph that some independences define, if each screens a variable from all before it.

The chain rule in that order, with the screened variables dropped, is then a factorization.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import permutations, product

from bayesteps.assumptions.indices import Bounds, Index, Span
from bayesteps.independence.cells import HERE, PLATE, Part, covered
from bayesteps.independence.separation import Factor, Factorization, families_of
from bayesteps.independence.statements import Stated

_FEW = 7  # for so few variables, the semigraphoid rules are quick, and explain more
_MOST_SEQUENCES = 5


def causal_list(stated: list[Stated], bounds: Bounds) -> Factorization | None:
    plain = [s for s in stated if not s.context and all(type(p.name) is str for p in s.parts)]
    if looped := [s for s in plain if s.plate is not None]:
        return _of_sequences(looped, bounds)
    return _of_variables([s for s in plain if all(part.span is None for part in s.parts)])


def _model(
    used: list[Stated], factors: list[Factor], known: list[Part], context: list[Part]
) -> Factorization:
    statements = tuple(s.source for s in used)
    families = tuple(families_of(factors, "list"))
    return Factorization(used[0].statement.head, statements, families, (*known,), (*context,))


def _of_variables(stated: list[Stated]) -> Factorization | None:
    """Take variables off the end, while some statement screens them from all that are left."""
    uses = Counter(part for s in stated for part in s.parts)
    left, used, factors = set(uses), list[Stated](), list[Factor]()
    for s in sorted(stated, key=lambda s: -len(s.parts)) if len(uses) > _FEW else ():
        if set(s.given) <= left <= set(s.parts) and len(set(s.parts)) == len(s.parts):
            last = min(
                s.left, s.right, key=lambda side: max(map(uses.__getitem__, side), default=0)
            )
            if last := tuple(part for part in last if part in left):
                used.append(s)
                factors.append(Factor(last, s.given))
                left.difference_update(last)
    return _model(used, factors, [*uses], [p for p in uses if p in left]) if used else None


def _of_sequences(stated: list[Stated], bounds: Bounds) -> Factorization | None:
    """Try each order: sequences advance together within a stage, and stages follow one another."""
    ends: dict[Hashable, list[Span | None]] = {}
    factors: dict[Hashable, tuple[Stated, Factor, tuple[Part, ...]]] = {}
    for s in stated:
        for name, span in Factor((), (), s.plate).swept(s.parts):
            ends.setdefault(name, []).append(span)
        for (name, span), *others in (side for side in (s.left, s.right) if side):
            if not others and span and span.first == span.last and span.first.slope(PLATE) == 1:
                rest = s.right if (name, span) in s.left else s.left
                factors.setdefault(name, (s, Factor((Part(name, span),), s.given, s.plate), rest))
                break
    known = [_hull(name, spans) for name, spans in ends.items()]
    if not factors or len(known) > _MOST_SEQUENCES or None in known:
        return None
    for order in _orders([part for part in known if part is not None]):
        if all(_screens(factor, rest, order, bounds) for _, factor, rest in factors.values()):
            found = [factor for _, factor, _ in factors.values()]
            for part, _ in order:  # the other members may depend on all before them
                own = [factors[part.name][1]] if part.name in factors else []
                found += [_unscreened(rest, order) for rest in _remainder(part, own, bounds)]
            return _model([s for s, _, _ in factors.values()], found, [p for p, _ in order], [])
    return None


def _hull(name: Hashable, spans: list[Span | None]) -> Part | None:
    found = [span for span in spans if span is not None]
    if len(found) < len(spans):
        return None if found else Part(name)
    return Part(name, Span(min(span.first for span in found), max(span.last for span in found)))


Order = list[tuple[Part, int]]  # each variable or sequence, with its stage


def _orders(parts: list[Part]) -> Iterator[Order]:
    for breaks in product((0, 1), repeat=len(parts) - 1):
        stages = [sum(breaks[:at]) for at in range(len(parts))]
        for ordered in permutations(parts):
            order = list(zip(ordered, stages, strict=True))
            if all(part.span is not None or stages.count(stage) == 1 for part, stage in order):
                yield order


def _before(name: Hashable, index: Index, order: Order) -> list[Part]:
    position, stage = next((at, s) for at, (part, s) in enumerate(order) if part.name == name)
    return [part for part, s in order if s < stage] + [
        Part(part.name, Span(part.span.first, index.shifted(-(at >= position))))
        for at, (part, s) in enumerate(order)
        if s == stage and part.span is not None
    ]


def _screens(factor: Factor, rest: tuple[Part, ...], order: Order, bounds: Bounds) -> bool:
    ((name, span),), known = factor.targets, [part for part, _ in order]
    assert span is not None and factor.plate is not None
    inside, before = bounds.given(*factor.plate.holding(HERE)), _before(name, span.first, order)
    return (
        all(covered(part, rest + factor.parents, inside) for part in before)
        and all(covered(part, before, inside) for part in factor.parents)
        and all(covered(part, known, inside) for part in factor.parents + factor.targets)
    )


def _remainder(part: Part, factors: list[Factor], bounds: Bounds) -> list[Part]:
    """Spans that hold every member which the factor, if there is one, does not give."""
    taken = [span for factor in factors for _, span in factor.swept(factor.targets) if span]
    if part.span is None or not taken:
        return [part]
    below = Span(part.span.first, taken[0].first.shifted(-1))
    above = Span(taken[0].last.shifted(1), part.span.last)
    return [Part(part.name, span) for span in (below, above) if not bounds.empty(span)]


def _unscreened(part: Part, order: Order) -> Factor:
    target = part if part.span is None else Part(part.name, Span(HERE, HERE))
    return Factor((target,), tuple(_before(part.name, HERE, order)), part.span)
