"""Whether a relation states something new, as a definition or a model does, or claims something."""

import re
from contextlib import suppress
from dataclasses import replace

from bayesteps import terms
from bayesteps.decision import answer
from bayesteps.documents.context.bearing import Context
from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import (
    families,
    is_abstract,
    is_derivative,
    is_number,
    key,
    kind_of,
    names,
    occurs,
    parsed,
    symbols,
    targets,
    written,
)
from bayesteps.documents.context.substitution import uses
from bayesteps.documents.evidence.mending import mend
from bayesteps.documents.evidence.weighing import sides
from bayesteps.documents.judging.attempts import Attempt
from bayesteps.documents.judging.steps import Step
from bayesteps.errors import BayestepsError
from bayesteps.terms import Density, Term

_DISOWNED = re.compile(
    r"(?:\b(?:refuted|incorrect(?:ly)?|wrong(?:ly)?|mistaken?(?:ly)?|false)\b|反証|不成立|誤り|間違)[^.。\n]{0,30}\W*\Z",
    re.IGNORECASE,
)
_STIPULATED = re.compile(
    r"\b(?:if|iff|assume|suppose|let|define|defined (?:as|by)|such that|subject to|satisf\w+"
    r"|when(?:ever)?|where|solves|requires?|provided|constraint|condition)(?: that)?[\s:]*\Z",
    re.IGNORECASE,
)


def definition(step: Step, context: Context) -> str:
    """What the step is, if that can be told without trying it."""
    kind = step.sign.kind
    if kind == "≔":
        return "a definition"
    if kind == "=" and new_name(step, context):
        return "a definition"
    if step.earlier or isinstance(parsed(step.left), terms.LawDensity | terms.Average):
        return ""
    if (
        step.head == "symbol"
        and step.lone
        and (kind == "∈" or kind in "<≤>≥≠" and is_number(step.right))
    ):
        return "a range"
    values = [said for said in context.forms(step.left) if not symbols(said.right)]
    if step.head == "symbol" and kind == "=" and values and occurs(step.left, step.right):
        return "an update"
    if step.head in ("symbol", "function") and kind in "=∝" and not _has_form(step, context):
        return "a definition"
    return ""


def new_name(step: Step, context: Context) -> Step | None:
    """The definition in a chain that passes through a name not met before: η = g(θ) = log θ."""
    turned = replace(step, left=step.right, right=step.left)
    for side in (step, turned) if step.earlier else ():
        own = {str(name) for name in written(side.left)[:1]}
        known = context.seen.union(*map(symbols, (side.right, *step.earlier[:-1])))
        known |= {said.label for said in (*context.said, *context.ahead)}
        unknown = isinstance(parsed(side.left), terms.Apply) and families(own) - families(known)
        if side.head == "function" and unknown:
            return side
    return None


def stipulation(step: Step, context: Context, made: list[Attempt]) -> str:
    """What a step that was not shown is, if it adds to the model."""
    kind, quantity = step.sign.kind, step.head in ("density", "moment")
    if quantity and _lists_numbers(step):
        return "" if _is_settled(step, context, made) else "a stated number"
    if step.earlier:
        return ""
    if kind == "⊥":
        return "an independence"
    if (
        step.lone
        and _STIPULATED.search(step.lead)
        and not (quantity and _is_settled(step, context, made))
    ):
        return "a hypothesis"
    if step.head == "symbol" and kind == "=" and step.lone and is_number(step.right):
        return "a new value"
    if _gives_logarithm(step, context, made):
        return "the form of a density"
    if kind == "~":
        return "" if _is_derived_law(step, context) else "a law"
    if not quantity or kind not in "=∝":
        return ""
    has_form = _has_form(step, context)
    if is_abstract(step.right):
        ours, theirs = families(names(step.left)), families(names(step.right))
        new = families(targets(step.left)) - theirs and theirs - ours or not _has_letter(step)
        if step.head == "density" and new and not has_form:
            return "the form of a density"
        return (
            "a factorization" if step.lone and factorizes(step) and not _contradicts(made) else ""
        )
    earlier = [parsed(said.right) for said in context.forms(step.left)]
    named = isinstance(parsed(step.right), terms.LawDensity) or not any(
        isinstance(form, terms.LawDensity) for form in earlier
    )
    named = named and not any(is_abstract(said.right) for said in context.forms(step.left))
    if (
        has_form
        and step.lone
        and named
        and any(key(said.left) == key(step.left) for said in context.current("model"))
    ):
        return "a new model"
    if has_form or _is_settled(step, context, made) or _stands_for_densities(step, made):
        return ""
    return "a stated number" if is_number(step.right) else "a law"


def _gives_logarithm(step: Step, context: Context, made: list[Attempt]) -> bool:
    """Whether it says what log q(z) is, where nothing has been said of q(z)."""
    inner = replace(step, left=re.sub(r"^\\(?:log|ln)\b", "", step.left).strip())
    if (
        step.sign.kind != "="
        or inner.left == step.left
        or inner.head not in ("density", "function")
    ):
        return False
    known = (
        context.forms(step.left) or context.forms(inner.left) or _is_settled(inner, context, made)
    )
    own = is_abstract(step.right) and _has_letter(inner)
    return not (known or own or _stands_for_densities(inner, made) and _has_letter(inner))


