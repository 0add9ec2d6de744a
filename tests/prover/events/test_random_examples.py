"""Probabilities read off a random table: whatever is derived from them must be true of it."""

import random
from fractions import Fraction
from itertools import product

import pytest
from problems import problem

from bayesteps.kernel.discrete.rows import rational
from bayesteps.proof import Undecided
from bayesteps.prover import events

OUTCOMES = list(product((True, False), repeat=3))
COMPARISONS = {"=": Fraction.__eq__, r"\le": Fraction.__le__, ">": Fraction.__gt__}


def random_event(rng, depth):
    if not depth or rng.random() < 0.5:
        at, occurs = rng.randrange(3), rng.random() < 0.7
        return "ABC"[at] + ("" if occurs else "^c"), {o for o in OUTCOMES if o[at] == occurs}
    (one, first), (other, second) = random_event(rng, depth - 1), random_event(rng, depth - 1)
    if rng.random() < 0.5:
        return rf"({one} \cup {other})", first | second
    return rf"({one} \cap {other})", first & second


def random_table(rng):
    """With zeros, and in half of the tables with A ⊥ B."""
    masses = {outcome: Fraction(rng.randrange(4)) for outcome in OUTCOMES}
    masses[rng.choice(OUTCOMES)] += 1
    if rng.random() < 0.5:
        return masses, []
    a, b = [{True: rng.randrange(4), False: rng.randint(1, 3)} for _ in "ab"]
    c = {pair: Fraction(rng.randrange(4), 3) for pair in product((True, False), repeat=2)}
    return {o: a[o[0]] * b[o[1]] * abs(o[2] - c[o[:2]]) for o in OUTCOMES}, [r"A \perp B"]


def random_probability(rng, masses):
    while True:
        (target, inside), (given, within) = random_event(rng, 2), random_event(rng, 1)
        text = f"P({target} | {given})"
        if rng.random() < 0.5:
            text, within = f"P({target})", set(OUTCOMES)
        if below := sum(masses[outcome] for outcome in within):
            return text, sum(masses[outcome] for outcome in inside & within) / below


def random_problem(rng):
    masses, assumed = random_table(rng)
    stated = [random_probability(rng, masses) for _ in range(rng.randrange(9))]
    return masses, assumed + [f"{text} = {value}" for text, value in stated]


@pytest.mark.parametrize("seed", range(4))
def test_a_value_that_is_found_is_the_tables(seed):
    rng, solved = random.Random(seed), 0
    for _ in range(10):
        masses, assumed = random_problem(rng)
        text, value = random_probability(rng, masses)
        query, scope = problem(text, *assumed)
        events.check_consistent(scope)
        try:
            proof = events.solve(query, scope)
        except Undecided:
            continue
        assert not proof or rational(proof.end) == value, (text, assumed)
        solved += bool(proof)
    assert solved


@pytest.mark.parametrize("seed", range(3))
def test_a_comparison_that_fails_in_the_table_is_not_proved(seed):
    rng = random.Random(seed)
    for _ in range(6):
        masses, assumed = random_problem(rng)
        (left, one), (right, other) = [random_probability(rng, masses) for _ in "lr"]
        sign = rng.choice([sign for sign, test in COMPARISONS.items() if not test(one, other)])
        try:
            proof = events.prove(*problem(f"{left} {sign} {right}", *assumed))
        except Undecided:
            proof = None
        assert proof is None, (left, sign, right, assumed)
