"""Normal forms and signs."""

from bayesteps.algebra.decisions import (
    holds,
    identical,
    is_integer,
    nonnegative,
    nonzero,
    positive,
)
from bayesteps.algebra.samples import differ, possible
from bayesteps.algebra.tidy.quadratics import quadratic, traced
from bayesteps.algebra.tidy.solving import collected, derivative, factors, roots, simplified
