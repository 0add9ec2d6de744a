"""Reading a page from top to bottom, and giving each relation in a display its status."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bayesteps import terms
from bayesteps.documents import excuses, failures, records, roles, rounding, suspicion
from bayesteps.documents.chains import Chain, chains
from bayesteps.documents.context import Context, Said, key, names, parsed
from bayesteps.documents.evidence import other_reading
from bayesteps.documents.findings import Finding, Status
from bayesteps.documents.markup import Mark
from bayesteps.documents.pages import Formula, Page
from bayesteps.documents.solving import follows
from bayesteps.documents.steps import Attempt, Step, Verdict, attempts, is_abstract
from bayesteps.documents.tables import entries
from bayesteps.errors import BayestepsError
from bayesteps.export import outcome_blocks
from bayesteps.outcome import Outcome
from bayesteps.terms import Term
from bayesteps.terms.printing import latex

LOOKAHEAD = 2  # displays, for a symbol that is defined just after its use
_SOLVING = re.compile(r"\bsolv|\bset(?:ting)?\b.{0,60}(?:zero|0)|condition|constraint", re.I)


def findings(page: Page, proofs: bool = False) -> list[Finding]:
    """One for each relation in each display. With `proofs`, each carries its evidence."""
    return list(_Reading(page, proofs).findings())


class _Reading:
    def __init__(self, page: Page, proofs: bool) -> None:
        self.page, self.proofs, self.context = page, proofs, Context()
        self.chains = {f.at: chains(f.text) for f in page.items if isinstance(f, Formula)}
        self.lines: list[str] = []  # the sides of the last chain
        self.before = Status.proved  # the status of its last step
        self.ignoring = False
        self.equation: Step | None = None  # the last one that was being solved
        self.computed: set[Term] = set()  # decimals that were rounded

    def findings(self) -> Iterator[Finding]:
        for at, item in enumerate(self.page.items):
            if isinstance(item, Mark):
                self._mark(item)
            elif not item.display:
                for steps in self._complete_chains(item):
                    with suppress(Exception):  # an inline formula never fails the run
                        records.mention(steps, self.context)
            else:
                with suppress(Exception):  # a display reports its own faults, in its turn
                    self._look_ahead(at)
                for chain in self.chains[item.at]:
                    yield from self._chain(chain, item)
                self.ignoring = False

    def _place(self, at: int) -> str:
        cell, line = self.page.place(at)
        return f"cell {cell}, line {line}" if cell else f"line {line}"

    def _mark(self, mark: Mark) -> None:
        place = self._place(mark.at)
        if mark.kind == "heading":
            self.context.heading(mark.level + 1)
            self.lines, self.equation, self.computed = [], None, set()
        elif mark.kind == "table":
            for left, right in entries(mark.text):
                for kind, form in (("model", ""), ("equation", right)):
                    self.context.add(Said(kind, f"{left} = {right}", left, form, place))
        elif mark.kind == "ignore":
            self.ignoring = True
        elif mark.kind == "assume":
            self.context.add(Said("asked", mark.text, mark.text, "", place))

    def _steps(self, chain: Chain, formula: Formula, lines: list[str]) -> Iterator[Step]:
        """`lines` are the sides that come before the chain's second."""
        prose = f"{formula.before} {chain.remarks}. {formula.after.partition(chr(10) * 2)[0]}"
        common = {"lone": len(lines) + len(chain.signs) == 2, "last": chain.sides[-1].text}
        common |= {"prose": prose, "lead": formula.before[-80:], "implied": chain.follows}
        common |= {"around": f"{excuses.surrounding(formula)}\n\n{chain.remarks}"}
        for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
            place = self._place(self.page.expansion.start(formula.at + sign.at))
            yield Step(
                lines[-1], sign, side.text, (*chain.ranges,), (*lines[:-1],), place, **common
            )
            lines = [*lines, side.text]

    def _complete_chains(self, formula: Formula) -> Iterator[list[Step]]:
        for chain in self.chains[formula.at]:
            if chain.signs and all(side.text for side in chain.sides):
                yield list(self._steps(chain, formula, [chain.sides[0].text]))

    def _look_ahead(self, at: int) -> None:
        displays, here = 0, self.page.items[at]
        assert isinstance(here, Formula)
        defined = {key(steps[0].left) for steps in self._complete_chains(here)}
        for item in self.page.items[at + 1 : at + 30]:
            if isinstance(item, Mark) or displays == LOOKAHEAD:
                return
            displays += item.display
            for step, *_ in self._complete_chains(item):
                plain = step.head == "symbol" and step.sign.kind in "=≔" and names(step.right)
                known = [said for said in self.context.forms(step.left) if not said.expired]
                if plain and not known and key(step.left) not in defined:
                    records.assume(step, self.context, inline=True)

    def _chain(self, chain: Chain, formula: Formula) -> Iterator[Finding]:
        goes_on = not chain.sides[0].text
        lines = (self.lines or [""]) if goes_on else [chain.sides[0].text]
        self.before = self.before if goes_on else Status.proved
        steps = list(self._steps(chain, formula, lines))
        self.lines, statuses = [*lines, *[step.right for step in steps]], []
        for step, left, right in zip(steps, chain.sides, chain.sides[1:], strict=False):
            verdict = self._guarded(replace(step, before=self.before))
            self.before = verdict.status
            statuses.append(verdict.status)
            start = left.start if left.text else step.sign.at
            end = max(right.end, step.sign.at + len(step.sign.text))
            typed = self.page.typed(formula.at + start, formula.at + end)
            cell, line = self.page.place(self.page.expansion.start(formula.at + step.sign.at))
            finding = Finding(
                self.page.path.as_posix(), line, verdict.status, typed, verdict.message, cell
            )
            yield self._with_evidence(
                replace(finding, expanded=step.stated(sign=step.sign.text)), verdict
            )
        if steps:
            with suppress(Exception):  # the step has reported it
                records.conclude(lines[0], steps, statuses, self.context)

    def _with_evidence(self, finding: Finding, verdict: Verdict) -> Finding:
        if verdict.correction is not None:
            finding = replace(finding, correction=latex(verdict.correction))
        if not self.proofs or (found := verdict.evidence) is None or found.claim is None:
            return finding
        example = found.counterexample() if found.kind == "failed" else None
        outcome = Outcome(found.claim, found.assumptions, found.proof, (), example)
        return replace(finding, evidence=outcome_blocks(outcome) if found.proof or example else ())

    def _guarded(self, step: Step) -> Verdict:
        """A step that goes wrong inside the engine costs only itself."""
        if self.ignoring:
            return Verdict(Status.unchecked, "ignored, as a comment asks")
        if not step.left or not step.right:
            return Verdict(Status.unchecked, "not read: one side is missing")
        try:
            verdict, term = self._verdict(step), parsed(step.text)
            number = parsed(step.right)
            if (
                verdict.status != Status.assumed
                and number is not None
                and rounding.last_place(number)
            ):
                self.computed.add(number)
            if term is not None and verdict.status in (Status.unchecked, Status.assumed):
                for mark in suspicion.marks(term):
                    return Verdict(Status.suspect, mark)
        except BayestepsError as error:
            return Verdict(Status.unchecked, f"not decided: {error}")
        except Exception as error:
            return Verdict(Status.unchecked, f"bayesteps failed on this step, with {error!r}")
        return verdict

    def _verdict(self, step: Step) -> Verdict:
        solves = self.equation and not step.earlier and step.sign.kind == "="
        found = follows(self.equation, step) if self.equation and solves else None
        if self.equation and found and (found.holds or "0" not in (step.left, step.right)):
            place, self.equation = self.equation.place, step
            if step.head:
                records.assume(step, self.context)
            if not found.holds:
                return Verdict(Status.suspect, f"its solution is not that of {place}")
            status = Status.proved if found.proof else Status.tested
            return Verdict(status, f"it has the same solution as {place}", found)
        if what := roles.definition(step, self.context):
            return self._assumed(step, what)
        made = attempts(step, self.context)
        failed = [a for a in made if a.evidence.kind == "failed" and not a.detour]
        if made[-1].evidence.holds:
            # A line that its two neighbours agree without is the one to blame.
            blamed = made[-1].detour and failed and step.before == Status.unchecked
            if blamed and (verdict := self._failure(step, failed)).status == Status.wrong:
                return verdict
            return _shown(made[-1])
        if roles.is_disowned(step):
            return Verdict(Status.unchecked, "the text presents it as false")
        if what := roles.stipulation(step, self.context, made):
            return self._assumed(
                step.to_end() if what == "a stated number" and roles.is_number(step.last) else step,
                what,
            )
        if step.sign.kind == "=" and roles.is_condition(step, made):
            self.equation = step
            self.context.add(Said("unread", step.text, step.text, "", step.place))
            if step.right == "1":
                self.context.add(Said("equation", step.text, step.left, "1", step.place))
            return Verdict(Status.assumed, "a condition on its symbols, and not an identity")
        if failed:
            return self._failure(step, failed)
        best = min((a.evidence for a in made if not a.detour), key=lambda e: e.kind == "unread")
        if best.kind == "unread" and "appears twice" in best.note:
            return Verdict(Status.suspect, best.note)
        start = "not read" if best.kind == "unread" else "not decided"
        return Verdict(Status.unchecked, f"{start}: {best.note}")

    def _assumed(self, step: Step, what: str) -> Verdict:
        usable = records.assume(step, self.context)
        return Verdict(Status.assumed, what if usable else f"{what}, which could not be read")

    def _failure(self, step: Step, failed: list[Attempt]) -> Verdict:
        def fullness(attempt: Attempt) -> tuple[int, int]:
            return -len(self.context.passed_over(step.text, attempt.used)), len(attempt.used)

        for attempt in sorted(failed, key=lambda a: (_has_densities(a), -len(a.used))):
            if rounded := failures.numerical(step, attempt.evidence, self.computed):
                return rounded
        if step.sign.kind == "≈":
            return Verdict(Status.unchecked, "out of scope: an approximation")
        fullest = max(failed, key=fullness)
        for tried in dict.fromkeys([failed[0].evidence, fullest.evidence]):
            if other := other_reading(tried):
                return Verdict(Status.tested, other.note)
        if logarithmic := failures.logarithmic(step, fullest.evidence):
            return logarithmic
        if failures.is_kernel(step, fullest.evidence):
            return Verdict(Status.loose, "the sides are proportional and not equal: write ∝")
        direct = [a for a in failed if all(s.kind in ("definition", "asked") for s in a.used)]
        restated = [a for a in failed if [key(s.left) for s in a.used] == [key(step.left)]]
        repairs = (failures.independences(a.evidence) for a in direct[-1:] + restated[:1])
        if needed := next(filter(None, repairs), ()):
            for need in map(latex, needed):
                self.context.add(Said("model", need, need, "", step.place))
            said = " and ".join(map(str, needed)) + excuses.sentence(step.prose)
            return Verdict(Status.conditional, f"it holds if {said}")
        if not step.earlier and not step.head and self._is_solving(step):
            self.equation = step
            return Verdict(Status.unchecked, "an equation to be solved, and not an identity")
        return failures.judged(step, failed[0].evidence, fullest, self.context)

    def _is_solving(self, step: Step) -> bool:
        if is_abstract(step.text) or not names(step.text) or "∂" in key(step.left):
            return False
        told = step.implied or self.equation is not None or _SOLVING.search(step.prose)
        return bool(told) or roles.is_number(step.left) or roles.is_number(step.right)


def _has_densities(attempt: Attempt) -> bool:
    claim = attempt.evidence.claim
    return claim is not None and terms.Density in claim.kinds


def _shown(attempt: Attempt) -> Verdict:
    found = attempt.evidence
    reasons = [str(step.reason) for step in found.proof.steps] if found.proof else [found.note]
    message = "; ".join(list(dict.fromkeys(reasons))[:4]) or "the two sides are the same"
    given = [*dict.fromkeys(said.place for said in attempt.used), *map(str, found.conventions)]
    message += ", from an earlier line of the chain" * attempt.detour
    message += f"; {found.reading}" if found.reading else ""
    message += f" (given {', '.join(given)})" if given else ""
    general = found.proof and not any(terms.Space in c.kinds for c in found.conventions)
    return Verdict(Status.proved if general else Status.tested, message, found)
