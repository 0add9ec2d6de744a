"""Macros that choose, and pages that are built to be slow."""

import pytest

from bayesteps.documents.sources.macros import Macros
from bayesteps.documents.sources.pages import Formula, Shelf

PAIR = r"\newcommand{\pair}[2][*]{\ifx#1*\left(#2\right)\else\ifx#1.(#2)\else[#2]\fi\fi}"
MEAN = r"\newcommand{\mean}[2][]{\ifthenelse{\equal{#1}{}}{E[#2]}{E_{#1}[#2]}}"


def expanded(text):
    return Macros().expand(text, lambda *_: None)


def opened(folder, name, text):
    (path := folder / name).write_text(text, "utf-8")
    (shelf := Shelf()).add(path, folder)
    return shelf.pages[path.resolve()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PAIR + r"\pair{a}", r"\left(a\right)"),
        (PAIR + r"\pair[.]{a}", "(a)"),
        (PAIR + r"\pair[!]{a}", "[a]"),
        (MEAN + r"\mean{x}", "E[x]"),
        (MEAN + r"\mean[q]{x}", "E_{q}[x]"),
        (r"\def\t{\ifmmode\theta\else$\theta$\fi}\t", r"\theta"),
        (r"\def\t{\mathchoice{a}{b}{c}{d}}\t", "a"),
        (r"\NewDocumentCommand{\pr}{O{p} m}{#1(#2)}\pr{x}\pr[q]{y}", "p(x)q(y)"),
        (r"\def\indep{\mathpalette\draw\perp}\indep", r"\indep"),
        (r"\def\t#1{\ifnum#1>0 a\else b\fi}\t{1}", r"\t{1}"),
    ],
)
def test_a_macro_takes_its_branch_or_is_left_alone(text, expected):
    assert "".join(expanded(text).text.split()) == expected


def test_front_matter_may_define_macros(tmp_path):
    text = "---\ntitle: $$a = b$$\nheader-includes:\n  - \\newcommand{\\pr}{p}\n---\n$$\\pr = 1$$\n"
    formulas = [item for item in opened(tmp_path, "a.Rmd", text).items if isinstance(item, Formula)]
    assert [formula.text.strip() for formula in formulas] == ["p = 1"]


def test_expansion_is_bounded_by_the_size_of_the_page():
    found = expanded(r"\def\b{" + "x" * 5000 + "}" + r"\b " * 5000)
    assert len(found.text) < 2 * 10**6
    assert "too much to expand" in found.failures[0][1]


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize("opening", ["<!--", "<pre ", r"\(", r"\iffalse ", r"\def\a ", "$"])
def test_what_is_never_closed_costs_only_itself(tmp_path, name, opening):
    page = opened(tmp_path, name, "Text " + opening * 10_001 + "\n\n\\[a = b\\]\n")
    assert page.items[-1].text == "a = b"


@pytest.mark.parametrize("words", ["Hence", "結論は次の通り。", "It then follows that"])
def test_a_display_left_open_does_not_turn_the_rest_inside_out(tmp_path, words):
    text = f"$$\na = b\n\n{words}\n\n$$\nc = d\n\n+ e\n$$\n\n{words}\n\n$$\nf = g\n$$\n"
    found = [" ".join(item.text.split()) for item in opened(tmp_path, "a.md", text).items]
    assert found == ["c = d + e", "f = g"]


def test_a_notebook_may_spell_what_is_no_character(tmp_path):
    text = r'{"cells": [{"cell_type": "markdown", "source": "$$a = \ud800$$"}]}'
    assert opened(tmp_path, "a.ipynb", text).source.encode().startswith(b"$$a = ")


def test_a_lone_carriage_return_in_a_notebook_ends_a_line(tmp_path):
    text = r'{"cells": [{"cell_type": "markdown", "source": "```{note}\r\r\r\r$$a = b$$\r```"}]}'
    page = opened(tmp_path, "a.ipynb", text)
    assert page.place(page.items[0].at) == (1, 5)
