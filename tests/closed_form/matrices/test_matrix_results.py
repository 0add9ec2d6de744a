"""Results on vectors and matrices that textbooks print. The expected answers are model-written."""

import json
from pathlib import Path

import pytest

from bayesteps import prove, solve
from bayesteps.assumptions import Scope
from bayesteps.decision import find_proof
from bayesteps.errors import ModelError
from bayesteps.proof import Undecided
from bayesteps.reading import read_problem
from bayesteps.terms import Density, Distributed, Group, Proportional, Relation

LINES = Path(__file__).with_name("textbook.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


def slipped(claim):
    match claim:
        case Distributed(density, law):
            return Distributed(density, law.with_args(*law.args[:-1], 2 * law.args[-1]))
        case Proportional(left, right):
            return claim.with_args(left, right**2, claim.args[2])
        case Relation(_, left, Group(args=(*others, last))):
            return claim.with_args(left, Group(*others, 2 * last))
    return claim.with_args(claim.left, 2 * claim.right)


@pytest.mark.parametrize("name", CASES)
def test_the_result_is_proved_and_its_slip_is_not(name):
    problem = read_problem([CASES[name]["claim"]], CASES[name]["assume"])
    (claim,) = problem.claims
    assert 0 < len(find_proof(claim, Scope.of(problem.assumptions, claim)).steps) <= 10
    with pytest.raises(Undecided):
        find_proof(slipped(claim), Scope.of(problem.assumptions, slipped(claim)))


@pytest.mark.parametrize("name", [name for name in CASES if "query" in CASES[name]][::3])
def test_the_answer_is_found_unaided_reads_back_and_replays(name):
    result = solve(CASES[name]["query"], assume=CASES[name]["assume"])
    assert result.verdict == "proved"
    assert Density not in result.outcome.proof.end.kinds
    assert prove(result.to_dict()["claim"], assume=CASES[name]["assume"]).verdict == "proved"
    saved = result.derivation.to_json()
    assert type(result.derivation).from_json(saved).to_json() == saved


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("joseph-form", "x | y ~ N(m + K (y - H m), (I_d - K H) P)"),
        ("regression-general-prior", "w | y ~ N(m_N, S_N)"),
        ("principal-scores", "z | x ~ N(M⁻¹ Wᵀ (x - μ), σ² M⁻¹)"),
        ("inverse-wishart", "Σ | x_{1:n} ~ InvWishart(ν + n, Ψ + S)"),
        ("mean-mle", "argmax_μ p(x_{1:n} | μ) = x̄"),
    ],
)
def test_an_answer_is_in_the_authors_names(name, answer):
    assert str(solve(CASES[name]["query"], assume=CASES[name]["assume"]).claim) == answer


def test_the_gain_form_is_reached_from_the_information_form():
    result = prove(CASES["joseph-form"]["claim"], assume=CASES["joseph-form"]["assume"])
    *_, square, recognized, _, gain, last = result.outcome.proof.steps
    assert "V := (P⁻¹ + Hᵀ R⁻¹ H)⁻¹" in str(square.reason)
    assert str(recognized.after) == "N(x | μ, V)"
    assert str(gain.reason) == "the push-through identity"
    assert str(last.reason) == "the matrix inversion lemma"


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("pair-marginal", r"y \sim \mathcal{N}(H m, H P H^\top)"),
        ("sum-of-gaussians", r"z \sim \mathcal{N}(a + b, A B)"),
        ("kalman-prediction", r"x_1 \sim \mathcal{N}(F m + B u, F^\top P F + Q)"),
        ("mean-map", r"\arg\max_{\mu} p(\mu \mid x_{1:n}) = \bar{x}"),
    ],
)
def test_a_slip_is_refuted(name, claim):
    assert prove(claim, assume=CASES[name]["assume"]).verdict == "refuted"


def test_least_squares_states_the_rank_that_it_needs():
    case = CASES["least-squares-where-defined"]
    assert str(solve(case["query"], assume=case["assume"]).claim).endswith("Xᵀ X ≻ 0")


def test_counts_need_a_name():
    assume = CASES["dirichlet-evidence"]["assume"][:3]
    assert "needs a name" in solve(r"p(\theta \mid x_{1:n})", assume=assume).reason


def test_counts_are_not_taken_for_a_constant():
    with pytest.raises(ModelError, match="varies c"):
        prove(r"\mathbb{E}[c] = c", assume=CASES["dirichlet-evidence"]["assume"])


def test_shapes_that_do_not_match_name_the_statement():
    assume = [r"H \in \mathbb{R}^{k \times d}", r"R \in \mathbb{R}^{d \times d}"]
    assume += [r"x \sim \mathcal{N}(0, I_d)", r"y \mid x \sim \mathcal{N}(H x, R)"]
    with pytest.raises(ModelError, match=r"y \| x ~ N\(H x, R\)"):
        solve(r"p(x \mid y)", assume=assume)


def test_a_covariance_that_is_not_definite_is_refused():
    matrix = r"\begin{pmatrix} 1 & 2 \\ 2 & 1 \end{pmatrix}"
    law = rf"\begin{{pmatrix}} x \\ y \end{{pmatrix}} \sim \mathcal{{N}}(0, {matrix})"
    with pytest.raises(ModelError, match="≻ 0"):
        solve("p(x)", assume=[law])
