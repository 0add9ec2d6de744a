"""One chapter in every format, checked by the programs that will read it."""

import io
import re
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from readers import browsed, compiled, needs, needs_cjk_fonts

from bayesteps import Chapter, derive, p, prove, variables
from bayesteps.errors import ExportError, ReadError
from bayesteps.reading import parse
from bayesteps.terms import Reference, Variable

x, y = variables("x y")
AWKWARD = r"<script>&%_\x#{~^}*"
BAYES = r"p(x \mid y) = \frac{p(y \mid x) \, p(x)}{\sum_{x} p(y \mid x) \, p(x)}"


@pytest.fixture(scope="module")
def joint():
    return derive(p(x, y)).eq(p(x | y) * p(y)).eq(p(y | x) * p(x)).tag(1)


@pytest.fixture(scope="module")
def chapter(joint):
    names = [f"a_{{{k}}}" for k in range(9)]
    factors = [f"p({name} | {', '.join(names[:k])})" for k, name in enumerate(names) if k]
    return (
        Chapter(f"Title {AWKWARD}")
        .section(f"Section {AWKWARD}")
        .text(f"Prose {AWKWARD} θ ≤ 1, $5 or $6, {{0}} and {{1}}.", joint, Variable(AWKWARD))
        .show(joint)
        .show(prove(BAYES), tag="2a")
        .show(prove(f"p({', '.join(names)}) = p(a_0) {' '.join(factors)}"))
        .show(prove(r"p(y \mid x, v) = p(y \mid x)", assume=[r"y \perp v"]))
        .table(["[a]", p(x)], [[f"Cell {AWKWARD}", 0.25], ["long " * 40, "$x + 1$"]], "Caption")
        .exercise(joint, hide=[1])
    )


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.words = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.words += data


def test_text_aligns_at_the_relation_with_reasons_beside(joint):
    first, second = joint.plain().splitlines()[:2]
    assert first.index("=") == second.index("=")
    assert re.fullmatch(r" +p\(x, y\) = p\(x \| y\) p\(y\) +product rule", first)
    assert second.endswith("(1)")


def test_text_keeps_to_its_width(chapter):
    assert max(map(len, chapter.plain(width=72).splitlines())) <= 72


def test_awkward_text_stays_text(chapter):
    page = Page(chapter.html())
    formula = "".join(ElementTree.fromstring(chapter.mathml()).itertext()).replace("\u00a0", " ")
    for words in (chapter.plain(), page.words, formula):
        assert all(f"{place} {AWKWARD}" in words for place in ("Title", "Section", "Prose", "Cell"))
        assert "$5 or $6" in words
    assert "script" not in [tag for tag, _ in page.tags]


def test_the_page_is_self_contained_and_its_links_land(chapter):
    source = chapter.html()
    attributes = [attributes for _, attributes in Page(source).tags]
    targets = [found[key] for found in attributes for key in ("href", "src") if key in found]
    anchors = ["#" + found["id"] for found in attributes if "id" in found]
    assert len(anchors) == len(set(anchors)) == 2
    assert set(targets) == {"data:,", anchors[0]}
    assert not re.search(r"url\(|@import", source)
    formulas = re.findall("<math.*?</math>", source)
    assert formulas and all(len(ElementTree.fromstring(formula)) for formula in formulas)


PROBE = """<script>
document.body.style.width = "340px";
const step = document.querySelector("details"), shut = step.offsetHeight;
step.querySelector("summary").focus();
document.activeElement.click();
const spill = document.body.scrollWidth - document.body.clientWidth;
const requests = performance.getEntriesByType("resource").length;
document.title = `unfolded ${step.offsetHeight > shut}, spill ${spill}, requests ${requests}`;
</script>"""


@needs("chromium")
def test_a_step_unfolds_in_a_browser_as_narrow_as_a_phone(chapter, tmp_path):
    shown = browsed(chapter.html() + PROBE, tmp_path)
    assert re.findall("<title>(.*)</title>", shown) == ["unfolded true, spill 0, requests 0"]


@needs("pdflatex")
@pytest.mark.parametrize("options", [{}, {"reasons": "between", "detail": "full"}])
def test_the_document_compiles_within_its_margins(chapter, tmp_path, options):
    assert compiled(chapter.latex(document=True, **options), tmp_path) == []


@needs("pdflatex")
def test_a_fragment_needs_only_the_ams_packages(chapter, tmp_path):
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    assert compiled(preamble + chapter.latex() + "\n\\end{document}", tmp_path) == []


