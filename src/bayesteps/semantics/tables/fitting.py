"""Making a table meet stated numbers, and independences that its graph does not give.

With its denominators cleared, such a condition is usually linear in one conditional table once
the earlier ones are fixed. So the tables are solved for in order, each exactly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import lcm
from random import Random
from typing import NamedTuple

from flint import fmpq

from bayesteps.semantics.arithmetic import Unsure, compare
from bayesteps.semantics.evaluator import Point
from bayesteps.semantics.tables.factors import Factor, joint
from bayesteps.semantics.tables.finite import FiniteEvaluator
from bayesteps.semantics.tables.simplex import corners
from bayesteps.semantics.tables.targets import SLACK, Target
from bayesteps.semantics.tables.world import Rows, World

MOST_UNKNOWNS = 130


def fitted(
    world: World,
    networks: dict[str, list[Factor]],
    targets: Sequence[Target],
    point: Point,
    evaluator: FiniteEvaluator,
    rng: Random,
) -> World:
    """The world of those factors, once each is changed to meet the targets that end with it."""
    for distribution, factors in networks.items():
        waiting = [target for target in targets if target.distribution == distribution]
        rows: Rows = {(0,) * len(world.sites): 1}
        for at, factor in enumerate(factors):
            later = {site for other in factors[at + 1 :] for site in other.sites}
            due = [target for target in waiting if later.isdisjoint(target.sites)]
            waiting = [target for target in waiting if not later.isdisjoint(target.sites)]
            if due:
                _Fit(world, distribution, rows, factor, evaluator).solve(due, point, rng)
            rows = joint([factor], rows)
        world = replace(world, tables={**world.tables, distribution: rows})
    return world


class _Fit(NamedTuple):
    world: World
    distribution: str
    start: Rows
    factor: Factor
    evaluator: FiniteEvaluator

    def solve(self, targets: list[Target], point: Point, rng: Random) -> None:
        factor, evaluator = self.factor, self.evaluator
        evaluator.world = self.world
        cases = [
            (target, at)
            for target in targets
            for slots in [evaluator.slots(target.over, target.indices)]
            for at in evaluator.points(slots, point | target.indices)
        ]
        conditions = [*dict.fromkeys(tuple(o[p] for p in factor.parents) for o in self.start)]
        drawn = {condition: factor.row(condition) for condition in conditions}
        now = self._residuals(cases, drawn)
        if all(compare(t.relation, r, fmpq(0)) for (t, _), r in zip(cases, now, strict=True)):
            return
        size = len(factor.cells)
        if size * len(conditions) > MOST_UNKNOWNS:
            raise Unsure
        current = [fmpq(weight, sum(row)) for row in drawn.values() for weight in row]
        linear = [
            (slopes, offset, SLACK[target.relation])
            for (target, _), value, (slopes, offset) in zip(
                cases, now, self._linearized(cases, conditions), strict=True
            )
            if all(type(number) is fmpq for number in (value, offset, *slopes))
            if value == offset + sum(s * x for s, x in zip(slopes, current, strict=True))
        ]
        slacks = [at for at, (_, _, slack) in enumerate(linear) if slack]
        equations = [
            [*slopes, *[fmpq(slack * (at == k)) for k in slacks], -offset]
            for at, (slopes, offset, slack) in enumerate(linear)
        ]
        for k in range(len(conditions)):
            ones = [fmpq(int(j // size == k)) for j in range(len(current))]
            equations.append([*ones, *[fmpq(0)] * len(slacks), fmpq(1)])
        evaluator.spend(len(equations) ** 2 * len(current) // 20)
        if not (found := corners(equations, 2 if factor.style == "sparse" else 8, rng)):
            raise Unsure
        shares = (1, 9, 90) if factor.style == "skewed" else range(1, factor.grain - 1)
        shares = rng.choices(shares, k=len(found))
        mean = [
            sum(s * x[j] for s, x in zip(shares, found, strict=True)) for j in range(len(current))
        ]
        for k, condition in enumerate(conditions):
            row = [fmpq(x) for x in mean[k * size : (k + 1) * size]]
            unit = lcm(*[int(x.q) for x in row])
            factor.rows[condition] = [int(x * unit) for x in row]

    def _linearized(
        self, cases: list[tuple[Target, Point]], conditions: list[tuple[int, ...]]
    ) -> Iterator[tuple[list[fmpq], fmpq]]:
        """Each residual's slopes and offset, read off tables that put a row's mass in one cell."""
        size = len(self.factor.cells)
        units = [[int(j == k) for j in range(size)] for k in range(size)]
        first = dict.fromkeys(conditions, units[0])
        offsets = self._residuals(cases, first)
        columns = [
            self._residuals(cases, {**first, condition: unit}) if unit[0] == 0 else offsets
            for condition in conditions
            for unit in units
        ]
        for at, offset in enumerate(offsets):
            yield [column[at] - offset for column in columns], offset

    def _residuals(self, cases: list[tuple[Target, Point]], rows: dict) -> list[fmpq]:
        table = joint([replace(self.factor, rows=rows)], self.start)
        self.evaluator.spend(len(table) // 4)
        tables = {**self.world.tables, self.distribution: table}
        self.evaluator.world = replace(self.world, tables=tables)
        return [self.evaluator.value(target.residual, at) for target, at in cases]
