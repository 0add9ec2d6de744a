"""Whether an independence follows from the assumptions, and why."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

from bayesteps.assumptions import Assumptions, Scope, remembered
from bayesteps.assumptions.indices import Bounds, Index, bounds_of
from bayesteps.independence.causal_lists import causal_list
from bayesteps.independence.cells import PLATE, Grid, Node, Part, cuts_of, grid_of
from bayesteps.independence.closure import Closure
from bayesteps.independence.factorization import factorizations
from bayesteps.independence.semigraphoid import Inference, Triple, follows
from bayesteps.independence.separation import Factorization, Graph, graph_of
from bayesteps.independence.statements import (
    Stated,
    deciding,
    indicator,
    is_value,
    is_variable,
    listed,
    positive_joints,
    stated_independences,
)
from bayesteps.independence.undirected import undirected_models
from bayesteps.terms import Block, Group, Independent, Message, Takes, Term


class Query(NamedTuple):
    left: tuple[Part, ...]
    right: tuple[Part, ...]
    given: tuple[Part, ...]
    context: frozenset[Term] = frozenset()

    @property
    def cuts(self) -> set[Index]:
        return cuts_of(self.left + self.right + self.given)

    def on(self, grid: Grid) -> tuple[set[Node], set[Node], set[Node]]:
        given = set(grid.nodes(self.given))
        return set(grid.nodes(self.left)) - given, set(grid.nodes(self.right)) - given, given


@dataclass(frozen=True, eq=False)
class Certificate:
    """A checked independence. This kind needs no assumption: one side is empty, or is given."""

    statement: Independent

    @cached_property
    def shown(self) -> Independent:
        """The statement as a reader would write it, of variables rather than their values."""
        return of_variables(self.statement)

    @cached_property
    def reason(self) -> Message:
        return Message("since {0} holds trivially", self.shown)


@dataclass(frozen=True, eq=False)
class Separated(Certificate):
    model: Factorization
    query: Query
    grid: Grid = field(repr=False)

    @cached_property
    def blocking(self) -> tuple[Term, ...]:
        """Some of the given variables that are enough to block every path."""
        graph, (left, right, _) = graph_of(self.grid, self.model), self.query.on(self.grid)
        nodes = {item: self.grid.nodes(deciding(item) or ()) for item in listed(self.shown.given)}
        met = graph.reached(left, {node for found in nodes.values() for node in found})
        kept = [item for item in nodes if not met.isdisjoint(nodes[item])]
        for item in kept[: -_MOST_TRIED - 1 : -1]:
            rest = {node for other in kept if other != item for node in nodes[other]}
            if graph.separates(left, right, rest):
                kept.remove(item)
        return tuple(kept)

    @cached_property
    def paths(self) -> Message:
        if self.model.observed and not self.blocking:
            return Message("no factor of the density joins them")
        if self.model.observed:
            return Message("separated by {0} in the graph of the factors", self.blocking)
        if self.blocking:
            return Message("d-separated by {0}", self.blocking)
        return Message("no open path joins them")

    @cached_property
    def reason(self) -> Message:
        return Message("since {0} ({1})", self.shown, self.paths)


_MOST_TRIED = 12


@dataclass(frozen=True, eq=False)
class Inferred(Certificate):
    inference: Inference
    goal: Triple
    basis: Basis = field(repr=False)

    @cached_property
    def sources(self) -> tuple[Stated | Factorization, ...]:
        found, stack, seen = {}, [self.inference], set()
        while stack:
            if id(step := stack.pop()) not in seen:
                seen.add(id(step))
                stack += reversed(step.premises)
                found |= {} if step.premises else {step.source: None}
        return tuple(found)

    @cached_property
    def reason(self) -> Message:
        stated = [source for source in self.sources if isinstance(source, Stated)]
        if len(self.sources) == len(stated) == 1:
            source = stated[0]
            same = source.plate is None and self.goal in (t := self.inference.triple, t.turned)
            if same or self.shown == source.statement:
                return Message("since {0}", source.statement)
            return Message("since {0}, from {1}", self.shown, source.statement)
        if len(self.sources) == len(stated) == 2:
            first, second = (source.statement for source in stated)
            return Message("since {0}, from {1} and {2}", self.shown, first, second)
        return Message("since {0}, which the assumptions imply", self.shown)


def of_variables(statement: Independent) -> Independent:
    def written(item: Term) -> Term:
        return item.variable if isinstance(item, Takes) and item.style != "equation" else item

    sides = [Group(*dict.fromkeys(map(written, side.args))) for side in statement.args]
    return Independent(statement.head, *sides, style=statement.style)


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What the assumptions say of independence under one distribution."""

    models: tuple[Factorization, ...]
    stated: tuple[Stated, ...]
    positive: tuple[tuple[Part, ...], ...]
    combine: bool  # whether they may say more together than each does alone


