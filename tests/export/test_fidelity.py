"""No choice of layout or notation makes a page say what was not proved."""

import pytest

from bayesteps import Chapter, derive, parse, prove
from bayesteps.errors import ExportError
from bayesteps.terms import Variable

SPLIT = derive("p(x, y)").eq("p(x | y) p(y)").tag(1)
DROP = derive("p(x | y, z)", assume=[r"x \perp y \mid z"]).eq("p(x | z)").tag(1)
USE = derive("p(x | y, z) p(y)", assume=DROP.assumptions).eq("p(x | z) p(y)", by=DROP)
ALONE = prove("p(x | y) = p(x)", assume=[r"x \perp y"])


def test_a_derivation_without_its_reasons_states_what_it_assumes():
    for page in (
        DROP.plain(reasons="hidden"),
        DROP.plain(detail="brief"),
        Chapter("T").show(DROP, compact=True).plain(),
        Chapter("T").exercise(DROP, [1]).plain(reasons="hidden"),
    ):
        assert page.count("Assume x ⊥ y | z.") == 1
    assert "Assume" not in DROP.plain() + SPLIT.plain(reasons="hidden")


def test_assumptions_are_said_again_once_others_have_come_between():
    for between in (lambda c: c.exercise(DROP, [1]), lambda c: c.show(DROP)):
        assert between(Chapter("T").show(ALONE)).show(ALONE).plain().count("Assume x ⊥ y.") == 2
    assert Chapter("T").show(ALONE).show(ALONE).plain().count("Assume x ⊥ y.") == 1


def test_a_solution_shows_the_missing_lines_even_in_brief():
    steps = SPLIT.eq("p(y | x) p(x)")
    _, solutions = Chapter("T").exercise(steps, [1]).plain(detail="brief").split("Solutions")
    assert "p(x | y) p(y)" in solutions


def test_a_citation_never_points_to_another_equation_or_to_none():
    for chapter, cause in (
        (Chapter("T").show(SPLIT).text("See {0}.", DROP), "which is"),
        (Chapter("T").show(SPLIT).show(USE), "which is"),
        (Chapter("T").show(DROP, tag=7).show(USE), "no such equation"),
    ):
        with pytest.raises(ExportError, match=cause):
            chapter.plain()
    assert "by (1)" in Chapter("T").show(DROP).show(USE).text("See {0}.", DROP).plain()


def test_a_precision_never_divides_by_what_may_be_a_matrix():
    chapter = Chapter("T").show(r"w \sim \mathcal{N}(m, S / n)")
    page = chapter.show(r"x \sim \mathcal{N}(m, \sigma^2 / n)").plain(normal="precision")
    assert "N(m, (S/n)⁻¹)" in page and "N(m, n/σ²)" in page
    assert "N(m, τ²)" in Chapter("T").show(r"x \sim \mathcal{N}(m, \tau^{-2})").plain(
        normal="precision"
    )


def test_a_chapter_names_its_parameterization_before_any_law():
    law = parse(r"x \sim \mathrm{Gamma}(3, 2)")
    for chapter in (Chapter("T").table([law], [["a"]]), Chapter("T").section("{0}", law)):
        page = chapter.plain(gamma="scale")
        assert page.index("shape and scale") < page.index("Gamma(3, 1/2)")


def test_a_denominator_with_other_factors_is_not_called_the_evidence():
    padded = derive("p(t | x)").eq(r"\frac{p(x | t) p(t) p(z)}{p(x) p(z)}").plain(braces="bayes")
    assert "]_prior" in padded and "evidence" not in padded


def test_tex_neither_joins_nor_curls_the_signs_in_prose():
    assert r"a,{},b \textasciigrave{}c'{}'" in Chapter("T").text("a,,b `c''").latex()


def test_a_name_in_a_markdown_formula_is_never_a_tag():
    assert "<script" not in Chapter("T").show(Variable("<script>")).markdown()


def test_the_step_after_a_blank_does_not_unfold_into_the_answer():
    steps = derive("p(a, b, c)").eq("p(a | b, c) p(c | b) p(b)").eq("p(b | a, c) p(a | c) p(c)")
    exercise, solution = Chapter("T").exercise(steps, [1]).html().split("Solutions")
    assert "<details" not in exercise and "<details" in solution
