"""The book in derivations/, in each of its languages, as the programs that read it find it."""

import html
import io
import json
import re
import runpy
import zipfile
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest
from readers import browsed, compiled, katex_complaints, needs, needs_cjk_fonts

from bayesteps import check
from bayesteps.cli import book
from bayesteps.export.document import Equation, Figure, Prose, Steps
from bayesteps.reading import read_problem
from bayesteps.terms.printing import latex

ROOT = Path(__file__).parent.parent
SCRIPTS = sorted((ROOT / "derivations").glob("*.py"))
OWN = dict(zip(SCRIPTS, ["ja", "ja", "zh-Hant", "zh-Hans", "zh-Hans"], strict=False))
EDITIONS = [(script, "en") for script in SCRIPTS] + list(OWN.items())


def each(editions):
    names = [f"{script.stem}-{language}" for script, language in editions]
    return pytest.mark.parametrize(("script", "language"), editions, ids=names)


@cache
def chapter(script):
    return runpy.run_path(str(script))["chapter"]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_chapter_leaves_nothing_undecided(script):
    blocks = chapter(script).blocks()
    assert any(isinstance(block, Steps) for block in blocks)
    assert "undecided" not in [block.verdict for block in blocks if isinstance(block, Prose)]


def test_the_equations_keep_their_numbers():
    sections = enumerate([8, 7, 7, 3, 5], 1)
    numbers = [f"{section}.{at}" for section, count in sections for at in range(1, count + 1)]
    assert numbered(SCRIPTS[0]) == numbers
    assert numbered(SCRIPTS[3]) == ["1", "2", "3"]


def numbered(script):
    tags = [getattr(block, "tag", "") for block in chapter(script).blocks()]
    return [tag for tag in tags if tag[:1].isdigit()]


@each(list(OWN.items()))
def test_a_translated_chapter_has_no_english_left(script, language):
    assert chapter(script).translations == (language,)
    page = chapter(script).html(language=language, figures="hidden")
    words = re.sub(r"<(math|style).*?</\1>|<[^>]*>", "", page, flags=re.S)
    assert re.findall("[a-z]{3,}", words) == []


def test_the_index_links_every_edition():
    files = book.rendered({s: chapter(s) for s in SCRIPTS}, ["html"], False, {"figures": "hidden"})
    links = re.findall(r'href="\./(.*?)"', files.pop("index.html").decode())
    assert links == list(files) and len(links) == len(EDITIONS)


@needs("pdflatex")
@each(EDITIONS[: len(SCRIPTS)])
def test_an_english_chapter_compiles_within_its_margins(script, language, tmp_path):
    source, pictures = chapter(script).latex(True), chapter(script).pictures("pdf")
    assert compiled(source, tmp_path, "pdflatex", pictures) == []


@needs("xelatex")
@needs_cjk_fonts
@each(list(OWN.items()))
def test_a_translation_compiles_with_no_glyph_missing(script, language, tmp_path):
    source = chapter(script).latex(True, language=language)
    assert compiled(source, tmp_path, "xelatex", chapter(script).pictures("pdf")) == []


@needs("node")
def test_katex_accepts_every_formula_of_the_book_and_the_cases():
    formulas = []
    for script, language in EDITIONS:
        for marks in {}, {"highlight": "changes", "braces": "bayes", "vectors": "bold"}:
            source = chapter(script).markdown(language=language, **marks)
            found = re.findall(r"(\$\$?)(.+?)\1", source, flags=re.S)
            formulas += [(formula, signs == "$$") for signs, formula in found]
    for path in sorted((ROOT / "tests" / "cases").glob("*.jsonl")):
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            problem = read_problem([case["claim"]], case["assume"])
            formulas += [(latex(term), True) for term in (*problem.claims, *problem.assumptions)]
    assert len(formulas) > 1000
    assert len(katex_complaints([*formulas, (r"\nonsense", True)])) == 1


PROBE = """<script>onload = () => {
  document.title = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, root = page.documentElement;
    const unfolds = [...page.querySelectorAll("article > div > div > details")].map(step => {
      const shut = step.offsetHeight;
      step.querySelector("summary").click();
      return step.offsetHeight > shut;
    });
    return {
      unfolds,
      figures: [...page.images].filter(image => image.naturalWidth).length,
      requests: frame.contentWindow.performance.getEntriesByType("resource").length,
      spill: root.scrollWidth - root.clientWidth,
    };
  }));
};</script>"""


@needs("chromium")
def test_every_page_fits_a_phone_makes_no_request_and_unfolds(tmp_path):
    pages = [chapter(script).html(language=language) for script, language in EDITIONS]
    frames = [f'<iframe width="360" srcdoc="{html.escape(page)}"></iframe>' for page in pages]
    shown = browsed('<meta charset="utf-8">' + "".join(frames) + PROBE, tmp_path)
    found = json.loads(re.findall("<title>(.*?)</title>", shown)[0])
    for (script, _), seen in zip(EDITIONS, found, strict=True):
        figures = sum(isinstance(block, Figure) for block in chapter(script).blocks())
        assert (seen["figures"], seen["requests"], seen["spill"]) == (figures, 0, 0), script
        assert all(seen["unfolds"]), script
    assert any(seen["unfolds"] for seen in found)


@needs("pandoc")
@each(EDITIONS)
def test_a_word_file_holds_native_equations_and_its_figures(script, language):
    archive = zipfile.ZipFile(io.BytesIO(chapter(script).docx(language=language)))
    body, blocks = (
        ElementTree.fromstring(archive.read("word/document.xml")),
        chapter(script).blocks(),
    )
    conclusions = chapter(script).markdown().count("\nHence\n")  # each is a display of its own
    assert len(body.findall(".//{*}oMathPara")) == conclusions + sum(
        isinstance(b, Steps | Equation) for b in blocks
    )
    assert len(body.findall(".//{*}drawing")) == sum(isinstance(b, Figure) for b in blocks)
    assert "\\" not in "".join(body.itertext())


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_chapter_checks_clean_as_latex_and_as_markdown(script, tmp_path):
    (tmp_path / "chapter.tex").write_text(chapter(script).latex(True), "utf-8")
    (tmp_path / "chapter.md").write_text(chapter(script).markdown(), "utf-8")
    counts = (report := check(tmp_path)).counts
    assert report.findings and counts["wrong"] == counts["suspect"] == counts["loose"] == 0, report
