"""Prove many random claims, and audit every verdict. From tests/: python -m fuzz.campaign --help"""

import argparse
from collections import Counter
from math import prod
from statistics import median
from time import process_time

from fuzz.audit import audited, check_by_hand, decided, shown_facts
from fuzz.claims import Claim, random_claim


def judged(claim: Claim, outcome, worlds: int) -> str:
    """The kind of claim and its verdict. Raises `AssertionError` if the verdict is wrong."""
    if outcome.proof:
        assert claim.true, f"proved, but false: {claim}"
        audited(shown_facts(outcome.proof), worlds)
    elif outcome.counterexample:
        check_by_hand(claim, outcome.counterexample)
        # A rewrite that divides by a density can fail where that density is zero.
        rows = outcome.counterexample.tables[0].rows
        cells = prod(len(set(column)) for column in zip(*[row for row, _ in rows], strict=True))
        zeros = sum(str(chance) != "0" for _, chance in rows) < cells
        assert zeros or not claim.true, f"refuted, but true: {claim}"
    return f"{'true' if claim.true else 'false'}, {outcome.verdict}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first claim")
    parser.add_argument("--rewrites", type=int, default=4, help="the most in one claim")
    parser.add_argument("--worlds", type=int, default=4, help="in which to evaluate each line")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    seconds, undecided = [], []
    for seed in range(options.seed, options.seed + options.count):
        claim = random_claim(seed, rewrites=options.rewrites)
        try:
            start = process_time()
            outcome = decided(claim.text, claim.assume)
            seconds.append(process_time() - start)
            counts[judged(claim, outcome, options.worlds)] += 1
        except Exception as fault:
            counts["FAULT"] += 1
            print(f"seed {seed}: {claim}\n    {fault!r}")
            continue
        if outcome.verdict == "undecided":
            undecided.append(f"seed {seed} ({claim.true}): {claim}")
    for kind, count in sorted(counts.items()):
        print(f"{count:8} {kind}")
    print(f"median {1000 * median(seconds):.1f} ms, slowest {1000 * max(seconds):.0f} ms")
    print(*sorted(undecided, key=len)[:12], sep="\n")
    raise SystemExit(bool(counts["FAULT"]))


if __name__ == "__main__":
    main()
