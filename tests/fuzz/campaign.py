"""Decide random claims, and audit every verdict. From tests/: python -m fuzz.campaign --help"""

import argparse
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from random import Random
from time import process_time

import numpy as np
from fuzz import mixed, models, samples
from fuzz.audit import audited, check_by_hand, decided, shown_facts
from fuzz.claims import random_claim
from fuzz.language import Formula, Statement, formula, related
from fuzz.worlds import AXIS, Diverges, World

import bayesteps
from bayesteps import BayestepsError, Derivation

UNCONFIRMED = "refuted, unconfirmed"  # no fault, but to be read: our own worlds do not refute it
SLOW = 5  # seconds, past which a claim is listed
Trial = tuple[str, str]  # what came of it, and the problem


def on_densities(seed: int) -> Trial:
    claim = random_claim(seed)
    outcome = decided(claim.text, claim.assume)
    if outcome.proof:
        assert claim.true, f"proved, but false: {claim}"
        audited(shown_facts(outcome.proof), 2)
    elif outcome.counterexample:
        assert not claim.true, f"refuted, but true: {claim}"
        check_by_hand(claim, outcome.counterexample)
    return outcome.verdict, str(claim)


def on_tables(topic: str, seed: int) -> Trial:
    statement, setting = mixed.random_problem(topic, rng := Random(f"{topic} {seed}"))
    verdict, problem = _verdict(statement.text, setting.assume)
    if verdict == "proved":
        world = mixed.refuting(statement, mixed.tables(statement, setting, rng, 24))
        assert world is None, f"proved, but false: {problem}"
    elif verdict == "refuted":
        worlds = mixed.tables(statement, setting, rng, 600, literal=True)
        verdict = verdict if mixed.refuting(statement, worlds) else UNCONFIRMED
    return verdict, problem


def on_models(seed: int) -> Trial:
    """A law of any distribution, under named ones, whose moments may not exist."""
    model = models.random_model(rng := Random(f"models {seed}"))
    statement = models.ModelFiller(rng, model).statement(rng.choice(models.LAWS))
    return _by_quadrature(statement, model, rng)


def _by_quadrature(statement: Statement, model: models.Model, rng: Random) -> Trial:
    verdict, problem = _verdict(statement.text, model.assume)
    if verdict in ("undecided", "refused"):
        return verdict, problem
    proved, truths = verdict != "refuted", set()
    for numbers in _numbers(problem, rng, 3 if proved else 30):
        try:
            worlds = [model.world(numbers, fine) for fine in (True, False)]
            (left, one), (right, other) = (
                models.settled(side, worlds) for side in (statement.left, statement.right)
            )
        except Diverges:
            truths.add(None)
            continue
        # A strict relation may hold by less than the error of the quadrature.
        relation = {"<": r"\le", ">": r"\ge"}.get(statement.relation, statement.relation)
        relation = relation if proved else statement.relation
        if mixed.fails(relation, left, right, one + other):
            assert not proved, f"proved, but false at {numbers}: {problem}"
            return verdict, problem
        truths |= {True} if np.isfinite(left - right).any() else set()
    excused = "finite" in verdict or _has_parameters(problem)
    assert truths != {None} or excused, f"{verdict}, but diverges: {problem}"
    if True not in truths:
        return f"{'proved' if proved else verdict}, beyond the quadrature", problem
    return "proved" if proved else UNCONFIRMED, problem


def on_answers(seed: int) -> Trial:
    """What `solve` finds has the right value. So a bound just above a number is not refuted."""
    model = models.random_model(rng := Random(f"answers {seed}"))
    query = models.ModelFiller(rng, model).query()
    problem = " ;; ".join([*model.assume, f"?{query}"])
    try:
        result = bayesteps.solve(query.text, list(model.assume))
    except BayestepsError:
        return "refused", problem
    verdict = "proved, beyond the quadrature" if result.verdict == "proved" else result.verdict
    verdict = "proved, up to a constant" if "∝" in str(result.claim) else verdict
    for numbers in _numbers(problem, rng, 3 if result.verdict == "proved" else 1):
        worlds = [model.world(numbers, fine) for fine in (True, False)]
        if verdict.endswith(("proved", "quadrature")) and _agrees(result, query, worlds, problem):
            verdict = "proved"
    if not _has_parameters(problem):
        try:
            value = models.settled(query, worlds)[0].flat[0]
        except Diverges:
            value = 0
        if abs(value) < 1000:
            bound = formula(round(10 * value) + 2) / 10
            _by_quadrature(related(query, rng.choice((r"\le", r"\ge")), bound), model, rng)
    return verdict, problem


