"""Planners for claims about abstract distributions. They are not trusted."""

from bayesteps.prover.claims import prove
