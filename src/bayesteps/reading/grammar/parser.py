"""Tokens to syntax, by precedence. Where print is ambiguous, it refuses or says what it chose."""

from collections.abc import Callable

from bayesteps.reading.grammar.conventions import (
    accented,
    evaluated,
    renamed,
    version,
    with_binomials,
    with_dots_apart,
    with_events,
    with_limits,
    with_means,
    with_reach,
    with_runs_apart,
)
from bayesteps.reading.grammar.cursor import CLOSERS, OPERATORS, RELATIONS, STARTS, Cursor
from bayesteps.reading.grammar.syntax import NOTHING, Node, joined, root
from bayesteps.reading.grammar.tokens import Token

# How to read on from a token such as ∑. `operators` fills this in.
CONSTRUCTS: "dict[str, Callable[[Parser, Token], Node]]" = {}

_SEPARATORS = {**{sign: sign for sign in ",;:|‖⊥~≔⇒⇔"}, "∣": "|", "\\over": "/", "\\choose": "C"}
_PRODUCTS = {"*": "cdot", "·": "cdot", "×": "times"}
_LEAVES = frozenset(["symbol", "number", "word", "name", *"∞∅…∂"])
_ENDS = frozenset(["stop", *",;)]}∣"])  # after which an item cannot go on
_SCRIPTS = frozenset("_^'!%")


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
        while self.next.kind != self.closer and (sign := self.separator()) is not None:
            signs += sign
            items.append(self.item())
        if len(items) > 4:
            items, signs = with_runs_apart(items, signs)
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
        if self.next.kind not in _SEPARATORS:
            return None
        sign = _SEPARATORS[self.take().kind]
        if sign == ":":
            self.accept("\\\\")
        if sign in "~⊥" and self.next.kind in "_^":
            self.take()
            return "Q" if self.argument().is_symbol("q") else sign
        return sign

    def item(self) -> Node:
        if self.next.kind in _LEAVES and self.tokens[self.position + 1].kind in _ENDS:
            return self.atom()
        if self.next.kind == "∀":
            return Node("∀", "", (self.take() and self.item_below(),), self.next.at)
        node = self.item_below()
        if self.next.kind == "kind":
            return Node("kind", self.take().text, (node,), node.at)
        return node

    def item_below(self) -> Node:
        # In P(X = x ∩ Y = y) the relations bind first, and in A ∩ B = ∅ the sets do.
        first = self.sum()
        if self.next.kind in _ENDS:
            return first
        if self.closer not in ("", "}"):
            return self.sets(
                self.relation(first, self.sum), lambda: self.relation(self.sum(), self.sum)
            )
        return self.relation(self.sets(first, self.sum), lambda: self.sets(self.sum(), self.sum))

    def sets(self, node: Node, operand: Callable[[], Node]) -> Node:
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

    def relation(self, first: Node, operand: Callable[[], Node]) -> Node:
        sides, signs = [first], ""
        while True:
            if self.at_annotation():
                self.annotation()
            if self.next.kind == "\\not" and self.ahead(1).kind not in ("⊥", "stop"):
                self.take()
                negated = {"=": "≠", "∈": "∉"}.get(self.next.kind, "comparison")
                self.next = self.next.but(negated)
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
        first = self.signed(self.product) if self.next.kind in "+-" else self.product()
        if self.next.kind not in "+-":
            return first
        terms = [first]
        while self.next.kind in "+-":
            terms.append(self.signed(self.product))
            last = terms[-1].args[0] if terms[-1].kind == "-" else terms[-1]
            if last.kind == "at" and not last.text and terms[-2].kind not in "∫at":
                self.beyond("put brackets around what is evaluated")
        return joined("+", "", with_reach(with_dots_apart(terms)))

    def signed(self, operand: Callable[[], Node]) -> Node:
        if self.next.kind not in "+-":
            return operand()
        opens = self.tokens[self.position - 1].kind in "(,|∣" and self.closer == ")"
        sign = self.take()
        if self.closer == ")" and self.next.kind in "|∣,)" and "P" in self.text.upper():
            self.beyond("a sign as the name of an outcome is not modelled")
            return Node("…", sign.text, (), sign.at)
        self.descend()
        node = self.signed(operand)
        self.depth -= 1
        outcome = opens and node.kind == "symbol" and self.next.kind in ",|∣)"  # P(+x)
        return Node(sign.kind, "", (node,), sign.at) if sign.kind == "-" or outcome else node

    def product(self, in_operator: bool = False) -> Node:
        runs, style, depth = [self.row()], "", self.depth
        while True:
            if self.next.kind in _PRODUCTS:
                style = _PRODUCTS[self.take().kind]
                if self.next.kind == self.closer == "}":  # the row a_{i·}
                    self.beyond("a dot in the place of an index is not modelled")
                    continue
                runs.append(self.signed(self.row))
            elif self.next.kind == "/" and not (in_operator and self.ahead(1).kind in "∑∏∫"):
                self.descend()
                runs = [self.quotient(joined("row", style, runs))]
            else:
                self.depth = depth
                return evaluated(runs, style) if runs[1:] else runs[0]

    def quotient(self, above: Node) -> Node:
        """a/bc is a/(bc), and a/b log c is (a/b) log c. No convention settles a/b c or 1/2x."""
        at = self.take().at
        below = [self.signed(self.factor)]
        while self.starts_factor() and self.next.kind not in OPERATORS:
            if self.next.spaced or above.kind == below[0].kind == "number":
                self.beyond("a factor after / may be above or below the line; use \\frac")
            below.append(self.factor())
        if len(below) == 2 and below[0].text in "d∂":
            self.beyond("write a derivative as \\frac{dy}{dx}")
        divisor = joined("row", "", below)
        if len(below) > 1 or divisor.kind == "call":
            divisor = Node("reach", "/", (divisor,), at)
        rest = self.factors(self.factor()) if self.starts_factor() else []
        return joined("row", "", [Node("/", "slash", (above, divisor), above.at), *rest])

    def row(self) -> Node:
        first = self.factor()
        return evaluated(self.factors(first), "") if self.starts_factor() else first

    def factors(self, first: Node) -> list[Node]:
        factors = [first]
        while self.starts_factor():
            if self.next.kind == factors[-1].kind == "number":
                raise self.error("a sign is missing between two numbers")
            factors.append(self.factor())
        return with_means(with_binomials(factors)) if len(factors) > 1 else factors

    def starts_factor(self) -> bool:
        kind = self.next.kind
        if kind in STARTS:
            if kind == "\\underset" and self.at_annotation():
                return False
            return not (self.integrating and self.at_differential())
        return kind in "|‖" and kind != self.closer and self.opens_pair()

    def factor(self) -> Node:
        depth, braced = self.depth, self.next.kind == "{"
        self.descend()
        node = self.atom()
        if self.next.kind in _SCRIPTS:
            node = with_limits(self.scripted(node))
        if self.next.kind in STARTS:
            node = self.applied(node)
        if self.next.kind == "|" != self.closer and self.ahead(1).kind in "_^":
            self.take()
            node = Node("at", "closed" * braced, (node, *self.limits()), node.at)
        self.depth = depth
        return node

    def applied(self, node: Node) -> Node:
        """What may be the name of a function, with its arguments."""
        if node.kind == "¬" and node.args[0].kind == "word" and self.next.kind == "(":
            node = node.args[0].but(text=node.args[0].text + "\u0304")  # a function with a bar
        name = root(node)
        if node.kind == "_" and name.kind == "∂" and root(node.args[1]).text not in "ijk":
            return Node("∂", "", (node.args[1], self.product()), node.at)
        if name.kind in ("symbol", "name", "word") and self.at_brackets():
            if name.text == "Ebold" and self.next.kind == "[":
                node = renamed(node, "E")
            brackets = self.atom()
            if name.text in ("P", "Pr", "Pbold"):
                brackets = with_events(brackets)
            return self.scripted(Node("call", "", (node, brackets), node.at))
        if name.text != "E" or not self.starts_factor():
            return node
        if name.kind == "name" or node is name and self.next.text in ("X", "Y", "Z"):  # E X²
            inside = Node("[", "", (self.factor(),), node.at)
            node = Node(
                "call", "", (node.but(kind="name") if node is name else node, inside), node.at
            )
            if self.starts_factor() and self.next.text != "E":
                self.beyond("write brackets after E, to say how far it reaches")
        return node

    def limits(self) -> tuple[Node, Node]:
        """What stands below and above an operator."""
        found = {"_": NOTHING, "^": NOTHING}
        while found.get(sign := self.next.kind) is NOTHING:
            self.take()
            found[sign] = self.signed(self.argument)
        return found["_"].args[0] if found["_"].kind == "∀" else found["_"], found["^"]

    def scripted(self, node: Node) -> Node:
        """Scripts, primes and factorials. A prime or a star joins the name of its symbol."""
        while self.next.kind in _SCRIPTS:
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
                node = node.but(below, node.args[1])
            else:
                node = Node("_" if sign.kind == "_" else "^", "", (node, script), node.at)
        return node

    def script(self) -> Node:
        if self.next.kind in ("symbol", "number"):
            return self.atom()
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
            self.next = self.next.but("number", digits[1:])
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
        if (
            self.next.kind in ")]"
            and opening.kind in "(["
            and self.next.kind != self.closer
            and node.text == ","
        ):
            node = node.but(kind="interval", text=opening.kind + self.take().kind)
        elif not self.accept(self.closer):
            if self.next.kind == "stop" or self.next.kind in CLOSERS.values():
                raise self.error(f"this {opening.text} is never closed", opening.at)
            raise self.error(f"{self.next.text} was not expected here")
        self.closer, self.integrating = outer
        return node

    def atom(self) -> Node:
        token = self.take()
        kind, text, at = token.kind, token.text, token.at
        if kind in _LEAVES:
            if text == "1" and self.next.kind == "\\{":
                return Node("name", "indicator", (), at)
            return Node(kind, text, (), at)
        match kind:
            case "\\{" if self.next.kind == "begin":
                return CONSTRUCTS["begin"](self, self.take().but("begin", "\\{"))
            case "(" | "[" | "\\{" if self.next.kind == CLOSERS[kind]:
                self.beyond("empty brackets are not modelled")
                return Node(kind, "", (Node("…", self.take().text, (), at),), at)
            case "⌊" | "⌈":
                name = "floor" if kind == "⌊" else "ceil"
                return Node("function", name, (self.enclosed(token, "list"),), at)
            case "⟦":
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
