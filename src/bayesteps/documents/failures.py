"""What to say of a step that failed its trials. Most often the page has left something unsaid."""

import re
from collections.abc import Collection
from contextlib import suppress

from bayesteps import terms
from bayesteps.assumptions import Scope
from bayesteps.decision.verdicts import needs
from bayesteps.documents import rounding
from bayesteps.documents.context import Context, Said, families, key, parsed, tokens
from bayesteps.documents.evidence import Evidence, outside_densities, passes, sides, weigh, weighed
from bayesteps.documents.excuses import SPECIAL, excuse, sentence
from bayesteps.documents.findings import Status
from bayesteps.documents.mending import Mend, mend, mentioned
from bayesteps.documents.steps import Attempt, Step, Verdict, is_abstract
from bayesteps.errors import BayestepsError
from bayesteps.semantics import Counterexample
from bayesteps.terms import Density, Term
from bayesteps.terms.names import spelling

SHORT, LONG = 8, 24  # tokens
SMALLEST_ROUNDED = 10  # of whole numbers
_CONSTANTS = re.compile(r"(?:C|Z|const\w*)(?:_.*|'*)$")


def numerical(step: Step, failed: Evidence, computed: Collection[Term]) -> Verdict | None:
    """The verdict on a step between two numbers, where it may be a matter of rounding."""
    assert failed.claim is not None
    left, right = sides(failed.claim)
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
    if step.sign.kind == "≈" and gap <= abs(ours) / 20:
        return Verdict(Status.tested, f"right to within 5%: {shown}")
    near = gap < 2 * slack + rough if whole else gap <= 4 * slack + rough
    if near and gap <= abs(ours) / 10 or step.sign.kind == "≈":
        return Verdict(Status.loose, f"more than rounding: {shown}, and the right is {theirs:.6g}")
    return None


def independences(failed: Evidence) -> tuple[Term, ...]:
    """Independences that would make the step true, and would not empty its result."""
    assert failed.claim is not None
    if Density not in failed.claim.kinds or not isinstance(failed.claim, terms.Statement):
        return ()
    ours, theirs = (_beside_densities(side) for side in sides(failed.claim))
    if ours != theirs or not all(Density in side.kinds for side in sides(failed.claim)):
        return ()
    found: tuple[Term, ...] = ()
    with suppress(BayestepsError):
        found = needs(failed.claim, failed.assumptions)
    return () if _any_empties(found, failed.claim) else found


def _any_empties(needed: Collection[Term], claim: Term) -> bool:
    result = [node for node in sides(claim)[1].walk() if isinstance(node, Density)]
    cut = [node for need in needed for node in need.walk() if isinstance(node, terms.Independent)]
    return any(_empties(need, density) for need in cut for density in result)


def _dropped(found: Mend) -> Term | None:
    """The independence that excuses a condition which the edit adds or removes."""
    old, new = found.old, found.new
    if not (isinstance(old, Density) and isinstance(new, Density)) or old.targets != new.targets:
        return None
    fewer, more = sorted((old.given, new.given), key=len)
    if not set(fewer) < set(more):
        return None
    parts = old.targets, [item for item in more if item not in fewer], fewer
    return terms.Independent(old.head, *[terms.Group(*map(terms.subject, p)) for p in parts])


def _beside_densities(side: Term) -> set[Term]:
    """What a side has that no independence could bring in or take away."""
    nodes = outside_densities(terms.unfolded(side, terms.Named))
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
    """Between logarithms, ∝ is often written for "equal up to an added constant"."""
    assert failed.claim is not None
    lines = [*sides(failed.claim), *filter(None, map(parsed, step.earlier[:1]))]
    if step.sign.kind != "∝" or not any(map(_is_logarithm, lines)):
        return None
    if weigh(step.stated(right=rf"{step.right} + \text{{const}}", sign="="), []).holds:
        return Verdict(Status.tested, "holds if ∝ allows an added constant")
    return Verdict(Status.unchecked, "not decided: between logarithms, ∝ may drop terms")


def _is_logarithm(term: Term) -> bool:
    linear = isinstance(term, terms.Plus | terms.Minus | terms.Times | terms.Over | terms.Sum)
    return term.head == "log" or linear and any(map(_is_logarithm, term.args))


def _without(term: Term, parameters: Collection[str]) -> Term:
    """The term with those symbols left out of its conditions."""
    if isinstance(term, Density):
        return term.of(term.targets, [x for x in term.given if mentioned(x) - {*parameters}])
    return term.map(lambda arg: _without(arg, parameters))


