"""Putting what an earlier equation says in the place of its left side, in the author's own text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bayesteps import terms
from bayesteps.documents.context.said import Said
from bayesteps.documents.context.spelling import (
    Key,
    Name,
    families,
    group_end,
    is_abstract,
    is_derivative,
    key,
    kind_of,
    parsed,
    plain,
    stands_at,
    symbols,
    tokens,
    written,
)

_INDEX = re.compile(r"([a-zA-Z])([-+]\d+)?")
_UNIT = re.compile(r"\([^()]*\)|[^,]")  # one index of several: α_{(t+1)k}
_Values = dict[str, str]


class Use(NamedTuple):
    """A stretch of a formula that an earlier line has equated with something."""

    start: int
    end: int
    spelt: Key
    value: str
    said: Said


def uses(text: str, equations: Sequence[Said]) -> list[Use]:
    """Those that do not overlap. The longest wins, and then the equation that is listed first."""
    letters = {name.letter for name in written(text)}
    bearing = [said for said in equations if not said.letters.isdisjoint(letters)]
    found = [use for said in bearing for use in _as_written(text, said)]
    found += [use for said in bearing for use in _at_other_values(text, said)]
    chosen: list[Use] = []
    for use in sorted(found, key=lambda use: use.start - use.end):
        if all(use.end <= other.start or other.end <= use.start for other in chosen):
            chosen.append(use)
    return sorted(chosen, key=lambda use: use.start)


def substituted(text: str, found: Iterable[Use]) -> str:
    for use in reversed([*found]):
        value = use.value if use.said.kind == "alias" else f"\\left( {use.value} \\right)"
        text = f"{text[: use.start]} {value} {text[use.end :]}"
    return text


def _as_written(text: str, said: Said) -> Iterator[Use]:
    wanted, spelt, found = key(said.left), key(text), plain(text)
    for at in range(len(found)):
        if spelt[at] != wanted[0] or not stands_at(wanted, spelt, at):
            continue
        before, after = ("", *spelt)[at], (*spelt, "")[at + len(wanted)]
        if said.kind == "alias" and not (before in [*"(,|;"] and after in [*"),|;"]):
            continue  # y is a list only as an argument, and not in y^T y
        span = _span(text, found[at].at, found[at + len(wanted) - 1].at)
        if span and before != "^" and (kind_of(said.left) or _is_unit(text, *span)):
            yield Use(*span, wanted, said.right, said)


def _span(text: str, first: int, last: int) -> tuple[int, int] | None:
    """Where a run of tokens stands, with the braces that it opens or closes."""
    before, depth = [token for token in tokens(text) if token.at < first], 0
    for token in tokens(text)[len(before) :]:
        if token.at > last and (depth == 0 or token.kind != "}"):
            return (first, token.at) if depth == 0 else None
        depth += {"{": 1, "}": -1}.get(token.kind, 0)
        if depth < 0:
            if not before or before[-1].kind != "{":
                return None
            first, depth = before.pop().at, 0
    return None


def _is_unit(text: str, start: int, end: int) -> bool:
    """Whether brackets around it change nothing, as they would around the a + b of 2a + b."""
    whole, marked = (
        parsed(text),
        parsed(f"{text[:start]} 1 \\cdot ({text[start:end]}) {text[end:]}"),
    )
    if (start, end) == (0, len(text)):
        return True
    return whole is not None and marked is not None and _bare(whole) == _bare(marked)


def _bare(term: terms.Term) -> terms.Term:
    term = term.map(_bare)
    if isinstance(term, terms.Times):
        return terms.times(*[factor for factor in term.args if factor != terms.ONE])
    return terms.plus(*term.args) if isinstance(term, terms.Plus) else term


def _at_other_values(text: str, said: Said) -> Iterator[Use]:
    """An equation for α(h_t) serves for α(h_{t-1}), and one for p(x | θ) serves for p(x_i | θ)."""
    if (kind := kind_of(said.left)) not in (
        "symbol",
        "function",
        "density",
    ) or said.kind == "alias":
        return
    if not written(said.left) or said.recursive or kind == "density" and is_abstract(said.right):
        return
    head = written(said.left)[0]
    every, formal = tokens(text), _arguments(said.left, head)
    for name in written(text):
        if name.letter != head.letter or (values := _indices(head, name, said)) is None:
            continue
        actual = _arguments(text, name) if formal else []
        end = every[group_end(every, name.end) if actual else name.end].at
        stretch = text[every[name.start].at : end]
        if formal and not actual:  # the J of ∂J/∂μ, which was J(μ, v)
            if is_derivative(text) and name.letter not in symbols(said.right):
                yield Use(every[name.start].at, end, key(stretch), _put(said.right, values), said)
        elif len(formal) == len(actual) and _matched(formal, actual, said, values) and values:
            left, free = _put(said.left, values), symbols(said.right) - symbols(said.left)
            same = key(left) == key(stretch) or parsed(left) == parsed(stretch) is not None
            if same and all(free.isdisjoint(symbols(value)) for value in values.values()):
                yield Use(every[name.start].at, end, key(stretch), _put(said.right, values), said)


def _arguments(text: str, head: Name) -> list[str]:
    every, found = tokens(text), []
    if every[head.end].kind not in "([":
        return []
    start, at, last = head.end + 1, head.end + 1, group_end(every, head.end) - 1
    while at <= last:
        if at == last or every[at].kind in ",;|∣":
            found.append(text[every[start].at : every[at].at])
            start = at + 1
        at = at + 1 if at == last else group_end(every, at)
    return found


def _indices(formal: Name, actual: Name, said: Said) -> _Values | None:
    """The values of the indices in one subscript that make it the other."""
    if formal.subscript == actual.subscript:
        return {}
    pairs = [(formal.subscript, actual.subscript)]
    if not _INDEX.fullmatch(formal.subscript):
        ours, theirs = _UNIT.findall(formal.subscript), _UNIT.findall(actual.subscript)
        pairs = list(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else []
    values: _Values = {}
    for old, new in ((old.strip("()"), new.strip("()")) for old, new in pairs if old != new):
        found = _INDEX.fullmatch(old)
        if not (found and found[1] in said.indices and (_INDEX.fullmatch(new) or new.isdigit())):
            return None
        values[found[1]] = f"{new}{-int(found[2]):+}" if found[2] else new
    return values or None


def _matched(formal: list[str], actual: list[str], said: Said, values: _Values) -> bool:
    """Add what the arguments say of the symbols. Whether the whole then fits is tested later."""
    for old, new in zip(formal, actual, strict=True):
        if key(old) == key(new):
            continue
        if not (written(old) and written(new)):
            return False
        ours, theirs = written(old)[0], written(new)[0]
        alike = families([ours.letter]) == families([theirs.letter])
        if kind_of(old) == "symbol" and not ours.subscript:
            if alike and kind_of(new) == "symbol" or kind_of(said.left) == "function":
                values[ours.letter] = new
        elif alike:
            for symbol, value in (_indices(ours, theirs, said) or {}).items():
                values.setdefault(symbol, value)
            if ours.letter != theirs.letter and len(ours.letter) == len(theirs.letter) == 1:
                values[f"{ours.letter}_"] = theirs.letter
    return True


def _put(text: str, values: _Values) -> str:
    """A key "x" replaces that symbol, and "x_" the letter of each of its members."""
    every = tokens(text)
    for name in reversed(written(text)):
        start, end = every[name.start].at, every[name.end].at
        if name.subscript and f"{name.letter}_" in values:
            text = text[:start] + values[f"{name.letter}_"] + text[start + 1 :]
        elif not name.subscript and (value := values.get(name.letter)):
            index = re.fullmatch(r"[-+\w]+", value) or kind_of(value) == "symbol"
            text = f"{text[:start]}{{{value if index else f'({value})'}}} {text[end:]}"
    return text
