"""The author's choices of layout and notation, which every format follows."""

from dataclasses import dataclass
from functools import cached_property

from bayesteps.errors import ExportError
from bayesteps.export.conventions import CONVENTIONS
from bayesteps.export.languages import LANGUAGES
from bayesteps.terms import Call, Density, Group, Law, Takes, Term
from bayesteps.terms.printing import LATEX, TEXT, Notation, latex, text

CHOICES = {  # the first of each is the default
    "language": tuple(LANGUAGES),
    "reasons": ("beside", "between", "hidden"),
    "detail": ("normal", "brief", "full"),
    "highlight": ("nothing", "changes"),
    "braces": ("none", "bayes"),
    "figures": ("shown", "hidden"),
    "probability": ("as-written", "p", "P", "Pr"),
    "logarithm": ("as-written", "log", "ln"),
    "joint": ("as-written", "comma", "cap"),
    "differential": ("italic", "upright"),
    "bar": ("spaced", "tight"),
    "vectors": ("as-written", "bold"),
    "normal": ("variance", "sd", "precision"),
    "gamma": ("rate", "scale"),
    "exponential": ("rate", "scale"),
}


@dataclass(frozen=True)
class Options:
    language: str = "en"
    reasons: str = "beside"
    detail: str = "normal"
    highlight: str = "nothing"
    braces: str = "none"
    figures: str = "shown"
    probability: str = "as-written"
    logarithm: str = "as-written"
    joint: str = "as-written"
    differential: str = "italic"
    bar: str = "spaced"
    vectors: str = "as-written"
    normal: str = "variance"
    gamma: str = "rate"
    exponential: str = "rate"
    bold: frozenset[tuple[str, bool]] = frozenset()  # the vectors, found in the document

    @classmethod
    def of(cls, **chosen: str) -> "Options":
        for name, value in chosen.items():
            if name not in CHOICES:
                raise ExportError(f"there is no option {name!r}; there are {', '.join(CHOICES)}")
            if value not in CHOICES[name]:
                raise ExportError(f"{name} is one of {', '.join(CHOICES[name])}, not {value!r}")
        return cls(**chosen)  # pyright: ignore[reportArgumentType]

    def convention(self, family: str) -> str:
        return {"Normal": self.normal, "Gamma": self.gamma, "Exponential": self.exponential}.get(
            family, ""
        )

    @cached_property
    def _notation(self) -> Notation:
        signs = dict(LATEX.signs)
        if self.differential == "upright":
            signs["differential"] = r"\mathrm{d}%s"
            signs["derivative"] = r"\frac{\mathrm{d}}{\mathrm{d}%s}"
        if self.bar == "tight":
            signs["bar"] = r"\vert "
        if self.bold:
            signs["identity"] = r"\mathbf{I}"
        return Notation(signs, True, self.bold)

    def latex(self, term: Term) -> str:
        return latex(self._restyled(term), self._notation)

    def text(self, term: Term) -> str:
        return text(self._restyled(term), Notation(TEXT.signs, False, self.bold))

    def _restyled(self, term: Term) -> Term:
        if (
            self.probability == self.logarithm == self.joint == "as-written"
            and Law not in term.kinds
        ):
            return term
        term = term.map(self._restyled)
        if isinstance(term, Law) and (
            found := CONVENTIONS.get((term.head, self.convention(term.head)))
        ):
            return term.with_args(*term.args[:-1], found[0](term.args[-1]))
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
