"""Text to tokens. The many spellings of one sign become one token here."""

import re
import unicodedata

from bayesteps.errors import LimitError, ReadError
from bayesteps.reading.grammar.keeping import kept
from bayesteps.reading.grammar.layout import Token, without_layout
from bayesteps.reading.grammar.spellings import (
    BLACKBOARD,
    COMBINING,
    KNOWN,
    NAMES,
    PHRASES,
    SIGNS,
    WORDS,
    family_named,
)
from bayesteps.terms.names import GREEK
from bayesteps.terms.printing import unescaped

MAX_LENGTH = 20_000
MAX_DIGITS = 2_000


_LAYOUT = (
    "left|right|middle|[bB]igg?[lrm]?|displaystyle|textstyle|scriptstyle|limits|nolimits|nonumber"
    "|notag|mathop|mathrel|mathbin|mathnormal|boxed|rm|it|tt|thinspace|enspace|space|small|[lL]arge"
    "|sf|mathord|ensuremath|[bx]?cancel|underline|smash|math[clr]lap|(?:math)?strut|hfill|hline"
    "|neg(?:thin|med|thick)space|(?:med|thick)space|allowbreak|scriptscriptstyle|normalsize|qedhere"
    "|math(?:open|close|inner|punct)|(?:un)?boldmath|(?:footnote|script)size|tiny|relax|protect"
    "|no(?:line)?break|displaybreak|hfil|fbox"
)
_ROWS = r"(?:align|aligned|split|equation|gather|gathered|eqnarray|multline)\*?"
_UPRIGHT = "text(?:normal|rm|it|bf|tt|sf|sc|sl|up)?|emph|[mh]box|math(?:rm|sf|it|tt)|operatorname"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_KERN = r"\\[mh]space\*?\{[^{}]*\}|\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{2}"
# 1{,}500, 1\,500 and 1,000, but not the 0,100 of N(0,100).
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:\{,\}|\\,)[0-9]{3}|,(?=(?:[0-9]{3},){0,5}0)[0-9]{3})+(?![0-9])"
_GAP = rf"(?:\s|\\[,;:! ]|{_KERN})*"
_PATTERN = re.compile(
    rf"""(?P<unseen>\\left\s*\.)
    |(?P<choices>\{{\s*\}}(?=\s*[_^](?:\{{[^{{}}]*\}}|\w+?)\s*(?:\\[a-z]+\s*\{{C\}}|C)\s*_))
    |\\(?:rm|it|tt|sf)\s+(?P<font>[A-Za-z]{{3,}}(?:[ ][a-z]{{2,}})*)(?=\s*\}})
    |(?P<space>(?:\s|\\[,;:!>$ /]|[\u200b\u2061$]|\\[()\[\]]|\\(?:right|[bB]igg?[lr]?)\s*\.
        |\{{\}}(?!\s*[_^][^C]{{1,18}}C)|\\\\[,;!](?![^\n]*\\end)|\(\\?\#eq:[^()]*\)|{_KERN}
        |\\(?!left\s*\.)(?:{_LAYOUT})(?![A-Za-z])|\\(?:begin|end)\{{{_ROWS}\}}
        |\\(?:tag|label|eqref|ref|color|textcolor|vspace|[hv]?phantom)\*?\s*{_BRACED}
        |\\(?:{_UPRIGHT})(?![A-Za-z*]|\s*\{{))+)
    |(?P<comment>(?<![\d\\])(?<!\d\s)%[^\n]*)
    |(?P<number>(?:(?:{_GROUPED}|[0-9]+)(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)(?:[eE]-[0-9]{{1,3}}(?![0-9.]))?)
    |(?P<letters>[A-Za-z]+)
    |\\(?:{_UPRIGHT})\*?\s*\{{(?P<upright>(?:[^{{}}\\]|\\.|\{{[^{{}}]*\}})*)\}}
    |\\(?:mathbbm?|mathds|Bbb)\s*(?:\{{\s*(?P<board>\w|KL|Var|Cov)\s*\}}|(?P<board2>\w))
    |\\(?P<edge>begin|end)\s*\{{(?P<environment>[a-zA-Z*]*)\}}
    |(?P<integrals>\\int\s*\\c?dots\s*(?=\\int))
    |(?P<series>[ΣΠ](?=_\{{?[^\d{{]))
    |(?P<perp>\\(?:perp|bot){_GAP}\\(?:perp|bot)|⊥⊥)
    |(?P<dependent>\\n(?:perp|indep)(?![A-Za-z]))
    |(?P<against>\\mid{_GAP}\\mid(?![A-Za-z]))
    |(?P<sign>\\[A-Za-z]+|\\.|\.\.+|_\|_|[:<>=]=|=>|(?<![_^])->|\|\||(?<=\s)!=|.)""",
    re.VERBOSE | re.DOTALL,
)
# Most tokens are found by this and one look-up, since nothing after them changes what they are.
_COMMON = re.compile(
    r"((?:\s|\\[,;! ])*+)(?:\\(?:left|right)(?=[()\[\]]))?(\\(?!mid\s*\\(?:\W|[mhk]))[A-Za-z]+"
    r"|[A-Za-z](?![A-Za-z])|[0-9](?![0-9.,{eE\\])|\((?!\\?#)|[)+,^}/\[\]';&]"
    r"|\{(?!\s*\})|[_|](?!\|)|=(?![=>])|-(?!>)|)"
)
_AT_ONCE = {
    **{key: token for key, token in KNOWN.items() if token[0] not in "⊥∫"},
    **{digit: ("number", digit) for digit in "0123456789"},
}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻⁺ⁿ]+|[₀-₉₋₊ᵢⱼₖₘₙₜ]+")
_ENDS_WORD = re.compile(r"\s*(?:[),|∣=∩∪]|\\(?:mid|vert|cap|cup|right))")
_VOWEL = re.compile("[aeiou]")
_LAW = re.compile(r"\s*(?:\\(?:math|text|operator)[a-z]*\{|\\)?([A-Za-z]+)")
_APPLIED = re.compile(r"(?:\\left)?\(")
_FORMULA = re.compile(r"\\math[a-z]+\s*\{.*[(=|{]|[^{]*\{[pP]r?\(")
_UNSEEN = re.compile(r"\\[,;:! ]|~|\\(?:(?:script|footnote)size|small|tiny)\b")
_OPENS = re.compile(r"\s*(?:[(\[_]|\\left|\\[bB]ig)")

