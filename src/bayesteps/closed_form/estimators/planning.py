"""Claims and queries about a best point or a best value."""

from contextlib import suppress

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.closed_form.estimators.factoring import spread_logarithm
from bayesteps.closed_form.estimators.likelihoods import to_formula, worked_out
from bayesteps.closed_form.estimators.peaks import peak
from bayesteps.closed_form.estimators.scores import citing
from bayesteps.closed_form.evaluation import closed
from bayesteps.closed_form.formulas.answers import neat
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.monomials import size
from bayesteps.closed_form.lines import linked
from bayesteps.closed_form.provisos import with_provisos
from bayesteps.kernel import Refusal, structure
from bayesteps.kernel.calculus.supports import formula, supposing
from bayesteps.kernel.optima import maximum
from bayesteps.kernel.optima.objectives import as_optimum, at_point, ground
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of, scope_at, within
from bayesteps.terms import (
    Apply,
    Average,
    Call,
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
    equal,
    unfolded,
)


def _is_estimate(term: Term, scope: Scope) -> bool:
    """Whether it is an optimum over numbers, of a formula or of densities that have formulas."""
    if isinstance(term, Named):
        return _is_estimate(term.body, scope)
    if not isinstance(term, Optimum) or Optimum in term.body.kinds:
        return False
    stated = stated_laws(scope.assumptions)
    known = bool(stated) or Density not in term.body.kinds
    plain = all(isinstance(x, Variable) for x in term.bound)
    return known and plain and Apply not in unfolded(term.body, Named).kinds


def _lines(term: Term, scope: Scope) -> list[Step]:
    if isinstance(term, Named):
        fact = structure.unfolding(equal(term, term.body), scope)
        first = Step(fact, "unfold", Message("definition of {0}", term))
        return [first, *_lines(term.body, scope)]
    assert isinstance(term, Optimum)
    if not term.head.startswith("arg"):
        return _value(term, scope)
    steps = reduced(term, scope)
    *steps, last = steps + peak(as_optimum(steps[-1].after) if steps else term, scope)
    return [*steps, citing(last, scope)]


def reduced(optimum: Optimum, scope: Scope) -> list[Step]:
    """The lines to an objective that is a plain formula; none if it is one."""
    if not any(isinstance(node, Average) for node in optimum.body.walk()):
        plain = optimum.body.kinds.isdisjoint((Density, LawDensity, Product))
        return [] if plain else to_formula(optimum, scope)
    lines = closed(optimum.body, scope_at(optimum, (2,), scope))
    return [within(optimum, (2,), line, scope) for line in lines]


def _value(term: Optimum, scope: Scope) -> list[Step]:
    place = Optimum("arg" + term.head, *term.args)
    best, inner = chained(_lines(place, scope), scope), ground(scope, place)
    facts = [step.fact for step in worked_out(place.body, place, inner)]
    same = linked(inner, *facts or [structure.notation(equal(place.body, place.body), inner)])
    value = at_point(same.statement.args[1], place, best.end)
    fact = maximum.best_value(equal(term, value), scope, best.fact, same)
    reason = Message("its value at the best point, {0}", best.end)
    return [Step(fact, "best_value", reason, lemmas=(best,)), *_simplified(value, scope)]


def _simplified(value: Term, scope: Scope) -> list[Step]:
    short = spread_logarithm(neat(value, forms(scope)), scope)
    if size(short) == size(value):
        return []
    return [Step(formula(equal(value, short), scope), "algebra", Message("simplify"))]


def solve(query: Term, scope: Scope) -> Proof | None:
    """The best point or value, with any conditions that it needs stated beside it."""
    if not _is_estimate(query, scope):
        return None

    def attempt(*conditions: Term) -> Proof:
        inner = supposing(scope, *conditions)
        return chained(_lines(query, inner), inner)

    unknowns = {x for node in query.walk() if isinstance(node, Optimum) for x in node.bound}
    return with_provisos(attempt, scope, (query.symbols | scope.assumptions.parameters) - unknowns)


def prove(claim: Term, scope: Scope) -> Proof | None:
    """Find the best point of either side, and compare by algebra."""
    if not (isinstance(claim, Relation) and claim.head == "="):
        return None
    sides = [side for side in claim.args if Optimum in side.kinds]
    if not sides and (all(isinstance(side, Group) for side in claim.args) or _has_cases(claim)):
        return _by_cases(claim, scope)
    if not sides or not all(_is_estimate(side, scope) for side in sides):
        return None
    above, below = (_lines(side, scope) if side in sides else [] for side in claim.args)
    found = end_of(claim.left, above)
    wanted = end_of(claim.right, below)
    if found != wanted:
        try:
            fact = maximum.piecewise(equal(found, wanted), scope)
        except Refusal:
            reason = "the optimum is {0}, which was not shown to be {1}"
            raise Undecided(Message(reason, *(found, wanted)[:: 1 if above else -1])) from None
        above.append(Step(fact, "algebra", Message("rearrange")))
    return chained([*above, *backwards(below)], scope, claim)


def _has_cases(claim: Term) -> bool:
    return Density not in claim.kinds and any(
        isinstance(node, Call) and node.head in ("max", "min", "abs") for node in claim.walk()
    )


def _by_cases(claim: Relation, scope: Scope) -> Proof:
    """Two ways to write an estimate: as points, or with max, min and abs."""
    points = isinstance(claim.left, Group)
    reason = Message("coordinate by coordinate") if points else Message("case by case")
    return chained([Step(maximum.piecewise(claim, scope), "algebra", reason)], scope)


def correction(claim: Term, scope: Scope) -> Term | None:
    """What is true of the optimum that a false claim gives a value."""
    subjects = [side for side in claim.args if Optimum in side.kinds]
    if isinstance(claim, Relation) and len(subjects) == 1:
        with suppress(Refusal, Undecided):
            proof = solve(subjects[0], Scope.of(scope.assumptions.statements, subjects[0]))
            return proof.fact.statement if proof else None
    return None
