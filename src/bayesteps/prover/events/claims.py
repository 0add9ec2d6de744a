"""Proving claims about events, and answering queries from stated probabilities."""

from contextlib import suppress
from itertools import product

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope, own_values
from bayesteps.independence import certificate
from bayesteps.kernel import Refusal
from bayesteps.kernel.abstract.densities import in_joints
from bayesteps.kernel.algebra import sign
from bayesteps.kernel.discrete.atoms import is_event, is_variable
from bayesteps.kernel.discrete.events import consequence, independent_events, rounding
from bayesteps.kernel.discrete.finite import finite_argmax, independent_values
from bayesteps.kernel.discrete.rows import rational
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of
from bayesteps.prover.events.problem import Problem
from bayesteps.prover.events.sums import all_values, written_out
from bayesteps.rules.named.events import computed, worked_out
from bayesteps.rules.stated import about_events, relations, stated_values, states_numbers
from bayesteps.terms import (
    ONE,
    ZERO,
    And,
    Average,
    Density,
    Derivative,
    Every,
    Group,
    Independent,
    Listed,
    Message,
    Named,
    Not,
    Optimum,
    Or,
    Relation,
    Takes,
    Term,
    Total,
    densities_in,
    equal,
    own_value,
    subject,
    substitute,
    unfolded,
)
from bayesteps.terms.abbreviations import has_abbreviation

_ROUNDING, _COMPARE = Message("rounding"), Message("compare the values")


def prove(claim: Term, scope: Scope) -> Proof | None:
    """A proof of a relation or an independence between events, or None for any other claim."""
    denied = claim.operand if isinstance(claim, Not) else claim
    try:
        if isinstance(denied, Independent):
            return _independence(claim, denied, scope)
        if isinstance(claim, Relation) and claim.head == "=" and isinstance(claim.left, Optimum):
            found = solve(claim.left, scope) if Density not in claim.right.kinds else None
            return found if found and found.fact.statement == claim else None
        if isinstance(claim, Relation) and claim.head == "≈":
            return _approximation(claim, scope)
        if isinstance(claim, Relation) and claim.head in "=≠<≤>≥" and _concerns(claim, scope):
            return None if _needs_no_events(claim, scope) else _relation(claim, scope)
    except Refusal as refusal:
        raise Undecided(refusal.reason) from None
    return None


def solve(query: Term, scope: Scope) -> Proof | None:
    """The value that the stated probabilities give a term."""
    if not states_numbers(scope):
        return None
    try:
        if isinstance(query, Optimum):
            return _argmax(query, scope)
        if not _concerns(query, scope):
            return None
        steps = written_out(query, scope)
        problem = Problem(scope, line := end_of(query, steps))
        if (numbers := problem.evaluated(line)) is None:
            raise Undecided(problem.gap(line))
        steps += numbers
        return chained(steps + worked_out(end_of(query, steps), scope), scope)
    except Refusal as refusal:
        raise Undecided(refusal.reason) from None


def _concerns(term: Term, scope: Scope) -> bool:
    assumptions, term = scope.assumptions, unfolded(term)
    if Density not in term.kinds or not term.kinds.isdisjoint([Optimum, Derivative]):
        return False
    finite = Total in term.kinds and any(Listed in fact.kinds for fact in assumptions.facts)
    if not states_numbers(scope):
        return not assumptions.laws and (finite or about_events(term))
    # Of a free value that no equation has, the stated numbers say nothing.
    stated = [fact.statement for fact in relations(scope) if fact.statement.head == "="]
    return finite or about_events(term) or {*own_values(term)} <= {*own_values(Group(*stated))}


def _needs_no_events(claim: Relation, scope: Scope) -> bool:
    """Whether it is an identity of the kind that holds of any arguments, as Bayes' theorem does."""
    if claim.head != "=":
        if has_abbreviation(claim, Average) and not stated_values(scope):
            return Listed not in Group(*scope.facts).kinds
        low, high = claim.args[:: 1 if claim.head == "≤" else -1]
        axiom = isinstance(high if low == ZERO else low, Density) and (low == ZERO or high == ONE)
        return claim.head in "≤≥" and axiom
    assumptions = scope.assumptions
    kinds = unfolded(claim).kinds.union(*[s.kinds for s in assumptions.statements])
    general = all(isinstance(c, Every) for c in assumptions.constraints)
    if general and not stated_values(scope) and kinds.isdisjoint([Not, Or, Listed]):
        items = [density.arguments for density in densities_in(claim)]
        repeats = any(len({*map(subject, each)}) < len(each) for each in items)
        special = any(Relation in i.kinds or i == And() for each in items for i in each)
        return not repeats and not special
    plain = Scope.of((), claim)
    return Total not in kinds and identical(in_joints(claim.left), in_joints(claim.right), plain)


