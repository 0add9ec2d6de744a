"""Answers that hold only under conditions which the author did not assume."""

from collections.abc import Callable, Set
from dataclasses import replace

from bayesteps.algebra import positive, simplified
from bayesteps.assumptions import Scope
from bayesteps.assumptions.assumptions import core
from bayesteps.assumptions.laws import kind_of, laws_of
from bayesteps.closed_form.formulas.forms import Forms, forms
from bayesteps.closed_form.formulas.monomials import Monomial, product, size, written
from bayesteps.closed_form.lines import Provided
from bayesteps.kernel import quantifiers
from bayesteps.kernel.calculus.supports import excluded, shown, supposing
from bayesteps.proof import Proof, Undecided
from bayesteps.semantics.numerical import witness
from bayesteps.terms import (
    ONE,
    ZERO,
    Density,
    Extreme,
    Group,
    Law,
    Message,
    Minus,
    Number,
    Power,
    Relation,
    Space,
    Takes,
    Term,
    Variable,
    Where,
    all_of,
    fraction_parts,
    plus,
    substitute,
)

MOST_CONDITIONS = 6  # times that a query is tried again under further conditions


def with_provisos(attempt: Callable[..., Proof], scope: Scope, free: Set[Term]) -> Proof:
    """`attempt(*conditions)`, with the conditions on free symbols that it asks for beside it."""
    conditions: list[Term] = []
    for _ in range(MOST_CONDITIONS):
        try:
            proof = attempt(*conditions)
        except Provided as failure:
            new = [c for c in failure.conditions if c not in conditions and _is_fair(c, free)]
            if not new or any(excluded(supposing(scope, *conditions), c) for c in new):
                raise
            conditions = _without_repeats([*conditions, _plainly(new[0], scope)], scope)
            continue
        if not conditions:
            return proof
        plain = [fact for fact in (*scope.facts, *conditions) if Density not in fact.kinds]
        if not witness(
            Scope.of([*plain, *_sizes(conditions, scope)])
        ):  # or the answer might be true of nothing
            raise Provided(proof.start, conditions)
        statement = Where(proof.fact.statement, all_of(conditions))
        return replace(proof, fact=quantifiers.generalization(statement, scope, proof.fact))
    raise Undecided(Message("there is a closed form only under many conditions"))


def _sizes(conditions: list[Term], scope: Scope) -> list[Term]:
    """y ∈ ℝⁿ for each vector in them, since only its law may say so."""
    shapes = {x: scope.shapes.of(x) for x in Group(*conditions).find(Variable)}
    vectors = {x: rows for x, (rows, columns) in shapes.items() if rows != ONE == columns}
    return [Relation("∈", x, Space("reals", rows)) for x, rows in vectors.items()]


def _plainly(condition: Term, scope: Scope) -> Term:
    """t < 1/2 for -1/(2 (t - 1/2)) > 0."""
    if condition.head != ">" or condition.args[1] != ZERO or Minus not in condition.kinds:
        return condition
    left, right = above_zero(condition.args[0], scope).args
    turned = left.symbols <= scope.assumptions.parameters and bool(right.symbols)
    if (number := forms(scope).monomial(right if turned else left).number) > 1:
        left, right = (forms(scope).tidy(side / Number(number)) for side in (left, right))
    plain = right < left if turned else left > right
    return plain if shown(supposing(scope, plain), condition) else condition


def above_zero(term: Term, scope: Scope) -> Term:
    """term > 0, without the factors and roots that do not bear on it."""
    tidy = forms(scope)
    if Extreme not in term.kinds:  # the algebra would write log min x as log((min x)²)/2
        term = min(term, simplified(term, scope, tidy.definitions), key=size)
    number, powers = tidy.monomial(term)
    kept = {base: order for base, order in powers.items() if not positive(base, scope)}
    if len(kept) == 1 and number > 0:
        ((base, order),) = kept.items()
        if order in (1, -1) or shown(scope, base >= ZERO):
            return _balanced(base, tidy)
    above, below = fraction_parts(written(Monomial(1, kept)))
    rest = product(*above, *below)
    return _balanced(rest if number > 0 else Minus(rest), tidy)


def _balanced(term: Term, tidy: Forms) -> Term:
    """a - b > 0 as a > b."""
    parts = tidy.summands(term)
    gains = [written(part) for part in parts if part.number > 0]
    return plus(*gains) > plus(*[written(part.scaled(-1)) for part in parts if part.number < 0])


def unsaid(claim: Term, statements: tuple[Term, ...], signs: bool) -> list[Term]:
    """That X can take the k of P(X = k) and, with `signs`, that the σ of N(μ, σ²) is positive."""
    scope, ranges = Scope.of(statements), list[Term]()
    given = scope.assumptions
    free = claim.symbols - Group(*given.laws).symbols
    for takes in claim.find(Takes):
        if takes.value in free and kind_of(given, takes.variable) == "discrete":
            for law in laws_of(given, takes.variable)[:1]:
                ranges += [substitute(c, {law.takes.value: takes.value}) for c in law.support]
    for law in Group(*statements).find(Law) if signs else ():
        match law.args:
            case (_, Power(Variable() as scale, Number(2))) if scale in claim.symbols:
                ranges.append(scale > ZERO)
    ranges = [c for c in ranges if c.symbols <= claim.symbols | given.parameters]
    ranges = [c for c in dict.fromkeys(ranges) if not (shown(scope, c) or excluded(scope, c))]
    facts = [fact for fact in scope.facts if Density not in fact.kinds and fact.symbols & free]
    # Beside 0 < k < 1, the claim for whole k would be true of nothing.
    return [] if facts and ranges and not witness(Scope.of([*facts, *ranges])) else ranges


def _is_fair(condition: Term, free: Set[Term]) -> bool:
    """Whether an author could have assumed it: an inequality between the data and parameters."""
    inequality = core(condition).head in ("<", "≤", ">", "≥", "≠", "≻")
    return inequality and bool(condition.symbols) and condition.symbols <= free


def _without_repeats(conditions: list[Term], scope: Scope) -> list[Term]:
    """Leave out any earlier condition that follows from the others."""
    for condition in conditions[:-1]:
        others = [other for other in conditions if other != condition]
        if shown(supposing(scope, *others), condition):
            conditions = others
    return conditions
