"""The trusted kernel. Importing a module here is what admits its primitives."""

from bayesteps.kernel import (
    algebra,
    averages,
    densities,
    events,
    finite,
    independence,
    integrals,
    laws,
    maximum,
    monotone,
    objectives,
    quantifiers,
    samples,
    sequences,
    structure,
    supports,
    tables,
    transformations,
)
from bayesteps.kernel.fact import PRIMITIVES, Fact, Refusal
