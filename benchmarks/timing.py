"""Processor time and peak memory, of calls in a new process and of commands. It needs a Unix."""

import multiprocessing
import resource
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pkgutil import walk_packages
from typing import NamedTuple

import bayesteps

BAYESTEPS = (sys.executable, "-m", "bayesteps")
_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of ru_maxrss
_LOADED_LATE = ("api", "closed_form", "decision", "semantics")

# A process starts with its parent's peak of memory, so the parent must be a small one.
_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload([])
_LAUNCHER = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(code, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: list[float | None]  # for each problem; None where a peer has no right answer
    megabytes: float = 0


def joined(costs):
    costs = list(costs)
    return Cost([s for cost in costs for s in cost.seconds], max(c.megabytes for c in costs))


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MEGABYTE


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, _SERVER) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def _with_peak(function, *arguments):
    for name in _LOADED_LATE:
        package = import_module(f"bayesteps.{name}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    return Cost(function(*arguments), peak())


def seconds_of(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def repeated(make, size, times=5):
    """`make(size, seed)` gives the work. A first round pays for the imports that it needs."""
    return [seconds_of(make(size, seed)) for seed in range(times + 1)][1:]


def ask(question, printed=False):
    result = getattr(bayesteps, question.command)(question.formula, question.assume)
    if question.expect not in (None, result.verdict):
        raise RuntimeError(result.verdict)
    return str(result) if printed else result


def asked(questions, terms, printed):
    ready = [question.as_terms() if terms else question for question in questions]
    return [seconds_of(partial(ask, question, printed)) for question in ready]


def command(*words, times=1, folder=None, codes=(0,)):
    """All its processes count towards the time, and the largest gives the memory."""
    if not shutil.which(words[0]):
        raise FileNotFoundError(words[0])
    costs = []
    for _ in range(times):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, words)]
        done = subprocess.run(launch, cwd=folder, capture_output=True, check=True)
        code, seconds, memory = map(float, done.stdout.split())
        if codes and code not in codes:
            raise RuntimeError(f"exit {code:.0f}")
        costs.append(Cost([seconds], memory / _MEGABYTE))
    return joined(costs)
