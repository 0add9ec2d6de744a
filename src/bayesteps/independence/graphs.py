"""Directed graphs as factorisations, and what a factorisation says of one variable."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.assumptions.extents import index_facts
from bayesteps.assumptions.indices import Span, bounds_of
from bayesteps.errors import ModelError
from bayesteps.independence.cells import Node, Part, cuts_of, grid_of
from bayesteps.independence.oracle import knowledge_of
from bayesteps.independence.separation import Graph, graph_of
from bayesteps.terms import (
    Block,
    Density,
    Group,
    Indexed,
    Member,
    Random,
    Takes,
    Term,
    Variable,
    base_of,
    equal,
    own_value,
    subject,
    times,
    variable_of,
)


def from_graph(graph: Any, nodes: Iterable[Any] = ()) -> Term:
    """The factorisation over a directed acyclic graph: pairs (parent, child), or a networkx graph.

    A node is a name or a variable. `nodes` adds those that no edge touches.

    >>> print(from_graph([("x", "z"), ("y", "z")]))
    p(x, y, z) = p(x) p(y) p(z | x, y)
    """
    if hasattr(graph, "is_directed") and not graph.is_directed():
        raise ModelError("the graph is not directed, so it gives no factorisation")
    arrows: dict[Takes, dict[Takes, None]] = {
        _argument(node): {} for node in (*getattr(graph, "nodes", ()), *nodes)
    }
    for edge in graph.edges() if hasattr(graph, "edges") else graph:
        if not isinstance(edge, tuple | list) or len(edge) != 2:
            raise ModelError(f"{edge!r} is not an edge: write (parent, child)")
        parent, child = map(_argument, edge)
        arrows.setdefault(parent, {})
        arrows.setdefault(child, {})[parent] = None
    if not arrows:
        raise ModelError("the graph has no nodes")
    try:
        order = list(TopologicalSorter(arrows).static_order())
    except CycleError as error:
        raise ModelError(f"the graph has a cycle: {' → '.join(map(str, error.args[1]))}") from None
    factors = [Density("p", Group(node), Group(*arrows[node])) for node in order]
    return equal(Density("p", Group(*order), Group()), times(*factors))


def _argument(node: Any) -> Takes:
    symbol = Variable(node) if isinstance(node, str) and node else node
    if not isinstance(symbol, Variable | Indexed):
        raise ModelError(f"{node!r} is not a variable, nor the name of one")
    return own_value(variable_of(symbol))


def parents(variable: Term, scope: Scope, distribution: str = "p") -> tuple[Term, ...]:
    """The variables behind the bar in the factor of a variable or member."""
    return _neighbours(variable, scope, distribution, blanket=False)


def markov_blanket(variable: Term, scope: Scope, distribution: str = "p") -> tuple[Term, ...]:
    """Its parents, its children and their other parents: given those, no other variable matters."""
    return _neighbours(variable, scope, distribution, blanket=True)


def _neighbours(variable: Term, scope: Scope, head: str, blanket: bool) -> tuple[Term, ...]:
    variable = subject(variable)
    variable = variable_of(variable) if isinstance(base_of(variable), Variable) else variable
    scope = scope.given(*index_facts(scope.assumptions.statements, [variable]))
    part, bounds = Part.of(variable), bounds_of(scope)
    for model in knowledge_of(scope, head).models if part is not None else ():
        assert part is not None
        near = {cut.shifted(step) for cut in cuts_of([part]) for step in range(-_NEAR, _NEAR + 1)}
        grid = grid_of(bounds, near | model.cuts)
        graph, own = graph_of(grid, model), grid.nodes([part])
        if own and all(node in graph.known for node in own):
            rest = [node for node in graph.known if node not in own]
            met = graph.reached(own, set(rest)) if blanket else _above(graph, own)
            found = [(name, n) for name, n in rest if (name, n) in met]
            parts = [p for p in model.known if p.span is None and (p.name, -1) in found]
            names = dict.fromkeys(name for name, number in found if number >= 0)
            runs = [Part(n, s) for n in names for s in _runs(grid, n, found, sorted(near), model)]
            return tuple(_variable(p) for p in parts + runs)
    raise ModelError(f"no factorisation among the assumptions has {variable}")


_NEAR = 3  # how many members on each side are told apart


def _above(graph: Graph, nodes: list[Node]) -> set[Node]:
    """The parents of the nodes, looking through hidden ones."""
    found, stack = set(), list(nodes)
    while stack:
        new = set(graph.parents.get(stack.pop(), ())) - found
        found |= new
        stack += [node for node in new if node not in graph.known]
    return found


def _runs(grid, name, found, near, model) -> list[Span]:
    """The longest spans between cuts whose known cells are all among those found."""
    wanted = {node for node in found if node[0] == name}
    known = set(grid.nodes(model.known))
    cuts = sorted({*near, *model.cuts})
    spans = {
        Span(a, b.shifted(-1)): {*grid.nodes([Part(name, Span(a, b.shifted(-1)))])}
        for a in cuts
        for b in cuts
    }
    fitting = [s for s, nodes in spans.items() if nodes and nodes & known <= wanted]
    chosen: list[Span] = []
    for span in sorted(fitting, key=lambda s: (-len(spans[s] & known), len(spans[s]))):
        if spans[span] & wanted:
            chosen.append(span)
            wanted = wanted - spans[span]
    return sorted(chosen)


def _variable(part: Part) -> Term:
    whole = Random(part.name)
    if part.span is None:
        return whole
    first, last = (end.term() for end in part.span)
    return Member(whole, first) if first == last else Block(whole, first, last)
