"""Writing out a sum over a variable that has finitely many values."""

from contextlib import suppress

from bayesteps.assumptions import Scope
from bayesteps.kernel import Refusal, structure
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.atoms import stated_range
from bayesteps.kernel.events import finite_sum
from bayesteps.kernel.rows import rational
from bayesteps.proof import Step, chained
from bayesteps.prover.events.knowledge import MOST_INSTANCES, Knowledge, relations
from bayesteps.rules.cases import densities_in
from bayesteps.rules.rewriting import everywhere, merged, sites
from bayesteps.terms import (
    ONE,
    Abbreviation,
    Density,
    Listed,
    Message,
    Number,
    Relation,
    Sum,
    Takes,
    Term,
    Total,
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
    if names := [name for _, name, _ in sites(term, Abbreviation) if Density in name.meaning.kinds]:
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
    low, high = rational(first), rational(last)
    if low is None or high is None or high - low >= MOST_INSTANCES:
        return None
    terms = plus(*[substitute(body, {index: Number(at)}) for at in range(int(low), int(high) + 1)])
    return Step(algebra(equal(total, terms), scope), "finite_sum", Message("write out the sum"))


def _at_values(total: Total, scope: Scope) -> Step | None:
    variable, value = total.takes.args
    stated = densities_in(*[fact.statement for fact in relations(scope)])
    named = [
        i for d in stated for i in d.targets if isinstance(i, Takes) and i.variable == variable
    ]
    found = [item.value for item in named if item.value != value]
    if not (values := stated_range(scope, variable) or tuple(dict.fromkeys(found))):
        return None
    terms = plus(*[substitute(total.body, {value: at}) for at in values])
    statement, among = equal(total, flattened(terms)), Relation("∈", variable, Listed(*values))
    reason = Message("since {0}", among)
    if stated_range(scope, variable):
        return Step(finite_sum(statement, scope, among.right), "finite_sum", reason)
    for weight in (d for d in densities_in(total.body) if total.takes in d.arguments):
        for given in dict.fromkeys([(), weight.given if total.takes in weight.targets else ()]):
            with suppress(Refusal):
                sure = equal(weight.of([among], given), ONE)
                certain = Knowledge(scope, weight, [sure]).added(sure, scope)
                return Step(
                    finite_sum(statement, scope, among.right, certain), "finite_sum", reason
                )
    return None
