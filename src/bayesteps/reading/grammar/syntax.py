"""The shape of a formula, before anything is known of its symbols.

| Kind | Text | Arguments |
|---|---|---|
| symbol, number, word, name | itself | |
| `_`, `^` | | base, script |
| call | | head, brackets: f(x), and also a(b + c) |
| `(`, `[`, `\\{`, list | one separator for each gap | items |
| row, `+`, `∩`, `∪` | the sign between factors | operands |
| relation | one sign for each gap | sides |
| function | its name | argument, and the base of a logarithm |
| `∑`, `∏`, `⋃`, `⋂`, optimum | which optimum | below, above, body |
| `∫` | | below, above, body, symbol |
| `∂` | "d" or "" | symbol, body |
| opaque | why the formula is not modelled | |
| at | "closed" if it has brackets | body, point or lower limit, upper limit |
"""

from typing import Any

BRACKETS = ("(", "[", "\\{")


class Node:
    """Never changed once it is built, so what is worked out of it is kept with it."""

    __slots__ = ("_below", "_free", "_label", "args", "at", "kind", "letters", "spelled", "text")

    def __init__(self, kind: str, text: str, args: "tuple[Node, ...]", at: int) -> None:
        self.kind, self.text, self.args, self.at = kind, text, args, at
        self._below = self._free = self._label = None
        self.letters: Any = None  # these two are for `roles` to fill in
        self.spelled: Any = None

    def but(self, *args: "Node", kind: str = "", text: str | None = None) -> "Node":
        """Another node in this one's place."""
        text = self.text if text is None else text
        return Node(kind or self.kind, text, args or self.args, self.at)

    def walk(self) -> "list[Node]":
        """This node and all below it, outermost first."""
        if self._below is None:
            found = [*self.args]
            for node in found:
                found += node.args
            self._below = found
        return [self, *self._below]

    def is_symbol(self, *names: str) -> bool:
        return self.kind == "symbol" and self.text in names

    @property
    def free(self) -> frozenset[str]:
        """The symbols that occur, other than under an operator that binds them again."""
        if self._free is None:
            found = {self.text} if self.kind == "symbol" else set()
            for arg in self.args:
                if arg.args:
                    found |= arg.free
                elif arg.kind == "symbol":
                    found.add(arg.text)
            bound = bound_names(self.args[0]) if self.kind in ("∑", "∏", "optimum") else ()
            self._free = frozenset(found.difference(bound))
        return self._free

    def mentions(self, name: str) -> bool:
        return name in self.free

    @property
    def label(self) -> str | None:
        """A script as part of a name: the 0 of μ_0, or the t-1 of x_{t-1}."""
        if self._label is None:
            self._label = _joined_labels(self) if self.args else self.text.replace(" ", "")
        return self._label or None


NOTHING = Node("nothing", "", (), 0)


def joined(kind: str, text: str, operands: list[Node]) -> Node:
    return Node(kind, text, (*operands,), operands[0].at) if len(operands) > 1 else operands[0]


def bound_names(below: Node) -> list[str]:
    """The letters that are bound by what stands below an operator: i = 1, 1 ≤ i ≤ n, or x, y."""
    return [root(item).text for item in bound_items(below)]


def bound_items(below: Node) -> list[Node]:
    if below.kind == "relation":
        return bound_items(below.args[1 if len(below.args) == 3 else 0])
    if below.kind in ("list", "("):
        items = below.args[: len(below.text.partition(":")[0]) + 1]
        return [found for item in items for found in bound_items(item)]
    return [] if below is NOTHING else [below]


def root(node: Node) -> Node:
    """What carries the scripts."""
    while node.kind in ("_", "^"):
        node = node.args[0]
    return node


def items_of(node: Node) -> tuple[Node, ...]:
    return node.args if node.kind == "list" or node.kind in BRACKETS else (node,)


def unwrapped(node: Node) -> Node:
    while node.kind in BRACKETS and len(node.args) == 1:
        node = node.args[0]
    return node


def parts(listing: Node, separators: str) -> list[tuple[str, list[Node]]]:
    """The runs of items between some of the separators, each with the separator before it."""
    first, *rest = items_of(listing) or (NOTHING,)
    runs = [("", [first])]
    for at, item in enumerate(rest[: len(listing.text)]):
        if listing.text[at] in separators:
            runs.append((listing.text[at], [item]))
        else:
            runs[-1][1].append(item)
    return runs


