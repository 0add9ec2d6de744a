"""Tokens to syntax, by precedence. Where print is ambiguous, it refuses or says what it chose."""

from collections.abc import Callable

from bayesteps.reading.cursor import CLOSERS, OPERATORS, RELATIONS, STARTS, Cursor
from bayesteps.reading.syntax import BRACKETS, Node, bound_names, joined, label, root
from bayesteps.reading.tokens import Token

# How to read on from a token such as ∑. `operators` fills this in.
CONSTRUCTS: "dict[str, Callable[[Parser, Token], Node]]" = {}

_SEPARATORS = {**{sign: sign for sign in ",;:|‖⊥~≔⇒⇔"}, "∣": "|", "\\over": "/", "\\choose": "C"}
_PRODUCTS = {"*": "cdot", "·": "cdot", "×": "times"}


class Parser(Cursor):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.closer = ""  # the bracket or bar that is awaited
        self.integrating = False

    def formula(self) -> Node:
        node = self.listing("list", 0)
        if self.next.kind != "stop":
            closing = self.next.kind in CLOSERS.values()
            cause = "closes nothing" if closing else "was not expected here"
            raise self.error(f"{self.next.text} {cause}")
        return node

    def listing(self, kind: str, at: int) -> Node:
        items, signs = [self.item()], ""
        while (sign := self.separator()) is not None:
            signs += sign
            items.append(self.item())
        if signs in ("/", "C"):
            items, signs = [Node("/" if signs == "/" else "binomial", "", (*items,), at)], ""
        return items[0] if kind == "list" and not signs else Node(kind, signs, (*items,), at)

    def separator(self) -> str | None:
        if self.next.kind == "\\overset":
            self.annotation()
        if self.next.kind == "∀":
            return ";"
        if self.next.kind not in _SEPARATORS or self.next.kind == self.closer:
            return None
        sign = _SEPARATORS[self.take().kind]
        if sign in "~⊥" and self.next.kind in "_^":
            self.take()
            return "Q" if self.argument().is_symbol("q") else sign
        return sign

    def annotation(self) -> None:
        """Replace \\overset{note}{sign} by the sign."""
        self.take()
        note = self.skip_group()
        if self.next.kind == "{" and self.ahead(2).kind == "}":
            self.tokens[self.position + 2] = self.ahead(1)
            self.position += 2
            self.next = self.tokens[self.position]
        if self.next.kind == "=" and note.strip("{}") in ("def", "Delta"):
            self.next = self.next._replace(kind="≔")

    def item(self) -> Node:
        if self.next.kind == "∀":
            return Node("∀", "", (self.take() and self.item_below(),), self.next.at)
        node = self.item_below()
        if self.next.kind == "kind":
            return Node("kind", self.take().text, (node,), node.at)
        return node

    def item_below(self) -> Node:
        # In P(X = x ∩ Y = y) the relations bind first, and in A ∩ B = ∅ the sets do.
        if self.closer not in ("", "}"):
            return self.sets(lambda: self.relation(self.sum))
        return self.relation(lambda: self.sets(self.sum))

    def sets(self, operand: Callable[[], Node]) -> Node:
        node = operand()
        if self.next.kind not in "∩∪∖":
            return node
        unions = [[node]]
        while self.next.kind in "∩∪∖":
            sign = self.take()
            if sign.kind == "∪":
                unions.append([])
            found = operand()
            unions[-1].append(Node("¬", "neg", (found,), sign.at) if sign.kind == "∖" else found)
        return joined("∪", "", [joined("∩", "", run) for run in unions])

    def relation(self, operand: Callable[[], Node]) -> Node:
        sides, signs = [operand()], ""
        while True:
            if self.next.kind == "\\overset":
                self.annotation()
            if self.next.kind == "\\not" and self.ahead(1).kind in "=∈":
                self.take()
                self.next = self.next._replace(kind="≠" if self.next.kind == "=" else "∉")
            if self.next.kind not in RELATIONS:
                return joined("relation", signs, sides)
            signs += (sign := self.take()).kind
            if sign.kind == "∝" and self.accept("_"):
                sides.append(Node("varying", "", (self.argument(), operand()), sign.at))
            else:
                sides.append(operand())

    def sum(self) -> Node:
        terms = [self.signed(self.product)]
        while self.next.kind in "+-":
            terms.append(self.signed(self.product))
        return joined("+", "", _with_reach(terms))

    def signed(self, operand: Callable[[], Node]) -> Node:
        if self.next.kind not in "+-":
            return operand()
        sign = self.take()
        self.descend()
        node = self.signed(operand)
        self.depth -= 1
        return Node("-", "", (node,), sign.at) if sign.kind == "-" else node

    def product(self, in_operator: bool = False) -> Node:
        factors, style, depth = self.row(), "", self.depth
        runs = [joined("row", "", factors)]
        while True:
            if self.next.kind in _PRODUCTS:
                style = _PRODUCTS[self.take().kind]
                runs.append(self.signed(lambda: joined("row", "", self.row())))
            elif self.next.kind == "/" and not (in_operator and self.ahead(1).kind in "∑∏∫"):
                self.descend()
                runs = [self.quotient(joined("row", style, runs))]
            else:
                self.depth = depth
                return joined("row", style, runs)

    def quotient(self, above: Node) -> Node:
        """a/bc is a/(bc), and a/b log c is (a/b) log c. No convention settles a/b c or 1/2x."""
        at = self.take().at
        below = [self.signed(self.factor)]
        while self.starts_factor() and self.next.kind not in OPERATORS:
            if self.next.spaced or above.kind == below[0].kind == "number":
                raise self.error("is this factor above or below the line? Use brackets or \\frac")
            below.append(self.factor())
        divisor = joined("row", "", below)
        if len(below) > 1 or divisor.kind == "call":
            divisor = Node("reach", "/", (divisor,), at)
        rest = self.row() if self.starts_factor() else []
        return joined("row", "", [Node("/", "slash", (above, divisor), above.at), *rest])

    def row(self) -> list[Node]:
        factors = [self.factor()]
        while self.starts_factor():
            if self.next.kind == factors[-1].kind == "number":
                raise self.error("a sign is missing between two numbers")
            factors.append(self.factor())
        return factors

    def starts_factor(self) -> bool:
        kind = self.next.kind
        if kind in STARTS:
            return not (self.integrating and self.at_differential())
        return kind in "|‖" and kind != self.closer and self.opens_pair()

    def at_differential(self) -> bool:
        return self.next[:2] == ("symbol", "d") and self.ahead(1).kind in ("symbol", "accent", "{")

    def factor(self) -> Node:
        depth = self.depth
        self.descend()
        node = self.scripted(self.atom())
        if node.kind == "¬" and node.args[0].kind == "word" and self.next.kind == "(":
            node = node.args[0]._replace(text=node.args[0].text + "\u0304")  # a function with a bar
        if root(node).kind in ("symbol", "name", "word") and self.next.kind in BRACKETS:
            node = self.scripted(Node("call", "", (node, self.atom()), node.at))
        if self.next.kind == "|" != self.closer and self.ahead(1).kind == "_":
            self.take()
            self.take()
            node = Node("at", "", (node, self.argument()), node.at)
        self.depth = depth
        return node

    def scripted(self, node: Node) -> Node:
        """Scripts, primes and factorials. A prime or a star joins the name of its symbol."""
        while self.next.kind in "_^'!%":
            self.descend()
            sign = self.take()
            script = self.script() if sign.kind in "_^" else Node("mark", sign.kind, (), sign.at)
            if sign.kind in "!%":
                node = Node(sign.kind, "", (node,), node.at)
            elif script.kind == "mark" and script.text in "*'" and root(node).kind == "symbol":
                node = _renamed(node, root(node).text + ("^*" if script.text == "*" else "'"))
            elif sign.kind == "_" and node.kind == "‖" and script.text == "2":
                continue
            elif sign.kind == "_" and node.kind == "^":
                below = Node("_", "", (node.args[0], script), node.at)
                node = node._replace(args=(below, node.args[1]))
            else:
                node = Node("_" if sign.kind == "_" else "^", "", (node, script), node.at)
        return node

    def script(self) -> Node:
        braced = self.next.kind == "{"
        first, after = self.ahead(braced), self.ahead(braced + 1)
        if first.kind in "*'⊤" and (not braced or after.kind == "}"):
            for _ in range(3 if braced else 1):
                self.take()
            return Node("mark", first.kind, (), first.at)
        if first.kind == "+" and after.kind in ("}", "stop", ",", ";"):
            return Node("mark", self.skip_group().strip("{}"), (), first.at)
        if braced and first.kind in "<≤>≥∖":
            opening = self.take()
            return Node("side", self.take().kind, (self.enclosed(opening, "list"),), first.at)
        return self.signed(self.argument)

    def argument(self, digit: bool = False) -> Node:
        """What a command takes: a group in braces, or one token."""
        if (
            digit
            and self.next.kind == "number"
            and (digits := self.next.text)[:2].isdigit()
            and digits[1:]
        ):
            self.next = self.next._replace(text=digits[1:])
            return Node("number", digits[0], (), self.next.at)
        self.descend()
        node = self.atom()
        self.depth -= 1
        return node

    def enclosed(self, opening: Token, kind: str) -> Node:
        outer = self.closer, self.integrating
        self.closer = CLOSERS.get(opening.kind, opening.kind)
        self.integrating = False
        node = self.listing(kind, opening.at)
        if self.next.kind in ")]" and self.next.kind != self.closer and node.text == ",":
            node = node._replace(kind="interval", text=opening.kind + self.take().kind)
        elif not self.accept(self.closer):
            if self.next.kind == "stop" or self.next.kind in CLOSERS.values():
                raise self.error(f"this {opening.text} is never closed", opening.at)
            raise self.error(f"{self.next.text} was not expected here")
        self.closer, self.integrating = outer
        return node

    def atom(self) -> Node:
        token = self.take()
        kind, text, at, _ = token
        match kind:
            case "number" if text == "1" and self.next.kind == "\\{":
                return Node("name", "indicator", (), at)
            case "⟨":
                inside, name = self.enclosed(token, "["), Node("name", "E", (), at)
                head = Node("_", "", (name, self.argument()), at) if self.accept("_") else name
                return Node("call", "", (head, inside), at)
            case "symbol" | "number" | "word" | "name" | "∞" | "∅" | "…" | "∂":
                return Node(kind, text, (), at)
            case "(" | "[" | "\\{":
                return self.enclosed(token, kind)
            case "{":
                if self.next.kind in ("optimum", "function") and self.ahead(1).kind == "}":
                    name, _ = self.take(), self.take()
                    return CONSTRUCTS[name.kind](self, name)
                return self.enclosed(token, "list")
            case "|" | "‖":
                return Node(kind, "", (self.enclosed(token, "list"),), at)
            case "accent":
                return _accented(self.argument(), text, at)
            case "¬":
                return Node("¬", "neg", (self.factor(),), at)
            case "\\binom":
                return Node("binomial", "", (self.argument(True), self.argument(True)), at)
            case "stop":
                raise self.error("the formula ends where a term should follow", at)
        if kind not in CONSTRUCTS:
            raise self.error(f"a term should stand before {text}", at)
        return CONSTRUCTS[kind](self, token)


