"""Events, and variables with finitely many values."""
