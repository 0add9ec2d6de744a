"""What `prove` and `solve` return."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NoReturn

import sympy

from bayesteps.decision import explained
from bayesteps.derivation import Derivation
from bayesteps.errors import TermError
from bayesteps.export import Exhibit, Exportable, outcome_blocks, to_dict
from bayesteps.export.document import Block, conditions_of
from bayesteps.kernel import Refusal
from bayesteps.outcome import Outcome, Verdict
from bayesteps.terms import Number, Over, Term
from bayesteps.terms.conversion import to_sympy


class Result(Exportable):
    def __init__(self, outcome: Outcome) -> None:
        self._found = outcome

    @cached_property
    def outcome(self) -> Outcome:
        """The verdict with all its evidence. Only this starts the search for a repair."""
        return explained(self._found)

    @property
    def verdict(self) -> Verdict:
        return self._found.verdict

    @property
    def claim(self) -> Term:
        """The claim; for `solve`, the statement that was found."""
        return self._found.claim

    @property
    def conditions(self) -> tuple[Term, ...]:
        """Where it holds: where it is defined, and any range that stands beside the claim."""
        return conditions_of(self._found.proof, self._found.conditions)

    @property
    def counterexample(self) -> Exhibit | None:
        found = self._found.counterexample
        return Exhibit(**vars(found), claim=self.claim) if found else None

    @property
    def needs(self) -> tuple[Term, ...]:
        """Independences that would make a refuted claim true."""
        return self.outcome.needs

    @property
    def reason(self) -> str | None:
        """Why the claim is undecided."""
        return str(self._found.reason) if self._found.reason else None

    @cached_property
    def derivation(self) -> Derivation | None:
        if not (proof := self._found.proof):
            return None
        relied_on = (self.claim, *proof.fact.scope.assumptions.claims)
        return Derivation(
            proof.start, self._found.assumptions, proof.steps, None, relied_on, (), proof
        )

    @cached_property
    def value(self) -> sympy.Basic | None:
        """The last line, as a plain SymPy expression if it holds no density. None unless proved."""
        if not (proof := self._found.proof):
            return None
        if proof.end.kinds <= {Number, Over}:  # as from a network, which needs no closed forms
            return to_sympy(proof.end)
        from bayesteps.closed_form.data import in_sympy, on_its_range

        try:
            return in_sympy(on_its_range(proof.end, proof.fact.scope), proof.fact.scope)
        except (Refusal, TermError):
            return proof.end

    def at(self, **data: Any) -> sympy.Basic:
        """The value at numbers for its symbols, with a list or an array for each sequence."""
        from bayesteps.closed_form.data import evaluated

        return evaluated(self._answer, self.claim, self._found.assumptions, data)

    def numerically(self, **data: Any) -> float | tuple[float, ...]:
        """For an undecided argmax, the point that a local search finds. It is not proved best."""
        from bayesteps.closed_form.estimators.climbing import climbed

        point = climbed(self.claim, self._found.assumptions, data)
        return point if point[1:] else point[0]

    def distribution(self, **data: Any) -> Any:
        """A named answer as a `scipy.stats` distribution, with data as `at` takes them."""
        from bayesteps.closed_form.data import frozen

        return frozen(self._answer, self.claim, self._found.assumptions, data)

    @property
    def _answer(self) -> Term:
        if not (proof := self._found.proof):
            raise TermError(f"there is no closed form to evaluate: the result is {self.verdict}")
        return proof.end

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        return to_dict(self.outcome, language)

    def blocks(self) -> tuple[Block, ...]:
        return outcome_blocks(self.outcome)

    def __bool__(self) -> NoReturn:
        raise TermError('a result is proved, refuted or undecided; test result.verdict == "proved"')
