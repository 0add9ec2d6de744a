import random
from itertools import combinations, permutations

import networkx
import pytest
from problems import problem

from bayesteps.assumptions import Scope
from bayesteps.errors import ModelError
from bayesteps.independence import (
    certificate,
    factorizations,
    from_graph,
    markov_blanket,
    parents,
    pieces,
)
from bayesteps.independence.semigraphoid import Inference, Triple, follows
from bayesteps.terms import Group, Independent, Random, Variable

HMM = r"p(x_{0:T}, z_{1:T}) = p(x_0) \prod_{t=1}^{T} p(x_t | x_{t-1}) p(z_t | x_t)"
IID = r"p(x_{1:n} | w) = \prod_{i=1}^{n} p(x_i | w)"
CONTROLS = r"p(x_{0:T} | u_{1:T}) = p(x_0) \prod_{t=1}^{T} p(x_t | x_{t-1}, u_t)"
EMISSIONS = r"p(z_{0:T} | x_{0:T}) = \prod_{t=0}^{T} p(z_t | x_t)"
CHAIN = r"p(x_{0:T}) = p(x_0) \prod_{t=1}^{T} p(x_t | x_{t-1})"
NORMALS = [r"x \sim N(0, 1)", r"y \sim N(x, 1)", r"z \sim N(y, 1)"]
UNITS = r"x_i \sim N(0, 1), i = 1, …, 3"
TWINS = [
    (["x ⊥ y, w | z"], "w ⊥ x | y, z", "x ⊥ y"),
    (["x ⊥ y | z", "x ⊥ z"], "x ⊥ y, z", "y ⊥ z"),
    (["x ⊥ y | z, w", "x ⊥ z | y, w", "p(x,y,z,w) > 0"], "x ⊥ y, z | w", "x ⊥ y, z"),
    (["x ⊥ y | z", "x ⊥ z | y", "p(x,y) > 0"], "x ⊥ y | z", "x ⊥ y, z"),
    (["p(x|y,z) = p(x|z)"], "x ⊥ y | z", "x ⊥ z | y"),
    (["p(x,y,z) = p(x,z) p(y,z) / p(z)"], "x ⊥ y | z", "x ⊥ y"),
    (["p(x,y|z=0) = p(x|z=0) p(y|z=0)"], "x ⊥ y | z=0", "x ⊥ y | z"),
    (["p(x=0,y=0) = p(x=0) p(y=0)"], "x=0 ⊥ y=0", "x ⊥ y"),
    (["A ⊥ B | C"], r"\bar{A} ⊥ B | C", r"A ⊥ B | \bar{C}"),
    (["A ⊥ B ∩ C"], "C ∩ B ⊥ A", "A ⊥ B"),
    (["X ⊥ Y | Z"], "X > 0 ⊥ Y = 1 | Z = 2", "X > 0 ⊥ Y = 1 | Z > 2"),
    (["q(x,y) = q(x) q(y)"], r"x \perp_q y", "x ⊥ y"),
    (["p(x,y,z) = p(x,y) p(z|y)"], "x ⊥ z | y", "x ⊥ y"),
    (["p(x,y|u,v) = p(x|u) p(y|v)"], "x ⊥ y | u", "x ⊥ y"),
    (["p(x,y,z) = p(x) p(y|x) p(z|y)", "x ⊥ y"], "x ⊥ z", "y ⊥ z"),
    (["p(x,y) = p(x) p(y)"], "x ⊥ y", "x ⊥ y | z"),
    (NORMALS, "x ⊥ z | y", "x ⊥ z"),
    ([r"w \in \mathbb{R}^2", r"w \sim N(0, I)", r"y \sim N(w_1, 1)", NORMALS[0]], "y ⊥ x", "y ⊥ w"),
    ([*NORMALS[:1], "y := 2 x", *NORMALS[2:], r"v \sim N(0, 1)"], "z ⊥ v", "z ⊥ x"),
    ([UNITS, r"y \sim N(\sum_{i=1}^2 x_{3-i}, 1)"], "y ⊥ x_3", "y ⊥ x_1"),
    ([UNITS, "y := x_1 + x_2"], "y ⊥ x_3", "y ⊥ x_1"),
    ([UNITS, r"y | x_{1:2} \sim N(x_2, 1)"], "y ⊥ x_3", "y ⊥ x_2"),
    ([NORMALS[0], "p(y_{1:2}) = f(y_1, y_2)"], "x ⊥ y_1", "y_1 ⊥ y_2"),
    ([IID, r"i \ne j"], "x_i ⊥ x_j | w", "x_i ⊥ x_j"),
    ([IID, r"i \le j"], "x_{1:i-1} ⊥ x_j | w", "x_i ⊥ x_j | w"),
    ([HMM], "z_{t+1:T} ⊥ z_{1:t} | x_t", "z_{t+1:T} ⊥ z_{1:t-1} | z_t"),
    ([HMM, r"s \le t"], "x_{s-1} ⊥ x_{t+1} | x_{s:t}", "x_{s-1} ⊥ x_t | x_{s:t-1}"),
    ([CONTROLS], "x_{t-1} ⊥ u_t | u_{1:t-1}", "x_{t-1} ⊥ u_t"),
    ([EMISSIONS, CHAIN], "z_t ⊥ z_{0:t-1} | x_{t-1}", "z_t ⊥ z_{0:t-1}"),
    ([r"x_t ⊥ x_{1:t-2} | x_{t-1}, t = 2, …, T"], "x_T ⊥ x_{1:s-1} | x_s", "x_T ⊥ x_1"),
    ([r"x_t ⊥ x_{t-2} | x_{t-1}, t = 3, …, T"], "x_T ⊥ x_{T-2} | x_{T-1}", "x_4 ⊥ x_1 | x_3"),
]


