"""What each symbol of a problem is. `survey` fills the glossary in, and the readers consult it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bayesteps.reading.grammar.syntax import Node, label, root
from bayesteps.reading.grammar.tokens import family_named
from bayesteps.terms import Term
from bayesteps.terms.names import VERSIONS, spelling, stem

_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "ell", "Lcal", "sigma", "phi", "varphi")
_SPECIAL = {("Gamma", 1): "gamma", ("psi", 1): "digamma", ("Phi", 1): "Phi", ("B", 2): "beta"}
_SPECIAL |= {("Gamma_", 1): "multigamma", ("I_", 1): "besseli"}
_AVERAGES = {"E": "E", "V": "Var", "H": "H", "Hcal": "H"}


class Spelled(NamedTuple):
    """A symbol and its index or label."""

    base: str
    script: Node | None
    raised: bool = False  # as in x^{(i)}

    @property
    def name(self) -> str:
        """Its name as a symbol of its own."""
        if self.script is None:
            return self.base
        plain, text = stem(self.base), label(self.script)
        return plain + (f"^({text})" if self.raised else f"_{text}") + self.base[len(plain) :]


def names() -> set[str]:
    return field(default_factory=set)


@dataclass
class Glossary:
    # By letter. A letter that has a subscript ends in "_".
    plain: set[str] = names()  # stands somewhere without an argument, so a(b + c) is a product
    functions: set[str] = names()
    defined_functions: set[str] = names()
    densities: dict[str, str] = field(default_factory=dict)  # f, and whose density it is, if said

    # By the base of a symbol.
    quantities: set[str] = names()  # not events
    sequences: set[str] = names()
    values: set[str] = names()  # x_i is a value of x
    raised: set[str] = names()  # x^{(…)} is an index
    arrays: set[str] = names()

    # By the name of a symbol, or of its sequence.
    squares: set[str] = names()  # σ, where σ² is the variable
    separate: set[str] = names()  # x, where x' is another variable
    declared: set[str] = names()
    parameters: set[str] = names()  # declared so in Python
    defined: set[str] = names()
    subjects: set[str] = names()  # arguments of densities
    lawful: set[str] = names()
    vectors: set[str] = names()  # sequences that are the entries of one vector
    sampled: set[str] = names()  # sequences whose members have a law, and not the whole
    continuous: set[str] = names()
    random: set[str] = names()
    guessed: set[str] = names()  # random only because it is averaged
    capitals: dict[str, str] = field(default_factory=dict)  # X, by its value x

    listings: dict[int, Node] = field(default_factory=dict)  # x_i, by the id of a sum of its masses
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)  # by index or sequence
    weights: list[Node] = field(default_factory=list)  # every density, for E_q and KL(q ‖ p)
    from_zero: set[str] = names()  # sequences with a member 0
    unlimited: set[str] = names()  # indices whose limits are not written
    marked: set[tuple[str, str]] = field(default_factory=set)  # θ^0 and x^i, which are no powers
    statements: list[Node] = field(default_factory=list)
    arguments: dict[str, Term] = field(default_factory=dict)  # read once, and shared by densities

    def spelled(self, node: Node) -> Spelled | None:
        """The parts of a symbol, or None if the node is anything else."""
        if node.kind == "symbol":
            return Spelled(node.text, None)
        if node.kind == "word":
            return Spelled(f'"{node.text}"' if spelling(node.text) else node.text, None)
        if node.kind not in ("_", "^") or (inner := self.spelled(node.args[0])) is None:
            return None
        script = node.args[1]
        if node.kind == "_":
            return Spelled(inner.name, script)
        if script.text == "2" and inner.name in self.squares:
            return Spelled(inner.name + "^2", None)
        if self.marked and (inner.name, script.text) in self.marked:
            if script.text in VERSIONS:
                return Spelled(f"{inner.name}^{script.text}", None)
            return Spelled(inner.name, script, True)
        if script.kind == "(" and inner.base != "e":
            index = script.args[0] if not script.text else script._replace(kind="list")
            if not index.args or ":" in index.text or stem(inner.name) in self.raised:
                return Spelled(inner.name, index, True)
        return None

    def key(self, node: Node) -> str:
        """The name of a symbol, or of the sequence that it is part of."""
        if node.kind == "symbol":
            return node.text
        if (found := self.spelled(node)) is None:
            return ""
        whole = stem(found.base) in self.sequences or stem(found.base) in self.values
        return found.base if whole else found.name

    def is_event(self, node: Node) -> bool:
        """Whether a symbol in a probability names an event, or with a bar its complement."""
        found = self.spelled(node)
        if found is None or not self.quantities.isdisjoint((found.base, unbarred(found.base))):
            return False
        return (
            root(node).kind == "word"
            or found.base == "Omega"
            or is_capital(unbarred(found.base).rstrip("'"))
        )

    def variable_name(self, name: str) -> str:
        """The name of the random variable that a symbol is a value of."""
        if stem(name) in self.separate:
            return name
        name = stem(name)
        base = name.partition("_")[0].partition("^")[0]
        name = base if base in self.values else name
        return self.capitals.get(name, name)

    def role(self, call: Node) -> str:
        """What a symbol before a bracket is: "density", "law", "function", "product", "E", …"""
        head, brackets = call.args
        first, key = root(head), letter(head)
        if first.kind == "name":
            return {"Pr": "density", "B": "beta"}.get(first.text, first.text)
        if key in self.defined_functions and not self.is_power(head):
            return "function"
        signs = brackets.text
        barred = "|" in signs or ";" in signs
        if "‖" in signs and first.text in ("D", "K", "L", "Dcal"):
            return "KL"
        names_law = first.kind == "word" or first.text in ("Ncal", "Ucal", "Wcal")
        if (names_law or key in ("N", "U") and barred) and family(head):
            return "law"
        if self.is_power(head):
            known = key in self.functions or key not in self.plain and first.text in "pPqfgF"
            return "power" if known and not is_arithmetic(brackets) else "product"
        free = key not in self.plain
        if self._is_density(head, brackets, barred):
            return "density"
        if key in ("L", "Lcal", "ell", "l") and barred:
            return "likelihood"
        if key == "F_" and is_capital(head.args[1].text) and head.args[1].kind == "symbol":
            return "cdf"
        square = brackets.kind == "["
        if key == "h" and square and self._holds_density(brackets):
            return "H"
        if key.rstrip("_") in _AVERAGES and (square or key[0] != "V" and (free or barred)):
            return _AVERAGES[key.rstrip("_")]
        capitals = all(item.is_symbol(*"XYZ") for item in brackets.args)
        if key == "I" and (";" in signs or signs == "," and capitals):
            return "I"
        size = brackets.args[0]
        if key == "C" and signs == "," and (size.kind == "number" or size.is_symbol("n", "N")):
            return "binomial"
        if key in ("I", "1") and brackets.args[0].kind == "relation":
            return "indicator"
        if (free or signs) and (special := _SPECIAL.get((key, len(brackets.args)))):
            return special if not self.arrays or special != "besseli" else "product"
        if key in ("pi", "e") and not signs:
            return "product"
        if signs or free and (key in self.functions or first.text in _FUNCTION_LETTERS):
            return "function"
        return "product"

    def _holds_density(self, brackets: Node) -> bool:
        return brackets.args[0].kind == "call" and self.role(brackets.args[0]) == "density"

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for statement in self.statements for node in statement.walk()]

    @cached_property
    def calls(self) -> list[Node]:
        return [node for node in self.nodes if node.kind == "call"]

    @cached_property
    def tables(self) -> set[str]:
        """The letters that always have two indices, and are neither random nor averaged."""
        about = [c.args[1] for c in self.calls if self.role(c) not in ("function", "product")]
        about += [node for node in self.nodes if node.kind in "~⊥"]
        scripted = [node.args for node in self.nodes if node.kind == "_"]
        entries = [base for base, script in scripted if len(script_indices(script)) == 2]
        heads = {*map(id, entries), *[id(call.args[0]) for call in self.calls]}
        others = [node for node in self.nodes if id(node) not in heads]
        others += [found for node in about for found in node.walk()]
        used = {node.text for node in others if node.kind == "symbol"}
        return {base.text for base in entries if base.kind == "symbol"} - used - self.random

    @cached_property
    def signatures(self) -> dict[str | None, set[tuple[str | None, ...]]]:
        """The arguments that each function is seen with. That of α(h = 1) is h."""
        found: dict[str | None, set[tuple[str | None, ...]]] = {}
        for head, brackets in (call.args for call in self.calls):
            subjects = (item.args[0] if item.text == "=" else item for item in brackets.args)
            found.setdefault(label(head), set()).add(tuple(map(label, subjects)))
        return found

    def is_power(self, head: Node) -> bool:
        return head.kind == "^" and self.spelled(head) is None

    def _is_density(self, head: Node, brackets: Node, barred: bool) -> bool:
        name, key = root(head).text, letter(head)
        of_variable = head.kind == "_" and any(is_capital(n.text) for n in head.args[1].walk())
        if name in ("p", "P", "q", "Q"):
            if barred or brackets.text and name != "Q" or of_variable:
                return True
            if name in self.arrays or brackets.text:
                return False
            parameter = key in self.plain or head.kind == "_"
            return not (parameter and is_arithmetic(brackets))
        if name == "pi" and head.kind == "symbol":
            return barred or "pi" in self.densities and not is_arithmetic(brackets)
        return name == "f" and (barred or of_variable or name in self.densities)


def letter(node: Node) -> str:
    below = node.args[0] if node.kind == "^" else node
    return root(node).text + "_" * (below.kind == "_")


def script_indices(script: Node) -> tuple[Node, ...]:
    """The i and j of a_{ij} and a_{i,j}. Any other script is one index, as 2i is."""
    if script.kind == "list" and not script.text.strip(","):
        return script.args
    if script.kind == "row" and len(script.args) == 2 and not script.text:
        first = script.args[0]
        return script.args if first.kind != "number" or first.text in "01" else (script,)
    return (script,)


def family(head: Node) -> str | None:
    if head.kind == "^" and head.args[0].is_symbol("chi") and head.args[1].text == "2":
        return family_named("ChiSquared")
    if head.kind == "row":
        return family_named(label(head) or "")
    name = root(head).text
    return family_named(name[0] if name[1:] == "cal" else name) if head.kind != "^" else None


def is_capital(name: str) -> bool:
    return len(name) == 1 and "A" <= name <= "Z"


def unbarred(name: str) -> str:
    return name[0] if name[1:] == "bar" else name


def is_arithmetic(brackets: Node) -> bool:
    """Whether the brackets hold what no probability takes, as in p(1 - p)."""
    inside = brackets.args[0]
    if inside.kind == "row":
        return any(factor.kind not in ("symbol", "_", "¬") for factor in inside.args)
    return not brackets.text and inside.kind in ("+", "-", "/", "number", "function", "∑", "call")
