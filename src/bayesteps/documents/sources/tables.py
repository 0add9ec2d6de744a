"""Markdown tables of probabilities."""

import re
from collections.abc import Iterator
from fractions import Fraction

_CELL = re.compile(r"((?:\$\$?[^$]*\$\$?|\\\||[^|])*)(?:\||$)")
_NUMBER = re.compile(r"[01](?:\.\d+)?|\.\d+|\d+/\d+|\\frac\{\d+\}\{\d+\}")
_EVENT = re.compile(r"(?:\\(?:bar|overline|neg)\s*)?\{?[A-Z]\}?(?:\^c)?|\\?\w+\s*=\s*\w+")
_PROBABILITY = re.compile(r"(?:[pP]|\\Pr)\s*\((.*)\)")


def entries(table: str) -> Iterator[tuple[str, str]]:
    r"""Each probability in a table, with its number.

    A heading names the probability. The variables in it are set by the other heading of the cell,
    or by the columns that are named after them.

    >>> [*entries("| $A$ | $P(A)$ |\n|---|---|\n| 1 | 0.3 |")]
    [('P(A = 1)', '0.3')]
    """
    header, *rows = [
        _cells(line) for line in table.split("\n") if not re.fullmatch(r"[-|: ]*", line)
    ] or [[]]
    yield from _joint(header, rows)
    for row in rows:
        columns = [f"{name} = {_value(cell)}" for name, cell in zip(header, row, strict=False)]
        for top, cell in zip(header, row, strict=False):
            if not _NUMBER.fullmatch(cell):
                continue
            if _PROBABILITY.fullmatch(top):
                yield from _settled(top, [row[0], *columns], cell)
            elif _PROBABILITY.fullmatch(row[0]):
                yield from _settled(row[0], [top, f"{header[0]} = {_value(top)}"], cell)


def _joint(header: list[str], rows: list[list[str]]) -> list[tuple[str, str]]:
    """The cells of a table with an event on each row and column, if they add up to one."""
    cells = [
        (f"P({row[0]}, {top})", cell)
        for row in rows
        for top, cell in zip(header[1:], row[1:], strict=False)
        if _EVENT.fullmatch(top) and _EVENT.fullmatch(row[0]) and re.fullmatch(r"0\.\d+|0", cell)
    ]
    return cells if sum(Fraction(cell) for _, cell in cells) == 1 else []


def _cells(line: str) -> list[str]:
    cells = _CELL.findall(line.strip().removeprefix("|"))[:-1]
    return [cell.replace("$", "").replace("\\|", "|").strip(" *") for cell in cells]


def _value(cell: str) -> str:
    return f"\\text{{{cell}}}" if cell.isalpha() and len(cell) > 1 else cell


def _settled(probability: str, settings: list[str], number: str) -> Iterator[tuple[str, str]]:
    """The probability with each bare variable at its value, if all have one."""
    name, _, inside = probability[:-1].partition("(")
    values = {setting.partition("=")[0].strip(): setting for setting in settings if "=" in setting}
    parts = re.split(r"\s*(,|\||\\mid\b|\\vert\b)\s*", inside.strip())
    parts[::2] = [values.get(part, part) for part in parts[::2]]
    if all("=" in part for part in parts[::2]):
        yield f"{name}({' '.join(parts)})", number
