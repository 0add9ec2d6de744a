"""Numbers and the operations of arithmetic."""

import re
from fractions import Fraction
from itertools import pairwise

from bayesteps.errors import LimitError
from bayesteps.reading.grammar.syntax import Node, is_set, root, unwrapped
from bayesteps.reading.meaning.dots import as_block, with_dots
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import quantity
from bayesteps.terms import (
    INFINITY,
    Call,
    Group,
    Indexed,
    Matrix,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Statement,
    Sum,
    Term,
    Times,
    Variable,
    as_term,
)

MAX_EXPONENT = 100_000
_OPEN = ("row", "call", "^", "!")  # what may turn out to be several factors
_VECTOR = re.compile(r"[a-z]+(?:bold|vec)")


@reads("number")
def number(reader: Reader, node: Node) -> Term:
    if node.text.isdigit():
        return as_term(int(node.text))
    places = node.text.partition(".")[2]
    padded = places.isdigit() and places.endswith("0")
    return Number(Fraction(node.text), style=f"decimal:{len(places)}" if padded else "decimal")


@reads("%")
def percentage(reader: Reader, node: Node) -> Term:
    if not isinstance(found := reader.term(node.args[0]), Number):
        raise reader.error("% should follow a number", node)
    return Number(found.value / 100, style="decimal")


@reads("∞")
def infinity(reader: Reader, node: Node) -> Term:
    return INFINITY


def constant(term: Term) -> Fraction | None:
    """The value of a term that is made of numbers alone, if it is rational and of modest size."""
    if isinstance(term, Number):
        return term.value
    if not isinstance(term, Minus | Plus | Times | Over | Power) or Variable in term.kinds:
        return None
    values = [value for value in map(constant, term.args) if value is not None]
    if len(values) < len(term.args):
        return None
    first, last = values[0], values[-1]
    match term:
        case Minus():
            return -first
        case Plus():
            return sum(values, Fraction())
        case Over():
            return first / last if last else None
        case Power():
            bits = max(first.numerator.bit_length(), first.denominator.bit_length())
            if bits > 1 and abs(last) * bits > MAX_EXPONENT * 10:
                raise LimitError(f"the number {term} is too large")
            return first ** int(last) if last.denominator == 1 and first else None
    for value in values[1:]:
        first *= value
    return first


@reads("(", "[", "\\{", "list")
def brackets(reader: Reader, node: Node) -> Term:
    if not node.text:
        found = reader.read(node.args[0])
        iverson = node.kind == "[" and isinstance(found, Statement)
        return Call("indicator", found) if iverson else found
    if node.text.strip(",") or node.kind not in "([":
        if node.kind == "\\{":
            raise reader.beyond("sets are modelled only as the range of a symbol", node)
        if node.kind == "list" and not node.text.strip(","):
            raise reader.beyond("a list stands where one quantity should", node)
        raise reader.error("these brackets should follow a probability or a function", node)
    return Group(*with_dots(reader, node.args, lambda item: [reader.term(item)], as_block))


def _dots(index: Term, first: Term, last: Term, body: Term) -> str:
    """A run is printed with dots only if its two ends would be enough to read it."""
    numbered = any(isinstance(n, Indexed) and index in n.symbols for n in body.walk())
    return "dots" * (numbered and last != INFINITY)


@reads("+")
def addition(reader: Reader, node: Node) -> Term:
    def series(*args: Term) -> Term:
        return Sum(*args, style=_dots(*args))

    terms = with_dots(reader, node.args, lambda term: [reader.term(term)], series, True)
    return Plus(*terms) if len(terms) > 1 else terms[0]


@reads("-")
def negative(reader: Reader, node: Node) -> Term:
    return Minus(reader.term(node.args[0]))


@reads("/")
def quotient(reader: Reader, node: Node) -> Term:
    return Over(*map(reader.term, node.args), style=node.text)


def _factors(reader: Reader, node: Node) -> list[Node]:
    """The factors of a row. In a(b + c)^2, the power belongs to the brackets."""
    if node.kind == "row":
        return [f for n in node.args for f in (_factors(reader, n) if n.kind in _OPEN else (n,))]
    if node.kind == "call" and reader.glossary.role(node) == "product":
        name = node.args[0]
        if root(name).is_symbol("sigma") and name.kind == "^" and _holds_variable(node.args[1]):
            raise reader.beyond("σ²(X) may be a variance; write Var(X)", node)
        called = name.is_symbol("f", "g", "h") and name.text in reader.glossary.functions
        if called or name.kind != "^" and reader.glossary.holds_symbol(node.args[1]):
            cause = f"{Variable(root(name).text)} stands both with its argument and without"
            raise reader.beyond(cause, node)
        if name.kind == "symbol" and name.text != "pi" and name.text not in reader.glossary.plain:
            if name.text == "delta":
                raise reader.beyond("a delta function cannot be read", node)
            reader.note("{0} is read as a factor, and not as a function", Variable(name.text))
        return list(node.args)
    if node.kind in ("^", "!") and node.args[0].kind in ("call", "^", "!"):
        *before, last = _factors(reader, node.args[0])
        return [*before, node.but(last, *node.args[1:])] if before else [node]
    return [node]


def _holds_variable(brackets: Node) -> bool:
    return not brackets.text and brackets.args[0].is_symbol(*"XYZ")


