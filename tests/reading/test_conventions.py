"""Shorthand is read as the longer formula that it stands for."""

from contextlib import suppress

import pytest

from bayesteps import prove
from bayesteps.errors import LimitError, ReadError
from bayesteps.reading import parse, read_problem
from bayesteps.terms import Call, Opaque, Random, Variable

SAME = [
    ("|x||y|", "|x| |y|"),
    (r"2 |f(x)||\mathbf{A}^{-1}|", r"2 |f(x)| |\mathbf{A}^{-1}|"),
    ("|a| b ||x||", r"|a| b \|x\|"),
    ("||x|| b |a|", r"\|x\| b |a|"),
    ("KL(p(x|y)||q(x|y))", r"KL(p(x|y) \| q(x|y))"),
    (r"\frac{1}{n} \sum x_i", r"\frac{1}{n} \sum_{i=1}^n x_i"),
    (r"\sum x \, p(x)", r"\sum_x x \, p(x)"),
    (r"p(x_1, x_2, \dots, x_n) - \prod_i p(x_i)", r"p(x_{1:n}) - \prod_{i=1}^n p(x_i)"),
    (r"p(x_t, x_{t-1}, \dots, x_1) - \prod_i p(x_i)", r"p(x_{1:t}) - \prod_{i=1}^t p(x_i)"),
    (r"p(x_1, y_1, x_2, y_2, \dots, x_n, y_n)", "p(x_{1:n}, y_{1:n})"),
    (r"p(w \mid \{x_i\}_{i=1}^n)", r"p(w \mid x_{1:n})"),
    (
        r"p(x_1) p(x_2 \mid x_1) p(x_3 \mid x_2, x_1) \cdots p(x_n \mid x_1, \dots, x_{n-1})",
        r"p(x_1) \prod_{i=2}^n p(x_i \mid x_{1:i-1})",
    ),
    ("P(state_{t+1} = 1)", r"P(\text{state}_{t+1} = 1)"),
    (r"p(w \mid \{x_1, \dots, x_n\})", r"p(w \mid x_{1:n})"),
    (r"1 + 2 + \cdots + n", r"\sum_{i=1}^n i"),
    (r"1 + r + r^2 + \cdots", r"\sum_{i=0}^\infty r^i"),
    (r"n (n - 1) \cdots (n - k + 1)", r"\prod_{i=n-k+1}^n i"),
    (r"-a_1 - a_2 \cdots - a_n", r"\sum_{i=1}^n (-a_i)"),
    (r"\sum_{k \ge 1} r^k", r"\sum_{k=1}^\infty r^k"),
    (r"\sum_{i \in [n]} a_i", r"\sum_{i=1}^n a_i"),
    (r"\sum_{i=1:n} a_i", r"\sum_{i=1}^n a_i"),
    (r"\sum_{k \le t} P(X = k)", r"\sum_k \mathbb{1}[k \le t] P(X = k)"),
    (r"n \sum_{i : y_i = 1} x_i", r"n \sum_{i=1}^n \mathbb{1}[y_i = 1] x_i"),
    (r"n \sum_{i < j} a_i a_j", r"n \sum_{j=1}^n \sum_{i=1}^{j-1} a_i a_j"),
    (r"n b_j \sum_{i < j} a_i", r"n b_j \sum_{i=1}^{j-1} a_i"),
    (r"\int_{[a, b]} x \, dx", r"\int_a^b x \, dx"),
    (r"\int_{x > 0} e^{-x} dx", r"\int_0^\infty e^{-x} dx"),
    (r"\int_{x=0}^{1} \frac{dx}{1 + x}", r"\int_0^1 \frac{1}{1 + x} dx"),
    (r"\left[ c x^2 \right]_a^b", "c b^2 - c a^2"),
    (r"x e^x \Big|_a^b", "b e^b - a e^a"),
    (r"\partial_\theta \log \theta", r"\frac{\partial}{\partial \theta} \log \theta"),
    (r"\mathbb{E}_{q(z)} \log p(z)", r"\mathbb{E}_{q(z)}[\log p(z)]"),
    (r"\mathrm{E}^2(X)", "E[X]^2"),
    (r"\mathrm{logit}^{-1}(a)", r"\mathrm{sigmoid}(a)"),
    (r"\mathbf{P}(X \mid y) \mathbf{E}[Z]", r"P(X \mid y) E[Z]"),
    ("P(A - B)", r"P(A \cap \neg B)"),
    (r"\mathbbm{1}(a = 1, b = 0)", r"\mathbb{1}[a = 1, b = 0]"),
    (r"\nicefrac{1}{12,000} + 1\,500", r"\frac{1}{12000} + 1500"),
    (r"x \sim N(0,100)", r"x \sim N(0, 100)"),
    (r"x_i > 0, \quad i = 1 \ldots n", r"x_i > 0, \quad i = 1, \dots, n"),
    (r"z \sim \mathrm{Cat}([w_1, \dots, w_K])", r"z \sim \mathrm{Cat}(w)"),
    (
        r"\begin{cases} c & a > 0 \text{ and } b > 0 \\ 0 & \text{else} \end{cases}",
        r"c \, \mathbb{1}[a > 0, b > 0]",
    ),
]

