"""The proof of a claim about a model whose laws are stated."""

from contextlib import suppress
from dataclasses import replace

from bayesteps.algebra import differ, is_integer
from bayesteps.assumptions import Scope, own_values
from bayesteps.assumptions.laws import stated_laws
from bayesteps.assumptions.shapes import point_of
from bayesteps.closed_form.evaluation import as_integral, closed, kernel_of, solved
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.monomials import size
from bayesteps.closed_form.integrals.kernels import kernel
from bayesteps.closed_form.lines import linked, reversed_fact, scaled
from bayesteps.closed_form.matrices import gains, gaussians
from bayesteps.closed_form.matrices.kernels import constant_of
from bayesteps.closed_form.parts import is_abstract, is_open
from bayesteps.closed_form.posteriors import naming
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.algebra import sign
from bayesteps.kernel.calculus import supports
from bayesteps.kernel.models import laws
from bayesteps.kernel.models.laws import at_any
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of
from bayesteps.terms import (
    CONVERSE,
    ONE,
    Apply,
    Density,
    Distributed,
    Integral,
    LawDensity,
    Message,
    Named,
    Optimum,
    Over,
    Power,
    Proportional,
    Random,
    Relation,
    Takes,
    Term,
    Variable,
    equal,
    proportional_readings,
    substitute,
    unfolded,
)
from bayesteps.terms.printing import text


def concerns_a_model(problem: Term, scope: Scope) -> bool:
    stated = stated_laws(scope.assumptions)
    if Optimum in problem.kinds:
        return False
    if Density not in problem.kinds:
        return LawDensity in problem.kinds or is_open(problem) or _are_kernels(problem)
    real = any(kind.head == "continuous" for kind in scope.assumptions.kinds)
    events = any(
        isinstance(n, Relation) and Random in n.kinds
        for n in list(problem.walk())[1:]
        if Density not in n.kinds
    )
    return bool(stated) or Integral in problem.kinds or real and events


def _are_kernels(claim: Term) -> bool:
    """Whether it says that two formulas are proportional, where a constant hides in a power."""
    return isinstance(claim, Proportional) and Power in claim.kinds and Apply not in claim.kinds


def extended(proof: Proof, steps: tuple[Step, ...], scope: Scope) -> Proof:
    facts = [proof.fact, *[step.fact for step in steps]]
    return Proof(proof.start, _distinct([*proof.steps, *steps], scope), linked(scope, *facts))


def _distinct(steps: list[Step], scope: Scope) -> tuple[Step, ...]:
    """A last line that reads as the one above it, as 1/2 may, is no step."""
    short = len(steps) > 1 and size(steps[-1].after) < 16
    if short and text(steps[-1].before) == text(steps[-1].after):
        return *steps[:-2], replace(steps[-2], fact=linked(scope, steps[-2].fact, steps[-1].fact))
    return tuple(steps)


def prove(claim: Term, scope: Scope) -> Proof | None:
    """Work out both sides, and compare them by algebra."""
    if not concerns_a_model(claim, scope) or _has_unknown_function(claim, scope):
        return None
    match claim:
        case Distributed():
            return distributed(claim, scope)
        case Proportional() if is_open(claim) or LawDensity in claim.kinds:
            return _proportional(claim, scope)
        case Proportional():
            with suppress(Undecided):  # there is no model to speak of
                return _proportional(claim, scope)
        case Relation(head) if head in CONVERSE and not _is_event(claim):
            return _compared(claim, scope)
    return None


def _has_unknown_function(claim: Term, scope: Scope) -> bool:
    """On one side only, and with nothing said of it, so that no work on the other can help."""
    sides = [unfolded(side, Named).kinds for side in claim.args[:2]] if Apply in claim.kinds else []
    stated = any(Apply in statement.kinds for statement in scope.assumptions.laws + scope.facts)
    return sum(Apply in kinds for kinds in sides) == 1 and not stated


def _is_event(claim: Relation) -> bool:
    return Random in claim.kinds and not is_open(claim)


def _differ(found: Term, claimed: Term | Message) -> Undecided:
    return Undecided(Message("the model gives {0}, which was not shown to be {1}", found, claimed))


