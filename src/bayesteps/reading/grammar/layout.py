"""Tokens without alignment, final punctuation and the reasons that stand beside a step."""

import re
from dataclasses import dataclass

_REASON = re.compile(r"[(\[]?(?:by|using) |[(\[].*\b(?:rule|theorem|definition|law)\b", re.I)
_PROVISO = re.compile(r"\b(?:if|when|for|where|assum|indep|i\.?i\.?d|markov|disjoint)", re.I)
_ENDS_OPERAND = {"symbol", "number", "word", "name", "kind", ")", "]", "}", "\\}", "|", "'", "!"}
_ENDS_OPERAND |= {"…", "∞", "∅", "%", "⊤", "*", "‖", "end"}
_CONTINUES = {*"=≠<>≤≥≈∈∝~≔≡⊥∣⇒⇔+*·×/,;.)]}&-", "quad", "stop"}
_UNCHANGED = {"symbol", "number", "accent", "function", "\\frac", *"_^{,+-∣∑"}
_DEPTHS = {"(": 1, "[": 1, "\\{": 1, ")": -1, "]": -1, "\\}": -1}


@dataclass(slots=True)  # never changed, and not frozen only because that is slow to build
class Token:
    kind: str  # "symbol", "number", "word", "name", "function", "accent", …, or the sign itself
    text: str
    at: int
    spaced: bool  # whether white space comes before it

    @property
    def sign(self) -> tuple[str, str]:
        return self.kind, self.text

    def but(self, kind: str, text: str = "") -> "Token":
        """Another token in this one's place."""
        return Token(kind, text or self.text, self.at, self.spaced)


def without_layout(tokens: list[Token]) -> tuple[Token, ...]:
    """A wide space or a new row may part two clauses."""
    kept: list[Token] = []
    unseen: list[int] = []  # where each \left. stood
    depth = matrices = 0
    stacked = False
    for token, following in zip(tokens, tokens[1:], strict=False):
        kind = token.kind
        if kind in _UNCHANGED:
            kept.append(token)
            continue
        last = kept[-1].kind if kept else "start"
        if kind in _DEPTHS:
            depth += _DEPTHS[kind]
        elif kind == "}":
            if last in ",.":
                kept.pop()
            elif last in "⊥‖|∣~=→" and _is_braced_sign(kept):
                del kept[-2]
                continue
        elif kind in ("begin", "end"):
            matrices += 1 if kind == "begin" else -1
        elif kind == "\\substack":
            stacked = True
        elif kind == "unseen":
            unseen.append(len(kept))
            continue
        elif kind == "|" and following.kind == "_" and unseen:
            kept.insert(unseen.pop(), token.but("{", "{"))
            kept.append(token.but("}", "}"))
        elif kind == "…" and following.kind in ("symbol", ".") and _lists_values(kept):
            comma = token.but(",", ",")
            kept += [comma, token, comma][last == "," :]
            continue
        elif kind == "&" and not matrices or kind == "." and last == ",":  # noqa: SIM114
            continue
        elif kind == "word" and not depth and _is_reason(token.text, last, following):
            continue
        elif kind == "and":
            token = token.but("∩" if depth or matrices else ";")
        elif kind == "quad" or kind == "\\\\" and not (matrices or stacked):
            if depth or matrices or following.kind in _CONTINUES:
                continue
            if last == ",":
                kept.pop()
            elif last not in _ENDS_OPERAND:
                continue
            token = token.but(";")
        elif kind == "optimum" and last == "arg":
            token = kept.pop().but("optimum", "arg" + token.text)
        elif kind in "=≔" and last == ":":
            token = kept.pop().but("≔", "≔")
        kept.append(token)
    while kept and kept[-1].kind in ",.;":
        kept.pop()
    return (*kept, tokens[-1])


def _lists_values(kept: list[Token]) -> bool:
    """Whether commas are missing beside the dots that follow, as in x_1, … x_n and i = 1 … n."""
    texts = "".join(token.text for token in kept[-3:])
    return bool(re.search(r",$|^[ijkmnst]=[01]$", texts))


def _is_reason(words: str, last: str, following: Token) -> bool:
    """Whether these words only give the reason for a step, and stand before or after it."""
    after = (last in _ENDS_OPERAND or last in ",;") and following.kind == "stop"
    before = last == "start" and words.startswith("(")
    return (before or after) and bool(_REASON.match(words)) and not _PROVISO.search(words)


def _is_braced_sign(kept: list[Token]) -> bool:
    """Whether the tokens end in the {⊥ of \\mathrel{\\perp}, which is no script."""
    *before, opening, _ = ["", "", *[token.kind for token in kept[-3:]]]
    return opening == "{" and before[-1:] not in (["_"], ["^"])
