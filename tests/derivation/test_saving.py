import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from fuzz.saved import altered, loads
from problems import problem

from bayesteps import Derivation, FormatError, derive, independent, p, parse, prove, variables
from bayesteps.assumptions import Scope
from bayesteps.decision import find_proof
from bayesteps.kernel import quantifiers, structure
from bayesteps.proof import Proof, Step
from bayesteps.reading import read_problem
from bayesteps.rules import bayes, independence, total_probability
from bayesteps.terms import And, Implies, Message

x, y, z = variables("x y z")


@pytest.fixture(scope="module")
def saved():
    start = derive(p(x | y, z), assume=[independent(y, z, given=x)])
    return start.apply(bayes, on=y).apply(independence, at=p(y | x, z)).tag("2.1").to_json()


def test_a_derivation_comes_back_whole_and_can_go_on():
    first = derive(p(x | y)).apply(bayes).tag(1)
    cited = derive(2 * p(x | y)).substitute(first).tag(2)
    loaded = Derivation.from_json(cited.to_json())
    assert loaded.latex(detail="full") == cited.latex(detail="full")
    assert loaded.html() == cited.html()
    assert loaded.apply(total_probability, at=p(y), over=x).steps[-1].rule == "total_probability"


def test_a_proof_that_was_found_can_be_saved():
    found = prove(r"\argmax_x p(x|v,y) = \argmax_x p(y|x) p(x|v)", [r"y \perp v \mid x"]).derivation
    assert str(Derivation.from_json(found.to_json())) == str(found)


def test_a_file_without_its_assumption_is_refused(saved):
    with pytest.raises(FormatError, match="no longer follows"):
        Derivation.from_json(json.dumps(json.loads(saved) | {"assume": []}))


def test_a_file_with_another_statement_is_refused(saved):
    with pytest.raises(FormatError, match="the saved steps show"):
        Derivation.from_json(json.dumps(json.loads(saved) | {"statement": "1 = 2"}))


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": "bayesteps derivation"}', b"\xff"])
def test_anything_else_is_refused(text):
    with pytest.raises(FormatError):
        Derivation.from_json(text)


def test_a_later_version_is_named(saved):
    with pytest.raises(FormatError, match="version 2"):
        Derivation.from_json(json.dumps(json.loads(saved) | {"version": 2}))


def test_no_edit_gives_a_false_line_or_a_foreign_error(saved):
    chance, known = random.Random(0), set()
    accepted = sum(loads(altered(saved, chance), known) for _ in range(60))
    assert 0 < accepted < 40


def test_a_line_cannot_rest_on_a_supposition_that_an_idle_premise_discharges():
    claim, scope = problem("p(x) = p(x)")
    false, _ = problem("p(x) = 2")
    supposed = structure.hypothesis(false, scope.given(false))
    idle = quantifiers.generalization(Implies(false, false), scope, supposed)
    both = structure.conjunction(And(idle.statement, idle.statement), scope, idle, idle)
    proof = Proof(claim.left, (Step(supposed, "algebra", Message("algebra")),), both)
    with pytest.raises(FormatError, match="no longer follows"):
        Derivation.from_json(Derivation(proof.start, (), proof.steps, conclusion=proof).to_json())


def test_a_proof_of_an_independence_comes_back():
    assume = [r"x \perp y \mid z", r"x \perp z \mid y", "p(x, y, z) > 0"]
    found = prove(r"x \perp y, z", assume).derivation
    assert str(Derivation.from_json(found.to_json())) == str(found)


def test_what_only_a_hidden_line_implies_is_shown():
    bound = prove(r"p(x) \le 1", [r"x \text{ is discrete}"]).derivation
    assert not bound.conditions
    hidden = replace(bound, assumptions=(), mentioned=(parse(r"\sum_x p(x)"),))
    assert [str(condition) for condition in hidden.conditions] == ["x is discrete"]


def test_a_short_file_cannot_hold_a_vast_term(saved):
    content = json.loads(saved)
    for _ in range(100):
        content["terms"].append(["Plus", None, "", [len(content["terms"]) - 1] * 2])
    with pytest.raises(FormatError, match="at most"):
        Derivation.from_json(json.dumps(content))


def test_a_substep_cannot_rest_on_hypotheses_of_its_own():
    false = derive(p(x | y), assume=[independent(x, y)]).eq(p(x)).steps[0]
    true = derive(p(x | y)).apply(bayes)
    edited = replace(true, steps=(replace(true.steps[0], substeps=(false,)),))
    with pytest.raises(FormatError, match="no longer follows"):
        Derivation.from_json(edited.to_json())


@pytest.mark.parametrize("kind, position", [("Definition", 1), ("Named", 0)])
def test_a_name_cannot_be_given_another_meaning(kind, position):
    text = derive(2 * p(x)).let("c := 2 p(x)").eq("c").to_json()
    assert str(Derivation.from_json(text).result) == "c"
    content = json.loads(text)
    two = content["terms"].index(["Number", "2", "", []])
    for row in content["terms"]:
        if row[0] == kind:
            row[3][position] = two
    with pytest.raises(FormatError, match="another definition|looks like a formula"):
        Derivation.from_json(json.dumps(content))


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("version-1-bayes", "p(x | y, z) = p(y | x) p(x | z) / p(y | z)"),
        ("version-1-posterior", "θ | k ~ Beta(a + k, b + n - k)"),
    ],
)
def test_a_file_of_a_released_format_still_opens(name, statement):
    stored = Path(__file__).parent / "saved" / f"{name}.json"
    assert str(Derivation.from_json(stored.read_bytes()).statement) == statement


def test_a_file_passes_the_same_doubts_as_a_claim():
    problem = read_problem(["E[t] = 0"], [r"t \sim N(0, 1)", "t > 0"])
    claim, assumed = problem.claims[0], tuple(problem.assumptions)
    proof = find_proof(claim, Scope.of(assumed, claim))
    forged = Derivation(proof.start, assumed, proof.steps, None, (claim,), (), proof)
    with pytest.raises(FormatError, match="does not truncate"):
        Derivation.from_json(forged.to_json())


def test_a_proof_comes_back_whose_lines_imply_other_kinds_than_its_claim():
    found = prove(r"H(X) \le 2", [r"X \sim \mathrm{Laplace}(0, 1)"]).derivation
    assert Derivation.from_json(found.to_json()).statement == found.statement
