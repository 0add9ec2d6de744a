"""Fuzz the loader of saved derivations with atheris.

From tests/: python -m fuzz.loader -max_total_time=120
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(
    include=["bayesteps.proof", "bayesteps.derivation", "bayesteps.kernel"]
):
    from fuzz.saved import altered, loads, originals

KNOWN: set[str] = set()


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    """Nine times of ten the file's structure, and else its bytes."""
    if seed % 10:
        try:
            return altered(data.decode(), Random(seed)).encode()[:longest]
        except (ValueError, TypeError, LookupError):
            pass
    return atheris.Mutate(data, longest)


def main() -> None:
    with TemporaryDirectory() as corpus:
        for number, text in enumerate(originals(every=3)):
            Path(corpus, str(number)).write_text(text, "utf-8")
        arguments = [*sys.argv, "-max_len=60000", "-print_final_stats=1", corpus]
        atheris.Setup(arguments, lambda data: loads(data, KNOWN), custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
