"""From syntax to terms, with a rule for each kind of syntax."""
