"""What is to be shown, in no format. A string is always text, and only a term is mathematics."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bayesteps.algebra import holds
from bayesteps.assumptions import Assumptions, Scope
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.errors import ModelError
from bayesteps.export.conventions import CONVENTIONS
from bayesteps.export.options import Options
from bayesteps.export.phrasing import Sentence, Span, Spans, Wording, said, spans
from bayesteps.export.picture import Picture
from bayesteps.proof import Proof
from bayesteps.terms import (
    Distributed,
    ForEach,
    Implies,
    Law,
    Message,
    Named,
    Relation,
    Space,
    Term,
    Variable,
    Where,
    base_of,
    conjuncts,
)
from bayesteps.terms.sequences import Indexed

# In a block, a run of spans may also hold wording, which `Document.prepared` puts into a language.
Content = tuple[Any, ...]


@dataclass(frozen=True)
class Heading:
    title: Content


@dataclass(frozen=True)
class Prose:
    content: Content
    verdict: str = ""  # the verdict that this paragraph announces, if it does
    continues: bool = False  # whether it goes on from the display above


@dataclass(frozen=True)
class Equation:
    statement: Term
    tag: str = ""


@dataclass(frozen=True)
class Steps:
    proof: Proof
    tag: str = ""
    hidden: frozenset[int] = frozenset()  # the steps left to the reader, counted from 1
    marks: tuple[tuple[str, str], ...] = ()  # its own choice of `highlight` and `braces`
    # What a derivation assumes, to be said wherever its reasons are not there to say it.
    premises: tuple[Prose, ...] = ()
    solution: bool = False  # to an exercise, so that it is never cut down to its conclusion
    unannounced: bool = field(default=False, compare=False)  # nothing above says what it proves


@dataclass(frozen=True)
class Table:
    header: tuple[Content, ...]
    rows: tuple[tuple[Content, ...], ...]
    caption: Content = ()


@dataclass(frozen=True)
class Figure:
    picture: Picture
    caption: Content
    name: str  # of its file, without the suffix


Display = Equation | Steps
Block = Heading | Prose | Display | Table | Figure


def statement_of(display: Display) -> Term:
    return display.proof.fact.statement if isinstance(display, Steps) else display.statement


def conclusion_of(proof: Proof) -> tuple[Term, tuple[Term, ...]]:
    """What the lines arrive at, and the conditions that they take for granted."""
    match proof.fact.statement:
        case Where(statement, condition):
            return statement, conjuncts(condition)
        case Implies(condition, statement) if not any(step.concludes for step in proof.steps):
            return statement, conjuncts(condition)
    return proof.fact.statement, ()


def conditions_of(proof: Proof | None, others: Iterable[Term]) -> tuple[Term, ...]:
    """Those that the lines take for granted, and the others that do not follow from them."""
    granted = conclusion_of(proof)[1] if proof else ()
    if not granted:
        return tuple(others)
    known = Scope(Assumptions(), granted)
    return *granted, *[c for c in others if c not in granted and not holds(c, known)]


def sentence(message: Message, continues: bool = False) -> Prose:
    return Prose((Sentence(message, continues),), continues=continues)


def slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def encoded(name: str) -> str:
    """A name that is safe in LaTeX, in HTML and for a file."""
    return re.sub(r"[^-:.A-Za-z0-9]", lambda found: f".{ord(found[0]):x}.", name)


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    title: str = ""
    name: str = ""  # the title as first written, if this is a translation

    @cached_property
    def _targets(self) -> dict[str, Display]:
        displays = [block for block in self.blocks if isinstance(block, Display) and block.tag]
        return {block.tag: block for block in reversed(displays)}

    def label(self, tag: str) -> str:
        """A name for the equation, or nothing if it is not here.

        It holds the title, so that the chapters of one book can each have an equation (1).
        """
        if tag not in self._targets:
            return ""
        title = slug(self.name or self.title)
        return encoded(f"eq:{title}:{tag}" if title else f"eq:{tag}")

    def anchor(self, block: Display) -> str:
        """The label, for the first display with its tag."""
        return self.label(block.tag) if self._targets.get(block.tag) is block else ""

    def prepared(self, options: Options) -> tuple["Document", Options]:
        """The document in the chosen language, and the options with what they need from it."""

        def put(content: tuple[Wording, ...]) -> Spans:
            return tuple(
                span
                for item in content
                for span in ([item] if isinstance(item, Term) else spans(item, options.language))
            )

        stated = tuple(_completed(self.blocks, options))
        blocks = [_worded(block, put, options) for block in _run_on(stated, options.language)]
        if restated := [pair for pair in CONVENTIONS if options.convention(pair[0]) == pair[1]]:
            used = {node.head for node in _nodes(blocks) if isinstance(node, Law)}
            notes = [CONVENTIONS[pair][1] for pair in restated if pair[0] in used]
            told = [Prose(spans(Sentence(note), options.language)) for note in notes]
            # A chapter's reader must be told before the first law, and not pages after it.
            blocks = [*told, *blocks] if self.title else [*blocks, *told]
        if options.vectors == "bold":
            options = replace(options, bold=frozenset(_arrays(blocks)))
        return Document(tuple(blocks), said(self.title, options.language), self.title), options


def _completed(blocks: tuple[Block, ...], options: Options) -> Iterator[Block]:
    """With the premises and the conclusion of each derivation whose lines do not show them."""
    for block in blocks:
        if isinstance(block, Steps) and (options.reasons == "hidden" or options.detail == "brief"):
            yield from block.premises
        if isinstance(block, Steps) and options.detail != "brief" and _stops_short(block):
            yield replace(block, tag="")
            yield Prose((Message("Hence"),))
            yield Equation(conclusion_of(block.proof)[0], block.tag)
        else:
            yield block


def _stops_short(block: Steps) -> bool:
    """Lines joined by ∝ do not say that a law was found, and no line gives a range."""
    statement, relations = conclusion_of(block.proof)[0], {s.relation for s in block.proof.steps}
    normalized = statement.head == "=" and "∝" in relations
    return block.unannounced and (normalized or isinstance(statement, Distributed | ForEach))


def _run_on(blocks: tuple[Block, ...], language: str) -> list[Block]:
    """The engine's sentences that follow one another make one paragraph."""
    joined: list[Block] = []
    for block in blocks:
        pair = [b for b in (*joined[-1:], block) if isinstance(b, Prose) and not b.continues]
        if sum(isinstance(b.content[0], Sentence) for b in pair if b.content) == 2:
            joined[-1] = Prose((*pair[0].content, " " * (language == "en"), *pair[1].content))
        else:
            joined.append(block)
    return joined


