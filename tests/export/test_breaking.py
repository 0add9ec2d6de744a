"""Long formulas break at the loosest operation, and keep their meaning."""

import pytest

from bayesteps import prove
from bayesteps.export.fitting.breaking import broken
from bayesteps.export.fitting.measure import formula_width
from bayesteps.reading import parse

CHAIN = r" \, ".join(rf"p(x_{k} \mid x_{k - 1})" for k in range(1, 10))
SQUARES = " + ".join(rf"\frac{{(x_{k} - \mu)^2}}{{v}}" for k in range(1, 10))


def test_a_short_formula_stays_whole():
    assert broken("a + b = c", 20) == ["a + b = c"]


def test_a_relation_breaks_before_a_sum_and_a_sum_before_a_product():
    assert broken("a + b = c + d", 10, is_latex=False) == ["a + b", "= c + d"]
    assert broken("a b + c d e", 9, is_latex=False) == ["a b", "+ c d e"]


def test_an_operator_stays_with_its_operand_and_an_integrand_with_its_differential():
    rows = broken(r"a \log b \sum_{x} c \int f \, dx", 1)
    assert rows == ["a", r"\times \log b", r"\times \sum_{x} c", r"\times \int f \, dx"]


@pytest.mark.parametrize(
    "source",
    [
        CHAIN,
        SQUARES,
        rf"\exp\left(-\frac{{1}}{{2}} \left({SQUARES}\right)\right)",
        rf"\log({CHAIN})",
    ],
)
def test_rows_fit_and_read_back_as_the_same_term(source):
    rows = broken(source, 20)
    assert len(rows) > 1
    assert max(map(formula_width, rows)) <= 20
    assert all(row.count(r"\left") == row.count(r"\right") for row in rows)
    assert parse(" ".join(rows)) == parse(source)


def test_a_wide_fraction_becomes_a_product_or_a_quotient():
    rows = broken(rf"\frac{{{SQUARES}}}{{n}}", 20)
    assert parse(" ".join(rows)) == parse(rf"\frac{{1}}{{n}} ({SQUARES})")
    source = rf"\frac{{{SQUARES}}}{{{SQUARES} + 1}}"
    assert max(map(formula_width, rows := broken(source, 20))) <= 20
    assert parse(" ".join(rows)) == parse(source)


def test_gentle_breaking_only_cuts():
    assert " ".join(broken(CHAIN, 12, gently=True)) == CHAIN


@pytest.mark.parametrize("below", ["2", SQUARES])
@pytest.mark.parametrize(
    "frame",
    [
        r"\log %s",
        "y / %s",
        "%s y",
        r"\exp\left(-%s\right)",
        r"\left(y + %s\right)^{10}",
        r"\mathcal{N}\left(y \mid %s, v\right)",
    ],
)
def test_an_opened_fraction_keeps_its_value_and_what_surrounds_it(frame, below):
    source = frame % rf"\frac{{{SQUARES}}}{{{below}}}"
    rows = broken(source, 20)
    assert max(map(formula_width, rows)) <= 20
    joined = " ".join(rows)
    assert joined.count(r"\Bigl") == joined.count(r"\Bigr")
    point = {"x_": "", r"\mu": "1", "{v}": "{3}", "y": "(5)", " v": " 3"}
    for name, value in point.items():
        source, joined = source.replace(name, value), joined.replace(name, value)
    assert prove(f"{joined} = {source}").verdict == "proved"


def test_no_times_sign_comes_beside_a_separator_or_an_operator():
    for source in (
        "KL(q ‖ p)",
        "x ⊥\u0338 y",
        "I(X; Y)",
        "a and b",
        "max_x f",
        "d/dx f",
        "(∑_x f)",
    ):
        assert "×" not in "".join(broken(source, 3, is_latex=False))
    for source in (r"q \,\|\, p", r"x \not\perp y", r"a \text{ and } b", "x; y"):
        assert r"\times" not in "".join(broken(source, 1))


def test_a_bracket_too_wide_for_a_phone_comes_apart_with_nothing_added():
    source = rf"\mathcal{{N}}(y \mid {CHAIN}, v)"
    pieces = broken(source, 14, gently=True)
    assert " ".join(pieces) == source and max(map(formula_width, pieces)) <= 14


def test_a_reciprocal_that_nearly_fits_is_opened_only_once():
    source = r"a \frac{1}{x \sqrt{2 \pi b} \Phi\left(\frac{1}{\sqrt{b}}\right)} c"
    assert all(len(broken(source, tenths / 10)) < 12 for tenths in range(60, 140))
