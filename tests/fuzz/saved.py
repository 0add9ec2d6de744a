"""Altered copies of saved derivations. Loading gives a true derivation or a `BayestepsError`."""

import json
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

from bayesteps import BayestepsError, Derivation, prove
from bayesteps.assumptions import Scope
from bayesteps.decision.verdicts import refute
from bayesteps.proof.storage import Reader
from bayesteps.semantics.trials import trials

CASES = Path(__file__).parents[1] / "cases"
ODD = (
    None,
    True,
    -1,
    0,
    1,
    0.5,
    10**30,
    "",
    "x",
    "0",
    "-1",
    "{",
    "\ud800",
    [],
    [0],
    {},
    {"tag": 1},
)


def originals(every: int) -> list[str]:
    """The saved proofs of some of the true cases."""
    lines = [
        line
        for path in sorted(CASES.glob("*.jsonl"))
        for line in path.read_text("utf-8").splitlines()
    ]
    cases = [case for case in map(json.loads, lines) if case["expect"] == "proved"]
    found = [prove(case["claim"], case["assume"]).derivation for case in cases[::every]]
    return [derivation.to_json() for derivation in found if derivation]


def _slots(data, path=()):
    """Each place, with the path that the places of its kind share."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        kind = (*path, key if isinstance(key, str) or len(path) == 2 else "*")
        yield data, key, kind
        if isinstance(value, dict | list):
            yield from _slots(value, kind)


def altered(text: str, rng: Random) -> str:
    """Mostly a value from another place of the same kind, so that the file is still well formed."""
    content = json.loads(text)
    kinds: dict[tuple, list] = {}
    for holder, key, kind in _slots(content):
        kinds.setdefault(kind, []).append((holder, key))
    alike = kinds[rng.choice(list(kinds))]
    (holder, key), (source, place) = rng.choice(alike), rng.choice(alike)
    value, chance = holder[key], rng.random()
    if chance < 0.1:
        holder[key] = rng.choice(ODD)
    elif chance < 0.5 and type(value) is int:
        holder[key] = rng.randrange(value + 3) if value >= 0 else 0
    elif chance < 0.7 and isinstance(value, list):
        shorter = rng.sample(value, max(0, len(value) - rng.randint(0, 1)))
        holder[key] = rng.choice((shorter, [*value, rng.randrange(30)]))
    else:
        holder[key] = json.loads(json.dumps(source[place]))
    return json.dumps(content) if holder[key] != value else altered(text, rng)


def restated(text: str | bytes) -> str | bytes:
    """With the heading that the loader expects, as a forger would write it."""

    with suppress(Exception):
        content = json.loads(text)
        terms = Reader(content | {"assumptions": [], "scopes": [], "facts": []}).terms
        statement = terms[content["facts"][content["proof"]["fact"]][1]]
        return json.dumps(content | {"statement": statement._latex()})
    return text


def loads(text: str | bytes, known: set[str]) -> bool:
    """Raises `AssertionError` if it shows a false line. `known` holds what was examined before."""
    try:
        loaded = Derivation.from_json(restated(text))
    except BayestepsError:
        return False
    if (key := repr((loaded.assumptions, loaded.lines, loaded.conditions))) not in known:
        known.add(key)
        assert loaded.html() and loaded.to_json()
        supposed = loaded.statement.head is None and len(loaded.statement.args) == 2
        for line in [loaded.statement, *[s.fact.statement for s in loaded.steps if not supposed]]:
            with suppress(BayestepsError):
                scope = Scope.of(loaded.assumptions, line, *loaded.lines).given(*loaded.conditions)
                passes = all(islice(trials(line, scope), 6))
                assert passes or not refute(line, scope), f"{line} is false in\n{loaded}"
    return True
