"""Directed graphs as factorizations, and what a factorization says of one variable."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.assumptions.extents import index_facts
from bayesteps.assumptions.indices import Span, bounds_of
from bayesteps.errors import ModelError
from bayesteps.independence.cells import Grid, Node, Part, cuts_of, grid_of
from bayesteps.independence.oracle import knowledge_of
from bayesteps.independence.separation import Graph, graph_of
from bayesteps.terms import (
    Density,
    Group,
    Indexed,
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
    """The factorization over a directed acyclic graph: pairs (parent, child), or a networkx graph.

    A node is a name or a variable. `nodes` adds those that no edge touches.

    >>> print(from_graph([("x", "z"), ("y", "z")]))
    p(x, y, z) = p(x) p(y) p(z | x, y)
    """
    if hasattr(graph, "is_directed") and not graph.is_directed():
        raise ModelError("the graph is not directed, so it gives no factorization")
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
    bounds = bounds_of(scope.given(*index_facts(scope.assumptions.statements, [variable])))
    parts = [part for part in [Part.of(variable)] if part is not None]
    near = {cut.shifted(step) for cut in cuts_of(parts) for step in range(-_NEAR, _NEAR + 1)}
    for model in knowledge_of(scope, head).models:
        grid = grid_of(bounds, near | model.cuts)
        graph, own = graph_of(grid, model), grid.nodes(parts)
        if own and all(node in graph.known for node in own):
            rest = graph.known.keys() - own
            met = rest & (graph.reached(own, rest) if blanket else _above(graph, own))
            return tuple(p.variable for known in model.known for p in _runs(known, met, grid))
    raise ModelError(f"no factorization among the assumptions has {variable}")


_NEAR = 3  # how many members on each side are told apart


def _above(graph: Graph, nodes: list[Node]) -> set[Node]:
    """The parents of the nodes, looking through hidden ones."""
    found, stack = set[Node](), list(nodes)
    while stack:
        new = set(graph.parents.get(stack.pop(), ())) - found
        found |= new
        stack += [node for node in new if node not in graph.known]
    return found


def _runs(known: Part, met: set[Node], grid: Grid) -> list[Part]:
    """Few spans that hold the cells met, and no other cell of the sequence."""
    own = set(grid.nodes([known]))
    wanted, cuts = own & met, sorted(grid.cuts)
    if known.span is None or wanted == own:
        return [known] if wanted else []
    parts = [Part(known.name, Span(a, b.shifted(-1))) for a in cuts for b in cuts]
    cells = {part: set(grid.nodes([part])) for part in parts}
    chosen: list[Part] = []
    for part in sorted(parts, key=lambda part: (-len(cells[part] & own), len(cells[part]))):
        if cells[part] & wanted and cells[part] & own <= met:
            chosen.append(part)
            wanted -= cells[part]
    return sorted(chosen)
