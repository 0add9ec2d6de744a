"""Ctrl-C and other signals, sent to a command that runs as a process group of its own."""

import os
import select
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "killpg"), reason="it needs process groups")

# The command itself, with work that says when it has begun and then never ends.
ENDLESS = """
import bayesteps.api, bayesteps.cli, bayesteps.documents.checking, os

def endless(*arguments, **options):
    os.write(1, b".")
    while True:
        pass

if __name__ == "__main__":
    bayesteps.api.prove = bayesteps.documents.checking.findings = endless
    bayesteps.cli.run()
"""
CHAPTER = "import bayesteps\nchapter = bayesteps.Chapter('A')\n"


@pytest.mark.parametrize(
    ("arguments", "workers", "send", "number"),
    [
        ("prove x=x", 1, "killpg", signal.SIGINT),
        ("build .", 1, "killpg", signal.SIGINT),
        ("check . --jobs 2", 2, "killpg", signal.SIGINT),
        ("check . --jobs 2", 2, "kill", signal.SIGINT),
        ("check . --jobs 2", 2, "kill", signal.SIGTERM),
    ],
)
def test_a_stopped_command_leaves_no_traceback_process_or_file(
    tmp_path, arguments, workers, send, number
):
    files = {
        "_endless.py": ENDLESS,
        "a.py": CHAPTER,
        "b.py": "import bayesteps.api as a; a.prove()",
    }
    files |= {f"{name}.md": "$$x = x$$" for name in "abcdef"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    process = subprocess.Popen(
        [sys.executable, "_endless.py", *arguments.split()],
        cwd=tmp_path,
        bufsize=0,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job has none
    )
    try:
        for _ in range(workers):
            assert select.select([process.stdout], [], [], 60)[0] and process.stdout.read(1) == b"."
        getattr(os, send)(process.pid, number)
        _, complaint = process.communicate(timeout=30)  # a worker that lived would hold the pipes
    except BaseException:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    if number == signal.SIGINT:
        assert (process.returncode, complaint) == (130, b"Interrupted.\n")
    assert b"Traceback" not in complaint
    assert {path.name for path in tmp_path.iterdir()} == set(files)
