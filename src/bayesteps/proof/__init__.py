"""Proofs as a reader sees them."""

from bayesteps.proof.record import (
    Proof,
    Step,
    Undecided,
    backwards,
    chained,
    end_of,
    folded,
    scope_at,
    within,
)
