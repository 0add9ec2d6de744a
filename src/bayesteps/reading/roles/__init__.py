"""What each symbol is, from its uses in the whole problem."""
