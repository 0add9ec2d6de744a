"""What authors leave unsaid of a sum: its limits, and that it lists all the values."""

from collections.abc import Iterator

from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    bound_items,
    bound_names,
    is_set,
    parts,
    root,
    unwrapped,
)
from bayesteps.reading.roles.glossary import Glossary, is_capital, script_indices

SIZES = frozenset("nNmMKTDdLJ")


def settle_limits(glossary: Glossary, series: list[Node]) -> None:
    """Σ_j a_j runs as far as another sum of the a's does, or else to the size that is at hand."""
    loose = [
        item.text
        for node in series
        for item in bound_items(node.args[0])
        if node.args[1] is NOTHING and item.kind == "symbol" and item.text not in glossary.ranges
    ]
    groups = [group for group in _linked(glossary, series) if group & {*loose}] if loose else []
    if not groups:
        return
    indices = {item.text for node in series for item in bound_items(node.args[0])}
    taken = {key.rstrip("_") for key in glossary.plain} | indices
    sizes = sorted({*_standing(*glossary.statements)} & SIZES - indices - glossary.arrays)
    # The m of Σ (x_i - m)² is no length.
    sums = [n.args for node in series for n in node.args[2].walk() if n.kind == "+"]
    shifts = [
        (n.args[0] if n.kind == "-" else n) for terms in sums if terms[0].kind == "_" for n in terms
    ]
    sizes = [size for size in sizes if not any(node.is_symbol(size) for node in shifts)]
    for group in groups:
        names = [name for name in loose if name in group]
        known = [glossary.ranges[name] for name in sorted(group) if name in glossary.ranges]
        lasts = [name.upper() for name in names if name.upper() in sizes]
        others = [size for size in sizes if size not in glossary.sequences]
        if len(groups) > len(others):
            lasts += [c for c in (names[0].upper(), *"NMKLJ") if c in SIZES and c not in taken]
        lasts += others if len(others) == 1 else []
        taken.update(lasts[:1])
        made = [(Node("number", "1", (), 0), Node("symbol", last, (), 0)) for last in lasts]
        for first, last in (known or made)[:1]:
            if first.text in ("0", "1") and not last.args:
                glossary.ranges |= dict.fromkeys(names, (first, last))
                glossary.unlimited.update(names)


def settle_ends(glossary: Glossary, gapped: set[str]) -> None:
    """Beside x_{-i}, a bare x is the whole sequence, which has an end even if none is written."""
    taken = {key.rstrip("_") for key in glossary.plain}
    for name in sorted(gapped - glossary.ranges.keys()):
        if last := next((size for size in "nNMK" if size not in taken), ""):
            glossary.ranges[name] = Node("number", "1", (), 0), Node("symbol", last, (), 0)
            glossary.endless.add(name)


def _standing(*nodes: Node) -> Iterator[str]:
    """The letters that stand by themselves, and not in or under a script."""
    for node in nodes:
        if node.kind == "symbol":
            yield node.text
        elif node.kind in ("∑", "∏", "^"):
            yield from _standing(*[arg for arg in node.args[node.kind != "^" :] if arg.text != "T"])
        elif node.kind != "_":
            yield from _standing(*node.args)


def _linked(glossary: Glossary, series: list[Node]) -> list[set[str]]:
    """The indices that number the same thing, each group with the sequences that link it."""
    groups: list[set[str]] = []
    for node in series:
        uses = [one for one in map(glossary.spelled, node.args[2].walk()) if one and one.script]
        for index in bound_items(node.args[0]):
            group = {
                f"{use.base}{place or ''}"
                for use in uses
                for place, script in enumerate(script_indices(use.script or NOTHING))
                if script.mentions(index.text)
            }
            if group:
                group = group.union([index.text], *[g for g in groups if g & {*group, index.text}])
                groups = [other for other in groups if not other & group] + [group]
    return groups


def lists_values(glossary: Glossary, series: Node, use: Node) -> bool:
    """Whether Σ_i p(x_i) runs over the values of x, or Σ_i P(A | B_i) P(B_i) over a partition."""
    name, (_, above, body) = use.args[0].text, series.args
    sides = [_sides(glossary, node) for node in _densities(glossary, body)]
    if not any(_holds(targets, name) for targets, _ in sides):
        return False
    nodes = glossary.nodes
    scripts = {
        (n.args[1].kind, n.args[1].text)
        for n in nodes
        if n.kind == "_" and n.args[0].is_symbol(name)
    }
    if above.kind == "number" and sum(kind == "number" for kind, _ in scripts) > 1:
        return False  # the terms are written out too
    numbered = [n.args[1] for n in nodes if n.kind == "_" and n.args[0].is_symbol(name)]
    limits = {
        (n.args[1].kind, n.args[1].text)
        for n in nodes
        if n.kind == "∑" and n.args[2].mentions(name)
        if any(script.mentions(index) for script in numbered for index in bound_names(n.args[0]))
    }
    if len(limits - {(NOTHING.kind, "")}) > 1:
        return False
    if not is_capital(name):
        return True
    # Where more is said of the events, that is all that is known of them.
    said = [n for n in nodes if n.kind in "∅⊥~" or is_set(n) and n.kind != "∩" and n.mentions(name)]
    whole = all(n.kind in "_symbol" for side in sides for n in sum(side, []) if n.mentions(name))
    splits = any(_holds(given, name) or len(targets) > 1 for targets, given in sides)
    return whole and splits and not said and glossary.plain.isdisjoint((name, f"{name}bar_"))


def _densities(glossary: Glossary, node: Node) -> list[Node]:
    """The factors that are probabilities or expectations."""
    node = unwrapped(node)
    if node.kind == "call" and glossary.role(node) in ("density", "E"):
        return [node]
    factors = {"row": node.args, "∑": node.args[2:], "/": node.args[:1], "-": node.args}
    return [
        found for factor in factors.get(node.kind, ()) for found in _densities(glossary, factor)
    ]


def _sides(glossary: Glossary, density: Node) -> tuple[list[Node], list[Node]]:
    sides: tuple[list[Node], list[Node]] = [], []
    for before, items in parts(density.args[1], "|;"):
        for item in items:
            sides[bool(before)].extend(item.args if item.kind in ("∩", "row") else [item])
    return sides if glossary.role(density) == "density" else ([], sides[1])


def _holds(items: list[Node], name: str) -> bool:
    """Whether the symbol is a value there. The z_k of z_k = 1 is a variable."""
    values = [side for item in items for side in (item.args[1:] if item.text == "=" else [item])]
    return any(n.kind == "_" and root(n).text == name for value in values for n in value.walk())
