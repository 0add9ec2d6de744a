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


def _path(page: Path | str, file: Path) -> str:
    return Path(os.path.relpath(page, file.parent)).as_posix()


def _entry(finding: Finding, file: Path) -> tuple[str, ...]:
    """It has no line number, so that it outlasts edits elsewhere on the page."""
    return _path(finding.path, file), finding.status.value, " ".join(finding.latex.split())


def write(findings: Iterable[Finding], pages: Iterable[Path], file: Path) -> None:
    """Pages that were not checked this time keep their entries, for as long as they exist."""
    checked = {_path(page, file) for page in pages}
    old = _known(file).elements() if file.exists() else ()  # only a baseline is overwritten
    entries = [e for e in old if e[0] not in checked and os.path.exists(file.parent / e[0])]
    entries += [_entry(finding, file) for finding in findings if finding.fails(strict=True)]
    rows = [dict(zip(_FIELDS, e, strict=True)) for e in sorted(entries, key=lambda e: e[0])]
    text = json.dumps(rows, indent=2, ensure_ascii=False)
    try:
        file.write_text(text + "\n", "utf-8")
    except OSError as error:
        raise DocumentError(f"cannot write {file}: {error.strerror}") from error


def _known(file: Path) -> Counter[tuple[str, ...]]:
    try:
        entries = json.loads(file.read_text("utf-8-sig"))
        if not isinstance(entries, list):
            raise TypeError("it is not a list")
        return Counter(tuple(str(entry[name]) for name in _FIELDS) for entry in entries)
    except FileNotFoundError as error:
        raise DocumentError(f"there is no baseline {file}; --update-baseline writes it") from error
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise DocumentError(f"cannot read the baseline {file}: {error}") from error


def applied(findings: Iterable[Finding], file: Path) -> Iterator[Finding]:
    known = _known(file)
    for finding in findings:
        known[entry := _entry(finding, file)] -= 1
        yield replace(finding, baselined=True) if known[entry] >= 0 else finding
