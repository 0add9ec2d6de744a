"""Symbols, the members and blocks of sequences, and the entries of tables."""

import re

from bayesteps.reading.grammar.syntax import Node, is_gap, root
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.roles.glossary import Spelled, is_word, script_indices
from bayesteps.reading.roles.matrices import identity_sums
from bayesteps.terms import (
    EULER,
    HALF,
    ONE,
    PI,
    UNKNOWN,
    ZERO,
    Apply,
    Block,
    Call,
    Group,
    Indexed,
    Member,
    Power,
    Random,
    Term,
    Variable,
    base_of,
    equal,
    tidy_index,
)
from bayesteps.terms.names import stem

_CONSTANT = re.compile(r"const(?:ants?)?\b.*|定数.*", re.IGNORECASE)
_TWO_INDICES = "two indices are modelled only on a table of numbers, such as a_{ij}"
_CONSTANTS = {"e": EULER, "pi": PI}


@reads("symbol")
def letter(reader: Reader, node: Node) -> Term:
    if node.text == "i" and reader.glossary.imaginary:
        reader.guess("complex numbers are not modelled", node)
    if node.text[0] in "eIp" or node.text in reader.glossary.squares:
        return quantity(reader, node)
    return Variable.build(node.text, ())


@reads("word", "_")
def quantity(reader: Reader, node: Node) -> Term:
    if node.kind == "word" and _CONSTANT.fullmatch(node.text):
        raise reader.beyond("a constant that is not named is not modelled", node)
    if node.kind == "word" and _is_slogan(reader.glossary.nodes):
        reader.guess("the words name quantities that are not defined", node)
    if node.args and (entry := _entry(reader, node)) is not None:
        return entry
    glossary, (term, *rest) = reader.glossary, symbols(reader, node)
    if rest:
        raise reader.beyond("this can only be an argument of a density", node)
    if not isinstance(term, Variable) or term in reader.bound:
        return term
    name = term.name
    if name in glossary.squares:
        return Power(Variable(name + "^2"), HALF, style="root")
    if name in glossary.subjects or name in glossary.declared or name in glossary.defined:
        return term
    if name in _CONSTANTS and name not in glossary.sequences and name not in glossary.random:
        return _CONSTANTS[name]
    if name.partition("_")[0] in ("I", "Ibold") and _is_identity(reader, node):
        return Call("identity", reader.term(node.args[-1]) if node.kind == "_" else UNKNOWN)
    if name[:2] == "I_" and name[2:] in glossary.subjects - glossary.quantities:
        raise reader.beyond("the indicator of an event is not modelled", node)
    return term


def _is_slogan(nodes: list[Node]) -> bool:
    """Whether the whole problem is one relation in words, as posterior ∝ likelihood × prior is."""
    plain = all(node.kind in ("word", "row", "/", "+", "-", "(") for node in nodes[1:])
    return plain and nodes[0].kind == "relation"


def _is_identity(reader: Reader, node: Node) -> bool:
    """Where no shape is declared, I is the identity beside matrices, unless it is random."""
    glossary = reader.glossary
    if glossary.arrays:
        return True
    if glossary.key(node) in glossary.random or root(node).text in glossary.sequences:
        return False
    bold = root(node).text == "Ibold"
    if found := bold or glossary.has_matrices or bool(identity_sums(glossary.nodes)):
        cause = "declare the shapes, as in x \\in \\mathbb{R}^d, to give I its size"
        # A bold I is not in doubt, so a page may be refuted at a size that it chooses.
        sized = any(other.text in ("trace", "det") for other in glossary.nodes)
        reader.guess(cause, node) if not bold or sized or reader.guesses is None else None
        reader.note("{0} is read as the identity matrix", Variable(root(node).text))
    return found


def _entry(reader: Reader, node: Node) -> Term | None:
    """a_{ij} is a function of its indices, where a is nothing else. δ_{ij} is Kronecker's."""
    glossary, base = reader.glossary, root(node)
    plain = node.args[0] is base and not node.args[1].args
    if plain or base.kind != "symbol" or base.text not in glossary.sequences:
        return None
    indices = glossary.indices(node)
    if len(indices) == 1 and is_gap(indices[0]) and base.text not in glossary.subjects:
        reader.guess("a symbol with a gap, such as x_{-i}, is modelled only in a density", node)
        return Apply(Variable(base.text + "_-"), Group(reader.term(indices[0].args[0])), Group())
    if len(indices) < 2 or any(index.kind in ("word", "…") for index in indices):
        return None
    if not all(index.free for index in indices) and node.args[0] is not base:
        return None  # the x_1 of x_1^{(j)} is one name
    values = Group(*map(reader.term, indices))
    if base.text not in glossary.tables or node.args[0] is not base:
        return _part(reader, node, values)
    if base.text != "delta" or len(indices) > 2:
        return Apply(Variable(base.text), values, Group(), style="indices")
    entry, meaning = Variable(f"delta_{node.args[1].label}"), Call("indicator", equal(*values))
    reader.note("{0} is read as {1}", entry, meaning)
    return meaning


