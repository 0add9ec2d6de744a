"""A stand-in for what is not modelled serves a proof, and never a refutation."""

import pytest

from bayesteps import prove
from bayesteps.reading import parse, read_problem
from bayesteps.terms import Opaque

# A claim that holds whatever the stand-in is, and one that does not.
CLAIMS = [
    (r"\mathrm{count}(a) / n + 1 = (\mathrm{count}(a) + n) / n", r"\mathrm{count}(a) = a"),
    (r"p_{t-1}(x, y) = p_{t-1}(x \mid y) p_{t-1}(y)", r"p_t(x, y) = p_{t-1}(x \mid y) p_t(y)"),
    (r"\sum_x p_{\text{data}}(x) = 1", r"p_{\text{data}}(x) = p(x)"),
    (r"H(X) = -\sum_x p(x) \log_2 p(x)", r"H(X) = \sum_x p(x) \log_2 p(x)"),
    (r"\int p(x) = 1", r"\int x p(x) = 1"),
    ("E_k[a x] = a E_k[x]", "E_k[x] = E_j[x]"),
    (r"\sum_{x \in A} c \, p(x) = c \sum_{x \in A} p(x)", r"\sum_{x \in A} p(x) = 1"),
    (r"\sum_{i \in S} c a_i = c \sum_{i \in S} a_i", r"\sum_{i \in S} a_i = \sum_i a_i"),
    (
        r"\sum_{i \in S_k} c a_i = c \sum_{i \in S_k} a_i",
        r"\sum_{i \in S_k} a_i = \sum_{i \in S_j} a_i",
    ),
    (r"E[c z_{nk}] + z_n = c E[z_{nk}] + z_n", r"\sum_{z_n} z_{nk} p(z_n) = z_{nk}"),
    (
        r"\sum_{j=1}^n c x_j^{(i)} = c \sum_{j=1}^n x_j^{(i)}",
        r"\sum_{j=1}^n x_j^{(i)} = n x_j^{(i)}",
    ),
    (
        r"2 \Phi^{-1}(1 - a) / 2 = \Phi^{-1}(1 - a)",
        r"\Phi^{-1}(1 - a) = \Phi^{-1}(1) - \Phi^{-1}(a)",
    ),
    (
        r"\lfloor a \rfloor + \lfloor a \rfloor = 2 \lfloor a \rfloor",
        r"\lfloor 2 a \rfloor = 2 \lfloor a \rfloor",
    ),
    (r"p(y_i, y_{-i}) = p(y_i \mid y_{-i}) p(y_{-i})", r"p(y_i \mid y_{-i}) = p(y_i)"),
    (
        r"\arg\max_k p(C_k \mid x) = \arg\max_k p(x \mid C_k) p(C_k)",
        r"\arg\max_k p(C_k \mid x) = \arg\max_k p(x \mid C_k)",
    ),
    (
        r"p(x, \mathrm{pa}(x)) = p(x \mid \mathrm{pa}(x)) p(\mathrm{pa}(x))",
        r"\sum_x p(x, \mathrm{pa}(x)) = p(\mathrm{pa}(x))",
    ),
]


@pytest.mark.parametrize(("true", "other"), CLAIMS)
def test_it_proves_and_does_not_refute(true, other):
    assert prove(true).verdict == "proved"
    assert prove(other).verdict == "undecided"


@pytest.mark.parametrize("text", [true for true, _ in CLAIMS])
def test_it_is_read_only_on_request(text):
    assert read_problem([text], guessing=True).guess == parse(text).cause
    assert isinstance(parse(text), Opaque)


def test_an_identity_of_unknown_size_is_not_any_matrix():
    claim, law = r"E[x^\top x] = d", r"x \sim N(0, I)"
    assert "declare the shapes" in str(prove(claim, [law]).reason)
    assert prove(claim, [law, r"x \in \mathbb{R}^d"]).verdict == "proved"
    assert prove(claim + " + 1", [law, r"x \in \mathbb{R}^d"]).verdict == "refuted"


def test_a_recursion_is_an_equation():
    rule = r"m_t := a m_{t-1} + b"
    assert prove("m_t - b = a m_{t-1}", [rule]).verdict == "proved"
    assert prove("m_{t+1} - b = a m_t", [rule]).verdict != "refuted"