def _algebra(found: Term, claim: Relation, claimed: Term, scope: Scope) -> tuple[Step, ...]:
    if found == claimed:
        return ()
    try:
        fact = supports.formula(equal(found, claimed), scope)
    except Refusal:
        try:  # a density may still differ only at the ends of its support
            x = laws.sole_target(laws.as_density(claim.left), scope).value
            fact = supports.support(equal(found, claimed), scope, x)
        except Refusal:
            raise _differ(found, claimed) from None
    if LawDensity in found.kinds | claimed.kinds and type(found) is not type(claimed):
        return (Step(fact, "formula", Message("write out the density")),)
    return (Step(fact, "algebra", Message("rearrange")),)


def distributed(claim: Distributed, scope: Scope) -> Proof:
    targets = claim.density.targets
    anywhere = at_any(scope, *targets)
    proof = jointly(solved(anywhere, claim.density), anywhere)
    alike: list[Fact] = []
    named = LawDensity(point_of([item.args[-1] for item in targets]), claim.law)
    if isinstance(proof.end, LawDensity) and proof.end.law.head == claim.law.head:
        proof, alike = _same_law(proof, claim.law, anywhere)
    else:
        takes = laws.sole_target(claim.density, scope)
        try:
            fact = supports.support(equal(proof.end, named), anywhere, takes.value)
        except Refusal:
            found = naming(proof.end, takes, anywhere)
            raise _differ(found[0].after if found else proof.end, named) from None
        step = Step(fact, "recognize", Message("the density of this law"))
        proof = extended(proof, (step,), anywhere)
    return replace(proof, fact=laws.distributed(claim, scope, proof.fact, *alike))


def jointly(proof: Proof, scope: Scope) -> Proof:
    """Two Gaussian vectors have one law."""
    arrays = scope.shapes.has_arrays(proof.end)
    steps = gaussians.stacked(proof.end, proof.start.args[0].args, scope) if arrays else []
    return extended(proof, tuple(steps), scope) if steps else proof


def _same_law(proof: Proof, law: Term, scope: Scope) -> tuple[Proof, list[Fact]]:
    """The proof, carried on to the law, and that its parameters equal those that were found."""
    found, last = proof.end.args[1], proof.steps[-1]
    if found == law:
        return proof, []
    if last.substeps and last.substeps[-1].rule == "unfold":  # the short names are kept
        fact = linked(scope, proof.fact, reversed_fact(last.substeps[-1].fact))
        proof = Proof(proof.start, (*proof.steps[:-1], *last.substeps[:-1]), fact)
    try:
        steps, alike = gains.restated(proof, law, scope)
    except Refusal:
        raise _differ(found, law) from None
    return extended(proof, tuple(steps), scope), alike


def _proportional(claim: Proportional, scope: Scope) -> Proof:
    failure = Undecided(Message("nothing varies in {0}", claim))
    for reading in reversed(proportional_readings(claim)):
        try:
            return _in_proportion(reading, scope)
        except Undecided as error:
            failure = error
        except Refusal as error:
            failure = Undecided(error.reason)
    raise failure


def _in_proportion(claim: Proportional, scope: Scope) -> Proof:
    left, varying = claim.left, claim.varying
    values = {item.args[-1] for item in left.targets} if isinstance(left, Density) else set()
    if isinstance(left, Density) and values == set(varying) and is_unnormalized(left, scope):
        above = kernel_of(left, at_any(scope, *left.targets))
    else:
        above = list(closed(left, scope))
    below = closed(claim.right, scope)
    found = end_of(left, above)
    wanted = end_of(claim.right, below)
    if found != wanted or not any(step.relation == "∝" for step in above):
        if _has_varying_ratio(found, wanted, varying, scope):
            raise _differ(found, Message("proportional to {0}", wanted))
        factor = _ratio(found, wanted, varying, scope)
        try:
            fact = scaled(found, factor, wanted, varying, scope)
        except Refusal:
            raise _differ(found, Message("proportional to {0}", wanted)) from None
        reason = Message("up to factors free of {0}", varying)
        above.append(Step(fact, "drop_constants", reason))
    proof = chained([*above, *backwards(below)], scope)
    statement = proof.fact.statement
    if set(statement.args[2].args) != set(varying):
        raise _differ(statement, claim)
    return proof


