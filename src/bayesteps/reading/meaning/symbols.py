"""Symbols, the members and blocks of sequences, and runs written with dots."""

import re
from collections.abc import Callable

from bayesteps.reading.grammar.syntax import Node, label
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.roles.glossary import Spelled, script_indices
from bayesteps.terms import (
    EULER,
    HALF,
    ONE,
    PI,
    ZERO,
    Apply,
    Block,
    Call,
    Group,
    Indexed,
    Member,
    Minus,
    Power,
    Random,
    Term,
    Variable,
    affine,
    base_of,
    equal,
    fresh,
    substitute,
    tidy_index,
)
from bayesteps.terms.names import stem

_CONSTANT = re.compile(r"const(?:ants?)?\b.*|定数.*", re.IGNORECASE)
_TWO_INDICES = "two indices are modelled only on a table of numbers, such as a_{ij}"
_CONSTANTS = {"e": EULER, "pi": PI}


@reads("symbol", "word", "_")
def quantity(reader: Reader, node: Node) -> Term:
    if node.kind == "word" and _CONSTANT.fullmatch(node.text):
        raise reader.beyond("a constant that is not named is not modelled", node)
    if node.kind == "_" and node.args[1].args and (entry := _entry(reader, node)) is not None:
        return entry
    glossary, (term, *rest) = reader.glossary, symbols(reader, node)
    if rest:
        raise reader.beyond("this can only be an argument of a density", node)
    if not isinstance(term, Variable) or term in reader.bound:
        return term
    name = term.name
    if name in glossary.squares:
        return Power(Variable(name + "^2"), HALF, style="root")
    if any(name in own for own in (glossary.subjects, glossary.declared, glossary.defined)):
        return term
    if name in _CONSTANTS and name not in glossary.sequences and name not in glossary.random:
        return _CONSTANTS[name]
    if glossary.arrays and name.partition("_")[0] in ("I", "Ibold"):
        return Call("identity", reader.term(node.args[-1]) if node.kind == "_" else UNKNOWN)
    return term


def _entry(reader: Reader, node: Node) -> Term | None:
    """a_{ij} is a function of its indices, where a is nothing else. δ_{ij} is Kronecker's."""
    base, indices = node.args[0], script_indices(node.args[1])
    if len(indices) != 2 or base.kind != "symbol" or base.text not in reader.glossary.sequences:
        return None
    if base.text not in reader.glossary.tables:
        return None
    values = [reader.term(index) for index in indices]
    if base.text != "delta":
        return Apply(Variable(base.text), Group(*values), Group(), style="indices")
    entry, meaning = Variable(f"delta_{label(node.args[1])}"), Call("indicator", equal(*values))
    reader.note("{0} is read as {1}", entry, meaning)
    return meaning


UNKNOWN = Variable("?")  # the size of a bare I, until `shapes` finds it


def symbols(reader: Reader, node: Node) -> tuple[Term, ...]:
    """A variable, a member or a block; or the two blocks of x_{-i}."""
    if (found := reader.glossary.spelled(node)) is None:
        raise reader.beyond("a symbol should stand here", node)
    if found.script is None:
        return (Variable(found.base),)
    if stem(found.base) not in reader.glossary.sequences or Variable(found.name) in reader.bound:
        if label(found.script) is None:
            raise reader.beyond("this subscript is neither an index nor a label", found.script)
        if Variable(found.name) not in reader.bound:
            _require_unnumbered(reader, node.args[0])
        return (Variable(found.name),)
    _require_unnumbered(reader, node.args[0])
    return _indexed(reader, found, found.script)


def _require_unnumbered(reader: Reader, base: Node) -> None:
    """The x_i of x_i^{(j)} is one name, so its i must not be an index."""
    found = reader.glossary.spelled(base) if base.args else None
    numbered = found and found.script and found.script.kind != "number"
    if found and numbered and stem(found.base) in reader.glossary.sequences:
        raise reader.beyond(_TWO_INDICES, base)


def _indexed(reader: Reader, found: Spelled, script: Node) -> tuple[Term, ...]:
    base, style = Variable(found.base), "superscript" if found.raised else ""
    if script.kind == "list" and script.text == ":":
        return (Block(base, *map(reader.term, script.args), style=style),)
    if script.kind == "list" and script.text.count(",") > 1 and script.args[-2].kind == "…":
        return (Block(base, reader.term(script.args[0]), reader.term(script.args[-1])),)
    if script.kind in ("side", "¬") or script.kind == "-" and script.args[0].kind != "number":
        return _sides(reader, base, script)
    letters = script.kind == "row" and all(arg.kind == "symbol" for arg in script.args)
    if script.kind == "word" or letters and len(script.args) > 2:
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
            return tidy_index(reader.term(limits[0])), tidy_index(reader.term(limits[1]))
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


Run = Callable[[Variable, Term, Term, Term], Term]


def with_dots(
    reader: Reader, nodes: tuple[Node, ...], read: Callable[[Node], list[Term]], run: Run
) -> list[Term]:
    """Read the nodes, and put run(i, first, last, term) in the place of a_1, a_2, …, a_n."""
    terms: list[Term] = []
    dots: Node | None = None
    for node in nodes:
        if node.kind == "…":
            dots = node
            continue
        found = read(node)
        if dots is not None:
            if not terms or not (pattern := _pattern(reader, terms[-1], found[0])):
                raise reader.beyond("the terms beside these dots show no pattern", dots)
            index, first, last, body = pattern
            step = -1 if _is_negative(last - first) else 1
            terms.pop()
            while terms and _same(terms[-1], substitute(body, {index: first - step})):
                first = tidy_index(first - step)
                terms.pop()
            if terms and _same(terms[-1], substitute(body, {index: first - 2 * step})):
                raise reader.beyond("dots are read only in steps of one", dots)
            found[0] = run(index, *((first, last) if step > 0 else (last, first)), body)
            dots = None
        terms += found
    if dots is not None:
        raise reader.beyond("a last term should follow these dots", dots)
    return terms


def _is_negative(difference: Term) -> bool:
    """Whether the difference is negative once its symbols are large."""
    form = affine(difference) or {}
    slopes = [c for symbol, c in form.items() if symbol is not None and c]
    return max(slopes) < 0 if slopes else form.get(None, 0) < 0


def _pattern(reader: Reader, before: Term, after: Term) -> tuple[Variable, Term, Term, Term] | None:
    index = fresh(Variable("i"), before.symbols | after.symbols | Group(*reader.bound).symbols)
    limits: list[Term] = []

    def general(left: Term, right: Term, is_index: bool = False) -> Term:
        if left == right:
            return right
        if is_index:
            limits.extend([] if limits else [left, right])
            return tidy_index(index + right + Minus(limits[1]))
        if isinstance(left, Member) and isinstance(right, Block):
            left, right = Block(left.base, left.index, left.index), right.with_style("")
        if type(left) is not type(right) or len(left.args) != len(right.args):
            return right
        indices = [isinstance(right, Indexed) and at > 0 for at in range(len(right.args))]
        return right.with_args(*map(general, left.args, right.args, indices))

    body = general(before, after)
    if limits and _same(before, substitute(body, {index: limits[0]})):
        return index, limits[0], limits[1], body
    return None


def _same(left: Term, right: Term) -> bool:
    def plain(term: Term) -> Term:
        single = isinstance(term, Block) and term.first == term.last
        return Member(*term.args[:2]) if single else term.map(plain)

    return plain(left) == plain(right)
