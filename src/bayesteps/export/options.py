"""The author's choices of layout and notation, which every format follows."""

from dataclasses import dataclass
from functools import cached_property

from bayesteps.errors import ExportError
from bayesteps.terms import Call, Density, Group, Takes, Term
from bayesteps.terms.printing import LATEX, Notation, latex, text

CHOICES = {  # the first of each is the default
    "reasons": ("beside", "between", "hidden"),
    "detail": ("normal", "brief", "full"),
    "probability": ("as-written", "p", "P", "Pr"),
    "logarithm": ("as-written", "log", "ln"),
    "joint": ("as-written", "comma", "cap"),
    "differential": ("italic", "upright"),
    "bar": ("spaced", "tight"),
}


@dataclass(frozen=True)
class Options:
    reasons: str = "beside"
    detail: str = "normal"
    probability: str = "as-written"
    logarithm: str = "as-written"
    joint: str = "as-written"
    differential: str = "italic"
    bar: str = "spaced"

    @classmethod
    def of(cls, **chosen: str) -> "Options":
        for name, value in chosen.items():
            if name not in CHOICES:
                raise ExportError(f"there is no option {name!r}; there are {', '.join(CHOICES)}")
            if value not in CHOICES[name]:
                raise ExportError(f"{name} is one of {', '.join(CHOICES[name])}, not {value!r}")
        return cls(**chosen)

    @cached_property
    def _notation(self) -> Notation:
        signs = dict(LATEX.signs)
        if self.differential == "upright":
            signs["differential"] = r"\mathrm{d}%s"
            signs["derivative"] = r"\frac{\mathrm{d}}{\mathrm{d}%s}"
        if self.bar == "tight":
            signs["bar"] = r"\vert "
        return Notation(signs, is_latex=True)

    def latex(self, term: Term) -> str:
        return latex(self._restyled(term), self._notation)

    def text(self, term: Term) -> str:
        return text(self._restyled(term))

    def _restyled(self, term: Term) -> Term:
        if self.probability == self.logarithm == self.joint == "as-written":
            return term
        term = term.map(self._restyled)
        if isinstance(term, Call) and term.head == "log" and self.logarithm != "as-written":
            return term.with_style(self.logarithm)
        if isinstance(term, Density):
            term = term.map(self._joined) if self.joint != "as-written" else term
            if term.head == "p" and self.probability != "as-written":
                return term.with_style(self.probability)
        return term

    def _joined(self, side: Term) -> Term:
        """Only events intersect: p(x, y) keeps its comma."""
        events = not any(isinstance(item, Takes) and item.style != "equation" for item in side.args)
        return Group(*side.args, style="cap" if events and self.joint == "cap" else "")
