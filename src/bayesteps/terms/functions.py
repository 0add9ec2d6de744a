"""The functions that a `Call` may name."""

# The number of arguments; None means two or more.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(["log", "abs", "factorial", "gamma", "digamma", "Phi", "erf"], 1),
    **dict.fromkeys(["sin", "cos", "tan", "arctan", "tanh"], 1),
    **dict.fromkeys(["transpose", "det", "trace", "norm", "diag", "identity"], 1),
    **dict.fromkeys(["binomial", "beta", "besseli", "multigamma"], 2),
    **dict.fromkeys(["max", "min"]),
    "indicator": 1,  # of a statement
}
