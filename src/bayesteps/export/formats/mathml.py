"""A document as one MathML element: a table with a row for each display and each row of prose."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement

from bayesteps.export.document import Block, Display, Document, Figure, Heading, Prose, Table
from bayesteps.export.fitting.layout import Page
from bayesteps.export.formats.mathml_repair import element, prose, serialized
from bayesteps.export.lines import display_lines, with_asides
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Spans
from bayesteps.terms import Term

_WIDTH = 42  # ems
_XHTML = "http://www.w3.org/1999/xhtml"


def render(document: Document, options: Options) -> str:
    page = Page(_WIDTH, options)
    blocks: list[Block] = [Heading((document.title,))] if document.title else []
    blocks += with_asides(document.blocks, options)
    parts = [part for block in blocks for part in _block(block, page)]
    whole = parts[0] if len(parts) == 1 else _grid([[part] for part in parts], ["left"])
    return serialized(whole, display="block")


def _grid(rows: Iterable[Sequence[Element]], sides: Sequence[str]) -> Element:
    table = Element("mtable", displaystyle="true", columnalign=" ".join(sides))
    for cells in rows:
        row = SubElement(table, "mtr")
        for cell, side in zip(cells, sides, strict=False):
            # Chromium reads no columnalign, and aligns only by the prefixed value.
            style = f"text-align:{side};text-align:-webkit-{side};padding:.3em .1em"
            SubElement(row, "mtd", style=style).append(cell)
    return table


def _inline(content: Spans, page: Page, indent: str = "") -> Element:
    row = Element("mrow", displaystyle="false")
    row.extend([Element("mspace", width=indent)] if indent else [])
    row.extend(
        element(page.show(span)) if isinstance(span, Term) else prose(str(span)) for span in content
    )
    return row


def _block(block: Block, page: Page) -> Iterator[Element]:
    if isinstance(block, Heading | Prose):
        content = block.title if isinstance(block, Heading) else block.content
        yield from (_inline(row, page) for row in page.wrapped(content, page.width))
    elif isinstance(block, Figure):
        holder = Element("mtext")  # MathML has no image of its own that browsers show
        SubElement(holder, "img", xmlns=_XHTML, src=block.picture.address(), alt="")
        yield holder
        yield from _block(Prose(block.caption), page)
    elif isinstance(block, Table):
        yield from [_inline(block.caption, page)] if block.caption else []
        rows = [[_inline(cell, page, "1em") for cell in row] for row in (block.header, *block.rows)]
        yield _grid(rows, ["center"] * len(block.header))
    else:
        yield _display(block, page)


def _display(display: Display, page: Page) -> Element:
    layout = page.fit(display_lines(display, page.options), display.tag)
    rows: list[list[Element]] = []
    for row in layout.rows:
        cells = [element(side) if side else Element("mrow") for side in (row.left, row.right)]
        for part in page.wrapped(row.reason, layout.room):
            reason = _inline(part, page, "1.5em")
            rows.append([*cells, reason] if row.right or layout.beside else [cells[0], reason])
            cells = [Element("mrow"), Element("mrow")]
    if display.tag:
        rows[-1] += [Element("mrow")] * (3 - len(rows[-1]))
        rows[-1].append(_inline((f"({display.tag})",), page, "1.5em"))
    return _grid(rows, ["right", "left", "left", "right"])
