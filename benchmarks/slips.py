"""How many planted slips `check` flags.

python benchmarks/slips.py FOLDER [--rounds 6] [--seed 0] [--misses]

Each round copies the folder, plants one slip in the right side of every sixth step that was proved,
and checks the copy. A step that is still proved or tested is counted apart: most are still true.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from bayesteps import Finding, check

STRIDE = 6
FLAGGED = ("wrong", "suspect", "conditional", "loose")
DENSITY = r"(?<![A-Za-z\\])[pP]\([^()]*\)"
SLIPS = {
    "sign": [(r"(?<=[\w)}\]]) \+ ", " - "), (r"(?<=[\w)}\]]) - ", " + ")],
    "factor": [
        (rf"{DENSITY}\s*(?={DENSITY})", ""),
        (r"\A\s*(?=[A-Za-z(]|\\frac|\\sum|\\int)", " 2 "),
    ],
    "index": [(r"(?<=[A-Za-z}])(?<!sum)(?<!prod)_([it])(?!\w)", r"_{\1-1}")],
    "condition": [(r"(?<![A-Za-z\\])([pP]\([^()|]*?)\s*(?:\||\\mid|\\vert)[^()|]*\)", r"\1)")],
}


def planted(finding: Finding, rng: random.Random) -> tuple[str, str] | None:
    """The kind of a slip, and the step with it."""
    signs = [*re.finditer(r"(?:=|\\propto)\s*&?", finding.latex)]
    outside = [s for s in signs if _depth(finding.latex[: s.start()]) == 0]
    if not outside:
        return None
    left, right = finding.latex[: outside[-1].end()], finding.latex[outside[-1].end() :]
    found = {
        kind: [(match, new) for old, new in edits for match in re.finditer(old, right)]
        for kind, edits in SLIPS.items()
    }
    if "propto" in outside[-1][0]:  # a constant factor is no slip there
        found["factor"] = [(match, new) for match, new in found["factor"] if not new]
    if not (kinds := [kind for kind in found if found[kind]]):
        return None
    match, new = rng.choice(found[kind := rng.choice(kinds)])
    return kind, left + right[: match.start()] + match.expand(new) + right[match.end() :]


def _depth(text: str) -> int:
    return sum(map(text.count, "({[")) - sum(map(text.count, ")}]"))


def plant(copy: Path, folder: Path, finding: Finding, slip: str) -> bool:
    page = copy / Path(finding.path).relative_to(folder)
    text = page.read_text("utf-8")
    if text.count(finding.latex) == 1:
        page.write_text(text.replace(finding.latex, slip), "utf-8")
    return text.count(finding.latex) == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=STRIDE)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="list what was not flagged")
    options = parser.parse_args()
    rng, counts = random.Random(options.seed), Counter[str]()
    clean = check(options.folder, jobs=2).findings
    proved = [at for at, finding in enumerate(clean) if finding.status == "proved"]
    for first in range(options.rounds):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(options.folder, Path(scratch, "pages"))
            slips = {at: planted(clean[at], rng) for at in proved[first::STRIDE]}
            made = [
                at for at, s in slips.items() if s and plant(copy, options.folder, clean[at], s[1])
            ]
            found = check(copy, jobs=2).findings
        assert len(found) == len(clean), "a slip changed how a page is cut into steps"
        counts.update(found[at].status.value for at in made)
        for miss in [
            found[at] for at in made if options.misses and found[at].status not in FLAGGED
        ]:
            print(miss.place, miss.status, " ".join(miss.latex.split()), miss.message, sep=" | ")
    flagged, total = sum(counts[status] for status in FLAGGED), counts.total()
    false = total - counts["proved"] - counts["tested"]
    print(dict(counts.most_common()))
    print(f"{flagged} of {total} flagged: {flagged / false:.1%} of the {false} not still shown")


if __name__ == "__main__":
    main()
