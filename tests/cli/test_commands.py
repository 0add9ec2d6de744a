"""The command as a user meets it: output, exit codes, and files."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from bayesteps.cli import main

SCRIPT = """from bayesteps import Chapter, derive, p, variables
x, y = variables("x y")
chapter = Chapter("Joint & marginal")
chapter.show(derive(p(x, y)).eq(p(x | y) * p(y)))
"""


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["prove", "p(x | y) p(y) = p(y | x) p(x)"], 0, "product rule"),
        (["prove", "p(x | y) = p(x)", "--assume", r"x \perp y"], 0, "Proved"),
        (["prove", "-p(x, y) = -p(x | y) p(y)"], 0, "Proved"),
        (["prove", "p(x | y) = p(x)"], 1, "counterexample"),
        (["prove", "p(x | y = p(x)"], 2, "^"),
        (["prove", "p(x) = p(x)", "--style", "reasons=left"], 2, "beside"),
        (["prove", "-h"], 0, "Usage"),
        (["prove", "-h + x = x - h"], 0, "Proved"),
        (["prove"], 2, "CLAIM"),
        (["solve", r"\int_0^1 \sin(x^x) \, dx"], 3, "Undecided"),
    ],
)
def test_the_exit_code_is_the_verdict(arguments, code, words):
    result = run(*arguments)
    assert (result.exit_code, words in result.output) == (code, True), result.output


def test_each_format_is_alone_on_standard_output():
    def printed(*options):
        return run("prove", "p(x, y) = p(x | y) p(y)", "--format", *options).stdout

    assert json.loads(printed("json"))["verdict"] == "proved"
    assert ElementTree.fromstring(printed("mathml")).tag.endswith("math")
    assert printed("html").startswith("<!DOCTYPE html>")
    assert printed("markdown").startswith("**Proved.**")
    assert printed("latex", "--document").startswith(r"\documentclass")


def test_help_does_not_wait_for_sympy():
    command = [sys.executable, "-X", "importtime", "-m", "bayesteps", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "prove" in done.stdout
    assert "sympy" not in done.stderr


@pytest.fixture
def book(tmp_path):
    (folder := tmp_path / "book").mkdir()
    (folder / "joint.py").write_text(SCRIPT)
    (folder / "_shared.py").write_text("raise SystemExit")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_folder_builds_into_chapters_and_an_index(book, tmp_path):
    assert run("build", book, "--out", out := tmp_path / "out").exit_code == 0
    files = contents(out)
    assert sorted(files) == ["index.html", "joint.html", "joint.tex"]
    assert b'<a href="./joint.html">Joint &amp; marginal</a>' in files["index.html"]


def test_formats_and_fragments_can_be_chosen(book, tmp_path):
    formats = ["--format", "latex", "--format", "markdown", "--fragment"]
    run("build", book / "joint.py", "--out", out := tmp_path / "out", *formats)
    assert sorted(contents(out)) == ["joint.md", "joint.tex"]
    assert contents(out)["joint.tex"].startswith(rb"\section{Joint \& marginal}")


@pytest.mark.parametrize(
    ("ending", "code", "words"),
    [
        ("derive(p(x, y)).eq(p(x) * p(y))", 1, "later.py:5: "),
        ("1 / 0", 2, "later.py:5: ZeroDivisionError"),
        ("def", 2, "later.py:5: SyntaxError"),
        ("raise SystemExit(0)", 2, "later.py:5: SystemExit"),
        ("chapter.text('$p(x$')", 2, "never closed"),
        ("del chapter", 2, "does not define"),
        ("raise KeyboardInterrupt", 130, "Interrupted"),
    ],
)
def test_a_failed_build_names_its_place_and_changes_nothing(book, tmp_path, ending, code, words):
    run("build", book, "--out", out := tmp_path / "out")
    before = contents(out)
    (book / "joint.py").write_text(SCRIPT.replace("Joint", "Changed"))
    (book / "later.py").write_text(SCRIPT + ending)
    result = run("build", book, "--out", out)
    assert (result.exit_code, words in result.output) == (code, True), result.output
    assert "Traceback" not in result.output
    assert contents(out) == before


def test_a_chapter_with_an_undecided_result_is_built_and_reported(book, tmp_path):
    ending = r"from bayesteps import solve; chapter.show(solve(r'\int_0^1 \sin(x^x) dx'))"
    (book / "joint.py").write_text(SCRIPT + ending)
    result = run("build", book, "--out", out := tmp_path / "out")
    assert (result.exit_code, "joint.py: undecided: ∫" in result.output) == (3, True)
    assert "joint.tex" in contents(out)


def test_two_scripts_may_not_share_a_name(book, tmp_path):
    (tmp_path / "joint.py").write_text(SCRIPT)
    result = run("build", book, tmp_path / "joint.py", "--out", tmp_path / "out")
    assert (result.exit_code, "same file" in result.output) == (2, True)


def test_an_unwritable_destination_is_bad_input(book):
    result = run("build", book, "--out", book / "joint.py" / "out")
    assert (result.exit_code, "cannot write" in result.output) == (2, True)


def test_check_words_the_proofs_of_its_report_in_the_chosen_language(tmp_path):
    (page := tmp_path / "notes.md").write_text("$$p(x | y) = p(y | x) p(x) / p(y)$$\n")
    command = ["check", str(page), "--format", "html", "--jobs", "1"]
    assert "証明された" in CliRunner().invoke(main, [*command, "--language", "ja"]).output
    assert "証明された" not in CliRunner().invoke(main, command).output
