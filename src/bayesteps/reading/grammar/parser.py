"""Tokens to syntax, by precedence. Where print is ambiguous, it refuses or says what it chose."""

from collections.abc import Callable
from itertools import accumulate

from bayesteps.reading.grammar.conventions import (
    accented,
    renamed,
    version,
    with_binomials,
    with_reach,
)
from bayesteps.reading.grammar.cursor import CLOSERS, OPERATORS, RELATIONS, STARTS, Cursor
from bayesteps.reading.grammar.syntax import BRACKETS, Node, joined, root
from bayesteps.reading.grammar.tokens import Token

# How to read on from a token such as ∑. `operators` fills this in.
CONSTRUCTS: "dict[str, Callable[[Parser, Token], Node]]" = {}

_SEPARATORS = {**{sign: sign for sign in ",;:|‖⊥~≔⇒⇔"}, "∣": "|", "\\over": "/", "\\choose": "C"}
# Above a sign, these change what it says: equal in distribution, up to a constant, to be solved.
_QUALIFIERS = ("d", "D", "calD", "calL", "c", "+", "+c", "+C", "!", "set", "a", "a.s.", "approx")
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
        return Node("opaque", self.unmodelled, (), 0) if self.unmodelled else node

    def listing(self, kind: str, at: int) -> Node:
        items, signs = [self.item()], ""
        while (sign := self.separator()) is not None:
            signs += sign
            items.append(self.item())
        if signs in ("/", "C"):
            items, signs = [Node("/" if signs == "/" else "binomial", "", (*items,), at)], ""
        return items[0] if kind == "list" and not signs else Node(kind, signs, (*items,), at)

    def separator(self) -> str | None:
        if self.next.kind == "∀":
            return ";"
        if self.next.kind == "\\not" and self.ahead(1).kind == "⊥" and self.ahead(2).kind != "_":
            self.take()
            self.take()
            return "N"
        if self.next.kind == "\\\\" and self.closer == "}":  # under \substack
            self.take()
            return ","
        if self.next.kind not in _SEPARATORS or self.next.kind == self.closer:
            return None
        sign = _SEPARATORS[self.take().kind]
        if sign == ":":
            self.accept("\\\\")
        if sign in "~⊥" and self.next.kind in "_^":
            self.take()
            return "Q" if self.argument().is_symbol("q") else sign
        return sign

    def annotation(self) -> None:
        """Replace \\overset{note}{sign} by the sign."""
        arrow = self.take()
        note = self.skip_group().strip("{}")
        if arrow.kind == "\\xrightarrow":
            self.position -= 1
            self.next = arrow._replace(kind="comparison", text="→")
        elif self.next.kind == "{" and self.ahead(2).kind == "}":
            self.tokens[self.position + 2] = self.ahead(1)
            self.position += 2
            self.next = self.tokens[self.position]
        if self.next.kind == "=" and note.rstrip(".") in ("def", "Delta", "△"):
            self.next = self.next._replace(kind="≔")
        elif note in _QUALIFIERS:
            self.beyond(f"a relation marked {note} is not modelled")

    def at_annotation(self) -> bool:
        if self.next.kind != "\\underset":
            return self.next.kind in ("\\overset", "\\xrightarrow")
        place = self.position, self.next
        self.take()
        self.skip_group()
        sign, (self.position, self.next) = self.ahead(self.next.kind == "{").kind, place
        return sign in RELATIONS or sign == "~"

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
            if self.at_annotation():
                self.annotation()
            if self.next.kind == "\\not" and self.ahead(1).kind not in ("⊥", "stop"):
                self.take()
                negated = {"=": "≠", "∈": "∉"}.get(self.next.kind, "comparison")
                self.next = self.next._replace(kind=negated)
            if self.next.kind not in RELATIONS:
                return joined("relation", signs, sides)
            if (sign := self.take()).kind == "comparison":
                self.beyond(f"this relation with {sign.text} is not modelled")
            signs += sign.kind[0]
            if sign.kind == "∝" and self.accept("_"):
                sides.append(Node("varying", "", (self.argument(), operand()), sign.at))
            else:
                sides.append(operand())

    def sum(self) -> Node:
        terms = [self.signed(self.product)]
        while self.next.kind in "+-":
            terms.append(self.signed(self.product))
        return joined("+", "", with_reach(terms))

    def signed(self, operand: Callable[[], Node]) -> Node:
        if self.next.kind not in "+-":
            return operand()
        sign = self.take()
        if self.closer == ")" and self.next.kind in "|∣,)" and "P" in self.text.upper():
            self.beyond("a sign as the name of an outcome is not modelled")
            return Node("…", sign.text, (), sign.at)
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
                if self.next.kind == self.closer == "}":  # the row a_{i·}
                    self.beyond("a dot in the place of an index is not modelled")
                    continue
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
                self.beyond("a factor after / may be above or below the line; use \\frac")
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
        return with_binomials(factors) if len(factors) > 1 else factors

    def starts_factor(self) -> bool:
        kind = self.next.kind
        if kind in STARTS:
            if kind == "\\underset" and self.at_annotation():
                return False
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
        if root(node).kind in ("symbol", "name", "word") and self.at_brackets():
            node = self.scripted(Node("call", "", (node, self.atom()), node.at))
        elif node.text == "E" and self.next.kind == "symbol" and self.next.text in "XYZ":
            inside = Node("[", "", (self.factor(),), node.at)  # E X²
            node = Node("call", "", (node._replace(kind="name"), inside), node.at)
            if self.starts_factor() and self.next.text != "E":
                self.beyond("write brackets after E, to say how far it reaches")
        if self.next.kind == "|" != self.closer and self.ahead(1).kind == "_":
            self.take()
            self.take()
            node = Node("at", "", (node, self.argument()), node.at)
        self.depth = depth
        return node

    def at_brackets(self) -> bool:
        """Whether arguments may follow. Braces around them, as in p{(x)}, are only layout."""
        if self.next.kind == "{" and self.ahead(1).kind in "([":
            kinds = [token.kind for token in self.tokens[self.position + 1 :]]
            depths = accumulate((kind in CLOSERS) - (kind in CLOSERS.values()) for kind in kinds)
            return next((kinds[at + 1] for at, d in enumerate(depths) if not d), "") == "}"
        return self.next.kind in BRACKETS and (self.next.kind, self.ahead(1).kind) != (
            "\\{",
            "begin",
        )

    def scripted(self, node: Node) -> Node:
        """Scripts, primes and factorials. A prime or a star joins the name of its symbol."""
        while self.next.kind in "_^'!%":
            self.descend()
            sign = self.take()
            script = self.script() if sign.kind in "_^" else Node("mark", sign.kind, (), sign.at)
            if sign.kind in "!%":
                node = Node(sign.kind, "", (node,), node.at)
            elif sign.kind != "_" and root(node).kind == "symbol" and (mark := version(script)):
                node = renamed(node, root(node).text + mark)
            elif script.text == "*" and root(node).kind == "symbol":
                node = renamed(node, root(node).text + "^*")
            elif sign.kind == "^" and script.is_symbol("Tbold"):
                node = Node("^", "", (node, Node("mark", "⊤", (), script.at)), node.at)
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
        if first.kind in "+-" and (after.kind == "}" or not braced and after.kind not in STARTS):
            return Node("mark", self.skip_group().strip("{}"), (), first.at)
        if first.text in ("max", "min") and (not braced or after.kind == "}"):
            return Node("word", self.skip_group().strip("{}"), (), first.at)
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
            case "\\{" if self.next.kind == "begin":
                return CONSTRUCTS["begin"](self, self.take()._replace(text="\\{"))
            case "(" | "[" | "\\{" if self.next.kind == CLOSERS[kind]:
                self.beyond("empty brackets are not modelled")
                return Node("…", self.take().text, (), at)
            case "⌊" | "⌈" | "⟦":
                self.beyond(f"{kind} {CLOSERS[kind]} is not modelled")
                return self.enclosed(token, "list")
            case "·" if self.next.kind in ",;|∣)]}":
                self.beyond("a dot in the place of an argument is not modelled")
                return Node("…", text, (), at)
            case "operation":
                self.beyond(f"{text} is not modelled")
                return Node("…", text, (), at)
            case "\\substack":
                return self.argument()
            case "⟨":
                inside, name = self.enclosed(token, "["), Node("name", "E", (), at)
                head = Node("_", "", (name, self.argument()), at) if self.accept("_") else name
                return Node("call", "", (head, inside), at)
            case "symbol" | "number" | "word" | "name" | "∞" | "∅" | "…" | "∂":
                return Node(kind, text, (), at)
            case "(" | "[" | "\\{":
                return self.enclosed(token, kind)
            case "{":
                if (
                    self.next.kind in ("optimum", "function", "limit", "∇")
                    and self.ahead(1).kind == "}"
                ):
                    name, _ = self.take(), self.take()
                    return CONSTRUCTS[name.kind](self, name)
                return self.enclosed(token, "list")
            case "|" | "‖":
                return Node(kind, "", (self.enclosed(token, "list"),), at)
            case "accent":
                if self.ahead(self.next.kind == "{").kind == "∇":
                    self.beyond("an estimate of a gradient is not modelled")
                return accented(self.argument(), text, at)
            case "¬" | "~" if kind == "¬" or self.closer == ")":
                return Node("¬", "neg", (self.factor(),), at)
            case "\\binom":
                return Node("binomial", "", (self.argument(True), self.argument(True)), at)
            case "stop":
                raise self.error("the formula ends where a term should follow", at)
        if kind not in CONSTRUCTS:
            raise self.error(f"a term should stand before {text}", at)
        return CONSTRUCTS[kind](self, token)
