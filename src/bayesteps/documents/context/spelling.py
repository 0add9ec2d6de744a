"""What can be told of a formula from its tokens, before the page has said what its symbols are."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bayesteps import terms
from bayesteps.errors import BayestepsError
from bayesteps.reading import parse
from bayesteps.reading.grammar.tokens import Token, tokenize
from bayesteps.terms import Term

Key = tuple[str, ...]
_REMEMBERED = 4096
_ALIKE = {"∣": "|", "[": "(", "]": ")", "Pr": "P"}
_ABOUT_LAWS = re.compile(r"[pPqf](?:_\S*)?\(|Pr|E|Var|Cov|~|⊥|KL")
_SHAPE = re.compile(r"[aw]*[sw]'*(?:[_^](?:\{[^{}]*\}|[^{}]))*'*(?P<call>\(.*\))?")
_POWER_FIRST = re.compile(r"(\^(?:2|\{2\}))\s*(_(?:\{[^{}]*\}|\\[A-Za-z]+|\w))")


@lru_cache(maxsize=_REMEMBERED)
def tokens(text: str) -> tuple[Token, ...]:
    """The tokens of a formula, or none if it has one that is not known."""
    try:
        return tuple(tokenize(text))
    except BayestepsError:
        return ()


@lru_cache(maxsize=_REMEMBERED)
def parsed(text: str) -> Term | None:
    """A formula read by itself."""
    try:
        term = parse(text, guessing=True)
    except BayestepsError:
        return None
    return None if terms.Opaque in term.kinds else term


def tidied(text: str) -> str:
    """With σ^2_n as σ_n^2, so that the name is in one piece."""
    return _POWER_FIRST.sub(r"\2\1", text)


def plain(text: str) -> list[Token]:
    return [token for token in tokens(text)[:-1] if token.kind not in "{}"]


@lru_cache(maxsize=_REMEMBERED)
def key(text: str) -> Key:
    """A formula without its layout, so that two spellings of it compare equal."""
    found = tuple(_ALIKE.get(token.text, token.text) for token in plain(text))
    return found or ("".join(text.split()),)


def group_end(found: tuple[Token, ...], at: int) -> int:
    """Where the token at that place ends, with all that it brackets or is an accent on."""
    depth = 0
    for end, token in enumerate(found[at:], at + 1):
        depth += (token.kind in ("(", "[", "{", "\\{")) - (token.kind in (")", "]", "}", "\\}"))
        if depth <= 0 and token.kind != "accent":
            return min(end, len(found) - 1)
    return len(found) - 1


class Name(NamedTuple):
    """A symbol where it stands. Places count tokens, and `end` is past its scripts."""

    letter: str  # with its accents and primes
    subscript: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.letter}_{self.subscript}".rstrip("_")


@lru_cache(maxsize=_REMEMBERED)
def written(text: str) -> tuple[Name, ...]:
    """Every symbol of a formula in turn, those in subscripts too."""
    found, accents, every = [], [], tokens(text)
    for at, token in enumerate(every):
        if token.kind == "accent":
            accents.append(at)
        elif token.kind in ("symbol", "word"):
            letter, subscript, end = (
                token.text + "".join(every[a].text for a in accents),
                "",
                at + 1,
            )
            while True:
                kind = every[end].kind
                if kind == "_" and not subscript:
                    first, end = end + 1, group_end(every, end + 1)
                    subscript = "".join(t.text for t in every[first:end] if t.kind not in "{}")
                elif kind == "'" or kind == "^" and every[end + 1].kind == "*":
                    letter, end = letter + "'", end + 1 + (kind == "^")
                elif kind == "}" and accents and end < group_end(every, accents[0]):
                    end += 1
                else:
                    break
            found.append(Name(letter, subscript, accents[0] if accents else at, end))
            accents = []
    return tuple(found)


@lru_cache(maxsize=_REMEMBERED)
def symbols(text: str) -> frozenset[str]:
    """The symbols of a formula, each with its accents and its subscript. The p of p(x) is none."""
    found, end = set[str](), 0
    for name in written(text):
        density = name.letter in ("p", "P", "q") and tokens(text)[name.end].kind in "(["
        if name.start >= end and not density:
            found.add(str(name))
            end = name.end
    return frozenset(found)


@lru_cache(maxsize=_REMEMBERED)
def names(text: str) -> frozenset[str]:
    """The symbols with x_i and x_j taken for x. A label, as in x_0, is kept."""
    return frozenset(re.sub(r"_[ijklmnst](?![a-z]{2}).*|_1[:,].*", "", s) for s in symbols(text))


def families(found: Iterable[str]) -> frozenset[str]:
    """The names with X, x and x_1 taken for one."""
    return frozenset(re.sub(r"_.*|bold|'", "", name).lower() for name in found)


def is_number(side: str) -> bool:
    return bool(tokens(side)) and not symbols(side)


def is_abstract(side: str) -> bool:
    """Whether it speaks of a distribution that is not given by a formula."""
    if (term := parsed(side)) is not None:
        return not term.kinds.isdisjoint((terms.Density, terms.Independent))
    return bool(_ABOUT_LAWS.search("".join(key(side))))


def is_derivative(side: str) -> bool:
    spelt = key(side)
    return not {"∂", "∇"}.isdisjoint(spelt) or ("\\frac", "d") in pairwise(spelt)


def occurs(part: str, whole: str) -> bool:
    """Whether it is there as a whole, and not as a piece of a longer name."""
    return any(stands_at(key(part), key(whole), at) for at in range(len(key(whole))))


def stands_at(part: Key, whole: Key, at: int) -> bool:
    end = at + len(part)
    if whole[at:end] != part or at and whole[at - 1] in ("hat", "bar", "tilde", "_"):
        return False
    return part[-1] == ")" or whole[end : end + 1] not in (("_",), ("'",))


def targets(density: str) -> frozenset[str]:
    """The symbols left of the bar, without their indices and the values that they are given."""
    start = re.split(r"\||\\mid|\\vert|;|\\sim|\)\s*[=∝]", density)[0]
    start = re.sub(r"=[^,)]*|_\{[^{}]*\}|_\\?\w|\^\{\(\w\)\}", "", start)
    return names(start.partition("(")[2] or start.partition("[")[2] or start)


@lru_cache(maxsize=_REMEMBERED)
def kind_of(side: str) -> str:
    """What a side is: a "symbol", a "function", a "density", a "moment", or "" for a formula."""
    if key(side)[-1] == "I" and len(key(side)) < 3:
        return ""  # the identity matrix
    match term := parsed(side):
        case terms.Density():
            return "density"
        case terms.Expectation() | terms.Variance() | terms.Covariance():
            return "moment"
        case terms.Power(terms.Constant() | terms.Number(), _):
            return ""
        case terms.LawDensity() | terms.Average():
            return "function"
        case terms.Power(base, terms.Number()) if not base.args or type(base) is terms.Member:
            return "symbol" if key(side)[0] in ("hat", "sigma", "s", "S") else ""
    shape = _shape(side)
    found = _SHAPE.fullmatch(shape)
    if not found or found["call"] and not _is_one_bracket(found["call"]):
        return ""
    if found["call"]:
        return "density" if key(side)[0] in ("p", "P") else "function"
    return "" if isinstance(term, terms.Call) or re.search(r"\^\{?-?n", shape) else "symbol"


def _shape(side: str) -> str:
    """One letter for each token, with braces only around whole scripts."""
    letters = {"symbol": "s", "word": "w", "accent": "a", "[": "(", "]": ")", "number": "n"}
    shape = "".join(letters.get(t.kind, t.kind if len(t.kind) == 1 else "?") for t in tokens(side))
    shape, count = shape[:-1], 1
    while count:
        shape, count = re.subn(
            r"(?<![_^])\{([^{}]*)\}|(?<=\{)([^{}]*)\{([^{}]*)\}", r"\1\2\3", shape
        )
    return shape


def _is_one_bracket(shape: str) -> bool:
    return all(shape[:end].count("(") - shape[:end].count(")") for end in range(1, len(shape)))


@lru_cache(maxsize=_REMEMBERED)
def variables(side: str) -> frozenset[str]:
    """The symbols that a side binds, or uses as random variables or their values."""
    term = parsed(side)
    return frozenset(str(terms.base_of(x).head) for x in (() if term is None else _values(term)))


def _values(term: Term) -> Iterator[Term]:
    for node in term.walk():
        if isinstance(node, terms.Takes):
            yield from (node.variable, *[node.value] * (not node.style))
        elif isinstance(node, terms.Random | terms.Event):
            yield node
        elif isinstance(node, terms.LawDensity) and not node.value.args:
            yield node.value
        elif isinstance(node, terms.Binder):
            yield from node.bound
