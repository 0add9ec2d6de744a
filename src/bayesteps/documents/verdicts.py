"""Reading a page from top to bottom, and giving each relation in a display its status."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bayesteps import terms
from bayesteps.decision import answer
from bayesteps.documents import failures, rounding, suspicion
from bayesteps.documents.chains import Chain, chains
from bayesteps.documents.context import Context, Said, families, key, listed, names, parsed, tokens
from bayesteps.documents.evidence import other_reading, sides
from bayesteps.documents.findings import Finding, Status
from bayesteps.documents.markup import Mark
from bayesteps.documents.pages import Formula, Page
from bayesteps.documents.solving import follows
from bayesteps.documents.steps import Attempt, Step, Verdict, attempts, is_abstract, kind_of
from bayesteps.documents.tables import entries
from bayesteps.errors import BayestepsError
from bayesteps.export import outcome_blocks
from bayesteps.outcome import Outcome
from bayesteps.reading import read_problem
from bayesteps.terms import Term
from bayesteps.terms.printing import latex

LOOKAHEAD = 2  # displays, for a symbol that is defined just after its use
_SHOWN = (Status.proved, Status.tested)
_SOLVING = re.compile(
    r"\bsolv|\bset(?:ting)?\b.{0,60}(?:zero|0)|condition|constraint|such that", re.I
)


def findings(page: Page, proofs: bool = False) -> list[Finding]:
    """One for each relation in each display. With `proofs`, each carries its evidence."""
    return list(_Reading(page, proofs).findings())


class _Reading:
    def __init__(self, page: Page, proofs: bool) -> None:
        self.page, self.proofs, self.context = page, proofs, Context()
        formulas = [item for item in page.items if isinstance(item, Formula)]
        self.chains = {formula.at: chains(formula.text) for formula in formulas}
        self.lines: list[str] = []  # the sides of the last chain
        self.before = Status.proved  # the status of its last step
        self.ignoring = False
        self.equation: Step | None = None  # the last one that was being solved
        self.computed: set[Term] = set()  # decimals that were rounded

    def findings(self) -> Iterator[Finding]:
        for at, item in enumerate(self.page.items):
            if isinstance(item, Mark):
                yield from self._mark(item)
            elif not item.display:
                for chain in self.chains[item.at]:
                    self._inline(chain, item)
            else:
                self._look_ahead(at)
                for chain in self.chains[item.at]:
                    yield from self._chain(chain, item)
                self.ignoring = False

    def _finding(self, at: int, typed: str, verdict: Verdict, expanded: str = "") -> Finding:
        cell, line = self.page.place(at)
        correction = None if verdict.correction is None else latex(verdict.correction)
        blocks, found = (), verdict.evidence
        if self.proofs and found and found.claim is not None:
            example = None if found.proof else found.counterexample()
            blocks = outcome_blocks(
                Outcome(found.claim, found.assumptions, found.proof, (), example)
            )
        path = self.page.path.as_posix()
        status, message = verdict[:2]
        return Finding(
            path, line, status, typed, message, cell, correction, False, expanded, blocks
        )

    def _place(self, at: int) -> str:
        cell, line = self.page.place(at)
        return f"cell {cell}, line {line}" if cell else f"line {line}"

    def _mark(self, mark: Mark) -> Iterator[Finding]:
        place = self._place(mark.at)
        if mark.kind == "heading":
            self.context.heading(mark.level + 1)
            self.lines, self.equation, self.computed = [], None, set()
        elif mark.kind == "table":
            for left, right in entries(mark.text):
                self.context.add(Said("model", f"{left} = {right}", left, right, place))
        elif mark.kind == "ignore":
            self.ignoring = True
        elif mark.kind == "assume":
            self.context.add(Said("asked", mark.text, mark.text, "", place))
        yield from ()

    def _steps(self, chain: Chain, formula: Formula, lines: list[str]) -> Iterator[Step]:
        """`lines` are the sides that come before the chain's second."""
        prose = f"{formula.before} {chain.remarks}. {formula.after.partition(chr(10) * 2)[0]}"
        lone = len(lines) + len(chain.signs) == 2
        for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
            place = self._place(self.page.expansion.start(formula.at + sign.at))
            ranges, earlier = tuple(chain.ranges), tuple(lines[:-1])
            yield Step(lines[-1], sign, side.text, ranges, earlier, lone, prose, place)
            lines = [*lines, side.text]

    def _inline(self, chain: Chain, formula: Formula) -> None:
        """An inline formula gives context, and is not judged."""
        texts = [side.text for side in chain.sides]
        if not chain.signs or not all(texts):
            return
        step = next(self._steps(chain, formula, texts[:1]))
        if len(texts) == 3 and {sign.kind for sign in chain.signs} <= {*"<≤"}:
            statement = f"{step.stated()} {chain.signs[1].kind} {texts[2]}"
            if kind_of(texts[1]) == "symbol" and parsed(statement) is not None:
                self.context.add(Said("domain", statement, texts[1], "", step.place, True))
            return
        if step.head in ("density", "moment") and is_abstract(step.right):
            if not _is_factorisation(step):
                step = replace(step, right=texts[-1])
            if not _is_factorisation(step) and is_abstract(step.right):
                return
        with suppress(Exception):  # it is reported where a display runs into it
            self._record(step, assumed=True, inline=True)

    def _look_ahead(self, at: int) -> None:
        displays = 0
        for item in self.page.items[at + 1 : at + 30]:
            if isinstance(item, Mark) or displays == LOOKAHEAD:
                return
            displays += item.display
            for chain in self.chains[item.at]:
                if len(chain.signs) == 1 and all(side.text for side in chain.sides):
                    step = next(self._steps(chain, item, [chain.sides[0].text]))
                    plain = step.head == "symbol" and step.sign.kind in "=≔" and names(step.right)
                    if plain and not any(not s.expired for s in self.context.forms(step.left)):
                        with suppress(Exception):
                            self._record(step, assumed=True, inline=True)

    def _chain(self, chain: Chain, formula: Formula) -> Iterator[Finding]:
        if not chain.signs:
            self.lines = [chain.sides[0].text]
            return
        goes_on = not chain.sides[0].text
        lines = (self.lines or [""]) if goes_on else [chain.sides[0].text]
        self.before = self.before if goes_on else Status.proved
        steps = list(self._steps(chain, formula, lines))
        self.lines = [*lines, *[step.right for step in steps]]
        verdicts: list[Verdict] = []
        for step in steps:
            slipped = self.before in (Status.wrong, Status.suspect)
            step = replace(
                step, doubted=self.before not in _SHOWN, after_slip=slipped, last=self.lines[-1]
            )
            verdicts.append(self._guarded(step, chain.follows))
            self.before = verdicts[-1].status
        self._remember(steps, verdicts)
        for at, (step, verdict) in enumerate(zip(steps, verdicts, strict=True)):
            start = chain.sides[at].start if chain.sides[at].text else step.sign.at
            end = max(chain.sides[at + 1].end, step.sign.at + len(step.sign.text))
            typed = self.page.typed(formula.at + start, formula.at + end)
            place = self.page.expansion.start(formula.at + step.sign.at)
            yield self._finding(place, typed, verdict, step.stated(sign=step.sign.text))

    def _guarded(self, step: Step, follows: bool) -> Verdict:
        """A step that goes wrong inside the engine costs only itself."""
        if self.ignoring:
            return Verdict(Status.unchecked, "ignored, as a comment asks")
        if not step.left or not step.right:
            return Verdict(Status.unchecked, "not read: one side is missing")
        try:
            verdict = self._verdict(step, follows)
            if verdict.status in (Status.unchecked, Status.assumed, Status.conditional):
                term = parsed(step.text)
                marks = [*suspicion.marks(term)] if term is not None else []
                verdict = Verdict(Status.suspect, marks[0]) if marks else verdict
        except BayestepsError as error:
            return Verdict(Status.unchecked, f"not decided: {error}")
        except Exception as error:
            return Verdict(Status.unchecked, f"bayesteps failed on this step, with {error!r}")
        return verdict

    def _verdict(self, step: Step, arrow: bool) -> Verdict:
        kind, first = step.sign.kind, not step.earlier
        if kind == "≔":
            return self._assumed(step, "a definition")
        if (
            first
            and step.head == "symbol"
            and kind in "<≤>≥≠∈"
            and step.lone
            and not names(step.right)
        ):
            return self._assumed(step, "a range")
        forms = [s for s in self.context.forms(step.left) if not (s.expired or s.inline)]
        defines = first and kind in "=∝" and step.head in ("symbol", "function")
        named = isinstance(parsed(step.left), terms.LawDensity | terms.Average)
        if defines and not forms and not named and not self._solves(step, arrow):
            return self._assumed(step, "a definition")
        made = attempts(step, self.context)
        last = made[-1]
        if last.evidence.holds:
            return _shown(last)
        failed = [a for a in made if a.evidence.kind == "failed" and not a.detour]
        if (
            step.head in ("density", "moment")
            and kind == "="
            and _is_number(step.last)
            and (_is_number(step.right) or kind_of(step.right) == step.head)
            and not step.lone
            and not is_abstract(
                step.earlier[0] if step.earlier and kind_of(step.earlier[0]) != step.head else ""
            )
            and not self._is_settled(step, made)
        ):
            return self._assumed(replace(step, right=step.last), "a stated number")
        if first and (what := self._stipulation(step, made, bool(forms))):
            return self._assumed(step, what)
        if first and kind == "=" and (solved := self._solution(step, arrow)):
            return solved
        if kind == "=" and _is_stationary(step, made):
            self.equation = step
            self.context.add(Said("unread", step.text, step.text, "", step.place))
            return Verdict(Status.assumed, "a condition on its symbols, and not an identity")
        if not failed:
            best = min([a.evidence for a in made if not a.detour], key=lambda e: e.kind == "unread")
            start = "not read" if best.kind == "unread" else "not decided"
            return Verdict(Status.unchecked, f"{start}: {best.note}")
        return self._failure(step, failed, arrow)

    def _failure(self, step: Step, failed: list[Attempt], arrow: bool) -> Verdict:
        for attempt in reversed(failed):
            if rounded := failures.numerical(step, attempt.evidence, self.computed):
                return rounded
        if step.sign.kind == "≈":
            return Verdict(Status.unchecked, "out of scope: an approximation")
        attempt = max(failed, key=lambda attempt: self._fullness(step, attempt))
        for tried in dict.fromkeys([failed[0].evidence, attempt.evidence]):
            if other := other_reading(tried):
                return Verdict(Status.tested, other.note)
        if failures.is_kernel(step, attempt.evidence):
            return Verdict(Status.loose, "the sides are proportional and not equal: write ∝")
        direct = [
            a for a in failed if all(s.kind in ("definition", "asked", "alias") for s in a.used)
        ][-1:]
        if needed := next(filter(None, (failures.independences(a.evidence) for a in direct)), ()):
            if step.lone and _is_factorisation(step):
                return self._assumed(step, "a factorisation")
            for need in needed:
                self.context.add(Said("model", latex(need), latex(need), "", step.place))
            said = " and ".join(map(str, needed)) + failures.sentence(step.prose)
            return Verdict(Status.conditional, f"it holds if {said}")
        solving = not step.earlier and not step.head and self._is_solving(step, arrow)
        if solving:
            self.equation = step
            return Verdict(Status.unchecked, "an equation to be solved, and not an identity")
        return failures.judged(step, attempt, self.context)

    def _fullness(self, step: Step, attempt: Attempt) -> tuple[int, int]:
        """How much of what the page says an attempt takes in."""
        return -len(self.context.passed_over(step.text, attempt.used)), len(attempt.used)

    def _is_solving(self, step: Step, arrow: bool) -> bool:
        if is_abstract(step.text) and "∂" not in key(step.text):
            return False
        constant = not names(step.left) or not names(step.right)
        told = arrow or self.equation is not None or _SOLVING.search(step.prose)
        return bool(names(step.text) and (constant or told))

    def _solves(self, step: Step, arrow: bool) -> bool:
        return self.equation is not None and follows(self.equation, step) is not None

    def _solution(self, step: Step, arrow: bool) -> Verdict | None:
        if self.equation is None or (found := follows(self.equation, step)) is None:
            return None
        place, self.equation = self.equation.place, step
        status = Status.proved if found.proof else Status.tested
        return Verdict(status, f"it has the same solution as {place}", found)

    def _stipulation(self, step: Step, made: list[Attempt], has_form: bool) -> str:
        """What the step is, if it adds to the model and does not follow from it."""
        kind = step.sign.kind
        if kind == "⊥":
            return "an independence"
        if kind == "~" or step.head in ("density", "moment") and kind in "=∝":
            if kind != "~" and is_abstract(step.right):
                subjects = families(_targets(step.left))
                new = subjects - families(names(step.right)) or not _has_letter(step)
                if step.head == "density" and not has_form and new:
                    return "the form of a density"
                whole = step.lone and _is_factorisation(step) and not _contradicts(made)
                return "a factorisation" if whole and _keeps_targets(step) else ""
            restated = any(
                key(s.left) == key(step.left) for s in self.context.said if s.kind == "model"
            )
            if restated and (kind == "~" or not names(step.right) and step.lone):
                return "a new model"
            defined = any(not said.inline for said in self.context.forms(step.left))
            if kind == "~" and "|" not in key(step.left) and not defined:
                return (
                    ""
                    if any(a.evidence.kind == "failed" for a in made) and self._has_parents(step)
                    else "a law"
                )
            if not has_form and not self._is_settled(step, made):
                return "a law" if names(step.right) else "a stated number"
        elif step.head == "symbol" and kind == "=" and not names(step.right) and step.lone:
            return "a new value"
        return ""

    def _has_parents(self, step: Step) -> bool:
        """Whether the variable has a law given others, so that its own law follows."""
        laws = [s for s in self.context.said if s.kind == "model" and "~" in key(s.statement)]
        return any("|" in key(s.left) and _targets(s.left) == _targets(step.left) for s in laws)

    def _is_settled(self, step: Step, made: list[Attempt]) -> bool:
        """Whether the model so far already says what the left side is."""
        model = [s for s in self.context.said if s.kind in ("model", "asked") and not s.inline]
        laws = [s for s in model if "~" in key(s.statement) or _is_formula(s)]
        lawful = families(frozenset().union(*[_targets(s.statement) for s in laws]))
        subjects = families(_targets(step.left))
        if step.head == "moment" or not subjects <= lawful:
            if step.head == "moment" and subjects & lawful:
                return True
        elif subjects and not any(_is_other_case(step.left, s.left) for s in laws):
            return True
        for attempt in made[1:3] + made[:1]:
            found = attempt.evidence
            if found.kind == "failed" and found.claim is not None and found.assumptions:
                with suppress(BayestepsError):
                    proof = answer(sides(found.claim)[0], found.assumptions).proof
                    if proof and terms.Density not in proof.end.kinds:
                        return True
        return False

    def _assumed(self, step: Step, what: str) -> Verdict:
        readable = self._record(step, assumed=True)
        return Verdict(Status.assumed, what if readable else f"{what}, which could not be read")

    def _record(self, step: Step, assumed: bool, inline: bool = False) -> bool:
        """Keep a statement for later steps. Returns whether it can be read."""
        kind, left, right, statement = step.sign.kind, step.left, step.right, step.text
        role = "model" if kind in "~⊥" or step.head in ("density", "moment") else "unread"
        if kind in "=≔" and step.head in ("symbol", "function"):
            for block in listed(right):
                self.context.add(Said("alias", statement, left, block, step.place, inline))
                return True
            if inline and (key(left)[0] in "ijkt" and len(key(left)) == 1 or not names(left)):
                return True  # the range of an index
            role, statement = (
                "definition",
                step.stated(sign=":=", ranges=statement == step.stated()),
            )
        elif kind in "<≤>≥≠∈" and step.head == "symbol":
            role = "domain"
        if not _can_be_assumed(statement):
            role = "unread"
        equation = kind in "=≔" and not _occurs(left, right)
        form = right if equation and step.head == "symbol" else ""
        self.context.add(Said(role, statement, left, form, step.place, inline))
        if equation and (step.head != "symbol" or role == "unread") and len(key(left)) > 2:
            self.context.add(Said("equation", statement, left, right, step.place, inline))
        return role != "unread"

    def _remember(self, steps: list[Step], verdicts: list[Verdict]) -> None:
        """The head of a chain of equations equals its last line, unless a step was wrong."""
        head = self.lines[0]
        for step, verdict in zip(steps, verdicts, strict=True):
            number = parsed(step.right)
            if (
                verdict.status != Status.assumed
                and number is not None
                and rounding.last_place(number)
            ):
                self.computed.add(number)
        step, statuses = steps[-1], [verdict.status for verdict in verdicts]
        if not head or statuses[-1] == Status.assumed and step.lone:
            return
        if {s.sign.kind for s in steps} <= {*"=≔"} and Status.wrong not in statuses:
            if step.right and not _occurs(head, step.right) and len(key(head)) > 0 and names(head):
                identity = all(s in _SHOWN for s in statuses) and is_abstract(step.right)
                kind = "equation" if kind_of(head) != "symbol" else "form"
                if identity and kind_of(head) in ("density", "moment") and step.lone:
                    kind = "form"
                statement = f"{head} = {step.right}"
                self.context.add(Said(kind, statement, head, step.right, step.place))
                if not kind_of(head) and statuses[0] not in _SHOWN:
                    self.context.add(Said("unread", statement, statement, "", step.place))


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


