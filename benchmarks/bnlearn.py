"""80 posteriors on eight bnlearn networks: exact ones, and the floats of pgmpy and pyAgrum.

Each engine loads a network, which is not timed, and gives a function from a query to its answer.
"""

import gzip
import time
import warnings
from importlib.resources import files
from itertools import groupby

from problems import HERE, records

from bayesteps import Model, p, solve

TOLERANCE = 1e-6


def with_pgmpy(network):
    from pgmpy.inference import VariableElimination

    engine = VariableElimination(network)

    def posterior(target, evidence):
        factor = engine.query([target], evidence, show_progress=False)
        return dict(zip(factor.state_names[target], factor.values, strict=True))

    return posterior


def with_pyagrum(network):
    import pyagrum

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


def _model(network):
    model = Model.from_pgmpy(network)
    model.posterior(next(iter(network.get_roots())))  # the kernel reads the tables on first use
    return model


def with_posterior(network):
    model = _model(network)

    def posterior(target, evidence):
        table = model.posterior(target, evidence)
        return {state: table[state] for state in table.states[target]}

    return posterior


def with_solve(network):
    """For the first state alone."""
    model, states = _model(network), network.states

    def posterior(target, evidence):
        given = [model.variable(name)(state) for name, state in evidence.items()]
        query = p(model.variable(target)(first := states[target][0]), given=given)
        return {first: solve(query, assume=model).value}

    return posterior


def timed():
    """The seconds that each engine takes over each query, by the engine's name."""
    warnings.simplefilter("ignore", FutureWarning)  # of pgmpy, about itself
    from pgmpy.readwrite import BIFReader

    engines = {"pgmpy": with_pgmpy, "pyAgrum": with_pyagrum}
    engines |= {"posterior": with_posterior, "solve": with_solve}
    times = {name: [] for name in engines}
    queries = records(HERE / "data" / "network_queries.jsonl")
    for title, group in groupby(queries, key=lambda query: query["network"]):
        packed = files("pgmpy") / "utils" / "example_models" / f"{title}.bif.gz"
        network = BIFReader(string=gzip.decompress(packed.read_bytes()).decode()).get_model()
        asked = list(group)
        for name, engine in engines.items():
            posterior = engine(network)
            for query in asked:
                start = time.process_time()
                found = posterior(query["target"], query["evidence"])
                times[name].append(time.process_time() - start)
                if any(abs(found[s] - query["posterior"][s]) > TOLERANCE for s in found):
                    raise RuntimeError(f"{name} is wrong on {query['target']} in {title}")
    return times
