"""Sums, products, integrals, maxima and derivatives."""

from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    bound_items,
    index_range,
    items_of,
    label,
    root,
)
from bayesteps.reading.meaning.arithmetic import as_block
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import extent, random_variable, symbols, whole, with_dots
from bayesteps.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Density,
    Derivative,
    Extreme,
    Group,
    Indexed,
    Integral,
    Minus,
    Optimum,
    Product,
    Relation,
    Sum,
    Takes,
    Term,
    Total,
    Variable,
    plus,
    substitute,
    times,
    totals,
)


def _values(reader: Reader, nodes: list[Node]) -> list[Term]:
    return with_dots(reader, tuple(nodes), lambda node: list(symbols(reader, node)), as_block)


def bound_takes(reader: Reader, value: Term, body: Term) -> Takes:
    """The variable whose values a bound symbol runs over: X, in Σ_k P(X = k)."""
    own = Takes(random_variable(reader, value), value)
    uses = [node for node in body.walk() if isinstance(node, Takes) and node.value == value]
    return own if not uses or own in uses else Takes(uses[0].variable, value)


def _index(reader: Reader, node: Node) -> Variable:
    if node.kind != "symbol":
        if isinstance(found := symbols(reader, node)[0], Variable):
            return found
        raise reader.beyond("only a plain symbol can run between limits", node)
    return Variable(node.text)


def _counted(reader: Reader, node: Node) -> tuple[Variable, Term, Term, Term] | None:
    """The index, limits and body, where the operator runs over an index."""
    below, above, inside = node.args
    if (limits := index_range(below, above)) is not None:
        index = _index(reader, limits[0])
        first, last = reader.term(limits[1]), reader.term(limits[2])
        return index, first, last, reader.binding(index).term(inside)
    if below.kind != "symbol":
        return None
    index = Variable(below.text)
    body = reader.binding(index).term(inside)
    if above is not NOTHING:
        reader.note("{0} is read as starting at 1", index)
        return index, ONE, reader.term(above), body
    members = _members(body, index)
    if not members or any(isinstance(n, Takes) and n.value == index for n in body.walk()):
        return None
    if (found := extent(reader, index.name, *members)) is None:
        raise reader.beyond(f"give the limits of {index}, as in _{{{index}=1}}^{{n}}", node)
    if index.name in reader.glossary.unlimited:
        reader.note("{0} is read as running from {1} to {2}", index, *found)
    return index, *found, body


def _members(body: Term, index: Term) -> list[str]:
    """The sequences and tables that the index numbers."""
    found = [node for node in body.walk() if isinstance(node, Indexed) or node.style == "indices"]
    return [n.args[0].head for n in found if any(index in arg.symbols for arg in n.args[1:])]


def _nested(reader: Reader, node: Node) -> Node:
    """Σ_{i,j} and Σ_{i,j=1}^n, as one sum inside another."""
    below, above, body = node.args
    *indices, last = items_of(below)
    if not indices or below.text.strip(",") or any(index.kind != "symbol" for index in indices):
        return node
    if len(last.args) == 2 and index_range(last, above):
        indices = [last._replace(args=(index, last.args[1])) for index in indices]
    elif last.args or not _numbers(reader, last, body):
        return node
    for index in reversed([*indices, last]):
        body = node._replace(args=(index, above, body))
    return body


def _beside(reader: Reader, node: Node) -> list[tuple[Term, ...]]:
    """The runs of an index that is only compared with another, as in j ≠ i or j < i."""
    below, _, inside = node.args
    if below.text not in ("≠", "<", ">", "≤", "≥") or below.args[0].kind != "symbol":
        return []
    index, other = Variable(below.args[0].text), reader.term(below.args[1])
    body = reader.binding(index).term(inside)
    if not (members := _members(body, index)):
        return []
    if (found := extent(reader, *members, index.name)) is None:
        raise reader.beyond(f"give the limits of {index}, as in _{{{index}=1}}^{{n}}", node)
    first, last = found
    reader.note("{0} is read as lying between {1} and {2}", other, first, last)
    runs = {
        "<": (first, other - 1),
        ">": (other + 1, last),
        "≤": (first, other),
        "≥": (other, last),
    }
    return [(index, *runs[sign], body) for sign in below.text.replace("≠", "<>")]


@reads("∑")
def summation(reader: Reader, node: Node) -> Term:
    below, above, inside = (node := _nested(reader, node)).args
    if runs := _beside(reader, node):
        return plus(*[Sum(*run) for run in runs])
    if value := reader.glossary.listings.get(id(node)):
        return _listing(reader, node, Variable("_".join(part.text for part in value.args)))
    indexed = below.kind != "symbol" or above is not NOTHING or _numbers(reader, below, inside)
    if indexed and (found := _counted(reader, node)):
        return Sum(*found)
    return _total(reader, _whole_ranges(reader, node), inside, "sum")


def _numbers(reader: Reader, index: Node, body: Node) -> bool:
    """Whether the symbol is the index of a sequence in the body."""
    sequences = reader.glossary.sequences
    scripted = [node for node in body.walk() if node.kind in "_^" and root(node).text in sequences]
    return any(node.args[1].mentions(index.text) for node in scripted)


def _whole_ranges(reader: Reader, node: Node) -> list[Node]:
    """The symbols in x, y or x ∈ 𝒳, each of which runs over all its values."""
    below, above, _ = node.args
    if below is NOTHING or above is not NOTHING:
        raise reader.beyond("write what this runs over, as in _{x} or _{i=1}^{n}", node)
    for item in items_of(below):
        if item.kind == "relation" and not (item.text == "∈" and _is_everything(*item.args)):
            raise reader.beyond("a sum is read over all values, or between two limits", item)
    return bound_items(below)


