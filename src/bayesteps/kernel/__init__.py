"""The trusted kernel. Importing a module here is what admits its primitives."""

from bayesteps.kernel import structure
from bayesteps.kernel.fact import PRIMITIVES, Fact, Refusal
