"""From the evidence and the prose to the status of a step."""
