"""A density as the model gives it: the product of the laws, with what is hidden summed out."""

from typing import NamedTuple, cast

from bayesteps.assumptions import Scope, free_of, own_values, remembered
from bayesteps.assumptions.laws import ancestors, defined_by, kind_of, laws_of, stated_laws
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.integrals.integration import integrated
from bayesteps.closed_form.lines import Closer, at, linked, reversed_fact, rewritten
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.abstract import sequences
from bayesteps.kernel.abstract.densities import marginal
from bayesteps.kernel.calculus.supports import formula, guarded, restricted
from bayesteps.kernel.models import laws
from bayesteps.kernel.models.joint import Factor, precedes
from bayesteps.kernel.models.laws import at_any, in_order, product_of
from bayesteps.proof import Step, Undecided, end_of
from bayesteps.terms import (
    ONE,
    ZERO,
    Block,
    Density,
    Group,
    LawDensity,
    Member,
    Message,
    Minus,
    Named,
    Over,
    Plus,
    Power,
    Product,
    Proportional,
    Takes,
    Term,
    Times,
    Total,
    Variable,
    base_of,
    equal,
    fresh,
    own_value,
    plus,
    substitute,
    subterm,
    times,
)


class Roles(NamedTuple):
    """What the other variables of a model are to the targets of a density."""

    hidden: tuple[Takes, ...]  # neither targets nor given; parents first
    data: tuple[Term, ...]  # given, and descended from a target or from a hidden variable
    context: tuple[Term, ...]  # the other conditions


@remembered
def roles(scope: Scope, density: Density) -> Roles:
    assumptions = scope.assumptions
    named = {item.args[0] for item in density.arguments if isinstance(item, Takes)}
    active, hidden, data = cast(list[Takes], list(density.targets)), [], []
    for item in active:
        if not laws_of(assumptions, item.variable):
            raise Undecided(Message("no law is stated for {0}", base_of(item.variable)))
        for parent in _parents(item.variable, scope) + _partners(item.variable, scope):
            if base_of(parent.variable) in map(base_of, named):
                continue
            named.add(parent.variable)
            if isinstance(parent.value, Variable):
                parent = Takes(parent.variable, fresh(parent.value, density.symbols))
            hidden.append(parent)
            active.append(parent)
        for other in density.given:
            if other not in data and isinstance(other, Takes):
                below = base_of(item.variable) in ancestors(assumptions, other.variable)
                below = below and not precedes(other, item.variable, density.head, scope)
                if below or other.variable in [t.variable for t in _partners(item.variable, scope)]:
                    data.append(other)
                    active.append(other)
    hidden.sort(key=lambda item: len(ancestors(assumptions, item.variable)))
    context = tuple(item for item in density.given if item not in data)
    return Roles(tuple(hidden), tuple(item for item in density.given if item in data), context)


def _partners(variable: Term, scope: Scope) -> list[Takes]:
    """The others in its joint law."""
    stated = [law for law in laws_of(scope.assumptions, variable) if law.variables[1:]]
    return [t for law in stated for t in own_values(law.density.args[0]) if t.variable != variable]


def _parents(variable: Term, scope: Scope) -> list[Takes]:
    found = []
    for law in laws_of(scope.assumptions, variable):
        single = isinstance(variable, Member) and len(law.ranges) == 1
        index: dict[Term, Term] = {law.ranges[0].at: variable.args[1]} if single else {}
        for item in law.density.given:
            if isinstance(item, Takes):
                parent = item if own_values(item) else own_value(item.variable)
                if law.ranges and not single and law.ranges[0].at in parent.symbols:
                    if not (
                        isinstance(variable, Block) and parent.value.args[1:] == (law.ranges[0].at,)
                    ):
                        continue  # its members are given, or else cannot be summed out
                    parent = parent.map(lambda member: Block(member.args[0], *variable.args[1:]))
                found.append(substitute(parent, index))
    return found


def summed(hidden: tuple[Takes, ...], body: Term, scope: Scope) -> Term:
    for takes in reversed(hidden):
        discrete = kind_of(scope.assumptions, takes.variable) == "discrete"
        body = Total(takes, body, style="sum" if discrete else "integral")
    return body


def with_hidden(density: Density, hidden: tuple[Takes, ...], scope: Scope) -> Fact:
    """p(x) = ∫ p(x, θ) dθ."""
    if not hidden:
        return structure.notation(equal(density, density), scope)
    first, joint = hidden[0], density.of((*density.targets, hidden[0]), density.given)
    total = summed((first,), joint, scope)
    fact = reversed_fact(marginal(equal(total, density), scope))
    if len(hidden) == 1:
        return fact
    inner = with_hidden(joint, hidden[1:], at_any(scope, first))
    return linked(scope, fact, rewritten(total, [((1,), inner)], scope)[0])


