"""A model's directed graph. Repeated variables stand on a plate, and a chain is unrolled."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from bayesteps.api import Model
from bayesteps.api.model import Assume
from bayesteps.assumptions import Assumptions
from bayesteps.assumptions.assumptions import core
from bayesteps.assumptions.laws import stated_laws
from bayesteps.assumptions.stated import Range
from bayesteps.errors import ExportError
from bayesteps.export import Picture
from bayesteps.figures.lettering import BLUE, GREY, label
from bayesteps.networks.table import symbol_for
from bayesteps.reading import read_problem
from bayesteps.terms import (
    Block,
    Density,
    Event,
    Member,
    Product,
    Relation,
    Takes,
    Term,
    Times,
    base_of,
    substitute,
)

Plate = tuple[Range, ...]
Factor = tuple[Term, tuple[Term, ...], Plate]  # a node, its parents and the ranges that it is in
_RADIUS = 0.3


def graph(assume: Assume, observed: Iterable[str] = ()) -> Picture:
    """From model statements, a factorization or tables. The `observed` variables are shaded."""
    factors, shaded = _plated(list(_factors(Model(assume)))), set(observed)
    if not factors:
        raise ExportError("a graph needs model statements, a factorization or tables")
    if unknown := shaded - {_name(node) for f in factors for node in (f[0], *f[1])}:
        raise ExportError(f"the model has no variable called {', '.join(sorted(unknown))}")
    chained = [f for f in factors if f[2] and base_of(f[0]) in map(base_of, f[1])]
    parents, places, plates = (
        _unrolled(factors, chained[0][2][-1]) if chained else _layered(factors)
    )
    xs, ys = zip(*places.values(), strict=True)
    left, right, low, high = min(xs) - 1.1, max(xs) + 1.1, min(ys) - 0.9, max(ys) + 0.6

    def draw(figure: Any) -> None:
        from matplotlib.patches import Circle, FancyArrowPatch, Rectangle

        axes = figure.subplots(
            subplot_kw={"aspect": "equal", "xlim": (left, right), "ylim": (low, high)}
        )
        discs = {}
        for node, place in places.items():
            fill = (BLUE, 0.25) if _name(node) in shaded else "none"
            discs[node] = axes.add_patch(Circle(place, _RADIUS, facecolor=fill, edgecolor="black"))
            words = label(node)
            size = "medium" if "$" in words else min(11, 62 / len(words))
            axes.text(*place, words, ha="center", va="center", size=size)
        for node, place in places.items():
            for parent in (parent for parent in parents[node] if parent in places):
                far = max(abs(a - b) for a, b in zip(place, places[parent], strict=True)) > 1.5
                bend = 0.3 if places[parent][1] < place[1] else -0.3
                axes.add_patch(FancyArrowPatch(
                    places[parent], place, patchA=discs[parent], patchB=discs[node], color="black",
                    arrowstyle="-|>", mutation_scale=11, connectionstyle=f"arc3,rad={bend * far}",
                ))  # fmt: skip
        for x in (left + 0.45, right - 0.45) if chained else ():
            axes.text(x, 0, r"$\cdots$", ha="center", va="center")
        for (index, first, last), nodes in plates.items():
            across, up = zip(*[places[node] for node in nodes], strict=True)
            inset = 0.1 * sum(set(nodes) < set(other) for other in plates.values())
            x, y = min(across) - 0.62 + inset, min(up) - 0.85 + 2.5 * inset
            width, height = max(across) + 0.62 - inset - x, max(up) + 0.5 - inset - y
            axes.add_patch(Rectangle((x, y), width, height, fill=False, edgecolor=GREY))
            count = f"{label(index)} = {label(first)}, …, {label(last)}"
            axes.text(x + width - 0.06, y + 0.08, count, ha="right", size="small")
        axes.set_axis_off()

    return Picture(draw, (0.75 * (right - left), 0.75 * (high - low)))


def _name(node: Term) -> str:
    return str(base_of(node).head).strip('"')


def _factors(model: Model) -> Iterator[Factor]:
    if network := model.whole_network:
        for table in network.tables:
            nodes, given = (tuple(map(symbol_for, side)) for side in (table.variables, table.given))
            yield from _joint(nodes, given, ())
        return
    statements = read_problem([], model.statements).assumptions
    for law in stated_laws(Assumptions(statements)):
        yield from _within(law.density, law.ranges)
    for statement in map(core, statements):
        if (
            isinstance(statement, Relation)
            and statement.head == "="
            and isinstance(statement.left, Density)
        ):
            yield from _within(statement.right, ())


def _joint(nodes: tuple[Term, ...], parents: tuple[Term, ...], plate: Plate) -> Iterator[Factor]:
    """By the chain rule, since a missing arrow would say that they are independent."""
    return ((node, (*parents, *nodes[:place]), plate) for place, node in enumerate(nodes))


def _plated(factors: list[Factor]) -> list[Factor]:
    """A parent such as x_{1:n} is the node x_i on its plate."""
    members = {base_of(node): node for node, _, plate in factors if plate}
    chained = any(plate and base_of(node) in map(base_of, given) for node, given, plate in factors)
    for node, given, plate in factors:
        if plate and any(isinstance(p, Block) and (chained or p.base in members) for p in given):
            raise ExportError(f"a graph cannot show how {node} depends on a whole sequence")
    return [
        (node, tuple(members.get(p.base, p) if isinstance(p, Block) else p for p in given), plate)
        for node, given, plate in factors
    ]


def _nodes(items: Iterable[Term]) -> tuple[Term, ...]:
    """The values that variables take, and events."""
    found = (item.value if isinstance(item, Takes) else item for item in items)
    return tuple(node for node in found if node.symbols or Event in node.kinds)


def _within(term: Term, plate: Plate) -> Iterator[Factor]:
    if isinstance(term, Density):
        yield from _joint(_nodes(term.targets), _nodes(term.given), plate)
    elif isinstance(term, Product):
        yield from _within(term.body, (*plate, Range(term.index, term.first, term.last)))
    elif isinstance(term, Times):
        yield from (found for factor in term.args for found in _within(factor, plate))


Layout = tuple[
    dict[Term, tuple[Term, ...]], dict[Term, tuple[float, float]], dict[Range, list[Term]]
]


def _layered(factors: list[Factor]) -> Layout:
    """Parents to the left of their children. Each plate has columns of its own."""
    parents = {parent: () for _, given, _ in factors for parent in given}
    parents |= {node: given for node, given, _ in factors}
    on = {node: plate for node, _, plate in factors}
    depth: dict[Term, int] = {}
    try:
        for node in TopologicalSorter(parents).static_order():
            depth[node] = max((depth[parent] + 1 for parent in parents[node]), default=0)
    except CycleError:
        raise ExportError("the statements make a cycle, so they have no graph") from None
    key = {node: (len(on.get(node, ())), str(on.get(node, ())), depth[node]) for node in parents}
    places = {}
    for column, shared in enumerate(sorted(set(key.values()))):
        nodes = [node for node in parents if key[node] == shared]
        places |= {n: (1.4 * column, (len(nodes) - 1) / 2 - row) for row, n in enumerate(nodes)}
    spans = dict.fromkeys(span for plate in on.values() for span in plate)
    return parents, places, {span: [n for n in on if span in on[n]] for span in spans}


def _unrolled(factors: list[Factor], span: Range) -> Layout:
    """Three steps of the chain, with a row for each sequence and its parameters above."""
    parents, places = {}, {}
    repeated = [factor for factor in factors if span in factor[2]]
    rows = [node for node, _, _ in repeated]
    inputs = [p for _, given, _ in repeated for p in given if base_of(p) not in map(base_of, rows)]
    levels = {node: -1.1 * row for row, node in enumerate(rows)}
    levels |= {node: 1.1 * row for row, node in enumerate(dict.fromkeys(inputs), 1)}
    for column, step in enumerate((span.at - 1, span.at, span.at + 1)):
        for node, level in levels.items():
            given = next((given for child, given, _ in repeated if child == node), ())
            shifted = [substitute(term, {span.at: step}) for term in (node, *given)]
            parents[shifted[0]] = tuple(shifted[1:])
            places[shifted[0]] = (1.3 * column if isinstance(node, Member) else 1.3, level)
    return parents, places, {}