_TAKES = re.compile(rf"{_GAP}(?:[(\[_{{^]|\\(?:left|[bB]ig|\{{|lbr|limits))")
_WORD = re.compile(r"(?=.{5})(?=(?:.*[aeiou]){2})[A-Za-z][a-z]+")
_FUNCTION = re.compile(r"^.?(?:log|ln|exp|sin|cos|tan).{1,2}$|(?:sin|cos).(?:sin|cos)")
_MAGNITUDE = re.compile(r"(?<![|\\])\|(?:[^|(){}=]|\([^|()]*\)|\{[^|{}]*\})+\|(?!\|)")
_SHORT_WORDS = ("mean", "odds", "bias", "loss", "area", "data", "rate", "risk", "mode", "cost")


@kept
def tokenize(text: str) -> tuple[Token, ...]:
    """The tokens of a formula, ending with one of the kind "stop"."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a formula may have {MAX_LENGTH} characters, and this has {len(text)}")
    source = text if text.isascii() else text.translate(_FULL_WIDTH)
    tokens: list[Token] = []
    position, at, spaced = 0, 0, False
    inside = [False]  # whether each open bracket is a probability's
    while True:
        for common in _COMMON.finditer(source, position):
            gap, found = common.groups()
            at, spaced = common.start(2), spaced or gap != ""
            if (known := _AT_ONCE.get(found)) is None:
                break
            if found == "(":
                inside.append(bool(tokens) and tokens[-1].text in ("p", "P", "Pr"))
            elif found == ")" and inside[1:]:
                inside.pop()
            tokens.append(Token(known[0], known[1], at, spaced))
            spaced = False
        if not (match := _PATTERN.match(source, at)):
            break
        position, group, found = match.end(), match.lastgroup, match.group()
        if group in ("space", "integrals", "comment") or found == "~" and _is_tie(source, position):
            spaced = spaced or found not in ("\\left", "\\right", "{}")
            continue
        if found == "||" and _parts_magnitudes(source, at):
            tokens += [Token("|", "|", at, spaced), Token("|", "|", at + 1, False)]
        elif group != "series" and (known := KNOWN.get(found)):
            tokens.append(Token(*known, at, spaced))
        elif group == "letters" and inside[1:] and _is_plain_word(match, tokens[-1], inside[-1]):
            tokens.append(Token("word", found, at, spaced))
        elif group == "letters" and not _is_plain_name(found, source, position):
            tokens += [Token("symbol", c, at + k, spaced and not k) for k, c in enumerate(found)]
        elif group == "sign" and not found.isascii():
            position = _unicode(source, at, spaced, tokens)
        else:
            tokens += [Token(*pair, at, spaced) for pair in _spelled(match, text)]
        spaced = False
    return without_layout([*tokens, Token("stop", "", len(text), False)])


def _parts_magnitudes(source: str, at: int) -> bool:
    """Whether the || there is that of |x||y|, and not of a norm or a divergence."""
    before = _MAGNITUDE.fullmatch(source, source.rfind("|", 0, at), at + 1)
    return bool(before and _MAGNITUDE.match(source[at + 1 :]))


def _is_tie(source: str, end: int) -> bool:
    """In LaTeX ~ is a space, though authors of plain text put it before a law."""
    name = _LAW.match(source, end)
    return "\\" in source and not (name and family_named(name[1]))


def _is_plain_word(match: re.Match[str], before: Token, probable: bool) -> bool:
    """Whether letters in a probability are a word typed without \\text, as in P(rain | wet)."""
    word = match.group()
    numbered = (
        len(word) > 3 and match.string.startswith("_", match.end()) and _VOWEL.search(word, 1)
    )
    whole = before.kind in ("(,|∣=¬∩∪" if probable else "=") and (
        numbered or _ENDS_WORD.match(match.string, match.end())
    )
    return (
        bool(whole) and (len(word) > 2 or word == "no") and not word.isupper() and word not in GREEK
    )


def _is_plain_name(word: str, source: str, end: int) -> bool:
    """Whether a run of letters is one name, as in plain text: log, Var, Beta(…), theta."""
    if word in ("Pr", "KL", "SD", "sd"):  # or a product, as in Pr/(P + r)
        return bool(_TAKES.match(source, end))
    if word in WORDS or word in ("arg", "and", "for", "bel") or word.lower() in ("true", "false"):
        return True
    if word in GREEK:
        return "\\" not in source and word not in ("xi", "nu")
    if len(word) < 3 or not _APPLIED.match(source, end):
        letters = sorted(word) == [*word] or _FUNCTION.search(word)  # abcde, xlogx
        return word in _SHORT_WORDS or bool(_WORD.fullmatch(word)) and not letters
    named = word[0].isupper() or len(word) > 3 and bool(_VOWEL.search(word, 1))
    return named and word[-1] not in "Pp" or bool(family_named(word))


def _spelled(match: re.Match[str], text: str) -> list[tuple[str, str]]:
    found = match.group()
    match match.lastgroup:
        case "number":
            if len(found) > MAX_DIGITS:
                raise LimitError(f"a number may have {MAX_DIGITS} digits")
            return [("number", re.sub(r"[{,}\\]", "", found))]
        case "letters":
            return [("symbol", found)] if found in GREEK else _upright(found)
        case "font":
            return _upright(match["font"])
        case "upright":
            # \text{H} is a state, and \text{E}[X], \text{d}x and x^\text{T} are not.
            letter, start = match["upright"], match.start()
            if found.startswith("\\textbf") and len(letter) == 1 and letter.isalpha():
                return [KNOWN["\\bf"], ("symbol", letter)]
            if letter == "T" and text[max(start - 2, 0) : start].rstrip("{").endswith("^"):
                return [SIGNS["⊤"]]
            if found.startswith("\\text{") and len(letter) == 1 and letter.isalpha():
                scripted = text[max(start - 2, 0) : start].rstrip("{").endswith(("^", "_"))
                if not (scripted or letter == "d" or _OPENS.match(text, match.end())):
                    return [("word", letter)]
            if "$" not in letter and not _FORMULA.match(found):
                return _upright(letter)
            # Mathematics inside text, or a whole formula set upright.
            runs = enumerate(letter.split("$") if "$" in letter else ["", letter])
            try:
                read = [
                    [t.sign for t in tokenize(s)[:-1]] if k % 2 else _upright(s) for k, s in runs
                ]
            except ReadError:
                return _upright(letter)
            return [pair for run in read for pair in run]
        case "board" | "board2":
            letter = match["board"] or match["board2"]
            known = NAMES.get(BLACKBOARD.get(letter, letter)) or KNOWN.get(letter)
            return [known or ("word", letter)]
        case "environment":
            return [(match["edge"], match["environment"])]
        case "unseen" | "choices":
            return [(match.lastgroup, "")]
        case "dependent":
            return [SIGNS["\\not"], SIGNS["⊥"]]
        case "against":
            return [SIGNS["‖"]]
        case "series":
            return [SIGNS["∑" if found == "Σ" else "∏"]]
        case "perp":
            return [("⊥", "⊥")]
    if found.startswith(".."):
        return [("…", "…")]
    if found == "{}":
        return []
    if found == "\\arg":
        return [("arg", "arg")]
    cause = "is not a command that can be read" if found[0] == "\\" else "cannot be read"
    raise ReadError(f"{found} {cause}", text, match.start())


def _upright(content: str) -> list[tuple[str, str]]:
    """What stands in \\text or \\mathrm: a letter, an operator, a linking phrase or a word."""
    word = " ".join(_UNSEEN.sub(" ", content).split())
    joined = word.replace("\\", "").replace(" ", "")
    if (phrase := word.strip(", ")) in PHRASES:
        return [(sign, sign) for sign in PHRASES[phrase]]
    if (kind := word.removeprefix("is ")) in ("discrete", "continuous"):
        return [("kind", kind)]
    if joined in WORDS:
        return [WORDS[joined]]
    if word == "arg":
        return [("arg", word)]
    if word == "B":
        return [("name", "B")]
    if known := KNOWN.get(word):
        return [known]
    return [("word", unescaped(word))] if word else []


def _unicode(source: str, at: int, spaced: bool, tokens: list[Token]) -> int:
    """Add the tokens for scripts, accents, styled letters or words. Returns where they end."""
    if run := _SCRIPTS.match(source, at):
        sign = "^" if "SUPER" in unicodedata.name(source[at]) else "_"
        inner = tokenize(f"{sign}{{{unicodedata.normalize('NFKC', run.group())}}}")
        tokens += [Token(*token.sign, at, False) for token in inner[:-1]]
        return run.end()
    letter, *marks = unicodedata.normalize("NFKD", source[at])
    if letter in COMBINING and tokens and tokens[-1].kind == "symbol":
        tokens[-1] = tokens[-1].but("symbol", tokens[-1].text + COMBINING[letter])
    elif letter in KNOWN and all(mark in COMBINING for mark in marks):
        kind, name = KNOWN[letter]
        tokens.append(Token(kind, name + "".join(COMBINING[mark] for mark in marks), at, spaced))
    elif word := re.compile(r"[^\W\x00-\x7f]+").match(source, at):
        tokens.append(Token("word", word.group(), at, spaced))
        return word.end()
    else:
        raise ReadError(f"{source[at]} cannot be read", source, at)
    return at + 1
