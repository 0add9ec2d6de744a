"""What terms are worth in a given world, and the search for a world that refutes a claim."""

from bayesteps.semantics.counterexample import Counterexample, Table
