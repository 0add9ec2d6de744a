"""Conventions of print that regroup syntax: marks on a name, and the reach of a term."""

from bayesteps.reading.grammar.syntax import Node, bound_names, joined, label, root, unwrapped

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
            found[latest:] = [found[latest]._replace(args=(below, above, joined("+", "", inside)))]
        else:
            latest = len(found) if term.kind == "optimum" else latest
            found.append(term)
    return found


def with_binomials(factors: list[Node]) -> list[Node]:
    """A column of two in round brackets, before a power, is a binomial coefficient."""
    for at, factor in enumerate(factors[:-1]):
        column = factor.args[0] if factor.kind == "(" and not factor.text else factor
        pair = column.kind == "matrix" and [len(row.args) for row in column.args] == [1, 1]
        if pair and (factor.kind == "(" or column.text == "pmatrix") and _is_power(factors[at + 1]):
            cells = tuple(row.args[0] for row in column.args)
            factors[at] = Node("binomial", "column", cells, factor.at)
    return factors


def _is_power(node: Node) -> bool:
    return node.kind == "^" and node.args[1].text not in ("T", "⊤") and root(node).kind != "matrix"


def version(script: Node) -> str:
    """What a superscript adds to a name, as in θ', θ^* and θ^{old}."""
    if script.kind == "mark":
        return {"'": "'", "*": "^*"}.get(script.text, "")
    if script.kind not in ("word", "row", "("):
        return ""
    word = label(unwrapped(script)) or ""
    return "^" + word if word in _LABELS or script.kind == "word" and word.isalnum() else ""


def renamed(node: Node, name: str) -> Node:
    if node.kind == "symbol":
        return node._replace(text=name)
    return node._replace(args=(renamed(node.args[0], name), *node.args[1:]))


def accented(node: Node, accent: str, at: int) -> Node:
    if node.kind == "number" and node.text == "1" and accent == "bold":
        return Node("name", "indicator", (), at)
    if root(node).kind == "symbol" and (node.kind != "^" or accent != "bar"):
        name = root(node).text
        plain = name.rstrip("'^*")
        return renamed(node, plain + accent + name[len(plain) :])._replace(at=at)
    if accent == "bar":
        return Node("¬", "", (node,), at)
    if accent in ("bold", "cal"):
        word = label(node) if node.kind == "row" else None
        return Node("word", word, (), at) if word else node
    return Node("accent", accent, (node,), at)