def _has_letter(step: Step) -> bool:
    """Whether the distribution on the left, such as q or p_t, is also on the right."""
    spelt = key(step.left)
    letter = spelt[: spelt.index("(") + 1] if "(" in spelt else spelt
    return letter[0] in "pP" and len(letter) == 2 or _occurs_key(letter, key(step.right))


def _occurs_key(wanted: tuple[str, ...], found: tuple[str, ...]) -> bool:
    return any(found[at : at + len(wanted)] == wanted for at in range(len(found)))


def _is_number(side: str) -> bool:
    return bool(tokens(side)) and not names(side)


def _is_stationary(step: Step, made: list[Attempt]) -> bool:
    """Whether it sets a derivative to zero, or a formula to a number that it does not always have."""
    pair = sorted((step.left, step.right), key=_is_number)
    term = parsed(pair[0])
    if key(pair[1]) == ("0",) and any(
        "∂" in key(side) or "∇" in key(side) or key(side)[:2] == ("\\frac", "d")
        for side in (pair[0], *step.earlier[:1])
    ):
        return True
    free = term is not None and term.symbols and terms.Density not in term.kinds
    unused = made[-1].evidence.kind == "failed" and not made[-1].used
    return bool(
        step.lone and not step.head and free and unused and key(pair[1]) in [("0",), ("1",)]
    )


