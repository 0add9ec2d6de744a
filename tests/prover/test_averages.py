import pytest
from problems import problem

from bayesteps import derive, prove
from bayesteps.kernel import Refusal, algebra
from bayesteps.kernel.abstract import densities, inequalities
from bayesteps.proof import end_of
from bayesteps.prover.joints import without_sums

ELBO = r"E_{q(z)}[\log \frac{p(x,z)}{q(z)}]"
TWINS = [
    ("E[X E[X|Y]] = E[E[X|Y]^2]", "E[X E[X|Y]] = E[X]^2", []),
    (r"Var[E[X|Y]] \le Var[X]", r"Var[E[X|Y]] \ge Var[X]", []),
    (rf"\log p(x) = {ELBO}", rf"\log p(x) > {ELBO}", ["q(z) = p(z|x)"]),
    (r"E[1/X] \ge 1/E[X]", r"E[1/X] \le 1/E[X]", ["X > 0"]),
    (r"KL(q(z) \| p(z|x)) = 0", "p(z|x) = p(z)", ["q(z) = p(z|x)"]),
    ("E[E[X|Y]] = E[X]", "E[E[X|Y]^2] = E[X]^2", []),
    ("Var[X] = E[X^2] - E[X]^2", "Var[X] = E[X^2] - E[X]", []),
    ("Var[X] = E[Var[X|Y]] + Var[E[X|Y]]", "Var[X] = E[Var[X|Y]]", []),
    ("Cov(a X + b, Y) = a Cov(X, Y)", "Cov(a X + b, Y) = a Cov(X, Y) + b", []),
    ("Var[X + Y] = Var[X] + Var[Y]", "Var[X - Y] = Var[X] - Var[Y]", [r"X \perp Y"]),
    ("Var[X + Y] = Var[X] + Var[Y]", "E[X^2 Y] = E[X^2] E[Y]", ["Cov(X, Y) = 0"]),
    (r"E[\sum_{i=1}^n X_i] = \sum_{i=1}^n E[X_i]", r"E[\sum_{i=1}^n X_i] = n E[X_1]", []),
    (r"E[X^2] \ge E[X]^2", r"E[X^3] \ge E[X]^3", []),
    (r"E[\log X] \le \log E[X]", r"E[\log X] \ge \log E[X]", []),
    (r"E[(X - c)^2] \ge Var[X]", r"E[(X - c)^2] \le Var[X]", []),
    (rf"\log p(x) \ge {ELBO}", rf"\log p(x) = {ELBO}", []),
    (r"KL(q(z) \| p(z)) \ge 0", r"KL(q(z) \| p(z)) = KL(p(z) \| q(z))", []),
    ("I(X; Y) = H(X) - H(X | Y)", "I(X; Y) = H(X) - H(Y | X)", []),
    (r"H(X | Y) \le H(X)", r"H(X, Y) \le H(X)", []),
    (r"I(X; Z) \le I(X; Y)", r"I(X; Y) \le I(X; Z)", [r"X \perp Z \mid Y"]),
    (r"E[(Y - g(X))^2] \ge E[(Y - E[Y|X])^2]", r"E[(Y - X)^2] \le E[(Y - E[Y|X])^2]", []),
    (r"KL(q(x) \| p(x)) + c \ge c", r"KL(q(x) \| p(x)) + c \ge 0", []),
    (r"P(X \ge a) \le E[X]/a", r"P(X \ge a) \le E[X]/a^2", [r"X \ge 0", "a > 0"]),
    (r"P(|X| \ge a) \le E[|X|]/a", r"P(X \ge a) \le E[X]/a", ["a > 0"]),
    (r"P(|X - E[X]| \ge a) \le Var[X]/a^2", r"P(|X| \ge a) \le Var[X]/a^2", ["a > 0"]),
    (r"P(X \ge a) \le e^{-t a} E[e^{t X}]", r"P(X \le a) \le e^{-t a} E[e^{t X}]", ["t > 0"]),
    (r"E[\mathbb{1}[X = 1]] = P(X = 1)", r"E[\mathbb{1}[X = 1]] = P(X = 0)", []),
    (r"E[X Y]^2 \le E[X^2] E[Y^2]", r"E[X Y]^2 \le E[X]^2 E[Y]^2", []),
    (r"Cov(X, Y)^2 \le Var[X] Var[Y]", r"Cov(X, Y)^2 \ge Var[X] Var[Y]", []),
    (
        r"H(X_{1:n}) = \sum_{i=1}^n H(X_i | X_{1:i-1})",
        r"H(X_{1:n}) = \sum_{i=1}^n H(X_i)",
        [],
    ),
    (r"H(X_{1:n}) \le \sum_{i=1}^n H(X_i)", r"H(X_{1:n}) \ge \sum_{i=1}^n H(X_i)", []),
    (
        r"Var[A x + b] = A Var[x] A^\top",
        r"Var[A x] = A^\top Var[x] A",
        [r"x \in \mathbb{R}^d", r"b \in \mathbb{R}^d", r"A \in \mathbb{R}^{d \times d}"],
    ),
]


