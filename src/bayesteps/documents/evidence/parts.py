"""The terms that an edit may bring into a step."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Any

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.families import FAMILIES
from bayesteps.terms import (
    ONE,
    Call,
    Density,
    Indexed,
    Member,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Takes,
    Term,
    Times,
    Variable,
)
from bayesteps.terms.proportion import swept
from bayesteps.terms.term import cached_property

TWO = Number(2)
MOST_PARTS = 24  # of each kind


_BINDERS = (terms.Total, terms.Sum, terms.Product, terms.Integral, terms.Expectation)
_HOLDERS = (Times, Over, Plus, Minus, Power, Call, terms.Relation, terms.Proportional)
_NO_QUANTITIES = (
    *(Takes, terms.Law, terms.Statement, terms.Group, terms.Event, terms.Random, terms.State),
    *(terms.Block, terms.Space, terms.Listed),
)


class Parts:
    """They come from what the step shows, from what that stands for, and from what it cites."""

    def __init__(self, statement: Term, scope: Scope) -> None:
        self.statement, self.assumptions = statement, scope.assumptions.statements
        self.laws, self.arrays = scope.assumptions.laws, bool(scope.shapes)
        self.shown = list(dict.fromkeys(node for _, node in terms.places(statement)))

    def _of(self, *kinds: type[Term], within: Iterable[Term] | None = None) -> list[Any]:
        nodes = self.shown if within is None else within
        return [node for node in nodes if type(node) in kinds][:MOST_PARTS]

    @cached_property
    def _nodes(self) -> list[Term]:
        unseen = [node.meaning for node in self.shown if isinstance(node, terms.Abbreviation)]
        summed = {total.takes.variable: total.takes.value for total in self._of(terms.Total)}
        for mean in self._of(terms.Expectation):  # as the sums on the other side would write it
            values = {x.value: summed.get(x.variable, x.value) for x in mean.over}
            unseen.append(terms.substitute(mean.body * mean.weight, values))
        named = [x for s in (self.statement, *self.assumptions) for x in s.find(terms.LawDensity)]
        unseen += [_formula(density.value, density.law) for density in named]
        unseen += [
            _formula(item.args[1], stated.law)
            for stated in map(core, self.assumptions)
            if isinstance(stated, terms.Distributed)
            for item in self._of(Takes)
            if item.variable == terms.subject(stated.density.targets[0])
        ]
        unseen += [s for s in self.assumptions if not isinstance(s, terms.Definition)]
        return [*dict.fromkeys([*self.shown, *[node for term in unseen for node in term.walk()]])]

    @cached_property
    def symbols(self) -> list[Term]:
        """Those that stand for numbers, and not only for values in densities."""
        holders = [n for n in self._nodes if not isinstance(n, Takes | Indexed | Named)]
        found = [x for node in holders for x in node.args[isinstance(node, terms.Apply) :]]
        definitions = self._of(terms.Definition, within=self.assumptions)
        found += [Named(d.label, d.body) for d in definitions if type(d.label) is Variable]
        found = [x for x in dict.fromkeys(found) if x != terms.UNKNOWN]
        found = self._of(Variable, Member, Named, within=found)
        return [x for x in found if terms.Random not in x.kinds or type(x) is Named]

    @cached_property
    def indices(self) -> list[Term]:
        found = [end for x in self._of(Member, terms.Block) for end in x.args[1:]]
        ranges = self._of(terms.Sum, terms.Product)
        return [*dict.fromkeys([*found, *[end for x in ranges for end in x.args[:3]]])]

    @cached_property
    def arguments(self) -> list[Term]:
        """Of the densities and of the sums, and the data that a stated law is of."""
        found = [x for density in self._of(Density) for x in density.arguments]
        found += [total.takes for total in self._of(terms.Total)]
        found += [
            item.map(lambda member, each=each: swept(member, each))
            for each in self._of(terms.ForEach, within=self.laws)
            for item in each.find(Density)[0].targets
        ]
        found += [x for d in self._of(Density, within=self._nodes) for x in d.arguments]
        return [*dict.fromkeys(found)][:MOST_PARTS]

    @cached_property
    def densities(self) -> list[Term]:
        """Each marginal, and what the chain rule puts between any two sets of arguments."""
        shown: list[Density] = self._of(Density)
        found = self._of(Density, within=self._nodes)
        if self.laws or not shown:  # a new density would be an integral
            return found
        sets = {frozenset(part): (d, part) for d in shown for part in ((), d.given, d.arguments)}
        found += [d.of([x]) for d in shown for x in d.arguments]
        found += [
            whole.of([x for x in more if x not in fewer], given)
            for large, (whole, more) in sets.items()
            for fewer, (_, given) in sets.items()
            if fewer < large
        ]
        for total in self._of(terms.Total):  # a summed value may be in no such set
            found += [d.of([total.takes], c) for d, c in sets.values() if total.takes not in c]
        found += [shown[0].of([x], [y]) for x, y in permutations(self.arguments[:4], 2)]
        distinct: dict[object, Term] = {}
        for density in found:
            if len({*map(terms.subject, density.arguments)}) == len(density.arguments):
                distinct.setdefault((density.head, *map(frozenset, density.args)), density)
        return [*distinct.values()][: 2 * MOST_PARTS]

    @cached_property
    def factors(self) -> list[Term]:
        """Not a whole side or its body, which would only repeat the step, and no indicator."""
        found = [x for node in self._nodes if type(node) in _HOLDERS for x in node.args]
        found += [node.args[-1] for node in self._nodes if type(node) in _BINDERS]
        found = [x for x in dict.fromkeys(found) if is_quantity(x) and type(x) is not Minus]
        barred = [*self.statement.args[:2], ONE, terms.ZERO]
        for side in barred:
            barred += side.args[-1:] if isinstance(side, terms.Binder) else ()
        turned = [Call("transpose", x) for x in self.symbols if self.arrays]
        found = [
            TWO,
            *self.symbols,
            *turned,
            *self.densities,
            *self._odds(),
            *found[: 2 * MOST_PARTS],
        ]
        return [x for x in dict.fromkeys(found) if x not in barred and x.head != "indicator"]

    def _odds(self) -> Iterator[Term]:
        """The prior odds and the likelihood ratio that go with posterior odds."""
        for ratio in self._of(Over):
            above, below = ratio.args
            if type(above) is Density is type(below) and above.given == below.given != ():
                yield Over(*[d.of(d.targets) for d in (above, below)])
                yield Over(*[d.of(d.given, d.targets) for d in (above, below)])

    @cached_property
    def exponents(self) -> list[Term]:
        found = [power.exponent for power in self._of(Power) if power.base != terms.EULER]
        return [*dict.fromkeys([TWO, *found])]

    @cached_property
    def summands(self) -> list[Term]:
        found = [x for total in self._of(Plus) for x in total.args]
        return [*dict.fromkeys([ONE, *self.symbols, *map(_unsigned, found)])]


def is_quantity(term: Term) -> bool:
    return not isinstance(term, _NO_QUANTITIES) and term != terms.INFINITY


def _unsigned(term: Term) -> Term:
    return term.operand if isinstance(term, Minus) else term


def _formula(value: Term, law: Term) -> Term:
    family = FAMILIES.get(law.head)
    plain = family and not family.multivariate and len(law.args) == len(family.parameters)
    return family.density(value, *law.args) if family and plain else law
