"""What the engine can say of one step, and the edit that would mend it."""