def _is_everything(symbol: Node, domain: Node) -> bool:
    """Whether a set is written as authors write the whole range of a variable. 𝒟 is the data."""
    name = root(domain.args[0] if domain.kind == "call" else domain).text
    own = root(symbol).text.rstrip("'").removesuffix("bold").capitalize()
    if name == "reals":
        return domain.kind == "name" or domain.kind == "^" and domain.args[1].kind != "mark"
    whole = ("Omega", "Theta", "Val", "supp", "dom", "X", "Y", "Z", "Xcal", "Ycal", "Zcal")
    return name in whole or name == own + "cal" or name == own and len(own) > 1


def _listing(reader: Reader, node: Node, value: Variable) -> Term:
    """Σ_{i=1}^m P(x_i), which lists all the values of x."""
    below, above, inside = node.args
    style = "sum"
    if limits := index_range(below, above):
        first, last = reader.term(limits[1]), reader.term(limits[2])
        if first not in (ZERO, ONE) or last.args:
            raise reader.beyond(f"a sum of the masses of {value} must list all the values", node)
        style += f":{first.head}:{last.head}"
    elif below.kind != "symbol":
        raise reader.beyond(f"a sum of the masses of {value} must list all the values", node)
    body = reader.binding(value).term(inside)
    takes = bound_takes(reader, value, body)
    if value.name[0].isupper():
        reader.note("the events {0} are read as a partition", value)
    else:
        reader.note("the sum is read as over all the values {0} of {1}", value, takes.variable)
    return Total(takes, body, style=style)


def _total(reader: Reader, over: list[Node], inside: Node, style: str) -> Term:
    values = [whole(reader, value) for value in _values(reader, over)]
    body = reader.binding(*values).term(inside)
    return totals(tuple(bound_takes(reader, value, body) for value in values), body, style)


@reads("∏")
def product(reader: Reader, node: Node) -> Term:
    if runs := _beside(reader, node := _nested(reader, node)):
        return times(*[Product(*run) for run in runs])
    if (found := _counted(reader, node)) is None:
        raise reader.beyond("a product needs its limits, as in \\prod_{i=1}^{n}", node)
    return Product(*found)


@reads("∫")
def integral(reader: Reader, node: Node) -> Term:
    below, above, inside, symbol = node.args
    if above is NOTHING:
        domain = below.args[1] if below.text == "∈" else below
        everywhere = (
            below is NOTHING or _is_everything(symbol, domain) or label(below) == label(symbol)
        )
        if not everywhere:
            raise reader.beyond("an integral is read over all values, or between two limits", below)
        return _total(reader, bound_items(symbol), inside, "integral")
    if below is NOTHING:
        raise reader.beyond("this integral has no lower limit", node)
    first, last = reader.term(below), reader.term(above)
    if first == Minus(INFINITY) and last == INFINITY:
        return _total(reader, bound_items(symbol), inside, "line")
    index = _index(reader, symbol)
    return Integral(index, first, last, reader.binding(index).term(inside))


@reads("optimum")
def optimum(reader: Reader, node: Node) -> Term:
    below, above, inside = node.args
    over = bound_items(below)
    indexed = len(over) == 1 and over[0].kind == "symbol" and _numbers(reader, over[0], inside)
    if indexed and (found := _counted(reader, node)):
        if node.text.startswith("arg"):
            raise reader.beyond("an argmax over an index cannot be read", node)
        return Extreme(node.text, *found)
    if above is not NOTHING:
        raise reader.beyond("write the range below, as in _{1 \\le i \\le n}", above)
    values = list(dict.fromkeys(_values(reader, over)))
    reader = reader.binding(*values)._replace(assumed=False)
    conditions = [item for item in items_of(below) if item.kind == "relation"]
    stated = [item for item in conditions if item.text != "∈" or not _is_name(*item.args)]
    body = reader.term(inside)
    takes = [bound_takes(reader, value, body) for value in values]
    return Optimum(node.text, Group(*takes), Group(*map(reader.statement, stated)), body)


def _is_name(symbol: Node, domain: Node) -> bool:
    return root(domain).kind == "symbol" and _is_everything(symbol, domain)


@reads("∂")
def derivative(reader: Reader, node: Node) -> Term:
    if not node.args:
        raise reader.beyond("write a derivative as \\frac{\\partial f}{\\partial x}", node)
    symbol, inside = symbols(reader, node.args[0])[0], node.args[1]
    body = reader.term(inside)
    meant = reader.definitions.applied(body)
    # Authors leave a parameter out of p(x) or F(x), and still mean it to depend on that.
    unknown = any(n.style == "indices" or isinstance(n, Apply | Density) for n in meant.walk())
    if (
        unknown
        and symbol.symbols - meant.symbols
        or isinstance(meant, Variable)
        and meant != symbol
    ):
        raise reader.beyond(f"define {body} with :=, so that it depends on {symbol}", inside)
    if isinstance(symbol, Variable) and symbol.name in reader.glossary.squares:
        raise reader.error(f"{symbol}² is the variable elsewhere; write that here too", node)
    return Derivative(symbol, symbol, body, style=node.text)


@reads("at")
def evaluation(reader: Reader, node: Node) -> Term:
    """f|_{θ = a}."""
    term, where = reader.term(node.args[0]), reader.statement(node.args[1])
    if not isinstance(where, Relation) or where.head != "=":
        raise reader.beyond("write the point as an equation, such as \\theta = 0", node.args[1])
    if isinstance(term, Derivative) and term.symbol == where.left:
        return term.with_args(term.symbol, where.right, term.body)
    return substitute(reader.definitions.applied(term), {where.left: where.right})
