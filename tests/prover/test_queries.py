import pytest

from bayesteps import prove, solve

CHAIN = "p(a, b, c, d) = p(a) p(b|a) p(c|b) p(d|c)"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("p(d)", "∑_c p(d | c) ∑_b p(c | b) ∑_a p(a) p(b | a)"),
        ("p(d | a, b)", "∑_c p(c | b) p(d | c)"),
        ("p(b | a, c, d)", "p(b | a) p(c | b) / ∑_{b'} p(b' | a) p(c | b')"),
        ("p(a | b = 1)", "p(a) p(b = 1 | a) / ∑_{a'} p(a') p(b = 1 | a')"),
        ("p(c | b)", "p(c | b)"),
    ],
)
def test_a_query_is_written_in_the_factors_with_the_sums_inward(query, answer):
    result = solve(query, CHAIN)
    assert str(result.derivation.result) == answer
    assert prove(result.to_dict()["claim"], CHAIN).verdict == "proved"


def test_a_variable_outside_the_model_is_not_answered():
    assert solve("p(a | z)", CHAIN).verdict == "undecided"


def test_a_reason_names_each_variable_that_its_line_sums_over():
    *_, summed, cancelled = solve("p(c | b, d)", CHAIN).derivation.steps
    assert str(summed.reason) == "the model's factorization, summed over a"
    assert str(cancelled.reason) == "cancel the common factors"
