"""Joint distributions as arrays, on which the campaign evaluates claims without the package.

Each variable has two axes: one for the variable (X), and one for a free value of it (x). So one
array holds a formula at every point, and a sum over x shadows x by itself. NaN is "undefined".
"""

from dataclasses import dataclass, field
from random import Random

import numpy as np

LONGEST = 4
RANDOM = ("X", "Y", "Z", "A", "B", *[f"U{i + 1}" for i in range(LONGEST)])
AXES = (*RANDOM, "x", "y", "z", "x'", *[f"u{i + 1}" for i in range(LONGEST)])
AXIS = {name: at for at, name in enumerate(AXES)}


class Diverges(Exception):
    """A moment does not exist."""


def along(name: str, values) -> np.ndarray:
    return np.reshape(np.asarray(values, float), [-1 if axis == name else 1 for axis in AXES])


def variable_of(name: str) -> str:
    return name.upper().rstrip("'")


@dataclass(frozen=True)
class World:
    states: dict[str, np.ndarray]
    masses: dict[str, np.ndarray]  # of p, and of q
    numbers: dict[str, float]  # parameters and indices
    widths: dict[str, np.ndarray] = field(default_factory=dict)  # of a continuous variable's cells
    tails: np.ndarray | None = None  # the outcomes at the far ends of a quadrature's grid
    literal: bool = False  # whether 2, …, 1 is a range, and all points are best for the objective 0
    bound: tuple[int, ...] = ()  # the axes that are being summed over

    def values(self, name: str) -> np.ndarray:
        return along(name, self.states[variable_of(name)])

    def width(self, name: str) -> np.ndarray:
        return along(name, self.widths.get(variable_of(name), 1))


def finite_world(rng: Random, letters: list[str], parents, numbers: dict) -> World:
    """Small tables, half of them with zeros. `parents(name, earlier)` gives the graph of p."""
    sequence = [f"U{i + 1}" for i in range(numbers["length"])]
    order = [name for letter in letters for name in (sequence if letter == "U" else [letter])]
    states = {name: _states(name, rng) for name in order}
    states |= {name: states["U1"] for name in order if name[0] == "U"}
    zeros = rng.choice((0, 0, 0.2, 0.5))

    def joint(parents) -> np.ndarray:
        mass = along("X", 1)
        for at, name in enumerate(order):
            family = {name, *parents(name, order[:at])}
            shape = [len(states[axis]) if axis in family else 1 for axis in AXES]
            cells = [
                rng.choice((1, 1, 2, 3, 7, 20, 150)) * (rng.random() >= zeros)
                for _ in range(np.prod(shape))
            ]
            table = np.reshape(cells, shape).astype(float)
            table += table.sum(AXIS[name], keepdims=True) == 0
            mass = mass * table / table.sum(AXIS[name], keepdims=True)
        return mass

    return World(states, {"p": joint(parents), "q": joint(lambda _, earlier: earlier)}, numbers)


def _states(name: str, rng: Random) -> np.ndarray:
    if name in ("A", "B"):
        return np.array([0.0, 1.0])
    pool = (-2, -1, 0, 0, 0.5, 1, 1, 2, 3)
    return np.unique(rng.sample(pool, rng.choice((2, 2, 3) if name[0] == "U" else (2, 3, 3, 4))))
