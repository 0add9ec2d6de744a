"""Results that textbooks print. The expected answers are model-written, apart from the solver."""

import json
from pathlib import Path

import pytest

from bayesteps import closed_form, solve
from bayesteps.assumptions import Scope
from bayesteps.kernel import Refusal
from bayesteps.kernel.quantifiers import supposing
from bayesteps.proof import Undecided
from bayesteps.reading import read_problem
from bayesteps.terms import Density, Distributed, Proportional, Where, plus

LINES = Path(__file__).with_name("textbook.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def proof_of(claim, assumptions):
    scope = Scope.of(assumptions, claim)
    return closed_form.prove(*(supposing(claim, scope) or (claim, scope)))


def slipped(claim):
    """The claim with one thing wrong."""
    match claim:
        case Where(statement, condition):
            return Where(slipped(statement), condition)
        case Distributed(density, law):
            return Distributed(density, law.with_args(*law.args[:-1], law.args[-1] / 2))
        case Proportional(left, right):
            values = [item.args[1] for item in left.arguments if not item.args[1].args]
            return claim.with_args(left, right * (2 + plus(*values) ** 2), claim.args[2])
    return claim.with_args(claim.left, claim.right + 1)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_result_is_proved_and_its_slip_is_not(case):
    problem = read_problem([case["claim"]], case["assume"])
    (claim,) = problem.claims
    assert 0 < len(proof_of(claim, problem.assumptions).steps) <= 12
    with pytest.raises((Undecided, Refusal)):
        proof_of(slipped(claim), problem.assumptions)


@pytest.mark.parametrize("case", [c for c in CASES if "query" in c][::4], ids=lambda c: c["id"])
def test_the_answer_is_found_unaided_and_replays(case):
    result = solve(case["query"], assume=case["assume"])
    assert result.verdict == "proved"
    assert Density not in result.outcome.proof.end.kinds
    saved = result.derivation.to_json()
    assert type(result.derivation).from_json(saved).to_json() == saved
