"""What each symbol of a problem is. `survey` fills the glossary in, and the readers consult it."""

from dataclasses import dataclass, field

from bayesteps.reading.grammar.spellings import family_named
from bayesteps.reading.grammar.syntax import NOTHING, Node, root
from bayesteps.terms import Term
from bayesteps.terms.names import VERSIONS, spelling, stem
from bayesteps.terms.term import cached_property

COEFFICIENTS = frozenset("ABCDFGHKMN")  # capitals that are seldom random
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "ell", "Lcal", "sigma", "phi", "varphi")
_SPECIAL = {("Gamma", 1): "gamma", ("psi", 1): "digamma", ("Phi", 1): "Phi", ("B", 2): "beta"}
_SPECIAL |= {("Gamma_", 1): "multigamma", ("I_", 1): "besseli"}
_RUNS = ("ijk", "ijkl", "ijm", "ijt")
_AVERAGES = {"E": "E", "V": "Var", "H": "H", "Hcal": "H"}


class Spelled:
    """A symbol and its index or label. `name` is what it is called as a symbol of its own."""

    __slots__ = ("base", "name", "raised", "script")

    def __init__(self, base: str, script: Node | None = None, raised: bool = False) -> None:
        self.base, self.script, self.raised, self.name = base, script, raised, base  # as in x^{(i)}
        if script is not None:
            plain, text = stem(base), script.label
            self.name = plain + (f"^({text})" if raised else f"_{text}") + base[len(plain) :]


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
    propositions: set[str] = names()  # the a of ¬a, which is an event in any case of letter
    endless: set[str] = names()  # sequences whose end is not written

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
    constants: set[str] = names()  # capitals that are averaged, and yet not random
    capitals: dict[str, str] = field(default_factory=dict)  # X, by its value x

    listings: dict[int, Node] = field(default_factory=dict)  # x_i, by the id of a sum of its masses
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)  # by index or sequence
    weights: list[Node] = field(default_factory=list)  # every density, for E_q and KL(q ‖ p)
    from_zero: set[str] = names()  # sequences with a member 0
    unlimited: set[str] = names()  # indices whose limits are not written
    marked: set[tuple[str, str]] = field(default_factory=set)  # θ^0 and x^i, which are no powers
    labelled: bool = False  # whether there are distributions such as p_0 and p_{t-1}
    roles: dict[Node, str] | None = None  # by call, once the letters are sorted
    statements: list[Node] = field(default_factory=list)
    arguments: dict[str, Term] = field(default_factory=dict)  # read once, and shared by densities

    def spelled(self, node: Node) -> Spelled | None:
        """The parts of a symbol, or None if the node is anything else."""
        if node.spelled:
            return node.spelled
        if node.kind == "symbol" or node.kind == "_" and node.args[0].kind == "symbol":
            node.spelled = Spelled(
                root(node).text, node.args[1] if node.args else None
            )  # in any problem
            return node.spelled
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
            index = script.args[0] if not script.text else script.but(kind="list")
            if not index.args or ":" in index.text or self._is_raised(inner, index):
                return Spelled(inner.name, index, True)
        return None

    def _is_raised(self, inner: Spelled, index: Node) -> bool:
        """Whether the letter has an index in brackets elsewhere, as p_{ij}^{(n)} does."""
        return (
            stem(inner.name) in self.raised
            or inner.base in self.raised
            and index.kind == "+"
            and len(script_indices(inner.script or NOTHING)) > 1
        )

    def key(self, node: Node) -> str:
        """The name of a symbol, or of the sequence that it is part of."""
        if node.kind == "symbol":
            return node.text
        if (found := self.spelled(node)) is None:
            return ""
        whole = stem(found.base) in self.sequences or stem(found.base) in self.values
        return found.base if whole else found.name

    def indices(self, node: Node) -> tuple[Node, ...]:
        """The n and k of z_{nk} and of z_k^{(n)}."""
        found = self.spelled(node)
        if found is None or found.script is None:
            return ()
        own, inner = script_indices(found.script), self.indices(node.args[0])
        return own + inner if found.raised else inner + own

    def uses(self, name: str) -> list[Node]:
        """Where the letter stands, each time with all its scripts."""
        found = [n for n in self.nodes if root(n).is_symbol(name) and self.spelled(n)]
        inner = {node.args[0] for node in found if node.args}
        return [node for node in found if node not in inner]

    def is_event(self, node: Node) -> bool:
        """Whether a symbol in a probability names an event, or with a bar its complement."""
        found = self.spelled(node)
        if found is None or not self.quantities.isdisjoint((found.base, unbarred(found.base))):
            return False
        return (
            root(node).kind == "word"
            or found.base == "Omega"
            or found.base in self.propositions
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
        if self.roles is None or call.args[0].kind == "^":
            return self._role(call)
        return self.roles.get(call) or self.roles.setdefault(call, self._role(call))

    def _role(self, call: Node) -> str:
        head, brackets = call.args
        first, key = root(head), letter(head)
        if first.kind == "name":
            if head.kind == "^" and head.args[1].text == "2":
                return "power"
            return {"Pr": "density", "B": "beta"}.get(first.text, first.text)
        if key.replace("'", "") in self.defined_functions and "'" in key and key not in self.plain:
            return "function"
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
            inverse = is_inverse(head) and key not in self.plain
            return "power" if inverse or known and not is_arithmetic(brackets) else "product"
        free = key not in self.plain
        if self._is_density(head, brackets, barred):
            return "density"
        if key in ("L", "Lcal", "ell", "l") and barred:
            return "likelihood"
        if key == "F_" and not barred and _are_variables(script_names(head.args[1]), brackets):
            return "cdf"
        square = brackets.kind == "["
        if key == "h" and square and self._holds_density(brackets):
            return "H"
        if key == "V" and free and not brackets.free.isdisjoint("XYZ") and "," not in signs:
            return "Var"
        if key.rstrip("_") in _AVERAGES and (square or key[0] != "V" and (free or barred)):
            numbered = (
                key[0] == "H" and key[-1] == "_" and not root(brackets.args[0]).text.isupper()
            )
            return "function" if numbered and not square else _AVERAGES[key.rstrip("_")]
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
        if key in ("pi", "e") and not signs:  # π(x) is a function, even beside √(2π)
            if self.holds_symbol(brackets) or free and key in self.applied:
                return "function"
            return "value" if free and size.kind == "number" and key == "pi" else "product"
        if signs or free and (key in self.functions or stem(first.text) in _FUNCTION_LETTERS):
            return "function"
        return "value" if free and size.text in ("0", "1") and not square else "product"

    def holds_symbol(self, brackets: Node) -> bool:
        """Whether they enclose a single symbol, which a product would not need them for."""
        return not brackets.text and self.spelled(brackets.args[0]) is not None

    @cached_property
    def applied(self) -> set[str]:
        return {letter(call.args[0]) for call in self.calls if self.holds_symbol(call.args[1])}

    def _holds_density(self, brackets: Node) -> bool:
        return brackets.args[0].kind == "call" and self.role(brackets.args[0]) == "density"

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for statement in self.statements for node in statement.walk()]

    @cached_property
    def calls(self) -> list[Node]:
        return [node for node in self.nodes if node.kind == "call"]

    @cached_property
    def has_matrices(self) -> bool:
        """Whether anything is transposed, or is the covariance of a Normal."""
        laws = [n for n in self.calls if family(n.args[0]) == "Normal"]
        variances = [n for law in laws for n in law.args[1].args[-1].walk()]
        signs = ("⊤", "det", "trace")
        return any(n.is_symbol("I", "Ibold") for n in variances) or any(
            n.text in signs for n in self.nodes
        )

    @cached_property
    def imaginary(self) -> bool:
        """Whether i stands as in e^{itx}, and is never an index or compared."""
        powers = [n for n in self.nodes if n.text == "exp" or n.kind == "^" and root(n).text == "e"]
        scripts = [n.args[1] for n in self.nodes if n.kind == "_"]
        scripts += [n.args[0] for n in self.nodes if n.kind in ("∑", "∏", "relation")]
        rows = [row for power in powers for row in power.walk() if row.kind == "row"]
        named = any(
            n.is_symbol("i") or n.kind != "^" and n.text == "=" and n.mentions("i") for n in scripts
        )
        return any(x.is_symbol("i") for row in rows for x in row.args) and not named

    @cached_property
    def tables(self) -> set[str]:
        """The letters that always have two indices, and are neither random nor averaged."""
        about = [c.args[1] for c in self.calls if self.role(c) not in ("function", "product")]
        about += [node for node in self.nodes if node.kind in "~⊥"]
        scripted = [node.args for node in self.nodes if node.kind == "_"]
        entries = [base for base, script in scripted if len(script_indices(script)) > 1]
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
            found.setdefault(head.label, set()).add(tuple(item.label for item in subjects))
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
        if name == "Pbold":
            return name in self.densities
        if name == "pi" and head.kind == "symbol":
            return barred or "pi" in self.densities and not is_arithmetic(brackets)
        return name == "f" and (barred or of_variable or name in self.densities)


