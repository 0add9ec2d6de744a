"""The algebra of events: additivity, independent complements, and rounding."""

from fractions import Fraction
from itertools import count

from bayesteps.algebra import holds, identical, nonnegative, positive
from bayesteps.algebra.support import has_mass
from bayesteps.assumptions import Scope
from bayesteps.kernel.discrete.atoms import Atoms, bits, is_event
from bayesteps.kernel.discrete.rows import Row, Scalar, rational, scalar
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.terms import (
    ZERO,
    Density,
    Group,
    Independent,
    Message,
    Minus,
    Not,
    Number,
    Relation,
    Takes,
    Term,
    Times,
)


@primitive
def additivity(statement: Term, scope: Scope, *evidence: Fact | Term) -> None:
    """A relation that is linear in probabilities, because atoms add and have no negative mass.

    The evidence is premises of the same kind, and a `Group` of multipliers for them. What they
    leave of left - right must be zero, or not negative, on each atom that no premise makes null.
    An equation may instead have two groups, which show ≥ and ≤.
    """
    goal = Row.of(statement, scope)
    rows = [Row.of(item.under(scope), scope) for item in evidence if isinstance(item, Fact)]
    groups = [item.args for item in evidence if isinstance(item, Group)] or [()]
    atoms = Atoms([event for row in (goal, *rows) for event in row.events], scope)
    premises = [(row, row.over(atoms)) for row in rows]
    live = atoms.everything
    for row, weights in premises:
        alike = row.condition.head == goal.condition.head and row.values in (goal.values, set())
        require(alike, "a premise of {0} is about another distribution", statement)
        live &= ~row.null(weights)

    both_ways = goal.relation == "=" and len(groups) == 2
    exact = goal.relation == "=" and not both_ways
    for sign, group in zip((1, -1), groups[: 1 + both_ways], strict=False):
        left = [sign * weight for weight in goal.over(atoms)]
        strict = False
        for (row, weights), multiplier in zip(premises, map(scalar, group), strict=False):
            if multiplier != 0:
                allowed = row.relation == "=" or not exact and _has_sign(multiplier, ">", scope)
                require(allowed and row.values == goal.values, "a premise cannot be used so")
                left = [rest - multiplier * w for rest, w in zip(left, weights, strict=True)]
                strict = strict or row.relation == ">" and _is_defined(row, scope)
        for rest in dict.fromkeys(left[at] for at in bits(live)):
            shown = _has_sign(rest, "=" if exact else "≥", scope)
            require(shown, "adding up cases does not give {0}", statement)
        if goal.relation == ">" and not strict:
            within = live & goal.mask(goal.condition.targets, atoms)
            shown = all(_has_sign(left[at], ">", scope) for at in bits(within))
            whole = goal.condition.of((*goal.condition.targets, *goal.values))
            shown = shown and (not whole.targets or has_mass(whole, scope))
            require(shown, "{0} may hold with equality", statement)
    require(_is_defined(goal, scope), "{0} may be zero", goal.condition)


def _is_defined(row: Row, scope: Scope) -> bool:
    return row.constant == 0 or not row.condition.targets or has_mass(row.condition, scope)


def _has_sign(value: Scalar, relation: str, scope: Scope) -> bool:
    if isinstance(value, Fraction):
        return {"=": value == 0, "≥": value >= 0, ">": value > 0}[relation]
    if relation == "=":
        return identical(value, ZERO, scope)
    return (nonnegative if relation == "≥" else positive)(value, scope)


Items = tuple[Term, ...]


