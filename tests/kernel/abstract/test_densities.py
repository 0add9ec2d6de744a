import pytest
from problems import bare, problem

from bayesteps.kernel import Refusal
from bayesteps.kernel.abstract import densities, monotone

TWINS = [
    (densities.definition, "p(x|y) = p(x,y)/p(y)", "p(x|y) = p(x,y)/p(x)", ()),
    (densities.definition, "p(x,y) = p(x|y) p(y)", "p(x) = p(x) p(y)/p(y)", ()),
    (densities.definition, "p(x|y) p(y) = p(y|x) p(x)", "p(x|y) p(y) = p(y|x') p(x')", ()),
    (densities.definition, "q(x|y) q(y) = q(x,y)", "q(x|y) p(y) = q(x,y)", ()),
    (densities.marginal, r"\sum_y p(x,y|z) = p(x|z)", r"\sum_y p(x,y|z) = p(x)", ()),
    (densities.marginal, r"\sum_y p(x,y) = p(x)", r"\sum_y p(x|y) = p(x)", ()),
    (densities.marginal, r"\sum_y p(y) = 1", r"\sum_y p(y|z) = 1", ()),
    (densities.marginal, r"\sum_y p(y|z) = 1", r"\sum_y p(y|z) = 2", ("p(z) > 0",)),
    (densities.marginal, r"\sum_y p(x,y) = p(x)", r"\sum_y p(x=y,y) = p(x=y)", ()),
    (densities.marginal, r"\int p(t,x) dt = p(x)", r"\int p(t) dt = 1", (r"p(t) \propto 1/t",)),
    (densities.independence, "p(x,y) = p(x) p(y)", "p(x,y|z) = p(x|z) p(y|z)", (r"x \perp y",)),
    (densities.independence, "p(x,y) = p(x) p(y)", "p(x|y) = p(x)", (r"x \perp y",)),
    (densities.independence, "p(x|y) = p(x)", "p(x|y) = p(y)", (r"x \perp y", "p(y) > 0")),
    (densities.independence, "p(x|y) = p(x)", "q(x|y) = q(x)", (r"x \perp y", "p(y) q(y) > 0")),
    (
        densities.independence,
        "p(x,y,z) = p(x|z) p(y,z)",
        "p(x,y,z) = p(x|z) p(y|z)",
        (r"x \perp y \mid z",),
    ),
]


@pytest.mark.parametrize(("check", "true", "false", "assume"), TWINS)
def test_a_primitive_accepts_a_law_and_refuses_its_twin(check, true, false, assume):
    claim, scope = bare(true, *assume)
    assert check(claim, scope).statement == claim
    with pytest.raises(Refusal):
        check(*bare(false, *assume))


def test_the_claims_own_conditions_may_be_used():
    claim, scope = problem("p(x) = p(x) p(y)/p(y)")
    assert densities.definition(claim, scope).statement == claim


def test_a_constant_must_be_free_of_what_varies_and_positive():
    claim, scope, factor = problem(r"p(x,y)/p(y) \propto_x p(x,y)", evidence=["1/p(y)"])
    assert monotone.proportional(claim, scope, factor).statement == claim
    for text, wrong in [
        (r"p(x|y) p(y) \propto_y p(x|y)", "p(y)"),
        (r"p(x) p(y) \propto_x p(x)", "p(y)"),
        (r"-p(x) \propto_x p(x)", "-1"),
        (r"p(x|y) \propto_x p(x)", "1/p(y)"),
    ]:
        with pytest.raises(Refusal):
            monotone.proportional(*problem(text, evidence=[wrong]))
