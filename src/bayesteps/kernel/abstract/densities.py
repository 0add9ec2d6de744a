"""The laws of probability: the definition of a conditional, marginals and independence."""

from bayesteps.algebra import identical
from bayesteps.algebra.support import has_mass
from bayesteps.assumptions import Scope, free_of, free_of_all, own_values
from bayesteps.assumptions.laws import stated_laws
from bayesteps.independence import certificate
from bayesteps.independence.blocks import among
from bayesteps.kernel.fact import Refusal, primitive, require, sides
from bayesteps.terms import (
    ONE,
    ZERO,
    Abbreviation,
    Density,
    Expectation,
    Group,
    Independent,
    Message,
    Optimum,
    Over,
    Random,
    Statement,
    Takes,
    Term,
    Times,
    Total,
    base_of,
    substitute,
)


def in_joints(term: Term) -> Term:
    """The term with p(a, b)/p(b) for each p(a | b)."""
    if isinstance(term, Density):
        return Over(term.of(term.arguments), term.of(term.given)) if term.given else term
    if Density not in term.kinds or isinstance(term, Optimum | Statement):
        return term
    return in_joints(term.meaning) if isinstance(term, Abbreviation) else term.map(in_joints)


@primitive
def definition(statement: Term, scope: Scope) -> None:
    """The sides agree by algebra, once each conditional is written as a quotient."""
    left, right = sides(statement)
    same = identical(in_joints(left), in_joints(right), scope)
    require(same, "the definition of a conditional does not give {0}", statement)


def _is(term: Term, distribution: str, targets: set[Term], given: set[Term]) -> bool:
    wanted = (distribution, targets, given)
    return isinstance(term, Density) and (term.head, set(term.targets), set(term.given)) == wanted


@primitive
def marginal(statement: Term, scope: Scope) -> None:
    """Σ_y p(x, y | z) = p(x | z), and Σ_y p(y | z) = 1."""
    total, result = sides(statement)
    if not (isinstance(total, Total) and isinstance(joint := total.body, Density)):
        raise Refusal(Message("{0} is not a sum of one density", total))
    summed = total.takes
    require(summed in joint.targets, "{0} is not a density of {1}", joint, summed)
    rest = tuple(item for item in joint.targets if item != summed)
    free = all(free_of(item, summed.value, scope) for item in rest + joint.given)
    require(free, "{0} may appear twice in {1}", summed, joint)
    if rest:
        require(_is(result, joint.head, set(rest), set(joint.given)), "{0} is no marginal", result)
        return
    require(result == ONE, "{0} is not 1", result)
    require_normalized(joint, scope)


@primitive
def marginal_mean(statement: Term, scope: Scope) -> None:
    """The mean of a function of one member of each block needs only those members' density."""
    whole, part = sides(statement)
    if not (isinstance(whole, Expectation) and isinstance(part, Expectation) and part.over):
        raise Refusal(Message("{0} does not compare two expectations", statement))
    alike = (whole.weight.head, whole.weight.given) == (part.weight.head, part.weight.given)
    sequences = [base_of(value) for value in part.bound]
    single = len(set(sequences)) == len(sequences) and among(part.over, whole.over, scope)
    require(alike and single and whole.body == part.body, "{0} is no marginal", part.weight)
    rest = Group(substitute(part.body, dict.fromkeys(part.bound, ONE)), *part.weight.given)
    apart = free_of_all(rest, whole.bound, scope)
    require(apart, "{0} depends on more than {1}", part.body, part.bound)


@primitive
def independence(statement: Term, scope: Scope) -> None:
    """p(a | b, c) = p(a | c), or p(a, b, c | d) = p(a | c, d) p(b, c | d), where a ⊥ b | c, d."""
    whole, result = sides(statement)
    factors = [*result.args] if isinstance(result, Times) else [result]
    first = factors[0]
    if not (isinstance(whole, Density) and isinstance(first, Density) and len(factors) <= 2):
        raise Refusal(Message("{0} is not what an independence says", statement))
    targets, given = set(first.targets), set(first.given)
    if len(factors) == 1:
        fits = _is(whole, first.head, targets, given | set(whole.given))
        condition = whole.of(whole.given)
        # Where p(a | c) is zero, so is p(a | b, c).
        require(has_mass(condition, scope.given(first > ZERO)), "{0} may be zero", condition)
    else:
        others = set(whole.targets) - targets
        fits = (
            _is(whole, first.head, targets | others, given & set(whole.given))
            and _is(factors[-1], first.head, others, set(whole.given))
            and given <= others | set(whole.given)
        )
    require(fits, "{0} is not what an independence says", statement)
    needed = needed_independence(whole, first)
    if not certificate(needed, scope):
        raise Refusal(Message("{0} was not shown", needed.map(lambda side: side.map(_variable))))


def _variable(item: Term) -> Term:
    """x for the argument x of a density, as an independence is written."""
    return item.variable if item in own_values(item) and isinstance(item, Takes) else item


def needed_independence(whole: Density, part: Density) -> Independent:
    """That the targets of `part` depend on nothing in `whole` but their own conditions."""
    kept = set(part.arguments)
    dropped = [item for item in whole.arguments if item not in kept]
    return Independent(part.head, Group(*part.targets), Group(*dropped), Group(*part.given))


def require_defined(density: Density, scope: Scope) -> None:
    """A conditional adds up to 1 only where its condition has mass."""
    if density.given:
        condition = density.of(density.given)
        require(has_mass(condition, scope), "{0} may be zero", condition)


def require_normalized(density: Density, scope: Scope) -> None:
    """A density adds up to 1 where it is defined, unless it is an improper weight."""
    require_defined(density, scope)
    weights = [law for law in stated_laws(scope.assumptions) if law.weight]
    if density.given:  # a posterior has no total where the evidence has none
        summed = set(Group(*density.targets).find(Random))
        weights = [law for law in weights if not summed.isdisjoint(law.variables)]
    require(not weights, "a density that is given up to a factor may be improper")
