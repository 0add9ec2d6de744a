"""From files to pages: the formulas, headings and comments of each, in order."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bayesteps.documents.sources.chains import chains
from bayesteps.documents.sources.macros import Expansion, Macro, Macros
from bayesteps.documents.sources.markup import Mark, Stripped, from_markdown, from_tex
from bayesteps.errors import DocumentError

SUFFIXES = (".md", ".qmd", ".rmd", ".tex", ".ipynb", ".txt")
MAX_INPUT_DEPTH = 40
_WHOLE = "\\documentclass"

_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n)(?:\\[\s\S]|[^\\$]))"
_ENDS_BRACKETS = r"\n[ \t]*\n|(?<!\\)\\\[|\\\\\[(?![-\d.]{1,6}\w\w\])"  # but not \\[2pt]
_PROSE = r"\n[ \t]*\n(?:[A-Z]?[a-z]+[ ][a-z]+[ ]|[^\W\d][^\\=&^_+$\n]*+\n)"  # a new paragraph of it
_MATHS = re.compile(
    rf"""\$\$(?P<dollars>{_IN_PARAGRAPH}*+(?:\${_IN_PARAGRAPH}++\${_IN_PARAGRAPH}*+)*?)\$\$
    |\$\$(?=\s*(?:\n|\\begin))(?P<spaced>(?:(?!{_PROSE})[^$]){{1,4000}}+)\$\$
    |\\begin\{{(?P<name>(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath
        |IEEEeqnarray|dmath)\*?)\}}
        (?P<environment>(?:(?!\\begin\{{(?P=name)\}})[\s\S])*?)\\end\{{(?P=name)\}}
    |\\\\?\[(?P<brackets>(?:(?!{_ENDS_BRACKETS})[\s\S])*?)\\\\?\]
    |\\\\?\((?P<round>(?:(?!\\\\?\(){_IN_PARAGRAPH})*?)\\\\?\)
    |\$(?P<dollar>{_IN_PARAGRAPH}++)\$(?!\d)|\\.|\$\$""",
    re.VERBOSE,
)
_UNMARKED = re.compile(r"[pP]\s*[(（][^()\n]{1,80}[)）]\s*[=＝∝]")
_BOUND = r"[^$=]{1,30}?(?:[<>≤≥]|\\[lg](?:eq?|t)\b)[^$=]{1,40}?"
_RANGE = re.compile(
    r"[\s,]*(?:(?:valid |which holds )?for(?: all| any| every| each)?|whenever|provided(?: that)?)"
    rf"\s+(?:\$({_BOUND})\$|\\\(({_BOUND})\\\))\s*(?:[.;]|\n\s*\n|\Z)"
)
_MACRO_FILE = re.compile(
    r"macro|preamble|notation|command|def(?:s|initions)\b|header|symbols", re.I
)


@dataclass(frozen=True)
class Formula:
    """A formula, its place in the expanded page, and the prose beside it."""

    text: str
    at: int
    display: bool
    before: str
    after: str


@dataclass
class Page:
    path: Path
    source: str
    expansion: Expansion
    items: list[Formula | Mark]
    cells: list[tuple[int, int]]  # of a notebook: where each starts, and its number
    faults: list[tuple[int, str]] = field(default_factory=list)  # in inputs and macros

    def place(self, at: int) -> tuple[int | None, int]:
        """The cell and the line of a place in the source."""
        count = bisect_right(self.cells, at, key=lambda cell: cell[0])
        start, cell = self.cells[count - 1] if count else (0, None)
        return cell, bisect_left(self._breaks, at) - bisect_left(self._breaks, start) + 1

    @cached_property
    def _breaks(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.source)]

    @property
    def notices(self) -> list[str]:
        places = [(*self.place(at), fault) for at, fault in self.faults]
        return [f"{located(self.path, cell, line)}: note: {fault}" for cell, line, fault in places]

    def typed(self, start: int, end: int) -> str:
        """What the author typed for a stretch of the expanded page."""
        return self.source[self.expansion.start(start) : self.expansion.end(end)]


def located(path: Path | str, cell: int | None, line: int) -> str:
    return f"{Path(path).as_posix()}:{f'cell {cell}:' if cell else ''}{line}"


class Shelf:
    """Opens pages, each once, with the files that they input."""

    def __init__(self, macro_files: Sequence[Path] = (), encoding: str = "utf-8") -> None:
        self.encoding, self.pages = encoding, dict[Path, Page]()
        self._given = self._definitions(macro_files, {})
        self._near: dict[Path, dict[str, Macro]] = {}

    def add_all(self, files: Sequence[tuple[Path, Path]]) -> None:
        """Whole documents go first, since they define the macros of the files that they input."""
        whole = {file for file, _ in files if file.suffix == ".tex" and _WHOLE in self._text(file)}
        for file, folder in sorted(files, key=lambda pair: pair[0] not in whole):
            self.add(file, folder)

    def add(self, path: Path, folder: Path) -> None:
        """Open a page. It may input only files under the folder, or in its repository."""
        if path.resolve() in self.pages:
            return
        folder = folder.resolve()
        root = next((up for up in (folder, *folder.parents) if (up / ".git").exists()), folder)
        if (here := path.resolve().parent) not in self._near:
            self._near[here] = self._definitions(_macro_files(here), {}) | self._given
        self._open(path, Macros(self._near[here]), root, ())

    def _open(self, path: Path, macros: Macros, root: Path, within: tuple[Path, ...]) -> None:
        source, cells, stripped = self._stripped(path)
        notices: list[tuple[int, str]] = []
        within += (path,)
        met: set[str] = set()

        def include(command: str, name: str, at: int) -> None:
            if name in met:
                return
            met.add(name)
            suffix = ".sty" if command == "\\usepackage" else ".tex"
            names = [up.parent / (name + end) for up in within for end in (suffix, "")]
            target = next((file for file in names if _is_file(file)), None)
            if target is None:
                fault = "" if suffix == ".sty" else "was not found"
            elif not target.resolve().is_relative_to(root):
                fault = "is outside the folder being checked, and was not followed"
            elif any(map(target.samefile, within)) or len(within) > MAX_INPUT_DEPTH:
                fault = "is circular, and was not followed again"
            elif target.resolve() in self.pages or target.suffix.lower() not in SUFFIXES:
                fault, macros.known = "", self._definitions([target], macros.known)
            else:
                return self._open(target, macros, root, within)
            notices.extend([(at, f"{command}{{{name}}} {fault}")] if fault else [])

        expansion = macros.expand(stripped.text, include)
        formulas = list(_formulas(expansion.text, path.suffix.lower() == ".tex"))
        spans = [(expansion.start(f.at), expansion.end(f.at + len(f.text))) for f in formulas]
        edges = [edge for span in spans for edge in span]
        inside = {mark for mark in stripped.marks if bisect_left(edges, mark.at) % 2}
        marks = [
            (m.at, m)
            for m in stripped.marks
            if m.kind not in ("heading", "item") or m not in inside
        ]
        placed = [
            *marks,
            *[(end, _with_range(f)) for (_, end), f in zip(spans, formulas, strict=True)],
        ]
        items = [item for _, item in sorted(placed, key=lambda pair: pair[0])]
        notices += expansion.failures
        if not any(f.display for f in formulas) and (seen := [*_UNMARKED.finditer(stripped.text)]):
            fault = f"no equation is displayed maths, so 0 of {len(seen)} were checked"
            notices.append((seen[0].start(), fault))
        self.pages[path.resolve()] = Page(path, source, expansion, items, cells, notices)

    def _definitions(self, files: Sequence[Path], known: dict[str, Macro]) -> dict[str, Macro]:
        macros = Macros(known)
        for file in files:
            macros.expand(self._stripped(file)[2].text, lambda *_: None)
        return macros.known

    def _text(self, path: Path) -> str:
        try:
            text = path.read_text(self.encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            cause = f"is not {self.encoding} text. Name its encoding with --encoding"
            raise DocumentError(f"{path} {cause}") from error
        except LookupError as error:
            raise DocumentError(f"--encoding {self.encoding} is not an encoding") from error
        except OSError as error:
            raise DocumentError(f"cannot read {path}: {error.strerror}") from error
        if "\0" in text:
            raise DocumentError(f"{path} is not text. If it is UTF-16, say so with --encoding")
        return text

    def _stripped(self, path: Path) -> tuple[str, list[tuple[int, int]], Stripped]:
        text = self._text(path)
        if path.suffix.lower() in (".tex", ".sty", ".cls"):
            return text, [], from_tex(text)
        text, cells = _cells(path, text) if path.suffix.lower() == ".ipynb" else (text, [])
        return text, cells, from_markdown(text)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # not a name that a file can have
        return False


def _macro_files(folder: Path) -> list[Path]:
    near = [file for up in (folder.parent, folder) for file in sorted(up.glob("*.*"))]
    kinds = (".tex", ".sty", ".md", ".qmd")
    return [f for f in near if f.suffix in kinds and _MACRO_FILE.search(f.name) and f.is_file()]


def _cells(path: Path, notebook: str) -> tuple[str, list[tuple[int, int]]]:
    """The Markdown cells of a notebook as one text, and where each starts."""
    text, starts = "", []
    try:
        for number, cell in enumerate(json.loads(notebook)["cells"], 1):
            if cell["cell_type"] == "markdown":
                starts.append((len(text), number))
                text += re.sub(r"\r\n?", "\n", "".join(cell["source"])) + "\n\n"
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DocumentError(f"{path} is not a notebook: {error!r}") from error
    # JSON can spell what no text file holds.
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text), starts


def _formulas(text: str, tex: bool) -> Iterator[Formula]:
    found = [match for match in _MATHS.finditer(text) if match.lastgroup]
    for match in found:
        group, (start, end) = str(match.lastgroup), match.span()
        before, after = text[max(start - 600, 0) : start], text[end : end + 300]
        display = group not in ("dollar", "round")
        if group == "dollars" and not tex and "\\begin" not in match[0]:
            # Some sites write inline formulas with $$ too.
            beside = before.rpartition("\n")[2], after.partition("\n")[0]
            words = [re.search(r"[^\W\d_]{2}", re.sub(r"\{[^{}]*\}|<.*?>", "", s)) for s in beside]
            display = not any(words) or "\n" in match[0] or not all(words) and _is_long(match[0])
        if match[group].strip():
            yield Formula(match[group], match.start(group), display, before, after)


def _with_range(formula: Formula) -> Formula:
    """A display, with the range that the next words give it, as in "for all $t > 1$"."""
    if not formula.display or not (found := _RANGE.match(formula.after)):
        return formula
    body = formula.text.rstrip().removesuffix("\\\\")
    text = rf"{body} \quad {found[1] or found[2]}"
    old, new = ([chain.signs for chain in chains(each)] for each in (formula.text, text))
    return replace(formula, text=text) if old == new else formula


def _is_long(formula: str) -> bool:
    return len(formula) > 40 and "=" in formula
