"""Where the symbols of a problem were seen. `survey` gathers this, and `conclusions` weighs it."""

from collections.abc import Sequence

from bayesteps.reading.grammar.syntax import Node, root
from bayesteps.reading.roles.glossary import Glossary, is_capital, is_word
from bayesteps.terms.names import GREEK, stem


class Uses:
    """Symbols are kept as nodes until the end, since their names depend on the whole problem."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.subjects: list[Node] = []
        self.targets: list[Node] = []
        self.lawful: list[Node] = []
        self.continuous: list[Node] = []
        self.treated: list[Node] = []  # as in X = x, dX and E[X]
        self.declared: list[Node] = []
        self.labels: list[Node] = []
        self.together: list[list[Node]] = []  # the arguments of one density
        self.independences: list[list[Node]] = []
        self.several = False  # whether one of those has a list on a side, as events seldom do
        self.averaged: list[list[Node]] = []  # the symbols in one argument of an average
        self.alone: list[Node] = []  # those that are the whole argument
        self.outside: set[str] = set()  # letters that stand outside every average
        self.probable: list[Node] = []  # the subjects, but for those of independences
        self.limits: set[str] = set()  # the N of a sum up to N
        self.eventful: set[str] = set()  # capitals under P, or under a complement
        self.conditions: list[Node] = []  # the Y of E[X | Y]
        self.compared: list[Node] = []  # the symbols in events such as x + y > 0
        self.fixed: list[Node] = []  # the θ of p(x; θ), and the parameters of laws
        self.meanings: list[tuple[Node, list[Node]]] = []  # a label, and the symbols in its body
        self.vectors: list[Node] = []
        self.scripted: list[Node] = []
        self.indices: set[str] = set()
        self.sliced: set[str] = set()
        self.gapped: set[str] = set()  # the x of p(x_{-i})
        self.stated_values: set[str] = set()
        self.summed_values: set[str] = set()
        self.sums: list[tuple[Node, Node]] = []
        self.all_series: list[Node] = []
        self.inside: list[Node] | None = None

    def with_dots(self, nodes: Sequence[Node]) -> Sequence[Node]:
        """What stands on either side of dots is part of a sequence."""
        for at in range(1, len(nodes) - 1) if len(nodes) > 2 else ():
            if nodes[at].kind == "…":
                before = dict(self.indexed(nodes[at - 1]))
                for base, script in self.indexed(nodes[at + 1]):
                    if base in before and (before[base].label or 0) != script.label:
                        self.sliced.add(base)
                        ends = [self._end(base, run) for run in (nodes[at::-1], nodes[at:])]
                        falls = ends[1].kind == "number" and ends[0].kind != "number"
                        self.glossary.ranges.setdefault(base, (ends[falls], ends[not falls]))
        if nodes[2:] and nodes[-1].kind == "…":  # a_1 + a_2 + ⋯
            self.sliced.update(
                base
                for base, script in self.indexed(nodes[-2])
                if script.kind == "number" and script.text != "0"
            )
        return nodes

    def _end(self, base: str, run: Sequence[Node]) -> Node:
        """The index of the last of these that are members of the sequence, or hold one."""
        found: list[Node] = []
        for node in (node for node in run if node.kind != "…"):
            if not (scripts := [script for name, script in self.indexed(node) if name == base]):
                break
            found = scripts
        return found[0]

    def indexed(self, node: Node) -> list[tuple[str, Node]]:
        found = [self.glossary.spelled(n) for n in node.walk() if n.kind in ("_", "^")]
        return [(stem(one.base), one.script) for one in found if one and one.script]

    def square(self, node: Node) -> None:
        """σ² is one variable where it stands as one."""
        if node.kind == "^" and node.args[1].text == "2":
            found = self.glossary.spelled(node.args[0])
            if found and (found.base.removesuffix("hat") in GREEK or found.base in ("s", "S")):
                self.glossary.squares.add(found.name)

    def binder(self, node: Node) -> None:
        self.square(node)
        self.treated.append(node)
        self.declared.append(node) if root(node).is_symbol("e", "pi") else None

    def capitals(self, node: Node) -> list[Node]:
        if found := self.glossary.spelled(node):
            return [node] if is_capital(found.base) else []
        return [capital for arg in node.args for capital in self.capitals(arg)]

    def uses(self, index: Node, body: Node) -> list[Node]:
        """The symbols in the body that the index numbers."""
        scripted = [n for n in body.walk() if n.kind in "_^"] if index.kind == "symbol" else []
        return [
            node
            for node in scripted
            if (found := self.glossary.spelled(node)) and (script := found.script)
            if script.mentions(index.text) and not is_word(script)
        ]

    def index(self, index: Node, uses: list[Node]) -> None:
        self.indices.add(index.text)
        spelled = map(self.glossary.spelled, uses)
        self.glossary.sequences.update(stem(found.base) for found in spelled if found)

    def index_over(self, index: Node, statement: Node) -> bool:
        uses = self.uses(index, statement)
        self.index(index, uses) if uses else None
        return bool(uses)