def is_unnormalized(density: Density, scope: Scope) -> bool:
    bare = is_abstract(density, scope) and not density.given
    return not bare and len(own_values(density.args[0])) == len(density.targets)


def _has_varying_ratio(found: Term, wanted: Term, varying: tuple[Term, ...], scope: Scope) -> bool:
    ratio = Over(*[supports.guarded(supports.opened(side, scope))[0] for side in (found, wanted)])
    real = [x for x in varying if isinstance(x, Variable) and not is_integer(x, scope)]
    return differ(ratio, substitute(ratio, {x: x * 15 / 16 for x in real}), scope)


def _ratio(found: Term, wanted: Term, varying: tuple[Term, ...], scope: Scope) -> Term:
    """The constant by which two formulas would differ, if they differ by one."""
    sides = [supports.guarded(supports.opened(side, scope))[0] for side in (found, wanted)]
    for x in varying:
        if scope.shapes.has_arrays(x):
            sides = [constant_of(side, x, scope) for side in sides]
        else:
            sides = [kernel(Over(*sides), forms(scope, x), discrete=False).scale, ONE]
    return forms(scope).tidy(Over(*sides))


def _compared(claim: Relation, scope: Scope) -> Proof:
    if claim.head == "=" and (proof := _as_integral(claim, scope)):
        return proof
    if (
        isinstance(claim.left, Density)
        and not is_open(claim.right)
        and not is_abstract(claim.left, scope)
    ):
        left = solved(scope, claim.left)
        if any(step.relation == "∝" for step in left.steps) and claim.head == "=":
            return extended(left, _algebra(left.end, claim, claim.right, scope), scope)
    above, below = list(closed(claim.left, scope)), list(closed(claim.right, scope))
    _shorten(above, below, claim)
    found = end_of(claim.left, above)
    wanted = end_of(claim.right, below)
    if claim.head == "=":
        middle = _algebra(found, claim, wanted, scope)
    else:
        comparison = claim.with_args(found, wanted)
        middle = (Step(sign(comparison, scope), "sign", Message("compare the closed forms")),)
    steps = [*above, *middle, *backwards(below)]
    if not steps:
        raise Undecided(Message("both sides of {0} are the same", claim))
    return chained(_distinct(_bracketed(steps, claim, scope), scope), scope, claim)


def _shorten(above: list[Step], below: list[Step], claim: Relation) -> None:
    """Stop where the two sides first meet, and leave out a name that is only taken apart again."""
    lines = [claim.right, *[step.after for step in below]]
    for at, line in enumerate([claim.left, *[step.after for step in above]]):
        if line in lines and claim.head == "=":
            del above[at:], below[lines.index(line) :]
            return
    for steps in (above, below):
        if steps and steps[-1].rule in ("recognize", "algebra") and len(steps) > 1:
            steps.pop()


def _bracketed(steps: list[Step], claim: Relation, scope: Scope) -> list[Step]:
    """The steps, from and to the sides exactly as the claim brackets them."""
    if steps[0].before != claim.left:
        start = structure.notation(equal(claim.left, steps[0].before), scope)
        steps[0] = replace(steps[0], fact=linked(scope, start, steps[0].fact))
    if steps[-1].after != claim.right:
        end = structure.notation(equal(steps[-1].after, claim.right), scope)
        steps[-1] = replace(steps[-1], fact=linked(scope, steps[-1].fact, end))
    return steps


def _as_integral(claim: Relation, scope: Scope) -> Proof | None:
    """P(a ≤ x ≤ b) = ∫ p(x) dx needs no formula for the density."""
    for one, other in (claim.args, claim.args[::-1]):
        if isinstance(one, Density) and Takes not in one.args[0].kinds and Density in other.kinds:
            with suppress(Refusal, Undecided):
                step = as_integral(one, scope)
                if step.after != other:
                    same = supports.formula(equal(step.after, other), scope)
                    step = replace(step, fact=linked(scope, step.fact, same))
                return chained([step] if one is claim.left else backwards([step]), scope, claim)
    return None
