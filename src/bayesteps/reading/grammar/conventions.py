"""Conventions of print that regroup syntax: marks on a name, and the reach of a term."""

from bayesteps.reading.grammar.spellings import NAMES
from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    bound_names,
    is_set,
    joined,
    root,
    unwrapped,
)

_LABELS = ("old", "new", "MAP", "ML", "MLE", "obs", "rep", "true", "prior", "post")


def with_reach(terms: list[Node]) -> list[Node]:
    """max_x f(x) + g(x) reaches as far as x does. Σ_x f(x) + g(x) does not, and says so."""
    found: list[Node] = []
    latest = -1  # where the latest maximum stands
    for term in terms:
        last = found[-1] if found else term
        if found and last.kind == "∑" and any(map(term.mentions, bound_names(last.args[0]))):
            found[-1] = Node("reach", "∑", (last,), last.at)
        if latest >= 0 and any(map(term.mentions, bound_names(found[latest].args[0]))):
            below, above, body = found[latest].args
            inside = [*(body.args if body.kind == "+" else [body]), *found[latest + 1 :], term]
            found[latest:] = [found[latest].but(below, above, joined("+", "", inside))]
        else:
            latest = len(found) if term.kind == "optimum" else latest
            found.append(term)
    return found


def with_dots_apart(terms: list[Node]) -> list[Node]:
    """In a - b ⋯ - c and a - b - ⋯ - c, the dots are a term by themselves."""
    found: list[Node] = []
    for term, following in zip(terms, [*terms[1:], None], strict=True):
        minus = term.kind == "-"
        inner = term.args[0] if minus else term
        if inner.kind == "row" and inner.args[-1].kind == "…" and following:
            rest = joined("row", inner.text, [*inner.args[:-1]])
            found += [term.but(rest) if minus else rest, inner.args[-1]]
        elif minus and inner.kind == "…" and following and following.kind == "-":
            found.append(inner)
        else:
            found.append(term)
    return found


def with_runs_apart(items: list[Node], signs: str) -> tuple[list[Node], str]:
    """x_1, y_1, …, x_n, y_n is x_1, …, x_n, y_1, …, y_n."""
    at = next((at for at, item in enumerate(items) if item.kind == "…"), 0)
    letters = [root(item).text if item.kind in "_^" else "" for item in items]
    pair = letters[at + 1 : at + 3]
    start = at
    while start >= 2 and letters[start - 2 : start] == pair and all(pair):
        start -= 2
    if start == at or pair[0] == pair[1] or signs[start : at + 2].strip(","):
        return items, signs
    runs = [[*items[start + k : at : 2], items[at], items[at + 1 + k]] for k in (0, 1)]
    return items[:start] + runs[0] + runs[1] + items[at + 3 :], f"{signs[:at]},{signs[at:]}"


def with_events(brackets: Node) -> Node:
    """In a probability, +x and -x are the two values of x, and A - B is A without B."""

    def event(item: Node) -> Node:
        if item.kind not in "+-":
            return item
        first, last = item.args[0], item.args[-1]
        if first is last and first.kind == "symbol":
            return item.but(
                first, Node("word", item.kind + first.text, (), item.at), kind="relation", text="="
            )
        sides = (first, *last.args) if len(item.args) == 2 and last.kind == "-" else ()
        if sides and all(
            is_set(unwrapped(s)) or root(s).is_symbol(*"ABCEF", "Omega") for s in sides
        ):
            return item.but(first, last.but(kind="¬", text="neg"), kind="∩")
        return item

    return brackets.but(*map(event, brackets.args))


def with_limits(node: Node) -> Node:
    """[F]_a^b is F|_a^b. The [A]_{ij}^2 of a matrix is not. [[f]]_y is the total over y."""
    inner = node.args[0].args[0] if node.kind == "_" and node.args[0].kind == "[" else node
    if inner.kind == "[" and not inner.text and root(node.args[1]).kind == "symbol":
        return node.but(NOTHING, NOTHING, inner.args[0], node.args[1], kind="∫", text="unsaid")
    if node.kind != "^" or node.args[0].kind != "_" or node.args[0].args[0].kind != "[":
        return node
    (inside, below), above = node.args[0].args, node.args[1]
    entry = below.free & {*"ijk"} or above.kind == "mark" or inside.text
    return node if entry else node.but(inside, below, above, kind="at", text="closed")


def evaluated(factors: list[Node], style: str) -> Node:
    """The product of the factors. A bar after the last, as in x e^x |_0^1, takes them all."""
    *before, last = factors
    if before and last.kind == "at" and not last.text:
        return last.but(joined("row", style, [*before, last.args[0]]), *last.args[1:])
    return joined("row", style, factors)


def with_binomials(factors: list[Node]) -> list[Node]:
    """A column of two in round brackets, before a power, is a binomial coefficient."""
    for at, factor in enumerate(factors[:-1]):
        if factor.kind not in ("(", "matrix"):
            continue
        column = factor.args[0] if factor.kind == "(" and not factor.text else factor
        pair = column.kind == "matrix" and [len(row.args) for row in column.args] == [1, 1]
        if pair and (factor.kind == "(" or column.text == "pmatrix") and _is_power(factors[at + 1]):
            cells = tuple(row.args[0] for row in column.args)
            factors[at] = Node("binomial", "column", cells, factor.at)
    return factors


def with_means(factors: list[Node]) -> list[Node]:
    """E|X|, E e^{tX} and E log X are means, where the product or another mean follows them."""
    found: list[Node] = []
    for factor, after in zip(factors, [*factors[1:], None], strict=True):
        mean = found and not found[-1].args and found[-1].text == "E"
        ends = after is None or root(after.args[0] if after.kind == "call" else after).text == "E"
        if mean and ends and not factor.free.isdisjoint("XYZ") and factor.kind != "call":
            name, inside = found.pop().but(kind="name"), Node("[", "", (factor,), factor.at)
            factor = Node("call", "", (name, inside), name.at)
        found.append(factor)
    return found


def _is_power(node: Node) -> bool:
    return node.kind == "^" and node.args[1].text not in ("T", "⊤") and root(node).kind != "matrix"


def version(script: Node) -> str:
    """What a superscript adds to a name, as in θ', θ^* and θ^{old}."""
    if script.kind == "mark":
        return {"'": "'", "*": "^*"}.get(script.text, "")
    if script.kind not in ("word", "row", "("):
        return ""
    word = unwrapped(script).label or ""
    return "^" + word if word in _LABELS or script.kind == "word" and word.isalnum() else ""


def renamed(node: Node, name: str) -> Node:
    if node.kind == "symbol":
        return node.but(text=name)
    return node.but(renamed(node.args[0], name), *node.args[1:])


def accented(node: Node, accent: str, at: int) -> Node:
    if node.kind == "number" and node.text == "1" and accent == "bold":
        return Node("name", "indicator", (), at)
    if root(node).kind == "symbol" and (node.kind != "^" or accent != "bar"):
        name = root(node).text
        plain = name.rstrip("'^*")
        node = renamed(node, plain + accent + name[len(plain) :])
        return Node(node.kind, node.text, node.args, at)
    if accent == "bar":
        return Node("¬", "", (node,), at)
    if accent in ("bold", "cal"):
        word = node.label if node.kind == "row" else None
        kind, text = NAMES.get(word or "", ("word", word))
        return Node(kind, text, (), at) if text else node
    return Node("accent", accent, (node,), at)
