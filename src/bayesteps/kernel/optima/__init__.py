"""The best points of formulas."""