def _can_be_assumed(statement: str) -> bool:
    try:
        read_problem([], [statement])
    except BayestepsError:
        return False
    return True


def _occurs(part: str, whole: str) -> bool:
    wanted, found = key(part), key(whole)
    return any(
        found[at : at + len(wanted)] == wanted
        and found[at + len(wanted) :][:1] not in (("_",), ("'",))
        and found[at - 1 : at] not in (("hat",), ("bar",), ("tilde",), ("_",))
        for at in range(len(found))
    )


def _targets(density: str) -> frozenset[str]:
    """The symbols left of the bar, without the values that they are given."""
    start = re.split(r"\||\\mid|\\vert|;|\\sim|\)\s*(?:=|∝)", density)[0]
    start = re.sub(r"=[^,)]*|_\{[^{}]*\}|_\\?\w+|\^\{\(\w\)\}", "", start)
    return names(start.partition("(")[2] or start.partition("[")[2] or start)


def _is_formula(said: Said) -> bool:
    """Whether it gives a density by a formula in its variable."""
    left, _, right = said.statement.replace("∝", " = ").rpartition(" = ")
    return (
        kind_of(left) == "density"
        and not is_abstract(right)
        and bool(_targets(left) & names(right))
    )


def _is_other_case(left: str, other: str) -> bool:
    """Whether they are x | z = 0 and x | z = 1, or the laws of x_1 and x_2, or of x given more."""
    if families(_targets(left)) != families(_targets(other)):
        return False
    return (
        _targets(left) != _targets(other)
        or "=" in key(other)
        or "_" in key(other)[:4]
        and _indices(left) != _indices(other)
    )


