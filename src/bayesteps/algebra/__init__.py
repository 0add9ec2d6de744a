"""Normal forms and signs."""

from bayesteps.algebra.decisions import (
    holds,
    identical,
    is_integer,
    nonnegative,
    nonzero,
    positive,
)
from bayesteps.algebra.solving import collected, derivative, factors, roots, simplified
