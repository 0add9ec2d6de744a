"""Breaking a printed formula into rows: at relations first, then at sums, then at products."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from bayesteps.export.fitting.measure import RELATIONS, columns, formula_width

_CLAUSE, _RELATION, _SUM, _PRODUCT, _NEVER = range(5)
_TOO_WIDE = 1.2  # times the width asked for, before a gentle break goes inside a bracket
_RELATIONS = RELATIONS | set("≠≤≥≈∈≻∝⟹⊥~‖")
_RELATIONS |= {r"\not\perp", "⊥\u0338", r"\,\|\,", r"\text{ and }", "and"}
_SIGNS = ("+", "-", r"\cup", "∪", r"\big/")
_TIMES = (r"\cdot", r"\times", r"\cap", "·", "×", "∩", "/")
_WANTS_OPERAND = re.compile(
    r"-?(\\(sum|prod|int|underset|max|min|log|ln|det|sin|cos|tanh?|arctan|neg|forall|mid|cdots"
    r"|quad|;)(?![a-z])|\\frac\{(\\partial|d|\\mathrm\{d\})\}|[∑∏∫∂|⋯]|arg|d/d"
    r"|(max|min)_|(log|ln|det|sin|cos|tanh?|for|all)$)"
)
_STAYS = re.compile(r"d(?!et)\S|\\mathrm\{d\}|\\mid|\\cdots|[|⋯]")  # differentials, mostly
_PIECE = re.compile(
    r"(?P<open>\\left(?:\\[A-Za-z]+|\\?.)|\\begin\{\w+\}|\\l[vV]ert|\\?\{|[(\[])"
    r"|(?P<close>\\right(?:\\[A-Za-z]+|\\?.)|\\end\{\w+\}|\\r[vV]ert|\\?\}|[)\]])"
    r"|\\Big[lr].|\\[A-Za-z]+|\\.|."
)


def _outside(source: str) -> Iterator[re.Match[str]]:
    """The pieces that no bracket or brace encloses, and those outermost brackets."""
    depth = 0
    for piece in _PIECE.finditer(source):
        depth -= piece.lastgroup == "close"
        if depth == 0:
            yield piece
        depth += piece.lastgroup == "open"


def _words(source: str) -> list[str]:
    gaps = [piece.start() for piece in _outside(source) if piece[0] == " "]
    words = [source[start + 1 : end] for start, end in pairwise([-1, *gaps, len(source)])]
    return [word for word in words if word]


def _rank(words: list[str], position: int) -> int:
    """How good a place it is to break before that word."""
    word, before = words[position], words[position - 1]
    if re.search(r"(?<!\\)[,;]$", before):
        return _CLAUSE if word in (r"\quad", r"\;") else _SUM
    if word.partition("_")[0] in _RELATIONS:
        return _RELATION
    if word in _SIGNS or word in _TIMES:
        return _SUM if word in _SIGNS else _PRODUCT
    factor = words[position + 1] if word == r"\," and words[position + 1 :] else word
    waiting = before in (*_SIGNS, *_TIMES, r"\,") or before.partition("_")[0] in _RELATIONS
    return _NEVER if waiting or _wants_operand(before) or _STAYS.match(factor) else _PRODUCT


def _wants_operand(word: str) -> bool:
    """Whether the word ends in an operator, after any brackets that it opens."""
    return bool(_WANTS_OPERAND.match(re.sub(r"^.*(\\Bigl.|[(\[](?=[^)\]]*$))", "", word)))


def _opened(word: str, before: str, after: str, width: float, is_latex: bool) -> list[str]:
    """An unbreakable word as several that mean the same, by opening a fraction or a bracket."""
    if bracket := re.match(r".*\\Bigl.(?=-?\\frac)", word):
        first, *others = _opened(word[bracket.end() :], "", after, width, is_latex)
        return [bracket[0] + first, *others]
    groups = _groups(word)
    rest = word[groups[1][1].end() :] if groups[1:] else ""
    if word.lstrip("-").startswith(r"\frac") and re.match(r"$|[,;]|\\Bigr", rest):
        sign = "-" * word.startswith("-")
        above, below = (word[left.end() : right.start()] for left, right in groups[:2])
        # log (1/b) × a is not log(a/b), nor is a / b × c plainly (a/b) c.
        fenced = before in ("/", r"\big/") or _wants_operand(before)
        if formula_width(below) + 2 < width and above != "1":  # or it would be opened for ever
            first, joint, last = rf"\frac{{1}}{{{below}}}", r"\times", above
        else:
            first, joint, last = rf"\left[{above}\right]", r"\big/", below
            fenced |= not rest and after not in ("", *_SIGNS, *_RELATIONS)
        opener, closer = (r"\Bigl(", r"\Bigr)") if fenced else ("", "")
        return [sign + opener + first, joint, rf"\left[{last}\right]{closer}{rest}"]
    return _unbracketed(word, is_latex)


def _groups(word: str) -> list[tuple[re.Match[str], re.Match[str]]]:
    marks = [piece for piece in _outside(word) if piece.lastgroup]
    return list(zip(marks[::2], marks[1::2], strict=False))


def _unbracketed(word: str, is_latex: bool, gently: bool = False) -> list[str]:
    """The words inside a word's main bracket. Opened `gently`, a small bracket stays small."""
    for left, right in _groups(word):
        shape, inside = left[0].removeprefix(r"\left"), word[left.end() : right.start()]
        if shape in ("(", "[") and 2 * len(inside) > len(word) - 20 and (inner := _words(inside)):
            # Unlike \left and \right, these need not be on one row.
            big = is_latex and not (gently and shape == left[0])
            opener, closer = (r"\Bigl", r"\Bigr") if big else ("", "")
            inner[0] = word[: left.start()] + opener + shape + inner[0]
            inner[-1] += closer + right[0][-1] + word[right.end() :]
            return inner if (is_latex and not gently) or inner[1:] else [word]
    return [word]


