import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from bayesteps import (
    Derivation,
    LimitError,
    Model,
    ModelError,
    Table,
    argmax,
    expectation,
    independent,
    p,
    prove,
    solve,
    total,
)
from bayesteps.kernel import Refusal
from bayesteps.kernel.discrete.tables import contraction, table_product
from bayesteps.terms import Group, equal


def table(name, values, *given):
    return Table(name, values, given, dict.fromkeys([name, *given], ["yes", "no"]))


# Lauritzen and Spiegelhalter's chest clinic.
ASIA = Model(
    [
        table("asia", [0.01, 0.99]),
        table("tub", [[0.05, 0.95], [0.01, 0.99]], "asia"),
        table("smoke", [0.5, 0.5]),
        table("lung", [[0.1, 0.9], [0.01, 0.99]], "smoke"),
        table("bronc", [[0.6, 0.4], [0.3, 0.7]], "smoke"),
        table("either", [[[1, 0], [1, 0]], [[1, 0], [0, 1]]], "lung", "tub"),
        table("xray", [[0.98, 0.02], [0.05, 0.95]], "either"),
        table("dysp", [[[0.9, 0.1], [0.8, 0.2]], [[0.7, 0.3], [0.1, 0.9]]], "bronc", "either"),
    ]
)
asia, tub, smoke = map(ASIA.variable, ["asia", "tub", "smoke"])
lung, either, xray = map(ASIA.variable, ["lung", "either", "xray"])


def test_a_posterior_is_an_exact_fraction():
    assert solve(p(lung("yes") | xray("yes")), assume=ASIA).value == Fraction(192500, 393893)
    assert ASIA.posterior("lung", {"xray": "yes"})["yes"] == Fraction(192500, 393893)


def test_the_lines_wait_to_be_read_and_then_replay():
    result = solve(p(smoke("yes") | lung("yes"), xray("no")), assume=ASIA)
    assert result.value == Fraction(10, 11) and "steps" not in vars(result.outcome.proof)
    rules = [step.rule for step in result.derivation.steps]
    assert rules == ["independence", "definition", "factorization", "table", "arithmetic"]
    assert Derivation.from_json(result.derivation.to_json()).latex() == result.derivation.latex()


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (equal(p(lung("yes")), Fraction(11, 200)), "proved"),
        (equal(p(lung("yes")), Fraction(1, 10)), "refuted"),
        (p(lung("yes") | xray("yes")) > p(lung("yes")), "proved"),
        (p(lung("yes") | xray("no")) > p(lung("yes")), "refuted"),
        (r"P(\text{lung} = \text{yes} | \text{xray} = \text{yes}) \approx 0.49", "proved"),
        (r"P(\text{lung} = \text{yes} | \text{xray} = \text{yes}) \approx 0.48", "refuted"),
        (r"P(\text{lung} = \text{yes} \cup \text{either} = \text{yes}) = 0.064828", "proved"),
        (r"\arg\max_{\text{lung}} P(\text{lung}) = \text{no}", "proved"),
        (r"\arg\max_{\text{lung}} P(\text{lung}) = \text{yes}", "refuted"),
        (independent(asia, smoke), "proved"),
        (independent(asia, smoke, given=xray), "refuted"),
    ],
)
def test_a_claim_is_decided_by_the_tables(claim, verdict):
    assert prove(claim, assume=ASIA).verdict == verdict


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: solve(p(smoke("yes") | either("yes"), lung("no"), tub("no")), ASIA), "impossible"),
        (
            lambda: ASIA.posterior("smoke", {"either": "yes", "lung": "no", "tub": "no"}),
            "impossible",
        ),
        (lambda: solve(p(lung("maybe")), ASIA), "lung has no state maybe; it has yes, no"),
        (lambda: ASIA.variable("lungs"), "did you mean lung"),
        (lambda: solve("P(Z = 1)", ASIA), "no variable Z"),
        (lambda: ASIA.posterior("lung", {"lung": "yes"}), "only once"),
        (lambda: solve(expectation(lung), ASIA), "states that are numbers"),
        (lambda: Model.from_pgmpy("asia.bif"), "not a pgmpy network"),
    ],
)
def test_a_bad_query_is_refused(ask, message):
    with pytest.raises(ModelError, match=message):
        ask()


def test_a_tie_has_no_one_best_point():
    assert "tie" in solve(argmax(p(smoke), smoke), assume=ASIA).reason


def test_a_query_past_the_limit_is_refused():
    names = [f"coin{at}" for at in range(21)]
    with pytest.raises(LimitError, match="2,097,152 entries"):
        Model([Table(name, [0.5, 0.5]) for name in names]).posterior(names)


