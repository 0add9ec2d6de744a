"""Which terms are vectors or matrices."""

from bayesteps.assumptions import Scope, core, remembered
from bayesteps.terms import Call, Matrix, Relation, Space, Term, Variable, base_of
from bayesteps.terms.names import stem

ARRAY_FUNCTIONS = ("transpose", "det", "trace", "norm", "diag", "identity")


@remembered
def _declared(scope: Scope) -> frozenset[str]:
    found = set()
    for fact in map(core, scope.facts + scope.assumptions.facts):
        if isinstance(fact, Relation) and isinstance(fact.right, Space) and fact.right.args:
            found.add(stem(str(base_of(fact.left).head)))
    return frozenset(found)


def is_array(term: Term, scope: Scope) -> bool:
    if isinstance(term, Variable):
        return stem(term.name) in _declared(scope)
    if base_of(term) is not term:
        return is_array(base_of(term), scope)
    return isinstance(term, Matrix) or isinstance(term, Call) and term.head in ARRAY_FUNCTIONS


def mentions_array(term: Term, scope: Scope) -> bool:
    if not _declared(scope) and Call not in term.kinds and Matrix not in term.kinds:
        return False
    return any(is_array(node, scope) for node in term.walk())