# Assumptions, a true claim, and its false twin.
TWINS = [
    ([], r"\sum (x_i - c) = \sum x_i - n c", r"\sum (x_i - c) = \sum x_i - n - c"),
    (["f(x) := x^3"], "f''(x) = 6 x", "f'(x) = 6 x"),
    (["f(x) := x^3"], "f'(2) = 12", "f'(2) = 8"),
    ([], r"\cosh x + \sinh x = e^x", r"\cosh x - \sinh x = e^x"),
    ([], r"P(\neg a \mid b) = 1 - P(a \mid b)", r"P(a \mid \neg b) = 1 - P(a \mid b)"),
    (["P(+r) = 0.2"], "P(-r) = 0.8", "P(-r) = 0.2"),
    ([], "H(p, q) - H(p) = KL(p || q)", "H(p, q) - H(q) = KL(p || q)"),
    ([], r"F_{XY}(a, b) = P(X \le a, Y \le b)", r"F_{XY}(a, b) = P(X \le b, Y \le a)"),
    ([], "E[A X + B] = A E[X] + B", "E[X Y] = Y E[X]"),
    ([], r"P(H \mid D) \propto P(D \mid H) P(H)", r"P(H \mid D) \propto P(D \mid H)"),
    ([r"Y \perp X, Z"], "E[Y Z] = E[Y] E[Z]", "E[Y Z] = E[Y] + E[Z]"),
    (
        [r"L(a) := k \log a"],
        r"\frac{d L(\hat{a})}{d a} = k / \hat{a}",
        r"\frac{d L(\hat{a})}{d a} = 0",
    ),
    ([r"X \perp Y, W \mid Z"], r"X \perp Y \mid Z, W", r"X \perp Y \mid W"),
    ([r"A \perp B, C"], r"A \perp B", r"B \perp C"),
    ([], r"\sum_i (x_i - m) = \sum_i x_i - n m", r"\sum_i (x_i - m) = \sum_i x_i - m^2"),
    ([], "E[A X] = A E[X]", "E[A X] = E[A] E[X]"),
    (
        [r"y := A x + B \eta", r"E[\eta] = 0"],
        "E[y] = A E[x]",
        r"\mathrm{Var}(y) = A^2 \mathrm{Var}(x)",
    ),
]


@pytest.mark.parametrize(("short", "long"), SAME)
def test_shorthand_is_the_longer_formula(short, long):
    assert not isinstance(parse(long), Opaque)
    assert parse(short) == parse(long)


@pytest.mark.parametrize(("assumed", "true", "false"), TWINS)
def test_a_reading_tells_a_claim_from_its_twin(assumed, true, false):
    assert prove(true, assumed).verdict == "proved"
    assert prove(false, assumed).verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("E[A X + B] = 0", "A is read as random"),
        ("E[A X] = A E[X]", "A is read as a constant"),
        (r"\sum x_i = n", "the sum is read as over i"),
        ("P(+r) = 0.2", "r is read as taking the values +r, -r"),
    ],
)
def test_a_reading_that_decides_is_stated(text, reading):
    assert reading in map(str, read_problem([text]).readings)


def test_an_average_over_a_defined_condition_is_not_taken_for_none():
    assert prove(r"E[E[X \mid Y]] = E[X]", [r"X \sim U(0, 1)", "Y := X^3"]).verdict != "refuted"


def test_a_second_distribution_is_of_the_same_variable():
    problem = read_problem(["p(x)"], [r"X \sim U(0, 1)", r"q(x) = 2, \quad 0 < x < 1/2"])
    assert len({x for term in problem.claims + problem.assumptions for x in term.find(Random)}) == 1


@pytest.mark.parametrize(
    "text",
    [r"\int p() dx = \prod_i p()", r"a \in \{0, 1)", r"x_i \sim N(0, 1), \quad i = p(x), \dots, n"],
)
def test_damaged_notation_is_opaque_or_refused(text):
    with suppress(ReadError):
        assert isinstance(parse(text), Opaque)


def test_a_term_from_python_has_limits_too():
    deep = wide = Variable("a")
    for _ in range(300):
        deep = Call("log", deep)
    for _ in range(40):
        wide = Call("log", wide) / Call("sin", wide)
    for term in (deep, wide, Variable("a") * 10**5000):
        with pytest.raises(LimitError):
            read_problem([term])
