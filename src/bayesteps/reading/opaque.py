"""A formula that is well formed, but whose meaning is not modelled, is kept as it was written."""

from bayesteps.errors import ReadError
from bayesteps.reading.grammar.keeping import kept
from bayesteps.reading.grammar.spellings import command_of
from bayesteps.reading.grammar.tokens import Token, tokenize
from bayesteps.terms import Opaque, Variable, Verbatim
from bayesteps.terms.printing import LATEX, TEXT, Notation

_SCRIPTS = ("_", "^", "'", "{")


class Unmodelled(ReadError):
    """Makes the formula opaque. It never leaves the reader."""


def opaque(text: str, cause: str) -> Opaque:
    latex, plain, names = _respelled(text)
    return Opaque(Verbatim(latex, plain, cause), *map(Variable, names))


@kept
def _respelled(text: str) -> tuple[str, str, tuple[str, ...]]:
    """It is printed from its tokens, so no command of the author's reaches an export unread."""
    tokens = _with_braced_scripts(tokenize(text)[:-1])
    names = dict.fromkeys(token.text for token in tokens if token.kind == "symbol")
    return _printed(tokens, LATEX), _printed(tokens, TEXT), (*names,)


def _with_braced_scripts(tokens: tuple[Token, ...]) -> list[Token]:
    """Browsers take x_\\bar{y}, and LaTeX does not."""
    found: list[Token] = []
    depth, waiting = 0, list[int]()
    for token in tokens:
        if token.kind == "accent" and found and found[-1].kind in "_^":
            found.append(Token("{", "{", token.at, False))
            waiting.append(depth)
        found.append(token)
        depth += (token.kind == "{") - (token.kind == "}")
        if token.kind != "accent" and waiting[-1:] == [depth]:
            found.append(Token("}", "}", token.at, False))
            waiting.pop()
    return found


def _printed(tokens: list[Token], notation: Notation) -> str:
    parts: list[str] = []
    for token in tokens:
        source, last = _spelling(token, notation), parts[-1] if parts else " "
        runs_on = source[0].isalpha() and last[-1].isalpha() and len(last.strip()) > 1
        parts.append(" " * (runs_on or token.spaced and token.kind not in _SCRIPTS) + source)
    return "".join(parts).strip()


def _spelling(token: Token, notation: Notation) -> str:
    match token.kind:
        case "symbol":
            return notation.name(token.text)
        case "word" | "kind":
            return notation.word(token.text)
        case "name" if token.text in ("reals", "integers", "naturals", "indicator"):
            return notation[token.text]
        case "name" | "function" | "optimum" | "arg" | "limit":
            return notation.operator(token.text)
        case "accent":
            return LATEX.signs.get(f"accent {token.text}", r"\ddot").removesuffix("{%s}")
        case "begin" | "end":
            return rf"\{token.kind}{{{token.text}}}"
        case "choices":
            return "{}"
        case ";" if token.text != ";":
            return notation["where"]
    sign = token.kind if token.text == "and" else token.text
    return command_of(sign) if notation.is_latex else sign
