"""The parts of a term that are still to be worked out, and how their lines go together."""

from collections.abc import Iterator
from functools import reduce

from bayesteps.algebra.support import has_mass
from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import defined_by, laws_of
from bayesteps.closed_form.lines import (
    Closer,
    rewritten,
)
from bayesteps.kernel import Fact, structure
from bayesteps.kernel.calculus.supports import INFINITE
from bayesteps.kernel.models.laws import at_any
from bayesteps.proof import Proof, Step, chained
from bayesteps.terms import (
    ZERO,
    Abbreviation,
    Average,
    Binder,
    Call,
    Density,
    Integral,
    LawDensity,
    Message,
    Path,
    Sum,
    Takes,
    Term,
    Total,
)


def is_open(term: Term) -> bool:
    """Whether it has a density of the model, or a sum or an integral, still to be worked out."""
    if not term.kinds.isdisjoint((Density, Total, Integral)):
        return True
    return Sum in term.kinds and any(is_series(node) for node in term.walk())


def is_abstract(term: Term, scope: Scope) -> bool:
    """Whether it is the density of variables of which nothing is stated, such as a prior."""
    return isinstance(term, Density) and all(
        isinstance(item, Takes)
        and not laws_of(scope.assumptions, item.variable)
        and defined_by(scope.assumptions, item.variable) is None
        for item in term.targets
    )


def is_series(term: Term) -> bool:
    if not isinstance(term, Sum):
        return False
    values = [
        node.args[node.__class__ is Takes]
        for node in term.walk()
        if type(node) in (Takes, LawDensity)
    ]
    binomial = term.first == ZERO and Call("binomial", term.last, term.index) in term.walk()
    return term.last in INFINITE or term.index in values or binomial


def _open_parts(term: Term, scope: Scope, path: Path = ()) -> Iterator[tuple[Path, Term, Scope]]:
    """The largest parts to work out, each with what the binders around it say."""
    for position in structure.open_positions(term):
        part, place = term.args[position], (*path, position)
        if is_open(part) and not is_abstract(part, scope):
            inner = scope
            if isinstance(term, Total):
                inner = at_any(scope, term.takes)
            elif isinstance(term, Binder):
                inner = scope.inside(term, position)
            if isinstance(part, Density | Abbreviation | Total | Integral) or is_series(part):
                yield place, part, inner
            else:
                yield from _open_parts(part, inner, place)


def side_by_side(term: Term, scope: Scope, close: Closer) -> list[Step]:
    """Parts that go the same way go side by side. Otherwise each is a lemma."""
    chains: list[tuple[Path, tuple[Step, ...]]] = []
    leaning = False  # whether a part is defined only thanks to a factor beside it
    for path, part, inner in _open_parts(term, scope):
        weight = part.weight if isinstance(part, Average) else part
        if isinstance(weight, Density) and not has_mass(weight.of(weight.given), inner):
            leaning, inner = True, scope.at(term, path)
        if chain := close(part, inner):
            chains.append((path, chain))
    if leaning:  # then it is replaced while that factor is still there
        chains.sort(key=lambda chain: -len(_conditions(chain[1][0].before)))
    rules = {tuple(step.rule for step in chain) for _, chain in chains}
    if len(rules) > 1 or leaning and any(len(chain) > 1 for _, chain in chains):
        chains = [(path, (cited(chain),)) for path, chain in chains]
    lines = []
    for steps in zip(*[chain for _, chain in chains], strict=True):
        changes = [(path, step.fact) for (path, _), step in zip(chains, steps, strict=True)]
        fact, term = rewritten(term, changes, scope)
        lemmas = {lemma.fact.statement: lemma for step in steps for lemma in step.lemmas}
        reason = _jointly([step.reason for step in steps])
        if len({step.reason for step in steps}) > 1 and {step.rule for step in steps} == {"model"}:
            reason = Message("substitute the densities")
        lines.append(Step(fact, steps[0].rule, reason, (), tuple(lemmas.values())))
    return lines


def _jointly(reasons: list[Message]) -> Message:
    """The mean of x² under a law, and of x under it, are the mean of x², x under it."""
    first, *others = dict.fromkeys(reasons)
    if any(other.template != first.template for other in others):
        return reduce(lambda one, other: Message("{0}; {1}", one, other), others, first)
    columns = zip(*[reason.parts for reason in (first, *others)], strict=True)
    lists = [
        [p for part in column for p in (part if isinstance(part, tuple) else [part])]
        for column in columns
    ]
    return (
        Message(first.template, *[tuple(dict.fromkeys(parts)) for parts in lists])
        if others
        else first
    )


def _conditions(term: Term) -> tuple[Term, ...]:
    weight = term.weight if isinstance(term, Average) else term
    return weight.given if isinstance(weight, Density) else ()


def cited(chain: tuple[Step, ...]) -> Step:
    if len(chain) == 1:
        return chain[0]
    proof = chained(chain, max((step.fact.scope for step in chain), key=lambda s: len(s.facts)))
    return by_result(proof.fact, proof)


def by_result(fact: Fact, lemma: Proof) -> Step:
    return Step(fact, "lemma", Message("by the result for {0}", lemma.start), lemmas=(lemma,))
