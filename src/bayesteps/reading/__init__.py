"""Reading formulas: text to tokens, tokens to syntax, and syntax to terms."""

from bayesteps.reading.problem import Problem, parse, read_problem
