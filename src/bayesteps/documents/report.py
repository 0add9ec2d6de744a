"""The findings on some pages, as text, JSON, GitHub annotations and HTML."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from bayesteps.documents.findings import Finding, Status


@dataclass(frozen=True, repr=False)
class Report:
    """`notices` tell of what could not be followed, such as a circular input."""

    findings: tuple[Finding, ...]
    notices: tuple[str, ...] = ()
    files: int = 0
    strict: bool = False

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(finding.status for finding in self.findings)
        return {status.value: counted[status] for status in Status}

    @property
    def failures(self) -> tuple[Finding, ...]:
        """The findings that fail the run."""
        return tuple(finding for finding in self.findings if finding.fails(self.strict))

    def summary(self) -> str:
        counts, total = self.counts, len(self.findings)
        each = ", ".join(f"{count} {status}" for status, count in counts.items())
        words = f"{_counted(total, 'relation')} in {_counted(self.files, 'file')}: {each}."
        if known := sum(finding.baselined for finding in self.findings):
            words += f" {known} in the baseline."
        if not total:
            return f"{words} No displayed relation was found, so nothing was checked."
        claims = total - counts["assumed"]
        if counts["unchecked"]:
            words += (
                f" {claims - counts['unchecked']} of {_counted(claims, 'claim')} could be checked."
            )
        return words

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        return {"findings": findings, "counts": self.counts, "notices": list(self.notices)}

    def _shown(self, everything: bool) -> Iterator[Finding]:
        return (f for f in self.findings if everything or f.fails(strict=True))

    def plain(
        self, everything: bool = False, style: Callable[[str, str], str] = lambda words, _: words
    ) -> str:
        """As a compiler prints it. Only what needs the author's eye, unless `everything`.

        `style` may colour some words, given their role: "heading", or a status.
        """
        parts = list(self.notices)
        for finding in self._shown(everything):
            typed = "\n".join(line.strip() for line in finding.latex.splitlines())
            place, status = style(finding.place, "heading"), style(finding.status, finding.status)
            parts += [
                f"{place}: {status}: {finding.message}",
                indent(typed, "    "),
            ]
            if finding.correction:
                parts += ["  corrected:", indent(finding.correction, "    ")]
        return "\n".join([*parts, self.summary()])

    def github(self) -> str:
        lines = [f"::warning::{_escaped(notice)}" for notice in self.notices]
        for finding in self._shown(everything=False):
            level = "error" if finding.fails(self.strict) else "warning"
            file = _escaped(finding.path).replace(":", "%3A").replace(",", "%2C")
            line = "" if finding.cell else f",line={finding.line}"
            words = f"cell {finding.cell}, line {finding.line}: " if finding.cell else ""
            words += f"{finding.message}\n{finding.latex}"
            words += f"\ncorrected: {finding.correction}" if finding.correction else ""
            lines.append(f"::{level} file={file}{line},title={finding.status}::{_escaped(words)}")
        return "\n".join([*lines, self.summary()])

    def html(self, language: str = "en") -> str:
        """A page that shows each formula with its status, and unfolds its evidence."""
        from bayesteps.export.formats import html  # jinja2 is slow to import

        return html.report(self, language)

    def __repr__(self) -> str:
        return self.plain()


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
