"""Claims and queries about a best point or a best value."""

from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.closed_form.estimators.likelihoods import to_formula, worked_out
from bayesteps.closed_form.estimators.peaks import peak
from bayesteps.closed_form.lines import Provided, linked, simplification
from bayesteps.kernel import Refusal, maximum, quantifiers, structure
from bayesteps.kernel.objectives import at_point, ground
from bayesteps.kernel.supports import supposing
from bayesteps.proof import Proof, Step, Undecided, backwards, chained
from bayesteps.terms import (
    And,
    Apply,
    Density,
    Group,
    LawDensity,
    Message,
    Named,
    Optimum,
    Product,
    Relation,
    Term,
    Variable,
    Where,
    equal,
    unfolded,
)

MOST_CONDITIONS = 5  # times that a query is tried again under further conditions


def _is_estimate(term: Term, scope: Scope) -> bool:
    """Whether it is an optimum over numbers, of a formula or of densities that have formulas."""
    if isinstance(term, Named):
        return _is_estimate(term.body, scope)
    if not isinstance(term, Optimum) or Optimum in term.body.kinds:
        return False
    stated = stated_laws(scope.assumptions)
    known = bool(stated) or Density not in term.body.kinds
    plain = all(isinstance(x, Variable) and x not in scope.shapes.table for x in term.bound)
    return known and plain and Apply not in unfolded(term.body, Named).kinds


def _lines(term: Term, scope: Scope) -> list[Step]:
    if isinstance(term, Named):
        fact = structure.unfolding(equal(term, term.body), scope)
        first = Step(fact, "unfold", Message("definition of {0}", term))
        return [first, *_lines(term.body, scope)]
    assert isinstance(term, Optimum)
    if not term.head.startswith("arg"):
        return _value(term, scope)
    steps = []
    if not term.body.kinds.isdisjoint((Density, LawDensity, Product)):
        steps = to_formula(term, scope)
    last = steps[-1].after if steps else term
    assert isinstance(last, Optimum)
    return steps + peak(last, scope)


def _value(term: Optimum, scope: Scope) -> list[Step]:
    place = Optimum("arg" + term.head, *term.args)
    best, inner = chained(_lines(place, scope), scope), ground(scope, place)
    facts = [step.fact for step in worked_out(place.body, place, inner)]
    same = linked(inner, *facts or [structure.notation(equal(place.body, place.body), inner)])
    value = at_point(same.statement.args[1], place, best.end)
    fact = maximum.best_value(equal(term, value), scope, best.fact, same)
    reason = Message("its value at the best point, {0}", best.end)
    return [Step(fact, "best_value", reason, lemmas=(best,)), *simplification(value, scope)]


def solve(query: Term, scope: Scope) -> Proof | None:
    """The best point or value, with any conditions that it needs stated beside it."""
    if not _is_estimate(query, scope):
        return None
    conditions: tuple[Term, ...] = ()
    for _ in range(MOST_CONDITIONS):
        inner = supposing(scope, *conditions)
        try:
            proof = chained(_lines(query, inner), inner)
        except Provided as failure:
            unknowns = {x for n in query.walk() if isinstance(n, Optimum) for x in n.bound}
            new = [c for c in failure.conditions if c not in conditions and c.symbols]
            if not new or not unknowns.isdisjoint(Group(*new).symbols):
                raise
            conditions += tuple(new)
            continue
        if not conditions:
            return proof
        statement = Where(
            proof.fact.statement, And(*conditions) if conditions[1:] else conditions[0]
        )
        return replace(proof, fact=quantifiers.generalization(statement, scope, proof.fact))
    raise Undecided(Message("{0} has a closed form only under many conditions", query))


def prove(claim: Term, scope: Scope) -> Proof | None:
    """Find the best point of either side, and compare by algebra."""
    if not (isinstance(claim, Relation) and claim.head == "="):
        return None
    sides = [side for side in claim.args if Optimum in side.kinds]
    if not sides and all(isinstance(side, Group) for side in claim.args):
        fact = maximum.piecewise(claim, scope)
        return chained([Step(fact, "algebra", Message("coordinate by coordinate"))], scope)
    if not sides or not all(_is_estimate(side, scope) for side in sides):
        return None
    above, below = (_lines(side, scope) if side in sides else [] for side in claim.args)
    found = above[-1].after if above else claim.left
    wanted = below[-1].after if below else claim.right
    if found != wanted:
        try:
            fact = maximum.piecewise(equal(found, wanted), scope)
        except Refusal:
            reason = "the optimum is {0}, which was not shown to be {1}"
            raise Undecided(Message(reason, *(found, wanted)[:: 1 if above else -1])) from None
        above.append(Step(fact, "algebra", Message("rearrange")))
    return chained([*above, *backwards(below)], scope, claim)
