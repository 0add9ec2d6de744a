"""Figures of discrete probabilities."""

from itertools import product
from math import acos, pi, sqrt
from typing import Any

from bayesteps.api import Model, solve
from bayesteps.api.model import Assume
from bayesteps.errors import ExportError
from bayesteps.export import Picture
from bayesteps.figures.lettering import BLUE, GREY, ORANGE, label
from bayesteps.networks.table import Table, state_term, symbol_for
from bayesteps.reading import parse
from bayesteps.terms import Density, Event, Term, equal, variable_of
from bayesteps.terms.builders import P


def joint_table(table: Table) -> Picture:
    """The joint masses of two variables as a grid, with each marginal as bars along its side."""
    if len(table.variables) != 2 or table.given:
        raise ExportError(f"{table.title} is not a joint table of two variables")
    down, across = (table.states[name] for name in table.variables)
    masses = [[table.entries[row, column] for column in across] for row in down]
    symbols = [symbol_for(name) for name in table.variables]

    def draw(figure: Any) -> None:
        ratios = {"width_ratios": (4, 1.2), "height_ratios": (1.2, 4)}
        (top, corner), (grid, side) = figure.subplots(2, 2, sharex="col", sharey="row", **ratios)
        cells = [[float(mass) for mass in row] for row in masses]
        grid.pcolormesh(
            range(len(across)), range(len(down)), cells, cmap="Blues", edgecolors="white",
            vmin=0, vmax=1.8 * max(map(max, cells)),
        )  # fmt: skip
        for row, column in product(range(len(down)), range(len(across))):
            grid.text(column, row, f"{cells[row][column]:.3g}", ha="center", va="center")
        grid.set_yticks(range(len(down)), [label(state_term(state)) for state in down])
        grid.set_xticks(range(len(across)), [label(state_term(state)) for state in across])
        grid.set(ylabel=label(variable_of(symbols[0])), xlabel=label(variable_of(symbols[1])))
        grid.yaxis.label.set_rotation(0)
        grid.invert_yaxis()
        margins = (side, side.barh, masses), (top, top.bar, zip(*masses, strict=True))
        for (axes, bars, lines), symbol in zip(margins, symbols, strict=True):
            totals = [float(sum(line)) for line in lines]
            axes.bar_label(bars(range(len(totals)), totals, 0.6, color=BLUE), fmt="%.3g", padding=3)
            axes.set_title(label(P(symbol)), size="medium", pad=20 if axes is top else 6)
            axes.set_axis_off()
        corner.set_axis_off()

    return Picture(draw, (4.4, 3.4))


def venn(query: Term | str, assume: Assume = ()) -> Picture:
    """P(A | B) as the share of B that lies in A. Areas are to scale if `assume` gives numbers."""
    density = parse(query) if isinstance(query, str) else query
    sides = (density.targets, density.given) if isinstance(density, Density) else ()
    if [len(side) for side in sides] != [1, 1] or not isinstance(density, Density):
        raise ExportError(f"a Venn diagram shows one event given another, and {density} is not so")
    parts = [density.of(items) for items in (*sides, density.arguments)]
    areas, names = [0.4, 0.4, 0.12], list[Term](parts)
    if Model(assume).statements:
        values = [_value(part, assume) for part in parts]
        areas, names = list(map(float, values)), list(map(equal, parts, values))
    if not min(areas[:2]):
        raise ExportError(f"an event in {density} is impossible, so it has no area")
    radii = [sqrt(area / pi) for area in areas[:2]]
    centres = 0, _distance(radii[0], radii[1], areas[2])

    def draw(figure: Any) -> None:
        from matplotlib.patches import Circle

        axes = figure.subplots(subplot_kw={"aspect": "equal"})
        first, second = (((x, 0), radius) for x, radius in zip(centres, radii, strict=True))
        given = axes.add_patch(Circle(*second, facecolor=(BLUE, 0.2), edgecolor=BLUE))
        axes.add_patch(Circle(*first, facecolor=(ORANGE, 0.45), linewidth=0)).set_clip_path(given)
        axes.add_patch(Circle(*first, fill=False, edgecolor=GREY))
        reach = 1.15 * max(radii)
        lens = (max(-radii[0], centres[1] - radii[1]) + min(radii[0], centres[1] + radii[1])) / 2
        spots = (-0.6 * radii[0], -0.3), (centres[1] + 0.6 * radii[1], 0.3), (lens, 0)
        for name, (x, lean) in zip(names, spots[: 3 if areas[2] else 2], strict=False):
            at = (x + lean * reach, reach if lean else -reach)
            line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.7}
            axes.annotate(label(name), (x, 0), at, ha="center", va="center", arrowprops=line)
        axes.set(xlim=(-1.3 * reach, centres[1] + 1.3 * reach), ylim=(-1.1 * reach, 1.1 * reach))
        axes.set_axis_off()

    return Picture(draw, (3.8, 2.3))


def _value(probability: Term, assume: Assume) -> Term:
    found = solve(probability, assume).outcome.proof
    if not found or found.end.symbols or {Density, Event} & found.end.kinds:
        raise ExportError(f"the assumptions give no number for {probability}")
    return found.end


def _distance(r: float, s: float, overlap: float) -> float:
    """Between the centres of two circles that share that area, by bisection."""
    near, far = abs(r - s), r + s
    for _ in range(24):
        d = (near + far) / 2
        angles = [
            acos(max(-1, min(1, (d * d + a * a - b * b) / (2 * d * a))))
            for a, b in ((r, s), (s, r))
        ]
        kite = sqrt(max(0, (r + s - d) * (d + r - s) * (d - r + s) * (d + r + s))) / 2
        shared = r * r * angles[0] + s * s * angles[1] - kite
        near, far = (d, far) if shared > overlap else (near, d)
    return near
