"""Probabilities and moments as expectations of one variable at a time."""

from bayesteps.algebra import nonnegative
from bayesteps.assumptions import Scope, free_of, own_values
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.kernel.laws import as_density, require_defined
from bayesteps.kernel.supports import OPPOSITE, indicator
from bayesteps.terms import (
    And,
    Average,
    Binder,
    Block,
    Covariance,
    Density,
    Event,
    Expectation,
    Group,
    Member,
    Message,
    Not,
    Or,
    Random,
    Relation,
    Statement,
    Takes,
    Term,
    Variable,
    Variance,
    conjuncts,
    fresh,
    own_value,
    substitute,
    unfolded,
)


def as_expectation(density: Density, scope: Scope) -> Term:
    """P(event | c) as the expectation of its indicator, over the variables that c leaves open."""
    event = unfolded(And(*density.targets))
    plain = not any(issubclass(kind, Takes | Event | Binder | Block) for kind in event.kinds)
    require(plain, "{0} is not an event about single variables", event)
    values = {item.variable: item.value for item in density.given if isinstance(item, Takes)}
    over: list[Term] = []
    for variable in dict.fromkeys(_variables(event)):
        if variable not in values:
            takes = own_value(variable)
            if isinstance(takes.value, Variable):
                name = takes.value.name
                taken = density.symbols.union(scope.assumptions.parameters, Group(*over).symbols)
                takes = Takes(variable, fresh(Variable(name[0].lower() + name[1:]), taken))
            require(free_of(density, takes.value, scope), "{0} mentions {1}", density, takes)
            over.append(takes)
            values[variable] = takes.value
    body = indicator(conjuncts(substitute(event, values)))
    weight = Density(density.head, over, density.given, style=density.head)
    return Expectation(weight, body) if over else body


def _variables(term: Term) -> list[Term]:
    if isinstance(term, Random) or isinstance(term, Member) and isinstance(term.base, Random):
        return [term]
    return [variable for arg in term.args for variable in _variables(arg)]


@primitive
def event_probability(statement: Term, scope: Scope) -> None:
    left, right = sides(statement)
    wanted = as_expectation(as_density(left), scope)
    require(right == wanted, "{0} is {1}", left, wanted)
    require_defined(as_density(left), scope)


def negation(event: Term) -> Term:
    match event:
        case Not(operand):
            return operand
        case Or():
            return And(*map(negation, event.args))
        case Relation(head, left, right) if head in OPPOSITE:
            return Relation(OPPOSITE[head], left, right)
    return Not(event)


@primitive
def opposite_event(statement: Term, scope: Scope) -> None:
    """P(A | c) = 1 - P(not A | c)."""
    left, right = sides(statement)
    density = as_density(left)
    require(all(isinstance(item, Statement) for item in density.targets), "{0} has values", left)
    event = density.targets[0] if len(density.targets) == 1 else And(*density.targets)
    require(
        right == 1 - density.of([negation(event)], density.given), "{0} is no complement", right
    )
    require_defined(density, scope)


def by_moments(spread: Term) -> Term:
    match spread:
        case Variance():
            return spread.mean(spread.body**2) - spread.mean(spread.body) ** 2
        case Covariance():
            _, one, other = spread.args
            return spread.mean(one * other) - spread.mean(one) * spread.mean(other)
    raise Refusal(Message("{0} is not a variance or a covariance", spread))


@primitive
def raw_moments(statement: Term, scope: Scope) -> None:
    """Var x = E[x²] - E[x]², and Cov(x, y) = E[x y] - E[x] E[y]."""
    left, right = sides(statement)
    require(right == by_moments(left), "{0} is {1}", left, by_moments(left))
    require_defined(as_density(left.args[0]), scope)


def iterated(mean: Expectation, outer: Takes, body: Term) -> Expectation:
    """E[E[body | outer]], where `mean` gives the variables and the conditions."""
    weight = mean.weight
    inner = weight.of([item for item in mean.over if item != outer], (outer, *weight.given))
    return Expectation(weight.of([outer], weight.given), Expectation(inner, body), style=mean.style)


@primitive
def iteration(statement: Term, scope: Scope, *square: Fact) -> None:
    """E[g] = E[E[g | z]]. For a new z, g has one sign, or its square has a finite mean."""
    left, right = sides(statement)
    if not (isinstance(left, Expectation) and isinstance(right, Expectation) and right.over):
        raise Refusal(Message("{0} does not compare two expectations", statement))
    outer = right.over[0]
    require(right == iterated(left, outer, left.body), "{0} is not {1} in stages", right, left)
    if outer in left.over:
        require(len(left.over) > 1, "{0} has one variable", left)
        require(free_of(left.weight.args[1], outer.value, scope), "{0} is given too", outer)
        return
    new = own_values(outer) and free_of(left.weight * left.body, outer.value, scope)
    taken = [item.variable for item in left.weight.arguments if isinstance(item, Takes)]
    require(new and outer.variable not in taken, "{0} already mentions {1}", left, outer)
    if not nonnegative(left.body, scope.under(left)):
        require(square, "{0} may not exist", left)
        second, value = sides(square[0].under(scope))
        finite = not any(issubclass(kind, Average | Density) for kind in value.kinds)
        require(finite and second == iterated(left, outer, left.body**2), "{0} may not exist", left)