def _part(reader: Reader, node: Node, indices: Group) -> Term:
    """The entry z_{nk} of z_n, which is a function of z_n, n and k."""
    reader.guess(_TWO_INDICES, node)
    glossary, name = reader.glossary, root(node).text
    uses = [glossary.indices(n) for n in glossary.uses(name)]
    rows = {found[0].label for found in uses if len(found) == 1}
    firsts, seconds = ({found[k].label for found in uses if found[1:]} for k in (0, 1))
    if rows & seconds - firsts or name in glossary.values:
        raise reader.beyond(_TWO_INDICES, node)
    row = Member(Variable(name), indices.args[0])
    return Apply(Variable(f"{name}_entry"), indices, Group(row), style="entry")


def symbols(reader: Reader, node: Node) -> tuple[Term, ...]:
    """A variable, a member or a block; or the two blocks of x_{-i}."""
    if (found := reader.glossary.spelled(node)) is None:
        raise reader.beyond("a symbol should stand here", node)
    if found.script is None:
        return (Variable.build(found.base, ()),)
    bound = reader.bound and Variable(found.name) in reader.bound
    if node.args[0].args and not bound:
        _require_unnumbered(reader, node.args[0])
    if stem(found.base) in reader.glossary.sequences and not bound:
        return _indexed(reader, found, found.script)
    if found.script.label is None:
        raise reader.beyond("this subscript is neither an index nor a label", found.script)
    return (Variable.build(found.name, ()),)


def _require_unnumbered(reader: Reader, base: Node) -> None:
    """The x_i of x_i^{(j)} is one name, so its i must not be an index."""
    found = reader.glossary.spelled(base) if base.args else None
    numbered = found and found.script and found.script.kind != "number"
    if found and numbered and stem(found.base) in reader.glossary.sequences:
        raise reader.beyond(_TWO_INDICES, base)


def _indexed(reader: Reader, found: Spelled, script: Node) -> tuple[Term, ...]:
    base, style = Variable(found.base), "superscript" if found.raised else ""
    if script.kind == "(" and not found.raised:
        raise reader.beyond("an order statistic, such as x_{(1)}, is not modelled", script)
    if script.kind in ("symbol", "number", "+"):
        return (Member.build(None, (base, reader.term(script)), style),)
    if script.kind == "list" and script.text == ":":
        return (Block(base, *map(reader.term, script.args), style=style),)
    if script.kind == "list" and script.text.count(",") > 1 and script.args[-2].kind == "…":
        return (Block(base, reader.term(script.args[0]), reader.term(script.args[-1])),)
    if script.kind == "side" or is_gap(script):
        return _sides(reader, base, script)
    if script.kind == "word" or is_word(script) and all(n.kind == "symbol" for n in script.args):
        return (Variable(found.name),)
    if len(script_indices(script)) > 1 or script.kind in ("list", "relation"):
        raise reader.beyond(_TWO_INDICES, script)
    return (Member(base, reader.term(script), style=style),)


def _sides(reader: Reader, base: Variable, script: Node) -> tuple[Term, ...]:
    """x_{<t}, x_{≥t} and x_{-i}."""
    at, name = reader.term(script.args[0]), stem(base.name)
    first = ZERO if name in reader.glossary.from_zero else ONE
    if script.text in ("<", "≤"):
        before = Block(base, first, at - 1, style="before")
        return (before if script.text == "<" else Block(base, first, at),)
    if (limits := extent(reader, name, script.args[0].text)) is None:
        raise reader.beyond(f"where does {base} end? Mention it whole, as in x_{{1:n}}", script)
    if script.text in (">", "≥"):
        return (Block(base, at + 1 if script.text == ">" else at, limits[1]),)
    return Block(base, first, at - 1, style="except"), Block(
        base, at + 1, limits[1], style="except"
    )


def extent(reader: Reader, *names: str) -> tuple[Term, Term] | None:
    """The limits that the problem gives to the first of these indices or sequences that has any."""
    for name in names:
        if limits := reader.glossary.ranges.get(name):
            if name in reader.glossary.endless:
                cause = f"where does {Variable(name)} end? Mention it whole, as in x_{{1:n}}"
                reader.guess(cause, limits[1])
            first, last = map(reader.elsewhere, limits)
            return tidy_index(first), tidy_index(last)
    return None


def whole(reader: Reader, value: Term) -> Term:
    """A bare x is the whole sequence, where its members have a law."""
    glossary, name = reader.glossary, base_of(value).head
    members = name in glossary.sequences and name in glossary.sampled
    if isinstance(value, Variable) and members and (limits := extent(reader, name)):
        reader.note("{0} is read as {1}", value, block := Block(value, *limits))
        return block
    return value


def random_variable(reader: Reader, value: Term) -> Term:
    """The random variable of which a symbol, member or block is a value."""
    name = base_of(value).head
    variable = Random(reader.glossary.variable_name(name))
    if isinstance(value, Indexed) and stem(name) not in reader.glossary.values:
        return value.with_args(variable, *value.args[1:])
    return variable
