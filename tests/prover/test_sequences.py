import json
from pathlib import Path

import pytest
from fuzz.audit import audited, shown_facts
from problems import problem

from bayesteps import prove
from bayesteps.decision import find_proof
from bayesteps.proof import Undecided
from bayesteps.prover import sequences

LINES = Path(__file__).with_name("sequences.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
TRUE = [name for name, case in CASES.items() if case["expect"] == "proved"]
CHAIN = r"p(x_{0:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1})"


def lines(claim, *assume):
    return [(str(s.after), str(s.reason)) for s in sequences.prove(*problem(claim, *assume)).steps]


@pytest.mark.parametrize("name", TRUE)
def test_a_textbook_identity_is_proved_and_each_line_holds_when_unrolled(name):
    proof = find_proof(*problem(CASES[name]["claim"], *CASES[name]["assume"]))
    assert len(proof.steps) <= CASES[name]["max_steps"]
    audited([step.fact for step in proof.steps], worlds=2)


@pytest.mark.parametrize("name", [name for name in CASES if name not in TRUE])
def test_a_slip_is_not_proved(name):
    with pytest.raises(Undecided):
        find_proof(*problem(CASES[name]["claim"], *CASES[name]["assume"]))


def test_the_inductive_step_holds_with_zeros():
    claim = r"p(x_{0:T}) = p(x_T) \prod_{t=1}^{T} p(x_{t-1} \mid x_t)"
    assert audited(shown_facts(sequences.prove(*problem(claim, CHAIN))), worlds=6) > 20


def test_the_chain_rule_is_derived_and_not_cited():
    assert lines(r"p(x_{1:n}) = p(x_1) \prod_{i=2}^{n} p(x_i \mid x_{1:i-1})") == [
        ("p(x_1) ∏_{i=2}^n p(x_{1:i})/p(x_{1:i-1})", "the product telescopes"),
        ("p(x_1) ∏_{i=2}^n p(x_i | x_{1:i-1})", "definition of a conditional"),
    ]


def test_conditions_are_dropped_on_a_line_of_their_own():
    chain, dropped = lines(r"p(x_{0:T}) = p(x_T) \prod_{t=1}^{T} p(x_{t-1} \mid x_t)", CHAIN)
    assert chain == ("p(x_T) ∏_{t=1}^T p(x_{t-1} | x_{t:T})", "chain rule")
    assert dropped[1] == "since x_{t-1} ⊥ x_{t+1:T} | x_t (d-separated by x_t)"


def test_blocks_are_shown_whole_and_regrouping_takes_no_line():
    found = lines(r"p(x \mid z_{1:t}) \propto p(z_t \mid x, z_{1:t-1}) p(x, z_{1:t-1})")
    assert "p(z_{1:t})" in found[0][0]
    assert not any("z_{1:t-1}, z_t" in line for line, _ in found)


def test_a_claim_without_sequences_is_left_to_others():
    assert sequences.prove(*problem("p(x, y) = p(x | y) p(y)")) is None


@pytest.mark.parametrize(
    ("claim", "repair"),
    [
        (
            r"p(x_{1:n}) = p(x_1) \prod_{i=2}^{n} p(x_i \mid x_{i-1})",
            "x_i ⊥ x_{1:i-2} | x_{i-1},  i = 2, …, n",
        ),
        (
            r"p(\theta \mid x_{1:n}) \propto p(x_n \mid \theta) p(\theta \mid x_{1:n-1})",
            "x_n ⊥ x_{1:n-1} | θ",
        ),
    ],
)
def test_a_repair_names_the_missing_independence(claim, repair):
    assert [str(statement) for statement in prove(claim).needs] == [repair]


@pytest.mark.parametrize(
    ("assume", "told"),
    [([], ["t ≤ T - 1"]), ([r"0 \le t < T"], []), ([r"1 \le t \le T"], ["t ≤ T - 1"])],
)
def test_a_range_that_only_the_claim_implies_is_shown(assume, told):
    result = prove(r"p(x_{t+1}, x_t) = p(x_t, x_{t+1})", [CHAIN, *assume])
    assert sorted(map(str, result.conditions)) == sorted(told)


def test_a_factorization_says_nothing_where_its_conditions_have_no_mass():
    product = r"p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1}, u_t)"
    model = rf"p(x_{{0:T}} \mid u_{{1:T}}) = {product}"
    with pytest.raises(Undecided):
        find_proof(*problem(f"{product} = 0", model, "p(u_{1:T}) = 0"))
