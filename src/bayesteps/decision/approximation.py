"""A best point by numerical search, where there is no closed form. It proves nothing."""

from bayesteps.assumptions import Scope
from bayesteps.terms import Message, Named, Optimum, Term, base_of


def with_estimate(reason: Message, query: Term, scope: Scope) -> Message:
    """The reason, and a numerical answer if the assumptions give numbers for the data."""
    optimum = _optimum(query)
    fixed = {base_of(fact.args[0]) for fact in scope.facts if fact.head == "="}
    if optimum is None or not optimum.symbols <= fixed:
        return reason
    from bayesteps.semantics import numerical

    if (point := numerical.maximize(optimum, scope)) is None:
        return reason
    return Message("{0}; a numerical search, which is local and no proof, finds {1}", reason, point)


def _optimum(query: Term) -> Optimum | None:
    if isinstance(query, Named):
        return _optimum(query.body)
    return query if isinstance(query, Optimum) and query.head.startswith("arg") else None
