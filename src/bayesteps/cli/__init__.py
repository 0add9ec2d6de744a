"""The `bayesteps` command."""

import gc
import io
import sys

from bayesteps.cli.commands import main


def run() -> None:
    """`main`, in a process that is its own to set up."""
    gc.set_threshold(200_000)  # terms are many and small, and collecting often costs a sixth
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
            stream.reconfigure(encoding="utf-8")
    try:
        main(prog_name="bayesteps")
    finally:
        gc.freeze()  # or Python, as it exits, takes SymPy's classes apart one by one
