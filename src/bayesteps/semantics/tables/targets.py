"""Assumptions about numbers, as equations and inequalities that a table can be solved for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from bayesteps import terms
from bayesteps.semantics.evaluator import Key, Point, root_of
from bayesteps.semantics.tables.confirmation import is_fact, is_positivity, subjects
from bayesteps.semantics.tables.problem import Instance, is_random
from bayesteps.semantics.tables.structure import Structure
from bayesteps.terms import ONE, OPPOSITE, Density, Term
from bayesteps.terms.term import cached_property

SLACK = {"=": 0, "<": 1, "≤": 1, ">": -1, "≥": -1}


class Target(NamedTuple):
    """The `residual` is to stand in that relation to zero, at every value of `over`."""

    residual: Term
    relation: str
    over: tuple[terms.Takes, ...]
    indices: Point
    distribution: str  # the last that it mentions
    sites: frozenset[int]


class Targets:
    def __init__(self, structure: Structure) -> None:
        self.structure, self.unrolling = structure, structure.unrolling
        self._known: dict[int, list[Target]] = {}

    def of(self, instances: Iterable[Instance]) -> Iterator[Target]:
        for instance in instances:
            if id(instance) not in self._known:
                self._known[id(instance)] = [*self._made(instance)]
            yield from self._known[id(instance)]

    @cached_property
    def stated(self) -> list[Instance]:
        """What no graph secures. That a density is positive is left to the draw."""
        arrays = self.unrolling.problem.scope.shapes.has_arrays
        stated = [i for i in self.structure.numerical if not is_positivity(i.statement)]
        stated = [instance for instance in stated if not arrays(instance.statement)]
        return [*self._certainties(), *stated]

    def _certainties(self) -> Iterator[Instance]:
        """A fact that links variables, such as X ≤ Y, as an event of probability 1."""
        problem = self.unrolling.problem
        for fact in filter(is_fact, self.unrolling.assumed):
            if len(about := subjects(fact, self.unrolling)) > 1:
                names = [(root_of(key), root_of(variable)) for key, variable in about.items()]
                event = terms.substitute(
                    fact.statement, {problem.bases[a]: problem.bases[b] for a, b in names}
                )
                for name in problem.distributions:
                    certain = terms.equal(Density(name, (event,), ()), 1)
                    yield Instance(certain, fact.indices, dict.fromkeys(about.values()))

    @cached_property
    def against(self) -> list[Instance]:
        """The opposite of a claimed inequality."""
        claim = self.unrolling.claim
        if not claim or OPPOSITE.get(claim.statement.head) not in SLACK:
            return []
        opposite = terms.Relation(OPPOSITE[claim.statement.head], *claim.statement.args)
        return [replace(claim, statement=opposite)]

    @cached_property
    def centres(self) -> dict[Key, tuple[Term, Point]]:
        """The mean to give each variable whose variance is stated, which makes that linear."""
        evaluator, found = self.unrolling.problem.evaluator, {}
        for wanted in (terms.Variance, terms.Covariance), terms.Expectation:
            for instance in self.structure.numerical:
                sides = instance.statement.args if instance.statement.head == "=" else ()
                for moment, value in zip(sides, reversed(sides), strict=True):
                    for takes in _plain_arguments(moment) if isinstance(moment, wanted) else ():
                        for key in evaluator.keys(takes.variable, instance.indices):
                            if evaluator.is_array(takes.variable):
                                continue
                            if wanted is not terms.Expectation:
                                found[key] = ONE, instance.indices
                            elif key in found and Density not in value.kinds:
                                found[key] = value, instance.indices
        return found

    def _made(self, instance: Instance) -> Iterator[Target]:
        statement, over = instance.statement, ()
        if isinstance(statement, terms.Independent):
            statement = as_equation(statement)
        if isinstance(statement, terms.Every):
            statement, over = statement.body, statement.over
        names = [node.head for node in statement.walk() if isinstance(node, Density)]
        if not isinstance(statement, terms.Relation) or statement.head not in SLACK or not names:
            return
        keys = [key for key in instance.keys if is_random(key)]
        for relation, about in self._centred(statement, instance.indices, keys):
            residual = _cleared(relation.args[0] - relation.args[1])[0]
            sites = frozenset(self.structure.positions[key] for key in about)
            yield Target(residual, relation.head, over, instance.indices, max(names), sites)

    def _centred(
        self, relation: Term, indices: Point, keys: list[Key]
    ) -> Iterator[tuple[Term, list[Key]]]:
        """Var(X) = v as E[X] = m and E[(X - m)²] = v."""
        sides = list(relation.args)
        for at, side in enumerate(sides):
            if isinstance(side, terms.Variance | terms.Covariance) and relation.head == "=":
                gaps: list[Term] = []
                for takes in _plain_arguments(side):
                    about = self.unrolling.problem.evaluator.keys(takes.variable, indices)
                    mean, _ = self.centres.get(about[0], (ONE, indices))
                    gaps.append(takes.value - mean)
                    yield terms.equal(side.mean(takes.value), mean), about
                sides[at] = side.mean(gaps[0] * gaps[-1]) if gaps else side
        yield relation.with_args(*sides), keys


def _plain_arguments(moment: Term) -> list[terms.Takes]:
    """The variables of E[X], Var(X) or Cov(X, Y), if it is of bare variables and has no bar."""
    if not isinstance(moment, terms.Average) or moment.weight.given:
        return []
    found = [takes for value in moment.args[1:] for takes in moment.over if takes.value == value]
    return found if len(found) == len(moment.args) - 1 else []


def as_equation(independent: terms.Independent) -> terms.Every:
    """p(a, b | c) = p(a | c) p(b | c), at every value of the variables."""
    groups = [
        [terms.own_value(i) if isinstance(terms.base_of(i), terms.Random) else i for i in g.args]
        for g in independent.args
    ]
    left, right, given = groups
    stated = {item for group in independent.args for item in group.args}
    over = dict.fromkeys(item for group in groups for item in group if item not in stated)

    def density(targets: list[Term]) -> Term:
        return Density(independent.head, terms.Group(*targets), terms.Group(*given))

    equation = terms.equal(density(left + right), density(left) * density(right))
    return terms.Every(terms.Group(*over), equation)


def _cleared(term: Term) -> tuple[Term, list[Term]]:
    """A numerator, and the factors of its denominator."""
    match term:
        case terms.Named():
            return _cleared(term.body)
        case Density() if term.given:
            return term.of(term.arguments), [term.of(term.given)]
        case terms.Expectation(weight, body) if weight.given:
            whole, below = _cleared(weight)
            return terms.totals(term.over, body * whole), below
        case terms.Minus(operand):
            above, below = _cleared(operand)
            return -above, below
        case terms.Times():
            parts = [*map(_cleared, term.args)]
            return terms.times(*[a for a, _ in parts]), [f for _, below in parts for f in below]
        case terms.Over(numerator, denominator):
            (a, b), (c, d) = _cleared(numerator), _cleared(denominator)
            return terms.times(a, *_without(d, b)), [*_without(b, d), c]
        case terms.Plus():
            parts, common = [*map(_cleared, term.args)], []
            for _, below in parts:
                common += _without(below, common)
            return terms.plus(
                *[terms.times(ONE, a, *_without(common, b)) for a, b in parts]
            ), common
    return term, []


def _without(factors: list[Term], others: list[Term]) -> list[Term]:
    rest = list(factors)
    for other in others:
        if other in rest:
            rest.remove(other)
    return rest
