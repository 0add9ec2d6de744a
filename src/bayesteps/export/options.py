"""The author's choices of layout and notation, which every format follows."""

from dataclasses import dataclass, field, fields
from functools import cached_property

from bayesteps.errors import ExportError
from bayesteps.export.conventions import CONVENTIONS
from bayesteps.export.languages import LANGUAGES
from bayesteps.terms import Call, Density, Group, Law, Takes, Term
from bayesteps.terms.printing import LATEX, TEXT, Notation, latex, text


def _one_of(default: str, *others: str) -> str:
    return field(default=default, metadata={"values": (default, *others)})


@dataclass(frozen=True)
class Options:
    language: str = _one_of(*LANGUAGES)
    reasons: str = _one_of("beside", "between", "hidden")
    detail: str = _one_of("normal", "brief", "full")
    highlight: str = _one_of("nothing", "changes")
    braces: str = _one_of("none", "bayes")
    figures: str = _one_of("shown", "hidden")
    probability: str = _one_of("as-written", "p", "P", "Pr")
    logarithm: str = _one_of("as-written", "log", "ln")
    joint: str = _one_of("as-written", "comma", "cap")
    differential: str = _one_of("italic", "upright")
    bar: str = _one_of("spaced", "tight")
    vectors: str = _one_of("as-written", "bold")
    normal: str = _one_of("variance", "sd", "precision")
    gamma: str = _one_of("rate", "scale")
    exponential: str = _one_of("rate", "scale")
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


CHOICES = {one.name: one.metadata["values"] for one in fields(Options) if one.metadata}
