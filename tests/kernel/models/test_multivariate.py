"""The kernel's steps on vectors and matrices, each beside a false twin."""

import pytest
from problems import problem

from bayesteps.kernel import Refusal
from bayesteps.kernel.models import laws, multivariate
from bayesteps.kernel.optima import vertices
from bayesteps.terms import equal

SHAPES = [rf"{v} \in \mathbb{{R}}^{{d}}" for v in "xab"]
SHAPES += [rf"{m} \in \mathbb{{R}}^{{d \times d}}" for m in "AB"]
NORMAL = [*SHAPES, r"x \sim \mathcal{N}(a, A)"]
N = r"\mathcal{N}(x \mid a, A)"


def check(primitive, true, false, *assume, evidence=()):
    claim, scope, *terms = problem(true, *assume, evidence=evidence)
    assert primitive(claim, scope, *terms).statement == claim
    for twin in false:
        claim, scope, *terms = problem(twin, *assume, evidence=evidence)
        with pytest.raises(Refusal):
            primitive(claim, scope, *terms)


def test_stand_ins_do_not_commute():
    true, false = r"((A + B) B)^\top = B^\top (A + B)^\top", r"(A + B) B = B (A + B)"
    check(multivariate.in_general, true, [false], *SHAPES, evidence=["A + B"])


def test_a_stand_in_is_symmetric_only_if_its_part_is():
    claim = r"(A + B)^\top = A + B"
    check(multivariate.in_general, claim, [], *SHAPES, r"A + B \succ 0", evidence=["A + B"])
    with pytest.raises(Refusal):
        multivariate.in_general(*problem(claim, *SHAPES, evidence=["A + B"]))


def test_a_normal_density_depends_on_its_deviation():
    false = [N + r" = \mathcal{N}(x + a \mid 0, A)", N + r" = \mathcal{N}(x - a \mid 0, B)"]
    check(multivariate.translation, N + r" = \mathcal{N}(x - a \mid 0, A)", false, *NORMAL)


def test_blocks_are_exchanged_together():
    def density(point, mean, covariance):
        parts = [rf"\begin{{pmatrix}} {p} \end{{pmatrix}}" for p in (point, mean, covariance)]
        return r"\mathcal{{N}}({} \mid {}, {})".format(*parts)

    left = density(r"x \\ b", r"a \\ 0", r"A & B \\ B^\top & I_d") + " = "
    true = density(r"b \\ x", r"0 \\ a", r"I_d & B^\top \\ B & A")
    false = density(r"b \\ x", r"0 \\ a", r"I_d & B \\ B^\top & A")
    check(multivariate.exchange, left + true, [left + false], *SHAPES)


def total(claim, body, *more, law=N, assume=NORMAL):
    claim, scope, named, *terms = problem(claim, *assume, evidence=[law, body, *more])
    return multivariate.array_total(claim, scope, named, *terms)


def test_only_a_linear_term_has_its_value_at_the_mean():
    assert total(rf"\int B x {N} dx = B a", "B x")
    assert total(rf"\int x^\top B x {N} dx = a^\top B a + \mathrm{{tr}}(B A)", r"x^\top B x", "B")
    with pytest.raises(Refusal):
        total(rf"\int x^\top B x {N} dx = a^\top B a", r"x^\top B x")


def test_a_density_adds_up_to_one_only_within_its_constraints():
    assert total(rf"\int {N} dx = 1", "1")
    other = r"\mathcal{N}(x \mid a, B)"
    with pytest.raises(Refusal, match="B"):
        total(rf"\int {other} dx = 1", "1", law=other)


def test_a_total_must_run_over_the_support():
    assume = [*SHAPES, r"x \sim \mathrm{Dirichlet}(a)", r"A \succ 0"]
    with pytest.raises(Refusal):
        total(rf"\int {N} dx = 1", "1", assume=assume)


def test_a_covariance_has_its_slope_on_the_left():
    for value, slope, true in [(r"B A B^\top", "B", 1), (r"B^\top A B", "B", 0), ("A", "I_d", 0)]:
        claim, scope, h, named = problem(
            rf"\mathrm{{Var}}(B x) = {value}", *NORMAL, evidence=[slope, N]
        )
        law = laws.model(equal(claim.left.weight, named), laws.at_any(scope, *claim.left.over))
        if true:
            assert multivariate.covariance(claim, scope, law, h)
        else:
            with pytest.raises(Refusal):
                multivariate.covariance(claim, scope, law, h)


def test_an_image_needs_a_linear_function():
    def image(body, slope):
        density, scope, source, named, h = problem(
            "p(y)", *NORMAL, "y := " + body, evidence=["p(x)", N, slope]
        )
        joint = laws.model(equal(source, named), laws.at_any(scope, *source.targets))
        wanted = multivariate.image(density, named, (h,), scope)
        return multivariate.linear_image(equal(density, wanted), scope, joint, h)

    assert "A A Aᵀ" in str(image("A x + b", "A").statement)
    for body, slope in [("A x + b", "I_d"), (r"x x^\top b", "I_d"), ("B x", "B")]:
        with pytest.raises(Refusal):
            image(body, slope)


def test_a_vertex_needs_a_definite_matrix():
    square = r"\arg\min_{x} \left[x^\top A x - 2 x^\top b\right] = "
    false = [square + "A b", square.replace("min", "max") + "A^{-1} b"]
    true = square + "A^{-1} b"
    check(vertices.vertex, true, false, *SHAPES, r"A \succ 0", evidence=["A", "b"])
    with pytest.raises(Refusal):
        vertices.vertex(*problem(true, *SHAPES, evidence=["A", "b"]))


def test_a_vertex_must_meet_the_constraints():
    claim = r"\arg\min_{x : x^\top x \le 1} \left[x^\top A x - 2 x^\top b\right] = A^{-1} b"
    with pytest.raises(Refusal):
        vertices.vertex(*problem(claim, *SHAPES, r"A \succ 0", evidence=["A", "b"]))


def test_a_scatter_is_largest_among_definite_matrices_only():
    body = r"\left[\log \det A - \frac{1}{2} \mathrm{tr}(B A)\right] = "
    over = r"\arg\max_{A : A \succ 0}"
    false = [over + body + "B^{-1}", r"\arg\max_{A}" + body + "2 B^{-1}"]
    evidence = ["1", "B", "A"]
    check(
        vertices.scatter, over + body + "2 B^{-1}", false, *SHAPES, r"B \succ 0", evidence=evidence
    )


def test_frequencies_are_best_among_proportions():
    model = [r"\theta \in \mathbb{R}^{K}", r"c \mid \theta \sim \mathrm{Multinomial}(n, \theta)"]
    best = r"\arg\max_{\theta} \prod_{j=1}^{K} \theta_j^{c_j} = "
    true, false = best + r"\frac{c}{n}", best + r"\frac{c}{n + 1}"
    check(vertices.frequencies, true, [false], *model, "n > 0", evidence=["c", "j"])
