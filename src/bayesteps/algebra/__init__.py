"""Normal forms and signs."""
