"""The colours and the labels that all figures share."""

import re

from bayesteps.terms import Term
from bayesteps.terms.printing import latex, text

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"
COLOURS = BLUE, ORANGE, "#009e73"  # apart for colour-blind readers


def label(term: Term) -> str:
    """A term in matplotlib's own mathematics. One with words in it is set as plain text."""
    source = latex(term)
    if re.search(r"\\(text|begin|[lr][vV]ert)", source):
        return text(term).replace("$", r"\$")
    return "$" + re.sub(r"\\([lg]e)\b", r"\\\1q", source) + "$"
