"""Formulas on their supports: limits, sums and integrals."""
