"""Substitution never captures, and never reaches a bound symbol."""

import pytest

from bayesteps.errors import TermError
from bayesteps.reading import read_problem
from bayesteps.terms import Named, Variable, flattened, substitute
from bayesteps.terms.builders import P, events, p, parameters, summation, total, variables

a, b, c, n = parameters("a b c n")
x, y = variables("x y")


@pytest.mark.parametrize(
    ("term", "old", "new", "expected"),
    [
        (r"\sum_{i=1}^n a i", "a", "i", r"\sum_{i'=1}^n i i'"),
        (r"\sum_{i=1}^i i", "i", "n", r"\sum_{i=1}^n i"),
        (r"\sum_{i=1}^i (i + 1)^2", "i + 1", "a", r"\sum_{i=1}^i (i + 1)^2"),
        (r"\sum_{i=1}^n i", "a", "i", r"\sum_{i=1}^n i"),
        (r"\sum_{x_1} p(x_{1:2}) x_1", "x_1", "a", r"\sum_{x_1} p(x_{1:2}) x_1"),
    ],
)
def test_only_free_occurrences_are_replaced(term, old, new, expected):
    term, old, new, expected = read_problem([term, old, new, expected]).claims
    assert substitute(term, {old: new}) == expected


def test_a_bound_member_cannot_be_renamed_out_of_the_way():
    for values in ({a: x[1]}, {x[2]: a}):
        with pytest.raises(TermError):
            substitute(total(p(x[1:2]) * a * x[2], x[1]), values)


def test_moving_an_index_moves_the_members_that_are_bound():
    moved = substitute(total(p(x[n], x[n - 1]), x[n - 1]), {n: n + 1, x[n]: x[n + 1]})
    assert moved == total(p(x[n + 1], x[n]), x[n])


def test_a_label_is_kept_only_while_it_names_the_same_thing():
    s = Variable("s")
    assert substitute(Named(s, a + b), {a: c}) == c + b
    assert substitute(Named(s[a], a + b), {a: c}) == Named(s[c], c + b)
    assert substitute(Named(s, a + b), {c: a}) == Named(s, a + b)


def test_subs_renames_a_variable_only_for_another_variable():
    assert p(x).subs(x, y) == p(y)
    assert p(x).subs(x, a) == p(x(a))
    assert p(x(1)).subs(x, y) == p(x(1))
    assert summation(a, b, 1, n).subs(a + 1, y) == summation(a, b, 1, n)


def test_only_a_meet_of_events_is_spread_over_the_arguments():
    first, second = events("A B")
    assert flattened(P(first & second)).targets == P(first, second).targets
    for whole in (P((x > 0) & (x < 1)), P(~(first & second))):
        assert flattened(whole) == whole
