"""What a network of tables gives, and the tables and steps that are refused."""

from fractions import Fraction

import pytest

from bayesteps.assumptions import Assumptions, Scope
from bayesteps.kernel import Refusal
from bayesteps.kernel.discrete.tables import contraction, table_product, tables_of
from bayesteps.terms import (
    ONE,
    Density,
    Event,
    Group,
    Listed,
    Optimum,
    Random,
    Relation,
    Tabulated,
    Takes,
    Total,
    Variable,
    equal,
)

W, X, Y, Z = map(Random, "wxyz")  # z has no table
w, x, y, z = (Takes(variable, Variable(variable.head)) for variable in (W, X, Y, Z))
x0, x1, y0, y1 = (Takes(variable, value) for variable in (X, Y) for value in (0, 1))
ANY = Group()  # an order of elimination


def p(*targets, given=(), head="p"):
    return Density(head, targets, given)


def table(density, *tenths, states=(0, 1)):
    free = [item for item in density.arguments if isinstance(item.value, Variable)]
    entries = [Fraction(entry, 10) if isinstance(entry, int) else entry for entry in tenths]
    return Tabulated(density, [Listed(*states) for _ in free], entries)


def best(over, density, point):
    return equal(Optimum("argmax", over, (), density), point)


PRIOR, CHANNEL = table(p(x), 4, 6), table(p(y, given=[x]), 10, 0, 0, 10)  # y is x
FOUR, SIX = Fraction(4, 10), Fraction(6, 10)


def scope():
    return Scope(Assumptions([PRIOR, CHANNEL, table(p(w), 10, 0)]))


@pytest.mark.parametrize(
    "tables",
    [
        [],
        [PRIOR, table(p(x), 5, 5)],
        [table(p(x), 4, 6, states=(0, 0))],
        [table(p(x), 4, 5)],
        [table(p(x), -1, 11)],
        [table(p(x), 4, 6, 0)],
        [table(p(x), 10, Variable("a"))],
        [table(p(x, head="q"), 4, 6)],
        [Tabulated(p(x1), [Listed(0, 1)], PRIOR.entries)],
        [PRIOR, table(p(y, given=[x, x]), *[5] * 8)],
        [PRIOR, table(p(y, given=[z]), 10, 0, 0, 10)],
        [PRIOR, table(p(y, given=[x]), 10, 0, 0, 10, states=(1, 0))],
        [table(p(x, given=[y]), 10, 0, 0, 10), CHANNEL],
    ],
)
def test_tables_that_make_no_distribution_are_refused(tables):
    with pytest.raises(Refusal):
        tables_of(Assumptions(tables))


@pytest.mark.parametrize(
    "step",
    [
        (equal(p(y1), SIX), ANY),
        (equal(p(x1, y1), SIX), ANY, ANY),
        (equal(p(x1, Y > 0), SIX), ANY),
        (equal(p(x1, given=[Y > 0]), ONE), ANY),
        (equal(p(x1, given=[x1]), ONE), Group(X, Z)),
        (equal(p(Takes(X, Y + 0)), ONE), ANY),
        (table(p(x, given=[y1]), 0, 10),),
        (best([x, y], p(x, y), (1, 1)), ANY, ANY),
    ],
)
def test_the_tables_give_a_probability_a_posterior_and_a_mode(step):
    assert contraction(step[0], scope(), *step[1:])


@pytest.mark.parametrize(
    "step",
    [
        (equal(p(y1), FOUR), ANY),
        (equal(p(y1), SIX),),
        (equal(p(y1, head="q"), SIX), ANY),
        (equal(p(Takes(Z, 1)), ONE), ANY),
        (equal(p(Takes(X, Variable("a"))), 0), ANY),
        (equal(p(Event("A")), 0), ANY),
        (equal(p(X > 0, given=[Takes(W, 1)]), 0), ANY),
        (equal(p(x1, given=[Takes(W, 1)]), 0), ANY),
        (equal(p(Relation("≈", X, 0)), 0), ANY),
        (equal(p(p(y1) + 2 > X), ONE), ANY),
        (equal(p(x1, given=[x0, y1]), Variable("a")), ANY),
        (equal(p(x1, y1, given=[Takes(W, 1)]), 0), ANY, ANY),
        (table(p(x, given=[y1]), 10, 0),),
        (table(p(x, given=[y1]), 0, 10, states=(1, 0)),),
        (table(p(x, given=[y1], head="q"), 0, 10),),
        (table(p(x, given=[x1]), 4, 6),),
        (Tabulated(p(x, given=[Y > 0]), [Listed(0, 1)], PRIOR.entries),),
        (Tabulated(p(x1), [Listed(0, 1)], PRIOR.entries),),
        (Tabulated(p(X > 0), [Listed(0, 1)], PRIOR.entries),),
        (best([x], p(x), 0), ANY),
        (best([x], p(x), 1),),
        (best([y], p(x), 1), ANY),
    ],
)
def test_what_the_tables_do_not_give_is_refused(step):
    with pytest.raises(Refusal):
        contraction(step[0], scope(), *step[1:])


def summed(over=x, head="p"):
    return Total(over, p(over, head=head) * p(y1, given=[over]))


def test_a_probability_is_a_sum_of_products_of_tables():
    assert table_product(equal(p(y1), summed()), scope())


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (Variable("p"), summed()),
        (p(y1, head="q"), summed()),
        (p(y1, given=[x0]), summed()),
        (p(y1, X < 1), summed()),
        (p(y1), summed(head="q")),
        (p(y1), 2 * summed()),
        (p(y1), Total(z, summed())),
        (p(y1), Total(x, p(y1, given=[x]))),
        (p(y1), summed(Takes(X, Variable("x")[1]))),
        (p(), Total(x, Total(same := Takes(Y, x.value), p(x) * p(same, given=[x])))),
    ],
)
def test_any_other_sum_of_products_is_refused(left, right):
    with pytest.raises(Refusal):
        table_product(equal(left, right), scope())
