"""Everything that bayesteps raises on purpose."""

import re
from importlib import import_module
from typing import Any


class BayestepsError(Exception):
    """Bad input. The message names the place and the cause."""


class TermError(BayestepsError, TypeError):
    """A term that has no meaning, such as p(x | x)."""


class ReadError(BayestepsError):
    """A formula that cannot be read."""

    def __init__(self, cause: str, text: str, position: int) -> None:
        super().__init__(cause, text, position)
        self.cause, self.text, self.position = cause, text, position

    def __str__(self) -> str:
        # Of a long formula, only the part around the place, on one line for the caret to point at.
        start, end = max(self.position - 70, 0), self.position + 50
        before = "…" * (start > 0) + self.text[start : self.position]
        line = re.sub(r"\s", " ", before + self.text[self.position : end])
        return f"{self.cause}\n    {line}{'…' * (end < len(self.text))}\n    {' ' * len(before)}^"


class ModelError(BayestepsError):
    """Assumptions that no distribution satisfies, or that do not make a model."""


class LimitError(BayestepsError):
    """Input past a stated limit."""


class BudgetError(LimitError):
    """Work that passed its budget. A verdict reports it as undecided."""


class RuleError(BayestepsError):
    """A rule that does not apply where it was asked to."""


class StepError(BayestepsError):
    """A line of a derivation that was not shown to follow from the line above."""

    outcome: object = None  # the verdict on the step, with any counterexample


class FormatError(BayestepsError):
    """A saved derivation that is damaged, or that no longer follows."""


class ExportError(BayestepsError):
    """Output that could not be written."""


class DocumentError(BayestepsError):
    """A page, a settings file or a baseline that cannot be opened or understood."""


class DependencyError(BayestepsError, ImportError):
    """An optional package that is not installed."""


def optional(module: str, purpose: str) -> Any:
    """A module of an optional package, or an error that says what to install."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise DependencyError(f"{purpose} needs {package}: pip install {package}") from error