def independence_in(statement: Term) -> tuple[str, Items, Items, Items] | None:
    """The distribution, A, B and C, if it says in one of the usual ways that A ⊥ B | C."""
    match statement:
        case Independent(left, right, given):
            return statement.head, left, right, given
        case Relation("=", Density(head, joint, given), Times(args=(Density(), Density()))):
            (_, a, one), (_, b, other) = [_fields(d) for d in statement.right.args]
            heads = {d.head for d in statement.right.args}
            if heads == {head} and {*joint} == {*a, *b} and {*one} == {*other} == {*given}:
                return head, a, b, given
        case Relation("=", Density(head, a, one), Density(same, targets, other)):
            given = tuple(item for item in one if item in other)
            b, c = [[item for item in side if item not in given] for side in (one, other)]
            opposite = len(b) == len(c) == 1 and (b == [Not(*c)] or c == [Not(*b)])
            if (head, {*a}) == (same, {*targets}) and (opposite or bool(b) != bool(c)):
                return head, a, tuple(b or c), given
    return None


def _fields(density: Term) -> tuple[str, Items, Items]:
    return density.head, density.args[0].args, density.args[1].args


@primitive
def independent_events(statement: Term, scope: Scope, premise: Fact) -> None:
    """A ⊥ B | C in other words, the other way round, or of the complement of A or of B.

    It also denies A ⊥ B | C from P(A, B | C) ≠ P(A | C) P(B | C).
    """
    known, wanted = premise.under(scope), statement
    denies = isinstance(statement, Not)
    if denies:
        known, wanted = Relation("=", *sides(known, "≠")), statement.args[0]
        require(isinstance(wanted, Independent) and isinstance(known.args[1], Times), "no denial")
    old, new = independence_in(known), independence_in(wanted)
    if not (old and new and old[0] == new[0]):
        raise Refusal(Message("{0} and {1} are not both independences", known, statement))
    items = [item for found in (old, new) for side in found[1:] for item in side]
    require(all(isinstance(i, Takes) or is_event(i, scope) for i in items), "these are no events")
    atoms = Atoms([item for item in items if is_event(item, scope)], scope)

    def alike(one: Items, other: Items, or_complement: bool) -> bool:
        if not all(is_event(item, scope) for item in one + other):
            return set(one) == set(other)
        differ = atoms.mask(*one) ^ atoms.mask(*other)
        return not differ or or_complement and differ == atoms.everything

    follows = alike(old[3], new[3], False) and any(
        alike(old[1], a, True) and alike(old[2], b, True)
        for a, b in ((new[1], new[2]), (new[2], new[1]))
    )
    require(follows, "{0} does not follow from {1}", statement, premise.statement)
    if isinstance(wanted, Independent):
        require(len(new[1]) == len(new[2]) == 1, "{0} says more than one equation", statement)
    else:
        # Either side being positive must give mass to the condition of the other.
        for one, other in (wanted.args, wanted.args[::-1]):
            if isinstance(one, Density) and isinstance(other, Density) and one.given:
                shown = has_mass(one.of(one.given), scope.given(other > ZERO))
                require(shown, "{0} may be zero", one.of(one.given))


@primitive
def rounding(statement: Term, scope: Scope, *exact: Fact) -> None:
    """a ≈ d, where a is a number, or a premise equates it to one, that rounds to the decimal d."""
    left, decimal = sides(statement, "≈")
    same, number = sides(exact[0].under(scope)) if exact else (left, left)
    value, shown, places = rational(number), rational(decimal), decimal_places(decimal)
    if same != left or value is None or shown is None or places is None:
        raise Refusal(Message("{0} does not compare a number with a decimal", statement))
    require(2 * abs(value - shown) * 10**places <= 1, "{0} does not round to {1}", number, decimal)


def decimal_places(term: Term) -> int | None:
    """How many places a decimal was written to."""
    if isinstance(term, Minus):
        return decimal_places(term.operand)
    if not isinstance(term, Number):
        return None
    written = int(term.style.partition(":")[2] or 0)
    below = term.value.denominator
    if pow(10, below.bit_length(), below):
        return None
    return next(places for places in count(written) if not pow(10, places, below))


@primitive
def consequence(statement: Term, scope: Scope, *facts: Fact) -> None:
    """What follows once some facts are added to the scope: a last fact, or else by algebra."""
    for fact in facts:
        scope = scope.given(fact.under(scope))
    require(statement in scope.facts or holds(statement, scope), "{0} does not follow", statement)