def _with_reach(terms: list[Node]) -> list[Node]:
    """max_x f(x) + g(x) reaches as far as x does. Σ_x f(x) + g(x) does not, and says so."""
    found: list[Node] = []
    latest = -1  # where the latest maximum stands
    for term in terms:
        last = found[-1] if found else term
        if found and last.kind == "∑" and any(map(term.mentions, bound_names(last.args[0]))):
            found[-1] = Node("reach", "∑", (last,), last.at)
        if latest >= 0 and any(map(term.mentions, bound_names(found[latest].args[0]))):
            below, above, body = found[latest].args
            inside = [*(body.args if body.kind == "+" else [body]), *found[latest + 1 :], term]
            found[latest:] = [found[latest]._replace(args=(below, above, joined("+", "", inside)))]
        else:
            latest = len(found) if term.kind == "optimum" else latest
            found.append(term)
    return found


def _renamed(node: Node, name: str) -> Node:
    if node.kind == "symbol":
        return node._replace(text=name)
    return node._replace(args=(_renamed(node.args[0], name), *node.args[1:]))


def _accented(node: Node, accent: str, at: int) -> Node:
    if node.kind == "number" and node.text == "1" and accent == "bold":
        return Node("name", "indicator", (), at)
    if root(node).kind == "symbol" and (node.kind != "^" or accent != "bar"):
        name = root(node).text
        plain = name.rstrip("'^*")
        return _renamed(node, plain + accent + name[len(plain) :])._replace(at=at)
    if accent == "bar":
        return Node("¬", "", (node,), at)
    if accent in ("bold", "cal"):
        word = label(node) if node.kind == "row" else None
        return Node("word", word, (), at) if word else node
    return Node("accent", accent, (node,), at)
