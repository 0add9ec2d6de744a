"""Random models of named laws, and their worlds by quadrature, from the densities of scipy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from fuzz import language, laws
from fuzz.language import Cov, E, Formula, H, P, Var, compared, formula, p, symbol
from fuzz.laws import a, b, one, two
from fuzz.mixed import Filler
from fuzz.worlds import AXIS, World, along
from scipy import stats

PROBES = (0.3, 0.7, 1.6, 4.3, -0.6, -3.2)  # the free values of a continuous variable
CUTS = (-1, 0, 1, 2)  # every support and event ends at one of these
X, Z = symbol("X"), symbol("Z")


@dataclass(frozen=True)
class Family:
    name: str
    frozen: Callable
    parameters: str  # each is real, positive, a chance, a count or a cut
    range: str = "r"  # the kinds of parameter that its values can be
    largest: int | None = None  # of a discrete family, the last value that counts


FAMILIES = [
    Family("N", lambda m, v: stats.norm(m, np.sqrt(v)), "rp"),
    Family("N", lambda m, v: stats.norm(m, np.sqrt(v)), "rp"),
    Family("StudentT", lambda n, m, v: stats.t(n, m, np.sqrt(v)), "prp"),
    Family("Cauchy", stats.cauchy, "rp"),
    Family("Laplace", stats.laplace, "tp"),
    Family("LogNormal", lambda m, v: stats.lognorm(np.sqrt(v), scale=np.exp(m)), "rp", "rp"),
    Family("Exponential", lambda rate: stats.expon(scale=1 / rate), "p", "rp"),
    Family("Gamma", lambda shape, rate: stats.gamma(shape, scale=1 / rate), "pp", "rp"),
    Family("InvGamma", lambda shape, scale: stats.invgamma(shape, scale=scale), "pp", "rp"),
    Family("Weibull", lambda shape, scale: stats.weibull_min(shape, scale=scale), "pp", "rp"),
    Family("Lomax", lambda shape, scale: stats.lomax(shape, scale=scale), "pp", "rp"),
    Family("Rayleigh", lambda scale: stats.rayleigh(scale=scale), "p", "rp"),
    Family("Pareto", lambda least, shape: stats.pareto(shape, scale=least), "tp", "rp"),
    Family("Beta", stats.beta, "pp", "rpc"),
    Family("Uniform", lambda low, high: stats.uniform(low, high - low), "lt"),
    Family("Bernoulli", stats.bernoulli, "c", "rc", 1),
    Family("Binomial", stats.binom, "nc", "r", 3),
    Family("Poisson", stats.poisson, "p", "r", 150),
    Family("Geometric", lambda chance: stats.geom(chance, loc=-1), "c", "r", 150),
]
PARAMETERS = {
    "r": (formula(0), formula(0), one, a),
    "p": (one / 2, one, one, two, formula(3), formula(5), a, b),
    "c": (one / 2, two / 3),
    "n": (two, formula(3)),
    "l": (formula(0), formula(-1)),
    "t": (one, two),
}
# Functions of X that keep the cuts in place, each with its derivative.
IMAGES = [(formula(-1) * X, one), (X**3, formula(3) * X**2), (one / X, one / X**2)]


@dataclass(frozen=True)
class Law:
    name: str
    family: Family
    parameters: tuple[Formula, ...]

    def __str__(self) -> str:
        parents = [x.text for x in (X, Z) if any(x.text in part.text for part in self.parameters)]
        given = rf" \mid {', '.join(parents)}" if parents else ""
        listed = ", ".join(map(str, self.parameters))
        return rf"{self.name}{given} \sim \mathrm{{{self.family.name}}}({listed})"

    def density(self, world: World) -> np.ndarray:
        law = self.family.frozen(*[part.value(world) for part in self.parameters])
        density = (law.pmf if self.family.largest else law.pdf)(world.values(self.name))
        return np.nan_to_num(density, posinf=0)

    def added(self, world: World, fine: bool) -> World:
        """Each row is scaled to 1, since the grid is coarse far out."""
        name, largest = self.name, self.family.largest
        if largest is None:
            nodes, widths = grid(fine)
            world = replace(world, widths=world.widths | {name: widths})
            far = (abs(nodes) > 1e13) | (abs(nodes[:, None] - CUTS).min(1) < 1e-13)
            far[: len(PROBES)] = False
        else:
            nodes = np.arange(min(largest, 150 if fine else 110) + 1.0)
            far = nodes < 0
        world = replace(world, states=world.states | {name: nodes})
        mass = self.density(world) * world.width(name)
        mass = world.masses["p"] * np.nan_to_num(mass / mass.sum(AXIS[name], keepdims=True))
        tails = np.logical_or(world.tails, along(name, far)) | (mass < 1e-100)
        return replace(world, masses={"p": mass}, tails=tails)


@dataclass(frozen=True)
class Image:
    """Y as a function of a continuous X."""

    function: Formula
    slope: Formula

    def __str__(self) -> str:
        return f"Y := {self.function}"

    def added(self, world: World, _fine: bool) -> World:
        nodes, slopes = (part.value(world).ravel() for part in (self.function, self.slope))
        cells = np.arange(len(nodes))
        mass = world.masses["p"] * (along("X", cells) == along("Y", cells))
        widths = world.widths | {"Y": slopes * world.widths["X"]}
        return World(world.states | {"Y": nodes}, {"p": mass}, world.numbers, widths, world.tails)


def grid(fine: bool) -> tuple[np.ndarray, np.ndarray]:
    """The probes, then double-exponential rules between the cuts and beyond them."""
    step = 1 / 8 if fine else 1 / 6
    at = np.arange(-3.8, 3.8 if fine else 3.6, step)
    ray = np.exp(np.pi / 2 * np.sinh(at))
    rate = step * np.pi / 2 * np.cosh(at)
    pieces = [(np.array(PROBES), np.full(len(PROBES), 1e-30))]
    pieces += [(CUTS[0] - ray, rate * ray), (CUTS[-1] + ray, rate * ray)]
    for low in CUTS[:-1]:
        inside = low + 1 / (1 + ray) if low >= 0 else -1 / (1 + ray)
        pieces.append((inside, rate * ray / (1 + ray) ** 2))
    nodes, widths = map(np.concatenate, zip(*pieces, strict=True))
    return nodes[~np.isin(nodes, CUTS)], widths[~np.isin(nodes, CUTS)]


@dataclass(frozen=True)
class Model:
    parts: tuple[Law | Image, ...]

    @property
    def assume(self) -> tuple[str, ...]:
        return tuple(map(str, self.parts))

    @property
    def continuous(self) -> list[str]:
        laws = [part for part in self.parts if isinstance(part, Law)]
        return [x for x in "xy" if not any(w.name == x.upper() and w.family.largest for w in laws)]

    def world(self, numbers: dict[str, float], fine: bool) -> World:
        world = World({}, {"p": along("X", 1)}, numbers, tails=along("X", 0))
        for part in self.parts:
            world = part.added(world, fine)
        return world


def random_law(name: str, parent: Law | None, rng: Random) -> Law:
    family = rng.choice(FAMILIES)
    chosen = [rng.choice(PARAMETERS[kind]) for kind in family.parameters]
    at = rng.randrange(len(chosen))
    slow = parent and parent.family.largest and family.name == "LogNormal"  # too heavy for the grid
    if slow or parent and family.parameters[at] not in parent.family.range:
        return random_law(name, parent, rng)
    if parent:
        chosen[at] = symbol(parent.name)
    return Law(name, family, tuple(chosen))


def random_model(rng: Random) -> Model:
    """A coin Z, then X, then Y, which in two cases of three depends on X."""
    coin = Law("Z", FAMILIES[-4], (one / 3,))
    first = random_law("X", coin if rng.random() < 0.1 else None, rng)
    if not first.family.largest and rng.random() < 0.15:
        return Model((coin, first, Image(*rng.choice(IMAGES))))
    return Model((coin, first, random_law("Y", rng.choice((first, first, None)), rng)))


class ModelFiller(Filler):
    def __init__(self, rng: Random, model: Model) -> None:
        super().__init__(rng, model.continuous)
        self.variables = [X, X, symbol("Y"), symbol("Y"), Z]

    def context(self) -> Callable[[Formula], Formula]:
        return lambda side: side

    def event(self):
        relation = self.rng.choice(("<", ">", r"\le", r"\ge"))
        return compared(self.rng.choice(self.variables), relation, self.rng.choice((0, 1)))

    def number(self, depth: int = 0) -> Formula:
        return self.rng.choice((a, two))

    def query(self) -> Formula:
        x, y = self.rng.sample([x for x in self.values if x.text != "z"], 2)
        given = self.rng.choice(((), (), (y,), self.events()))
        power = x.variable ** self.rng.choice((-1, 2, 3, one / 2, a))
        return self.pick(
            lambda: E(self.random(), given),
            lambda: E(self.rng.choice((power, language.log(x.variable))), given),
            lambda: Var(self.random(1), given),
            lambda: Cov(self.random(0), self.random(1), given),
            lambda: P(self.event(), given),
            lambda: p(x, given),
            lambda: self.rng.choice((p(x), H(x.variable))),
        )


LAWS = laws.MOMENTS * 2 + laws.PROBABILITIES + laws.PROPORTIONS


def _values(side: Formula, world: World) -> np.ndarray:
    """At the probes and the first counts, where the model makes them possible."""
    found = side.value(world)
    free = [name for name in "xyz" if found.shape[AXIS[name]] > 1]
    possible = p([*map(symbol, free)]).value(world) > 1e-8
    return np.where(possible, found, np.nan)[(slice(len(PROBES)),) * found.ndim]


def settled(side: Formula, worlds: list[World]) -> tuple[np.ndarray, np.ndarray]:
    """Its values and a bound on their error, or NaN where two grids disagree."""
    fine, coarse = (_values(side, world) for world in worlds)
    error, scale = abs(fine - coarse), 1 + abs(fine)
    return np.where(error < 1e-4 * scale, fine, np.nan), 30 * error + 1e-5 * scale
