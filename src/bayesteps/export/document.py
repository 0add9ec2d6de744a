"""What is to be shown, in no format. A string is always text, and only a term is mathematics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from string import Formatter

from bayesteps.proof import Proof
from bayesteps.terms import Message, Part, Term

Span = str | Term  # a `Reference` is a string too
Spans = tuple[Span, ...]


def spans(part: Part) -> Spans:
    """A message, or a part of one, as a flat run of text and terms."""
    return tuple(span for span in _spans(part) if span != "")


def _spans(part: Part) -> Iterator[Span]:
    if isinstance(part, Message):
        for words, field, _, _ in Formatter().parse(part.template):
            yield words
            if field:
                yield from _spans(part.parts[int(field)])
    elif isinstance(part, tuple):
        for position, item in enumerate(part):
            yield ", " * bool(position)
            yield from _spans(item)
    else:
        yield part if isinstance(part, Term | str) else str(part)


@dataclass(frozen=True)
class Heading:
    title: Spans


@dataclass(frozen=True)
class Prose:
    content: Spans
    verdict: str = ""  # the verdict that this paragraph announces, if it does


@dataclass(frozen=True)
class Equation:
    statement: Term
    tag: str = ""


@dataclass(frozen=True)
class Steps:
    proof: Proof
    tag: str = ""
    hidden: frozenset[int] = frozenset()  # the steps left to the reader, counted from 1


@dataclass(frozen=True)
class Table:
    header: tuple[Spans, ...]
    rows: tuple[tuple[Spans, ...], ...]
    caption: Spans = ()


Display = Equation | Steps
Block = Heading | Prose | Display | Table


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    title: str = ""

    @cached_property
    def _targets(self) -> dict[str, Display]:
        displays = [block for block in self.blocks if isinstance(block, Display) and block.tag]
        return {block.tag: block for block in reversed(displays)}

    def label(self, tag: str) -> str:
        """A name for the equation that is safe in LaTeX and HTML, or nothing if it is not here.

        It holds the title, so that the chapters of one book can each have an equation (1).
        """
        if tag not in self._targets:
            return ""
        title = "-".join(re.findall(r"\w+", self.title.lower()))
        name = f"eq:{title}:{tag}" if title else f"eq:{tag}"
        return re.sub(r"[^-:.A-Za-z0-9]", lambda found: f".{ord(found[0]):x}.", name)

    def anchor(self, block: Display) -> str:
        """The label, for the first display with its tag."""
        return self.label(block.tag) if self._targets.get(block.tag) is block else ""
