"""Claims about sequences of any length.

Indexed products are packed into densities of blocks, and blocks are cut into pieces. What is left
is a claim about a few variables.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from bayesteps import rules
from bayesteps.algebra import identical
from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Span
from bayesteps.independence.blocks import joined
from bayesteps.kernel import Refusal, algebra
from bayesteps.kernel.abstract import sequences
from bayesteps.proof import (
    Proof,
    Step,
    Undecided,
    backwards,
    chained,
    folded,
    scope_at,
    within,
)
from bayesteps.prover import claims, repair
from bayesteps.prover.repair import Statements
from bayesteps.prover.search import condensed
from bayesteps.prover.sequences.blocks import (
    Cutting,
    Planner,
    by_pieces,
    has_blocks,
    regrouped,
)
from bayesteps.prover.sequences.ranges import by_ranges, met
from bayesteps.prover.sequences.series import by_entropies, by_length, by_variances, term_by_term
from bayesteps.prover.sequences.telescopes import (
    assumed_products,
    packings,
    screenings,
)
from bayesteps.rules.factors import Factors
from bayesteps.rules.rule import Move, Place, first_accepted, places, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Call,
    Density,
    Message,
    Named,
    Optimum,
    Over,
    Plus,
    Product,
    Proportional,
    Relation,
    Sum,
    Term,
    Times,
    equal,
    fraction,
    fraction_parts,
    proportional_readings,
    times,
)

_MOST_STEPS = 40


def prove(claim: Term, scope: Scope, planner: Planner = claims.prove) -> Proof | None:
    """`planner` proves what is left once the sequences are out of the way."""
    ranged = not claim.kinds.isdisjoint([Sum, Product]) or len(claim.find(Optimum)) > 2
    if not isinstance(claim, Relation | Proportional) or not (ranged or has_blocks(claim)):
        return None
    failure = None
    for reading in proportional_readings(claim) if isinstance(claim, Proportional) else [claim]:
        for method in _METHODS:
            try:
                if found := method(reading, scope, planner):
                    return found if isinstance(found, Proof) else chained(found, scope, reading)
            except (Undecided, Refusal) as undecided:
                failure = failure or Undecided(undecided.reason)
    if failure is None:
        return None
    raise failure


def needs(claim: Term, scope: Scope, mends: Callable[[Statements], bool]) -> Statements:
    """Independences that would make a claim true: one for each index of a product, or of pieces."""
    if Product in claim.kinds or Sum in claim.kinds:
        sides = claim.args[:2] if isinstance(claim, Relation | Proportional) else ()
        found = [p for side in sides for p in places(_as_products(side), scope) if _is_product(p)]
        if (guess := tuple(s for place in found for s in screenings(place))) and mends(guess):
            return guess
    cutting = Cutting(claim, scope)
    return tuple(map(cutting.merged, repair.needs(cutting.cut(claim), scope, mends)))


def _as_products(term: Term) -> Term:
    match term:
        case Sum(index, first, last, Call("log", (operand,))):
            return Product(index, first, last, operand)
    return term.map(_as_products)


def _by_cases(claim: Term, scope: Scope, planner: Planner) -> Proof | None:
    """At one end of a range two members may be the same, as x_{t-1} and x_0 are. It goes apart."""
    if (edge := Cutting(claim, scope).edge(scope)) is None or not claim.kinds.isdisjoint(
        [Sum, Product]
    ):
        return None
    index, value, test = edge
    inside, outside = scope.given(test), scope.given(test.args[0] < test.args[1])
    main = chained(by_pieces(claim, inside, planner), inside, claim)
    there = sequences.term_at(claim, index, value)
    ends = [regrouped(a, b, outside) for a, b in zip(claim.args[:2], there.args, strict=False)]
    there = claim.with_args(*there.args[:2], *claim.args[2:])
    steps = by_pieces(there, outside, planner)
    lemma = chained(steps, outside, there)
    rest = chained([ends[0], *steps, *backwards(ends[1:])], outside, claim)
    *others, last = main.steps
    reason = Message("{0}; for {1}, see below", last.reason, equal(index, value))
    last = replace(last, reason=reason, lemmas=(*last.lemmas, lemma))
    fact = sequences.dichotomy(claim, scope, test, main.fact, rest.fact)
    return Proof(main.start, (*others, last), fact)


def _by_packing(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    alike = claim.head == "=" and identical(claim.args[0], claim.args[1], scope)  # nothing to pack
    down, up = ([] if alike else _packed(side, scope, planner) for side in claim.args[:2])
    if not (down or up) and Cutting(claim, scope).cut(claim) == claim:
        return ()
    steps = met(claim, down, up, scope, planner)
    return _spelled_out(steps, scope) if len(steps) == 1 and (down or up) else steps


def _spelled_out(steps: tuple[Step, ...], scope: Scope) -> tuple[Step, ...]:
    """A proof of one line has room for more, and the chain rule is derived, not cited."""
    (step,) = steps
    if isinstance(step.after, Density):
        turned = isinstance(step.before, Density)
        return steps if turned else backwards(_spelled_out(backwards(steps), scope))
    if step.rule == "factorization" and step.substeps[-1].after == step.after:
        first, *others = step.substeps
        return restated(first, step.before, first.after, scope), *others
    place = next(p for p in places(step.after, scope) if isinstance(p.term, Product))
    link, path = place.term.args[3], (*place.path, 3)
    if step.rule != rules.chain_rule.name or not (isinstance(link, Density) and link.given):
        return steps
    inner = scope_at(step.after, path, scope)
    opened = rules.definition.step(link, inner)
    quotient = Over(link.of(joined(link.arguments, inner)), link.of(link.given))
    parts = [opened, regrouped(opened.after, quotient, inner)]
    defined = within(step.after, path, folded(parts, inner, opened.rule, opened.reason), scope)
    fact, reason = chained([step, defined], scope).fact, Message("the product telescopes")
    return Step(fact, "telescoping", reason, lemmas=step.lemmas), *backwards([defined])


def _packed(term: Term, scope: Scope, planner: Planner) -> list[Step]:
    """The steps that rid a term of indexed products, and of sums of their logarithms."""
    steps: list[Step] = []
    kept, seen = 0, {shape(term)}
    for _ in range(_MOST_STEPS if Density in term.kinds else 0):
        moves = (move for move in _moves(term, scope, planner) if shape(move.line) not in seen)
        if (step := first_accepted(moves)) is None:
            break
        seen.add(shape(term := step.after))
        if steps and steps[-1].rule == _REARRANGED:  # it is not worth a line
            step = replace(
                folded([steps.pop(), step], scope, step.rule, step.reason), lemmas=step.lemmas
            )
        steps.append(step)
        kept = kept if step.rule in (_REARRANGED, *_PREPARATIONS) else len(steps)
    return condensed(steps[:kept], scope)


_REARRANGED = "rearrangement"
_PREPARATIONS = [r.name for r in (rules.logarithms, rules.take_logs, rules.negate, rules.unfold)]


def _moves(term: Term, scope: Scope, planner: Planner) -> Iterator[Move]:
    found = [p for p in places(term, scope) if not p.term.kinds.isdisjoint([Sum, Product])][::-1]
    for place in found:
        yield from rules.negate.backward(place)
    for place in found:
        if isinstance(place.term, Named):
            yield from rules.unfold.forward(place)
        elif Call in place.term.kinds:
            yield from rules.logarithms.backward(place)
            yield from rules.take_logs.backward(place)
        if isinstance(place.term, Sum) and isinstance(place.term.body, Plus):
            inner = Place(term, (*place.path, 3), place.term.body, scope, place.term)
            yield from rules.logarithms.backward(inner)
    for place in filter(_is_product, found):
        yield from assumed_products(place)
        if (together := _together(Factors(place.term))) is not None and _is_assumed(
            place, together
        ):
            yield Move(place, together, partial(_rearranged, place, together))
        yield from packings(place, planner)
    for place in filter(_is_product, found):
        for result in _apart(Factors(place.term)), _together(Factors(place.term)):
            if result is not None:
                yield Move(place, result, partial(_rearranged, place, result))


def _is_assumed(place: Place, product: Term) -> bool:
    return any(assumed_products(replace(place, term=product)))


def _is_product(place: Place) -> bool:
    """Whether it is a whole product or quotient, with an indexed product among its factors."""
    if Product not in place.term.kinds or isinstance(place.parent, Times | Over):
        return False
    return any(isinstance(factor, Product) for factor in Factors(place.term).terms)


def _rearranged(place: Place, result: Term) -> Step:
    fact = algebra.algebra(equal(place.term, result), place.scope)
    return Step(fact, _REARRANGED, Message("regroup the factors"))


def _apart(factors: Factors) -> Term | None:
    """A product of quotients as a quotient of products."""
    for at, product in enumerate(factors.terms):
        if isinstance(product, Product) and all(sides := fraction_parts(product.body)):
            halves = [product.with_args(*product.args[:3], times(*side)) for side in sides]
            return factors.replacing([], Over(*halves), at)
    return None


def _together(factors: Factors) -> Term | None:
    """Products over nearly one range as one product, with their other terms beside it."""
    products = {at: f for at, f in enumerate(factors.terms) if isinstance(f, Product)}
    spans = [span for f in products.values() if (span := Span.of(f.first, f.last))]
    if len(spans) < max(2, len(products)) or len({(a.terms, b.terms) for a, b in spans}) > 1:
        return None
    first, last = max(span.first for span in spans), min(span.last for span in spans)
    index = next(iter(products.values())).index
    body, changes = ([], []), dict[int, Term | None]()
    for (at, product), span in zip(products.items(), spans, strict=True):
        gaps = (span.first, first), (last.shifted(1), span.last.shifted(1))
        points = [
            a.shifted(k) for a, b in gaps for k in range(b.constant - a.constant)[:_MOST_STEPS]
        ]
        term = partial(sequences.term_at, product.body, product.index)
        changes[at] = times(*[term(point.term()) for point in points]) if points else None
        body[at >= factors.line].append(term(index))
    above, below = fraction_parts(factors.changed(changes))
    return fraction([*above, Product(index, first.term(), last.term(), fraction(*body))], below)


def _by_cancelling(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """A quotient of two assumed factorizations, without the factors that they share."""
    left, right = claim.args[:2]
    if not (claim.head == "=" and isinstance(left, Over) and Product in right.kinds):
        return ()
    stated = [first_accepted(rules.assumption.forward(Place(d, (), d, scope))) for d in left.args]
    if stated[0] is None or stated[1] is None:
        return ()
    above = within(left, (0,), stated[0], scope)
    written = condensed([above, within(above.after, (1,), stated[1], scope)], scope)[0]
    # Only the denominator as a whole is known not to be zero, so that is what is cancelled.
    scaled = Over(Times(stated[1].after, right), left.denominator)
    gathered = within(scaled, (0, 0), backwards([stated[1]])[0], scope)
    route = [above, restated(gathered, above.after, right, scope)]
    fact = chained([*backwards([written]), *route], scope).fact
    return written, Step(fact, rules.cancel.name, Message("cancel the common factors"))


_METHODS = (
    _by_packing,
    _by_cancelling,
    by_ranges,
    term_by_term,
    by_entropies,
    by_length,
    by_variances,
    _by_cases,
)