def judged(step: Step, bare: Evidence, fullest: Attempt, context: Context) -> Verdict:
    """A step is wrong only if nothing that the page may mean by it could make it right.

    `bare` is its first failure, and `fullest` the one that takes in most of the page.
    """
    failed, claim = fullest.evidence, fullest.evidence.claim
    assert claim is not None
    left, right = sides(claim)
    about = [a for a in failed.assumptions if Density in a.kinds and a.head != ">"]
    odd = (mentioned(left) ^ mentioned(right)).difference(*map(mentioned, about))
    unused = context.passed_over(step.text, fullest.used)
    lawful = bool(Scope.of(failed.assumptions).assumptions.laws)
    abstract = not lawful and Density in left.kinds and Density in right.kinds
    if abstract and not odd and (quoted := sentence(step.prose, SPECIAL)):
        return Verdict(Status.conditional, f"it holds only in a special case{quoted}")
    if doubt := _doubt(step):
        return Verdict(Status.unchecked, doubt)

    if abstract and odd and (plain := _without(claim, odd)) != claim:
        above, below = sides(plain)
        if above != below and passes(plain, failed.assumptions):
            fixed = ", ".join(sorted(odd))
            return Verdict(Status.conditional, f"it holds if {fixed} is fixed, and may be left out")

    # A formula that differs from an earlier one for the same thing may be a new example.
    forms = [said for said in context.said if key(said.left) == key(step.left)]
    restated = bool(forms) and not step.earlier and bool(step.head)
    restated = restated and not isinstance(parsed(forms[-1].right), terms.LawDensity)
    restated = restated and not (abstract and step.head in ("density", "moment"))
    # Words may be related in ways that only a reader knows, as "wet" and "dry" are.
    worded = abstract and any(spelling(name) is None for name in mentioned(claim))
    opaque = terms.Apply in terms.unfolded(claim, terms.Named).kinds
    closed = not (odd or unused or opaque or restated or worded) and step.sign.kind in "=∝~"
    settled = step.head == "moment" and not step.earlier
    if not (lawful or settled) and (Density in left.kinds) != (Density in right.kinds):
        # Numbers may have been put in from a figure.
        closed = closed and None not in [
            rounding.value(s, failed.assumptions) for s in (left, right)
        ]
    found = _mend(step, bare, restated=False) if bare is not failed else None
    found = found or _mend(step, failed, restated)
    found = None if found and worded and found.kind == "symbol" else found
    if (
        found
        and abstract
        and (need := _dropped(found)) is not None
        and not _any_empties([need], claim)
    ):
        return Verdict(Status.conditional, f"it holds if {need}{sentence(step.prose)}")
    excused = found is not None and not (closed or _is_telling(found, unused))
    found = None if found and excused and found.kind == "symbol" else found
    if found and excused:
        unless = f", unless {unused[-1].place} explains it" if unused else ""
        return Verdict(Status.suspect, f"{found.old} may be {found.new}{unless}", None, found.claim)

    if found and found.kind == "symbol" and odd:
        words = f"{', '.join(sorted(odd))} is on one side only: {found.old} may be {found.new}"
        return Verdict(Status.suspect, words, None, found.claim)
    if (
        abstract
        and (found.kind == "condition" if found else closed)
        and (quoted := sentence(step.prose))
    ):
        return Verdict(Status.conditional, f"it needs an independence{quoted}")
    if (found or closed) and (example := failed.counterexample()):
        if found or _needs_no_mend(step, claim, abstract):
            why = excuse(step, failed, found.kind if found else "")
            if not why and step.lone and lawful and odd:
                why = f"; {', '.join(sorted(odd))} may belong to another model"
            if why:
                words = f"it does not hold in general{why}"
                return Verdict(Status.suspect, words, failed, found and found.claim)
            return Verdict(Status.wrong, _complaint(found, example), failed, found and found.claim)
        if not step.lone:
            words = _complaint(None, example) + excuse(step, failed, "")
            return Verdict(Status.suspect, words, failed)
    turned = None if step.lone else _turned(failed)
    if turned is not None and (example := failed.counterexample()):
        words = f"the inequality points the wrong way: {_values(example)}"
        return Verdict(Status.wrong, words, failed, turned)
    if unused:
        return Verdict(
            Status.unchecked, f"it may rest on {unused[-1].place}, which could not be used"
        )
    lack = f" of {', '.join(sorted(odd))}" if odd else ""
    return Verdict(Status.unchecked, f"it needs something{lack} that no formula here states")


