"""The acceptance cases: the right verdict, few steps, a repair that works, a proof that replays."""

import json
from pathlib import Path

import pytest

from bayesteps import Derivation, prove, solve

FILES = sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
CASES = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()]
QUERIES = [case for case in CASES if "query" in case]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_claim_gets_its_verdict(case):
    result = prove(case["claim"], case["assume"])
    assert result.verdict == case["expect"], result.reason
    if result.derivation:
        assert len(result.derivation.steps) <= case.get("max_steps", 12)
        assert str(Derivation.from_json(result.derivation.to_json())) == str(result.derivation)
    elif "needs" in case:
        mended = prove(case["claim"], case["assume"] + result.to_dict()["needs"])
        assert mended.verdict == "proved"


@pytest.mark.parametrize("case", QUERIES, ids=lambda case: case["id"])
def test_a_query_gets_an_answer_that_reads_back_and_is_proved(case):
    found = solve(case["query"], case["assume"]).to_dict()
    assert found["verdict"] == "proved", found["reason"]
    assert prove(found["claim"], case["assume"]).verdict == "proved"
