"""Print one table: each feature through terms, LaTeX and the shell, at two sizes, beside its peer.

A peer that is not installed is named as missing. It exits 1 if bayesteps fails in any cell.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import bnlearn
import problems
from problems import HERE
from timing import BAYESTEPS, Cost, asked, command, in_new_process, joined, repeated, seconds_of

import bayesteps
from bayesteps.documents.sources.pages import SUFFIXES

WAYS = ("Terms", "LaTeX", "Shell")
BOOK = HERE.parent / "derivations"


class Row(NamedTuple):
    """A way takes a size. Peers run at the first size, and are compared with the way `against`."""

    feature: str
    title: str
    ways: Mapping[str, Callable[[int], Cost]]
    sizes: tuple[int, ...] = (1,)
    peers: Mapping[str, Callable[[], Cost]] = {}
    against: str = "LaTeX"


def in_python(questions, printed=False, alone=False):
    """`questions` takes a size. They share a new process, or each has one `alone`."""

    def cost(terms, size):
        groups = [[q] for q in questions(size)] if alone else [questions(size)]
        return joined(in_new_process(asked, group, terms, printed) for group in groups)

    return {"Terms": partial(cost, True), "LaTeX": partial(cost, False)}


def in_shell(make, *options):
    def cost(size):
        name, formula, assume, expect = make(size, 0)
        words = [name, formula, *(f"--assume={statement}" for statement in assume), *options]
        return command(*BAYESTEPS, *words, times=3, codes=[int(expect == "refuted")])

    return {"Shell": cost}


def every_way(make, printed=False):
    return in_python(lambda size: [make(size, seed) for seed in range(5)], printed) | in_shell(make)


def timed_work(make, times=5):
    return lambda size: in_new_process(repeated, make, size, times)


def script(make, scratch, form="text"):
    """What has no command of its own is reached from the shell by a script that `build` runs."""

    def cost(size):
        lines = [f"import sys; sys.path.append({str(HERE)!r}); import bayesteps, problems"]
        lines += [f"chapter = bayesteps.Chapter('A').show(problems.{make.__name__}({size}, 0)())"]
        (file := scratch / "script.py").write_text("\n".join(lines), "utf-8")
        return command(*BAYESTEPS, "build", file, f"--format={form}", times=3, folder=scratch)

    return cost


def scripted(make, scratch):
    terms = timed_work(partial(make, terms=True))
    return {"Terms": terms, "LaTeX": timed_work(make), "Shell": script(make, scratch)}


def sympy_import():
    """Measured afresh beside each row, since a machine's speed drifts."""
    return Cost([median(command(sys.executable, "-c", "import sympy", times=5).seconds)])


@cache
def sympy_on(name, *flags):
    words = [sys.executable, HERE / "sympy_baseline.py", "--child", *flags, name]
    fields = subprocess.run(words, capture_output=True, text=True).stdout.split()
    return Cost([float(fields[2]) if fields[1:2] == ["right"] else None])


def standard(feature, title, wanted, direct):
    found = {name: q for name, q in problems.standard_problems().items() if wanted in q.formula}

    def sympy(*flags):
        return joined(sympy_on(name, *flags) for name in found)

    peers = {"SymPy, prepared": sympy}
    peers |= {"SymPy, direct": partial(sympy, "--direct")} if direct else {}
    ways = in_python(lambda _: list(found.values()), printed=True, alone=True)
    return Row(feature, f"{len(found)} {title}, printed, each in a new process", ways, peers=peers)


@cache
def on_bnlearn():
    return in_new_process(bnlearn.timed).seconds  # its memory is mostly pgmpy's


def bnlearn_row(title, engine):
    def cost(name, _size=1):
        return Cost(on_bnlearn()[name])

    peers = {name: partial(cost, name) for name in ("pgmpy", "pyAgrum")}
    ways = {"Terms": partial(cost, engine)}
    return Row("networks", f"80 bnlearn queries, {title}", ways, peers=peers, against="Terms")


