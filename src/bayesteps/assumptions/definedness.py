"""Where a claim is defined: the only conditions that its proof may use without being given them.

Conditioning events and the arguments of logarithms are positive, and denominators are not zero.
Under a sum, a term of weight zero is zero, so a condition on a summed value holds only where the
other factors of its term do not vanish.
"""

from collections.abc import Iterator
from typing import NamedTuple

from bayesteps.terms import (
    ZERO,
    Abbreviation,
    And,
    Apply,
    Binder,
    Call,
    Constant,
    Counted,
    Density,
    Derivative,
    Every,
    Extreme,
    ForEach,
    Group,
    Implies,
    Indexed,
    Member,
    Minus,
    Named,
    Number,
    Optimum,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    base_of,
    fraction_parts,
    subject,
    substitute,
)

_QUANTIFIABLE = Total | Sum | Product | ForEach
_TOTAL = frozenset([Variable, Number, Constant, Plus, Minus, Times, Member, Apply, Group, Relation])


class _Condition(NamedTuple):
    statement: Term
    weights: tuple[Term, ...] = ()  # the factors beside it, outside the binders met so far
    binders: tuple[Binder, ...] = ()
    guards: tuple[Term, ...] = ()  # the weights inside those binders
    local: bool = False  # whether it mentions a bound value
    expressible: bool = True  # leaving a condition out only weakens what a proof may use

    def written(self) -> Term:
        if not self.local:
            return self.statement
        guards = [Relation("≠", weight, ZERO) for weight in dict.fromkeys(self.guards)]
        premise = guards[0] if len(guards) == 1 else And(*guards)
        result = Implies(premise, self.statement) if guards else self.statement
        for binder in self.binders:
            if isinstance(binder, Counted):
                result = ForEach(*binder.args[:3], result)
            elif result.symbols.isdisjoint(map(base_of, binder.bound)):
                continue
            elif isinstance(result, Every):
                result = Every(Group(*binder.over, *result.over), result.body, style="said")
            else:
                result = Every(Group(*binder.over), result, style="said")
        return result


def defined(*terms: Term) -> tuple[Term, ...]:
    """The conditions of the terms, in reading order, each once."""
    found = [c for term in terms for c in _conditions(term) if c.expressible or not c.local]
    return tuple(dict.fromkeys([condition.written() for condition in found]))