def _relation(claim: Relation, scope: Scope) -> Proof:
    left, right = claim.args
    if claim.head == "=" and not stated_values(scope) and Total not in unfolded(claim).kinds:
        with suppress(Refusal):  # names may stay where the other side can be written in them
            problem = Problem(scope, claim)
            if Named in right.kinds and (steps := problem.in_terms_of(claim, densities_in(right))):
                return chained(steps, scope, claim)
    down, up = written_out(left, scope), written_out(right, scope)
    plain = Relation(claim.head, end_of(left, down), end_of(right, up))
    if (down or up) and claim.head == "=" and identical(plain.left, plain.right, scope):
        middle = [computed(plain.left, plain.right, scope)] if plain.left != plain.right else []
    else:
        middle = Problem(scope, plain).steps(plain)
    return _joined(claim, [*down, *middle, *backwards(up)], scope)


def _joined(claim: Relation, steps: list[Step], scope: Scope) -> Proof:
    if claim.head != "≠":
        return chained(steps, scope, claim)
    fact = consequence(claim, scope, *[step.fact for step in steps])
    return Proof(claim.left, tuple(steps), fact)


def _approximation(claim: Relation, scope: Scope) -> Proof | None:
    left, right = claim.args
    if rational(left) is not None:
        return Proof(left, (Step(fact := rounding(claim, scope), "rounding", _ROUNDING),), fact)
    if not (exact := solve(left, scope)):
        return None
    last = Step(rounding(Relation("≈", exact.end, right), scope), "rounding", _ROUNDING)
    return Proof(left, (*exact.steps, last), rounding(claim, scope, exact.fact))


def _independence(claim: Term, statement: Independent, scope: Scope) -> Proof | None:
    items = statement.left + statement.right + statement.given
    if claim is statement and len(items) == 2 and all(map(is_variable, items)):
        return _independent_variables(statement, scope) if stated_values(scope) else None
    if not all(is_event(item, scope) for item in items) or len(items) - len(statement.given) > 2:
        return None
    if Not not in claim.kinds and certificate(statement, scope):
        return None  # it follows from the stated independences alone
    like = next(iter(densities_in(*scope.facts)), Density("p", (), (), style="P"))
    like = like.build(statement.head, like.args, like.style)
    both, one, other = [
        like.of(side, statement.given)
        for side in (statement.left + statement.right, statement.left, statement.right)
    ]
    proof = _relation(Relation("=" if claim is statement else "≠", both, one * other), scope)
    fact = independent_events(claim, scope, proof.fact)
    last = Step(fact, "independence", Message("definition of independence"), concludes=True)
    return Proof(proof.start, (*proof.steps, last), fact)


def _independent_variables(claim: Independent, scope: Scope) -> Proof:
    """Each entry of the joint table is the product of its margins."""
    takes = [own_value(variable) for variable in claim.left + claim.right]
    like = next(iter(stated_values(scope)))
    like = like.build(claim.head, like.args, like.style)
    ranges = [all_values(item, like.of([item]), scope) for item in takes]
    cases = [
        [Takes(among.left, at, style="equation") for at in among.right.args] for among, _ in ranges
    ]
    lemmas = tuple(
        _relation(equal(like.of(pair), like.of(pair[:1]) * like.of(pair[1:])), scope)
        for pair in product(*cases)
    )
    facts = [
        *[fact for _, certain in ranges for fact in certain],
        *[lemma.fact for lemma in lemmas],
    ]
    fact = independent_values(claim, scope, ranges[0][0].right, ranges[1][0].right, *facts)
    reason = Message("so at each pair of values")
    step = Step(fact, "independence", reason, lemmas=lemmas, concludes=True)
    return Proof(lemmas[0].fact.statement, (step,), fact)


def _argmax(best: Optimum, scope: Scope) -> Proof | None:
    """Work out the objective at each value, and compare."""
    if best.head != "argmax" or len(best.over) != 1 or best.constraints:
        return None
    (takes,) = best.over
    among, certain = all_values(takes, best.body, scope)
    solved = {at: solve(substitute(best.body, {takes.value: at}), scope) for at in among.right.args}
    proofs = {at: proof for at, proof in solved.items() if proof}
    values = {at: value for at in proofs if (value := rational(proofs[at].end)) is not None}
    if len(values) < len(solved):
        return None
    point, *tied = [at for at, value in values.items() if value == max(values.values())]
    if tied:
        raise Undecided(Message("there is a tie between {0}", (point, *tied)))
    winner = proofs[point]
    wins = [
        chained(
            [
                *winner.steps,
                Step(sign(winner.end > other.end, scope), "order", _COMPARE),
                *backwards(other.steps),
            ],
            scope,
        ).fact
        for other in proofs.values()
        if other is not winner
    ]
    fact = finite_argmax(equal(best, point), scope, among.right, *certain, *wins)
    return Proof(best, (Step(fact, "order", _COMPARE, lemmas=tuple(proofs.values())),), fact)
