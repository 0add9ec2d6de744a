"""The author's macros: reading their definitions, and expanding them. Nothing is run."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from bayesteps.errors import LimitError

MAX_DEPTH = 30
MAX_EXPANSIONS = 2_000  # for one use
MAX_GROWTH = 20  # characters scanned or written for each one of a page, after the first million

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z@]+|\\.|.)", re.DOTALL)
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_NAME = r"\*?\s*+\{?\s*+(\\(?:[A-Za-z@]+|.))\s*+\}?"
_NEW = re.compile(_NAME + r"\s*(?:\[(\d)\])?\s*(?:\[([^\[\]]*)\])?")
_DEF = re.compile(r"\s*(\\(?:[A-Za-z@]++|.))\s*+([^{}\n]{0,80}+)(?=\{)")
_LET = re.compile(r"\s*(\\[A-Za-z@]+)\s*+=?\s*+(\\[A-Za-z@]+)")
_INPUT = re.compile(r"\s*(?:\[[^\[\]]*\])?\{([^{}]*)\}|[ \t]+([\w./-]+)")
_INPUTS = {"\\input", "\\include", "\\subfile", "\\usepackage"}
_NEW_COMMANDS = {"\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"}
_SIGNATURE = re.compile(r"\s*+(?:O\{([^{}]*)\})?([m\s]*)")  # of \NewDocumentCommand
_CHOICE = re.compile(r"\\(?:ifx|ifmmode|ifthenelse|mathchoice)(?![A-Za-z@])")
_BRANCHES = re.compile(r"\\(?:if(?!f\b|thenelse)[A-Za-z@]*|else\b|fi\b)")
_TEST = re.compile(r"\s*\\(?:equal\s*\{([^{}]*)\}|isempty)\s*\{([^{}]*)\}\s*")
# A macro that programs or draws is left as it is. Its name may still be one that can be read.
_PROGRAM = re.compile(
    r"\\(?:if(?!f\b)|[a-zA-Z]*@|mathpalette|mathchoice|[rl]lap|ooalign|rotatebox)"
)


@dataclass(frozen=True)
class Macro:
    body: str
    delimiters: tuple[str, ...] = ("",)  # what stands before the arguments, and after each
    default: str | None = None  # of an optional first argument
    starred: bool = False
    final: bool = False  # the body is not expanded again


@dataclass
class Expansion:
    """Text with its macros expanded, and the way back to what the author typed."""

    text: str = ""
    places: list[int] = field(default_factory=list)  # where each piece starts in the text
    origins: list[tuple[int, int | None]] = field(default_factory=list)  # with a macro's end
    failures: list[tuple[int, str]] = field(default_factory=list)

    def start(self, at: int) -> int:
        piece = bisect_right(self.places, at) - 1
        start, end = self.origins[piece]
        return start + at - self.places[piece] if end is None else start

    def end(self, at: int) -> int:
        end = self.origins[bisect_right(self.places, at - 1) - 1][1]
        return self.start(at - 1) + 1 if end is None else end


def argument(text: str, at: int) -> tuple[str, int]:
    """The braced group or single token at a place, and its end. A group left open is empty."""
    if not (token := _TOKEN.match(text, at)):
        return "", len(text)
    if token[1] != "{":
        return token[1], token.end()
    depth = 0
    for brace in _BRACES.finditer(text, token.start(1)):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return text[token.end() : brace.start()], brace.end()
    return "", token.end()


class Macros:
    def __init__(self, known: dict[str, Macro] | None = None) -> None:
        self.known = dict(known or {})
        self._uses = self._work = 0  # what is left, for one use and for the page

    def expand(self, text: str, include: Callable[[str, str, int], None]) -> Expansion:
        """Take in the definitions and expand the uses, in order. `include` gets each \\input."""
        result, pieces, size, copied, at = Expansion(), [], 0, 0, 0
        self._work = 10**6 + MAX_GROWTH * len(text)
        while found := _COMMAND.search(text, at):
            name, at, output = found[0], found.end(), " "
            if (work := self._work) < 0:
                result.failures.append((found.start(), "too much to expand, so macros end here"))
                break
            if name in _INPUTS and (target := _INPUT.match(text, at)):
                include(name, target[1] or target[2] or "", found.start())
                at, self._work = target.end(), work
            elif end := self._define(name, text, at):
                at = end
            elif name in self.known:
                self._uses = MAX_EXPANSIONS
                try:
                    output, at = self._use(name, text, at, 0)
                except LimitError:
                    result.failures.append((found.start(), f"the macro {name} expands without end"))
                    del self.known[name]
                    self._work = max(self._work, work - 10**5)  # the others may still be expanded
                    continue
            else:
                continue
            plain = text[copied : found.start()]
            result.places += [size, size + len(plain)]
            result.origins += [(copied, None), (found.start(), at)]
            pieces += [plain, output]
            size, copied = size + len(plain) + len(output), at
        result.places.append(size)
        result.origins.append((copied, None))
        result.text = "".join(pieces) + text[copied:]
        return result

    def _define(self, command: str, text: str, at: int) -> int | None:
        """Where the definition ends, if one starts here."""
        if command in _NEW_COMMANDS and (head := _NEW.match(text, at)):
            body, end = self._argument(text, head.end())
            macro = Macro(body, ("",) * (int(head[2] or 0) + 1), head[3])
        elif command in ("\\def", "\\gdef") and (head := _DEF.match(text, at)):
            body, end = self._argument(text, head.end())
            macro = Macro(body, tuple(part.strip() for part in re.split(r"#\d", head[2])))
        elif command == "\\DeclareMathOperator" and (head := _NEW.match(text, at)):
            body, end = self._argument(text, head.end())
            macro = Macro(body if body.startswith("\\") else f"\\operatorname{{{body}}}")
        elif command == "\\DeclarePairedDelimiter" and (head := _NEW.match(text, at)):
            left, end = self._argument(text, head.end())
            right, end = self._argument(text, end)
            macro = Macro(f"{left} #1 {right}", ("", ""), starred=True)
        elif command.endswith("DocumentCommand") and (head := _NEW.match(text, at)):
            signature, end = self._argument(text, head.end())
            body, end = self._argument(text, end)
            if not (takes := _SIGNATURE.fullmatch(signature)):
                return end
            count = takes[2].count("m") + (takes[1] is not None)
            macro = Macro(body, ("",) * (count + 1), takes[1])
        elif command == "\\let" and (head := _LET.match(text, at)):
            macro, end = self.known.get(head[2], Macro(head[2], final=True)), head.end()
        else:
            return None
        if command != "\\providecommand" or head[1] not in self.known:
            self.known[head[1]] = macro
        return end

    def _argument(self, text: str, at: int) -> tuple[str, int]:
        value, end = argument(text, at)
        self._work -= len(text) - at if text[end - 1 : end] == "{" else end - at
        return value, end

    def _use(self, name: str, text: str, start: int, depth: int) -> tuple[str, int]:
        """What one use stands for, and where its arguments end."""
        macro = self.known[name]
        self._uses -= 1
        if (read := self._arguments(macro, text, start)) is None:
            return name, start
        values, at = read
        self._work -= len(macro.body) + macro.body.count("#") * max(map(len, values), default=0)
        if depth > MAX_DEPTH or self._uses < 0 or depth and self._work < 0 or self._work < -(10**6):
            raise LimitError(name)
        body = re.sub(
            r"#([1-9])", lambda n: _apart("".join(values[int(n[1]) - 1 :][:1])), macro.body
        )
        if _PROGRAM.search(macro.body) and _PROGRAM.search(body := self._chosen(body)):
            return name, start
        # The body's last macro may take its arguments from the text that follows.
        if not macro.final and body.strip() in self.known and len(macro.delimiters) == 1:
            return self._use(body.strip(), text, at, depth + 1)
        output, done = "", 0
        while not macro.final and (found := _COMMAND.search(body, done)):
            output += body[done : found.start()]
            inner, done = found[0], found.end()
            if inner in self.known:
                inner, done = self._use(inner, body, done, depth + 1)
            output += inner
        output = (output + body[done:]).replace("\\ensuremath", "").replace("\\xspace", "")
        return _apart(" ".join(output.split())), at

    def _arguments(self, macro: Macro, text: str, at: int) -> tuple[list[str], int] | None:
        opening, *closings = macro.delimiters
        at += macro.starred and text.startswith("*", at)
        if not text.startswith(opening, at):
            return None
        values, at = [], at + len(opening)
        if macro.default is not None and closings:
            given = text.startswith("[", at)
            closings[:1], at = ["]"] * given, at + given
            values += [] if given else [macro.default]
        for closing in closings:
            value, end = self._argument(text, at)
            if closing:
                end = at if closing in text[at : at + MAX_EXPANSIONS] else len(text)
                while not text[end : end + 80].lstrip().startswith(closing):
                    if end >= min(len(text), at + MAX_EXPANSIONS) or self._work < 0:
                        return None
                    end = self._argument(text, end)[1]
                value, end = text[at:end], text.index(closing, end) + len(closing)
            values.append(value)
            at = end
        return values, at

    def _chosen(self, body: str) -> str:
        """The body, with each test of its arguments, or of the mode, replaced by its branch."""
        while self._work >= 0 and (found := _CHOICE.search(body)):
            self._work -= len(body)
            parts, end = [], found.end()
            for _ in range({"\\ifx": 2, "\\ifthenelse": 3, "\\mathchoice": 4}.get(found[0], 0)):
                part, end = self._argument(body, end)
                parts.append(part)
            if found[0] == "\\mathchoice":
                branch = parts[0]
            elif found[0] == "\\ifthenelse" and (test := _TEST.fullmatch(parts[0])):
                branch = parts[1 if (test[1] or "").strip() == test[2].strip() else 2]
            elif found[0] != "\\ifthenelse" and (branches := _branches(body, end)):
                branch, end = branches[1] if len({*parts}) > 1 else branches[0], branches[2]
            else:
                break
            body = f"{body[: found.start()]} {branch} {body[end:]}"
        return body


def _branches(body: str, start: int) -> tuple[str, str, int] | None:
    """What stands before and after the \\else of a test, and where its \\fi ends."""
    depth, middle = 0, None
    for word in _BRANCHES.finditer(body, start):
        depth += {"\\fi": -1, "\\else": 0}.get(word[0], 1)
        if depth == 0 and word[0] == "\\else":
            middle = word
        elif depth < 0:
            other = body[middle.end() : word.start()] if middle else ""
            return body[start : (middle or word).start()], other, word.end()
    return None


def _apart(text: str) -> str:
    """The text, such that no command runs into it or out of it."""
    return " " * text[:1].isalpha() + text + " " * bool(re.search(r"\\[A-Za-z]+$", text[-80:]))
