"""From files to formulas: markup, macros, chains and tables."""
