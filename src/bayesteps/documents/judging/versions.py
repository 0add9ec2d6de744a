"""The two sides of a step, with more and more of what earlier lines say put in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bayesteps import terms
from bayesteps.documents.context.bearing import Context
from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import (
    is_abstract,
    is_number,
    key,
    names,
    parsed,
    variables,
)
from bayesteps.documents.context.substitution import substituted, uses
from bayesteps.documents.judging.steps import Step
from bayesteps.terms import Average, Density

MOST_ROUNDS = 3  # of substitution
_SEMICOLON = re.compile(r"(?<!\\);(?=[^()]*=[^()]*\))")  # p(x; Z = k) may be p(x, Z = k)
_MIXED = re.compile(r"^(\d+)(?:\s|\\,)*(\\[dt]?frac\s*(?:\{\d+\}\s*\{\d+\}|\d\d))$")  # 3½
_ESTIMATE = re.compile(
    r"\\(?:wide)?hat\b|\^\{?(?:\*|\\star|\\ast)\}?"
    r"|_\{\s*(?:\\[a-z]+\s*\{?\s*)?(?:MLE?|MAP|ml|mle)\s*\}?\s*\}"
)


class Version(NamedTuple):
    """The two sides, with what earlier lines say put in."""

    left: str
    right: str
    used: tuple[Said, ...] = ()


def versions(step: Step, context: Context) -> Iterator[Version]:
    left, right, sign = step.left, step.right, step.sign.kind
    yield Version(left, right)
    if sign in "~⊥∈":
        return
    if _SEMICOLON.search(step.text) and is_abstract(step.text):
        left, right = _SEMICOLON.sub(",", left), _SEMICOLON.sub(",", right)
    left, right = (_MIXED.sub(r"\1 + \2", side) for side in (left, right))
    yield Version(left, right)
    forms = context.forms(left, "=≡∝" if sign == "∝" else "=≡")
    forms = [said for said in forms if not repeats(said, left, right)]
    for said in forms[:1] + forms[1:][-1:]:
        yield Version(said.right, right, (said,))
    if sign == "∝":
        yield _with_kernels(Version(left, right), context)
    latest, earliest = (
        [s for s in context.equations(first) if not repeats(s, left, right)]
        for first in (False, True)
    )
    version = Version(left, right)
    for _ in range(MOST_ROUNDS):
        if version == (version := _rewritten(version, latest, common=False)):
            break
        yield version
    yield _rewritten(Version(left, right), earliest, common=False)
    yield _rewritten(Version(left, right), earliest, common=True)
    if is_abstract(step.text):  # a random variable cannot be defined, but its formula can be put in
        version = Version(left, right)
        for _ in range(2):
            yield (version := _rewritten(version, _averaged(version, context), common=False))


def _with_kernels(version: Version, context: Context) -> Version:
    """In a proportion, a factor of the left side may be replaced by what it is proportional to."""
    side = parsed(version.left)
    factors = terms.fraction_parts(side)[0] if side is not None else []
    kernels = [said for said in context.proportions() if parsed(said.left) in factors]
    version = _rewritten(version, kernels, common=False) if factors[1:] else version
    return _rewritten(version, context.equations(), common=False) if version.used else version


def _averaged(version: Version, context: Context) -> list[Said]:
    """The formulas for what is averaged, and is no argument of a density or condition."""
    sides = [term for term in map(parsed, version[:2]) if term is not None]
    weights = [node.weight for side in sides for node in side.walk() if isinstance(node, Average)]
    densities = [d for side in sides for d in side.find(Density)]
    barred = [x for d in densities for x in (d.given if d in weights else d.arguments)]
    taken = {symbol.name for item in barred for symbol in item.symbols}
    return [said for said in context.formulas() if weights and said.label not in taken]


def restated(said: Said, version: Version, context: Context) -> str:
    """What was put into a step is put into the definitions that it needs, too."""
    if said.kind != "definition":
        return said.statement
    equations = [s for s in version.used if s.kind == "premise"] + context.aliases()
    body = said.statement.index(":=")
    found = [use for use in uses(said.statement, equations) if use.start > body]
    return substituted(said.statement, found)


def repeats(said: Said, left: str, right: str) -> bool:
    """A claim that was not shown is not shown by being made again."""
    return not said.shown and {key(said.left), key(said.right)} == {key(left), key(right)}


def _rewritten(version: Version, equations: list[Said], common: bool) -> Version:
    """With the equations put in. What both sides have is left alone, unless `common` is set."""
    sides = version[:2]
    ours, theirs = found = [uses(side, equations) for side in sides]
    if not common:
        both = {use.spelt for use in ours} & {use.spelt for use in theirs}
        found = [[use for use in side if use.spelt not in both] for side in found]
    left, right = map(substituted, sides, found)
    used = dict.fromkeys([*version.used, *[use.said for side in found for use in side]])
    return Version(left, right, (*used,))


def with_lists(version: Version, context: Context) -> Version:
    return _rewritten(version, context.aliases(), common=True)


def as_unknowns(version: Version, context: Context) -> Version:
    """An estimate gets its hat only when the equation for it has been solved."""
    plain = Version(_ESTIMATE.sub(" ", version.left), _ESTIMATE.sub(" ", version.right))
    known = frozenset().union(*[names(said.statement) for said in context.current("premise")])
    marked = names(version.left) | names(version.right)
    hatless = names(plain.left) | names(plain.right)
    solved = hatless != marked and known.isdisjoint(marked - hatless)
    return plain if solved and not is_number(plain.right) else version


def written_out(version: Version, context: Context) -> Version:
    """With the formula of every defined symbol put in, on both sides."""
    ahead = [said for said in context.ahead if said.kind == "definition" and not said.is_value]
    taken = variables(version.left) | variables(version.right)
    calls = [
        f for side in map(parsed, version[:2]) if side is not None for f in side.find(terms.Apply)
    ]
    taken |= {x.name for call in calls for x in call.symbols}
    formulas = [said for said in context.formulas() + ahead if said.label not in taken]
    return _rewritten(version, formulas, common=True)
