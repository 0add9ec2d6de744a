"""Derivatives, and values at a point or between two."""

from bayesteps.reading.grammar.syntax import NOTHING, Node
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import symbols
from bayesteps.terms import (
    INFINITY,
    Apply,
    Density,
    Derivative,
    Relation,
    Term,
    Variable,
    substitute,
)


@reads("∂")
def derivative(reader: Reader, node: Node) -> Term:
    if not node.args:
        raise reader.beyond("write a derivative as \\frac{\\partial f}{\\partial x}", node)
    symbol, inside = symbols(reader, node.args[0])[0], node.args[1]
    if inside.kind in ("symbol", "_"):  # the J of ∇_w J, beside J(w) := …
        labels = [n.args[0] for n in reader.glossary.nodes if n.kind == "≔"]
        calls = [n for n in labels if n.kind == "call" and n.args[0].label == inside.label]
        inside = calls[0] if calls else inside
    body, at = reader.term(inside), symbol
    if isinstance(body, Apply) and isinstance(symbol, Variable) and symbol not in body.symbols:
        # df(θ̂)/dθ is the derivative at θ̂.
        marked = [symbol.name + mark for mark in ("hat", "'", "^*", "_0")]
        at = next((x for x in body.args[1].args if x.head in marked), symbol)
        body = substitute(body, {at: symbol})
    elif inside.kind == "∂" and isinstance(body, Derivative) and body.symbol == symbol:
        body, at = body.with_args(symbol, symbol, body.body), body.at
    meant = reader.definitions.applied(body)
    # Authors leave a parameter out of p(x) or F(x), and still mean it to depend on that.
    unknown = any(n.style == "indices" or isinstance(n, Apply | Density) for n in meant.walk())
    if Density in meant.kinds and symbol.symbols - meant.symbols:
        raise reader.beyond(f"write {body} out as a formula in {symbol} first", inside)
    if (
        unknown
        and symbol.symbols - meant.symbols
        or isinstance(meant, Variable)
        and meant != symbol
    ):
        raise reader.beyond(f"define {body} with :=, so that it depends on {symbol}", inside)
    if isinstance(symbol, Variable) and symbol.name in reader.glossary.squares:
        raise reader.error(f"{symbol}² is the variable elsewhere; write that here too", node)
    return Derivative(symbol, at, body, style=node.text)


@reads("at")
def evaluation(reader: Reader, node: Node) -> Term:
    """f|_{θ = a}."""
    if node.args[2] is not NOTHING:
        return _between(reader, *node.args)
    term, where = reader.term(node.args[0]), reader.statement(node.args[1])
    if not isinstance(where, Relation) or where.head != "=":
        raise reader.beyond("write the point as an equation, such as \\theta = 0", node.args[1])
    if isinstance(term, Derivative) and term.symbol == where.left:
        return term.with_args(term.symbol, where.right, term.body)
    return substitute(reader.definitions.applied(term), {where.left: where.right})


def _between(reader: Reader, inside: Node, *ends: Node) -> Term:
    """[F]_a^b is F(b) - F(a), in the symbol that it names or that is integrated elsewhere."""
    named = {end.args[0].text for end in ends if end.text == "="}
    integrated = {node.args[3].text for node in reader.glossary.nodes if node.kind == "∫"}
    free = inside.free - {"e", "pi"} - ends[0].free - ends[1].free
    choices = named or free & integrated or free & {*"xyztu"} or free
    if len(choices) != 1 or NOTHING in ends or "" in choices:
        raise reader.beyond("name the symbol that takes these limits, as in _{x=0}", inside)
    symbol = Variable(*choices)
    low, high = (reader.term(end.args[1] if end.text == "=" else end) for end in ends)
    if INFINITY in (*low.walk(), *high.walk()):
        raise reader.beyond("limits are not modelled", inside)
    body = reader.definitions.applied(reader.binding(symbol).term(inside))
    if not named and len(free) > 1:
        reader.note("{0} is read as running from {1} to {2}", symbol, low, high)
    return substitute(body, {symbol: high}) - substitute(body, {symbol: low})
