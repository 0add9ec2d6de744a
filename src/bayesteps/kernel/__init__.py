"""The trusted kernel. Importing a module here is what admits its primitives."""

from bayesteps.kernel import algebra, quantifiers, structure
from bayesteps.kernel.abstract import densities, independence, inequalities, monotone, sequences
from bayesteps.kernel.calculus import integrals, supports
from bayesteps.kernel.discrete import events, finite, tables
from bayesteps.kernel.fact import PRIMITIVES, Fact, Refusal
from bayesteps.kernel.models import averages, laws, multivariate, samples, transformations
from bayesteps.kernel.optima import maximum, objectives, vertices
