"""The syntax of fractions, functions and big operators, and how far each one reaches."""

from bayesteps.reading.grammar.cursor import OPERATORS
from bayesteps.reading.grammar.parser import CONSTRUCTS, Parser
from bayesteps.reading.grammar.syntax import (
    BRACKETS,
    NOTHING,
    Node,
    bound_names,
    joined,
    root,
)
from bayesteps.reading.grammar.tokens import Token

_INDICES = frozenset("ijkn")
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "logit": "sigmoid"}


def _fraction(parser: Parser, token: Token) -> Node:
    above, below = parser.argument(digit=True), parser.argument(digit=True)
    top, bottom = _factors(above), _factors(below)
    sign = root(top[0].args[0] if top[0].kind == "call" else top[0])
    if not (_is_d(sign) and len(bottom) > 1 and _is_d(bottom[0])):
        return Node("/", "", (above, below), token.at)
    order, symbols = _order(parser, top[0]), []
    for symbol in (factor for factor in bottom if not _is_d(factor)):
        repeated = order > 1 and len(bottom) == 2 and symbol.kind == "^"
        symbols += [symbol.args[0]] * _order(parser, symbol) if repeated else [symbol]
    if len(symbols) != order:
        parser.beyond("the orders above and below a derivative differ")
    rest = [*top[0].args[1:], *top[1:]] if top[0].kind == "call" else top[1:]
    body = joined("row", "", rest) if rest else parser.signed(parser.product)
    return _derivative(symbols, body, "" if sign.kind == "∂" else "d")


def _derivative(symbols: list[Node], body: Node, style: str) -> Node:
    """In ∂/∂θ f(θ)|_{θ = a}, the point is put in last."""
    *before, last = _factors(body)
    if last.kind == "at":
        inner = _derivative(symbols, joined("row", "", [*before, last.args[0]]), style)
        return last.but(inner, *last.args[1:])
    for symbol in reversed(symbols):
        body = Node("∂", style, (symbol, body), symbol.at)
    return body


def _factors(node: Node) -> list[Node]:
    first, *rest = node.args if node.kind == "row" and not node.text else (node,)
    return [*first.args, *rest] if first.kind == "call" and _is_d(first.args[0]) else [first, *rest]


def _is_d(node: Node) -> bool:
    sign = node.args[0] if node.kind == "^" else node
    return sign.kind == "∂" and not sign.args or sign.is_symbol("d")


def _order(parser: Parser, node: Node) -> int:
    if node.kind != "^":
        return 1
    if node.args[1].text not in ("1", "2", "3", "4"):
        parser.beyond("only derivatives of order 1 to 4 are modelled")
        return 1
    return int(node.args[1].text)


def _gradient(parser: Parser, token: Token) -> Node:
    below, above = parser.limits()
    if below is NOTHING or above is not NOTHING:
        parser.beyond("write a gradient with its variable, as in \\nabla_\\theta")
    return _derivative([below], parser.product(), "")


def _root(parser: Parser, token: Token) -> Node:
    degree = (parser.atom(),) if parser.next.kind == "[" else ()
    return Node("function", "sqrt", (parser.argument(digit=True), *degree), token.at)


def _function(parser: Parser, token: Token) -> Node:
    """A function takes its brackets, or else the factors up to the next operator."""
    base, power = parser.limits()
    if parser.next.kind in BRACKETS:
        argument = parser.atom()
        squared = parser.ahead(1 + (parser.ahead(1).kind == "{")).sign == ("number", "2")
        if parser.next.kind in "^!" and token.text in ("log", "ln"):
            if squared and parser.next.kind == "^":
                parser.beyond("write (\\log x)^2 or \\log(x^2), whichever is meant")
            argument = Node("reach", token.text, (parser.scripted(argument),), token.at)
    else:
        factors = [parser.signed(parser.factor)]
        while parser.starts_factor() and parser.next.kind not in OPERATORS | {"…"}:
            factors.append(parser.factor())
        argument = joined("row", "", factors)
        if parser.next.kind == "/" and parser.ahead(1).kind != "function":
            if parser.next.spaced:
                parser.beyond(f"a division may be inside or outside the {token.text}; use brackets")
            argument = parser.quotient(argument)
        if argument.kind == "row" or argument.text == "slash":
            argument = Node("reach", token.text, (argument,), token.at)
    node = Node("function", token.text, (argument, *([] if base is NOTHING else [base])), token.at)
    if power.label == "-1" and token.text in _INVERSES:
        return node.but(text=_INVERSES[token.text])
    if power.kind not in ("nothing", "number"):
        parser.beyond(f"a power of {token.text} must be a positive number")
    return node if power is NOTHING else Node("^", "", (node, power), token.at)


