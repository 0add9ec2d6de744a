"""The trusted kernel. Importing a module here is what admits its primitives."""

from bayesteps.kernel import (
    algebra,
    averages,
    densities,
    events,
    finite,
    independence,
    inequalities,
    integrals,
    laws,
    maximum,
    monotone,
    multivariate,
    objectives,
    quantifiers,
    samples,
    sequences,
    structure,
    supports,
    tables,
    transformations,
    vertices,
)
from bayesteps.kernel.fact import PRIMITIVES, Fact, Refusal
