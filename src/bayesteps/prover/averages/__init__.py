"""Expectations, variances, entropies and divergences of an arbitrary distribution."""

from bayesteps.prover.averages.claims import prove
