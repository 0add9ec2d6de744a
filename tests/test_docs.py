"""The examples of each page run in order, in one namespace."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text("utf-8"), {}
    for kind, source in EXAMPLE.findall(text):
        if kind == "python":
            exec(source, namespace)
            continue
        session = doctest.DocTestParser().get_doctest(source, namespace, page.name, None, 0)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        assert runner.run(session, clear_globs=False).failed == 0
        namespace = session.globs
    for target in re.findall(r"\]\(([\w./-]+\.(?:md|py|png|svg))[#)]", text):
        assert (page.parent / target).exists()