@needs("xelatex")
@needs_cjk_fonts
def test_chinese_text_compiles_with_xelatex(joint, tmp_path):
    chapter = Chapter("贝叶斯公式").text("联合概率可以分解。" * 12).show(joint)
    assert compiled(chapter.latex(document=True), tmp_path, "xelatex") == []


@needs("pandoc")
def test_a_word_file_has_native_equations_and_the_authors_text(chapter):
    body = ElementTree.fromstring(
        zipfile.ZipFile(io.BytesIO(chapter.docx())).read("word/document.xml")
    )
    words = "".join(body.itertext())
    assert len(body.findall(".//{*}oMathPara")) >= 5
    assert words.count(AWKWARD) == 5
    assert r"\frac" not in words


def test_word_output_without_pandoc_says_what_to_install(joint, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ExportError, match="needs pandoc"):
        joint.docx()


def test_reasons_can_be_hidden_and_notation_chosen(joint):
    source = joint.latex(reasons="hidden", probability="Pr", bar="tight")
    assert r"\Pr(x\vert y)" in source
    assert "product rule" not in source
    with pytest.raises(ExportError, match="beside, between, hidden"):
        joint.latex(reasons="left")


def test_only_events_are_joined_by_a_cap():
    chapter = Chapter("").show(r"P(A, B) = \int \log p(x, y) \, dx")
    source = chapter.latex(joint="cap", logarithm="ln", differential="upright")
    assert r"P(A \cap B) = \int \ln p(x, y) \, \mathrm{d}x" in source


def test_detail_runs_from_the_conclusion_to_every_substep():
    result = prove(BAYES)
    rows = [result.latex(detail=level).count("&=") for level in ("brief", "normal", "full")]
    assert 0 == rows[0] < rows[1] < rows[2]
    assert "<details>" in result.html()


def test_an_exercise_hides_a_line_until_the_solutions(joint):
    task, solution = Chapter("").exercise(joint, hide=[1]).plain().split("Solutions")
    assert "p(x | y) p(y)" not in task and "p(y | x) p(x)" in task
    assert "p(x | y) p(y)" in solution
    with pytest.raises(ExportError, match="1 to 2"):
        Chapter("").exercise(joint, hide=[3])


def test_a_tag_is_labelled_once_and_cited(joint):
    chapter = Chapter("A b").show(joint).show(joint, compact=True).text("By {0}", Reference(1))
    source = chapter.latex()
    assert (source.count(r"\tag{1}"), source.count(r"\label{eq:a-b:1}")) == (2, 1)
    assert r"By \eqref{eq:a-b:1}" in source


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda chapter: chapter.text("see {0}", Reference(9)).latex(), ExportError, r"\(9\)"),
        (lambda chapter: chapter.show("a = b", tag=1).show("a = c", tag=1), ExportError, "already"),
        (lambda chapter: chapter.text("{0} {1}", x), ExportError, "no part"),
        (lambda chapter: chapter.table(["a", "b"], [[1]]), ExportError, "row 1"),
        (lambda chapter: chapter.text(r"$\input{file}$"), ReadError, "input"),
    ],
)
def test_a_mistake_in_a_chapter_is_named(mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake(Chapter("Mistakes"))


def test_the_lines_of_a_proof_read_back():
    result = prove(BAYES)
    first, *steps = result.to_dict()["lines"]
    assert list(first) == ["latex"]
    assert [parse(step["latex"]) for step in steps] == [s.after for s in result.outcome.proof.steps]
    assert all(step["relation"] == "=" and step["rule"] and step["reason"] for step in steps)


def test_a_counterexample_shows_by_itself_in_a_notebook():
    found = prove("P(x, y) = P(x) P(y)").counterexample
    assert "<table>" in found._repr_html_() and "P(x, y)" in str(found)


def test_a_refutation_gives_its_table_and_its_repair():
    claim = r"p(y \mid x, v) = p(y \mid x)"
    data = prove(claim, assume=[r"y \perp v"]).to_dict()
    found = data["counterexample"]
    assert (data["verdict"], data["lines"], data["reason"]) == ("refuted", [], None)
    assert sum(float(parse(row["probability"])) for row in found["table"]) == pytest.approx(1)
    assert float(parse(found["left"])) != float(parse(found["right"]))
    assert prove(claim, assume=data["needs"]).verdict == "proved"