@reads("row", "product()")
def multiplication(reader: Reader, node: Node) -> Term:
    def series(*args: Term) -> Term:
        return Product(*args, style=_dots(*args))

    def read(factor: Node) -> list[Term]:
        term = reader.term(factor)
        return list(term.args) if factor.kind == "∏" and isinstance(term, Times) else [term]

    nodes = tuple(_factors(reader, node))
    words = [one for one in map(unwrapped, nodes) if one.kind == "word"]
    if not node.text and 0 < len(words) < len(nodes):
        raise reader.beyond(f'"{words[0].text}" may be a remark, and not a factor', words[0])
    for one, after in pairwise(nodes):
        if (
            _may_reach(reader, one)
            and (not after.free.isdisjoint("XYZ") or _only_leads(reader, one))
            and not _is_mean(reader, after)
        ):
            raise reader.beyond("write square brackets after E, to say how far it reaches", one)
    if node.text and len(nodes) == 2 and all(_VECTOR.fullmatch(root(n).text) for n in nodes):
        if node.text == "times":
            raise reader.beyond("a cross product is not modelled", node)
        return Times(Call("transpose", reader.term(nodes[0])), reader.term(nodes[1]))
    factors = with_dots(reader, nodes, read, series, True)
    style = node.text if len(nodes) == len(node.args) else ""
    return Times(*factors, style=style) if len(factors) > 1 else factors[0]


def _is_mean(reader: Reader, node: Node) -> bool:
    return root(node).kind == "call" and reader.glossary.role(root(node)) in ("E", "Var", "density")


def _only_leads(reader: Reader, node: Node) -> bool:
    """Whether it is an E that stands before something each time, as a number seldom would."""
    nodes = reader.glossary.nodes
    heads = {arg for n in nodes if n.kind in ("row", "call") for arg in n.args[:-1]}
    return node.is_symbol("E") and all(n in heads for n in nodes if n.is_symbol("E"))


def _may_reach(reader: Reader, node: Node) -> bool:
    """Whether it stands as the first factor of E(X - 1)X or of E |X| Y."""
    if node.is_symbol("E"):
        return "E" not in reader.glossary.declared and not reader.glossary.has_matrices
    mean = node.kind == "call" and reader.glossary.role(node) == "E"
    return mean and node.args[1].kind == "(" and node.args[1].args[0].kind == "+"


@reads("!")
def factorial(reader: Reader, node: Node) -> Term:
    if len(_factors(reader, node)) > 1:
        return multiplication(reader, node)
    if node.args[0].kind == "!":
        raise reader.beyond("a double factorial cannot be read", node)
    return Call("factorial", reader.term(node.args[0]))


@reads("^")
def power(reader: Reader, node: Node) -> Term:
    glossary, (below, above) = reader.glossary, node.args
    if glossary.spelled(node):
        return quantity(reader, node)
    if below.kind in _OPEN and len(_factors(reader, node)) > 1:
        return multiplication(reader, node)
    if below.kind == "call" and _may_reach(reader, below):
        raise reader.beyond("a power may be inside or outside E; use square brackets", above)
    if above.is_symbol("c", "C") and below.kind == "call" and is_set(below.args[1].args[0]):
        raise reader.beyond("write a complement inside the probability", above)
    if below.kind == "_" and below.args[0].is_symbol("C") and above.is_symbol(*"ijkmnr"):
        raise reader.beyond("C with two scripts may be a binomial coefficient; use \\binom", node)
    if _is_transpose(reader, above):
        return Call("transpose", reader.term(below))
    if above.kind == "-" and _is_transpose(reader, above.args[0]):
        return Power(Call("transpose", reader.term(below)), -1)
    exponent = reader.term(above)
    if (found := glossary.spelled(below)) and found.name in glossary.squares:
        square, value = Variable(found.name + "^2"), constant(exponent)
        if value is not None and value % 2 == 0:
            return Power(square, as_term(value / 2))
    term = Power(reader.term(below), exponent)
    if above.free:
        return term
    if abs(constant(exponent) or 0) > MAX_EXPONENT:
        raise LimitError(f"an exponent may be at most {MAX_EXPONENT}")
    constant(term)
    return term


def _is_transpose(reader: Reader, above: Node) -> bool:
    primed = above.text == "'" and bool(reader.glossary.arrays)
    return above.kind == "mark" and (above.text == "⊤" or primed)


@reads("reach")
def reach(reader: Reader, node: Node) -> Term:
    """Say how far an operator was taken to reach, where print leaves that open."""
    inner = node.args[0]
    term = reader.term(inner)
    if node.text == "/" and isinstance(term, Times):
        if inner.kind == "call" and reader.text[inner.args[1].at - 1].isspace():
            raise reader.beyond("a bracket after / may be above or below the line", inner.args[1])
        reader.note("all of {0} is read as the denominator", term)
    elif node.text in "∑∏":
        reader.note("{0} is read as ending there", term)
    elif node.text != "/" and (inner.kind != "row" or inner.args[0].kind != "number"):
        reader.note("all of {0} is read as inside the {1}", term, node.text)
    return term


@reads("binomial")
def binomial(reader: Reader, node: Node) -> Term:
    term = Call("binomial", *map(reader.term, node.args))
    if node.text:
        reader.note("a column in brackets is read as {0}", term)
    return term


@reads("|", "‖")
def magnitude(reader: Reader, node: Node) -> Term:
    return Call("abs" if node.kind == "|" else "norm", reader.term(node.args[0]))


@reads("matrix")
def matrix(reader: Reader, node: Node) -> Term:
    return Matrix(*[Group(*map(reader.term, row.args)) for row in node.args])
