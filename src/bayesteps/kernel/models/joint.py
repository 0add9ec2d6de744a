"""A density of a model as the product of its laws."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from bayesteps.algebra import is_integer
from bayesteps.assumptions import Assumptions, Scope, at_most, own_values, remembered
from bayesteps.assumptions.laws import StatedLaw, ancestors, laws_of, stated_laws
from bayesteps.assumptions.stated import Range
from bayesteps.kernel.calculus.supports import restricted, unsettled
from bayesteps.kernel.fact import Refusal, require
from bayesteps.terms import (
    Block,
    Density,
    ForEach,
    Group,
    Indexed,
    Member,
    Message,
    Product,
    Random,
    Takes,
    Term,
    Variable,
    affine,
    base_of,
    fresh,
    substitute,
    tidy_index,
)

Span = tuple[Term, Term]


class Factor(NamedTuple):
    """A law at the values of a density, for each index in `over` if that is a range."""

    law: StatedLaw
    values: tuple[tuple[Term, Term], ...]
    over: Range | None

    def at(self, term: Term) -> Term:
        """A term of the law, at these values."""
        return substitute(term, dict(self.values))

    def repeated(self, term: Term) -> Term:
        return Product(*self.over, term) if self.over else term

    def density(self, like: Density) -> Term:
        """The law's density, in the notation of another."""
        density = cast(Density, self.at(self.law.density))
        own = {item: item for item in like.arguments}
        targets, given = ([own.get(item, item) for item in part.args] for part in density.args)
        return self.repeated(like.of(targets, given))

    def formula(self, scope: Scope) -> Term:
        """With the indicator of as much of its support as the scope leaves open."""
        if self.law.multivariate and self.law.law:  # a named density carries its own
            return self.repeated(self.at(self.law.formula))
        support = [self.at(condition) for condition in self.law.support]
        general = [ForEach(*self.over, c) for c in support] if self.over else support
        left = unsettled(general, scope)
        support = [c for c, whole in zip(support, general, strict=True) if whole in left]
        return self.repeated(restricted(self.at(self.law.formula), support))


@remembered
def factors(scope: Scope, density: Density, rest: tuple[Term, ...] = ()) -> tuple[Factor, ...]:
    """The laws of the targets that are not in `rest`.

    Their product is the density of those targets given the other arguments, by the Markov
    property: all their parents are arguments, and no other argument descends from them.
    """
    require(all(isinstance(item, Takes) for item in density.targets), "{0} has events", density)
    targets = [cast(Takes, item) for item in density.targets if item not in rest]
    others = [item for item in density.arguments if item not in targets]
    variables = [item.variable for item in density.arguments if isinstance(item, Takes)]
    for position, variable in enumerate(variables):
        apart = all(_apart(variable, other, scope) for other in variables[:position])
        require(apart, "{0} may appear twice in {1}", variable, density)
    found = tuple(dict.fromkeys(f for item in targets for f in _of_target(item, density, scope)))
    for factor in found:
        covered = all(factor.at(t) in targets for t in factor.law.density.targets)
        require(covered or len(factor.law.variables) == 1, "{0} is joint", factor.law.statement)
    for item in others:
        # An event has no law. It is a cause of the variables whose laws are given on it.
        if isinstance(item, Takes) or not any(item in f.law.density.given for f in found):
            earlier = all(precedes(item, t.variable, density.head, scope) for t in targets)
            require(earlier, "{0} may depend on {1}", item, Group(*targets))
    return found


def _apart(one: Term, other: Term, scope: Scope) -> bool:
    if base_of(one) != base_of(other):
        return True
    return _before(one, other, scope) or _before(other, one, scope)


def _before(one: Term, other: Term, scope: Scope) -> bool:
    indexed = isinstance(one, Indexed) and isinstance(other, Indexed)
    return indexed and at_most(tidy_index(one.args[-1] + 1), other.args[1], scope)


def precedes(item: Term, target: Term, head: str, scope: Scope) -> bool:
    """Whether an argument is a variable of the model that does not descend from the target."""
    if not (isinstance(item, Takes) and _in_model(item.variable, head, scope)):
        return False
    base, own = base_of(target), list(map(_members, laws_of(scope.assumptions, item.variable)))
    if isinstance(item.variable, Indexed) and own and all(own):
        after = tidy_index(item.variable.last + 1)
        if all(at_most(after, span[0], scope) for span in own if span):
            return True  # the start of a series has no law, and so no parents
    if base not in ancestors(scope.assumptions, base_of(item.variable)):
        return True
    return _runs_forward(scope.assumptions, base) and _before(item.variable, target, scope)


def _in_model(variable: Term, head: str, scope: Scope) -> bool:
    """A variable that no law mentions may depend on anything."""
    named = [
        (item.variable, law.ranges)
        for law in stated_laws(scope.assumptions)
        for item in law.density.arguments
        if law.density.head == head and isinstance(item, Takes)
        if base_of(item.variable) == base_of(variable)
    ]
    if any(found == variable and (not ranges or not found.args) for found, ranges in named):
        return True
    spans = [_swept(found, ranges[0] if ranges else None) for found, ranges in named]
    return isinstance(variable, Indexed) and _covered(_swept(variable, None), spans, scope)


