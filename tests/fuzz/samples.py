"""A prior and a sample of any length, with the posterior worked out on a grid."""

from dataclasses import dataclass
from random import Random

import numpy as np
from fuzz.models import Law, grid, random_law
from fuzz.worlds import World

QUERIES = {
    "mode": r"\arg\max_X p(X \mid y_{1:n})",
    "estimate": r"\arg\max_X p(y_{1:n} \mid X)",
    "mean": r"E[X \mid y_{1:n}]",
    "variance": r"\mathrm{Var}(X \mid y_{1:n})",
    "evidence": r"p(y_{1:n})",
}


@dataclass(frozen=True)
class Sample:
    prior: Law
    likelihood: Law

    @property
    def assume(self) -> list[str]:
        return [str(self.prior), f"y_i{str(self.likelihood)[1:]}" + r", \quad i = 1, \dots, n"]

    def data(self, rng: Random) -> list[float]:
        """Often at an end of the support, or all alike."""
        largest = self.likelihood.family.largest
        pool = range(min(largest, 3) + 1) if largest else (-1.5, 0.25, 0.5, 0.75, 1.5, 2.5, 4)
        return rng.choices(rng.sample(pool, 2), k=rng.randint(1, 3))

    def factors(self, points, data: list[float], numbers: dict) -> tuple[np.ndarray, np.ndarray]:
        world = World({"X": points, "Y": np.array(data)}, {}, numbers)
        likelihood = self.likelihood.density(world).reshape(len(points), -1).prod(1)
        return self.prior.density(world).ravel(), likelihood

    def confirms(self, kind: str, answer: float, data: list[float], numbers: dict) -> bool | None:
        """None where the grid cannot tell."""
        if kind in ("mode", "estimate"):
            prior, likelihood = self.factors(np.append(grid(True)[0], answer), data, numbers)
            heights = likelihood * (prior if kind == "mode" else prior > 0)
            if not heights[:-1].any() or answer in (0, 1):  # an end, which scipy may leave out
                return None
            return bool(heights[-1] >= heights.max() * (1 - 1e-9))
        fine, coarse = (self._moment(kind, *grid(f), data, numbers) for f in (True, False))
        return (
            abs(answer - fine) < 1e-4 * abs(fine) + 1e-9
            if abs(fine - coarse) < 1e-6 * abs(fine)
            else None
        )

    def _moment(self, kind: str, nodes, widths, data: list[float], numbers: dict) -> float:
        masses = np.multiply(*self.factors(nodes, data, numbers)) * widths
        mean = masses @ nodes / masses.sum()
        spread = masses @ (nodes - mean) ** 2 / masses.sum()
        return {"evidence": masses.sum(), "mean": mean, "variance": spread}[kind]


def random_sample(rng: Random) -> Sample:
    while (prior := random_law("X", None, rng)).family.largest:
        pass
    return Sample(prior, random_law("Y", prior, rng))