class Expansion(NamedTuple):
    """A density, with its hidden variables, as the product of the model's factors."""

    start: Fact  # the density equals the sum of the joint
    product: Fact  # which equals the sum of the factors' densities
    factors: list[Factor]
    hidden: tuple[Takes, ...]
    rest: Term
    inner: Scope

    def substituted(self, scope: Scope, varying: tuple[Term, ...] = ()) -> Step:
        """The line that writes the formulas in place of the densities."""
        formulas = [_plain(factor.formula(self.inner), self.inner) for factor in self.factors]
        if any(guarded(term)[1] for term in formulas):  # then a prior's bounds matter too
            formulas = [_bounded(*pair) for pair in zip(formulas, self.factors, strict=True)]
        joint = self.product.statement.args[0]
        after = summed(self.hidden, product_of(formulas, self.rest), scope)
        weights = any(factor.law.weight for factor in self.factors)
        wanted = Proportional(joint, after, Group(*varying)) if weights else equal(joint, after)
        fact = linked(scope, reversed_fact(self.product), laws.model(wanted, scope, self.rest))
        return Step(fact, "model", _substituting(self.factors))


def _bounded(term: Term, factor: Factor) -> Term:
    if factor.over or factor.law.parents or guarded(term)[1]:
        return term
    return restricted(term, [factor.at(c) for c in factor.law.support if len(c.symbols) > 1])


def _substituting(factors: list[Factor]) -> Message:
    stated = tuple(dict.fromkeys(factor.law.statement for factor in factors))
    if len(stated) == 1:
        return Message("since {0}", stated[0])
    return Message("substitute the densities")


def expansion(density: Density, hidden: tuple[Takes, ...], scope: Scope, keep: bool = False):
    """If `keep`, the hidden variables keep their own density as the last factor."""
    start, inner = with_hidden(density, hidden, scope), scope
    for takes in hidden:
        inner = at_any(inner, takes)
    joint = density.of((*density.targets, *hidden), density.given)
    rest = joint.of(hidden, joint.given) if keep else ONE
    factors = in_order(inner, joint, rest)
    product = summed(hidden, product_of([f.density(joint) for f in factors], rest), scope)
    fact = laws.factorization(equal(start.statement.args[1], product), scope, rest)
    return Expansion(start, fact, factors, hidden, rest, inner)


def _plain(term: Term, scope: Scope) -> Term:
    """A formula at its parameters, without the x - 0 and 1 x that those leave in it."""
    if not term.args:
        return forms(scope).tidy(term)
    if isinstance(term, Named) or term.head == "indicator":
        return term
    term = term.map(lambda arg: _plain(arg, scope))
    match term:
        case Plus() if not term.symbols:
            return forms(scope).tidy(term)
        case Plus():
            return plus(*[arg for arg in term.args if arg not in (ZERO, Minus(ZERO))])
        case Times() if not term.symbols and not term.kinds - {Times, type(ONE)}:
            return forms(scope).tidy(term)
        case Times():
            return times(*[arg for arg in term.args if arg != ONE])
        case Over(_, below) if any(
            isinstance(n, Over) and n.numerator == ONE for n in below.walk()
        ):
            return forms(scope).tidy(term)
        case Over(base, one) | Power(base, one) if one == ONE:
            return base
        case Power(_, zero) if zero == ZERO:
            return ONE
    return term


def needs_parts(found: Expansion, varying: tuple[Term, ...]) -> bool:
    """Whether a weight must be normalized before its formula can be used."""
    return any(f.law.weight and (not varying or f.law.parents) for f in found.factors)


def by_cases(hidden: tuple[Takes, ...], scope: Scope) -> bool:
    """Whether a hidden variable chooses between laws, as in a mixture."""
    chosen = {p for law in stated_laws(scope.assumptions) if law.partial for p in law.parents}
    return any(takes.variable in chosen for takes in hidden)


def summed_out(term: Term, scope: Scope) -> list[Step]:
    """The lines that evaluate nested totals of a formula, from the inside."""
    if not isinstance(term, Total):
        return []
    inner = summed_out(term.body, at_any(scope, term.takes))
    steps = at(term, (1,), inner, scope)
    total = end_of(term, steps)
    if isinstance(term.takes.value, Block):
        return steps + _memberwise(total, scope)
    return [*steps, *integrated(total, scope)]


def _memberwise(total: Term, scope: Scope) -> list[Step]:
    """∫ Π f(z_i) dz_{1:n} = Π ∫ f(z_i) dz_i."""
    takes, body = total.args
    factors = body.args if isinstance(body, Times) else (body,)
    moving = [f for f in factors if not free_of(f, takes.args[1], scope)]
    if not moving or not all(isinstance(factor, Product) for factor in moving):
        raise Undecided(Message("{0} is not a product over the members of {1}", body, takes))
    index = moving[0].args[0]
    each = times(*[substitute(f.args[3], {f.args[0]: index}) for f in moving])
    alone = total.with_args(takes, moving[0].with_args(*moving[0].args[:3], each))
    whole = times(*[factor for factor in factors if factor not in moving], alone)
    path = (len(whole.args) - 1,) if whole != alone else ()
    apart = sequences.distribution(equal(alone, sequences.distributed(alone) or alone), scope)
    fact, whole = rewritten(whole, [(path, apart)], scope)
    fact = linked(scope, formula(equal(total, fact.statement.args[0]), scope), fact)
    product = subterm(whole, path)
    steps = integrated(product.args[3], scope.inside(product, 3))
    first = Step(fact, "distribution", Message("each of {0} is in one factor only", takes))
    return [first, *at(whole, (*path, 3), steps, scope)]