def _runs_forward(assumptions: Assumptions, base: Term) -> bool:
    """Whether members of a sequence depend on each other only directly, later on earlier."""
    for law in laws_of(assumptions, base):
        for item in law.density.given:
            parent = item.variable if isinstance(item, Takes) else None
            own = law.takes.variable
            if isinstance(parent, Indexed) and isinstance(own, Indexed) and parent.base == base:
                lag = affine(tidy_index(parent.last - own.first))
                if lag is None or set(lag) != {None} or lag[None] >= 0:
                    return False
            elif parent is None or base in ancestors(assumptions, base_of(parent)):
                return False
    return True


def _swept(variable: Term, over: Range | None) -> Span | None:
    """The indices that a member or block takes as the range is run through."""
    if not isinstance(variable, Indexed):
        return None
    if over is None or over.at not in variable.symbols:
        return variable.first, variable.last
    forms = [affine(variable.first), affine(variable.last)]
    if any(form is None or form[over.at] not in (0, 1) for form in forms):
        return None
    first = substitute(variable.first, {over.at: over.first})
    return tidy_index(first), tidy_index(substitute(variable.last, {over.at: over.last}))


def _covered(wanted: Span | None, spans: Iterable[Span | None], scope: Scope) -> bool:
    left = [span for span in spans if span]
    while wanted and left:
        first, last = wanted
        span = next((s for s in left if at_most(s[0], first, scope)), None)
        if span is None:
            break
        if at_most(last, span[1], scope):
            return True
        left.remove(span)
        if at_most(first, tidy_index(span[1] + 1), scope):
            wanted = tidy_index(span[1] + 1), last
    return False


def _of_target(target: Takes, density: Density, scope: Scope) -> list[Factor]:
    laws = laws_of(scope.assumptions, target.variable)
    laws = [law for law in laws if law.density.head == density.head and _applies(law, density)]
    variable = target.variable
    for law in laws:
        if not law.ranges and variable in [item.args[0] for item in law.density.targets]:
            return [_bound(law, {}, None, density, scope)]
    members = [(law, _members(law)) for law in laws]
    members = [(law, span) for law, span in members if span]
    if isinstance(variable, Member) and is_integer(variable.index, scope):
        for law, span in members:
            if law.ranges and _covered((variable.index, variable.index), [span], scope):
                return [_bound(law, {law.ranges[0].at: variable.index}, None, density, scope)]
    if isinstance(variable, Block):
        found, first, last = [], variable.first, variable.last
        while part := next((m for m in members if _covered((first, first), [m[1]], scope)), None):
            members.remove(part)
            law, (_, end) = part
            done = at_most(last, end, scope)
            if not (done and law.ranges or at_most(end, last, scope)):
                break
            found.append(_repeated(law, first, last if done else end, density, scope))
            if done:
                return found
            first = tidy_index(end + 1)
        for law, span in members if not found else ():  # a block that may be empty
            if law.ranges and _covered((first, last), [span], scope):
                return [_repeated(law, first, last, density, scope)]
    raise Refusal(Message("no law is stated for {0} in {1}", target, density))


def _applies(law: StatedLaw, density: Density) -> bool:
    general = own_values(law.density.args[1])
    return all(item in general or item in density.arguments for item in law.density.given)


def _members(law: StatedLaw) -> Span | None:
    variable = law.takes.variable
    if not isinstance(variable, Member) or len(law.density.targets) > 1:
        return None
    if not law.ranges:
        return variable.index, variable.index
    return law.ranges[0][1:] if [r.at for r in law.ranges] == [variable.index] else None


def _repeated(law: StatedLaw, first: Term, last: Term, density: Density, scope: Scope) -> Factor:
    if not law.ranges:
        return _bound(law, {}, None, density, scope)
    old = law.ranges[0].at
    new = old if old not in density.symbols else fresh(old, density.symbols | law.formula.symbols)
    return _bound(law, {old: new}, Range(new, first, last), density, scope)


def _bound(
    law: StatedLaw, index: dict[Term, Term], over: Range | None, density: Density, scope: Scope
) -> Factor:
    """Find the value of each of the law's arguments among those of the density."""
    values = dict(index)
    arguments = [item for item in density.arguments if isinstance(item, Takes)]
    for item in own_values(law.density):
        wanted = cast(Takes, substitute(item, index))
        if found := [other for other in arguments if other.variable == wanted.variable]:
            values[item.value] = found[0].value
            continue
        spans = [
            _swept(other.variable, None)
            for other in arguments
            if base_of(other.variable) == base_of(wanted.variable) and _is_like(other, wanted)
        ]
        listed = _covered(_swept(wanted.variable, over), spans, scope)
        require(listed, "{0} needs the value of {1}", density, wanted.variable)
    require(Random not in law.formula.kinds, "{0} is not a formula", law.formula)
    return Factor(law, tuple(values.items()), over)


def _is_like(item: Takes, other: Takes) -> bool:
    """Whether it gives its members the values of the same sequence of symbols."""
    symbol = base_of(item.value)
    same = isinstance(symbol, Variable) and symbol == base_of(other.value)
    return same and item.value.args[1:] == item.variable.args[1:]
