"""The library gives the same results from several threads at once, and keeps nothing of a call."""

import gc
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module

import bayesteps

PROBLEMS = [
    ("prove", r"p(x, y) = p(x \mid y) p(y)", []),
    ("prove", r"p(x \mid y, z) = p(x \mid z)", [r"x \perp y"]),
    ("prove", r"(a + b)^2 = a^2 + b^2", []),
    ("solve", r"P(A \mid B)", [r"P(A \cap B) = 0.2", "P(B) = 0.5"]),
    ("solve", r"p(\mu \mid x)", [r"\mu \sim N(m, 1)", r"x \mid \mu \sim N(\mu, 2)"]),
    ("solve", r"E[x]", [r"x \sim \mathrm{Beta}(a, b)"]),
    ("solve", r"\arg\max_\theta p(x \mid \theta)", [r"x \mid \theta \sim N(\theta, 1)"]),
]


def shown(problem):
    method, formula, assume = problem
    result = getattr(bayesteps, method)(formula, assume)
    return result.verdict, result.plain(), result.latex()


def in_threads(function, inputs):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(inputs)) as pool:
            return list(pool.map(function, inputs))
    finally:
        sys.setswitchinterval(interval)


def test_threads_agree_with_one_thread_from_the_first_import_on():
    here = import_module("test_threads")  # by a name that a new interpreter can import
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        found = fresh.submit(here.in_threads, here.shown, PROBLEMS * 2).result()
    assert found == [*map(shown, PROBLEMS)] * 2
    assert "undecided" not in [verdict for verdict, *_ in found]


def test_threads_can_share_a_model():
    def network():
        rain = bayesteps.Table("R", {0: 0.8, 1: 0.2})
        return bayesteps.Model([rain, bayesteps.Table("W", [[0.9, 0.1], [0.3, 0.7]], given="R")])

    queries = [rf"P(R = {r} \mid W = {w})" for r in (0, 1) for w in (0, 1)] * 2
    shared = network()
    found = in_threads(lambda query: shown(("solve", query, shared)), queries)
    assert found == [shown(("solve", query, network())) for query in queries]


def test_memory_stays_flat():
    def objects_after(numbers):
        for n in numbers:
            shown(("prove", rf"p(x) = \sum_y p(x, y) + {n} - {n}", []))
            shown(("solve", "E[x]", [rf"x \sim \mathrm{{Gamma}}(a, {n})"]))
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(range(1, 6))
    assert objects_after(range(6, 46)) - before < 200
