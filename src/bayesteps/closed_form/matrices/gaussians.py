"""A joint Gaussian density as a marginal times a conditional, either way round."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesteps.assumptions import Scope, free_of
from bayesteps.assumptions.shapes import SCALAR, point_of
from bayesteps.closed_form.lines import linked, reversed_fact, rewritten
from bayesteps.closed_form.matrices.writing import (
    covariances,
    equality,
    name_of,
    plain,
    tidy,
)
from bayesteps.families.multivariate import transpose
from bayesteps.kernel import Fact, structure
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.models import multivariate
from bayesteps.proof import Step, Undecided
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Group,
    Law,
    LawDensity,
    Matrix,
    Message,
    Minus,
    Named,
    Over,
    Path,
    Plus,
    Term,
    Times,
    equal,
    places,
    plus,
    replace_at,
    substitute,
    times,
)


def normal(x: Term, mean: Term, covariance: Term) -> LawDensity:
    return LawDensity(x, Law("Normal", mean, covariance))


def is_normal(term: Term) -> bool:
    return isinstance(term, LawDensity) and term.law.head == "Normal"


def replaced(term: Term, changes: Mapping[Term, Term], scope: Scope) -> Fact:
    """The term equals itself with equal parts put in, the outermost first."""
    facts = [structure.notation(equal(term, term), scope)]
    shown = {
        old: equality(old, new, scope, covariances(scope))
        for old, new in changes.items()
        if old != new
    }
    done: list[Path] = []
    for path, part in places(term):
        if part in changes and not any(path[: len(other)] == other for other in done):
            done.append(path)
            if part in shown:
                before, term = term, replace_at(term, path, changes[part])
                facts.append(structure.congruence(equal(before, term), scope, shown[part]))
    return linked(scope, *facts[len(facts) > 1 :])


def in_words(density: Term, scope: Scope) -> dict[Term, Term]:
    """The parameters of a density, each with its tidy form."""
    return {parameter: tidy(parameter, scope) for parameter in density.args[1].args}


def slope(term: Term, x: Term, scope: Scope) -> Term:
    """The H of H x + b, read off the term as it is written."""
    if free_of(term, x, scope):
        return ZERO
    size = scope.shapes.of(x).rows
    match term:
        case _ if term == x:
            return ONE if size == ONE else Call("identity", size)
        case Named(_, body):
            return slope(body, x, scope)
        case Plus():
            return plain(plus(*[slope(arg, x, scope) for arg in term.args]), scope)
        case Minus(inner):
            return Minus(slope(inner, x, scope))
        case Over(above, below) if free_of(below, x, scope):
            return slope(above, x, scope) / below
        case Times() if len(moving := [a for a in term.args if not free_of(a, x, scope)]) == 1:
            at = term.args.index(moving[0])
            before, after = term.args[:at], term.args[at + 1 :]
            if moving[0].head == "transpose":  # xᵀ u is uᵀ x
                return slope(times(*before, transpose(times(*after)), moving[0].args[0]), x, scope)
            numbers = [arg for arg in after if scope.shapes.of(arg) == SCALAR]
            if size == ONE or len(numbers) == len(after):
                return plain(times(*before, *after, slope(moving[0], x, scope)), scope)
    raise Undecided(Message("{0} is not linear in {1}", term, x))


def conditioning(term: Term, x: Term, scope: Scope) -> list[Step]:
    """A density in two blocks as that of the other block, times that of x given it."""
    factors = term.args if isinstance(term, Times) else (term,)
    for joint in (f for f in factors if is_normal(f) and isinstance(f.args[0], Matrix)):
        values = [row.args[0] for row in joint.args[0].args]
        if x in values and isinstance(joint.args[1].args[1], Matrix):
            fact = _in_blocks(joint, x, scope)
            if term != joint:
                after = replace_at(term, (factors.index(joint),), fact.statement.args[1])
                fact = structure.congruence(equal(term, after), scope, fact)
            reason = Message("complete the square in {0}, with the Schur complement", x)
            return [Step(fact, "complete_square", reason)]
    return []


def _in_blocks(joint: Term, x: Term, scope: Scope) -> Fact:
    point, (mean, covariance) = joint.args[0], joint.args[1].args
    parts = [point, covariance, *[mean] * (mean != ZERO)]
    if not all(isinstance(part, Matrix) and len(part.args) == 2 for part in parts):
        raise Undecided(Message("{0} is not written in two blocks", joint.args[1]))
    if point.args[0].args[0] != x:
        turned = multivariate.exchange(equal(joint, multivariate.exchanged(joint)), scope)
        return linked(scope, turned, _in_blocks(turned.statement.args[1], x, scope))
    y = point.args[1].args[0]
    a, b = [row.args[0] for row in mean.args] if isinstance(mean, Matrix) else (mean, mean)
    (own, cross), (back, other) = (row.args for row in covariance.args)
    centre = Plus(a, Times(cross, other**-1, plain(y - b, scope)))
    given = normal(x, centre, Plus(own, Minus(Times(cross, other**-1, back))))
    given = plain(given, scope) if ZERO in (a, cross) else given
    after = Times(normal(y, b, other), given)
    numbers = [cell for cell in (own, cross, other) if scope.shapes.of(cell) == SCALAR]
    fact = equality(joint, after, scope, numbers)
    return linked(scope, fact, replaced(after, in_words(given, scope), scope))


class Pair(NamedTuple):
    """N(x | m, P) N(y | H (x - m) + predicted, R)."""

    x: Term
    m: Term
    p: Term
    y: Term
    h: Term
    predicted: Term
    r: Term

    @property
    def spread(self) -> Term:
        return Plus(Times(self.h, self.p, transpose(self.h)), self.r)

    @property
    def gain(self) -> Term:
        return Times(self.p, transpose(self.h), self.spread**-1)


def pair(term: Term, x: Term, scope: Scope) -> Pair | None:
    """Two such factors of a product of Gaussian densities."""
    factors = term.args if isinstance(term, Times) else ()
    moving = [factor for factor in factors if not free_of(factor, x, scope)]
    if len(moving) < 2 or not all(map(is_normal, moving)):
        return None
    prior, likelihood, *_ = sorted(moving, key=lambda factor: factor.args[0] != x)
    (own, (m, p)), (y, (mean, r)) = ((f.args[0], f.args[1].args) for f in (prior, likelihood))
    if own != x or not free_of(Group(m, p, y, r), x, scope):
        return None
    return Pair(x, m, p, y, slope(mean, x, scope), plain(substitute(mean, {x: m}), scope), r)


def turned(term: Term, found: Pair, scope: Scope) -> Step:
    """p(x) p(y | x) as p(y) p(x | y). The identity is checked for any m, P, H, b and R."""
    x, m, p, y, h, predicted, r = found
    error, shift = plain(y - predicted, scope), plain(x - m, scope)
    covariance = Plus(p**-1, Times(transpose(h), r**-1, h)) ** -1
    centred = Times(normal(shift, ZERO, p), normal(error, Times(h, shift), r))
    turn = Times(
        normal(error, ZERO, found.spread), normal(shift, Times(found.gain, error), covariance)
    )
    parts = dict.fromkeys([p, h, r, shift, error])
    general = multivariate.in_general(equal(centred, turn), scope, *parts)

    spread = tidy(found.spread, scope)
    gain = name_of(found.gain, scope) or Times(p, transpose(h), spread**-1)
    covariance = name_of(covariance, scope) or plain(covariance, scope)
    after = Times(
        normal(y, tidy(predicted, scope), spread),
        normal(x, plain(m + gain * error, scope), covariance),
    )
    others = [f for f in term.args if not (is_normal(f) and f.args[0] in (x, y))]
    start = Times(
        *[f for value in (x, y) for f in term.args if is_normal(f) and f.args[0] == value]
    )
    fact = linked(scope, _shifted(start, centred, scope), general, _shifted(turn, after, scope))
    if others:
        fact = rewritten(Times(start, *others), [((0,), fact)], scope)[0]
    fact = linked(scope, algebra(equal(term, fact.statement.args[0]), scope), fact)
    reason = Message("complete the square in {0}, by the matrix inversion lemma", x)
    return Step(fact, "complete_square", reason)


def _shifted(before: Term, after: Term, scope: Scope) -> Fact:
    """Gaussian densities are equal if their deviations and their covariances are."""
    facts, term = [], before
    for at, (old, new) in enumerate(zip(before.args, after.args, strict=True)):
        if old != new:
            same = multivariate.translation(equal(old, new), scope)
            previous, term = term, replace_at(term, (at,), new)
            facts.append(structure.congruence(equal(previous, term), scope, same))
    return linked(scope, *facts or [structure.notation(equal(before, after), scope)])


def stacked(term: Term, targets: tuple[Term, ...], scope: Scope) -> list[Step]:
    """N(x | m, P) N(y | H x + b, R) as one density of both, in the order of the targets."""
    values = [takes.args[-1] for takes in targets]
    found = pair(term, term.args[0].args[0], scope) if term.args and term.args[0].args else None
    if found is None or len(term.args) > 2 or {found.x, found.y} != set(values):
        return []
    x, m, p, y, h, predicted, _ = found
    cells = [[p, Times(p, transpose(h))], [Times(h, p), found.spread]]
    means = point_of([m, tidy(predicted, scope)])
    covariance = Matrix(*[[tidy(cell, scope) for cell in row] for row in cells])
    joint = normal(point_of([x, y]), ZERO if m == predicted == ZERO else means, covariance)
    split = _in_blocks(joint if values == [x, y] else multivariate.exchanged(joint), y, scope)
    fact = linked(scope, _shifted(term, split.statement.args[1], scope), reversed_fact(split))
    return [Step(fact, "collect", Message("collect the exponents as one form in {0}", (x, y)))]
