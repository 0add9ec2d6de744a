from fractions import Fraction

import pytest

from bayesteps.assumptions import Scope
from bayesteps.reading import read_problem
from bayesteps.semantics.tables import refute, witness

HMM = r"p(x_{0:T}, z_{1:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1}) p(z_t \mid x_t)"
MARKOV = r"x_t \perp x_{1:t-2} \mid x_{t-1}"
TEST = r"P(D) = 0.01; P(T \mid D) = 0.99; P(T \mid \bar{D}) = 0.05"
CONTINUOUS = r"X\text{ is continuous}"


def scoped(assume, claim):
    problem = read_problem([claim], [part for part in assume.split(";") if part])
    return problem.claims[0], Scope.of(problem.assumptions, problem.claims[0])


def refuted(assume, claim, **options):
    return refute(*scoped(assume, claim), **options)


def chances(counterexample):
    return [Fraction(str(chance)) for _, chance in counterexample.tables[0].rows]


# The assumptions, a claim that they do not give, and its true twin.
TWINS = [
    ("", r"p(x \mid y) = p(x)", r"p(x \mid y) p(y) = p(x, y)"),
    ("", r"p(x) \le 1", r"P(X = x) \le 1"),
    ("", r"p(x = 0) + p(x = 1) = 1", r"p(x = 0) + p(x = 1) \le 1"),
    ("", r"p(w \mid d) \propto p(w \mid d) p(w)", r"p(w \mid d) \propto p(d \mid w) p(w)"),
    (
        "",
        r"p(x \mid \theta) \propto p(\theta)",
        r"p(x \mid \theta) \propto p(\theta \mid x) / p(\theta)",
    ),
    ("", r"H(X \mid Y = y) \le H(X)", r"H(X \mid Y) \le H(X)"),
    ("", r"\mathbb{E}_{q(x)}[f(x)] = \mathbb{E}_{p(x)}[f(x)]", r"\mathrm{KL}(p(x) \| q(x)) \ge 0"),
    (r"x \perp y; x \perp z", r"x \perp y, z", r"p(x \mid y) = p(x \mid z)"),
    (r"x \perp y \mid z; x \perp z \mid y", r"x \perp y", r"p(x \mid y) = p(x \mid y, z)"),
    (r"x \perp y \mid z, w; x \perp z \mid y, w", r"x \perp y \mid w", r"y \perp x \mid w, z"),
    (
        r"x \perp y; x \perp y \mid z",
        r"(p(x \mid z) - p(x)) (p(y \mid z) - p(y)) = 0",
        r"y \perp x",
    ),
    (r"p(x = 0, y = 0) = p(x = 0) p(y = 0)", r"x \perp y", r"p(x = 0 \mid y = 0) = p(x = 0)"),
    (r"A \perp B \mid C", r"A \perp B \mid \bar{C}", r"\bar{A} \perp B \mid C"),
    (r"P(A, B, C) = P(A) P(B) P(C)", r"A \perp B", r"P(A, B, C) \le P(A) P(B)"),
    (TEST, r"P(D \mid T) = 0.99", r"P(D \mid T) = 1/6"),
    (TEST, r"P(D \mid T) \approx 0.9", r"P(D \mid T) \approx 0.16"),
    (r"P(A) = 0.9; P(B) = 0.8", r"P(A, B) > 0.7", r"P(A, B) \ge 0.7"),
    (r"A \perp B; P(A) = 0.3; P(A \cup B) = 0.5", r"P(B) = 0.2", r"P(B) = 2/7"),
    (
        r"P(A \mid B, C) > P(A \mid \bar{B}, C); P(A \mid B, \bar{C}) > P(A \mid \bar{B}, \bar{C})",
        r"P(A \mid B) \ge P(A \mid \bar{B})",
        r"P(A \mid B, C) > P(A \mid C)",
    ),
    (r"\mathrm{Cov}(X, Y) = 0", r"X \perp Y", r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]"),
    (r"\mathbb{E}[X] = 2; \mathrm{Var}(X) = 3", r"\mathbb{E}[X^2] = 4", r"\mathbb{E}[X^2] = 7"),
    (r"X > 0", r"\mathbb{E}[1/X] = 1/\mathbb{E}[X]", r"\mathbb{E}[1/X] \ge 1/\mathbb{E}[X]"),
    (r"X \le Y", r"\mathrm{Var}(X) \le \mathrm{Var}(Y)", r"\mathbb{E}[X] \le \mathbb{E}[Y]"),
    (r"X \in \{0, 1\}", r"\mathrm{Var}(X) = \mathbb{E}[X]", r"\mathbb{E}[X^2] = \mathbb{E}[X]"),
    (r"z \in \{1, \dots, K\}", r"\sum_{k=1}^{K} P(z = k)^2 = 1", r"\sum_{k=1}^{K} P(z = k) = 1"),
    (r"f(x) > 0", r"\mathbb{E}_{p(x)}[f(x)] < 2", r"\mathbb{E}_{p(x)}[f(x)] > 0"),
    (CONTINUOUS, r"H(X) \ge 0", r"H(X) \le \frac{1}{2} \log(2 \pi e \mathrm{Var}(X))"),
    (CONTINUOUS, r"\mathrm{Var}(X) > 1", r"\mathrm{Var}(X) > 0"),
    (MARKOV, r"p(x_4 \mid x_1, x_2) = p(x_4 \mid x_1)", r"p(x_4 \mid x_1, x_2) = p(x_4 \mid x_2)"),
    (
        HMM + r"; 1 \le t \le T",
        r"p(x_t \mid z_{1:T}) = p(x_t \mid z_{1:t})",
        r"p(z_t \mid x_t, z_{1:t-1}) = p(z_t \mid x_t)",
    ),
]


