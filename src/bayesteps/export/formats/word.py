"""Word files with editable equations, made by pandoc from the Markdown."""

import shutil
import subprocess

from bayesteps.errors import ExportError


def from_markdown(source: str) -> bytes:
    if not (pandoc := shutil.which("pandoc")):
        raise ExportError("Word output needs pandoc on PATH; install it from https://pandoc.org")
    # pandoc only warns of a formula that it rejects, and leaves it in the file as raw TeX.
    command = [pandoc, "--from=markdown-smart", "--to=docx", "--fail-if-warnings", "--output=-"]
    done = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
    if done.returncode:
        raise ExportError("pandoc failed: " + done.stderr.decode(errors="replace").strip())
    return done.stdout
