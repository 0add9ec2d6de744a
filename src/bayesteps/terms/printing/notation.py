"""The signs of each format, and how it spells names. Nothing here knows about precedence."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from bayesteps.terms.names import GREEK, Spelling, spelling, stem

# name: (LaTeX, text). Each %s takes one printed part.
_SIGNS = {
    "=": ("=", "="),
    "≠": (r"\neq", "≠"),
    "<": ("<", "<"),
    "≤": (r"\le", "≤"),
    ">": (">", ">"),
    "≥": (r"\ge", "≥"),
    "≈": (r"\approx", "≈"),
    "∈": (r"\in", "∈"),
    "∉": (r"\notin", "∉"),
    "≻": (r"\succ", "≻"),
    "∝": (r"\propto", "∝"),
    "⟹": (r"\implies", "⟹"),
    "⊥": (r"\perp", "⊥"),
    "dependent": (r"\not\perp", "⊥\u0338"),
    "~": (r"\sim", "~"),
    ":=": (":=", ":="),
    "bar": (r" \mid ", " | "),
    "against": (r" \,\|\, ", " ‖ "),
    "cap": (r" \cap ", " ∩ "),
    "cup": (r" \cup ", " ∪ "),
    "cdot": (r" \cdot ", " · "),
    "times": (r" \times ", " × "),
    "thin": (r" \, ", " "),
    "and": (r" \text{ and } ", " and "),
    "where": (r", \quad ", ",  "),
    "for all": (r", \quad \forall ", ",  for all "),
    "dots": (r"\dots", "…"),
    "cdots": (r"\cdots", "⋯"),
    "neg": (r"\neg %s", "¬%s"),
    "complement": (r"\bar{%s}", "¬%s"),
    "long complement": (r"\overline{%s}", "¬(%s)"),
    "pi": (r"\pi", "π"),
    "e": ("e", "e"),
    "infinity": (r"\infty", "∞"),
    "fraction": (r"\frac{%s}{%s}", ""),
    "root": (r"\sqrt{%s}", "√%s"),
    "sum": (r"\sum", "∑"),
    "product": (r"\prod", "∏"),
    "integral": (r"\int", "∫"),
    "differential": ("d%s", "d%s"),
    "partial": (r"\frac{\partial}{\partial %s}", "∂/∂%s"),
    "partial of": (r"\frac{\partial %s}{\partial %s}", "∂%s/∂%s"),
    "derivative": (r"\frac{d}{d%s}", "d/d%s"),
    "evaluated": (r"\left. %s \right|", "[%s]"),
    "argmax": (r"\underset{%s}{\mathrm{arg\,max}} \,", "argmax_%s"),
    "argmin": (r"\underset{%s}{\mathrm{arg\,min}} \,", "argmin_%s"),
    **{name: ("\\" + name, name) for name in ("max", "min", "log", "ln", "exp", "det", "Pr")},
    **{name: ("\\" + name, name) for name in ("sin", "cos", "tan", "arctan", "tanh")},
    "gamma": (r"\Gamma", "Γ"),
    "digamma": (r"\psi", "ψ"),
    "Phi": (r"\Phi", "Φ"),
    "beta": (r"\mathrm{B}", "B"),
    "trace": (r"\mathrm{tr}", "tr"),
    "binomial": (r"\binom{%s}{%s}", "C(%s, %s)"),
    "indicator": (r"\mathbb{I}", "𝟙"),
    "transpose": (r"\top", "ᵀ"),
    "expectation": (r"\mathbb{E}", "E"),
    "Normal": (r"\mathcal{N}", "N"),
    "reals": (r"\mathbb{R}", "ℝ"),
    "integers": (r"\mathbb{Z}", "ℤ"),
    "naturals": (r"\mathbb{N}", "ℕ"),
    "matrix": (r"\begin{pmatrix} %s \end{pmatrix}", "[%s]"),
    "next row": (r" \\ ", "; "),
    "next column": (" & ", ", "),
    "box": (r"\,\boxed{%s}%s\,", "⟦%s⟧%s"),
    "underbrace": (r"\underbrace{%s}_{\,%s\,}", "[%s]_%s"),
    "overbrace": (r"\overbrace{%s}^{\,%s\,}", "[%s]_%s"),
    "identity": ("I", "I"),
    "upright": (r"\mathrm{%s}", "%s"),
    "accent bold": (r"\boldsymbol{%s}", "%s"),
    "accent cal": (r"\mathcal{%s}", "%s"),
    "accent bar": (r"\bar{%s}", "%s\u0304"),
    "accent hat": (r"\hat{%s}", "%s\u0302"),
    "accent tilde": (r"\tilde{%s}", "%s\u0303"),
    "accent vec": (r"\vec{%s}", "%s\u20d7"),
    "accent dot": (r"\dot{%s}", "%s\u0307"),
    "accent check": (r"\check{%s}", "%s\u030c"),
}
_FENCES = {
    "{}": (r"\{", r"\}"),
    "||": (r"\lvert ", r" \rvert"),
    "‖‖": (r"\lVert ", r" \rVert"),
}
_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|left|begin|underset)(?![a-z])")
_ESCAPE = re.compile(r"\\text[a-z]+\{\}|\\.")
_RAISABLE = re.compile(r"-?[0-9]+|[*ᵀ]")
_PLAIN = re.compile(r"[^\W_⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ]+")  # a raised digit would seem to be outside the script
_BRACKETED = re.compile(r"\(\w+\)")
_PIECE = re.compile(r"[^\W_]+|.")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_NAMED = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}
_ESCAPES = {
    **{special: "\\" + special for special in "#$%&_{}"},
    **{special: rf"\text{name}{{}}" for special, name in _NAMED.items()},
}
_UNESCAPES = {escape: special for special, escape in _ESCAPES.items()}


def printable(words: str) -> str:
    """One line, without the control characters that terminals obey and XML forbids."""
    if words.isprintable():
        return words
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in words)


def escaped(words: str) -> str:
    """Text that LaTeX sets as it stands."""
    return "".join(_ESCAPES.get(character, character) for character in printable(words))


def unescaped(source: str) -> str:
    return _ESCAPE.sub(lambda found: _UNESCAPES.get(found[0], found[0]), source)


@dataclass(frozen=True)
class Notation:
    signs: Mapping[str, str]
    is_latex: bool
    bold: frozenset[tuple[str, bool]] = frozenset()  # names, and whether with an index

    def __getitem__(self, name: str) -> str:
        return self.signs[name]

    def word(self, words: str) -> str:
        return rf"\text{{{escaped(words)}}}" if self.is_latex else printable(words)

    def operator(self, name: str) -> str:
        """The name of a function or a law, such as Var or Beta."""
        return self["upright"] % name if name.isascii() and name.isalnum() else self.word(name)

    def is_tall(self, source: str) -> bool:
        return self.is_latex and bool(_TALL.search(source))

    def fenced(self, source: str, pair: str = "()") -> str:
        left, right = _FENCES.get(pair, pair) if self.is_latex else pair
        return (
            rf"\left{left}{source}\right{right.strip()}"
            if self.is_tall(source)
            else (f"{left}{source}{right}")
        )

    def grouped(self, script: str) -> str:
        bare = len(script) == 1 or (not self.is_latex and _PLAIN.fullmatch(script))
        return script if bare else f"{{{script}}}"

    def lowered(self, script: str) -> str:
        return "_" + self.grouped(script)

    def raised(self, script: str) -> str:
        if self.is_latex:
            return "^" + self.grouped(script)
        if _RAISABLE.fullmatch(script):
            return script.translate(_RAISED)
        return "^" + (script if _BRACKETED.fullmatch(script) else self.grouped(script))

    def name(self, name: str, index: str = "") -> str:
        """A symbol, or the member of it with that printed index."""
        below = self.lowered(index) if index else ""
        if not self.bold and len(name) == 1 and name.isascii() and name.isalpha():
            return name + below
        if not (parts := spelling(name)):
            quoted = len(name) > 2 and name[0] == name[-1] == '"'
            return self.word(name[1:-1] if quoted else name) + below
        if (stem(name), bool(index)) in self.bold and "bold" not in parts.accents:
            parts = parts._replace(accents=("bold", *parts.accents))
        source = self._letter(parts)
        if parts.subscript:
            source += self.lowered(self._script(parts.subscript))
            source = f"{{{source}}}" if index else source
        above = self.raised(self._script(parts.superscript)) if parts.superscript else ""
        if above and parts.primes:
            return f"{{{source}{below}{above}}}{parts.primes}"
        return source + below + above + parts.primes

    def _letter(self, parts: Spelling) -> str:
        source = parts.letter
        if source in GREEK:
            source = "\\" + source if self.is_latex else GREEK[source]
        for accent in parts.accents:
            if self.is_latex:
                upright = accent == "bold" and len(source) == 1
                source = (r"\mathbf{%s}" if upright else self["accent " + accent]) % source
            else:
                source = self["accent " + accent] % (_in_font(source[0], accent) + source[1:])
        return source

    def _script(self, script: str) -> str:
        pieces = map(self._script_piece, _PIECE.findall(script))
        return "".join(pieces).strip()

    def _script_piece(self, piece: str) -> str:
        if parts := spelling(piece):
            return self._letter(parts)
        if not self.is_latex:
            return piece
        if piece in "|→":
            return self["bar"] if piece == "|" else r" \to "
        # Two small letters are two indices, as in a_ij. Anything longer is a label, such as MAP.
        plain = re.fullmatch(r"[0-9]*[a-z]{0,2}[0-9]*|[-+,*()=]", piece)
        return piece if plain else self.operator(piece)


def _in_font(letter: str, accent: str) -> str:
    """Unicode's bold or script form of a letter, where it has one."""
    if not (font := {"bold": "BOLD", "cal": "SCRIPT"}.get(accent)):
        return letter
    plain = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter))
    for name in (f"MATHEMATICAL {font} {plain}", f"{font} {plain}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter


LATEX = Notation({name: signs[0] for name, signs in _SIGNS.items()}, is_latex=True)
TEXT = Notation({name: signs[1] for name, signs in _SIGNS.items()}, is_latex=False)
