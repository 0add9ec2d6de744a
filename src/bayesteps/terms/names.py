"""How a symbol is named, following SymPy: `theta`, `mu_0`, `xbar`, `x'`, `theta^*`, `rain`.

A name that does not fit the pattern is a word, and is printed as text whatever it holds. Double
quotes force that reading: `"what"` is a word, where `what` is w with a hat.
"""

import re
from functools import lru_cache
from typing import NamedTuple

GREEK = dict(
    zip(
        """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu
        xi pi rho varrho sigma tau upsilon phi varphi chi psi omega ell
        Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega""".split(),  # noqa: SIM905
        "αβγδϵεζηθϑικλμνξπρϱστυϕφχψωℓΓΔΘΛΞΠΣΥΦΨΩ",
        strict=True,
    )
)
ACCENTS = ("bold", "cal", "bar", "hat", "tilde", "vec", "dot", "check")

_LETTER = "|".join([*sorted(GREEK, key=len, reverse=True), "[A-Za-z]"])
_SCRIPT = r"(?:-?[^\W_](?:[^\W_]|[,+|=→-])*|[+-])"
VERSIONS = ("*", "old", "new", "o", "0")  # θ^old is a value of θ
_ACCENT = re.compile("|".join(ACCENTS))
_NAME = re.compile(
    rf"({_LETTER})((?:{'|'.join(ACCENTS)})*)(?:_({_SCRIPT}))?(?:\^(\*|\(?{_SCRIPT}\)?))?('*)"
)


class Spelling(NamedTuple):
    letter: str
    accents: tuple[str, ...]  # innermost first
    subscript: str
    superscript: str
    primes: str


@lru_cache(maxsize=4096)
def spelling(name: str) -> Spelling | None:
    """The parts of a name, or None for a word."""
    if not (parts := _NAME.fullmatch(name)):
        return None
    letter, accents, subscript, superscript, primes = parts.groups("")
    found = tuple(_ACCENT.findall(accents))
    return Spelling(letter, found, subscript, superscript, primes)


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """The variable of which x' and θ^* are values."""
    plain, raised, mark = (name := name.rstrip("'")).rpartition("^")
    return plain if raised and mark in VERSIONS else name


def is_value_name(value: str, variable: str) -> bool:
    """Whether a reader takes the symbol for a value of the variable: x, x' or x_i of x or X."""
    names = (variable, variable[:1].lower() + variable[1:])
    return value in names or stem(value) in names or stem(value).partition("_")[0] in names
