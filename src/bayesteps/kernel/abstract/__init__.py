"""Steps that hold for every distribution."""
