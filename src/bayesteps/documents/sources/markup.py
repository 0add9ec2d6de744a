"""What a page holds besides prose and formulas. It is blanked, so every place stays where it is."""

import re
from dataclasses import dataclass, field
from operator import itemgetter

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=\w+:).*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.M)
_NO_MACRO = re.compile(r"^(?:[^\\\n]*+(?=\\(?:(?:re)?newcommand|def|DeclareMath))|.*)", re.M)
_HTML = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style|pre|code)\b(?:(?!<\1\b).)*?</\1>"
    r"|(?<![`\\$])(?<!\{math\})(`++)[^`\n]++\2",
    re.DOTALL,
)
_TEX = re.compile(
    r"""\\(?:url|href)\{[^{}]*\}|\\(?:verb\*?|lstinline)([^\sA-Za-z{])[^\n]{0,500}?\1
    |\\iffalse\b(?:(?!\\iffalse).)*?\\fi\b
    |\\begin\{([vV]erbatim\*?|lstlisting|minted|comment|tikzpicture|alltt)\}
        (?:(?!\\begin\{\2\}).)*?\\end\{\2\}
    |\\end\{document\}.*|(?P<escaped>\\[\\%])|%[^\n]*""",
    re.DOTALL | re.VERBOSE,
)
_DIRECTIVE = re.compile(r"(?:<!--|%+)\s*bayesteps:\s*(\w+)(.*?)(?:-->)?\Z", re.DOTALL)
_MOST_NESTED = 6  # directives
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection")
_SECTION = re.compile(rf"\\({'|'.join(_LEVELS)})\b|\\(ex|exercise|problem|question)\s*[{{\[]")
_TITLE = (  # but not "Example 3 shows" or "Example 3 (continued)"
    r"(?:(?:Problem|Example|Exercise|Question)\b(?:[ ~]*+\d[\d.]*+)?+(?![ ]*[a-z,])"
    r"|例題|(?:例|問題?)[ ]*\d++(?![のでをと]))(?![^\n]{0,12}(?:[cC]ont(?:inued|'d|\.)|続き))"
)
_KINDS = r"(?:exercise|example|problem|question|theorem|lemma|proposition)\*?"
_EXAMPLE = re.compile(
    rf"""\\begin\{{{_KINDS}\}}|(?P<end>\\end\{{{_KINDS}\}})|(?P<item>\\item\b)
    |(?<![^\n])(?P<number>\d\d?[.)][ ])
    |\\(?P<list>begin|end)\{{(?:enumerate|itemize)\}}
    |(?P<opening>\A|\n[ ]*\n)(?:[ *_]|\\(?:noindent|(?:textbf|emph|paragraph)\{{))*+{_TITLE}""",
    re.VERBOSE,
)
_ONE_EXAMPLE = re.compile(rf"\\(?:ex|exercise|problem|question)\b|[^\n]{{0,30}}?{_TITLE}")
_DISPLAY = re.compile(
    r"(?:(?!\\item\b|\\end\{(?:enum|item)|\n\d\d?[.)] |\n\n[^\s$\\]).)*?"
    r"(?:\$\$|(?<!\\)\\\[|\\begin\{(?:enum|eq|align|gather|multl))",
    re.DOTALL,
)
_PROSE_DIRECTIVE = re.compile(
    r"\{(?:=(?:la)?tex|prf:\w+|note|tip|hint|important|warning|admonition|dropdown|toggle|margin|sidebar"
    r"|exercise|solution|theorem|lemma|proof|definition|example|proposition|corollary)\b"
)


@dataclass(frozen=True)
class Mark:
    """A "heading" or "item" and its level, a "table" and its rows, or "assume" or "ignore"."""

    kind: str
    at: int
    text: str = ""
    level: int = 0


@dataclass
class Stripped:
    text: str
    marks: list[Mark] = field(default_factory=list)

    def blank(self, found: re.Match[str]) -> str:
        if found.lastgroup == "escaped":
            return found[0]
        if directive := _DIRECTIVE.match(found[0]):
            self.marks.append(Mark(directive[1], found.start(), directive[2].strip()))
        # A comment that fills a line must not look like the end of a paragraph.
        return re.sub(r"[^\n]", "\u200b", found[0])