@pytest.mark.parametrize(("assume", "false", "true"), TWINS)
def test_a_false_claim_is_refuted_and_its_true_twin_is_not(assume, false, true):
    found = refuted(assume, false)
    assert found is not None
    assert sum(chances(found)) == 1
    assert refuted(assume, true, budget=8000) is None


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        (r"P(X > t) = e^{-t}", r"P(X > 2) = P(X > 1)^2"),
        (r"P(X = k) = P(Y = k)", r"\mathbb{E}[X] = \mathbb{E}[Y]"),
        (r"0 \le x \le 1; p(x) = p(x')", r"\int x p(x) dx = 1/2"),
        ("", r"\arg\min_a \mathbb{E}[(X - a)^2] = \mathbb{E}[X]"),
        ("", r"\int (p(x) + e^{-x^2}) dx = 1 + \sqrt{\pi}"),
        ("", r"\sum_{i=1}^{m} P(x_i) \frac{1}{m} = \frac{1}{m}"),
        (CONTINUOUS, r"P(X \le a) = P(X < a)"),
        (r"x \sim \mathrm{Bernoulli}(1/2)", r"P(x = 1) = 1/2"),
    ],
)
def test_a_claim_that_needs_more_than_a_finite_table_is_not_refuted(assume, claim):
    assert refuted(assume, claim, budget=8000) is None


def test_a_counterexample_is_small_positive_and_the_same_each_time():
    found = refuted("", r"p(w, x, y, z) = p(z) p(x \mid z) p(w \mid x, z) p(y \mid w, x)")
    assert [str(variable) for variable in found.tables[0].variables] == ["y", "z"]
    assert min(chances(found)) >= Fraction(1, 6)
    assert found == refuted("", r"p(w, x, y, z) = p(z) p(x \mid z) p(w \mid x, z) p(y \mid w, x)")


def test_stated_numbers_give_the_true_value_as_one_side():
    found = refuted(TEST, r"P(D \mid T) = 0.99")
    assert (str(found.left), str(found.right), found.exact) == ("1/6", "0.99", True)


def test_best_points_are_shown_without_a_tie():
    claim = r"\arg\max_x p(x \mid v, y) = \arg\max_x p(y \mid x) p(x \mid v)"
    found = refuted(r"y \perp v", claim)
    assert {str(found.left), str(found.right)} == {"0", "1"}


@pytest.mark.parametrize(
    ("assume", "claim", "indices"),
    [
        ("", r"p(x_{1:n}) = p(x_1) \prod_{i=2}^{n} p(x_i \mid x_{i-1})", {"n": "3"}),
        (
            HMM + r"; 2 \le t \le T",
            r"p(z_t \mid z_{1:t-1}) = p(z_t \mid z_{t-1})",
            {"t": "3", "T": "3"},
        ),
        (
            r"p(x_{1:T}) = p(x_1, x_2) \prod_{t=3}^{T} p(x_t \mid x_{t-1}, x_{t-2}); 3 \le t \le T",
            r"p(x_t \mid x_{1:t-1}) = p(x_t \mid x_{t-1})",
            {"t": "3", "T": "3"},
        ),
    ],
)
def test_a_sequence_is_refuted_at_its_least_length_and_index(assume, claim, indices):
    at = {str(symbol): str(value) for symbol, value in refuted(assume, claim).at}
    assert indices.items() <= at.items()


def test_the_ends_of_a_chain_of_twenty_variables_are_shown_to_be_dependent():
    names = [f"x_{{{i}}}" for i in range(20)]
    links = " ".join(rf"p({b} \mid {a})" for a, b in zip(names, names[1:], strict=False))
    chain = f"p({', '.join(names)}) = p({names[0]}) {links}"
    assert len(chances(refuted(chain, rf"{names[0]} \perp {names[-1]}"))) <= 64
    assert refuted(chain, rf"{names[0]} \perp {names[-1]} \mid {names[7]}", budget=8000) is None


def test_a_witness_is_found_only_for_assumptions_that_can_hold():
    assert witness(scoped(TEST, r"P(T) > 0")[1])
    assert not witness(scoped(TEST + r"; D \perp T", r"P(T) > 0")[1], budget=8000)
