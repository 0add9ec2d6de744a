"""A list of assumptions that can be kept and used again."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from bayesteps.assumptions import Scope
from bayesteps.errors import ModelError
from bayesteps.independence import from_graph, markov_blanket
from bayesteps.networks import Network, Table, from_pgmpy
from bayesteps.networks.table import Names
from bayesteps.reading import read_problem
from bayesteps.terms import Term, Variable

Formula = Term | str


@dataclass(frozen=True, init=False)
class Model:
    """Statements, as terms or LaTeX. They are read afresh with each claim."""

    parts: tuple[Formula | Table, ...]
    network: Network | None = field(compare=False, repr=False)

    def __init__(self, statements: Assume = ()) -> None:
        if isinstance(statements, Model):  # keep what its network has worked out
            vars(self).update(vars(statements))
            return
        single = isinstance(statements, Formula | Table)
        if not single and not isinstance(statements, Iterable | None):
            raise ModelError(f"assume takes a list of statements, not {statements!r}")
        found = [statements] if single else statements or ()
        flat = [s for item in found for s in (item.parts if isinstance(item, Model) else [item])]
        tables = [part for part in flat if isinstance(part, Table)]
        vars(self).update(parts=tuple(flat), network=Network(tables) if tables else None)

    @cached_property
    def statements(self) -> tuple[Formula, ...]:
        """With each table as the equations of its entries."""
        formulas = [part for part in self.parts if not isinstance(part, Table)]
        return (*formulas, *(self.network.statements() if self.network else ()))

    @property
    def whole_network(self) -> Network | None:
        """The network, if the model is nothing but tables and they fix the distribution."""
        whole = (
            self.network and self.network.complete and len(self.network.tables) == len(self.parts)
        )
        return self.network if whole else None

    @classmethod
    def from_pgmpy(cls, network: object) -> Model:
        """The tables of a discrete pgmpy network."""
        return cls(from_pgmpy(network))

    def variable(self, name: str) -> Variable:
        """A variable of the tables, by its name."""
        if not self.network:
            raise ModelError(f"the model has no tables, so it has no variable {name}")
        return self.network.variable(name)

    def posterior(self, variables: Names, evidence: Mapping[str, Hashable] | None = None) -> Table:
        """The exact table of some variables, given the states of others."""
        if not self.network or len(self.network.tables) < len(self.parts):
            raise ModelError("a posterior table needs a model of tables and nothing else")
        return self.network.posterior(variables, evidence or {})

    @classmethod
    def from_graph(cls, graph: object) -> Model:
        """The factorization of a directed graph: pairs (parent, child), or a networkx DAG."""
        return cls([from_graph(graph)])

    def markov_blanket(self, variable: Formula) -> tuple[Term, ...]:
        """The variables that screen this one from all others, in the model's factorization."""
        problem = read_problem([variable], self.statements)
        return markov_blanket(problem.claims[0], Scope.of(problem.assumptions))

    def __iter__(self) -> Iterator[Formula]:
        return iter(self.statements)

    def __add__(self, more: Assume) -> Model:
        return Model([self, Model(more)])


Assume = Model | Formula | Table | Iterable[Formula | Table | Model] | None
