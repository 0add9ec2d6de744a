"""The command, its formats, its settings and the baseline."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bayesteps import check
from bayesteps.cli import main

RIGHT = "$$p(a, b) = p(a \\mid b) p(b)$$\n\n"
SLIP = "$$p(a \\mid b) = \\frac{p(b \\mid a)}{p(b)}$$\n\n"
LOOSE = "$$p(a \\mid b) = p(b \\mid a) p(a)$$\n\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"right.md": RIGHT, "slip.md": RIGHT + SLIP, "loose.md": LOOSE}.items():
        Path(name).write_text(text)
    return lambda *arguments: CliRunner().invoke(main, ["check", "--jobs", "1", *arguments])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("right.md", 0), ("slip.md", 1), ("loose.md", 0), ("loose.md --strict", 1), ("lost.md", 2)],
)
def test_exit_codes(run, arguments, code):
    assert run(*arguments.split()).exit_code == code


def test_text_is_a_compilers_and_ends_with_every_count(run):
    first, typed, *_, corrected, summary = run("slip.md").output.splitlines()
    assert first.startswith("slip.md:3: wrong: ") and typed.strip() in SLIP
    assert corrected.strip() == r"p(a \mid b) = \frac{p(b \mid a) \, p(a)}{p(b)}"
    assert "1 proved, 0 tested, 0 assumed" in summary and "1 wrong, 0 unchecked" in summary


def test_json_is_what_python_gives_on_any_number_of_cores(run):
    data = json.loads(run(".", "--format", "json").output)
    assert data == check(".", jobs=2).to_dict()
    assert [finding["status"] for finding in data["findings"]] == [
        "loose",
        "proved",
        "proved",
        "wrong",
    ]


def test_github_annotations_are_one_line_each(run):
    warning, error, _ = run(".", "--format", "github").output.splitlines()
    assert warning.startswith("::warning file=loose.md,line=1,")
    assert error.startswith("::error file=slip.md,line=3,")


def test_html_unfolds_proofs_and_escapes_the_page(run):
    Path("odd.md").write_text("$$\\text{<img src=x>} + 1 = \\href{javascript:x}{2}$$")
    page = run(".", "--format", "html").output
    assert "<summary>Proof</summary>" in page and "<math" in page and "<table" in page
    assert "<img" not in page and 'href="javascript' not in page


def test_html_sets_the_scripts_of_a_message_and_shows_an_unknown_macro_as_typed(run):
    Path("odd.md").write_text("$$p(x_{1:n} | y) = p(y | x_{1:n}) / p(y)$$\n\n$$\\foo{x} = 1 + x$$")
    page = run("odd.md", "--format", "html").output
    assert "x<sub>1:n</sub>" in page and "<pre>\\foo{x} = 1 + x</pre>" in page


def test_settings_come_from_pyproject(run):
    Path("pyproject.toml").write_text('[tool.bayesteps]\nstrict = true\nexclude = ["slip*"]')
    assert (run(".").exit_code, run(".", "--no-strict").exit_code) == (1, 0)
    Path("pyproject.toml").write_text("[tool.bayesteps]\nstirct = true")
    assert "stirct is not a setting" in run(".").output


def test_a_baseline_excuses_old_findings_only(run):
    assert run("slip.md", "--baseline", "known.json", "--update-baseline").exit_code == 0
    Path("slip.md").write_text("More text.\n\n" + SLIP)
    assert run("slip.md", "--baseline", "known.json").exit_code == 0
    Path("slip.md").write_text(SLIP + SLIP)
    assert run("slip.md", "--baseline", "known.json").exit_code == 1


def test_updating_a_baseline_for_one_page_keeps_the_entries_of_the_others(run):
    assert "--update-baseline writes it" in run(".", "--baseline", "known.json").output
    run(".", "--baseline", "known.json", "--update-baseline")
    run("right.md", "--baseline", "known.json", "--update-baseline")
    assert run(".", "--baseline", "known.json", "--strict").exit_code == 0
    Path("loose.md").unlink()
    run("right.md", "--baseline", "known.json", "--update-baseline")
    assert [entry["path"] for entry in json.loads(Path("known.json").read_text())] == ["slip.md"]


def test_a_page_is_never_overwritten_as_a_baseline(run):
    assert run("slip.md", "--baseline", "right.md", "--update-baseline").exit_code == 2
    assert Path("right.md").read_text() == RIGHT
