"""Finite joint tables: the exact evaluator, and the search for a table that refutes a claim.

Trusted are `world`, `finite`, `dependence`, `problem`, `valuation` and `confirmation`. The rest
searches.
"""
