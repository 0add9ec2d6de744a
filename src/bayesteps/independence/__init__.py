"""Which independences follow from the assumptions."""
