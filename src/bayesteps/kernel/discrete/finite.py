"""Variables with finitely many values: sums, maxima and independences, value by value.

The values are a variable's stated range, or else a premise P(X ∈ values | C) = 1 shows that no
others matter.
"""

from itertools import combinations, product

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, free_of
from bayesteps.kernel.discrete.atoms import is_event, is_variable, related, stated_range
from bayesteps.kernel.discrete.events import independence_in
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    ONE,
    Density,
    Independent,
    Listed,
    Message,
    Minus,
    Optimum,
    Over,
    Plus,
    Relation,
    Takes,
    Term,
    Times,
    Total,
    Where,
    equal,
    flattened,
    fraction_parts,
    own_value,
    plus,
    substitute,
)


@primitive
def stated_case(statement: Term, scope: Scope, assumed: Term, value: Term) -> None:
    """P(X = 2) = 1/6, from the assumption P(X = k) = 1/6, k = 1, …, 6."""
    stated = assumed in scope.assumptions.statements and isinstance(assumed, Where)
    require(stated and len(assumed.args[1].symbols) == 1, "{0} has no range", assumed)
    (symbol,) = assumed.args[1].symbols
    case, within = substitute(assumed, {symbol: value}).args
    density = sides(assumed.args[0])[0]
    runs = isinstance(density, Density) and any(
        isinstance(item, Takes) and item.value == symbol for item in density.targets
    )
    closed = not statement.symbols and statement == case
    require(
        runs and closed and holds(within, scope), "{0} is not a case of {1}", statement, assumed
    )


def _require_all(takes: Takes, values: Term, body: Term, scope: Scope, *facts: Fact) -> None:
    """That the variable has no other value, or that the body is zero at any other."""
    variable, value = takes.args
    distinct = all(related(scope, "≠", a, b) for a, b in combinations(values.args, 2))
    require(distinct and free_of(values, value, scope), "{0} may list a value twice", values)
    among = Relation("∈", variable, Listed(*values.args))
    covers = set(stated_range(scope, variable) or [None]) == set(values.args) or any(
        isinstance(density := fact.under(scope).args[0], Density)
        and fact.statement == equal(density.of([among], density.given), ONE)
        and free_of(density, value, scope)
        and _vanishes(body, density.head, {takes, *density.given})
        for fact in facts
    )
    require(covers and is_event(takes, scope), "{0} may have other values", variable)


def _vanishes(term: Term, distribution: str, items: set[Term]) -> bool:
    """Whether the term is zero wherever those arguments have no mass together."""
    if isinstance(term, Density):
        return term.head == distribution and items <= set(term.arguments)
    if isinstance(term, Total):
        shadows = any(term.takes.value.symbols & item.symbols for item in items)
        return not shadows and _vanishes(term.body, distribution, items)
    zero = (_vanishes(arg, distribution, items) for arg in term.args)
    return any(zero) if isinstance(term, Times | Over | Minus) else type(term) is Plus and all(zero)


@primitive
def finite_sum(statement: Term, scope: Scope, values: Term, *certain: Fact) -> None:
    """A sum over a variable, written out at the `Listed` values."""
    total, written = sides(statement)
    if not isinstance(total, Total):
        raise Refusal(Message("{0} is not a sum over a variable", total))
    _require_all(total.takes, values, total.body, scope, *certain)
    terms = plus(*[substitute(total.body, {total.takes.value: at}) for at in values.args])
    same = free_of(terms, total.takes.value, scope) and flattened(terms) == flattened(written)
    require(same, "{0} is not {1} written out", written, total)


@primitive
def finite_argmax(statement: Term, scope: Scope, values: Term, *facts: Fact) -> None:
    """The value at which a product of densities is shown to be larger than at each other one."""
    best, point = sides(statement)
    plain = isinstance(best, Optimum) and best.head == "argmax" and not best.constraints
    if not (isinstance(best, Optimum) and plain and len(best.over) == 1):
        raise Refusal(Message("{0} is not an argmax over one variable", best))
    (takes,), body = best.over, best.body
    above, below = fraction_parts(body)
    require(all(type(f) is Density for f in above + below), "{0} is no product of densities", body)
    _require_all(takes, values, body, scope, *facts)
    at = {value: substitute(body, {takes.value: value}) for value in values.args}
    require(point in at and len(at) > 1, "{0} is not among {1}", point, values)
    shown = {fact.under(scope) for fact in facts}
    wins = all((at[point] > at[value]) in shown for value in at if value != point)
    require(wins and free_of(at[point], takes.value, scope), "{0} is not the one best value", point)


@primitive
def independent_values(statement: Term, scope: Scope, one: Term, other: Term, *facts: Fact) -> None:
    """X ⊥ Y, because the events X = x and Y = y are independent for all `Listed` x and y."""
    plain = isinstance(statement, Independent) and not statement.given
    if not (plain and all(len(g.args) == 1 and is_variable(*g.args) for g in statement.args[:2])):
        raise Refusal(Message("{0} is not an independence of two variables", statement))
    cases: list[list[tuple[Term]]] = []
    for (variable,), values in zip(
        (statement.args[0].args, statement.args[1].args), (one, other), strict=True
    ):
        takes = own_value(variable)
        _require_all(takes, values, Density(statement.head, [takes], []), scope, *facts)
        cases.append([(Takes(variable, value),) for value in values.args])
    shown = {independence_in(fact.under(scope)) for fact in facts}
    follows = all((statement.head, a, b, ()) in shown for a, b in product(*cases))
    require(follows, "{0} was not shown at all values", statement)
