"""A density in terms of the model's own factors, with the sums pushed inward."""

from typing import cast

from bayesteps.assumptions import Scope, core
from bayesteps.independence import factorizations
from bayesteps.proof import Proof, Step, chained
from bayesteps.prover.equality import plainly_equal
from bayesteps.rules import definition, independence
from bayesteps.rules.factors import united, without
from bayesteps.rules.named.dependence import blanket
from bayesteps.rules.named.marginals import pushed_inward, summing
from bayesteps.rules.shape import shape
from bayesteps.terms import (
    Density,
    Message,
    Over,
    Takes,
    Term,
    Variable,
    fraction_parts,
    fresh,
    own_value,
    subject,
    times,
)


def solve(query: Term, scope: Scope) -> Proof | None:
    if not (isinstance(query, Density) and all(isinstance(x, Takes) for x in query.arguments)):
        return None
    factors = _model(query, scope)
    if factors is None:
        return None
    steps: list[Step] = []
    if (short := blanket(query, scope)) != query:
        steps.append(independence.link(query, short, scope))
    line: Term = short
    for rule, reason, after in _lines(short, factors, scope):
        if shape(after) != shape(line):
            steps.append(Step(plainly_equal(line, after, scope), rule, reason))
            line = after
    if not steps:
        steps.append(
            Step(plainly_equal(query, query, scope), "notation", Message("a factor of the model"))
        )
    return chained(steps, scope)


def _model(query: Density, scope: Scope) -> dict[Term, Density] | None:
    """The factor of each variable, from a factorization that lists all those of the query."""
    for found in factorizations(scope.assumptions):
        stated = core(found.statements[0])
        parts = fraction_parts(stated.args[1])[0]
        if all(isinstance(part, Density) and part.head == query.head for part in parts):
            factors = {subject(x): f for f in cast(list[Density], parts) for x in f.targets}
            inputs = {subject(item) for item in cast(Density, stated.args[0]).given}
            targets, given = [set(map(subject, group.args)) for group in query.args]
            if targets <= factors.keys() and inputs <= given <= inputs | factors.keys():
                return factors
    return None


def _lines(
    query: Density, model: dict[Term, Density], scope: Scope
) -> list[tuple[str, Message, Term]]:
    values = {subject(item): cast(Takes, item) for item in query.arguments}
    # The other variables' factors add up to 1.
    needed = list(values)
    for variable in needed:
        needed += (
            without(map(subject, model[variable].arguments), needed) if variable in model else ()
        )
    hidden = tuple(
        _summed(variable, query) for variable in model if variable in needed[len(values) :]
    )
    targets = tuple(_summed(subject(item), query, item) for item in query.targets)

    def factors(*over: Takes) -> list[Density]:
        placed = values | {takes.variable: takes for takes in over}
        stated = united(factor for variable, factor in model.items() if variable in needed)
        groups = [[[placed[subject(x)] for x in group.args] for group in f.args] for f in stated]
        return [query.of(*group) for group in groups]

    above, below = factors(*hidden), factors(*hidden, *targets)
    observed = [x for x in query.given if subject(x) in model]
    inputs = without(query.given, observed)
    varying = {subject(item) for item in hidden + targets}
    # A factor that no chain of unobserved variables ties to the targets cancels.
    tied = {subject(item) for item in targets}
    met = [set(map(subject, f.arguments)) & varying for f in above]
    for _ in above:
        tied = tied.union(*[group for group in met if group & tied])
    moving = [at for at, f in enumerate(above) if not tied.isdisjoint(map(subject, f.arguments))]
    everything, hidden = hidden, tuple(takes for takes in hidden if takes.variable in tied)
    top = _inward([above[at] for at in moving], hidden, scope)
    if not any(item in observed for at in moving for item in above[at].targets):
        # Nothing that is observed depends on the rest, so there is nothing to normalize.
        flat = summing(hidden, times(*[above[at] for at in moving]), scope)
        return [("factorization", _factorized(hidden), flat), ("linearity", _INWARD, top)]
    flat = summing(everything, times(*above), scope)
    quotient = Over(query.of([*query.targets, *observed], inputs), query.of(observed, inputs))
    bottom = _inward([below[at] for at in moving], hidden, scope, targets)
    cancelled = Message("cancel the common factors")
    both = _INWARD if len(moving) == len(above) else Message("{0}; {1}", _INWARD, cancelled)
    last = both if hidden else cancelled
    return [
        (definition.name, definition.reason, quotient),
        (
            "factorization",
            _factorized(everything),
            Over(flat, summing(targets + everything, times(*below), scope)),
        ),
        ("linearity", last, Over(top, bottom)),
    ]


_INWARD = Message("push the sums inward")


def _factorized(over: tuple[Takes, ...]) -> Message:
    if not over:
        return Message("the model's factorization")
    return Message("the model's factorization, summed over {0}", tuple(x.value for x in over))


def _summed(variable: Term, query: Density, like: Term | None = None) -> Takes:
    """The variable at a symbol that the query does not use."""
    takes = own_value(variable)
    symbol = like.args[1] if like is not None and type(like.args[1]) is Variable else takes.value
    return Takes(variable, fresh(symbol, query.symbols)) if isinstance(symbol, Variable) else takes


def _inward(
    factors: list[Density], hidden: tuple[Takes, ...], scope: Scope, last: tuple[Takes, ...] = ()
) -> Term:
    """Sum out first the variable that shares a factor with the fewest others."""
    groups = [set(factor.arguments) for factor in factors]
    order: list[Takes] = []

    def neighbours(takes: Takes) -> set[Term]:
        return set[Term]().union(*[group for group in groups if takes in group])

    while left := without(hidden, order):
        order.append(takes := min(cast(tuple[Takes], left), key=lambda x: len(neighbours(x))))
        groups = [g for g in groups if takes not in g] + [neighbours(takes) - {takes}]
    return pushed_inward(factors, (*order, *last), scope)