def shown(claim, assume):
    return certificate(*problem(claim, *assume))


@pytest.mark.parametrize(("assume", "true", "false"), TWINS)
def test_an_independence_is_shown_and_its_twin_is_not(assume, true, false):
    assert shown(true, assume) and not shown(false, assume)


def test_an_empty_side_needs_no_assumption():
    assert shown("y ⊥ x_{t:t-1}", []) and not shown("y ⊥ x_{1:t-1}", [])


def test_a_reason_names_the_assumption_or_what_blocks_the_paths():
    assert str(shown("y ⊥ x | z", ["x ⊥ y | z"]).reason) == "since x ⊥ y | z"
    assert str(shown("x ⊥ y", ["x ⊥ y, z"]).reason) == "since x ⊥ y, from x ⊥ (y, z)"
    found = shown("z_t ⊥ z_{1:t-1} | x_t, x_0", [HMM])
    assert str(found.reason) == "since z_t ⊥ z_{1:t-1} | x_t, x_0 (d-separated by x_t)"


@pytest.mark.parametrize(
    ("product", "cause"),
    [
        ("p(x,y) = p(x|y) p(y|x)", "cyclic"),
        ("p(x,y,z) = p(x) p(y)", "no factor has all of z"),
        ("p(x,y) = p(x) p(x,y)", "two factors"),
        ("p(x,y) = p(x|z) p(y)", "conditions on z"),
        (r"p(x_{1:T}) = \prod_{t=1}^T p(x_t|x_{t-1})", "conditions on x_{0:T-1}"),
        (r"p(x_{1:T},z_{1:T}) = \prod_{t=1}^T p(x_t|z_t) p(z_t|x_t)", "cyclic"),
        (r"p(x_{1:T}|x_0,x_{T+1}) = \prod_{t=1}^T p(x_t|x_{t-1},x_{t+1})", "cyclic"),
        (r"p(x_{1:T},z_{2:T+1}) = \prod_{t=1}^T p(x_t|z_{t+1}) p(z_{t+1}|x_t)", "cyclic"),
    ],
)
def test_a_product_that_is_no_factorization_is_an_error(product, cause):
    with pytest.raises(ModelError, match="is not a factorization") as error:
        factorizations(problem("1 = 1", product)[1].assumptions)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    "equation",
    [
        "p(x,y) = p(x)",
        "p(x|y) = p(x|z) p(z|y)",
        r"p(x_{1:n}) = \prod_{i=1}^{n^2} p(x_i)",
        r"p(x_{1:n}) = \prod_{i=1}^n p(x_1)",
    ],
)
def test_an_equation_of_another_form_is_neither_a_graph_nor_an_error(equation):
    assert factorizations(problem("1 = 1", equation)[1].assumptions) == ()


def test_a_factorization_is_forgotten_under_a_binder_of_its_length():
    claim, scope, total = problem("x_t ⊥ x_0 | x_{t-1}", CHAIN, evidence=[r"\sum_{T=1}^{3} T"])
    assert certificate(claim, scope) and not certificate(claim, scope.under(total))


def apart(*sides):
    return Independent("p", *[Group(*map(Random, side)) for side in sides])


def elementary(names):
    for a, b in combinations(names, 2):
        rest = [name for name in names if name not in (a, b)]
        yield from ((a, b, frozenset(c)) for k in range(4) for c in combinations(rest, k))


