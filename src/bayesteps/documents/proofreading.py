"""Reading a page from top to bottom, and giving each relation in a display its status."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from bayesteps.documents.context.bearing import Context
from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import key, kind_of, parsed, symbols, tidied
from bayesteps.documents.evidence import rounding
from bayesteps.documents.findings import Finding, Status
from bayesteps.documents.judging import excuses, records, suspicion, verdicts
from bayesteps.documents.judging.steps import Step, Verdict
from bayesteps.documents.sources.chains import Chain, chains
from bayesteps.documents.sources.markup import Mark
from bayesteps.documents.sources.pages import Formula, Page
from bayesteps.documents.sources.tables import entries
from bayesteps.errors import BayestepsError
from bayesteps.export import outcome_blocks
from bayesteps.outcome import Outcome
from bayesteps.terms.printing import latex

LOOKAHEAD = 60  # formulas, for a symbol that is defined after its use
LONGEST_STEP = 3_000  # characters
_REMARK = re.compile(r"\\(?:text\w*|mbox|parbox(?:\[\w\])?\{[^{}]*\})\s*\{([^{}]*)")
_GLOSS = re.compile(r"(?:\b(?:where|with|here)\b|ここで|ただし|其中)[^.。]*\Z", re.IGNORECASE)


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
        self.stated: dict[int, list[Said]] = {}  # by each formula, for those above it

    def findings(self) -> Iterator[Finding]:
        for at, item in enumerate(self.page.items):
            if isinstance(item, Mark):
                self._mark(item)
            elif not item.display:
                for steps in self._complete_chains(item):
                    with suppress(Exception):  # an inline formula never fails the run
                        for said in records.mentioned(steps):
                            self.context.add(said)
            else:
                with suppress(Exception):  # a display reports its own faults, in its turn
                    self._look_ahead(at)
                for chain in self.chains[item.at]:
                    yield from self._chain(chain, item)
                self.ignoring = False
                self.context.seen |= symbols(item.text) - {s.label for s in self.context.ahead}

    def _place(self, at: int) -> str:
        cell, line = self.page.place(at)
        return f"cell {cell}, line {line}" if cell else f"line {line}"

    def _mark(self, mark: Mark) -> None:
        place = self._place(mark.at)
        if mark.kind == "heading":
            self.context.heading(mark.level + 1)
            self.lines = []
        elif mark.kind == "item":
            self.context.item(mark.level + 1)
        elif mark.kind == "table":
            for left, right in entries(mark.text):
                self.context.add(Said("model", f"{left} = {right}", left, right, place))
        elif mark.kind == "ignore":
            self.ignoring = True
        elif mark.kind == "assume":
            self.context.add(Said("asked", mark.text, mark.text, "", place))

    def _steps(self, chain: Chain, formula: Formula, lines: list[str]) -> Iterator[Step]:
        """`lines` are the sides that come before the chain's second."""
        prose = "\n\n".join([formula.before, chain.remarks, formula.after.partition("\n\n")[0]])
        common = {"lone": len(lines) + len(chain.signs) == 2, "last": tidied(chain.sides[-1].text)}
        common |= {"prose": prose, "lead": formula.before[-80:], "implied": chain.follows}
        sentence, ends = excuses.surrounding(formula), [s.at for s in chain.signs[1:]] + [None]
        for sign, side, end in zip(chain.signs, chain.sides[1:], ends, strict=False):
            place = self._place(self.page.expansion.start(formula.at + sign.at))
            *earlier, left, right = lines = [*map(tidied, (*lines, side.text))]
            row = formula.text[: sign.at].rpartition("\\\\")[2] + formula.text[side.end : end]
            common["around"] = f"{sentence}\n\n{' '.join(_REMARK.findall(row))}"
            yield Step(left, sign, right, (*chain.ranges,), (*earlier,), place, **common)

    def _complete_chains(self, formula: Formula) -> Iterator[list[Step]]:
        for chain in self.chains[formula.at]:
            if chain.signs and all(side.text for side in chain.sides):
                yield list(self._steps(chain, formula, [chain.sides[0].text]))

    def _look_ahead(self, at: int) -> None:
        """Definitions in the rest of the section, and equations in the sentence that follows."""
        here, *below = takewhile(_is_no_heading, self.page.items[at : at + LOOKAHEAD])
        known = {key(said.left) for said in self._stated(here)}
        near = len([*takewhile(lambda item: isinstance(item, Mark) or not item.display, below)])
        self.context.ahead = [
            said
            for place, item in enumerate(below)
            for said in self._stated(item)
            if key(said.left) not in known
            if place < near or self._is_awaited(said, item, place == near)
        ]

    def _is_awaited(self, said: Said, item: Formula | Mark, next_display: bool) -> bool:
        """A later equation for a symbol that has long been in use is a result."""
        glossed = next_display and isinstance(item, Formula) and _GLOSS.search(item.before)
        new = said.label not in self.context.seen or bool(glossed)
        return new and said.kind == "definition" and kind_of(said.left) == "symbol"

    def _stated(self, item: Formula | Mark) -> list[Said]:
        if isinstance(item, Formula) and item.at not in self.stated:
            firsts = [steps[0] for steps in self._complete_chains(item)]
            named = [
                s for s in firsts if s.sign.kind in "=≔" and s.head in ("symbol", "function", "")
            ]
            found = [records.assumed(step, inline=True) for step in named if symbols(step.right)]
            self.stated[item.at] = [said for said in found if said.right]
        return self.stated[item.at] if isinstance(item, Formula) else []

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
                if said := records.concluded(tidied(lines[0]), steps, statuses):
                    self.context.add(said)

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
        if len(step.left) + len(step.right) > LONGEST_STEP:
            return Verdict(Status.unchecked, f"not read: a step may have {LONGEST_STEP} characters")
        try:
            verdict = verdicts.verdict(step, self.context)
            number = parsed(step.right) if verdict.status != Status.assumed else None
            if number is not None and rounding.last_place(number):
                self.context.computed.add(number)
            if verdict.status in (Status.unchecked, Status.assumed):
                for mark in suspicion.marks(step.text):
                    return Verdict(Status.suspect, mark)
        except BayestepsError as error:
            return Verdict(Status.unchecked, f"not decided: {error}")
        except Exception as error:
            return Verdict(Status.unchecked, f"bayesteps failed on this step, with {error!r}")
        return verdict


def _is_no_heading(item: Formula | Mark) -> bool:
    return isinstance(item, Formula) or item.kind != "heading"
