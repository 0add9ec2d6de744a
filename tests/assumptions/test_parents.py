"""A formula depends on every member that it mentions, however it is indexed."""

import pytest

from bayesteps import prove

UNITS = r"x_i \sim N(0, 1), i = 1, …, 3"


@pytest.mark.parametrize(
    ("claim", "law"),
    [
        ("Var(y) = 1", r"y \sim N(\sum_{i=1}^3 x_{4-i}, 1)"),
        ("Var(y) = 1", r"y | x_{1:2} \sim N(x_3, 1)"),
        ("Var(y) = 0", r"y := \sum_{i=1}^3 x_{4-i}"),
        (r"E[\sum_{i=1}^3 x_{4-i}] = \sum_{i=1}^3 x_{4-i}", "a > 0"),
    ],
)
def test_no_member_is_taken_for_a_constant(claim, law):
    assert prove(claim, [UNITS, law]).outcome.verdict == "refuted"
