"""Figures of densities, from the laws that a model states."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import sympy

from bayesteps.api import Model, solve
from bayesteps.api.model import Assume
from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.assumptions.stated import StatedLaw
from bayesteps.closed_form.data import evaluated
from bayesteps.errors import ExportError, ModelError
from bayesteps.export import Picture
from bayesteps.figures.lettering import BLUE, COLOURS, GREY, ORANGE, label
from bayesteps.reading import read_problem
from bayesteps.terms import (
    Call,
    Density,
    Number,
    Takes,
    Term,
    as_term,
    base_of,
    conjuncts,
    equal,
    substitute,
    times,
)
from bayesteps.terms.builders import argmax
from bayesteps.terms.conversion import to_sympy

Interval = tuple[float, float]


class _Stated:
    """A density of a model, and the model's laws at the data."""

    def __init__(self, density: Term | str, assume: Assume, data: dict[str, Any]) -> None:
        problem = read_problem([density], Model(assume).statements)
        (term,), self.statements, self.data = problem.claims, tuple(problem.assumptions), data
        if not isinstance(term, Density) or not all(isinstance(i, Takes) for i in term.arguments):
            raise ExportError(f"{term} is not a density")
        self.density, self.values = term, [item.args[1] for item in term.targets]
        self.laws = stated_laws(Scope.of(self.statements, term).assumptions)

    def product(self, laws: Iterable[StatedLaw], formula: bool = True) -> sympy.Expr:
        """The product of their densities, or else only of the indicators of their supports."""
        factors = []
        for law in laws:
            limits = [c for limit in (*law.support, *law.constraints) for c in conjuncts(limit)]
            inside = [Call("indicator", c) for c in limits if c.head != "∈"]
            factor = times(1, *inside, law.formula if formula else 1)
            spans = [
                [(at, Number(k)) for k in range(self.count(first), self.count(last) + 1)]
                for at, first, last in law.ranges
            ]
            factors += [
                substitute(factor, dict[Term, Term](indices)) for indices in product(*spans)
            ]
        return evaluated(times(1, *factors), self.density, self.statements, self.data)

    def count(self, limit: Term) -> int:
        if not (value := evaluated(limit, self.density, self.statements, self.data)).is_Integer:
            raise ExportError(f"the figure needs data that fix {limit}")
        return int(value)

    def solved(self, query: Term) -> Any:
        result = solve(query, self.statements)
        if result.verdict != "proved":
            raise ExportError(f"the figure needs {query}, but {result.reason}")
        return result.at(**self.data)

    def peak(self, density: Term) -> Any:
        """None if its closed form does not hold at the data, as when every toss is heads."""
        with suppress(ModelError):
            return self.solved(argmax(density, self.values[0]))

    def function(self, formula: sympy.Expr, support: sympy.Expr) -> Callable[..., Any]:
        """For arrays of the density's values. It is zero off the support."""
        import numpy

        symbols = [to_sympy(value) for value in self.values]
        if missing := sorted(map(str, (formula * support).free_symbols - set(symbols))):
            raise ExportError(f"the figure needs a number for {', '.join(missing)}")
        inside, at = (
            sympy.lambdify(symbols, f, "mpmath", dummify=True) for f in (support, formula)
        )
        return numpy.vectorize(lambda *point: float(at(*point)) if inside(*point) else 0.0)


def _grid(interval: Interval, count: int) -> Any:
    """The middles of equal cells, which miss the ends, where a density may have no value."""
    import numpy

    low, high = map(float, interval)
    if not 0 < high - low < float("inf"):
        raise ExportError(f"{interval} is not an interval")
    return low + (numpy.arange(count) + 0.5) * (high - low) / count