def is_condition(step: Step, made: list[Attempt]) -> bool:
    """Whether it sets a derivative to zero, or a formula to a 0 or 1 that it need not be."""
    formula, number = sorted((step.left, step.right), key=is_number)
    if key(number) == ("0",) and any(map(is_derivative, (formula, *step.earlier[:1]))):
        return True
    term, fails = parsed(formula), any(attempt.evidence.kind == "failed" for attempt in made)
    free = term is not None and term.symbols and Density not in term.kinds and not step.head
    return bool(step.lone and free and fails and key(number) in [("0",), ("1",)])


def is_disowned(step: Step) -> bool:
    """Whether the words just before it say that it is false."""
    return bool(_DISOWNED.search(step.lead))


def factorizes(step: Step) -> bool:
    """Whether a density is equated with a product that has one factor for each of its targets."""
    left, right = parsed(step.left), parsed(step.right)
    if step.sign.kind != "=" or not isinstance(left, Density) or right is None:
        return False
    if (factors := _densities(right)) is None:
        return False
    if not (left.kinds | right.kinds).isdisjoint((terms.Product, terms.Block)):
        return True
    ours, theirs = (
        sorted(str(terms.subject(x)).lower() for d in side for x in terms.flattened(d).args[0].args)
        for side in ([left], factors)
    )
    return ours == theirs


def _densities(product: Term) -> list[Term] | None:
    if isinstance(product, terms.Product):
        return _densities(product.body)
    if not isinstance(product, terms.Times):
        return [product] if isinstance(product, Density) else None
    parts = [_densities(factor) for factor in product.args]
    return None if None in parts else [factor for part in parts for factor in part or ()]


def _contradicts(made: list[Attempt]) -> bool:
    """Whether a factorization is one letter away from what the stated independences give."""
    for found in (attempt.evidence for attempt in made if attempt.evidence.kind == "failed"):
        if sum(isinstance(a, terms.Independent) for a in found.assumptions) > 1:
            edit = mend(found, ("symbol",))
            return edit is not None and len(_densities(sides(edit.claim)[1]) or ()) > 2
    return False


def _stands_for_densities(step: Step, made: list[Attempt]) -> bool:
    """Whether the right side is made of names that the page has given to densities."""
    claims = [a.evidence.claim for a in made if a.evidence.claim is not None and a.way != "detour"]
    formula = targets(step.left) & names(step.right) and not _calls(step.right)
    return not formula and any(Density in sides(claim)[1].kinds for claim in claims)


def _calls(side: str) -> bool:
    return (term := parsed(side)) is None or terms.Apply in term.kinds


def _has_form(step: Step, context: Context) -> bool:
    """Whether a display of this section has said what the left side is, perhaps for any index."""
    shown = [said for said in context.said if said.right and not (said.expired or said.inline)]
    general = [said for said in shown if said.kind != "alias" and said.sign == "="]
    if any(key(said.left) == key(step.left) for said in shown):
        return True
    whole = [use for use in uses(step.left, general) if use.spelt == key(step.left)]
    return step.head != "density" and any(use.value != use.said.right for use in whole)


def _lists_numbers(step: Step) -> bool:
    """Whether it is part of a chain such as P(A) = P(B) = 0.5."""
    others = [side for side in (*step.earlier, step.right) if side != step.last]
    alike = all(kind_of(side) == step.head for side in others)
    return step.sign.kind == "=" and not step.lone and is_number(step.last) and alike


def _has_letter(step: Step) -> bool:
    """Whether the distribution on the left is the page's p, or is also on the right."""
    letter = "".join(key(step.left)).partition("(")[0]
    return bool(re.fullmatch(r"[pP]|[pPf]_[A-Z,|]+", letter)) or f"{letter}(" in "".join(
        key(step.right)
    )


def _laws(context: Context) -> list[Said]:
    return [said for said in context.current("model", "asked") if said.is_law]


def _given(statement: str) -> frozenset[str]:
    return names(re.split(r"\\sim|\)\s*[=∝]", statement)[0]) - targets(statement)


def _is_derived_law(step: Step, context: Context) -> bool:
    """Whether the variable is defined, or has its law already, under other conditions."""
    if any(not (said.inline or said.expired) for said in context.forms(step.left)):
        return True
    laws = _laws(context)
    lawful = frozenset().union(*[targets(said.statement) for said in laws])
    own = [said for said in laws if targets(said.statement) == targets(step.left)]
    given = _given(step.left) & lawful
    same = any(_given(said.statement) & lawful == given for said in own)
    return bool(own) and not same and _subscript(step.left) == _subscript(own[-1].left)


def _is_settled(step: Step, context: Context, made: list[Attempt]) -> bool:
    """Whether the model so far already says what the left side is."""
    laws = _laws(context)
    lawful = families(frozenset().union(*[targets(said.statement) for said in laws]))
    subjects = families(targets(step.left) or symbols(step.left))
    if step.head == "moment" and subjects & lawful:
        return True
    if subjects and subjects <= lawful and not any(_is_other_case(step.left, s.left) for s in laws):
        return True
    failed = [a.evidence for a in made if a.evidence.kind == "failed" and a.evidence.assumptions]
    for found in failed[-1:]:
        assert found.claim is not None
        with suppress(BayestepsError):
            proof = answer(sides(found.claim)[0], found.assumptions).proof
            return proof is not None and Density not in proof.end.kinds
    return False


def _is_other_case(left: str, other: str) -> bool:
    """Whether they are x | z = 0 and x | z = 1, or the laws of x_1 and x_2."""
    if families(targets(left)) != families(targets(other)):
        return False
    cased = "=" in key(other.partition("\\sim")[0])
    return cased or _subscript(left).isdigit() and _subscript(other) not in ("i", _subscript(left))


def _subscript(text: str) -> str:
    return "".join(key(text)).partition("_")[2][:1]
