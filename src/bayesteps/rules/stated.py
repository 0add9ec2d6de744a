"""The relations between probabilities that were assumed, as facts about single cases."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil, floor

from bayesteps.assumptions import Scope, remembered
from bayesteps.kernel import Fact, Refusal, quantifiers, structure
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.discrete.atoms import MOST_VALUES
from bayesteps.kernel.discrete.finite import stated_case
from bayesteps.kernel.discrete.rows import rational
from bayesteps.kernel.models import laws
from bayesteps.terms import (
    ONE,
    ZERO,
    And,
    Density,
    Distributed,
    ForEach,
    Law,
    Listed,
    Number,
    Over,
    Relation,
    Space,
    Takes,
    Term,
    Times,
    Where,
    as_term,
    densities_in,
    equal,
    substitute,
)


@remembered
def relations(scope: Scope) -> tuple[Fact, ...]:
    stated = [structure.hypothesis(fact, scope) for fact in scope.facts if Density in fact.kinds]
    found = [case for fact in stated for case in _instances(fact, scope)]
    ranged = [s for s in scope.assumptions.statements if isinstance(s, Where)]
    found += _coins(scope) if any(map(about_events, scope.assumptions.constraints)) else ()
    return (*found, *[case for statement in ranged for case in _cases(statement, scope)])


def _instances(fact: Fact, scope: Scope) -> Iterator[Fact]:
    match general := fact.statement:
        case Relation("=", Over(Density() as above, Density() as below), ratio) if rational(ratio):
            # Odds and likelihood ratios say more plainly that one is a multiple of the other.
            cleared, multiple = Times(general.left, below), Times(ratio, below)
            with suppress(Refusal):
                links = (
                    algebra(equal(above, cleared), scope),
                    structure.congruence(equal(cleared, multiple), scope, fact),
                )
                fact = structure.chain(equal(above, multiple), scope, *links)
            yield fact
        case Relation():
            yield fact
        case And():
            for part in general.args:
                yield from _instances(structure.conjunction(part, scope, fact), scope)
        case ForEach(index, first, last, body):
            for at in integers(first, last) or ():
                with suppress(Refusal):
                    one = quantifiers.instance(substitute(body, {index: at}), scope, fact, at)
                    yield from _instances(one, scope)


def _coins(scope: Scope) -> Iterator[Fact]:
    """Beside other stated probabilities, X ~ Bernoulli(r) states two more."""
    for law in scope.assumptions.laws:
        match law:
            case Distributed(
                Density(_, (Takes(variable, _),), ()) as one, Law("Bernoulli", (rate,))
            ):
                for value, mass in ((ONE, rate), (ZERO, ONE - rate)):
                    density = one.of([Takes(variable, value, style="equation")]).with_style("P")
                    with suppress(Refusal):
                        yield laws.model(equal(density, mass), scope)


def _cases(statement: Where, scope: Scope) -> Iterator[Fact]:
    """P(X = k) = 1/6, k = 1, …, 6 at each k."""
    within = statement.condition
    if len(within.symbols) != 1 or statement.statement.symbols != within.symbols:
        return
    listed = [node.args for node in within.walk() if isinstance(node, Listed)]
    ends = [node for node in within.walk() if isinstance(node, Number)]
    counted = Space in within.kinds and len(ends) == 2
    for at in listed[0] if listed else counted and integers(*ends) or ():
        with suppress(Refusal):
            case = substitute(statement.statement, dict.fromkeys(within.symbols, at))
            yield stated_case(case, scope, statement, at)


def integers(first: Term, last: Term) -> list[Term] | None:
    """The integers between two numbers, if they are few."""
    low, high = rational(first), rational(last)
    if low is None or high is None or high - low >= MOST_VALUES:
        return None
    return [as_term(at) for at in range(ceil(low), floor(high) + 1)]


@remembered
def stated_values(scope: Scope) -> dict[Density, Fact]:
    """For each density that is given a value, the fact density = value."""
    equations = [fact for fact in relations(scope) if fact.statement.head == "="]
    equations += [structure.converse(equal(*f.statement.args[::-1]), scope, f) for f in equations]
    waiting = [fact for fact in equations if isinstance(fact.statement.args[0], Density)]
    values: dict[Density, Fact] = {}
    size = -1
    while len(values) > size:
        size = len(values)
        for fact in waiting:
            density, value = fact.statement.args
            if density in values or not isinstance(density, Density):
                continue
            if Density not in value.kinds:
                values[density] = fact
            elif isinstance(value, Density) and (link := values.get(value)):  # P(A) = P(B) = 1/2
                ends = equal(density, link.statement.args[1])
                values[density] = structure.chain(ends, scope, fact, link)
    return values


def about_events(statement: Term) -> bool:
    """Whether it has an argument other than a variable at a symbol."""
    return any(
        not (isinstance(item, Takes) and not item.style and item.value.symbols)
        for density in densities_in(statement)
        for item in density.arguments
    )


def states_numbers(scope: Scope) -> bool:
    """Whether any assumption is about the probability of an event or of a fixed value."""
    assumptions = scope.assumptions
    ranged = any(isinstance(law, Where) for law in assumptions.laws)
    return any(map(about_events, assumptions.constraints)) or ranged and bool(stated_values(scope))
