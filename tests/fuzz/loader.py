"""Fuzz the loader of saved derivations with atheris.

From tests/: python -m fuzz.loader -max_total_time=120
"""

import sys
from inspect import isclass, isfunction, unwrap
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris
from fuzz.saved import altered, loads, originals

WATCHED = ("bayesteps.proof", "bayesteps.derivation", "bayesteps.kernel")
KNOWN: set[str] = set()


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    """Nine times of ten the file's structure, and else its bytes."""
    if seed % 10:
        try:
            return altered(data.decode(), Random(seed)).encode()[:longest]
        except (ValueError, TypeError, LookupError):
            pass
    return atheris.Mutate(data, longest)


def instrument() -> None:
    """The loader and the kernel only. To watch the whole package is far slower."""
    modules = [module for name, module in sys.modules.items() if name.startswith(WATCHED)]
    members = [member for module in modules for member in vars(module).values()]
    members += [member for kind in members if isclass(kind) for member in vars(kind).values()]
    for function in dict.fromkeys(map(unwrap, filter(isfunction, members))):
        if function.__module__.startswith(WATCHED):
            atheris.instrument_func(function)


def main() -> None:
    with TemporaryDirectory() as corpus:
        for number, text in enumerate(originals(every=3)):
            Path(corpus, str(number)).write_text(text, "utf-8")
        instrument()
        arguments = [*sys.argv, "-max_len=60000", "-print_final_stats=1", corpus]
        atheris.Setup(arguments, lambda data: loads(data, KNOWN), custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
