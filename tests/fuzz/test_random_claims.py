from collections import Counter

import pytest
from fuzz.audit import audited, decided, shown_facts
from fuzz.campaign import judged
from fuzz.claims import random_claim

import bayesteps


def test_the_same_seed_gives_the_same_claim():
    assert random_claim(7) == random_claim(7) != random_claim(8)


def test_random_claims_are_decided_and_every_verdict_is_confirmed():
    claims = [random_claim(seed, sizes=(3, 5)) for seed in range(50)]
    counts = Counter(judged(claim, decided(claim.text, claim.assume), 4) for claim in claims)
    assert counts["true, proved"] + counts["false, refuted"] >= 49
    assert min(counts["true, proved"], counts["false, refuted"]) >= 15


@pytest.mark.parametrize("seed", range(100, 112))
def test_prove_agrees_with_the_generator_on_up_to_seven_variables(seed):
    claim = random_claim(seed)
    result = bayesteps.prove(claim.text, assume=list(claim.assume))
    assert result.verdict == ("proved" if claim.true else "refuted")


def test_every_line_of_a_proof_is_evaluated():
    proof = decided(r"p(x \mid z) = \sum_y p(x \mid y) p(y \mid z)", [r"x \perp z \mid y"]).proof
    assert all(audited([fact], 8) >= 4 for fact in shown_facts(proof))