def numeric_conditions(term: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Its conditions on mere numbers, as 1/(2 - 2) has, each with the factors beside it."""
    for condition in _conditions(term):
        if not condition.statement.symbols and Density not in condition.statement.kinds:
            yield condition.statement, condition.weights + condition.guards


def provisos(statement: Term) -> tuple[Term, ...]:
    """What must hold of some values before a statement about all values says anything of them.

    An assumed equation holds wherever it is defined. Where a joint's own factors are not defined,
    both sides are zero. To assume that a density is positive is to assume it defined.
    """
    match statement:
        case Relation("=", Density() as joint, right) if is_likelihood(right):
            own = set(joint.arguments)
            parts = [n for n in right.walk() if isinstance(n, Density)]
            bases = {base_of(subject(item)) for item in own}
            inside = all(
                n.head == joint.head and all(_is_among(item, own, bases) for item in n.given)
                for n in parts
            )
            if inside and right.kinds.isdisjoint((Over, Total, Named)):
                return defined(joint)
        case Relation(">", _, right) if right == ZERO:
            return ()
    return defined(statement) if isinstance(statement, Relation) else ()


def _is_among(item: Term, arguments: set[Term], sequences: set[Term]) -> bool:
    return (
        item in arguments
        or isinstance(subject(item), Indexed)
        and base_of(subject(item)) in sequences
    )


def is_likelihood(term: Term) -> bool:
    """Whether it is made of densities by products, quotients and sums alone."""
    if isinstance(term, Named | Product | Total):
        return is_likelihood(term.body)
    if isinstance(term, Times | Over):
        parts = [arg for arg in term.args if not isinstance(arg, Number)]
        return bool(parts) and all(map(is_likelihood, parts))
    return isinstance(term, Density)


def candidates(objective: Term) -> tuple[Term, ...]:
    """The conditions under which a point takes part in a maximum."""
    return _positive_factors(objective) if is_likelihood(objective) else defined(objective)


def _positive_factors(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Times | Over):
        return tuple(fact for arg in term.args for fact in _positive_factors(arg))
    if isinstance(term, Product):
        each = [ForEach(*term.args[:3], fact) for fact in _positive_factors(term.body)]
        return (*each, *[c for c in defined(term) if isinstance(c, Relation)])
    return _positive_factors(term.body) if isinstance(term, Named) else (term > ZERO,)


def _conditions(term: Term) -> Iterator[_Condition]:
    if term.kinds <= _TOTAL or isinstance(term, Every):
        return
    match term:
        case Abbreviation():
            yield from _conditions(term.meaning)
        case Density():
            if term.given:
                event = term.of(term.given)
                yield _Condition((event if term.style != "f" else event.with_style("")) > ZERO)
        case Times() | Over():
            yield from _of_fraction(term)
        case Binder():
            yield from _of_binder(term)
        case _:
            for arg in term.args:
                yield from _conditions(arg)
            if isinstance(term, Call | Power):
                yield from map(_Condition, _of_function(term))


def _of_function(term: Term) -> list[Term]:
    match term:
        case Call("log", (operand,)) if Product in operand.kinds and is_likelihood(operand):
            return [operand > ZERO, *_positive_factors(operand)]
        case Call("log", (operand,)):
            return [operand > ZERO]
        case Call("gamma", (operand,)) if operand.symbols or operand == ZERO:
            return [Relation("≠", operand, ZERO)]
        case Call("factorial", (operand,)) if operand.symbols:
            return [operand >= ZERO]
        case Call("beta", operands):
            return [operand > ZERO for operand in operands if operand.symbols]
        case Power(Constant() | Number() as base, _) if base != ZERO:
            return []
        case Power(base, Minus(Number(value))):
            return [_nonzero(base) if value.denominator == 1 else base > ZERO]
        case Power(base, Number(value)) if value.denominator != 1:
            return [base >= ZERO]
    return []


def _nonzero(term: Term) -> Relation:
    return term > ZERO if isinstance(term, Density) else Relation("≠", term, ZERO)


def _denominators(term: Term) -> Iterator[Term]:
    if isinstance(term, Times | Over):
        for arg in term.args:
            yield from _denominators(arg)
    if isinstance(term, Over):
        factors = fraction_parts(term.denominator)[0]
        yield from (f for f in factors if f == ZERO or not isinstance(f, Number))


def _of_fraction(term: Term) -> Iterator[_Condition]:
    above, below = fraction_parts(term)
    # A denominator of a denominator is above the line, but is no weight.
    denominators = list(_denominators(term))
    weights = [f for f in above if f not in denominators and (f == ZERO or type(f) is not Number)]
    for factor in above + below:
        for found in _conditions(factor) if factor.args else ():
            beside = (*found.weights, *[weight for weight in weights if weight != factor])
            yield _Condition(found.statement, beside, *found[2:])
    for denominator in denominators:
        yield _Condition(_nonzero(denominator), tuple(weights))


def _needs(weight: Term, statement: Term) -> bool:
    """Whether the weight itself has no value where the condition fails."""
    match weight, statement:
        case Density(head, _, given), Relation(_, Density(other, event, ()), _):
            return head == other and set(event) <= set(given)
    return False


def _of_binder(binder: Binder) -> Iterator[_Condition]:
    for position in binder.outer:
        yield from _conditions(binder.args[position])
    if isinstance(binder, Derivative):
        yield from _conditions(substitute(binder.body, {binder.symbol: binder.at}))
        return
    if isinstance(binder, Extreme):
        yield _Condition(binder.first <= binder.last)
    bound = {base_of(target) for target in binder.bound}
    if isinstance(binder, Optimum) and is_likelihood(binder.body):  # it has a candidate
        for factor in fraction_parts(binder.body)[0]:
            if isinstance(factor, Density):
                fixed = [item for item in factor.arguments if bound.isdisjoint(item.symbols)]
                yield from [_Condition(factor.of(fixed) > ZERO)] if fixed else []
    for condition in _conditions(binder.body):
        inner = {base_of(target) for b in condition.binders for target in b.bound}
        shadowed = any(not inner.isdisjoint(weight.symbols) for weight in condition.weights)
        weights = [w for w in condition.weights if not _needs(w, condition.statement)]
        # The other factors of an indexed product are weights too, wherever it stands in a sum.
        product = isinstance(binder, Product)
        yield _Condition(
            condition.statement,
            (binder,) if product else (),
            (*condition.binders, binder),
            condition.guards if product else (*condition.guards, *weights),
            condition.local or not bound.isdisjoint(condition.statement.symbols),
            condition.expressible and not shadowed and isinstance(binder, _QUANTIFIABLE),
        )
