"""What is printed is what an author would type, and reads back as the same term."""

import random
from fractions import Fraction

import pytest

from bayesteps.reading import parse
from bayesteps.terms import (
    Block,
    Call,
    Density,
    Expectation,
    Group,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Proportional,
    Random,
    Relation,
    Sum,
    Takes,
    Times,
    Total,
    Variable,
    own_value,
)
from bayesteps.terms.conversion import to_sympy
from bayesteps.terms.printing import latex, text

a, b, i, n, x, y = map(Variable, "abinxy")
X, Y = own_value(Random("x")), own_value(Random("y"))


def density(targets, given=(), head="p", style=""):
    return Density(head, Group(*targets), Group(*given), style=style)


AS_TYPED = [
    (r"p(x \mid y) \, p(y)", "p(x | y) p(y)"),
    (r"y \perp v \mid x", "y ⊥ v | x"),
    (r"(a, b) \perp c", "(a, b) ⊥ c"),
    (r"\frac{p(x, y)}{\int p(x, y) \, dx}", "p(x, y) / ∫ p(x, y) dx"),
    (r"\int_{-\infty}^{\infty} p(x) \, dx = 1", "∫_{-∞}^∞ p(x) dx = 1"),
    (r"\sum_{i=1}^{m} P_X(x_i) = 1", "∑_{i=1}^m P_X(x_i) = 1"),
    (r"P(X = x \cap Y = y)", "P(X = x ∩ Y = y)"),
    (r"P(A \cap \bar{B}) \le P(A^c \cup B \mid \neg C)", "P(A ∩ ¬B) ≤ P(A^c ∪ B | ¬C)"),
    (r"P(a \le X \le b)", "P(a ≤ X ≤ b)"),
    (r"p(x; \theta) = p_{\theta}(x)", "p(x; θ) = p_θ(x)"),
    (r"p(\theta' \mid x = 1) \neq p(\theta^* \mid x = 0)", "p(θ' | x = 1) ≠ p(θ* | x = 0)"),
    (r"p(x_t \mid z_{1:t-1})", "p(x_t | z_{1:t-1})"),
    (r"p(x_1, \dots, x_n) = \prod_{i=1}^{n} p(x_i)", "p(x_1, …, x_n) = ∏_{i=1}^n p(x_i)"),
    (r"p(k \mid \theta) \propto_{\theta} \theta^k", "p(k | θ) ∝_θ θ^k"),
    (r"\underset{x}{\mathrm{arg\,max}} \, p(y \mid x) \, p(x)", "argmax_x p(y | x) p(x)"),
    (r"\sum_{i=1}^{n} x_{i^2} e^{a^2}", "∑_{i=1}^n x_{i²} e^{a²}"),
    (r"\max_{1 \le i \le n} x_i", "max_{1 ≤ i ≤ n} x_i"),
    (r"\mathbb{E}[X^2 \mid Y] - \mathrm{Var}(X)", "E[X² | Y] - Var(X)"),
    (r"\mathbb{E}_{q(z)}[\log p(x, z)]", "E_{q(z)}[log p(x, z)]"),
    (r"\mathrm{KL}(q(z) \,\|\, p(z \mid x))", "KL(q(z) ‖ p(z | x))"),
    (r"I(X; Y) = H(X) - H(X \mid Y)", "I(X; Y) = H(X) - H(X | Y)"),
    (r"\mathcal{N}(x \mid \mu_0, \sigma^2)", "N(x | μ_0, σ²)"),
    (
        r"x_i \mid \lambda \sim \mathrm{Poisson}(\lambda), \quad i = 1, \dots, n",
        "x_i | λ ~ Poisson(λ),  i = 1, …, n",
    ),
    (r"p(x) = 2 x, \quad 0 < x < 1", "p(x) = 2 x,  0 < x < 1"),
    (r"\bar{x} := \frac{1}{n} \sum_{i=1}^{n} x_i", "x̄ := (1/n) ∑_{i=1}^n x_i"),
    (r"\binom{n}{k} \theta^k (1 - \theta)^{n-k}", "C(n, k) θ^k (1 - θ)^{n-k}"),
    (r"\frac{\Gamma(a)}{k!} \sqrt{2 \pi} e^{-x}", "(Γ(a)/k!) √(2 π) e^{-x}"),
    (r"\frac{\partial}{\partial \mu} \ln(1 + \mu)", "∂/∂μ ln(1 + μ)"),
    (r"0.990 \cdot 0.5 > \lvert x \rvert", "0.990 · 0.5 > |x|"),
    (r"X \in \mathbb{R}^{m \times d}", "X ∈ ℝ^{m × d}"),
    (r"X^{\top} X \succ 0", "Xᵀ X ≻ 0"),
]


@pytest.mark.parametrize(("source", "plain"), AS_TYPED)
def test_a_formula_prints_as_it_was_typed(source, plain):
    term = parse(source)
    assert (latex(term), text(term)) == (source, plain)


