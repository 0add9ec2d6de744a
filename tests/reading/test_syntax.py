"""Spellings, the reach of each operator, and what is refused."""

from fractions import Fraction

import pytest

from bayesteps.errors import LimitError, ReadError
from bayesteps.reading import parse, read_problem
from bayesteps.terms import Apply, Call, Group, Number, Variable
from bayesteps.terms.builders import log, p, sqrt, summation, total, variables

a, b, c, i, n, x, y = variables("a b c i n x y")


@pytest.mark.parametrize(
    ("spelling", "plain"),
    [
        ("P（A|B）=P（B|A）*P(A）/ P（B）", r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}"),
        (r"p\,(x\vert{}y) \tag{1.2}", "p(x|y)"),
        (r"{\displaystyle p\left(x \middle| y\right),\,}", "p(x|y)"),
        ("p(θ∣x) ∝ p(x∣θ)∗p(θ)", r"p(\theta|x) \propto p(x|\theta) p(\theta)"),
        ("σ² + x₁ ≤ θ̂", r"\sigma^2 + x_1 \le \hat\theta"),
        ("Σ_x p(x)", r"\sum_x p(x)"),
        ("log(theta) + sqrt(x)", r"\log \theta + \sqrt{x}"),
        (r"\underbrace{p(x)}_{\text{prior}} \overset{(1)}{=} {a \over b}", r"p(x) = \frac ab"),
        (r"\begin{aligned} a &= b \\ &= c. \end{aligned}", "a = b = c"),
        (r"x \perp\!\!\!\perp y, w \mid z", r"x \perp (y, w) | z"),
        (r"\underset{x}{\mathrm{arg\,max}}\; p(x)", r"\argmax_x p(x)"),
        (r"\operatorname*{argmax}_{x \in [0, 1]} p(x)", r"\arg\max_{0 \le x \le 1} p(x)"),
        (r"\iint p(x, y) \, \mathrm{d}x \, \mathrm{d}y", r"\int \int p(x, y) dx dy"),
        (r"\max_x a + b + x + \max_y c + y + 1", r"\max_x [a + b + x] + \max_y [c + y] + 1"),
        (r"\int dx \, p(x)", r"\int_{-\infty}^{\infty} p(x) dx"),
        (r"P(A \cap \bar{B})", "P(A B^c)"),
        (r"P(A \setminus B)", r"P(A \cap \neg B)"),
        ("P(rain | Wet = yes)", r"P(\text{rain} \mid \text{Wet} = \text{yes})"),
        (r"p(x_1, x_2, \dots, x_n)", "p(x_{1:n})"),
        (r"p(x_1) p(x_2) \cdots p(x_n)", r"\prod_{i=1}^n p(x_i)"),
        (r"p(x_2 | x_1) \cdots p(x_n | x_{1:n-1})", r"\prod_{i=2}^n p(x_i | x_{<i})"),
        (r"x_0^2 + \dots + x_n^2", r"\sum_{i=0}^n x_i^2"),
        (r"p(x_{-i}) p(x_{1:n})", "p(x_{1:i-1}, x_{i+1:n}) p(x_{1:n})"),
        (r"\prod_{i=1}^n p(x^{(i)})", r"\prod_{i=1}^n p(x_i)"),
        (r"\langle x \rangle_{q(x)}", r"\mathbb{E}_{x \sim q(x)}[x]"),
        (r"1\{x > 0\}", r"\mathbb{1}[x > 0]"),
        (r"x \mathrel{\perp\mspace{-10mu}\perp} \{y, w\}", r"x \perp y, w"),
        (r"x \centernot{\perp\!\!\!\perp} y", r"x \not\perp y"),
        (r"\mathrm{KLD}(q(x) \mid\mid p(x))", r"D_{KL}(q(x) \mathbin{\|} p(x))"),
        (r"\mathrm{h}[q(x)]", "H[q(x)]"),
        (r"{}_n \mathrm{C}_k a^k", r"\binom{n}{k} a^k"),
        (r"\left(\begin{array}{c} n \\ k \end{array}\right) a^k", r"{n \choose k} a^k"),
        (
            r"\left\{\begin{array}{ll} a, & x > 0 \\ b, & \text{else} \end{array}\right.",
            r"\begin{cases} a & \text{if $x > 0$}; \\ b & \text{otherwise.} \end{cases}",
        ),
        (r"\mathrm{P(A)} = 0.5 \quad \text{(by Bayes' rule)} (\#eq:half)", "P(A) = 0.5"),
        (r"\int p(x_{1:n}) dx_1, \dots, dx_n", r"\int p(x_{1:n}) dx_{1:n}"),
        (r"P(\bigcap_{i=1}^n A_i)", r"P(A_1 \cap \dots \cap A_n)"),
        (r"\sum_{i,j=1}^n a_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n a_{i,j}"),
        (r"\sum_{i=1}^n a_i + b_i + c", r"\sum_{i=1}^n (a_i + b_i) + c"),
        (r"a_i = \sum_{i=1}^n b_i + c_i", r"a_i = (\sum_{i=1}^n b_i) + c_i"),
        (r"\sum_k a_k / \sum_j a_j^2", r"\sum_{k=1}^K a_k / \sum_{j=1}^K a_j^2"),
        (r"E_{q(z) q(w)}[z w]", r"E_{z \sim q(z)}[E_{w \sim q(w)}[z w]]"),
        (r"\mathcal{N}(x, m, v)", r"\mathcal{N}(x \mid m, v)"),
        (r"\mathbf{w}^T \mathbf{x}", r"\mathbf{w}^{\mathbf{T}} \mathbf{x}"),
        (r"p(x \mid \theta^{old})", r"p{(x \mid \theta^\text{old})}"),
        (r"\prod_{i=1}^n p(x^i)", r"\prod_{i=1}^n p(x_i)"),
        ("p(X; Z = k)", "p(X, Z = k)"),
        ("f(h = 1) + f(h = 0)", "f(1) + f(0)"),
        (r"\prod_{i=1}^n (a_i) c^n \cdot d", r"(\prod_{i=1}^n a_i) c^n d"),
        (r"\prod_{i=1}^n (a_i) \cdot c", r"(\prod_{i=1}^n a_i) c"),
        (r"\prod_{i=1}^n (a_i) c", r"\prod_{i=1}^n (a_i c)"),
        (r"\prod_{i=1}^n a \cdot c", r"(\prod_{i=1}^n a) c"),
        (r"\frac12 + 5\%", r"\frac{1}{2} + 0.05"),
    ],
)
def test_spellings_agree(spelling, plain):
    assert parse(spelling) == parse(plain)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a/bc", a / (b * c)),
        (r"a/b \log c", (a / b) * log(c)),
        (r"a/b \cdot c", (a / b) * c),
        (r"\log a b", log(a * b)),
        (r"\log(a) b", log(a) * b),
        (r"\log a \log b", log(a) * log(b)),
        (r"\log (1 - a)^n", log((1 - a) ** n)),
        (r"\sqrt{a} b", sqrt(a) * b),
        (r"\sum_x p(x) + a", total(p(x), x) + a),
        (
            r"\sum_{i=1}^n x_i / \sum_{i=1}^n y_i",
            summation(x[i], i, 1, n) / summation(y[i], i, 1, n),
        ),
        ("a(b + c)^2", a * (b + c) ** 2),
        ("n(n - 1)!", n * Call("factorial", n - 1)),
        ("f(a + b)", Apply(Variable("f"), Group(a + b), Group())),
        ("2|a| + |b|c|x|", 2 * abs(a) + abs(b) * c * abs(x)),
        ("-a^2", -(a**2)),
        ("0.1", Number(Fraction(1, 10))),
    ],
)
def test_operators_reach_as_in_print(text, term):
    assert parse(text) == term


