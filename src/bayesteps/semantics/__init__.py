"""What terms are worth in a given world, and the search for a world that refutes a claim."""

from bayesteps.semantics.counterexample import Counterexample, Table
from bayesteps.semantics.tables.finite import FiniteEvaluator
from bayesteps.semantics.tables.refuter import refute, trials, witness
from bayesteps.semantics.tables.world import Site, World
