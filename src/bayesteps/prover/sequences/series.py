"""Sums and products of any length: term by term, or by induction on the length."""

from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Index, Span
from bayesteps.independence.blocks import over, run_of
from bayesteps.kernel.abstract import sequences
from bayesteps.kernel.abstract.inequalities import increasing
from bayesteps.proof import (
    Proof,
    Step,
    backwards,
    chained,
    end_of,
    folded,
    scope_at,
    within,
)
from bayesteps.prover.averages.means import definitions
from bayesteps.prover.sequences.blocks import (
    Planner,
    by_pieces,
    equation,
)
from bayesteps.prover.sequences.ranges import by_ranges
from bayesteps.prover.sequences.telescopes import (
    by_induction,
)
from bayesteps.rules.factors import Factors, without
from bayesteps.rules.rule import restated
from bayesteps.terms import (
    CONVERSE,
    Average,
    Density,
    Entropy,
    Expectation,
    Message,
    Named,
    Plus,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Variable,
    Variance,
    equal,
    plus,
    times,
    unfolded,
)


def term_by_term(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """Two sums or products over one range, whose terms are equal; or sums, with terms in order."""
    left, right = claim.args[:2]
    alike = type(left) is type(right) and left.args[:3] == right.args[:3]
    if not (isinstance(left, Sum | Product) and alike):
        return ()
    inner = scope_at(left, (3,), scope)
    if claim.head == "=":
        proof = equation(left.body, right.args[3], inner, planner)
        return tuple(within(left, (3,), step, scope) for step in proof.steps)
    if claim.head not in ("≤", "≥"):
        return ()
    each = claim.with_args(left.body, right.args[3])
    lemma = chained(by_pieces(each, inner, planner), inner, each)
    fact = increasing(claim, scope, lemma.fact)
    return (Step(fact, "monotonicity", Message("since {0}", each), lemmas=(lemma,)),)


def by_entropies(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """The entropy of a block is a sum, by the chain rule, and that is compared with another."""
    if claim.head not in ("≤", "≥"):
        return ()
    match claim.args:
        case Sum() as total, Entropy() as whole:
            turned = Relation(CONVERSE[claim.head], whole, total)
            return backwards(by_entropies(turned, scope, planner))
        case Entropy(
            args=(Density() as weight, Density(_, (block,), given))
        ) as whole, Sum() as total:
            i, first = Index.named(total.index.name), Index.of(total.first)
        case _:
            return ()
    if first is None or run_of(block) is None:
        return ()
    new, past = over(block, Span(i, i)), over(block, Span(first, i.shifted(-1)))
    joint = weight.of([new, past, *without(weight.targets, [block])], weight.given)
    links = total.with_args(*total.args[:3], Entropy(joint, weight.of([new], [past, *given])))
    split = by_length(equal(whole, links), scope, planner)
    bound = split and term_by_term(claim.with_args(links, total), scope, planner)
    return bound and (replace(*split, reason=Message("chain rule for entropy")), *bound)


def by_length(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """Induction on the upper limit of a sum or product, which the other side mentions."""
    for turned in (False, True) if claim.head == "=" else ():
        short, long = claim.args[::-1] if turned else claim.args
        parts = long.args if isinstance(long, Plus | Times) else (long,)
        for whole in (part for part in parts if isinstance(part, Sum | Product)):
            join, last = plus if isinstance(whole, Sum) else times, Index.of(whole.last)
            if last is None or [c for _, c in last.terms] != [1] or join(*parts) != long:
                continue
            length, base = Variable(last.terms[0][0]), join(*[p for p in parts if p is not whole])
            if (
                length in base.symbols
                or length not in short.symbols
                or whole.index in short.symbols
            ):
                continue
            plain = short.kinds.isdisjoint([Sum, Product])
            linear = isinstance(short, Expectation) and isinstance(whole, Sum)  # needs no induction
            if plain or isinstance(short, Average) and not linear:
                running = sequences.term_at(short, length, whole.index - last.constant)
                step = by_induction(
                    running, whole, 1, base, scope, planner, equation if plain else _in_moments
                )
                step = restated(step, short, long, scope)
                return backwards([step]) if turned else (step,)
    return ()


def by_variances(claim: Term, scope: Scope, planner: Planner) -> tuple[Step, ...]:
    """The variance of a multiple of a sum, such as a sample mean, where the variances add."""
    spread, right = claim.args[:2]
    if not (claim.head == "=" and isinstance(spread, Variance) and len(spread.over) == 1):
        return ()
    factors, (block,) = Factors(unfolded(spread.body, Named)), spread.over
    at = next((at for at, factor in enumerate(factors.terms) if isinstance(factor, Sum)), None)
    if at is None or run_of(block) is None:
        return ()
    total, scale = factors.terms[at], factors.replacing([at], None)
    own = spread.weight.of(
        [over(block, Span(*[Index.named(total.args[0].head)] * 2))], spread.weight.given
    )
    whole = spread.with_args(spread.weight, total)
    parts = total.with_args(*total.args[:3], spread.with_args(own, total.args[3]))
    (added,) = by_length(equal(whole, parts), scope, planner) or (None,)
    if added is None:
        return ()
    steps = [replace(added, reason=Message("the variances of independent terms add"))]
    if whole != spread:
        scaled = Times(scale**2, whole)
        reason = Message("a constant factor comes out squared")
        first = folded(equation(spread, scaled, scope, planner).steps, scope, "scaling", reason)
        steps = [first, within(scaled, (1,), steps[0], scope)]
    return (*steps, *equation(steps[-1].after, right, scope, planner).steps)


def _in_moments(before: Term, after: Term, scope: Scope, planner: Planner) -> Proof:
    """The step of an induction whose averages hold a sum, which can be split only in a mean."""
    down, up = [definitions(side, scope, moments=True) for side in (before, after)]
    middle = by_ranges(equal(end_of(before, down), end_of(after, up)), scope, planner)
    return chained([*down, *middle, *backwards(up)], scope)
