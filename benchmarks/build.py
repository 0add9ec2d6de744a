"""Time building the book as LaTeX and HTML, figures apart, beside one pdflatex run of each chapter.

python benchmarks/build.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BOOK = Path(__file__).resolve().parent.parent / "derivations"


def cost(command, folder):
    """Processor seconds and peak megabytes. This needs Unix."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )


with tempfile.TemporaryDirectory() as out:
    options = ["--out", out, "--language", "en", "--style", "figures=hidden"]
    # An installed package has its bytecode, which the first run writes.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = out
    build = [sys.executable, "-m", "bayesteps", "build", BOOK, *options]
    seconds, megabytes = [cost(build, out) for _ in range(2)][1]
    chapters = sorted(Path(out).glob("*.tex"))
    tex = sum(cost(["pdflatex", "-interaction=batchmode", path.name], out)[0] for path in chapters)

print(
    f"bayesteps, checking and writing {len(chapters)} chapters: {seconds:.2f} s, {megabytes:.0f} MB"
)
print(f"pdflatex, once for each chapter: {tex:.2f} s")
sys.exit(seconds >= tex or megabytes >= 300)
