"""The stated laws of one distribution, unrolled at given lengths of the sequences."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import own_values
from bayesteps.assumptions.laws import StatedLaw
from bayesteps.semantics.arithmetic import Unmodelled, Unsure
from bayesteps.semantics.evaluator import Evaluator, Key, Point, name_of, root_of
from bayesteps.semantics.writing import named, written
from bayesteps.terms import Takes, Term

Links = dict[Key, Key]  # from symbols to the random variables that they are values of


class Node(NamedTuple):
    """A law at one value of its indices."""

    law: StatedLaw
    term: Term
    indices: Point
    targets: Links
    parents: Links
    cases: tuple[Term, ...]  # its own, as in x | z = 0, and then the other laws' of its variable


class Graph(dict[Key, list[Node]]):
    """The nodes of each variable: one, unless its law is given by cases."""

    def __init__(
        self, evaluator: Evaluator, laws: Iterable[StatedLaw], head: str, point: Point
    ) -> None:
        self.evaluator, self.laws = evaluator, tuple(laws)
        self.stated = {name_of(variable) for law in self.laws for variable in law.variables}
        for law in self.laws:
            for node in self._nodes(law, point, {}) if law.density.head == head else ():
                for variable in node.targets.values():
                    self.setdefault(variable, []).append(node)
        for key, nodes in self.items():
            if nodes[1:]:
                self[key] = _by_cases(nodes)

    def _nodes(self, law: StatedLaw, point: Point, indices: Point) -> Iterator[Node]:
        at = point | indices
        if len(indices) < len(law.ranges):
            index, first, last = law.ranges[len(indices)]
            for k in self.evaluator.span(first, last, at):
                self.evaluator.spend()
                yield from self._nodes(law, point, {**indices, index.head: fmpq(k)})
            return
        if law.weight and law.density.given:
            raise Unsure  # its constant depends on what is given
        own = own_values(law.density.args[1])
        cases = [item for item in law.density.given if item not in own]
        parents = self.links(own, at) | self.links(cases, at, side=0)
        numbers: dict[Term, Term] = {
            named(name): written(k) for name, k in indices.items() if cases
        }
        case = [terms.substitute(terms.equal(*item.args), numbers) for item in cases]
        term = law.formula
        if law.law is not None and not law.multivariate:
            term = terms.LawDensity(law.takes.value, law.law)
        yield Node(
            law,
            term,
            indices,
            self.links(law.density.targets, at),
            parents,
            (terms.all_of(case),) if case else (),
        )

    def links(self, arguments: Iterable[Term], point: Point, side: int = 1) -> Links:
        """The links of a density's arguments. An entry of a vector links the whole vector."""
        links: Links = {}
        for item in arguments:
            if not isinstance(item, Takes):
                raise Unmodelled
            symbols, variables = (self.evaluator.keys(item.args[k], point) for k in (side, 0))
            links.update(map(self._whole, symbols, variables))
        return links

    def _whole(self, symbol: Key, key: Key) -> tuple[Key, Key]:
        return (symbol[0], key[0]) if isinstance(key, tuple) and key[0] in self else (symbol, key)

    def mentioned(self, term: Term, kind: type[Term]) -> Links:
        """Links for each `Random`, or each `Variable`, in the term that has a law."""
        base = terms.base_of(term)
        if isinstance(base, kind):
            name = name_of(terms.variable_of(base) if kind is terms.Variable else base)
            keys = [key for key in self if root_of(key) == name]
            if name in self.stated and not keys:
                raise Unsure
            if term is not base and term.symbols <= {base} and name not in self:
                named = self.evaluator.keys(term, {})  # x_1 alone, and not the whole sequence
                keys = [key for key in keys if (name_of(base), key[1]) in named]
            return {(name_of(base), k[1]) if type(k) is tuple else name_of(base): k for k in keys}
        if terms.Density in term.kinds:
            raise Unsure
        parts = (term.body,) if isinstance(term, terms.Named) else term.args
        return {s: key for part in parts for s, key in self.mentioned(part, kind).items()}

    def ancestry(self, wanted: Iterable[Key]) -> list[Node]:
        """The nodes of the variables and of their ancestors, parents first."""
        found: dict[int, Node] = {}

        def visit(key: Key, depth: int) -> None:
            if key not in self or depth > 50:
                raise Unsure if root_of(key) in self.stated else Unmodelled
            for node in self[key]:
                if id(node) not in found:
                    for parent in node.parents.values():
                        if root_of(parent) in self.stated:
                            visit(parent, depth + 1)
                    found[id(node)] = node

        for key in wanted:
            visit(key, 0)
        return list(found.values())

    def separates(self, left: set[Key], right: set[Key], given: set[Key]) -> bool:
        """Whether no chain of laws joins the two sides, except through what is given."""
        nodes = self.ancestry(left | right | given)
        families = [{*n.targets.values(), *n.parents.values()} & self.keys() for n in nodes]
        for _ in nodes:
            left = left.union(*[family - given for family in families if family & left])
        return left.isdisjoint(right)


def _by_cases(nodes: list[Node]) -> list[Node]:
    """The laws of one variable, which must be for different values of one other."""
    cases = [case for node in nodes for case in node.cases if case.head == "="]
    numbers = {case.args[1] for case in cases if type(case.args[1]) is terms.Number}
    if len(numbers) < len(nodes) or len({case.args[0] for case in cases}) > 1:
        raise Unmodelled
    if len({node.law.discrete for node in nodes}) > 1:
        raise Unmodelled  # masses and densities neither add nor compare
    return [node._replace(cases=(*node.cases, *cases)) for node in nodes]
