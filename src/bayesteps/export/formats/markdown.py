"""Markdown with dollar maths, in the subset that GitHub, Quarto, MyST and pandoc share."""

import re
from collections.abc import Iterable

from bayesteps.export.document import Block, Display, Document, Figure, Heading, Prose, Table
from bayesteps.export.fitting.layout import Page
from bayesteps.export.lines import display_lines, with_asides
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Spans
from bayesteps.terms import Term
from bayesteps.terms.printing import LATEX, printable

_WIDTH = 40  # ems


def render(document: Document, options: Options, embedded: bool = False) -> str:
    """A figure is a link to its file, or is `embedded`."""
    page = Page(_WIDTH, options)
    parts = ["# " + _inline((document.title,), page)] if document.title else []
    parts += [_block(block, page, embedded) for block in with_asides(document.blocks, options)]
    return "\n\n".join(parts)


def _inline(content: Spans, page: Page) -> str:
    source = ""
    for span in content:
        if isinstance(span, Term):
            # A table would end its cell at a plain bar.
            formula = page.show(span).replace(r"\|", r"\Vert ").replace("|", r"\vert ")
            source += f"${_portable(formula).strip()}$"
        else:
            words = re.sub(r"[\\`*_{}\[\]<>#|$&~^@]", r"\\\g<0>", printable(str(span)))
            # A digit straight after a dollar sign would keep it from closing the formula.
            source += (
                f"&#{ord(words[0])};{words[1:]}"
                if source[-1:] == "$" and words[:1].isdigit()
                else words
            )
    # Nor may a paragraph open as a list does.
    return re.sub(r"^(\(?\w{1,9}(?=[.)] )|(?=[-+=:%]))", r"\1\\", source.strip())


def _block(block: Block, page: Page, embedded: bool) -> str:
    if isinstance(block, Figure):
        address = block.picture.address("png") if embedded else f"{block.name}.svg"
        return f"![]({address})\n\n{_inline(block.caption, page)}"
    if isinstance(block, Heading):
        return "## " + _inline(block.title, page)
    if isinstance(block, Prose):
        words = _inline(block.content, page)
        return f"**{words}**" if block.verdict else words
    if isinstance(block, Table):
        header, *rows = (
            [_inline(cell, page) for cell in row] for row in (block.header, *block.rows)
        )
        lines = ["| " + " | ".join(row) + " |" for row in (header, [":-:"] * len(header), *rows)]
        caption = _inline(block.caption, page) + "\n\n" if block.caption else ""
        return caption + "\n".join(lines)
    return f"$$\n{_portable(_aligned(block, page))}\n$$"


def _portable(formula: str) -> str:
    """Without the commands that pandoc does not know, and that only TeX needs."""
    # Nothing follows a < at once, or a reader that knows no maths would find a tag in it.
    for escape, sign in {"less": r"<}\text{", "greater": ">", "bar": "∣"}.items():
        formula = formula.replace(rf"\text{escape}{{}}", sign)
    return re.sub(r"\\Big[lr]", r"\\Big", formula)


def _in_formula(content: Iterable[str | Term], page: Page) -> str:
    r"""Prose inside a formula. Its own formulas stand outside \text, where pandoc wants them."""
    return " ".join(
        f"{{{page.show(span)}}}" if isinstance(span, Term) else LATEX.word(str(span))
        for span in content
    )


def _aligned(display: Display, page: Page) -> str:
    r"""A display as one formula, without \tag or \parbox, which only TeX itself is sure to know."""
    layout = page.fit(display_lines(display, page.options), display.tag)
    tag = r" \qquad " + LATEX.word(f"({display.tag})") if display.tag else ""
    first, *rest = layout.rows
    if not rest and not first.reason:
        return f"{first.left} {first.right}".strip() + tag
    rows: list[str] = []
    for row in layout.rows:
        formula = f"{row.left} &{row.right}".strip()
        for part in page.wrapped(row.reason, layout.room):
            joint = " && " if layout.beside else r" \qquad "
            rows.append(formula + joint + _in_formula(part, page) if part else formula)
            formula = "&"
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + tag + "\n\\end{aligned}"