def _worded(block: Block, put: Callable[[Content], Spans], options: Options) -> Block:
    match block:
        case Heading():
            return Heading(put(block.title))
        case Prose():
            return replace(block, content=put(block.content))
        case Table():
            header, *rows = (tuple(map(put, row)) for row in (block.header, *block.rows))
            return Table(header, tuple(rows), put(block.caption))
        case Figure() if options.figures == "hidden":
            return Prose(put(block.caption))
        case Figure():
            return replace(block, caption=put(block.caption))
    return block


def _nodes(blocks: list[Block]) -> Iterator[Term]:
    for block in blocks:
        shown: list[Span] = []
        if isinstance(block, Steps):
            shown = [block.proof.start, *(step.after for step in block.proof.steps)]
            shown += [span for step in block.proof.steps for span in spans(step.reason)]
        elif isinstance(block, Table):
            rows = ((block.caption,), block.header, *block.rows)
            shown = [span for row in rows for cell in row for span in cell]
        elif isinstance(block, Heading | Figure):
            shown = [*block.title] if isinstance(block, Heading) else [*block.caption]
        elif isinstance(block, Prose | Equation):
            shown = [*block.content] if isinstance(block, Prose) else [block.statement]
        yield from (node for span in shown if isinstance(span, Term) for node in span.walk())


def _arrays(blocks: list[Block]) -> Iterator[tuple[str, bool]]:
    """The name of each vector and matrix, and whether it is a member of a sequence."""
    for node in _nodes(blocks):
        if isinstance(node, Relation) and isinstance(node.right, Space) and node.right.args:
            name = base_of(node.left.args[0] if isinstance(node.left, Named) else node.left)
            yield str(name.head), isinstance(node.left, Indexed)
    names = [node for node in _nodes(blocks) if isinstance(node, Named)]
    for block in (block for block in blocks if isinstance(block, Steps)):
        for node in dict.fromkeys([*_nodes([block]), *names]):
            symbol = node.args[0] if isinstance(node, Named) else node
            with suppress(ModelError):  # a name from another model may not fit these shapes
                if (
                    isinstance(base_of(symbol), Variable)
                    and block.proof.fact.scope.shapes.of(node) != SCALAR
                ):
                    yield base_of(symbol).head, isinstance(symbol, Indexed)
