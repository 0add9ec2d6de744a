"""What a statement or a chain leaves behind, in the form that later steps can use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import (
    is_abstract,
    is_number,
    key,
    kind_of,
    occurs,
    parsed,
    symbols,
)
from bayesteps.documents.findings import Status
from bayesteps.documents.judging.roles import factorizes, is_disowned
from bayesteps.documents.judging.steps import Step

SHOWN = (Status.proved, Status.tested)
_ENCLOSING = re.compile(r"^(?:\\left|\\lbrace|\\\{|[(\[\s])+|(?:\\right|\\rbrace|\\\}|[)\]\s])+$")


def assumed(step: Step, inline: bool = False) -> Said:
    """A statement as an assumption."""
    sign, left, right, head = step.sign.kind, step.left, step.right, step.head
    equation = sign in "=≔∝" and not occurs(left, right)
    said = Said("unread", step.text, left, right * equation, step.place, inline)
    said = replace(said, sign="∝") if sign == "∝" else said
    aside = right == "0" and head not in ("moment", "symbol")  # most often a case set aside
    if inline and sign == "=" and (aside or _is_range(step)):
        return replace(said, right="")
    if sign in "=≔" and head in ("symbol", "function"):
        if block := _listed(right):
            return replace(said, kind="alias", right=block)
        if _is_indexed_by_argument(step) or said.recursive:
            return replace(said, kind="result")
        statement = step.stated(sign=":=", ranges=step.text == step.stated())
        return replace(said, kind="definition", statement=statement)
    if sign in "<≤>≥≠∈" and all(kind_of(x) == "symbol" for x in left.split(",")):
        return replace(said, kind="domain")
    if sign in "~⊥" or head in ("density", "moment") or is_abstract(step.text) and not inline:
        return replace(said, kind="model")
    return replace(said, kind="premise") if sign in "=≔" and symbols(left) else said


def mentioned(steps: Sequence[Step]) -> Iterator[Said]:
    """An inline formula gives context, unless it is an identity between densities."""
    step = steps[0]
    if len(steps) == 2 and all(s.sign.kind in "<≤" for s in steps):
        statement = f"{step.stated()} {steps[1].sign.kind} {steps[1].right}"
        if kind_of(step.right) == "symbol":
            yield Said("domain", statement, step.right, "", step.place, True)
    elif is_number(step.last) and all(s.head and s.sign.kind == "=" for s in steps):
        yield from (assumed(each.to_end(), inline=True) for each in steps)
    elif step.head not in ("density", "moment") or not is_abstract(step.right) or factorizes(step):
        yield assumed(step, inline=True)
    elif not is_abstract(step.last):
        yield assumed(step.to_end(), inline=True)


def concluded(head: str, steps: Sequence[Step], statuses: Sequence[Status]) -> Said | None:
    """How the head of a chain is related to its last line, unless a step was wrong."""
    last, signs = steps[-1], {step.sign.kind for step in steps}
    if statuses[-1] == Status.assumed and last.lone or Status.wrong in statuses or is_number(head):
        return None
    if not signs <= {*"=≔∝"} or not last.right or occurs(head, last.right) or is_disowned(last):
        return None
    sign = "∝" if "∝" in signs else "="
    statement = f"{head} {sign} {last.right}"
    shown = all(status in (*SHOWN, Status.assumed, Status.conditional) for status in statuses)
    # An identity between densities is seldom meant to be put into the middle of later lines.
    identity = last.lone and statuses[0] in SHOWN and is_abstract(last.right)
    if sign == "=" and identity and kind_of(head) in ("density", "moment"):
        return Said("result", statement, head, last.right, last.place, sign="≡")
    claimed = statuses[0] not in (*SHOWN, Status.assumed)
    if not shown and sign == "=" and kind_of(head) in ("symbol", "function"):
        # It may start a new example, so the new formula is the one that is in force.
        return replace(assumed(replace(last, left=head)), shown=False)
    kind = "result" if not claimed else "unread" if is_abstract(statement) else "premise"
    kind = "unread" if kind == "premise" and sign == "∝" else kind
    return Said(kind, statement, head, last.right, last.place, sign=sign, shown=shown)


def _is_range(step: Step) -> bool:
    """Whether it is about an index. A plain k = 7 or t = 2 may be an example's value."""
    counts = key(step.left) in (("k",), ("t",)) and is_number(step.right) and not step.ranges
    counts = counts and "…" not in key(step.right)
    return key(step.left) in [(index,) for index in "ijkt"] and not counts or not symbols(step.left)


def _listed(text: str) -> str:
    """The block that a list such as {x_1, …, x_n} stands for, if it is one."""
    inner = _ENCLOSING.sub("", text)
    dotted = "…" in key(inner) and key(inner).count(",") >= 2
    return inner if dotted and parsed(f"p({inner})") is not None else ""


def _is_indexed_by_argument(step: Step) -> bool:
    """α(h_t) = p(h_t, v_{1:t}) is a function of t as well, which := would not know."""
    name, _, inside = " ".join(key(step.left)).partition("(")
    indices = set(re.findall(r"_ ([ijkstn])\b", inside)) - set(name.split())
    return any(key(step.right).count(index) for index in indices)
