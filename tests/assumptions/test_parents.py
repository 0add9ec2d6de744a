"""A formula depends on every member that it mentions, however it is indexed."""

import pytest

from bayesteps import parse, prove
from bayesteps.assumptions import Scope
from bayesteps.errors import ModelError
from bayesteps.terms import Density, Distributed, Event, Group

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


@pytest.mark.parametrize("targets", [Group(), Group(Event("A"))])
def test_only_a_variable_has_a_law(targets):
    with pytest.raises(ModelError, match="not about the values"):
        Scope.of([Distributed(Density("p", targets, Group()), parse(r"x \sim N(0, 1)").law)])
