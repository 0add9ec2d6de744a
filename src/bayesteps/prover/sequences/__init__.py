"""Claims about sequences of any length."""

from bayesteps.prover.sequences.claims import needs, prove
