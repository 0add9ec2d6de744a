"""Unicode text, for a terminal."""

from collections.abc import Iterator
from itertools import zip_longest

from bayesteps.export.document import Block, Display, Document, Figure, Heading, Prose, Table
from bayesteps.export.fitting.layout import Page
from bayesteps.export.fitting.measure import columns
from bayesteps.export.lines import display_lines, with_asides
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Spans
from bayesteps.terms import Term
from bayesteps.terms.printing import printable

# A run of text and its role: "", "heading", "reason", "rule", or a verdict.
Run = tuple[str, str]
_INDENT = "    "


def render(document: Document, options: Options, width: int = 100) -> str:
    return "".join(words for words, _ in runs(document, options, width))


def runs(document: Document, options: Options, width: int) -> list[Run]:
    """The text in runs, which a terminal may colour."""
    page = Page(max(width, 40) - len(_INDENT), options, is_latex=False)
    title = printable(document.title)
    blocks = [[[(title, "heading")], [("═" * columns(title), "rule")]]] if title else []
    blocks += [list(_block(block, page)) for block in with_asides(document.blocks, options)]
    lines = [line for block in blocks for line in [*block, []]][:-1]
    return [run for line in lines for run in [*line, ("\n", "")]][:-1]


def _inline(content: Spans, page: Page) -> str:
    return "".join(
        page.show(span) if isinstance(span, Term) else printable(str(span)) for span in content
    )


def _padded(words: str, width: int) -> str:
    return words + " " * (width - columns(words))


def _block(block: Block, page: Page) -> Iterator[list[Run]]:
    if isinstance(block, Heading):
        yield [(title := _inline(block.title, page), "heading")]
        yield [("─" * columns(title), "rule")]
    elif isinstance(block, Prose):
        for row in page.wrapped(block.content, page.width):
            yield [(_inline(row, page), block.verdict)]
    elif isinstance(block, Figure):
        for row in page.wrapped(block.caption, page.width):
            yield [(_INDENT + _inline(row, page), "reason")]
    elif isinstance(block, Table):
        yield from _table(block, page)
    else:
        yield from _display(block, page)


def _display(display: Display, page: Page) -> Iterator[list[Run]]:
    layout = page.fit(display_lines(display, page.options), display.tag)
    left = max(columns(row.left) + bool(row.left) for row in layout.rows)
    lines: list[tuple[str, str]] = []
    for row in layout.rows:
        formula = _INDENT + " " * (left - columns(row.left) - 1) + row.left + " " * bool(left)
        reasons = [_inline(part, page) for part in page.wrapped(row.reason, layout.room)]
        lines.append((formula + row.right, reasons[0]))
        lines += [(_INDENT + " " * left, reason) for reason in reasons[1:]]
    edge = max(columns(formula) for formula, _ in lines) if layout.beside else 0
    for position, (formula, reason) in enumerate(lines, 1):
        line = (
            [(_padded(formula, edge) + "   ", ""), (reason, "reason")]
            if reason
            else [(formula, "")]
        )
        tagged = display.tag and position == len(lines)
        yield [*line, (f"   ({printable(display.tag)})", "")] if tagged else line


def _table(table: Table, page: Page) -> Iterator[list[Run]]:
    widths = [int(width) for width in page.column_widths(table, gap=3)]
    if table.caption:
        yield [(_INDENT + _inline(table.caption, page), "reason")]
    for row in (table.header, *table.rows):
        for cells in zip_longest(*map(page.wrapped, row, widths), fillvalue=()):
            words = map(_padded, (_inline(cell, page) for cell in cells), widths)
            yield [(_INDENT + "   ".join(words).rstrip(), "")]
        if row is table.header:
            yield [(_INDENT + "─" * (sum(widths) + 3 * (len(widths) - 1)), "rule")]
