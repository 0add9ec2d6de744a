"""LaTeX: a fragment that needs only amsmath and amssymb, or a whole document."""

import re
from dataclasses import dataclass
from math import ceil

from bayesteps.export.document import Block, Display, Document, Figure, Heading, Prose, Table
from bayesteps.export.fitting.breaking import broken
from bayesteps.export.fitting.layout import Layout, Page, Row
from bayesteps.export.lines import display_lines, with_asides
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Span, Spans
from bayesteps.terms import Reference, Term
from bayesteps.terms.names import GREEK
from bayesteps.terms.printing import LATEX, escaped

# In ems. A fragment fits the standard classes, and a whole document sets its own margins.
_FRAGMENT_WIDTH, _DOCUMENT_WIDTH = 32, 42
_LINES_TOGETHER = 6  # a longer display may run on to the next page
_ROWS_TOGETHER = 16  # a longer table is cut into parts, which stand side by side

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper,textwidth=460pt,vmargin=25mm]{geometry}
\usepackage{amsmath,amssymb,graphicx}
%s
\usepackage[hidelinks]{hyperref}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{5em}
\renewcommand{\floatpagefraction}{0.9}
"""
_LATIN = r"""\usepackage[T1]{fontenc}
\usepackage{lmodern}"""
_CJK = r"""%% Compile with XeLaTeX.
\usepackage[no-math]{fontspec}
\IfFontExistsTF{Noto Serif CJK %(script)s}{}{\errmessage{Install the Noto Serif CJK fonts}}
\setmainfont{Noto Serif CJK %(script)s}
\XeTeXlinebreaklocale "%(locale)s"
\XeTeXlinebreakskip=0pt plus 1pt
\linespread{1.15}"""
_SCRIPTS = {"ja": "JP", "zh-Hans": "SC", "zh-Hant": "TC"}

# Signs that authors type in prose, and that pdflatex has no glyph for.
_MACROS = {
    **{letter: "\\" + name for name, letter in GREEK.items()},
    **{sign: macro for sign, macro in LATEX.signs.items() if not sign.isascii()},
    "∞": r"\infty", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial", "∩": r"\cap",
    "∪": r"\cup", "∣": r"\mid", "‖": r"\|", "−": "-", "⋯": r"\cdots", "√": r"\surd",
    "∀": r"\forall", "∅": r"\emptyset", "⊂": r"\subset", "⇒": r"\Rightarrow",
    "⇔": r"\Leftrightarrow", "ℝ": r"\mathbb{R}",
}  # fmt: skip
_SYMBOLS = {ord(sign): rf"\ensuremath{{{macro}}}" for sign, macro in _MACROS.items()}


def render(document: Document, options: Options, whole: bool = False) -> str:
    writer = _Writer(document, Page(_DOCUMENT_WIDTH if whole else _FRAGMENT_WIDTH, options))
    body, before = "", None
    blocks = list(with_asides(document.blocks, options))
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        # A display belongs to the sentence before it, and to any that goes on after it.
        joined = isinstance(block, Display) and isinstance(before, Prose | Display)
        joined |= (
            isinstance(before, Display)
            and isinstance(block, Prose)
            and (block.continues or str(block.content[0])[:1].islower())
        )
        source = writer.block(block)
        if isinstance(after, Prose) and after.continues:  # its conditions stay on its page
            source = f"{{\\postdisplaypenalty=10000\n{source}\n}}%"
        body += ("\n" if joined else "\n\n") + source
        before = block
    body, title = body.lstrip(), _words(document.title)
    if not whole:
        return rf"\section{{{title}}}" + "\n\n" + body if title else body
    front = rf"{{\centering\LARGE {title}\par\medskip}}" + "\n\n" if title else ""
    preamble = _PREAMBLE % _fonts(title + body, options.language)
    return f"{preamble}\n\\begin{{document}}\n{front}{body}\n\\end{{document}}\n"


def _fonts(source: str, language: str) -> str:
    if language == "en" and re.search("[\u0400-\u04ff\u2e80-\uffef]", source):
        language = "ja" if re.search("[\u3040-\u30ff]", source) else "zh-Hans"
    if language == "en":
        return _LATIN
    return _CJK % {"script": _SCRIPTS[language], "locale": language[:2]}


def _words(words: str) -> str:
    # TeX joins -- and ,, into other signs, and curls these quotes.
    source = re.sub(r"([-,'])(?=\1)", r"\1{}", escaped(words)).translate(_SYMBOLS)
    return source.replace("`", r"\textasciigrave{}")


@dataclass(frozen=True)
class _Writer:
    document: Document
    page: Page

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            command = "section" if self.page.width == _DOCUMENT_WIDTH else "subsection"
            return rf"\{command}*{{{self.inline(block.title)}}}"
        if isinstance(block, Prose):
            words = self.inline(block.content)
            formulas = (span for span in block.content if isinstance(span, Term))
            if any(self.page.span_width(formula) > self.page.width / 2 for formula in formulas):
                return rf"{{\raggedright {words}\par}}"  # too few spaces to justify
            return rf"\textbf{{{words}}}" if block.verdict else words
        if isinstance(block, Figure):
            share = min(block.picture.size[0] / 6.4, 1)  # of a line of 6.4 inches
            image = rf"\includegraphics[width={share:.2f}\linewidth]{{{block.name}.pdf}}"
            caption = rf"\parbox{{.9\linewidth}}{{\centering\small {self.inline(block.caption)}}}"
            return f"\\begin{{figure}}[!ht]\\centering\n{image}\n\n{caption}\n\\end{{figure}}"
        return self.table(block) if isinstance(block, Table) else self.display(block)

    def inline(self, content: Spans) -> str:
        return "".join(map(self.span, content))

    def span(self, span: Span) -> str:
        if isinstance(span, Term):
            rows = broken(self.page.show(span), self.page.width)
            pieces = [
                part for row in rows for part in broken(row, self.page.width / 2, gently=True)
            ]
            return "$" + r" \allowbreak ".join(pieces) + "$"
        if isinstance(span, Reference) and (label := self.document.label(span.tag)):
            return rf"\eqref{{{label}}}"
        return _words(str(span))

    def display(self, display: Display) -> str:
        layout = self.page.fit(display_lines(display, self.page.options), display.tag)
        tag = rf" \tag{{{_words(display.tag)}}}" if display.tag else ""
        if anchor := self.document.anchor(display):
            tag += rf"\label{{{anchor}}}"
        first, *rest = layout.rows
        if not rest and not first.reason:
            formula = f"{first.left} {first.right}".strip()
            return f"\\begin{{equation*}}\n  {formula}{tag}\n\\end{{equation*}}"
        rows = [self.row(row, layout) for row in layout.rows]
        rows[max(place for place, row in enumerate(layout.rows) if row.right)] += tag
        source = "\\begin{align*}\n  " + " \\\\\n  ".join(rows) + "\n\\end{align*}"
        return f"{{\\allowdisplaybreaks\n{source}}}%" if rows[_LINES_TOGETHER:] else source

    def row(self, row: Row, layout: Layout) -> str:
        formula = f"{row.left} &{row.right}".strip()
        if not row.reason:
            return formula
        words = self.inline(row.reason)
        if sum(map(self.page.span_width, row.reason)) <= layout.room:
            reason = rf"\text{{\small {words}}}"
        else:
            reason = rf"\parbox[t]{{{layout.room:.1f}em}}{{\raggedright\small {words}\strut}}"
        return f"{formula} && {reason}" if layout.beside else rf"&\qquad {reason}"

    def table(self, table: Table) -> str:
        kinds = ""
        for place, width in enumerate(self.page.column_widths(table, gap=1.3)):
            cells = [row[place] for row in (table.header, *table.rows)]
            fits = all(sum(map(self.page.span_width, cell)) <= width for cell in cells)
            kinds += "c" if fits else f"p{{{width:.1f}em}}"
        header, *rows = (
            # \relax keeps a leading [ or * from being read as part of the \\ before it.
            re.sub(r"^(?=[\[*])", r"\\relax ", " & ".join(map(self.inline, row))) + r" \\"
            for row in (table.header, *table.rows)
        )
        size = ceil(len(rows) / ceil(len(rows) / _ROWS_TOGETHER)) if rows else 1
        parts = [
            "\n".join(
                [rf"\begin{{tabular}}[t]{{{kinds}}}", r"\hline", header, r"\hline"]
                + [*rows[start : start + size], r"\hline", r"\end{tabular}"]
            )
            for start in range(0, len(rows) or 1, size)
        ]
        caption = self.inline(table.caption) + "\\par\\nopagebreak\n" if table.caption else ""
        opening = "\\nopagebreak{\\centering\\renewcommand{\\arraystretch}{1.3}\n"
        return opening + caption + "\\quad\n".join(parts) + "\\par}\\medskip"
