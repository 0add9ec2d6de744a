"""A formula's commas and bars, sorted into statements and the ranges that trail them.

The nodes made here are `~` (density, law), `⊥` (left, right, given), `≔`, `⇒`, `⇔`, `∀`, and
`clauses`. A range such as i = 1, …, n becomes i ∈ {1, …, n}.
"""

from bayesteps.errors import ReadError
from bayesteps.reading.grammar.syntax import Node, items_of, joined, unwrapped


def statement_of(node: Node, text: str) -> Node:
    if node.kind == "(" and _is_relation(node):
        node = node.but(kind="list")
    if node.kind != "list":
        return node
    items, signs = list(node.args), node.text
    if signs.endswith(";") and (remark := unwrapped(items[-1])).kind == "word":
        return Node("opaque", f'the words "{remark.text}" may be a condition', (), node.at)
    for arrow in "⇔⇒":
        if signs.count(arrow) > 1:
            return Node("opaque", f"a chain of {arrow} is not modelled", (), node.at)
        if (at := signs.find(arrow)) >= 0:
            sides = (
                _listing(items[: at + 1], signs[:at]),
                _listing(items[at + 1 :], signs[at + 1 :]),
            )
            return Node(arrow, "", tuple(statement_of(side, text) for side in sides), node.at)
    clauses: list[Node] = []
    start = 0
    signs += ";"
    while start < len(items):
        end = _end_of_clause(items, signs, start)
        clauses += _clause(items[start:end], signs[start : end - 1], text)
        if signs[end - 1] not in ",;:":
            raise ReadError(f"{signs[end - 1]} was not expected before this", text, items[end].at)
        start = end
    return joined("clauses", "", clauses)


def _listing(items: list[Node], signs: str) -> Node:
    return Node("list", signs, (*items,), items[0].at if items else 0)


def _is_relation(node: Node) -> bool:
    """Whether the node is a whole statement."""
    if node.kind in ("(", "∀"):
        return bool(node.text.strip(",")) or _is_relation(node.args[0])
    return node.kind in ("relation", "kind")


def _end_of_values(items: list[Node], signs: str, start: int) -> int:
    """Where the values of i = 1, …, n end."""
    end = start + 1
    first = items[start].args[0] if items[start].kind == "∀" else items[start]
    if first.kind == "relation" and first.text == "=":
        while signs[end - 1] == "," and not _is_relation(items[end]) and signs[end] in ",;:":
            after_dots = items[end - 1].kind == "…"
            if items[end].kind not in ("number", "…", "+") and not after_dots:
                break
            end += 1
    return end


def _end_of_clause(items: list[Node], signs: str, start: int) -> int:
    if _is_relation(items[start]) and signs[start] in ",;:":
        return _end_of_values(items, signs, start)
    independence = False
    for at in range(start, len(items)):
        if signs[at] in "~≔":
            return at + 2
        independence |= signs[at] in "⊥QN"
        if signs[at] in ";:":
            return at + 1
        if independence and signs[at] == "," and (following := items[at + 1]).kind == "relation":
            if following.text != "=" or _end_of_values(items, signs, at + 1) > at + 2:
                return at + 1
        elif _is_relation(items[at]) and not signs[start:at].strip(",") and signs[at] == ",":
            return at + 1
    return len(items)


def _clause(items: list[Node], signs: str, text: str) -> list[Node]:
    first, last, at = items[0], items[-1], items[0].at
    if first.kind == "∀":
        items = [first.args[0], *items[1:]]
        if any(map(_is_relation, items)):
            return _clause(items, signs, text)
        return [Node("∀", "", (*items,), at)]
    if not signs:
        return [statement_of(first, text)]
    if signs[-1] == "~" and not signs[:-1].strip(",|;"):
        return [Node("~", "", (_listing(items[:-1], signs[:-1]), last), at)]
    if signs == "≔":
        return [Node("≔", "", (first, last), at)]
    if (marks := signs.replace(",", "")) in ("⊥", "⊥|", "Q", "Q|", "N", "N|"):
        middle = signs.index(marks[0]) + 1
        bar = signs.find("|") + 1 or len(items)
        runs = items[:middle], items[middle:bar], items[bar:]
        groups = [[inner for item in run for inner in _members(item)] for run in runs]
        sides = tuple(_listing(group, "," * (len(group) - 1)) for group in groups)
        found = Node("⊥", "q" if "Q" in marks else "p", sides, at)
        return [Node("denial", "", (found,), at) if "N" in marks else found]
    if not marks and first.kind == "relation":
        values = Node("\\{", signs, (first.args[1], *items[1:]), at)
        return [Node("relation", "∈", (first.args[0], values), at)]
    if not marks and last.kind in ("relation", "kind") and all(item.kind != "…" for item in items):
        return [last.but(item, *last.args[1:]) for item in items[:-1]] + [last]
    if marks.count("⊥") > 1:
        return [Node("opaque", "state each independence by itself", (), at)]
    raise ReadError("this is a list, and not a statement or a term", text, items[1].at)


def _members(item: Node) -> tuple[Node, ...]:
    return items_of(item) if not item.text.strip(",") else (item,)
