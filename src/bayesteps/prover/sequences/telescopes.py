"""Indexed products of conditionals, packed into one density by induction along their range."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import cast

from bayesteps import rules
from bayesteps.algebra.support import has_mass
from bayesteps.assumptions import Scope, at_most, core
from bayesteps.assumptions.indices import Bounds, Span, bounds_of
from bayesteps.independence import certificate
from bayesteps.independence.blocks import Run, among, joined, over, pieces, run_of
from bayesteps.kernel import Refusal, quantifiers, structure
from bayesteps.kernel.abstract import sequences
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, folded, scope_at, within
from bayesteps.prover import spot_check
from bayesteps.prover.sequences.blocks import Planner, equation, regrouped
from bayesteps.rules.factors import Factors
from bayesteps.rules.rule import Move, Place, contraction, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Density,
    ForEach,
    Group,
    Independent,
    Message,
    Named,
    Product,
    Sum,
    Term,
    Times,
    Total,
    equal,
    fraction_parts,
    subject,
    times,
)


def by_induction(
    running: Term,
    whole: Sum | Product,
    step: int,
    base: Term,
    scope: Scope,
    planner: Planner,
    advance: Callable[[Term, Term, Scope, Planner], Proof] = equation,
) -> Step:
    """F(n) = base · ∏ g(i), or + for a sum, where `running` is F(i). Its lemma is the step to i."""
    each, total = sequences.telescoped(running, whole, step)
    (before, after), line = each.args[-1].args, total.args[1]
    if spot_check.fails(equal(total.args[0], line.with_args(base, whole)), scope):
        raise Refusal(Message("no rule takes {0} to {1}", total.args[0], whole))
    try:
        lemma = advance(before, after, scope.under(each), planner)
        start = equation(line.args[0], base, inner := scope_at(line, (0,), scope), planner)
    except Undecided as undecided:
        raise Refusal(undecided.reason) from None
    general = quantifiers.generalization(each, scope, lemma.fact)
    reason = Message("induction on {0}", whole.index)
    steps = [Step(sequences.telescoping(total, scope, general), "induction", reason)]
    if start.steps:
        first = folded(start.steps, inner, "first_term", Message("the start of the range"))
        steps.append(within(line, (0,), first, scope))
    return replace(folded(steps, scope, "induction", reason), lemmas=(lemma,))


def _one_more(before: Term, after: Term, scope: Scope, planner: Planner) -> Proof:
    """F(i) = F(i - 1) g(i): the product rule, and then the conditions that g does without."""
    past, factor = after.args
    assert isinstance(past, Density)
    targets, given = _arguments(factor)
    earlier = [item for item in past.arguments if not among([item], (), scope)]
    full, short = past.of(targets, earlier), past.of(targets, given)
    line, inner = Times(past, full), scope_at(after, (1,), scope)
    whole = past.of([*past.targets, *targets], past.given)
    split = [regrouped(before, whole, scope), rules.product_rule.link(whole, line, scope)]
    steps = [folded(split, scope, rules.product_rule.name, rules.product_rule.reason)]
    if among(earlier, given, scope):
        changes = [regrouped(full, short, inner)] if full != short else []
    else:
        padded = past.of(targets, [*given, *_besides(earlier, given, scope)])
        dropped = rules.independence.link(padded, short, inner)
        changes = [
            folded([regrouped(full, padded, inner), dropped], inner, dropped.rule, dropped.reason)
        ]
    for change in [*changes, *equation(short, factor, inner, planner).steps]:
        fact = structure.congruence(
            equal(line, line := Times(past, change.after)), scope, change.fact
        )
        steps.append(replace(change, fact=fact))
    return chained(steps, scope)


def _besides(items: Sequence[Term], given: Sequence[Term], scope: Scope) -> list[Term]:
    cut = pieces([*items, *given], scope)
    return [piece for item in items for piece in cut[item] if not among([piece], given, scope)]


def _arguments(term: Term) -> tuple[list[Term], list[Term]]:
    """What a term is a density of, and what else it depends on, if it is a density at all."""
    if isinstance(term, Density):
        return [*term.targets], [*term.given]
    if isinstance(term, Named | Total):
        bound = term.args[:1]
        targets, given = ([i for i in side if i not in bound] for side in _arguments(term.args[1]))
        return targets, given
    above, below = fraction_parts(term)
    found = [[_arguments(f) for f in side if f is not term] for side in (above, below)]
    divided = [item for targets, _ in found[1] for item in targets]
    targets = [item for targets, _ in found[0] for item in targets if item not in divided]
    given = [item for _, given in found[0] + found[1] for item in given] + divided
    return [*dict.fromkeys(targets)], [item for item in dict.fromkeys(given) if item not in targets]


@dataclass(frozen=True)
class _Telescope:
    """A guess that `seeds` times a product is a joint density, which `running` builds up."""

    product: Product
    step: int  # 1 if each factor is conditioned on earlier ones, -1 if on later ones
    seeds: tuple[int, ...]  # positions among the factors beside the product
    running: Density
    targets: tuple[Term, ...]  # what one factor adds

    def at(self, index: Term, bounds: Bounds) -> Density:
        """The running density there, as a reader would write it."""
        density = sequences.term_at(self.running, self.product.index, index)
        assert isinstance(density, Density)
        runs = [(item, run_of(item)) for item in density.targets]
        kept = [over(item, run.span) for item, run in runs if run and not bounds.empty(run.span)]
        return density.of(kept, density.given)


def _telescopes(factors: Factors, position: int, scope: Scope) -> Iterator[_Telescope]:
    product, bounds = factors.terms[position], bounds_of(scope)
    assert isinstance(product, Product)
    name, limits = product.index.name, Span.of(product.first, product.last)
    targets, given = _arguments(product.body)
    runs = [run for item in targets if (run := run_of(item)) and run.span.first == run.span.last]
    like = next((node for node in product.walk() if isinstance(node, Density)), None)
    if not runs or len(runs) < len(targets) or limits is None or like is None:
        return
    if any(run.span.first.slope(name) != 1 for run in runs):
        return
    ahead = any(
        parent.sequence == run.sequence and bounds.at_most(run.span.last, parent.span.first)
        for parent in filter(None, map(run_of, given))
        for run in runs
    )
    step = -1 if ahead else 1
    same_side = factors.above if position < factors.line else factors.below
    spans = [run.span.swept(name, limits) for run in runs]
    seeds = [f for f in same_side if all(_leads(i, runs, spans, step) for i in f.density.targets)]
    for chosen in [seeds, []] if seeds else [[]]:
        starts = [run for f in chosen for run in map(run_of, f.density.targets) if run]
        whole, so_far = [], []
        for item, run, span in zip(targets, runs, spans, strict=True):
            own = [span, *[start.span for start in starts if start.sequence == run.sequence]]
            span = Span(min(s.first for s in own), max(s.last for s in own))
            whole.append(Run(run.sequence, span))
            ends = span[::step][0], run.span.first
            so_far.append(over(item, Span(*ends[::step])))
        context = [*[item for f in chosen for item in f.density.given], *given]
        running = like.of(so_far, joined(_outside(context, whole, name, limits, bounds), scope))
        yield _Telescope(product, step, tuple(f.position for f in chosen), running, (*targets,))


def _leads(item: Term, runs: list[Run], spans: list[Span], step: int) -> bool:
    """Whether it stands a fixed number of members before those that the product runs over."""
    own = run_of(item)
    for run, span in zip(runs, spans, strict=True) if own else ():
        assert own
        gap = own.span.last.below(span.first) if step == 1 else span.last.below(own.span.first)
        if run.sequence == own.sequence and not gap.terms and gap.constant >= 0:
            return True
    return False


def _outside(
    items: list[Term], taken: list[Run], name: str, limits: Span, bounds: Bounds
) -> list[Term]:
    """The conditions over the whole range, less the members that are targets."""
    found: dict[Term, None] = {}
    taken = list(taken)
    for item in items:
        if (run := run_of(item)) is None:
            found[item] = None
            continue
        spans = [run.span.swept(name, limits)]
        for other in (other.span for other in taken if other.sequence == run.sequence):
            spans = [rest for span in spans for rest in _without(span, other, bounds)]
        taken += [Run(run.sequence, span) for span in spans]
        found |= dict.fromkeys(over(item, span) for span in spans)
    return [*found]


def _without(span: Span, other: Span, bounds: Bounds) -> list[Span]:
    if bounds.disjoint(span, other):
        return [span]
    sides = Span(span.first, other.first.shifted(-1)), Span(other.last.shifted(1), span.last)
    return [side for side in sides if not bounds.empty(side)]


def packings(place: Place, planner: Planner) -> Iterator[Move]:
    """Moves that put one density for an indexed product, with the factors that start it."""
    factors, bounds = Factors(place.term), bounds_of(place.scope)
    for position, product in enumerate(factors.terms):
        for guess in (
            _telescopes(factors, position, place.scope) if type(product) is Product else ()
        ):
            joint = guess.at(product.args[1:3][:: guess.step][1], bounds)
            used = sorted([*guess.seeds, position])
            result = factors.replacing(used, joint, used[0])
            yield Move(place, result, partial(_packed, place, guess, used, joint, result, planner))


def screenings(place: Place) -> Iterator[Term]:
    """For each indexed product, the independences under which it is a chain rule."""
    factors = Factors(place.term)
    for position, product in enumerate(factors.terms):
        guesses = _telescopes(factors, position, place.scope) if type(product) is Product else ()
        for guess in islice(guesses, 1):
            index, first, last, body = product.args
            inner, given = place.scope.under(guess.product), _arguments(body)[1]
            past = guess.at(index - guess.step, bounds_of(inner))
            sides = guess.targets, _besides(past.arguments, given, inner), given
            statement = Independent(past.head, *[Group(*map(subject, side)) for side in sides])
            if certificate(statement, inner) is None:
                yield ForEach(index, first, last, statement)


def assumed_products(place: Place) -> Iterator[Move]:
    """Moves that put a joint density for the very factors that it was assumed to have."""
    factors = Factors(place.term)
    for equality in map(core, place.outer.assumptions.constraints):
        if equality.head == "=" and isinstance(joint := equality.args[0], Density):
            wanted = Factors(long := equality.args[1]).terms
            for side in range(factors.line), range(factors.line, len(factors.terms)):
                shapes = {shape(factors.terms[at]): at for at in side}
                used = sorted({shapes[key] for key in map(shape, wanted) if key in shapes})
                if Product in long.kinds and len(used) == len(wanted):
                    result = factors.replacing(used, joint, used[0])
                    yield contraction(place, result, joint, partial(_by_assumption, joint, long))


def _by_assumption(joint: Density, long: Term, scope: Scope) -> Step:
    if (step := _assumed(joint, long, scope)) is None:
        raise Refusal(Message("{0} was not assumed", equal(joint, long)))
    return step


def _packed(
    place: Place, guess: _Telescope, used: list[int], joint: Density, result: Term, planner: Planner
) -> Step:
    factors, product, step = Factors(place.term), guess.product, guess.step
    seeds = times(*[factors.terms[at] for at in guess.seeds])

    def unpacked(base: Term, whole: Product, scope: Scope) -> Step:
        if stated := _assumed(joint, times(*fraction_parts(Times(base, whole))[0]), scope):
            return stated
        split = None if guess.seeds else _first_apart(whole, step, scope)
        if split is not None:
            base, whole = cast(tuple[Term, Product], split.after.args[::step])
        found = by_induction(guess.running, whole, step, base, scope, planner, _one_more)
        links = [regrouped(joint, found.before, scope)] * (joint != found.before) + [found]
        if split is not None:
            links += backwards([restated(split, split.before, found.after, scope)])
        return replace(folded(links, scope, found.rule, found.reason), lemmas=found.lemmas)

    packed = contraction(place, result, joint, partial(unpacked, seeds, product)).check()
    if packed.rule == rules.assumption.name:
        return packed
    uses = [use for lemma in packed.lemmas for use in _independences(lemma.steps)]
    if not uses:
        return replace(packed, rule=rules.chain_rule.name, reason=rules.chain_rule.reason)

    # The textbook's route has a line between: the chain rule, before any condition is dropped.
    inner = bounds_of(place.scope.under(product))
    past = guess.at(product.index - step, inner)
    full = product.with_args(*product.args[:3], past.of(guess.targets, past.arguments))
    start = guess.at(product.args[1:3][::step][0] - step, bounds_of(place.scope))
    base = start if guess.seeds else seeds
    changes: dict[int, Term | None] = dict.fromkeys(used)
    changes |= {factors.terms.index(product): full, **dict.fromkeys(guess.seeds[:1], base)}
    middle = replace(place, term=factors.changed(changes))
    chain = contraction(middle, result, joint, partial(unpacked, base, full)).check()
    reason = uses[0].reason if len(uses) == 1 else Message("the independences of the model")
    dropped = chained([packed, *backwards([chain])], place.scope).fact
    lines = (
        Step(dropped, rules.independence.name, reason, lemmas=packed.lemmas),
        replace(chain, rule=rules.chain_rule.name, reason=rules.chain_rule.reason),
    )
    return folded(lines, place.scope, "factorization", Message("chain rule; {0}", reason))


def _first_apart(whole: Product, step: int, scope: Scope) -> Step | None:
    """Start from the first factor where 1 will not do, as the conditions may have no mass."""
    index, first, last, body = whole.args
    conditions = [item for item in _arguments(body)[1] if index not in item.symbols]
    like = next(node for node in body.walk() if isinstance(node, Density))
    if not conditions or has_mass(like.of(conditions), scope) or not at_most(first, last, scope):
        return None
    start, stop = (first, first) if step == 1 else (last, last - 1)
    rest = whole.with_args(index, *((first + 1, last) if step == 1 else (first, stop)), body)
    parts = Times(*[sequences.term_at(body, index, start), rest][::step])
    fact = sequences.splitting(equal(whole, parts), scope, stop)
    return Step(fact, fact.primitive, Message("take one factor out"))


def _assumed(joint: Density, long: Term, scope: Scope) -> Step | None:
    """A factorization is assumed only where it is defined, as it is if the claim has its joint."""
    claimed = any(joint in claim.walk() for claim in scope.assumptions.claims)
    if joint.given and not claimed and not has_mass(joint.of(joint.given), scope):
        return None
    for move in rules.assumption.forward(Place(joint, (), joint, scope)):
        if shape(move.result) == shape(long):
            try:
                return restated(move.check(), joint, long, scope)
            except Refusal:
                continue
    return None


def _independences(steps: tuple[Step, ...]) -> Iterator[Step]:
    for step in steps:
        if step.rule == rules.independence.name:
            yield step
        else:
            yield from _independences(step.substeps)