def from_tex(text: str) -> Stripped:
    page = Stripped(text)
    page.text = _TEX.sub(page.blank, text)
    for found in _SECTION.finditer(page.text):
        level = _LEVELS.index(found[1] or "subsection")
        page.marks.append(Mark("heading", found.start(), level=level))
    page.marks += _examples(page)
    return page


def _examples(page: Stripped) -> list[Mark]:
    """A heading for each example, one level below its section's.

    The items of a list are marked too, unless they are the parts of an example or have no display.
    """
    text, found = page.text, list[Mark]()
    headings = [(mark.at, mark) for mark in page.marks if mark.kind == "heading"]
    level, within, depth = 0, False, 0
    for at, item in sorted(
        [*headings, *[(m.start(), m) for m in _EXAMPLE.finditer(text)]], key=itemgetter(0)
    ):
        if isinstance(item, Mark):
            level, within = item.level, bool(_ONE_EXAMPLE.match(text, at))
        elif item["list"]:
            depth = max(depth + (1 if item["list"] == "begin" else -1), 0)
        elif item["end"]:
            within = False
        elif not (item["item"] or item["number"]):
            within = not (depth and item["opening"])
            found.append(Mark("heading", at, level=level + 1))
        elif depth == bool(item["item"]) and not within and _DISPLAY.match(text, item.end()):
            found.append(Mark("item", at, level=level + 1))
    return found


def from_markdown(text: str) -> Stripped:
    from markdown_it import MarkdownIt  # slow to import

    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
    page = Stripped(text)
    lines = _FRONT_MATTER.sub(lambda found: _only_macros(found[0]), text).split("\n")
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)

    def blocks(first: int, last: int, depth: int = 0) -> None:
        for token in parser.parse("\n".join(lines[first:last])):
            if token.map is None:
                continue
            top, end = (first + line for line in token.map)
            content = "\n".join(lines[top:end])
            if token.type == "heading_open" and ("#" in token.markup or "$" not in content):
                page.marks.append(Mark("heading", starts[top], level=int(token.tag[1])))
            elif token.type == "paragraph_open" or token.type == "table_open":
                if re.search(r"^(?=[ |:]*+-[- :]*+\|)[-| :]*+$", content, re.M):
                    page.marks.append(Mark("table", starts[top], content))
            elif token.type == "blockquote_open":
                lines[top:end] = [_without(r"^[ >]*>", line) for line in lines[top:end]]
            elif token.type == "fence":
                fence(top, end, token.info.strip(), depth)
            elif token.type == "code_block" and not re.search(r"\$|\\[\[A-Za-z]", content):
                lines[top:end] = map(_spaces, lines[top:end])

    def fence(top: int, end: int, info: str, depth: int) -> None:
        inside = [_without(r"^\s*:\w+:.*", line) for line in lines[top + 1 : end - 1]]
        if re.match(r"\{?math\b", info) and end - top > 2:
            edges = ["$$" + _spaces(lines[at])[2:] for at in (top, end - 1)]
            lines[top:end] = [edges[0], *inside, edges[1]]
        elif _PROSE_DIRECTIVE.match(info) and end - top > 2 and depth < _MOST_NESTED:
            lines[top:end] = [_spaces(lines[top]), *inside, _spaces(lines[end - 1])]
            blocks(top, end, depth + 1)
        else:
            lines[top:end] = map(_spaces, lines[top:end])

    blocks(0, len(lines))
    text = re.sub(r"\{math\}`([^`]+)`", r"      $\1$", "\n".join(lines))
    text = _HTML.sub(page.blank, text)
    page.text = re.sub(r"(?m)%\s*bayesteps:.*", page.blank, text)
    page.marks += _examples(page)
    return page


def _only_macros(text: str) -> str:
    """Front matter may define macros, under header-includes."""
    return _NO_MACRO.sub(lambda found: _spaces(found[0]), text)


def _spaces(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without(pattern: str, line: str) -> str:
    return re.sub(pattern, lambda found: _spaces(found[0]), line)
