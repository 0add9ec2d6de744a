"""Whether the graph of a model is acyclic, for every length of its sequences."""

from graphlib import CycleError, TopologicalSorter

from bayesteps.assumptions.indices import Bounds, Span
from bayesteps.independence.cells import HERE, Node, grid_of
from bayesteps.independence.separation import Factorization, graph_of
from bayesteps.terms import Variable


def cycle(model: Factorization, bounds: Bounds) -> str | None:
    """Cells may form a cycle if time runs one way along it, and moves on at some arrow."""
    grid = grid_of(bounds, model.cuts)
    graph = graph_of(grid, model)
    if not _cycle_in(graph.parents):
        return None
    ancestors = {node: _ancestors(graph.parents, node) for node in graph.parents}
    components: dict[frozenset[Node], list[tuple[Node, Node, Span | None, Bounds]]] = {}
    for child, parents in model.families:
        for node in grid.nodes([child]):
            cycle = frozenset(n for n in ancestors[node] if node in ancestors.get(n, ()))
            inside = bounds.given(*grid.cells[node[1]].meeting(Span(HERE, HERE)))
            for name, span in parents:
                for number in (-1,) if span is None else grid.reached(node[1], span):
                    if (name, number) in cycle:
                        timed = span if node[1] >= 0 else None
                        components.setdefault(cycle, []).append(
                            (node, (name, number), timed, inside)
                        )
    for arrows in components.values():
        if not any(_is_ordered(arrows, forward) for forward in (True, False)):
            names = dict.fromkeys(n[0] for n, *_ in arrows if isinstance(n[0], str))
            return f"it is cyclic in {', '.join(str(Variable(name)) for name in names)}"
    return None


def _is_ordered(arrows: list[tuple[Node, Node, Span | None, Bounds]], forward: bool) -> bool:
    instant: dict[Node, list[Node]] = {}
    for child, parent, span, bounds in arrows:
        if span is None:
            return False
        early, late = (span.last, HERE) if forward else (HERE, span.first)
        if not bounds.at_most(early, late):
            return False
        if not bounds.at_most(early.shifted(1), late):
            instant.setdefault(child, []).append(parent)
    return not _cycle_in(instant)


def _cycle_in(parents: dict[Node, list[Node]]) -> bool:
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        return True
    return False


def _ancestors(parents: dict[Node, list[Node]], node: Node) -> set[Node]:
    found, stack = set(), [node]
    while stack:
        new = set(parents.get(stack.pop(), ())) - found
        found |= new
        stack += new
    return found
