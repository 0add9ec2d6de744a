"""Fuzz the readers with atheris. The only outcomes are a result or a `BayestepsError`.

From tests/: python -m fuzz.readers formulas -max_total_time=120
             python -m fuzz.readers pages -max_total_time=120
"""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["bayesteps"]):
    from bayesteps.documents.sources.chains import chains
    from bayesteps.documents.sources.pages import Formula, Shelf
    from bayesteps.documents.sources.tables import entries
    from bayesteps.errors import BayestepsError
    from bayesteps.reading import read_problem
    from bayesteps.reading.grammar.spellings import KNOWN
    from bayesteps.terms.printing import latex

TESTS = Path(__file__).parents[1]
APART = ";;"  # between the statements of a problem, or the files of a book
SUFFIXES = (".md", ".tex", ".ipynb")
MARKUP = r"""$$ \[ \] \( \) <!-- --> ``` {math} {note} --- \begin{align} \end{align} \newcommand
\def \let \input{b} \ifx \else \fi \ifthenelse \equal \mathchoice \NewDocumentCommand #1 [1]
\DeclareMathOperator \DeclarePairedDelimiter \iffalse \verb \label{ \boxed{ \\ & |---| bayesteps:"""
PAGES = [
    "---\nt: \\def\\a{b}\n---\n# A\n$$\\a = c, \\quad i = 1, \\dots, n$$\n> $x$ `y`\n"
    "```{note}\n```{math}\na &= b \\\\ &= c\n```\n\n| $A$ | $P(A)$ |\n|---|---|\n| 1 | 0.3 |\n",
    "\\newcommand{\\a}[2][b]{\\ifx#1*(#2)\\else[#2]\\fi}\\def\\c(#1){\\a{#1}}\\input{b}\n"
    "\\section{A} % bayesteps: ignore\n\\begin{align} \\c(x) &= 1 && \\text{by} \\end{align}"
    f"{APART}\\let\\d\\a \\input{{a}} \\[\\d{{x}} \\overset{{!}}{{=}} 2\\]",
]


def formulas(data: bytes) -> None:
    claim, *assumed = data.decode(errors="ignore").split(APART)
    for guessing in (False, True):
        with suppress(BayestepsError):
            problem = read_problem([claim], assumed, guessing=guessing)
            for term in problem.claims + problem.assumptions:
                assert latex(term) is not None and str(term) is not None
            assert all(map(str, problem.readings))


def pages(data: bytes) -> None:
    text, _, other = data[1:].decode(errors="ignore").partition(APART)
    suffix = SUFFIXES[sum(data[:1]) % 3]
    if suffix == ".ipynb" and not text.startswith("{"):
        text = json.dumps({"cells": [{"cell_type": "markdown", "source": [text]}]})
    with TemporaryDirectory() as name, suppress(BayestepsError):
        (path := Path(name, "a" + suffix)).write_text(text, "utf-8")
        Path(name, "b.tex").write_text(other, "utf-8")
        (shelf := Shelf()).add(path, path.parent)
        for page in shelf.pages.values():
            "".join(page.notices).encode()
            for item in page.items:
                if not isinstance(item, Formula):
                    [*entries(item.text)]
                    continue
                for side in (side for chain in chains(item.text) for side in chain.sides):
                    page.typed(item.at + side.start, item.at + max(side.end, 1)).encode()
                    assert page.place(page.expansion.start(item.at + side.start))[1] >= 1


def seeds(target: str) -> list[str]:
    if target == "pages":
        notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": PAGES}]})
        return [kind + page for kind in "012" for page in (*PAGES, notebook)]
    files = sorted((TESTS / "cases").glob("*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    tests = "".join(file.read_text("utf-8") for file in sorted(TESTS.glob("reading/*.py")))
    return [APART.join([c["claim"], *c["assume"]]) for c in cases] + re.findall('r"(.+?)"', tests)


def main(target: str, *options: str) -> None:
    words = MARKUP.split() if target == "pages" else [*KNOWN, APART, "_{", "^{", r"\text{"]
    with TemporaryDirectory() as name:
        (corpus := Path(name, "corpus")).mkdir()
        for number, seed in enumerate(seeds(target)):
            (corpus / str(number)).write_text(seed, "utf-8")
        escaped = ["".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words]
        (dictionary := Path(name, "words")).write_text("".join(f'"{word}"\n' for word in escaped))
        settings = [f"-dict={dictionary}", "-max_len=600", "-timeout=10", "-seed=1", *options]
        atheris.Setup([sys.argv[0], str(corpus), *settings], globals()[target])
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
