import pytest
from readers import compiled, needs

from bayesteps import Chapter, derive, prove, solve
from bayesteps.rules import bayes

THEOREM = derive(r"p(x \mid y, z)").apply(bayes, on="y")


def test_only_the_changed_part_is_highlighted():
    steps = derive("p(x, y) p(z)").eq("p(x | y) p(y) p(z)").eq("p(y | x) p(x) p(z)")
    assert "= ⟦p(x | y)⟧ ⟦p(y)⟧ p(z)" in steps.plain(highlight="changes")
    assert "⟦" not in steps.plain() + THEOREM.plain(highlight="changes")


def test_a_box_keeps_the_dot_between_numbers():
    assert "3 · ⟦2⟧" in derive("3 (1 + 1)").eq(3 * derive("2").result).plain(highlight="changes")


def test_braces_name_the_parts_of_bayes_theorem_and_nothing_else():
    shown = THEOREM.plain(120, braces="bayes")
    assert "[p(x | y, z)]_posterior = [p(y | x, z)]_likelihood [p(x | z)]_prior" in shown
    assert "[p(y | z)]_evidence" in shown and "尤度" in THEOREM.html(braces="bayes", language="ja")
    assert "]_" not in derive("p(x, y | z)").eq("p(x | y, z) p(y | z)").plain(braces="bayes")


@needs("pdflatex")
def test_marks_need_only_the_ams_packages(tmp_path):
    steps = THEOREM.eq("p(y | x, z) p(x, z) / (p(y | z) p(z))")
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    body = steps.latex(braces="bayes", highlight="changes")
    assert compiled(preamble + body + "\n\\end{document}", tmp_path) == []


def test_vectors_are_bold_and_numbers_are_not():
    model = [r"A \in \mathbb{R}^{m \times d}", r"w \sim \mathcal{N}(0, s I_d)"]
    model += [r"y \mid w \sim \mathcal{N}(A w, v I_m)"]
    source = solve(r"p(w \mid y)", model).latex(vectors="bold")
    assert r"\mathcal{N}(\mathbf{A} \mathbf{w}, v \mathbf{I}_m)" in source
    assert "mathbf" not in THEOREM.latex(vectors="bold")


@pytest.mark.parametrize(
    ("law", "style", "shown", "note"),
    [
        (r"\mathcal{N}(0, \sigma^2)", {"normal": "sd"}, "N(0, σ)", "standard deviation"),
        (r"\mathcal{N}(0, a^2)", {"normal": "sd"}, "N(0, |a|)", "standard deviation"),
        (r"\mathcal{N}(0, 9)", {"normal": "sd"}, "N(0, 3)", "standard deviation"),
        (r"\mathcal{N}(0, 2)", {"normal": "sd"}, "N(0, √2)", "standard deviation"),
        (r"\mathcal{N}(0, 1/t)", {"normal": "precision"}, "N(0, t)", "precision"),
        (r"\mathrm{Gamma}(a, 4)", {"gamma": "scale"}, "Gamma(a, 1/4)", "shape and scale"),
        (r"\mathrm{Exponential}(b)", {"exponential": "scale"}, "Exponential(b⁻¹)", "its scale"),
    ],
)
def test_a_family_is_printed_in_the_chosen_convention_and_says_so(law, style, shown, note):
    chapter = Chapter("").show(rf"x \sim {law}")
    assert shown in chapter.plain(**style) and note in chapter.plain(**style)
    assert shown not in chapter.plain() and note not in THEOREM.plain(**style)


def test_a_guarded_condition_is_put_in_words():
    shown = prove(r"\mathrm{KL}(q(z) \| p(z)) \ge 0").plain()
    assert "provided that p(z) > 0 wherever q(z) > 0." in shown
