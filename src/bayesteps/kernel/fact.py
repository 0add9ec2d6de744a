"""A fact, and the only way to make one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import InitVar, dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from bayesteps.assumptions import Scope
from bayesteps.terms import Message, Opaque, Relation, Term


class Refusal(Exception):
    """The kernel's no. It says that the step was not shown, not that it is false."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


def require(condition: object, template: str, *parts: Any) -> None:
    if not condition:
        raise Refusal(Message(template, *parts))


_SEAL = object()


@dataclass(frozen=True, eq=False)
class Fact:
    """A statement that holds in a scope, with the primitive and the evidence that showed it."""

    statement: Term
    scope: Scope
    primitive: str
    evidence: tuple[Fact | Term, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes a Fact")

    def under(self, scope: Scope) -> Term:
        """The statement, for use as a premise in that scope."""
        require(scope.covers(self.scope), "{0} rests on other hypotheses", self.statement)
        return self.statement


PRIMITIVES: dict[str, Callable[..., Fact]] = {}
Evidence = ParamSpec("Evidence")


def primitive(
    check: Callable[Concatenate[Term, Scope, Evidence], None],
) -> Callable[Concatenate[Term, Scope, Evidence], Fact]:
    """Turn a check of `(statement, scope, *evidence)` into a way to make facts.

    The check returns if the statement holds, and raises `Refusal` otherwise. Evidence is facts and
    terms only, so that a fact can be saved and replayed. A check trusts none of it.
    """
    if not check.__module__.startswith("bayesteps.kernel.") or check.__name__ in PRIMITIVES:
        raise TypeError("the primitives are those of the kernel, and no others")

    @wraps(check)
    def infer(statement: Term, scope: Scope, /, *evidence: Any, **_: Any) -> Fact:
        require(Opaque not in statement.kinds, "the meaning of {0} is not modelled", statement)
        checked: Callable[..., None] = check
        checked(statement, scope, *evidence)
        return Fact(statement, scope, check.__name__, evidence, _SEAL)

    PRIMITIVES[check.__name__] = infer
    return infer


def sides(statement: Term, *relations: str) -> tuple[Term, Term]:
    """Both sides of an equation, or of one of the relations given."""
    if not (isinstance(statement, Relation) and statement.head in (relations or ("=",))):
        raise Refusal(Message("{0} is not the kind of relation that this step takes", statement))
    return statement.left, statement.right
