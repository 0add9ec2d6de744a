"""How wide a formula or a sentence will be set, in ems. The estimates err on the wide side."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S")
RELATIONS = {"=", "<", ">", ":=", r"\neq", r"\le", r"\ge", r"\approx", r"\in", r"\succ"}
RELATIONS |= {r"\propto", r"\implies", r"\perp", r"\sim"}

_SCRIPT = 0.82  # script fonts are smaller, but wider for their size
_WIDTHS = {
    **dict.fromkeys(RELATIONS, 1.34),
    **dict.fromkeys(["+", "-", r"\times", r"\cap", r"\cup"], 1.23),
    **dict.fromkeys("()[]|!'.ijlt", 0.39),
    **dict.fromkeys([r"\left", r"\right", r"\Bigl", r"\Bigr"], 0.42),
    **dict.fromkeys([r"\log", r"\exp", r"\det", r"\sin", r"\cos", r"\tan", r"\cdots"], 1.65),
    **dict.fromkeys([r"\dots", r"\ln", r"\Pr", r"\int", r"\sum", r"\prod", "&"], 1.5),
    **dict.fromkeys([r"\max", r"\min", r"\tanh", r"\implies", r"\qquad"], 2.5),
    **dict.fromkeys([r"\quad", r"\infty", r"\sqrt", "m", "w", "M", "W"], 1.0),
    **dict.fromkeys([r"\mid", r"\cdot", ":"], 0.84),
    **{",": 0.45, r"\,": 0.17, r"\;": 0.28, r"\arctan": 3.2},
}
_STACKS = (r"\frac", r"\binom", r"\underset")
_BRACES = (r"\underbrace", r"\overbrace")
_LIMITS = (*_BRACES, r"\sum", r"\prod", r"\max", r"\min")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_SILENT = re.compile(r"\\(math[a-z]+|boldsymbol|text|bar|hat|tilde|vec|dot|check|overline)")


def formula_width(source: str) -> float:
    return _row(iter(TOKEN.findall(source)))


def _row(tokens: Iterator[str]) -> float:
    widest = total = last = scripts = 0.0
    base = ""
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token == r"\\":
            widest, total = max(widest, total), 0.0
        elif token in "_^":  # a subscript and a superscript share their room, as limits do
            script = _SCRIPT * _atom(next(tokens), tokens) + 0.05
            script -= last if base in _LIMITS else 0
            total, scripts = total + max(0.0, script - scripts), max(script, scripts)
        else:
            base, last, scripts = token, _atom(token, tokens), 0.0
            total += last
    return max(widest, total)


def _atom(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _row(tokens)
    if token.startswith(r"\begin"):
        return _row(tokens) + 2.5
    if token in (*_BRACES, r"\boxed"):
        return _atom(next(tokens), tokens) + 0.7
    if token in _STACKS:
        padding = 1.5 if token == r"\binom" else 0.3
        return max(_atom(next(tokens), tokens) for _ in range(2)) + padding
    return _glyph(token)


@lru_cache(maxsize=1024)
def _glyph(token: str) -> float:
    if _SILENT.fullmatch(token):
        return 0.1
    if token in _WIDTHS:
        return _WIDTHS[token]
    return 0.85 if token.lstrip("\\")[:1].isupper() else 0.56 * columns(token[-1])


def columns(words: str) -> int:
    """The width in a terminal, where accents take no room and Chinese characters take two."""
    if words.isascii():
        return len(words)
    return len(words) + sum(
        -1 if unicodedata.combining(c) else unicodedata.east_asian_width(c) in "WF"
        for c in _NOT_ASCII.findall(words)
    )


def prose_width(words: str) -> float:
    return 0.5 * columns(words)
