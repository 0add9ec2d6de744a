"""A chapter: prose, tables and checked derivations, in the author's order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any, Self

from bayesteps import reading
from bayesteps.errors import ExportError
from bayesteps.export.document import (
    Block,
    Content,
    Display,
    Document,
    Equation,
    Figure,
    Heading,
    Prose,
    Steps,
    Table,
    conclusion_of,
    encoded,
    slug,
    statement_of,
)
from bayesteps.export.exportable import Exportable
from bayesteps.export.languages import Translated
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Passage, Span, spans
from bayesteps.export.picture import Picture
from bayesteps.export.wording import derivative_blocks
from bayesteps.proof import Step
from bayesteps.terms import Message, Reference, Term, as_term

# As in Markdown, "$5 or $6" holds no formula.
_MARKUP = re.compile(r"\\(\$)|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?!\d)|\{(\d+)\}")

_WIDE = "[\u3000-\u9fff\uff00-\uffef]"


class Chapter(Exportable):
    r"""What a script gives to `bayesteps build`, under the name `chapter`.

    In headings, prose and cells, `$…$` is a formula, `\$` is a dollar sign, and all else is text.
    `symbols` are terms whose declared kinds those formulas keep, and `style` gives its own
    choices of layout and notation, which those given for a format override.
    """

    def __init__(self, title: str, symbols: Iterable[Term] = (), **style: str) -> None:
        Options.of(**style)
        self._style = style
        self.title = title if isinstance(title, Translated) else str(title)
        self._symbols, self._cited = tuple(symbols), list[Reference]()
        self._blocks: list[Block] = []
        self._premises: list[Block] = []
        self._solutions: list[Steps] = []
        self._tagged: dict[str, Term] = {}

    @property
    def language(self) -> str:
        return self._style.get("language", "en")

    @property
    def translations(self) -> tuple[str, ...]:
        """The other languages that it is written in, going by its title."""
        return tuple(self.title.versions) if isinstance(self.title, Translated) else ()

    def blocks(self) -> tuple[Block, ...]:
        blocks = list(self._blocks)
        if self._solutions:
            blocks.append(Heading((Message("Solutions"),)))
        for number, solution in enumerate(self._solutions, 1):
            blocks += [Prose((Message("Exercise {0}.", str(number)),)), solution]
        return tuple(blocks)

    def as_document(self) -> Document:
        proofs = [block.proof for block in self._blocks if isinstance(block, Steps)]
        for span in (*self._cited, *(s for proof in proofs for s in _citations(proof.steps))):
            if (shown := self._tagged.get(span.tag)) is None:
                raise ExportError(f"{self.title!r} refers to {span!s}, but shows no such equation")
            meant = span.statement
            turned = shown.head == "=" and shown.with_args(*shown.args[::-1]) == meant
            if meant is not None and meant != shown and not turned:
                raise ExportError(f"{self.title!r} cites {meant} as {span!s}, which is {shown}")
        return Document(self.blocks(), self.title)

    def prepared(self, **options: str) -> tuple[Document, Options]:
        return super().prepared(**self._style | options)

    def section(self, title: str, *parts: object) -> Self:
        self._blocks.append(Heading(self._written(title, parts)))
        return self

    def text(self, prose: str, *parts: object) -> Self:
        """Paragraphs, parted by blank lines, with the parts in place of {0}, {1}, ….

        A part is a term, a number, a string, or a `Reference` or a tagged derivation to cite.
        """
        split = [prose] if isinstance(prose, Translated) else re.split(r"\n\s*\n", prose)
        paragraphs = [self._written(words, parts) for words in split]
        self._blocks += [Prose(content) for content in paragraphs if content]
        return self

    def show(
        self,
        item: Exportable | Term | str,
        tag: int | str | None = None,
        compact: bool = False,
        **marks: str,
    ) -> Self:
        """A derivation or a result, or, if `compact`, only the statement that it arrives at.

        A statement, as a term or in LaTeX, is shown as it is and is not checked. The
        `marks` are `highlight` and `braces`, for this derivation alone.
        """
        if Options.of(**marks) and not marks.keys() <= {"highlight", "braces"}:
            raise ExportError("only highlight and braces can be chosen for one derivation")
        blocks: list[Block] = (
            _evidence(item) if isinstance(item, Exportable) else [Equation(self._read(item))]
        )
        blocks = [
            replace(b, marks=(*marks.items(),), unannounced=True) if isinstance(b, Steps) else b
            for b in blocks
        ]
        if compact:
            blocks = [
                part
                for block in _without_derivatives(blocks)
                for part in (
                    (*block.premises, Equation(conclusion_of(block.proof)[0], block.tag))
                    if isinstance(block, Steps)
                    else (block,)
                )
            ]
        # What was last assumed is not said again.
        premises = list(takewhile(lambda block: isinstance(block, Prose), blocks))
        if premises == self._premises and not any(getattr(b, "verdict", "") for b in premises):
            blocks = blocks[len(premises) :]
        self._premises = premises or self._premises
        if any(isinstance(block, Steps) and block.premises for block in blocks):
            self._premises = []
        places = [place for place, block in enumerate(blocks) if isinstance(block, Display)]
        for place in places:
            display: Any = blocks[place]
            if tag is not None and place == places[0]:
                blocks[place] = display = replace(display, tag=str(tag))
            self._claim_tag(display)
        self._blocks += blocks
        return self

    def exercise(self, item: Exportable, hide: Iterable[int]) -> Self:
        """A derivation with those steps, counted from 1, blank. Its solution ends the chapter."""
        blocks, hidden = _evidence(item), frozenset(hide)
        whole = next((block for block in blocks if isinstance(block, Steps)), None)
        if whole is None:
            raise ExportError("an exercise needs a derivation, or a result that was proved")
        count = len(whole.proof.steps)
        if not hidden or not hidden.issubset(range(1, count + 1)):
            raise ExportError(f"hide one or more of the steps 1 to {count}, not {sorted(hidden)}")
        self._claim_tag(whole)
        self._solutions.append(Steps(whole.proof, solution=True))
        self._premises = []  # its own come between
        task = Message("Exercise {0}. Fill in the missing lines.", str(len(self._solutions)))
        self._blocks.append(Prose((task,)))
        self._blocks += [
            replace(whole, hidden=hidden, premises=()) if block is whole else block
            for block in (*whole.premises, *_without_derivatives(blocks))
        ]
        return self

    def table(
        self, header: Iterable[object], rows: Iterable[Iterable[object]], caption: str = ""
    ) -> Self:
        """A cell is prose, a term or a number."""
        head, *body = (tuple(map(self._cell, row)) for row in (header, *rows))
        if not head:
            raise ExportError("a table needs at least one column")
        for number, row in enumerate(body, 1):
            if len(row) != len(head):
                raise ExportError(f"row {number} has {len(row)} cells, and the header {len(head)}")
        self._blocks.append(Table(head, tuple(body), self._written(caption)))
        return self

    def figure(self, picture: Picture, caption: str = "", *parts: object) -> Self:
        """One of `bayesteps.figures`. Figures are numbered from 1 in each chapter."""
        if not isinstance(picture, Picture):
            raise ExportError(f"a figure comes from bayesteps.figures, and {picture!r} does not")
        number = str(1 + sum(isinstance(block, Figure) for block in self._blocks))
        name = (
            encoded(f"{slug(self.title)[:30].strip('-')}-figure-{number}")
            .replace(".", "")
            .lstrip("-")
        )
        label = Message("Figure {0}. ", number)
        self._blocks.append(Figure(picture, (label, *self._written(caption, parts)), name))
        return self

    def _claim_tag(self, display: Display) -> None:
        statement = statement_of(display)
        if display.tag and self._tagged.setdefault(display.tag, statement) != statement:
            raise ExportError(f"({display.tag}) is already {self._tagged[display.tag]}")

    def _read(self, formula: object) -> Term:
        return (
            reading.parse(formula, self._symbols) if isinstance(formula, str) else as_term(formula)
        )

    def _cell(self, cell: object) -> Content:
        return self._written(cell) if type(cell) in (str, Translated) else _part(cell)  # pyright: ignore

    def _written(self, prose: str, parts: tuple[object, ...] = ()) -> Content:
        versions = {}
        for language, words in {"": prose, **getattr(prose, "versions", {})}.items():
            # Chinese and Japanese have no spaces, so the end of a line is none either.
            words = " ".join(re.sub(rf"(?<={_WIDE})\n\s*(?={_WIDE})", "", words).split())
            versions[language] = found = tuple(s for s in self._pieces(words, parts) if s != "")
            self._cited += [span for span in found if isinstance(span, Reference)]
        return (Passage(versions),) if versions[""] else ()

    def _pieces(self, prose: str, parts: tuple[object, ...]) -> Iterator[Span | Message]:
        end = 0
        for found in _MARKUP.finditer(prose):
            yield prose[end : found.start()]
            end, (dollar, formula, number) = found.end(), found.groups()
            if formula:
                yield self._read(formula)
            elif dollar or not parts:
                yield dollar or found[0]
            elif int(number) < len(parts):
                yield from _part(parts[int(number)])
            else:
                raise ExportError(f"there is no part for {found[0]} in {prose!r}")
        yield prose[end:]


def _evidence(item: Exportable) -> list[Block]:
    """A chapter goes straight to a proof, without the verdict and the claim before it."""
    blocks = list(item.blocks())
    proved = blocks and isinstance(blocks[0], Prose) and blocks[0].verdict == "proved"
    return blocks[2:] if proved else blocks


def _without_derivatives(blocks: list[Block]) -> list[Block]:
    proofs = [block.proof for block in blocks if isinstance(block, Steps)]
    working = [block for proof in proofs for block in derivative_blocks(proof)]
    return [block for block in blocks if block not in working]


def _citations(steps: Iterable[Step]) -> Iterator[Reference]:
    for step in steps:
        yield from (span for span in spans(step.reason) if isinstance(span, Reference))
        yield from _citations(step.substeps)


def _part(part: object) -> Content:
    if isinstance(part, Exportable):
        tagged = [block for block in part.blocks() if isinstance(block, Display) and block.tag]
        if not tagged:
            raise ExportError("prose can cite a derivation only if it has a tag")
        return (Reference.to(tagged[0].tag, statement_of(tagged[0])),)
    if isinstance(part, tuple | list):
        return tuple(span for item in part for span in (", ", *_part(item)))[1:]
    return (part if isinstance(part, str | Message) else as_term(part),)
