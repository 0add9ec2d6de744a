"""The attempts to show a step. Ever more of the page is brought in, until it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bayesteps.documents.context import Context, Said
from bayesteps.documents.evidence import Evidence, weigh
from bayesteps.documents.findings import Status
from bayesteps.documents.spelling import (
    families,
    is_abstract,
    is_number,
    key,
    kind_of,
    names,
    parsed,
    symbols,
    targets,
    tokens,
)
from bayesteps.documents.steps import Step
from bayesteps.documents.substitution import substituted, uses
from bayesteps.terms import Average, Density

MOST_OPEN = 3  # attempts with the model that neither hold nor fail: they are the slow ones
MOST_NEAREST = 4  # statements, where all together cannot be read
MOST_ROUNDS = 3  # of substitution
_SEMICOLON = re.compile(r"(?<!\\);(?=[^()]*=[^()]*\))")  # p(x; Z = k) may be p(x, Z = k)
_MIXED = re.compile(r"^(\d+)(?:\s|\\,)*(\\[dt]?frac\s*(?:\{\d+\}\s*\{\d+\}|\d\d))$")  # 3½
_ESTIMATE = re.compile(
    r"\\(?:wide)?hat\b|\^\{?(?:\*|\\star|\\ast)\}?"
    r"|_\{\s*(?:\\[a-z]+\s*\{?\s*)?(?:MLE?|MAP|ml|mle)\s*\}?\s*\}"
)


class Attempt(NamedTuple):
    evidence: Evidence
    used: list[Said]
    way: str  # "alone", "definitions", "premises", "model", "detour" or "values"


class _Version(NamedTuple):
    """The two sides, with what earlier lines say put in."""

    left: str
    right: str
    used: tuple[Said, ...] = ()


def attempts(step: Step, context: Context) -> list[Attempt]:
    made: list[Attempt] = []
    seen: set[tuple[str, ...]] = set()
    refuted: dict[str, list[set[str]]] = {}
    # Whatever is put in for it, the head of the chain says what varies.
    head = step.earlier[0] if step.earlier else step.left if step.head else ""
    head = head if head and parsed(head) is not None else ""

    def attempt(way: str, version: _Version, given: list[Said]) -> bool:
        text = step.between(version.left, version.right)
        assumed = [_restated(said, version, context) for said in given]
        slow = [a for a in made if a.way == way == "model" and a.evidence.kind == "open"]
        if (text, *assumed) in seen or sum(a.evidence.claim is not None for a in slow) >= MOST_OPEN:
            return False
        if any({*assumed} <= fuller for fuller in refuted.get(text, ())):
            return False  # fewer assumptions cannot help
        seen.add((text, *assumed))
        found = weigh(text, assumed, head)
        made.append(Attempt(found, [*version.used, *given], way))
        if found.kind == "failed":
            refuted.setdefault(text, []).append({*assumed})
        if found.claim is None and given and parsed(text) is not None:
            # One statement that does not fit spoils the rest.
            nearest = [said for said in given if said.speaks_of(symbols(text))]
            return attempt(way, version, nearest[-MOST_NEAREST:])
        return found.holds

    if not attempt("alone", _Version(step.left, step.right), context.asked(step.text)) and tokens(
        step.text
    ):
        for way, version, given in _plans(step, context):
            if way != "definitions" and all(a.evidence.claim is None for a in made):
                break  # more assumptions will not make it readable
            if attempt(way, version, given):
                break
    return made


def _plans(step: Step, context: Context) -> Iterator[tuple[str, _Version, list[Said]]]:
    """Statements that would show the step, each with what is assumed for it."""
    own = _Version(step.left, step.right)
    versions: list[_Version] = []
    for version in _versions(step, context):
        versions.append(version := _with_lists(version, context))
        yield "definitions", version, context.bearing(*version[:2])
    if step.sign.kind == "=" and not is_abstract(step.text):
        solved = _as_unknowns(own, context)
        if premises := [s for s in context.premises(*solved[:2]) if not _repeats(s, *own[:2])]:
            given = context.bearing(*solved[:2]) if solved is own else []
            yield "premises", solved, given + premises
    closest = min(versions[1:] or versions, key=_distance)
    for version in dict.fromkeys([versions[0], closest]):
        if is_abstract(version.left) or is_abstract(version.right) or step.sign.kind in "~⊥":
            given = context.bearing(*version[:2], model=True)
            if _is_modelled(version, given):
                if is_abstract(version.left) and is_abstract(version.right):
                    yield (
                        "model",
                        version,
                        [said for said in given if not said.is_law and not said.is_number],
                    )
                yield "model", version, given
                yield "model", version, [said for said in given if not said.inline]
    if step.before not in (Status.proved, Status.tested) and step.sign.kind in "=∝":
        for side in dict.fromkeys([*step.earlier[-1:], *step.earlier[:1]]):
            version = _with_lists(_Version(side, step.right), context)
            yield "detour", version, context.bearing(*version[:2])
    yield "values", versions[0], context.bearing(*versions[0][:2], values=True)


def _versions(step: Step, context: Context) -> Iterator[_Version]:
    left, right, sign = step.left, step.right, step.sign.kind
    yield _Version(left, right)
    if sign in "~⊥∈":
        return
    if _SEMICOLON.search(step.text) and is_abstract(step.text):
        left, right = _SEMICOLON.sub(",", left), _SEMICOLON.sub(",", right)
    left, right = (_MIXED.sub(r"\1 + \2", side) for side in (left, right))
    yield _Version(left, right)
    forms = context.forms(left, "=≡∝" if sign == "∝" else "=≡")
    forms = [said for said in forms if not _repeats(said, left, right)]
    for said in forms[:1] + forms[1:][-1:]:
        yield _Version(said.right, right, (said,))
    latest, earliest = (
        [s for s in context.equations(first) if not _repeats(s, left, right)]
        for first in (False, True)
    )
    version = _Version(left, right)
    for _ in range(MOST_ROUNDS):
        if version == (version := _rewritten(version, latest, common=False)):
            break
        yield version
    yield _rewritten(_Version(left, right), earliest, common=False)
    yield _rewritten(_Version(left, right), earliest, common=True)
    if is_abstract(step.text):  # a random variable cannot be defined, but its formula can be put in
        version = _Version(left, right)
        for _ in range(2):
            yield (version := _rewritten(version, _averaged(version, context), common=False))


def _is_modelled(version: _Version, given: list[Said]) -> bool:
    """A density is equal to a formula only if something is assumed of its variable."""
    model = families(x for s in given if s.kind in ("model", "asked") for x in symbols(s.statement))
    lone = kind_of(version.left) == "density" and not is_abstract(version.right)
    return bool(model) and not (lone and model.isdisjoint(families(targets(version.left))))


def _averaged(version: _Version, context: Context) -> list[Said]:
    """The formulas for what is averaged, and is no argument of a density or condition."""
    sides = [term for term in map(parsed, version[:2]) if term is not None]
    weights = [node.weight for side in sides for node in side.walk() if isinstance(node, Average)]
    densities = [d for side in sides for d in side.find(Density)]
    barred = [x for d in densities for x in (d.given if d in weights else d.arguments)]
    taken = {symbol.name for item in barred for symbol in item.symbols}
    return [said for said in context.formulas() if weights and said.label not in taken]


def _distance(version: _Version) -> int:
    return len(families(symbols(version.left)) ^ families(symbols(version.right)))


def _restated(said: Said, version: _Version, context: Context) -> str:
    """What was put into a step is put into the definitions that it needs, too."""
    if said.kind != "definition":
        return said.statement
    equations = [s for s in version.used if s.kind == "premise"] + context.aliases()
    body = said.statement.index(":=")
    found = [use for use in uses(said.statement, equations) if use.start > body]
    return substituted(said.statement, found)


def _repeats(said: Said, left: str, right: str) -> bool:
    """A claim that was not shown is not shown by being made again."""
    return not said.shown and {key(said.left), key(said.right)} == {key(left), key(right)}


def _rewritten(version: _Version, equations: list[Said], common: bool) -> _Version:
    """With the equations put in. What both sides have is left alone, unless `common` is set."""
    sides = version[:2]
    ours, theirs = found = [uses(side, equations) for side in sides]
    if not common:
        both = {use.spelt for use in ours} & {use.spelt for use in theirs}
        found = [[use for use in side if use.spelt not in both] for side in found]
    left, right = map(substituted, sides, found)
    used = dict.fromkeys([*version.used, *[use.said for side in found for use in side]])
    return _Version(left, right, (*used,))


def _with_lists(version: _Version, context: Context) -> _Version:
    return _rewritten(version, context.aliases(), common=True)


def _as_unknowns(version: _Version, context: Context) -> _Version:
    """An estimate gets its hat only when the equation for it has been solved."""
    plain = _Version(*[_ESTIMATE.sub(" ", side) for side in version[:2]])
    known = frozenset().union(*[names(said.statement) for said in context.current("premise")])
    marked = names(version.left) | names(version.right)
    hatless = names(plain.left) | names(plain.right)
    solved = hatless != marked and known.isdisjoint(marked - hatless)
    return plain if solved and not is_number(plain.right) else version
