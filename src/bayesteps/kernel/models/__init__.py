"""What follows from the stated laws of a model."""
