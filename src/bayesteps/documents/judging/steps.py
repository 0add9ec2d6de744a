"""One relation of a chain, and what is said of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bayesteps.documents.context.spelling import kind_of, parsed
from bayesteps.documents.evidence.weighing import Evidence
from bayesteps.documents.findings import Status
from bayesteps.documents.sources.chains import Sign
from bayesteps.terms import Term


class Verdict(NamedTuple):
    status: Status
    message: str
    evidence: Evidence | None = None
    correction: Term | None = None


@dataclass(frozen=True)
class Step:
    left: str
    sign: Sign
    right: str
    ranges: tuple[str, ...]
    earlier: tuple[str, ...]  # the sides before `left`
    place: str
    lone: bool
    last: str  # the side that ends the chain
    prose: str  # around its display
    lead: str  # the words just before its display
    around: str  # the sentence that its display is part of, and the remark on its row
    implied: bool  # whether an arrow leads to it
    before: Status = Status.proved  # of the step above

    def to_end(self) -> "Step":
        return replace(self, right=self.last)

    def stated(self, left: str = "", right: str = "", sign: str = "", ranges: bool = True) -> str:
        kind = self.sign.kind
        sign = sign or (self.sign.text if kind in "∈⊥" else "=" if kind in "≔≈" else kind)
        sign = r"\sim" if sign == "~" else sign
        clauses = [f"{left or self.left} {sign} {right or self.right}", *self.ranges * ranges]
        return r", \quad ".join(clauses)

    def between(self, left: str, right: str) -> str:
        """The statement with other sides, and without ranges that cannot be read."""
        unread = self.ranges and parsed(self.stated()) is None
        return self.stated(left, right, ranges=not unread)

    @cached_property
    def text(self) -> str:
        return self.between(self.left, self.right)

    @cached_property
    def head(self) -> str:
        """What stands on the left: a "symbol", a "function", a "density", a "moment", or ""."""
        return kind_of(self.left)
