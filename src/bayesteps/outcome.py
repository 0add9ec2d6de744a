"""What `prove` and `solve` found."""

from dataclasses import dataclass
from enum import StrEnum

from bayesteps.proof import Proof
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.terms import Message, Tabulated, Term


class Verdict(StrEnum):
    proved = "proved"
    refuted = "refuted"
    undecided = "undecided"


@dataclass(frozen=True)
class Outcome:
    """The verdict follows from the evidence, so the two cannot disagree."""

    claim: Term
    assumptions: tuple[Term, ...] = ()
    proof: Proof | None = None
    conditions: tuple[Term, ...] = ()  # where the claim is defined
    counterexample: Counterexample | None = None
    needs: tuple[Term, ...] = ()  # independences that would make a refuted claim true
    correction: Term | None = None  # the true statement, beside a refuted one
    reason: Message | None = None  # why it is undecided
    readings: tuple[Message, ...] = ()  # how the notation was taken, where that matters

    @property
    def tabulated(self) -> bool:
        """Whether the assumptions are the tables of a network, which are too long to list."""
        return any(isinstance(statement, Tabulated) for statement in self.assumptions)

    @property
    def verdict(self) -> Verdict:
        if self.proof:
            return Verdict.proved
        return Verdict.refuted if self.counterexample else Verdict.undecided
