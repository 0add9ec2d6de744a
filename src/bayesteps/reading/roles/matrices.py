"""Plain letters that stand as matrices though no shape is declared: A^T, I - P and (AB)^{-1}."""

import re
from itertools import pairwise

from bayesteps.reading.grammar.conventions import accented
from bayesteps.reading.grammar.syntax import Node, root, unwrapped
from bayesteps.reading.roles.glossary import is_capital
from bayesteps.terms import Message, Random, Relation, Space, Term, Variable, base_of
from bayesteps.terms.names import spelling

_POWER_OR_TRANSPOSE = "^T may be a power or a transpose; write ^\\top, or declare the shapes"
_PRIME = "a prime may be a transpose; write ^\\top"
_SIGNS = re.compile(r"[TI'′⁻]|\\prime|[-−]\s*1\s*\}")  # without which there is nothing to do
_SIZES = frozenset("NZTLMK")  # whose reciprocals are mostly numbers


def with_matrices(
    syntax: dict[str, Node], terms: list[Term], readings: list[Message], guesses: list[str] | None
) -> dict[str, Node]:
    """The formulas, with ^⊤ for each ^T that is a transpose and bold for what may be matrices.

    Bold is a stand-in: what is proved of matrices holds of numbers too.
    """
    if not any(map(_SIGNS.search, syntax)):
        return syntax
    shapes = [n for t in terms for n in t.find(Relation) if type(n.right) is Space and n.right.args]
    declared = [n for n in _nodes(syntax) if n.text == "∈" and n.args and n.args[1].kind == "^"]
    arrays = {base_of(n.left).head for n in shapes} | {root(n.args[0]).text for n in declared}
    known = {str(node.head) for term in terms for node in term.find(Variable, Random)}
    syntax = _with_transposes(syntax, arrays, known)
    if not (names := _unmarked(_nodes(syntax), arrays) - known):
        return syntax
    cause = f"{', '.join(str(Variable(x)) for x in sorted(names))} may be matrices"
    cause += "; set them in bold, or declare the shapes"
    if guesses is None:
        unread = Node("opaque", cause, (), 0)
        return {text: unread if node.free & names else node for text, node in syntax.items()}
    guesses.append(cause)
    readings.append(Message("{0} are read as matrices", tuple(map(Variable, sorted(names)))))
    rows = [node.args[-2:] for node in _nodes(syntax) if node.kind == "row"]
    names |= {root(x).text for by, x in rows if _capitals(by) & names and x.kind != "^"} - {"I"}
    names = {name for name in names if "bold" not in name}
    bold = {n: accented(n, "bold", n.at) for n in _nodes(syntax) if n.is_symbol(*names)}
    return {text: _replaced(node, bold) for text, node in syntax.items()}


def _nodes(syntax: dict[str, Node]) -> list[Node]:
    return [node for statement in syntax.values() for node in statement.walk()]


def _with_transposes(syntax: dict[str, Node], arrays: set[str], known: set[str]) -> dict[str, Node]:
    """A formula in which ^T could be a power just as well is opaque."""
    nodes = _nodes(syntax)
    marks = {node: mark for node in nodes if node.kind == "^" and (mark := _letter_t(node))}
    if not marks:
        return {text: _unless_primed(statement) for text, statement in syntax.items()}
    elsewhere = "T" in known or sum(node.is_symbol("T") for node in nodes) > len(marks)
    numbers = _numbers(nodes, marks) - arrays
    bases = {node: _factors(node.args[0])[-1] for node in marks}
    elsewhere |= any(_is_number(base, numbers) for base in bases.values())
    counts = elsewhere and "T" not in arrays | {root(node).text for node in marks}
    histories = {x for n in nodes if _is_probability(n) for x in n.args[1].args}  # p(x^T)
    rows = [node.args for node in nodes if node.kind == "row"]
    found: dict[Node, bool | None] = {}
    for node, base in bases.items():
        if any(n.text in arrays or n.text.endswith(("bold", "vec")) for n in base.walk()):
            found[node] = not _is_number(base, set())
        elif node not in histories and not _is_number(base, numbers):
            doubtful = any(map(_is_upper, base.free)) or any(_leads(node, row) for row in rows)
            found[node] = True if not counts else None if doubtful else False
    signs = {marks[node]: Node("mark", "⊤", (), node.at) for node in found if found[node]}
    return {
        text: Node("opaque", _POWER_OR_TRANSPOSE, (), 0)
        if any(found.get(node, False) is None for node in statement.walk())
        else _replaced(statement, signs)
        for text, statement in syntax.items()
    }


def _letter_t(power: Node) -> Node | None:
    """The T of A^T and of A^{-T}."""
    above = power.args[1].args[0] if power.args[1].kind == "-" else power.args[1]
    return above if above.is_symbol("T") else None


def _numbers(nodes: list[Node], transposes: dict[Node, Node]) -> set[str]:
    """The letters that stand where no vector could, and e unless it stands alone."""
    found: list[Node] = []
    for node in nodes:
        if node.kind == "/":
            found.append(node.args[1])
        elif node.kind == "relation" and not node.text.strip("<≤>≥"):
            found += node.args
        elif node.kind == "+" and any(_unsigned(term).kind == "number" for term in node.args):
            found += map(_unsigned, node.args)
        elif node.kind == "^" and node not in transposes and node.args[1].kind != "(":
            raised = node.args[1].text not in ("⊤", "'") and not _is_upper(node.args[0].text)
            found += node.args[1:] + node.args[:raised]
    bases = sum(node.kind in "_^" and node.args[0].is_symbol("e") for node in nodes)
    euler = bases == sum(node.is_symbol("e") for node in nodes)
    return {node.text for node in found if node.kind == "symbol"} - {"e"} | {*"e" * euler}


