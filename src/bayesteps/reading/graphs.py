"""Arrows between variables, such as a → b ← c, are the factorization that the graph stands for."""

from bayesteps.reading.grammar.syntax import Node, items_of, joined, root


def is_graph(statement: Node) -> bool:
    chains = statement.args if statement.kind == "clauses" else items_of(statement)
    return all(
        chain.kind == "relation"
        and not chain.text.strip("→←")
        and all(root(side).kind in ("symbol", "word") and side.label for side in chain.args)
        for chain in chains
    )


def factorization(graphs: list[Node]) -> Node:
    """All the arrows of a problem make one graph."""
    nodes: dict[str | None, Node] = {}
    parents: dict[str | None, dict[str | None, Node]] = {}
    for chain in (node for graph in graphs for node in graph.walk() if node.kind == "relation"):
        for arrow, *ends in zip(chain.text, chain.args, chain.args[1:], strict=False):
            nodes |= {end.label: end for end in ends}
            parent, child = ends if arrow == "→" else reversed(ends)
            parents.setdefault(child.label, {})[parent.label] = parent
    factors = [_density([node], [*parents.get(name, {}).values()]) for name, node in nodes.items()]
    return Node("relation", "=", (_density([*nodes.values()], []), joined("row", "", factors)), 0)


def _density(targets: list[Node], given: list[Node]) -> Node:
    signs = "," * (len(targets) - 1) + ("|" + "," * len(given))[: len(given)]
    return Node(
        "call", "", (Node("symbol", "p", (), 0), Node("(", signs, (*targets, *given), 0)), 0
    )
