"""Running derivation scripts and writing their chapters, all of them or none."""

import runpy
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise, product
from pathlib import Path
from typing import cast

from bayesteps.errors import BayestepsError, ExportError, StepError
from bayesteps.export import Chapter, Equation, Prose
from bayesteps.export.formats import html
from bayesteps.export.phrasing import said

_SUFFIXES = {
    "latex": ".tex",
    "html": ".html",
    "mathml": ".mml",
    "markdown": ".md",
    "docx": ".docx",
    "text": ".txt",
}
_PICTURES = {"latex": "pdf", "markdown": "svg"}  # the other formats hold their figures
_INDEX = "index.html"


def chapters(paths: Sequence[Path]) -> dict[Path, Chapter]:
    """The chapter of each script. A folder stands for its scripts, but for those named _*.py."""
    scripts: dict[str, Path] = {}
    for path in paths:
        found = sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path]
        if not found:
            raise ExportError(f"{path} holds no scripts")
        for script in found:
            if not (other := scripts.setdefault(script.stem.casefold(), script)).samefile(script):
                raise ExportError(f"{other} and {script} would be written to the same file")
    return {script: _chapter(script) for script in scripts.values()}


def _chapter(script: Path) -> Chapter:
    search_path = sys.path[:]
    sys.path.insert(0, str(script.parent))  # as Python does, so that scripts can share a module
    try:
        with _blamed_on(script):
            chapter = runpy.run_path(str(script)).get("chapter")
    finally:
        sys.path[:] = search_path
    if not isinstance(chapter, Chapter):
        raise ExportError(f"{script} does not define `chapter = Chapter(title)`")
    return chapter


@contextmanager
def _blamed_on(script: Path) -> Iterator[None]:
    """Give any failure the script's name and line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == script]
        cause = (
            str(error) if isinstance(error, BayestepsError) else f"{type(error).__name__}: {error}"
        )
        if isinstance(error, SyntaxError) and not lines:
            lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
        place = f"{script}:{lines[-1]}" if lines and lines[-1] else script
        kind = StepError if isinstance(error, StepError) else ExportError
        raise kind(f"{place}: {cause}") from error


def undecided(book: Mapping[Path, Chapter]) -> Iterator[str]:
    """A line for each result that a chapter shows without a verdict."""
    for script, chapter in book.items():
        for block, claim in pairwise(chapter.blocks()):
            if isinstance(block, Prose) and block.verdict == "undecided":
                yield f"{script}: undecided: {cast(Equation, claim).statement}"


def rendered(
    book: Mapping[Path, Chapter], forms: Sequence[str], fragment: bool, style: Mapping[str, str]
) -> dict[str, bytes]:
    """The content of each file, by its name.

    Unless the style names a language, a chapter is also written in each of its translations.
    """
    files: dict[str, bytes] = {}
    contents: list[dict[str, tuple[str, str]]] = []
    for script, chapter in book.items():
        others = () if "language" in style else chapter.translations
        stems = {style.get("language", chapter.language): script.stem} | {
            other: f"{script.stem}.{other}" for other in others
        }
        contents.append(
            {key: (f"{stem}.html", said(chapter.title, key)) for key, stem in stems.items()}
        )
        with _blamed_on(script):
            for (language, stem), form in product(stems.items(), forms):
                whole = {"document": not fragment} if form == "latex" else {}
                method = getattr(chapter, "plain" if form == "text" else form)
                content = method(**whole, **{**style, "language": language})
                if isinstance(content, str):
                    content = (content.rstrip("\n") + "\n").encode()
                files[stem + _SUFFIXES[form]] = content
                if form in _PICTURES and style.get("figures") != "hidden":
                    for name, picture in chapter.pictures(_PICTURES[form]).items():
                        if files.setdefault(name, picture) != picture:
                            raise ExportError(f"another chapter's figure is {name}; change a title")
    if "html" in forms and _INDEX not in files:  # index.py is the author's own index
        files[_INDEX] = html.index(contents, next(iter(contents[0]))).encode()
    return files


def write(files: Mapping[str, bytes], out: Path) -> None:
    """Nothing is replaced until everything has been written beside it."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".bayesteps-", dir=out) as staging:
            for name, content in files.items():
                if (out / name).is_dir():
                    raise ExportError(f"cannot write {out / name}, which is a folder")
                Path(staging, name).write_bytes(content)
            for name in files:
                Path(staging, name).replace(out / name)
    except OSError as error:
        raise ExportError(f"cannot write to {out}: {error.strerror or error}") from error
