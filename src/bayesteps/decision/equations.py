"""Assumed equations whose author may have meant more than they say."""

from itertools import permutations

from bayesteps.assumptions import Scope, core, own_values
from bayesteps.assumptions.laws import laws_of
from bayesteps.terms import (
    Binder,
    Block,
    Counted,
    Member,
    Message,
    Random,
    Sum,
    Takes,
    Term,
    base_of,
    variable_of,
)


def unmeant_constant(problem: Term, scope: Scope) -> Message | None:
    """y = 2x is about one value of x, so y would be held fixed while x varies."""
    given = scope.assumptions
    equations = [fact for fact in given.facts if core(fact).head == "="]
    equations += [
        definition
        for definition in given.definitions
        if given.laws and laws_of(given, variable_of(base_of(core(definition).args[0])))
    ]
    for equation in equations:
        limits = [node.last for node in equation.walk() if isinstance(node, Counted)]
        symbols = frozenset().union(*[side.symbols for side in core(equation).args])
        indices = [node.index for node in equation.walk() if isinstance(node, Member)]
        for symbol, source in permutations(sorted(symbols - {*limits, *indices}, key=str), 2):
            if _is_bound_over(source, symbol, problem) or _is_parent(source, symbol, scope):
                return Message("define {0} with :=, so that it depends on {1}", symbol, source)
    return None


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


def may_list_values(claim: Term, scope: Scope) -> bool:
    """Beside p_i = P(X = x_i), a sum over i may be meant to run through all the values of X."""
    indices = {str(node.index) for node in claim.walk() if isinstance(node, Sum)}
    return bool(indices) and any(
        isinstance(node, Takes)
        and isinstance(node.variable, Random)
        and "_" not in node.variable.head
        and str(node.value).partition("_")[2] in indices
        for statement in scope.assumptions.statements
        for node in statement.walk()
    )
