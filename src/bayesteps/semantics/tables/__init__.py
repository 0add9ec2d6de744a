"""Finite joint tables: the exact evaluator, and the search for a table that refutes a claim.

Trusted are `world`, `measure`, `finite`, `dependence`, `problem`, `valuation` and `confirmation`.
The rest searches.
"""

from bayesteps.semantics.tables.finite import FiniteEvaluator
from bayesteps.semantics.tables.refuter import failures, refute, witness
from bayesteps.semantics.tables.world import Site, World