def built(scratch, copies, *options):
    """The cost of building so many copies of the book into scratch/build."""
    with tempfile.TemporaryDirectory() as scripts:
        for script in BOOK.glob("*.py"):
            for copy in range(copies):
                shutil.copy(script, Path(scripts, f"{script.stem}_{copy}.py"))
        options = ("--language=en", "--style=figures=hidden", *options)
        shutil.rmtree(scratch / "build", ignore_errors=True)
        return command(*BAYESTEPS, "build", scripts, *options, folder=scratch)


def build_row(scratch):
    def pdflatex():
        built(scratch, 1, "--format=latex")
        compile_ = partial(command, "pdflatex", "-interaction=batchmode", folder=scratch / "build")
        return Cost([sum(joined(map(compile_, list(scratch.glob("build/*.tex")))).seconds)])

    title = "The book as LaTeX and HTML, figures apart; copies"
    ways = {"Shell": partial(built, scratch)}
    return Row("build", title, ways, (1, 10), {"pdflatex, one run": pdflatex}, "Shell")


def checking(folder):
    return [seconds_of(partial(bayesteps.check, folder))]


def check_row(scratch, given):
    @cache
    def pages(copies):
        if not given:
            built(scratch, 1, "--format=markdown")
        for copy in range(copies):
            shutil.copytree(given or scratch / "build", scratch / f"pages{copies}" / str(copy))
        return scratch / f"pages{copies}"

    def pandoc():
        readers = {".tex": "latex", ".ipynb": "ipynb"}
        costs = [
            command(
                "pandoc", "-f", readers.get(page.suffix, "markdown"), "--mathml", page, codes=()
            )
            for page in pages(1).rglob("*")
            if page.suffix.lower() in SUFFIXES
        ]
        return Cost([sum(joined(costs).seconds)])

    ways = {
        "LaTeX": lambda copies: in_new_process(checking, pages(1)) if copies == 1 else None,
        "Shell": lambda copies: command(*BAYESTEPS, "check", pages(copies), codes=(0, 1)),
    }
    title = f"{'The given pages' if given else 'The book as Markdown'}; copies"
    return Row("check", title, ways, (1, 10), {"pandoc, to HTML": pandoc}, "Shell")


def rows(scratch, pages, direct):
    start_up = {"import sympy": sympy_import}
    slip = partial(problems.bayes, slip=True)

    def cases(topic):
        return in_python(lambda _: problems.cases(topic))

    helping = {"Shell": lambda _: command(*BAYESTEPS, "--help", times=5)}
    yield Row("start", "`--help`", helping, (1,), start_up, "Shell")
    for title, make, size in (
        ("A proof", problems.bayes, 3),
        ("A refutation", slip, 3),
        ("A refutation under stated laws", problems.wrong_mean, 1),
    ):
        yield Row("start", title, in_shell(make), (size,), start_up, "Shell")
    yield Row("prove", "The claims of `tests/cases/notes.jsonl`", cases("notes"), peers=start_up)
    ways = in_python(lambda _: problems.random_claims(range(400), 5))
    yield Row("prove", "400 random claims on 5 variables, half mutated", ways, peers=start_up)
    yield Row("prove", "Bayes' theorem; variables", every_way(problems.bayes), (3, 30))
    yield Row("prove", "The chain rule; variables", every_way(problems.chain_rule), (3, 30))
    yield Row("refute", "A slip in Bayes' theorem; variables", every_way(slip), (3, 30))
    yield Row(
        "refute", "The same, printed with its repair; variables", every_way(slip, True), (3, 30)
    )
    yield Row("refute", "A posterior mean; experiments", every_way(problems.wrong_mean), (1, 10))
    yield Row(
        "derive", "A joint, refactored; lines", scripted(problems.derivation, scratch), (3, 30)
    )
    yield standard("closed-forms", "standard problems", "", direct)
    ways = every_way(problems.pooled_posterior, printed=True)
    yield Row("closed-forms", "A posterior, printed; experiments", ways, (2, 20))
    ways = {"Terms": timed_work(problems.on_data, times=1)}
    yield Row("closed-forms", "A posterior at data; points", ways, (100_000, 1_000_000))
    yield standard("estimators", "of the standard problems", r"\arg", direct)
    ways = every_way(problems.pooled_estimate, printed=True)
    yield Row("estimators", "A pooled MLE, printed; experiments", ways, (2, 20))
    yield Row("sequences", "The claims of `tests/cases/sequence.jsonl`", cases("sequence"))
    ways = every_way(problems.markov_chain)
    yield Row("sequences", "The Markov property; variables", ways, (20, 200))
    ways = scripted(problems.network, scratch)
    yield Row("networks", "A new network, one query; nodes", ways, (10, 100))
    yield bnlearn_row("`Model.posterior`", "posterior")
    yield bnlearn_row("`solve` for one state", "solve")
    for form in ("latex", "mathml", "html", "markdown"):
        ways = {"Terms": timed_work(partial(problems.export, form), times=3)}
        ways["Shell"] = script(problems.derivation, scratch, form)
        yield Row("export", f"The refactored joint as `{form}`; lines", ways, (3, 30))
    yield build_row(scratch)
    yield check_row(scratch, pages)


