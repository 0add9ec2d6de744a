"""Mutation testing: switch off one guard at a time, and see that a test fails.

    pytest -p mutation.campaign --mutate kernel,assumptions [tests…]

One pass over the tests notes where each guard stops something. Only those tests can tell that it is
gone, so a fork runs them without it, cheapest first, until one fails. No file is changed. Guards
that were killed are kept in pytest's cache, so a second run tries only the survivors;
`--cache-clear` starts afresh. It needs `fork`.

A guard that is no side condition is listed in `harmless.txt` with the reason, and counted apart.
"""

import gc
import os
import signal
import sys
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from time import process_time

import pytest
from _pytest.runner import runtestprotocol
from mutation.guards import Guard, switched

OUTCOMES = ("killed", "harmless", "survived", "never fired")
_CACHED = type(cache(len))


def pytest_addoption(parser):
    parser.addoption("--mutate", help="folders and files of the package, with commas between")
    parser.addoption("--patience", type=float, default=1, help="seconds of tests for each guard")


def pytest_configure(config):
    config.pluginmanager.register(Campaign(config))


def harmless() -> set[str]:
    """A line that starts with # gives the reason for those below it."""
    lines = Path(__file__).with_name("harmless.txt").read_text("utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


class SwitchedLoader(SourceFileLoader):
    def __init__(self, name, path, code, guards):
        super().__init__(name, path)
        self.code, self.guards = code, guards

    def exec_module(self, module):
        module.__guards__ = self.guards
        exec(self.code, vars(module))


class Campaign:
    def __init__(self, config) -> None:
        self.config, self.in_fork = config, False
        self.killed = dict(config.cache.get("mutation/killed", {}))  # guard: test
        self.loaders, self.parts = {}, defaultdict(list)
        root = Path(find_spec("bayesteps").origin).parent
        for part in config.option.mutate.split(","):
            for file in sorted((root / part).rglob("[!_]*.py")) or [root / part]:
                path = file.relative_to(root).as_posix()
                name = "bayesteps." + path.removesuffix(".py").replace("/", ".")
                code, guards = switched(file.read_text("utf-8"), str(file), path)
                self.loaders[name] = SwitchedLoader(name, str(file), code, guards)
                self.parts[part.partition("/")[0]] += guards
        self.guards = [guard for guards in self.parts.values() for guard in guards]
        sys.meta_path.insert(0, self)
        for name in self.loaders:
            import_module(name)
        caches = (found for found in gc.get_objects() if type(found) is _CACHED)
        self.caches = [found for found in caches if found.__module__ in self.loaders]

    def find_spec(self, name, path, target=None):
        if name in self.loaders and (spec := PathFinder.find_spec(name, path)):
            spec.loader = self.loaders[name]
            return spec
        return None

    def pytest_runtestloop(self, session):
        alive = [guard for guard in self.guards if guard.name not in self.killed]
        for item in session.items:
            start, reports = process_time(), self._run(item, log=True)
            seconds = process_time() - start
            for guard in (guard for guard in alive if guard.fired):
                guard.fired = False
                guard.tests += [(seconds, item)] * all(report.passed for report in reports)
        gc.freeze()  # or each fork would copy the heap
        for guard in alive:
            if guard.tests and (test := self._killer(guard)):
                self.killed[guard.name] = test
                self.config.cache.set("mutation/killed", self.killed)
        return True

    def _run(self, item, log: bool):
        for cached in self.caches:  # or an earlier answer would stand in for a guard
            cached.cache_clear()
        return runtestprotocol(item, log=log)

    def _killer(self, guard: Guard) -> str | None:
        """The first test to fail without the guard. Those of the guard's own package go first."""
        own = "tests/" + guard.name.partition("/")[0]
        tests = sorted(guard.tests, key=lambda test: (not test[1].nodeid.startswith(own), test[0]))
        chosen, left = [], self.config.option.patience
        for seconds, item in tests[:200]:
            if seconds < left or not chosen:
                chosen.append(item)
                left -= seconds
        if (child := os.fork()) == 0:
            guard.off = True
            signal.setitimer(signal.ITIMER_VIRTUAL, 2 + 3 * (self.config.option.patience - left))
            for self.in_fork, item in enumerate(chosen, 1):  # noqa: B020
                self._run(item, log=False)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return "(does not end)" if status < 0 else chosen[status - 1].nodeid if status else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if self.in_fork and call.excinfo:
            os._exit(self.in_fork)  # the number of the test, without the cost of a report

    def pytest_terminal_summary(self, terminalreporter):
        write, excused = terminalreporter.write_line, harmless()

        def outcome(guard: Guard) -> str:
            found = (guard.name in self.killed, guard.name in excused, bool(guard.tests), True)
            return OUTCOMES[found.index(True)]

        for guard in self.guards:
            if outcome(guard) in OUTCOMES[2:]:
                write(f"{outcome(guard)}, line {guard.line}: {guard.name}")
        paths = {guard.name.split()[0] for guard in self.guards}
        for name in sorted(excused - {guard.name for guard in self.guards}):
            if name.split()[0] in paths:
                write(f"listed as harmless, but gone: {name}")
        for part, guards in self.parts.items():
            counts = Counter(map(outcome, guards))
            write(
                f"{part}: {len(guards)} guards; " + ", ".join(f"{counts[o]} {o}" for o in OUTCOMES)
            )
