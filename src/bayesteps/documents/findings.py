"""What `check` says of one relation."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from bayesteps.documents.sources.pages import located
from bayesteps.export import Block


class Status(StrEnum):
    proved = "proved"
    tested = "tested"
    assumed = "assumed"
    conditional = "conditional"
    loose = "loose"
    suspect = "suspect"
    wrong = "wrong"
    unchecked = "unchecked"


DOUBTFUL = (Status.conditional, Status.loose, Status.suspect)


@dataclass(frozen=True)
class Finding:
    """`latex` is as the author typed it. In a notebook, `line` counts from the top of `cell`."""

    path: str
    line: int
    status: Status
    latex: str
    message: str
    cell: int | None = None
    correction: str | None = None  # the step, where one small edit mends it
    baselined: bool = False
    expanded: str = ""  # the step without the author's macros
    evidence: tuple[Block, ...] = ()  # the proof or the counterexample

    @property
    def place(self) -> str:
        return located(self.path, self.cell, self.line)

    def fails(self, strict: bool) -> bool:
        flagged = self.status == Status.wrong or strict and self.status in DOUBTFUL
        return flagged and not self.baselined

    def to_dict(self) -> dict[str, Any]:
        always = {"path": self.path, "line": self.line, "status": self.status.value}
        extra = {"cell": self.cell, "correction": self.correction, "baselined": self.baselined}
        words = {"latex": self.latex, "message": self.message}
        return always | words | {name: value for name, value in extra.items() if value}
