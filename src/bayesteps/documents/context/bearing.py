"""What a page has said so far, and the part of it that bears on one step."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bayesteps import terms
from bayesteps.documents.context.said import INDICES, Said
from bayesteps.documents.context.spelling import (
    is_abstract,
    key,
    kind_of,
    names,
    symbols,
    variables,
)

MOST_STATEMENTS, MOST_PREMISES = 16, 3  # for one step
MOST_REMEMBERED = 300  # so that a step of a long page costs no more than one of a short page
_BINARY = re.compile("Ber|Cat|Mult")  # of these laws, even algebra may use the values: x² = x
_STATED = ("definition", "model", "domain", "alias", "premise", "unread")


class Context:
    def __init__(self) -> None:
        self.said: list[Said] = []
        self.ahead: list[Said] = []  # definitions further down the section, the nearest first
        self.solving: tuple[str, str] | None = None  # the equation being solved, and its place
        self.computed: set[terms.Term] = set()  # decimals that were rounded
        self.seen: set[str] = set()  # the symbols of earlier displays that awaited no definition
        self.level = 0

    def heading(self, level: int) -> None:
        """Assumptions end with their section. Notation may still help a proof after that."""
        lasting = ("definition", "result", "alias")
        self.said = [
            said if said.level < level else replace(said, expired=True)
            for said in self.said
            if said.level < level
            or (said.kind in lasting or said.sign == "=")
            and symbols(said.right)
            and not said.is_value
        ]
        self.level, self.solving, self.computed, self.seen = level, None, set(), set()

    def item(self, level: int) -> None:
        """The items of a list share their notation, and each may have its own laws and values."""
        self.said = [s for s in self.said if s.level < level or not (s.is_law or s.is_value)]
        self.level, self.solving = level, None

    def add(self, said: Said) -> None:
        self.said.append(replace(said, level=self.level))
        if len(self.said) > MOST_REMEMBERED:
            self.said.remove(
                min(self.said, key=lambda said: (said.kind == "asked", not said.expired))
            )

    def forget(self, left: str) -> None:
        self.said = [said for said in self.said if key(said.left) != key(left)]

    def current(self, *kinds: str) -> list[Said]:
        return [said for said in self.said if said.kind in kinds and not said.expired]

    def forms(self, left: str, signs: str = "=") -> list[Said]:
        """What that has been equated with, the latest first."""
        found = [s for s in reversed(self.said) if s.right and s.sign in signs]
        return [said for said in found if said.kind != "alias" and key(said.left) == key(left)]

    def equations(self, earliest: bool = False) -> list[Said]:
        """Those that may be put into a formula. A symbol's definition is assumed instead."""
        found = [s for s in self.said if s.right and s.sign == "=" and s.kind != "alias"]
        defined = {s.label for s in found if s.kind == "definition" and s.usable}
        found = [s for s in found if kind_of(s.left) != "symbol" or s.label not in defined]
        found = sorted(found if earliest else found[::-1], key=lambda said: said.expired)
        return found + [s for s in self.ahead if s.kind == "premise"]

    def proportions(self) -> list[Said]:
        return [s for s in reversed(self.said) if s.right and s.sign == "∝" and not s.expired]

    def formulas(self) -> list[Said]:
        """The definitions of symbols by formulas, the latest first."""
        found = [said for said in reversed(self.current("definition")) if not said.is_value]
        return [said for said in found if said.right and kind_of(said.left) == "symbol"]

    def binding(self, text: str) -> list[Said]:
        """What no step may be read without: the comments, and the shapes of its arrays."""
        found = [s for s in self.current("asked", "domain") if s.speaks_of(symbols(text))]
        shapes = [s for s in found if "reals" in key(s.statement) and "^" in key(s.statement)]
        return [s for s in found if s.kind == "asked" or s in shapes and s.usable]

    def aliases(self) -> list[Said]:
        return [said for said in reversed(self.said) if said.kind == "alias"]

    def bearing(
        self, left: str, right: str, model: bool = False, values: bool = False
    ) -> list[Said]:
        """The definitions and domains of the symbols of two sides, and perhaps their model.

        A value, or a definition that is over or is yet to come, is taken only for a symbol that is
        not on both sides: x = 2 would hide the slip in x² = 2x.
        """
        ours, theirs = symbols(left), symbols(right)
        wanted, common = set(ours | theirs), frozenset() if values else ours & theirs
        fixed = variables(left) | variables(right)
        kinds = ("definition", "domain", "asked", *["model"] * model)
        stated = [s for s in reversed(self.said) if s.kind in kinds]
        old = [s for s in stated if s.expired and s.kind == "definition" and not s.is_value]
        old = [s for s in old if not s.speaks_of(ours & theirs)]
        ahead = [s for s in self.ahead if s.kind == "definition" and s.label not in common]
        ahead = ahead if symbols(left) and symbols(right) else []  # a solution is no definition
        live = sorted([s for s in stated if not s.expired], key=lambda said: said.inline)
        waiting = [*live, *ahead, *old]
        found: dict[tuple[object, ...], Said] = {}
        while len(found) < MOST_STATEMENTS:
            size = len(found)
            for said in waiting:
                if said.subject in found or not said.speaks_of(wanted):
                    continue
                if said.kind == "definition" and (
                    (said.is_value and not _takes_value(said, left, right, common | fixed))
                    or (said.label in fixed and (said.inline or not model))
                    or _is_circular(said, found.values())
                ):
                    continue
                if said.usable:
                    found[said.subject] = said
                    wanted |= symbols(said.statement) if said.kind != "domain" else set()
            if len(found) == size:
                break
        return sorted([*found.values()][:MOST_STATEMENTS], key=self._position)

    def _position(self, said: Said) -> int:
        return next((at for at, other in enumerate(self.said) if other is said), len(self.said))

    def premises(self, left: str, right: str) -> list[Said]:
        """The last few equations that a step may be a rearrangement of, or may draw on."""
        ours, theirs = names(left), names(right)
        recent = [s for s in self.current("premise") if s.usable][-2 * MOST_PREMISES :]
        related = [s for s in recent if len(names(s.statement) & (ours | theirs)) > 1]
        return [s for s in related if names(s.statement) & (ours ^ theirs or ours)][-MOST_PREMISES:]

    def passed_over(self, text: str, used: list[Said], head: str) -> list[Said]:
        """What the page says of the symbols of a statement, and that could not be used.

        The first link of its own chain, which starts at `head`, is no such thing.
        """
        wanted = symbols(text).union(*[symbols(said.right) for said in used])
        plain = names(text).union(*[names(said.right) for said in used])
        settled = {said.subject for said in used} | {key(said.left) for said in used}
        own = [said for said in self.said[-1:] if head and key(said.left) == key(head)]
        return [said for said in used if said.expired] + [
            said
            for said in self.said
            if said.kind in _STATED and said.kind != "domain" and said not in used + own
            if not said.expired or said.kind == "definition"
            if said.subject not in settled
            if said.kind != "model" or is_abstract(text) or _BINARY.search(said.statement)
            if (
                said.speaks_of(wanted)
                if said.kind == "definition"
                else not names(said.left).isdisjoint(plain)
            )
        ]


def _takes_value(value: Said, left: str, right: str, barred: frozenset[str]) -> bool:
    """x_i = 1 is one case of many. So are x = 0 and t = 1, except in a worked example."""
    letter, _, subscript = value.label.partition("_")
    own, numbers = symbols(left) | symbols(right), not (symbols(left) and symbols(right))
    if (
        not barred.isdisjoint((value.label, letter))
        or (value.right == "0" or value.label in ("k", "t"))
        and not numbers
    ):
        return False
    if INDICES.isdisjoint(subscript) and "^" not in key(value.left):
        return value.label in own or not symbols(value.right)
    return value.label in own and {"∑", "∏"}.isdisjoint(key(left) + key(right))


def _is_circular(definition: Said, others: Iterable[Said]) -> bool:
    bodies = {said.label: symbols(said.right) for said in others if said.kind == "definition"}
    reached, waiting = set[str](), [*symbols(definition.right)]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += bodies.get(name, ())
    return definition.label in reached
