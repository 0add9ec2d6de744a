"""The attempts to show a step. Ever more of the page is brought in, until it holds."""

from collections.abc import Iterator
from typing import NamedTuple

from bayesteps import terms
from bayesteps.documents.context.bearing import Context
from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import (
    families,
    is_abstract,
    kind_of,
    parsed,
    symbols,
    targets,
)
from bayesteps.documents.evidence.interpretation import weigh
from bayesteps.documents.evidence.weighing import Evidence
from bayesteps.documents.findings import Status
from bayesteps.documents.judging.steps import Step
from bayesteps.documents.judging.versions import (
    Version,
    as_unknowns,
    repeats,
    restated,
    versions,
    with_lists,
    written_out,
)

MOST_OPEN = 3  # attempts with the model that neither hold nor fail: they are the slow ones
MOST_NEAREST = 4  # statements, where all together cannot be read


class Attempt(NamedTuple):
    """The ways are "alone", "definitions", "premises", "model", "detour", "values" and "fixed".

    The last two hold only at an example's values, and only with a defined symbol held fixed.
    """

    evidence: Evidence
    used: list[Said]
    way: str


def attempts(step: Step, context: Context) -> list[Attempt]:
    """They end with the first that holds."""
    search, own = _Search(step, context), Version(step.left, step.right)
    if search.holds("alone", own, context.binding(step.text)):
        # What a sum or a derivative treats as a constant may be defined by its variable.
        if _hides_dependence(search.made[0].evidence, whole := written_out(own, context)):
            alone = search.made.pop()
            if not search.holds("definitions", whole, []):
                return [Attempt(alone.evidence, [*whole.used], "fixed")]
        return search.made
    for way, version, given in _plans(step, context):
        if way != "definitions" and all(a.evidence.claim is None for a in search.made):
            break  # more assumptions will not make it readable
        if search.holds(way, version, given):
            break
    return search.made


class _Search:
    def __init__(self, step: Step, context: Context) -> None:
        self.step, self.context, self.made = step, context, list[Attempt]()
        self.tried: dict[str, list[tuple[set[str], str]]] = {}
        # Whatever is put in for it, the head of the chain says what varies.
        head = step.earlier[0] if step.earlier else step.left if step.head else ""
        self.head = head if head and parsed(head) is not None else ""

    def holds(self, way: str, version: Version, given: list[Said]) -> bool:
        text = self.step.between(version.left, version.right)
        assumed = [restated(said, version, self.context) for said in given]
        if self._is_idle(way, text, {*assumed}):
            return False
        found = weigh(text, assumed, self.head)
        self.tried[text].append(({*assumed}, found.kind))
        self.made.append(Attempt(found, [*version.used, *given], way))
        if found.claim is None and given and parsed(text) is not None:
            # One statement that does not fit spoils the rest.
            nearest = [said for said in given if said.speaks_of(symbols(text))]
            return self.holds(way, version, nearest[-MOST_NEAREST:])
        return found.holds

    def _is_idle(self, way: str, text: str, assumed: set[str]) -> bool:
        """Whether it was tried, or failed with more assumed, or the model has had its share."""
        earlier = self.tried.setdefault(text, [])
        if any(assumed == more or assumed < more and kind == "failed" for more, kind in earlier):
            return True
        slow = [a.evidence for a in self.made if a.way == way == "model"]
        return sum(e.kind == "open" and e.claim is not None for e in slow) >= MOST_OPEN


def _hides_dependence(shown: Evidence, whole: Version) -> bool:
    assert shown.claim is not None
    binders = [node for node in shown.claim.walk() if isinstance(node, terms.Binder)]
    return any(
        said.label in {x.name for x in binder.body.symbols}
        and not families(symbols(said.right)).isdisjoint(_bound_letters(binder))
        and families([said.label]).isdisjoint(_bound_letters(binder))
        for said in whole.used
        for binder in binders
    )


def _bound_letters(binder: terms.Binder) -> frozenset[str]:
    """A sum over i binds every sequence that it runs through."""
    members = [m.base for m in binder.body.find(terms.Member) if m.index in binder.bound]
    return families(str(terms.base_of(x).head) for x in (*binder.bound, *members))


def _plans(step: Step, context: Context) -> Iterator[tuple[str, Version, list[Said]]]:
    """Statements that would show the step, each with what is assumed for it."""
    own, made = Version(step.left, step.right), list[Version]()
    for version in versions(step, context):
        made.append(version := with_lists(version, context))
        yield "definitions", version, context.bearing(*version[:2])
    if step.sign.kind == "=" and not is_abstract(step.text):
        solved = as_unknowns(own, context)
        if premises := [s for s in context.premises(*solved[:2]) if not repeats(s, *own[:2])]:
            given = context.bearing(*solved[:2]) if solved is own else []
            yield "premises", solved, given + premises
    for version in dict.fromkeys([made[0], min(made[1:] or made, key=_distance)]):
        yield from (("model", version, given) for given in _models(step, version, context))
    if step.before not in (Status.proved, Status.tested) and step.sign.kind in "=∝":
        for side in dict.fromkeys([*step.earlier[-1:], *step.earlier[:1]]):
            version = with_lists(Version(side, step.right), context)
            yield "detour", version, context.bearing(*version[:2])
    yield "values", made[0], context.bearing(*made[0][:2], values=True)


def _models(step: Step, version: Version, context: Context) -> Iterator[list[Said]]:
    """Its independences alone, then the whole model, then what of it is displayed."""
    abstract = [*map(is_abstract, version[:2])]
    if not any(abstract) and step.sign.kind not in "~⊥":
        return
    given = context.bearing(*version[:2], model=True)
    model = families(x for s in given if s.kind in ("model", "asked") for x in symbols(s.statement))
    # A density is equal to a formula only if something is assumed of its variable.
    lone = kind_of(version.left) == "density" and not abstract[1]
    if not model or lone and model.isdisjoint(families(targets(version.left))):
        return
    if all(abstract):
        yield [said for said in given if not said.is_law and not said.is_number]
    yield given
    yield [said for said in given if not said.inline]


def _distance(version: Version) -> int:
    return len(families(symbols(version.left)) ^ families(symbols(version.right)))