def posterior(query: Term | str, assume: Assume, between: Interval, /, **data: Any) -> Picture:
    """The prior, the likelihood (scaled to area 1) and the posterior, with the MLE and the MAP."""
    model = _Stated(query, assume, data)
    density, unknown = model.density, model.values[0]
    own = [law for law in model.laws if law.takes == density.targets[0] and not law.parents]
    rest = [law for law in model.laws if law not in own]
    observed = {base_of(item.args[0]) for item in density.given}
    if (
        model.values[1:]
        or not own
        or own[0].discrete
        or observed != {v for law in rest for v in law.variables}
    ):
        raise ExportError(
            f"{density} is not of one continuous unknown, given all else in the model"
        )
    terms = density.of(density.targets), density.of(density.given, density.targets), density

    def draw(figure: Any) -> None:
        points = _grid(between, 400)
        after = model.function(model.solved(density), model.product(model.laws, formula=False))
        peaks = [model.peak(term) for term in terms[1:]]
        top = points[after(points).argmax()] if peaks[0] is None else peaks[0]
        chance = model.product(rest)  # taken as a share of its peak, or it may underflow
        prior, likelihood = (
            model.function(formula, model.product(laws, formula=False))
            for formula, laws in (
                (model.product(own), own),
                (chance / chance.subs(to_sympy(unknown), top), rest),
            )
        )
        scale = likelihood(points).sum() * (points[1] - points[0])
        curves = prior, lambda at: likelihood(at) / scale, after
        axes = figure.subplots()
        for term, curve, colour, dashes in zip(
            terms, curves, (GREY, ORANGE, BLUE), (":", "--", "-"), strict=True
        ):
            scaled = r"$\propto$ " if term is terms[1] else ""  # so its heights are not its values
            axes.plot(points, curve(points), dashes, color=colour, label=scaled + label(term))
        for name, found, curve, colour in zip(
            ("MLE", "MAP"), peaks, curves[1:], (ORANGE, BLUE), strict=True
        ):
            if found is None:
                continue
            peak = float(found)
            axes.vlines(peak, 0, curve(peak), color=colour, linewidth=0.7)
            axes.plot(
                peak,
                curve(peak),
                "o" if name == "MAP" else "s",
                color=colour,
                label=f"{name} = {peak:.3g}",
            )
        axes.set(xlabel=label(unknown), xlim=between, ylim=(0, None))
        figure.legend(loc="outside right center")

    return Picture(draw, (5.6, 2.7))


def joint_density(
    joint: Term | str, assume: Assume, across: Interval, up: Interval, slices: Sequence[float]
) -> Picture:
    """p(x, y), its marginals, p(x | y) at each y in `slices`, and p(x | y) as a surface.

    The marginals are sums over a grid, so the two intervals must hold 99% of the mass.
    """
    model = _Stated(joint, assume, {})
    density = model.density
    if len(model.values) != 2 or density.given or any(law.discrete for law in model.laws):
        raise ExportError(f"{density} is not the joint density of two continuous variables")
    (first, second), (x, y) = density.targets, model.values

    def draw(figure: Any) -> None:
        import numpy

        function = model.function(
            model.product(model.laws), model.product(model.laws, formula=False)
        )
        xs, ys = _grid(across, 72), _grid(up, 72)
        dx, dy = xs[1] - xs[0], ys[1] - ys[0]
        heights = function(*(plane := numpy.meshgrid(xs, ys)))
        of_x, of_y = heights.sum(0) * dy, heights.sum(1) * dx
        if abs((mass := of_x.sum() * dx) - 1) > 0.01:
            raise ExportError(f"the intervals hold a mass of {mass:.3g} of {density}; change them")
        conditional = heights / numpy.where(of_y > 0, of_y, numpy.nan)[:, None]
        panels = figure.subfigures(2, 2).flat
        for panel, term, surface in (
            (0, density, heights),
            (3, density.of([first], [second]), conditional),
        ):
            axes = panels[panel].add_subplot(projection="3d", xlabel=label(x), ylabel=label(y))
            axes.plot_surface(*plane, surface, rcount=24, ccount=36, cmap="Blues", ec=GREY, lw=0.2)
            axes.set_title(label(term), size="medium", y=1)
            axes.locator_params(nbins=3)
            axes.tick_params(pad=-2, labelsize="small")
            axes.xaxis.labelpad = axes.yaxis.labelpad = -5
        ratios = {"width_ratios": (4, 1), "height_ratios": (1, 4)}
        (top, corner), (grid, side) = panels[1].subplots(2, 2, sharex="col", sharey="row", **ratios)
        grid.contour(xs, ys, heights, colors=GREY, linewidths=0.7)
        grid.set(xlabel=label(x), ylabel=label(y))
        top.fill_between(xs, of_x, color=GREY, alpha=0.4)
        side.fill_betweenx(ys, of_y, color=GREY, alpha=0.4)
        for axes, item in (top, first), (side, second):
            axes.set_title(label(density.of([item])), size="medium")
        for axes in top, side, corner:
            axes.set_axis_off()
        axes = panels[2].subplots(subplot_kw={"xlabel": label(x)})
        for number, at in enumerate(slices):
            if not (row := function(xs, at)).any():
                raise ExportError(f"{density} is zero at {equal(y, at)}, so it has no slice there")
            term = density.of([first], [Takes(second.args[0], as_term(at), style="equation")])
            grid.axhline(at, color=COLOURS[number % 3], linestyle="--", linewidth=1)
            axes.plot(xs, row / (row.sum() * dx), color=COLOURS[number % 3], label=label(term))
        axes.plot(xs, of_x, ":", color=GREY, label=label(density.of([first])))
        axes.set_ylim(0, 1.4 * axes.get_ylim()[1])
        axes.legend(
            fontsize="small", ncols=2, loc="upper center", columnspacing=1, handlelength=1.2
        )

    return Picture(draw, (6.4, 5.4))
