from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from fuzz.audit import audited, decided, trials
from fuzz.tampering import accepted_variants, inferences
from fuzz.temptations import tempting_claim

from bayesteps.assumptions import Scope
from bayesteps.errors import BayestepsError
from bayesteps.kernel import Refusal
from bayesteps.kernel.fact import PRIMITIVES
from bayesteps.reading import read_problem

CHAIN = r"p(x_{0:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1})"
THEOREMS = [
    (r"p(x \mid y) = \frac{p(y \mid x) p(x)}{\sum_x p(y \mid x) p(x)}", []),
    (r"p(y \mid x) = \int p(y \mid \theta) p(\theta \mid x) d\theta", [r"y \perp x \mid \theta"]),
    (r"p(y \mid x) \propto p(x \mid y) p(y)", []),
    (r"\arg\max_x p(x \mid v, y) = \arg\max_x p(y \mid x) p(x \mid v)", [r"y \perp v \mid x"]),
    (r"\arg\max_\theta p(x \mid \theta) = \arg\max_\theta \log p(x \mid \theta)", []),
    (r"\log p(y) = \log p(y \mid \theta) + \log p(\theta) - \log p(\theta \mid y)", []),
    (r"x \perp y \mid z, w", [r"x \perp y, w \mid z"]),
    (r"P(A \cup B) = 1 - P(\bar{A}) P(\bar{B})", [r"A \perp B"]),
    (r"p(x_t \mid x_{0:t-1}) = p(x_t \mid x_{t-1})", [CHAIN, r"1 \le t \le T"]),
]


def scoped(claim, assume=()):
    problem = read_problem([claim], list(assume))
    return problem.claims[0], Scope.of(problem.assumptions, problem.claims[0])


@pytest.mark.parametrize(("claim", "assume"), THEOREMS)
def test_what_the_kernel_accepts_of_a_tampered_proof_is_still_true(claim, assume):
    facts, rng = list(inferences(decided(claim, assume).proof.fact)), Random(0)
    variants = [variant for fact in facts for variant in accepted_variants(fact, rng, 5)]
    assert audited(facts + variants, 6) > 0


def test_the_kernel_accepts_a_law_of_algebra_only_where_it_holds():
    counts = Counter()
    for seed in range(100):
        claim, scope = scoped(*tempting_claim(seed))
        bare = Scope(scope.assumptions, scope.assumptions.facts + scope.assumptions.constraints)
        for name in ("algebra", "sign", "definition"):
            for where in (bare, scope):
                with suppress(Refusal, BayestepsError):
                    counts[name] += audited([PRIMITIVES[name](claim, where)], 6)
    assert min(counts.values()) > 30


@pytest.mark.parametrize(
    "claim", [r"\frac{p(x)}{p(x)} = 1", r"\sum_x p(x \mid y) = 1", r"p(x) > 0"]
)
def test_the_audit_catches_a_statement_that_fails_only_at_zeros(claim):
    statement, scope = scoped(claim)
    truths = {truth for truth, _ in trials(statement, Scope(scope.assumptions), 24)}
    assert truths == {True, False}