def test_a_prior_stands_outside_a_product_over_the_data():
    problem = read_problem([r"\prod_{i=1}^n p(x_i | y) p(y)"])
    assert problem.claims[0] == parse(r"\left(\prod_{i=1}^n p(x_i | y)\right) p(y)")
    assert "ending there" in str(problem.readings[0])


def test_a_derivative_is_taken_before_the_point_is_put_in():
    for text in (r"\frac{d}{dx} x^2 |_{x = a}", r"\left. \frac{d}{dx} x^2 \right|_{x = a}"):
        assert parse(text).args == (x, a, x**2)


@pytest.mark.parametrize("text", ["a/bc", r"\log p(x) q(x)", r"\sum_x p(x) + q(x)", "u(x)"])
def test_a_choice_is_reported(text):
    assert read_problem([text]).readings


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("p(x", "never closed", "(x"),
        ("x)", "closes nothing", ")"),
        (r"p(x \not", "not expected", r"\not"),
        ("a + ", "ends where", ""),
        (r"a + \foo", "not a command", r"\foo"),
        ("1 + p(x|x)", "twice", "p(x|x)"),
        ("p(x | y | z)", "one bar", "| y | z)"),
    ],
)
def test_what_cannot_be_read_has_a_place_and_a_cause(text, cause, place):
    with pytest.raises(ReadError, match=cause) as caught:
        parse(text)
    assert text[caught.value.position :] == place


@pytest.mark.parametrize(
    "text",
    [
        "(" * 500 + "x" + ")" * 500,
        "(" * 20_000,
        "{" * 10_000 + "}" * 10_000,
        "-" * 5000 + "x",
        "x" + "/x" * 5000,
        r"\bar" * 3000 + " x",
        r"\sqrt" * 3000 + " x",
        r"\sum_x" * 3000 + " x",
        "x" + "^x" * 5000,
        "x + " * 10_000 + "x",
        "9" * 5000,
        "2^{10^{10}}",
        "(9^{9999})^{9999}",
    ],
    ids=lambda text: text[:8],
)
def test_limits(text):
    with pytest.raises(LimitError):
        parse(text)


def test_words_in_a_probability_are_never_a_remark():
    assert parse(r"P(\text{by bus})").targets[0].head == "by bus"
