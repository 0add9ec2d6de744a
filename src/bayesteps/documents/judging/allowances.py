"""Ways in which a step that fails as it stands is right as meant, or is right on a condition."""

from collections.abc import Collection
from contextlib import suppress

from bayesteps import terms
from bayesteps.decision.verdicts import needs
from bayesteps.documents.context.spelling import families, is_number, key, parsed
from bayesteps.documents.evidence import conventions, rounding
from bayesteps.documents.evidence.interpretation import weigh
from bayesteps.documents.evidence.mending import mentioned
from bayesteps.documents.evidence.weighing import Evidence, passes, sides, weighed
from bayesteps.documents.findings import Status
from bayesteps.documents.judging.steps import Step, Verdict
from bayesteps.errors import BayestepsError
from bayesteps.terms import Density, Term

SMALLEST_ROUNDED = 10  # of whole numbers
CLOSE, ROUGH = 0.001, 0.05  # the share by which ≈ may be off, before a decimal and otherwise


def numerical(step: Step, failed: Evidence, computed: Collection[Term]) -> Verdict | None:
    """The verdict on a step between two numbers, where it may be a matter of rounding."""
    assert failed.claim is not None
    left, right = sides(failed.claim)
    if isinstance(right, terms.Matrix):
        rounded = rounding.rounds_to(left, right)
        return Verdict(Status.tested, "each entry is right after rounding") if rounded else None
    slack = rounding.slack(right, computed)
    slack += rounding.slack(left, computed) if left in computed or not slack or left.args else 0
    rough = rounding.slack(left, rounding.long_decimals(left)) if left.args else 0
    whole = isinstance(right, terms.Number) and right.value >= SMALLEST_ROUNDED
    whole = whole and not rounding.last_place(right)
    if right == terms.ONE and left.args:  # rounded shares need not add up to one
        rough = rounding.slack(left, rounding.long_decimals(left, places=2))
    if step.sign.kind not in "=≈" or not (slack or whole or rough) and step.sign.kind == "=":
        return None
    ours, theirs = (rounding.value(side, failed.assumptions) for side in (left, right))
    if ours is None or theirs is None:
        return None
    slack += 0.5 * whole
    if "%" in key(step.right) and "100" in key(step.left) and abs(ours) > 50 * abs(theirs):
        theirs, slack = 100 * theirs, 100 * slack  # as in 0.2 × 100 = 20%
    gap, shown = abs(ours - theirs), f"the left side is {ours:.6g}"
    if gap <= slack * (1 + 1e-9):
        return Verdict(Status.tested, f"right after rounding: {shown}")
    if step.sign.kind == "≈" and gap <= abs(ours) * (
        CLOSE if rounding.last_place(right) else ROUGH
    ):
        return Verdict(Status.tested, f"about right: {shown}")
    near = gap < 2 * slack + rough if whole else gap <= 4 * slack + rough
    # Far from an earlier example's value, ≈ most often speaks of another case.
    about = step.sign.kind == "≈" and (is_number(step.left) or gap <= abs(ours) / 2)
    if near and gap <= abs(ours) / 10 or about:
        return Verdict(Status.loose, f"more than rounding: {shown}, and the right is {theirs:.6g}")
    return None


def other_base(step: Step, failed: Evidence) -> Verdict | None:
    """The verdict on a number that is right after rounding, under another convention."""
    assert failed.claim is not None
    for meaning, (claim, *given) in conventions.rival_readings((failed.claim, *failed.assumptions)):
        found = numerical(step, Evidence("failed", claim, (*given,)), ())
        if found and found.status == Status.tested:
            return Verdict(Status.tested, f"holds if {meaning}")
    return None


def independences(failed: Evidence) -> tuple[Term, ...]:
    """Independences that would make the step true, and would not empty its result."""
    assert failed.claim is not None
    if Density not in failed.claim.kinds or not isinstance(failed.claim, terms.Statement):
        return ()
    ours, theirs = (_beside_densities(side) for side in sides(failed.claim))
    if ours != theirs or not all(Density in side.kinds for side in sides(failed.claim)):
        return ()
    above, below = ({*map(str.lower, mentioned(side))} for side in sides(failed.claim))
    if above - below and below - above:
        return ()  # to swap one condition for another, both would have to be idle
    changes = _dropped_conditions(failed.claim)
    found = tuple(dict.fromkeys(changes.values()))
    left, right = sides(failed.claim)
    with suppress(BayestepsError):
        plain = changes and _with(left, dict(changes.keys())) == right
        if not plain and not (found and weighed(failed.claim, failed.assumptions + found).holds):
            found = ()
            found = needs(failed.claim, failed.assumptions)
    return () if any_empties(found, failed.claim) else found


def _dropped_conditions(claim: Term) -> dict[tuple[Term, Term], Term]:
    """Densities of the two sides that differ only in their conditions, and what that needs."""
    ours, theirs = (terms.densities_in(side) for side in sides(claim))
    if len(ours) != len(theirs):
        return {}
    changed = [(old, new) for old in ours if old not in theirs for new in theirs if new not in ours]
    return {pair: need for pair in changed if (need := dropped(*pair)) is not None}


def _with(term: Term, changes: dict[Term, Term]) -> Term:
    return changes[term] if term in changes else term.map(lambda arg: _with(arg, changes))


def dropped(old: Term, new: Term) -> Term | None:
    """The independence by which two densities that differ in their conditions are equal."""
    if not (isinstance(old, Density) and isinstance(new, Density)) or old.targets != new.targets:
        return None
    fewer, more = sorted((old.given, new.given), key=len)
    if not set(fewer) < set(more):
        return None
    parts = old.targets, [item for item in more if item not in fewer], fewer
    return terms.Independent(old.head, *[terms.Group(*map(terms.subject, p)) for p in parts])


