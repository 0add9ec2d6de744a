"""A place in the tokens of one formula, and what lies ahead of it."""

from itertools import islice

from bayesteps.errors import LimitError, ReadError
from bayesteps.reading.grammar.syntax import BRACKETS
from bayesteps.reading.grammar.tokens import Token, tokenize

MAX_DEPTH = 40

CLOSERS = {"(": ")", "[": "]", "\\{": "\\}", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "⟦": "⟧"}
NESTING = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)
RELATIONS = frozenset([*"=≠<≤>≥≈∈∉≻∝≡⊂⊃→←", "comparison"])
OPERATORS = frozenset([*"∑∏∫∬∭⋃⋂∇", "optimum", "function", "limit", "\\underset"])
STARTS = OPERATORS | {*CLOSERS, *"√∞∅…∂¬", "symbol", "number", "word", "name", "accent"}
STARTS |= {"\\frac", "\\binom", "\\underbrace", "begin", "operation", "choices"}
# Above a sign, these change what it says: equal in distribution, up to a constant, to be solved.
_QUALIFIERS = ("d", "D", "calD", "calL", "c", "+", "+c", "+C", "!", "set", "a", "a.s.", "approx")


class Cursor:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.position = text, [*tokenize(text)], 0
        self.next = self.tokens[0]
        self.depth = 0
        self.unmodelled = ""

    def take(self) -> Token:
        token = self.next
        if token.kind != "stop":
            self.position += 1
            self.next = self.tokens[self.position]
        return token

    def accept(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self.take())

    def ahead(self, steps: int) -> Token:
        found = self.tokens[self.position + steps : self.position + steps + 1]
        return found[0] if found else self.tokens[-1]

    def skip_group(self) -> str:
        """Pass over a note in braces, or one token, and return its text."""
        start, depth = self.position, 0
        while (depth := depth + {"{": 1, "}": -1}.get(self.take().kind, 0)) > 0:
            if self.next.kind == "stop":
                raise self.error("a closing } is missing")
        return "".join(token.text for token in self.tokens[start : self.position])

    def error(self, cause: str, at: int | None = None) -> ReadError:
        return ReadError(cause, self.text, self.next.at if at is None else at)

    def beyond(self, cause: str) -> None:
        """Read on, but keep the formula opaque."""
        self.unmodelled = self.unmodelled or cause

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LimitError(f"a formula may be nested {MAX_DEPTH} deep")

    def next_term_needs(self, indices: list[str]) -> bool:
        """Whether the term after this sign has an index that only a sum before it can bind."""
        depth = 0
        for token in islice(self.tokens, self.position + 1, None):
            depth += NESTING.get(token.kind, 0)
            ends = token.kind in RELATIONS or token.kind in "+-,;"
            if depth < 0 or not depth and ends or token.kind in ("∑", "∏", "optimum"):
                break
            if token.kind == "symbol" and token.text in indices:
                first = next(at for at, one in enumerate(self.tokens) if one.sign == token.sign)
                return any(one.kind == "∑" for one in self.tokens[max(first - 5, 0) : first])
        return False

    def opens_pair(self) -> bool:
        """Whether the bar here, which follows an operand, opens |x| and does not mean "given"."""
        bars: list[int] = []
        depth, kind = 0, self.next.kind
        for position in range(self.position, len(self.tokens)):
            found = self.tokens[position].kind
            depth += NESTING.get(found, 0)
            if depth < 0 or len(bars) > 5:
                break
            if depth == 0 and found == kind:
                bars.append(position)
            elif depth == 0 and len(bars) == 1 and (found in RELATIONS or found in ",;∣~⊥"):
                return False
        if len(bars) < 2 or bars[1] == bars[0] + 1:
            return False
        return len(bars) % 2 == 0 or self.tokens[bars[1] + 1].kind not in STARTS

    def annotation(self) -> None:
        """Replace \\overset{note}{sign} by the sign."""
        arrow = self.take()
        note = self.skip_group().strip("{}")
        if arrow.kind == "\\xrightarrow":
            self.position -= 1
            self.next = arrow.but("comparison", "→")
        elif self.next.kind == "{" and self.ahead(2).kind == "}":
            self.tokens[self.position + 2] = self.ahead(1)
            self.position += 2
            self.next = self.tokens[self.position]
        if self.next.kind == "=" and note.rstrip(".") in ("def", "Delta", "△"):
            self.next = self.next.but("≔")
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

    def at_differential(self) -> bool:
        return self.next.sign == ("symbol", "d") and self.ahead(1).kind in ("symbol", "accent", "{")

    def at_brackets(self) -> bool:
        """Whether arguments may follow. Braces around them, as in p{(x)}, are only layout."""
        if self.next.kind == "{" and self.ahead(1).kind in "([":
            depth = 0
            for at in range(self.position + 1, len(self.tokens) - 1):
                depth += NESTING.get(self.tokens[at].kind, 0)
                if not depth:
                    return self.tokens[at + 1].kind == "}"
        return self.next.kind in BRACKETS and (
            self.next.kind == "(" or self.ahead(1).kind != "begin"
        )