@remembered
def knowledge_of(scope: Scope, distribution: str = "p") -> Knowledge:
    """A constraint on a symbol says nothing once a binder has hidden that symbol."""
    hidden = tuple(c for c in scope.assumptions.constraints if c.symbols and c not in scope.facts)
    return _knowledge(scope.assumptions, distribution, hidden)


@remembered
def _knowledge(assumptions: Assumptions, head: str, hidden: tuple[Term, ...]) -> Knowledge:
    graphs = (*undirected_models(assumptions), *factorizations(assumptions))
    models = [model for model in graphs if model.distribution == head]
    stated = [s for s in stated_independences(assumptions) if s.statement.head == head]
    positive = [
        parts for s, h, parts in positive_joints(assumptions) if h == head and s not in hidden
    ]
    models = [model for model in models if not any(s in hidden for s in model.statements)]
    stated = [s for s in stated if s.source not in hidden]
    sources = {s.source for s in stated} | {model.statements[0] for model in models}
    combine = len(sources) > 1 or any(s.plate for s in stated)
    if stated and (graph := causal_list(stated, Bounds.of(assumptions.facts))):
        combine = combine and bool(positive or not sources.issubset(graph.statements))
        models.append(graph)
    return Knowledge(tuple(models), tuple(stated), tuple(positive), combine)


_IGNORANCE = Knowledge((), (), (), False)


def certificate(statement: Independent, scope: Scope) -> Certificate | None:
    """None means that it was not shown. Raises `ModelError` if the assumptions make no model."""
    if not statement.left or not statement.right:
        return Certificate(statement)
    assumed = scope.assumptions.statements
    knowledge = knowledge_of(scope, statement.head) if assumed else _IGNORANCE
    if not (knowledge.models or knowledge.stated or Block in statement.kinds):
        given = statement.given
        trivial = any(all(item in given for item in side.args) for side in statement.args[:2])
        return Certificate(statement) if trivial else None
    # The style is in the key since the reason shows it.
    styles = tuple(item.style for side in statement.args for item in side.args)
    return _certificate(bounds_of(scope), knowledge, statement, styles)


@remembered
def _certificate(
    bounds: Bounds, knowledge: Knowledge, statement: Independent, _: tuple[str, ...]
) -> Certificate | None:
    queries = list(_queries(statement, knowledge))
    for query in queries:
        if not all(query.on(grid_of(bounds, query.cuts))[:2]):
            return Certificate(statement)
    for query in queries if knowledge.stated else ():
        if found := _inferred(statement, query, bounds, knowledge, combine=False):
            return found
    for query, model in product(queries, knowledge.models):
        grid = grid_of(bounds, query.cuts | model.cuts)
        if not query.context and graph_of(grid, model).separates(*query.on(grid)):
            return Separated(statement, model, query, grid)
    for query in queries if knowledge.combine else ():
        if found := _inferred(statement, query, bounds, knowledge, combine=True):
            return found
    return None


def _queries(statement: Independent, knowledge: Knowledge) -> Iterator[Query]:
    """Statements about variables, each of which implies this one."""
    left, right, given = (listed(side.args) for side in statement.args)
    contexts = dict.fromkeys([frozenset(), *[stated.context for stated in knowledge.stated]])
    for context in (context for context in contexts if context.issubset(given)):
        values = _parts([item for item in given if item not in context and is_value(item)])
        # To be given x > 0 is not to be given x, so it joins a side, by weak union.
        vague = _parts([item for item in given if item not in context and not is_value(item)])
        if values is None or vague is None:
            continue
        for one, other in product(_readings(left, knowledge), _readings(right, knowledge)):
            yield Query(one, other + vague, values, context)
            if vague:
                yield Query(one + vague, other, values, context)


def _parts(items: list[Term]) -> tuple[Part, ...] | None:
    found = [deciding(item) for item in items]
    return None if None in found else tuple(part for parts in found for part in parts or ())


def _readings(side: list[Term], knowledge: Knowledge) -> Iterator[tuple[Part, ...]]:
    if (parts := _parts(side)) is not None:
        yield parts
    if knowledge.stated and not all(map(is_variable, side)):
        whole = (indicator(side),)
        if whole != parts and any(whole in (s.left, s.right) for s in knowledge.stated):
            yield whole