def _is_number(base: Node, numbers: set[str]) -> bool:
    node = _unsigned(unwrapped(base))
    match node.kind:
        case "symbol":
            return node.text in numbers
        case "+":
            return any(_is_number(term, numbers) for term in node.args)
        case "row" | "/":
            return all(_is_number(x, numbers) or x.is_symbol("pi") for x in node.args)
        case "_":
            return node.args[0].kind == "name" or node.args[1].text == "="  # {x_t}_{t=1}^T
    scalar = node.kind == "function" and node.text in ("det", "trace")
    return scalar or node.kind in ("number", "name", "|", "‖", "\\{") or _is_probability(node)


def _is_probability(node: Node) -> bool:
    return node.kind == "call" and root(node.args[0]).text in ("p", "P", "Pr", "q")


def _leads(power: Node, row: tuple[Node, ...]) -> bool:
    """Whether it stands as in w^T x or x x^T."""
    return any(
        a is power and b.kind != "^" or b is power and a.free == b.args[0].free
        for a, b in pairwise(row)
    )


def _unless_primed(statement: Node) -> Node:
    """X'X and x'Ax are seldom products of numbers."""
    for row in (node for node in statement.walk() if node.kind == "row"):
        names = [factor.text for factor in row.args]
        if any(f"{name}'" in names for name in names) and any(map(_is_upper, names)):
            calls = (node for node in statement.walk() if node.kind == "call")
            if not any(row in call.args[1].args for call in calls):
                return Node("opaque", _PRIME, (), 0)
    return statement


def identity_sums(nodes: list[Node]) -> list[Node]:
    """Those such as I - P, A A⁻¹ = I and I x = x, unless I stands as a number somewhere."""
    uses = [n for n in nodes if n.kind in ("/", "∂", "function") or n.text in ("<", "≤", ">", "≥")]
    if any(arg.is_symbol("I") for node in uses for arg in node.args):
        return []
    equations = [node for node in nodes if node.kind == "relation" and node.text == "="]
    sums = [n for n in nodes if n.kind == "+" or n in equations and any(map(_is_inverse, n.walk()))]
    return [*filter(_has_unit, sums), *filter(_drops_unit, equations)]


def _drops_unit(equation: Node) -> bool:
    one, other = ([x.label for x in _factors(side)] for side in equation.args)
    return one != other and [x for x in one if x != "I"] == [x for x in other if x != "I"]


def _has_unit(total: Node) -> bool:
    terms = [*map(_unsigned, total.args)]
    if len(terms) > 2 and all(term.kind == "symbol" for term in terms):
        return False  # S + I + R
    units = [term for term in terms if _capitals(term) == {"I"}]
    return bool(units) and any(_capitals(term) - {"I"} for term in terms)


def _unmarked(nodes: list[Node], arrays: set[str]) -> set[str]:
    """The plain capitals of (AB)⁻¹, A⁻¹ B and I - KH, which would be taken to commute."""
    products = [term for total in identity_sums(nodes) for term in total.args if not arrays]
    marked = arrays or any(node.text in ("⊤", "det", "trace", "≻") for node in nodes)
    for node in (node for node in nodes if node.kind in ("row", "call", "^")):
        factors = _factors(node)
        for inverse in filter(_is_inverse, factors):
            inner = unwrapped(inverse.args[0])
            products += inner.args if inner.kind == "+" else [inner]
            beside = any(_capitals(factor) for factor in factors if factor is not inverse)
            products += [node] * bool(not marked and beside and _capitals(inner) - _SIZES)
    runs = [
        _capitals(term) - {"I"}
        for term in products
        if _factors(_unsigned(term))[1:]
        if not any(node.text == "⊤" for node in term.walk())
    ]
    plain = [run for run in runs if not any(x in arrays or "bold" in x for x in run)]
    return {name for run in plain if len(run) > 1 for name in run}


def _factors(term: Node) -> list[Node]:
    """Those of a product. The parser takes A(B + C)⁻¹ for the inverse of a call."""
    if term.kind == "row":
        return [factor for node in term.args for factor in _factors(node)]
    if term.kind == "^" and (below := _factors(term.args[0]))[1:]:
        return [*below[:-1], term.but(below[-1], term.args[1])]
    if term.kind != "call" or term.args[1].text or root(term.args[0]).kind == "name":
        return [term]
    inside = term.args[1].args[0].kind
    product = inside == "+" or inside == "row" and not _is_probability(term)
    return [*term.args] if product else [term]


def _capitals(term: Node) -> set[str]:
    """Those that are added, multiplied or raised, and are no arguments or scripts."""
    node = root(term)
    if len(parts := _factors(term)) == 1 and node.kind == "symbol":
        return {node.text} if _is_upper(node.text) else set()
    parts = parts if parts[1:] else node.args if node.kind in ("(", "[", "+", "-") else ()
    return {name for part in parts for name in _capitals(part)}


def _is_upper(name: str) -> bool:
    return is_capital(name) or bool((parts := spelling(name)) and parts.letter[0].isupper())


def _is_inverse(node: Node) -> bool:
    return node.kind == "^" and node.args[1].label == "-1"


def _unsigned(term: Node) -> Node:
    return term.args[0] if term.kind == "-" and term.args else term


def _replaced(node: Node, changes: dict[Node, Node]) -> Node:
    args = tuple(_replaced(arg, changes) for arg in node.args)
    return changes.get(node) or (node if args == node.args else node.but(*args))
