"""What a page has said so far, and the part of it that bears on one step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from re import findall, sub

from bayesteps import terms
from bayesteps.errors import BayestepsError
from bayesteps.reading import parse
from bayesteps.reading.grammar.tokens import Token, tokenize
from bayesteps.terms import Term

MOST_STATEMENTS = 16
Key = tuple[str, ...]
_SUBSCRIPT = r"_\s*([a-z\d]|\{[a-z](?:\s*[-+]\s*\d)?\})"
_SCRIPTS = ("_", "^", "'")


@lru_cache(maxsize=2048)
def tokens(text: str) -> tuple[Token, ...]:
    """The tokens of a formula, or none if it has one that is not known."""
    try:
        return tuple(tokenize(text))
    except BayestepsError:
        return ()


@lru_cache(maxsize=2048)
def parsed(text: str) -> Term | None:
    """A formula read by itself."""
    try:
        term = parse(text)
    except BayestepsError:
        return None
    return None if terms.Opaque in term.kinds else term


def key(text: str) -> Key:
    """A formula without its layout, so that two spellings of it compare equal."""
    found = tuple(_spelling(token) for token in tokens(text)[:-1] if token.kind not in "{}")
    return found or ("".join(text.split()),)


def _spelling(token: Token) -> str:
    return {"∣": "|", "[": "(", "]": ")", "Pr": "P"}.get(token.text, token.text)


@lru_cache(maxsize=2048)
def names(text: str) -> frozenset[str]:
    """The symbols in a formula, each with its accents and its label, but without an index."""
    found, accents, all_tokens = set(), "", [t for t in tokens(text) if t.kind not in "{}"]
    for at, token in enumerate(all_tokens):
        if token.kind == "accent":
            accents += token.text
        elif token.kind in ("symbol", "word"):
            following = [t.text for t in all_tokens[at + 1 : at + 3]]
            label = following[1] if following[0] == "_" and following[1] not in "ijklmnst" else ""
            if not (token.text in "pPq" and following[0] in "([_"):
                found.add(f"{token.text}{accents}_{label}".rstrip("_"))
            accents = ""
    return frozenset(found)


def families(symbols: Iterable[str]) -> frozenset[str]:
    """The names with X, x and x_1 taken for one."""
    return frozenset(sub(r"_.*|bold", "", name).lower() for name in symbols)


@dataclass(frozen=True)
class Said:
    """Something that the page has stated, and that later steps may use.

    The kinds are "definition", "model", "domain", "asked" (by a comment), "equation" (only to
    rewrite with), "alias" (of a list), and "unread".
    """

    kind: str
    statement: str
    left: str
    right: str
    place: str
    inline: bool = False
    level: int = 0  # of its section
    expired: bool = False

    @property
    def subjects(self) -> frozenset[str]:
        return names(self.left)


class Context:
    def __init__(self) -> None:
        self.said: list[Said] = []
        self.level = 0

    def heading(self, level: int) -> None:
        """Assumptions end with their section. Notation may still help a proof after that."""
        kept = [
            s
            for s in self.said
            if s.level < level
            or s.kind in ("definition", "equation", "alias")
            and names(s.right or s.statement.partition(":=")[2])
        ]
        self.said = [replace(s, expired=True) if s.level >= level else s for s in kept]
        self.level = level

    def add(self, said: Said) -> None:
        """A new definition or law of the same thing replaces the old."""
        if said.kind in ("definition", "model", "domain"):
            same = [s for s in self.said if s.kind == said.kind and key(s.left) == key(said.left)]
            if said.inline and any(not (s.inline or s.expired) for s in same):
                return
            if "⊥" not in key(said.statement):
                self.said = [s for s in self.said if s not in same]
        self.said.append(replace(said, level=self.level))

    def forms(self, left: str) -> list[Said]:
        """What that has been equated with, the latest first."""
        wanted = key(left)
        return [s for s in reversed(self.said) if s.right and key(s.left) == wanted]

    def bearing(self, text: str, model: bool) -> list[Said]:
        """The definitions and domains of a statement's symbols, and perhaps their model."""
        wanted, fixed, found = set(names(text)), _not_definable(text), []
        while len(found) < MOST_STATEMENTS:
            more = [
                said
                for said in reversed(self.said)
                if said not in found and self._bears(said, wanted, fixed, model)
            ]
            if not more:
                break
            found += more
            wanted.update(*[names(said.statement) for said in more])
        return [said for said in self.said if said in found[:MOST_STATEMENTS]]

    def _bears(self, said: Said, wanted: set[str], fixed: set[str], model: bool) -> bool:
        if said.kind == "definition":
            label = _label(said.left)
            return label in wanted and (label not in fixed or model and not said.inline)
        if said.kind == "domain":
            return said.subjects <= wanted
        if said.kind == "asked" or said.kind == "model" and model:
            return not families(names(said.statement)).isdisjoint(families(wanted))
        return False

    def passed_over(self, text: str, used: list[Said]) -> list[Said]:
        """What the page says of the symbols of a statement, and that could not be used."""
        wanted = names(text).union(*[names(said.right) for said in used])
        return [
            said
            for said in self.said
            if said.expired
            and said in used
            or said not in used
            and said.kind in ("unread", "definition", "model", "alias")
            and (said.kind != "definition" or _label(said.left) in wanted)
            and not said.subjects.isdisjoint(wanted)
        ]

    def rewritten(self, text: str, kind: str, earliest: bool = False) -> tuple[str, list[Said]]:
        """The text with what earlier equations say put in place of their left sides."""
        stated = [s for s in self.said if s.right and s.kind == kind]
        stated = [s for s in stated if not s.expired][::-1] if earliest else stated
        indices = dict.fromkeys(index.strip("{}") for index in findall(_SUBSCRIPT, text))
        shifted = [i for s in stated if names(s.left) & names(text) for i in _instances(s, indices)]
        latest = {key(s.left): s for s in shifted + stated}
        plain = [token for token in tokens(text)[:-1] if token.kind not in "{}"]
        spelt, used, output, done, at = tuple(map(_spelling, plain)), [], "", 0, 0
        wanted = sorted((k for k in latest if k[0] in spelt), key=len, reverse=True)
        while at < len(plain):
            found = next((k for k in wanted if _stands_at(k, spelt, plain, at)), None)
            if (
                found is None
                or (span := _span(text, plain[at], plain[at + len(found) - 1])) is None
            ):
                at += 1
                continue
            said = latest[found]
            inserted = said.right if said.kind == "alias" else f"\\left( {said.right} \\right)"
            output, done = f"{output}{text[done : span[0]]} {inserted} ", span[1]
            used.append(said)
            at += len(found)
        return output + text[done:], list(dict.fromkeys(used))