def is_balanced(failed: Evidence) -> bool:
    """Whether both sides are about the same symbols."""
    assert failed.claim is not None
    left, right = sides(failed.claim)
    return families(mentioned(left)) == families(mentioned(right))


def any_empties(needed: Collection[Term], claim: Term) -> bool:
    result = [node for node in sides(claim)[1].walk() if isinstance(node, Density)]
    cut = [node for need in needed for node in need.walk() if isinstance(node, terms.Independent)]
    return any(_empties(need, density) for need in cut for density in result)


def _beside_densities(side: Term) -> set[Term]:
    """What a side has that no independence could bring in or take away."""
    nodes = conventions.outside_densities(terms.unfolded(side, terms.Named))
    kinds = (terms.Apply, terms.LawDensity, terms.Entropy, terms.Divergence)
    return {node for node in nodes if isinstance(node, kinds) or rounding.last_place(node)}


def _empties(need: terms.Independent, density: Density) -> bool:
    """Whether the density shows just the dependence that the independence denies."""
    targets, given = ({*map(terms.subject, group.args)} for group in density.args)
    return any(
        targets <= {*map(terms.subject, one)}
        and not given.isdisjoint(map(terms.subject, other))
        and given - {*map(terms.subject, other)} == {*map(terms.subject, need.given)}
        for one, other in ((need.left, need.right), (need.right, need.left))
    )


def is_kernel(step: Step, failed: Evidence) -> bool:
    """Whether a density is equated with its kernel, which has no constant factor."""
    assert failed.claim is not None
    left, right = sides(failed.claim)
    above, below = terms.fraction_parts(right)
    if left.head == "log" and left.args and Density not in right.kinds:
        above, below = right.args if isinstance(right, terms.Plus) else (right,), ()
        left, right = left.args[0], terms.EULER**right
    if step.sign.kind != "=" or not isinstance(left, Density) or not left.args[0].symbols:
        return False
    if any(factor.symbols.isdisjoint(left.args[0].symbols) for factor in (*above, *below)):
        return False
    return bool(passes(terms.Proportional(left, right, terms.Group()), failed.assumptions))


def logarithmic(step: Step, failed: Evidence) -> Verdict | None:
    """Between logarithms, ∝ and even = are often written for "equal up to an added constant"."""
    assert failed.claim is not None
    lines = [*sides(failed.claim), *filter(None, map(parsed, step.earlier[:1]))]
    if step.sign.kind not in "=∝" or not any(map(_is_logarithm, lines)):
        return None
    if step.sign.kind == "=":
        return _without_constant(step, failed)
    if weigh(step.stated(right=rf"{step.right} + \text{{const}}", sign="="), []).holds:
        return Verdict(Status.tested, "holds if ∝ allows an added constant")
    return Verdict(Status.unchecked, "not decided: between logarithms, ∝ may drop terms")


def _without_constant(step: Step, failed: Evidence) -> Verdict | None:
    """The verdict on a log-likelihood that keeps only the terms in its argument."""
    assert failed.claim is not None
    head = parsed((*step.earlier, step.left)[0])
    calls = head.find(terms.Apply) if head is not None else []
    left, right = sides(failed.claim)
    arguments = [
        x for call in calls[:1] for x in call.args[1].args if isinstance(x, terms.Variable)
    ]
    parts = right.args if isinstance(right, terms.Plus) else (right,)
    if not arguments or any(part.symbols.isdisjoint(arguments) for part in parts):
        return None
    slopes = (terms.equal(*[terms.Derivative(x, x, s) for s in (left, right)]) for x in arguments)
    if all(passes(slope, failed.assumptions) for slope in slopes):
        return Verdict(Status.loose, "the sides differ by a constant: write + const")
    return None


def _is_logarithm(term: Term) -> bool:
    linear = isinstance(term, terms.Plus | terms.Minus | terms.Times | terms.Over | terms.Sum)
    return term.head == "log" or linear and any(map(_is_logarithm, term.args))


def other_reading(failed: Evidence) -> Verdict | None:
    """The verdict on a step that holds under another convention."""
    assert failed.claim is not None
    for meaning, (claim, *given) in conventions.rival_readings((failed.claim, *failed.assumptions)):
        if passes(claim, (*given,)):
            return Verdict(Status.tested, f"holds if {meaning}")
    symmetric = conventions.covariances(failed.claim, failed.assumptions)
    if symmetric and passes(failed.claim, failed.assumptions + symmetric):
        return Verdict(Status.tested, f"holds if {', '.join(map(str, symmetric))}")
    return None


def fixed_parameters(failed: Evidence) -> Verdict | None:
    """The verdict on a step that holds if what one side conditions on is left out."""
    claim = failed.claim
    assert claim is not None
    left, right = sides(claim)
    odd = mentioned(left) ^ mentioned(right)
    if (
        not (Density in left.kinds and Density in right.kinds)
        or (plain := _without(claim, odd)) == claim
    ):
        return None
    above, below = sides(plain)
    if above == below or not passes(plain, failed.assumptions):
        return None
    fixed = ", ".join(sorted(map(str, claim.symbols - plain.symbols)) or sorted(odd))
    return Verdict(Status.conditional, f"it holds if {fixed} is fixed, and may be left out")


def _without(term: Term, parameters: Collection[str]) -> Term:
    """The term with those symbols left out of its conditions."""
    if isinstance(term, Density):
        return term.of(term.targets, [x for x in term.given if mentioned(x) - {*parameters}])
    return term.map(lambda arg: _without(arg, parameters))
