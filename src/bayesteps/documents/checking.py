"""`check`: from paths to a report."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from bayesteps.documents import baseline as baselines
from bayesteps.documents.findings import Finding
from bayesteps.documents.proofreading import findings
from bayesteps.documents.report import Report
from bayesteps.documents.settings import Settings, settings_near
from bayesteps.documents.sources.pages import SUFFIXES, Formula, Page, Shelf
from bayesteps.documents.workers import as_done
from bayesteps.errors import DocumentError

Location = str | os.PathLike[str]
_GENERATED = ("node_modules", "site-packages", "_build", "_site", "_book")


def check(
    *paths: Location,
    strict: bool | None = None,
    macros: Iterable[Location] | Location | None = None,
    encoding: str | None = None,
    baseline: Location | None = None,
    update_baseline: bool = False,
    proofs: bool = False,
    jobs: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Check every displayed relation in files and folders. Defaults come from the settings.

    `proofs` keeps the evidence, for `Report.html`. `progress` is told how many pages are done.
    """
    if not paths:
        raise DocumentError("name a file or a folder to check")
    macros = [macros] if isinstance(macros, str | os.PathLike) else macros
    settings = settings_near(Path(paths[0])).overridden(
        strict=strict,
        encoding=encoding,
        macros=None if macros is None else tuple(map(Path, macros)),
        baseline=None if baseline is None else Path(baseline),
    )
    if update_baseline and settings.baseline is None:
        raise DocumentError("name the baseline file, with --baseline or in pyproject.toml")
    pages = _pages([Path(path) for path in paths], settings)
    judged: dict[Path, list[Finding]] = {}
    progress(0, len(pages))
    longest_first = sorted(pages, key=_length, reverse=True)  # so that none holds up the end
    with closing(as_done(partial(findings, proofs=proofs), longest_first, jobs)) as results:
        for page, found in results:
            judged[page.path] = found
            progress(len(judged), len(pages))
    found = [finding for page in pages for finding in judged[page.path]]
    if settings.baseline:
        if update_baseline:
            baselines.write(found, [page.path for page in pages], settings.baseline)
        found = baselines.applied(found, settings.baseline)
    notices = tuple(notice for page in pages for notice in page.notices)
    return Report(tuple(found), notices, len(pages), settings.strict)


def _pages(paths: Sequence[Path], settings: Settings) -> list[Page]:
    shelf = Shelf(settings.macros, settings.encoding)
    files = [
        (file, path if path.is_dir() else path.parent) for path in paths for file in _files(path)
    ]
    shelf.add_all([pair for pair in files if not _is_excluded(pair[0], settings)])
    pages = [page for page in shelf.pages.values() if not _is_excluded(page.path, settings)]
    return sorted(pages, key=lambda page: page.path)


def _files(path: Path) -> list[Path]:
    kinds = ", ".join(SUFFIXES)
    if not path.exists():
        raise DocumentError(f"{path} does not exist")
    if not path.is_dir():
        if path.suffix.lower() not in SUFFIXES:
            raise DocumentError(f"{path} is not a page. These kinds are read: {kinds}")
        return [path]
    found: list[Path] = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name[0] != "." and name not in _GENERATED]
        found += [Path(folder, name) for name in names if name[0] != "."]
    if not (found := sorted(f for f in found if f.suffix.lower() in SUFFIXES and f.is_file())):
        raise DocumentError(f"{path} holds no pages. These kinds are read: {kinds}")
    return found


def _is_excluded(file: Path, settings: Settings) -> bool:
    if not (file := file.resolve()).is_relative_to(settings.root):
        return False
    path = file.relative_to(settings.root)
    parts = [part.as_posix() for part in (path, *path.parents)]
    return any(fnmatch(part, pattern.rstrip("/")) for pattern in settings.exclude for part in parts)


def _length(page: Page) -> int:
    return sum(len(item.text) for item in page.items if isinstance(item, Formula) and item.display)
