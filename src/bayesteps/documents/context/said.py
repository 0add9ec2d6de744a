"""One thing that a page has stated."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from bayesteps import terms
from bayesteps.documents.context.spelling import (
    families,
    is_abstract,
    key,
    kind_of,
    names,
    symbols,
    targets,
    written,
)
from bayesteps.errors import BayestepsError
from bayesteps.reading import read_problem

INDICES = frozenset("ijklmnst")


@dataclass(frozen=True)
class Said:
    """Something that the page has stated, and that later steps may use.

    | Kind | Is |
    |---|---|
    | definition, model, domain | given to the engine as an assumption |
    | asked | the same, by a comment |
    | premise | an equation that is no identity, which later lines may rearrange |
    | result | what a chain has shown |
    | alias | a name for a list |
    | unread | of no use, except that it may explain a step |

    `right` is what may be put in the place of `left`, anywhere if `sign` is =, only for a
    whole side if it is ≡, and only for a whole side of a proportion if it is ∝.
    """

    kind: str
    statement: str
    left: str
    right: str
    place: str
    inline: bool = False
    sign: str = "="
    shown: bool = True  # false for a claim that was not shown
    level: int = 0  # of its section
    expired: bool = False

    @cached_property
    def usable(self) -> bool:
        """Whether the engine can take it as an assumption."""
        try:
            read = read_problem([], [self.statement], guessing=True).assumptions
        except BayestepsError:
            return False
        return not any(terms.Opaque in term.kinds for term in read)

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(name.letter for name in written(self.left)[:2])

    @cached_property
    def indices(self) -> frozenset[str]:
        """The letters in the subscripts on its left for which it holds at any value."""
        left, right = ("".join(n.subscript for n in written(s)) for s in (self.left, self.right))
        labelled = kind_of(self.left) == "symbol"
        return frozenset(x for x in left if x in INDICES and (x in right or not labelled))

    @cached_property
    def recursive(self) -> bool:
        """Whether it gives μ_s by μ_{s-1}, or α(h_t) by α(h_{t-1})."""
        if kind_of(self.left) not in ("symbol", "function") or not written(self.left):
            return False
        head, called = written(self.left)[0], kind_of(self.left) == "function"
        again = [name for name in written(self.right) if name.letter == head.letter]
        return any(called or set(name.subscript) & set(head.subscript) & INDICES for name in again)

    @cached_property
    def label(self) -> str:
        """The name that a definition gives: the f of f(x)."""
        return next(map(str, written(self.left)), "")

    @cached_property
    def is_law(self) -> bool:
        formula = kind_of(self.left) == "density" and not is_abstract(self.right)
        own = formula and not targets(self.left).isdisjoint(names(self.right))
        return own or "~" in key(self.statement)

    @property
    def is_number(self) -> bool:
        """Whether it states a probability or a moment."""
        return self.kind == "model" and bool(self.right) and not symbols(self.right)

    @cached_property
    def is_value(self) -> bool:
        """Whether it sets a symbol to a number or to another symbol, as an example does."""
        return kind_of(self.left) == "symbol" and (
            not symbols(self.right) or kind_of(self.right) == "symbol"
        )

    @property
    def is_normalizer(self) -> bool:
        """Whether it is a worked value of a letter that stands for one."""
        worked = not self.inline and not {"/", "\\frac", "^"}.isdisjoint(key(self.right))
        return self.label in ("alpha", "eta", "c", "C", "Z") and self.is_value and worked

    @cached_property
    def subject(self) -> tuple[object, ...]:
        """What it settles. Of two statements with one subject, only one can be used."""
        if self.kind == "definition":
            return (self.label,)
        if self.kind == "model" and self.is_law:
            cases = [*re.findall(r"=\s*\w+|_\{?\d", self.left.partition(r"\sim")[0])[:1]]
            return (targets(self.left), *cases)
        return key(self.statement if self.kind != "model" or not self.right else self.left)

    def speaks_of(self, wanted: Collection[str]) -> bool:
        """A definition or a range for x_i speaks of x_j too, and one for f speaks of f'."""
        if self.kind not in ("definition", "domain"):
            return not self._families.isdisjoint(families(wanted))
        if not self._names.isdisjoint(wanted):
            return True
        return bool(self._sequence) and any(name.startswith(self._sequence) for name in wanted)

    @cached_property
    def _names(self) -> frozenset[str]:
        if self.kind == "domain":
            return symbols(self.left)
        slopes = [f"{self.label}'"] * (kind_of(self.left) == "function")
        return frozenset([self.label, *slopes])

    @cached_property
    def _sequence(self) -> str:
        """How the names of the other members start, if it holds for them too."""
        letter, _, subscript = self.label.partition("_")
        general = subscript in INDICES if self.kind == "domain" else self.indices
        return f"{letter}_" if general else ""

    @cached_property
    def _families(self) -> frozenset[str]:
        return families(symbols(self.statement))