def _turned(failed: Evidence) -> Term | None:
    """The opposite inequality, if that is a theorem."""
    claim = failed.claim
    if not isinstance(claim, terms.Relation) or claim.head not in "≤≥":
        return None
    turned = terms.Relation(terms.CONVERSE[claim.head], *claim.args)
    return turned if weighed(turned, failed.assumptions).proof else None


def _mend(step: Step, failed: Evidence, restated: bool) -> Mend | None:
    """Almost any edit mends an inequality or a short formula, so there few edits count."""
    assert failed.claim is not None
    left, right = map(mentioned, sides(failed.claim))
    odd = (left ^ right).difference(*map(mentioned, failed.assumptions))
    size = len(tokens(step.right))
    weak = step.sign.kind not in "=∝~" or restated and size < LONG
    if isinstance(failed.claim, terms.Proportional) and not failed.claim.varying:
        weak = weak or Density not in failed.claim.left.kinds  # it may be in any of its symbols
    if len(odd) > 2 or any(map(_CONSTANTS.match, odd)) or weak and size < SHORT:
        return None
    found = mend(failed, ("sign", "bracket") if weak else None)
    if found is None or all(Density in side.kinds for side in sides(found.claim)):
        return found
    # A symbol that is still on one side only may have been given a value in the prose.
    left, right = map(mentioned, sides(found.claim))
    about = [a for a in failed.assumptions if Density in a.kinds and a.head != ">"]
    return None if (left ^ right).difference(*map(mentioned, about)) else found


def _needs_no_mend(step: Step, claim: Term, abstract: bool) -> bool:
    """A lone equation may be a condition or a new law, and densities may be special ones."""
    left, right = sides(claim)
    if abstract:
        return step.lone and step.head == "density" and terms.Over in right.kinds
    if step.lone and step.head == "density":
        return (
            not isinstance(left, Density)
            or not {x.args[1] for x in left.targets if isinstance(x, terms.Takes)} & right.symbols
        )
    return bool(not step.lone or step.head or Density in claim.kinds or not claim.symbols)


def _doubt(step: Step) -> str:
    """Why a step that fails may not have been meant to hold as it stands."""
    if step.before in (Status.wrong, Status.suspect):
        return "it starts from a line that is in doubt"
    if step.implied and not step.earlier:
        return "it follows from a premise that could not be used"
    if step.text != step.stated():
        return "not read: the condition after it"
    return ""


def _is_telling(found: Mend, unused: list[Said]) -> bool:
    """Whether the edit marks a slip, even where the page says more than was understood."""
    if found.kind in ("sign", "bracket"):
        return True
    old, new = ({node for _, node in terms.places(term)} for term in (found.old, found.new))
    changed = old ^ new
    letters = families(str(node.head) for node in changed if isinstance(node, terms.Variable))
    # What is added or dropped may be known to be 0 or 1, and one symbol to equal another.
    if any(
        isinstance(node, terms.Apply | terms.Binder) for node in changed - {found.old, found.new}
    ):
        return False
    # What relates densities to each other can only excuse a change of conditions.
    relevant = [
        s
        for s in unused
        if found.kind == "condition"
        or terms.Proportional in found.claim.kinds
        or not is_abstract(s.statement.rpartition("=")[2])
    ]
    return not any(letters & families(said.subjects) for said in relevant)


def _complaint(found: Mend | None, example: Counterexample) -> str:
    if found is None:
        return f"the two sides differ: {_values(example)}"
    vague = not found.old.args and not isinstance(found.within, terms.Statement)
    return f"{found.old} should be {found.new}{f' in {found.within}' * vague}: {_values(example)}"


def _values(example: Counterexample) -> str:
    point = ", ".join(f"{symbol} = {value}" for symbol, value in example.at)
    tables = [
        f"{table.distribution}({', '.join(map(str, table.variables))}) is "
        + ", ".join(f"{mass} at ({', '.join(map(str, values))})" for values, mass in table.rows)
        for table in example.tables
    ]
    where = "".join(f"where {table}, " for table in tables) + (f"at {point}, " if point else "")
    about = "" if example.exact else "about "
    values = f"the left side is {about}{example.left} and the right side is {about}{example.right}"
    remarks = "".join(f"; {remark}" for remark in example.remarks)
    return f"{where}{values}{remarks}"