def _series(parser: Parser, token: Token, under: Node = NOTHING) -> Node:
    """A sum or product reaches to the next + or −, or to one that it has no part in."""
    below, above = parser.limits() if under is NOTHING else (under, NOTHING)
    if parser.next.kind == "…" and parser.ahead(1).kind == token.kind:  # Σ_{x_1} ⋯ Σ_{x_n}
        dots, _ = parser.atom(), parser.take()
        below = Node("list", ",,", (below, dots, parser.limits()[0]), below.at)
    body = parser.signed(lambda: parser.product(in_operator=True))
    unsaid = below is NOTHING and (below := _unsaid(body, token.kind)) is not NOTHING
    style, names = "unsaid" * unsaid, bound_names(below)
    if token.kind == "∑" and (above is not NOTHING or _INDICES.issuperset(names)):
        terms = [body]
        while parser.next.kind in "+-" and parser.next_term_needs(names):
            terms.append(parser.signed(parser.product))
        if terms[1:]:
            node = Node("∑", style, (below, above, joined("+", "", terms)), token.at)
            return Node("reach", "∑", (node,), token.at)
    if token.kind == "∏" and body.text == "slash" and _may_divide_all(body, names, above):
        parser.beyond("a division may be inside or outside the product; use \\frac")
    factors = list(body.args) if body.kind == "row" else [body]
    end = len(factors)
    while end > 1 and _stands_outside(factors[end - 1], token.kind, names):
        end -= 1
    if token.kind == "∏" and _is_closed(body, names, above):
        factors, end = [part for one in factors for part in _factors(one)], 1
    elif token.kind == "∏" and body.text == "cdot" and not any(map(body.mentions, names)):
        end = 1  # ∏ c · d
    inner = joined("row", body.text, factors[:end])
    node = Node(token.kind, style, (below, above, inner), token.at)
    loose = token.kind == "∏" and end > 1 and not any(map(factors[end - 1].mentions, names))
    closed = token.kind == "∏" and end == 1 < len(factors) and factors[1].kind != "∏"
    if loose or closed or any(factor.kind == "call" for factor in factors[end:]):
        node = Node("reach", token.kind, (node,), token.at)
    return joined("row", body.text, [node, *factors[end:]])


def _unsaid(body: Node, operator: str) -> Node:
    """What Σ x_i and Σ x p(x) run over, if there is only one choice."""
    nodes = body.walk()
    scripts = [
        node.args[1]
        for node in nodes
        if node.kind == "_" or node.kind == "^" and node.args[1].kind == "("
    ]
    names = {name for script in scripts for name in script.free} & body.free & {*"ijklmnt"}
    if not scripts and operator == "∑":
        densities = [n.args[1] for n in nodes if n.kind == "call" and n.args[0].text in "pPqf"]
        names = {name for inside in densities for name in inside.free if name.islower()}
    names -= {"n"} if "i" in names else set()
    return Node("symbol", names.pop(), (), body.at) if len(names) == 1 else NOTHING


def _is_closed(body: Node, names: list[str], last: Node) -> bool:
    """Whether a product ends with its brackets: in ∏ (a_i) · c, and in ∏ (a_i) c^n."""
    first, *rest = _factors(body.args[0]) + [*body.args[1:]] if body.kind == "row" else [body]
    if first.kind not in BRACKETS or any(part.mentions(name) for part in rest for name in names):
        return False
    parted = bool(body.text) and body.args[:1] == (first,)
    return any(map(first.mentions, names)) and (parted or any(p.mentions(last.text) for p in rest))


def _may_divide_all(quotient: Node, names: list[str], last: Node) -> bool:
    """Whether the divisor is one for the whole product, as n!, Z, a_j and p(x) may be."""
    above, below = quotient.args
    if any(map(below.mentions, names)) or not any(map(above.mentions, names)):
        return False
    members = {root(node).text for node in above.walk() if node.kind == "_"}
    return any(
        node.is_symbol("Z", last.text, *members) or node.kind == "call" and _is_density(node)
        for node in below.walk()
    )


def _is_density(call: Node) -> bool:
    return root(call.args[0]).is_symbol("p", "P", "q", "pi") and call.args[1].args[0].kind != "+"


def _stands_outside(factor: Node, operator: str, names: list[str]) -> bool:
    if not names or any(map(factor.mentions, names)):
        return False
    if operator != "∏":
        return factor.kind == operator and bound_names(factor.args[0]) == names
    first = factor.args[0] if factor.kind == "row" else factor
    return first.kind in ("∏", "reach") or first.kind == "call" and _is_density(first)