class Basis:
    """The known triples over the cells of one grid."""

    def __init__(self, grid: Grid, knowledge: Knowledge, stated: tuple[Stated, ...], graphs: bool):
        self.grid, self.bits = grid, dict[Node, int]()
        self.stated = [Inference(self._triple(*map(grid.nodes, s[2:5])), s) for s in stated]
        self.models = knowledge.models if graphs else ()
        self.positive = tuple(self._mask(grid.nodes(p)) for p in knowledge.positive if graphs)
        for model in self.models:
            self._mask(list(graph_of(grid, model).known))

    def _mask(self, nodes: list[Node]) -> int:
        return sum({self.bits.setdefault(node, 1 << len(self.bits)) for node in nodes})

    def mask_of(self, variable: Term) -> int:
        """The set of a variable or block, or 0 if it is not one of whole cells."""
        parts = deciding(variable) or []
        nodes = self.grid.nodes(parts) if cuts_of(parts) <= self.grid.cuts else []
        return sum(map(self.bits.__getitem__, nodes)) if self.bits.keys() >= {*nodes} else 0

    def _triple(self, *sides: list[Node]) -> Triple:
        left, right, given = map(self._mask, sides)
        return Triple(left & ~right & ~given, right & ~left & ~given, given)

    @cached_property
    def known(self) -> list[Inference]:
        """A graph gives, for each variable, what screens it from those before it."""
        found = list(self.stated)
        for model in self.models:
            graph, earlier = graph_of(self.grid, model), list[Node]()
            for node in _parents_first(graph):
                met = graph.reached([node], set(earlier))
                screened = [other for other in earlier if other not in met]
                screen = [other for other in earlier if other in met]
                if graph.separates({node}, set(screened), set(screen)):
                    found.append(Inference(self._triple([node], screened, screen), model))
                earlier.append(node)
        return [inference for inference in found if all(inference.triple[:2])]

    @cached_property
    def closure(self) -> Closure:
        return Closure(self.known, self.positive)


def _parents_first(graph: Graph) -> list[Node]:
    order, seen = [], set()
    stack = [(node, False) for node in reversed(graph.known)]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *[(parent, False) for parent in graph.parents.get(node, ())]]
    return [node for node in order if node in graph.known]


def _inferred(
    statement: Independent, query: Query, bounds: Bounds, knowledge: Knowledge, combine: bool
) -> Inferred | None:
    basis = _basis(bounds, knowledge, query.context, frozenset(query.cuts))
    sides = query.on(basis.grid)
    if sides[0] & sides[1] or not all(node in basis.bits for side in sides for node in side):
        return None
    goal = Triple(*[sum(basis.bits[node] for node in side) for side in sides])
    if combine:
        found, known = basis.closure.inference(goal), basis.known
    else:
        found, known = (
            next((s for s in basis.stated if s.triple.includes(goal)), None),
            basis.stated,
        )
    checked = found is not None and follows(found, known, basis.positive)
    return Inferred(statement, found, goal, basis) if found and checked else None


@remembered
def _basis(
    bounds: Bounds, knowledge: Knowledge, context: frozenset[Term], cuts: frozenset[Index]
) -> Basis:
    fitting = [s for s in knowledge.stated if s.context == context]
    stated = tuple(found for s in fitting for found in _instances(s, sorted(cuts), bounds))
    every = set(cuts).union(*[cuts_of(s.parts) for s in stated])
    if not context:
        every = every.union(*[m.cuts for m in knowledge.models], *map(cuts_of, knowledge.positive))
    return Basis(grid_of(bounds, every), knowledge, stated, not context)


def _instances(stated: Stated, cuts: list[Index], bounds: Bounds) -> Iterator[Stated]:
    """A statement for each index of a range, at the indices that bring it beside a cut."""
    if stated.plate is None:
        yield stated
        return
    members = [
        s.first for _, s in stated.left + stated.right if s is not None and s.first == s.last
    ]
    offsets = [member.at({PLATE: Index()}) for member in members if member.slope(PLATE) == 1]
    near = [cut.added(k, -1).shifted(step) for k in offsets for cut in cuts for step in (-1, 0)]
    for index in dict.fromkeys(near):
        sides = [tuple(part.at(PLATE, index) for part in side) for side in stated[2:5]]
        # Outside its range it still holds if it has an empty side there.
        outside = [bounds.given(row) for row in stated.plate.missing(index) if bounds.possible(row)]
        if all(any(_is_empty(side, there) for side in sides[:2]) for there in outside):
            yield stated._replace(left=sides[0], right=sides[1], given=sides[2])


def _is_empty(side: tuple[Part, ...], bounds: Bounds) -> bool:
    return all(span is not None and bounds.empty(span) for _, span in side)
