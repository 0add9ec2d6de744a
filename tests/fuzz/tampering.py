"""Offer the kernel altered copies of real inferences. Whatever it accepts must still be true."""

from collections.abc import Iterator
from random import Random

from bayesteps import terms
from bayesteps.assumptions import Assumptions, Scope
from bayesteps.errors import BayestepsError
from bayesteps.kernel import Fact, Refusal
from bayesteps.kernel.fact import PRIMITIVES
from bayesteps.terms import Density, Term

RELATIONS = ("=", "≠", "<", "≤", ">", "≥")
NUMERIC = (
    *(Density, terms.Number, terms.Plus, terms.Minus, terms.Times, terms.Over, terms.Power),
    *(terms.Call, terms.Total, terms.Sum, terms.Product, terms.Average),
)


def inferences(fact: Fact) -> Iterator[Fact]:
    """The fact and all that it rests on."""
    yield fact
    for premise in fact.evidence:
        if isinstance(premise, Fact):
            yield from inferences(premise)


def accepted_variants(fact: Fact, rng: Random, count: int) -> Iterator[Fact]:
    for _ in range(count):
        statement, scope = fact.statement, fact.scope
        try:
            if rng.random() < 0.3:
                scope = _weakened(scope, rng)
            else:
                statement = _mutated(statement, rng)
            if statement != fact.statement or scope is not fact.scope:
                yield PRIMITIVES[fact.primitive](statement, scope, *fact.evidence)
        except (Refusal, BayestepsError):
            continue


def _weakened(scope: Scope, rng: Random) -> Scope:
    """The scope without some of its facts, or without one of its independences."""
    assumptions = scope.assumptions
    if assumptions.independences and rng.random() < 0.4:
        lost = rng.choice(assumptions.independences)
        kept = [statement for statement in assumptions.statements if statement != lost]
        return Scope(Assumptions(kept, assumptions.implied, assumptions.claims), scope.facts)
    keep = rng.choice((0, 0.5, 0.8))
    stated = assumptions.facts + assumptions.constraints
    return Scope(assumptions, [f for f in scope.facts if f in stated or rng.random() < keep])


def _mutated(statement: Term, rng: Random) -> Term:
    """One slip, made at one place or wherever the same part stands."""
    places = [(path, part) for path, part in terms.places(statement) if _is_open(statement, path)]
    parts = [part for _, part in places]
    choices = [(path, part, new) for path, part in rng.sample(places, min(len(places), 4))
               for new in _slips(part, parts, rng)]  # fmt: skip
    if not choices:
        return statement
    path, old, new = rng.choice(choices)
    if rng.random() < 0.6:
        return terms.replace_at(statement, path, new)

    def everywhere(term: Term) -> Term:
        if isinstance(term, terms.Abbreviation | Density) or term == old:
            return new if term == old else term
        return term.map(everywhere)

    return everywhere(statement)


def _is_open(statement: Term, path: terms.Path) -> bool:
    """Whether another number or statement at that place leaves the term well formed."""
    for position in path:
        last = position == len(statement.args) - 1
        closed = Density | terms.Takes | terms.Indexed | terms.Apply | terms.Independent
        if isinstance(statement, closed | terms.Divergence | terms.Entropy | terms.Information):
            return False
        if isinstance(statement, terms.Binder) and not last:
            return False
        if isinstance(statement, terms.Proportional) and last or statement.head == "∈":
            return False
        statement = statement.args[position]
    return True


def _slips(part: Term, parts: list[Term], rng: Random) -> Iterator[Term]:
    densities = [node for p in parts for node in p.walk() if isinstance(node, Density)]
    if isinstance(part, terms.Relation) and part.head in RELATIONS:
        yield terms.Relation(rng.choice(RELATIONS), *part.args)
    if isinstance(part, NUMERIC):
        yield rng.choice([other for other in parts if isinstance(other, NUMERIC)])
        yield rng.choice([terms.ONE, terms.ZERO, -part, part * part, 1 / part, part / part])
    if isinstance(part, terms.Times | terms.Plus | terms.Over):
        yield rng.choice(part.args)
        yield part.with_args(*reversed(part.args))
    if isinstance(part, terms.Total | terms.Counted):
        yield part.body
    if isinstance(part, terms.Total):
        yield part.with_args(rng.choice(_values(densities) or [part.takes]), part.body)
    if isinstance(part, terms.Counted):
        index, first, last, body = part.args
        yield part.with_args(index, first + rng.choice((0, 1)), last - rng.choice((0, 1)), body)
    if isinstance(part, Density):
        item = rng.choice(rng.choice(densities).arguments)
        targets, given = ([i for i in side.args if i != item] for side in part.args)
        yield part.of([*targets, item], given)
        if targets:
            yield part.of(targets, given)
            yield part.of(targets, [*given, item])
    if isinstance(part, terms.Independent):
        item = rng.choice([i for group in part.args for i in group.args])
        groups = [[i for i in group.args if i != item] for group in part.args]
        rng.choice([*groups, []]).append(item)
        if all(groups[:2]):
            yield part.with_args(*[terms.Group(*group) for group in groups])


def _values(densities: list[Density]) -> list[Term]:
    """The arguments that a sum could bind."""
    items = [item for density in densities for item in density.arguments]
    return [i for i in items if isinstance(i, terms.Takes) and i == terms.own_value(i.variable)]
