import pytest
from flint import arb, fmpq

from bayesteps.semantics.arithmetic import Unsure, exp, power
from bayesteps.semantics.quadrature import integral, landmarks, slope

ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)
PI = arb.pi()


def assert_close(found, true):
    assert found.overlaps(arb(true))
    assert found.rad() < 1e-7 * abs(arb(true))


@pytest.mark.parametrize(
    ("curve", "low", "high", "true"),
    [
        (lambda x: exp(-((x - 50) ** 2) * 50), None, None, (PI / 50).sqrt()),
        (lambda x: 1 / (1 + x * x), None, None, PI),
        (lambda x: power(x * (1 - x), -HALF), ZERO, ONE, PI),
        (lambda x: power(x, -HALF) * exp(-x), ZERO, None, PI.sqrt()),
        (
            lambda x: power(x, fmpq(3000)) * power(1 - x, fmpq(7000)),
            ZERO,
            ONE,
            arb(3001).gamma() * arb(7001).gamma() / arb(10002).gamma(),
        ),
    ],
    ids=["distant peak", "heavy tails", "U shape", "singular end", "narrow peak"],
)
def test_an_integral_is_enclosed_with_no_hint_of_where_its_mass_is(curve, low, high, true):
    assert_close(integral(curve, [ZERO], low, high, 1e-10), true)


@pytest.mark.parametrize(
    ("curve", "low", "high"),
    [
        (lambda x: 1 / x, ONE, None),
        (lambda x: 1 / x, ZERO, ONE),
        (lambda x: x / (1 + x * x), None, None),
        (lambda x: arb(x).sin(), ZERO, None),
        (lambda x: fmpq(int(x < fmpq(1, 3))), ZERO, ONE),
    ],
    ids=["at infinity", "at a pole", "Cauchy mean", "oscillating", "unmarked jump"],
)
def test_an_integral_that_does_not_settle_has_no_value(curve, low, high):
    with pytest.raises(Unsure):
        integral(curve, [ZERO], low, high, 1e-10)


def test_landmarks_find_both_edges_of_a_narrow_window():
    width = fmpq(1, 10**4)
    marks = landmarks([lambda x: abs(x - 50) - width, lambda x: x - 50])
    assert [float(x) for x in marks] == pytest.approx([0, 49.9999, 50, 50.0001], abs=1e-10)


def test_a_slope_is_enclosed_and_a_kink_has_none_that_is_certain():
    assert_close(slope(exp, ONE), exp(ONE))
    kink = slope(abs, ZERO)
    assert kink.contains(1) and kink.contains(-1)
