"""Sums, products, integrals and maxima."""

from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    bound_items,
    index_range,
    is_named_set,
    items_of,
    root,
)
from bayesteps.reading.meaning.conditions import condition
from bayesteps.reading.meaning.dots import as_block, with_dots
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import extent, random_variable, symbols, whole
from bayesteps.terms import (
    INFINITY,
    LABEL,
    ONE,
    ZERO,
    Call,
    Extreme,
    Group,
    Indexed,
    Integral,
    Minus,
    Optimum,
    Product,
    Sum,
    Takes,
    Term,
    Total,
    Variable,
    plus,
    tidy_index,
    times,
    totals,
)

_TABLES = ("indices", "entry")


def _values(reader: Reader, nodes: list[Node]) -> list[Term]:
    return with_dots(reader, nodes, lambda node: list(symbols(reader, node)), as_block)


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
    over, conditions = _restricted(below)
    if len(over) != 1 or over[0].kind != "symbol" or conditions and node.kind == "optimum":
        return None
    index = Variable(over[0].text)
    body = reader.binding(index).term(inside)
    members = _members(body, index)
    takes = any(n.value == index for n in body.find(Takes) if n.variable != LABEL)
    if conditions and not (members or takes) and (first := _least(reader, below)) is not None:
        return index, first, INFINITY, body
    if conditions and (takes or not members or above is not NOTHING):
        return None
    for holds in conditions:
        weight = Call("indicator", condition(reader.binding(index), holds))
        body = times(weight, body) if node.kind == "∑" else body**weight
    if above is not NOTHING:
        reader.note("{0} is read as starting at 1", index)
        return index, ONE, reader.term(above), body
    if not members or takes:
        return None
    if (found := extent(reader, index.name, *members)) is None:
        raise reader.beyond(f"give the limits of {index}, as in _{{{index}=1}}^{{n}}", node)
    if index.name in reader.glossary.unlimited:
        reader.note("{0} is read as running from {1} to {2}", index, *found)
    return index, *found, body


def _restricted(below: Node) -> tuple[list[Node], list[Node]]:
    """The symbols below an operator, and the conditions on them, as in x ∈ A and x : g(x) = y."""
    relations = [item for item in items_of(below) if item.kind == "relation"]
    conditions = [item for item in relations if item.text != "∈" or not is_everything(*item.args)]
    return bound_items(below), conditions


def _least(reader: Reader, below: Node) -> Term | None:
    """Where k ≥ 0, k > 0 and k ∈ ℕ_0 start."""
    if below.text in ("≥", ">") and below.args[1].text.isdigit():
        return tidy_index(reader.term(below.args[1]) + (below.text == ">") * 1)
    return ZERO if below.text == "∈" and below.args[1].label == "naturals0" else None


def _members(body: Term, index: Term) -> list[str]:
    """The sequences and tables that the index numbers."""
    found = [node for node in body.walk() if isinstance(node, Indexed) or node.style in _TABLES]
    return [n.args[0].head for n in found if any(index in arg.symbols for arg in n.args[1:])]


def _nested(reader: Reader, node: Node) -> Node:
    """Σ_{i,j} and Σ_{i,j=1}^n, as one sum inside another."""
    below, above, body = node.args
    *indices, last = items_of(below)
    if not indices or below.text.strip(",") or any(index.kind != "symbol" for index in indices):
        return node
    if len(last.args) == 2 and index_range(last, above):
        indices = [last.but(index, last.args[1]) for index in indices]
    elif last.args or not _numbers(reader, last, body):
        return node
    for index in reversed([*indices, last]):
        body = node.but(index, above, body)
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
    if not _is_pair(reader, below):
        reader.note("{0} is read as lying between {1} and {2}", other, first, last)
    runs = {
        "<": (first, other - 1),
        ">": (other + 1, last),
        "≤": (first, other),
        "≥": (other, last),
    }
    return [(index, *runs[sign], body) for sign in below.text.replace("≠", "<>")]


def _is_pair(reader: Reader, below: Node) -> bool:
    """Whether both indices of i < j run, since nothing else speaks of j."""
    left, right = below.args
    if (left.text, right.text) not in (("i", "j"), ("j", "k"), ("k", "l")):
        return False

    def stands(node: Node) -> bool:
        if node.kind in "∑∏" and node.args[0].mentions(right.text):
            return False
        return node.is_symbol(right.text) or any(map(stands, node.args))

    return Variable(right.text) not in reader.bound and not any(
        map(stands, reader.glossary.statements)
    )


def _compared(reader: Reader, node: Node, kind: type[Sum | Product]) -> Term | None:
    if not (runs := _beside(reader, node)):
        return None
    found = (plus if kind is Sum else times)(*[kind(*run) for run in runs])
    if not _is_pair(reader, below := node.args[0]):
        return found
    other = Variable(below.args[1].text)
    limits = extent(reader, *_members(runs[0][-1], runs[0][0]), below.args[0].text) or ()
    reader.note("{0} is read as running from {1} to {2}", other, *limits)
    return kind(other, *limits, found)


