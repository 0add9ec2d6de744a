"""Exact inference in a network of tables, whose product is the distribution.

Masses are Python integers over one denominator, in NumPy arrays of objects. The order of
elimination comes from the planner, and decides only the cost.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import lcm, prod
from typing import Any, NamedTuple

from bayesteps.assumptions import Assumptions, Scope, remembered
from bayesteps.kernel.discrete.atoms import occurs, variables_in
from bayesteps.kernel.discrete.rows import rational
from bayesteps.kernel.fact import Refusal, primitive, require, sides
from bayesteps.terms import (
    Density,
    Group,
    Message,
    Optimum,
    Tabulated,
    Takes,
    Term,
    Times,
    Total,
    Variable,
    subject,
)

Axes = tuple[int, ...]  # variables, by their numbers
Evidence = tuple[tuple[int, int], ...]  # variables and their states
Factor = tuple[Axes, Any]  # its axes are in increasing order
_ALL = slice(None)


class Stated(NamedTuple):
    density: Density
    axes: Axes
    masses: Any
    denominator: int


class Tables:
    def __init__(self, statements: Iterable[Tabulated]) -> None:
        import numpy

        statements = tuple(statements)
        owned = [
            (subject(i), s)
            for t in statements
            for i, s in zip(t.density.targets, t.states, strict=False)
        ]
        self.number = {variable: at for at, (variable, _) in enumerate(owned)}
        self.variables = list(self.number)
        self.states = [{state: at for at, state in enumerate(states)} for _, states in owned]
        self.sizes = [len(states) for _, states in owned]
        distinct = len(owned) == len(self.number) and self.sizes == list(map(len, self.states))
        require(owned and distinct, "each variable needs one table, and distinct states")
        self.table_of: list[int] = []
        self.tables: list[Stated] = []
        for table in statements:
            density, entries = table.density, [rational(entry) for entry in table.entries]
            axes = [self.number.get(subject(item), -1) for item in density.arguments]
            general = all(isinstance(item.args[1], Variable) for item in density.arguments)
            fits = -1 not in axes and len({*axes}) == len(axes) and density.head == "p" and general
            fits = fits and table.states == tuple(tuple(self.states[axis]) for axis in axes)
            exact = [entry for entry in entries if entry is not None and entry >= 0]
            shape = [self.sizes[axis] for axis in axes]
            require(fits and len(exact) == len(entries) == prod(shape), "{0} has no table", density)
            below = lcm(*[entry.denominator for entry in exact])
            masses = numpy.array([int(entry * below) for entry in exact], dtype=object)
            rows = masses.reshape(prod(shape[: len(density.targets)]), -1).sum(axis=0)
            require(all(rows == below), "a row of {0} does not add up to 1", density)
            masses = masses.reshape(shape).transpose(numpy.argsort(axes))
            self.table_of += [len(self.tables)] * len(density.targets)
            self.tables.append(Stated(density, tuple(sorted(axes)), masses, below))
        self.parents = [
            {self.table_of[self.number[subject(item)]] for item in table.density.given}
            for table in self.tables
        ]
        try:
            TopologicalSorter(dict(enumerate(self.parents))).prepare()
        except CycleError:
            raise Refusal(Message("the tables have a cycle")) from None

    def ancestral(self, axes: Iterable[int]) -> list[int]:
        """The tables of the variables and of their ancestors. All others add up to 1."""
        found = {self.table_of[axis] for axis in axes}
        waiting = list(found)
        for table in waiting:
            waiting += self.parents[table] - found
            found |= self.parents[table]
        return sorted(found)

    def axes(self, items: Iterable[Term]) -> Axes:
        """The variables in some arguments, each once."""
        found: dict[int | None, None] = {}
        for item in items:
            plain = isinstance(item, Takes) and not item.args[1].args
            for variable in item.args[:1] if plain else variables_in(item):
                found[self.number.get(variable)] = None
        require(None not in found, "a variable has no table")
        return tuple(axis for axis in found if axis is not None)

    def evidence(self, items: Iterable[Term]) -> tuple[Evidence, tuple[Term, ...]]:
        """The variables that the items fix at a state, and the other items."""
        fixed: dict[int, int] = {}
        others: list[Term] = []
        for item in items:
            axis = self.number.get(item.variable) if isinstance(item, Takes) else None
            if axis is None or axis in fixed or item.args[1] not in self.states[axis]:
                others.append(item)
            else:
                fixed[axis] = self.states[axis][item.args[1]]
        return tuple(fixed.items()), tuple(others)

    def joined(self, factors: list[Factor]) -> Factor:
        axes, masses = factors[0]
        for own, part in factors[1:]:
            if own != axes:
                both = tuple(sorted({*axes, *own}))
                if axes != both:
                    masses = masses[tuple([_ALL if axis in axes else None for axis in both])]
                if own != both:
                    part = part[tuple([_ALL if axis in own else None for axis in both])]
                axes = both
            masses = masses * part
        return axes, masses


@remembered
def tables_of(assumptions: Assumptions) -> Tables:
    return Tables(s for s in assumptions.statements if isinstance(s, Tabulated))


@remembered
def masses(
    scope: Scope, kept: Axes, evidence: Evidence, order: Term, largest: Axes = ()
) -> tuple[list[int], int]:
    """P(kept, evidence) for each state of `kept`, the last varying fastest, and the denominator.

    The variables in `largest` are maximized out, after the others are summed out.
    """
    tables, fixed = tables_of(scope.assumptions), dict(evidence)
    require(fixed.keys().isdisjoint(kept + largest), "a variable is both fixed and free")
    used = [tables.tables[at] for at in tables.ancestral([*kept, *fixed, *largest])]
    hidden = {axis for table in used for axis in table.axes}.difference(kept, fixed)
    proposed = dict.fromkeys(
        [*[tables.number.get(variable, -1) for variable in order.args], *sorted(hidden)]
    )
    queue = sorted((axis for axis in proposed if axis in hidden), key=largest.__contains__)
    turn = {axis: at for at, axis in enumerate([*queue, *kept])}
    buckets: list[list[Factor]] = [[] for _ in turn]
    scale = 1

    def put(axes: Axes, part: Any) -> None:
        nonlocal scale
        if axes:
            buckets[min(map(turn.__getitem__, axes))].append((axes, part))
        else:
            scale *= part

    for _, axes, part, _ in used:
        if not fixed.keys().isdisjoint(axes):
            part = part[tuple([fixed.get(axis, _ALL) for axis in axes])]
            axes = tuple([axis for axis in axes if axis not in fixed])
        put(axes, part)
    for axis, bucket in zip(queue, buckets, strict=False):
        axes, part = tables.joined(bucket)
        at = axes.index(axis)
        put(axes[:at] + axes[at + 1 :], part.max(at) if axis in largest else part.sum(at))
    denominator = prod(table.denominator for table in used)
    if not kept:
        return [scale], denominator
    axes, part = tables.joined([factor for bucket in buckets[len(queue) :] for factor in bucket])
    ordered = part.transpose([axes.index(axis) for axis in kept])
    return [scale * mass for mass in ordered.flat], denominator


def passes(density: Density, tables: Tables) -> list[tuple[Axes, Evidence]]:
    """The eliminations for a probability: one with a table of its variables, or two of numbers."""
    (whole, events), (fixed, others) = map(tables.evidence, (density.arguments, density.given))
    if len(density.targets) > 1 and not events:
        return [((), whole), ((), fixed)]
    kept = tables.axes(density.targets + others)
    return [(kept, tuple(pair for pair in fixed if pair[0] not in kept))]


@remembered
def probability(scope: Scope, density: Density, *orders: Term) -> Fraction | None:
    """None if the condition is impossible. There is an order for each pass."""
    tables = tables_of(scope.assumptions)
    wanted = passes(density, tables)
    require(
        density.head == "p" and len(orders) == len(wanted), "the tables do not give {0}", density
    )
    found = [masses(scope, *each, order) for each, order in zip(wanted, orders, strict=True)]
    if len(found) == 2:
        joint, condition = [Fraction(mass, denominator) for (mass,), denominator in found]
        return joint / condition if condition else None
    (kept, evidence), (column, _) = wanted[0], found[0]
    state, _ = tables.evidence(density.targets)
    if len(state) == len(density.targets) == 1 and len(evidence) == len(density.given):
        return Fraction(column[state[0][1]], total) if (total := sum(column)) else None
    observed = {tables.variables[axis]: list(tables.states[axis])[at] for axis, at in evidence}
    above = below = 0
    cells = product(*[tables.states[axis] for axis in kept])
    for cell, mass in zip(cells, column, strict=True):
        values = observed | {
            tables.variables[axis]: state for axis, state in zip(kept, cell, strict=True)
        }
        if mass and all(occurs(item, values, scope) for item in density.given):
            below += mass
            above += mass * all(occurs(item, values, scope) for item in density.targets)
    return Fraction(above, below) if below else None


@remembered
def posterior(scope: Scope, density: Density, order: Term) -> list[Fraction] | None:
    """The entries of a density of free variables under fixed ones, if those are possible."""
    tables = tables_of(scope.assumptions)
    found, _ = masses(scope, *_free_under_fixed(density, tables), order)
    return [Fraction(mass, total) for mass in found] if (total := sum(found)) else None


def _free_under_fixed(density: Density, tables: Tables) -> tuple[Axes, Evidence]:
    evidence, others = tables.evidence(density.given)
    kept = tables.axes(density.targets)
    symbols = {
        i.value for i in density.targets if isinstance(i, Takes) and type(i.value) is Variable
    }
    plain = density.head == "p" and not others and len(kept) == len(symbols) == len(density.targets)
    require(plain, "{0} is not of free variables under fixed ones", density)
    return kept, evidence


def modes(density: Density, scope: Scope, *orders: Term) -> list[list[Term]]:
    """For each free variable, the states that it has at the most probable points."""
    tables = tables_of(scope.assumptions)
    free, evidence = _free_under_fixed(density, tables)
    found: list[list[Term]] = []
    require(len(orders) == len(free), "each variable needs an order")
    for axis, order in zip(free, orders, strict=True):
        best, _ = masses(scope, (axis,), evidence, order, tuple(a for a in free if a != axis))
        found.append(
            [s for s, mass in zip(tables.states[axis], best, strict=True) if mass == max(best) > 0]
        )
    return found


@primitive
def contraction(statement: Term, scope: Scope, *orders: Term) -> None:
    """The value of a probability, the table of a posterior, or its one most probable point."""
    if isinstance(statement, Tabulated):
        tables, density = tables_of(scope.assumptions), statement.density
        states = tuple(tuple(tables.states[axis]) for axis in tables.axes(density.targets))
        entries = posterior(scope, density, orders[0] if orders else Group())
        right = statement.states == states and entries == list(map(rational, statement.entries))
    else:
        match sides(statement):
            case Optimum(head="argmax", constraints=(), body=Density() as density) as best, point:
                states = point.args if isinstance(point, Group) else (point,)
                right = best.over == density.targets and modes(density, scope, *orders) == [
                    [s] for s in states
                ]
            case Density() as density, number:
                value = rational(number)
                right = value is not None and value == probability(scope, density, *orders)
            case _:
                right = False
    require(right, "the tables do not give {0}", statement)


@primitive
def table_product(statement: Term, scope: Scope) -> None:
    """P(evidence) as sums of products of the tables of an ancestral set, nested in any way."""
    joint, nested = sides(statement)
    tables = tables_of(scope.assumptions)
    if not (isinstance(joint, Density) and joint.head == "p" and not joint.given):
        raise Refusal(Message("{0} is not a joint probability", joint))
    evidence, others = tables.evidence(joint.targets)
    seen: list[int] = []
    named = [axis for axis, _ in evidence]

    def read(term: Term, items: Mapping[Term, Term]) -> None:
        if isinstance(term, Times):
            for factor in term.args:
                read(factor, items)
        elif isinstance(term, Total):
            variable, value = term.takes.args
            new = isinstance(value, Variable) and all(value != i.args[1] for i in items.values())
            require(new, "{0} binds a symbol twice", nested)
            named.extend(tables.axes([variable]))
            read(term.body, {**items, variable: term.takes})
        else:
            axes = tables.axes(term.targets) if isinstance(term, Density) else ()
            if not axes:
                raise Refusal(Message("{0} is no table", term))
            seen.append(tables.table_of[axes[0]])
            stated = tables.tables[seen[-1]].density
            wanted = [tuple(items.get(subject(item)) for item in g.args) for g in stated.args]
            require(
                term.head == "p" and wanted == [g.args for g in term.args], "{0} is no table", term
            )

    require(not others, "{0} is not at fixed states", joint)
    read(nested, {subject(item): item for item in joint.targets})
    covered = {axis for at in seen for axis in tables.tables[at].axes}
    complete = sorted(seen) == tables.ancestral(named) and sorted(named) == sorted(covered)
    require(complete, "{0} does not have each table and each sum once", nested)
