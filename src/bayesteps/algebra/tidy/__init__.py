"""Tidy terms, coefficients and roots, for planners. The kernel checks what they make of them."""
