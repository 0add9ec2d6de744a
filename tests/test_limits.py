"""Huge input is answered or refused at once, and docs/limits.md gives the limits as they are."""

import pkgutil
import re
import subprocess
import sys
import time
from contextlib import suppress
from functools import reduce
from pathlib import Path

import pytest

import bayesteps
from bayesteps import LimitError, check, equal, exp, log, parameters, product, prove, solve

PAGE = Path(__file__).parent.parent / "docs" / "limits.md"
ROWS = re.findall(r"^\|.*\| ([\d,]+) \| `([\w.]+)` \|$", PAGE.read_text("utf-8"), re.MULTILINE)
FORMULAS = [
    "(" * 20_000 + "x" + ")" * 20_000,
    r"\frac{1}{" * 1_000 + "x" + "}" * 1_000,
    "9" * 5_000,
    "9^{9^{9^9}}",
    "(9^{9999})^{9999}",
    "(10^9)!",
    "((9!)!)!",
    r"\binom{10^9}{5 \cdot 10^8}",
    "(a + b)^{5000}",
    "(a + b + c + d + e + f)^{199}",
    r"\prod_{i=1}^{10^9} (a + i)",
    r"\prod_{i=1}^{10^9} p(x_i)",
    r"\sum_{i=1}^{10^9} 1/i",
    r"\exp(\exp(\exp(\exp(9))))",
    "-" * 10_000 + "x",
]


def terms():
    a, b, i = parameters("a b i")
    yield reduce(lambda inner, _: log(inner + 1), range(20_000), a)
    yield reduce(lambda inner, _: log(inner) + exp(inner), range(30), a)  # 2³⁰ nodes, shared
    yield (a + b) ** 5000
    yield product(a + i, i, 1, 10**9)


def tasks(page):
    for formula in FORMULAS:
        page.write_text(f"$${formula} = 2 + 1$$", "utf-8")
        yield from ((prove, f"{formula} = 3"), (solve, formula), (check, page))
    for term in terms():
        yield from ((prove, equal(term, 3)), (solve, term))


def test_the_page_states_the_constants():
    assert len(ROWS) == PAGE.read_text("utf-8").count("` |\n") - 2 > 10  # all but the headers
    for stated, name in ROWS:
        assert f"{pkgutil.resolve_name(f'{bayesteps.__name__}.{name}'):,}" == stated, name


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_huge_input_takes_under_two_seconds_and_two_gigabytes(tmp_path):
    done = subprocess.run([sys.executable, __file__], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-200:] + done.stderr[-2000:]


def test_a_refusal_names_its_limit():
    with pytest.raises(LimitError, match="nested 40 deep"):
        prove("(" * 41 + "x" + ")" * 41 + " = x")
    assert prove("(" * 30 + "x" + ")" * 30 + " = x").verdict == "proved"


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    for number, (function, given) in enumerate(tasks(Path("page.md"))):
        print(number, function.__name__, flush=True)
        start = time.process_time()
        with suppress(LimitError):
            str(function(given))
        assert time.process_time() - start < 2
