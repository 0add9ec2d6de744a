"""What each figure draws is read back from its axes."""

import sys
from math import pi

import numpy
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle
from scipy import stats

from bayesteps import Chapter, ExportError, Model, Table, figures

COIN = [r"\theta \sim \mathrm{Beta}(4, 4)", r"k \mid \theta \sim \mathrm{Binomial}(10, \theta)"]
NORMAL = [r"y \sim \mathcal{N}(0, 1)", r"x \mid y \sim \mathcal{N}(y, 1)"]
EACH = r", \quad i = 1, \dots, n"


def drawn(picture):
    picture.draw(figure := Figure())
    return figure


def curves(figure):
    return {line.get_label(): line.get_data() for axes in figure.axes for line in axes.lines}


def test_the_bars_of_a_table_are_its_marginals():
    top, _, _, side = drawn(figures.joint_table(Table(["x", "y"], [[0.1, 0.4], [0.3, 0.2]]))).axes
    assert [bar.get_height() for bar in top.patches] == [0.4, 0.6]
    assert [bar.get_width() for bar in side.patches] == [0.5, 0.5]


def test_the_areas_of_a_venn_diagram_are_the_probabilities():
    numbers = ["P(A) = 0.5", "P(B) = 0.3", "P(A, B) = 0.1"]
    given, _, event = drawn(figures.venn("P(A | B)", numbers)).axes[0].patches
    assert [pi * disc.radius**2 for disc in (event, given)] == pytest.approx([0.5, 0.3])
    x, y = numpy.mgrid[-1:1:0.002, -1:1:0.002]
    inside = [numpy.hypot(x - disc.center[0], y) < disc.radius for disc in (event, given)]
    assert (inside[0] & inside[1]).sum() * 0.002**2 == pytest.approx(0.1, abs=1e-3)


def test_prior_likelihood_and_posterior_have_their_shapes_and_peaks():
    found = curves(drawn(figures.posterior(r"p(\theta | k)", COIN, (-0.25, 1), k=8)))
    assert list(found)[3:] == ["MLE = 0.8", "MAP = 0.688"]
    for (x, y), shape in zip(found.values(), [(4, 4), (9, 3), (12, 6)], strict=False):
        assert y == pytest.approx(stats.beta(*shape).pdf(x), abs=1e-3)


def test_all_heads_is_drawn_without_the_peak_that_has_no_closed_form():
    found = curves(drawn(figures.posterior(r"p(\theta | k)", COIN, (0, 1), k=10)))
    assert list(found)[3:] == ["MAP = 0.812"]
    x, y = found[r"$\propto$ $p(k \mid \theta)$"]
    assert y == pytest.approx(stats.beta(11, 1).pdf(x), abs=1e-2)


def test_a_posterior_is_zero_where_the_data_are_impossible():
    model = [r"t \sim \mathrm{Pareto}(1, 2)", r"x_i \mid t \sim \mathrm{Uniform}(0, t)" + EACH]
    picture = figures.posterior("p(t | x_{1:n})", [*model, "x_i > 0" + EACH], (0, 4), x=[1, 2])
    x, y = list(curves(drawn(picture)).values())[2]
    assert y == pytest.approx(stats.pareto(4, scale=2).pdf(x))


def test_the_slices_of_a_joint_density_are_its_conditionals():
    found = curves(drawn(figures.joint_density("p(x, y)", NORMAL, (-7, 7), (-4, 4), [1])))
    for name, law in {r"$p(x \mid y = 1)$": (1, 1), "$p(x)$": (0, 2**0.5)}.items():
        assert found[name][1] == pytest.approx(stats.norm(*law).pdf(found[name][0]), abs=1e-3)


@pytest.mark.parametrize(
    ("model", "counts"),
    [
        (COIN, [2, 1, 0]),
        ("p(x, y, z) = p(x, y) p(z | x)", [3, 2, 0]),
        ("P(A, B) = P(A) P(B | A)", [2, 1, 0]),
        (Model([Table(["x", "y"], [[0.1, 0.4], [0.3, 0.2]])]), [2, 1, 0]),
        (r"p(x_{1:n}, y) = p(y | x_{1:n}) \prod_{i=1}^{n} p(x_i)", [2, 1, 1]),
        (r"p(c, x_{1:n}) = p(c) \prod_{i=1}^{n} p(x_i \mid c)", [2, 1, 1]),
        (r"p(x_{0:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1})", [3, 2, 0]),
        (Model([Table("a$b", [0.5, 0.5]), Table("c", [[1, 0], [0, 1]], given="a$b")]), [2, 1, 0]),
    ],
)
def test_a_graph_has_its_nodes_arrows_and_plates(model, counts):
    kinds = list(map(type, drawn(picture := figures.graph(model)).axes[0].patches))
    assert [kinds.count(kind) for kind in (Circle, FancyArrowPatch, Rectangle)] == counts
    assert picture.file("svg").startswith(b"<?xml")


def test_a_figure_is_in_every_format_and_always_the_same():
    one, other = (Chapter("A b").figure(figures.graph(COIN), "<i> $k$") for _ in range(2))
    assert list(one.pictures("pdf")) == ["a-b-figure-1.pdf"] and "{a-b-figure-1.pdf}" in one.latex()
    assert "(a-b-figure-1.svg)" in one.markdown() and "Figure 1. <i> k" in one.plain()
    assert "data:image/svg" in one.html() and "data:image/svg" in one.mathml()
    assert (one.html(), one.pictures("pdf")) == (other.html(), other.pictures("pdf"))
    assert "<i>" not in one.html()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: figures.joint_table(Table("x", [0.5, 0.5])), "two variables"),
        (lambda: figures.venn("P(A | B)", ["P(A) = 0.5"]), "no number for P.B."),
        (lambda: figures.posterior(r"p(\theta | k)", COIN, (0, 1)), "number for k"),
        (lambda: figures.posterior(r"p(\theta | k)", COIN, (1, 0), k=8), "not an interval"),
        (lambda: figures.joint_density("p(x, y)", NORMAL, (0, 7), (-4, 4), []), "mass of 0.5"),
        (lambda: figures.graph(COIN, observed=["z"]), "no variable called z"),
        (lambda: figures.graph(r"p(x_{1:T}) = \prod_{t=1}^T p(x_t | x_{1:t-1})"), "whole sequence"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(mistake, cause):
    with pytest.raises(ExportError, match=cause):
        mistake().file("svg")


def test_without_matplotlib_a_figure_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    chapter = Chapter("").figure(figures.graph(COIN), "A coin.")
    assert "A coin." in chapter.html(figures="hidden")
    with pytest.raises(ExportError, match="pip install matplotlib"):
        chapter.html()


def test_a_missing_font_gets_a_line_that_says_what_to_install(monkeypatch):
    monkeypatch.setattr("bayesteps.export.picture._CJK", ())
    picture = figures.joint_table(Table(["雨", "b"], [[0.1, 0.2], [0.3, 0.4]]))
    with pytest.raises(ExportError, match="Install the Noto CJK fonts"):
        picture.file("svg")
