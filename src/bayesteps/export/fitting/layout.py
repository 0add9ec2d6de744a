"""Fitting the lines of a display to a page: what goes on each row, and where the reasons go."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bayesteps.export.document import Table
from bayesteps.export.fitting.breaking import broken
from bayesteps.export.fitting.measure import columns, formula_width, prose_width
from bayesteps.export.lines import Line, relation_sign
from bayesteps.export.options import Options
from bayesteps.export.phrasing import HAN, Span, Spans, spans
from bayesteps.terms import Term
from bayesteps.terms.printing import LATEX, TEXT

_BREAK = re.compile(f"(?= )|(?<={HAN}|[、。，；：])(?={HAN})")


@dataclass(frozen=True)
class Row:
    """Rows align where `right` begins. A reason that is not beside has a row of its own."""

    left: str = ""
    right: str = ""
    reason: Spans = ()


@dataclass(frozen=True)
class Layout:
    rows: tuple[Row, ...]
    beside: bool
    room: float  # for a reason


@dataclass(frozen=True)
class Page:
    """A width to fill: in ems for LaTeX, and in columns for text."""

    width: float
    options: Options
    is_latex: bool = True
    # By identity, since equal terms may differ in style. Holding a term keeps its id unique.
    _shown: dict[int, tuple[Term, str]] = field(default_factory=dict, init=False, compare=False)

    @property
    def em(self) -> int:
        return 1 if self.is_latex else 2

    @property
    def measure(self) -> Callable[[str], float]:
        return formula_width if self.is_latex else columns

    def show(self, term: Term) -> str:
        if id(term) not in self._shown:
            printer = self.options.latex if self.is_latex else self.options.text
            self._shown[id(term)] = term, printer(term)
        return self._shown[id(term)][1]

    def span_width(self, span: Span) -> float:
        if isinstance(span, Term):
            return self.measure(self.show(span))
        return prose_width(str(span)) * self.em

    def printed(self, line: Line) -> Row:
        sign = relation_sign(line.step, LATEX if self.is_latex else TEXT) if line.step else ""
        return Row(
            "" if line.left is None else self.show(line.left),
            f"{sign} {self.show(line.right)}".lstrip(),
            spans(line.step.reason, self.options.language)
            if line.step and self.options.reasons != "hidden"
            else (),
        )

    def fit(self, lines: Sequence[Line], tag: str = "") -> Layout:
        """Reasons go beside if they can, if need be by giving the left side a row of its own."""
        rows = [self.printed(line) for line in lines]
        width = self.width - (self.span_width(tag) + 2.5 * self.em if tag else 0)
        left = max(self.measure(row.left) for row in rows)
        right = max(self.measure(row.right) for row in rows)
        wanted = max(sum(map(self.span_width, row.reason)) for row in rows)
        formulas = [span for row in rows for span in row.reason if isinstance(span, Term)]
        least = max([min(wanted, 10 if self.is_latex else 26), *map(self.span_width, formulas)])
        gap = 2 * self.em
        if wanted and self.options.reasons == "beside":
            for margin in (left, 0):
                if (room := width - margin - right - gap) >= least:
                    return Layout(self._rows(rows, margin < left, right, True), True, room)
        apart = left + right > width and left > width / 5
        room = width - (0 if apart else left) - gap
        return Layout(self._rows(rows, apart, room + gap, False), False, room)

    def _rows(self, rows: list[Row], apart: bool, width: float, beside: bool) -> tuple[Row, ...]:
        result: list[Row] = []
        for row in rows:
            if apart and row.left:
                result += [Row(right=part) for part in self._broken(row.left, width)]
            parts = self._broken(row.right, width)
            result.append(Row("" if apart else row.left, parts[0], row.reason if beside else ()))
            result += [Row(right=part) for part in parts[1:]]
            if row.reason and not beside:
                result.append(Row(reason=row.reason))
        return tuple(result)

    def _broken(self, source: str, width: float) -> list[str]:
        if self.measure(source) <= width:
            return [source]
        first, *rest = broken(source, width - 2 * self.em, self.is_latex)
        indent = r"\quad {} " if self.is_latex else "    "  # {} keeps a leading sign binary
        return [first, *(indent + part for part in rest)]

    def column_widths(self, table: Table, gap: float) -> list[float]:
        """If the table is too wide, its narrow columns stay so and the others share the rest."""
        widths = [
            max(sum(map(self.span_width, cell)) for cell in column)
            for column in zip(table.header, *table.rows, strict=True)
        ]
        room = self.width - gap * len(widths)
        if sum(widths) <= room:
            return widths
        narrow = [width for width in widths if width <= room / len(widths)]
        share = max((room - sum(narrow)) / (len(widths) - len(narrow)), 3 * self.em)
        return [min(width, share) for width in widths]

    def wrapped(self, content: Spans, width: float) -> list[Spans]:
        """Prose in rows, for the formats that do not wrap it themselves. A formula stays whole."""
        words: list[list[Span]] = [[]]
        for span in content:
            if type(span) is not str:
                words[-1].append(span)
                continue
            first, *rest = _BREAK.split(span)
            words[-1].append(first)
            words.extend([word] for word in rest)
        rows: list[list[Span]] = []
        used = width
        for word in words:
            size = sum(map(self.span_width, word))
            used += size
            if used > width or not rows:
                rows.append([])
                word[:1] = [span.lstrip() if type(span) is str else span for span in word[:1]]
                used = sum(map(self.span_width, word))
            for span in word:
                if rows[-1] and type(span) is type(rows[-1][-1]) is str:
                    rows[-1][-1] = f"{rows[-1][-1]}{span}"
                elif span != "":
                    rows[-1].append(span)
        return [tuple(row) for row in rows]
