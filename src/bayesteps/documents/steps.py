"""One relation of a chain, and the attempts to show it from what the page has said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bayesteps import terms
from bayesteps.documents.chains import Sign
from bayesteps.documents.context import Context, Said, key, parsed, tokens
from bayesteps.documents.evidence import Evidence, weigh
from bayesteps.documents.findings import Status
from bayesteps.terms import Term

MOST_OPEN = 4  # attempts that neither hold nor fail: they are the slow ones
_ABOUT_LAWS = re.compile(r"[pPqf](?:_\S*)?\(|Pr|E|Var|Cov|~|⊥|KL")
_SEMICOLON = re.compile(r"(?<!\\);(?=[^()]*=[^()]*\))")  # p(x; Z = k) may be p(x, Z = k)
_MIXED = re.compile(r"^(\d+)(?:\s|\\,)*(\\[dt]?frac\s*(?:\{\d+\}\s*\{\d+\}|\d\d))$")  # 3½
_SHAPE = re.compile(r"[aw]*[sw]'*(?:[_^](?:\{[^{}]*\}|[^{}]))*'*(?P<call>\(.*\))?")


class Verdict(NamedTuple):
    status: Status
    message: str
    evidence: Evidence | None = None
    correction: Term | None = None


class Attempt(NamedTuple):
    evidence: Evidence
    used: list[Said]
    detour: bool = False  # whether it starts from an earlier line than the one above


@dataclass(frozen=True)
class Step:
    left: str
    sign: Sign
    right: str
    ranges: tuple[str, ...]
    earlier: tuple[str, ...]  # the sides before `left`
    place: str
    lone: bool
    last: str  # the side that ends the chain
    prose: str  # around its display
    lead: str  # the words just before its display
    around: str  # the sentence that its display is part of
    implied: bool  # whether an arrow leads to it
    before: Status = Status.proved  # of the step above

    def to_end(self) -> "Step":
        return replace(self, right=self.last)

    def stated(self, left: str = "", right: str = "", sign: str = "", ranges: bool = True) -> str:
        kind = self.sign.kind
        sign = sign or (self.sign.text if kind in "∈⊥" else "=" if kind in "≔≈" else kind)
        sign = r"\sim" if sign == "~" else sign
        clauses = [f"{left or self.left} {sign} {right or self.right}", *self.ranges * ranges]
        return r", \quad ".join(clauses)

    @cached_property
    def text(self) -> str:
        """The statement, without ranges that cannot be read."""
        unread = self.ranges and parsed(self.stated()) is None
        return self.stated(ranges=not unread)

    @cached_property
    def head(self) -> str:
        """What stands on the left: a "symbol", a "function", a "density", a "moment", or ""."""
        return kind_of(self.left)


def kind_of(side: str) -> str:
    match term := parsed(side):
        case terms.Density():
            return "density"
        case terms.Expectation() | terms.Variance() | terms.Covariance():
            return "moment"
        case terms.LawDensity() | terms.Average():
            return "function"
        case terms.Power(terms.Variable(), terms.Number()) if key(side)[0] in (
            "hat",
            "sigma",
            "s",
            "S",
        ):
            return "symbol"
    spelt = key(side)
    letters = {"symbol": "s", "word": "w", "accent": "a", "[": "(", "]": ")", "number": "n"}
    shape = "".join(
        letters.get(t.kind, t.kind[0] if len(t.kind) == 1 else "?") for t in tokens(side)[:-1]
    )
    while (
        flat := re.sub(r"(?<![_^])\{([^{}]*)\}|(?<=\{)([^{}]*)\{([^{}]*)\}", _joined, shape)
    ) != shape:
        shape = flat
    found = _SHAPE.fullmatch(shape)
    if not found or found["call"] and not _is_one_bracket(found["call"]):
        return ""
    if found["call"]:
        return "density" if spelt[0] in ("p", "P") else "function"
    return "" if isinstance(term, terms.Call) or re.search(r"\^\{?-?n", shape) else "symbol"


def _joined(found: re.Match[str]) -> str:
    return "".join(found.groups(""))


def _is_one_bracket(shape: str) -> bool:
    depths = [shape[:end].count("(") - shape[:end].count(")") for end in range(1, len(shape))]
    return all(depths)


def is_abstract(side: str) -> bool:
    """Whether it speaks of a distribution that is not given by a formula."""
    if (term := parsed(side)) is not None:
        return not term.kinds.isdisjoint((terms.Density, terms.Independent))
    return bool(_ABOUT_LAWS.search("".join(key(side))))


def attempts(step: Step, context: Context) -> list[Attempt]:
    """Ever more of the page is brought in, until the step holds."""
    made: list[Attempt] = []
    seen: set[tuple[str, ...]] = set()
    # Whatever is put in for it, the head of the chain says what varies.
    head = step.earlier[0] if step.earlier else step.left if step.head else ""
    head = head if step.sign.kind == "∝" else ""
    head = head if head and parsed(head) is not None else ""
    for text, used, given, detour in _plans(step, context):
        if (plan := (text, *[said.statement for said in given])) not in seen:
            seen.add(plan)
            made.append(
                Attempt(
                    weigh(text, [*plan[1:]], "" if text.startswith(f"{head} ∝") else head),
                    used + given,
                    detour,
                )
            )
            if (
                made[-1].evidence.holds
                or [a.evidence.kind for a in made].count("open") == MOST_OPEN
            ):
                break
    return made


def _plans(step: Step, context: Context) -> Iterator[tuple[str, list[Said], list[Said], bool]]:
    """Statements that would show the step, each with what was put in and what is assumed."""
    asked = [said for said in context.bearing(step.text, model=False) if said.kind == "asked"]
    yield step.text, [], asked, False
    versions = [
        (*context.rewritten(text, "alias"), used, detour)
        for text, used, detour in _versions(step, context)
        if tokens(text)
    ]
    for text, aliases, used, detour in versions:
        yield text, used + aliases, context.bearing(text, model=False), detour
    for text, aliases, used, detour in versions:
        if is_abstract(text):
            model = context.bearing(text, model=True)
            yield text, used + aliases, model, detour
            yield text, used + aliases, [said for said in model if not said.inline], detour
    for text, aliases, used, detour in versions:
        yield text, used + aliases, asked, detour


def _versions(step: Step, context: Context) -> Iterator[tuple[str, list[Said], bool]]:
    def between(left: str, right: str) -> str:
        return step.stated(left, right, ranges=step.text == step.stated())

    yield step.text, [], False
    if step.sign.kind in "~⊥∈":
        return
    if _SEMICOLON.search(step.text) and is_abstract(step.text):
        yield _SEMICOLON.sub(",", step.text), [], False
    yield between(*[_MIXED.sub(r"\1 + \2", side) for side in (step.left, step.right)]), [], False
    forms = context.forms(step.left) if step.head else []
    for said in forms[:1] + forms[1:][-1:]:
        yield between(said.right, step.right), [said], False
    for earliest, rounds in ((False, 2), (True, 1)):
        pair, used = (step.left, step.right), []
        for _ in range(rounds):
            (left, ours), (right, theirs) = (
                context.rewritten(s, "equation", earliest) for s in pair
            )
            if ours or theirs:
                pair, used = (left, right), used + ours + theirs
                yield between(left, right), used, False
    if step.before not in (Status.proved, Status.tested) and step.sign.kind in "=∝":
        for side in dict.fromkeys([*step.earlier[-1:], *step.earlier[:1]]):
            yield between(side, step.right), [], True
