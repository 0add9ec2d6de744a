"""Verdicts: the planners, then the search for a counterexample."""

from bayesteps.decision.planning import find_proof
from bayesteps.decision.verdicts import answer, decide, explained
