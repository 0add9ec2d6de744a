"""Outcomes and proofs, put into sentences, displays and tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bayesteps.export.document import Block, Equation, Prose, Steps, Table, conditions_of, sentence
from bayesteps.export.exportable import Exportable
from bayesteps.export.lines import is_derivative
from bayesteps.export.phrasing import provisos, series
from bayesteps.outcome import Outcome, Verdict
from bayesteps.proof import Proof
from bayesteps.semantics import counterexample
from bayesteps.terms import (
    ZERO,
    Definition,
    Density,
    Group,
    Message,
    Named,
    Number,
    Term,
    equal,
)

_ANNOUNCEMENTS = {
    Verdict.proved: Message("Proved."),
    Verdict.refuted: Message("Refuted."),
    Verdict.undecided: Message("Undecided."),
}


def proof_blocks(
    proof: Proof,
    tag: int | str | None = None,
    conditions: Iterable[Term] = (),
    assumptions: Sequence[Term] = (),
) -> tuple[Block, ...]:
    """The steps, and where they hold."""
    steps = Steps(proof, "" if tag is None else str(tag), premises=(*_premises(assumptions),))
    if conditions := conditions_of(proof, conditions):
        provided = sentence(Message("provided that {0}", provisos(conditions)), continues=True)
        return steps, provided, *derivative_blocks(proof)
    return steps, *derivative_blocks(proof)


def _premises(assumptions: Sequence[Term], tabulated: bool = False) -> Iterator[Prose]:
    assumed = [item for item in assumptions if not isinstance(item, Definition)]
    if assumed and not tabulated:
        yield sentence(Message("assume {0}", series(assumed)))
    if defined := [item for item in assumptions if isinstance(item, Definition)]:
        yield sentence(Message("write {0}", series(defined)))


def derivative_blocks(proof: Proof) -> tuple[Block, ...]:
    """The derivatives that locate a maximum. They are the argument itself, so they are set out."""
    lemmas = [lemma for step in proof.steps for lemma in step.lemmas if is_derivative(lemma)]
    if not lemmas:
        return ()
    name = next((node for node in lemmas[0].start.walk() if isinstance(node, Named)), None)
    words = Message("Here, writing {0} for the last objective,", name) if name else Message("Here")
    return Prose((words,)), *map(Steps, lemmas)


def outcome_blocks(outcome: Outcome) -> tuple[Block, ...]:
    """The verdict and the claim, then the evidence."""
    return tuple(_outcome(outcome))


def _outcome(outcome: Outcome) -> Iterator[Block]:
    yield Prose((_ANNOUNCEMENTS[outcome.verdict],), outcome.verdict.value)
    yield Equation(outcome.claim)
    yield from _premises(outcome.assumptions, outcome.tabulated)
    yield from map(sentence, outcome.readings)
    if outcome.proof:
        yield from proof_blocks(outcome.proof, conditions=outcome.conditions)
    elif outcome.counterexample:
        yield from _counterexample(outcome.counterexample, outcome.claim)
    elif outcome.reason:
        yield sentence(outcome.reason)
    if outcome.needs:
        yield sentence(Message("the claim would hold given {0}", series(outcome.needs)))
    if outcome.correction is not None:
        yield Prose((Message("What does hold is"),))
        yield Equation(outcome.correction)


@dataclass(frozen=True)
class Exhibit(counterexample.Counterexample, Exportable):
    """A counterexample that can be shown by itself."""

    claim: Term = ZERO
    __repr__ = Exportable.__repr__

    def blocks(self) -> tuple[Block, ...]:
        return tuple(_counterexample(self, self.claim))


def _counterexample(found: counterexample.Counterexample, claim: Term) -> Iterator[Block]:
    if found.tables:
        yield Prose((Message("Here is a counterexample."),))
        yield from (_table(table, claim) for table in found.tables)
    if found.exact:
        sides = Message("the left side is {0} and the right side is {1}", found.left, found.right)
    else:
        sides = Message(
            "the left side is about {0} and the right side is about {1}", found.left, found.right
        )
    point = tuple(equal(symbol, value) for symbol, value in found.at)
    yield sentence(Message("at {0}, {1}", point, sides) if point else sides)
    yield from map(sentence, found.remarks)


def _table(table: counterexample.Table, claim: Term) -> Table:
    densities = (node for node in claim.walk() if isinstance(node, Density))
    letter = next((node.style for node in densities if node.head == table.distribution), "")
    joint = Density(table.distribution, Group(*table.variables), Group(), style=letter)
    header = tuple((term,) for term in (*table.variables, joint))
    rows = tuple(tuple((_flat(term),) for term in (*values, mass)) for values, mass in table.rows)
    return Table(header, rows)


def _flat(term: Term) -> Term:
    """1/8 is easier to read down a column than a stacked fraction."""
    return term.with_style("slash") if isinstance(term, Number) and not term.style else term
