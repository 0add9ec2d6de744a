"""A Bayesian network: tables that list all their parents, and the posteriors that they give."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

from bayesteps.assumptions import Assumptions, Scope
from bayesteps.errors import ModelError
from bayesteps.kernel.discrete import tables as kernel
from bayesteps.networks.order import plan, standing_order
from bayesteps.networks.table import Names, Table, names_of, state_term, symbol_for
from bayesteps.reading import read_problem
from bayesteps.terms import (
    Density,
    Group,
    Listed,
    Message,
    Number,
    Relation,
    Tabulated,
    Takes,
    Term,
    Variable,
    equal,
    own_value,
    times,
    variable_of,
)


def from_pgmpy(network: Any) -> list[Table]:
    """The tables of a discrete pgmpy network."""
    if not (hasattr(network, "get_cpds") and hasattr(network, "nodes")):
        raise ModelError(f"a {type(network).__name__} is not a pgmpy network")
    tables: list[Table] = []
    for cpd in network.get_cpds():
        if not hasattr(cpd, "state_names"):
            raise ModelError(f"{cpd.variable} has no table, so the network is not discrete")
        child, *parents = cpd.variables
        if set(parents) != set(network.get_parents(child)):
            raise ModelError(f"the table of {child} has other parents than the graph gives it")
        values = cpd.values.transpose([*range(1, len(parents) + 1), 0])
        states = {str(name): cpd.state_names[name] for name in cpd.variables}
        tables.append(Table(str(child), values, [*map(str, parents)], states))
    if missing := sorted({*map(str, network.nodes())} - {table.variables[0] for table in tables}):
        raise ModelError(f"{missing[0]} has no table")
    return tables


class Network:
    """It is `complete` if every parent has a table, so that it fixes the distribution."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self.owner: dict[str, Table] = {}
        for table in tables:
            if table.evidence:
                raise ModelError(f"{table.title} is a posterior, not a part of a network")
            for name in table.variables:
                if self.owner.setdefault(name, table) is not table:
                    raise ModelError(f"{name} has two tables")
        self.tables = self._parents_first()
        self.states = {name: table.states[name] for name, table in self.owner.items()}
        for table, name in [(each, name) for each in self.tables for name in each.given]:
            states, rows = self.states.setdefault(name, table.states[name]), table.states[name]
            if stray := [state for state in rows if state not in states]:
                raise ModelError(
                    f"in {table.title}, {name} has no state {stray[0]!r}; it has {list(states)}"
                )
            if missing := [state for state in states if state not in rows]:
                raise ModelError(f"{table.title} has no row for {name} = {missing[0]}")
        self.complete = len(self.owner) == len(self.states)
        self.symbols = {name: symbol_for(name) for name in self.states}
        self.names = {variable_of(symbol): name for name, symbol in self.symbols.items()}
        self.items = {
            name: {s: Takes(variable, state_term(s), style="equation") for s in self.states[name]}
            for variable, name in self.names.items()
        }
        self.cases = {item for own in self.items.values() for item in own.values()}
        self._free = {self.symbols[n]: Takes(v, self.symbols[n]) for v, n in self.names.items()}
        self._listed = {
            n: Listed(*[i.value for i in own.values()]) for n, own in self.items.items()
        }
        self.decimals = [Number(0, style="decimal")] * any(t.decimals for t in self.tables)

    def _parents_first(self) -> list[Table]:
        tables = {
            table: [self.owner[p] for p in table.given if p in self.owner]
            for table in self.owner.values()
        }
        try:
            return list(TopologicalSorter(tables).static_order())
        except CycleError as error:
            names = [", ".join(table.variables) for table in error.args[1]]
            raise ModelError(f"the tables have a cycle: {' → '.join(names)}") from None

    def variable(self, name: str) -> Variable:
        if name not in self.symbols:
            near = get_close_matches(str(name), self.symbols, n=3, cutoff=0.5)
            hint = f"; did you mean {' or '.join(near)}?" if near else ""
            raise ModelError(f"the model has no variable {name}{hint}")
        return self.symbols[name]

    def item(self, name: str, state: Hashable) -> Takes:
        """The variable at a state, which may be given as it prints."""
        self.variable(name)
        own = self.items[name]
        if isinstance(state, Hashable) and state in own:
            return own[state]
        if not (found := [item for key, item in own.items() if str(key) == str(state)]):
            raise ModelError(
                f"{name} has no state {state}; it has {', '.join(map(str, self.states[name]))}"
            )
        return found[0]

    def read(self, formula: object) -> Term:
        if isinstance(formula, Term):
            return formula
        return read_problem([formula], (), [*map(own_value, self.names)]).claims[0]

    def _ranges(self) -> Iterator[Term]:
        return (
            Relation("∈", variable, self._listed[name]) for variable, name in self.names.items()
        )

    def structure(self) -> tuple[Term, ...]:
        """The ranges and the factorization, without the numbers."""
        factors = [table.density() for table in self.tables]
        targets = [item for factor in factors for item in factor.targets]
        roots = dict.fromkeys(i for factor in factors for i in factor.given if i not in targets)
        factors[:0] = [factors[0].of(roots)] if roots else []
        joint = factors[0].of([*roots, *targets])
        return *self._ranges(), *([equal(joint, times(*factors))] if len(factors) > 1 else [])

    def statements(self) -> tuple[Term, ...]:
        """All that it says, as ordinary assumptions."""
        entries = [(table, *entry) for table in self.tables for entry in table.entries.items()]
        return *self.structure(), *[
            equal(t.density(cell), t.written(value)) for t, cell, value in entries
        ]

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        rescaled = [name for table in self.tables if table.rescaled for name in table.variables]
        template = "rows within 0.000001 of 1 were rescaled to add up to 1, in the tables of {0}"
        notes = [Message("each table lists all its parents, so the tables multiply")]
        notes = notes if len(self.tables) > 1 else []
        return (*notes, *([Message(template, tuple(rescaled))] if rescaled else []))

    def _tabulated(self, table: Table) -> Tabulated:
        names, count = table.variables + table.given, len(table.variables)
        cells = product(*[self.states[name] for name in names])
        entries = [Number(table.entries[cell[count:] + cell[:count]]) for cell in cells]
        return Tabulated(table.density(), self._states(names), Group(*entries))

    def _states(self, names: Iterable[str]) -> Term:
        return Group(*[self._listed[name] for name in names])

    @cached_property
    def assumptions(self) -> Assumptions:
        if not self.complete:
            missing = next(name for name in self.states if name not in self.owner)
            raise ModelError(f"{missing} has no table")
        return Assumptions([*self._ranges(), *map(self._tabulated, self.tables)])

    @property
    def checked(self) -> kernel.Tables:
        return kernel.tables_of(self.assumptions)

    @cached_property
    def _standing_order(self) -> Term | None:
        return standing_order(self.checked)

    def order(self, kept: kernel.Axes, fixed: Iterable[int]) -> Term:
        """The order in which to sum out the other variables."""
        if len(kept) <= 1 and self._standing_order is not None:
            return self._standing_order
        return plan(self.checked, kept, fixed).order(self.checked)

    def scope(self) -> Scope:
        """One for each query, so that what is remembered of a query goes with it."""
        return Scope(self.assumptions)

    def posterior(self, variables: Names, evidence: Mapping[str, Hashable]) -> Table:
        names, observed = names_of(variables), names_of(list(evidence))
        free = tuple(self._free[self.variable(name)] for name in names)
        given = tuple(map(self.item, observed, evidence.values()))
        density = Density.build("p", (Group.build(None, free), Group.build(None, given)), "P")
        if len({*names, *observed}) < len(free + given) or not names:
            raise ModelError(f"{density} needs a variable, and each only once")
        scope, tables = self.scope(), self.checked
        order = self.order(tables.axes(free), tables.axes(given))
        if (entries := kernel.posterior(scope, density, order)) is None:
            raise impossible(density)
        found = Tabulated(density, self._states(names), Group(*map(Number, entries)))
        kernel.contraction(found, scope, order)
        states = {name: self.states[name] for name in names}
        return Table.of_posterior(states, entries, given, bool(self.decimals))


def impossible(density: Density) -> ModelError:
    return ModelError(f"the evidence is impossible: {density.of(density.given)} = 0")
