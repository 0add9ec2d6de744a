"""Exact posteriors on the bnlearn networks, beside the floats of pgmpy and pyAgrum.

    pip install -e ".[benchmarks]" && python benchmarks/networks.py

Each library loads a network once and is then asked each query once, for the whole posterior of the
target. `solve` is also timed, for one state. Times are CPU times. It exits 1 if any answer differs
by more than 1e-6.
"""

import gzip
import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

import pyagrum
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from bayesteps import Model, p, solve

QUERIES = Path(__file__).parent / "data" / "network_queries.jsonl"
TOLERANCE = 1e-6

Posterior = Callable[[str, dict[str, str]], dict[str, float]]


def with_pgmpy(network) -> Posterior:
    engine = VariableElimination(network)

    def posterior(target, evidence):
        factor = engine.query([target], evidence, show_progress=False)
        return dict(zip(factor.state_names[target], factor.values, strict=True))

    return posterior


def with_pyagrum(network) -> Posterior:
    """Built from the same tables."""
    built = pyagrum.BayesNet()
    for cpd in network.get_cpds():
        built.add(pyagrum.LabelizedVariable(cpd.variable, "", cpd.state_names[cpd.variable]))
    for cpd in network.get_cpds():
        for parent in cpd.variables[1:]:
            built.addArc(parent, cpd.variable)
        built.cpt(cpd.variable).fillWith(cpd.values.transpose().flatten().tolist())

    def posterior(target, evidence):
        engine = pyagrum.VariableElimination(built)
        engine.setNumberOfThreads(1)
        engine.setEvidence(evidence)
        engine.addTarget(target)
        masses = engine.posterior(target).tolist()
        return dict(zip(built.variable(target).labels(), masses, strict=True))

    return posterior


def with_posterior(model: Model) -> Posterior:
    def posterior(target, evidence):
        table = model.posterior(target, evidence)
        return {state: table[state] for state in table.states[target]}

    return posterior


def with_solve(model: Model, first_state: dict[str, str]) -> Posterior:
    def posterior(target, evidence):
        given = [model.variable(name)(state) for name, state in evidence.items()]
        query = p(model.variable(target)(first_state[target]) | given[0], *given[1:])
        return {first_state[target]: solve(query, assume=model).value}

    return posterior


def load(name: str):
    packed = files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz"
    return BIFReader(string=gzip.decompress(packed.read_bytes()).decode()).get_model()


def main() -> bool:
    queries = [json.loads(line) for line in QUERIES.read_text("utf-8").splitlines()]
    names = ["pgmpy", "pyAgrum", "posterior", "solve"]
    times: dict[str, list[float]] = {name: [] for name in names}
    worst = peak = 0.0
    print(f"{'ms a query':12}", *[f"{name:>10}" for name in names], f"{'load':>10}")
    for title, group in groupby(queries, key=lambda query: query["network"]):
        network, asked = load(title), list(group)
        start = time.process_time()
        model = Model.from_pgmpy(network)
        model.posterior(next(iter(network.get_roots())))  # the kernel reads the tables on first use
        loading = time.process_time() - start
        first = {query["target"]: next(iter(query["posterior"])) for query in asked}
        exact = with_posterior(model)
        engines = [with_pgmpy(network), with_pyagrum(network), exact, with_solve(model, first)]
        for name, engine in zip(names, engines, strict=True):
            for query in asked:
                start = time.process_time()
                found = engine(query["target"], query["evidence"])
                times[name].append(1000 * (time.process_time() - start))
                worst = max(worst, *[abs(float(found[s]) - query["posterior"][s]) for s in found])
        means = [geometric_mean(times[name][-len(asked) :]) for name in names]
        print(f"{title:12}", *[f"{mean:10.2f}" for mean in (*means, 1000 * loading)])
        tracemalloc.start()
        for query in asked:
            exact(query["target"], query["evidence"])
        peak = max(peak, tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    means = [geometric_mean(times[name]) for name in names]
    print(f"{'all':12}", *[f"{mean:10.2f}" for mean in means])
    print(f"{'× pgmpy':12}", *[f"{means[0] / mean:10.2f}" for mean in means])
    print(f"largest difference {worst:.1e}; most memory for a query {peak:.1f} MB")
    return worst <= TOLERANCE


if __name__ == "__main__":
    sys.exit(not main())
