"""What terms are worth in a given world, and the search for a world that refutes a claim."""

from bayesteps.semantics.counterexample import Counterexample, Table
from bayesteps.semantics.finite import FiniteEvaluator
from bayesteps.semantics.refuter import refute, witness
from bayesteps.semantics.world import Site, World
