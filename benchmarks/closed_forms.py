"""`solve` on 35 standard problems, beside SymPy as sympy_baseline.py uses it.

    python benchmarks/closed_forms.py [--direct]

Each problem runs in a new process. Times are CPU times without imports; those of `solve` include
reading the LaTeX and writing the steps. Speed is compared on the problems that SymPy gets right.
`--direct` adds SymPy on the problems as a textbook states them, which takes minutes. It needs a
POSIX system, and exits 1 if `solve` leaves a problem undecided.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median

import bayesteps.closed_form.estimators  # which solve would import when first needed
import bayesteps.closed_form.matrices.estimates

HERE = Path(__file__).parent
PROBLEMS = HERE / "data" / "closed_forms.jsonl"
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of ru_maxrss


def measure(problem: dict) -> None:
    solve = bayesteps.solve
    start = time.process_time()
    result = solve(problem["query"], assume=problem["assume"])
    str(result)
    seconds = time.process_time() - start
    print(result.verdict, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE)


def run(script: Path, *arguments: str) -> list[str]:
    """The fields of the last line that a script prints."""
    command = [sys.executable, script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()[-1].split()


def main() -> bool:
    modes = {"prepared": []} | ({"direct": ["--direct"]} if "--direct" in sys.argv else {})
    ratios: dict[str, list[float]] = {mode: [] for mode in modes}
    lines = PROBLEMS.read_text("utf-8").splitlines()
    times, peak = [], 0.0
    print(f"{'ms':30}", *[f"{title:>12}" for title in ("solve", *modes)])
    for line in lines:
        name = json.loads(line)["id"]
        verdict, seconds, megabytes = run(Path(__file__), "--measure", line)
        ours, peak, solved = 1000 * float(seconds), max(peak, float(megabytes)), verdict == "proved"
        times += [ours] * solved
        cells = [f"{ours:.0f}" if solved else verdict]
        for mode, flags in modes.items():
            _, outcome, seconds = run(HERE / "sympy_baseline.py", *flags, name)
            theirs, right = 1000 * float(seconds), outcome == "right"
            ratios[mode] += [theirs / ours] * (solved and right)
            cells.append(f"{theirs:.0f}" if right else outcome)
        print(f"{name:30}", *[f"{cell:>12}" for cell in cells], flush=True)
    print(f"solve: {len(times)} of {len(lines)}, median {median(times):.0f} ms, peak {peak:.0f} MB")
    for mode, found in ratios.items():
        print(f"{mode}: {len(found)} right, on which solve is {geometric_mean(found):.1f}× as fast")
    return len(times) == len(lines)


if __name__ == "__main__":
    if "--measure" in sys.argv:
        measure(json.loads(sys.argv[-1]))
    else:
        sys.exit(not main())