def test_separation_agrees_with_networkx():
    rng = random.Random(0)
    for _ in range(15):
        graph = networkx.DiGraph([pair for pair in combinations("abcde", 2) if rng.random() < 0.4])
        graph.add_nodes_from("abcde")
        scope = Scope.of([from_graph(graph)])
        for a, b, given in elementary("abcde"):
            found = certificate(apart(a, b, sorted(given)), scope) is not None
            assert found == networkx.is_d_separator(graph, {a}, {b}, set(given))


def semigraphoid_closure(statements, names):
    """By one rule on elementary triples: (a, b | K), (a, c | Kb) give (a, c | K), (a, b | Kc)."""
    known = {
        triple
        for left, right, given in statements
        for a, b, c in elementary(names)
        if {a, b} & {*left} and {a, b} & {*right} and {*given} <= c <= {*left, *right, *given}
        for triple in [(a, b, c), (b, a, c)]
    }
    size = 0
    while size < (size := len(known)):
        for (a, b, given), c in [(triple, c) for triple in known for c in names]:
            if (a, c, given | {b}) in known:
                for pair, rest in ((a, c), given), ((a, b), given | {c}):
                    known |= {(*order, rest) for order in permutations(pair)}
    return known


def test_stated_independences_give_exactly_their_semigraphoid():
    rng = random.Random(1)

    def statement():
        names = rng.sample("abcde", rng.randint(2, 5))
        middle = rng.randint(1, len(names) - 1)
        end = rng.randint(middle + 1, len(names))
        return names[:middle], names[middle:end], names[end:]

    for _ in range(40):
        statements = [statement() for _ in range(rng.randint(2, 4))]
        scope, known = (
            Scope.of([apart(*s) for s in statements]),
            semigraphoid_closure(statements, "abcde"),
        )
        for a, b, given in elementary("abcde"):
            found = certificate(apart(a, b, sorted(given)), scope) is not None
            assert found == ((a, b, given) in known)


def test_the_checker_refuses_intersection_without_positivity():
    known = Inference(Triple(1, 2, 4)), Inference(Triple(1, 4, 2))
    step = Inference(Triple(1, 6, 0), None, "intersection", 2, known)
    assert follows(step, known, [7]) and not follows(step, known, [3])
    assert not follows(step._replace(rule="contraction"), known, [7])
    assert not follows(step, known[:1], [7])


@pytest.mark.parametrize("stated", [False, True])
def test_a_long_chain_is_decided(stated):
    names = [f"x_{k}" for k in range(200)]
    screens = [apart(names[k : k + 1], names[: k - 1], names[k - 1 : k]) for k in range(2, 200)]
    scope = Scope.of(screens if stated else [from_graph(zip(names, names[1:], strict=False))])
    assert certificate(apart(["x_100"], ["x_0", "x_199"], ["x_50", "x_150"]), scope)
    assert not certificate(apart(["x_100"], ["x_0", "x_199"], ["x_50"]), scope)


@pytest.mark.parametrize(
    "graph",
    [[("a", "b"), ("b", "a")], [("a", "a")], ["ab"], [(1, 2)], [], networkx.Graph([("a", "b")])]
    + [[("a", "b", "c")], [("a", "")]],
)
def test_only_a_directed_acyclic_graph_of_variables_is_a_model(graph):
    with pytest.raises(ModelError):
        from_graph(graph)


def test_a_blanket_has_parents_children_and_their_parents():
    scope = Scope.of([from_graph(map(tuple, ["ab", "bx", "xc", "uc", "cw"]))])
    assert {str(v) for v in markov_blanket(Variable("x"), scope)} == {"b", "c", "u"}
    x, t = Variable("x"), Variable("t")
    scope = problem("p(x_t) = 1", HMM, "1 < t < T")[1]
    assert str(markov_blanket(x[t], scope)) == "(x_{t-1}, x_{t+1}, z_t)"
    assert str(parents(x[t], scope)) == "(x_{t-1},)"
    with pytest.raises(ModelError):
        parents(Variable("y"), scope)


def test_a_block_is_cut_only_where_the_order_is_known():
    claim, scope = problem("p(x_{1:T}) = p(x_t)", HMM, r"1 \le t \le T")
    block, member = claim.left.targets[0], claim.right.targets[0]
    assert str(pieces([block, member], scope)[block]) == "(x_{1:t-1}, x_t, x_{t+1:T})"
    assert pieces([block, member], Scope.of([]))[block] == (block,)
