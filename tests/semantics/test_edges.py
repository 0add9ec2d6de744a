"""Where a summand may start or stop, and the bounds on one that may do so unseen."""

import pytest
from flint import fmpq

from bayesteps.reading import parse
from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.edges import edges, has_waves, is_marked, is_threshold, majorant
from bayesteps.semantics.unknowns import Interpretation
from bayesteps.terms import Call, Law, LawDensity, Number, Power, Variable

k, n = Variable("k"), Variable("n")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (Call("sin", k), [Call("sin", k)]),
        (Call("log", k), []),
        (LawDensity(k, Law("Exponential", n)), [k > 0]),
        (LawDensity(k, Law("Dirichlet", n)), []),
        (LawDensity(k, Law("Unheard", n)), []),
    ],
    ids=str,
)
def test_waves_and_the_ends_of_a_support_are_edges(term, expected):
    assert [*edges(term)] == expected
    assert has_waves(term) is (term.head == "sin")


@pytest.mark.parametrize(
    ("text", "threshold", "marked"),
    [
        ("2 k > n", True, True),
        ("k > n!", True, True),
        ("k = n", False, True),
        ("k^2 > n", False, False),
        (r"\sin(k)", False, False),
    ],
)
def test_only_a_linear_relation_is_sure_to_be_found(text, threshold, marked):
    assert is_threshold(parse(text), {"k"}) is threshold
    assert is_marked(parse(text), {"k"}, ()) is marked


WAVE = Call("sin", k)


def bound(term):
    return majorant(term, lambda part: not has_waves(part))


@pytest.mark.parametrize(
    "term",
    [
        WAVE / k,
        WAVE**2 - k,
        LawDensity(Number(0), Law("Poisson", WAVE**2)),
        Call("binomial", 5 + WAVE, 2),
    ],
    ids=str,
)
def test_a_majorant_is_smooth_and_no_smaller(term):
    value, point = Interpretation(1000).value, {"k": fmpq(3)}
    assert not has_waves(bound(term))
    assert value(bound(term), point) >= abs(value(term, point))


@pytest.mark.parametrize(
    "term",
    [
        1 / WAVE,
        Power(WAVE, Number(-2)),
        Call("tan", k),
        LawDensity(k, Law("Normal", 0, WAVE**2)),
        LawDensity(k, Law("Unheard", WAVE)),
    ],
    ids=str,
)
def test_what_may_be_of_any_size_has_no_majorant(term):
    with pytest.raises(Unsure):
        bound(term)