def _integral(parser: Parser, token: Token) -> Node:
    below, above = parser.limits()
    start = parser.position
    outer, parser.integrating = parser.integrating, True
    count = "∫∬∭".index(token.kind) + 1
    symbols = _differentials(parser, count)
    body = Node("number", "1", (), token.at)
    if not symbols:
        body = parser.sum()
    elif parser.starts_factor():
        body = parser.product()
    # One sign may stand for several integrals, as in ∫ p(x, y) dx dy.
    symbols = symbols or _differentials(parser, count if outer or above is not NOTHING else 8)
    parser.integrating = outer
    if not symbols:
        body, symbols = _over_line(body)
    if not symbols and above is NOTHING and root(below).kind == "symbol":
        symbols = [below]
    elsewhere = parser.tokens[:start] + parser.tokens[parser.position :]
    own = () if symbols else body.free - {other.text for other in elsewhere} - {*"pPqe", "pi"}
    targets = {root(n.args[1].args[0]).text for n in body.walk() if own and n.kind == "call"}
    if len(own) == count == 1 and (not targets or targets.issuperset(own)):
        return Node(
            "∫", "unsaid", (below, above, body, Node("symbol", min(own), (), token.at)), token.at
        )
    if len(symbols) < count:
        parser.beyond("an integral needs a differential, such as dx")
    for symbol in symbols:
        body = Node("∫", "", (below, above, body, symbol), token.at)
    return body


def _over_line(body: Node) -> tuple[Node, list[Node]]:
    """The integrand and the symbol, where the differential is above a line, as in ∫ dx/x."""
    top = _factors(body.args[0]) if body.kind == "/" else []
    if len(top) < 2 or not top[-2].is_symbol("d") or root(top[-1]).kind != "symbol":
        return body, []
    rest = top[:-2] or [Node("number", "1", (), body.at)]
    return body.but(joined("row", "", rest), body.args[1]), top[-1:]


def _differentials(parser: Parser, most: int) -> list[Node]:
    symbols: list[Node] = []
    while len(symbols) < most and parser.at_differential():
        parser.take()
        symbols.append(parser.scripted(parser.argument()))
        if root(symbols[-1]).is_symbol("P", "F", "mu", "Q") and parser.next.kind == "(":
            parser.atom()
            parser.beyond("an integral against a measure is not modelled")
        if parser.next.kind == "," and parser.ahead(1).kind == "…":
            parser.take()
        if parser.next.kind == "…":  # dx_1 dx_2 ⋯ dx_n
            dots, _ = parser.atom(), parser.accept(",")
            run = [*symbols, dots, *_differentials(parser, 1)]
            return [Node("list", "," * (len(run) - 1), (*run,), run[0].at)]
    return symbols


def _optimum(parser: Parser, token: Token, below: Node = NOTHING) -> Node:
    if below is NOTHING:
        below, above = parser.limits()
    else:
        above = NOTHING
    if below is NOTHING and token.text in ("max", "min") and parser.next.kind in BRACKETS:
        return Node("function", token.text, (parser.atom(),), token.at)
    if below is NOTHING:
        parser.beyond(f"write the variable below {token.text}, as in _{{x}}")
    body = parser.sum() if token.text.startswith("arg") else parser.signed(parser.product)
    return Node("optimum", token.text, (below, above, body), token.at)


def _underset(parser: Parser, token: Token) -> Node:
    below = parser.argument()
    braces = 0
    while parser.accept("{"):
        braces += 1
    name = parser.take()
    if name.kind not in ("optimum", "limit", "name", *"∑∏") or not all(
        parser.accept("}") for _ in range(braces)
    ):
        raise parser.error("\\underset is read only on an operator or a relation", token.at)
    if name.kind == "name":
        return Node("_", "", (Node("name", name.text, (), name.at), below), token.at)
    if name.kind == "limit":
        return _limit(parser, name)
    return (_optimum if name.kind == "optimum" else _series)(parser, name, below)


def _limit(parser: Parser, token: Token) -> Node:
    parser.beyond("limits are not modelled")
    parser.limits()
    return parser.signed(parser.product)


def _choices(parser: Parser, token: Token) -> Node:
    """The binomial coefficient written {}_n C_k."""
    if token.kind == "choices":
        parser.take()
    size = parser.argument()
    if not (parser.take().text == "C" and parser.accept("_")):
        raise parser.error("a term should stand before _", token.at)
    return Node("binomial", "", (size, parser.argument()), token.at)


def _underbrace(parser: Parser, token: Token) -> Node:
    node = parser.argument()
    if parser.accept("_") or parser.accept("^"):
        parser.skip_group()
    return node


CONSTRUCTS.update(
    {
        "\\frac": _fraction,
        "\\underset": _underset,
        "\\underbrace": _underbrace,
        "limit": _limit,
        "choices": _choices,
        "_": _choices,
        "√": _root,
        "∇": _gradient,
        "function": _function,
        "optimum": _optimum,
        **dict.fromkeys("∑∏⋃⋂", _series),
        **dict.fromkeys("∫∬∭", _integral),
    }
)
