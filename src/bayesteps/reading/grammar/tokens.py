"""Text to tokens. The many spellings of one sign become one token here."""

import re
import unicodedata
from typing import NamedTuple

from bayesteps.errors import LimitError, ReadError
from bayesteps.families import FAMILIES
from bayesteps.terms.names import GREEK
from bayesteps.terms.printing import unescaped

MAX_LENGTH = 20_000
MAX_DIGITS = 2_000


class Token(NamedTuple):
    kind: str  # "symbol", "number", "word", "name", "function", "font", …, or the sign itself
    text: str
    at: int
    spaced: bool  # whether white space comes before it


def _table(kind: str, rows: str) -> dict[str, tuple[str, str]]:
    """Each row is a token's text, and then its other spellings."""
    found = [row.split() for row in re.split(r"\n| {3}", rows) if row.strip()]
    return {spelling: (kind or row[0], row[0]) for row in found for spelling in row}


_SIGNS = _table(
    "",
    r"""
    ( \lparen   ) \rparen   [ \lbrack 【   ] \rbrack 】   {   }   \{ \lbrace   \} \rbrace
    ⟨ \langle   ⟩ \rangle   _ \_   ^   ' ′ ’ \prime   !   , 、   ;   : \colon   . 。   &   \\ \cr
    +   - − –   / ÷ \div   * ∗ \ast \star ⋆   · ⋅ ∙ \cdot \bullet   × \times   % \%
    =  ==   ≠ != \ne \neq   < \lt   > \gt   ≤ <= ⩽ ≦ \le \leq \leqslant \leqq
    ≥ >= ⩾ ≧ \ge \geq \geqslant \geqq   ≈ \approx \simeq   ∈ \in   ∉ \notin   ≻ \succ   ≡ \equiv
    ∝ \propto \varpropto   ~ ∼ \sim   ≔ := ≜ \coloneqq \coloneq \triangleq \defeq \doteq
    ⊂ ⊆ \subset \subseteq   ⊃ ⊇ \supset \supseteq
    ⊥ ⟂ ⫫ ⊥⊥ _|_ \perp \bot \indep \independent \ci \Perp \upmodels   \not \centernot
    → -> \to \rightarrow \longrightarrow   ← \leftarrow \gets \longleftarrow   ⌊ \lfloor   ⌋ \rfloor
    ⌈ \lceil   ⌉ \rceil   ⟦ \llbracket   ⟧ \rrbracket   \substack   \xrightarrow
    | \vert \lvert \rvert   ∣ \mid \given   ‖ || ∥ \| \Vert \lVert \rVert \parallel
    ∩ ∧ \cap \wedge \land \&   ∪ ∨ \cup \vee \lor   ¬ \neg \lnot   ∖ \setminus \backslash
    ⇒ ⟹ => \Rightarrow \implies \Longrightarrow   ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow
    ∀ \forall   … ⋯ ... \dots \ldots \cdots \dotsc \dotsb \dotsm \dotso   ∞ \infty
    ∅ \emptyset \varnothing   ⊤ \top \intercal   ∂ \partial   ∇ \nabla   √ \sqrt
    ∑ \sum   ∏ \prod   ∫ \int   ∬ \iint   ∭ \iiint   ⋃ \bigcup   ⋂ \bigcap
    \frac \dfrac \tfrac \cfrac   \binom \dbinom \tbinom   \over   \choose   \underset
    \overset \stackrel   \underbrace \overbrace   quad \quad \qquad
    """,
)
del _SIGNS["quad"]
# Signs with a place in the grammar, and no meaning in the engine.
_SIGNS |= _table(
    "comparison",
    r"""≪ \ll   ≫ \gg   ≅ \cong   ≍ \asymp   ≲ \lesssim   ≳ \gtrsim   ⪰ \succeq   ⪯ \preceq
    ≺ \prec   ↦ \mapsto   ↔ \leftrightarrow \longleftrightarrow   ∋ \ni   ⊊ \subsetneq   ⊨ \models
    ⇏ \nRightarrow   ⇐ \Leftarrow \Longleftarrow \impliedby   ↑ \uparrow   ↓ \downarrow""",
)
_SIGNS |= _table(
    "operation",
    r"""± \pm   ∓ \mp   ∘ \circ   ⊗ \otimes   ⊙ \odot   ⊕ \oplus   \bmod \mod   \# #   ∃ \exists
    ⊔ \sqcup   △ \triangle   † \dagger   ⋮ \vdots   ⋱ \ddots   □ \square \Box \blacksquare   ?""",
)
_LIMITS = _table("limit", "lim   limsup   liminf   plim")
_FUNCTIONS = _table(
    "function",
    """log   ln   exp   sqrt   sin   cos   tan   arctan   tanh   det   trace tr Tr   diag   erf
    logit   digamma   abs   sigmoid expit   sinh   cosh   arcsin   arccos   cot   sec   lg""",
)
_NAMES = _table(
    "name",
    """Pr Prob ℙ   E 𝔼   Var var 𝕍   Cov cov   KL KLD   reals ℝ   integers ℤ   naturals ℕ
    indicator 𝟙 𝕀   Corr corr Cor cor   SD sd Std std""",
)
_OPTIMA = _table("optimum", "max sup   min inf   argmax   argmin")
_BLACKBOARD = {"P": "ℙ", "E": "𝔼", "V": "𝕍", "R": "ℝ", "Z": "ℤ", "N": "ℕ", "1": "𝟙", "I": "𝕀"}
_ACCENTS = _table(
    "accent",
    r"""bar \bar \overline   hat \hat \widehat   tilde \tilde \widetilde   vec \vec   dot \dot
    check \check   bold \mathbf \boldsymbol \bm \pmb \bf \mathbfit \bold \symbf
    cal \mathcal \mathscr \cal \mathfrak""",
)
_COMBINING = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde"}
_WORDS = _FUNCTIONS | _NAMES | _OPTIMA | _LIMITS
_KNOWN = {
    **_SIGNS,
    **{spelling: token for spelling, token in _ACCENTS.items() if spelling[0] == "\\"},
    **{"\\" + word: token for word, token in _WORDS.items() if word != "sqrt"},
    **{word: token for word, token in _NAMES.items() if not word.isascii()},
    **{key: ("symbol", name) for name, sign in GREEK.items() for key in ("\\" + name, sign)},
    **{letter: ("symbol", letter) for letter in map(chr, [*range(65, 91), *range(97, 123)])},
    **{"\\var" + name: ("symbol", name) for name in GREEK if name.istitle()},
    "\\R": _NAMES["ℝ"],
    "\\P": _NAMES["ℙ"],
    "\\complement": ("symbol", "c"),
}
_PHRASES = {
    **dict.fromkeys(["for", "where", "if", "with", "when", "whenever", "provided"], ("quad",)),
    **dict.fromkeys(["for all", "for each", "for every", "for any"], ("quad", "∀")),
    **dict.fromkeys(["iid", "i.i.d.", "i.i.d", "independently"], ()),
    **{"given": ("∣",), "all": ("∀",)},
    **{"and": ("and",), "or": ("∪",), "not": ("¬",), "implies": ("⇒",), "then": ("⇒",)},
}
_LAYOUT = (
    "left|right|middle|[bB]igg?[lrm]?|displaystyle|textstyle|scriptstyle|limits|nolimits|nonumber"
    "|notag|mathop|mathrel|mathbin|mathnormal|boxed|rm|it|tt|thinspace|enspace|space|small|[lL]arge"
    "|sf|mathord|ensuremath|[bx]?cancel|underline|smash|math[clr]lap|(?:math)?strut|hfill|hline"
    "|neg(?:thin|med|thick)space|(?:med|thick)space|allowbreak|scriptscriptstyle|normalsize|qedhere"
)
_ROWS = r"(?:align|aligned|split|equation|gather|gathered|eqnarray|multline)\*?"
_UPRIGHT = "text(?:normal|rm|it|bf|tt|sf)?|mbox|math(?:rm|sf|it|tt)|operatorname"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_KERN = r"\\[mh]space\*?\{[^{}]*\}|\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{2}"
_GAP = rf"(?:\s|\\[,;:! ]|{_KERN})*"
_PATTERN = re.compile(
    rf"""(?P<unseen>\\left\s*\.)
    |(?P<choices>\{{\s*\}}(?=\s*[_^](?:\{{[^{{}}]*\}}|\w+?)\s*(?:\\[a-z]+\s*\{{C\}}|C)\s*_))
    |(?P<space>(?:\s|\\[,;:!> ]|[\u200b\u2061$]|\\[()\[\]]|\\(?:right|[bB]igg?[lr]?)\s*\.
        |\{{\}}(?!\s*[_^][^C]{{1,18}}C)|\\\\[,;!](?![^\n]*\\end)|\(\\?\#eq:[^()]*\)|{_KERN}
        |\\(?!left\s*\.)(?:{_LAYOUT})(?![A-Za-z])|\\(?:begin|end)\{{{_ROWS}\}}
        |\\(?:tag|label|eqref|ref|color|textcolor|vspace|[hv]?phantom)\*?\s*{_BRACED}
        |\\(?:{_UPRIGHT})(?![A-Za-z*]|\s*\{{))+)
    |(?P<comment>(?<![\d\\])(?<!\d\s)%[^\n]*)
    |(?P<number>(?:[0-9]+(?:\{{,\}}[0-9]{{3}})*(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)(?:[eE]-[0-9]{{1,3}}(?![0-9.]))?)
    |(?P<letters>[A-Za-z]+)
    |\\(?:{_UPRIGHT})\*?\s*\{{(?P<upright>(?:[^{{}}\\]|\\.|\{{[^{{}}]*\}})*)\}}
    |\\math(?:bb|bbm|ds)\s*(?:\{{\s*(?P<board>\w|KL|Var|Cov)\s*\}}|(?P<board2>\w))
    |\\(?P<edge>begin|end)\s*\{{(?P<environment>[a-zA-Z*]*)\}}
    |(?P<integrals>\\int\s*\\c?dots\s*(?=\\int))
    |(?P<series>[ΣΠ](?=_\{{?[^\d{{]))
    |(?P<perp>\\(?:perp|bot){_GAP}\\(?:perp|bot)|⊥⊥)
    |(?P<dependent>\\n(?:perp|indep)(?![A-Za-z]))
    |(?P<against>\\mid{_GAP}\\mid(?![A-Za-z]))
    |(?P<sign>\\[A-Za-z]+|\\.|\.\.+|_\|_|[:<>=]=|=>|(?<![_^])->|\|\||(?<=\s)!=|.)""",
    re.VERBOSE | re.DOTALL,
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻⁺ⁿ]+|[₀-₉₋₊ᵢⱼₖₘₙₜ]+")
_ENDS_WORD = re.compile(r"\s*(?:[),|∣=∩∪]|\\(?:mid|vert|cap|cup|right))")
_LAW = re.compile(r"\s*(?:\\(?:math|text|operator)[a-z]*\{|\\)?([A-Za-z]+)")
_APPLIED = re.compile(r"(?:\\left)?\(")
_FORMULA = re.compile(r"\\math[a-z]+\s*\{.*[(=|{]|[^{]*\{[pP]r?\(")
_UNSEEN = re.compile(r"\\[,;:! ]|~|\\(?:(?:script|footnote)size|small|tiny)\b")
_REASON = re.compile(r"[(\[]?(?:by|using) |[(\[].*\b(?:rule|theorem|definition|law)\b", re.I)
_PROVISO = re.compile(r"\b(?:if|when|for|where|assum|indep|i\.?i\.?d|markov|disjoint)", re.I)
_OPENS = re.compile(r"\s*(?:[(\[_]|\\left|\\[bB]ig)")
_ENDS_OPERAND = {"symbol", "number", "word", "name", "kind", ")", "]", "}", "\\}", "|", "'", "!"}
_ENDS_OPERAND |= {"…", "∞", "∅", "%", "⊤", "*", "‖", "end"}
_CONTINUES = {*"=≠<>≤≥≈∈∝~≔≡⊥∣⇒⇔+*·×/,;.)]}", "quad", "stop"}