@reads("∑")
def summation(reader: Reader, node: Node) -> Term:
    below, above, inside = (node := _nested(reader, node)).args
    if node.text == "unsaid":
        reader.note("the sum is read as over {0}", Variable(below.text))
    if (found := _compared(reader, node, Sum)) is not None:
        return found
    if value := reader.glossary.listings.get(id(node)):
        return _listing(reader, node, Variable("_".join(part.text for part in value.args)))
    indexed = below.kind != "symbol" or above is not NOTHING or _numbers(reader, below, inside)
    if indexed and (found := _counted(reader, node)):
        return Sum(*found)
    if below is NOTHING or above is not NOTHING:
        raise reader.beyond("write what this runs over, as in _{x} or _{i=1}^{n}", node)
    return _total(reader, *_restricted(below), inside, "sum")


def _numbers(reader: Reader, index: Node, body: Node) -> bool:
    """Whether the symbol is the index of a sequence in the body."""
    sequences = reader.glossary.sequences
    scripted = [node for node in body.walk() if node.kind in "_^" and root(node).text in sequences]
    return any(node.args[1].mentions(index.text) for node in scripted)


def is_everything(symbol: Node, domain: Node) -> bool:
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


def _total(
    reader: Reader, over: list[Node], conditions: list[Node], inside: Node, style: str
) -> Term:
    """Over all the values that meet the conditions."""
    values = [whole(reader, value) for value in _values(reader, over)]
    inner = reader.binding(*values)
    body = inner.term(inside)
    for holds in conditions:
        free = {takes.value for takes in body.find(Takes)}.isdisjoint(values)
        if holds.text == "=" and holds.args[0] in over or free and holds.text not in "∈∉":
            raise reader.beyond("a sum is read over all values, or between two limits", holds)
        if free:
            reader.guess("a sum is read over all values, or between two limits", holds)
        body = times(Call("indicator", condition(inner, holds)), body)
    return totals(tuple(bound_takes(reader, value, body) for value in values), body, style)


@reads("∏")
def product(reader: Reader, node: Node) -> Term:
    if (beside := _compared(reader, node := _nested(reader, node), Product)) is not None:
        return beside
    if (found := _counted(reader, node)) is None:
        raise reader.beyond("a product needs its limits, as in \\prod_{i=1}^{n}", node)
    return Product(*found)


@reads("∫")
def integral(reader: Reader, node: Node) -> Term:
    below, above, inside, symbol = node.args
    if node.text == "unsaid":
        reader.guess("an integral needs a differential, such as dx", node)
        reader.note("the integral is read as over {0}", Variable(symbol.text))
    if below.text == "=" and below.args[0].label == symbol.label:  # ∫_{x=0}^1
        below = below.args[1]
        above = above.args[1] if above.text == "=" else above
    if above is not NOTHING and below is NOTHING:
        raise reader.beyond("this integral has no lower limit", node)
    if above is NOTHING:
        domain = below.args[1] if below.text == "∈" else below
        if below is NOTHING or is_everything(symbol, domain) or below.label == symbol.label:
            return _total(reader, bound_items(symbol), [], inside, "integral")
        if not (limits := _interval(symbol, domain)):
            if (
                not is_named_set(domain)
                or below.text == "∈"
                and below.args[0].label != symbol.label
            ):
                raise reader.beyond(
                    "an integral is read over all values, or between two limits", below
                )
            holds = below.but(symbol, domain, kind="relation", text="∈")
            return _total(reader, bound_items(symbol), [holds], inside, "integral")
        below, above = limits
    first, last = reader.term(below), reader.term(above)
    if first == Minus(INFINITY) and last == INFINITY:
        return _total(reader, bound_items(symbol), [], inside, "line")
    index = _index(reader, symbol)
    return Integral(index, first, last, reader.binding(index).term(inside))


def _interval(symbol: Node, domain: Node) -> tuple[Node, ...]:
    """The ends of [a, b], ℝ_+, x > a and a < x < b."""
    endless = Node("∞", "", (), domain.at)
    if domain.kind in ("(", "[", "interval") and len(domain.args) == 2:
        return domain.args
    if domain.kind in "_^" and domain.args[0].text == "reals" and domain.args[1].text == "+":
        return Node("number", "0", (), domain.at), endless
    sides = (
        [side.label == symbol.label for side in domain.args] if domain.kind == "relation" else []
    )
    if sides == [True, False] and domain.text in ">≥":
        return domain.args[1], endless
    return domain.args[::2] if sides == [False, True, False] and not domain.text.strip("<≤") else ()


@reads("optimum")
def optimum(reader: Reader, node: Node) -> Term:
    below, above, inside = node.args
    over = bound_items(below)
    indexed = len(over) == 1 and over[0].kind == "symbol" and _numbers(reader, over[0], inside)
    if indexed and node.text.startswith("arg"):
        reader.guess("an argmax over an index cannot be read", node)
    elif indexed and (found := _counted(reader, node)):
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
    return root(domain).kind == "symbol" and is_everything(symbol, domain)