@pytest.mark.parametrize(
    ("term", "source"),
    [
        (Sum(i, 1, n, x[i]) * a, r"\left(\sum_{i=1}^{n} x_i\right) a"),
        (Sum(i, 1, n, x[i] + a), r"\sum_{i=1}^{n} (x_i + a)"),
        (Product(i, 1, n, x[i] * density([Y])), r"\prod_{i=1}^{n} (x_i \, p(y))"),
        (Call("log", a) * b, r"(\log a) \, b"),
        (Call("log", a) * Call("log", b), r"\log a \log b"),
        (Call("log", (1 - a) ** 2), r"\log((1 - a)^2)"),
        (Call("log", a) ** 2, r"(\log a)^2"),
        (Over(a, b, style="slash") * x, r"(a/b) \, x"),
        (Over(a, b * x, style="slash"), "a / (b x)"),
        (
            Sum(i, 1, n, Over(x[i], Sum(i, 1, n, x[i]), style="slash")),
            r"\sum_{i=1}^{n} x_i / \left(\sum_{i=1}^{n} x_i\right)",
        ),
        (a - (b - x), "a - (b - x)"),
        (a * -b, r"a \cdot (-b)"),
        ((a**b) ** x, "(a^b)^x"),
        (Variable("x'") ** 2, "(x')^2"),
        (a * 2, r"a \cdot 2"),
        (2 * Over(1, 2), r"2 \cdot \frac{1}{2}"),
        (Variable("p") * (1 - a), r"p \cdot (1 - a)"),
        (density([Takes(Random("x"), Number(1))], [Takes(Random("y"), a)]), r"p(x = 1 \mid y = a)"),
    ],
)
def test_nothing_swallows_its_neighbour(term, source):
    assert latex(term) == source
    assert parse(source) == term


def arithmetic(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice([a, b, x[i], Number(2), Number(Fraction(5, 2), style="decimal")])
    left, right = arithmetic(rng, depth - 1), arithmetic(rng, depth - 1)
    return rng.choice(
        [
            Plus(left, right),
            Plus(left, Minus(right)),
            Minus(left),
            Times(left, right, style=rng.choice(["", "", "cdot"])),
            Over(left, right, style=rng.choice(["", "slash"])),
            Power(left, rng.choice([a, Number(2), Minus(b), a + b])),
            Call(rng.choice(["log", "sin"]), left),
            Sum(i, 1, n, left),
            Product(i, 1, n, left),
        ]
    )


def value(term, point):
    """By plain recursion, so that brackets and the place of a sign make no difference."""
    match term:
        case Sum() | Product():
            parts = [value(term.body, {**point, x[i]: member}) for member in (0.3, 1.9)]
            return parts[0] + parts[1] if isinstance(term, Sum) else parts[0] * parts[1]
        case Call(head, (argument,)):
            return 1 / (3 + value(argument, point) ** 2) + len(head + "s" * (head == "sin"))
        case Plus():
            return sum(value(part, point) for part in term.args)
        case Times(args=(first, *rest)):
            return value(first, point) * (value(Times(*rest), point) if rest else 1)
        case Minus(operand):
            return -value(operand, point)
        case Over(above, below):
            return value(above, point) / (value(below, point) or 1)
        case Power(base, exponent):
            return (abs(value(base, point)) + 0.1) ** value(exponent, point)
    return point[term] if term in point else float(to_sympy(term))


def test_random_arithmetic_reads_back_with_the_same_value():
    rng, point = random.Random(1), {a: 0.7, b: 1.3, x[i]: 2.1}
    for _ in range(400):
        term = Sum(i, 1, n, x[i] * arithmetic(rng, 3))
        assert value(parse(latex(term)), point) == pytest.approx(value(term, point)), latex(term)


@pytest.mark.parametrize(
    ("name", "source", "plain"),
    [
        ("thetahat_MAP", r"\hat{\theta}_{\mathrm{MAP}}", "θ̂_MAP"),
        ("xbold_t-1", r"\mathbf{x}_{t-1}", "𝐱_{t-1}"),
        ("rain", r"\text{rain}", "rain"),
        ('"what"', r"\text{what}", "what"),
        (r"}\input{a}_5%", r"\text{\}\textbackslash{}input\{a\}\_5\%}", r"}\input{a}_5%"),
        ("a\x1b[2J\nb", "\\text{a\ufffd[2J b}", "a\ufffd[2J b"),
    ],
)
def test_a_name_is_spelled_or_else_is_text(name, source, plain):
    assert (latex(Variable(name)), text(Variable(name))) == (source, plain)


def test_an_unknown_style_is_never_printed():
    for source, _ in AS_TYPED:
        term = parse(source)

        def restyled(node, style):
            return node.map(lambda arg: restyled(arg, style)).with_style(style)

        assert latex(restyled(term, r"sum:1:\bad")) == latex(restyled(term, ""))


@pytest.mark.parametrize(
    ("term", "source"),
    [
        (Number(Fraction(1, 3), style="decimal:2"), r"\frac{1}{3}"),
        (Number(Fraction(1, 8), style="decimal:1"), "0.125"),
        (Power(a, 3, style="root"), "a^3"),
        (Power(a, b, style="exp"), "a^b"),
        (density([X], head="q", style="P"), "q(x)"),
        (density([X], style="q"), "p(x)"),
        (Expectation(density([Y]), density([X], [Y])), r"\mathbb{E}_{p(y)}[p(x \mid y)]"),
        (density([Takes(Random("x"), 0, style="subscript")]), "p(x = 0)"),
        (Block(x, 2, n, style="before"), "x_{2:n}"),
        (Total(X, density([X]), style="sum:1:2"), r"\sum_{x} p(x)"),
        (Expectation(density([X], head="q"), x), r"\mathbb{E}_{q(x)}[x]"),
        (
            (Relation("<", a, b) & Relation("<", x, y)).with_style("chain"),
            r"a < b \text{ and } x < y",
        ),
        (Proportional(density([X, Y]), a, Group(x)), r"p(x, y) \propto_x a"),
    ],
)
def test_a_style_that_would_change_the_meaning_is_not_followed(term, source):
    assert latex(term) == source


def test_a_number_of_any_length_prints():
    assert text(Number(10**5000)) == "1" + "0" * 5000
