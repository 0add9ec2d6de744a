"""Proofs as a reader sees them."""

from bayesteps.proof.record import (
    Proof,
    Step,
    Undecided,
    backwards,
    chained,
    folded,
    scope_at,
    within,
)
