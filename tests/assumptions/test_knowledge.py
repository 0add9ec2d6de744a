"""Exactly what a scope knows. A fact too many would let the kernel prove something false.

A row of `knowledge.txt` is `claim ;; assumptions ;; answer`, with ` ; ` in lists. Its heading says
which question is answered. The assumptions themselves are left out of the answer.
"""

from pathlib import Path

import pytest

from bayesteps.assumptions import Scope, at_most, defined, free_of
from bayesteps.assumptions.definedness import candidates, provisos
from bayesteps.assumptions.laws import range_of, stated_laws
from bayesteps.assumptions.shapes import declares_shape
from bayesteps.errors import ModelError, TermError
from bayesteps.reading import parse, read_problem
from bayesteps.terms import Variable, conjuncts


def implied(scope):
    assumed = {part for statement in scope.assumptions.statements for part in conjuncts(statement)}
    return [fact for fact in scope.facts if fact not in assumed]


def kind(density, scope):
    return [scope.assumptions.kind_of(takes.variable) for takes in density.targets]


def law(_, scope):
    return [
        f"{law.density}: {law.law or law.formula} on {list(law.support)} if {list(law.constraints)}"
        for law in stated_laws(scope.assumptions)
    ]


QUESTIONS = {
    "conditions": lambda claim, _: defined(claim),
    "candidates": lambda claim, _: candidates(claim),
    "provisos": lambda claim, _: provisos(claim),
    "facts": lambda _, scope: implied(scope),
    "facts in the last argument": lambda t, scope: scope.inside(t, len(t.args) - 1).facts,
    "range of the first target": lambda p, scope: range_of(scope.assumptions, p.targets[0]),
    "values that a constraint is for": lambda _, scope: scope.assumptions.constraints[0].over,
    "does it only declare a shape": lambda claim, _: [declares_shape(claim)],
    "kind": kind,
    "laws": law,
    "shape": lambda claim, scope: scope.shapes.of(claim),
    "is the left side at most the right": lambda claim, scope: [at_most(*claim.args, scope)],
    "is the left side free of the right": lambda claim, scope: [free_of(*claim.args, scope)],
}


def answer(question: str, claim: str, assumed: str) -> str:
    problem = read_problem([claim], assumed.split(" ; ") if assumed else [])
    try:
        scope = Scope.of(problem.assumptions, *problem.claims)
    except ModelError:
        return "no model"
    found = QUESTIONS[question](problem.claims[0], scope)
    return " ; ".join(" ".join(str(item).split()) for item in found) or "none"


def rows():
    lines = Path(__file__).with_name("knowledge.txt").read_text("utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        if line.startswith("["):
            question = line.strip("[]")
        elif line:
            yield pytest.param(question, *map(str.strip, line.split(";;")), id=f"line {number}")


@pytest.mark.parametrize(("question", "claim", "assumed", "expected"), list(rows()))
def test_a_scope_knows_this_and_no_more(question, claim, assumed, expected):
    assert answer(question, claim, assumed) == expected


def scope_of(*assumed):
    return Scope.of(read_problem(["1"], assumed).assumptions)


def test_a_fact_does_not_outlast_a_further_law_or_a_shape():
    """Laws make one model, and numbers commute where matrices do not."""
    prior = r"x \sim N(0, 1)"
    assert scope_of(prior, "a > 0").covers(scope_of(prior))
    assert not scope_of(prior, r"y \sim N(0, 1)").covers(scope_of(prior))
    assert not scope_of(r"A ∈ ℝ^{2 \times 2}").covers(scope_of())


def test_no_scope_admits_an_opaque_formula():
    with pytest.raises(TermError, match="limits are not modelled"):
        Scope.of((), parse(r"\lim_{n \to \infty} 1/n") + 1)


@pytest.mark.parametrize(
    ("claim", "law"),
    [
        (r"\arg\max_m (\log p(x) - m^2)", r"x \sim N(m, 1)"),
        (r"\int_0^1 E[X] dm", r"X \sim N(m, 1)"),
        (r"\sum_{n=1}^2 E[X]", r"X \sim \mathrm{Binomial}(n, 1/2)"),
        (r"\arg\min_m (E_{q(z)}[z^2] + m^2)", r"q(z) = N(z | m, 1)"),
    ],
)
def test_a_parameter_may_not_vary_under_a_density_that_hides_it(claim, law):
    assert answer("facts", claim, law) == "no model"
    assert answer("facts", r"\arg\max_m p(x | m)/p(x)", r"x \sim N(m, 1)") != "no model"


@pytest.mark.parametrize("product", ["(A + B) C", "A^2 C", "(A B + D) C"])
def test_a_capital_inside_a_factor_of_matrices_is_a_matrix(product):
    assert answer("shape", "A", rf"x^\top {product} x > 0") != "1 ; 1"


def test_a_bold_product_is_shaped_before_the_sum_that_it_is_in():
    term = r"\mathbf{C}^{-1} (\mathbf{v} - \mathbf{C} \mathbf{U} \mathbf{m})"
    assert answer("shape", term, "").endswith("; 1")


def test_a_sequence_in_its_own_index_may_depend_on_any_member():
    x = Variable("x")
    assert not free_of(x[x], x[1], scope_of("x ∈ ℤ", "x > 1"))
