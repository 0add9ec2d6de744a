"""What authors leave unsaid of a sum: its limits, and that it runs through all the cases."""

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
from bayesteps.terms import (
    ONE,
    ZERO,
    Density,
    Distributed,
    ForEach,
    Indexed,
    Integral,
    Message,
    Named,
    Random,
    Relation,
    Sum,
    Takes,
    Term,
    Total,
    Where,
    conjuncts,
    own_value,
    unfolded,
)

_SIZES = frozenset("nNmMKTDdLJ")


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
    sizes = sorted({*_standing(*glossary.statements)} & _SIZES - indices - glossary.arrays)
    for group in groups:
        names = [name for name in loose if name in group]
        known = [glossary.ranges[name] for name in sorted(group) if name in glossary.ranges]
        lasts = [name.upper() for name in names if name.upper() in sizes]
        others = [size for size in sizes if size not in glossary.sequences]
        if len(groups) > len(others):
            lasts += [c for c in (names[0].upper(), *"NMKLJ") if c in _SIZES and c not in taken]
        lasts += others if len(others) == 1 else []
        taken.update(lasts[:1])
        made = [(Node("number", "1", (), 0), Node("symbol", last, (), 0)) for last in lasts]
        for first, last in (known or made)[:1]:
            if first.text in ("0", "1") and not last.args:
                glossary.ranges |= dict.fromkeys(names, (first, last))
                glossary.unlimited.update(names)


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
    scripts = {n.args[1][:2] for n in nodes if n.kind == "_" and n.args[0].is_symbol(name)}
    if above.kind == "number" and sum(kind == "number" for kind, _ in scripts) > 1:
        return False  # the terms are written out too
    numbered = [n.args[1] for n in nodes if n.kind == "_" and n.args[0].is_symbol(name)]
    limits = {
        n.args[1][:2]
        for n in nodes
        if n.kind == "∑" and n.args[2].mentions(name)
        if any(script.mentions(index) for script in numbered for index in bound_names(n.args[0]))
    }
    if len(limits - {NOTHING[:2]}) > 1:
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


def over_all_values(terms: list[Term], readings: list[Message]) -> list[Term]:
    """Σ_{k=1}^K p(z = k) … is over all the values of z, if K serves only to count them."""
    sums = [n for t in terms if {Sum, Density} <= t.kinds for n in t.walk() if type(n) is Sum]
    for last in dict.fromkeys(node.last for node in sums if node.last.head in _SIZES):
        own = [node for node in sums if node.last == last]
        kinds = {(_counted_variable(node), node.first) for node in own}
        variable, first = kinds.pop()
        rivals = {node.last for node in sums if _counted_variable(node) == variable} - {last}
        if kinds or rivals or variable is None or first not in (ZERO, ONE):
            continue
        changed = [_as_totals(term, variable, last) for term in terms]
        statements = [part for term in changed for part in conjuncts(term)]
        if all(_allows(part, variable, first, last) for part in statements):
            readings.append(
                Message("{0} is read as taking the values {1} to {2}", variable, first, last)
            )
            terms = changed
    return terms


def _counted_variable(series: Sum) -> Term | None:
    """The z whose values are the index, if the index numbers no sequence."""
    nodes = list(unfolded(series.body, Named).walk())
    found = {n.variable for n in nodes if isinstance(n, Takes) and n.value == series.index}
    numbers = any(isinstance(n, Indexed) and series.index in n.symbols for n in nodes)
    shifted = any(
        series.index in item.symbols and item.args[1:] != (series.index,)
        for n in nodes
        if isinstance(n, Density)
        for item in n.arguments
    )
    return found.pop() if len(found) == 1 and not (numbers or shifted) else None


def _as_totals(term: Term, variable: Term, last: Term) -> Term:
    if Sum not in term.kinds:
        return term
    term = term.map(lambda arg: _as_totals(arg, variable, last))
    if type(term) is not Sum or term.last != last:
        return term
    takes = Takes(variable, term.index, style="equation")
    return Total(takes, term.body, style=f"sum:{term.first}:{last.head}")


def _allows(statement: Term, variable: Term, first: Term, last: Term) -> bool:
    """Whether a statement leaves the limits to be the range of the variable."""
    value = own_value(variable).value
    if statement in (first <= value, value <= last):
        return True
    if last in statement.symbols or Distributed in statement.kinds:
        return False
    inner = statement.body if isinstance(statement, ForEach) else statement
    inner = inner.statement if isinstance(inner, Where) else inner
    if isinstance(inner, Relation) and Density in inner.kinds:
        formula = isinstance(inner.left, Density) and Density not in inner.right.kinds
        if inner.head != "=" or formula and variable in inner.left.args[0].walk():
            return False
    # P(X = 0) may be the term that the sum leaves out.
    return not any(
        node.args[0] == variable and not node.args[1].symbols
        if isinstance(node, Takes)
        else isinstance(node, Relation) and node.head != "=" and Random in node.kinds
        for node in statement.walk()
    )


def with_whole_ranges(term: Term) -> Term:
    """The other reading of ∫_0^1 p(θ) … dθ and Σ_{y=0}^1 p(y) …: the limits are the support."""
    if Density not in term.kinds:
        return term
    term = term.map(with_whole_ranges)
    if isinstance(term, Sum | Integral) and not term.first.symbols:
        items = [n for n in term.body.walk() if isinstance(n, Takes) and n.value == term.index]
        if items:
            return Total(items[0], term.body, style="sum" if type(term) is Sum else "integral")
    return term
