"""The author's macros: reading their definitions, and expanding them. Nothing is run."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from bayesteps.errors import LimitError

MAX_DEPTH = 30
MAX_EXPANSIONS = 2_000  # for one use

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z@]+|\\.|.)", re.DOTALL)
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_NAME = r"\*?\s*\{?\s*(\\(?:[A-Za-z@]+|.))\s*\}?"
_NEW = re.compile(_NAME + r"\s*(?:\[(\d)\])?\s*(?:\[([^\]]*)\])?")
_DEF = re.compile(r"\s*(\\(?:[A-Za-z@]+|.))\s*([^{}\n]*)(?=\{)")
_LET = re.compile(r"\s*(\\[A-Za-z@]+)\s*=?\s*(\\[A-Za-z@]+)")
_INPUT = re.compile(r"\s*(?:\[[^\]]*\])?\{([^{}]*)\}|[ \t]+([\w./-]+)")
_INPUTS = {"\\input", "\\include", "\\subfile", "\\usepackage"}
_NEW_COMMANDS = {"\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"}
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
    """The braced group or single token at a place, and where it ends."""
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
        self._left = 0

    def expand(self, text: str, include: Callable[[str, str, int], None]) -> Expansion:
        """Take in the definitions and expand the uses, in order. `include` gets each \\input."""
        result, pieces, size, copied, at = Expansion(), [], 0, 0, 0
        while found := _COMMAND.search(text, at):
            name, at, output = found[0], found.end(), " "
            if name in _INPUTS and (target := _INPUT.match(text, at)):
                include(name, target[1] or target[2] or "", found.start())
                at = target.end()
            elif end := self._define(name, text, at):
                at = end
            elif name in self.known:
                self._left = MAX_EXPANSIONS
                try:
                    output, at = self._use(name, text, at, 0)
                except LimitError:
                    result.failures.append((found.start(), f"the macro {name} expands without end"))
                    del self.known[name]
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
            body, end = argument(text, head.end())
            macro = Macro(body, ("",) * (int(head[2] or 0) + 1), head[3])
        elif command in ("\\def", "\\gdef") and (head := _DEF.match(text, at)):
            body, end = argument(text, head.end())
            macro = Macro(body, tuple(part.strip() for part in re.split(r"#\d", head[2])))
        elif command == "\\DeclareMathOperator" and (head := _NEW.match(text, at)):
            body, end = argument(text, head.end())
            macro = Macro(body if body.startswith("\\") else f"\\operatorname{{{body}}}")
        elif command == "\\DeclarePairedDelimiter" and (head := _NEW.match(text, at)):
            left, end = argument(text, head.end())
            right, end = argument(text, end)
            macro = Macro(f"{left} #1 {right}", ("", ""), starred=True)
        elif command == "\\let" and (head := _LET.match(text, at)):
            macro, end = self.known.get(head[2], Macro(head[2], final=True)), head.end()
        else:
            return None
        if _PROGRAM.search(macro.body):
            self.known.pop(head[1], None)
        elif command != "\\providecommand" or head[1] not in self.known:
            self.known[head[1]] = macro
        return end

    def _use(self, name: str, text: str, at: int, depth: int) -> tuple[str, int]:
        """What one use stands for, and where its arguments end."""
        macro = self.known[name]
        self._left -= 1
        if depth > MAX_DEPTH or self._left < 0 or depth and len(text) > 100 * MAX_EXPANSIONS:
            raise LimitError(name)
        if (read := _arguments(macro, text, at)) is None:
            return name, at
        values, at = read
        body = re.sub(
            r"#([1-9])", lambda n: _apart("".join(values[int(n[1]) - 1 :][:1])), macro.body
        )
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


def _arguments(macro: Macro, text: str, at: int) -> tuple[list[str], int] | None:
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
        value, end = argument(text, at)
        if closing:
            end = at
            while not text[end : end + 80].lstrip().startswith(closing):
                if end >= min(len(text), at + MAX_EXPANSIONS):
                    return None
                end = argument(text, end)[1]
            value, end = text[at:end], text.index(closing, end) + len(closing)
        values.append(value)
        at = end
    return values, at


def _apart(text: str) -> str:
    """The text, such that no command runs into it or out of it."""
    return " " * text[:1].isalpha() + text + " " * bool(re.search(r"\\[A-Za-z]+$", text))