def _joined_labels(script: Node) -> str:
    inner = [arg.label for arg in script.args]
    if None in inner or script.kind not in ("row", "list", "+", "-", "_", "relation"):
        return ""
    listed = script.kind in ("list", "relation")
    nested = script.kind == "relation" and script.text != "→" and any(a.args for a in script.args)
    if nested or listed and script.text.strip(",|=→"):
        return ""
    signs = script.text if listed else "+" * len(inner) * (script.kind == "+")
    joined = "".join(f"{signs[k - 1 : k] if k else ''}{part}" for k, part in enumerate(inner))
    return ("-" if script.kind == "-" else "") + joined.replace("+-", "-")


def is_set(node: Node) -> bool:
    """Whether only an event can have this shape."""
    if node.kind == "^":
        inner = unwrapped(node.args[0])
        capital = len(root(inner).text) == 1 and root(inner).text.isupper()
        return node.args[1].is_symbol("c", "C") and (capital or is_set(inner))
    return node.kind in ("∩", "∪", "¬", "⋃", "⋂", "∅")


def is_named_set(node: Node) -> bool:
    """Whether it may be a set that is known only by its name, such as A, C_k or ne(i)."""
    return root(node.args[0] if node.kind == "call" else node).kind in ("symbol", "word")


def is_gap(script: Node) -> bool:
    """Whether it is the subscript of x_{-i}."""
    sign = script.kind in "-¬" or script.kind == "side" and script.text == "∖"
    return sign and script.args[0].kind != "number"


def as_slice(node: Node) -> Node:
    """{x_i}_{i=1}^n is x_{1:n}."""
    if node.kind != "^" or node.args[0].kind != "_" or node.args[0].args[0].kind not in BRACKETS:
        return node
    (members, below), last = node.args[0].args, node.args[1]
    limits, member = index_range(below, last), unwrapped(members)
    if not limits or member.kind != "_" or not member.args[1].is_symbol(limits[0].text):
        return node
    return member.but(member.args[0], Node("list", ":", limits[1:], below.at))


def index_range(node: Node, above: Node = NOTHING) -> tuple[Node, Node, Node] | None:
    """The symbol and its limits in i = 1 (with n above), 1 ≤ i ≤ n, i < n or i ∈ {1, …, n}."""
    if node.kind == "list" and node.text == ":" and node.args[1].is_symbol(*"nNmMKTdDt"):
        node, above = node.args  # i = 1:n
    if node.kind == "list" and node.args[0].text == "=":
        values = Node("\\{", node.text, (node.args[0].args[1], *node.args[1:]), node.at)
        node = Node("relation", "∈", (node.args[0].args[0], values), node.at)
    if node.kind != "relation":
        return None
    left, right = node.args[:2]
    if node.text == "=" and above is not NOTHING:
        return left, right, above
    if node.text in ("≤≤", "<≤", "≤<", "<<") and right.kind == "symbol":
        first = left if node.text[0] == "≤" else _shifted(left, "+")
        return right, first, node.args[2] if node.text[1] == "≤" else _shifted(node.args[2], "-")
    if node.text == "∈" and right.kind == "[" and right.args[0].is_symbol(*"nNmMKTdD"):
        return None if right.text else (left, Node("number", "1", (), right.at), right.args[0])
    if node.text == "∈" and (limits := consecutive(right)):
        return left, *limits
    return None


def _shifted(node: Node, sign: str) -> Node:
    one = Node("number", "1", (), node.at)
    return Node("+", "", (node, one if sign == "+" else Node("-", "", (one,), node.at)), node.at)


def consecutive(values: Node) -> tuple[Node, Node] | None:
    """The limits of {1, 2, …, n}, {0, 1, …} or {1, 2, 3}."""
    if values.kind not in ("\\{", "list") or len(values.args) < 2 or values.text.strip(","):
        return None
    kinds = [item.kind for item in values.args]
    dots = kinds.index("…") if "…" in kinds else len(kinds)
    leading = values.args[:dots]
    if dots == 0 or kinds.count("…") > 1:
        return None
    if all(item.text.isdigit() for item in leading):
        if [int(item.text) - k for k, item in enumerate(leading)] != [int(leading[0].text)] * dots:
            return None
    elif dots == len(kinds) or dots > 2 or dots == 2 and leading[1].label != _after(leading[0]):
        return None
    last = values.args[-1]
    return leading[0], Node("∞", "", (), last.at) if last.kind == "…" else last


def _after(node: Node) -> str:
    return f"{node.label}+1"
