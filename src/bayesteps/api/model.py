"""A list of assumptions that can be kept and used again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bayesteps.errors import ModelError
from bayesteps.independence import from_graph
from bayesteps.terms import Term

Formula = Term | str


@dataclass(frozen=True, init=False)
class Model:
    """Statements, as terms or LaTeX. They are read with each claim, which may say what a symbol is."""

    statements: tuple[Formula, ...]

    def __init__(self, statements: Assume = ()) -> None:
        single = isinstance(statements, Formula)
        if not single and not isinstance(statements, Iterable | None):
            raise ModelError(f"assume takes a list of statements, not {statements!r}")
        found = [statements] if single else statements or ()
        flat = [s for item in found for s in (item if isinstance(item, Model) else [item])]
        object.__setattr__(self, "statements", tuple(flat))

    @classmethod
    def from_graph(cls, graph: object) -> Model:
        """The factorisation of a directed graph: pairs (parent, child), or a networkx DAG."""
        return cls([from_graph(graph)])

    def __iter__(self) -> Iterator[Formula]:
        return iter(self.statements)

    def __add__(self, more: Assume) -> Model:
        return Model([self, Model(more)])


Assume = Model | Formula | Iterable[Formula | Model] | None
