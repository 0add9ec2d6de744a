"""Sets, indicators and cases."""

from bayesteps.reading.grammar.syntax import (
    Node,
    index_range,
    is_named_set,
    is_set,
    items_of,
    root,
    unwrapped,
)
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import symbols
from bayesteps.terms import (
    INFINITY,
    ZERO,
    And,
    Apply,
    Call,
    Group,
    Listed,
    Minus,
    Or,
    Relation,
    Space,
    State,
    Term,
    Variable,
    all_of,
    plus,
    times,
)

_SETS = "a set is read as \\mathbb{R}^{n}, an interval or a list in braces"


@reads("cases")
def cases(reader: Reader, node: Node) -> Term:
    """Each value times the indicator that its condition is the first to hold."""
    terms: list[Term] = []
    earlier: list[Term] = []
    for value, holds in zip(node.args[::2], node.args[1::2], strict=True):
        factors = [] if is_otherwise(holds) else [Call("indicator", condition(reader, holds))]
        if (term := reader.term(value)) != ZERO:
            terms.append(times(term, *earlier, *factors))
        earlier.append(1 - times(*factors))
    return plus(*terms)


def is_otherwise(node: Node) -> bool:
    words = ("otherwise", "else", "elsewhere", "o.w", "その他", "それ以外")
    return (node.label or "").lower().rstrip(".") in words


@reads("indicator()", "indicator_")
def indicator(reader: Reader, node: Node) -> Term:
    inside = unwrapped(node.args[1])
    if node.kind == "call" and node.args[0].kind == "_":  # 1_{[a, b]}(x)
        inside = Node("relation", "∈", (inside, node.args[0].args[1]), node.at)
    return Call("indicator", condition(reader, inside))


def condition(reader: Reader, node: Node) -> Term:
    """Relations between quantities, joined by "and" or "or"."""
    if node.kind in ("∪", "either"):
        return Or(*[condition(reader, part) for part in node.args])
    parts = node.args if node.kind in ("∩", "both") else items_of(node)
    if parts != (node,):
        return all_of([condition(reader, part) for part in parts])
    if node.kind != "relation" or any(map(is_set, node.args)):
        raise reader.beyond("only a condition such as x > 0 is modelled here", node)
    if node.text in "∈∉" and is_named_set(node.args[1]):
        return _in_named_set(reader, node)
    return reader._replace(assumed=False).statement(node)


def _in_named_set(reader: Reader, node: Node) -> Term:
    """Any set is where some function is positive."""
    member, domain = node.args
    if domain.kind == "call" and domain.args[1].free & member.free:  # X ∈ Val(X)
        raise reader.beyond(_SETS, domain)
    reader.guess(_SETS, domain)
    name, *rest = domain.args if domain.kind == "call" else (domain,)
    point = [reader.term(item) for item in (items_of(member) if member.kind == "(" else [member])]
    given = [reader.term(item) for brackets in rest for item in brackets.args]
    found = symbols(reader, name)[0]
    function = Variable((found.args[0] if found.args else found).head + "_set")
    inside = Apply(function, Group(*point), Group(*found.args[1:], *given), style="set")
    return Relation(">" if node.text == "∈" else "≤", inside, ZERO)


def membership(reader: Reader, term: Term, domain: Node) -> Term:
    name = root(domain)
    if name.kind == "name" and name.text in ("reals", "integers", "naturals"):
        return _in_space(reader, term, domain)
    dotted = domain.kind in ("\\{", "list") and any(item.kind == "…" for item in domain.args)
    if dotted or domain.kind == "[" and not domain.text:
        if (limits := index_range(domain.but(domain, domain, kind="relation", text="∈"))) is None:
            raise reader.beyond("dots are read only in steps of one, as in 1, \\dots, n", domain)
        first, last = map(reader.term, limits[1:])
        if (first, last) == (ZERO, INFINITY):
            return Relation("∈", term, Space("naturals"))
        return And(Relation("∈", term, Space("integers")), _between(first, "≤", term, "≤", last))
    if domain.kind == "\\{" and not domain.text.strip(","):
        values = [State(v.text) if v.kind == "word" else reader.term(v) for v in domain.args]
        return Relation("∈", term, Listed(*values))
    if domain.kind in ("(", "[", "interval") and len(domain.args) == 2:
        ends = domain.text if domain.kind == "interval" else domain.kind * 2
        low, high = ("<" if end in "()" else "≤" for end in ends)
        first, last = map(reader.term, domain.args)
        return _between(first, low, term, high, last)
    raise reader.beyond(_SETS, domain)


def _between(first: Term, low: str, term: Term, high: str, last: Term) -> Term:
    if last == INFINITY:
        whole = Relation("∈", term, Space("reals"))
        return (
            whole if first == Minus(INFINITY) else Relation({"<": ">"}.get(low, "≥"), term, first)
        )
    below = [] if first == Minus(INFINITY) else [Relation(low, first, term)]
    return all_of([*below, Relation(high, term, last)], "chain")


def _in_space(reader: Reader, term: Term, domain: Node) -> Term:
    name = root(domain).text
    if domain.kind == "name":
        return Relation("∈", term, Space(name))
    script = domain.args[1]
    if domain.kind == "_" and name == "naturals" and script.text == "0":
        return Relation("∈", term, Space(name))
    if script.kind == "side" and script.args[0].text == "0" and script.text in ">≥":
        return And(Relation("∈", term, Space(name)), Relation(script.text, term, ZERO))
    if script.text == "+" and domain.args[0].kind == "name":
        reader.note("{0} is read as positive", term)
        return And(Relation("∈", term, Space(name)), Relation(">", term, ZERO))
    if domain.kind != "^" or domain.args[0].kind != "name":
        raise reader.beyond("write a shape as \\mathbb{R}^{m \\times n}", domain)
    sizes = script.args if script.text == "times" else (script,)
    return Relation("∈", term, Space(name, *map(reader.term, sizes)))
