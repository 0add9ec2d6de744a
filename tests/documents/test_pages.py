"""Finding the formulas of a page, whatever else it holds."""

import json

import pytest

from bayesteps import DocumentError, check

RIGHT = r"p(a, b) = p(a \mid b) p(b)"
SLIP = r"p(a \mid b) = \frac{p(b \mid a)}{p(b)}"


def found(folder, name, text, **settings):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return check(folder / name, **settings)


def statuses(report):
    return [(finding.line, finding.status) for finding in report.findings]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.md", "Text.\n\n$$\n%s\n$$\n"),
        ("a.qmd", "---\ntitle: x\n---\n$$%s$$ {#eq-one}\n"),
        ("a.Rmd", "Text.\n\n\\begin{equation}\n%s (\\#eq:one)\n\\end{equation}\n"),
        ("a.md", "```{math}\n:label: one\n\n%s\n```\n"),
        ("a.md", "````{note}\nText.\n\n$$%s$$\n````\n"),
        ("a.md", "> Text.\n>\n> $$\n> %s\n> $$\n"),
        ("a.tex", "Text.\n\n\\begin{align*}\n%s \\label{one}\n\\end{align*}\n"),
        ("a.tex", "\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\n\n\\be\n%s.\n\\ee\n"),
        ("a.txt", "Text.\n\n\nSo \\[%s\\] holds.\n"),
    ],
)
def test_a_display_is_found_in_each_layout(tmp_path, name, layout):
    assert statuses(found(tmp_path, name, layout % RIGHT)) == [(4, "proved")]
    assert statuses(found(tmp_path, name, layout % SLIP)) == [(4, "wrong")]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.md", "```python\n$$%s$$\n```\n"),
        ("a.md", "<!--\n$$%s$$\n-->\n"),
        ("a.md", "Type `$$%s$$` there.\n"),
        ("a.md", "Since $$%s$$ holds, go on.\n"),
        ("a.md", "Since $%s$ holds.\n"),
        ("a.tex", "%% \\[%s\\]\n"),
        ("a.tex", "\\begin{verbatim}\\[%s\\]\\end{verbatim}\n"),
        ("a.tex", "\\iffalse\\[%s\\]\\fi\n"),
    ],
)
def test_code_comments_and_inline_formulas_are_not_judged(tmp_path, name, layout):
    report = found(tmp_path, name, layout % SLIP)
    assert not report.findings
    assert "nothing was checked" in report.summary()


def test_a_notebook_gives_the_cell_and_its_line(tmp_path):
    cells = [("code", [f"$${SLIP}$$"]), ("markdown", ["Text.\n", "\n", f"$${SLIP}$$"])]
    text = json.dumps({"cells": [{"cell_type": kind, "source": lines} for kind, lines in cells]})
    (finding,) = found(tmp_path, "a.ipynb", text).findings
    assert (finding.cell, finding.line, finding.status) == (2, 3, "wrong")


def test_macros_are_expanded_and_the_finding_shows_what_was_typed(tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\cond}[2][a]{p(#1 \mid #2)}")
    (tmp_path / "part").mkdir()
    typed = r"\joint(a, b) = \cond{b} p(b)"
    page = f"\\def\\joint(#1,#2){{p(#1, #2)}}\n\\[{typed}\\]\n\\[\\unknown = \\cond[b]{{a}}\\]"
    first, second = found(tmp_path, "part/a.tex", page).findings
    assert (first.status, first.latex, second.status) == ("proved", typed, "unchecked")


def test_macros_can_be_named(tmp_path):
    (tmp_path / "mine.sty").write_text(r"\newcommand{\pr}{p}")
    page = r"\[\pr(a, b) = \pr(b, a)\]"
    assert statuses(found(tmp_path, "a.tex", page)) == [(1, "unchecked")]
    assert statuses(found(tmp_path, "a.tex", page, macros=tmp_path / "mine.sty")) == [(1, "proved")]


@pytest.mark.parametrize("body", [r"\x", r"\x\x", r"a\y"])
def test_a_recursive_macro_ends_with_a_notice(tmp_path, body):
    page = f"\\def\\x{{{body}}}\\def\\y{{\\x}}\n\\[\\x + 1 = 2\\]\n\\[{RIGHT}\\]"
    report = found(tmp_path, "a.tex", page)
    assert statuses(report) == [(2, "unchecked"), (3, "proved")]
    assert "a.tex:2" in report.notices[0] and "without end" in report.notices[0]


def test_inputs_are_followed_once_and_only_inside_the_folder(tmp_path):
    (tmp_path / "outside.tex").write_text(f"\\[{SLIP}\\]")
    (book := tmp_path / "book").mkdir()
    (book / "chapter.tex").write_text("\\input{main}\\[\\pr(a, b) = \\pr(b, a)\\]")
    main = r"\documentclass{book}\def\pr{p}\include{chapter}\input{../outside}\input{lost}"
    (book / "main.tex").write_text(main)
    report = check(book)
    assert [(f.path.rpartition("/")[2], f.status) for f in report.findings] == [
        ("chapter.tex", "proved")
    ]
    assert all(cause in str(report) for cause in ("circular", "outside the folder", "not found"))


def test_a_stray_dollar_costs_one_paragraph(tmp_path):
    assert statuses(found(tmp_path, "a.md", f"It costs $ or $$ more.\n\n$${SLIP}$$\n")) == [
        (3, "wrong")
    ]


def test_line_ends_a_byte_order_mark_and_the_name_change_nothing(tmp_path):
    page = f"\ufeff# Title\r\n\r\n$$\r\n{SLIP}\r\n$$\r\n"
    assert statuses(found(tmp_path, "確率 é.md", page)) == [(4, "wrong")]
    assert (tmp_path / "確率 é.md").read_bytes() == page.encode()


def test_another_encoding_must_be_named(tmp_path):
    page = f"Café\n\n$${RIGHT}$$".encode("latin-1")
    with pytest.raises(DocumentError, match=r"a\.md.*--encoding"):
        found(tmp_path, "a.md", page)
    assert statuses(found(tmp_path, "a.md", page, encoding="latin-1")) == [(3, "proved")]


@pytest.mark.parametrize(
    ("name", "cause"), [("a.ipynb", "not a notebook"), ("a.pdf", "not a page")]
)
def test_what_is_not_a_page_is_refused(tmp_path, name, cause):
    with pytest.raises(DocumentError, match=cause):
        found(tmp_path, name, "[1]")