def test_a_long_chain_is_summarised():
    steps = [Table(f"day{t}", [[0.9, 0.1], [0.2, 0.8]], given=f"day{t - 1}") for t in range(1, 61)]
    model = Model([Table("day0", [1, 0]), *steps])
    result = solve(p(model.variable("day60")(1)), assume=model)
    assert result.value == (1 - Fraction(7, 10) ** 60) / 3
    assert "tables used: 61" in str(result.derivation.steps[0].reason)


def random_network(rng):
    sizes, tables = {name: rng.randint(2, 3) for name in "abcde"}, []
    for at, name in enumerate(sizes):
        given, entries = rng.sample("abcde"[:at], rng.randint(0, min(at, 2))), {}
        for row in product(*[range(sizes[parent]) for parent in given]):
            weights = [rng.randrange(6) + (state == 0) for state in range(sizes[name])]
            entries |= {(*row, s): Fraction(w, sum(weights)) for s, w in enumerate(weights)}
        tables.append(Table(name, entries, given))
    cells = [dict(zip(sizes, cell, strict=True)) for cell in product(*map(range, sizes.values()))]
    joint = [(c, prod(t[tuple(c[name] for name in t.names)] for t in tables)) for c in cells]
    return Model(rng.sample(tables, len(tables))), joint


@pytest.mark.parametrize("seed", range(25))
def test_elimination_agrees_with_adding_up_the_joint(seed):
    rng = random.Random(seed)
    model, joint = random_network(rng)
    one, other, *observed = rng.sample("abcde", rng.randint(3, 4))
    evidence = {name: rng.randrange(2) for name in observed}

    def mass(**fixed):
        return sum(m for cell, m in joint if (evidence | fixed).items() <= cell.items())

    x, y = model.variable(one), model.variable(other)
    first, *rest = [model.variable(name)(state) for name, state in evidence.items()]
    if not mass():
        with pytest.raises(ModelError, match="impossible"):
            solve(p(x(0) | first, *rest), assume=model)
        return
    wanted = {
        cell: mass(**{one: cell[0], other: cell[1]}) / mass()
        for cell in product(range(3), repeat=2)
    }
    found = model.posterior([one, other], evidence).entries
    assert found == {cell: wanted[cell] for cell in found}
    for query, value in [
        (p(x(0) | first, *rest), mass(**{one: 0}) / mass()),
        (p(x(0), y(1) | first, *rest), wanted[0, 1]),
        (p(first, *rest), mass()),
        (total(x * p(x | first, *rest), x), sum(cell[0] * m for cell, m in wanted.items())),
    ]:
        result = solve(query, assume=model)
        assert result.value == value and result.to_dict()["lines"][-1]["latex"]
    best = [cell for cell, m in wanted.items() if m == max(wanted.values())]
    result = solve(argmax(p(x, y | first, *rest), (x, y)), assume=model)
    assert result.claim.right == Group(*best[0]) if len(best) == 1 else "tie" in result.reason


def test_the_kernel_refuses_a_wrong_number():
    scope = ASIA.network.scope()
    assert contraction(equal(p(lung("yes")), Fraction(11, 200)), scope, Group())
    with pytest.raises(Refusal):
        contraction(equal(p(lung("yes")), Fraction(12, 200)), scope, Group())


@pytest.mark.parametrize(
    "wrong",
    [
        total(p(lung("yes") | smoke), smoke),
        p(smoke) * total(p(lung("yes") | smoke), smoke),
        total(p(smoke), smoke) * total(p(lung("yes") | smoke), smoke),
        total(p(smoke) * p(smoke) * p(lung("yes") | smoke), smoke),
        total(p(smoke) * p(lung("no") | smoke), smoke),
        total(total(p(smoke) * p(lung("yes") | smoke), smoke), asia),
    ],
)
def test_the_kernel_wants_each_table_and_each_sum_once(wrong):
    scope = ASIA.network.scope()
    assert table_product(
        equal(p(lung("yes")), total(p(smoke) * p(lung("yes") | smoke), smoke)), scope
    )
    with pytest.raises(Refusal):
        table_product(equal(p(lung("yes")), wrong), scope)


def test_a_pgmpy_network_keeps_its_states_and_the_order_of_its_parents():
    models = pytest.importorskip("pgmpy.models")
    cpd = pytest.importorskip("pgmpy.factors.discrete").TabularCPD
    network = models.DiscreteBayesianNetwork([("a", "c"), ("b", "c")])
    rows = [[0.1, 0.2, 0.3, 0.4], [0.9, 0.8, 0.7, 0.6]]
    network.add_cpds(cpd("a", 2, [[0.5], [0.5]]), cpd("b", 2, [[0.5], [0.5]]))
    with pytest.raises(ModelError, match="c has no table"):
        Model.from_pgmpy(network)
    network.add_cpds(cpd("c", 2, rows, evidence=["b", "a"], evidence_card=[2, 2]))
    assert Model.from_pgmpy(network).posterior("c", {"b": 1, "a": 0})[0] == Fraction(3, 10)
