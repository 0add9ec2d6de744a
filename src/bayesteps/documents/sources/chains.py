"""A display, cut into chains of relations. Only brackets and layout are looked at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bayesteps.documents.sources.macros import argument

MAX_LENGTH = 50_000  # characters in a display

_SIGNS = {
    "≔": r":=|:\s+=|≔|≜|\\(?:coloneqq|coloneq|triangleq|defeq|doteq|equiv|gets|leftarrow)",
    "=": r"=:|=|＝",
    "∝": r"∝|\\(?:var)?propto",
    "≈": r"≈|\\(?:approx|simeq|fallingdotseq)",
    "≤": r"≤|≦|<=|\\le(?:q|qq|qslant)?",
    "≥": r"≥|≧|>=|\\ge(?:q|qq|qslant)?",
    "≠": r"≠|\\neq?|\\not\s*=",
    "<": r"<|\\lt",
    ">": r">|\\gt",
    "~": r"∼|\\sim",
    "⊥": r"⊥|⫫|\\perp(?:\s|\\!|\\mspace\{[^{}]*\})*\\perp|\\(?:perp|indep|independent|Perp)",
    "∈": r"∈|\\(?:in|subset|subseteq|succ)",
}
_END = r"(?:(?<![A-Za-z])|(?![A-Za-z]))"
_RELATION = re.compile(rf"(?:{'|'.join(_SIGNS.values())}){_END}")
_TEXT = r"\\(?:text(?:rm|normal|it)?|mbox|mathrm)\s*\{"
_WIDE = r"\\hspace\*?\{(?:[1-9][\d.]*(?:em|cm|in)|0?\.\d+(?:cm|in)|\d\d+(?:mm|pt))\}"
_TOKEN = re.compile(
    rf"""(?P<over>\\(?:overset|stackrel|underset)\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}\s*
        (?:\{{\s*(?:{_RELATION.pattern})\s*\}}|=))
    |(?P<relation>\\mathrel\{{(?:{_SIGNS["⊥"]})\}}|{_RELATION.pattern})
    |(?P<arrow>[⇒⟹⇔⟺∴]|\\(?:[RL]ightarrow|Long(?:left)?rightarrow|Leftrightarrow|implies|iff
        |therefore){_END})
    |(?P<row>\\\\(?:\[[-\d.]+\w\w\])?|\\newline|\\cr{_END})
    |(?P<gap>&|\\q?quad{_END}|{_WIDE})
    |(?P<word>{_TEXT}[\s,]*(?:and|where|with|so|thus|hence|then)\s*\}})
    |(?P<clause>(?=\\forall|{_TEXT}[\s,]*(?:for|if|when|whenever)\b))\\[a-z]+
    |(?P<comma>[,;，、])
    |(?P<open>\\left{_END}\s*(?:\\[A-Za-z]+|\\?.)|\\begin\b|\\?\{{|[(\[（]|\\l(?:angle|brace){_END})
    |(?P<close>\\right{_END}\s*(?:\\[A-Za-z]+|\\?.)|\\end\b|\\?\}}|[)\]）]|\\r(?:angle|brace){_END})
    |\\[A-Za-z]+|\\.""",
    re.VERBOSE | re.DOTALL,
)
_ROWS = r"align|aligned|split|equation|gather|gathered|eqnarray|multline|multlined"
_LAYOUT = re.compile(
    rf"""\u200b|（[^（）]*\\text[^（）]*）|\(\\\#eq:[^()]*\)|(?<=[\d.]\d)\\l?dots(?=\s*\.?\s*\Z)|(?<![\d\\])(?<!\d\s)%[^\n]*|\A\{{(?:\d|[rclC]+)\}}|\\(?:nonumber|notag|displaystyle)\b
    |\\(?:begin|end)\{{(?:{_ROWS})\*?\}}(?:\[[tbc]\])?|\\(?:begin|end)\{{alignat\*?\}}(?:\{{\d\}})?
    |\{{\}}(?=\s*[&=])""",
    re.VERBOSE,
)
_ASIDE = re.compile(
    rf"(?!{_WIDE})"
    r"\\(?:(?:label|tag|(?:short)?intertext|[hv]space|[hv]?phantom)\*?|(boxed|lefteqn))\s*\{"
)
_TIGHT = re.compile(rf"&(?=\s*(?:{_RELATION.pattern}|\\overset|\\stackrel))|(?<=[=<>])\s*&")
_SPACE = r"(?:\s|\\[,;:!> ]|~|&)"
_LEADING = re.compile(rf"{_SPACE}*+")
# Spaces and punctuation, as they are met from the end backwards.
_TRAILING = re.compile(r"(?:[,;:!> ]\\(?!\\)|[\s~&,;，]|[.。．](?!thgir\\|\.))*+")
_REMARK = re.compile(
    rf"[(\[（]?\s*(?:{_TEXT}(?![^{{}}]*\}}\s*[(\[_])|\\(?:eq)?ref\b|\\because|\\parbox)|\([\d.]+\)$"
)
_JOINS = re.compile(r"[+*/×]|\\(?:times|cdot)\b")
_RANGE = re.compile(
    rf"\\forall|{_TEXT}[\s,]*(?:for|if|when)|\(?\s*(?:[-\d.]+\s*(?:<|\\leq?)\s*)?"
    r"\\?[A-Za-z]+(?:_\{?\w+\}?)?\s*(?:[<>]|\\(?:[lg]eq?|in|neq?)\b|=\s*\d\s*(?:,\s*\d\s*,|,?\s*(?:\\.?dots|\.\.)))"
    r"|\([^=]*>\s*0\s*\)"
)


class Side(NamedTuple):
    text: str
    start: int
    end: int


class Sign(NamedTuple):
    kind: str
    text: str
    at: int


@dataclass
class Chain:
    """Sides with a sign between each two. The first is empty if it goes on from another display."""

    sides: list[Side]
    signs: list[Sign]
    ranges: list[str] = field(default_factory=list)  # such as i = 1, …, n
    remarks: str = ""
    follows: bool = False  # whether an arrow leads to it


class _Piece(NamedTuple):
    after: str  # the kind of break before it
    start: int
    end: int
    signs: list[Sign]


def chains(formula: str) -> list[Chain]:
    r"""The chains in a formula.

    >>> [[side.text for side in c.sides] for c in chains(r"a &= b \\ &= c, \quad d = e")]
    [['a', 'b', 'c'], ['d', 'e']]
    """
    if len(formula) > MAX_LENGTH:
        return [_too_long(formula)]
    text = _without_layout(formula)
    found: list[tuple[Chain, _Piece]] = []
    waiting: list[str] = []  # ranges that stand before their statement
    ranging = False
    for piece in _with_subjects([*_pieces(text)]):
        words = _side(text, piece.start, piece.end)
        chain, last = found[-1] if found else (None, piece)
        leads = bool(piece.signs) and piece.signs[0].at == words.start
        ranges = waiting if chain is None or waiting else chain.ranges
        if ranging and piece.after == "comma" and not piece.signs:
            ranges[-1] += ", " + words.text
        elif words.text.startswith("\\forall") or (
            chain and last.signs and piece.after not in "row arrow" and _is_range(text, words)
        ):
            ranges.append(words.text)
            ranging = True
            continue
        elif chain and last.signs and not piece.signs and _is_remark(words, last, text):
            chain.remarks += " " + words.text
        elif chain and (leads or _goes_on(last, piece, words, text)):
            # What was set aside between two rows is no part of either side.
            text = text[: last.end] + _filler(text[last.end : piece.start]) + text[piece.start :]
            found[-1] = chain, last._replace(end=piece.end, signs=last.signs + piece.signs)
            ranging = False
        else:
            found.append((Chain([], [], waiting, follows=piece.after == "arrow"), piece))
            waiting, ranging = [], False
    for chain, piece in found:
        # The = of θ | x = 1 ~ Beta(a, b) is no link of a chain.
        chain.signs = [sign for sign in piece.signs if sign.kind in "~⊥"][:1] or piece.signs
        starts = [piece.start, *[sign.at + len(sign.text) for sign in chain.signs]]
        ends = [*[sign.at for sign in chain.signs], piece.end]
        chain.sides = [_side(text, *span) for span in zip(starts, ends, strict=True)]
    return [chain for chain, _ in found]


def _too_long(formula: str) -> Chain:
    """One step, which the reader will refuse."""
    sides = [Side(formula, 0, 1), Side(formula, 0, 80)]
    return Chain(sides, [Sign("=", "=", 0)])


def _blank(text: str) -> str:
    return " " * len(text)


def _filler(between: str) -> str:
    return between if between.strip() in (",", ";") else _blank(between)


def _without_layout(text: str) -> str:
    if re.match(r"\s*\\begin\{array\}", text) and (end := re.search(r"\\end\{array\}\s*\Z", text)):
        text = re.sub(r"\\begin\{array\}\{\w*\}", lambda m: _blank(m[0]), text, count=1)
        text = text[: end.start()]
    text = _LAYOUT.sub(lambda found: _blank(found[0]), text)
    while found := _ASIDE.search(text):
        content, end = argument(text, found.end() - 1)
        if end == found.end():  # it is never closed
            break
        kept = _blank(found[0]) + content if found[1] else ""
        text = text[: found.start()] + kept.ljust(end - found.start()) + text[end:]
    return _TIGHT.sub(lambda found: _blank(found[0]), text)


def _pieces(text: str) -> Iterator[_Piece]:
    """The stretches between breaks that stand outside all brackets."""
    opened: list[str] = []
    after, start, signs = "row", 0, []
    for token in [*_TOKEN.finditer(text), None]:
        kind = token.lastgroup if token else "end"
        if kind == "row" and not any(bracket in ("{", "\\begin") for bracket in opened):
            following = text[token.end() :].lstrip(" \n&") if token else ""
            opened = [] if _RELATION.match(following) else opened  # a bracket was left open
        if token and kind in ("open", "close"):
            opened[len(opened) - (kind == "close") :] = [token[0]] * (kind == "open")
        elif token and (opened or kind is None):
            continue
        elif token and kind in ("relation", "over"):
            signs.append(Sign(_kind(token[0]), token[0], token.start()))
        else:
            end = token.start() if token else len(text)
            if _side(text, start, end).text:
                yield _Piece(after, start, end, signs)
                after = str(kind)
            elif kind in ("arrow", "row") and after != "arrow" or after == "comma":
                after = str(kind)
            start, signs = (end if kind == "clause" or not token else token.end()), []


def _with_subjects(pieces: list[_Piece]) -> list[_Piece]:
    """The commas of x | y, z ~ … part no statements."""
    found: list[_Piece] = []
    for piece in pieces:
        listed = bool(piece.signs) and piece.signs[0].kind in "~⊥"
        while listed and piece.after == "comma" and found and not found[-1].signs:
            piece = found.pop()._replace(end=piece.end, signs=piece.signs)
        found.append(piece)
    return found


def _kind(sign: str) -> str:
    if re.search(r"def|Delta|triangle\b", sign):
        return "≔"
    last = [found[0] for found in _RELATION.finditer(sign)][-1]
    return next(kind for kind, spelling in _SIGNS.items() if re.fullmatch(spelling, last))


def _side(text: str, start: int, end: int) -> Side:
    leading = _LEADING.match(text, start, end)
    start = leading.end() if leading else start
    trailing = _TRAILING.match(text[start:end][::-1])
    end -= trailing.end() if trailing else 0
    return Side(" ".join(text[start:end].split()), start, end)


def _is_range(text: str, words: Side) -> bool:
    return bool(_RANGE.match(text, words.start))


def _is_open(piece: _Piece, text: str) -> bool:
    """Whether it ends in a sign, and so cannot be complete."""
    ending = re.compile(rf"(?:[-+*/]|\\times|\\cdot|{_RELATION.pattern})$")
    return bool(ending.search(_side(text, piece.start, piece.end).text[-12:]))


def _is_remark(words: Side, last: _Piece, text: str) -> bool:
    aside = "quad" in text[last.end : words.start] or "&&" in text[last.end : words.start]
    aside = aside and re.fullmatch(r"\([^()]*\)", words.text) and _RELATION.search(words.text)
    aside = aside or re.search(r"&\s*&&\s*$", text[last.end : words.start])  # a column of reasons
    return bool(aside or _REMARK.match(words.text)) and not _is_open(last, text)


def _goes_on(last: _Piece, piece: _Piece, words: Side, text: str) -> bool:
    if piece.after == "arrow" or piece.after == "word" and piece.signs and not last.signs:
        return False
    indented = re.search(r"(?:&|quad)\s*$", text[last.end : words.start])
    joins = _JOINS.match(words.text) or words.text[0] == "-" and indented
    return bool(not last.signs or not piece.signs or joins or _is_open(last, text))