def _agrees(result, query: Formula, worlds: list[World], problem: str) -> bool:
    """Whether the answer could be compared anywhere. Raises `AssertionError` where it differs."""
    world, compared = worlds[0], False
    try:
        values, errors = models.settled(query, worlds)
    except Diverges:
        values = errors = np.full((1,) * len(AXIS), np.inf)
    for index in zip(*np.nonzero(~np.isnan(values)), strict=True):
        free = [name for name in "xyz" if values.shape[AXIS[name]] > 1]
        point = {name: world.states[name.upper()][index[AXIS[name]]].item() for name in free}
        point = {name: int(x) if x == int(x) else x for name, x in (point | world.numbers).items()}
        try:
            found = complex(
                result.at(**{k: x for k, x in point.items() if k in free or _uses(k, problem)})
            )
        except (BayestepsError, TypeError):  # a condition of the answer fails, or it is no number
            continue
        right = abs(found - values[index]) <= errors[index] < np.inf or not np.isfinite(found)
        assert right, f"{result.claim} is {found} at {point}, not {values[index]}: {problem}"
        compared = True
    return compared


def on_samples(seed: int) -> Trial:
    sample = samples.random_sample(rng := Random(f"samples {seed}"))
    kind, query = rng.choice(list(samples.QUERIES.items()))
    problem = " ;; ".join([*sample.assume, f"?{query}"])
    try:
        result = bayesteps.solve(query, sample.assume)
    except BayestepsError:
        return "refused", problem
    if not result.derivation:
        return result.verdict, problem
    _reload(result.derivation, problem)
    verdict = "proved, beyond the quadrature"
    for numbers in _numbers("a", rng, 6):
        data, used = sample.data(rng), {k: x for k, x in numbers.items() if _uses(k, problem)}
        with suppress(BayestepsError, TypeError):
            answer = float(result.at(y=data, **used))
            right = sample.confirms(kind, answer, data, numbers)
            assert right is None or right, f"{result.claim} fails at {data}, {used}: {problem}"
            verdict = "proved" if right else verdict
    return verdict, problem


def _uses(parameter: str, problem: str) -> bool:
    return bool(re.search(rf"\b{parameter}\b", problem))


def _has_parameters(problem: str) -> bool:
    return _uses("a", problem) or _uses("b", problem)


def _numbers(problem: str, rng: Random, count: int) -> list[dict[str, float]]:
    count = count if _has_parameters(problem) else 1
    return [
        {name: rng.choice((-1, 0.5, 1, 1, 1.5, 2, 2, 3, 5)) for name in "ab"} for _ in range(count)
    ]


def _verdict(claim: str, assume: tuple[str, ...]) -> Trial:
    problem = " ;; ".join([*assume, claim])
    try:
        result = bayesteps.prove(claim, list(assume))
    except BayestepsError:
        return "refused", problem
    except Exception as fault:
        raise AssertionError(f"{fault!r}: {problem}") from fault
    if result.derivation:
        _reload(result.derivation, problem)
    finite = result.verdict == "proved" and any(str(c).endswith("< ∞") for c in result.conditions)
    return "proved, for finite moments" if finite else result.verdict, problem


def _reload(derivation: Derivation, problem: str) -> None:
    try:
        Derivation.from_json(derivation.to_json())
    except BayestepsError as fault:
        raise AssertionError(f"{fault}: {problem}") from fault


KINDS = {"densities": on_densities}
KINDS |= {topic: partial(on_tables, topic) for topic in mixed.TOPICS}
KINDS |= {"models": on_models, "answers": on_answers, "samples": on_samples}


def trial(kind: str, seed: int) -> Trial:
    """Raises `AssertionError` at a wrong verdict."""
    with np.errstate(all="ignore"):
        return KINDS[kind](seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help=", ".join(KINDS))
    parser.add_argument("--count", type=int, default=100, help="of each kind")
    parser.add_argument("--seed", type=int, default=0, help="of the first claim")
    parser.add_argument("--show", nargs="*", default=[UNCONFIRMED], help="the results to list")
    options = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    for seed in range(options.seed, options.seed + options.count):
        for kind in options.kinds:
            start = process_time()
            try:
                result, problem = trial(kind, seed)
            except Exception as fault:
                result, problem = "FAULT", f"{type(fault).__name__}: {fault}"
            counts[kind, result] += 1
            seconds = process_time() - start
            if result in ("FAULT", *options.show) or seconds > SLOW:
                print(f"{result} ({kind} {seed}, {seconds:.1f} s): {problem}", flush=True)
    for (kind, result), count in sorted(counts.items()):
        print(f"{count:8} {kind}: {result}")
    print(f"{process_time():.0f} s")
    raise SystemExit(any(result == "FAULT" for _, result in counts))


if __name__ == "__main__":
    main()
