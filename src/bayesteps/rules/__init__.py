"""The named rules. Each rewrites a term, or a part of it, in either direction."""

from bayesteps.rules.conditionals import chain_rule, definition, product_rule
from bayesteps.rules.dependence import independence
from bayesteps.rules.equations import assumption
from bayesteps.rules.events import (
    arithmetic,
    by_cases,
    complement,
    inclusion_exclusion,
    numbers,
    splitting,
)
from bayesteps.rules.inversion import (
    bayes,
    bayes_proportional,
    bayes_with_integral,
    bayes_with_normalizer,
    bayes_with_sum,
    multi_condition_bayes,
)
from bayesteps.rules.marginals import marginalization, normalization, total_probability
from bayesteps.rules.optima import drop_constant, negate, take_logs
from bayesteps.rules.rule import Rule
from bayesteps.rules.simplification import algebra, cancel, linearity, logarithms, unfold

__all__ = [
    "Rule",
    "algebra",
    "arithmetic",
    "assumption",
    "bayes",
    "bayes_proportional",
    "bayes_with_integral",
    "bayes_with_normalizer",
    "bayes_with_sum",
    "by_cases",
    "cancel",
    "chain_rule",
    "complement",
    "definition",
    "drop_constant",
    "inclusion_exclusion",
    "independence",
    "linearity",
    "logarithms",
    "marginalization",
    "multi_condition_bayes",
    "negate",
    "normalization",
    "numbers",
    "product_rule",
    "splitting",
    "take_logs",
    "total_probability",
    "unfold",
]
