"""Words with formulas in them: the reason for a step, or for a verdict."""

from dataclasses import dataclass

from bayesteps.terms.term import Term


@dataclass(frozen=True, init=False)
class Message:
    """An English template with {0}, {1}, … for its parts, which each format prints in its own way.

    The template is always a literal, so that it can key a translation. A part is a term, another
    message, a string (which stays text), or a tuple of those (joined by commas).
    """

    template: str
    parts: "tuple[Part, ...]"

    def __init__(self, template: str, *parts: "Part") -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "parts", parts)

    def __str__(self) -> str:
        return self.template.format(*map(_plain, self.parts))


class Reference(str):
    """A part that cites the equation with this tag. It prints as (tag), and a page links it."""

    statement: Term | None = None  # what it means to cite, where that is known

    @classmethod
    def to(cls, tag: str, statement: Term) -> "Reference":
        reference = cls(tag)
        reference.statement = statement
        return reference

    @property
    def tag(self) -> str:
        return "".join(self)

    def __str__(self) -> str:
        return f"({self.tag})"


Part = Term | Message | str | tuple["Part", ...]


def _plain(part: Part) -> str:
    return ", ".join(map(_plain, part)) if isinstance(part, tuple) else str(part)
