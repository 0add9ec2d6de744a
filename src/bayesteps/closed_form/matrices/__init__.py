"""The steps of a closed form that differ when a variable is a vector or a matrix."""
