from fractions import Fraction

import numpy
import pytest

from bayesteps import Model, ModelError, Table, solve

ROWS = {"ill": {"pos": 0.99, "neg": 0.01}, "well": {"pos": 0.05, "neg": 0.95}}
STATES = {"D": ["ill", "well"], "T": ["pos", "neg"]}


def test_dicts_tuples_and_arrays_give_the_same_exact_table():
    nested = Table("T", ROWS, given="D")
    flat = {(d, t): value for d, row in ROWS.items() for t, value in row.items()}
    array = numpy.array([[0.99, 0.01], [0.05, 0.95]], dtype="float32")
    assert nested["well", "pos"] == Fraction(1, 20)
    assert Table("T", flat, given="D").entries == nested.entries
    assert Table("T", array, given="D", states=STATES).entries == nested.entries


def test_a_frame_has_its_rows_first_and_a_series_its_levels():
    frame = pytest.importorskip("pandas").DataFrame.from_dict(ROWS, orient="index")
    wanted = Table("T", ROWS, given="D").entries
    assert Table("T", frame, given="D").entries == wanted
    assert Table("T", frame.stack(), given="D").entries == wanted


def test_a_joint_table_shows_both_margins_in_every_format():
    table = Table(["X", "Y"], [[0.1, 0.4], [0.3, 0.2]])
    assert str(table).splitlines()[-1].split() == ["total", "0.4", "0.6", "1"]
    assert "0.6" in table.latex() and "<table" in table._repr_html_()


def test_a_nearly_whole_row_is_rescaled_and_the_output_says_so():
    table = Table("X", [0.3333333] * 3)
    assert table[0] == Fraction(1, 3)
    assert "rescaled" in str(table) and "rescaled" in str(solve("P(X = 0)", assume=table))


@pytest.mark.parametrize(
    ("values", "states", "message"),
    [
        ({**ROWS, "well": {"pos": 0.05, "neg": 0.9}}, None, "row for D = well adds up to 0.95"),
        ({"ill": ROWS["ill"]}, STATES, "no row for D = well"),
        ({**ROWS, "well": {"pos": 1}}, None, "no entry for D = well, T = neg"),
        ({**ROWS, "dead": ROWS["ill"]}, STATES, "D has no state 'dead'"),
        ({"ill": {"pos": 1.5, "neg": -0.5}}, None, r"outside \[0, 1\]"),
        ({"ill": {"pos": float("nan")}}, None, "not a number"),
        ({"ill": {"pos": "1e-999999999"}}, None, "not a number"),
        ([[0.5, 0.5]], STATES, "1 entries for the 2 states of D"),
        ({"ill": 1}, None, "where the states of T belong"),
        ({("ill", "pos", "x"): 1}, None, "does not fit"),
        ({}, None, "needs states"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(values, states, message):
    with pytest.raises(ModelError, match=message):
        Table("T", values, given="D", states=states)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([Table("a", [[1]], given="b"), Table("b", [[1]], given="a")], "cycle: a → b → a"),
        ([Table("a", [1]), Table("a", [1])], "a has two tables"),
        ([Table("a", [0.5, 0.5]), Table("b", [[1]], given="a")], "no row for a = 1"),
        ([Table("a", [1]), Table("b", [[1], [1]], given="a")], "a has no state 1"),
    ],
)
def test_tables_that_make_no_network_are_refused(tables, message):
    with pytest.raises(ModelError, match=message):
        Model(tables)


def test_a_table_may_stand_beside_other_statements():
    assumed = [Table("T", ROWS, given="D"), r"P(D = \text{ill}) = 0.01"]
    assert solve(r"P(D = \text{ill} | T = \text{pos})", assume=assumed).value == Fraction(1, 6)
