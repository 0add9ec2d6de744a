"""Findings that an old book is known to have, and that do not fail the run."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from bayesteps.documents.findings import Finding
from bayesteps.errors import DocumentError

_FIELDS = ("path", "status", "latex")


def _entry(finding: Finding, file: Path) -> tuple[str, ...]:
    """It has no line number, so that it outlasts edits elsewhere on the page."""
    path = Path(os.path.relpath(finding.path, file.parent)).as_posix()
    return path, finding.status.value, " ".join(finding.latex.split())


def write(findings: Iterable[Finding], file: Path) -> None:
    entries = [_entry(f, file) for f in findings if replace(f, baselined=False).fails(strict=True)]
    text = json.dumps([dict(zip(_FIELDS, e, strict=True)) for e in entries], indent=2)
    if file.exists():
        _known(file)  # only a baseline is overwritten
    try:
        file.write_text(text + "\n", "utf-8")
    except OSError as error:
        raise DocumentError(f"cannot write {file}: {error.strerror}") from error


def _known(file: Path) -> Counter[tuple[str, ...]]:
    try:
        entries = json.loads(file.read_text("utf-8-sig"))
        if not isinstance(entries, list):
            raise TypeError("it is not a list")
        return Counter(tuple(entry[name] for name in _FIELDS) for entry in entries)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DocumentError(f"cannot read the baseline {file}: {error}") from error


def applied(findings: Iterable[Finding], file: Path) -> Iterator[Finding]:
    known = _known(file)
    for finding in findings:
        known[entry := _entry(finding, file)] -= 1
        yield replace(finding, baselined=True) if known[entry] >= 0 else finding
