"""The oracle on sequences of symbolic length, against plain d-separation at each small length."""

import random
from itertools import product

import networkx

from bayesteps.assumptions import Scope
from bayesteps.assumptions.indices import Index
from bayesteps.errors import ModelError
from bayesteps.independence import certificate
from bayesteps.terms import (
    Density,
    ForEach,
    Group,
    Independent,
    Indexed,
    Product,
    Relation,
    Variable,
    equal,
    own_value,
    times,
    variable_of,
)

x, z, u, m, i, s, t, T = map(Variable, "xzumistT")


def p(targets, given=()):
    return Density("p", *[[own_value(variable_of(v)) for v in side] for side in (targets, given)])


def apart(left, right, given):
    return Independent("p", *[Group(*map(variable_of, side)) for side in (left, right, given)])


def random_model(rng):
    """Factors of m, x_{0:T} and z_{1:T}, perhaps given u_{1:T}, with time running either way."""
    controls, forward = rng.random() < 0.3, rng.random() < 0.75
    if forward:
        start, child = x[0], x[i]
        of_x = [x[i - 1], x[i - 1], x[0], x[0 : i - 1], z[1 : i - 1], m]
    else:
        start, child = x[T], x[i - 1]
        of_x = [x[i], x[i], x[T], x[i:T], m]
    of_z = [x[i], x[i], x[i - 1], z[1 : i - 1], m]
    parents = [
        list(dict.fromkeys(rng.sample(options + [u[i]] * 2 * controls, rng.choice([1, 1, 2]))))
        for options in (of_x, of_z)
    ]
    plate = [([child], parents[0]), ([z[i]], parents[1])]
    if forward and rng.random() < 0.15:
        plate = [([child, z[i]], parents[0])]
    return [([m], []), ([start], [])], plate, [u[1:T]] * controls


def as_factorization(first, plate, context):
    repeated = Product(i, 1, T, times(*[p(*factor) for factor in plate]))
    return [equal(p([m, x[0:T], z[1:T]], context), times(*[p(*f) for f in first], repeated))]


def random_side(rng, names):
    ends = [0, 1, s - 1, s, s + 1, t - 2, t - 1, t - 1, t, t, t + 1, T - 1, T]

    def item():
        name = rng.choice(names)
        if name == m:
            return m
        first, last = (ends[at] for at in sorted(rng.sample(range(len(ends)), 2)))
        return name[first:last] if rng.random() < 0.5 else name[rng.choice(ends)]

    return [item() for _ in range(rng.choice([1, 1, 2]))]


def number(term, point):
    return Index.of(term).at({name: Index((), value) for name, value in point.items()}).constant


def members(items, point):
    found = set()
    for item in items:
        if isinstance(item, Indexed):
            span = range(number(item.first, point), number(item.last, point) + 1)
            found |= {(item.base.head, k) for k in span}
        else:
            found.add(item.head)
    return found


def unrolled(first, plate, context, point):
    graph = networkx.DiGraph()
    factors = [(context, [], point), *[(*f, point) for f in first]]
    factors += [(*f, point | {"i": k}) for f in plate for k in range(1, point["T"] + 1)]
    for targets, given, at in factors:
        earlier = sorted(members(given, at), key=str)
        for node in sorted(members(targets, at), key=str):
            graph.add_node(node)
            graph.add_edges_from((parent, node) for parent in earlier)
            earlier.append(node)
    return graph


def satisfies(scope, point):
    tests = {"≤": int.__le__, "<": int.__lt__, "≥": int.__ge__, "≠": int.__ne__}
    facts = [f for f in scope.facts if isinstance(f, Relation) and f.head in tests]
    return all(tests[f.head](number(f.left, point), number(f.right, point)) for f in facts)


def is_separated(graph, sides, point):
    left, right, given = (members(side, point) for side in sides)
    assert left | right | given <= set(graph), "a member that is named does not exist"
    left, right = left - given, right - given
    if not (left and right):
        return True
    return not left & right and networkx.is_d_separator(graph, left, right, given)


def compare(seed, count, model, statements):
    """How many true queries were shown, and how many there were. No false one may be shown."""
    rng, shown, true = random.Random(seed), 0, 0
    for _ in range(count):
        factors = model(rng)
        names = [x, x, z, z, m] + [u] * bool(factors[2])
        sides = [random_side(rng, names) for _ in range(3)]
        claim = apart(*sides)
        order = rng.choice([[], [s < t], [s <= t], [Relation("≠", s, t)]])
        try:
            scope = Scope.of([*statements(*factors), s >= 1, s <= T, t >= 1, t <= T, *order], claim)
        except ModelError:
            continue
        points = [dict(zip("Tst", at, strict=True)) for at in product(range(7), repeat=3)]
        points = [at for at in points if 0 < min(at.values()) <= max(at.values()) == at["T"]]
        graphs = {n: unrolled(*factors, {"T": n}) for n in range(7)}
        holds = all(
            is_separated(graphs[at["T"]], sides, at) for at in points if satisfies(scope, at)
        )
        found = certificate(claim, scope) is not None
        assert holds or not found, (claim, scope.facts)
        shown, true = shown + found, true + holds
    return shown, true


def test_what_is_shown_holds_at_every_length_and_little_is_missed():
    shown, true = compare(0, 60, random_model, as_factorization)
    assert shown >= 0.9 * true > 5


def filter_model(rng):
    of_x = rng.sample([x[i - 1], x[i - 1], z[1 : i - 1], m], 2)
    of_z = rng.sample([x[i], x[i], x[i - 1], m], 2)
    return [([m], []), ([x[0]], [m])], [([x[i]], of_x), ([z[i]], of_z)], []


def as_independences(_, plate, __):
    pasts = [m, x[0 : i - 1], z[1 : i - 1]], [m, x[0:i], z[1 : i - 1]]
    pairs = zip(plate, pasts, strict=True)
    return [ForEach(i, 1, T, apart(child, past, given)) for (child, given), past in pairs]


def test_independences_for_each_index_say_what_their_graph_says():
    shown, true = compare(1, 40, filter_model, as_independences)
    assert shown >= 0.9 * true > 5
