"""Recognizing a family in a formula, and summing or integrating it."""
