"""A page that needs no network and no script. A step unfolds as a `details` element."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bayesteps.export.document import Block, Display, Document
from bayesteps.export.fitting.breaking import broken
from bayesteps.export.fitting.layout import Page
from bayesteps.export.fitting.measure import formula_width
from bayesteps.export.formats.mathml_repair import element, serialized
from bayesteps.export.languages import LANGUAGES
from bayesteps.export.lines import Line, chain_lines, display_lines, side_results
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Spans, said
from bayesteps.terms import Message, Reference, Term
from bayesteps.terms.printing import printable

# In ems: the page, the column of reasons beside a derivation, and a piece that fits a phone.
_WIDTH, _REASONS, _PIECE = 42, 13, 14
_LONGEST = 4_000  # characters of an author's formula; a longer one is shown as typed
# A browser would break the line between a formula and its full stop.
_PUNCTUATED = re.compile(r"<math(?:(?!</math>).)*</math>[.,;:)?。、，；：）]+")


@cache
def _templates() -> Environment:
    loader = PackageLoader("bayesteps.export")
    return Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(document: Document, options: Options, whole: bool = True) -> str:
    """A page, or a fragment with its own style, such as a notebook takes."""
    template = _templates().get_template("page.html" if whole else "article.html")
    writer = _Writer(document, Page(_WIDTH, options))
    return template.render(
        title=printable(document.title),
        language=options.language,
        blocks=document.blocks,
        writer=writer,
    )


def index(chapters: Sequence[Mapping[str, tuple[str, str]]], language: str = "en") -> str:
    """A page of links. Each chapter gives its file and its title in each of its languages."""
    title, template = said(Message("Contents"), language), _templates().get_template("index.html")
    return template.render(title=title, chapters=chapters, language=language, names=LANGUAGES)


def report(checked: Any, language: str = "en") -> str:
    """The findings of `check`, each with its formula, and with its evidence folded away."""
    article = _templates().get_template("article.html")

    def evidence(blocks: tuple[Block, ...]) -> Markup:
        document, options = Document(blocks).prepared(Options.of(language=language))
        writer, blocks = _Writer(document, Page(_WIDTH, options)), document.blocks
        return Markup(article.render(title="", blocks=blocks, writer=writer, unstyled=True))

    def formula(source: str) -> Markup | None:
        with suppress(Exception):  # latex2mathml has no base class for its errors
            if len(source) <= _LONGEST and "\\" not in "".join((row := element(source)).itertext()):
                return Markup(serialized(_inert(row), display="block"))

    page = _templates().get_template("report.html")
    writers = {"evidence": evidence, "formula": formula, "scripted": _scripted}
    return page.render(title="Checked steps", report=checked, language=language, **writers)


def _scripted(message: str) -> Markup:
    """A message with its x_{1:n} and x^a set as subscripts and superscripts."""

    def script(found: re.Match[str]) -> str:
        tag = "sub" if found[1] == "_" else "sup"
        return f"<{tag}>{found[2] or found[3]}</{tag}>"

    return Markup(re.sub(r"([_^])(?:\{([^{}]+)\}|(\d+|\w\b))", script, str(escape(message))))


def _inert(formula: Element) -> Element:
    """An author's formula, without the links and styles that LaTeX can put in it."""
    for node in formula.iter():
        for name in ("href", "style", "class"):
            node.attrib.pop(name, None)
    return formula


def _piece(source: str, display: bool, continues: bool) -> str:
    piece = element(source)
    if continues and piece[0].tag == "mo" and piece[0].text in ("+", "−", "∼"):
        piece[0].set("form", "infix")
    return serialized(piece, displaystyle=str(display).lower())


@dataclass(frozen=True)
class _Row:
    left: Markup
    right: Markup
    reason: Markup
    inner: "list[_Chain]"  # what it unfolds into


@dataclass(frozen=True)
class _Chain:
    rows: list[_Row]
    left: float  # the width of the left side, or 0 if it has a row of its own
    right: float
    layout: str  # "beside", "between", or "alone" for a single formula


@dataclass(frozen=True)
class _Writer:
    document: Document
    page: Page
    # Most of a line is in the line above, and in the steps that it unfolds into.
    piece: Callable[[str, bool, bool], str] = field(default_factory=lambda: cache(_piece))

    def formula(self, source: str, display: bool = True) -> Markup:
        """MathML in pieces, since a browser wraps only between them."""
        rows = []
        for row in broken(source, _WIDTH):
            parts = broken(row, _PIECE, gently=True)
            if parts[1:] and formula_width(parts[0]) < 3:  # a name stays with its relation
                parts[:2] = [" ".join(parts[:2])]
            pieces = [
                self.piece(part, display, bool(rows or place)) for place, part in enumerate(parts)
            ]
            rows.append("<wbr>".join(pieces))
        return Markup(("<br>" if display else "<wbr>").join(rows))

    def inline(self, content: Spans) -> Markup:
        parts: list[str] = []
        for span in content:
            if isinstance(span, Term):
                parts.append(self.formula(self.page.show(span), display=False))
            elif isinstance(span, Reference) and (label := self.document.label(span.tag)):
                parts.append(Markup('<a href="#{}">{}</a>').format(label, printable(str(span))))
            else:
                parts.append(printable(str(span)))
        source = str(Markup().join(parts))  # on a `Markup`, `sub` would escape what it puts in
        return Markup(_PUNCTUATED.sub(r'<span class="whole">\g<0></span>', source))

    def plain(self, content: Spans) -> str:
        return printable("".join(map(str, content)))

    def display(self, display: Display) -> _Chain:
        return self.chain(display_lines(display, self.page.options))

    def chain(self, lines: Sequence[Line]) -> _Chain:
        printed = [self.page.printed(line) for line in lines]
        left = max(formula_width(row.left) for row in printed)
        right = max(formula_width(row.right) for row in printed)
        beside = self.page.options.reasons == "beside" and right <= _WIDTH - _REASONS
        if left + right > _WIDTH - _REASONS * beside:
            left = 0
        rows = [
            _Row(
                self.formula(row.left) if row.left else Markup(),
                self.formula(row.right),
                self.inline(row.reason),
                self.inner(line),
            )
            for line, row in zip(lines, printed, strict=True)
        ]
        alone = not any(line.step for line in lines)
        layout = "alone" if alone else "beside" if beside else "between"
        return _Chain(rows, round(left, 1), round(max(right, _WIDTH / 2 - left), 1), layout)

    def inner(self, line: Line) -> list[_Chain]:
        if not line.step:
            return []
        chains = [chain_lines(lemma.steps, lemma.start) for lemma in side_results(line.step)]
        return [self.chain(lines) for lines in [*chains, chain_lines(line.step.substeps)] if lines]