def figure(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def compared(name, peer, ours):
    try:
        theirs = peer().seconds
    except FileNotFoundError:
        return f"{name}: missing"
    mine = ours.seconds if theirs[1:] else [median(ours.seconds)]
    pairs = [(other, own) for other, own in zip(theirs, mine, strict=True) if other]
    ratio = geometric_mean(other / own for other, own in pairs)
    speed = f"{ratio:.3g}× as fast" if ratio >= 1 else f"{1 / ratio:.3g}× as long"
    right = f", {len(pairs)} right" if len(pairs) < len(theirs) else ""
    return f"{name}: {figure(1000 * median(other for other, _ in pairs))}{right}; **{speed}**"


def cells(row):
    costs, found = {}, {way: [] for way in WAYS}
    for way, cost_at in row.ways.items():
        for size in row.sizes:
            try:
                if cost := cost_at(size):
                    costs[way, size] = cost
                    found[way].append(figure(1000 * median(cost.seconds)))
            except ModuleNotFoundError as lack:
                found[way].append(f"{lack.name} is missing")
            except (RuntimeError, bayesteps.BayestepsError) as error:
                found[way].append(f"FAILED: {str(error).splitlines()[0]}")
    ours = costs.get((row.against, row.sizes[0]))
    peers = [compared(name, peer, ours) for name, peer in row.peers.items() if ours]
    sizes = ": " + " → ".join(f"{size:,}" for size in row.sizes) if row.sizes[1:] else ""
    memory = max((cost.megabytes for cost in costs.values()), default=0)
    times = [" → ".join(found[way]) for way in WAYS]
    return [
        row.feature,
        row.title + sizes,
        *times,
        f"{memory:.0f}" * (memory > 0),
        ". ".join(peers),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only rows whose feature or input holds one")
    parser.add_argument("--pages", type=Path, help="a folder to check, in place of the book")
    parser.add_argument("--direct", action="store_true", help="add unprepared SymPy (minutes)")
    chosen = parser.parse_args()
    # An installed package has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    command(sys.executable, "-m", "compileall", "-q", Path(bayesteps.__file__).parent)
    print(f"| Feature | Input | {' | '.join(WAYS)} | MB | Peer; bayesteps against it |")
    print("|---|---|--:|--:|--:|--:|---|")
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(Path(scratch), chosen.pages, chosen.direct):
            if not chosen.words or any(w in f"{row.feature} {row.title}" for w in chosen.words):
                print(line := f"| {' | '.join(cells(row))} |", flush=True)
                failed |= "FAILED" in line
    return failed


if __name__ == "__main__":
    sys.exit(main())
