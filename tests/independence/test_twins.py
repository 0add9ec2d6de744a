"""Independences that do not follow, each from something that nearly says one.

A row of `twins.txt` is `independence ;; assumptions`, with ` ; ` between assumptions. A third
field is a sum, under which the question is asked.
"""

from contextlib import suppress
from pathlib import Path

import pytest
from problems import problem

from bayesteps.errors import ModelError
from bayesteps.independence import certificate
from bayesteps.independence.blocks import run_of
from bayesteps.independence.closure import Closure
from bayesteps.independence.semigraphoid import Inference, Triple, follows
from bayesteps.independence.statements import deciding
from bayesteps.terms import Independent, Member, Sum, Takes, Variable, variable_of

LINES = Path(__file__).with_name("twins.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("row", [line for line in LINES if line and not line.startswith("#")])
def test_an_independence_that_does_not_follow_has_no_certificate(row):
    claim, assumed, *binders = row.split(" ;; ")
    claim, scope, *binders = problem(claim, *assumed.split(" ; "), evidence=binders)
    scope = scope.under(*binders) if binders else scope
    assert isinstance(claim, Independent)
    with suppress(ModelError):  # to call the assumptions no model is to show nothing
        assert certificate(claim, scope) is None


@pytest.mark.parametrize("triple", [Triple(0b01, 0b11, 0), Triple(0b01, 0b10, 0b01)])
def test_the_sets_of_an_inference_may_not_overlap(triple):
    step = Inference(triple, None, "contraction", 0b10)
    known = tuple(Inference(needed, "granted") for needed in step.needed())
    assert not follows(step._replace(premises=known), known, ())


def test_a_triple_includes_no_condition_from_outside_it():
    assert not Triple(0b001, 0b010, 0).includes(Triple(0b001, 0b010, 0b100))


def test_what_the_search_finds_is_checked(monkeypatch):
    monkeypatch.setattr(Closure, "inference", lambda _, goal: Inference(goal))
    assert certificate(*problem("x ⊥ z", "x ⊥ y", "y ⊥ z")) is None


def test_a_value_at_another_index_is_no_run():
    x = Variable("x")
    assert run_of(Takes(variable_of(x[1]), x[1]))
    assert not any(run_of(Takes(variable_of(x[1]), value)) for value in (x[2], x + 1))


def test_no_one_variable_settles_a_tie_or_a_sum():
    i, x, y = Variable("i"), variable_of(Variable("x")), variable_of(Variable("y"))
    assert deciding(Takes(x, y)) is None
    assert deciding(Sum(i, 1, 3, Member(x, i)) > 0) is None
