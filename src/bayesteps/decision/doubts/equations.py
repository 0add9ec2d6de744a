"""Assumed equations whose author may have meant more than they say."""

from itertools import permutations

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, core, own_values
from bayesteps.assumptions.laws import laws_of, random_values, range_of, stated_laws
from bayesteps.assumptions.stated import is_counted
from bayesteps.terms import (
    Binder,
    Block,
    Counted,
    Covariance,
    Density,
    Expectation,
    Group,
    Member,
    Message,
    Named,
    Optimum,
    Relation,
    Term,
    Variable,
    Variance,
    base_of,
    variable_of,
)


def misused_name(problem: Term, scope: Scope) -> Message | None:
    """y = 2x is about one value of x, so y would be held fixed while x varies.

    A name with both a definition and a law would change its meaning from step to step.
    """
    given = scope.assumptions
    equations = [fact for fact in given.facts if core(fact).head == "="]
    equations += namings(scope)
    for definition in given.definitions if given.laws else ():
        label, body = core(definition).args
        if laws_of(given, variable_of(base_of(label))):
            if isinstance(label, Variable) and Density in body.kinds:
                return Message("{0} has both a law and a definition", label)
            equations.append(definition)
    for equation in equations:
        limits = [node.last for node in equation.walk() if isinstance(node, Counted)]
        symbols = frozenset().union(*[side.symbols for side in core(equation).args])
        indices = [node.index for node in equation.walk() if isinstance(node, Member)]
        for symbol, source in permutations(sorted(symbols - {*limits, *indices}, key=str), 2):
            if _is_bound_over(source, symbol, problem) or _is_parent(source, symbol, scope):
                pair = (source, symbol) if source == core(equation).args[0] else (symbol, source)
                return Message("define {0} with :=, so that it depends on {1}", *pair)
    return None


def namings(scope: Scope) -> list[Term]:
    """Such as η = 1/p(y), but not p(θ) = c."""
    stated = map(core, scope.assumptions.constraints)
    return [one for one in stated if one.head == "=" and isinstance(one.args[0], Variable)]


def _is_bound_over(source: Term, symbol: Term, problem: Term) -> bool:
    return any(
        symbol in node.body.symbols and symbol not in map(base_of, node.bound)
        for node in problem.walk()
        if isinstance(node, Binder)
        if source in [value.base if isinstance(value, Block) else value for value in node.bound]
    )


def _is_parent(source: Term, symbol: Term, scope: Scope) -> bool:
    """Whether the symbol is a parameter of some laws, and the source another random variable."""
    given = scope.assumptions
    if symbol not in given.parameters or variable_of(source) not in given.variables:
        return False
    targets = [core(law).args[0].args[0] for law in given.laws if symbol in law.symbols]
    values = [base_of(item.value) for group in targets for item in own_values(group)]
    return bool(values) and source not in values


def unused_constraint(problem: Term, scope: Scope) -> Message | None:
    """An assumed a ≤ b ties two unknowns together, and so is not the range of either."""
    given = scope.assumptions
    for best in problem.find(Optimum) if given.facts else ():
        unknowns = set(best.bound) - problem.symbols
        ranges = [c for takes in best.over for c in range_of(given, takes)]
        supports = [c for law in stated_laws(given) for c in law.support + law.constraints]
        known = Scope(given, [*ranges, *supports, *best.constraints])
        for fact in given.facts:
            if isinstance(fact, Relation) and (tied := unknowns & fact.symbols):
                ties = len(tied) > 1 or given.laws and len(random_values(given, fact)) > 1
                if (ties or is_counted(fact)) and not holds(fact, known):
                    template = "{0} does not restrict {1}; write it under the operator"
                    return Message(template, fact, best)
    return None


def nothing_random(problem: Term) -> Message | None:
    """Var(c) = 0 may be meant. In Var(A x), or in E[y] with y := w x + ε, something is random."""
    for moment in problem.find(Expectation, Variance, Covariance):
        body = Group(*moment.args[1:])
        if not moment.over and Density not in body.kinds:
            named = any(name.symbols for name in body.find(Named))
            if named or len(body.symbols) > 1 and not isinstance(moment, Expectation):
                return Message("nothing in {0} is read as random; state a law", moment)
    return None
