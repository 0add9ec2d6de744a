"""Events, and worked examples with stated probabilities."""

from bayesteps.prover.events.claims import prove, solve
from bayesteps.prover.events.consistency import check_consistent

__all__ = ["check_consistent", "prove", "solve"]
