"""Every case is read, and what is printed of it reads back as the same terms."""

import json
import random
import re
from pathlib import Path

import pytest

from bayesteps.errors import BayestepsError
from bayesteps.reading import read_problem
from bayesteps.terms import Statement
from bayesteps.terms.printing import latex

FILES = sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))


def cases(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_printed_problems_read_back(path):
    for case in cases(path):
        claims = [case["claim"], *([case["query"]] if "query" in case else [])]
        problem = read_problem(claims, case["assume"] + case.get("needs", []))
        assert isinstance(problem.claims[0], Statement), case["id"]
        again = read_problem(map(latex, problem.claims), map(latex, problem.assumptions))
        assert (again.claims, again.assumptions) == (problem.claims, problem.assumptions)


def test_damaged_formulas_are_read_or_refused_and_never_crash():
    chance = random.Random(0)
    written = [text for path in FILES for c in cases(path) for text in [c["claim"], *c["assume"]]]
    formulas = [re.findall(r"\\[a-zA-Z]+|.", text) for text in written]
    refused = 0
    for _ in range(1500):
        tokens, donor = list(chance.choice(formulas)), chance.choice(formulas)
        at, start = chance.randrange(len(tokens)), chance.randrange(len(donor))
        tokens[at : at + chance.randrange(3)] = donor[start : start + chance.randrange(3)]
        try:
            read_problem(["".join(tokens)])
        except BayestepsError:
            refused += 1
    assert 300 < refused < 1200


@pytest.mark.parametrize(
    "text",
    [
        r"p(\theta \mid k) = \mathrm{Beta}(\theta \mid a + k, b + n - k)",
        r"p(x) = \mathcal{N}(x; m, v), \quad x > 0",
        r"p(x) > 0, \quad \forall x",
        r"(x \perp y) \iff (y \perp x)",
        r"x \perp_q y \mid z \implies q(x \mid y, z) = q(x \mid z)",
        r"X \text{ is discrete}",
        r"z_t \perp x_{0:t-1}, z_{<t} \mid x_t, \quad t = 1, \dots, T",
        r"P(\text{lung \& heart} = \text{yes}) = 0.10",
    ],
)
def test_printed_statements_read_back(text):
    claims = read_problem([text]).claims
    assert read_problem(map(latex, claims)).claims == claims