def letter(node: Node) -> str:
    if not node.args:
        return node.text
    below = node.args[0] if node.kind == "^" else node
    return root(node).text + "_" * (below.kind == "_")


def script_indices(script: Node) -> tuple[Node, ...]:
    """The i and j of a_{ij} and a_{i,j}. Any other script is one index, as 2i is."""
    if script.kind == "list" and not script.text.strip(","):
        return script.args
    if script.kind == "row" and len(script.args) == 2 and not script.text:
        first = script.args[0]
        return script.args if first.kind != "number" or first.text in "01" else (script,)
    return script.args if script.kind == "row" and script.label in _RUNS else (script,)


def is_word(script: Node) -> bool:
    """Whether letters side by side spell a label, such as max."""
    return script.kind == "row" and len(script.args) > 2 and script.label not in _RUNS


def script_names(script: Node) -> tuple[Node, ...]:
    """The X and Y of p_{X|Y} and F_{XY}."""
    return script.args if script.kind in ("list", "∩", "row") else (script,)


def _are_variables(names: tuple[Node, ...], values: Node) -> bool:
    capitals = all(name.kind == "symbol" and is_capital(name.text) for name in names)
    return capitals and len(names) == len(values.args)


def has_label(density: Node) -> bool:
    """Whether a subscript picks one of several distributions, as in p_0, p_{t-1} and P_{MLE}."""
    head, inside = density.args
    named = script_names(head.args[1]) if head.kind == "_" else ()
    if named and head.args[1].kind == "row":
        return (
            len(named) > len(inside.args)
            or "".join(n.text for n in named).islower()
            and [n.label for n in named] != [n.label for n in inside.args]
        )
    return any(root(name).kind != "symbol" for name in named)


def is_inverse(head: Node) -> bool:
    """Whether it is a letter that mostly names a function, to the power -1."""
    inverted = head.kind == "^" and head.args[1].label == "-1"
    return inverted and root(head).is_symbol("f", "g", "h", "F", "Phi")


def split_law(law: Node) -> tuple[Node, Node]:
    """The name and the parameters of a law, also where the name is bare letters: Bin(n, p)."""
    if law.kind == "row" and law.args[-1].kind == "call":
        letters, (last, brackets) = law.args[:-1], law.args[-1].args
        return law.but(*letters, last), brackets
    if law.kind == "call":
        return law.args[0], law.args[1]
    if law.kind == "^" and law.args[0].kind == "_":  # χ²_k
        base, degrees = law.args[0].args
        return law.but(base, law.args[1]), Node("(", "", (degrees,), law.at)
    return law, NOTHING


def family(head: Node) -> str | None:
    if head.kind == "^" and head.args[0].is_symbol("chi") and head.args[1].text == "2":
        return family_named("ChiSquared")
    if head.kind == "row":
        return family_named(head.label or "")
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
