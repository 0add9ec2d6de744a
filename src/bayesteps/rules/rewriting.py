"""One line that rewrites many parts of a term at once."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.proof import Step
from bayesteps.terms import Binder, Message, Path, Term, equal, flattened, replace_at

Kind = type | tuple[type, ...]
Link = Callable[[Term, Scope], Step | None]


def sites(
    term: Term, kind: Kind, path: Path = (), bound: bool = False
) -> Iterator[tuple[Path, Term, bool]]:
    """The outermost parts of a kind that can be rewritten, and whether each is under a binder."""
    if isinstance(term, kind):
        yield path, term, bound
    elif any(issubclass(found, kind) for found in term.kinds):
        for at in structure.open_positions(term):
            yield from sites(term.args[at], kind, (*path, at), bound or isinstance(term, Binder))


def everywhere(term: Term, kind: Kind, link: Link, scope: Scope) -> Step | None:
    """Put what `link` makes of each part in its place, from left to right.

    The line has the first link's rule, and the reasons and lemmas of them all.
    """
    steps: list[Step] = []
    line = term
    for path, part, bound in sites(term, kind):
        try:
            step = link(part, scope.at(line, path) if bound else scope)
        except Refusal:  # the factors beside it may show that its condition has mass
            step = link(part, scope.at(line, path))
        if step:
            after = replace_at(line, path, step.after)
            fact = structure.congruence(equal(line, after), scope, step.fact)
            steps.append(replace(step, fact=fact))
            line = after
    if not steps:
        return None
    facts = [step.fact for step in steps]
    if (flat := flattened(line)) != line:
        facts.append(structure.notation(equal(line, flat), scope))
    return merged(structure.chain(equal(term, flat), scope, *facts), steps)


def merged(fact: Fact, steps: list[Step]) -> Step:
    reasons = tuple(dict.fromkeys(step.reason for step in steps))
    if len(reasons) > 1 and all(reason.template == "since {0}" for reason in reasons):
        reasons = (Message("since {0}", tuple(reason.parts[0] for reason in reasons)),)
    reason = reasons[0] if len(reasons) == 1 else Message("{0}", reasons)
    lemmas = tuple({id(lemma): lemma for step in steps for lemma in step.lemmas}.values())
    return Step(fact, steps[0].rule, reason, steps[0].substeps if len(steps) == 1 else (), lemmas)
