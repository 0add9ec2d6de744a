"""The many spellings of each sign, function and family."""

import re
from functools import lru_cache

from bayesteps.families import FAMILIES
from bayesteps.terms.names import GREEK


def _table(kind: str, rows: str) -> dict[str, tuple[str, str]]:
    """Each row is a token's text, and then its other spellings."""
    found = [row.split() for row in re.split(r"\n| {3}", rows) if row.strip()]
    return {spelling: (kind or row[0], row[0]) for row in found for spelling in row}


SIGNS = _table(
    "",
    r"""
    ( \lparen   ) \rparen   [ \lbrack 【   ] \rbrack 】   {   }   \{ \lbrace   \} \rbrace
    ⟨ \langle   ⟩ \rangle   _ \_   ^   ' ′ ’ \prime   !   , 、   ;   : \colon   . 。   &
    \\ \cr \newline
    +   - − –   / ÷ \div   * ∗ \ast \star ⋆   · ⋅ ∙ \cdot \bullet   × \times   % \%
    =  == \eqqcolon   ≠ != \ne \neq   < \lt   > \gt   ≤ <= ⩽ ≦ \le \leq \leqslant \leqq
    ≥ >= ⩾ ≧ \ge \geq \geqslant \geqq   ≈ \approx \simeq   ∈ \in   ∉ \notin   ≻ \succ   ≡ \equiv
    ∝ \propto \varpropto   ~ ∼ \sim \thicksim   ≔ := ≜ \coloneqq \coloneq \triangleq \defeq \doteq
    ⊂ ⊆ \subset \subseteq   ⊃ ⊇ \supset \supseteq
    ⊥ ⟂ ⫫ ⊥⊥ _|_ \perp \bot \indep \independent \ci \Perp \upmodels   \not \centernot
    → -> \to \rightarrow \longrightarrow   ← \leftarrow \gets \longleftarrow   ⌊ \lfloor   ⌋ \rfloor
    ⌈ \lceil   ⌉ \rceil   ⟦ \llbracket   ⟧ \rrbracket   \substack   \xrightarrow
    | \vert \lvert \rvert   ∣ \mid \given   ‖ || ∥ \| \Vert \lVert \rVert \parallel
    ∩ ∧ \cap \wedge \land \&   ∪ ∨ \cup \vee \lor   ¬ \neg \lnot   ∖ \setminus \backslash
    ⇒ ⟹ => \Rightarrow \implies \Longrightarrow   ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow
    ∀ \forall   … ⋯ ... \dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \dotsi \hdots   ∞ \infty
    ∅ \emptyset \varnothing   ⊤ \top \intercal   ∂ \partial   ∇ \nabla   √ \sqrt
    ∑ \sum   ∏ \prod   ∫ \int   ∬ \iint   ∭ \iiint   ⋃ \bigcup   ⋂ \bigcap
    \frac \dfrac \tfrac \cfrac \nicefrac \sfrac   \binom \dbinom \tbinom   \over   \choose
    \underset
    \overset \stackrel   \underbrace \overbrace   quad \quad \qquad
    """,
)
del SIGNS["quad"]
# Signs with a place in the grammar, and no meaning in the engine.
SIGNS |= _table(
    "comparison",
    r"""≪ \ll   ≫ \gg   ≅ \cong   ≍ \asymp   ≲ \lesssim   ≳ \gtrsim   ⪰ \succeq   ⪯ \preceq
    ≺ \prec   ↦ \mapsto   ↔ \leftrightarrow \longleftrightarrow   ∋ \ni   ⊊ \subsetneq   ⊨ \models
    ⇏ \nRightarrow   ⇐ \Leftarrow \Longleftarrow \impliedby   ↑ \uparrow   ↓ \downarrow""",
)
SIGNS |= _table(
    "operation",
    r"""± \pm   ∓ \mp   ∘ \circ   ⊗ \otimes   ⊙ \odot   ⊕ \oplus   \bmod \mod   \# #   ∃ \exists
    ⊔ \sqcup   △ \triangle   † \dagger   ⋮ \vdots   ⋱ \ddots   □ \square \Box \blacksquare   ?""",
)
_LIMITS = _table("limit", "lim   limsup   liminf   plim")
_FUNCTIONS = _table(
    "function",
    """log   ln   exp   sqrt   sin   cos   tan   arctan   tanh   det   trace tr Tr   diag   erf
    logit   digamma   abs   sigmoid expit   sinh   cosh   arcsin   arccos   cot   sec   lg
    csc   sgn sign""",
)
NAMES = _table(
    "name",
    """Pr Prob ℙ   E 𝔼   Var var 𝕍   Cov cov   KL KLD   reals ℝ   integers ℤ   naturals ℕ
    indicator 𝟙 𝕀   Corr corr Cor cor   SD sd Std std""",
)
_OPTIMA = _table("optimum", "max sup   min inf   argmax   argmin")
BLACKBOARD = {"P": "ℙ", "E": "𝔼", "V": "𝕍", "R": "ℝ", "Z": "ℤ", "N": "ℕ", "1": "𝟙", "I": "𝕀"}
_ACCENTS = _table(
    "accent",
    r"""bar \bar \overline   hat \hat \widehat   tilde \tilde \widetilde   dot \dot   dotdot \ddot
    vec \vec \overrightarrow   check \check \widecheck
     bold \mathbf \boldsymbol \bm \pmb \bf \mathbfit \bold \symbf
    cal \mathcal \mathscr \cal \mathfrak""",
)
COMBINING = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde"}
WORDS = _FUNCTIONS | NAMES | _OPTIMA | _LIMITS
KNOWN = {
    **SIGNS,
    **{spelling: token for spelling, token in _ACCENTS.items() if spelling[0] == "\\"},
    **{"\\" + word: token for word, token in WORDS.items() if word != "sqrt"},
    **{word: token for word, token in NAMES.items() if not word.isascii()},
    **{key: ("symbol", name) for name, sign in GREEK.items() for key in ("\\" + name, sign)},
    **{letter: ("symbol", letter) for letter in map(chr, [*range(65, 91), *range(97, 123)])},
    **{"\\var" + name: ("symbol", name) for name in GREEK if name.istitle()},
    "\\norm": ("function", "norm"),
    "\\varkappa": ("symbol", "kappa"),
    "\\R": NAMES["ℝ"],
    "\\P": NAMES["ℙ"],
    "\\complement": ("symbol", "c"),
}
PHRASES = {
    **dict.fromkeys(["for", "where", "if", "with", "when", "whenever", "provided"], ("quad",)),
    **dict.fromkeys(["for all", "for each", "for every", "for any"], ("quad", "∀")),
    **dict.fromkeys(["iid", "i.i.d.", "i.i.d", "independently"], ()),
    **{"given": ("∣",), "all": ("∀",)},
    **{"and": ("and",), "or": ("∪",), "not": ("¬",), "implies": ("⇒",), "then": ("⇒",)},
}


@lru_cache(maxsize=512)
def family_named(word: str) -> str | None:
    """The family that an author means by a name such as Bin."""
    key = "".join(word.split()).replace("_", "").replace("-", "").lower()
    for family in FAMILIES.values():
        if any(key == name.lower() for name in (family.name, *family.aliases)):
            return family.name
    return None


@lru_cache(maxsize=512)
def command_of(sign: str) -> str:
    """A sign in LaTeX."""
    if sign.isascii():
        return {"%": "\\%", "~": "\\sim"}.get(sign, sign)
    spellings = [spelling for spelling, token in SIGNS.items() if token[1] == sign]
    standard = {"≔": ":=", "⟦": "[\\![", "⟧": "]\\!]"}
    return standard.get(sign) or next(s for s in spellings if s[0] == "\\")
