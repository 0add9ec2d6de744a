"""A joint or conditional table with named states, in exact numbers."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from numbers import Real
from typing import Any

from bayesteps.errors import LimitError, ModelError
from bayesteps.export import Block, Exportable, Prose, document
from bayesteps.rules.cases import number, rounded
from bayesteps.terms import (
    Density,
    Listed,
    Message,
    Number,
    Relation,
    State,
    Takes,
    Term,
    Variable,
    equal,
    variable_of,
)
from bayesteps.terms.names import spelling, stem

TOLERANCE = Fraction(1, 10**6)  # how far from 1 a row may be, and still be rescaled
MOST_ENTRIES = 1_000_000
MOST_ROWS_SHOWN = 64
_DECIMALS = (Number(0, style="decimal"),)

Names = str | Variable | Sequence[str | Variable]
Cell = tuple[Hashable, ...]


def symbol_for(name: str) -> Variable:
    """A name such as "what" or "x'" is a word here, not a hat or a value."""
    parts = spelling(name)
    return Variable(f'"{name}"' if stem(name) != name or parts and parts.accents else name)


def state_term(state: Any) -> Term:
    if isinstance(state, Real) and not isinstance(state, bool):
        return number(_exact(state, "a state"), _DECIMALS)
    return State(str(state))


def _exact(value: object, place: str) -> Fraction:
    """A float is read as the decimal that it prints as."""
    try:
        if not re.search(r"[eE][+-]?[\d_]{4}", text := str(value)):
            return Fraction(text)
    except (ValueError, ZeroDivisionError):
        pass
    raise ModelError(f"{place} is {value!r}, which is not a number")


def names_of(names: Names) -> tuple[str, ...]:
    listed = names if isinstance(names, list | tuple) else [names]
    for name in listed:
        if not isinstance(name, str | Variable) or name == "":
            raise ModelError(f"{name!r} is not the name of a variable")
    return tuple(
        name.name.strip('"') if isinstance(name, Variable) else str(name) for name in listed
    )


class Table(Exportable):
    """P(variables | given), from nested dicts, lists or arrays, or a pandas frame or series.

    Keys and axes run over `given` first and then over `variables`. A tuple is several keys.
    `states` names the positions of lists and arrays, which otherwise count from 0.

    >>> rows = {"ill": {"+": 0.99, "-": 0.01}, "well": {"+": 0.05, "-": 0.95}}
    >>> Table("test", rows, given="patient")["well", "+"]
    Fraction(1, 20)
    """

    def __init__(
        self,
        variables: Names,
        values: Any,
        given: Names = (),
        states: Mapping[str, Iterable[Hashable]] | None = None,
    ) -> None:
        self.variables, self.given = names_of(variables), names_of(given)
        self.names = self.given + self.variables
        if not self.variables or len(set(self.names)) < len(self.names):
            raise ModelError(f"a table needs variables, each once; it has {list(self.names)}")
        self.evidence: tuple[Term, ...] = ()  # what a posterior is conditioned on
        named = {name: tuple(listed) for name, listed in (states or {}).items()}
        self.decimals = False
        self.entries: dict[Cell, Fraction] = {}
        for cell, value in self._cells(values, (), named):
            if cell in self.entries:
                raise ModelError(f"{self.title} has two entries for {self._where(cell)}")
            self.entries[cell] = self._entry(cell, value)
        self.states = {
            name: named.get(name) or tuple(dict.fromkeys(cell[at] for cell in self.entries))
            for at, name in enumerate(self.names)
        }
        self._check_states()
        self.rescaled = tuple(row for row in self._all(self.given) if self._rescale(row))

    @classmethod
    def of_posterior(
        cls,
        states: dict[str, Cell],
        entries: list[Fraction],
        evidence: tuple[Term, ...],
        decimals: bool,
    ) -> Table:
        """From entries that the kernel gave, which need no checking."""
        table = cls.__new__(cls)
        table.variables = table.names = tuple(states)
        table.given, table.rescaled = (), ()
        table.states, table.evidence, table.decimals = states, evidence, decimals
        table.entries = dict(zip(product(*states.values()), entries, strict=True))
        return table

    @property
    def title(self) -> str:
        return f"the table of {', '.join(self.variables)}"

    def _where(self, cell: Cell) -> str:
        return ", ".join(f"{name} = {state}" for name, state in zip(self.names, cell, strict=False))

    def _all(self, names: Iterable[str]) -> Iterator[Cell]:
        return product(*[self.states[name] for name in names])

    def _cells(
        self, values: Any, cell: Cell, named: Mapping[str, Cell]
    ) -> Iterator[tuple[Cell, Any]]:
        if len(cell) == len(self.names):
            yield cell, values
            return
        if hasattr(values, "iterrows"):  # a frame's own items are its columns
            items = values.iterrows()
        elif hasattr(values, "items"):
            items = values.items()
        elif (
            isinstance(values, Sequence)
            and not isinstance(values, str)
            or getattr(values, "ndim", 0)
        ):
            states = named.get(name := self.names[len(cell)], range(len(values)))
            if len(states) != len(values):
                raise ModelError(
                    f"{self.title} has {len(values)} entries for the {len(states)} states of {name}"
                )
            items = [((state,), value) for state, value in zip(states, values, strict=True)]
        else:
            raise ModelError(
                f"{self.title} has {values!r} where the states of {self.names[len(cell)]} belong"
            )
        for key, inner in items:
            longer = cell + (key if isinstance(key, tuple) else (key,))
            if len(longer) > len(self.names) or len(longer) == len(cell):
                raise ModelError(
                    f"{self.title} has the key {key!r}, which does not fit {list(self.names)}"
                )
            yield from self._cells(inner, longer, named)

    def _entry(self, cell: Cell, value: Any) -> Fraction:
        if len(self.entries) >= MOST_ENTRIES:
            raise LimitError(f"{self.title} has more than {MOST_ENTRIES:,} entries")
        if type(value) is not Fraction:
            self.decimals = self.decimals or "." in str(value)
            value = _exact(value, f"in {self.title}, the entry for {self._where(cell)}")
        if not 0 <= value <= 1 + TOLERANCE:
            raise ModelError(
                f"in {self.title}, the entry for {self._where(cell)} is outside [0, 1]"
            )
        return value

    def _check_states(self) -> None:
        for at, (name, states) in enumerate(self.states.items()):
            if not states or len({*map(state_term, states)}) < len(states):
                raise ModelError(
                    f"in {self.title}, {name} needs states, each once; it has {list(states)}"
                )
            known = set(states)
            if stray := [cell[at] for cell in self.entries if cell[at] not in known]:
                raise ModelError(
                    f"in {self.title}, {name} has no state {stray[0]!r}; it has {list(states)}"
                )
        if len(self.entries) < prod(map(len, self.states.values())):
            cell = next(cell for cell in self._all(self.names) if cell not in self.entries)
            row = cell[: len(self.given)]
            if not any(other[: len(row)] == row for other in self.entries):
                raise ModelError(f"{self.title} has no row for {self._where(row)}")
            raise ModelError(f"{self.title} has no entry for {self._where(cell)}")

    def _rescale(self, row: Cell) -> bool:
        cells = [row + rest for rest in self._all(self.variables)]
        total = sum(self.entries[cell] for cell in cells)
        if abs(total - 1) > TOLERANCE:
            place = f"in {self.title}, the row for {self._where(row)}" if row else self.title
            raise ModelError(f"{place} adds up to {float(total):.10g}, not 1")
        if total != 1:
            self.entries.update({cell: self.entries[cell] / total for cell in cells})
        return total != 1

    def __getitem__(self, cell: Hashable) -> Fraction:
        key = cell if isinstance(cell, tuple) else (cell,)
        if key not in self.entries:
            raise ModelError(f"{self.title} has no entry {cell!r}; its states are {self.states}")
        return self.entries[key]

    __iter__ = None  # an entry is found by its states, not by a position

    def written(self, value: Fraction) -> Term:
        return number(value, _DECIMALS if self.decimals else ())

    def density(self, cell: Cell | None = None) -> Density:
        """At the states of a cell, or else at any."""
        symbols = [symbol_for(name) for name in self.names]
        items = [Takes(variable_of(symbol), symbol) for symbol in symbols]
        if cell:
            pairs = zip(items, map(state_term, cell), strict=True)
            items = [Takes(item.variable, state, style="equation") for item, state in pairs]
        count = len(self.given)
        return Density("p", items[count:], (*items[:count], *self.evidence), style="P")

    def statements(self) -> Iterator[Term]:
        """The ranges of its variables, and an equation for each entry."""
        for name, states in self.states.items():
            yield Relation("∈", variable_of(symbol_for(name)), Listed(*map(state_term, states)))
        for cell, value in self.entries.items():
            yield equal(self.density(cell), self.written(value))

    def blocks(self) -> tuple[Block, ...]:
        """The last variable runs across. The margins are the totals that mean something."""
        *down, across = self.names
        columns, shown = self.states[across], []
        for row in self._all(down):
            shown.append((row, [self.entries[(*row, column)] for column in columns]))
        hidden = len(shown) - MOST_ROWS_SHOWN

        def line(labels: Iterable[str], values: list[Fraction]) -> tuple[document.Spans, ...]:
            return (
                *[(label,) for label in labels],
                *map(self._shown, [*values, sum(values, Fraction())]),
            )

        rows = [line(map(str, row), values) for row, values in shown[:MOST_ROWS_SHOWN]]
        if down and not self.given:
            totals = [
                sum(column, Fraction()) for column in zip(*[v for _, v in shown], strict=True)
            ]
            rows.append(line(["total", *[""] * (len(down) - 1)], totals))
        header = [
            (title,) for title in (*down, *[f"{across} = {state}" for state in columns], "total")
        ]
        notes = [Message("{0} more rows are not shown.", str(hidden))] * (hidden > 0)
        notes += [Message("Rows within 0.000001 of 1 were rescaled to add up to 1.")] * bool(
            self.rescaled
        )
        table = document.Table(tuple(header), tuple(rows), (self.density(),))
        return table, *[Prose((note,)) for note in notes]

    def _shown(self, value: Fraction) -> document.Spans:
        term = self.written(value)
        return (
            (term,)
            if isinstance(term, Number) or value.denominator < 1000
            else ("≈ ", rounded(value))
        )

    def __repr__(self) -> str:
        return str(self)
