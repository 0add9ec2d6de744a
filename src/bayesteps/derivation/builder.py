"""A derivation that an author writes line by line. Each method returns a new one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, core, defined
from bayesteps.assumptions.assumptions import implied_kinds
from bayesteps.decision.conditions import set_aside, shown_conditions
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.doubts import doubt, hypotheses
from bayesteps.derivation.justification import failure, justified
from bayesteps.derivation.lemma import Lemma
from bayesteps.errors import RuleError, StepError, TermError
from bayesteps.export import Exportable, proof_blocks
from bayesteps.export.document import Block, Equation, conditions_of
from bayesteps.kernel import Refusal, structure
from bayesteps.proof import Proof, Step, Undecided, backwards, chained
from bayesteps.reading import read_problem
from bayesteps.rules import Rule
from bayesteps.rules.factors import listed
from bayesteps.rules.named.equations import Substitution
from bayesteps.terms import (
    Definition,
    Group,
    Kind,
    Message,
    Opaque,
    Over,
    Plus,
    Proportional,
    Random,
    Reference,
    Relation,
    Statement,
    Term,
    Times,
    equal,
    flattened,
    proportional_readings,
)


@dataclass(frozen=True, eq=False, repr=False)
class Derivation(Exportable):
    start: Term
    assumptions: tuple[Term, ...] = ()
    steps: tuple[Step, ...] = ()
    label: str | None = None
    # The lines, besides the first, that a step needed to be defined.
    relied_on: tuple[Term, ...] = ()
    # The lines of the equations cited, for what their notation implies.
    mentioned: tuple[Term, ...] = ()
    # A proof whose lines lead to more than the relation of their ends, such as a posterior's.
    conclusion: Proof | None = None

    @property
    def lines(self) -> tuple[Term, ...]:
        return (self.start, *[step.after for step in self.steps])

    @property
    def result(self) -> Term:
        """The last line."""
        return self.lines[-1]

    @cached_property
    def scope(self) -> Scope:
        return self._scope(self.lines, self.relied_on)

    @cached_property
    def proof(self) -> Proof:
        if self.conclusion:
            return self.conclusion
        if not self.steps:
            raise StepError(f"the derivation of {self.start} has no step yet")
        with _refused("the lines no longer make a chain"):
            return chained(self.steps, self.scope)

    @property
    def statement(self) -> Term:
        """What was derived."""
        return self.proof.fact.statement

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        """Where it holds: its ends are defined, and so are the lines that a step relied on."""
        ends = (self.start, self.result)
        evident = Scope.of(self.assumptions, *ends)
        shown = shown_conditions(defined(*ends, *self.relied_on), self.scope)
        trusted = hypotheses(evident, self.statement) if self.steps else ()
        return conditions_of(self.conclusion, (*shown, *self._implied(evident), *trusted))

    def _implied(self, evident: Scope) -> Iterator[Term]:
        """That a member exists, if the ends do not imply it; a variable's kind, if no line does."""
        printed = (*self.lines, *self.assumptions, *([self.statement] if self.steps else []))
        variables, kinds = Group(*printed).find(Random), (*implied_kinds(printed), *printed)
        for fact in self.scope.assumptions.implied:
            if isinstance(fact, Kind):
                yield from [fact] if fact.variable in variables and fact not in kinds else []
            elif isinstance(fact, Relation) and fact.head != "∈" and not holds(fact, evident):
                yield fact

    def blocks(self) -> tuple[Block, ...]:
        if not self.steps:
            return (Equation(self.start, self.label or ""),)
        return proof_blocks(self.proof, self.label, self.conditions, self.assumptions)

    def __repr__(self) -> str:
        return str(self)

    # Name the rule, and the engine writes the line.

    def apply(
        self, rule: Rule | Derivation, at: Term | str | None = None, **options: Any
    ) -> Derivation:
        """Rewrite the last line, or its part `at`. `reverse=True` reads the rule backwards."""
        ready, (chosen,) = self._using([rule])
        place = None if at is None else ready._read(at)
        options = {k: ready._read(v) if isinstance(v, str) else v for k, v in options.items()}
        try:
            return ready._extended(lambda scope: chosen.step(self.result, scope, place, **options))
        except RuleError as error:
            raise RuleError(f"step {len(self.steps) + 1}: {error}") from None

    def substitute(
        self, equation: Derivation, at: Term | str | None = None, reverse: bool | None = None
    ) -> Derivation:
        """Put the right side of an earlier equation for its left side, or the other way round."""
        return self.apply(equation, at, reverse=reverse)

    # Write the line, and the engine checks it.

    def eq(self, line: object, by: Reasons = (), because: str | None = None) -> Derivation:
        """The next line, after =. `because` rewords the reason, and nothing else."""
        return self._related(equal, line, by, because)

    def le(self, line: object, by: Reasons = (), because: str | None = None) -> Derivation:
        return self._related(lambda a, b: a <= b, line, by, because)

    def ge(self, line: object, by: Reasons = (), because: str | None = None) -> Derivation:
        return self._related(lambda a, b: a >= b, line, by, because)

    def propto(
        self, line: object, by: Reasons = (), because: str | None = None, varying: object = None
    ) -> Derivation:
        """The next line, after ∝: in `varying`, or else in what the first line is a density of."""

        def relation(before: Term, after: Term) -> Term:
            if named := [self._read(v) if isinstance(v, str) else v for v in _each(varying)]:
                return Proportional(before, after, Group(*listed(named)), style="subscript")
            earlier = [s.fact.statement for s in self.steps if s.relation == "∝"]
            readings = earlier or proportional_readings(Proportional(self.start, after, ()))
            if not readings:
                raise StepError(f"nothing varies in {self.start}; name it with varying=")
            return Proportional(before, after, readings[0].args[2])

        return self._related(relation, line, by, because)

    def let(self, label: Term | str, body: object = None) -> Derivation:
        """Name a term or an event for the lines that follow, as in `let("T := B ∩ C")`."""
        definition = label if body is None else Definition(*map(self._read, (label, body)))
        problem = read_problem([], [*self.assumptions, definition], self.lines)
        if not isinstance(core(added := problem.assumptions[-1]), Definition):
            raise TermError(f"let takes a definition, with :=. Put {added} in `assume`")
        return replace(self, assumptions=tuple(problem.assumptions))

    def tag(self, label: int | str) -> Derivation:
        return replace(self, label=str(label))

    # Derivations from derivations.

    def reversed(self) -> Derivation:
        """The same lines, from the last to the first."""
        relied_on = (self.start, *self.relied_on)
        with _refused("these lines cannot be reversed"):
            steps = backwards(self.steps)
            for step in steps:
                step.fact.under(self.scope)
        return Derivation(self.result, self.assumptions, steps, None, relied_on, self.mentioned)

    def __truediv__(self, other: Derivation) -> Derivation:
        """From a = b and c = d, a/c = b/d."""
        return self._combined(other, Over, lambda a, b: Message("{0} divided by {1}", a, b))

    def __mul__(self, other: Derivation) -> Derivation:
        return self._combined(other, Times, lambda a, b: Message("{0} times {1}", a, b))

    def as_rule(self, name: str) -> Rule:
        """A rule that does to any variables what this derivation does to its own."""
        self._require_equation()
        return Lemma(self.proof, name)

    def to_json(self) -> str:
        from bayesteps.derivation.saving import to_json

        return to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> Derivation:
        """The derivation that `to_json` wrote, checked again by the kernel."""
        from bayesteps.derivation.saving import from_json

        return from_json(text)

    def _read(self, line: object) -> Term:
        return read_problem([line], self.assumptions, _pieces(self.lines)).claims[0]

    def _scope(self, lines: Iterable[Term], relied_on: Iterable[Term]) -> Scope:
        lines, relied_on = (*lines, *self.mentioned), tuple(relied_on)
        scope = Scope.of(self.assumptions, *lines, *relied_on)
        optional = set(scope.assumptions.conditions) - set(defined(self.start, *relied_on))
        return Scope(scope.assumptions, set_aside(optional, scope)) if optional else scope

    def _extended(self, find: Callable[[Scope], Step], *new: Term) -> Derivation:
        """Take a step, asking that its lines be defined only if it cannot do without."""
        lines, relied_on, number = (*self.lines, *new), self.relied_on, len(self.steps) + 1
        with _refused(f"step {number} cannot join the chain"):
            try:
                step = find(scope := self._scope(lines, relied_on))
            except (Undecided, RuleError):
                relied_on = tuple(dict.fromkeys((*relied_on, self.result, *new)))
                step = find(scope := self._scope(lines, relied_on))
            chained(steps := (*self.steps, step), scope)
        check_consistent(Scope.of(self.assumptions, self.start, *relied_on, step.after))
        if reason := doubt(step.fact.statement, Scope.of(self.assumptions, step.fact.statement)):
            raise StepError(f"step {number} was not shown to follow: {reason}")
        return replace(self, steps=steps, relied_on=relied_on, conclusion=None)

    def _related(
        self, relation: Callable[[Term, Term], Term], line: object, by: Reasons, because: str | None
    ) -> Derivation:
        ready, named = self._using(_each(by))
        after = ready._read(line)
        if isinstance(after, Statement) and not isinstance(after, Opaque):
            raise TermError(f"give the next line alone, without a relation: {after}")
        statement = relation(self.result, after)

        def find(scope: Scope) -> Step:
            step = justified(statement, named, scope)
            return step if because is None else replace(step, reason=Message("{0}", because))

        try:
            return ready._extended(find, after)
        except Undecided:
            raise failure(len(self.steps) + 1, statement, named, ready.assumptions) from None

    def _using(self, reasons: Iterable[Rule | Derivation]) -> tuple[Derivation, list[Rule]]:
        """The reasons as rules, and this derivation with what the equations among them rest on."""
        ready, found = self, list[Rule]()
        for reason in reasons:
            if isinstance(reason, Derivation):
                reason._require_equation()
                ready = ready._resting_on(reason)
                reason = Substitution(reason.proof.fact, Message("by {0}", reason._cited))
            if not isinstance(reason, Rule):
                raise RuleError(f"{reason!r} is no rule; take one from bayesteps.rules")
            found.append(reason)
        return ready, found

    def _resting_on(self, other: Derivation) -> Derivation:
        for statement in other.assumptions:
            if statement not in self.assumptions:
                raise StepError(f"{other._cited} rests on {statement}; add it to `assume` here too")
        used = (other.start, *other.relied_on)
        relied_on = tuple(dict.fromkeys((*self.relied_on, *used)))
        return replace(
            self, relied_on=relied_on, mentioned=(*self.mentioned, *other.lines, *other.mentioned)
        )

    def _combined(
        self, other: Derivation, join: type[Term], reason: Callable[..., Message]
    ) -> Derivation:
        if not isinstance(other, Derivation):
            raise StepError(f"an equation combines with another derivation, and {other} is not one")
        for part in (self, other):
            part._require_equation()
        assumptions = tuple(dict.fromkeys(self.assumptions + other.assumptions))
        start = join(self.start, other.start)
        ready = Derivation(start, assumptions)._resting_on(self)._resting_on(other)

        def find(scope: Scope) -> Step:
            middle, end = join(self.result, other.start), join(self.result, other.result)
            changes = (start, middle, self), (middle, end, other)
            links = [
                structure.congruence(equal(before, after), scope, part.proof.fact)
                for before, after, part in changes
                if before != after
            ]
            links.append(structure.notation(equal(end, flattened(end)), scope))
            fact = structure.chain(equal(start, flattened(end)), scope, *links)
            return Step(fact, "substitution", reason(self._cited, other._cited))

        return ready._extended(find)

    @property
    def _cited(self) -> Reference | Term:
        return self.statement if self.label is None else Reference.to(self.label, self.statement)

    def _require_equation(self) -> None:
        if self.statement.head != "=":
            raise StepError(f"{self.statement} is not an equation")


@contextmanager
def _refused(heading: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise StepError(f"{heading}: {refusal.reason}") from None


def _pieces(lines: Iterable[Term]) -> list[Term]:
    """Their terms and factors, each once: long lines differ in few of them."""
    found = [_pieces(x.args) if isinstance(x, Plus | Times | Over) else [x] for x in lines]
    return list(dict.fromkeys(piece for pieces in found for piece in pieces))


def _each(option: Any) -> list[Any]:
    """An option that may be none, one or several."""
    return [] if option is None else list(option) if isinstance(option, list | tuple) else [option]


Reasons = Rule | Derivation | list[Rule | Derivation] | tuple[Rule | Derivation, ...]
