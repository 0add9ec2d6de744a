"""A place in a formula, with all that is known there. Each kind of syntax has a rule."""

from collections.abc import Callable
from typing import NamedTuple

from bayesteps.errors import ReadError, TermError
from bayesteps.reading.definitions import Definitions
from bayesteps.reading.grammar.syntax import Node
from bayesteps.reading.opaque import Unmodelled
from bayesteps.reading.roles.glossary import Glossary
from bayesteps.terms import Message, Part, Statement, Term, Variable

Rule = Callable[["Reader", Node], Term]
_RULES: dict[str, Rule] = {}
_AWAY = Variable("?")


def reads(*kinds: str) -> Callable[[Rule], Rule]:
    """Register the rule for those kinds of node, or for calls in those roles."""

    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register


class Reader(NamedTuple):
    text: str
    glossary: Glossary
    definitions: Definitions
    readings: list[Message]
    guesses: list[str] | None  # None if a formula that needs one is to stay opaque
    assumed: bool = False
    bound: tuple[Term, ...] = ()

    def read(self, node: Node) -> Term:
        """A term or a statement."""
        kind = node.kind
        if kind == "call":
            kind = self.glossary.role(node) + "()"
        elif kind == "_" and node.args[0].kind == "name":
            kind = node.args[0].text + "_"
        if (rule := _RULES.get(kind)) is None:
            raise self.beyond(
                node.text if kind == "opaque" else "its notation is not modelled", node
            )
        try:
            return rule(self, node)
        except TermError as error:
            raise self.error(str(error), node) from None

    def term(self, node: Node) -> Term:
        if node.kind == "symbol":
            return _RULES["symbol"](self, node)
        if isinstance(found := self.read(node), Statement):
            raise self.beyond("a statement or an event stands where a quantity should", node)
        return found

    def statement(self, node: Node) -> Term:
        if not isinstance(found := self.read(node), Statement):
            raise self.error("a statement should stand here, such as an equation", node)
        return found

    def elsewhere(self, node: Node) -> Term:
        """A term from another part of the problem, which must not lead on to a third."""
        if _AWAY in self.bound:
            raise self.beyond("what this stands for depends on itself", node)
        return self.binding(_AWAY).term(node)

    def binding(self, *symbols: Term) -> "Reader":
        return Reader(*self[:-1], self.bound + symbols)

    def note(self, template: str, *parts: Part) -> None:
        """Record a reading on which the verdict may rest."""
        self.readings.append(Message(template, *parts))

    def guess(self, cause: str, node: Node) -> None:
        """Go on with a stand-in for what is not modelled. It serves a proof, and no refutation."""
        if self.guesses is None:
            raise self.beyond(cause, node)
        self.guesses.append(cause)

    def error(self, cause: str, node: Node) -> ReadError:
        return ReadError(cause, self.text, node.at)

    def beyond(self, cause: str, node: Node) -> Unmodelled:
        """For what an author may rightly write, and the engine has no meaning for."""
        return Unmodelled(cause, self.text, node.at)
