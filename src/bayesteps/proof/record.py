"""The record of a proof: kernel facts, with the words that a reader sees beside them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bayesteps.assumptions import Scope
from bayesteps.assumptions.definedness import candidates, is_likelihood
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.abstract import monotone
from bayesteps.terms import (
    CONVERSE,
    Message,
    Optimum,
    Path,
    Proportional,
    Term,
    equal,
    flattened,
    replace_at,
    subterm,
)


class Undecided(Exception):
    """A planner found no way, for this reason."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Step:
    """One printed line. What is printed is read off the fact, so it is what the kernel checked.

    A step is a link in a chain of relations, or, if `concludes`, a whole statement after a ⟹.
    `substeps` is the same link in finer steps; `lemmas` are side results that the reason cites.
    """

    fact: Fact
    rule: str
    reason: Message
    substeps: tuple[Step, ...] = ()
    lemmas: tuple[Proof, ...] = ()
    concludes: bool = False

    @property
    def before(self) -> Term:
        return self.fact.statement.args[0]

    @property
    def after(self) -> Term:
        return self.fact.statement if self.concludes else self.fact.statement.args[1]

    @property
    def relation(self) -> str:
        if self.concludes:
            return "⟹"
        return "∝" if isinstance(self.fact.statement, Proportional) else self.fact.statement.head


@dataclass(frozen=True)
class Proof:
    """The lines that a reader follows from `start`, and the `fact` that they establish."""

    start: Term
    steps: tuple[Step, ...]
    fact: Fact

    @property
    def end(self) -> Term:
        return end_of(self.start, self.steps)


def chained(steps: Iterable[Step], scope: Scope, claim: Term | None = None) -> Proof:
    """The proof that relates the first line of the steps to the last."""
    if not (steps := tuple(steps)):
        raise Refusal(Message("a chain needs a step"))
    facts = [step.fact for step in steps]
    claim = structure.joined(*[fact.statement for fact in facts]) if claim is None else claim
    return Proof(steps[0].before, steps, structure.chain(claim, scope, *facts))


def folded(steps: Iterable[Step], scope: Scope, rule: str, reason: Message) -> Step:
    """Several steps as one line, with the steps beneath it."""
    steps = tuple(steps)
    if len(steps) == 1:
        return replace(steps[0], rule=rule, reason=reason)
    return Step(chained(steps, scope).fact, rule, reason, steps)


def backwards(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The same steps, read from the bottom up."""
    return tuple(_turned(step) for step in reversed(tuple(steps)))


def _turned(step: Step) -> Step:
    statement = step.fact.statement
    args = (statement.args[1], statement.args[0], *statement.args[2:])
    turned = statement.build(CONVERSE.get(statement.head), args, statement.style)
    fact = structure.converse(turned, step.fact.scope, step.fact)
    substeps = step.substeps and backwards(step.substeps)
    return Step(fact, step.rule, step.reason, substeps, step.lemmas, step.concludes)


def scope_at(whole: Term, path: Path, scope: Scope) -> Scope:
    """What a step at that place may use."""
    for position in path:
        if isinstance(whole, Optimum):
            # Products of densities are rewritten at all points, so that they vanish together.
            known = () if is_likelihood(whole.body) else candidates(whole.body)
            scope = monotone.domain(whole, scope).given(*known)
        else:
            scope = scope.inside(whole, position)
        whole = whole.args[position]
    return scope


def end_of(start: Term, steps: Sequence[Step]) -> Term:
    """The line that the steps lead to, which is the start if there are none."""
    return steps[-1].after if steps else start


def within(whole: Term, path: Path, step: Step, scope: Scope) -> Step:
    """An equality made in `scope_at(whole, path, scope)`, as a step of the whole term.

    Its substeps stay about the part, which is how a reader would check them.
    """
    if not path:
        return step
    before, after = replace_at(whole, path, step.before), replace_at(whole, path, step.after)
    if before == after:
        return replace(step, fact=structure.notation(equal(before, after), scope))
    for depth in reversed(range(len(path))):
        if isinstance(optimum := subterm(whole, path[:depth]), Optimum):
            local = scope_at(whole, path[:depth], scope)
            inner = scope_at(optimum, path[depth : depth + 1], local)
            body = within(optimum.body, path[depth + 1 :], step, inner)
            sides = [optimum.with_args(*optimum.args[:2], f) for f in (body.before, body.after)]
            fact = monotone.monotone(equal(*sides), local, body.fact)
            return within(whole, path[:depth], replace(step, fact=fact), scope)
    fact = structure.congruence(equal(before, after), scope, step.fact)
    if (flat := flattened(after)) != after:
        tidied = structure.notation(equal(after, flat), scope)
        fact = structure.chain(equal(before, flat), scope, fact, tidied)
    return replace(step, fact=fact)