def forward(density: Density, scope: Scope, close: Closer) -> list[Step]:
    """A density on which no data bear."""
    hidden = roles(scope, density).hidden
    if by_cases(hidden, scope):
        return _by_cases(density, hidden, scope, close)
    found = expansion(density, hidden, scope)
    fact = linked(scope, found.start, found.product)
    if hidden:
        reason = Message("total probability, over {0}", hidden)
    else:
        reason = Message("the model's factorization")
    steps = [Step(fact, "total_probability" if hidden else "factorization", reason)]
    if needs_parts(found, ()):
        if steps[0].after == density:
            raise Refusal(Message("{0} is known only up to a factor", density))
        return [*steps, *close(steps[0].after, scope)]
    steps.append(found.substituted(scope))
    if isinstance(steps[0].after, Density):
        return [Step(linked(scope, fact, steps[1].fact), steps[1].rule, steps[1].reason)]
    return steps + summed_out(steps[-1].after, scope)


def by_name(density: Density, scope: Scope) -> Step | None:
    """A stated law by the name of its family, which knows its moments."""
    factor, *others = in_order(scope, density)
    if others or factor.law.law is None:
        return None
    named = factor.at(LawDensity(factor.law.takes.value, factor.law.law))
    return Step(laws.model(equal(density, named), scope), "model", _substituting([factor]))


def _by_cases(density: Density, hidden: tuple[Takes, ...], scope: Scope, close: Closer):
    first = next(takes for takes in hidden if by_cases((takes,), scope))
    fact = with_hidden(density, (first,), scope)
    steps = [Step(fact, "marginalization", Message("sum over {0}", first))]
    steps += integrated(steps[0].after, scope)
    return [*steps, *close(steps[-1].after, scope)]


def predictive(density: Density, scope: Scope, close: Closer) -> list[Step] | None:
    """p(y | x) = ∫ p(y | θ) p(θ | x) dθ, where y bears on the data only through θ."""
    hidden, data, _ = roles(scope, density)
    targets = [base_of(item.args[0]) for item in density.targets]
    above = frozenset().union(*[ancestors(scope.assumptions, item.args[0]) for item in data])
    parents = {p.variable for item in density.targets for p in _parents(item.args[0], scope)}
    hidden = tuple(takes for takes in hidden if takes.variable in parents)
    if len(hidden) != 1 or not above.isdisjoint(targets) or by_cases(hidden, scope):
        return None
    found = expansion(density, hidden, scope, keep=True)
    reason = Message(
        "total probability; given {1}, {0} is independent of the data", density.targets, hidden
    )
    first = Step(linked(scope, found.start, found.product), "total_probability", reason)
    if needs_parts(found, ()):
        return [first, *close(first.after, scope)]
    second = found.substituted(scope)
    third, *others = close(second.after, scope)
    reason = Message("{0}; {1}", second.reason, third.reason)
    joined = Step(linked(scope, second.fact, third.fact), "model", reason, (), third.lemmas)
    return [first, joined, *others]


def is_direct(density: Density, scope: Scope) -> bool:
    """Whether it is a product of stated formulas."""
    variables = [item.args[0] for item in density.targets]
    stated = [laws_of(scope.assumptions, variable) for variable in variables]
    if not all(stated) or not has_plain_conditions(density, scope):
        return False
    hidden, data, _ = roles(scope, density)
    weights = any(law.weight for found in stated for law in found)
    return not (hidden or data or weights and len(variables) == 1)


def odd_conditions(density: Density, scope: Scope) -> tuple[Term, ...]:
    """The events and statistics behind the bar, which are not variables of the model."""
    assumptions = scope.assumptions
    stated = [
        law
        for item in density.targets
        if isinstance(item, Takes)
        for law in laws_of(assumptions, item.variable)
    ]
    cases = {item for law in stated for item in law.density.given}
    return tuple(
        item
        for item in density.given
        if item not in cases
        if not isinstance(item, Takes) or defined_by(assumptions, item.variable) is not None
    )


def has_plain_conditions(density: Density, scope: Scope) -> bool:
    return not odd_conditions(density, scope)


def is_forward(density: Density, scope: Scope) -> bool:
    """Whether the model gives it exactly, with no need to normalize."""
    variables = [item.args[0] for item in density.targets]
    if not all(laws_of(scope.assumptions, variable) for variable in variables):
        return False
    weight = any(law.weight for v in variables for law in laws_of(scope.assumptions, v))
    plain = has_plain_conditions(density, scope)
    return plain and not weight and not roles(scope, density).data
