"""The independences that would make a refuted claim true."""

import pytest

from bayesteps import prove


@pytest.mark.parametrize(
    ("claim", "assume", "needs"),
    [
        ("p(x | y, z) = p(y | x, z) p(x | z) / p(y)", [], ["y ⊥ z"]),
        ("p(x | y, z, w) = p(x | w)", [r"x \perp y | z, w"], ["x ⊥ z | w"]),
        (r"x \perp y, z", [r"x \perp y | z"], ["x ⊥ z"]),
        ("Var[X + Y] = Var[X] + Var[Y]", [], ["X ⊥ Y"]),
        ("Var[X + Y] = Var[X] - Var[Y]", [], []),
    ],
)
def test_the_weakest_repair_is_given(claim, assume, needs):
    assert [*map(str, prove(claim, assume).needs)] == needs


def test_a_slip_among_many_variables_is_repaired():
    kept = ", ".join(f"x_{{{at}}}" for at in range(1, 25))
    claim = rf"p(a | b, {kept}) = \frac{{p(b | a, {kept}) p(a)}}{{p(b | {kept})}}"
    (need,) = prove(claim).needs
    assert (len(need.left), len(need.right), need.given) == (1, 24, ())
