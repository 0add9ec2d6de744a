"""What the benchmarks ask. Each function makes its problem at a given size."""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

from bayesteps import Model, Table, derive, p, solve
from bayesteps.reading import read_problem

HERE = Path(__file__).resolve().parent
TESTS = HERE.parent / "tests"


class Question(NamedTuple):
    command: str  # prove or solve
    formula: str
    assume: tuple[str, ...] = ()
    expect: str | None = "proved"

    def as_terms(self):
        problem = read_problem([self.formula], self.assume)
        return self._replace(formula=problem.claims[0], assume=problem.assumptions)


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def cases(topic):
    found = records(TESTS / "cases" / f"{topic}.jsonl")
    return [Question("prove", c["claim"], tuple(c["assume"]), c["expect"]) for c in found]


def standard_problems():
    """By the names that sympy_baseline.py gives them."""
    found = records(HERE / "data" / "closed_forms.jsonl")
    return {c["id"]: Question("solve", c["query"], tuple(c["assume"])) for c in found}


def random_claims(seeds, variables):
    sys.path.append(str(TESTS))
    from fuzz.claims import random_claim

    claims = (random_claim(seed, sizes=(variables, variables)) for seed in seeds)
    return [Question("prove", claim.text, claim.assume, None) for claim in claims]


def _names(count, seed):
    return random.Random(seed).sample([f"x_{{{at}}}" for at in range(1, count + 1)], count)


def _density(targets, given=()):
    return f"p({', '.join(targets)}{' | ' + ', '.join(given) if given else ''})"


def chain_rule(count, seed):
    names = _names(count, seed)
    factors = [_density([name], names[:at]) for at, name in enumerate(names)]
    return Question("prove", f"{_density(sorted(names))} = {' '.join(factors)}")


def bayes(count, seed, slip=False):
    """The slip is a prior that has lost its conditions."""
    (unknown, *rest), half = _names(count, seed), count // 2
    data, kept = rest[:half], rest[half:]
    top = f"{_density(data, [unknown, *kept])} {_density([unknown], () if slip else kept)}"
    claim = rf"{_density([unknown], rest)} = \frac{{{top}}}{{{_density(data, kept)}}}"
    return Question("prove", claim, expect="refuted" if slip else "proved")


def markov_chain(count, seed):
    names = _names(count, seed)
    factors = [_density([name], names[max(at - 1, 0) : at]) for at, name in enumerate(names)]
    claim = f"{_density(names[:1], names[1:])} = {_density(names[:1], names[1:2])}"
    return Question("prove", claim, (f"{_density(names)} = {' '.join(factors)}",))


def _experiments(count, seed):
    """The names and the laws of some counts, each from its own number of trials."""
    names = _names(count, seed)
    laws = [rf"{x} \mid \theta \sim \mathrm{{Binomial}}(n{x[1:]}, \theta)" for x in names]
    return ", ".join(names), laws


def pooled_posterior(count, seed):
    data, laws = _experiments(count, seed)
    prior = r"\theta \sim \mathrm{Beta}(a, b)"
    return Question("solve", rf"p(\theta \mid {data})", (prior, *laws))


def pooled_estimate(count, seed):
    data, laws = _experiments(count, seed)
    inside = [f"0 < {x} < n{x[1:]}" for x in _names(count, seed)]
    return Question("solve", rf"\arg\max_\theta p({data} \mid \theta)", (*laws, *inside))


def wrong_mean(count, seed):
    """A posterior mean that leaves out the prior."""
    data, assume = _experiments(count, seed)[0], pooled_posterior(count, seed).assume
    total = data.replace(",", " +")
    claim = rf"\mathbb{{E}}[\theta \mid {data}] = \frac{{{total}}}{{{total.replace('x', 'n')}}}"
    return Question("prove", claim, assume, "refuted")


# These give a function that does the work, so that setting it up is not timed.


def derivation(count, seed, terms=False):
    """Each line factors one joint in another order, two neighbours having changed places."""
    names, chance = _names(4, seed), random.Random(seed)
    lines = [_density(names)]
    for _ in range(count):
        lines.append(" ".join(_density([name], names[:at]) for at, name in enumerate(names)))
        names.insert((at := chance.randrange(3)) + 1, names.pop(at))
    first, *others = read_problem(lines).claims if terms else lines

    def work():
        found = derive(first)
        for line in others:
            found = found.eq(line)
        return found

    return work


def export(form, count, seed):
    return getattr(derivation(count, seed, terms=True)(), form)


def network(count, seed, terms=False):
    """Each node depends on the two before it. The first is asked for, given the last."""
    chance, names = random.Random(seed), [f"x_{at}" for at in range(1, count + 1)]

    def rows(parents):
        if parents:
            return [rows(parents - 1), rows(parents - 1)]
        return [(share := chance.randint(1, 99)) / 100, (100 - share) / 100]

    given = [names[max(at - 2, 0) : at] for at in range(count)]
    model = Model([Table(x, rows(len(up)), up) for x, up in zip(names, given, strict=True)])
    query = p(model.variable(names[0])(1) | model.variable(names[-1])(0))
    return lambda: solve(query if terms else f"P(x_1 = 1 | x_{{{count}}} = 0)", model)


def on_data(count, seed):
    posterior = solve(*standard_problems()["gamma-poisson"][1:3]).at
    data = random.Random(seed).choices(range(9), k=count)
    return lambda: posterior(a=2, b=1, x=data, **{"lambda": 4})
