"""Counterexamples to claims of algebra, and to claims under stated laws."""

from bayesteps.semantics.numerical.search import failures, maximize, refute, witness
