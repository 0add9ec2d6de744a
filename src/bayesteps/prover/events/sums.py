"""Writing out a sum over a variable that has finitely many values."""

from contextlib import suppress

from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.discrete.atoms import stated_range
from bayesteps.kernel.discrete.finite import finite_sum
from bayesteps.proof import Step, chained
from bayesteps.prover.events.knowledge import Knowledge
from bayesteps.rules.rewriting import everywhere, merged, sites
from bayesteps.rules.stated import integers, relations
from bayesteps.terms import (
    ONE,
    Abbreviation,
    Density,
    Listed,
    Message,
    Relation,
    Sum,
    Takes,
    Term,
    Total,
    densities_in,
    equal,
    flattened,
    plus,
    substitute,
    unfolded,
)

MOST_TERMS = 1024


def written_out(term: Term, scope: Scope) -> list[Step]:
    """At most two lines: the definitions unfolded, and then the finite sums."""
    lines: list[Step] = []
    if names := [
        name for _, name, _ in sites(term, Abbreviation) if Density in unfolded(name).kinds
    ]:
        fact = structure.unfolding(equal(term, flattened(unfolded(term))), scope)
        reason = Message("definition of {0}", tuple(dict.fromkeys(names)))
        lines.append(Step(fact, "unfold", reason))
        term = lines[-1].after
    steps: list[Step] = []
    while len([*sites(term, Density)]) < MOST_TERMS:
        if not (step := everywhere(term, (Total, Sum), _terms, scope)):
            break
        steps.append(step)
        term = step.after
    return [*lines, merged(chained(steps, scope).fact, steps)] if steps else lines


def _terms(total: Term, scope: Scope) -> Step | None:
    with suppress(Refusal):
        return _at_values(total, scope) if isinstance(total, Total) else _at_indices(total, scope)


def _at_indices(total: Term, scope: Scope) -> Step | None:
    index, first, last, body = total.args
    if (indices := integers(first, last)) is None:
        return None
    terms = plus(*[substitute(body, {index: at}) for at in indices])
    return Step(algebra(equal(total, terms), scope), "finite_sum", Message("write out the sum"))


def _at_values(total: Total, scope: Scope) -> Step:
    among, certain = all_values(total.takes, total.body, scope)
    terms = plus(*[substitute(total.body, {total.takes.value: at}) for at in among.right.args])
    fact = finite_sum(equal(total, flattened(terms)), scope, among.right, *certain)
    return Step(fact, "finite_sum", Message("since {0}", among))


def all_values(takes: Takes, body: Term, scope: Scope) -> tuple[Relation, tuple[Fact, ...]]:
    """X ∈ {…}, with the fact that no other value matters to the body, if that is not its range."""
    variable, value = takes.args
    if values := stated_range(scope, variable):
        return Relation("∈", variable, Listed(*values)), ()
    stated = densities_in(*[fact.statement for fact in relations(scope)])
    items = [item for density in stated for item in density.targets if isinstance(item, Takes)]
    found = dict.fromkeys(i.value for i in items if i.variable == variable and i.value != value)
    among = Relation("∈", variable, Listed(*found))
    for weight in (d for d in densities_in(body) if found and takes in d.arguments):
        for given in dict.fromkeys([(), weight.given if takes in weight.targets else ()]):
            with suppress(Refusal):
                sure = equal(weight.of([among], given), ONE)
                return among, (Knowledge(scope, weight, [sure]).added(sure, scope),)
    raise Refusal(Message("the values of {0} are not all known", variable))
