"""From text to syntax, before anything is known of the symbols."""
