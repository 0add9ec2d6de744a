"""Messages and an author's words, put into one language as a flat run of text and terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import Formatter

from bayesteps.export.languages import Translated, catalogue
from bayesteps.terms import (
    Every,
    ForEach,
    Implies,
    Kind,
    Message,
    Part,
    Reference,
    Relation,
    Term,
    Where,
    all_of,
    conjuncts,
    equal,
)

Span = str | Term  # a `Reference` is a string too
Spans = tuple[Span, ...]
HAN = "[\u3040-\u30ff\u3400-\u9fff]"  # and kana
_HAN = re.compile(HAN)


@dataclass(frozen=True)
class Passage:
    """An author's text and terms, in each language that it was written in; "" is the original."""

    versions: Mapping[str, tuple[Span | Message, ...]]


@dataclass(frozen=True)
class Sentence:
    """A message with a full stop, and with a capital unless it `continues` a display."""

    message: Message
    continues: bool = False


Wording = Part | Passage | Sentence


def spans(wording: Wording, language: str = "en") -> Spans:
    found = [span for span in _spans(wording, language) if span != ""]
    spaced = found[:1]
    for left, right in pairwise(found):  # Chinese and Japanese set a formula off by a space
        if isinstance(left, Term | Reference) != isinstance(right, Term | Reference):
            edge = left[-1] if isinstance(right, Term | Reference) else right[0]  # pyright: ignore
            spaced += [" "] if _HAN.match(edge) else []
        spaced.append(right)
    return tuple(spaced)


def said(wording: Wording, language: str = "en") -> str:
    return "".join(map(str, spans(wording, language)))


def _spans(wording: Wording, language: str) -> Iterator[Span]:
    match wording:
        case Sentence(message, continues):
            content = list(spans(message, language))
            own = not continues and message.template[:1].isalpha()  # and not a name in a part
            if own and isinstance(first := content[0], str):
                content[0] = first[0].upper() + first[1:]
            yield from content
            if not (isinstance(last := content[-1], str) and last.endswith(tuple(".?:。："))):
                yield "." if language == "en" else "。"
        case Passage(versions):
            for item in versions.get(language, versions[""]):
                yield from [item] if isinstance(item, Term) else _spans(item, language)
        case Message(template, parts):
            template = catalogue(language).get(template, template)
            for words, field, _, _ in Formatter().parse(template):
                yield words
                if field:
                    yield from _spans(parts[int(field)], language)
        case tuple():
            for position, item in enumerate(wording):
                yield (", " if language == "en" else "、") * bool(position)
                yield from _spans(item, language)
        case Translated():
            yield wording.versions.get(language, str(wording))
        case Term():
            worded = _worded(wording)
            yield from [worded] if isinstance(worded, Term) else _spans(worded, language)
        case _:
            yield wording if isinstance(wording, str) else str(wording)


def series(statements: Sequence[Term]) -> Part:
    """a, b and c; or a; b; and c, where a statement holds commas of its own."""
    *most, last = statements
    if not most:
        return last
    plain = len(most) == 1 and all(isinstance(_worded(item), Term) for item in statements)
    plain |= len(most) == 1 and isinstance(last, ForEach) and isinstance(_worded(most[0]), Term)
    if plain or all(isinstance(statement, Relation) for statement in statements):
        return Message("{0} and {1}", tuple(most), last)
    return Message("{0}; and {1}", _separated(most), last)


def provisos(conditions: Sequence[Term]) -> Part:
    """Conditions with one premise share it, and none repeats one that holds outright."""
    outright: list[Term] = []
    guarded: dict[Term, list[Term]] = {}
    for condition in conditions:
        inner = condition.body if isinstance(condition, Every) else condition
        if not isinstance(inner, Implies):
            outright.append(condition)
        elif inner.conclusion not in conditions:
            guarded.setdefault(inner.premise, []).append(inner.conclusion)
    shared = [Implies(key, all_of(parts)) for key, parts in guarded.items()]
    if outright and shared:
        return Message("{0}, and that {1}", series(outright), series(shared))
    return series(outright or shared)


def _separated(items: Sequence[Part]) -> Part:
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return Message("{0}; {1}", _separated(items[:half]), _separated(items[half:]))


def _worded(statement: Term) -> Part:
    """In a sentence, logic is put in words."""
    if isinstance(statement, Every):
        if statement.style != "said" or isinstance(statement.body, Implies):
            return _worded(statement.body)  # "wherever" says "for every" already
        return Message("{0} for every {1}", statement.body, statement.bound)
    if isinstance(statement, ForEach):
        first = equal(statement.index, statement.first)
        return Message("{0} for {1}, …, {2}", statement.body, first, statement.last)
    if isinstance(statement, Where):
        return Message("{0} for {1}", statement.statement, statement.condition)
    if isinstance(statement, Implies):
        premise = series([*dict.fromkeys(conjuncts(statement.premise))])
        return Message("{0} wherever {1}", series(conjuncts(statement.conclusion)), premise)
    if isinstance(statement, Kind) and statement.head == "continuous":
        return Message("{0} is continuous", *statement.args)
    if isinstance(statement, Kind) and statement.head == "discrete":
        return Message("{0} is discrete", *statement.args)
    return statement
