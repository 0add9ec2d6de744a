"""Putting what a page states into its context, in the form that later steps can use."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bayesteps import terms
from bayesteps.documents.context import Context, Said, key, listed, names, parsed
from bayesteps.documents.findings import Status
from bayesteps.documents.roles import factorizes, is_disowned, is_number
from bayesteps.documents.steps import Step, is_abstract, kind_of
from bayesteps.errors import BayestepsError
from bayesteps.reading import read_problem

SHOWN = (Status.proved, Status.tested)


def assume(step: Step, context: Context, inline: bool = False) -> bool:
    """Keep a statement as an assumption. Returns whether the engine can use it."""
    kind, left, right, statement = step.sign.kind, step.left, step.right, step.text
    role = (
        "model"
        if kind in "~⊥"
        or is_abstract(statement)
        and not inline
        or step.head in ("density", "moment")
        else "unread"
    )
    if inline and kind == "=" and right == "0" and step.head != "moment":
        # Most often a case set aside. Anything would follow from it.
        context.add(Said("unread", statement, left, "", step.place, inline))
        return False
    if kind in "=≔" and step.head in ("symbol", "function"):
        if block := listed(right):
            context.add(Said("alias", statement, left, block, step.place, inline))
            return True
        if inline and (key(left) in [(index,) for index in "ijkt"] or not names(left)):
            return True  # the range of an index
        role, statement = "definition", step.stated(sign=":=", ranges=statement == step.stated())
    elif kind in "<≤>≥≠∈" and step.head == "symbol":
        role = "domain"
    if role == "definition" and _is_indexed_by_argument(step):
        context.add(Said("equation", step.text, left, right, step.place, inline))
        return parsed(right) is not None
    role = role if _is_usable(statement) else "unread"
    equation = kind in "=≔" and not _occurs(left, right)
    form = right if equation and step.head == "symbol" else ""
    context.add(Said(role, statement, left, form, step.place, inline))
    if equation and (step.head != "symbol" or role == "unread") and len(key(left)) > 2:
        context.add(Said("equation", statement, left, right, step.place, inline))
    return role != "unread"


def mention(steps: Sequence[Step], context: Context) -> None:
    """An inline formula gives context, unless it is an identity between densities."""
    step = steps[0]
    if len(steps) == 2 and all(s.sign.kind in "<≤" for s in steps):
        statement = f"{step.stated()} {steps[1].sign.kind} {steps[1].right}"
        if kind_of(step.right) == "symbol" and parsed(statement) is not None:
            context.add(Said("domain", statement, step.right, "", step.place, True))
    elif is_number(step.last) and all(s.head and s.sign.kind == "=" for s in steps):
        for each in steps:
            assume(each.to_end(), context, inline=True)
    elif step.head not in ("density", "moment") or not is_abstract(step.right) or factorizes(step):
        assume(step, context, inline=True)
    elif not is_abstract(step.last):
        assume(step.to_end(), context, inline=True)


def conclude(
    head: str, steps: Sequence[Step], statuses: Sequence[Status], context: Context
) -> None:
    """The head of a chain of equations equals its last line, unless a step was wrong."""
    last = steps[-1]
    if (
        statuses[-1] == Status.assumed
        and last.lone
        or Status.wrong in statuses
        or is_disowned(last)
    ):
        return
    if not all(s.sign.kind in "=≔" for s in steps) or not names(head) or _occurs(head, last.right):
        return
    statement, what = f"{head} = {last.right}", kind_of(head)
    identity = last.lone and statuses[0] in SHOWN and is_abstract(last.right) and what != "function"
    kind = "form" if what == "symbol" or identity and what else "equation"
    vague = any(
        said.kind == "unread" or is_abstract(said.statement)
        for said in context.said
        if key(said.left) == key(head)
    )
    if (
        what == "function"
        and vague
        and not _is_indexed_by_argument(replace(last, left=head))
        and not is_abstract(last.right)
        and parsed(last.right) is not None
    ):
        assume(replace(last, left=head), context)  # its formula is of more use from here on
    elif last.right:
        context.add(Said(kind, statement, head, last.right, last.place))
    if statuses[0] not in (*SHOWN, Status.assumed):
        context.add(Said("unread", statement, head if what else statement, "", last.place))


def _is_indexed_by_argument(step: Step) -> bool:
    """α(h_t) = p(h_t, v_{1:t}) is a function of t as well, which := would not know."""
    name, _, inside = " ".join(key(step.left)).partition("(")
    indices = set(re.findall(r"_ ([ijkstn])\b", inside)) - set(name.split())
    return any(key(step.right).count(index) for index in indices)


def _is_usable(statement: str) -> bool:
    try:
        read = read_problem([], [statement]).assumptions
    except BayestepsError:
        return False
    return not any(terms.Opaque in term.kinds for term in read)


def _occurs(part: str, whole: str) -> bool:
    wanted, found = key(part), key(whole)
    return any(
        found[at : at + len(wanted)] == wanted
        and found[at + len(wanted) :][:1] not in (("_",), ("'",))
        and found[at - 1 : at] not in (("hat",), ("bar",), ("tilde",), ("_",))
        for at in range(len(found))
    )