@pytest.mark.parametrize(("true", "false", "assume"), TWINS)
def test_a_fact_about_averages_is_proved_briefly_and_its_twin_refuted(true, false, assume):
    assert len(prove(true, assume).derivation.steps) <= 6
    assert prove(false, assume).verdict == "refuted"


def test_the_variances_of_independent_terms_add():
    each = r", \quad i = 1, \dots, n"
    apart, spread = r"X_i \perp X_{1:i-1}" + each, r"Var[X_i] = \sigma^2" + each
    mean = r"\bar{X} := \frac{1}{n} \sum_{i=1}^n X_i"
    assert prove(r"Var[\bar{X}] = \sigma^2 / n", [apart, spread, mean]).verdict == "proved"
    assert prove(r"Var[\bar{X}] = \sigma^2 / n", [spread, mean]).verdict != "proved"
    assert prove(r"Var[\sum_{i=1}^n X_i] = \sum_{i=1}^n Var[X_i]").verdict == "refuted"


def test_a_tail_is_bounded_by_the_moments_that_were_assumed():
    stated = [r"E[X] = \mu", r"Var[X] = \sigma^2", "k > 0", r"\sigma > 0"]
    assert prove(r"P(|X - \mu| \ge k \sigma) \le 1/k^2", stated).verdict == "proved"
    assert prove(r"P(X \ge 6) \le 1/2", ["E[X] = 3", r"X \ge 0"]).verdict == "proved"
    assert prove(r"P(X \ge 6) \le 1/3", ["E[X] = 3", r"X \ge 0"]).verdict != "proved"


def test_the_closest_density_is_the_most_likely():
    best = r"\argmin_\theta KL(p(x) \| q(x|\theta)) = \arg%s_\theta E_{p(x)}[\log q(x|\theta)]"
    assert prove(best % "max").verdict == "proved"
    assert prove(best % "min").verdict != "proved"


def test_a_chain_mixes_equalities_with_bounds():
    bound = (
        derive(r"\log p(x)", assume="q(z) > 0")
        .eq(r"\log \sum_z q(z) \frac{p(x,z)}{q(z)}")
        .ge(r"\sum_z q(z) \log \frac{p(x,z)}{q(z)}")
    )
    assert bound.statement.head == "≥" and "Jensen" in str(bound.steps[-1].reason)


@pytest.mark.parametrize(
    ("claim", "function", "accepted"),
    [
        (r"E[X]^2 \le E[X^2]", "t^2", True),
        (r"E[X]^2 \ge E[X^2]", "t^2", False),
        (r"E[X]^3 \le E[X^3]", "t^3", False),
        (r"\frac{1}{E[X]} \le E[\frac{1}{X}]", r"\frac{1}{t}", False),
    ],
)
def test_jensen_needs_one_curvature_on_the_whole_range(claim, function, accepted):
    arguments = problem(claim, evidence=[function, "t", "E[X]"])
    if accepted:
        assert inequalities.jensen(*arguments).statement == arguments[0]
    else:
        with pytest.raises(Refusal):
            inequalities.jensen(*arguments)


def test_a_bound_passes_only_through_what_is_monotone():
    claim, scope, part = problem(r"c \cdot 1 \le c \cdot 2", "c > 0", evidence=[r"1 \le 2"])
    assert inequalities.increasing(claim, scope, algebra.sign(part, scope))
    for text in (r"d \cdot 1 \le d \cdot 2", r"-1 \le -2", r"\frac{3}{1} \le \frac{3}{2}"):
        claim, scope = problem(text)
        with pytest.raises(Refusal):
            inequalities.increasing(claim, scope, algebra.sign(part, scope))


def test_the_bound_on_a_logarithm_needs_mass_below_the_line():
    text = r"q(z) - p(z) \le q(z) \log \frac{q(z)}{p(z)}"
    claim, scope = problem(text)
    assert inequalities.log_bound(claim, scope).statement == claim
    with pytest.raises(Refusal):
        inequalities.log_bound(claim, problem("1 = 1")[1])


def test_a_mean_keeps_every_member_that_it_mentions():
    text = r"E_{p(x_{1:n})}[%s] = E_{p(x_1)}[%s]"
    assert densities.marginal_mean(*problem(text % ("x_1", "x_1")))
    with pytest.raises(Refusal):
        densities.marginal_mean(*problem(text % ("x_1 x_n", "x_1 x_n")))


def test_averages_within_averages_are_not_multiplied_out_without_end():
    inner = "Var[Z | X] X"
    claim, scope = problem(f"Var[X + {inner} | y] = Var[X | y] + Var[{inner} | y]")
    assert len([*end_of(claim.left, without_sums(claim.left, scope)).walk()]) <= 1000