def _instances(said: Said, indices: Iterable[str]) -> Iterator[Said]:
    """An equation for α(h_t), at other values of t."""
    letters = {index.strip("{}") for index in findall(_SUBSCRIPT, said.left)} & {*"ijkstn"}
    if len(letters) != 1 or key(said.left)[-1] != ")" or key(said.left)[0] in "pP":
        return
    (letter,) = letters
    bound = f"{letter}=" in "".join(key(said.right))
    for index in () if bound else indices:
        if index[0] == letter or index[0] not in key(said.right):
            left, right = (_replaced(side, letter, index) for side in (said.left, said.right))
            yield replace(said, left=left, right=right)


def _replaced(text: str, letter: str, index: str) -> str:
    for token in reversed(tokens(text)):
        if token.kind == "symbol" and token.text == letter == text[token.at]:
            text = f"{text[: token.at]}{{{index}}}{text[token.at + 1 :]}"
    return text


def _label(left: str) -> str:
    """The name that a definition gives: the f of f(x)."""
    start = next((token.at for token in tokens(left) if token.kind in "([_"), len(left))
    whole, first = names(left), names(left[:start])
    return min((n for n in whole if n.partition("_")[0] in first), default="", key=len)


def _not_definable(text: str) -> set[str]:
    """The symbols that a statement binds, or uses as the values of random variables."""
    term = parsed(text)
    nodes = list(term.walk()) if term is not None else []
    values = [node.value for node in nodes if isinstance(node, terms.Takes) and not node.style]
    values += [node.variable for node in nodes if isinstance(node, terms.Takes)]
    values += [x for node in nodes if isinstance(node, terms.Binder) for x in node.bound]
    return {str(terms.base_of(value).head) for value in values}


def _stands_at(wanted: Key, spelt: Key, plain: list[Token], at: int) -> bool:
    """Whether those tokens are there as a whole, and not as part of a longer name."""
    end = at + len(wanted)
    if spelt[at:end] != wanted or at and (plain[at - 1].kind in ("accent", "_", "^")):
        return False
    return wanted[-1] == ")" or end == len(spelt) or spelt[end] not in _SCRIPTS


def _span(text: str, first: Token, last: Token) -> tuple[int, int] | None:
    """Where a run of tokens stands, with the braces that it opens or closes."""
    run = [token for token in tokens(text) if token.at >= first.at]
    depth, before = 0, [token for token in tokens(text) if token.at < first.at]
    start = first.at
    for token in run:
        if token.at > last.at and (depth == 0 or token.kind != "}"):
            return (start, token.at) if depth == 0 else None
        depth += {"{": 1, "}": -1}.get(token.kind, 0)
        if depth < 0:
            if not before or before[-1].kind != "{":
                return None
            start, depth = before.pop().at, 0
    return None


def listed(text: str) -> str:
    """The block that a list such as {x_1, …, x_n} stands for, if it is one."""
    inner = sub(r"^(?:\\left|\\lbrace|\\\{|[(\[\s])+|(?:\\right|\\rbrace|\\\}|[)\]\s])+$", "", text)
    dotted = "…" in key(inner) and key(inner).count(",") >= 2
    return inner if dotted and parsed(f"p({inner})") is not None else ""
