"""Probabilities and moments as expectations of one variable at a time."""

from bayesteps.algebra import nonnegative
from bayesteps.assumptions import Scope, free_of, own_values
from bayesteps.assumptions.laws import defined_by, laws_of
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.families.multivariate import transpose
from bayesteps.independence import certificate
from bayesteps.kernel.abstract.densities import require_defined
from bayesteps.kernel.calculus.supports import indicator, is_finite
from bayesteps.kernel.discrete.atoms import is_event, variables_in
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.kernel.models.laws import as_density
from bayesteps.terms import (
    ONE,
    OPPOSITE,
    And,
    Average,
    Binder,
    Block,
    Counted,
    Covariance,
    Density,
    Event,
    Expectation,
    Group,
    Independent,
    Member,
    Message,
    Named,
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
    equal,
    fresh,
    own_value,
    substitute,
    unfolded,
)


def as_expectation(density: Density, scope: Scope) -> Term:
    """P(event | c) as the expectation of its indicator, over the variables that c leaves open."""
    parts = [
        equal(*t.args) if type(t) is Takes and is_event(t, scope) else t for t in density.targets
    ]
    event = _with_data(unfolded(And(*parts), Named), density.given)
    require(_is_pointwise(event), "{0} is not an event about single variables", event)
    for tie in (node for node in event.find(Relation) if node.head in "=≠"):
        _require_untied(variables_in(tie), density, scope)
    values = {item.variable: item.value for item in density.given if isinstance(item, Takes)}
    over: list[Term] = []
    for variable in variables_in(event):
        if variable not in values:
            derived = defined_by(scope.assumptions, variable) is not None
            require(not derived, "{0} is a function of other variables", variable)
            takes = own_value(variable)
            if isinstance(takes.value, Variable):
                name = takes.value.name
                taken = density.symbols.union(scope.assumptions.parameters, Group(*over).symbols)
                takes = Takes(variable, fresh(Variable(name[0].lower() + name[1:]), taken))
            require(free_of(density, takes.value, scope), "{0} mentions {1}", density, takes)
            over.append(takes)
            values[variable] = takes.value
    body = indicator(conjuncts(_at_values(event, values)))
    weight = Density(density.head, over, density.given, style=density.head)
    return Expectation(weight, body) if over else body


def _require_untied(variables: tuple[Term, ...], density: Density, scope: Scope) -> None:
    """Two continuous variables with no law need have no joint density, since Y may be X."""
    assumptions = scope.assumptions
    loose = [v for v in variables if assumptions.kind_of(v) == "continuous"]
    if loose[1:] and not all(laws_of(assumptions, variable) for variable in loose):
        apart = Independent(density.head, Group(loose[0]), Group(*loose[1:]), density.args[1])
        require(certificate(apart, scope), "{0} was not shown", apart)


def _is_pointwise(term: Term) -> bool:
    """Whether its random variables stand singly. A mean on no condition is a mere number."""
    if isinstance(term, Average | Density):
        density = term.weight if isinstance(term, Average) else term
        return not density.given and not variables_in(term)
    if isinstance(term, Takes | Event) or isinstance(term, Binder | Block) and Random in term.kinds:
        return False
    return all(map(_is_pointwise, term.args))


def _at_values(term: Term, values: dict[Term, Term]) -> Term:
    if isinstance(term, Binder | Density):
        return term
    return values[term] if term in values else term.map(lambda arg: _at_values(arg, values))


def _with_data(term: Term, given: tuple[Term, ...]) -> Term:
    """A statistic of a block that is given, at the values of that block."""
    for item in given if isinstance(term, Counted) else ():
        blocks = isinstance(item, Takes) and all(isinstance(part, Block) for part in item.args)
        if blocks and all(part.args[1:] == term.args[1:3] for part in item.args):
            old, new = (Member(part.args[0], term.args[0]) for part in item.args)
            term = term.with_args(*term.args[:3], substitute(term.args[3], {old: new}))
    return term if isinstance(term, Binder) else term.map(lambda arg: _with_data(arg, given))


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


def by_moments(spread: Term, scope: Scope | None = None) -> Term:
    """Vectors need their scope."""
    if not isinstance(spread, Variance | Covariance):
        raise Refusal(Message("{0} is not a variance or a covariance", spread))
    one, other, mean = spread.args[1], spread.body, spread.mean
    if scope is not None and scope.shapes.of(spread) != SCALAR:
        return mean(one * transpose(other)) - mean(one) * transpose(mean(other))
    if isinstance(spread, Variance):
        return mean(one**2) - mean(one) ** 2
    return mean(one * other) - mean(one) * mean(other)


@primitive
def raw_moments(statement: Term, scope: Scope) -> None:
    """Var x = E[x²] - E[x]², and Cov(x, y) = E[x y] - E[x] E[y], with yᵀ for a vector."""
    left, right = sides(statement)
    wanted = by_moments(left, scope)
    columns = all(scope.shapes.of(body).columns == ONE for body in left.args[1:])
    require(columns and right == wanted, "{0} is {1}", left, wanted)
    require_defined(as_density(left.args[0]), scope)


def iterated(mean: Expectation, outer: Takes, body: Term) -> Expectation:
    """E[E[body | outer]], where `mean` gives the variables and the conditions."""
    weight = mean.weight
    inner = weight.of([item for item in mean.over if item != outer], (outer, *weight.given))
    return Expectation(weight.of([outer], weight.given), Expectation(inner, body), style=mean.style)


@primitive
def iteration(statement: Term, scope: Scope, *square: Fact) -> None:
    """E[g] = E[E[g | z]], where g is not negative or its square has a finite mean.

    Without that, the mean of x/y would be 0 for two standard normals. It does not exist.
    """
    left, right = sides(statement)
    if not (isinstance(left, Expectation) and isinstance(right, Expectation) and right.over):
        raise Refusal(Message("{0} does not compare two expectations", statement))
    outer = right.over[0]
    require(right == iterated(left, outer, left.body), "{0} is not {1} in stages", right, left)
    if outer in left.over:
        new = len(left.over) > 1 and free_of(left.weight.args[1], outer.value, scope)
    else:
        taken = [item.variable for item in left.weight.arguments if isinstance(item, Takes)]
        new = outer.variable not in taken and free_of(left.weight * left.body, outer.value, scope)
    require(new and own_values(outer), "{0} cannot be conditioned on {1}", left, outer)
    # A variable with no law has the moments that a claim mentions.
    granted = outer in left.over and not scope.assumptions.laws
    if not (granted or nonnegative(left.body, scope.under(left))):
        require(square, "{0} may not exist", left)
        second, value = sides(square[0].under(scope))
        exists = second == iterated(left, outer, left.body**2) and is_finite(value)
        require(exists, "{0} may not exist", left)
