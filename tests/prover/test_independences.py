import pytest
from fuzz.audit import audited, shown_facts
from problems import problem

from bayesteps.proof import Undecided
from bayesteps.prover import independences

SCREENS = (r"x \perp y \mid z", r"x \perp z \mid y")


def proof_of(claim, *assume):
    return independences.prove(*problem(claim, *assume))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (r"x \perp y \mid z", [r"x \perp y, w \mid z"]),
        (r"x \perp y \mid z, w", [r"x \perp y, w \mid z"]),
        (r"x \perp y, w \mid z", [r"x \perp y \mid z", r"x \perp w \mid y, z"]),
        (r"x \perp y, z", [*SCREENS, "p(x, y, z) > 0"]),
    ],
)
def test_an_axiom_is_derived_from_densities(claim, assume):
    proof = proof_of(claim, *assume)
    assert [step.concludes for step in proof.steps] == [False] * (len(proof.steps) - 1) + [True]
    assert len(proof.steps) >= 3 and audited(shown_facts(proof), worlds=4)


def test_intersection_cites_only_the_assumptions():
    proof = proof_of(r"x \perp y, z", *SCREENS, "p(x, y, z) > 0")
    cited = {str(step.reason) for step in proof.steps if "⊥" in str(step.reason)}
    assert cited == {"since x ⊥ y | z", "since x ⊥ z | y"}


def test_a_longer_argument_names_each_rule():
    proof = proof_of(r"x \perp w \mid y", r"x \perp z \mid y", r"x, y \perp w \mid z")
    assert [step.rule for step in proof.steps] == ["weak_union", "contraction", "decomposition"]
    assert str(proof.end) == "x ⊥ w | y"


def test_a_graph_gives_the_blocking_variables():
    (step,) = proof_of(r"a \perp d \mid b, c", "p(a,b,c,d) = p(a) p(b|a) p(c) p(d|b,c)").steps
    assert str(step.reason) == "d-separated by b"


@pytest.mark.parametrize("assume", [SCREENS, (r"x \perp y", r"x \perp z")])
def test_what_does_not_follow_is_undecided(assume):
    with pytest.raises(Undecided):
        proof_of(r"x \perp y, z", *assume)
