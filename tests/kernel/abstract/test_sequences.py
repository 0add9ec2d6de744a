import pytest
from problems import problem

from bayesteps.kernel import Refusal, quantifiers, structure
from bayesteps.kernel.abstract import densities, sequences
from bayesteps.kernel.abstract.independence import as_equation, factorizing, independent
from bayesteps.terms import ONE, Variable, equal, substitute

i, j, m, n = map(Variable, "ijmn")
TWINS = [
    (
        sequences.regrouping,
        "p(x_{1:n}) = p(x_{1:m}, x_{m+1:n})",
        "p(x_{1:n}) = p(x_{1:m-1}, x_{m+1:n})",
    ),
    (sequences.regrouping, "p(y|x_{1:m}) = p(y|x_m,x_{1:m-1})", "p(x_{1:m}) = p(x_m|x_{1:m-1})"),
    (sequences.regrouping, "p(y|x_{n+1:n}) = p(y)", "p(y|x_{m+1:n}) = p(y)"),
    (sequences.regrouping, "p(x'_{1:m}) = p(x'_{1:m-1},x'_m)", "p(x_{1:m}) = p(x_{1:m-1},x'_m)"),
    (
        sequences.regrouping,
        r"\sum_{x_{1:m}} p(x_{1:n}) = \sum_{x_{1:m-1}} \sum_{x_m} p(x_{1:n})",
        r"\sum_{x_{1:m}} p(x_{1:n}) = \sum_{x_{1:m}} \sum_{x_m} p(x_{1:n})",
    ),
    (sequences.vacuous, "p(x_{m:m-1}) = 1", "p(x_{m+1:n}) = 1"),
    (sequences.vacuous, "p(x_{m:m-1}) = 1", "p(x_{m:m-1} | y) = 1"),
    (sequences.splitting, r"\prod_{i=m}^{m-1} a_i = 1", r"\prod_{i=m+1}^{n} a_i = 1"),
    (
        sequences.distribution,
        r"\sum_{z_{1:n}} \prod_{i=1}^n p(x_i, z_i) = \prod_{i=1}^n \sum_{z_i} p(x_i, z_i)",
        r"\sum_{z_{1:n}} \prod_{i=1}^n p(z_i|z_{<i}) = \prod_{i=1}^n \sum_{z_i} p(z_i|z_{<i})",
    ),
    (
        sequences.maxima,
        r"\max_{a,b} p(a) p(b|a) = \max_a p(a) \max_b p(b|a)",
        r"\max_{a,b} p(a|b) p(b) = \max_a p(a|b) \max_b p(b)",
    ),
]


def in_range(text):
    return problem(text, r"1 \le m \le n")


@pytest.mark.parametrize(("check", "true", "false"), TWINS)
def test_a_primitive_accepts_a_law_and_refuses_its_twin(check, true, false):
    claim, scope = in_range(true)
    assert check(claim, scope).statement == claim
    claim, scope = in_range(false)
    with pytest.raises(Refusal):
        check(claim, type(scope)(scope.assumptions, scope.assumptions.facts))


def test_a_range_splits_only_at_an_index_inside_it():
    split = r"\sum_{i=1}^n 2^i = \sum_{i=1}^m 2^i + \sum_{i=m+1}^n 2^i"
    assert sequences.splitting(*in_range(split), m)
    with pytest.raises(Refusal):
        sequences.splitting(*problem(split), m)


def test_an_index_shifts_or_reflects_with_its_limits():
    assert sequences.reindexing(*problem(r"\sum_{i=1}^n a_i = \sum_{j=0}^{n-1} a_{j+1}"), j + 1)
    assert sequences.reindexing(*problem(r"\sum_{i=0}^n a_i = \sum_{j=0}^{n} a_{n-j}"), n - j)
    with pytest.raises(Refusal):
        sequences.reindexing(*problem(r"\sum_{i=1}^n a_i = \sum_{j=0}^{n} a_{j+1}"), j + 1)


def test_induction_needs_the_step_at_every_index_of_its_range():
    claim, scope = problem(r"p(x_{1:n}) = \prod_{i=1}^n p(x_i | x_{1:i-1})")
    running = substitute(claim.left, {n: i})
    each, total = sequences.telescoped(running, claim.right, 1)
    inner, (before, after) = scope.under(each), each.body.args
    split = before.of([*after.args[0].targets, *after.args[1].targets])
    links = (
        sequences.regrouping(equal(before, split), inner),
        densities.definition(equal(split, after), inner),
    )
    steps = quantifiers.generalization(each, scope, structure.chain(each.body, inner, *links))
    assert sequences.telescoping(total, scope, steps).statement.left == claim.left
    for first, last in [(ONE + 1, n), (ONE, n + 1)]:
        other = claim.right.with_args(i, first, last, claim.right.body)
        with pytest.raises(Refusal):
            sequences.telescoping(sequences.telescoped(running, other, 1)[1], scope, steps)


def test_two_cases_must_leave_no_index_out():
    claim, scope = in_range("p(x_{1:m}) = p(x_{1:m-1}, x_m)")
    above, below, short = (
        sequences.regrouping(claim, scope.given(c)) for c in (m >= 2, m < 2, m < 1)
    )
    assert sequences.dichotomy(claim, scope, m >= 2, above, below)
    with pytest.raises(Refusal):
        sequences.dichotomy(claim, scope, m >= 2, above, short)


def test_an_independence_needs_a_certificate_or_its_equation_at_all_values():
    claim, scope = problem(r"y \perp x \mid z", r"x \perp y, w \mid z")
    assert independent(claim, scope)
    fact = densities.independence(*as_equation(claim, scope, conditional=True))
    assert factorizing(claim, scope, fact)
    other = claim.with_args(*claim.args[:2], claim.args[2].with_args())
    with pytest.raises(Refusal):
        independent(other, scope)
    with pytest.raises(Refusal):
        factorizing(other, scope, fact)
