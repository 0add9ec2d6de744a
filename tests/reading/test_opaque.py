"""What is well formed but not modelled prints back, and is never proved or refuted."""

import pytest

from bayesteps import derive, prove, solve
from bayesteps.assumptions import Scope
from bayesteps.errors import TermError
from bayesteps.kernel import PRIMITIVES, Refusal
from bayesteps.reading import parse
from bayesteps.terms import Opaque, Variable, equal, substitute
from bayesteps.terms.printing import latex

LIMIT = r"\lim_{n \to \infty} a / n"
FORMULAS = [
    (LIMIT + " = 0", "limits"),
    (r"P(\bigcup_{i=1}^n A_i) \le \sum_{i=1}^n P(A_i)", "union"),
    (r"\sum_{x \in A} p(x) = P(X \in B)", "a set is read"),
    (r"\sum_{\substack{k : \\ k < n}} k \le 1", "over all values"),
    (r"y = dz/dx", "derivative"),
    (r"1 + 4 + \cdots + (3n - 2) = n", "no pattern"),
    (r"a_1 - a_2 + a_3 - \cdots + a_n = 0", "not modelled"),
    (r"x^2 + x \Big|_0^1 = 2", "brackets around"),
    (r"\left[ e^{-x} \right]_0^\infty = -1", "limits"),
    (r"\sum a_{ij} = 1", "what this runs over"),
    (r"p(\{x_i\}) = \prod_i p(x_i)", "members of a set"),
    (r"E[I_A] = P(A)", "indicator"),
    (r"E[\mathbb{1}_A] = P(A)", "condition"),
    (r"E[z_{nk}] = \sum_{n,k} z_{nk}", "two indices"),
    (r"\prod_{i=1}^n p(x_i^{(j)}) = p(x^{(j)})", "two indices"),
    (r"p_{t-1}(x) = p_t(x)", "subscript"),
    (r"E_k[x] = \mu_k", "subscript"),
    (r"\log p(x) = -x^2 + \text{const}", "constant"),
    (r"\mathrm{softmax}(a) = count(a) / n", "not a known function"),
    (r"x \sim \mathrm{Foo}(1)", "known families"),
    ("f(a = 1) = f(b = 1)", "different equations"),
    (r"X \overset{d}{=} Y", "marked d"),
    (r"X_n \xrightarrow{p} X", "→"),
    (r"x = \lfloor a \rfloor \pm b", "±"),
    (r"A \subseteq B", "assumed"),
    (r"P(A, B) = P(A) P(B) \quad \text{if they are independent}", "condition"),
    (r"P(A, B) = P(A) P(B) \text{ (independence)}", "remark"),
    (r"x = a / b c", "above or below"),
    ("y = 1/2x", "above or below"),
    (r"y = \log(x)^2", "whichever is meant"),
    (r"\int p(x, y) = 1", "differential"),
    (r"p(x_1, x_3, \dots, x_n) > 0", "steps of one"),
    (r"\frac{\partial L}{\partial x} = 0", "define L"),
    (r"a = 1 \implies b = 1 \implies c = 1", "chain"),
]


@pytest.mark.parametrize(("text", "cause"), FORMULAS)
def test_it_is_undecided_with_its_cause_and_prints_back(text, cause):
    result, term = prove(text), parse(text)
    assert result.verdict == "undecided"
    assert cause in str(result.reason)
    assert isinstance(term, Opaque)
    assert parse(latex(term)) == term


def test_an_opaque_assumption_leaves_no_counterexample():
    assert prove("a = 0").verdict == "refuted"
    assert prove("a = 0", [r"\lim_{n \to \infty} a n = 0"]).verdict == "undecided"
    assert solve(LIMIT).verdict == "undecided"


def test_neither_a_scope_nor_the_kernel_admits_it():
    term = parse(LIMIT)
    with pytest.raises(TermError, match="out of scope"):
        derive(term + 1)
    for primitive in PRIMITIVES.values():
        with pytest.raises(Refusal, match="not modelled"):
            primitive(equal(term, term), Scope.of(()))


def test_every_symbol_counts_as_free_and_none_can_be_replaced():
    term, (a, n, x) = parse(LIMIT), map(Variable, "anx")
    assert term.symbols == {a, n}
    assert substitute(term, {x: a}) == term
    with pytest.raises(TermError, match="substitute"):
        substitute(term, {a: n})


def test_a_command_inside_words_is_not_passed_on():
    assert r"\input" not in latex(parse(r"\lim_n \text{\input notes}"))
