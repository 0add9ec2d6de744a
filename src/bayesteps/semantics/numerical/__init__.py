"""Counterexamples to claims of algebra, and to claims under stated laws."""

from bayesteps.semantics.numerical.search import maximize, refute, trials, witness
