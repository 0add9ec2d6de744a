"""What the entry points add to the deciders."""

import pytest

from bayesteps import LimitError, prove


def test_a_repair_is_searched_for_only_when_it_is_asked_for(monkeypatch):
    searches = []
    monkeypatch.setattr("bayesteps.api.result.explained", lambda o: searches.append(o) or o)
    result = prove("p(x | y) = p(x)")
    assert result.verdict == "refuted" and result.counterexample and not searches
    assert result.needs == () and len(searches) == 1


def test_a_problem_that_outruns_the_stack_is_refused(monkeypatch):
    def endless(*arguments):
        return endless(*arguments)

    monkeypatch.setattr("bayesteps.api.functions.decide", endless)
    with pytest.raises(LimitError, match="nested too deeply"):
        prove("x = x")
