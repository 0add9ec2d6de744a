"""Random claims about any distribution, and their truth on small tables."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from inspect import signature
from random import Random

import numpy as np
from fuzz import language, laws
from fuzz.language import (
    COMPARISONS,
    Cov,
    E,
    Formula,
    P,
    Statement,
    Var,
    compared,
    event,
    formula,
    p,
    q,
    related,
    symbol,
    total,
    under,
)
from fuzz.laws import U, a, b, i, n, one, t, two, u
from fuzz.worlds import AXIS, LONGEST, RANDOM, World, finite_world


@dataclass(frozen=True)
class Setting:
    """Assumptions, with the arrows that p then lacks and a test of the rest."""

    assume: tuple[str, ...] = ()
    lacks: Callable[[str, str], bool] = lambda child, parent: False
    first: str = ""  # the variables that come first in the graph
    test: Callable[[World], bool] = lambda _: True

    def parents(self, name: str, earlier: list[str]) -> list[str]:
        return [other for other in earlier if not self.lacks(name, other)]


def _without(arrows: str) -> Callable[[str, str], bool]:
    return lambda child, parent: parent[0] + child[0] in arrows.split()


def _markov(child: str, parent: str) -> bool:
    return child[0] == "U" and parent != f"U{int(child[1]) - 1}"


SETTINGS = [
    *[Setting()] * 4,
    Setting((r"X \perp Y",), _without("XY"), "XY"),
    Setting((r"X \perp Y \mid Z",), _without("XY"), "ZXY"),
    Setting((r"Y \perp X, Z",), _without("XY ZY"), "ZXY"),
    Setting((r"p(x, y, z) = p(z) p(x \mid z) p(y \mid x)",), _without("ZY"), "ZXY"),
    Setting((r"A \perp B",), _without("AB"), "AB"),
    Setting((r"A \perp X",), _without("XA"), "XA"),
    Setting(("p(x, y, z) > 0",), test=lambda w: w.masses["p"].all()),
    Setting(("q(x) > 0", "q(y) > 0"), test=lambda w: w.masses["q"].all()),
    Setting(("a > 0",), test=lambda w: w.numbers["a"] > 0),
    Setting((r"a \ge 0", "b < 0"), test=lambda w: w.numbers["a"] >= 0 > w.numbers["b"]),
]
_IN_RANGE = r"1 \le t \le n"
SEQUENCE_SETTINGS = [
    Setting((_IN_RANGE,)),
    Setting((r"p(u_{1:n}) = \prod_{i=1}^{n} p(u_i)", _IN_RANGE), _without("UU"), "U"),
    Setting(
        (r"p(u_{1:n} \mid z) = \prod_{i=1}^{n} p(u_i \mid z)", _IN_RANGE),
        _without("UU"),
        "ZU",
    ),
    Setting((r"p(u_{1:n}) = p(u_1) \prod_{i=2}^{n} p(u_i \mid u_{i-1})", _IN_RANGE), _markov, "U"),
]


class Filler:
    """Random terms for the holes of a law."""

    def __init__(self, rng: Random, continuous: Container[str] = ()) -> None:
        self.rng = rng
        self.values = [symbol(name, name in continuous) for name in rng.sample("xyz", 3)]
        self.variables = [value.variable for value in self.values]

    def pick(self, *options: Callable[[], object]):
        return self.rng.choice(options)()

    def hole(self, name: str):
        kinds = {"KLM": self.number, "RS": self.random, "FG": self.event, "jk": self.limit}
        kinds |= {"VW": self.indexed, "c": self.conditions, "d": self.events}
        if name.lower() in "xyz":
            found = self.values["xyz".index(name.lower())]
            return found.variable if name.isupper() else found
        return next(make for names, make in kinds.items() if name in names)()

    def statement(self, law) -> Statement:
        """The law, and in one case of four with a slip: a hole is filled in two ways."""
        holes = {name: self.hole(name) for name in signature(law).parameters}
        found, chance = law(**holes), self.rng.random()
        if isinstance(found, Statement):
            return found
        left, relation, right = found
        if chance < 0.2:
            self.rng.shuffle(self.values)
            name = self.rng.choice(list(holes))
            right = law(**holes | {name: self.hole(name)})[2]
        elif chance < 0.25:
            relation = self.rng.choice(("=", r"\le", r"\ge"))
        elif chance < 0.45:
            left, right = map(self.context(), (left, formula(right)))
        return related(left, relation, right)

    def context(self) -> Callable[[Formula], Formula]:
        x, other = self.rng.choice(self.values), self.number(0)
        return self.rng.choice(
            (
                lambda side: total(x, side),
                lambda side: total(x, p(x) * side),
                lambda side: under(x, q(x), side),
                lambda side: other * side,
                lambda side: side / other,
            )
        )

    def event(self):
        variable = self.rng.choice(self.variables)
        relation = self.rng.choice(list(COMPARISONS))
        return self.pick(
            lambda: event("A"),
            lambda: event("B"),
            lambda: compared(variable, relation, self.rng.choice((0, 1))),
            lambda: compared(variable, relation, self.rng.choice((0, 1, a, *self.variables))),
        )

    def events(self) -> tuple:
        return (self.event(),) if self.rng.random() < 0.4 else ()

    def conditions(self) -> tuple:
        last = self.values[-1]
        return self.pick(tuple, self.events, lambda: (last,), lambda: (last, *self.events()))

    def combined(self, part: Callable[[], Formula]) -> Formula:
        function = self.rng.choice((language.log, language.exp, language.sqrt, language.size))
        return self.pick(
            lambda: part() * part(),
            lambda: part() / part(),
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: part() ** 2,
            lambda: function(part()),
        )

    def number(self, depth: int = 2) -> Formula:
        x, y = self.rng.sample(self.values, 2)
        if depth and self.rng.random() < 0.3:
            return self.pick(
                *[lambda: self.combined(lambda: self.number(depth - 1))] * 2,
                lambda: total(x, self.number(depth - 1)),
                lambda: under(x, self.rng.choice((p(x), q(x), p(x, y))), self.number(depth - 1)),
            )
        return self.pick(
            *[lambda: self.rng.choice((p(x), p(x, y), p((x, y)), q(x)))] * 3,
            lambda: self.rng.choice((x, language.f(x), a, b, two)),
            lambda: P(self.event(), self.conditions()),
            lambda: self.rng.choice((E, Var))(self.random(0), self.conditions()),
        )

    def random(self, depth: int = 2) -> Formula:
        X, Y = self.rng.sample(self.variables, 2)
        if depth and self.rng.random() < 0.4:
            return self.pick(
                *[lambda: self.combined(lambda: self.random(depth - 1))] * 3,
                lambda: self.rng.choice((a, b, two)) * self.random(depth - 1),
                lambda: self.rng.choice((E(X), E(X, Y), Var(X, Y), Cov(X, Y))) * Y,
                lambda: language.indicator(self.event()) * X,
            )
        return X

    def limit(self) -> Formula:
        return self.rng.choice((one, one, two, t, t, t - 1, t + 1, n, n, n - 1))

    def indexed(self) -> Formula:
        return self.rng.choice((p(u(i)), u(i), E(U(i)), i, p(u(t)), self.number(0)))


TOPICS = {
    "algebra": laws.ALGEBRA,
    "sums": laws.SUMS,
    "events": laws.PROBABILITIES,
    "moments": laws.MOMENTS + laws.INFORMATION,
    "optima": laws.PROPORTIONS + laws.OPTIMA,
    "sequences": laws.SEQUENCES,
}


def random_problem(topic: str, rng: Random) -> tuple[Statement, Setting]:
    setting = rng.choice(SEQUENCE_SETTINGS if topic == "sequences" else SETTINGS)
    filler = Filler(rng, "xyz" if rng.random() < 0.2 else "")
    return filler.statement(rng.choice(TOPICS[topic])), setting


def tables(
    statement: Statement, setting: Setting, rng: Random, count: int, literal: bool = False
) -> Iterator[World]:
    text = " ".join([statement.text, *setting.assume])
    names = {
        name.upper() for name in re.findall(r"(?<![a-z])[xyzuXYZUAB]", text.replace(" d", " "))
    }
    letters = [name for name in dict.fromkeys(setting.first + "XYZUAB") if name in names]
    counted = re.search(r"[HI]\(|[XYZ] (=|<|>|\\[lgn]e)|\\sum_{u", text)
    continuous = [] if counted else [x for x in "XYZ" if rf"\sum_{{{x.lower()}}}" not in text]
    continuous += [] if counted else [f"U{at + 1}" for at in range(LONGEST)]
    for _ in range(count):
        length = rng.randint(1, LONGEST)
        numbers = {name: rng.choice((-2, -1, -0.5, 0, 0.5, 1, 2, 3)) for name in "ab"}
        numbers |= {"n": length, "t": rng.randint(1, length), "i": rng.randint(1, length)}
        numbers["length"] = min(length + (literal and rng.random() < 0.5), LONGEST)
        world = finite_world(rng, letters, setting.parents, numbers)
        if setting.test(world):
            yield replace(
                world, literal=literal, widths=dict.fromkeys(continuous, rng.choice((1, 0.125)))
            )


def sides(statement: Statement, world: World) -> tuple[np.ndarray, np.ndarray]:
    """At each point. A relation between random variables speaks of possible outcomes only."""
    with np.errstate(all="ignore"):
        left, right = np.broadcast_arrays(statement.left.value(world), statement.right.value(world))
    absent = tuple(AXIS[name] for name in RANDOM if left.shape[AXIS[name]] == 1)
    return np.where(world.masses["p"].sum(absent, keepdims=True) > 0, left, np.nan), right


def fails(relation: str, left: np.ndarray, right: np.ndarray, margin) -> bool:
    with np.errstate(all="ignore"):
        gap = left - right
        gap = np.where(abs(gap) <= margin, 0, gap)
    return bool((np.isfinite(gap) & ~COMPARISONS[relation](gap, 0)).any())


def refuting(statement: Statement, worlds: Iterable[World]) -> World | None:
    for world in worlds:
        try:
            left, right = sides(statement, world)
        except LookupError:  # it names a member that this world lacks
            continue
        if fails(statement.relation, left, right, 1e-9 * np.maximum(abs(left), abs(right))):
            return world
    return None