def family_named(word: str) -> str | None:
    """The family that an author means by a name such as Bin."""
    key = "".join(word.split()).replace("_", "").replace("-", "").lower()
    for family in FAMILIES.values():
        if any(key == name.lower() for name in (family.name, *family.aliases)):
            return family.name
    return None


def command_of(sign: str) -> str:
    """A sign in LaTeX."""
    if sign.isascii():
        return {"%": "\\%", "~": "\\sim"}.get(sign, sign)
    spellings = [spelling for spelling, token in _SIGNS.items() if token[1] == sign]
    standard = {"≔": ":=", "⟦": "[\\![", "⟧": "]\\!]"}
    return standard.get(sign) or next(s for s in spellings if s[0] == "\\")


def tokenize(text: str) -> list[Token]:
    """The tokens of a formula, ending with one of the kind "stop"."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a formula may have {MAX_LENGTH} characters, and this has {len(text)}")
    source = text if text.isascii() else text.translate(_FULL_WIDTH)
    tokens: list[Token] = []
    position, spaced, inside = 0, False, [False]  # whether each open bracket is a probability's
    while match := _PATTERN.match(source, position):
        at, position, group, found = position, match.end(), match.lastgroup, match.group()
        if group in ("space", "integrals", "comment") or found == "~" and _is_tie(source, position):
            spaced = found not in ("\\left", "\\right", "{}")
            continue
        if group != "series" and (known := _KNOWN.get(found)):
            if found == "(":
                inside.append(bool(tokens) and tokens[-1].text in ("p", "P", "Pr"))
            elif found == ")" and inside[1:]:
                inside.pop()
            tokens.append(Token(*known, at, spaced))
        elif group == "letters" and inside[-1] and _is_plain_word(match, tokens[-1]):
            tokens.append(Token("word", found, at, spaced))
        elif group == "letters" and not _is_plain_name(found, source, position):
            tokens += [Token("symbol", c, at + k, spaced and not k) for k, c in enumerate(found)]
        elif group == "sign" and not found.isascii():
            position = _unicode(source, at, spaced, tokens)
        else:
            tokens += [Token(*pair, at, spaced) for pair in _spelled(match, text)]
        spaced = False
    return _without_layout([*tokens, Token("stop", "", len(text), False)])


def _is_tie(source: str, end: int) -> bool:
    """In LaTeX ~ is a space, though authors of plain text put it before a law."""
    name = _LAW.match(source, end)
    return "\\" in source and not (name and family_named(name[1]))


def _is_plain_word(match: re.Match[str], before: Token) -> bool:
    """Whether letters in a probability are a word typed without \\text, as in P(rain | wet)."""
    word = match.group()
    whole = before.kind in "(,|∣=¬∩∪" and _ENDS_WORD.match(match.string, match.end())
    return (
        bool(whole) and (len(word) > 2 or word == "no") and not word.isupper() and word not in GREEK
    )


def _is_plain_name(word: str, source: str, end: int) -> bool:
    """Whether a run of letters is one name, as in plain text: log, Var, Beta(…), theta."""
    if word in _WORDS or word in ("arg", "and", "for"):
        return True
    if word in GREEK:
        return "\\" not in source and word not in ("xi", "nu")
    if len(word) < 3 or not _APPLIED.match(source, end):
        return False
    named = word[0].isupper() or len(word) > 3 and not {*"aeiou"}.isdisjoint(word[1:])
    return named and word[-1] not in "Pp" or bool(family_named(word))


def _spelled(match: re.Match[str], text: str) -> list[tuple[str, str]]:
    found = match.group()
    match match.lastgroup:
        case "number":
            if len(found) > MAX_DIGITS:
                raise LimitError(f"a number may have {MAX_DIGITS} digits")
            return [("number", found.replace("{,}", ""))]
        case "letters":
            return [("symbol", found)] if found in GREEK else _upright(found)
        case "upright":
            # \text{H} is a state, and \text{E}[X], \text{d}x and x^\text{T} are not.
            letter, start = match["upright"], match.start()
            if letter == "T" and text[max(start - 2, 0) : start].rstrip("{").endswith("^"):
                return [_SIGNS["⊤"]]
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
                    [t[:2] for t in tokenize(s)[:-1]] if k % 2 else _upright(s) for k, s in runs
                ]
            except ReadError:
                return _upright(letter)
            return [pair for run in read for pair in run]
        case "board" | "board2":
            letter = match["board"] or match["board2"]
            known = _NAMES.get(_BLACKBOARD.get(letter, letter)) or _KNOWN.get(letter)
            return [known or ("word", letter)]
        case "environment":
            return [(match["edge"], match["environment"])]
        case "unseen" | "choices":
            return [(match.lastgroup, "")]
        case "dependent":
            return [_SIGNS["\\not"], _SIGNS["⊥"]]
        case "against":
            return [_SIGNS["‖"]]
        case "series":
            return [_SIGNS["∑" if found == "Σ" else "∏"]]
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
    if (phrase := word.strip(", ")) in _PHRASES:
        return [(sign, sign) for sign in _PHRASES[phrase]]
    if (kind := word.removeprefix("is ")) in ("discrete", "continuous"):
        return [("kind", kind)]
    if joined in _WORDS:
        return [_WORDS[joined]]
    if word == "arg":
        return [("arg", word)]
    if word == "B":
        return [("name", "B")]
    if known := _KNOWN.get(word):
        return [known]
    return [("word", unescaped(word))] if word else []


def _unicode(source: str, at: int, spaced: bool, tokens: list[Token]) -> int:
    """Add the tokens for scripts, accents, styled letters or words. Returns where they end."""
    if run := _SCRIPTS.match(source, at):
        sign = "^" if "SUPER" in unicodedata.name(source[at]) else "_"
        inner = tokenize(f"{sign}{{{unicodedata.normalize('NFKC', run.group())}}}")
        tokens += [token._replace(at=at) for token in inner[:-1]]
        return run.end()
    letter, *marks = unicodedata.normalize("NFKD", source[at])
    if letter in _COMBINING and tokens and tokens[-1].kind == "symbol":
        tokens[-1] = tokens[-1]._replace(text=tokens[-1].text + _COMBINING[letter])
    elif letter in _KNOWN and all(mark in _COMBINING for mark in marks):
        kind, name = _KNOWN[letter]
        tokens.append(Token(kind, name + "".join(_COMBINING[mark] for mark in marks), at, spaced))
    elif word := re.compile(r"[^\W\x00-\x7f]+").match(source, at):
        tokens.append(Token("word", word.group(), at, spaced))
        return word.end()
    else:
        raise ReadError(f"{source[at]} cannot be read", source, at)
    return at + 1


def _without_layout(tokens: list[Token]) -> list[Token]:
    """Drop alignment and final punctuation. A wide space or a new row may part two clauses."""
    kept: list[Token] = []
    unseen: list[int] = []  # where each \left. stood
    depth = matrices = 0
    stacked = any(token.kind == "\\substack" for token in tokens)
    for token, following in zip(tokens, tokens[1:], strict=False):
        kind = token.kind
        if kind in ("(", "[", "\\{", ")", "]", "\\}"):
            depth += 1 if kind in ("(", "[", "\\{") else -1
        elif kind in ("begin", "end"):
            matrices += 1 if kind == "begin" else -1
        elif kind == "unseen":
            unseen.append(len(kept))
            continue
        elif kind == "|" and following.kind == "_" and unseen:
            kept.insert(unseen.pop(), token._replace(kind="{", text="{"))
            kept.append(token._replace(kind="}", text="}"))
        elif kind == "…" and kept and kept[-1].kind == "," and following.kind in ("symbol", "."):
            kept += [token, token._replace(kind=",", text=",")]  # x_1, … x_n
            continue
        elif (
            kind == "&"
            and not matrices
            or kind == "."
            and kept
            and kept[-1].kind == ","
            or kind == "word"
            and not depth
            and _is_reason(token.text, kept, following)
        ):
            continue
        elif kind == "and":
            token = token._replace(kind="∩" if depth or matrices else ";")
        elif kind == "quad" or kind == "\\\\" and not (matrices or stacked):
            if (
                depth
                or matrices
                or not kept
                or following.kind in _CONTINUES
                or following.kind in "&-"
            ):
                continue
            if kept[-1].kind == ",":
                kept.pop()
            elif kept[-1].kind not in _ENDS_OPERAND:
                continue
            token = token._replace(kind=";")
        elif kind in ("optimum", "=", "≔") and kept and kept[-1].kind in ("arg", ":"):
            joined = ("optimum", "arg" + token.text) if kind == "optimum" else ("≔", "≔")
            if (kind == "optimum") == (kept[-1].kind == "arg"):
                token = Token(*joined, *kept.pop()[2:])
        elif kind == "}" and kept and kept[-1].kind in ",.":
            kept.pop()
        elif kind == "}" and _is_braced_sign(kept):
            del kept[-2]
            continue
        kept.append(token)
    while kept and kept[-1].kind in ",.;":
        kept.pop()
    return [*kept, tokens[-1]]


def _is_reason(words: str, kept: list[Token], following: Token) -> bool:
    """Whether these words only give the reason for a step, and stand before or after it."""
    last = bool(kept) and kept[-1].kind in _ENDS_OPERAND | {",", ";"} and following.kind == "stop"
    first = not kept and words.startswith("(")
    return (first or last) and bool(_REASON.match(words)) and not _PROVISO.search(words)


def _is_braced_sign(kept: list[Token]) -> bool:
    """Whether the tokens end in the {⊥ of \\mathrel{\\perp}, which is no script."""
    *before, opening, sign = ["", "", *[token.kind for token in kept[-3:]]]
    return opening == "{" and sign in "⊥‖|∣~=→" and before[-1:] not in (["_"], ["^"])
