"""Time `prove`, from a LaTeX string to a checked derivation, beside `import sympy`.

python benchmarks/prove.py
"""

import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from bayesteps import prove

TESTS = Path(__file__).parent.parent / "tests"
CASES = TESTS / "cases" / "notes.jsonl"
IMPORT = "import time; t = time.process_time(); import sympy; print(time.process_time() - t)"


def milliseconds(claim, assume=(), expect="proved"):
    start = time.process_time()
    verdict = prove(claim, assume).verdict
    elapsed = 1000 * (time.process_time() - start)
    if expect and verdict != expect:
        sys.exit(f"{claim} is {verdict}")
    return elapsed


def density(targets, given=()):
    return f"p({', '.join(targets)}{' | ' + ', '.join(given) if given else ''})"


def chain_rule(names):
    factors = [density([name], names[:at]) for at, name in enumerate(names)]
    return f"{density(sorted(names))} = {' '.join(factors)}", []


def bayes(names):
    (unknown, *rest), half = names, len(names) // 2
    data, kept = rest[:half], rest[half:]
    top = f"{density(data, [unknown, *kept])} {density([unknown], kept)}"
    return rf"{density([unknown], rest)} = \frac{{{top}}}{{{density(data, kept)}}}", []


def markov_chain(names):
    factors = [density([name], names[max(at - 1, 0) : at]) for at, name in enumerate(names)]
    claim = f"{density(names[:1], names[1:])} = {density(names[:1], names[1:2])}"
    return claim, [f"{density(names)} = {' '.join(factors)}"]


def shuffled(count, chance):
    return chance.sample([f"x_{{{at}}}" for at in range(1, count + 1)], count)


def main():
    sys.path.insert(0, str(TESTS))
    from fuzz.claims import random_claim

    runs = [subprocess.check_output([sys.executable, "-c", IMPORT]) for _ in range(5)]
    peer = 1000 * statistics.median(map(float, runs))
    print(f"{'import sympy':32}{peer:9.1f} ms")

    def report(title, times):
        median = statistics.median(times)
        print(f"{title:32}{median:9.2f} ms   1/{peer / median:.0f} of the import")

    milliseconds(*bayes(["a", "b", "c"]))  # the first call pays for lazy imports
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    report("the notes' claims", [milliseconds(c["claim"], c["assume"], c["expect"]) for c in cases])
    claims = [random_claim(seed, sizes=(5, 5)) for seed in range(400)]
    report("random claims, 5 variables", [milliseconds(c.text, c.assume, None) for c in claims])
    chance = random.Random(0)
    for kind, sizes in [(chain_rule, ()), (bayes, ()), (markov_chain, (12, 20, 200))]:
        for count in sorted({3, 10, 30, *sizes}):
            times = [milliseconds(*kind(shuffled(count, chance))) for _ in range(7)]
            report(f"{kind.__name__.replace('_', ' ')}, {count} variables", times)
    if sys.platform == "linux":
        import resource

        print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
