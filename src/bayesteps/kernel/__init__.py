"""The trusted kernel. Importing a module here is what admits its primitives."""

from bayesteps.kernel import (
    algebra,
    densities,
    events,
    independence,
    monotone,
    quantifiers,
    sequences,
    structure,
)
from bayesteps.kernel.fact import PRIMITIVES, Fact, Refusal
