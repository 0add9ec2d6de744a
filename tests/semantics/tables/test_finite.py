import pytest
from flint import fmpq

from bayesteps.reading import parse
from bayesteps.semantics.arithmetic import Undefined, Unsure
from bayesteps.semantics.tables import FiniteEvaluator, Site, World

BITS, THREE = (fmpq(0), fmpq(1)), (fmpq(0), fmpq(1), fmpq(2))
# y = 2 never happens.
TABLE = {(0, 0): 1, (0, 1): 2, (1, 0): 3, (1, 1): 4}
WORLD = World((Site("~x", BITS), Site("~y", THREE)), {"p": TABLE, "q": {(0, 0): 1, (1, 2): 1}})
ORIGIN = {"x": fmpq(0), "y": fmpq(0)}
IMPOSSIBLE = {"x": fmpq(0), "y": fmpq(2)}


def value(text, point=ORIGIN, world=WORLD, lenient=False):
    return FiniteEvaluator(world, lenient=lenient).value(parse(text), point)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"p(x, y)", fmpq(1, 10)),
        (r"p(x \mid y)", fmpq(1, 4)),
        (r"q(x)", fmpq(1, 2)),
        (r"p(x = 1 \mid y = 1)", fmpq(2, 3)),
        (r"p(x = 7)", 0),
        (r"P(x + y \ge 1 \mid x < 1)", fmpq(2, 3)),
        (r"\sum_y p(x \mid y) p(y)", fmpq(3, 10)),
        (r"p(y) \sum_y p(x, y)", fmpq(3, 25)),
        (r"\sum_y p(x)", fmpq(9, 10)),
        (r"\mathbb{E}[x y]", fmpq(2, 5)),
        (r"\mathrm{Var}(x \mid y)", fmpq(3, 16)),
        (r"\max_y p(x \mid y)", fmpq(1, 3)),
        (r"\arg\max_x p(x \mid y)", 1),
    ],
)
def test_terms_have_their_exact_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    "text",
    [r"p(x \mid y)", r"p(y) p(x \mid y)", r"\log p(y)", r"1 / p(y)", r"\sum_x p(x \mid y)"],
)
def test_what_is_undefined_is_zero_only_for_the_kernel(text):
    assert value(text, IMPOSSIBLE, lenient=True) == 0
    with pytest.raises(Undefined):
        value(text, IMPOSSIBLE)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        (r"p(x \mid y) \propto p(x, y)", True),
        (r"p(x \mid y) \propto p(y \mid x)", False),
        (r"p(x \mid y) \propto -p(x, y)", False),
        (r"\arg\max_y p(y \mid x) = \arg\max_y \log p(x, y)", True),
        (r"\arg\max_x q(x) = \arg\max_x p(x)", False),
        (r"x \perp y", False),
        (r"H(x \mid y) < H(x)", True),
        (r"p(x \mid y = 1) \approx 0.33", True),
        (r"p(x \mid y = 1) \approx 0.5", False),
    ],
)
def test_statements_are_true_or_false(text, truth):
    assert value(text) is truth


def test_independence_given_an_event_says_nothing_of_its_complement():
    sites = tuple(Site(name, (fmpq(1), fmpq(0))) for name in ("~A", "~B", "~C"))
    rows = {(a, b, 0): 1 for a in (0, 1) for b in (0, 1)} | {(0, 0, 1): 1, (1, 1, 1): 1}
    world = World(sites, {"p": rows})
    assert value(r"A \perp B \mid C", {}, world)
    assert not value(r"A \perp B \mid \bar{C}", {}, world)


NARROW = World((Site("~x", BITS, continuous=True, width=fmpq(1, 4)),), {"p": {(0,): 1, (1,): 1}})


def test_a_density_is_a_mass_over_a_width_and_still_integrates_to_one():
    assert value("p(x)", world=NARROW) == 2
    assert value(r"\int p(x) dx", world=NARROW) == 1
    assert value(r"\int_{1/2}^{\infty} p(x) dx", world=NARROW) == fmpq(1, 2)


@pytest.mark.parametrize(
    "text",
    [
        r"P(x \le 1)",
        r"\int (p(x) + e^{-x^2}) dx",
        r"\arg\min_x (p(x) + (x - 1/3)^2)",
        r"\log(p(x) p(x)) = 2 \log p(x)",
    ],
)
def test_what_a_few_cells_or_a_rounded_logarithm_cannot_tell_is_left_open(text):
    with pytest.raises(Unsure):
        value(text, world=NARROW)
