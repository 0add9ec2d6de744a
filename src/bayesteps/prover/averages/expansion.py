"""Expectations multiplied out into moments, by linearity, the tower rule and independence."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from itertools import product

from bayesteps.algebra import identical
from bayesteps.algebra.arrays.matrices import transpose
from bayesteps.assumptions import Scope
from bayesteps.independence import certificate
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.abstract.densities import in_joints, marginal_mean, needed_independence
from bayesteps.kernel.discrete.events import consequence
from bayesteps.kernel.models.averages import iterated, iteration
from bayesteps.proof import Step, Undecided, backwards, chained, end_of, folded, within
from bayesteps.prover.averages.means import definitions, depends, has_logs, line_to, narrowed
from bayesteps.prover.equality import plainly_equal, prove_equal
from bayesteps.prover.joints import as_product, by_algebra
from bayesteps.prover.search import spliced
from bayesteps.rules import logarithms
from bayesteps.rules.factors import united, without
from bayesteps.rules.named.dependence import blanket, irrelevant
from bayesteps.rules.named.simplification import split_log
from bayesteps.rules.rewriting import everywhere
from bayesteps.rules.rule import places, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    ONE,
    Average,
    Block,
    Call,
    Covariance,
    Expectation,
    Group,
    Member,
    Message,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Sum,
    Takes,
    Term,
    Times,
    Variance,
    base_of,
    equal,
    fraction,
    fraction_parts,
    plus,
    times,
)

_MOST_TERMS = 64
_MOST_ROUNDS = 4
Monomial = tuple[Fraction, tuple[Term, ...]]


def _monomials(term: Term) -> list[Monomial]:
    match term:
        case Number(value):
            return [(value, ())]
        case Plus():
            return [monomial for arg in term.args for monomial in _monomials(arg)]
        case Minus(operand):
            return [(-c, factors) for c, factors in _monomials(operand)]
        case Over(numerator, denominator):
            return [(c, (*fs, Over(ONE, denominator))) for c, fs in _monomials(numerator)]
        case Call("transpose", (Plus() | Minus() | Times() as inner,)):
            return [(c, tuple(map(transpose, fs[::-1]))) for c, fs in _monomials(inner)]
        case Times():
            result: list[Monomial] = [(Fraction(1), ())]
            for parts in map(_monomials, term.args):
                result = [(c * d, fs + gs) for c, fs in result for d, gs in parts]
                if len(result) > _MOST_TERMS:
                    raise Undecided(Message("{0} has more than {1} terms", term, str(_MOST_TERMS)))
            return result
    repeated = as_product(term)
    return [(Fraction(1), (term,))] if repeated is None else _monomials(repeated)


def _product(factors: tuple[Term, ...]) -> Term:
    above, below = [
        [f if count == 1 else Power(f, count) for f, count in Counter(side).items()]
        for side in fraction_parts(times(*factors))
    ]
    return fraction(above, below)


def _polynomial(monomials: list[Monomial]) -> Term:
    like: dict[Hashable, Monomial] = {}
    for c, factors in monomials:
        d, first = like.get(key := shape(times(*factors)), (0, factors))
        like[key] = c + d, first
    terms = [(c, _product((Number(abs(c)), *factors))) for c, factors in like.values() if c]
    return plus(*[term if c > 0 else Minus(term) for c, term in terms])


def summands(term: Term) -> list[Term]:
    """The terms of a sum, once it is multiplied out."""
    whole = _polynomial(_monomials(term))
    return [*whole.args] if isinstance(whole, Plus) else [whole]


def _linear(mean: Expectation, scope: Scope) -> Term:
    """With sums spread and constants outside; once that is done, over its own variables alone."""
    result: list[Monomial] = []
    for c, factors in _monomials(mean.body):
        held = [at for at, f in enumerate(factors) if depends(f, mean.over, scope)]
        varying, after = tuple(factors[at] for at in held), ()
        if held and scope.shapes:  # matrices keep their order
            varying, after = factors[held[0] : held[-1] + 1], factors[held[-1] + 1 :]
            factors = factors[: held[0]]
        inner = mean.with_args(mean.weight, body := _product(varying))
        if isinstance(body, Sum) and body.index not in mean.weight.symbols:
            inner = body.with_args(*body.args[:3], mean.with_args(mean.weight, body.body))
        result.append((c, (*without(factors, () if scope.shapes else varying), inner, *after)))
    if shape(spread := _polynomial(result)) != shape(mean):
        return spread
    return narrowed(mean, scope) if depends(mean.body, mean.over, scope) else ONE


def _stated(term: Term, scope: Scope) -> list[Step]:
    """Put in the means that were assumed, also those stated for each member of a sequence."""

    def link(mean: Term, local: Scope) -> Step | None:
        for fact in local.facts:
            if fact.head == "=" and shape(fact.args[0]) == shape(mean):
                step = Step(
                    structure.hypothesis(fact, local), "assumption", Message("since {0}", fact)
                )
                return restated(step, mean, step.after, local)
        return None

    return list(filter(None, [everywhere(term, Average, link, scope)]))


def _tower(mean: Expectation, scope: Scope) -> Term:
    above, below = fraction_parts(mean.body)
    outer = mean.weight
    for inner in above:
        if isinstance(inner, Expectation) and sum(isinstance(f, Expectation) for f in above) == 1:
            rest = fraction(list(without(above, [inner])), below)
            stages = (inner.weight.head, {*inner.weight.given}) == (outer.head, {*outer.arguments})
            if stages and not depends(rest, inner.over, scope):
                joint = outer.of(inner.over + outer.targets, outer.given)
                return mean.with_args(joint, _product((rest, inner.body)))
        if isinstance(inner, Expectation) and {*inner.weight.given} < {*outer.arguments}:
            # Condition on what the inner mean is given, which makes that mean a constant.
            known = [takes for takes in mean.over if takes in inner.weight.given]
            others = without(mean.over, known)
            if known and {*inner.weight.given} == {*known, *outer.given}:
                rest = fraction(list(without(above, [inner])), below)
                given = Expectation(outer.of(others, inner.weight.given), rest, style=inner.style)
                if above.count(inner) == 1 and not depends(inner, others, scope):
                    return mean.with_args(outer.of(known, outer.given), Times(given, inner))
    return mean


def _separated(mean: Expectation, scope: Scope, reasons: list[Message]) -> Term:
    weight, factors = mean.weight, fraction_parts(mean.body)
    candidates = [blanket(weight, scope), *[weight.of([x], weight.given) for x in mean.over]]
    for part in candidates:
        if part == weight or not irrelevant(weight, part, scope):
            continue
        others = without(mean.over, part.targets)
        if not others:
            result = mean.with_args(part, mean.body)
        else:
            own = [[f for f in side if not depends(f, others, scope)] for side in factors]
            rest = fraction(*[list(without(*pair)) for pair in zip(factors, own, strict=True)])
            if depends(rest, part.targets, scope):
                continue
            second = mean.with_args(weight.of(others, weight.given), rest)
            swapped = scope.shapes and own[0][:1] != factors[0][:1]
            result = Times(*[mean.with_args(part, fraction(*own)), second][:: -1 if swapped else 1])
        found = certificate(needed_independence(weight, part), scope)
        reasons += [found.reason] if found else []
        return result
    return mean


def _deepest(term: Term, change: Callable[[Expectation], Term], scope: Scope) -> Step | None:
    """Change one expectation, the innermost first, so that each check is a small one."""
    for place in reversed(list(places(term, scope))):
        mean = place.term
        if not isinstance(mean, Expectation):
            continue
        if (new := _of_members(mean)) is not None:
            fact = marginal_mean(equal(mean, new), place.scope)
        elif shape(new := change(mean)) != shape(mean):
            fact = _same_mean(mean, new, place.scope)
        else:
            continue
        return within(term, place.path, Step(fact, "linearity", Message("linearity")), scope)
    return None


def _same_mean(mean: Expectation, new: Term, scope: Scope) -> Fact:
    if isinstance(new, Expectation) and len(new.over) == 1 < len(mean.over):
        staged = iterated(mean, new.over[0], mean.body)
        if rest := by_algebra(staged, new, scope):
            links = iteration(equal(mean, staged), scope), rest[0].fact
            return structure.chain(equal(mean, new), scope, *links)
    return plainly_equal(mean, new, scope)


def _of_members(mean: Expectation) -> Expectation | None:
    """A mean over blocks, as one over the single members that it mentions."""
    blocks = {x.value.base: x.variable for x in mean.over if isinstance(x.value, Block)}
    found = united(n for n in mean.body.walk() if isinstance(n, Member) and n.base in blocks)
    if not found or len(found) > len(blocks) or not Group(*found).symbols <= mean.body.symbols:
        return None
    members = [Takes(Member(base_of(blocks[x.args[0]]), x.args[1]), x) for x in found]
    others = [takes for takes in mean.over if not isinstance(takes.value, Block)]
    return Expectation(mean.weight.of(members + others, mean.weight.given), mean.body)


def _without_ones(term: Term) -> Term:
    if not isinstance(term, Plus | Minus | Times | Over | Power | Call | Sum | Expectation):
        return term
    term = term.map(_without_ones)
    return times(*without(term.args, [ONE])) if isinstance(term, Times) else term


def _split_logs(term: Term, scope: Scope, joints: bool) -> list[Step]:
    def link(log: Term, local: Scope) -> Step | None:
        if log.head != "log":
            return None
        split = split_log(in_joints(log.args[0]) if joints else log.args[0], log.style)
        return next(iter(line_to(log, split, logarithms.name, logarithms.reason, local)), None)

    return list(filter(None, [everywhere(term, Call, link, scope)]))


def expanded(term: Term, scope: Scope, moments: bool, joints: bool) -> list[Step]:
    steps = definitions(term, scope, moments)
    steps += _split_logs(end_of(term, steps), scope, joints)
    reasons: list[Message] = []
    stages: list[tuple[str, Message | None, Callable[[Expectation], Term]]] = [
        ("linearity", Message("linearity of expectation"), lambda mean: _linear(mean, scope)),
        ("tower", Message("iterated expectation"), lambda mean: _tower(mean, scope)),
        ("independence", None, lambda mean: _separated(mean, scope, reasons)),
    ]
    for _ in range(_MOST_ROUNDS):
        count = len(steps)
        for rule, reason, change in stages:
            run: list[Step] = []
            while step := _deepest(end_of(term, steps + run), change, scope):
                run.append(step)
            if run:
                end = run[-1].after
                step = Step(chained(run, scope).fact, rule, reason or reasons[-1])
                steps.append(restated(step, step.before, _without_ones(end), scope))
        if len(steps) == count:
            break
    return steps


def prove_by_moments(left: Term, right: Term, scope: Scope) -> list[Step]:
    one, other = _stated(left, scope), _stated(right, scope)
    ends = end_of(left, one), end_of(right, other)
    if shape(left) != shape(right) and (middle := by_algebra(*ends, scope)):
        return [*one, *middle[: ends[0] != ends[1]], *backwards(other)]
    # The formula for a variance in moments is derived when it is the claim, and cited otherwise.
    spreads = [n for side in (left, right) for n in side.walk() if isinstance(n, Average)]
    lone = [node for node in spreads if not isinstance(node, Expectation)]
    derived = type(left) in (Variance, Covariance) and len(spreads) > 1 == len(lone)
    moments = not derived or bool(scope.shapes)
    failure = Undecided(Message("{0} and {1} differ as sums of moments", left, right))
    for joints in (False, True)[: 1 + has_logs(left + right)]:
        down, up = [expanded(side, scope, moments, joints) for side in (left, right)]
        for steps in _meetings(left, right, down, up, scope):
            return steps
        ends = end_of(left, down), end_of(right, up)
        one, other = [_stated(end, scope) for end in ends]
        try:
            middle = _with_stated_moments(end_of(ends[0], one), end_of(ends[1], other), scope)
        except Undecided:
            continue
        between = [*one, *middle, *backwards(other)]
        if middle[0].rule == "assumption" and len(middle) == 1:  # it cites all that the others do
            between = [folded(between, scope, middle[0].rule, middle[0].reason)]
        return [*down, *between, *backwards(up)]
    raise failure


def _meetings(
    left: Term, right: Term, down: list[Step], up: list[Step], scope: Scope
) -> Iterator[list[Step]]:
    """The two routes joined at their first lines that are equal by algebra."""
    ways = sorted(product(range(len(down) + 1), range(len(up) + 1)), key=sum)
    hopeful = identical(end_of(left, down), end_of(right, up), scope)
    for one, other in ((down[:i], up[:j]) for i, j in ways if hopeful):
        ends = end_of(left, one), end_of(right, other)
        if shape(ends[0]) == shape(ends[1]):
            yield spliced(left, right, one, other, scope)
        elif middle := by_algebra(*ends, scope):
            yield [*one, *middle, *backwards(other)]


def _with_stated_moments(left: Term, right: Term, scope: Scope) -> list[Step]:
    """Use the moments that were assumed, written out as the two sides are."""
    stated = [
        fact
        for fact in scope.assumptions.constraints
        if isinstance(fact, Relation) and fact.head == "=" and isinstance(fact.left, Average)
    ]
    facts: list[Fact] = []
    for fact in stated:
        link = Step(structure.hypothesis(fact, scope), "assumption", Message("by assumption"))
        steps = expanded(fact.args[0], scope, moments=True, joints=False)
        facts.append(chained([*backwards(steps), link], scope).fact)
    if facts:
        try:
            fact = consequence(equal(left, right), scope, *facts)
            return [Step(fact, "assumption", Message("since {0}", tuple(stated)))]
        except Refusal:
            pass
    return list(prove_equal(left, right, scope))