def broken(source: str, width: float, is_latex: bool = True, gently: bool = False) -> list[str]:
    r"""Rows no wider than `width`, in ems or in columns, wherever the formula allows.

    A row that goes on with a product starts with ×. Breaking `gently` adds no sign or fraction,
    and gives pieces that a browser or a paragraph may keep on one row.

    >>> broken("a b + c d e", 5, is_latex=False)
    ['a b', '+ c d', '× e']
    """
    measure = formula_width if is_latex else columns
    if measure(source) <= width:
        return [source]
    times = "" if gently else r"\times" if is_latex else "×"
    words: list[str] = []
    waiting = _words(source)[::-1]
    while waiting:
        word = waiting.pop()
        parts = [word]
        if gently and measure(word) > _TOO_WIDE * width:
            parts = _unbracketed(word, is_latex, gently)
        elif not gently and measure(word) > width - 2:
            parts = _opened(word, "".join(words[-1:]), "".join(waiting[-1:]), width, is_latex)
        if parts == [word]:
            words.append(word)
        else:
            waiting += parts[::-1]
    ranks = [_NEVER, *(_rank(words, position) for position in range(1, len(words)))]

    # Widths add, with a column between words in text, so each word is measured once.
    space = 0 if is_latex else 1
    reach = [0, *accumulate(measure(word) + space for word in words)]
    rows, start = [], 0
    while start < len(words):
        first = words[start]
        if times and ranks[start] == _PRODUCT and first not in _TIMES:
            first = times if first == r"\," else f"{times} {first}"
        room = width - measure(first) + reach[start + 1]
        fitting: list[int] = []
        for end in range(start + 1, len(words) + 1):
            if end == len(words) or ranks[end] != _NEVER:
                if fitting and reach[end] > room:
                    break
                fitting.append(end)
        end = fitting[-1]
        if end < len(words):
            end = min(fitting, key=lambda place: (ranks[place], -place))
        rows.append(" ".join([first, *words[start + 1 : end]]))
        start = end
    return rows
