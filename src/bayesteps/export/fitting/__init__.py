"""Fitting formulas to the width of a page."""
