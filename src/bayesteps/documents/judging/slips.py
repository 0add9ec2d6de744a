"""What to say of a step that failed its trials. Most often the page has left something unsaid."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.documents.context.bearing import Context
from bayesteps.documents.context.spelling import families, is_abstract, key, names, parsed, symbols
from bayesteps.documents.evidence import rounding
from bayesteps.documents.evidence.mending import Mend, mend, mentioned
from bayesteps.documents.evidence.weighing import Evidence, sides, weighed
from bayesteps.documents.findings import Status
from bayesteps.documents.judging.allowances import any_empties, dropped
from bayesteps.documents.judging.attempts import Attempt
from bayesteps.documents.judging.complaints import complaint, near_miss, values
from bayesteps.documents.judging.excuses import AFRESH, excuse, sentence, special_case
from bayesteps.documents.judging.roles import factorizes
from bayesteps.documents.judging.steps import Step, Verdict
from bayesteps.terms import Density, Term
from bayesteps.terms.names import spelling

SHORT, LONG = 5, 18  # tokens
MOST_MENDED = 3  # versions of one step
# Books disagree on what these count, or on what their parameters are.
_DISPUTED = ("Geometric", "NegBinomial", "Laplace", "Weibull", "Pareto")
_CONSTANTS = re.compile(r"(?:C|Z|const\w*)(?:_.*|'*)$")


class Failure:
    """A step is wrong only if nothing that the page may mean by it could make it right."""

    def __init__(self, step: Step, failed: list[Attempt], context: Context) -> None:
        self.step, self.failed, self.context = step, failed, context
        head = step.earlier[0] if step.earlier else ""
        unused = {id(a): context.passed_over(step.text, a.used, head) for a in failed}
        # A version with a name that was not written out fails whatever else is assumed.
        ranked = sorted(
            failed, key=lambda a: (_distance(a.evidence), len(unused[id(a)]), -len(a.used))
        )
        self.versions = [*dict.fromkeys(a.evidence for a in (failed[0], *ranked))]
        self.unused = unused[id(ranked[0])]  # what the page says, and was not taken in
        nearest = [e for e in self.versions if _distance(e) == _distance(ranked[0].evidence)]
        self.guess = next((e.guess for e in nearest if e.guess), "")
        evidence = ranked[0].evidence
        assert evidence.claim is not None
        self.evidence, self.claim = evidence, evidence.claim
        self.left, self.right = sides(self.claim)
        self.odd = _odd(self.claim, evidence)
        self.lawful = bool(Scope.of(evidence.assumptions).assumptions.laws)
        self.abstract = not self.lawful and all(Density in s.kinds for s in (self.left, self.right))

    def verdict(self) -> Verdict:
        step = self.step
        quoted = self.abstract and not self.odd and special_case(step)
        if quoted and not (self.edit and self.edit.kind in ("sign", "symbol")):
            return Verdict(Status.conditional, f"it holds only in a special case{quoted}")
        if doubt := self._doubt():
            edit = self.slight_edit() if step.implied and step.before == Status.proved else None
            return near_miss(edit) if edit else Verdict(Status.unchecked, doubt)
        found = self._reversed() or (
            self._with_edit(self.edit) if self.edit else self._without_edit()
        )
        return found or Verdict(Status.unchecked, self._lack())

    def slight_edit(self) -> Mend | None:
        """An edit of a sign or a number that mends it, where no symbol is new."""
        edits = filter(None, map(self._mend, [e for e in self.versions if not _distance(e)][:2]))
        return next((e for e in edits if e.kind != "condition" and _is_slight(e)), None)

    def sign_edit(self) -> Mend | None:
        """A change of sign that makes it an identity."""
        return None if _distance(self.evidence) else mend(self.evidence, ("sign",))

    def _doubt(self) -> str:
        """Why it may not have been meant to hold as it stands."""
        step = self.step
        if step.before in (Status.wrong, Status.suspect):
            return "it starts from a line that is in doubt"
        if step.implied and not step.earlier and not self._is_solved:
            return "it follows from a premise that could not be used"
        laws = [law.head for said in self.evidence.assumptions for law in said.find(terms.Law)]
        for family in filter(_DISPUTED.__contains__, laws):
            return f"books define the {family} law in more than one way"
        return "not read: the condition after it" if step.text != step.stated() else ""

    def _with_edit(self, edit: Mend) -> Verdict | None:
        step, odd = self.step, _listed(self.odd)
        need = dropped(edit.old, edit.new) if self.abstract else None
        if need is not None and not any_empties([need], self.claim):
            return Verdict(Status.conditional, f"it holds if {need}{sentence(step.prose)}")
        if self._is_new_example(edit):
            return None
        if not self._closed and edit.kind == "factor" and not _is_slight(edit):
            # What is added or struck out may be known to be 0 or 1, unless it is a density.
            plain = _changes_densities(edit) and terms.Optimum not in self.claim.kinds
            plain = plain and not (self.guess and _invents(edit, self.claim))
            if not plain and (self.unused or self.guess or terms.Optimum in self.claim.kinds):
                return None
            if not (plain and self.abstract) or _invents(edit, self.claim):
                return near_miss(edit)
        if self._is_solved or self.guess or not (self._closed or self._is_telling(edit)):
            argument = self.abstract and not self.guess and isinstance(edit.old, Density)
            related = self._worded or self.unused and not argument
            if edit.kind == "symbol" and related and not _is_slight(edit):
                return None
            unless = f", unless {self.unused[-1].place} explains it" if self.unused else ""
            return near_miss(edit, unless)
        if edit.kind == "symbol" and odd and not _is_slight(edit):
            return near_miss(edit, f", as {odd} is on one side only")
        if self.abstract and edit.kind == "condition" and (quoted := sentence(step.prose)):
            return Verdict(Status.conditional, f"it needs an independence{quoted}")
        return self._refuted(edit) or near_miss(edit)

    def _is_new_example(self, edit: Mend) -> bool:
        """Whether it gives a name another formula, or other numbers, on purpose."""
        step = self.step
        if not self._restated:
            return (
                not self._closed
                and not _is_slight(edit)
                and bool(excuse(step, edit.kind, deletions=False))
            )
        short = step.head == "symbol" and len(key(step.right)) < LONG and not _is_slight(edit)
        decimals = any("." in token[1:] for token in key(step.right))
        worked = len(symbols(step.right)) <= decimals and step.head != "density"
        return short and edit.kind != "sign" or worked or bool(sentence(step.around, AFRESH))

    def _without_edit(self) -> Verdict | None:
        step = self.step
        if self.guess or self._is_solved:
            return None
        if self._closed and self.abstract and (quoted := sentence(step.prose)):
            return Verdict(Status.conditional, f"it needs an independence{quoted}")
        if self._closed and self._needs_no_edit():
            return self._refuted(None)
        if self._closed and not step.lone and (example := self.evidence.counterexample()):
            words = complaint(None, example) + excuse(step, "")
            return Verdict(Status.suspect, words, self.evidence)
        if lost := self._lost():
            return Verdict(Status.suspect, f"{lost} is on one side only, and is not summed out")
        return None

    def _reversed(self) -> Verdict | None:
        """The verdict on an inequality of a chain whose opposite is a theorem."""
        claim = self.claim
        if self.step.lone or self.guess or claim.head not in ("≤", "≥"):
            return None
        turned = terms.Relation(terms.CONVERSE[claim.head], *claim.args)
        if weighed(turned, self.evidence.assumptions).proof and (
            example := self.evidence.counterexample()
        ):
            words = f"the inequality points the wrong way: {values(example)}"
            return Verdict(Status.wrong, words, self.evidence, turned)
        return None

    def _refuted(self, edit: Mend | None) -> Verdict | None:
        if not (example := self.evidence.counterexample()):
            return None
        why = excuse(self.step, edit.kind, _is_slight(edit)) if edit else excuse(self.step, "")
        corrected = edit and edit.claim
        if not why and self.step.lone and self._restated and self.step.head == "symbol":
            why = f"; it may give {parsed(self.step.left)} a new meaning"
        if not (why or edit) and any(terms.Space in c.kinds for c in self.evidence.conventions):
            why = "; its matrices may have a property that is said in words"
        if not why and self.step.lone and self.lawful and self.odd:
            why = f"; {_listed(self.odd)} may belong to another model"
        if why:
            words = f"it does not hold in general{why}"
            return Verdict(Status.suspect, words, self.evidence, corrected)
        return Verdict(Status.wrong, complaint(edit, example), self.evidence, corrected)

    def _lack(self) -> str:
        if self.guess:
            return f"not decided: {self.guess}"
        if self.unused:
            return f"it may rest on {self.unused[-1].place}, which could not be used"
        if self.odd:
            return f"no formula here says enough of {_listed(self.odd)}"
        return "it does not hold in general, and may rest on something that is said in words"

    @cached_property
    def edit(self) -> Mend | None:
        """One small edit that mends a version of the step, those with matching sides first."""
        ranked = sorted(self.versions, key=_distance)[:MOST_MENDED]
        return next(filter(None, map(self._mend, ranked)), None)

    def _mend(self, failed: Evidence) -> Mend | None:
        """Almost any edit mends an inequality or a short formula, so there few edits count."""
        claim, odd, size = failed.claim, _odd(failed.claim, failed), len(key(self.step.right))
        weak = self.step.sign.kind not in "=∝~" or self._restated and size < SHORT
        if isinstance(claim, terms.Proportional) and not claim.varying:
            weak = weak or Density not in claim.left.kinds  # it may be in any of its symbols
        if len(odd) > 2 or any(map(_CONSTANTS.match, odd)) or weak and size < SHORT:
            return None
        kinds = ("sign", "bracket") if weak else None
        kinds = ("symbol",) if self.step.lone and factorizes(self.step) else kinds
        return mend(failed, kinds, repeating=claim != self.versions[0].claim)

    @cached_property
    def _is_solved(self) -> bool:
        """Whether it may rearrange an equation, which may have other roots too."""
        return not self.step.earlier and any(a.way == "premises" for a in self.failed)

    @cached_property
    def _restated(self) -> bool:
        """Whether it gives a new formula for something, which may start a new example."""
        step, forms = self.step, self.context.forms(self.step.left, "=≡∝")
        if not forms or step.earlier or not step.head or self.lawful and step.head != "function":
            return False
        identity = self.abstract and step.head in ("density", "moment")
        return not identity and not isinstance(parsed(forms[0].right), terms.LawDensity)

    @cached_property
    def _worded(self) -> bool:
        """Words may be related in ways that only a reader knows, as "wet" and "dry" are."""
        return self.abstract and any(spelling(name) is None for name in mentioned(self.claim))

    @cached_property
    def _closed(self) -> bool:
        """Whether everything that could bear on it has been taken in."""
        step, both = self.step, (self.left, self.right)
        opaque = terms.Apply in terms.unfolded(self.claim, terms.Named).kinds
        if self.odd or self.unused or opaque or self._restated or self._worded:
            return False
        settled = self.lawful or step.head == "moment" and not step.earlier
        mixed = not settled and (Density in self.left.kinds) != (Density in self.right.kinds)
        if mixed and any(rounding.value(side, self.evidence.assumptions) is None for side in both):
            return False  # numbers may have been put in from a figure
        return step.sign.kind in "=∝~"

    def _needs_no_edit(self) -> bool:
        """A lone equation may be a condition or a new law, and densities may be special ones."""
        step, left = self.step, self.left
        if self.abstract and isinstance(left, terms.Divergence | terms.Entropy | terms.Information):
            return not any(isinstance(node, terms.Average) for node in self.right.walk())
        if self.abstract:
            return step.lone and step.head == "density" and terms.Over in self.right.kinds
        if step.lone and step.head == "density" and isinstance(left, Density):
            taken = {x.value for x in left.targets if isinstance(x, terms.Takes)}
            return taken.isdisjoint(self.right.symbols)
        return bool(
            not step.lone or step.head or Density in self.claim.kinds or not self.claim.symbols
        )

    def _is_telling(self, edit: Mend) -> bool:
        """Whether the edit marks a slip, even where the page says more than was understood."""
        if edit.kind in ("sign", "bracket"):
            return True
        if self._restated and len(key(self.step.right)) < LONG:
            return False
        mixed = (Density in self.left.kinds) != (Density in self.right.kinds) and not self.lawful
        if (mixed or edit.kind == "symbol" and self._worded) and not _is_slight(edit):
            return False
        changed = {*_visible(edit.old)} ^ {*_visible(edit.new)}
        letters = families(str(node.head) for node in changed if isinstance(node, terms.Variable))
        # What is added or dropped may be known to be 0 or 1, and one symbol to equal another.
        if any(isinstance(x, terms.Apply | terms.Binder) for x in changed - {edit.old, edit.new}):
            return False
        # What relates densities to each other can only excuse a change of conditions.
        free = edit.kind == "condition" or terms.Proportional in edit.claim.kinds
        relevant = [
            s for s in self.unused if free or not is_abstract(s.statement.rpartition("=")[2])
        ]
        return not any(letters & families(names(said.left)) for said in relevant)

    def _lost(self) -> str:
        """A variable whose density is on one side only. No independence makes up for that."""
        if not self.abstract or self._worded or self.step.sign.kind != "=":
            return ""
        valued = any(item.style == "equation" for item in self.claim.find(terms.Takes))
        if valued or not all(map(_is_of_densities, (self.left, self.right))):
            return ""
        ours, theirs = (
            {x for d in side.find(Density) for x in d.args[0].symbols} & side.symbols
            for side in (self.left, self.right)
        )
        lost = (ours - self.right.symbols) | (theirs - self.left.symbols)
        lost = sorted(str(x) for x in lost if spelling(x.name) and len(key(str(x))) == 1)
        kin = families(x.name for x in self.left.symbols & self.right.symbols)
        return lost[0] if len(lost) == len(self.odd) == 1 and families(lost) - kin else ""


def _listed(odd: frozenset[str]) -> str:
    return ", ".join(str(terms.Variable(name)) for name in sorted(odd))


def _is_of_densities(side: Term) -> bool:
    if isinstance(side, terms.Total | terms.Product | terms.Sum):
        return _is_of_densities(side.body)
    products = isinstance(side, terms.Times | terms.Over) and all(map(_is_of_densities, side.args))
    return products or isinstance(side, Density)


def _odd(claim: Term | None, failed: Evidence) -> frozenset[str]:
    """The symbols that are on one side only, and that nothing assumed speaks of."""
    assert claim is not None
    left, right = map(mentioned, sides(claim))
    stated = [a for a in failed.assumptions if a not in failed.conventions]
    about = [a for a in stated if core(a).head == "=" or Density in a.kinds and a.head != ">"]
    return (left ^ right).difference(*map(mentioned, about))


def _distance(failed: Evidence) -> int:
    """How much is on one side only: symbols, unknown functions, and distributions with no law."""
    assert failed.claim is not None
    whole = [terms.unfolded(side, terms.Named) for side in sides(failed.claim)]
    ours, theirs = ({node.function for node in side.find(terms.Apply)} for side in whole)
    stated = [a for a in failed.assumptions if Density in a.kinds and core(a).head != ">"]
    mixed = not stated and (Density in whole[0].kinds) != (Density in whole[1].kinds)
    return len(ours ^ theirs) + len(_odd(failed.claim, failed)) + 2 * mixed


def _visible(term: Term) -> Iterator[Term]:
    """The parts of a term, without those inside its definitions."""
    yield term
    for arg in term.args[:1] if isinstance(term, terms.Named) else term.args:
        yield from _visible(arg)


def _changes_densities(edit: Mend) -> bool:
    """Whether the factors that it adds or strikes out are densities, and others stay."""
    old, new = ({*chain(*terms.fraction_parts(part))} for part in (edit.old, edit.new))
    return all(map(_is_of_densities, old ^ new)) and all(
        Density in s.kinds for s in sides(edit.claim)
    )


def _invents(edit: Mend, claim: Term) -> bool:
    """Whether it brings in a density that the step has nowhere else."""
    added = {*terms.densities_in(edit.new)} - {*terms.densities_in(claim)}
    return bool(added) and edit.old in edit.new.walk()


def _is_slight(edit: Mend) -> bool:
    """Whether it changes a number or an index, and brings in no other symbol."""
    kinds = (terms.Variable, terms.Event, terms.Random)
    alike = len(edit.old.find(Density)) == len(edit.new.find(Density))
    return alike and {*edit.old.find(*kinds)} == {*edit.new.find(*kinds)}
