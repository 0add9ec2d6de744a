"""The Δ of Δx, which the terms take for a factor."""

from itertools import pairwise

from bayesteps.terms import Message, Term, Times, Variable

_DELTA = Variable("Delta")


def increments(problem: Term) -> Message | None:
    """One Δt is as good as a name. In Δy/Δx, the Δ would cancel."""
    if _DELTA not in problem.symbols:
        return None
    nodes = [*problem.walk()]
    pairs = [pair for node in nodes if isinstance(node, Times) for pair in pairwise(node.args)]
    changed = [after for before, after in pairs if before == _DELTA]
    alone = sum(node.args.count(_DELTA) for node in nodes) > len(changed)
    if alone or len(set(changed)) < 2:
        return None
    return Message("{0} would be read as a factor; give each increment a name", _DELTA)
