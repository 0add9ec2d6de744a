import pytest
from flint import arb, fmpq

from bayesteps.semantics.arithmetic import Unsure, power
from bayesteps.semantics.series import mean, series

ZERO = fmpq(0)


def halves(k):
    return power(fmpq(1, 2), k + 1)


def spike(k):
    return halves(k) * int(k == 25)


def test_a_series_is_followed_past_a_distant_peak():
    found = series(lambda k: power(fmpq(300), k) / arb(k + 1).gamma(), [ZERO], ZERO, None, 1e-10)
    assert found.overlaps(arb(300).exp()) and found.rad() < 1e-7 * found


@pytest.mark.parametrize(
    "term",
    [lambda k: 1 / (k + 1), lambda k: arb(k + 1).gamma() / power(fmpq(1000), k)],
    ids=["harmonic", "falls, then grows"],
)
def test_a_divergent_series_has_no_value(term):
    with pytest.raises(Unsure):
        series(term, [ZERO], ZERO, None, 1e-10)


def test_a_spike_is_found_under_a_law_or_a_bound():
    for found in (
        mean(spike, halves, [ZERO], 1e-10),
        series(spike, [ZERO], ZERO, None, 1e-10, halves),
    ):
        assert found.overlaps(arb(2) ** -26) and found.rad() < 1e-9


def test_a_spike_beyond_the_last_term_is_inside_the_ball():
    found = mean(lambda k: halves(k) * int(k == 200), halves, [ZERO], 1e-10)
    assert found.contains(arb(2) ** -201)
