"""A local search for the best point at given data, where there is no closed form."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.closed_form.arrays import Arrays
from bayesteps.closed_form.estimators.planning import reduced
from bayesteps.closed_form.estimators.ranges import inner_point
from bayesteps.errors import TermError, optional
from bayesteps.kernel import Refusal
from bayesteps.kernel.optima.maximum import candidates
from bayesteps.kernel.optima.objectives import as_optimum, moves
from bayesteps.proof import Undecided
from bayesteps.terms import Density, Minus, Named, Term, unfolded

SETTINGS = {"xatol": 1e-9, "fatol": math.inf, "maxfev": 4000}
FARTHEST = 1e15  # a search that passes this is running away


def climbed(query: Term, statements: Iterable[Term], data: Mapping[str, Any]) -> tuple[float, ...]:
    """Each trial is one pass over the data, through the formula that the kernel has checked."""
    minimize = optional("scipy.optimize", "a numerical search").minimize
    statements = tuple(statements)
    scope = Scope.of(statements, query)
    try:
        stated = as_optimum(unfolded(query, Named) if isinstance(query, Named) else query)
        steps = reduced(stated, scope)
        optimum = as_optimum(steps[-1].after) if steps else stated
        region = candidates(optimum, scope)
        start = inner_point(optimum, region)
    except (Refusal, Undecided) as failure:
        raise TermError(f"there is no formula to search: {failure.reason}") from None
    limits = [c for c in region.facts if moves(c, optimum) and Density not in c.kinds]
    loss = Minus(optimum.body) if optimum.head == "argmax" else optimum.body
    arrays = Arrays(data, scope, query)

    def at(term: Term, point: Iterable[float]) -> float:
        for x, value in zip(optimum.bound, point, strict=True):
            arrays.values[x] = arrays.numpy.full((1, 1), value)
        return arrays.of(term)

    def objective(point: Iterable[float]) -> float:
        value = at(loss, point) if all(at(limit, point) for limit in limits) else math.inf
        return math.inf if math.isnan(value) else value

    first = [at(value, [0.0] * len(start.args)) for value in start.args]
    found = minimize(objective, first, method="Nelder-Mead", options=SETTINGS)
    if not (found.success and math.isfinite(found.fun) and max(abs(found.x)) < FARTHEST):
        raise TermError(f"the search for {query} did not settle on a point")
    return tuple(float(f"{value:.7g}") for value in found.x)
