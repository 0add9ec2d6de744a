"""An assumed y = 2x is about one value of x, though its author may have meant a definition."""

from bayesteps.assumptions import Scope, core, own_values
from bayesteps.terms import Binder, Message, Term, base_of, variable_of


def unmeant_constant(problem: Term, scope: Scope) -> Message | None:
    """Advice, if a symbol would be held fixed while one that it is equated to varies."""
    for fact in map(core, scope.assumptions.facts):
        if fact.head != "=" or len(fact.args[0].symbols) != 1:
            continue
        (symbol,), sources = fact.args[0].symbols, fact.args[1].symbols
        for source in sorted(sources, key=str) if symbol not in sources else ():
            if _is_bound_over(source, symbol, problem) or _is_parent(source, symbol, scope):
                return Message("define {0} with :=, so that it depends on {1}", symbol, source)
    return None


def _is_bound_over(source: Term, symbol: Term, problem: Term) -> bool:
    return any(
        symbol in node.body.symbols and symbol not in node.bound
        for node in problem.walk()
        if isinstance(node, Binder) and source in map(base_of, node.bound)
    )


def _is_parent(source: Term, symbol: Term, scope: Scope) -> bool:
    """Whether the symbol is a parameter of a law, and the source another random variable."""
    given = scope.assumptions
    if symbol not in given.parameters or variable_of(source) not in given.variables:
        return False
    targets = [core(law).args[0].args[0] for law in given.laws if symbol in law.symbols]
    return any(source not in [base_of(item.value) for item in own_values(t)] for t in targets)
