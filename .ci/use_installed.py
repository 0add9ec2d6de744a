"""Prove, solve, build and check with the installed command, which has none of the extras."""

import json
import os
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src" / "bayesteps"
COMMAND = Path(sys.executable).with_name("bayesteps")


def run(code, *arguments):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == code, (arguments, done.returncode, done.stdout, done.stderr)
    return done.stdout + done.stderr


installed = Path(str(files("bayesteps")))
assert installed.is_relative_to(sys.prefix), installed
for pattern in ("py.typed", "export/languages/*.json", "export/templates/*"):
    wanted = [file.relative_to(SOURCE) for file in SOURCE.glob(pattern)]
    assert wanted and all((installed / file).is_file() for file in wanted), pattern

with TemporaryDirectory() as folder:
    os.chdir(folder)
    assert "Proved" in run(0, "prove", "p(x, y) = p(x | y) p(y)")
    assert "証明された" in run(0, "prove", "p(x, y) = p(x | y) p(y)", "--language=ja")
    assert "counterexample" in run(1, "prove", "p(x | y) = p(x)")

    coin = [r"--assume=t \sim \mathrm{Beta}(a, b)", r"--assume=k | t \sim \mathrm{Binomial}(n, t)"]
    assert "Beta(a + k, b + n - k)" in run(0, "solve", "p(t | k)", *coin)
    assert json.loads(run(1, "prove", "E[t] = a / b", "--format=json", *coin))["counterexample"]

    shutil.copytree(ROOT / "derivations", "book")
    assert "need matplotlib" in run(2, "build", "book")
    run(0, "build", "book", "--style=figures=hidden")
    assert "<math" in Path("build", "08_conjugate_priors.html").read_text("utf-8")

    Path("right.md").write_text("$$p(a | b) = p(b | a) p(a) / p(b)$$")
    Path("slip.tex").write_text(r"\[ p(a | b) = \frac{p(b | a)}{p(b)} \]")
    assert "1 proved" in run(0, "check", "right.md")
    report = run(1, "check", "right.md", "slip.tex", "--jobs=2", "--format=html")
    assert "1 proved" in report and "1 wrong" in report
    os.chdir(ROOT)