def _indices(text: str) -> tuple[str, ...]:
    spelt = key(text)
    return tuple(b for a, b in zip(spelt, spelt[1:], strict=False) if a == "_")[:1]


def _factors(side: str) -> list[Term] | None:
    """The densities of a side that is just a product of them."""
    if (term := parsed(side)) is None:
        return None
    found, waiting = [], [term]
    while waiting:
        node = waiting.pop()
        if isinstance(node, terms.Times | terms.Product):
            waiting += [node.body] if isinstance(node, terms.Product) else node.args
        elif isinstance(node, terms.Density):
            found.append(node)
        else:
            return None
    return found


def _is_factorisation(step: Step) -> bool:
    """Whether a density is equated with a product of them, or with one that has other conditions."""
    return step.head == "density" and step.sign.kind == "=" and _factors(step.right) is not None


def _keeps_targets(step: Step) -> bool:
    """Whether each variable left of the bar has one factor, and no other variable has any."""
    factors = _factors(step.right) or []
    left = parsed(step.left)
    if not isinstance(left, terms.Density) or any(
        terms.Product in parsed(s).kinds for s in [step.right]
    ):
        return True
    ours = [str(terms.subject(item)) for item in terms.flattened(left).args[0].args]
    theirs = [str(terms.subject(x)) for d in factors for x in terms.flattened(d).args[0].args]
    return sorted(ours) == sorted(theirs) or any(terms.Block in d.kinds for d in (left, *factors))


def _contradicts(made: list[Attempt]) -> bool:
    """Whether a joint is factorised otherwise than the independences stated so far allow."""
    for attempt in made:
        found = attempt.evidence
        stated = [a for a in found.assumptions if isinstance(a, terms.Independent)]
        if found.kind == "failed" and found.claim is not None and len(stated) > 1:
            edit = failures.mend(found)
            return bool(
                edit
                and edit.kind in ("symbol", "condition")
                and len(edit.old.args[1].args if edit.kind == "condition" else ()) == 0
            )
    return False
