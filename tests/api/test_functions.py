"""What the entry points add to the deciders."""

import pytest

from bayesteps import LimitError, ReadError, prove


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


def test_the_caret_of_a_long_formula_on_many_lines_is_under_the_fault():
    with pytest.raises(ReadError) as caught:
        prove("x +\n" * 200 + r"\oops" + " + x" * 200 + " = 1")
    _, line, caret = str(caught.value).splitlines()
    assert line[caret.index("^") :].startswith(r"\oops") and len(line) < 130
