"""Checking the formulas on an author's own pages."""
