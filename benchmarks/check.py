"""`bayesteps check` against pandoc's conversion of the same pages, and on ten times the pages.

python benchmarks/check.py FOLDER [--copies 10]

Times are seconds of processor time, over all processes. It needs pandoc, and a Unix for `resource`.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bayesteps.documents.pages import SUFFIXES

READERS = {".tex": "latex", ".ipynb": "ipynb"}


def timed(*command: object) -> tuple[float, float, str]:
    """Processor seconds, seconds on the clock, and the output."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return spent, time.perf_counter() - start, done.stdout


def checked(folder: Path) -> tuple[float, float, str]:
    return timed(sys.executable, "-m", "bayesteps", "check", folder, "--format", "json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    pages = sorted(p for p in arguments.folder.rglob("*") if p.suffix.lower() in SUFFIXES)

    ours, clock, output = checked(arguments.folder)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / unit
    print(f"{len(pages)} pages: {json.loads(output)['counts']}")
    print(f"check   {ours:7.1f} s ({clock:.1f} s on the clock), largest process {memory:.0f} MB")

    runs = [timed("pandoc", "-f", READERS.get(p.suffix, "markdown"), "--mathml", p) for p in pages]
    theirs, clock = (sum(run[part] for run in runs) for part in (0, 1))
    print(f"pandoc  {theirs:7.1f} s ({clock:.1f} s on the clock): check takes {ours / theirs:.1f}×")

    if arguments.copies > 1:
        with tempfile.TemporaryDirectory() as scratch:
            for copy in range(arguments.copies):
                shutil.copytree(arguments.folder, Path(scratch, str(copy)))
            many = checked(Path(scratch))[0]
        print(f"{arguments.copies} times the pages: {many:.1f} s, which is {many / ours:.1f}×")


if __name__ == "__main__":
    main()
